package solver

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/facts"
)

// A step finds each match of one literal and calls the next step for it. It
// returns false to stop the search.
type step func() bool

// A continuation is the end of a chain of steps.
type continuation struct {
	onMatch         step
	required        []slot // the slots that onMatch reads
	needsAllMatches bool   // onMatch must see every match, even those that agree on required
	// trace, if set, makes a step to put before each literal's. It is called in
	// the order of the plan, with the slots that are bound at that point.
	trace func(l *literal, bound slotSet) func()
}

// A planner compiles the literals of one rule to steps.
type planner struct {
	*execution
	rule    *rule
	values  []facts.Value // by slot: its value in the current match
	matched []int         // by literal: the row or branch of the current match
	sources []atomSource  // by literal
	cursors []*cursor

	firstAtom   *literal // an atom to scan first
	isProof     bool     // try the newest rows first, and treat an error as a mismatch
	choices     []int    // of chooseLiteral. A worker repeats them, whatever the sizes are by then
	maxGrowth   int      // rows that the stratum may gain while this plan is in use
	choiceCount int
	estimates   map[string]float64
}

// An atomSource is the rows that an atom reads.
type atomSource struct {
	table  *table
	window *window
}

func (x *execution) newPlanner(r *rule) *planner {
	p := &planner{
		execution: x,
		rule:      r,
		values:    make([]facts.Value, len(r.terms)),
		matched:   make([]int, r.literalCount),
		sources:   make([]atomSource, r.literalCount),
		estimates: map[string]float64{},
	}
	for _, c := range r.constants {
		p.values[c.slot] = x.intern(c.value)
	}
	for _, l := range listAtoms(r.body) {
		if t := x.tables[l.name]; t != nil {
			p.sources[l.id] = atomSource{t, &window{0, t.Len()}}
		}
	}
	return p
}

// planBody compiles the literals that can run, given the bound slots, in the order
// with the least estimated cost.
func (p *planner) planBody(body []*literal, bound slotSet, g continuation) step {
	if !g.needsAllMatches && len(g.required) > 0 && bound.hasAll(g.required) && len(body) > 0 {
		hasMatch := p.compileExists(body, bound) // the rest only decides whether there is a match
		return func() bool {
			if hasMatch() {
				return g.onMatch()
			}
			return !p.hasError()
		}
	}
	if p.choiceCount++; p.choiceCount > len(p.choices) {
		p.choices = append(p.choices, p.chooseLiteral(body, bound))
	}
	i := p.choices[p.choiceCount-1]
	if i < 0 {
		return g.onMatch
	}
	if j := p.findVariableJoin(body[i], body, bound); j != nil {
		return p.planVariableJoin(j, body, bound, g)
	}
	l, rest, after := body[i], slices.Concat(body[:i], body[i+1:]), slices.Clone(bound)
	l.bind(after)
	var trace func()
	if g.trace != nil {
		trace = g.trace(l, bound)
	}
	next, onError := p.planBody(rest, after, g), p.compileErrorHandler(rest, bound)
	var run step
	switch l.kind {
	case atomLiteral:
		run = p.compileAtom(l, bound, next, !g.needsAllMatches && !bindsUsedSlot(l.args, bound, rest, g.required))
	case testLiteral:
		run = p.compileTest(l, bound, next, onError)
	case aggregateLiteral:
		run = p.compileAggregate(l, bound, next, onError)
	case orLiteral:
		run = p.compileOr(l, bound, next, onError)
	}
	if trace == nil {
		return run
	}
	return func() bool {
		trace()
		return run()
	}
}

// compileExists compiles a search for one match. After false, the caller must check hasError.
func (p *planner) compileExists(body []*literal, bound slotSet) func() bool {
	search := p.planBody(body, bound, continuation{onMatch: func() bool { return false }})
	return func() bool { return !search() && !p.hasError() }
}

// compileErrorHandler returns what a step does when it has failed. An error counts only if
// the literals still to run, as far as they can without the missing value, have
// a match. So X != 0 guards 1/X wherever either is written or planned.
func (p *planner) compileErrorHandler(rest []*literal, bound slotSet) step {
	var hasMatch func() bool
	return func() bool {
		pendingError := p.pendingError
		if p.isWorker {
			panic(errNeedsSerial)
		}
		if p.pendingError = nil; p.isProof {
			return true
		}
		if hasMatch == nil {
			hasMatch = p.compileExists(rest, bound)
		}
		if hasMatch() || p.pendingError != nil {
			p.pendingError = pendingError
		}
		return !p.hasError()
	}
}

// bindsUsedSlot reports whether any of args is unbound, and is used afterwards.
func bindsUsedSlot(args []slot, bound slotSet, rest []*literal, required []slot) bool {
	return slices.ContainsFunc(args, func(v slot) bool {
		uses := func(l *literal) bool { return slices.Contains(l.args, v) || slices.Contains(l.inputs, v) }
		return v != wildcard && !bound[v] && (slices.Contains(required, v) || slices.ContainsFunc(rest, uses))
	})
}
