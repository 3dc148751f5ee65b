package facts

import "slices"

// NewAdjacency returns one level of a trie of r's current rows: a function from a key in keyColumns to
// the distinct values in column, which the caller must not change. They are in the order of
// [Database.Compare] if isInCompareOrder is set, and else in the order that [NewIntersector] needs.
func (db *Database) NewAdjacency(r *Relation, keyColumns []int, column int, isInCompareOrder bool) func(key []Value) []Value {
	keys, starts, values := groupByKey(r, keyColumns, column)
	ends := make([]int32, len(starts)-1)
	runOnRanges(0, len(ends), 256, func(first, end int) {
		for i := first; i < end; i++ {
			list := values[starts[i]:starts[i+1]]
			if isInCompareOrder {
				slices.SortFunc(list, db.Compare)
			} else {
				slices.Sort(list)
			}
			ends[i] = starts[i] + int32(len(slices.Compact(list)))
		}
	})
	return func(key []Value) []Value {
		if i := keys.FindLast(key); i >= 0 {
			return values[starts[i]:ends[i]]
		}
		return nil
	}
}

// groupByKey sorts the column's values by key. The key that keys numbers i has values[starts[i]:starts[i+1]].
func groupByKey(r *Relation, keyColumns []int, column int) (keys *Index, starts []int32, values []Value) {
	distinct, key := NewRelation("", len(keyColumns)), make([]Value, len(keyColumns))
	columns, keyIndex, keyIndexes := make([]int, len(keyColumns)), -1, allocate[int32](r.len)
	for id := range r.len {
		row := r.Row(id)
		for i, keyColumn := range keyColumns {
			if columns[i] = i; key[i] != row[keyColumn] { // adjacent rows often share their key
				key[i], keyIndex = row[keyColumn], -1
			}
		}
		if keyIndex < 0 {
			keyIndex = distinct.Insert(key...)
		}
		keyIndexes[id] = int32(keyIndex)
	}
	values, starts = sortByBucket(r.len, distinct.len, func(id int) (int, Value) { return int(keyIndexes[id]), r.Row(id)[column] })
	keys = distinct.Index(columns...)
	keys.ExtendTo(distinct.len)
	return keys, starts, values
}

// NewIntersector returns a function that gives the values which are in both of two ascending lists, in
// amortized time proportional to the shorter list, up to a logarithm. The result is valid until the
// next call. Successive calls often share a list, which then gets a filter. So the contents of long
// must never change, nor those of short unless canShortChange is set.
func NewIntersector(canShortChange bool) func(short, long []Value) []Value {
	return (&intersector{canShortChange: canShortChange}).intersect
}

const filterBits = 13

type intersector struct {
	canShortChange                        bool
	filter                                [1 << filterBits]bool // by the hash of each value in filtered
	filtered, lastShort, lastLong, result []Value
	searchCost                            int // of the calls in a row that had lastLong
}

func (x *intersector) getFilterEntry(v Value) *bool { return &x.filter[v*0x9e3779b1>>(32-filterBits)] }

func isSameList(a, b []Value) bool { return len(a) == len(b) && len(a) > 0 && &a[0] == &b[0] }

func (x *intersector) intersect(short, long []Value) []Value {
	const costRatio = 16 // one search costs as much as adding this many values to the filter
	if !x.canShortChange && len(long) <= costRatio*len(short) && (isSameList(short, x.lastShort) || isSameList(short, x.lastLong)) {
		short, long = long, short
	}
	if !isSameList(long, x.lastLong) {
		x.searchCost = 0
	}
	x.lastShort, x.lastLong, x.searchCost = short, long, x.searchCost+costRatio*len(short)
	if x.searchCost >= len(long) && !isSameList(long, x.filtered) {
		for _, v := range x.filtered {
			*x.getFilterEntry(v) = false
		}
		for _, v := range long {
			*x.getFilterEntry(v) = true
		}
		x.filtered = long
	}
	x.result = x.result[:0]
	hasFilter := isSameList(long, x.filtered)
	for _, v := range short {
		if !hasFilter || *x.getFilterEntry(v) {
			if _, isShared := slices.BinarySearch(long, v); isShared {
				x.result = append(x.result, v)
			}
		}
	}
	return x.result
}
