package syntax

import (
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	nameToken
	numberToken
	stringToken
	directiveToken
	punctuationToken
)

type token struct {
	kind         tokenKind
	hasComma     bool   // for "(": a comma occurs directly inside
	closingIndex int32  // for "(": the index of its ")", or 0
	start, end   int    // offsets
	text         string // for a string, its value; for a number, its decimal form
}

// A backslash before escapeLetters[i] denotes escapedBytes[i].
const (
	escapeLetters = `"\abfnrtv'`
	escapedBytes  = "\"\\\a\b\f\n\r\t\v'"
)

var directives = []string{
	".decl", ".type", ".input", ".output", ".printsize",
	".comp", ".init", ".functor", ".pragma", ".plan", ".include", ".once", ".override", ".limitsize",
	".lattice", ".number_type", ".symbol_type",
}

// scanTokens splits the source into tokens and pairs up the parentheses.
func (p *parser) scanTokens() {
	var open []int
	for offset := 0; ; {
		t := p.scanToken(p.skipSpace(offset))
		if t.kind == punctuationToken {
			switch last := len(open) - 1; {
			case t.text == "(":
				open = append(open, len(p.tokens))
			case t.text == "," && last >= 0:
				p.tokens[open[last]].hasComma = true
			case t.text == ")" && last >= 0:
				p.tokens[open[last]].closingIndex, open = int32(len(p.tokens)), open[:last]
			}
		}
		p.tokens, offset = append(p.tokens, t), t.end
		if t.kind == endToken {
			return
		}
	}
}

func (p *parser) skipSpace(offset int) int {
	for {
		rest := strings.TrimLeftFunc(p.source.Text[offset:], unicode.IsSpace)
		offset = len(p.source.Text) - len(rest)
		switch {
		case strings.HasPrefix(rest, "//"):
			offset += findLineEnd(rest)
		case strings.HasPrefix(rest, "/*"):
			length := strings.Index(rest[2:], "*/")
			if length < 0 {
				p.failAt(offset, "this comment has no closing */")
			}
			offset += length + len("/**/")
		default:
			return offset
		}
	}
}

func (p *parser) scanToken(start int) token {
	rest := p.source.Text[start:]
	take := func(kind tokenKind, length int) token {
		return token{kind: kind, start: start, end: start + length, text: rest[:length]}
	}
	if rest == "" {
		return take(endToken, 0)
	}
	switch c := rest[0]; {
	case isDigit(rune(c)):
		return p.scanNumber(start)
	case measureName(rest) > 0:
		return take(nameToken, measureName(rest))
	case c == '"':
		return p.scanString(start)
	case c == '.':
		length := 1 + measureName(rest[1:])
		if slices.Contains(directives, rest[:length]) && !strings.HasPrefix(rest[length:], "(") {
			return take(directiveToken, length)
		}
	case c == '#':
		p.failAt(start, "the preprocessor is not supported, and a comment starts with //")
	case strings.ContainsRune("[$@", rune(c)):
		p.failAt(start, "%c: records, algebraic data types and user-defined functors are not supported", c)
	}
	if slices.Contains([]string{":-", "<:", "<=", ">=", "!="}, rest[:min(2, len(rest))]) {
		return take(punctuationToken, 2)
	}
	r, _ := utf8.DecodeRuneInString(rest)
	if strings.ContainsRune("'‘’“”`", r) {
		p.failAt(start, `unexpected %c: a symbol is written in straight double quotes, as in "text"`, r)
	}
	if !strings.ContainsRune("(){},;.:!=<>+-*/%^|", r) {
		p.failAt(start, "unexpected character %q", r)
	}
	return take(punctuationToken, 1)
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// measureWord returns how many bytes at the start of text are letters, digits or among the extra characters.
func measureWord(text, extra string) int {
	return len(text) - len(strings.TrimLeftFunc(text, func(r rune) bool {
		return isDigit(r) || unicode.IsLetter(r) || strings.ContainsRune(extra, r)
	}))
}

func measureName(text string) int { return measureWord(text, "_?") }

func (p *parser) scanNumber(start int) token {
	rest := p.source.Text[start:]
	length := measureName(rest)
	if length+1 < len(rest) && rest[length] == '.' && isDigit(rune(rest[length+1])) {
		length += 1 + measureName(rest[length+1:])
	}
	t := token{kind: numberToken, start: start, end: start + length, text: rest[:length]}
	if strings.HasPrefix(t.text, "0x") || strings.HasPrefix(t.text, "0b") {
		// With the top bit set, Soufflé's reading depends on how it was built.
		if n, err := strconv.ParseInt(t.text, 0, 32); err == nil {
			t.text = strconv.FormatInt(n, 10)
		}
	}
	if strings.Trim(t.text, "0123456789.") != "" {
		p.failAt(start, "%s is not supported as a number: write decimal digits, as in 12 or 0.5", t.text)
	}
	return t
}

func (p *parser) scanString(start int) token {
	var value []byte
	text := p.source.Text
	for i := start + 1; i < len(text) && text[i] != '\n'; i++ {
		c := text[i]
		if c == '"' {
			return token{kind: stringToken, start: start, end: i + 1, text: string(value)}
		}
		if c == '\\' && i+1 < len(text) {
			escape := strings.IndexByte(escapeLetters, text[i+1])
			if escape < 0 {
				p.failAt(i, `unknown escape: a backslash itself is written \\`)
			}
			c = escapedBytes[escape]
			i++
		}
		value = append(value, c)
	}
	p.failAt(start, "this symbol has no closing quote")
	return token{}
}

// findLabel returns the rule id of the clause made of the tokens first to last: the
// one that opens the comment after it, or else a line of the comment above it.
func (p *parser) findLabel(first, last int) string {
	after := p.source.Text[p.tokens[last].end:p.tokens[last+1].start]
	if id := parseRuleID(after[:findLineEnd(after)]); id != "" {
		return id
	}
	above := p.source.Text[:p.tokens[first].start]
	if first > 0 {
		// What shares a line with the previous token belongs to that one.
		above = above[p.tokens[first-1].end:]
		above = above[findLineEnd(above):]
	}
	id := ""
	for line := range strings.Lines(strings.TrimRight(above, " \t")) {
		if strings.TrimSpace(line) == "" {
			id = ""
		} else if id == "" {
			id = parseRuleID(line)
		}
	}
	return id
}

// parseRuleID returns the comment's first word if it has the form of F-Succ or
// X-Eval-Call: a capital first, and a capital or digit after a hyphen.
func parseRuleID(comment string) string {
	text := strings.TrimLeft(comment, " \t/*")
	word := text[:measureWord(text, "-")]
	head, tail, _ := strings.Cut(word, "-")
	if head == "" || tail == "" || !unicode.IsUpper(rune(head[0])) || unicode.IsLower(rune(tail[0])) {
		return ""
	}
	return word
}
