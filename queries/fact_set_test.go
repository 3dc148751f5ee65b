package queries_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/rules"
	"github.com/tsad-dl/tsad-dl/solver"
)

// A factSet is a project as extraction would see it, without any source.
type factSet struct {
	files    []file
	dataHost bool
}

// A file names other files by their index, and objects by a number.
type file struct {
	blocked, throws, typesOnly  bool
	imports, loads, uses, holds []int
	reads, writes               []int
}

func formatFileName(i int) string { return fmt.Sprintf("f%06d.ts", i) }

func newRandomFactSet(seed uint64) factSet {
	random := rand.New(rand.NewPCG(seed, 0))
	oneIn := func(n int) bool { return random.IntN(n) == 0 }
	w := factSet{files: make([]file, 2+random.IntN(24)), dataHost: oneIn(8)}
	rarity := 2 + random.IntN(8)
	for i := range w.files {
		w.files[i].typesOnly = oneIn(12)
	}
	for i := range w.files {
		f := &w.files[i]
		f.blocked = f.typesOnly || oneIn(rarity)
		for _, g := range random.Perm(len(w.files))[:random.IntN(min(4, len(w.files)))] {
			f.imports = append(f.imports, g)
			if f.typesOnly || oneIn(6) {
				continue
			}
			if f.loads = append(f.loads, g); oneIn(2) {
				if f.uses = append(f.uses, g); oneIn(2) {
					f.holds = append(f.holds, g)
				}
			} else if oneIn(4) && !w.files[g].typesOnly {
				f.holds = append(f.holds, g)
			}
		}
		if f.typesOnly {
			continue
		}
		f.throws = f.blocked && oneIn(4)
		if f.blocked && oneIn(3) {
			f.writes = []int{random.IntN(3)}
		}
		if oneIn(6) {
			f.reads = []int{random.IntN(3)}
		}
	}
	return w
}

// applyFixes returns the world in which those files have no blocker.
func (w factSet) applyFixes(names ...string) factSet {
	w.files = slices.Clone(w.files)
	for i := range w.files {
		if f := &w.files[i]; slices.Contains(names, formatFileName(i)) {
			f.blocked, f.throws, f.typesOnly, f.writes = false, false, false, nil
		}
	}
	return w
}

// listSeeds is J2's verdict: a file cannot fold if it is blocked, or uses one that cannot.
func (w factSet) listSeeds() []bool {
	seeds, users := make([]bool, len(w.files)), make([][]int, len(w.files))
	var pending []int
	for i, f := range w.files {
		for _, g := range f.uses {
			users[g] = append(users[g], i)
		}
		if f.blocked {
			pending = append(pending, i)
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		if i := pending[0]; !seeds[i] {
			seeds[i], pending = true, append(pending, users[i]...)
		}
	}
	return seeds
}

func (w factSet) newDatabase() *facts.Database {
	db, seeds := facts.New(), w.listSeeds()
	for _, relation := range facts.Schema() {
		if relation.Source == facts.Extracted {
			db.Relation(relation.Name, len(relation.Attributes))
		}
	}
	add := func(relation string, values ...any) {
		row := make([]facts.Value, len(values))
		for i, value := range values {
			if n, ok := value.(int); ok {
				row[i] = db.Int(n)
			} else {
				row[i] = db.Symbol(value.(string))
			}
		}
		db.Relation(relation, len(row)).Add(row...)
	}
	add("profile", map[bool]string{false: "full", true: "data-host"}[w.dataHost])
	for i, f := range w.files {
		add("file", formatFileName(i))
		add("tentative", formatFileName(i), map[bool]string{false: "fold", true: "run"}[seeds[i]])
		if f.blocked {
			add("blocker", formatFileName(i), "F-Eval-Ident", 9, 1, "blocked")
		}
		if f.throws {
			add("throws", formatFileName(i))
			add("blocker", formatFileName(i), "X-Throws", 10, 1, "throws")
		}
		if f.typesOnly {
			add("typesOnly", formatFileName(i))
		}
		edges := map[string][]int{"imports": f.imports, "loads": f.loads, "uses": f.uses, "holds": f.holds}
		if !seeds[i] {
			edges["captures"] = slices.DeleteFunc(slices.Clone(f.holds), func(g int) bool { return seeds[g] })
		}
		for relation, targets := range edges {
			for _, g := range targets {
				add(relation, formatFileName(i), formatFileName(g))
			}
		}
		for relation, objects := range map[string][]int{"reads": f.reads, "writes": f.writes} {
			for _, object := range objects {
				add(relation, formatFileName(i), fmt.Sprint("object ", object), 2, 1)
			}
		}
	}
	return db
}

func (w factSet) solve(t testing.TB, extra ...solver.Source) *rules.Verdicts {
	return must(rules.Solve(t.Context(), w.newDatabase(), extra...))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// newChainFactSet is n files that each hold an object from the next, of which every step-th is blocked.
func newChainFactSet(n, step int) factSet {
	w := factSet{files: make([]file, n)}
	for i := range w.files {
		if w.files[i].blocked = i%step == 0; i+1 < n {
			next := []int{i + 1}
			w.files[i].imports, w.files[i].loads, w.files[i].uses, w.files[i].holds = next, next, next, next
		}
	}
	return w
}

// newHubFactSet is n files that hold an object from the first, of which every step-th is blocked.
func newHubFactSet(n, step int) factSet {
	w, first := factSet{files: make([]file, n)}, []int{0}
	for i := 1; i < n; i++ {
		w.files[i] = file{blocked: i%step == 0, imports: first, loads: first, uses: first, holds: first}
	}
	return w
}
