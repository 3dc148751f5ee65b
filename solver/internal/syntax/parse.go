package syntax

import (
	"fmt"
	"slices"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/tsad-dl/tsad-dl/facts"
)

// Limits on one clause or goal, far above real use.
const (
	maxNesting = 100
	maxTokens  = 20_000
)

type parser struct {
	source *Source
	tokens []token
	next   int
	first  int // the first token of the current clause
	depth  int
	file   *File
}

// Parse reads a program, or calls [Fail].
func Parse(source Source) *File {
	p := newParser(source)
	for p.peek().kind != endToken {
		if p.first = p.next; p.peek().kind == directiveToken {
			p.parseDirective()
		} else {
			p.parseClause()
		}
	}
	return p.file
}

// ParseGoal reads the body of a rule on its own, as a clause without a head, or calls [Fail].
//
//	goal = body ["."]
func ParseGoal(source Source) *Clause {
	p := newParser(source)
	goal := &Clause{At: p.getLocation(), Text: p.source.Text, Body: p.parseBody()}
	if p.isPunctuation(p.next, ":-") {
		p.failAt(p.peek().start, "a goal is only the body of a rule: leave out the head, or add the rule to the program")
	}
	if p.accept("."); p.peek().kind != endToken {
		p.failExpecting(`"," or the end of the goal`)
	}
	return goal
}

func newParser(source Source) *parser {
	p := &parser{source: &source, file: &File{}}
	var err error
	if source.Text, _, err = transform.String(unicode.BOMOverride(transform.Nop), source.Text); err != nil {
		p.failAt(0, "%v", err)
	}
	p.scanTokens()
	return p
}

// directive = ".decl" decl | ".type" type | (".input" | ".output" | ".printsize") io
func (p *parser) parseDirective() {
	switch verb := p.takeToken(); verb.text {
	case ".decl":
		p.parseDecl()
	case ".type":
		p.parseTypeDecl()
	case ".input", ".output", ".printsize":
		p.parseIO(verb.text)
	case ".plan": // only a hint, like the qualifiers
		parseSeparated(p, ",", func() []token {
			p.takeToken()
			p.expect(":")
			return parseParenthesized(p, p.takeToken)
		})
	case ".pragma":
		if p.takeToken().text != "magic-transform" || p.takeToken().kind != stringToken {
			p.failAt(verb.start, "this .pragma is not supported")
		}
	default:
		p.failAt(verb.start, "%s is not supported", verb.text)
	}
}

// decl = name {"," name} "(" [name ":" name {"," name ":" name}] ")" {qualifier}
func (p *parser) parseDecl() {
	names := parseSeparated(p, ",", p.parseRelationName)
	var typesAt []Location
	columns := parseParenthesized(p, func() facts.Attribute {
		name := p.parseName("a column name")
		p.expect(":")
		typesAt = append(typesAt, p.getLocation())
		return facts.Attribute{Name: name.text, Type: p.parseName("a type").text}
	})
	for p.peek().kind == nameToken && !p.isPunctuation(p.next+1, "(") {
		// These choose a data structure or a rewriting, and change no result.
		hints := []string{"btree", "brie", "inline", "no_inline", "magic", "no_magic", "overridable"}
		if qualifier := p.takeToken(); !slices.Contains(hints, qualifier.text) {
			p.failAt(qualifier.start, "the qualifier %s is not supported", qualifier.text)
		}
	}
	for _, name := range names {
		p.file.Decls = append(p.file.Decls, &Decl{facts.Declaration{Name: name.text, Attributes: columns}, p.locateToken(name), typesAt})
	}
}

// type = name ("<:" | "=") name {"|" name}
func (p *parser) parseTypeDecl() {
	decl := &TypeDecl{At: p.getLocation(), Name: p.parseName("a type").text}
	if !p.accept("<:") && !p.accept("=") {
		p.failExpecting(`"<:" or "="`)
	}
	decl.Bases = parseSeparated(p, "|", func() string { return p.parseName("a type").text })
	if p.isPunctuation(p.next, "{") {
		p.failAt(p.peek().start, "algebraic data types are not supported")
	}
	p.file.Types = append(p.file.Types, decl)
}

// io = name {"," name} ["(" [name "=" value {"," name "=" value}] ")"]
func (p *parser) parseIO(verb string) {
	names := parseSeparated(p, ",", p.parseRelationName)
	filename := ""
	if p.isPunctuation(p.next, "(") {
		parseParenthesized(p, func() token {
			key := p.parseName("a parameter")
			p.expect("=")
			switch value := p.takeToken(); {
			case key.text == "filename" && value.kind == stringToken:
				filename = value.text
			case key.text == "IO" && value.text == "file", key.text == "delimiter" && value.text == "\t":
			default:
				p.failAt(key.start, "this parameter is not supported: files are tab-separated, and only filename=\"…\" can be set")
			}
			return key
		})
	}
	for _, name := range names {
		p.file.Directives = append(p.file.Directives, &Directive{At: p.locateToken(name), Verb: verb, Name: name.text, Filename: filename})
	}
}

// clause = atom "." | atom {"," atom} ":-" body "."
func (p *parser) parseClause() {
	start := p.peek().start
	if p.isPunctuation(p.next, ".") {
		p.failAt(start, "expected a clause, or one of .decl, .type, .input, .output and .printsize")
	}
	heads := parseSeparated(p, ",", p.parseAtom)
	var body []*Literal
	switch {
	case p.accept(":-"):
		if body = p.parseBody(); !p.accept(".") {
			p.failExpecting(`"," or "."`)
		}
	case p.isPunctuation(p.next, "<="):
		p.failAt(p.peek().start, "subsumption is not supported")
	case len(heads) > 1:
		p.failExpecting(`":-"`)
	case !p.accept("."):
		p.failExpecting(`":-" or "."`)
	}
	text, label := p.source.Text[start:p.tokens[p.next-1].end], p.findLabel(p.first, p.next-1)
	for _, head := range heads {
		p.file.Clauses = append(p.file.Clauses, &Clause{At: head.At, Text: text, Label: label, Head: head, Body: body})
	}
}

func parseSeparated[T any](p *parser, separator string, item func() T) []T {
	items := []T{item()}
	for p.accept(separator) {
		items = append(items, item())
	}
	return items
}

func parseParenthesized[T any](p *parser, item func() T) []T {
	if p.expect("("); p.accept(")") {
		return nil
	}
	items := parseSeparated(p, ",", item)
	if p.isPunctuation(p.next, ".") && p.tokens[p.next+1].kind == nameToken && p.tokens[p.next+1].start == p.peek().end {
		p.failAt(p.peek().start, `unexpected ".": a symbol is written in quotes, as in "app.ts"`)
	}
	if !p.accept(")") {
		p.failExpecting(`"," or ")"`)
	}
	return items
}

func (p *parser) peek() token { return p.tokens[p.next] }

func (p *parser) takeToken() token {
	t := p.peek()
	if p.next-p.first > maxTokens {
		p.failAt(p.tokens[p.first].start, "a clause may have at most %d tokens", maxTokens)
	}
	if t.kind != endToken {
		p.next++
	}
	return t
}

// isPunctuation reports whether token i is one of the punctuation marks.
func (p *parser) isPunctuation(i int, marks ...string) bool {
	return i < len(p.tokens) && p.tokens[i].kind == punctuationToken && slices.Contains(marks, p.tokens[i].text)
}

func (p *parser) accept(mark string) bool {
	found := p.isPunctuation(p.next, mark)
	if found {
		p.takeToken()
	}
	return found
}

func (p *parser) expect(mark string) {
	if !p.accept(mark) {
		p.failExpecting(`"` + mark + `"`)
	}
}

func (p *parser) parseName(description string) token {
	if p.peek().kind != nameToken {
		p.failExpecting(description)
	}
	return p.takeToken()
}

func (p *parser) parseRelationName() token {
	name := p.parseName("the name of a relation")
	if isTest(name.text) {
		p.failAt(name.start, "%s is built in, and cannot name a relation", name.text)
	}
	return name
}

func (p *parser) locateToken(t token) Location { return Location{p.source, t.start} }

func (p *parser) getLocation() Location { return p.locateToken(p.peek()) }

func (p *parser) failExpecting(description string) {
	t := p.peek()
	if t.kind == endToken {
		end := 0
		if p.next > 0 {
			end = p.tokens[p.next-1].end
		}
		p.failAt(end, "expected %s, but the text ends", description)
	}
	found := fmt.Sprintf("%.40q", t.text)
	if t.kind == stringToken {
		found = "the symbol " + found
	}
	p.failAt(t.start, "expected %s, found %s", description, found)
}

func (p *parser) failAt(offset int, format string, args ...any) {
	Fail(Location{p.source, offset}, format, args...)
}
