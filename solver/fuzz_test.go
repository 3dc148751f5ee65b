package solver_test

import (
	"context"
	"errors"
	"testing"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver"
)

// Any text is either refused with a position, or solved with a proof of each row.
func FuzzProgram(f *testing.F) {
	f.Add(edges + `p(X,Y) :- e(X,Y); p(X,Z), p(Z,Y). q(X) :- v(X), !(p(X,_), X != "a"). // F-One`)
	f.Add(costs + `r(K,M+1.5/2) :- M = max C : { cost(K,C), count : cost(_,C) > 0 }, 0 < sum D*2 : cost(K,D).`)
	f.Add(`.type T <: symbol .decl s(x: T, n: float) .output s s(cat("a",substr("b\n",0,1)),-0x1^2) :- match("a.{1}","ab"), !contains("x","y").`)
	f.Fuzz(func(t *testing.T, text string) {
		ctx := countdownContext{t.Context(), newCounter(200)}
		program, err := solver.Parse(solver.Source{Text: text})
		if err == nil {
			err = proveAll(ctx, t, program)
		}
		if located, ok := errors.AsType[*solver.Error](err); err != nil && (!ok || located.Pos.Column < 1 || located.Details() == "") {
			t.Errorf("%v has no place", err)
		}
	})
}

func proveAll(ctx context.Context, t *testing.T, program *solver.Program) error {
	m, err := solver.NewModel(program, facts.New(), solver.Options{MaxRows: 300, MaxSymbolBytes: 300})
	if err != nil {
		return err
	}
	for _, name := range program.Relations() {
		rows, err := m.Relation(ctx, name)
		if err != nil {
			return err
		}
		for row := range rows.Rows() {
			fact := solver.Fact{Relation: name, Values: row}
			step, err := m.Prove(ctx, fact)
			if err != nil {
				return err
			}
			if step.Clause == nil {
				t.Errorf("%s has no proof", m.Format(fact))
			}
		}
	}
	return nil
}
