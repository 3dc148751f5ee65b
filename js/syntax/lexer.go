package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tsad-dl/tsad-dl/js"
)

// The lexer reads one token at a time. What a `/`, `>`, `}` or backtick begins depends on the
// grammar, so it reads the shortest token, and the parser has it read on where more is meant.

// punctuation gives the token of each byte that is one whatever follows.
var punctuation = [256]tokenKind{
	'(': tOpenParen, ')': tCloseParen, '[': tOpenBracket, ']': tCloseBracket, '{': tOpenBrace, '}': tCloseBrace,
	',': tComma, ';': tSemicolon, ':': tColon, '@': tAt, '~': tTilde, '`': tBacktick, '>': tGreater,
}

const (
	letters       = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	decimalDigits = "0123456789"
)

// inWord tells the ASCII bytes that a name may contain.
var inWord = func() (table [256]bool) {
	for _, c := range letters + decimalDigits + "$_" {
		table[c] = true
	}
	return table
}()

// nextToken moves to the next token.
func (p *parser) nextToken() {
	source, at := p.source, p.end
	p.lastEnd = at
	p.op, p.newline, p.escaped = None, false, false
	for at < len(source) {
		c := source[at]
		if c == ' ' {
			at++
			continue
		}
		p.start = at
		if kind := punctuation[c]; kind != tEOF {
			p.kind, p.end = kind, at+1
			return
		}
		if inWord[c] && !isDigit(c) {
			p.scanWord(at)
			return
		}
		switch c {
		case '\n', '\r':
			p.newline = true
			at++
		case '\t', '\v', '\f':
			at++
		case '"', '\'':
			p.scanString(c)
			return
		default:
			end := p.skipCommentOrSpace(at)
			if end == at {
				p.scanOther(c)
				return
			}
			at = end
		}
	}
	p.kind, p.start, p.end = tEOF, at, at
}

// byteAt returns the byte at an offset, or 0 past the end.
func (p *parser) byteAt(at int) byte {
	if at < len(p.source) {
		return p.source[at]
	}
	return 0
}

// skipCommentOrSpace returns the end of the comment or non-ASCII space at an offset, if there is one.
func (p *parser) skipCommentOrSpace(at int) int {
	rest := p.source[at:]
	switch {
	case rest[0] >= utf8.RuneSelf:
		if r, size := utf8.DecodeRuneInString(rest); js.IsSpace(r) {
			p.newline = p.newline || isLineBreak(r)
			return at + size
		}
	case strings.HasPrefix(rest, "//"):
		return at + getLineLength(rest, p.hasNonLFLineBreaks)
	case strings.HasPrefix(rest, "/*"):
		length := strings.Index(rest[2:], "*/")
		if length < 0 {
			p.failAt(at, at+2, "this comment is never closed")
			return len(p.source)
		}
		p.newline = p.newline || getLineLength(rest[2:2+length], p.hasNonLFLineBreaks) < length
		return at + length + len("/**/")
	}
	return at
}

// getLineLength returns the length of text's first line. hasOtherBreaks is hasNonLFLineBreaks of the whole source.
func getLineLength(text string, hasOtherBreaks bool) int {
	end := 0
	if hasOtherBreaks {
		end = strings.IndexFunc(text, isLineBreak)
	} else {
		end = strings.IndexByte(text, '\n')
	}
	if end < 0 {
		return len(text)
	}
	return end
}

// hasNonLFLineBreaks reports whether some line of source ends in neither LF nor CRLF.
func hasNonLFLineBreaks(source string) bool {
	if returns := strings.Count(source, "\r"); returns > 0 && returns != strings.Count(source, "\r\n") {
		return true
	}
	return strings.Contains(source, "\u2028") || strings.Contains(source, "\u2029")
}

func isLineBreak(r rune) bool { return r == '\n' || r == '\r' || r == '\u2028' || r == '\u2029' }

func isDigit(c byte) bool { return c-'0' <= 9 }

// startsName reports whether r is in Unicode's ID_Start, or is `$` or `_`.
func startsName(r rune) bool {
	if r < utf8.RuneSelf {
		return inWord[r] && !isDigit(byte(r))
	}
	return unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start) && !unicode.Is(unicode.Pattern_Syntax, r)
}

// continuesName reports whether r is in Unicode's ID_Continue, or is `$` or a zero-width joiner.
func continuesName(r rune) bool {
	return startsName(r) || r == '\u200C' || r == '\u200D' ||
		unicode.In(r, unicode.Mn, unicode.Mc, unicode.Nd, unicode.Pc, unicode.Other_ID_Continue)
}

// scanWord reads a name or keyword.
func (p *parser) scanWord(start int) {
	source, at := p.source, start
	for at < len(source) && inWord[source[at]] {
		at++
	}
	if at < len(source) && (source[at] >= utf8.RuneSelf || source[at] == '\\') {
		p.scanUnicodeWord(start)
		return
	}
	p.kind, p.end = getWordKind(source[start:at]), at
}

// scanUnicodeWord reads a name that may have escapes and letters beyond ASCII.
func (p *parser) scanUnicodeWord(start int) {
	at, allowed := start, startsName
	for at < len(p.source) {
		r, size := utf8.DecodeRuneInString(p.source[at:])
		if r == '\\' {
			if r, size = decodeUnicodeEscape(p.source[at:]); size == 0 || !allowed(r) {
				p.failAt(at, at+max(size, 1), "this escape does not give a character that a name may have")
				return
			}
			p.escaped = true
		} else if !allowed(r) {
			break
		}
		at, allowed = at+size, continuesName
	}
	if at == start {
		r, size := utf8.DecodeRuneInString(p.source[p.start:])
		p.failAt(p.start, p.start+size, fmt.Sprintf("unexpected character %#U", r))
		return
	}
	p.kind, p.end = getWordKind(p.source[start:at]), at
}

// scanOther reads a token that is neither simple punctuation, a string nor an ASCII word.
func (p *parser) scanOther(c byte) {
	second := p.byteAt(p.start + 1)
	switch c {
	case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9':
		p.scanNumber()
	case '.':
		switch {
		case isDigit(second):
			p.scanNumber()
		case second == '.' && p.byteAt(p.start+2) == '.':
			p.setToken(tEllipsis, None, 3)
		default:
			p.setToken(tDot, None, 1)
		}
	case '=':
		switch second {
		case '>':
			p.setToken(tArrow, None, 2)
		case '=':
			p.scanEquality(Equal, StrictEqual)
		default:
			p.setToken(tAssign, None, 1)
		}
	case '!':
		if second == '=' {
			p.scanEquality(NotEqual, StrictNotEqual)
		} else {
			p.setToken(tBang, None, 1)
		}
	case '?':
		switch {
		case second == '?':
			p.scanBinaryOperator(tOperator, Nullish, 2)
		case second == '.' && !isDigit(p.byteAt(p.start+2)):
			p.setToken(tQuestionDot, None, 2)
		default:
			p.setToken(tQuestion, None, 1)
		}
	case '#':
		if p.scanUnicodeWord(p.start + 1); !p.failed {
			p.kind = tPrivateName
		}
	default:
		p.scanOperator(c, second)
	}
}

func (p *parser) scanOperator(c, second byte) {
	doubled := c == second
	switch {
	case c == '+' && doubled:
		p.setToken(tIncrement, None, 2)
	case c == '+':
		p.scanBinaryOperator(tPlus, Add, 1)
	case c == '-' && doubled:
		p.setToken(tDecrement, None, 2)
	case c == '-':
		p.scanBinaryOperator(tMinus, Subtract, 1)
	case c == '*' && doubled:
		p.scanBinaryOperator(tOperator, Power, 2)
	case c == '*':
		p.scanBinaryOperator(tStar, Multiply, 1)
	case c == '&' && doubled:
		p.scanBinaryOperator(tOperator, And, 2)
	case c == '&':
		p.scanBinaryOperator(tAmpersand, BitAnd, 1)
	case c == '|' && doubled:
		p.scanBinaryOperator(tOperator, Or, 2)
	case c == '|':
		p.scanBinaryOperator(tBar, BitOr, 1)
	case c == '/':
		p.scanBinaryOperator(tSlash, Divide, 1)
	case c == '%':
		p.scanBinaryOperator(tOperator, Remainder, 1)
	case c == '^':
		p.scanBinaryOperator(tOperator, BitXor, 1)
	case c != '<':
		p.scanUnicodeWord(p.start)
	case doubled:
		p.scanBinaryOperator(tOperator, ShiftLeft, 2)
	case second == '=':
		p.setToken(tOperator, LessEqual, 2)
	case strings.HasPrefix(p.source[p.start:], "<!--"):
		p.failAt(p.start, p.start+len("<!--"), "a module cannot have HTML comments")
	default:
		p.setToken(tLess, Less, 1)
	}
}

func (p *parser) setToken(kind tokenKind, op Op, length int) {
	p.kind, p.op, p.end = kind, op, p.start+length
}

// scanBinaryOperator reads a binary operator or, if `=` follows, its compound assignment.
func (p *parser) scanBinaryOperator(kind tokenKind, op Op, length int) {
	if p.byteAt(p.start+length) == '=' {
		kind, length = tAssign, length+1
	}
	p.setToken(kind, op, length)
}

func (p *parser) scanEquality(loose, strict Op) {
	if p.byteAt(p.start+2) == '=' {
		p.setToken(tOperator, strict, 3)
	} else {
		p.setToken(tOperator, loose, 2)
	}
}

// rescanGreater extends a `>` to the longest operator, where it does not close type arguments.
func (p *parser) rescanGreater() {
	switch rest := p.source[p.start:]; {
	case strings.HasPrefix(rest, ">>>"):
		p.scanBinaryOperator(tOperator, ShiftRightUnsigned, 3)
	case strings.HasPrefix(rest, ">>"):
		p.scanBinaryOperator(tOperator, ShiftRight, 2)
	case strings.HasPrefix(rest, ">="):
		p.setToken(tOperator, GreaterEqual, 2)
	default:
		p.op = Greater
	}
}
