package solver

import "github.com/tsad-dl/tsad-dl/facts"

// minRowsToMemoize is how many rows an aggregate must have visited for its
// result to be kept. Computing a smaller one again is as fast as looking it up.
const minRowsToMemoize = 16

// An aggregator folds the matches of an aggregate's body.
type aggregator struct {
	*planner
	literal *literal

	count int
	total facts.Number
	best  facts.Value
	seen  *facts.Relation // the matches so far, if those that repeat count once

	// Results by input, so that a group is folded once however often it is asked for.
	inputs  *facts.Relation
	results []aggregateResult
}

type aggregateResult struct {
	value  facts.Value
	exists bool // min, max and mean of nothing do not
}

func (p *planner) compileAggregate(l *literal, bound slotSet, next, onError step) step {
	a := &aggregator{planner: p, literal: l, inputs: facts.NewRelation("", len(l.inputs)), seen: facts.NewRelation("", len(l.distinctSlots))}
	p.ownedRelations = append(p.ownedRelations, a.inputs, a.seen)
	search := p.planBody(l.bodies[0], bound, a.newContinuation())
	key, output := make([]facts.Value, len(l.inputs)), l.args[0]
	return func() bool {
		var result aggregateResult
		if i := a.inputs.Find(p.gatherValues(key, l.inputs)...); i >= 0 {
			result = a.results[i]
		} else {
			start := p.visits
			a.count, a.total = 0, facts.Number{}
			a.seen.Clear()
			if search() {
				result = a.getResult()
			}
			if p.hasError() {
				return onError()
			}
			if p.visits-start >= minRowsToMemoize {
				a.inputs.Add(key...)
				a.results = append(a.results, result)
			}
		}
		if !result.exists || bound[output] && p.values[output] != result.value {
			return true
		}
		p.values[output] = result.value
		return next()
	}
}

// gatherValues fills row with the values of the slots.
func (p *planner) gatherValues(row []facts.Value, slots []slot) []facts.Value {
	for i, v := range slots {
		row[i] = p.values[v]
	}
	return row
}

func (a *aggregator) newContinuation() continuation {
	l := a.literal
	if l.name == "min" || l.name == "max" {
		isMin := l.name == "min"
		return continuation{required: l.args[1:], onMatch: func() bool {
			if v := a.values[l.args[1]]; a.count == 0 || a.db.Compare(v, a.best) < 0 == isMin {
				a.best = v
			}
			a.count++
			return true
		}}
	}
	match, add := make([]facts.Value, len(l.distinctSlots)), facts.FindOperator("+")
	return continuation{needsAllMatches: !l.countsDistinctMatches, required: l.distinctSlots, onMatch: func() bool {
		if l.countsDistinctMatches && !a.seen.Add(a.gatherValues(match, l.distinctSlots)...) {
			return true
		}
		if a.count++; l.args[1] == wildcard {
			return true
		}
		term, v := a.rule.terms[l.args[0]], a.values[l.args[1]]
		if !v.IsNumber() {
			a.recordError(term.At, "%s expects numbers, but found %s", l.name, a.toScalar(v))
			return false
		}
		var err error
		if a.total, err = add(a.total, a.db.AsNumber(v), false); err != nil {
			a.recordError(term.At, "%v", err)
		}
		return err == nil
	}}
}

func (a *aggregator) getResult() aggregateResult {
	switch name := a.literal.name; {
	case name == "count":
		return aggregateResult{a.internNumber(facts.IntNumber(int64(a.count))), true}
	case name == "sum":
		a.checkOverflow(a.total, a.literal.args[0])
		return aggregateResult{a.internNumber(a.total), true}
	case name == "mean" && a.count > 0:
		mean, err := facts.FindOperator("/")(a.total, facts.IntNumber(int64(a.count)), true)
		if err != nil {
			a.recordError(a.rule.terms[a.literal.args[0]].At, "%v", err)
		}
		return aggregateResult{a.internNumber(mean), true}
	}
	return aggregateResult{a.best, a.count > 0}
}
