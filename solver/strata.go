package solver

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts/scc"
	"github.com/tsad-dl/tsad-dl/solver/internal/syntax"
)

// A stratum is a set of relations that all depend on each other.
type stratum struct {
	relations []*relation
	index     int // greater than that of any stratum that it reads
}

// stratify finds the strata, and checks that whatever
// is negated or aggregated can be complete before it is read.
func (p *Program) stratify() {
	components, _ := scc.Find(len(p.relationList), func(index int) (reads []int) {
		for _, read := range p.relationList[index].reads {
			reads = append(reads, read.index)
		}
		return reads
	})
	for i, component := range components {
		s := &stratum{index: i}
		for _, index := range component {
			p.relationList[index].stratum, s.relations = s, append(s.relations, p.relationList[index])
		}
	}
	for _, r := range p.rules {
		head := p.relations[r.clause.Head.Name]
		for _, l := range listAtoms(r.body) {
			switch read := p.relations[l.name]; {
			case read.stratum != head.stratum:
			case l.isAggregated:
				syntax.Fail(l.source.At, "the program cannot be stratified: %s aggregates over %s", head.name, describePath(read, head))
			case l.isNegated:
				syntax.Fail(l.source.At, "the program cannot be stratified: %s negates %s", head.name, describePath(read, head))
			}
		}
	}
}

// describePath names a shortest chain of dependencies between two relations.
func describePath(from, to *relation) string {
	if from == to {
		return "itself"
	}
	previous := map[*relation]*relation{from: nil}
	for queue := []*relation{from}; previous[to] == nil; queue = queue[1:] {
		for _, read := range queue[0].reads {
			if _, seen := previous[read]; !seen {
				previous[read], queue = queue[0], append(queue, read)
			}
		}
	}
	var names []string
	for r := to; r != nil; r = previous[r] {
		names = append(names, r.name)
	}
	slices.Reverse(names)
	if len(names) > 8 {
		return fmt.Sprintf("%s, which depends on %s through %s and %d more", from.name, to.name, names[1], len(names)-3)
	}
	return strings.Join(names, ", which depends on ")
}
