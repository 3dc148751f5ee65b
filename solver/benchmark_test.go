package solver_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver"
)

const taintProgram = `
	needs(F, G) :- uses(F, G), tentative(G, "run").
	seed(F) :- tentative(F, "run").
	unfoldable(F) :- blocker(F).
	unfoldable(F) :- unfoldable(G), needs(F, G).
	succ(F, G) :- imports(F, G).
	succ(F, C) :- captures(C, F).
	tainted(F) :- seed(F).
	tainted(G) :- tainted(F), succ(F, G).
	stale(F) :- blocker(F), captures(F, _).
	stale(F) :- stale(G), captures(F, G).
	also(F) :- stale(F), !tainted(F).
	also(G) :- also(F), succ(F, G), !tainted(G).
	runs(F) :- tainted(F).
	runs(F) :- also(F).
	folds(F) :- tentative(F, _), !runs(F).`

// BenchmarkTaint parses, plans and solves a small program on fresh facts, with five imports a file.
func BenchmarkTaint(b *testing.B) {
	for _, files := range []int{100, 10_000} {
		b.Run(fmt.Sprint(files), func(b *testing.B) {
			for range b.N {
				b.StopTimer()
				db := generateProject(files)
				b.StartTimer()
				must(solveWith(b, db, solver.Options{}, taintProgram))
			}
		})
	}
}

func generateProject(files int) *facts.Database {
	db, random := facts.New(), rand.New(rand.NewPCG(1, 1))
	file := func(i int) facts.Value { return db.Symbol(fmt.Sprint("src/file", i, ".ts")) }
	for i := range files {
		verdict := "fold"
		if i%50 == 49 {
			verdict = "run"
			db.Relation("blocker", 1).Add(file(i))
		}
		db.Relation("tentative", 2).Add(file(i), db.Symbol(verdict))
		for edge := range 5 {
			target := file(random.IntN(i + 1))
			db.Relation("imports", 2).Add(file(i), target)
			db.Relation("uses", 2).Add(file(i), target)
			if edge == 0 {
				db.Relation("captures", 2).Add(file(i), target)
			}
		}
	}
	return db
}
