package solver

import (
	"fmt"
	"math"
	"slices"

	"github.com/tsad-dl/tsad-dl/facts"
)

// minLargeDelta is the number of new rows from which a round is worth planning again.
const minLargeDelta = 4096

// chooseLiteral returns the index of the literal to run next, or -1 if none can. What
// only filters comes first, then what computes, then the atom with the fewest
// matches. Among equals the written order decides.
func (p *planner) chooseLiteral(body []*literal, bound slotSet) int {
	if i := slices.Index(body, p.firstAtom); i >= 0 {
		return i
	}
	const comparing, probing, computing, joining = 0, 1, 2, 3
	best, bestRank := -1, math.MaxInt
	for i, l := range body {
		rank := computing
		switch {
		case !l.isReady(bound):
			continue
		case l.kind == testLiteral && bound.hasAll(l.inputs):
			rank = comparing
		case l.kind == atomLiteral && bound.hasAll(l.args):
			rank = probing
		case l.kind == atomLiteral:
			rank = joining
		}
		if rank < bestRank {
			best, bestRank = i, rank
		}
	}
	for i := best + 1; bestRank == joining && i < len(body); i++ {
		// Estimates are rough, so a later atom has to be clearly better.
		if body[i].isPositiveAtom() && 1.25*p.estimateJoinCost(body[i], bound) < p.estimateJoinCost(body[best], bound) {
			best = i
		}
	}
	return best
}

// estimateJoinCost ranks an atom as the next to join. One that shares no variable with
// what is bound repeats all its matches every time, whereas a lookup hits the
// frequent keys that inflate its estimate only now and then.
func (p *planner) estimateJoinCost(l *literal, bound slotSet) float64 {
	matches := p.estimateMatches(l, bound)
	if slices.ContainsFunc(l.args, func(v slot) bool { return v != wildcard && bound[v] && !p.rule.isConstant(v) }) {
		return matches
	}
	if p.tables[l.name] != p.sources[l.id].table { // it can grow this much before the join is planned again
		matches += float64(p.maxGrowth)
	}
	return matches * matches
}

// chooseFirstAtom decides whether a recursive join starts with the last round's
// rows. It does, unless they are so many that another start is clearly cheaper.
func (p *planner) chooseFirstAtom(delta *literal) {
	p.firstAtom = delta
	if p.sources[delta.id].window.len() < minLargeDelta || len(p.rule.body) < 3 || len(p.rule.body) > 16 {
		return
	}
	best, least := delta, p.estimatePlanCost()/2
	for _, l := range p.rule.body {
		if p.firstAtom = l; l != delta && l.isPositiveAtom() && float64(p.sources[l.id].window.len()) < least {
			if cost := p.estimatePlanCost(); cost < least {
				best, least = l, cost
			}
		}
	}
	p.firstAtom = best
}

// chooseScannedAtom makes the first atom of a rule a scan, which can be split among cores, unless
// its constants select so few rows that an index is better.
func (p *planner) chooseScannedAtom() {
	body, bound := p.rule.body, p.rule.getConstantSlots()
	if i := p.chooseLiteral(body, bound); i >= 0 && body[i].isPositiveAtom() && !bound.hasAll(body[i].args) &&
		16*p.estimateMatches(body[i], bound) >= float64(p.sources[body[i].id].window.len()) {
		p.firstAtom = body[i]
	}
}

// estimatePlanCost estimates how many searches and rows the rule's body takes.
func (p *planner) estimatePlanCost() (total float64) {
	body, bound, partial := slices.Clone(p.rule.body), p.rule.getConstantSlots(), 1.0
	for len(body) > 0 {
		i := p.chooseLiteral(body, bound)
		if total += partial; body[i].isPositiveAtom() && !bound.hasAll(body[i].args) {
			partial *= p.estimateMatches(body[i], bound)
			total += partial
		}
		body[i].bind(bound)
		body = slices.Delete(body, i, i+1)
	}
	return total
}

// estimateMatches estimates how many rows the atom matches each time it runs.
func (p *planner) estimateMatches(l *literal, bound slotSet) float64 {
	columns, _ := l.getBoundArgs(bound)
	rows, visible := p.sources[l.id].table.Relation, float64(p.sources[l.id].window.len())
	switch {
	case columns == nil:
		return visible + 1
	case rows.Len() < 2:
		return visible / 2
	}
	key := fmt.Sprint(l.id, columns)
	if _, known := p.estimates[key]; !known {
		fixed, _ := l.getBoundArgs(p.rule.getConstantSlots())
		varying := slices.DeleteFunc(columns, func(column int) bool { return slices.Contains(fixed, column) })
		p.estimates[key] = rows.EstimateMatches(varying, func(row []facts.Value) bool {
			return !slices.ContainsFunc(fixed, func(column int) bool { return row[column] != p.values[l.args[column]] })
		})
	}
	return p.estimates[key] * visible / float64(rows.Len())
}
