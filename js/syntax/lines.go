package syntax

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/tsad-dl/tsad-dl/js"
)

// unitStride is the number of bytes between two counts in Lines.units.
const unitStride = 256

// Lines turns byte offsets into lines and columns. A line ends at LF, CRLF, CR, U+2028 or U+2029.
// It is safe to share between goroutines.
type Lines struct {
	source string
	starts []int // the offset of each line
	units  []int // units[i] counts the UTF-16 units before byte i*unitStride
}

// NewLines indexes source, which need not be valid.
func NewLines(source string) *Lines {
	l := &Lines{
		source: source,
		starts: make([]int, 1, strings.Count(source, "\n")+1),
		units:  make([]int, len(source)/unitStride+1),
	}
	if strings.HasPrefix(source, byteOrderMark) {
		l.starts[0] = len(byteOrderMark)
	}
	hasOtherBreaks := hasNonLFLineBreaks(source)
	for at := getLineLength(source, hasOtherBreaks); at < len(source); at += getLineLength(source[at:], hasOtherBreaks) {
		at += getLineBreakSize(source[at:])
		l.starts = append(l.starts, at)
	}
	for i := 1; i < len(l.units); i++ {
		l.units[i] = l.units[i-1] + js.String(source[(i-1)*unitStride:i*unitStride]).Length()
	}
	return l
}

// Position returns the line and column of an offset. Both start at 1, and columns count UTF-16
// units, but not a byte order mark. An offset outside the source counts as its nearer end.
func (l *Lines) Position(offset int) (line, column int) {
	offset = min(max(offset, l.starts[0]), len(l.source))
	line, _ = slices.BinarySearch(l.starts, offset+1)
	return line, l.countUnitsBefore(offset) - l.countUnitsBefore(l.starts[line-1]) + 1
}

// Offset is the inverse of Position. A column past the end of its line gives that end, and one inside
// a character gives the end of the character.
func (l *Lines) Offset(line, column int) int {
	if line > len(l.starts) {
		return len(l.source)
	}
	line = max(line, 1)
	start, text := l.starts[line-1], l.Line(line)
	units := l.countUnitsBefore(start) + column - 1
	offset := sort.Search(len(text), func(i int) bool { return l.countUnitsBefore(start+i) >= units })
	for offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset++
	}
	return start + offset
}

func (l *Lines) countUnitsBefore(offset int) int {
	stride := offset / unitStride
	return l.units[stride] + js.String(l.source[stride*unitStride:offset]).Length()
}

// Line returns the text of line n without its line break, or "" if there is no such line.
func (l *Lines) Line(n int) string {
	switch {
	case n < 1 || n > len(l.starts):
		return ""
	case n == len(l.starts):
		return l.source[l.starts[n-1]:]
	}
	return strings.TrimRightFunc(l.source[l.starts[n-1]:l.starts[n]], isLineBreak)
}
