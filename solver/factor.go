package solver

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/solver/internal/syntax"
)

// factorRelation is the context transformation (Kemp, Ramamohanarao and Somogyi). Asked for reach(X, "z"), magic
// sets would have reach(X, Z) :- reach(X, Y), edge(Y, Z) derive reach(X, Y) for every Y on the way.
// But such a rule only passes X through, so it is enough to collect the Y in a context relation, and to
// apply the rules without recursion to those. It returns the rules of p that still need a guard.
func (d *demand) factorRelation(p *relation, pattern []byte, guard string) (unfactored []*rule) {
	_, isSupplied := d.db.Arity(p.name)
	if !d.canFactor || isSupplied || len(p.stratum.relations) > 1 || slices.Contains(pattern, boundColumn) {
		return p.rules
	}
	var exits, steps, transitive []*rule
	calls := map[*rule][]*literal{}
	for _, r := range p.rules {
		calls[r] = slices.DeleteFunc(listAtoms(r.body), func(l *literal) bool { return l.name != p.name })
		switch c := calls[r]; {
		case len(c) == 0:
			exits = append(exits, r)
		case len(c) == 1 && r.passesThrough(c[0], pattern, true):
			unfactored = append(unfactored, r)
		case len(c) == 1 && r.passesThrough(c[0], pattern, false) && r.bindsWithout(c[0], pattern):
			steps = append(steps, r)
		case r.isTransitive():
			transitive = append(transitive, r)
		default:
			return p.rules
		}
	}
	if len(steps)+len(transitive) == 0 || transitive != nil && len(steps)+len(unfactored) > 0 {
		return p.rules
	}
	d.isFactored = true

	// A row of context is the requested arguments, and then those that they have led to.
	context := guard + " context"
	for _, r := range slices.Concat(exits, steps, transitive) {
		extended, head := *r, slices.Clone(r.head)
		for column := range head {
			if pattern[column] != freeColumn {
				head[column], extended.terms = len(extended.terms), append(slices.Clip(extended.terms), &syntax.Term{Kind: syntax.Variable})
			}
		}
		requested := selectBound(head, pattern, true)
		if d.byName[context] == nil {
			d.addRule(context, &extended, slices.Concat(requested, requested), []*literal{newAtom(r, guard, requested)})
		}
		target := p.name
		switch len(calls[r]) {
		case 1:
			extended.body = slices.DeleteFunc(slices.Clone(r.body), func(l *literal) bool { return l == calls[r][0] })
			target, head = context, slices.Concat(requested, selectBound(calls[r][0].args, pattern, true))
		case 2: // every answer is a context too
			answer := *calls[r][0]
			answer.args = head
			d.addRule(context, &extended, slices.Concat(requested, selectBound(head, pattern, false)), []*literal{newAtom(r, guard, requested), &answer})
			continue
		}
		d.addGuardedRule(target, &extended, head, newAtom(r, context, slices.Concat(requested, selectBound(r.head, pattern, true))), extended.getConstantSlots())
	}
	return unfactored
}

// passesThrough reports whether the head's bound arguments, or its free ones, are variables that
// occur only there and in the same columns of call.
func (r *rule) passesThrough(call *literal, pattern []byte, isBound bool) bool {
	args := selectBound(r.head, pattern, isBound)
	return slices.Contains(r.body, call) && slices.Equal(args, selectBound(call.args, pattern, isBound)) && r.occurExactlyTwice(args...)
}

func (r *rule) occurExactlyTwice(variables ...slot) bool {
	return !slices.ContainsFunc(variables, func(v slot) bool {
		return len(slices.DeleteFunc(slices.Clone(r.variables), func(o occurrence) bool { return o.slot != v })) != 2
	})
}

// bindsWithout reports whether the head's bound arguments and the other atoms bind those of call.
func (r *rule) bindsWithout(call *literal, pattern []byte) bool {
	bound := r.getConstantSlots()
	bound.add(selectBound(r.head, pattern, true)...)
	for _, l := range r.body {
		if l != call && l.isPositiveAtom() {
			l.bind(bound)
		}
	}
	return !slices.ContainsFunc(selectBound(call.args, pattern, true), func(v slot) bool { return v == wildcard || !bound[v] })
}

// isTransitive reports whether the rule is p(X, Z) :- p(X, Y), p(Y, Z).
func (r *rule) isTransitive() bool {
	if len(r.body) != 2 || len(r.head) != 2 || slices.ContainsFunc(r.body, func(l *literal) bool { return !l.isPositiveAtom() || l.name != r.clause.Head.Name }) {
		return false
	}
	a, b := r.body[0].args, r.body[1].args
	if a[0] != r.head[0] {
		a, b = b, a
	}
	return a[0] == r.head[0] && a[1] == b[0] && b[1] == r.head[1] && r.occurExactlyTwice(a[0], a[1], b[1])
}
