package solver

import (
	"maps"
	"slices"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver/internal/syntax"
)

const (
	maxLiterals = 500     // in one conjunction
	maxLowered  = 200_000 // slots and literals in all the rules of one clause
)

// A lowering turns one clause into rules.
type lowering struct {
	clause       *syntax.Clause
	rule         *rule
	alternatives int
	size         int
}

// A scope holds the variables of a rule's body, an aggregate or a branch.
type scope struct {
	*lowering
	slots        map[string]slot
	bound        nameSet // the names that have a value without an aggregate's help
	body         []*literal
	source       *syntax.Literal // the literal being lowered
	isAggregated bool
}

func lowerClause(clause *syntax.Clause) (rules []*rule) {
	w := &lowering{clause: clause}
	expandDisjunctions(clause.Head, clause.Body, nil, maxExpandedAlternatives, func(body []*syntax.Literal) {
		w.rule = &rule{clause: clause}
		w.rule.original = w.rule
		s := &scope{lowering: w, slots: map[string]slot{}}
		s.declareVariables(clause.Head)
		s.lowerBody(body)
		s.source = clause.Head
		for _, arg := range clause.Head.Args {
			w.rule.head = append(w.rule.head, s.lowerArgument(arg))
		}
		w.rule.body, rules = s.body, append(rules, w.rule)
		w.rule.checkSafety()
	})
	return rules
}

func (w *lowering) countNode() {
	if w.size++; w.size > maxLowered {
		syntax.Fail(w.clause.At, "this clause is too large once its disjunctions and aggregates are multiplied out; move some of them into relations of their own")
	}
}

func (w *lowering) newSlot(t *syntax.Term) slot {
	w.countNode()
	w.rule.terms = append(w.rule.terms, t)
	return len(w.rule.terms) - 1
}

func (s *scope) addLiteral(l *literal) {
	s.countNode()
	l.id, l.source, l.isAggregated = s.rule.literalCount, s.source, s.isAggregated
	s.rule.literalCount++
	s.body = append(s.body, l)
}

// newNestedScope returns a scope that sees the variables of s.
func (s *scope) newNestedScope() *scope {
	inner := &scope{lowering: s.lowering, slots: maps.Clone(s.slots), bound: nameSet{}, source: s.source, isAggregated: s.isAggregated}
	for name := range s.slots {
		inner.bound[name] = true
	}
	return inner
}

// declareVariables gives a slot to each new variable that occurs outside aggregates.
func (s *scope) declareVariables(l *syntax.Literal) {
	for _, v := range listVariables(false, l) {
		if _, known := s.slots[v.Text]; !known {
			s.slots[v.Text] = s.newSlot(v)
		}
	}
}

func (s *scope) lowerBody(body []*syntax.Literal) {
	if s.alternatives++; s.alternatives > maxAlternatives {
		syntax.Fail(s.clause.At, "this clause has more than %d alternatives; move some of its disjunctions into relations of their own", maxAlternatives)
	}
	s.bound = findGroundedNames(body, s.bound)
	for _, l := range body {
		if l.Kind != syntax.Or {
			s.declareVariables(l)
		}
	}
	for _, source := range body {
		s.source = source
		switch source.Kind {
		case syntax.Atom:
			s.lowerAtom(source)
		case syntax.Test:
			s.addTest(&literal{name: source.Name, isNegated: source.Negated}, s.lowerExpression(source.Args[0]), s.lowerExpression(source.Args[1]))
		case syntax.Or:
			s.lowerOr(source)
		}
	}
}

func (s *scope) lowerAtom(source *syntax.Literal) {
	l := &literal{kind: atomLiteral, name: source.Name, isNegated: source.Negated, args: make([]slot, len(source.Args))}
	for i, arg := range source.Args {
		l.args[i] = wildcard
		if arg.Kind != syntax.Wildcard {
			l.args[i] = s.lowerArgument(arg)
		}
	}
	if l.isNegated {
		l.inputs = l.args
	}
	s.addLiteral(l)
}

func (s *scope) addTest(l *literal, left, right *expression) {
	l.kind, l.operands = testLiteral, [2]*expression{left, right}
	l.inputs = slices.Concat(left.inputs, right.inputs)
	s.addLiteral(l)
}

func newLeaf(v slot, source *syntax.Term) *expression {
	return &expression{slot: v, source: source, inputs: []slot{v}}
}

// lowerOr lowers a disjunction that binds nothing for the rest of the rule.
func (s *scope) lowerOr(source *syntax.Literal) {
	l, firstLocal, given := &literal{kind: orLiteral}, len(s.rule.terms), s.newNestedScope().bound
	for _, branch := range source.Branches {
		expandDisjunctions(nil, branch, given, 0, func(body []*syntax.Literal) {
			inner := s.newNestedScope()
			inner.lowerBody(body)
			l.bodies = append(l.bodies, inner.body)
		})
	}
	l.inputs = findSlotsBelow(firstLocal, l.bodies...)
	s.addLiteral(l)
}

// findSlotsBelow returns the slots under the limit that the bodies use.
func findSlotsBelow(limit slot, bodies ...[]*literal) []slot {
	var slots []slot
	for _, l := range slices.Concat(bodies...) {
		slots = append(append(slots, l.args...), l.inputs...)
	}
	slots = slices.DeleteFunc(slots, func(v slot) bool { return v == wildcard || v >= limit })
	slices.Sort(slots)
	return slices.Compact(slots)
}

// lowerArgument returns a slot that holds the term's value.
func (s *scope) lowerArgument(t *syntax.Term) slot {
	e := s.lowerExpression(t)
	if e.isLeaf() && t.Kind != syntax.Aggregate {
		return e.slot
	}
	result := newLeaf(s.newSlot(t), t)
	s.addTest(&literal{name: "=", isHelper: true}, result, e)
	return result.slot
}

func (s *scope) lowerExpression(t *syntax.Term) *expression {
	e := &expression{source: t}
	switch t.Kind {
	case syntax.Variable:
		e.slot = s.slots[t.Text]
		s.rule.variables = append(s.rule.variables, occurrence{t, e.slot})
	case syntax.Wildcard:
		syntax.Fail(t.At, "_ has no value, so it can occur only as a whole argument of an atom in the body")
	case syntax.Aggregate:
		e.slot = s.lowerAggregate(t)
	case syntax.Call:
		checkCall(t)
		e.slot = s.newSlot(t)
		for _, arg := range t.Args {
			e.args = append(e.args, s.lowerExpression(arg))
			e.inputs = append(e.inputs, e.args[len(e.args)-1].inputs...)
		}
		return e
	default:
		c := constant{s.newSlot(t), newTextScalar(t.Text)}
		if t.Kind == syntax.Number {
			number, err := facts.ParseNumber(t.Text)
			if c.value = (scalar{number: number}); err != nil {
				syntax.Fail(t.At, "%v", err)
			}
		}
		e.slot, s.rule.constants = c.slot, append(s.rule.constants, c)
	}
	e.inputs = []slot{e.slot}
	return e
}
