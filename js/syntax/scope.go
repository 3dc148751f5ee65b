package syntax

import (
	"hash/maphash"
	"math/bits"
)

// A nameTable holds the names of all open scopes in one chained hash table. Entries form a stack,
// and each chain runs from the innermost scope outwards, so a look-up takes the same time in a
// scope of any size, and opening a scope costs nothing.
type nameTable struct {
	seed    maphash.Seed
	buckets []int32 // the index of each chain's first entry; all zero while no scope is open
	entries []entry // entries[0] is unused
}

type entry struct {
	name   string
	value  int32 // a binding's index, or for a private name the node that declares it
	bucket int32
	outer  int32 // the next entry of the chain
}

// reset prepares an empty table for at most count names.
func (t *nameTable) reset(count int) {
	size := 1 << bits.Len(uint(count))
	if t.buckets == nil {
		t.seed = maphash.MakeSeed()
	}
	if size > cap(t.buckets) {
		t.buckets = make([]int32, size)
	}
	t.buckets, t.entries = t.buckets[:size], append(t.entries[:0], entry{})
}

func (t *nameTable) getBucket(name string) int32 {
	return int32(maphash.String(t.seed, name) & uint64(len(t.buckets)-1))
}

// find returns the innermost entry of a name, or 0.
func (t *nameTable) find(name string) int32 { return t.findFrom(t.buckets[t.getBucket(name)], name) }

func (t *nameTable) findFrom(at int32, name string) int32 {
	for at != 0 && t.entries[at].name != name {
		at = t.entries[at].outer
	}
	return at
}

func (t *nameTable) push(name string, value int32) {
	bucket := t.getBucket(name)
	t.entries = append(t.entries, entry{name, value, bucket, t.buckets[bucket]})
	t.buckets[bucket] = t.size() - 1
}

func (t *nameTable) size() int32 { return int32(len(t.entries)) }

// truncate drops the entries from size on.
func (t *nameTable) truncate(size int32) {
	for i := t.size() - 1; i >= size; i-- {
		t.buckets[t.entries[i].bucket] = t.entries[i].outer
	}
	t.entries = t.entries[:size]
}

// A scope is the entries from first on, which belong to the node owner.
type scope struct {
	first int32
	owner Node
}

// enter opens a scope, and returns the one around it.
func (r *resolver) enter(owner Node) scope {
	outer := r.scope
	r.scope = scope{r.names.size(), owner}
	return outer
}

func (r *resolver) leave(outer scope) {
	r.names.truncate(r.scope.first)
	r.scope = outer
}

// lookUp returns the binding that a name refers to here.
func (r *resolver) lookUp(name string) (index int32, found bool) {
	at := r.names.find(name)
	for i := len(r.containers) - 1; i >= 0 && r.containers[i].first > at; i-- {
		if index, found = r.members[member{r.containers[i].container, name}]; found {
			return index, true
		}
	}
	return r.names.entries[at].value, at != 0
}
