package project

import (
	"context"

	"github.com/tsad-dl/tsad-dl/solver"
)

// A Premise is one literal of a goal or a clause, with its variables bound.
type Premise struct {
	// Text is Datalog.
	Text string
	// IsFact is false for a negation, a comparison and an aggregate, which have no proof of their own.
	IsFact bool

	fact solver.Fact
}

// Premises returns why the row with the index holds.
func (a *Answer) Premises(ctx context.Context, row int) ([]Premise, error) {
	defer a.session.lock(ctx)()
	premises, err := a.model.Explain(ctx, a.goal, a.values[row])
	return a.formatPremises(premises), err
}

// Prove returns the last step of a shortest proof of a premise that is a fact. The clause is nil
// for a fact that is an input.
func (a *Answer) Prove(ctx context.Context, premise Premise) (*solver.Clause, []Premise, error) {
	defer a.session.lock(ctx)()
	step, err := a.model.Prove(ctx, premise.fact)
	if err != nil {
		return nil, nil, err
	}
	return step.Clause, a.formatPremises(step.Premises), nil
}

// A FailedProof says how far a goal, or a clause for a missing fact, got.
type FailedProof struct {
	// Clause is nil for the goal itself. Otherwise it might have derived Fact.
	Clause *solver.Clause
	Fact   string
	// Satisfied are the literals that were satisfied, and Failed is the one that was not.
	Satisfied []Premise
	Failed    string
}

// WhyNot explains an answer that has no rows.
func (a *Answer) WhyNot(ctx context.Context) ([]FailedProof, error) {
	defer a.session.lock(ctx)()
	failures, err := a.model.WhyNot(ctx, a.goal)
	proofs := make([]FailedProof, len(failures))
	for i, failure := range failures {
		proofs[i] = FailedProof{Clause: failure.Clause, Satisfied: a.formatPremises(failure.Satisfied), Failed: failure.Failed.Text}
		if failure.Clause != nil {
			proofs[i].Fact = a.model.Format(failure.Fact)
		}
	}
	return proofs, err
}

func (a *Answer) formatPremises(premises []solver.Premise) []Premise {
	formatted := make([]Premise, len(premises))
	for i, premise := range premises {
		if formatted[i].Text = premise.Text; premise.Kind == solver.Holds {
			formatted[i] = Premise{a.model.Format(premise.Fact), true, premise.Fact}
		}
	}
	return formatted
}
