package syntax

import (
	"iter"
	"math"
	"strings"
)

// FindReflection yields the nodes through which code may reach a built-in: each global Ident, each Index, and
// each Name, String or Chunk that may be `constructor`, `prototype`, `__proto__` or `getPrototypeOf`, or mention one.
// With it comes the preceding node, which is its parent if it is a first child.
func (t *Tree) FindReflection() iter.Seq2[Node, Node] {
	return func(yield func(previous, n Node) bool) {
		// A table of the possible lengths keeps the loop nearly free of mispredicted branches.
		const names, texts = 1<<len("prototype") | 1<<len("constructor") | 1<<len("getPrototypeOf"), math.MaxUint64 &^ (1<<len("prototype") - 1)
		lengthMasks := [256]uint64{Ident: math.MaxUint64, Index: math.MaxUint64, Name: names, String: texts, Chunk: texts}
		for i, at := range t.restore().nodes {
			if lengthMasks[at.kind]>>min(at.length, 63)&1 <= uint64(at.flags&bound) {
				continue
			}
			n := Node{t, int32(i)}
			if (at.kind == Ident || at.kind == Index || strings.Contains(n.Source(), "roto") || n.Text() == "constructor") && !yield(Node{t, n.index - 1}, n) {
				return
			}
		}
	}
}
