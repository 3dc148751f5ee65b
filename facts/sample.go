package facts

import (
	"math"
	"math/rand/v2"
)

// EstimateMatches estimates how many of the rows that fit share their key with a
// typical one. Some four times the square root of the rows are enough to see
// even a unique key collide, and skew counts as heavily as it will cost.
func (r *Relation) EstimateMatches(keyColumns []int, isSelected func([]Value) bool) float64 {
	samples := 4 * int(math.Sqrt(float64(r.Len())))
	keys, key := NewRelation("", len(keyColumns)), make([]Value, len(keyColumns))
	keys.Grow(samples)
	counts := make([]int32, samples)
	random := rand.NewPCG(1, 1) // a fixed seed keeps plans, and so the order of rows, the same
	selectedCount, collisions := 0.0, 0.0
	for range samples {
		row := r.Row(int(random.Uint64() % uint64(r.Len())))
		if !isSelected(row) {
			continue
		}
		for i, column := range keyColumns {
			key[i] = row[column]
		}
		count := &counts[keys.Insert(key...)]
		selectedCount, collisions = selectedCount+1, collisions+float64(*count)
		*count++
	}
	rows := float64(r.Len()) * (selectedCount + 0.5) / float64(samples)
	if len(keyColumns) == 0 {
		return rows + 1
	}
	return max(1, rows*collisions/(selectedCount*selectedCount/2+1))
}
