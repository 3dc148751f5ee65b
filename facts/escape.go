package facts

import (
	"slices"
	"strings"
)

// Soufflé's fact files have no escapes, so a backslash in one is a backslash.
// The characters that would break a line apart are therefore written as their
// Unicode control pictures, which no ordinary file holds. Where a symbol really
// has such a picture, or a byte order mark, escapeMark precedes it.
const (
	escapeMark    = "␛"
	picturePrefix = "\xe2\x90" // the first bytes of every control picture
	byteOrderMark = "\uFEFF"
)

// escaper and unescaper convert between what a symbol holds and what a file holds.
var escaper, unescaper = func() (*strings.Replacer, *strings.Replacer) {
	pairs := []string{"\t", "␉", "\n", "␊", "\r", "␍"}
	for _, text := range []string{"␉", "␊", "␍", escapeMark, byteOrderMark, "\xff\xfe", "\xfe\xff"} { // the last two as in UTF-16
		pairs = append(pairs, text, escapeMark+text)
	}
	forward := strings.NewReplacer(pairs...)
	slices.Reverse(pairs)
	return forward, strings.NewReplacer(pairs...)
}()

func needsEscape(text string) bool {
	return slices.ContainsFunc([]string{"\t", "\n", "\r", picturePrefix, byteOrderMark, "\xff"}, func(part string) bool {
		return strings.Contains(text, part)
	})
}

// anyNeedsEscape searches all symbols at once, which is far faster than
// searching each field as it is written.
func (t *symbolTable) anyNeedsEscape() bool {
	if !needsEscape(viewString(t.arena[t.plainBytes:])) {
		t.plainBytes = len(t.arena)
	}
	return t.plainBytes < len(t.arena)
}
