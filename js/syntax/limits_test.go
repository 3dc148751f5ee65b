package syntax_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A nestingPattern is text of any depth: a prefix, so many openings, a core and as many closings.
type nestingPattern struct{ prefix, opening, core, closing string }

func (n nestingPattern) expand(depth int) string {
	return n.prefix + strings.Repeat(n.opening, depth) + n.core + strings.Repeat(n.closing, depth)
}

func checkLimit(t *testing.T, nests []nestingPattern, dialect syntax.Dialect, allowed int) {
	t.Helper()
	for _, n := range nests {
		checkTree(t, mustParse(t, n.expand(allowed), dialect))
		if _, err := syntax.Parse(n.expand(syntax.MaxDepth+1), dialect); err == nil || err.Cause != syntax.TooLarge {
			t.Errorf("%q: got %v, expected a limit", n, err)
		}
	}
}

func TestNesting(t *testing.T) {
	checkLimit(t, []nestingPattern{
		{"", "[", "", "]"},
		{"", "(", "a", ")"},
		{"", "{", "", "}"},
		{"x = ", "{a:", "1", "}"},
		{"", "`${", "a", "}`"},
		{"", "!", "a", ""},
		{"", "new ", "a", ""},
		{"", "<T>", "a", ""},
		{"", "if (a) ", "b", ""},
		{"", "function f() {", "", "}"},
		{"x = ", "class extends ", "a", " {}"},
		{"x = ", "@(", "a", ") class {}"},
		{"declare let ", "[", "a", "]"},
		{"namespace a", ".a", "{ b }", ""},
		{"", "namespace a { export ", "let b", "}"},
		{"let a: ", "A<", "B", ">"},
		{"let a: ", "(", "B", ")"},
		{"let a: ", "{a: ", "B", "}"},
		{"let a: ", "() => ", "B", ""},
	}, syntax.TypeScript, 900)
	checkLimit(t, []nestingPattern{{"", "<a>", "", "</a>"}}, syntax.TSX, 900)
}

func TestChains(t *testing.T) {
	checkLimit(t, []nestingPattern{
		{"a", " + a", "", ""},
		{"a", " ** a", "", ""},
		{"a", ".a", "", ""},
		{"a", "()", "", ""},
		{"a", "!", "", ""},
		{"a", " as T", "", ""},
		{"a", " = a", "", ""},
		{"", "a ? b : ", "c", ""},
		{"", "if (a) b; else ", "c", ""},
		{"type A = ", "B extends C ? D : ", "E", ""},
	}, syntax.TypeScript, 10_000)
}

// With naive backtracking none of these would finish.
func TestAmbiguitiesDoNotCompound(t *testing.T) {
	for _, n := range []nestingPattern{
		{"", "async (a = ", "1", ")"},
		{"", "async (a = ", "1", ") => 1"},
		{"", "(a = ", "1", ")"},
		{"", "<T>(a = ", "1", ") => 1"},
		{"", "<T>(a = ", "1", ")"},
		{"", "a < ", "b", ""},
		{"", "a < (", "b", ")"},
		{"", "a ? (b) : c => ", "d", ""},
		{"", "a ? (b) : c => ", "d", " : e"},
		{"", "a ? (b) : (", "c", ")"},
		{"", "f<{[", "a", "]: 1}>(b)"},
		{"type A = ", "[infer B extends ", "C", " ? 1 : 2]"},
	} {
		checkTree(t, mustParse(t, n.expand(500), syntax.TypeScript))
	}
	checkTree(t, mustParse(t, nestingPattern{"", "a < ", "b", ""}.expand(10_000), syntax.TypeScript))
}

func TestRescanningIsBounded(t *testing.T) {
	source := nestingPattern{"", "a ? (b) : c => ", "'" + strings.Repeat("d", 1<<16) + "'", ""}.expand(500)
	if _, err := syntax.Parse(source, syntax.TypeScript); err == nil || err.Cause != syntax.TooLarge {
		t.Errorf("got %v, expected a limit", err)
	}
}

func TestLargeScope(t *testing.T) {
	const count = 100_000
	var source strings.Builder
	for i := range count {
		fmt.Fprintf(&source, "export const a%d = a%d;\n", i, count-1-i)
	}
	tree := mustParse(t, source.String(), syntax.TypeScript)
	for i := range count {
		if b := tree.BindingAt(i); !b.Used() {
			t.Fatalf("%s is unused", b.Name())
		}
	}
}

func TestNodesOfAnySize(t *testing.T) {
	const many = 70_000
	var source strings.Builder
	long := strings.Repeat("x", many)
	fmt.Fprintf(&source, "{ /* %s */ } %q; {", long, long)
	for i := range many {
		fmt.Fprintf(&source, "const v%d = '\\x41%[1]d';", i)
	}
	source.WriteString("v69999 } last")
	tree := mustParse(t, source.String(), syntax.TypeScript)
	checkTree(t, tree)
	empty, text, block := tree.Root().ThreeChildren()
	if empty.First().Kind() != syntax.Absent || text.First().Text() != long || block.Next().Source() != "last" {
		t.Error("the statements are not as written")
	}
	nodes := listPreorder(block)
	binding, _ := nodes[len(nodes)-1].Binding()
	if value := binding.Decl().First().Next(); binding.Index() != many-1 || value.Text() != "A69999" {
		t.Errorf("the last name is bound to number %d, %s", binding.Index(), binding.Decl().Source())
	}
}
