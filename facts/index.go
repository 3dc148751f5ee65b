package facts

import (
	"math"
	"slices"
)

// An Index finds the rows of a relation that have given values in some columns.
// Rows with the same key form a chain from the newest to the oldest.
type Index struct {
	relation     *Relation
	columns      []int
	previousRows rowList // for each row covered, the next in its chain plus one

	// Keys of one column that are dense index an array.
	denseLastRows  []int32 // by key minus base: the newest row plus one
	baseKey        Value
	minKey, maxKey Value

	// Any others are hashed.
	lastRows  hashSlots
	keyCount  int
	keyBuffer []Value // scratch
}

// Index returns the relation's index on the columns. It covers no more rows
// than [Index.ExtendTo] has asked for.
func (r *Relation) Index(columns ...int) *Index {
	for _, x := range r.indexes {
		if slices.Equal(x.columns, columns) {
			return x
		}
	}
	x := &Index{relation: r, columns: slices.Clone(columns), previousRows: rowList{arity: 1}, minKey: math.MaxUint32, lastRows: newHashSlots(0, 0), keyBuffer: make([]Value, len(columns))}
	r.indexes = append(r.indexes, x)
	return x
}

// Select returns the rows that have the key in the columns, oldest first.
func (r *Relation) Select(columns []int, key ...Value) [][]Value {
	x := r.Index(columns...)
	x.ExtendTo(r.len)
	var rows [][]Value
	for i := x.FindLast(key); i >= 0; i = x.FindPrevious(i) {
		rows = append(rows, r.Row(i))
	}
	slices.Reverse(rows)
	return rows
}

// ExtendTo extends the index over the first n rows.
func (x *Index) ExtendTo(n int) {
	if n > x.previousRows.len {
		x.extend(n)
	}
}

// FindLast returns the number of the last covered row with the key, or -1.
func (x *Index) FindLast(key []Value) int {
	if x.denseLastRows != nil {
		if i := key[0] - x.baseKey; uint64(i) < uint64(len(x.denseLastRows)) {
			return int(x.denseLastRows[i]) - 1
		}
		return -1
	}
	_, row := x.find(key, hashValues(key))
	return row
}

// FindPrevious returns the number of the previous row with the same key, or -1.
func (x *Index) FindPrevious(row int) int {
	return int(x.previousRows.chunks[uint(row)/chunkRows][uint(row)%chunkRows]) - 1
}

func (x *Index) extend(n int) {
	if len(x.columns) == 1 {
		x.chooseLayout(n)
	}
	if x.denseLastRows == nil {
		x.extendHashed(n)
		return
	}
	for row := x.previousRows.len; row < n; row++ {
		newest := &x.denseLastRows[x.relation.Row(row)[x.columns[0]]-x.baseKey]
		x.previousRows.append(Value(*newest))
		*newest = int32(row + 1)
	}
}

// chooseLayout empties the index if the first n rows need a larger array, or
// another layout. A wide gap between the two thresholds keeps that rare.
func (x *Index) chooseLayout(n int) {
	for row := x.previousRows.len; row < n; row++ {
		key := x.relation.Row(row)[x.columns[0]]
		x.minKey, x.maxKey = min(x.minKey, key), max(x.maxKey, key)
	}
	span := int64(x.maxKey-x.minKey) + 1
	switch {
	case x.denseLastRows != nil && x.minKey >= x.baseKey && uint64(x.maxKey-x.baseKey) < uint64(len(x.denseLastRows)):
	case span <= 8*int64(n) || x.denseLastRows != nil && span <= 32*int64(n):
		slack := span / 2
		if x.previousRows.len == 0 && n == x.relation.len { // it may never grow
			slack = 0
		}
		x.baseKey = Value(max(int64(x.minKey)-slack, 0))
		x.denseLastRows = allocate[int32](int(min(span+2*slack, math.MaxUint32+1-int64(x.baseKey))))
		x.previousRows.len, x.lastRows, x.keyCount = 0, newHashSlots(0, 0), 0
	case x.denseLastRows != nil:
		x.previousRows.len, x.denseLastRows = 0, nil
	}
}

func (x *Index) extendHashed(n int) {
	x.lastRows.widenIDs(n)
	var buffer [batchSize]uint64
	for first := x.previousRows.len; first < n; first += batchSize {
		hashes := buffer[:min(batchSize, n-first)]
		if x.lastRows.isOverloaded(x.keyCount + len(hashes)) {
			x.rehash(2*(x.keyCount+len(hashes)), n)
		}
		for i := range hashes {
			hashes[i] = hashValues(x.getKey(first + i))
		}
		x.lastRows.prefetch(hashes)
		for i, hash := range hashes {
			slot, previous := x.find(x.getKey(first+i), hash)
			if previous < 0 {
				x.keyCount++
			}
			x.previousRows.append(Value(previous + 1))
			x.lastRows.set(slot, hash, first+i)
		}
	}
}

func (x *Index) rehash(keys, rows int) {
	old := x.lastRows
	x.lastRows = newHashSlots(keys, rows)
	for slot := range old.slots {
		if row := old.getID(uint32(slot)); row >= 0 {
			x.lastRows.insert(hashValues(x.getKey(row)), row, nil)
		}
	}
}

// getKey returns a row's key, which is valid until the next call.
func (x *Index) getKey(row int) []Value {
	values := x.relation.Row(row)
	for i, column := range x.columns {
		x.keyBuffer[i] = values[column]
	}
	return x.keyBuffer
}

// find returns the key's slot and newest row, or else its free slot and -1.
func (x *Index) find(key []Value, hash uint64) (slot uint32, row int) {
candidates:
	for slot = x.lastRows.getHomeSlot(hash); ; slot = x.lastRows.getNextSlot(slot) {
		if slot, row = x.lastRows.probe(slot, hash); row >= 0 {
			values := x.relation.Row(row)
			for i, column := range x.columns {
				if values[column] != key[i] {
					continue candidates
				}
			}
		}
		return slot, row
	}
}
