package facts

import (
	"fmt"
	"iter"
	"runtime"
	"slices"
)

// A Relation is a set of rows, numbered from 0 in the order of their addition.
type Relation struct {
	rowList
	name        string
	bitmap      *bitmap   // if not nil, it has every row, and set serves only to find their numbers
	set         hashSlots // the first rows; Grow adds the others when they are needed
	hashedCount int       // rows in set
	indexes     []*Index
}

// NewRelation returns an empty relation that no database lists.
func NewRelation(name string, arity int) *Relation {
	return &Relation{rowList: rowList{arity: arity}, name: name, set: newHashSlots(0, 0)}
}

// Name returns the relation's name.
func (r *Relation) Name() string { return r.name }

// Arity returns the number of columns.
func (r *Relation) Arity() int { return r.arity }

// Len returns the number of rows.
func (r *Relation) Len() int { return r.len }

// Row returns row i. The caller must not change it.
func (r *Relation) Row(i int) []Value { return r.getRow(i) }

// Rows yields the rows in the order of their addition.
func (r *Relation) Rows() iter.Seq[[]Value] {
	return func(yield func([]Value) bool) {
		for i := 0; i < r.len && yield(r.Row(i)); i++ {
		}
	}
}

// Find returns the number of the row, or -1.
func (r *Relation) Find(row ...Value) int {
	if len(row) != r.arity {
		return -1
	}
	if r.hashedCount < r.len {
		r.Grow(0)
	}
	_, id := r.find(row, hashValues(row))
	return id
}

// Has reports whether the relation holds the row.
func (r *Relation) Has(row ...Value) bool {
	if r.bitmap == nil || len(row) != r.arity {
		return r.Find(row...) >= 0
	}
	word, bit := r.bitmap.locateBit(row)
	return word != nil && *word&bit != 0
}

// Add adds a copy of the row and reports whether it is new.
// It panics if the row has the wrong number of columns.
func (r *Relation) Add(row ...Value) bool {
	before := r.len
	return r.Insert(row...) == before
}

// Insert is like [Relation.Add], but returns the row's number, new or not.
func (r *Relation) Insert(row ...Value) int {
	if len(row) != r.arity {
		panic(fmt.Sprintf("facts: relation %s has %d columns, not %d", r.name, r.arity, len(row)))
	}
	if r.bitmap != nil {
		r.AddAll(1, row)
		return r.Find(row...)
	}
	if r.hashedCount < r.len || r.set.isOverloaded(r.len+1) && !r.Has(row...) { // a known row changes nothing
		r.Grow(1)
	}
	return r.add(row, hashValues(row))
}

// AddAll adds n rows that are laid end to end. On a large relation it is about
// twice as fast as Add.
func (r *Relation) AddAll(n int, rows []Value) {
	rows = rows[:n*r.arity]
	if r.bitmap == nil && r.set.isOverloaded(r.len+n) && len(rows) > 0 {
		r.bitmap = r.newBitmap(rows)
	}
	if r.bitmap != nil {
		if rows = r.addToBitmap(rows); len(rows) == 0 {
			return
		}
		n = len(rows) / r.arity
	}
	r.Grow(n + (r.len-r.hashedCount)/2) // a table that is rebuilt for an addition will get more
	if n == 1 {                         // as in each round of a long chain
		r.add(rows, hashValues(rows))
		return
	}
	var b lookupBatch
	for arity := r.arity; n > 0; n -= batchSize {
		for i, id := range b.probe(r, min(n, batchSize), rows) {
			if id < 0 || !slices.Equal(r.Row(id), rows[:arity]) {
				r.add(rows[:arity], b.hashes[i])
			}
			rows = rows[arity:]
		}
	}
}

// AddNew is AddAll for rows that the caller knows to be new and distinct. It needs no hash table.
func (r *Relation) AddNew(n int, rows []Value) {
	r.bitmap = nil
	for i := range n {
		r.append(rows[i*r.arity : (i+1)*r.arity]...)
	}
}

// RemoveKnown deletes from rows, which are laid end to end, nearly all that the relation holds.
// It changes nothing in the relation.
func (r *Relation) RemoveKnown(rows []Value) []Value {
	var b lookupBatch
	kept, arity := rows[:0], r.arity
	for ; r.bitmap != nil && len(rows) > 0; rows = rows[arity:] {
		if !r.Has(rows[:arity]...) {
			kept = append(kept, rows[:arity]...)
		}
	}
	for len(rows) > 0 {
		for _, id := range b.probe(r, min(len(rows)/arity, batchSize), rows) {
			if id < 0 || !slices.Equal(r.Row(id), rows[:arity]) {
				kept = append(kept, rows[:arity]...)
			}
			rows = rows[arity:]
		}
	}
	return kept
}

// ReleaseIndexes frees the hash table and indexes of a large relation that is complete. A search rebuilds what it needs.
func (r *Relation) ReleaseIndexes() {
	if r.len*r.arity > cachedValues {
		r.set, r.hashedCount, r.indexes = newHashSlots(0, 0), 0, nil
	}
}

// cachedValues is the size up to which a relation is likely to be in the cache.
const cachedValues = 1 << 15

// A lookupBatch is rows that are looked up together, so that their cache misses overlap.
type lookupBatch struct {
	hashes [batchSize]uint64
	ids    [batchSize]int
}

// probe returns, for each of n rows, the first row of r whose hash bits match, or -1.
func (b *lookupBatch) probe(r *Relation, n int, rows []Value) []int {
	for i := range n {
		b.hashes[i] = hashValues(rows[i*r.arity : (i+1)*r.arity])
	}
	r.set.prefetch(b.hashes[:n])
	for i, hash := range b.hashes[:n] {
		_, b.ids[i] = r.set.probe(r.set.getHomeSlot(hash), hash)
	}
	var sum Value
	for i := 0; i < n && r.len*r.arity > cachedValues; i++ {
		sum += r.Row(max(b.ids[i], 0))[0]
	}
	runtime.KeepAlive(sum)
	return b.ids[:n]
}

// Grow reserves capacity for n more rows.
func (r *Relation) Grow(n int) {
	if r.set.isOverloaded(r.len + n) {
		r.set, r.hashedCount = newHashSlots(r.len+n, 0), 0
	}
	if r.hashedCount < r.len {
		r.set.insertRange(r.hashedCount, r.len, r.hashRow, nil)
		r.hashedCount = r.len
	}
}

func (r *Relation) hashRow(id int) uint64 { return hashValues(r.Row(id)) }

// removeDuplicates keeps the first of equal rows, after AddNew has been given arbitrary rows.
func (r *Relation) removeDuplicates() {
	r.set, r.hashedCount = newHashSlots(r.len, 0), r.len
	duplicates := r.set.insertRange(0, r.len, r.hashRow, func(a, b int) bool { return slices.Equal(r.Row(a), r.Row(b)) })
	if len(duplicates) == 0 {
		return
	}
	all := r.rowList
	r.len, r.set, r.hashedCount = duplicates[0], newHashSlots(0, 0), 0
	for id := r.len; id < all.len; id++ {
		if len(duplicates) > 0 && duplicates[0] == id {
			duplicates = duplicates[1:]
		} else {
			r.append(all.getRow(id)...)
		}
	}
}

// Clear removes all rows. Any index of the relation is invalid afterwards.
func (r *Relation) Clear() {
	if len(r.set.slots) > 16*r.len+64 { // clearing costs no more than filling did
		r.set = newHashSlots(r.len, 0)
	} else if r.len > 0 {
		clear(r.set.slots)
	}
	r.len, r.hashedCount, r.bitmap, r.indexes = 0, 0, nil, nil
}

// Clone returns a copy that no database lists.
func (r *Relation) Clone() *Relation {
	clone := *r
	clone.chunks, clone.set.slots, clone.bitmap, clone.indexes = nil, slices.Clone(r.set.slots), nil, nil
	for _, chunk := range r.chunks {
		clone.chunks = append(clone.chunks, slices.Clone(chunk))
	}
	return &clone
}

// Bytes returns the memory that the rows and their indexes hold.
func (r *Relation) Bytes() int64 {
	total := 4*int64(r.len*r.arity) + r.set.countBytes()
	if r.bitmap != nil {
		total += 8 * int64(len(r.bitmap.bits))
	}
	for _, x := range r.indexes {
		total += 4*int64(x.previousRows.len+len(x.denseLastRows)) + x.lastRows.countBytes()
	}
	return total
}

// find returns the slot and number of the row, or else its free slot and -1.
func (r *Relation) find(row []Value, hash uint64) (slot uint32, id int) {
	for slot = r.set.getHomeSlot(hash); ; slot = r.set.getNextSlot(slot) {
		if slot, id = r.set.probe(slot, hash); id < 0 || slices.Equal(r.Row(id), row) {
			return slot, id
		}
	}
}

// add is Insert once there is room.
func (r *Relation) add(row []Value, hash uint64) int {
	slot, id := r.find(row, hash)
	if id >= 0 {
		return id
	}
	r.set.set(slot, hash, r.len)
	r.append(row...)
	r.hashedCount = r.len
	return r.len - 1
}
