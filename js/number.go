package js

import (
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode"
)

// String returns the number's text, by ECMAScript's Number::toString.
//
// The digits are strconv's shortest, which are the nearest too, as the standard asks.
func (n Number) String() string {
	f := float64(n)
	switch abs := math.Abs(f); {
	case abs < 1<<53 && f == math.Trunc(f):
		return strconv.FormatInt(int64(f), 10)
	case math.IsNaN(f):
		return "NaN"
	case math.IsInf(f, 1):
		return "Infinity"
	case math.IsInf(f, -1):
		return "-Infinity"
	case abs >= 1e-6 && abs < 1e21:
		return strconv.FormatFloat(f, 'f', -1, 64)
	}
	return strings.Replace(strconv.FormatFloat(f, 'e', -1, 64), "e-0", "e-", 1)
}

// ParseNumber returns the number that text spells, or NaN, by ECMAScript's StringToNumber.
func ParseNumber(text string) Number {
	text = strings.TrimFunc(text, IsSpace)
	if len(text) > 2 && text[0] == '0' {
		if radix := getRadix(text[1]); radix != 0 {
			return parseInteger(text[2:], radix)
		}
	}
	switch text {
	case "":
		return 0
	case "Infinity", "+Infinity":
		return Number(math.Inf(1))
	case "-Infinity":
		return Number(math.Inf(-1))
	}
	// Go also reads "inf", "0x1p4" and "1_0", which JavaScript does not.
	if strings.ContainsFunc(text, func(r rune) bool { return (r < '0' || r > '9') && !strings.ContainsRune("+-.eE", r) }) {
		return Number(math.NaN())
	}
	f, err := strconv.ParseFloat(text, 64)
	if err != nil && !math.IsInf(f, 0) {
		return Number(math.NaN())
	}
	return Number(f)
}

func getRadix(marker byte) int {
	switch marker {
	case 'x', 'X':
		return 16
	case 'o', 'O':
		return 8
	case 'b', 'B':
		return 2
	}
	return 0
}

// maxFiniteDigits is more digits than a finite double has in any radix.
const maxFiniteDigits = 1100

func parseInteger(digits string, radix int) Number {
	if strings.Trim(digits, "0123456789abcdefABCDEF"[:radix+max(radix-10, 0)]) != "" {
		return Number(math.NaN())
	}
	digits = "0" + strings.TrimLeft(digits, "0")
	n, _ := new(big.Int).SetString(digits[:min(len(digits), maxFiniteDigits)], radix)
	f, _ := n.Float64()
	return Number(f)
}

// IsSpace reports whether r is white space or a line terminator.
func IsSpace(r rune) bool {
	switch r {
	case '\t', '\n', '\v', '\f', '\r', ' ', '\u2028', '\u2029', '\uFEFF':
		return true
	}
	return r > unicode.MaxASCII && unicode.Is(unicode.Zs, r)
}
