package engine

import (
	"cmp"
	"strings"
)

// collation is the order of ASCII in English, without the upper case.
const collation = "\t\n\v\f\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz"

// compareInEnglish is localeCompare without options, for texts that isCollated accepts.
// A serializer sorts every key with it.
func compareInEnglish(a, b string) int {
	lowerA, lowerB := strings.ToLower(a), strings.ToLower(b)
	for i := range min(len(a), len(b)) {
		if lowerA[i] != lowerB[i] {
			return cmp.Compare(strings.IndexByte(collation, lowerA[i]), strings.IndexByte(collation, lowerB[i]))
		}
	}
	return cmp.Or(cmp.Compare(len(a), len(b)), strings.Compare(b, a)) // the lower case comes first
}

// isCollated reports whether text has only the characters of collation, in either case.
func isCollated(text string) bool {
	return !strings.ContainsFunc(text, func(c rune) bool { return (c < '\t' || c > '\r') && (c < ' ' || c > '~') })
}
