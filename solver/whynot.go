package solver

import (
	"context"
	"slices"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver/internal/syntax"
)

// A Failure says how far one alternative of a goal or a clause got.
type Failure struct {
	Clause    *Clause   // nil for the goal itself
	Fact      Fact      // what the clause failed to derive
	Satisfied []Premise // the longest partial match
	Failed    Premise   // what stopped it; for a negated atom, its Fact is a row that exists
}

// maxMissingFacts bounds the facts that WhyNot follows, since arithmetic may lead from one to another without end.
const maxMissingFacts = 12

// WhyNot explains a goal that has no answer. It gives a failure for each of the
// goal's alternatives. Where one is a missing fact, the failures of the clauses
// for that fact follow, and so on, nearest first. It returns nil for a goal that holds.
func (m *Model) WhyNot(ctx context.Context, g *Goal) (_ []Failure, err error) {
	defer syntax.Catch(&err)
	var failures []Failure
	for _, r := range m.lowerGoal(g) {
		failure := m.findLongestMatch(ctx, r)
		if failure == nil {
			return nil, nil
		}
		failures = append(failures, *failure)
	}
	followed := map[string]bool{}
	for i := 0; i < len(failures) && len(followed) < maxMissingFacts; i++ {
		if missing := failures[i].Failed; missing.Kind == Holds && m.program.Defines(missing.Fact.Relation) && !followed[missing.Text] {
			followed[missing.Text], failures = true, m.appendFailures(ctx, failures, missing.Fact)
		}
	}
	return failures, nil
}

// appendFailures appends one for each alternative of each clause whose head fits the missing fact.
func (m *Model) appendFailures(ctx context.Context, failures []Failure, missing Fact) []Failure {
	for _, r := range m.program.relations[missing.Relation].rules {
		if !m.mayDerive(r, missing.Values) {
			continue
		}
		if failure := m.findLongestMatch(ctx, m.bindHead(r, missing.Values)); failure != nil {
			failure.Clause, failure.Fact = newClause(r.clause), missing
			failures = append(failures, *failure)
		}
	}
	return failures
}

// findLongestMatch runs the rule and returns its longest partial match, or nil if it
// has a whole one.
func (m *Model) findLongestMatch(ctx context.Context, r *rule) *Failure {
	p := m.newDemand(ctx, []*rule{r}, true, false).evaluate(false).newUnplannedProver(ctx, r)
	var order []*literal
	var failure *Failure
	deepest := -1
	search := p.planBody(r.body, r.getConstantSlots(), continuation{
		onMatch: func() bool { return false },
		trace: func(l *literal, bound slotSet) func() {
			depth := len(order)
			order = append(order, l)
			return func() {
				if depth > deepest {
					deepest, failure = depth, &Failure{Satisfied: p.getPremises(order[:depth], bound), Failed: p.describeFailure(l, bound)}
				}
			}
		},
	})
	if search() {
		return failure
	}
	return nil
}

// describeFailure describes a literal that is about to run, supposing that it fails.
func (p *prover) describeFailure(l *literal, bound slotSet) Premise {
	premise := p.describeLiteral(l.source, bound)
	if l.kind != atomLiteral || !bound.hasAll(l.args) {
		return premise
	}
	columns, args := l.getBoundArgs(bound)
	key := p.gatherValues(make([]facts.Value, len(args)), args)
	if !slices.Contains(l.args, wildcard) {
		premise.Fact = Fact{l.name, key}
	} else if rows := p.sources[l.id].table.Select(columns, key...); len(rows) > 0 {
		premise.Fact = Fact{l.name, rows[0]}
	}
	return premise
}
