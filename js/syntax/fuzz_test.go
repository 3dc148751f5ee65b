package syntax_test

import (
	"testing"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// checkTree checks what holds for every tree: children lie inside their parent, no node is reached
// twice, the depth is bounded, and each variable is tied to its declaration.
func checkTree(t *testing.T, tree *syntax.Tree) {
	t.Helper()
	seen := map[syntax.Node]bool{}
	var walk func(n syntax.Node, depth int)
	walk = func(n syntax.Node, depth int) {
		if seen[n] || depth > syntax.MaxDepth || n.Start() > n.End() {
			t.Fatalf("%.200q: %v at %d, depth %d, is misplaced", tree.Source, n.Kind(), n.Start(), depth)
		}
		seen[n] = true
		for child := range n.Children() {
			if child.Kind() != syntax.Absent && (child.Start() < n.Start() || child.End() > n.End()) {
				t.Fatalf("%q: %v %q is outside %v %q", tree.Source, child.Kind(), child.Source(), n.Kind(), n.Source())
			}
			walk(child, depth+1)
		}
	}
	walk(tree.Root(), 1)
	for i := range tree.BindingCount() {
		b := tree.BindingAt(i)
		if own, _ := b.Ident().Binding(); own != b || !seen[b.Ident()] || !seen[b.Decl()] || !seen[b.Owner()] {
			t.Fatalf("%q: the variable %s is not tied to the tree", tree.Source, b.Name())
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, s := range loadCorpus(f) {
		f.Add(s.source, uint8(s.dialect))
	}
	f.Fuzz(func(t *testing.T, source string, dialect uint8) {
		tree, err := syntax.Parse(source, syntax.Dialect(dialect%4))
		if (tree != nil) != (err == nil || err.Cause == syntax.CannotLoad) {
			t.Fatalf("tree: %t, error: %v", tree != nil, err)
		}
		if tree != nil {
			checkTree(t, tree)
		}
		if err != nil && (err.Message == "" || err.Start < 0 || err.Start > err.End || err.End > len(source)) {
			t.Fatalf("malformed error %+v", *err)
		}
	})
}
