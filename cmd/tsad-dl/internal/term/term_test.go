package term

import (
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

func TestEscape(t *testing.T) {
	for text, expected := range map[string]string{
		"plain.ts":              "plain.ts",
		"é 日本 😀":                "é 日本 😀",
		"a\nb\tc\r":             `a\nb\tc\r`,
		"\x1b[2J\x7f\u009b":     `\u001b[2J\u007f\u009b`,
		"a\u202eb\u2028":        `a\u202eb\u2028`,
		"bad\xff, \xed\xa0\xbd": `bad\xff, \ud83d`,
	} {
		if actual := Escape(text); actual != expected {
			t.Errorf("Safe(%q) = %q, expected %q", text, actual, expected)
		}
	}
}

func TestFormatCount(t *testing.T) {
	for n, expected := range map[int]string{0: "0 files", 1: "1 file", 999: "999 files", 1000: "1,000 files", 1234567: "1,234,567 files"} {
		if actual := FormatFileCount(n); actual != expected {
			t.Errorf("Files(%d) = %q, expected %q", n, actual, expected)
		}
	}
}

func TestAlignCountsCells(t *testing.T) {
	actual := strings.Join(AlignColumns([][]string{{"日本", "a"}, {"x", "b"}, {"\t", ""}}), "\n")
	if expected := "日本  a\nx     b\n\\t"; actual != expected {
		t.Errorf("got\n%s\nexpected\n%s", actual, expected)
	}
}

func TestExcerpt(t *testing.T) {
	a, b := strings.Repeat("a", 500), strings.Repeat("b", 500)
	for _, test := range []struct {
		name, source        string
		line, column, width int
		expected            string
	}{
		{"carets", "one\nx = two;", 2, 5, 3, "x = two;\n    ^^^\n"},
		{"no carets", "x = 1", 1, 1, 0, "x = 1\n"},
		{"every line terminator", "1\r\n2\r3\u20284\nfive\r\n", 5, 1, 4, "five\n^^^^\n"},
		{"indentation is dropped", "\t\tx =\ty  ", 1, 7, 1, "x = y\n    ^\n"},
		{"columns count UTF-16 units", `"😀é" + x`, 1, 9, 1, "\"😀é\" + x\n        ^\n"},
		{"escapes take room", "\x1b x", 1, 3, 1, "\\u001b x\n       ^\n"},
		{"at the end of the line", "x =", 1, 4, 1, "x =\n   ^\n"},
		{"a long line is clipped", a + "X" + b, 1, 501, 900, "…" + a[:30] + "X" + b[:69] + "…\n" + strings.Repeat(" ", 31) + strings.Repeat("^", 70) + "\n"},
		{"a pair is not split", "a" + strings.Repeat("😀", 99), 1, 1, 1, "a" + strings.Repeat("😀", 49) + "…\n^\n"},
		{"past the end", "x", 7, 1, 1, ""},
		{"no place", "x", 0, 0, 1, ""},
	} {
		var actual strings.Builder
		if WriteExcerpt(&actual, "", syntax.NewLines(test.source), test.line, test.column, test.width); actual.String() != test.expected {
			t.Errorf("%s: got\n%sexpected\n%s", test.name, actual.String(), test.expected)
		}
	}
}

func TestProgressIsSilentOffATerminal(t *testing.T) {
	var out strings.Builder
	if StartProgress(&out, "Reading")(); out.Len() > 0 {
		t.Errorf("wrote %q", out.String())
	}
}
