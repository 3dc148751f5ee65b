package syntax

import (
	"iter"
	"sync"
)

// A Tree is one parsed file. Apart from Release it is immutable, and safe to share between goroutines.
//
// Nodes lie in one slice that holds no pointers, so that a project of many files costs the
// garbage collector next to nothing.
type Tree struct {
	// Source is the text that was parsed. Offsets count its bytes.
	Source string

	nodes        []node // nodes[0] is the Absent node
	bindings     []binding
	wideExtents  []extent         // of the nodes that cannot hold their own
	cooked       []string         // text that differs from its source, because of escapes
	escapedNames map[int32]string // of the bindings whose name is not written as it is

	dynamicImports []Node
	attributes     map[int]Attributes // by the offset of the statement

	dialect   Dialect
	restoring *sync.Once // nil unless the tree has been released
}

// Attributes are the `with { … }` of an import or a re-export.
type Attributes struct {
	Values map[string]string
	// IsAssertion says that the keyword is the obsolete `assert`.
	IsAssertion bool
}

// Attributes returns those of an Import, ExportFrom or ExportAll.
func (n Node) Attributes() Attributes { return n.tree.attributes[n.Start()] }

// Nodes yields every node, each before its descendants.
func (t *Tree) Nodes() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		t.restore()
		for index := int32(rootIndex); int(index) < len(t.nodes) && yield(Node{t, index}); {
			index++
		}
	}
}

// A Node is a position in a Tree. Nodes are comparable. The zero Node is Absent, and only its Kind may be asked.
type Node struct {
	tree  *Tree
	index int32
}

// Root returns the Program node.
func (t *Tree) Root() Node { return Node{t.restore(), rootIndex} }

// DynamicImports returns every ImportCall, and every Call of the global `require`. The caller must
// not change the slice.
func (t *Tree) DynamicImports() []Node {
	if len(t.dynamicImports) > 0 {
		t.restore()
	}
	return t.dynamicImports
}

// Tree returns the tree that n is part of.
func (n Node) Tree() *Tree { return n.tree }

// Kind says what n is, and so what its children are.
func (n Node) Kind() Kind {
	if n.index == 0 {
		return Absent
	}
	return n.getData().kind
}

// Op returns the operator or keyword, for the kinds that have one.
func (n Node) Op() Op { return n.getData().op }

// Has reports whether n has any of the flags.
func (n Node) Has(flags Flags) bool { return n.getData().flags&flags != 0 }

// Start returns the offset of n's first byte.
func (n Node) Start() int { return int(n.getExtent().start) }

// End returns the offset after n's last byte.
func (n Node) End() int { return int(n.getExtent().end) }

// Source returns n as it is written.
func (n Node) Source() string {
	e := n.getExtent()
	return n.tree.Source[e.start:e.end]
}

// First returns n's first child, or an Absent node.
func (n Node) First() Node {
	if at := n.getData(); at.kind <= lastLeaf || n.tree.getLink(at) == 0 {
		return Node{n.tree, 0}
	}
	return Node{n.tree, n.index + 1}
}

// Next returns the sibling after n, or an Absent node.
func (n Node) Next() Node {
	at := n.getData()
	if at.flags&hasNextSibling == 0 {
		n.index = 0
	} else if n.index++; at.kind > lastLeaf {
		n.index += n.tree.getLink(at)
	}
	return n
}

// TwoChildren returns n's first two children.
func (n Node) TwoChildren() (Node, Node) {
	first := n.First()
	return first, first.Next()
}

// ThreeChildren returns n's first three children.
func (n Node) ThreeChildren() (Node, Node, Node) {
	first, second := n.TwoChildren()
	return first, second, second.Next()
}

// Children yields n's children in order.
func (n Node) Children() iter.Seq[Node] {
	// Deferring First keeps this within the budget for inlining, without which each loop allocates.
	return func(yield func(Node) bool) { n.First().SelfAndSiblings()(yield) }
}

// SelfAndSiblings yields n and the siblings after it.
func (n Node) SelfAndSiblings() iter.Seq[Node] {
	return func(yield func(Node) bool) {
		for at := n; at.index != 0 && yield(at); {
			at = at.Next()
		}
	}
}

// CountSelfAndSiblings returns the number of nodes that SelfAndSiblings yields.
func (n Node) CountSelfAndSiblings() (count int) {
	for range n.SelfAndSiblings() {
		count++
	}
	return count
}

// Unwrap returns the expression inside any parentheses and type assertions.
func (n Node) Unwrap() Node {
	for n.Kind() == Wrapped {
		n = n.First()
	}
	return n
}

// Text returns the name of an Ident, Name or PrivateName, or the value of a String or Chunk,
// with escapes decoded. A lone surrogate is encoded as package js does it.
func (n Node) Text() string {
	at, e := n.getData(), n.getExtent()
	if at.flags&bound != 0 {
		return Binding{n.tree, e.link}.Name()
	}
	return getLeafText(at.kind, at.flags, e, n.tree.Source, n.tree.cooked)
}

func getLeafText(kind Kind, flags Flags, e extent, source string, cookedTexts []string) string {
	switch {
	case flags&cooked != 0:
		return cookedTexts[e.link]
	case kind == String:
		return source[e.start+1 : e.end-1]
	}
	return source[e.start:e.end]
}
