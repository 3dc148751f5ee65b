package syntax

import (
	"iter"
	"slices"
)

// Subtree yields n and its descendants, in source order.
func (n Node) Subtree() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i, last := n.index, n.getLastIndex(); i <= last && yield(Node{n.tree, i}); i++ {
		}
	}
}

// A TreeIndex holds the links that a Tree omits: from a node to its parent, and from a variable to its references.
type TreeIndex struct {
	tree    *Tree
	parents []int32 // by node
	// The references of each binding form a list, which ends at index 0.
	firstReference []int32 // by binding
	nextReference  []int32 // by node
	directEvals    []Node
}

// NewTreeIndex indexes t, in time linear in its size.
func NewTreeIndex(t *Tree) *TreeIndex {
	t.restore()
	x := &TreeIndex{t, make([]int32, len(t.nodes)), make([]int32, len(t.bindings)), make([]int32, len(t.nodes)), nil}
	for i := int32(len(t.nodes)) - 1; i >= rootIndex; i-- {
		n := Node{t, i}
		for child := n.First(); child.index != 0; child = child.Next() {
			x.parents[child.index] = i
		}
		if binding, isBound := n.Binding(); isBound && binding.Ident() != n {
			x.nextReference[i], x.firstReference[binding.index] = x.firstReference[binding.index], i
		} else if n.Kind() == Call && n.First().Unwrap().GlobalName() == "eval" {
			x.directEvals = append(x.directEvals, n.First().Unwrap())
		}
	}
	slices.Reverse(x.directEvals)
	return x
}

// DirectEvals returns the callee of each direct call of `eval`, which may refer to any variable, in source order.
func (x *TreeIndex) DirectEvals() []Node { return x.directEvals }

// Parent returns the node of which n is a child. The root's parent is Absent.
func (x *TreeIndex) Parent(n Node) Node { return Node{x.tree, x.parents[n.index]} }

// References yields every Ident of b other than its first declaration, in source order.
func (x *TreeIndex) References(b Binding) iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for i := x.firstReference[b.index]; i != 0 && yield(Node{x.tree, i}); {
			i = x.nextReference[i]
		}
	}
}
