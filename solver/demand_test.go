package solver_test

import (
	"fmt"
	"testing"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver"
)

const chainLength = 1000

// newChainModel has a row limit that the whole closure, of 500,000 rows, would pass.
func newChainModel(recursiveRule string) *solver.Model {
	db := facts.New()
	for i := range chainLength {
		db.Relation("edge", 2).Add(db.Int(i), db.Int(i+1))
	}
	return newLazyModel(db, solver.Options{MaxRows: 10 * chainLength}, "reach(X, Y) :- edge(X, Y).\n"+recursiveRule+"\nvia(X, Y) :- reach(X, Y).")
}

const (
	leftLinear  = "reach(X, Z) :- reach(X, Y), edge(Y, Z)."
	rightLinear = "reach(X, Z) :- edge(X, Y), reach(Y, Z)."
	transitive  = "reach(X, Z) :- reach(X, Y), reach(Y, Z)."
)

func TestAGoalWithAConstantDerivesLinearlyManyRows(t *testing.T) {
	for _, recursiveRule := range []string{leftLinear, rightLinear, transitive} {
		for goal, expected := range map[string]int{
			"reach(0, G)": chainLength, "reach(F, 1000)": chainLength, "via(F, 1000)": chainLength, "reach(F, G), F = 1": chainLength - 1,
			"edge(F, _), !reach(9, F)": 10, "1000 = count : reach(_, 1000)": 1, "reach(0, 1000)": 1, "reach(700, 600)": 0,
		} {
			answer, err := newChainModel(recursiveRule).Query(t.Context(), must(solver.ParseGoal(goal)))
			if err != nil || len(answer.Rows) != expected {
				t.Errorf("%s with %s: %v, expected %d rows", goal, recursiveRule, err, expected)
			}
		}
	}
}

func TestProofsFromPartialRelationsShowTheWrittenRules(t *testing.T) {
	for _, recursiveRule := range []string{leftLinear, rightLinear} {
		for text, end := range map[string]int{"reach(0, G)": chainLength, "reach(F, 1000)": 0} {
			m, goal := newChainModel(recursiveRule), must(solver.ParseGoal(text))
			premises := must(m.Explain(t.Context(), goal, []facts.Value{m.Database().Int(end)}))
			for height := chainLength; height > 1; height-- {
				step := must(m.Prove(t.Context(), premises[0].Fact))
				if step.Height != height || step.Clause.Text != recursiveRule {
					t.Fatalf("%s with %s: the step at height %d is %+v", text, recursiveRule, height, step)
				}
				if premises = step.Premises; recursiveRule == rightLinear {
					premises = premises[1:]
				}
			}
		}
		failures, err := newChainModel(recursiveRule).WhyNot(t.Context(), must(solver.ParseGoal("reach(700, 600)")))
		if err != nil || failures[1].Failed.Text != "edge(700, 600)" {
			t.Errorf("%s: %v, %v", recursiveRule, failures, err)
		}
	}
}

func TestFactoringRaisesNoErrorOfItsOwn(t *testing.T) {
	m := newLazyModel(facts.New(), solver.Options{}, `e(1, 0). e(1, 2). r(2, 9). r(X, Z) :- e(X, Y), 4 / Y > 1, r(Y, Z).`)
	answer, err := m.Query(t.Context(), must(solver.ParseGoal("r(1, Z)")))
	if err != nil || formatRows(m.Database(), answer.Rows) != "9" {
		t.Error(fmt.Sprint(answer, err))
	}
}
