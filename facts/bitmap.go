package facts

import (
	"math"
)

// A relation gets a bitmap if that takes at most this many bits for each row, and keeps one up to
// twice as many. Its hash table would take 50 to 100.
const bitmapBitsPerRow = 128

// A bitmap has a bit for each row that some ranges of values allow. A large relation is often a large
// part of what a few thousand values allow, as a closure is. A bitmap then tells which rows it holds
// from the cache, where a hash table misses twice.
type bitmap struct {
	ranges []valueRange // by column
	bits   []uint64
}

// A valueRange is the values from low to high.
type valueRange struct{ low, high Value }

func (a valueRange) size() uint64 { return uint64(a.high-a.low) + 1 }

// newBitmap returns a bitmap of the relation's rows that has room for more, which are laid end to end.
// It returns nil if they are too sparse.
func (r *Relation) newBitmap(more []Value) *bitmap {
	g, bitBudget := &bitmap{ranges: make([]valueRange, r.arity)}, float64(bitmapBitsPerRow*(r.len+len(more)/r.arity))
	if r.bitmap != nil {
		bitBudget *= 2
	}
	for column := range g.ranges {
		a := valueRange{low: math.MaxUint32}
		for _, values := range append(r.getFilledChunks(), more) {
			for i := column; i < len(values); i += r.arity {
				a = valueRange{min(a.low, values[i]), max(a.high, values[i])}
			}
		}
		if r.bitmap != nil {
			a = r.bitmap.ranges[column].widen(a)
		}
		if g.ranges[column], bitBudget = a, bitBudget/float64(a.size()); bitBudget < 1 {
			return nil
		}
	}
	cells := uint64(1)
	for _, a := range g.ranges {
		cells *= a.size()
	}
	g.bits = allocate[uint64](int(cells/64 + 1))
	for row := range r.Rows() {
		word, bit := g.locateBit(row)
		*word |= bit
	}
	return g
}

// widen returns a range that holds both. It overshoots, so that a bitmap is seldom rebuilt.
func (a valueRange) widen(needed valueRange) valueRange {
	slack := Value(needed.size() / 2)
	if needed.low < a.low {
		a.low = needed.low - min(slack, needed.low)
	}
	if needed.high > a.high {
		a.high = needed.high + min(slack, math.MaxUint32-needed.high)
	}
	return a
}

// locateBit returns the row's bit and the word that has it, or nil if the row is outside the ranges.
func (g *bitmap) locateBit(row []Value) (word *uint64, bit uint64) {
	var i uint64
	for column, a := range g.ranges {
		offset := row[column] - a.low
		if offset > a.high-a.low {
			return nil, 0
		}
		i = i*a.size() + uint64(offset)
	}
	return &g.bits[i/64], 1 << (i % 64)
}

// addToBitmap adds rows for as long as the relation has a bitmap, and returns the rest.
func (r *Relation) addToBitmap(rows []Value) []Value {
	for len(rows) > 0 && r.bitmap != nil {
		word, bit := r.bitmap.locateBit(rows)
		if word == nil {
			r.bitmap = r.newBitmap(rows)
			continue
		}
		if *word&bit == 0 {
			*word |= bit
			r.append(rows[:r.arity]...)
		}
		rows = rows[r.arity:]
	}
	return rows
}
