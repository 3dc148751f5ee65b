// Package spelling finds the name that a misspelt one was meant to be, for "did you mean" messages.
package spelling

import (
	"math"
	"strings"

	"github.com/agnivade/levenshtein"
)

// FindNearest returns the first of the candidates with the least edit distance from name, ignoring
// case, and that distance. Without candidates, the distance is math.MaxInt.
func FindNearest(name string, candidates []string) (nearest string, distance int) {
	const maxLength = 500 // bounds the quadratic cost of a comparison
	normalize := func(text string) string { return strings.ToLower(text[max(0, len(text)-maxLength):]) }
	name, distance = normalize(name), math.MaxInt
	for _, candidate := range candidates {
		if d := levenshtein.ComputeDistance(name, normalize(candidate)); d < distance {
			nearest, distance = candidate, d
		}
	}
	return nearest, distance
}

// Suggest returns the nearest candidate if a typing error can explain the difference, or else "".
func Suggest(name string, candidates []string) string {
	maxDistance := (len(name) + 1) / 3
	if len(name) >= 4 {
		maxDistance = max(maxDistance, 2) // two swapped letters
	}
	if nearest, distance := FindNearest(name, candidates); distance <= maxDistance && nearest != name {
		return nearest
	}
	return ""
}

// FormatHint returns "; did you mean NAME?" for the result of [Suggest], or "" if there is none.
func FormatHint(name string, candidates []string) string {
	if suggestion := Suggest(name, candidates); suggestion != "" {
		return "; did you mean " + suggestion + "?"
	}
	return ""
}
