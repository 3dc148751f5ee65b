package syntax

import (
	"math/bits"
	"sync"
)

// A treeStorage is the part of a Tree that Release frees.
type treeStorage struct {
	nodes    []node
	bindings []binding
}

// storagePools hold released storage, by the size class of its nodes.
var storagePools [sizeClassCount]sync.Pool

const sizeClassCount = 64

// getSizeClass rounds a count of nodes up to one of eight sizes for each power of two. It returns the
// index of that size, which is sizeClassCount or more for a tree that is too large to pool.
func getSizeClass(nodeCount int) (class, capacity int) {
	shift := max(bits.Len(uint(nodeCount-1))-4, 3)
	steps := (nodeCount-1)>>shift + 1
	return (shift-3)*8 + steps - 1, steps << shift
}

func allocateStorage(nodeCount int) treeStorage {
	class, capacity := getSizeClass(nodeCount)
	if class >= sizeClassCount {
		return treeStorage{nodes: make([]node, nodeCount)}
	}
	if storage, ok := storagePools[class].Get().(*treeStorage); ok {
		return treeStorage{storage.nodes[:nodeCount], storage.bindings[:0]}
	}
	return treeStorage{nodes: make([]node, nodeCount, capacity)}
}

// Release frees the nodes and bindings of t, a result of Parse, for the next Parse to reuse. It must
// not overlap other uses of t. Any method of t, or Node.Restore, then parses Source again, after which
// the Nodes and Bindings from before are valid again.
func (t *Tree) Release() {
	if class, _ := getSizeClass(cap(t.nodes)); class < sizeClassCount {
		storagePools[class].Put(&treeStorage{t.nodes, t.bindings})
	}
	t.nodes, t.bindings, t.restoring = nil, nil, new(sync.Once)
}

// Borrow calls use with t or, if t was released, with an equal tree that is freed afterwards.
func (t *Tree) Borrow(use func(*Tree)) {
	if t.restoring != nil {
		t, _ = Parse(t.Source, t.dialect)
		defer t.Release()
	}
	use(t)
}

func (t *Tree) restore() *Tree {
	if t.restoring != nil {
		t.restoring.Do(func() {
			parsed, _ := Parse(t.Source, t.dialect)
			t.nodes, t.bindings = parsed.nodes, parsed.bindings
		})
	}
	return t
}

// Restore returns n, and undoes a Release of its tree.
func (n Node) Restore() Node {
	if n.tree != nil {
		n.tree.restore()
	}
	return n
}
