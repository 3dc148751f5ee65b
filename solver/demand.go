package solver

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver/internal/syntax"
)

// A pattern has a letter for each column of an atom, which says what is known about it beforehand.
const (
	freeColumn     = 'f'
	boundColumn    = 'b'
	constantColumn = 'c' // bound to a constant of the goal or the program
)

const (
	maxDemandRelations = 256     // past it, further relations are computed whole
	maxDemandCost      = 1 << 21 // in rows; past it, explaining a goal computes its relations whole
)

// A demand is the magic-set transformation. For each pattern in which a relation is read, a guard
// relation collects the bound arguments, and a copy of each rule derives only rows that match the guard.
// Derived relations keep their names, so proofs use the author's rules. What a rule negates or
// aggregates is computed whole, which keeps the transformed program free of negation in cycles.
type demand struct {
	*Model
	ctx context.Context

	relations  []*relation
	byName     map[string]*relation
	canFactor  bool // see factor.go; proofs need the rows that it skips
	isFactored bool
}

// newDemand transforms what the root rules read. Unless isOrdered, their atoms can run in any order.
func (m *Model) newDemand(ctx context.Context, roots []*rule, canFactor, isOrdered bool) *demand {
	d := &demand{Model: m, ctx: ctx, byName: map[string]*relation{}, canFactor: canFactor}
	for _, r := range roots {
		d.propagateBindings(r, nil, r.getConstantSlots(), isOrdered)
	}
	return d
}

// bindHead returns a copy of r in which the head's arguments are the row's values.
func (m *Model) bindHead(r *rule, row []facts.Value) *rule {
	specialized := *r
	for i, v := range r.head[:min(len(r.head), len(row))] {
		specialized.constants = append(slices.Clip(specialized.constants), constant{v, m.toScalar(row[i])})
	}
	return &specialized
}

// propagateBindings requests each atom of r, with the bindings of the guard, if any, and of the atoms that can
// run before it. Computed values are not passed on, so guards are finite and raise no errors.
func (d *demand) propagateBindings(r *rule, guard *literal, constant slotSet, isOrdered bool) {
	bound, rest := r.getConstantSlots(), slices.Clone(r.body)
	var prefix []*literal
	if guard != nil {
		prefix = append(prefix, guard)
		bound.add(guard.args...)
	}
	for i := d.chooseBinder(r, rest, bound); isOrdered && i >= 0; i = d.chooseBinder(r, rest, bound) {
		if target, value := rest[i].getAssignment(bound); target != nil {
			constant[target.slot] = constant[value.slot]
		} else {
			d.requestAtom(r, rest[i], prefix, bound, constant)
		}
		rest[i].bind(bound)
		prefix = append(slices.Clip(prefix), rest[i])
		rest = slices.Delete(rest, i, i+1)
	}
	for _, l := range listAtoms(rest) {
		if guard != nil && (l.isNegated || l.isAggregated) {
			d.getTable(d.ctx, l.name)
		} else {
			d.requestAtom(r, l, prefix, bound, constant)
		}
	}
}

// chooseBinder returns the index of the literal to take bindings from next, or -1.
func (d *demand) chooseBinder(r *rule, body []*literal, bound slotSet) int {
	isJoined := func(l *literal) bool {
		return l.isPositiveAtom() && slices.ContainsFunc(l.args, func(v slot) bool { return v != wildcard && bound[v] && !r.isConstant(v) })
	}
	for _, isPreferred := range []func(*literal) bool{
		func(l *literal) bool { _, value := l.getAssignment(bound); return value != nil && value.isLeaf() },
		func(l *literal) bool { return isJoined(l) && d.isComplete(l.name) },
		isJoined,
		func(l *literal) bool {
			columns, _ := l.getBoundArgs(bound)
			return l.isPositiveAtom() && columns != nil
		},
	} {
		if i := slices.IndexFunc(body, isPreferred); i >= 0 {
			return i
		}
	}
	return -1
}

func (m *Model) isComplete(name string) bool {
	return m.tables[name] != nil || !m.program.Defines(name)
}

// requestAtom adds the rule that passes an atom's bound arguments to its guard, given the literals before it.
func (d *demand) requestAtom(r *rule, atom *literal, prefix []*literal, bound, constant slotSet) {
	columns, args := atom.getBoundArgs(bound)
	if d.isComplete(atom.name) || columns == nil || len(d.relations) > maxDemandRelations || d.demandCost > maxDemandCost {
		d.getTable(d.ctx, atom.name)
		return
	}
	p := d.program.relations[atom.name]
	if slices.ContainsFunc(p.rules, (*rule).isTransitive) { // it can be factored only with one end free
		columns, args = columns[:1], args[:1]
	}
	pattern := slices.Repeat([]byte{freeColumn}, len(atom.args))
	for i, column := range columns {
		if pattern[column] = boundColumn; constant[args[i]] {
			pattern[column] = constantColumn
		}
	}
	guard := atom.name + " " + string(pattern)
	isNew := d.byName[guard] == nil
	if d.addRule(guard, r, args, prefix); !isNew {
		return
	}
	d.getRelation(p.name, p.arity)
	for _, r := range d.factorRelation(p, pattern, guard) {
		constant := r.getConstantSlots()
		for column, v := range r.head {
			constant[v] = constant[v] || pattern[column] == constantColumn
		}
		d.addGuardedRule(p.name, r, r.head, newAtom(r, guard, selectBound(r.head, pattern, true)), constant)
	}
}

// selectBound returns the arguments in the pattern's bound columns, or in its free ones.
func selectBound(args []slot, pattern []byte, isBound bool) (selected []slot) {
	for column, v := range args {
		if pattern[column] != freeColumn == isBound {
			selected = append(selected, v)
		}
	}
	return selected
}

// newAtom returns an atom that a copy of r can have besides those of r.
func newAtom(r *rule, name string, args []slot) *literal {
	return &literal{kind: atomLiteral, id: r.literalCount, name: name, args: args, source: &syntax.Literal{}}
}

func (d *demand) addGuardedRule(name string, r *rule, head []slot, guard *literal, constant slotSet) {
	d.addRule(name, r, head, append([]*literal{guard}, r.body...))
	d.propagateBindings(r, guard, constant, true)
}

// addRule adds a rule that has the slots of r.
func (d *demand) addRule(name string, r *rule, head []slot, body []*literal) {
	derived, target := *r, d.getRelation(name, len(head))
	derived.head, derived.body, derived.literalCount = head, body, r.literalCount+1
	target.rules = append(target.rules, &derived)
}

// getRelation returns a relation of the transformed program. Its name starts with that of the original.
func (d *demand) getRelation(name string, arity int) *relation {
	if d.byName[name] == nil {
		r := &relation{name: name, arity: arity}
		if original := d.program.relations[name]; original != nil {
			r.at, r.isInput, r.stratum = original.at, original.isInput, original.stratum
		}
		d.byName[name], d.relations = r, append(d.relations, r)
	}
	return d.byName[name]
}

// evaluate returns a model that has the requested rows, and so can run the root rules.
// If needsHeights is set, it can also prove them.
func (d *demand) evaluate(needsHeights bool) *Model {
	relations := slices.DeleteFunc(d.relations, func(r *relation) bool { return d.isComplete(strings.Fields(r.name)[0]) })
	if len(relations) == 0 {
		return d.Model
	}
	partial := *d.Model
	partial.tables, partial.provers, partial.proofModel = maps.Clone(d.tables), map[proverKey]*prover{}, nil
	err := partial.trySolve(d.ctx, relations)
	const fixedCost = 10_000
	d.demandCost += fixedCost + partial.rowCount - d.rowCount
	if errors.Unwrap(err) != nil {
		panic(err)
	} else if err != nil { // factoring can raise an error that the author's rules do not
		for _, r := range relations {
			d.getTable(d.ctx, strings.Fields(r.name)[0])
		}
		return d.Model
	}
	// Now that the guards are complete, a row's round within its own stratum is its height.
	relations = slices.DeleteFunc(relations, func(r *relation) bool { return r.stratum == nil || !needsHeights })
	slices.SortStableFunc(relations, func(a, b *relation) int { return a.stratum.index - b.stratum.index })
	for _, r := range relations {
		partial.rowCount -= partial.tables[r.name].Len()
		delete(partial.tables, r.name)
	}
	for len(relations) > 0 {
		count := len(relations[0].stratum.relations)
		partial.solve(d.ctx, relations[:count])
		relations = relations[count:]
	}
	return &partial
}

func (m *Model) trySolve(ctx context.Context, relations []*relation) (err error) {
	defer syntax.Catch(&err)
	m.solve(ctx, relations)
	return nil
}
