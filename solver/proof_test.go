package solver_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver"
)

func getTexts(premises []solver.Premise) string {
	var formatted []string
	for _, p := range premises {
		formatted = append(formatted, p.Text)
	}
	return strings.Join(formatted, ", ")
}

func newFact(m *solver.Model, relation string, n int) solver.Fact {
	return solver.Fact{Relation: relation, Values: []facts.Value{m.Database().Int(n)}}
}

func TestPremisesShowTheirValues(t *testing.T) {
	m := mustSolve(t, numbers+`e(2,"a\n"). r(X*2) :- X > 1, !e(X+1,_), (e(X,_); X = 9), N = count : { n(Y), Y < X }.`)
	step := must(m.Prove(t.Context(), newFact(m, "r", 4)))
	if got, expected := getTexts(step.Premises), `2 > 1, !e(2 + 1, _), e(2, "a\n"), 1 = count : { n(Y), Y < 2 }`; got != expected {
		t.Errorf("got %s, expected %s", got, expected)
	}
	for i, expected := range []solver.PremiseKind{solver.Condition, solver.Absent, solver.Holds, solver.Condition} {
		if step.Premises[i].Kind != expected {
			t.Errorf("premise %d is of kind %d", i, step.Premises[i].Kind)
		}
	}
	if _, err := m.Prove(t.Context(), newFact(m, "r", 5)); !errors.Is(err, solver.ErrNotDerived) {
		t.Errorf("a false fact gives %v", err)
	}
	goal := must(solver.ParseGoal(`n(X), !r(X*2)`))
	if got := getTexts(must(m.Explain(t.Context(), goal, newFact(m, "", 3).Values))); got != "n(3), !r(3 * 2)" {
		t.Errorf("the goal is explained by %s", got)
	}
	if _, err := m.Explain(t.Context(), goal, newFact(m, "", 2).Values); !errors.Is(err, solver.ErrNotDerived) {
		t.Errorf("a row outside the answer gives %v", err)
	}
}

func TestLabels(t *testing.T) {
	m := mustSolve(t, `
		// F-One: the first line with an id counts.
		// F-Other
		r(1).
		r(2). // F-Two, after the clause
		r(3).
		// F-Stray

		// Well-known words are not ids.
		r(4).
		/* Some words.
		 * X-Eval-Five. */
		r(5).`)
	for i, expected := range []string{"F-One", "F-Two", "", "", "X-Eval-Five"} {
		if got := must(m.Prove(t.Context(), newFact(m, "r", i+1))).Clause.Label; got != expected {
			t.Errorf("r(%d) has the label %q, expected %q", i+1, got, expected)
		}
	}
}

func TestProofOfALongChain(t *testing.T) {
	const length = 100_000
	m := mustSolve(t, fmt.Sprintf(`r(0). r(X+1) :- r(X), X < %d.`, length))
	fact := newFact(m, "r", length)
	for height := length + 1; height > 1; height-- {
		step := must(m.Prove(t.Context(), fact))
		if step.Height != height {
			t.Fatalf("%s has height %d", m.Format(fact), step.Height)
		}
		fact = step.Premises[0].Fact
	}
}

func TestDerivationsAreTheLowestOnes(t *testing.T) {
	m := mustSolve(t, `e(1,2). e(1,3). e(2,4). e(3,4). e(2,5). e(5,4). r(1). r(Y) :- r(X), e(X,Y).`)
	var got []string
	height := must(m.Derivations(t.Context(), newFact(m, "r", 4), func(_ *solver.Clause, premises []solver.Fact) {
		got = append(got, m.Format(premises[1]))
	}))
	if slices.Sort(got); height != 3 || !slices.Equal(got, []string{"e(2, 4)", "e(3, 4)"}) {
		t.Errorf("got %v at height %d", got, height)
	}
}

// Rounds add one row each, then two, then three and one, and a relation rests in every other round.
func TestHeightsAreTheRoundsOfEvenAndUnevenRecursions(t *testing.T) {
	m := mustSolve(t, `r(1,0). r(N+1,K) :- r(N,0), width(N+1,W), k(K), K < W. k(0). k(1). k(2).
		width(2,1). width(3,1). width(4,2). width(5,2). width(6,2). width(7,3). width(8,1). width(9,1).
		odd(1). even(N+1) :- odd(N), N < 9. odd(N+1) :- even(N).`)
	for _, name := range []string{"r", "odd", "even"} {
		for row := range must(m.Relation(t.Context(), name)).Rows() {
			step := must(m.Prove(t.Context(), solver.Fact{Relation: name, Values: row}))
			if expected, _ := m.Database().AsInt(row[0]); step.Height != expected || step.Clause == nil {
				t.Errorf("%s has height %d", m.Format(step.Fact), step.Height)
			}
		}
	}
}

func TestWhyNotEndsWhereFactsLeadOnForEver(t *testing.T) {
	m := mustSolve(t, `n(0). n(X) :- n(Y), X = Y-1, Y = X+1, X > -3.`)
	if got := len(must(m.WhyNot(t.Context(), must(solver.ParseGoal(`n(1)`))))); got != 13 {
		t.Errorf("got %d failures, expected the goal's and those of 12 facts", got)
	}
}

func TestWhyNot(t *testing.T) {
	m := mustSolve(t, edges+`sink(X) :- v(X), !e(X,_). sink("z"). sink(X) :- v(X), strlen(X) > 1.`)
	for goal, expected := range map[string][]string{
		`sink("c")`:         nil,
		`sink("b")`:         {` | sink("b") | sink("b")`, `v("b") | !e("b", _) | e("b", "c")`, ` | strlen("b") > 1 | ()`},
		`v("a"), e("c", _)`: {`v("a") | e("c", _) | ()`},
		`!sink("c"); 1 > 2`: {` | !sink("c") | sink("c")`, ` | 1 > 2 | ()`},
	} {
		var got []string
		for _, f := range must(m.WhyNot(t.Context(), must(solver.ParseGoal(goal)))) {
			got = append(got, getTexts(f.Satisfied)+" | "+f.Failed.Text+" | "+m.Format(f.Failed.Fact))
		}
		if !slices.Equal(got, expected) {
			t.Errorf("%s\n got %q\nexpected %q", goal, got, expected)
		}
	}
}
