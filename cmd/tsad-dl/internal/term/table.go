package term

import (
	"io"
	"strings"
)

// maxAlignedWidth is the widest cell that others line up with. One long cell must not push a
// whole column off the screen.
const maxAlignedWidth = 72

// WriteTable writes rows in aligned columns, each line after indent. It escapes the cells.
func WriteTable(w io.Writer, indent string, rows [][]string) {
	for _, line := range AlignColumns(rows) {
		_, _ = io.WriteString(w, indent+line+"\n")
	}
}

// AlignColumns returns the lines of WriteTable, for a caller that has more to write between them.
func AlignColumns(rows [][]string) []string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if width := MeasureWidth(Escape(cell)); width <= maxAlignedWidth {
				widths[i] = max(widths[i], width)
			}
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			line.WriteString(PadRight(Escape(cell), widths[i]))
			line.WriteString("  ")
		}
		lines[n] = strings.TrimRight(line.String(), " ")
	}
	return lines
}
