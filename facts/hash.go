package facts

import (
	"math/bits"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// batchSize is how many keys are hashed before any is looked up. Reading all
// their slots first lets the cache misses overlap.
const batchSize = 128

// hashSlots is an open-addressing table of ids (symbols or row numbers) whose
// keys are stored elsewhere. A slot's low bits hold id+1, or 0 when it is free.
// The bits that no id needs hold part of the hash, which rejects most
// mismatches without reading the key.
type hashSlots struct {
	slots  []uint32
	idMask uint32
}

// newHashSlots returns a table with room for that many keys, whose ids are
// below either the number of keys or ids.
func newHashSlots(keys, ids int) hashSlots {
	size := 1 << bits.Len(uint(max(keys*8/5, 7)))
	slots := allocate[uint32](size)
	clear(slots) // a page that is first read and then written would fault twice
	return hashSlots{slots: slots, idMask: 1<<bits.Len(uint(max(size-1, ids))) - 1}
}

func (h *hashSlots) countBytes() int64 { return 4 * int64(len(h.slots)) }

// isOverloaded reports whether that many keys need a larger table.
func (h *hashSlots) isOverloaded(keys int) bool { return keys > len(h.slots)/8*5 }

func (h *hashSlots) getHomeSlot(hash uint64) uint32 { return uint32(hash>>32) & uint32(len(h.slots)-1) }

func (h *hashSlots) getNextSlot(slot uint32) uint32 { return (slot + 1) & uint32(len(h.slots)-1) }

func (h *hashSlots) getID(slot uint32) int { return int(h.slots[slot]&h.idMask) - 1 }

// probe returns the first slot from the given one that may hold the hash, and
// its id, or else the first free slot and -1.
func (h *hashSlots) probe(slot uint32, hash uint64) (uint32, int) {
	for {
		if s := h.slots[slot]; s == 0 || s^uint32(hash) <= h.idMask {
			return slot, int(s&h.idMask) - 1
		}
		slot = h.getNextSlot(slot)
	}
}

func (h *hashSlots) set(slot uint32, hash uint64, id int) {
	h.slots[slot] = uint32(hash)&^h.idMask | uint32(id+1)
}

// insert adds an id, and is safe for concurrent use. If another id has an equal key, it returns the
// greater of the two, which it leaves out, and else -1. A nil areEqual says that all keys differ.
func (h *hashSlots) insert(hash uint64, id int, areEqual func(a, b int) bool) (duplicate int) {
	for slot := h.getHomeSlot(hash); ; {
		old := atomic.LoadUint32(&h.slots[slot])
		switch other := int(old&h.idMask) - 1; {
		case old != 0 && (old^uint32(hash) > h.idMask || areEqual == nil || !areEqual(id, other)):
			slot = h.getNextSlot(slot)
		case old != 0 && other < id:
			return id
		case atomic.CompareAndSwapUint32(&h.slots[slot], old, uint32(hash)&^h.idMask|uint32(id+1)):
			return other
		}
	}
}

// prefetch brings the home slots of the hashes into the cache.
func (h *hashSlots) prefetch(hashes []uint64) {
	var sum uint32
	for _, hash := range hashes {
		sum += atomic.LoadUint32(&h.slots[h.getHomeSlot(hash)])
	}
	runtime.KeepAlive(sum)
}

// insertRange inserts the ids from first up to end, on all cores. Of those whose keys are equal, it keeps the
// least and returns the others, sorted.
func (h *hashSlots) insertRange(first, end int, getHash func(id int) uint64, areEqual func(a, b int) bool) (duplicates []int) {
	var mutex sync.Mutex
	runOnRanges(first, end, chunkRows, func(first, end int) {
		var buffer [batchSize]uint64
		for ; first < end; first += batchSize {
			hashes := buffer[:min(batchSize, end-first)]
			for i := range hashes {
				hashes[i] = getHash(first + i)
			}
			h.prefetch(hashes)
			for i, hash := range hashes {
				if duplicate := h.insert(hash, first+i, areEqual); duplicate >= 0 {
					mutex.Lock()
					duplicates = append(duplicates, duplicate)
					mutex.Unlock()
				}
			}
		}
	})
	slices.Sort(duplicates)
	return duplicates
}

// widenIDs makes room in each slot for the ids below n, at the cost of hash bits.
func (h *hashSlots) widenIDs(n int) {
	if uint32(n) <= h.idMask {
		return
	}
	wider := uint32(1)<<bits.Len(uint(n)) - 1
	for i := range h.slots {
		h.slots[i] &^= wider &^ h.idMask
	}
	h.idMask = wider
}

func mixHash(hash uint64, v Value) uint64 {
	high, low := bits.Mul64(hash^uint64(v)^0xa0761d6478bd642f, 0x9e3779b97f4a7c15)
	return high ^ low
}

func hashValues(values []Value) (hash uint64) {
	for _, v := range values {
		hash = mixHash(hash, v)
	}
	return hash
}
