package facts_test

import (
	"math/rand/v2"
	"testing"

	"github.com/tsad-dl/tsad-dl/facts"
)

// The values spread in both directions, and at last far apart, so that a bitmap is made, widened and dropped.
func TestDenseRelationAgreesWithAMap(t *testing.T) {
	for arity := 1; arity <= 3; arity++ {
		random, db := rand.New(rand.NewPCG(uint64(arity), 1)), facts.New()
		r, numbers := db.Relation("r", arity), map[[3]facts.Value]int{}
		draw := func(spread int) (row [3]facts.Value) {
			for column := range arity {
				row[column] = db.Int(random.IntN(2*spread) - spread)
			}
			return row
		}
		remember := func(row [3]facts.Value) int {
			if _, known := numbers[row]; !known {
				numbers[row] = len(numbers)
			}
			return numbers[row]
		}
		for _, spread := range []int{4, 6, 10, 14, 3, 1 << 29, 20} {
			var batch []facts.Value
			for range 1000 {
				row := draw(spread)
				remember(row)
				batch = append(batch, row[:arity]...)
			}
			r.AddAll(1000, batch)
			if spread <= 14 != r.HasBitmap() || r.Len() != len(numbers) {
				t.Fatalf("arity %d, spread %d: dense %t with %d rows, expected %d", arity, spread, r.HasBitmap(), r.Len(), len(numbers))
			}
			for _, relation := range []*facts.Relation{r.Clone(), r} {
				for range 300 {
					row := draw(2 * spread)
					number, holds := numbers[row]
					if relation.Has(row[:arity]...) != holds || holds && relation.Find(row[:arity]...) != number {
						t.Fatalf("arity %d, spread %d: %v is row %d, expected %d, %t", arity, spread, row, relation.Find(row[:arity]...), number, holds)
					}
				}
			}
			if row := draw(spread + 1); r.Insert(row[:arity]...) != remember(row) || !r.Has(row[:arity]...) {
				t.Fatalf("arity %d, spread %d: %v is not inserted", arity, spread, row)
			}
		}
	}
}
