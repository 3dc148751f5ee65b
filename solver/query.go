package solver

import (
	"context"
	"fmt"
	"slices"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver/internal/syntax"
)

// goalName heads the clause that represents a goal. It is not a valid name.
const goalName = "(goal)"

// A Goal is a question in the form of a rule's body, such as
// "runs(F), !seed(F)". It never changes, and any number of models may share it.
type Goal struct {
	clause  *syntax.Clause
	columns []string
	atoms   []*syntax.Literal
	symbols []*syntax.Term
}

// An Answer holds the values of a goal's variables for which it is true. A goal
// without variables has one empty row if it is true.
type Answer struct {
	Columns []string
	Rows    [][]facts.Value // sorted
}

// ParseGoal reads and checks a goal. Its error is an *[Error].
func ParseGoal(text string) (_ *Goal, err error) {
	defer syntax.Catch(&err)
	clause := syntax.ParseGoal(Source{Name: "goal", Text: text})
	g := &Goal{clause: clause, columns: []string{}}
	g.atoms, g.symbols = syntax.Collect(syntax.Symbol, true, clause.Body...)
	clause.Head = &syntax.Literal{At: clause.At, Name: goalName}
	for _, v := range listVariables(false, clause.Body...) {
		if !slices.Contains(g.columns, v.Text) {
			g.columns, clause.Head.Args = append(g.columns, v.Text), append(clause.Head.Args, v)
		}
	}
	lowerClause(clause) // for its errors
	return g, nil
}

// Columns returns the variables that occur outside aggregates, in the order written.
func (g *Goal) Columns() []string { return slices.Clone(g.columns) }

// Relations returns the relations that the goal mentions, sorted.
func (g *Goal) Relations() (names []string) {
	for _, atom := range g.atoms {
		names = append(names, atom.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Symbols returns the symbols that are constants of the goal, in the order written.
func (g *Goal) Symbols() (symbols []string) {
	for _, t := range g.symbols {
		if !slices.Contains(symbols, t.Text) {
			symbols = append(symbols, t.Text)
		}
	}
	return symbols
}

// Query answers a goal, computing only the relations that it depends on and, if it has a constant,
// only the rows that it needs. The model does not keep such partial relations.
func (m *Model) Query(ctx context.Context, g *Goal) (_ *Answer, err error) {
	defer syntax.Catch(&err)
	m.demandCost = 0
	rules, rows := m.lowerGoal(g), &table{Relation: facts.NewRelation(goalName, len(g.columns))}
	f := &fixpoint{execution: m.newDemand(ctx, rules, true, true).evaluate(false).newExecution(ctx)}
	m.demandCost, f.ownedRelations = 0, []*facts.Relation{rows.Relation}
	for _, r := range rules {
		f.addRule(r, rows)
	}
	return &Answer{Columns: g.Columns(), Rows: m.db.Sorted(rows.Relation)}, nil
}

// Explain returns the premises that make one row of a goal's answer true.
func (m *Model) Explain(ctx context.Context, g *Goal, row []facts.Value) (premises []Premise, err error) {
	defer syntax.Catch(&err)
	if m.proofGoal != g {
		m.prepareProofs(ctx, g, row)
	}
	for _, r := range m.proofRules {
		if m.mayDerive(r, row) && m.proofModel.getProver(ctx, r, false).search(ctx, row, 0, func(p *prover) bool {
			premises = p.getPremises(r.body, p.boundAtEnd)
			return false
		}) {
			return premises, nil
		}
	}
	return nil, fmt.Errorf("this row of the goal is %w", ErrNotDerived)
}

// prepareProofs sets proofModel: for all rows of the goal if that costs what the answer did, else for one.
func (m *Model) prepareProofs(ctx context.Context, g *Goal, row []facts.Value) {
	for _, r := range m.proofRules {
		delete(m.provers, proverKey{r, false})
	}
	rules := m.lowerGoal(g)
	d := m.newDemand(ctx, rules, true, true)
	if d.isFactored {
		boundRules := make([]*rule, len(rules))
		for i, r := range rules {
			boundRules[i] = m.bindHead(r, row)
		}
		d, g = m.newDemand(ctx, boundRules, false, true), nil
	}
	m.proofModel, m.proofGoal, m.proofRules = d.evaluate(true), g, rules
}

// lowerGoal checks a goal against the model, and returns its rules.
func (m *Model) lowerGoal(g *Goal) []*rule {
	for _, atom := range g.atoms {
		m.program.relations[atom.Name].checkArity(atom)
		m.checkUse(atom.Name, len(atom.Args), atom.At)
	}
	rules := lowerClause(g.clause)
	for _, r := range rules {
		m.program.checkTypes(r)
	}
	return rules
}
