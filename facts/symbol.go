package facts

import (
	"hash/maphash"
	"runtime"
)

// Symbol returns the value for text, interning it.
func (db *Database) Symbol(text string) Value {
	return db.symbols.intern(text, db.symbols.hash(text))
}

// FindSymbol returns the value for text if it is already interned.
func (db *Database) FindSymbol(text string) (Value, bool) {
	_, v, ok := db.symbols.find(text, db.symbols.hash(text))
	return v, ok
}

// A symbolTable keeps all texts end to end, so that the garbage collector has
// no pointers to follow.
type symbolTable struct {
	arena  []byte // only ever appended to, so strings may share it
	starts []int  // symbol v is arena[starts[v]:starts[v+1]]
	slots  hashSlots
	seed   maphash.Seed

	plainBytes int // how much of the arena is known to need no escape
}

func newSymbolTable() symbolTable {
	t := symbolTable{starts: []int{0}, slots: newHashSlots(64, 0), seed: maphash.MakeSeed()}
	t.intern("", t.hash(""))
	return t
}

func (t *symbolTable) len() int { return len(t.starts) - 1 }

func (t *symbolTable) countBytes() int64 {
	return int64(cap(t.arena)) + 8*int64(cap(t.starts)) + t.slots.countBytes()
}

func (t *symbolTable) hash(text string) uint64 { return maphash.String(t.seed, text) }

func (t *symbolTable) getText(v Value) string { return viewString(t.arena[t.starts[v]:t.starts[v+1]]) }

// find returns the slot that holds text, or else the free slot where it belongs.
func (t *symbolTable) find(text string, hash uint64) (slot uint32, v Value, ok bool) {
	for slot = t.slots.getHomeSlot(hash); ; slot = t.slots.getNextSlot(slot) {
		var id int
		if slot, id = t.slots.probe(slot, hash); id < 0 {
			return slot, 0, false
		}
		if t.getText(Value(id)) == text {
			return slot, Value(id), true
		}
	}
}

func (t *symbolTable) intern(text string, hash uint64) Value {
	slot, v, ok := t.find(text, hash)
	if ok {
		return v
	}
	id := int(allocateValue(0, t.len(), firstNumber))
	t.arena = append(reserveCapacity(t.arena, len(text)), text...)
	t.starts = append(reserveCapacity(t.starts, 1), len(t.arena))
	t.slots.set(slot, hash, id)
	if t.slots.isOverloaded(id + 1) {
		t.slots = newHashSlots(id+2, 0)
		t.slots.insertRange(0, id+1, func(id int) uint64 { return t.hash(t.getText(Value(id))) }, nil)
	}
	return Value(id)
}

// prefetch brings the slots of the hashes, and the texts in them, into the cache.
func (t *symbolTable) prefetch(hashes []uint64) {
	t.slots.prefetch(hashes)
	var starts [batchSize]int
	for i, hash := range hashes {
		_, id := t.slots.probe(t.slots.getHomeSlot(hash), hash)
		starts[i] = t.starts[max(id, 0)]
	}
	var sum byte
	for _, start := range starts[:len(hashes)] {
		if start < len(t.arena) {
			sum += t.arena[start]
		}
	}
	runtime.KeepAlive(sum)
}
