package solver

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/solver/internal/syntax"
)

// A slot numbers a variable, a constant or an intermediate value of a rule.
type slot = int

// wildcard represents _ in an atom.
const wildcard slot = -1

// A rule is one alternative of a clause, ready to be planned.
type rule struct {
	clause   *syntax.Clause
	original *rule // itself, unless demand.go has derived it
	head     []slot
	body     []*literal

	terms        []*syntax.Term // by slot: where it first appears
	constants    []constant
	variables    []occurrence
	literalCount int // nested ones included

	typeClass []slot      // by slot: the first of the slots that share its type
	types     []typeFlags // by class
}

type constant struct {
	slot  slot
	value scalar
}

type occurrence struct {
	term *syntax.Term
	slot slot
}

type literalKind uint8

const (
	atomLiteral      literalKind = iota // name(args)
	testLiteral                         // a comparison, contains or match of the two operands
	aggregateLiteral                    // args[0] is the aggregate name of args[1] over bodies[0]
	orLiteral                           // one of the bodies has a match
)

// A literal is one condition of a rule. One that the author wrote may have
// helpers before it, which compute its arguments.
type literal struct {
	kind                  literalKind
	id                    int
	source                *syntax.Literal
	isHelper              bool
	isNegated             bool
	name                  string
	args                  []slot
	operands              [2]*expression
	bodies                [][]*literal
	inputs                []slot // what must be bound before it runs; for a test, see operands
	countsDistinctMatches bool   // for an aggregate: matches that agree on distinctSlots count once
	distinctSlots         []slot
	isAggregated          bool
}

// An expression is a slot, or a call whose result has the type of that slot.
type expression struct {
	slot   slot
	source *syntax.Term
	args   []*expression
	inputs []slot // the slots of its leaves
}

func (e *expression) isLeaf() bool { return e.args == nil }

func (l *literal) isPositiveAtom() bool { return l.kind == atomLiteral && !l.isNegated }

// getBoundArgs returns the columns of an atom whose arguments are bound, and those arguments.
func (l *literal) getBoundArgs(bound slotSet) (columns []int, args []slot) {
	for column, v := range l.args {
		if v != wildcard && bound[v] {
			columns, args = append(columns, column), append(args, v)
		}
	}
	return columns, args
}

// A slotSet says for each slot whether it is bound.
type slotSet []bool

func (s slotSet) hasAll(slots []slot) bool {
	return !slices.ContainsFunc(slots, func(v slot) bool { return v != wildcard && !s[v] })
}

func (s slotSet) add(slots ...slot) {
	for _, v := range slots {
		if v != wildcard {
			s[v] = true
		}
	}
}

func (r *rule) isConstant(v slot) bool {
	return r.terms[v].Kind == syntax.Symbol || r.terms[v].Kind == syntax.Number
}

// getConstantSlots returns what is bound before any literal runs.
func (r *rule) getConstantSlots() slotSet {
	bound := make(slotSet, len(r.terms))
	for _, c := range r.constants {
		bound.add(c.slot)
	}
	return bound
}

// getAssignment returns, for an equation that can bind a variable, that variable
// and its value.
func (l *literal) getAssignment(bound slotSet) (target, value *expression) {
	if l.name == "=" {
		for i, side := range l.operands {
			if other := l.operands[1-i]; side.isLeaf() && !bound[side.slot] && bound.hasAll(other.inputs) {
				return side, other
			}
		}
	}
	return nil, nil
}

// isReady reports whether l can run once the slots are bound.
func (l *literal) isReady(bound slotSet) bool {
	target, _ := l.getAssignment(bound)
	return target != nil || bound.hasAll(l.inputs)
}

// bind adds what a ready literal binds.
func (l *literal) bind(bound slotSet) {
	switch target, _ := l.getAssignment(bound); {
	case target != nil:
		bound.add(target.slot)
	case l.kind == aggregateLiteral:
		bound.add(l.args[0])
	default:
		bound.add(l.args...)
	}
}

// flattenLiterals returns the literals of body and all those nested in them.
func flattenLiterals(body []*literal) (all []*literal) {
	for _, l := range body {
		all = append(append(all, l), flattenLiterals(slices.Concat(l.bodies...))...)
	}
	return all
}

// listAtoms is flattenLiterals for atoms only.
func listAtoms(body []*literal) []*literal {
	return slices.DeleteFunc(flattenLiterals(body), func(l *literal) bool { return l.kind != atomLiteral })
}
