package syntax

import (
	"fmt"
	"strings"
	"sync"
	"testing"
)

func describeNodes(tree *Tree) (lines []string) {
	for n := range tree.Nodes() {
		binding, isBound := n.Binding()
		lines = append(lines, fmt.Sprint(n.Kind(), n.Start(), n.End(), isBound && binding.Used()))
	}
	return lines
}

func TestReleasedTreeIsRestored(t *testing.T) {
	for _, count := range []int{1, 7, 100, 20_000} {
		source := "const a = 'x\\n'; export const b = [" + strings.Repeat("a, import('c'), ", count) + "];"
		tree, _ := Parse(source, TypeScript)
		expected, export := describeNodes(tree), tree.Root().First().Next()
		tree.Release()
		// A tree of the same size takes the storage.
		if _, err := Parse(strings.ReplaceAll(source, "a,", "1,"), TypeScript); err != nil {
			t.Fatal(err)
		}
		var readers sync.WaitGroup
		for range 4 {
			readers.Go(func() {
				if kind := export.Restore().Kind(); kind != Export {
					t.Errorf("%d items: the restored node is a %v, expected an Export", count, kind)
				}
			})
		}
		readers.Wait()
		if actual := describeNodes(tree); strings.Join(actual, "\n") != strings.Join(expected, "\n") {
			t.Errorf("%d items: the restored tree differs", count)
		}
	}
}

func TestEveryAccessorRestoresTheTree(t *testing.T) {
	for name, isRestored := range map[string]func(*Tree) bool{
		"Root":           func(tree *Tree) bool { return tree.Root().Kind() == Program },
		"Nodes":          func(tree *Tree) bool { return len(describeNodes(tree)) > 1 },
		"BindingCount":   func(tree *Tree) bool { return tree.BindingCount() == 1 },
		"BindingAt":      func(tree *Tree) bool { return tree.BindingAt(0).Name() == "a" },
		"DynamicImports": func(tree *Tree) bool { return tree.DynamicImports()[0].Kind() == ImportCall },
		"NewTreeIndex":   func(tree *Tree) bool { return len(NewTreeIndex(tree).DirectEvals()) == 1 },
	} {
		tree, _ := Parse(`const a = import("b"); eval(a)`, TypeScript)
		if tree.Release(); !isRestored(tree) {
			t.Errorf("%s gives a wrong result for a released tree", name)
		}
	}
}

func TestSizeClassHoldsItsCounts(t *testing.T) {
	capacities := map[int]int{}
	for count := 1; count < 100_000; count++ {
		class, capacity := getSizeClass(count)
		if known, isKnown := capacities[class]; capacity < count || capacity > count+count/8+8 || isKnown && known != capacity {
			t.Fatalf("%d nodes get class %d of capacity %d", count, class, capacity)
		}
		capacities[class] = capacity
	}
}
