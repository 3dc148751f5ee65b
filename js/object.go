package js

import (
	"cmp"
	"math"
	"slices"
)

// An Array is a list without holes.
type Array struct {
	items   []Value
	summary Summary
}

// NewArray returns an array that takes over items.
func NewArray(items []Value) *Array {
	a := &Array{items: items, summary: newEmptySummary(KindArray)}
	for _, item := range items {
		a.summary.add("", item)
	}
	return a
}

// Kind returns KindArray.
func (*Array) Kind() Kind { return KindArray }

// Items returns the elements, which the caller must not change.
func (a *Array) Items() []Value { return a.items }

// A Property is one entry of an Object.
type Property struct {
	Key   string
	Value Value
}

// An Object is plain data: string keys in ECMAScript's order, and Object.prototype behind them.
type Object struct {
	properties       []Property
	index            map[string]int // only where a scan would be slow
	summary          Summary
	hasNullPrototype bool
}

// maxLinearSearchCount is the number of properties up to which a scan beats a map.
const maxLinearSearchCount = 24

// NewObject returns the object that results from defining each property in turn: a repeated key
// keeps its first position and its last value, and array indexes come first, in ascending order.
// It rearranges properties, and keeps a copy.
func NewObject(properties []Property) *Object {
	o := &Object{properties: properties[:0], summary: newEmptySummary(KindObject)}
	if len(properties) > maxLinearSearchCount {
		o.index = make(map[string]int, len(properties))
	}
	hasIndexKey := false
	for _, p := range properties {
		if i := o.find(p.Key); i >= 0 {
			o.properties[i].Value = p.Value
			continue
		}
		if o.index != nil {
			o.index[p.Key] = len(o.properties)
		}
		o.properties = append(o.properties, p)
		_, isIndex := ArrayIndex(p.Key)
		hasIndexKey = hasIndexKey || isIndex
	}
	if hasIndexKey {
		o.putIndexKeysFirst()
	}
	o.properties = append([]Property(nil), o.properties...)
	for _, p := range o.properties {
		o.summary.add(p.Key, p.Value)
	}
	return o
}

// NewNamespace returns a module's namespace: its keys are sorted, and it has no prototype.
func NewNamespace(exports []Property) *Object {
	slices.SortFunc(exports, func(a, b Property) int { return CompareStrings(a.Key, b.Key) })
	o := NewObject(exports)
	o.hasNullPrototype = true
	o.summary.Contents |= nullPrototypeContents
	return o
}

// HasNullPrototype reports whether the object has no prototype.
func (o *Object) HasNullPrototype() bool { return o.hasNullPrototype }

func (o *Object) putIndexKeysFirst() {
	rank := func(p Property) uint32 {
		if i, ok := ArrayIndex(p.Key); ok {
			return i
		}
		return math.MaxUint32
	}
	slices.SortStableFunc(o.properties, func(a, b Property) int { return cmp.Compare(rank(a), rank(b)) })
	if o.index != nil {
		for i, p := range o.properties {
			o.index[p.Key] = i
		}
	}
}

func (o *Object) find(key string) int {
	if o.index != nil {
		if i, ok := o.index[key]; ok {
			return i
		}
		return -1
	}
	for i := range o.properties {
		if o.properties[i].Key == key {
			return i
		}
	}
	return -1
}

// Kind returns KindObject.
func (*Object) Kind() Kind { return KindObject }

// Properties returns the entries in order. The caller must not change them.
func (o *Object) Properties() []Property { return o.properties }

// Get returns the own property key.
func (o *Object) Get(key string) (Value, bool) {
	if i := o.find(key); i >= 0 {
		return o.properties[i].Value, true
	}
	return Undefined, false
}

// ArrayIndex returns the number that key spells, if key is an array index: the shortest decimal
// form of an integer below 2³²−1.
func ArrayIndex(key string) (uint32, bool) {
	if key == "" || len(key) > 10 || key[0] == '0' && key != "0" {
		return 0, false
	}
	var n uint64
	for i := range len(key) {
		digit := key[i] - '0'
		if digit > 9 {
			return 0, false
		}
		n = n*10 + uint64(digit)
	}
	return uint32(n), n < math.MaxUint32
}
