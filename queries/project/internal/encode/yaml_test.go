package encode

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

func parseJSON(t *testing.T, text string) js.Value {
	t.Helper()
	linker, err := source.NewLinker(fstest.MapFS{"input.json": {Data: []byte(text)}}, ".", source.LinkerOptions{})
	if err != nil {
		t.Fatal(err)
	}
	exports, err := engine.New(t.Context(), engine.Options{Linker: linker}).Exports("input.json")
	if err != nil {
		t.Fatal(err)
	}
	value, _ := exports.Get("default")
	return value
}

func TestEncodeYAML(t *testing.T) {
	longKey := strings.Repeat("k", 129)
	for _, c := range []struct{ name, json, expected string }{
		{"nesting", `{"a": [[1, 2], {"b": {}, "c": [null]}, []]}`, "a:\n  - - 1\n    - 2\n  - b: {}\n    c:\n      - null\n  - []\n"},
		{"strings that YAML 1.1 resolves", `["No", "1:30", "e5", "E+3", "=", "e"]`, "- \"No\"\n- \"1:30\"\n- \"e5\"\n- \"E+3\"\n- \"=\"\n- e\n"},
		{"indicators", `["a: it's", "a #b", "a:", "a:b#c"]`, "- 'a: it''s'\n- 'a #b'\n- 'a:'\n- a:b#c\n"},
		{"exponents", `[1e21, 1.5e-7]`, "- 1.0e+21\n- 1.5e-7\n"},
		{"blocks", `["a\n\n b\n", "a\nb", "a \nb"]`, "- |\n  a\n\n   b\n- |-\n  a\n  b\n- \"a \\nb\"\n"},
		{"a block at the root", `"a\n---\n"`, "|\n  a\n  ---\n"},
		{"escapes", `"é\t\u007f\u2028\ufeff😀"`, `"é\t\x7F\L\uFEFF\U0001F600"` + "\n"},
		{"a long key", `{"` + longKey + `": [1, 2]}`, "? " + longKey + "\n: - 1\n  - 2\n"},
		{"a lone surrogate", `{"a": ["\ud800"]}`, "a[0]: YAML cannot hold half of a surrogate pair"},
	} {
		t.Run(c.name, func(t *testing.T) {
			actual, err := encodeYAML(parseJSON(t, c.json))
			if err != nil {
				actual = []byte(err.Error())
			}
			if string(actual) != c.expected {
				t.Errorf("got\n%s\nexpected\n%s", actual, c.expected)
			}
		})
	}
}

func TestEncodeYAMLStream(t *testing.T) {
	actual, err := encodeYAMLStream(parseJSON(t, `[{"a": "x\n"}, [1], "---"]`).(*js.Array))
	if expected := "---\na: |\n  x\n---\n- 1\n---\n\"---\"\n"; err != nil || string(actual) != expected {
		t.Errorf("got %q, %v; expected %q", actual, err, expected)
	}
}
