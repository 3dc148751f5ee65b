package queries_test

import (
	"reflect"
	"slices"
	"testing"

	"github.com/tsad-dl/tsad-dl/queries"
)

func subtractFiles(files, others []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return slices.Contains(others, file) })
}

func TestFixingACauseFreesExactlyWhatWasSaid(t *testing.T) {
	for seed := range uint64(200) {
		w := newRandomFactSet(seed)
		verdicts := w.solve(t)
		whatIf := must(queries.NewWhatIf(t.Context(), verdicts))
		listed := whatIf.TypesOnly()
		for _, cause := range whatIf.Causes() {
			listed = append(listed, cause.File)
			before, after := verdicts.Running(), w.applyFixes(cause.File).solve(t).Running()
			freed := subtractFiles(before, after)
			if cause.Frees != len(before)-len(after) || !slices.Equal(whatIf.Freed(cause.File), freed) {
				t.Fatalf("seed %d: %s is said to free %d, %v, but frees %v", seed, cause.File, cause.Frees, whatIf.Freed(cause.File), freed)
			}
		}
		for i, f := range w.files {
			if f.blocked != slices.Contains(listed, formatFileName(i)) {
				t.Fatalf("seed %d: %s, blocked %t, against %v", seed, formatFileName(i), f.blocked, listed)
			}
		}
	}
}

func TestFollowingThePlanFreesExactlyWhatWasSaid(t *testing.T) {
	worlds := []factSet{newChainFactSet(300, 2), newHubFactSet(300, 2), newLadderFactSet(150)}
	for seed := range uint64(200) {
		worlds = append(worlds, newRandomFactSet(seed))
	}
	for i, w := range worlds {
		verdicts := w.solve(t)
		whatIf := must(queries.NewWhatIf(t.Context(), verdicts))
		running := verdicts.Running()
		said := len(running)
		for _, stage := range whatIf.Plan() {
			w = w.applyFixes(stage.Files...)
			running, said = w.solve(t).Running(), said-stage.Frees
			if len(running) < said || len(running) > said != stage.UpperBound || stage.Frees == 0 {
				t.Fatalf("world %d: after %+v, %d files run, not %d", i, stage, len(running), said)
			}
		}
		if !slices.Equal(running, whatIf.TypesOnly()) {
			t.Fatalf("world %d: %v still run after the plan", i, running)
		}
	}
}

// newLadderFactSet is n blocked files that each import the next, so that no two have the same causes.
func newLadderFactSet(n int) factSet {
	w := newChainFactSet(n, 1)
	for i := range w.files {
		w.files[i].uses, w.files[i].holds = nil, nil
	}
	return w
}

func TestPlanGroupsFixesThatPayOnlyTogether(t *testing.T) {
	shared := []int{3, 4, 5, 6}
	w := factSet{files: []file{
		{blocked: true, imports: shared},
		{blocked: true, imports: []int{7}},
		{blocked: true, imports: shared},
		{}, {}, {}, {}, {},
		{blocked: true, typesOnly: true},
	}}
	whatIf := must(queries.NewWhatIf(t.Context(), w.solve(t)))
	expected := []queries.Stage{{Files: []string{formatFileName(0), formatFileName(2)}, Frees: 6}, {Files: []string{formatFileName(1)}, Frees: 2}}
	if got := whatIf.Plan(); !reflect.DeepEqual(got, expected) {
		t.Errorf("plan %+v, expected %+v", got, expected)
	}
	if got := whatIf.Causes(); len(got) != 3 || got[0].File != formatFileName(1) {
		t.Errorf("causes %+v, expected three with %s first", got, formatFileName(1))
	}
}

func TestPlanKeepsApartFixesThatPayAlone(t *testing.T) {
	w := factSet{files: make([]file, 9)}
	w.files[0], w.files[1] = file{blocked: true, imports: []int{2, 3, 4, 8}}, file{blocked: true, imports: []int{5, 6, 7, 8}}
	expected := []queries.Stage{{Files: []string{formatFileName(0)}, Frees: 4}, {Files: []string{formatFileName(1)}, Frees: 5}}
	if got := must(queries.NewWhatIf(t.Context(), w.solve(t))).Plan(); !reflect.DeepEqual(got, expected) {
		t.Errorf("plan %+v, expected %+v", got, expected)
	}
}

func TestAFileRunsWhileAnyOfItsCausesRemains(t *testing.T) {
	for seed := range uint64(100) {
		w := newRandomFactSet(seed)
		verdicts := w.solve(t)
		whatIf := must(queries.NewWhatIf(t.Context(), verdicts))
		for _, file := range subtractFiles(verdicts.Running(), whatIf.TypesOnly())[:min(1, len(whatIf.Causes()))] {
			causes := must(whatIf.CausesOf(t.Context(), file))
			if len(causes) == 0 || !w.applyFixes(causes[1:]...).solve(t).Runs(file) {
				t.Fatalf("seed %d: %s does not run because of all of %v", seed, file, causes)
			}
		}
	}
}
