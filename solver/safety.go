package solver

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/facts/spelling"
	"github.com/tsad-dl/tsad-dl/solver/internal/syntax"
)

// checkSafety checks that some order of the body binds each variable before it
// is needed.
func (r *rule) checkSafety() {
	bound := r.getConstantSlots()
	if missing := r.findUnbound(r.body, r.head, bound); len(missing) > 0 {
		panic(r.newUnboundError(missing, bound))
	}
}

// bindAll binds all that the body can, and returns the literals that cannot run.
func bindAll(body []*literal, bound slotSet) []*literal {
	waiting := slices.Clone(body)
	for before := -1; before != len(waiting); {
		before = len(waiting)
		waiting = slices.DeleteFunc(waiting, func(l *literal) bool {
			ready := l.isReady(bound)
			if ready {
				l.bind(bound)
			}
			return ready
		})
	}
	return waiting
}

// findUnbound returns the slots that the body, or its user, requires but never binds.
func (r *rule) findUnbound(body []*literal, required []slot, bound slotSet) []slot {
	missing := slices.Clone(required)
	for _, l := range bindAll(body, bound) {
		missing = append(missing, l.inputs...)
	}
	missing = slices.DeleteFunc(missing, func(v slot) bool { return v == wildcard || bound[v] })
	for _, l := range body {
		for _, nested := range l.bodies {
			if len(missing) == 0 {
				missing = r.findUnbound(nested, l.args[min(1, len(l.args)):], bound)
			}
		}
	}
	return missing
}

// newUnboundError reports one of the missing variables, if it can one that is not
// merely waiting for another.
func (r *rule) newUnboundError(missing []slot, bound slotSet) *Error {
	assigned := make(slotSet, len(bound))
	for _, l := range flattenLiterals(r.body) {
		if l.name == "=" {
			assigned.add(l.operands[0].slot)
		}
	}
	missing = slices.DeleteFunc(missing, func(v slot) bool { return r.terms[v].Kind != syntax.Variable })
	unboundSlot := missing[max(0, slices.IndexFunc(missing, func(v slot) bool { return !assigned[v] }))]
	variable := r.terms[unboundSlot]

	var names []string
	for _, o := range r.variables {
		if bound[o.slot] {
			names = append(names, o.term.Text)
		}
	}
	hint := "it must be a whole argument of an atom that is not negated, or be set with ="
	if slices.ContainsFunc(r.clause.Body, func(l *syntax.Literal) bool { return l.Kind == syntax.Or }) {
		hint += ", in every alternative"
	}
	if len(r.clause.Body) == 0 {
		hint = "a fact holds values, and a symbol is written in quotes, as in " + syntax.Quote(variable.Text)
	}
	for _, l := range flattenLiterals(r.body) {
		switch {
		case !slices.Contains(l.inputs, unboundSlot):
		case l.kind == aggregateLiteral:
			hint = "it occurs both inside and outside the " + l.name + ", so an atom outside must give its values"
		case l.kind == atomLiteral:
			hint = "a negated atom binds nothing; bind it in another atom, or write _ for any value"
		}
	}
	return variable.At.Errorf("variable %s is not bound: %s%s", variable.Text, hint, spelling.FormatHint(variable.Text, names))
}
