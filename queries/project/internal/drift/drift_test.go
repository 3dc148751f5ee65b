package drift

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

func exportsOf(t *testing.T, expression string) *js.Object {
	fsys := fstest.MapFS{"a.ts": {Data: []byte("export const x = " + expression)}}
	linker, err := source.NewLinker(fsys, ".", source.LinkerOptions{})
	if err != nil {
		t.Fatal(err)
	}
	exports, err := engine.New(t.Context(), engine.Options{Linker: linker}).Exports("a.ts")
	if err != nil {
		t.Fatal(err)
	}
	return exports
}

func TestCompare(t *testing.T) {
	const cycle, hidden = "((o) => (o.o = o))({ n: %d })", "Object.defineProperty({}, 'props', { value: %d })"
	for _, c := range [][3]string{
		{"[NaN, undefined, () => 1, new Map([[1, 2]])]", "[NaN, undefined, () => 1, new Map([[1, 2]])]", ""},
		{"[0]", "[-0]", "x[0]: 0, -0"},
		{"[1]", "[1, 2]", "x.length: 1, 2"},
		{"[]", "({})", "x: [], {}"},
		{"({ a: undefined })", "({ 'b c': 1 })", `x.a: undefined, nothing; x["b c"]: nothing, 1`},
		{"({ a: 1, b: 1 })", "({ b: 1, a: 1 })", `x: keys in the order ["a", "b"], keys in the order ["b", "a"]`},
		{"new (class A {})", "new (class B {})", "x: an instance of A, an instance of B"},
		{"new Set(['a'])", "new Set(['b'])", `x["[[entries]]"][0]: "a", "b"`},
		{fmt.Sprintf(cycle, 1), fmt.Sprintf(cycle, 2), "x.n: 1, 2"},
		{fmt.Sprintf(hidden, 1), fmt.Sprintf(hidden, 2), "x.props: 1, 2"},
	} {
		var report Report
		report.Compare("a.ts", exportsOf(t, c[0]), exportsOf(t, c[1]))
		var found []string
		for _, d := range report.Drifts {
			found = append(found, fmt.Sprintf("%s: %s, %s", d.Path, d.Folded, d.Ran))
		}
		if actual := strings.Join(found, "; "); actual != c[2] {
			t.Errorf("%s against %s:\ngot  %s\nexpected %s", c[0], c[1], actual, c[2])
		}
	}
}
