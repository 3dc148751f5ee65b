// Package bindings chooses assignments of values to parameters, so that few assignments contain every
// combination within given sets of parameters, and summarizes their outcomes. Parameters and values are indexes.
package bindings

import (
	"cmp"
	"slices"
)

// Any is the value of a parameter that a Binding leaves open.
const Any = -1

// A Binding has a value, or Any, for each parameter.
type Binding []int

// A Set is a sorted list of distinct parameters.
type Set []int

// NewSet sorts indexes in place.
func NewSet(indexes []int) Set {
	slices.Sort(indexes)
	return slices.Compact(indexes)
}

// A Space has the number of values, and the default, of each parameter.
type Space struct {
	Sizes    []int
	Defaults Binding
}

// countCombinations stops counting past limit.
func (s Space) countCombinations(set Set, limit int) int {
	count := 1
	for i := 0; i < len(set) && count <= limit; i++ {
		count *= s.Sizes[set[i]]
	}
	return count
}

// encode numbers the values that binding gives to set. With extra 1, Any is a value too, after the others.
func (s Space) encode(set Set, binding Binding, extra int) (code int) {
	for _, parameter := range set {
		code = code*(s.Sizes[parameter]+extra) + binding[parameter]
	}
	return code
}

// decode is the inverse of encode. The other parameters are Any.
func (s Space) decode(set Set, code, extra int) Binding {
	binding := slices.Repeat(Binding{Any}, len(s.Sizes))
	for _, parameter := range slices.Backward(set) {
		radix := s.Sizes[parameter] + extra
		if value := code % radix; value < s.Sizes[parameter] {
			binding[parameter] = value
		}
		code /= radix
	}
	return binding
}

// Cover returns bindings that, with solved, contain every combination within each of sets. If that
// takes more than limit in all, it returns the largest set instead.
func (s Space) Cover(sets []Set, solved []Binding, limit int) (added []Binding, largest Set) {
	sets = slices.CompactFunc(slices.SortedFunc(slices.Values(sets), func(a, b Set) int {
		return cmp.Or(s.countCombinations(b, limit)-s.countCombinations(a, limit), slices.Compare(a, b))
	}), slices.Equal)
	for _, set := range sets {
		count := s.countCombinations(set, limit)
		if count > limit {
			return nil, set
		}
		isCovered := make([]bool, count)
		for _, binding := range solved {
			isCovered[s.encode(set, binding, 0)] = true
		}
		for code := range isCovered {
			if !isCovered[code] {
				added = merge(added, set, s.decode(set, code, 0))
			}
		}
		if len(solved)+len(added) > limit {
			return nil, sets[0]
		}
	}
	for _, binding := range added {
		for parameter, value := range binding {
			if value == Any {
				binding[parameter] = s.Defaults[parameter]
			}
		}
	}
	return added, nil
}

// merge puts the values of combination in the first of bindings that has or allows them, or appends it.
func merge(bindings []Binding, set Set, combination Binding) []Binding {
	for _, binding := range bindings {
		if !slices.ContainsFunc(set, func(p int) bool { return binding[p] != Any && binding[p] != combination[p] }) {
			for _, parameter := range set {
				binding[parameter] = combination[parameter]
			}
			return bindings
		}
	}
	return append(bindings, combination)
}

// Minimize returns the prime implicants of an outcome that depends only on set: the bindings under
// which it is true whatever the open parameters are, and in which no other can be left open. solved
// must cover set. If two of them agree on set and differ in outcome, it returns where they differ instead.
func (s Space) Minimize(set Set, solved []Binding, outcomes []bool) (minimal []Binding, missing Set) {
	strides, size := make([]int, len(set)), 1
	for i, parameter := range slices.Backward(set) {
		strides[i], size = size, size*(s.Sizes[parameter]+1)
	}
	holds, witnesses := make([]bool, size), map[int]Binding{}
	for i, binding := range solved {
		code := s.encode(set, binding, 1)
		if witness := witnesses[code]; witness != nil && holds[code] != outcomes[i] {
			for parameter := range binding {
				if binding[parameter] != witness[parameter] {
					missing = append(missing, parameter)
				}
			}
			return nil, missing
		}
		holds[code], witnesses[code] = outcomes[i], binding
	}
	getDigit := func(code, i int) int { return code / strides[i] % (s.Sizes[set[i]] + 1) }
	for code := range holds { // a binding comes after those that it generalizes
		for i, parameter := range set {
			if valueCount := s.Sizes[parameter]; getDigit(code, i) == valueCount {
				holds[code] = true
				for offset := 1; offset <= valueCount; offset++ {
					holds[code] = holds[code] && holds[code-offset*strides[i]]
				}
				break
			}
		}
	}
	for code, isPrime := range holds {
		for i := 0; isPrime && i < len(set); i++ {
			distance := s.Sizes[set[i]] - getDigit(code, i)
			isPrime = distance == 0 || !holds[code+distance*strides[i]]
		}
		if isPrime {
			minimal = append(minimal, s.decode(set, code, 1))
		}
	}
	return minimal, nil
}
