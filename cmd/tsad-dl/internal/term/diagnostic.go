package term

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf16"

	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// WriteDiagnostic writes "path:line:column: rule: message", an excerpt of source unless that is nil,
// and the hint, all after indent.
func WriteDiagnostic(w io.Writer, indent string, d diagnostic.Diagnostic, source *syntax.Lines) {
	fmt.Fprintf(w, "%s%s\n", indent, Escape(d.String()))
	indent += "    "
	WriteExcerpt(w, indent, source, d.At.Line, d.At.Column, max(MeasureFirstLine(d.At, source), 1))
	if hint := d.Hint(); hint != "" {
		fmt.Fprintf(w, "%s%s.\n", indent, Escape(Capitalize(hint)))
	}
}

// MeasureFirstLine returns the UTF-16 units of a range up to the end of its first line, or 0 if it has no end.
func MeasureFirstLine(at diagnostic.Range, source *syntax.Lines) int {
	switch {
	case at.EndLine == 0 || source == nil:
		return 0
	case at.EndLine == at.Line:
		return at.EndColumn - at.Column
	}
	return js.String(source.Line(at.Line)).Length() + 1 - at.Column
}

// An excerpt of a longer line has excerptUnits of it, and starts excerptUnitsBefore before the position.
const (
	excerptUnits       = 100
	excerptUnitsBefore = 30
)

// WriteExcerpt writes one line of source, without its own indentation and clipped around column.
// Below it go carets for width units from column on, unless width is 0.
func WriteExcerpt(w io.Writer, indent string, source *syntax.Lines, line, column, width int) {
	if source == nil {
		return
	}
	// Only a window is decoded, so that many excerpts of one long line take linear time.
	const margin = 10 * excerptUnits
	lineStart, windowStart, offset := source.Offset(line, 1), source.Offset(line, max(column-margin, 1)), source.Offset(line, max(column, 1))
	text := source.Line(line)
	if text == "" {
		return
	}
	units := js.String(text[windowStart-lineStart : source.Offset(line, max(column, 1)+margin)-lineStart]).Units()
	at := js.String(text[windowStart-lineStart : offset-lineStart]).Length()
	from, to := 0, len(units)
	for from < at && js.IsSpace(rune(units[from])) {
		from++
	}
	for to > at && js.IsSpace(rune(units[to-1])) {
		to--
	}
	if from == to {
		return
	}
	var opening, closing string
	if to-from > excerptUnits {
		if start := min(at-excerptUnitsBefore, to-excerptUnits); start > from {
			from, opening = alignToRune(units, start), "…"
		}
		if end := from + excerptUnits; end < to {
			to, closing = alignToRune(units, end), "…"
		}
	}
	formatUnits := func(from, to int) string {
		return Escape(strings.ReplaceAll(string(js.FromUnits(units[from:to])), "\t", " "))
	}
	fmt.Fprintf(w, "%s%s%s%s\n", indent, opening, formatUnits(from, to), closing)
	if width > 0 {
		carets := max(1, MeasureWidth(formatUnits(at, min(at+width, to))))
		fmt.Fprintf(w, "%s%s%s\n", indent, strings.Repeat(" ", MeasureWidth(opening+formatUnits(from, at))), strings.Repeat("^", carets))
	}
}

// alignToRune moves i back if it would split a surrogate pair.
func alignToRune(units []uint16, i int) int {
	if utf16.IsSurrogate(rune(units[i])) && units[i] >= 0xDC00 {
		return i - 1
	}
	return i
}
