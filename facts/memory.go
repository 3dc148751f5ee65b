package facts

import "unsafe"

// hugePageBytes is the size from which an array is worth huge pages.
const hugePageBytes = 2 << 20

// allocate returns n zero elements. Large arrays here are read at random, so
// huge pages avoid most page faults and TLB misses. That is 2% to 14% of the time of bench/datalog.
func allocate[T any](n int) []T {
	s := make([]T, n)
	if bytes := n * int(unsafe.Sizeof(s[0])); bytes >= hugePageBytes {
		adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), bytes))
	}
	return s
}

// reserveCapacity reserves capacity for n more elements by doubling. Append would grow a large
// slice by a quarter, and so copy it five times over.
func reserveCapacity[T any](s []T, n int) []T {
	if len(s)+n <= cap(s) {
		return s
	}
	grown := allocate[T](max(2*cap(s), len(s)+n, 16))
	return grown[:copy(grown, s)]
}

// viewString returns the bytes as a string, which is valid until they change.
func viewString(b []byte) string { return unsafe.String(unsafe.SliceData(b), len(b)) }
