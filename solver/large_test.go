package solver_test

import (
	"maps"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver"
)

type pairs map[[2]int]bool

func (p pairs) listSuccessors() map[int][]int {
	next := map[int][]int{}
	for pair := range p {
		next[pair[0]] = append(next[pair[0]], pair[1])
	}
	return next
}

// addPairs adds a relation of random pairs that stay within blocks of that width.
func addPairs(db *facts.Database, name string, count, blocks, width int) pairs {
	random, added := rand.New(rand.NewPCG(uint64(count), 1)), pairs{}
	for range count {
		base := width * random.IntN(blocks)
		pair := [2]int{base + random.IntN(width), base + random.IntN(width)}
		added[pair] = true
		db.Relation(name, 2).Add(db.Int(pair[0]), db.Int(pair[1]))
	}
	return added
}

// Workers, narrowed lists and new plans come into play only on relations far
// larger than those of the random programs.
func TestLargeJoinsAgreeWithLoops(t *testing.T) {
	db := facts.New()
	e, few, hub := addPairs(db, "e", 45_000, 1000, 8), addPairs(db, "few", 300, 1000, 8), addPairs(db, "hub", 20_000, 1, 300)
	sparse := addPairs(db, "sparse", 40_000, 100, 100)
	eNext, hubNext := e.listSuccessors(), hub.listSuccessors()
	eachPath := func(first pairs, next map[int][]int, visit func(x, y, z int)) {
		for pair := range first {
			for _, z := range next[pair[1]] {
				visit(pair[0], pair[1], z)
			}
		}
	}
	for program, loops := range map[string]func(expected pairs){
		`r(X,Z) :- e(X,Y), e(Y,Z), !e(Z,X), X != Z.`: func(expected pairs) {
			eachPath(e, eNext, func(x, _, z int) { expected[[2]int{x, z}] = !e[[2]int{z, x}] && x != z })
		},
		`r(X,Z) :- sparse(X,Y), sparse(Y,Z), sparse(Z,X).`: func(expected pairs) {
			eachPath(sparse, sparse.listSuccessors(), func(x, _, z int) { expected[[2]int{x, z}] = sparse[[2]int{z, x}] })
		},
		`r(X,W) :- e(X,Y), e(Y,Z), e(X,Z), e(X,W), e(Y,W), e(Z,W).`: func(expected pairs) {
			eachPath(e, eNext, func(x, y, z int) {
				for _, w := range eNext[z] {
					if e[[2]int{x, z}] && e[[2]int{x, w}] && e[[2]int{y, w}] {
						expected[[2]int{x, w}] = true
					}
				}
			})
		},
		`r(X,Z) :- hub(X,Y), hub(Y,Z), Z >= X, X+Y%3 > Z.`: func(expected pairs) {
			eachPath(hub, hubNext, func(x, y, z int) {
				if z >= x && x+y%3 > z {
					expected[[2]int{x, z}] = true
				}
			})
		},
		`r(X,Z) :- few(X,Y), few(Z,_), Z > X, Z <= X+600/(Y%7), few(_,Y), ok(Y). ok(Y) :- few(_,Y), Y%7 > 0.`: func(expected pairs) {
			for a := range few {
				for b := range few {
					if a[1]%7 > 0 && b[0] > a[0] && b[0] <= a[0]+600/(a[1]%7) {
						expected[[2]int{a[0], b[0]}] = true
					}
				}
			}
		},
		`r(X,S) :- hub(X,_), S = sum Z : { hub(X,Y), hub(Y,Z), Z < 9 }.`: func(expected pairs) {
			sums := map[int]int{}
			eachPath(hub, hubNext, func(x, _, z int) {
				if z < 9 {
					sums[x] += z
				}
			})
			for x := range hubNext {
				expected[[2]int{x, sums[x]}] = true
			}
		},
		`r(X,Y) :- e(X,Y). r(P,X) :- few(P,Q), r(Q,R), r(R,X).`: func(expected pairs) {
			maps.Copy(expected, e)
			for size := 0; size < len(expected); {
				size = len(expected)
				next := expected.listSuccessors()
				eachPath(few, next, func(p, _, r int) {
					for _, x := range next[r] {
						expected[[2]int{p, x}] = true
					}
				})
			}
		},
	} {
		expected := pairs{}
		loops(expected)
		maps.DeleteFunc(expected, func(_ [2]int, hasMatch bool) bool { return !hasMatch })
		got := must(must(solveWith(t, db, solver.Options{}, program)).Relation(t.Context(), "r"))
		checkRowOrder(t, db, program, got)
		missing := slices.ContainsFunc(slices.Collect(maps.Keys(expected)), func(p [2]int) bool { return !got.Has(db.Int(p[0]), db.Int(p[1])) })
		if missing || got.Len() != len(expected) || len(expected) == 0 {
			t.Errorf("%s gives %d rows, expected %d", program, got.Len(), len(expected))
		}
	}
}

// checkRowOrder checks that rows have the same numbers at any core count, since proofs follow from those.
func checkRowOrder(t *testing.T, db *facts.Database, program string, expected *facts.Relation) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	for _, coreCount := range []int{1, 5} {
		runtime.GOMAXPROCS(coreCount)
		got := must(must(solveWith(t, db, solver.Options{}, program)).Relation(t.Context(), "r"))
		if !slices.EqualFunc(slices.Collect(got.Rows()), slices.Collect(expected.Rows()), slices.Equal) {
			t.Errorf("%s gives other rows on %d cores", program, coreCount)
		}
	}
}

// Any order of the atoms would visit 400 million paths through the hub, and so be cancelled.
func TestTrianglesAroundAHubTakeLinearWork(t *testing.T) {
	db := facts.New()
	for i := 1; i <= 20_000; i++ {
		db.Relation("e", 2).AddAll(2, []facts.Value{db.Int(0), db.Int(i), db.Int(i), db.Int(0)})
	}
	db.Relation("e", 2).Add(db.Int(1), db.Int(2))
	rows, err := newLazyModel(db, solver.Options{}, `r(X,Y,Z) :- e(X,Y), e(Y,Z), e(Z,X).`).Relation(countdownContext{t.Context(), newCounter(200)}, "r")
	if err != nil || rows.Len() != 3 {
		t.Errorf("got %v, %v; expected the three rotations of one triangle", rows, err)
	}
}

// When the join is planned, r(P, R) reads no rows yet, so a cross product with it looks free.
func TestARelationThatIsStillEmptyIsNotJoinedAsACrossProduct(t *testing.T) {
	const nodeCount = 1500
	db := facts.New()
	for i := range nodeCount {
		db.Relation("n", 1).Add(db.Int(i))
		for _, offset := range []int{1, 2} {
			db.Relation("s", 2).Add(db.Int(i), db.Int(i-i%3+(i+offset)%3))
		}
	}
	rows, err := newLazyModel(db, solver.Options{}, `r(X,X) :- n(X). r(R,X) :- s(P,Q), r(P,R), r(Q,X).`).Relation(countdownContext{t.Context(), newCounter(100)}, "r")
	if err != nil || rows.Len() != 3*nodeCount {
		t.Errorf("expected %d rows, got error %v", 3*nodeCount, err)
	}
}
