package engine

import (
	"slices"
	"sort"

	"github.com/dop251/goja"
)

// ECMAScript leaves the order open if a comparator contradicts itself, as `(a, b) => a > b ? 1 : -1`
// does on equal elements. So this is Timsort with the same comparisons, in the same order, as V8's.

// gallopThreshold is how many elements in a row one run must supply before a merge starts to gallop.
const gallopThreshold = 7

type timSorter struct {
	isLess    func(a, b goja.Value) bool
	minGallop int
	// runs are adjacent sorted parts of the slice.
	runs [][]goja.Value
}

func timSort(items []goja.Value, isLess func(a, b goja.Value) bool) {
	s := timSorter{isLess: isLess, minGallop: gallopThreshold}
	minRunLength, roundUp := len(items), 0
	for ; minRunLength >= 64; minRunLength >>= 1 {
		roundUp |= minRunLength & 1
	}
	for len(items) > 0 {
		length := s.sortRun(items, min(minRunLength+roundUp, len(items)))
		s.runs, items = append(s.runs, items[:length]), items[length:]
		s.mergeRuns(false)
	}
	s.mergeRuns(true)
}

// sortRun sorts a prefix of items of at least minLength elements, and returns its length.
func (s *timSorter) sortRun(items []goja.Value, minLength int) int {
	if len(items) == 1 {
		return 1
	}
	length, descending := 2, s.isLess(items[1], items[0])
	for length < len(items) && s.isLess(items[length], items[length-1]) == descending {
		length++
	}
	if descending {
		slices.Reverse(items[:length])
	}
	for ; length < minLength; length++ {
		item := items[length]
		index := sort.Search(length, func(i int) bool { return s.isLess(item, items[i]) })
		copy(items[index+1:], items[index:length])
		items[index] = item
	}
	return length
}

// mergeRuns merges the last runs until their lengths fall off quickly, or if all is set, until one is left.
func (s *timSorter) mergeRuns(all bool) {
	isUnbalanced := func(i int) bool { return i >= 2 && len(s.runs[i-2]) <= len(s.runs[i-1])+len(s.runs[i]) }
	for len(s.runs) > 1 {
		i := len(s.runs) - 2
		if all || isUnbalanced(i+1) || isUnbalanced(i) {
			if i > 0 && len(s.runs[i-1]) < len(s.runs[i+1]) {
				i--
			}
		} else if len(s.runs[i]) > len(s.runs[i+1]) {
			return
		}
		left, right := s.runs[i], s.runs[i+1]
		s.runs = slices.Replace(s.runs, i, i+2, left[:len(left)+len(right)])
		if left = left[s.findAfterEqual(left, right[0], 0):]; len(left) == 0 {
			continue
		}
		if right = right[:s.findBeforeEqual(right, left[len(left)-1], len(right)-1)]; len(right) > 0 {
			s.merge(left, right)
		}
	}
}

func (s *timSorter) findAfterEqual(run []goja.Value, key goja.Value, start int) int {
	return gallop(len(run), start, func(i int) bool { return !s.isLess(key, run[i]) })
}

func (s *timSorter) findBeforeEqual(run []goja.Value, key goja.Value, start int) int {
	return gallop(len(run), start, func(i int) bool { return s.isLess(run[i], key) })
}

// gallop returns the first index at which isBefore is false, searching outward from start in growing steps.
func gallop(length, start int, isBefore func(int) bool) int {
	forward, direction, limit := isBefore(start), -1, start+1
	if forward {
		direction, limit = 1, length-start
	}
	near, far := 0, 1
	for far < limit && isBefore(start+direction*far) == forward {
		near, far = far, 2*far+1
	}
	near, far = start+direction*near, start+direction*min(far, limit)
	low, high := min(near, far)+1, max(near, far)
	return low + sort.Search(high-low, func(i int) bool { return !isBefore(low + i) })
}

// merge merges two adjacent runs: from the front if the left one is not longer, or else from the back.
func (s *timSorter) merge(left, right []goja.Value) {
	output, fromFront := left[:len(left)+len(right)], len(left) <= len(right)
	shorter, longer := &right, &left
	if fromFront {
		shorter, longer = &left, &right
	}
	*shorter = slices.Clone(*shorter)
	getNextIndex := func(run []goja.Value) int {
		if fromFront {
			return 0
		}
		return len(run) - 1
	}
	// take moves count elements of a run to the output, and reports whether there is more to compare.
	take := func(run *[]goja.Value, count int) bool {
		if fromFront {
			output, *run = output[copy(output, (*run)[:count]):], (*run)[count:]
		} else {
			copy(output[len(output)-count:], (*run)[len(*run)-count:])
			output, *run = output[:len(output)-count], (*run)[:len(*run)-count]
		}
		return len(*longer) > 0 && len(*shorter) > 1
	}
	countUpTo := func(run []goja.Value, index int) int {
		if fromFront {
			return index
		}
		return len(run) - index
	}
	var previous *[]goja.Value
	for streak, unfinished := 0, take(longer, 1); unfinished; {
		next := shorter
		if s.isLess(right[getNextIndex(right)], left[getNextIndex(left)]) {
			next = longer
		}
		if next != previous {
			previous, streak = next, 0
		}
		streak++
		if unfinished = take(next, 1); !unfinished || streak < s.minGallop {
			continue
		}
		s.minGallop++
		for leftCount, rightCount := gallopThreshold, 0; unfinished && max(leftCount, rightCount) >= gallopThreshold; {
			s.minGallop = max(1, s.minGallop-1)
			leftCount = countUpTo(left, s.findAfterEqual(left, right[getNextIndex(right)], getNextIndex(left)))
			if unfinished = take(&left, leftCount) && take(&right, 1); unfinished {
				rightCount = countUpTo(right, s.findBeforeEqual(right, left[getNextIndex(left)], getNextIndex(right)))
				unfinished = take(&right, rightCount) && take(&left, 1)
			}
		}
		if streak = 0; unfinished {
			s.minGallop++
		}
	}
	take(longer, len(*longer))
	take(shorter, len(*shorter))
}
