package syntax_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

func TestPosition(t *testing.T) {
	for source, expected := range map[string][2]int{
		"«":                          {1, 1},
		"«\uFEFFa":                   {1, 1},
		"\uFEFFa«b":                  {1, 2},
		"a«\nb":                      {1, 2},
		"a\n«":                       {2, 1},
		"a\r\nb\rc\u2028d\u2029\te«": {5, 3},
		"é€😀«":                       {1, 5},
		"a\n" + strings.Repeat("😀a", 999) + "«": {2, 3*999 + 1},
	} {
		line, column := syntax.NewLines(removeMarkers(source)).Position(strings.Index(source, "«"))
		if actual := [2]int{line, column}; actual != expected {
			t.Errorf("%.40q: got %v, expected %v", source, actual, expected)
		}
	}
}

func TestLine(t *testing.T) {
	lines := syntax.NewLines("\uFEFFa\r\n\nb €\u2028c")
	var actual []string
	for n := range 6 {
		actual = append(actual, lines.Line(n))
	}
	if expected := []string{"", "a", "", "b €", "c", ""}; !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestOffsetInvertsPosition(t *testing.T) {
	const text = "a😀é\r\n\nb\u2028c"
	lines := syntax.NewLines(text)
	for _, offset := range []int{0, 1, 5, 7, 9, 10, 11, 14, 15} {
		if actual := lines.Offset(lines.Position(offset)); actual != offset {
			t.Errorf("the position of %d has the offset %d", offset, actual)
		}
	}
	for position, expected := range map[[2]int]int{{0, 0}: 0, {1, 3}: 5, {1, 99}: 7, {99, 1}: len(text)} {
		if actual := lines.Offset(position[0], position[1]); actual != expected {
			t.Errorf("%v has the offset %d, expected %d", position, actual, expected)
		}
	}
}
