package queries_test

import (
	"reflect"
	"testing"

	"github.com/tsad-dl/tsad-dl/queries"
)

func TestForestHoldsEveryWhy(t *testing.T) {
	for seed := range uint64(200) {
		w := newRandomFactSet(seed)
		explainer := must(queries.Explain(t.Context(), w.solve(t)))
		forest := explainer.Forest()
		for i := range w.files {
			var steps []queries.Step
			for at, runs := forest.First[formatFileName(i)]; runs && at >= 0; at = forest.Next[at] {
				steps = append(steps, forest.Steps[at])
			}
			if expected := explainer.Why(formatFileName(i)); !reflect.DeepEqual(steps, expected) {
				t.Fatalf("seed %d: %s has the steps %v, expected %v", seed, formatFileName(i), steps, expected)
			}
		}
	}
}
