package solver

import (
	"fmt"
	"slices"
	"sort"

	"github.com/tsad-dl/tsad-dl/facts"
)

// A variableJoin binds one variable, not a whole atom, from sorted lists of its possible values.
// In a cyclic body it intersects the lists of all atoms that have the variable. That is Generic Join
// (Ngo, Ré and Rudra), which is worst-case optimal: e(X, Y), e(Y, Z), e(X, Z) takes n^1.5 steps,
// and any order of atoms n². Otherwise it narrows one atom's list by comparisons such as X < Y.
// Only complete relations take part, since a growing one would be sorted again in every round.
type variableJoin struct {
	variable    slot
	atoms       []*literal
	rangeBounds []rangeBound
}

// A rangeBound compares the variable with a value that is known beforehand. The comparison still runs
// afterwards, so a bound may admit too many values.
type rangeBound struct {
	value   func() scalar
	isLower bool
}

// findVariableJoin returns a join on a variable of the atom, or nil if matching its rows is as good.
func (p *planner) findVariableJoin(atom *literal, body []*literal, bound slotSet) (best *variableJoin) {
	const maxBodyLength, minMatchesToNarrow = 32, 4
	isListable := func(l *literal) bool { return l.isPositiveAtom() && p.tables[l.name] == p.sources[l.id].table }
	if atom == p.firstAtom || p.isProof || len(body) > maxBodyLength || !isListable(atom) {
		return nil
	}
	for _, v := range atom.args {
		if v == wildcard || bound[v] {
			continue
		}
		atoms := slices.DeleteFunc(slices.Clone(body), func(l *literal) bool { return !isListable(l) || !slices.Contains(l.args, v) })
		if len(atoms) > 1 && p.isCyclic(body, bound) {
			return &variableJoin{variable: v, atoms: atoms}
		}
		rangeBounds := p.findRangeBounds(v, body, bound)
		if rangeBounds != nil && (best == nil || len(rangeBounds) > len(best.rangeBounds)) && p.estimateMatches(atom, bound) >= minMatchesToNarrow {
			best = &variableJoin{v, []*literal{atom}, rangeBounds}
		}
	}
	return best
}

// isCyclic is the GYO reduction of the hypergraph that has an edge for each atom and one for the bound
// variables: it removes an edge whose shared variables are all in one other, for as long as it can.
func (p *planner) isCyclic(body []*literal, bound slotSet) bool {
	edges := [][]slot{nil}
	for _, l := range body {
		if l.isPositiveAtom() {
			edge := slices.DeleteFunc(slices.Clone(l.args), func(v slot) bool { return v == wildcard || p.rule.isConstant(v) })
			edges = append(edges, edge)
			edges[0] = append(edges[0], slices.DeleteFunc(slices.Clone(edge), func(v slot) bool { return !bound[v] })...)
		}
	}
	for i := 0; i < len(edges); i++ {
		others := slices.Concat(edges[:i], edges[i+1:])
		shared := slices.Concat(others...)
		if slices.ContainsFunc(others, func(other []slot) bool {
			return !slices.ContainsFunc(edges[i], func(v slot) bool { return slices.Contains(shared, v) && !slices.Contains(other, v) })
		}) {
			edges, i = others, -1
		}
	}
	return len(edges) > 1
}

func (p *planner) findRangeBounds(v slot, body []*literal, bound slotSet) (rangeBounds []rangeBound) {
	for _, l := range body {
		for i, side := range l.operands {
			if other := l.operands[1-i]; l.kind == testLiteral && (l.name[0] == '<' || l.name[0] == '>') && side.isLeaf() && side.slot == v && bound.hasAll(other.inputs) {
				rangeBounds = append(rangeBounds, rangeBound{p.compileExpression(other, 0, ""), l.name[0] == "><"[i]})
			}
		}
	}
	return rangeBounds
}

// planVariableJoin is planBody with the first variable chosen.
func (p *planner) planVariableJoin(j *variableJoin, body []*literal, bound slotSet, g continuation) step {
	after := slices.Clone(bound)
	after.add(j.variable)
	getLists := make([]func() []facts.Value, len(j.atoms))
	var intersectors []func(short, long []facts.Value) []facts.Value
	for i, l := range j.atoms {
		if i > 0 {
			intersectors = append(intersectors, facts.NewIntersector(i > 1))
		}
		columns, slots := l.getBoundArgs(bound)
		column, isInCompareOrder := slices.Index(l.args, j.variable), j.rangeBounds != nil
		name := fmt.Sprint(l.name, columns, column, isInCompareOrder)
		if p.adjacencies[name] == nil {
			p.adjacencies[name] = p.db.NewAdjacency(p.tables[l.name].Relation, columns, column, isInCompareOrder)
		}
		adjacency, key := p.adjacencies[name], make([]facts.Value, len(slots))
		getLists[i] = func() []facts.Value { return adjacency(p.gatherValues(key, slots)) }
		if len(columns)+1 == len(l.args) { // membership in the list satisfies the atom
			body = slices.DeleteFunc(slices.Clone(body), func(other *literal) bool { return other == l })
		}
	}
	next, stopsAtFirstMatch := p.planBody(body, after, g), !g.needsAllMatches && !bindsUsedSlot([]slot{j.variable}, bound, body, g.required)
	lists := make([][]facts.Value, len(getLists))
	return func() bool {
		for i, getList := range getLists {
			if lists[i] = getList(); len(lists[i]) < len(lists[0]) {
				lists[0], lists[i] = lists[i], lists[0]
			}
		}
		values := p.applyRangeBounds(lists[0], j.rangeBounds)
		for i, intersect := range intersectors {
			p.visits += len(values)
			values = intersect(values, lists[i+1])
		}
		for _, p.values[j.variable] = range values {
			p.countVisit()
			if more := next(); !more || stopsAtFirstMatch {
				return more
			}
		}
		return true
	}
}

// applyRangeBounds returns the sorted values that are within the bounds.
func (p *planner) applyRangeBounds(values []facts.Value, rangeBounds []rangeBound) []facts.Value {
	for _, l := range rangeBounds {
		value := l.value()
		// An evaluation error, or a mix of symbols and numbers, is left for the comparison to report.
		if p.pendingError != nil || len(values) == 0 || values[0].IsNumber() == value.isText() || values[len(values)-1].IsNumber() == value.isText() {
			p.pendingError = nil
			continue
		}
		boundary := sort.Search(len(values), func(i int) bool {
			order := p.toScalar(values[i]).compare(value)
			return order > 0 || order == 0 && l.isLower
		})
		if l.isLower {
			values = values[boundary:]
		} else {
			values = values[:boundary]
		}
	}
	return values
}
