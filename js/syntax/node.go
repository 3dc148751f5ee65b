package syntax

import "math"

// A node takes twelve bytes, since trees are most of a large project's memory. Nodes lie in
// source order, each followed by its descendants.
type node struct {
	kind  Kind
	op    Op
	flags Flags
	// Unless length is isWide, these three are the node's extent. Otherwise start is the extent's index in Tree.wideExtents.
	start        int32
	length, link uint16
}

const (
	isWide    = math.MaxUint16
	rootIndex = 1 // after the Absent node
)

type extent struct {
	start, end int32
	// link is the number of descendants. A leaf has none, and keeps here its binding's index (Ident)
	// or its index in Tree.cooked.
	link int32
}

// setExtent returns wide, with e appended if e does not fit in the node.
func (at *node) setExtent(e extent, wide []extent) []extent {
	if e.end-e.start < isWide && e.link < isWide {
		at.start, at.length, at.link = e.start, uint16(e.end-e.start), uint16(e.link)
		return wide
	}
	at.start, at.length = int32(len(wide)), isWide
	return append(wide, e)
}

func (n Node) getData() *node { return &n.tree.nodes[n.index] }

func (n Node) getExtent() extent {
	at := n.getData()
	if at.length == isWide {
		return n.tree.wideExtents[at.start]
	}
	return extent{at.start, at.start + int32(at.length), int32(at.link)}
}

func (t *Tree) getLink(at *node) int32 {
	if at.length == isWide {
		return t.wideExtents[at.start].link
	}
	return int32(at.link)
}

// getLastIndex returns the index of n's last descendant, or else of n.
func (n Node) getLastIndex() int32 {
	if data := n.getData(); data.kind > lastLeaf {
		return n.index + n.tree.getLink(data)
	}
	return n.index
}

// bind ties an Ident to the binding with the index.
func (n Node) bind(index int32) {
	e := n.getExtent()
	e.link = index
	n.getData().flags |= bound
	n.tree.wideExtents = n.getData().setExtent(e, n.tree.wideExtents)
}

// erase turns a statement, and each node in it, into an Empty statement.
func (n Node) erase() {
	last, flags := n.index+n.getExtent().link, n.getData().flags&hasNextSibling
	for i := n.index; i <= last; i++ {
		at := &n.tree.nodes[i]
		at.kind, at.op, at.flags = Empty, None, hasNextSibling
	}
	n.tree.nodes[last].flags = flags
}
