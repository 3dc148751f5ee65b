package facts

import (
	"encoding/binary"
	"math/bits"
	"slices"
	"strings"
)

// Sorted returns the rows in the order of [Database.Compare], column by column.
func (db *Database) Sorted(r *Relation) [][]Value {
	s, rows := db.newSorter(r), make([][]Value, 0, r.len)
	for _, p := range s.partitionRows(nil, r.len, 0) {
		for _, e := range s.sortPartition(nil, p) {
			rows = append(rows, r.Row(int(e.id)))
		}
	}
	return rows
}

// A sortEntry represents a row or a symbol while it is sorted by its key.
type sortEntry struct{ key, id uint32 }

// A sorter gives each value of a relation an integer key that sorts as the value does, so that
// texts are compared once for each distinct value, and rows never.
type sorter struct {
	relation   *Relation
	symbolKeys []uint32
	numbers    *Relation // the distinct numbers in order, unless all are inline integers
	// maxPartitionRows keeps a partition in the cache while it is sorted and written.
	maxPartitionRows int
}

// A partition is the numbers of rows that are adjacent in sorted order, and agree in the columns before column.
type partition struct {
	ids    []uint32
	column int
}

// sortPartition returns the partition's rows in order. It reuses buffer.
func (s *sorter) sortPartition(buffer []sortEntry, p partition) []sortEntry {
	entries := slices.Grow(buffer[:0], len(p.ids))
	for _, id := range p.ids {
		entries = append(entries, sortEntry{id: id})
	}
	s.sortEntries(entries, p.column)
	return entries
}

// sortEntries sorts rows that agree in the columns before column.
func (s *sorter) sortEntries(entries []sortEntry, column int) {
	if len(entries) < 2 || column == s.relation.arity {
		return
	}
	for i, e := range entries {
		entries[i].key = s.getKey(s.relation.Row(int(e.id))[column])
	}
	for sortByKey(entries); len(entries) > 0 && column+1 < s.relation.arity; {
		n := countEqualKeys(entries)
		s.sortEntries(entries[:n], column+1)
		entries = entries[n:]
	}
}

// partitionRows distributes count rows into small partitions, in order, which can be sorted independently. The rows
// are those with the ids or, given nil, all. They agree in the columns before column.
func (s *sorter) partitionRows(ids []uint32, count, column int) (partitions []partition) {
	if count <= s.maxPartitionRows {
		for id := len(ids); id < count; id++ {
			ids = append(ids, uint32(id))
		}
		return []partition{{ids, column}}
	}
	getID := func(i int) uint32 {
		if ids != nil {
			return ids[i]
		}
		return uint32(i)
	}
	getKey := func(i int) int64 { return int64(s.getKey(s.relation.Row(int(getID(i)))[column])) }
	// The buckets divide the range of a sample. The first and the last take the keys outside it.
	const bucketBits, lastBucket = 9, 1<<9 + 1
	low, high := getKey(count-1), getKey(count-1)
	for i := 0; i < count; i += 1 + count>>bucketBits {
		low, high = min(low, getKey(i)), max(high, getKey(i))
	}
	shift := max(bits.Len64(uint64(high-low))-bucketBits, 0)
	distributed, starts := sortByBucket(count, lastBucket+1, func(i int) (int, uint32) {
		return int(min(max((getKey(i)-low)>>shift+1, 0), lastBucket)), getID(i)
	})
	for b, start := 0, 0; start < count; b++ {
		if end := int(starts[b+1]); end == count || end > start && int(starts[b+2])-start > s.maxPartitionRows {
			next := column
			if end-start > s.maxPartitionRows && shift == 0 && 0 < b && b < lastBucket { // one key fills the bucket
				next++
			}
			partitions, start = append(partitions, s.partitionRows(distributed[start:end], end-start, next)...), end
		}
	}
	return partitions
}

func (s *sorter) getKey(v Value) uint32 {
	switch {
	case !v.IsNumber():
		return s.symbolKeys[v]
	case s.numbers != nil:
		return uint32(s.numbers.Find(v))
	}
	return uint32(v - firstInline)
}

func (db *Database) newSorter(r *Relation) *sorter {
	s := &sorter{relation: r, symbolKeys: allocate[uint32](db.symbols.len())}
	areAllInline, maxTextLength := true, 0
	for row := range r.Rows() {
		for _, v := range row {
			if v.IsNumber() {
				areAllInline = areAllInline && v >= firstInline
			} else {
				s.symbolKeys[v] = 1
			}
		}
	}
	var symbols []sortEntry // in the order in which their texts are stored
	for id, used := range s.symbolKeys {
		if used != 0 {
			symbols = append(reserveCapacity(symbols, 1), sortEntry{id: uint32(id)})
			maxTextLength = max(maxTextLength, len(db.symbols.getText(Value(id))))
		}
	}
	db.sortSymbols(symbols, 0)
	for rank, e := range symbols {
		s.symbolKeys[e.id] = inlineCount + uint32(rank)
	}
	if !areAllInline {
		s.numbers = db.sortNumbers(r)
	}
	const maxPartitionBytes, numberLength = 1 << 19, 32
	s.maxPartitionRows = 1 + maxPartitionBytes/(1+r.arity*(maxTextLength+numberLength))
	return s
}

func (db *Database) sortNumbers(r *Relation) *Relation {
	numbers := slices.DeleteFunc(slices.Concat(r.getFilledChunks()...), func(v Value) bool { return !v.IsNumber() })
	slices.Sort(numbers) // so that each distinct number is compared by size only once
	numbers = slices.Compact(numbers)
	slices.SortFunc(numbers, db.Compare)
	sorted := NewRelation("", 1)
	sorted.Grow(len(numbers)) // so that searches only read
	sorted.AddAll(len(numbers), numbers)
	return sorted
}

// sortSymbols sorts symbols that agree in their first depth bytes. It skips what
// more they share, as paths do, and takes the next three bytes as a key.
func (db *Database) sortSymbols(symbols []sortEntry, depth int) {
	if len(symbols) < 2 {
		return
	}
	shared := db.symbols.getText(Value(symbols[0].id))[depth:]
	for _, e := range symbols {
		for text := db.symbols.getText(Value(e.id))[depth:]; !strings.HasPrefix(text, shared); {
			shared = shared[:len(shared)/2]
		}
	}
	depth += len(shared)
	const width = 3
	for i, e := range symbols {
		var key [width + 1]byte
		key[width] = byte(copy(key[:width], db.symbols.getText(Value(e.id))[depth:]))
		symbols[i].key = binary.BigEndian.Uint32(key[:])
	}
	sortByKey(symbols)
	var large [][]sortEntry
	for n := 0; len(symbols) > 0; symbols = symbols[n:] {
		if n = countEqualKeys(symbols); n > batchSize {
			large = append(large, symbols[:n])
		} else {
			db.sortSymbols(symbols[:n], depth+width)
		}
	}
	if large != nil {
		db.sortSymbolGroups(large, depth+width)
	}
}

func (db *Database) sortSymbolGroups(groups [][]sortEntry, depth int) {
	runOnRanges(0, len(groups), 1, func(i, _ int) { db.sortSymbols(groups[i], depth) })
}

// countEqualKeys returns how many entries have the key of the first.
func countEqualKeys(entries []sortEntry) int {
	n := 1
	for n < len(entries) && entries[n].key == entries[0].key {
		n++
	}
	return n
}

// sortByKey is an in-place radix sort on the highest bits in which keys differ.
func sortByKey(entries []sortEntry) {
	if len(entries) < 32 {
		for i := 1; i < len(entries); i++ {
			e, j := entries[i], i
			for ; j > 0 && e.key < entries[j-1].key; j-- {
				entries[j] = entries[j-1]
			}
			entries[j] = e
		}
		return
	}
	var differing uint32
	for _, e := range entries {
		differing |= e.key ^ entries[0].key
	}
	if differing == 0 {
		return
	}
	shift := max(bits.Len32(differing)-8, 0)
	var next, end [256]int32
	for _, e := range entries {
		end[byte(e.key>>shift)]++
	}
	for b := 1; b < len(end); b++ {
		next[b] = end[b-1]
		end[b] += end[b-1]
	}
	// Each swap puts one entry in its bucket. Sweeping on, rather than following
	// the entry that comes back, keeps the swaps independent of each other.
	for hasSwapped := true; hasSwapped; {
		hasSwapped = false
		for b := range next {
			for i := next[b]; i < end[b]; i++ {
				target := &next[byte(entries[i].key>>shift)]
				entries[i], entries[*target] = entries[*target], entries[i]
				*target++
				hasSwapped = true
			}
		}
	}
	for b, start := 0, int32(0); b < len(end) && shift > 0; b, start = b+1, end[b] {
		if end[b]-start > 1 {
			sortByKey(entries[start:end[b]])
		}
	}
}
