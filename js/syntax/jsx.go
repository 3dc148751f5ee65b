package syntax

import (
	"strings"
	"unicode/utf8"
)

// JSX = "<" [Tag [TypeArguments] {Attribute}] ("/" ">" | ">" {Child} "<" "/" [Tag] ">")
//
// parseJSXElement stops on the last `>`, since what follows may be text.
func (p *parser) parseJSXElement() ref {
	p.increaseDepth(nestingDepthCost)
	start, outer := p.start, p.context
	p.context = 0
	var code list
	tag := ""
	if p.nextToken(); p.kind != tGreater {
		tag = p.parseJSXTag(&code)
		p.skipTypeArguments()
		p.parseJSXAttributes(&code)
	}
	if !p.accept(tSlash) {
		p.parseJSXChildren(&code)
		from, count := p.start, len(p.nodes)
		p.nextToken()
		closing := ""
		if p.expect(tSlash); p.kind != tGreater {
			closing = p.parseJSXTag(&list{})
		}
		if p.erase(count); closing != tag {
			p.failAt(from, p.end, "expected "+quote("</"+tag+">"))
		}
	}
	if p.kind != tGreater {
		p.failExpecting("`>`")
	}
	p.context = outer
	p.depth -= nestingDepthCost
	return p.appendNode(JSX, start, p.end, code.first)
}

// Tag = JSXName | Name {"." Name}
//
// parseJSXTag returns the tag's text and, if it names a component, adds that to code.
func (p *parser) parseJSXTag(code *list) string {
	word := p.token
	tag := p.parseJSXName()
	if p.failed || strings.ContainsAny(tag, "-:") || p.kind != tDot && tag[0] >= 'a' && tag[0] <= 'z' && word.kind != tThis {
		return tag
	}
	kind := Ident
	if word.kind == tThis {
		kind = This
	}
	component, parts := p.newLeafFrom(kind, &word), []string{tag}
	for p.accept(tDot) {
		parts = append(parts, p.source[p.start:p.end])
		component = p.newNode(Member, word.start, component, p.parseName())
	}
	p.add(code, component)
	return strings.Join(parts, ".")
}

// JSXName = Word [":" Word], where a word may have hyphens
func (p *parser) parseJSXName() string {
	name := p.parseJSXWord()
	if p.accept(tColon) {
		name += ":" + p.parseJSXWord()
	}
	return name
}

func (p *parser) parseJSXWord() string {
	if !p.kind.isWord() {
		p.failExpecting("a name")
	}
	for {
		r, size := utf8.DecodeRuneInString(p.source[p.end:])
		if r != '-' && !continuesName(r) {
			break
		}
		p.end += size
	}
	word := p.source[p.start:p.end]
	p.nextToken()
	return word
}

// Attribute = "{" "..." Assignment "}" | JSXName ["=" (Quoted | "{" Expression "}" | JSX)]
func (p *parser) parseJSXAttributes(code *list) {
	for p.isBefore(tGreater) && p.kind != tSlash {
		if p.accept(tOpenBrace) {
			p.expect(tEllipsis)
			p.add(code, p.parseAssignment())
			p.expect(tCloseBrace)
		} else if p.parseJSXName(); p.is(tAssign) {
			p.parseJSXValue(code)
		}
	}
}

// parseJSXValue reads from an attribute's `=`. Quoted text has no escapes, and may span lines.
func (p *parser) parseJSXValue(code *list) {
	if rest := strings.TrimLeft(p.source[p.end:], " \t\r\n"); rest != "" && (rest[0] == '"' || rest[0] == '\'') {
		opening, length := len(p.source)-len(rest), strings.IndexByte(rest[1:], rest[0])
		if length < 0 {
			p.failAt(opening, opening+1, "this string is never closed")
			return
		}
		p.end = opening + length + 2
	} else if p.nextToken(); p.kind == tLess {
		p.add(code, p.parseJSXElement())
	} else {
		p.add(code, p.parseEnclosed(tOpenBrace, tCloseBrace))
		return
	}
	p.nextToken()
}

// Child = Text | "{" [["..."] Expression] "}" | JSX
//
// parseJSXChildren reads from the `>` of an opening tag to the `<` of the closing one.
func (p *parser) parseJSXChildren(code *list) {
	for !p.failed {
		length := strings.IndexAny(p.source[p.end:], "<>{}")
		if length < 0 {
			p.fail("this element is never closed")
			return
		}
		p.end += length
		switch p.nextToken(); {
		case p.accept(tOpenBrace):
			if p.accept(tEllipsis) || p.kind != tCloseBrace {
				p.add(code, p.parseExpression())
			}
			if p.kind != tCloseBrace {
				p.failExpecting("`}`")
			}
		case p.kind != tLess:
			p.failExpecting("text or an element")
		case p.peek().kind == tSlash:
			return
		default:
			p.add(code, p.parseJSXElement())
		}
	}
}
