package syntax

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// anyOfSeveral is the value of a class escape such as \d.
const anyOfSeveral = -1

// readClass reads what follows a `[`.
func (c *regexpChecker) readClass() {
	c.accept("^")
	if c.sets {
		c.readClassSet()
	}
	for c.isInClass() {
		c.readClassRange()
	}
	c.fail(!c.accept("]"), "a class is never closed")
}

func (c *regexpChecker) isInClass() bool { return c.rest != "" && c.rest[0] != ']' }

// readClassSet reads the inside of a class under flag v: a union of operands and ranges, or operands
// that are all joined by && or all by --.
func (c *regexpChecker) readClassSet() {
	if !c.isInClass() {
		return
	}
	low := c.setOperand()
	for _, operator := range [...]string{"&&", "--"} {
		if strings.HasPrefix(c.rest, operator) {
			for c.accept(operator) {
				c.fail(strings.HasPrefix(c.rest, "&") && operator == "&&", "`&&&` is not an operator")
				c.setOperand()
			}
			c.fail(c.isInClass(), "a class cannot mix "+quote(operator)+" with anything else")
			return
		}
	}
	for ; ; low = c.setOperand() {
		if c.accept("-") {
			c.checkRange(low, c.setOperand())
		}
		if !c.isInClass() {
			return
		}
	}
}

func (c *regexpChecker) setOperand() rune {
	switch {
	case c.classDepth < MaxNesting && c.accept("["):
		c.classDepth++
		c.readClass()
		c.classDepth--
		return anyOfSeveral
	case c.accept(`\q{`):
		for c.rest != "" && !c.accept("}") {
			c.fail(!c.accept("|") && c.setCharacter() == anyOfSeveral, `\q takes only characters`)
		}
		return anyOfSeveral
	}
	return c.setCharacter()
}

func (c *regexpChecker) setCharacter() rune {
	if strings.HasPrefix(c.rest, `\`) {
		return c.readCharacterEscape(true)
	}
	r := c.readCharacter()
	doubled := strings.ContainsRune("&!#$%*+,.:;<=>?@^`~", r) && strings.HasPrefix(c.rest, string(r))
	if doubled || strings.ContainsRune("()[]{}/-|", r) {
		c.fail(true, quote(string(r))+" needs a backslash")
	}
	return r
}

func (c *regexpChecker) readClassRange() {
	low := c.readClassAtom()
	if strings.HasPrefix(c.rest, "-]") || !c.accept("-") {
		return
	}
	c.checkRange(low, c.readClassAtom())
}

func (c *regexpChecker) checkRange(low, high rune) {
	if low == anyOfSeveral || high == anyOfSeveral {
		c.fail(c.unicode, "a range needs one character at each end")
		return
	}
	if !c.unicode { // then a pair of surrogates is two characters
		if utf16.RuneLen(low) == 2 {
			_, low = utf16.EncodeRune(low)
		}
		if utf16.RuneLen(high) == 2 {
			high, _ = utf16.EncodeRune(high)
		}
	}
	c.fail(low > high, "a range is out of order")
}

func (c *regexpChecker) readClassAtom() rune {
	if strings.HasPrefix(c.rest, `\`) {
		return c.readCharacterEscape(true)
	}
	return c.readCharacter()
}

// readCharacterEscape reads an escape, and returns the character that it stands for.
func (c *regexpChecker) readCharacterEscape(inClass bool) rune {
	if r, ok := c.readNumericEscape(); ok {
		return r
	}
	c.readCharacter()
	before := c.rest
	r := c.readCharacter()
	switch control := strings.IndexRune("bfnrtv", r); {
	case control >= 0:
		return rune("\b\f\n\r\t\v"[control])
	case strings.ContainsRune("dDsSwW", r):
		return anyOfSeveral
	case c.unicode && (r == 'p' || r == 'P'):
		c.fail(!c.accept("{") || c.readRun(letters+decimalDigits+"_=") == "" || !c.accept("}"), `\p needs a property in braces`)
		return anyOfSeveral
	case r == 'k':
		c.references = append(c.references, "")
	case r == 'c':
		allowed := letters
		if inClass && !c.unicode {
			allowed = letters + decimalDigits + "_"
		}
		if letter := c.readCharacter(); strings.ContainsRune(allowed, letter) {
			return letter % 32
		}
		c.fail(c.unicode, `\c needs a letter`)
		c.rest = before
		return '\\'
	}
	quotable := strings.ContainsRune(`^$\.*+?()[]{}|/`, r) || inClass && (r == '-' || c.sets && strings.ContainsRune("&!#%,:;<=>@`~", r))
	if c.unicode && !quotable {
		c.fail(true, quote(`\`+string(r))+" is not an escape")
	}
	return r
}

// readNumericEscape reads an octal, \x or \u escape, if one is here.
func (c *regexpChecker) readNumericEscape() (r rune, ok bool) {
	if r, size := decodeHexEscape(c.rest, 2); size > 0 && c.rest[1] == 'x' {
		c.rest = c.rest[size:]
		return r, true
	}
	size := 1
	for ; size < min(len(c.rest), len(`\377`)) && getDigitValue(c.rest[size]) < 8 && r < 0o40; size++ {
		r = r<<3 | rune(getDigitValue(c.rest[size]))
	}
	if size == 1 {
		return c.readCodePointEscape(c.unicode)
	}
	c.rest = c.rest[size:]
	c.fail(c.unicode && (r != 0 || size > 2 || c.readRun(decimalDigits) != ""), "flags u and v allow no octal escapes")
	return r, true
}

// readCodePointEscape reads \uXXXX or, if wide, also \u{X…} or a pair of escaped surrogates.
func (c *regexpChecker) readCodePointEscape(wide bool) (r rune, ok bool) {
	r, size := decodeUnicodeEscape(c.rest)
	if size == 0 || !wide && c.rest[2] == '{' {
		return 0, false
	}
	first := c.rest[:size]
	c.rest = c.rest[size:]
	if low, size := decodeUnicodeEscape(c.rest); wide && size > 0 && first[2] != '{' && c.rest[2] != '{' {
		if pair := utf16.DecodeRune(r, low); pair != utf8.RuneError {
			c.rest = c.rest[size:]
			return pair, true
		}
	}
	return r, true
}
