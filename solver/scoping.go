package solver

import (
	"maps"
	"slices"

	"github.com/tsad-dl/tsad-dl/solver/internal/syntax"
)

// lowerAggregate lowers an aggregate and returns the slot of its result. Its
// variables are scoped as in Soufflé. One that also occurs outside is the outer
// one, and so groups the matches, with two exceptions. A variable of the target
// is always the aggregate's own. And one that only the body of a min or max
// binds is a witness: outside, it takes its values from the best matches.
func (s *scope) lowerAggregate(t *syntax.Term) slot {
	inner, boundInside := s.newNestedScope(), findGroundedNames(t.Body, s.bound)
	witnesses := map[string]slot{}
	makeLocal := func(name string) {
		if outer, visible := inner.slots[name]; visible && !s.bound[name] {
			witnesses[name] = outer
		}
		delete(inner.slots, name)
		delete(inner.bound, name)
	}
	isExtreme := t.Text == "min" || t.Text == "max"
	for _, v := range listVariables(false, t.Body...) {
		if isExtreme && boundInside[v.Text] && !s.bound[v.Text] {
			makeLocal(v.Text)
		}
	}
	for _, v := range listVariables(false, &syntax.Literal{Args: t.Args}) {
		others := maps.Clone(s.bound)
		if delete(others, v.Text); findGroundedNames(t.Body, others)[v.Text] {
			// Soufflé answers this with neither the outer variable nor the inner.
			isResult := slices.ContainsFunc(s.source.Args, func(side *syntax.Term) bool { return side.Kind == syntax.Variable && side.Text == v.Text })
			if s.bound[v.Text] && v != t.Args[0] && !isResult {
				syntax.Fail(v.At, "%s is bound both outside this %s and in its body, so its target is ambiguous; rename one, or set the target with = in the body", v.Text, t.Text)
			}
			makeLocal(v.Text)
		}
	}
	witnessScope := inner.newNestedScope()
	inner.isAggregated = true

	firstLocal := len(s.rule.terms)
	target := inner.lowerAggregated(t)
	l := &literal{kind: aggregateLiteral, isHelper: true, name: t.Text, args: []slot{s.newSlot(t), target}, bodies: [][]*literal{inner.body}}
	l.inputs = findSlotsBelow(firstLocal, inner.body, []*literal{l})
	if l.countsDistinctMatches = !isExtreme && ignoresWildcards(inner.body); l.countsDistinctMatches {
		l.distinctSlots = slices.DeleteFunc(append(slices.Sorted(maps.Values(inner.slots)), target), func(v slot) bool { return v < firstLocal })
	}
	s.addLiteral(l)

	if isExtreme && len(witnesses) > 0 {
		// With any other target, Soufflé does not confine witnesses to the best matches.
		_, isWitness := witnesses[t.Args[0].Text]
		if isWitness || !slices.ContainsFunc(inner.body, func(l *literal) bool { return l.bindsDirectly(target) }) {
			syntax.Fail(t.At, "%s can be a witness of this %s only if the target is another variable of its atoms, or one set to an aggregate; bind it in an atom outside, and compare with the result",
				slices.Min(slices.Collect(maps.Keys(witnesses))), t.Text)
		}
		maps.Copy(witnessScope.slots, witnesses)
		target := witnessScope.lowerAggregated(t)
		witnessScope.source = s.source
		witnessScope.addTest(&literal{name: "="}, newLeaf(target, t), newLeaf(l.args[0], t))
		for _, witnessing := range witnessScope.body {
			witnessing.isHelper, witnessing.source = true, s.source
		}
		s.body = append(s.body, witnessScope.body...)
	}
	return l.args[0]
}

// bindsDirectly reports whether l is an atom with v as an argument, or equates v with an aggregate.
func (l *literal) bindsDirectly(v slot) bool {
	if l.name != "=" {
		return l.isPositiveAtom() && slices.Contains(l.args, v)
	}
	a, b := l.operands[0], l.operands[1]
	return !l.isHelper && (a.slot == v && b.source.Kind == syntax.Aggregate || b.slot == v && a.source.Kind == syntax.Aggregate)
}

// lowerAggregated lowers an aggregate's body into s and returns its target.
func (s *scope) lowerAggregated(t *syntax.Term) slot {
	outer, target := s.source, &syntax.Literal{Args: t.Args}
	counted := &syntax.Literal{Args: []*syntax.Term{t}} // an aggregate uses all its variables
	if len(t.Body) > maxLiterals {
		syntax.Fail(t.At, "an aggregate may have at most %d conditions", maxLiterals)
	} else if i := findBindingDisjunction(counted, t.Body, s.bound); i >= 0 {
		syntax.Fail(t.Body[i].At, "inside an aggregate, a disjunction can only test variables that are bound beside it; move it into a relation of its own")
	}
	s.declareVariables(target)
	if s.lowerBody(removeDuplicates(t.Body)); len(t.Args) == 0 {
		return wildcard
	}
	s.source = outer
	return s.lowerArgument(t.Args[0])
}

// removeDuplicates drops an atom that is written twice, as Soufflé does before it counts.
func removeDuplicates(body []*syntax.Literal) []*syntax.Literal {
	seen := nameSet{}
	return slices.DeleteFunc(slices.Clone(body), func(l *syntax.Literal) bool {
		text := l.Format((*syntax.Term).String)
		repeated := seen[text]
		seen[text] = true
		return repeated
	})
}

// ignoresWildcards reports whether matches that differ only under a _ count
// once. Soufflé folds the rows of a lone atom, but first copies the named
// variables of any richer body into a relation, where such matches merge.
func ignoresWildcards(body []*literal) bool {
	atoms, isMaterialized, hasWildcard := 0, false, false
	for _, l := range body {
		isMaterialized = isMaterialized || l.kind == aggregateLiteral
		if !l.isPositiveAtom() {
			continue
		}
		atoms++
		hasWildcard = hasWildcard || slices.Contains(l.args, wildcard)
		seen := nameSet{}
		for _, v := range listVariables(true, l.source) {
			isMaterialized, seen[v.Text] = isMaterialized || seen[v.Text], true
		}
	}
	return hasWildcard && (isMaterialized || atoms > 1)
}
