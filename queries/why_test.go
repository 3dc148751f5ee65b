package queries_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/solver"
)

// computeReferenceTaint spreads taint with a plain queue, and returns for each file the neighbor that
// put it there.
func computeReferenceTaint(w factSet) map[int]int {
	seeds, taintedBy := w.listSeeds(), map[int]int{}
	var queue []int
	for i, seed := range seeds {
		if seed && !w.dataHost {
			queue = append(queue, i)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		f := queue[0]
		next := slices.Clone(w.files[f].imports)
		for c := range w.files {
			if !seeds[c] && !seeds[f] && slices.Contains(w.files[c].holds, f) {
				next = append(next, c)
			}
		}
		for _, g := range next {
			if _, reached := taintedBy[g]; !reached && !seeds[g] {
				taintedBy[g], queue = f, append(queue, g)
			}
		}
	}
	return taintedBy
}

func TestTiesAreBrokenAsTheReferenceDoes(t *testing.T) {
	for seed := range uint64(300) {
		w := newRandomFactSet(seed)
		explainer := must(queries.Explain(t.Context(), w.solve(t)))
		for g, f := range computeReferenceTaint(w) {
			if step, _ := explainer.FirstStep(formatFileName(g)); step.Next != formatFileName(f) || step.Rule != "F-Succ" {
				t.Fatalf("seed %d: %s is tainted by %s (%s), expected %s", seed, formatFileName(g), step.Next, step.Rule, formatFileName(f))
			}
		}
	}
}

func TestEveryChainFollowsEdgesToACause(t *testing.T) {
	seen := map[string]bool{}
	for seed := range uint64(300) {
		w := newRandomFactSet(seed)
		verdicts := w.solve(t)
		explainer := must(queries.Explain(t.Context(), verdicts))
		index := map[string]int{}
		for i := range w.files {
			index[formatFileName(i)] = i
		}
		for path := range index {
			steps := explainer.Why(path)
			if len(steps) > 0 != verdicts.Runs(path) {
				t.Fatalf("seed %d: %s has %d steps", seed, path, len(steps))
			}
			for i, step := range steps {
				f, g := w.files[index[step.File]], index[step.Next]
				kind := string(step.Edge) + " " + step.Rule
				seen[kind] = true
				holds := map[string]bool{
					"import F-Succ":  slices.Contains(w.files[g].imports, index[step.File]),
					"capture F-Succ": slices.Contains(f.holds, g),
					"needs F-Import": slices.Contains(f.uses, g) && !f.blocked,
					"needs X-Throws": slices.Contains(f.loads, g),
					"stale X-Stale":  slices.Contains(f.uses, g) || slices.Contains(f.loads, g) || slices.Equal(f.reads, w.files[g].writes),
					" F-Eval-Ident":  f.blocked,
					" X-Throws":      f.throws,
					" X-Effect":      len(f.writes) > 0,
				}[kind]
				if last := i == len(steps)-1; !holds || last && step.File != explainer.RootCause(path) || !last && step.Next != steps[i+1].File {
					t.Fatalf("seed %d: step %d of %+v is wrong", seed, i, steps)
				}
			}
		}
	}
	if len(seen) != 8 {
		t.Errorf("the worlds had only these steps: %v", seen)
	}
}

func TestWhy(t *testing.T) {
	first, second := []int{0}, []int{1}
	for _, test := range []struct {
		name     string
		files    []file
		rules    string
		expected []string
	}{
		{
			name:  "a stale value names the write",
			files: []file{{blocked: true, writes: first}, {reads: first}, {imports: second, uses: second}},
			expected: []string{
				"X-Stale: f000002.ts uses a value from f000001.ts, computed from an object that f000000.ts writes at 2:1",
				"X-Stale: f000001.ts reads an object that f000000.ts writes at 2:1",
				"X-Effect: this may write to an object that a fold reads (object 0)",
			},
		},
		{
			name:  "the specification explains all that it can, even by a longer chain",
			files: []file{{blocked: true, writes: first, imports: second}, {imports: []int{2}}, {reads: first}},
			expected: []string{
				"F-Succ: f000001.ts runs, and imports f000002.ts",
				"F-Succ: f000000.ts runs, and imports f000001.ts",
				"F-Eval-Ident: blocked",
			},
		},
		{
			name:     "a failure leads to the blocker that throws",
			files:    []file{{blocked: true, throws: true}, {imports: first, loads: first}},
			expected: []string{"X-Throws: imports f000000.ts, which may fail while it loads", "X-Throws: throws"},
		},
		{
			name:     "added rules change the verdict and its explanation",
			files:    []file{{}, {imports: first}},
			rules:    "seed(\"f000000.ts\"). // P-Legacy\nsucc(G, F) :- imports(F, G). // P-Importers",
			expected: []string{"P-Importers: by the rule succ(G, F) :- imports(F, G).", `P-Legacy: by the rule seed("f000000.ts").`},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			verdicts := factSet{files: test.files}.solve(t, solver.Source{Name: "added.dl", Text: test.rules})
			var got []string
			for _, step := range must(queries.Explain(t.Context(), verdicts)).Why(formatFileName(len(test.files) - 1)) {
				got = append(got, step.Rule+": "+step.Message.Text)
			}
			if !slices.Equal(got, test.expected) {
				t.Errorf("got\n%s\nexpected\n%s", strings.Join(got, "\n"), strings.Join(test.expected, "\n"))
			}
		})
	}
}

func TestLongChains(t *testing.T) {
	const n = 100_000
	explainer := must(queries.Explain(t.Context(), newChainFactSet(n, n).solve(t)))
	for i := 1; i < n; i++ {
		if step, _ := explainer.FirstStep(formatFileName(i)); step.Next != formatFileName(i-1) || explainer.RootCause(formatFileName(i)) != formatFileName(0) {
			t.Fatalf("%s: %+v", formatFileName(i), step)
		}
	}
	if steps := explainer.Why(formatFileName(n - 1)); len(steps) != n {
		t.Errorf("%d steps, expected %d", len(steps), n)
	}
}

func BenchmarkQuestions(b *testing.B) {
	for _, shape := range []struct {
		name string
		make func(n, step int) factSet
	}{{"chain", newChainFactSet}, {"hub", newHubFactSet}} {
		for _, n := range []int{10_000, 100_000} {
			w := shape.make(n, 10)
			b.Run(fmt.Sprintf("%s/%d/explain", shape.name, n), func(b *testing.B) {
				for verdicts := w.solve(b); b.Loop(); {
					must(queries.Explain(b.Context(), verdicts))
				}
			})
			b.Run(fmt.Sprintf("%s/%d/fix", shape.name, n), func(b *testing.B) {
				for verdicts := w.solve(b); b.Loop(); {
					whatIf := must(queries.NewWhatIf(b.Context(), verdicts))
					whatIf.Causes()
					whatIf.Plan()
				}
			})
		}
	}
}
