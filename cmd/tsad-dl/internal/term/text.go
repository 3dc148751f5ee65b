// Package term writes text for a terminal: counts, tables, diagnostics with source excerpts, and
// progress. Whatever comes from a user's files passes through [Escape] before it is shown.
package term

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dustin/go-humanize"
	"github.com/rivo/uniseg"

	"github.com/tsad-dl/tsad-dl/js"
)

// Escape returns text as one line that a terminal shows and does not act on. Control characters,
// overrides of direction, lone surrogates and bytes that are not UTF-8 become escapes.
func Escape(text string) string {
	if isPrintableASCII(text) {
		return text
	}
	var escaped strings.Builder
	for text != "" {
		r, size := js.DecodeRune(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&escaped, `\x%02x`, text[0])
		case r == '\n' || r == '\r' || r == '\t':
			escaped.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		case unicode.In(r, unicode.Cc, unicode.Cs, unicode.Zl, unicode.Zp, unicode.Bidi_Control):
			fmt.Fprintf(&escaped, `\u%04x`, r)
		default:
			escaped.WriteString(text[:size])
		}
		text = text[size:]
	}
	return escaped.String()
}

// EscapeLines is Escape for text whose line feeds are to be kept.
func EscapeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Escape(line)
	}
	return strings.Join(lines, "\n")
}

func isPrintableASCII(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// MeasureWidth returns the number of cells that a terminal gives to text, which must be escaped.
func MeasureWidth(text string) int {
	if isPrintableASCII(text) {
		return len(text)
	}
	return uniseg.StringWidth(text)
}

// PadRight returns text with spaces after it, up to width cells.
func PadRight(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-MeasureWidth(text)))
}

// FormatNumber returns a count with thousands separators, such as "10,000".
func FormatNumber(n int) string { return humanize.Comma(int64(n)) }

// FormatCount returns n and the words that agree with it: FormatCount(2, "file folds", "files fold") is "2 files fold".
func FormatCount(n int, singular, plural string) string {
	if n == 1 {
		return "1 " + singular
	}
	return FormatNumber(n) + " " + plural
}

// FormatFileCount returns "1 file" or "2 files".
func FormatFileCount(n int) string { return FormatCount(n, "file", "files") }

// Capitalize returns text with a capital first letter.
func Capitalize(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	if size == 0 {
		return ""
	}
	return string(unicode.ToUpper(first)) + text[size:]
}

// FormatList returns the first of items, separated by commas, and the number of those beyond limit.
func FormatList(items []string, limit int) string {
	if len(items) <= limit {
		return Escape(strings.Join(items, ", "))
	}
	return Escape(strings.Join(items[:limit], ", ")) + " and " + FormatNumber(len(items)-limit) + " more"
}

// FormatBoundPrefix returns the words that go before a count if it is only an upper bound.
func FormatBoundPrefix(upperBound bool) string {
	if upperBound {
		return "up to "
	}
	return ""
}
