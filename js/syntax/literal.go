package syntax

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tsad-dl/tsad-dl/js"
)

// scanString finds the end of a string. Its escapes are read only if it becomes a node.
func (p *parser) scanString(quote byte) {
	source := p.source
	for at := p.start + 1; at < len(source); at++ {
		switch source[at] {
		case quote:
			p.kind, p.end = tString, at+1
			return
		case '\\':
			p.escaped = true
			if at++; strings.HasPrefix(source[at:], "\r\n") {
				at++
			}
		case '\n', '\r':
			at = len(source)
		}
	}
	p.failAt(p.start, p.start+1, "this string is not closed before its line ends")
}

// scanChunk extends a backtick or `}` over the template's text, to the next backtick or `${`.
// It returns the text's end, and whether it met `${`.
func (p *parser) scanChunk() (end int, more bool) {
	source := p.source
	for at := p.end; at < len(source); at++ {
		switch source[at] {
		case '`':
			p.end = at + 1
			return at, false
		case '$':
			if p.byteAt(at+1) == '{' {
				p.end = at + 2
				return at, true
			}
		case '\\':
			p.escaped = true
			at++
		case '\r':
			p.escaped = true
		}
	}
	p.failAt(p.start, p.end, "this template is never closed")
	return p.end, false
}

// scanRegExp extends a `/` or `/=` over a regular expression and its flags.
func (p *parser) scanRegExp() {
	inClass, quoted := false, false
	for i, r := range p.source[p.start+1:] {
		if isLineBreak(r) {
			break
		}
		switch {
		case quoted || r == '\\':
			quoted = !quoted
		case r == '[' || r == ']':
			inClass = r == '['
		case r == '/' && !inClass:
			for p.end = p.start + i + 2; inWord[p.byteAt(p.end)]; {
				p.end++
			}
			return
		}
	}
	p.failAt(p.start, p.start+1, "this regular expression is not closed before its line ends")
}

// scanNumber reads a number or a BigInt.
func (p *parser) scanNumber() {
	at, radix, integer := p.start, 10, true
	if p.source[at] == '0' {
		switch second := p.byteAt(at + 1); {
		case second|0x20 == 'x':
			radix = 16
		case second|0x20 == 'o':
			radix = 8
		case second|0x20 == 'b':
			radix = 2
		case isDigit(second) || second == '_':
			p.failAt(at, p.skipDigits(at, 10), "a number in a module cannot start with 0; octal is written 0o17")
			return
		}
	}
	complete := true
	if radix != 10 {
		at = p.skipDigits(at+2, radix)
		complete = at > p.start+2
	} else {
		if at = p.skipDigits(at, 10); p.byteAt(at) == '.' {
			at, integer = p.skipDigits(at+1, 10), false
		}
		if p.byteAt(at)|0x20 == 'e' {
			if at++; p.byteAt(at) == '+' || p.byteAt(at) == '-' {
				at++
			}
			complete = isDigit(p.byteAt(at))
			at, integer = p.skipDigits(at, 10), false
		}
	}
	p.kind = tNumber
	if integer && p.byteAt(at) == 'n' {
		p.kind = tBigInt
		at++
	}
	p.end = at
	if after, size := utf8.DecodeRuneInString(p.source[at:]); startsName(after) || isDigit(p.byteAt(at)) {
		p.failAt(p.start, at+size, "this is not a valid number")
	} else if !complete {
		p.failAt(p.start, at, "this number lacks digits")
	}
}

// skipDigits returns the end of a run of digits, which single underscores may part.
func (p *parser) skipDigits(at, radix int) int {
	for getDigitValue(p.byteAt(at)) < radix {
		if at++; p.byteAt(at) == '_' && getDigitValue(p.byteAt(at+1)) < radix {
			at++
		}
	}
	return at
}

// getDigitValue returns the value of a hexadecimal digit, and 16 for any other byte.
func getDigitValue(c byte) int {
	switch lower := c | 0x20; {
	case isDigit(c):
		return int(c - '0')
	case lower >= 'a' && lower <= 'f':
		return int(lower-'a') + 10
	}
	return 16
}

// decodeHexEscape reads an escape of two bytes and then so many hexadecimal digits. Size 0 means failure.
func decodeHexEscape(text string, digits int) (r rune, size int) {
	if size = 2 + digits; size <= len(text) {
		if value, err := strconv.ParseUint(text[2:size], 16, 16); err == nil {
			return rune(value), size
		}
	}
	return 0, 0
}

// decodeUnicodeEscape reads \uXXXX or \u{X…} at the start of text. Size 0 means failure.
func decodeUnicodeEscape(text string) (r rune, size int) {
	if !strings.HasPrefix(text, `\u`) {
		return 0, 0
	}
	if !strings.HasPrefix(text, `\u{`) {
		return decodeHexEscape(text, 4)
	}
	for size = len(`\u{`); size < len(text) && getDigitValue(text[size]) < 16 && r <= unicode.MaxRune; size++ {
		r = r<<4 | rune(getDigitValue(text[size]))
	}
	if size == len(`\u{`) || r > unicode.MaxRune || !strings.HasPrefix(text[size:], "}") {
		return 0, 0
	}
	return r, size + 1
}

// cook returns the value of a string's, template's or name's text, or the offset of a bad escape.
func cook(raw string) (value string, bad int) {
	text := make([]byte, 0, len(raw))
	for at := 0; at < len(raw); {
		r, size := rune(0), 0
		switch raw[at] {
		case '\\':
			if r, size = decodeEscape(raw[at:]); size == 0 {
				return "", at
			}
		case '\r':
			r, size = '\n', getLineBreakSize(raw[at:])
		default:
			r, size = utf8.DecodeRuneInString(raw[at:])
		}
		if r != lineContinuation {
			text = js.AppendRune(text, r)
		}
		at += size
	}
	return string(text), -1
}

// lineContinuation is what a backslash at the end of a line stands for: nothing.
const lineContinuation = -1

// decodeEscape reads the escape at the start of text. Size 0 means failure.
func decodeEscape(text string) (r rune, size int) {
	r, size = utf8.DecodeRuneInString(text[1:])
	switch control := strings.IndexRune("bfnrtv", r); {
	case control >= 0:
		return rune("\b\f\n\r\t\v"[control]), 2
	case r == 'x':
		return decodeHexEscape(text, 2)
	case r == 'u':
		return decodeUnicodeEscape(text)
	case r == '0' && (len(text) == 2 || !isDigit(text[2])):
		return 0, 2
	case isDigit(text[1]):
		return 0, 0
	case isLineBreak(r):
		return lineContinuation, 1 + getLineBreakSize(text[1:])
	}
	return r, 1 + size
}

// getLineBreakSize returns the length of the line break at the start of text, or 0.
func getLineBreakSize(text string) int {
	if strings.HasPrefix(text, "\r\n") {
		return 2
	}
	if r, size := utf8.DecodeRuneInString(text); isLineBreak(r) {
		return size
	}
	return 0
}

// Number returns the value of a Number node.
func (n Node) Number() float64 {
	if integer, err := strconv.Atoi(n.Source()); err == nil { // the usual case, in a fraction of the time
		return float64(integer)
	}
	return float64(js.ParseNumber(strings.ReplaceAll(n.Source(), "_", "")))
}

// Key returns the property name that a Name, String or Number key stands for.
func (n Node) Key() (string, bool) {
	switch n.Kind() {
	case Name, String:
		return n.Text(), true
	case Number:
		return js.Number(n.Number()).String(), true
	default:
		return "", false
	}
}
