package js

import "math"

// Contents is the set of kinds that a value is or holds, at any depth of arrays and objects.
type Contents uint16

// Has reports whether the set has kind k.
func (c Contents) Has(k Kind) bool { return c&(1<<k) != 0 }

// HasNullPrototype reports whether there is an object without a prototype.
func (c Contents) HasNullPrototype() bool { return c&nullPrototypeContents != 0 }

// HasOpaque reports whether there is a value from NewOpaque.
func (c Contents) HasOpaque() bool { return c&opaqueContents != 0 }

const (
	nullPrototypeContents Contents = 1 << 15
	opaqueContents        Contents = 1 << 14
)

// A Summary describes a whole value. Containers keep theirs, so that a value which shares its
// parts, and is far larger written out than in memory, never has to be walked to be measured.
type Summary struct {
	// Size is about the number of bytes that the value takes as JSON. It stops at the largest uint32.
	Size uint32
	// Depth is the number of containers around the innermost part. It stops at the largest uint16.
	Depth    uint16
	Contents Contents
}

// scalarSize stands for a number, a keyword, or the punctuation around a part.
const scalarSize = 4

// Summarize describes v in constant time. It does not look inside a Live.
func Summarize(v Value) Summary {
	switch v := v.(type) {
	case String:
		return Summary{Size: clampSize(uint64(len(v)) + scalarSize), Contents: 1 << KindString}
	case *Object:
		return v.summary
	case *Array:
		return v.summary
	case *Envelope:
		return v.summary
	}
	return Summary{Size: scalarSize, Contents: 1 << v.Kind()}
}

func newEmptySummary(k Kind) Summary { return Summary{Size: scalarSize, Depth: 1, Contents: 1 << k} }

func (s *Summary) add(key string, part Value) {
	p := Summarize(part)
	s.Size = clampSize(uint64(s.Size) + uint64(p.Size) + uint64(len(key)))
	s.Depth = max(s.Depth, min(p.Depth, math.MaxUint16-1)+1)
	s.Contents |= p.Contents
}

func clampSize(n uint64) uint32 { return uint32(min(n, math.MaxUint32)) }
