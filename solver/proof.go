package solver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver/internal/syntax"
)

// ErrNotDerived is the cause of the error for a proof of what is not true.
var ErrNotDerived = errors.New("not derived")

// A Fact is one row of a relation.
type Fact struct {
	Relation string
	Values   []facts.Value
}

// A Clause is a fact or rule as its author wrote it.
type Clause struct {
	// Label is the rule id, such as F-Succ, that opens the comment after the
	// clause or else a line of the comment right above it. It may be empty.
	Label string
	Text  string
	Pos   Position
}

// A Step is the last step of a proof.
type Step struct {
	Fact   Fact
	Clause *Clause // nil if the database supplied the fact
	// Height is 0 for a supplied fact, and else one more than the greatest height
	// among the premises that belong to the fact's own recursion.
	Height   int
	Premises []Premise // in the order written
}

// PremiseKind tells the forms of a [Premise] apart.
type PremiseKind uint8

// The forms of a [Premise].
const (
	Holds     PremiseKind = iota // an atom
	Absent                       // a negated atom
	Condition                    // anything else
)

// A Premise is one literal of a clause, with values for its variables.
type Premise struct {
	Kind PremiseKind
	Fact Fact // for an atom that holds, or a failed one whose arguments all have values
	Text string
}

// Format returns a fact as it is written in a program, without the final dot.
func (m *Model) Format(f Fact) string {
	args := make([]string, len(f.Values))
	for i, v := range f.Values {
		args[i] = m.toScalar(v).String()
	}
	return f.Relation + "(" + strings.Join(args, ", ") + ")"
}

// Prove returns the last step of a proof of least height; among those, one by
// the earliest clause. To continue, prove a premise. No fact recurs on the way.
func (m *Model) Prove(ctx context.Context, f Fact) (*Step, error) {
	step := &Step{Fact: f}
	var err error
	step.Height, err = m.searchDerivations(ctx, f, false, func(p *prover) bool {
		step.Clause, step.Premises = p.clause, p.getPremises(p.rule.body, p.boundAtEnd)
		return false
	})
	if err != nil {
		return nil, err
	}
	return step, nil
}

// Derivations calls visit for each step that [Model.Prove] could give, with the
// atoms that hold in it, and returns the fact's height. It is for callers that
// break ties themselves; visit must neither keep premises nor ask for a proof.
func (m *Model) Derivations(ctx context.Context, f Fact, visit func(clause *Clause, premises []Fact)) (height int, err error) {
	return m.searchDerivations(ctx, f, true, func(p *prover) bool {
		p.atoms = p.atoms[:0]
		p.visitMatched(p.rule.body, func(l *literal) {
			if l.isPositiveAtom() {
				p.atoms = append(p.atoms, p.getMatchedFact(l))
			}
		})
		visit(p.clause, p.atoms)
		return true
	})
}

// searchDerivations calls onMatch for the first derivation of least height, or for every one.
func (m *Model) searchDerivations(ctx context.Context, f Fact, needsAllMatches bool, onMatch func(*prover) bool) (height int, err error) {
	defer syntax.Catch(&err)
	if partial := m.proofModel; partial != nil && !m.isComplete(f.Relation) && partial.tables[f.Relation] != nil && partial.tables[f.Relation].Has(f.Values...) {
		m = partial
	}
	rows, err := m.Relation(ctx, f.Relation)
	if err != nil {
		return 0, err
	}
	row := rows.Find(f.Values...)
	if row < 0 {
		return 0, fmt.Errorf("%s is %w", m.Format(f), ErrNotDerived)
	}
	if height = m.tables[f.Relation].getHeight(row); height == 0 {
		return 0, nil
	}
	for _, r := range m.program.relations[f.Relation].rules {
		if m.mayDerive(r, f.Values) && m.getProver(ctx, r, needsAllMatches).search(ctx, f.Values, height, onMatch) {
			break
		}
	}
	return height, nil
}

// mayDerive reports whether the row fits the constants and repeated variables of the rule's head.
func (m *Model) mayDerive(r *rule, row []facts.Value) bool {
	for column, v := range r.head {
		if len(row) != len(r.head) || row[column] != row[slices.Index(r.head, v)] {
			return false
		}
	}
	return !slices.ContainsFunc(r.constants, func(c constant) bool {
		column := slices.Index(r.head, c.slot)
		return column >= 0 && m.toScalar(row[column]).compare(c.value) != 0
	})
}

func newClause(c *syntax.Clause) *Clause {
	return &Clause{Label: c.Label, Text: c.Text, Pos: c.At.Position()}
}

type proverKey struct {
	rule            *rule
	needsAllMatches bool
}

// A prover runs a rule with its head bound.
type prover struct {
	*planner
	recursiveSources []atomSource
	boundAtEnd       slotSet
	run              step
	onMatch          func(*prover) bool
	clause           *Clause
	atoms            []Fact
}

func (m *Model) getProver(ctx context.Context, r *rule, needsAllMatches bool) *prover {
	if p := m.provers[proverKey{r, needsAllMatches}]; p != nil {
		return p
	}
	p := m.newUnplannedProver(ctx, r)
	for _, l := range listAtoms(r.body) {
		if head := m.program.relations[r.clause.Head.Name]; head != nil && m.program.relations[l.name].stratum == head.stratum {
			p.recursiveSources = append(p.recursiveSources, p.sources[l.id])
		}
	}
	bound := r.getConstantSlots()
	bound.add(r.head...)
	p.run = p.planBody(r.body, bound, continuation{needsAllMatches: needsAllMatches, onMatch: func() bool { return p.onMatch(p) }})
	p.clause, p.boundAtEnd = newClause(r.clause), slices.Clone(bound)
	bindAll(r.body, p.boundAtEnd)
	m.provers[proverKey{r, needsAllMatches}] = p
	return p
}

func (m *Model) newUnplannedProver(ctx context.Context, r *rule) *prover {
	p := &prover{planner: m.newExecution(ctx).newPlanner(r)}
	p.isProof, p.activeRule = true, r
	return p
}

// search calls onMatch for each match that derives the row from rows of less than
// the height, and reports whether onMatch stopped it.
func (p *prover) search(ctx context.Context, row []facts.Value, height int, onMatch func(*prover) bool) bool {
	for i, v := range p.rule.head {
		p.values[v] = row[i]
	}
	for _, s := range p.recursiveSources {
		s.window.end = s.table.countRowsBelow(height)
	}
	p.ctx, p.pendingError, p.onMatch, p.valueBytes = ctx, nil, onMatch, p.db.ValueBytes()
	return !p.run()
}

// visitMatched visits the written literals of the current match.
func (p *prover) visitMatched(body []*literal, visit func(*literal)) {
	for _, l := range body {
		switch {
		case l.isHelper:
		case l.kind == orLiteral:
			p.visitMatched(l.bodies[p.matched[l.id]], visit)
		default:
			visit(l)
		}
	}
}

func (p *prover) getMatchedFact(l *literal) Fact {
	return Fact{l.name, p.sources[l.id].table.Row(p.matched[l.id])}
}

func (p *prover) getPremises(body []*literal, bound slotSet) (premises []Premise) {
	p.visitMatched(body, func(l *literal) {
		if l.isPositiveAtom() {
			fact := p.getMatchedFact(l)
			premises = append(premises, Premise{Kind: Holds, Fact: fact, Text: p.Format(fact)})
		} else {
			premises = append(premises, p.describeLiteral(l.source, bound))
		}
	})
	return premises
}

// describeLiteral formats a literal with the values of its bound variables.
func (p *prover) describeLiteral(source *syntax.Literal, bound slotSet) Premise {
	premise := Premise{Kind: Condition, Text: source.Format(func(variable *syntax.Term) string {
		for _, o := range p.rule.variables {
			if o.term == variable && bound[o.slot] {
				return p.toScalar(p.values[o.slot]).String()
			}
		}
		return variable.Text
	})}
	switch {
	case source.Kind != syntax.Atom || source == p.rule.clause.Head:
	case source.Negated:
		premise.Kind = Absent
	default:
		premise.Kind = Holds
	}
	return premise
}
