package js

import (
	"cmp"
	"unicode/utf16"
	"unicode/utf8"
)

const surrogateBytes = 3

// DecodeRune is utf8.DecodeRuneInString for WTF-8: it also returns a lone surrogate.
func DecodeRune(s string) (r rune, size int) {
	if len(s) >= surrogateBytes && s[0] == 0xED && s[1] >= 0xA0 {
		return 0xD000 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F), surrogateBytes
	}
	return utf8.DecodeRuneInString(s)
}

// AppendRune appends a code point or a surrogate, which it joins to a partner at the end of text.
func AppendRune(text []byte, r rune) []byte {
	if !utf16.IsSurrogate(r) {
		return utf8.AppendRune(text, r)
	}
	if last := len(text) - surrogateBytes; last >= 0 {
		high, _ := DecodeRune(string(text[last:]))
		if joined := utf16.DecodeRune(high, r); joined != utf8.RuneError {
			return utf8.AppendRune(text[:last], joined)
		}
	}
	return append(text, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
}

// AppendString appends s to text, joining a surrogate pair that the seam completes.
func AppendString(text []byte, s string) []byte {
	if s != "" && s[0] == 0xED {
		r, size := DecodeRune(s)
		text, s = AppendRune(text, r), s[size:]
	}
	return append(text, s...)
}

// Concat returns a followed by b.
func Concat(a, b String) String {
	if b != "" && b[0] == 0xED {
		return String(AppendString([]byte(a), string(b)))
	}
	return a + b
}

// FromUnits returns the string made of UTF-16 units.
func FromUnits(units []uint16) String {
	text := make([]byte, 0, len(units))
	for _, unit := range units {
		text = AppendRune(text, rune(unit))
	}
	return String(text)
}

// Units returns s as UTF-16 units.
func (s String) Units() []uint16 {
	units := make([]uint16, 0, len(s))
	for s != "" {
		r, size := DecodeRune(string(s))
		if utf16.IsSurrogate(r) {
			units = append(units, uint16(r))
		} else {
			units = utf16.AppendRune(units, r)
		}
		s = s[size:]
	}
	return units
}

// Length returns the number of UTF-16 units in s.
func (s String) Length() int {
	n := 0
	for ; len(s) >= 8 && s[0]|s[1]|s[2]|s[3]|s[4]|s[5]|s[6]|s[7] < utf8.RuneSelf; s = s[8:] {
		n += 8
	}
	for i := range len(s) {
		if utf8.RuneStart(s[i]) {
			n++
		}
		if s[i] >= 0xF0 {
			n++
		}
	}
	return n
}

// At returns the UTF-16 unit at index i, as a string.
func (s String) At(i int64) (String, bool) {
	for s != "" {
		r, size := DecodeRune(string(s))
		first, second := getFirstTwoUnits(r, "")
		for _, unit := range []rune{first, second} {
			if unit < 0 {
				break
			}
			if i == 0 {
				return String(AppendRune(nil, unit)), true
			}
			i--
		}
		s = s[size:]
	}
	return "", false
}

// CompareStrings orders strings by their UTF-16 units, as `<` does.
func CompareStrings(a, b string) int {
	i := 0
	for i < len(a) && i < len(b) && a[i] == b[i] {
		i++
	}
	if i == len(a) || i == len(b) {
		return cmp.Compare(len(a), len(b))
	}
	for i > 0 && !utf8.RuneStart(a[i]) {
		i--
	}
	x, xSize := DecodeRune(a[i:])
	y, ySize := DecodeRune(b[i:])
	xFirst, xSecond := getFirstTwoUnits(x, a[i+xSize:])
	yFirst, ySecond := getFirstTwoUnits(y, b[i+ySize:])
	return cmp.Or(cmp.Compare(xFirst, yFirst), cmp.Compare(xSecond, ySecond))
}

// getFirstTwoUnits returns the first two units of r followed by rest, with -1 for none.
func getFirstTwoUnits(r rune, rest string) (first, second rune) {
	if utf16.RuneLen(r) == 2 {
		return utf16.EncodeRune(r)
	}
	if rest == "" {
		return r, -1
	}
	next, _ := DecodeRune(rest)
	second, _ = getFirstTwoUnits(next, "")
	return r, second
}
