package solver_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver"
)

func newLazyModel(db *facts.Database, options solver.Options, text string) *solver.Model {
	return must(solver.NewModel(must(solver.Parse(solver.Source{Name: "test.dl", Text: text})), db, options))
}

func TestOnlyWhatIsAskedForIsComputed(t *testing.T) {
	m := newLazyModel(facts.New(), solver.Options{}, `n(0). fails(1/X) :- n(X). fine(X) :- n(X). .decl late(x: number) early(X) :- late(X).`)
	if got := formatRelation(t, m, "fine"); got != "0" {
		t.Errorf("fine is %s", got)
	}
	m.Database().Relation("late", 1).Add(m.Database().Int(7))
	if got := formatRelation(t, m, "early"); got != "7" {
		t.Errorf("rows added before their first use give %s", got)
	}
	for range 2 {
		if _, err := m.Relation(t.Context(), "fails"); err == nil {
			t.Error("a relation that cannot be computed gives no error")
		}
	}
	if got := m.Program().Dependencies("fine"); !slices.Equal(got, []string{"fine", "n"}) {
		t.Errorf("fine depends on %v", got)
	}
}

func TestModelsLeaveEachOtherAlone(t *testing.T) {
	db := facts.New()
	db.Relation("n", 1).Add(db.Int(1))
	m := newLazyModel(db, solver.Options{}, `n(2). other(9). absent(X) :- X = 3, !n(X).`)
	if got := formatRelation(t, m, "absent") + formatRelation(t, m, "other"); got != "39" {
		t.Fatalf("got %s", got)
	}
	extended := must(m.Extend(solver.Source{Text: `n(3).`}))
	if got := formatRelation(t, extended, "absent"); got != "" {
		t.Errorf("the extended model keeps the stale row %s", got)
	}
	if must(extended.Relation(t.Context(), "other")) != must(m.Relation(t.Context(), "other")) {
		t.Error("an unaffected relation is computed again")
	}
	if got := formatRelation(t, m, "n"); got != "1 2" || db.Find("n").Len() != 1 || len(db.Names()) != 1 {
		t.Errorf("the first model has %s, and the database %v", got, db.Names())
	}
}

func TestQuery(t *testing.T) {
	m := mustSolve(t, edges+`.decl size(f: symbol, n: number)`)
	for goal, expected := range map[string]string{
		`e(Y, X).`:                        "[Y X] a,b a,c b,c",
		`v(F), !e(F, _)`:                  "[F] c",
		`e("a", "b")`:                     "[] ()",
		`e("b", "a")`:                     "[] ",
		`N = count : e(X, _)`:             "[N] 3",
		`e(X, "b"); e("b", X)`:            "[X] a c",
		`vv(X)`:                           "goal:1:1: unknown relation vv: no clause, declaration or input gives it; did you mean v?",
		`size(F)`:                         "goal:1:1: size(f, n) has 2 columns, not 1",
		`size(F, "1")`:                    `goal:1:9: column n of size holds a number, but "1" is a symbol`,
		`v(F) v(G)`:                       `goal:1:6: expected "," or the end of the goal, found "v"`,
		``:                                "goal:1:1: expected a variable or a value, but the text ends",
		`v(F), N = 1 / (strlen(F) - 1)  `: "goal:1:13: division by zero: 1 / 0",
	} {
		var answer *solver.Answer
		g, err := solver.ParseGoal(goal)
		if err == nil {
			answer, err = m.Query(t.Context(), g)
		}
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(answer.Columns, " ", formatRows(m.Database(), answer.Rows))
		}
		if got != expected {
			t.Errorf("%s\n got %s\nexpected %s", goal, got, expected)
		}
	}
}

func TestRunawayProgramsStop(t *testing.T) {
	for _, test := range []struct {
		options        solver.Options
		program, limit string
	}{
		{solver.Options{MaxRounds: 100}, `r(0). r(X+1) :- r(X).`, "100 rounds"},
		{solver.Options{MaxRows: 1000}, `r(1). r(X+Y) :- r(X), r(Y).`, "1000 rows"},
		{solver.Options{MaxBytes: 1 << 20}, `r(1). r(X+1) :- r(X).`, "1 MiB of memory"},
		{solver.Options{MaxBytes: 1 << 20}, `r(""). r(cat(X,"a")) :- r(X).`, "1 MiB of memory"},
		{solver.Options{MaxSymbolBytes: 1000}, `r("a"). r(cat(X,X)) :- r(X).`, "1000 bytes in a symbol"},
	} {
		_, err := solveWith(t, facts.New(), test.options, test.program+" // R-Grow")
		if expected := "this rule for r (R-Grow) at the limit of " + test.limit; !errors.Is(err, solver.ErrLimit) || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %s", test.program, err, expected)
		}
	}
}

// countdownContext is a context that is cancelled once it has been asked often enough.
type countdownContext struct {
	context.Context
	asks *atomic.Int64
}

func (c countdownContext) Err() error {
	if c.asks.Add(-1) < 0 {
		return context.Canceled
	}
	return nil
}

func newCounter(n int64) *atomic.Int64 {
	counter := new(atomic.Int64)
	counter.Store(n)
	return counter
}

func TestCancellationEndsAHugeJoin(t *testing.T) {
	const join = `n(A), n(B), n(C), n(D), n(E), n(F), A+B+C+D+E+F < 0`
	m := newLazyModel(facts.New(), solver.Options{}, `n(0). n(X+1) :- n(X), X < 1000. plain(A) :- `+join+`. counted(count : {`+join+`}).`)
	for _, name := range []string{"plain", "counted"} {
		if _, err := m.Relation(countdownContext{t.Context(), newCounter(10)}, name); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v", name, err)
		}
	}
	if _, err := m.WhyNot(countdownContext{t.Context(), newCounter(10)}, must(solver.ParseGoal(join))); !errors.Is(err, context.Canceled) {
		t.Errorf("WhyNot: got %v", err)
	}
}
