package queries

import (
	"cmp"
	"slices"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver"
)

// A derivation is one step of a proof: a clause, and the facts that met its body.
// It has no clause if the fact was supplied.
type derivation struct {
	clause   *solver.Clause
	premises []solver.Fact
}

// A derivationSelector picks one shortest derivation for each row of a relation.
//
// Among equally short ones it picks the one that a breadth-first walk finds first. Rows are queued
// by height, then by the rank of their parent (the premise in the same relation), then by the
// clause and the input row behind their other premise. For taint this names the same neighbor
// as the specification's reference implementation does.
type derivationSelector struct {
	*chainBuilder
	relation *facts.Relation
	// All three are indexed by row number. The parent of a root is -1.
	chosen       []derivation
	parent, rank []int
	// queued is the number of rows that have a rank.
	queued int
}

// chooseDerivations takes time in proportion to the derivations of least height. The result is
// indexed by row number, and a row comes after the rows that its derivation uses.
func (c *chainBuilder) chooseDerivations(relation *facts.Relation) []derivation {
	n := relation.Len()
	s := derivationSelector{chainBuilder: c, relation: relation, chosen: make([]derivation, n), parent: make([]int, n), rank: make([]int, n)}
	for row, level := 0, 0; row < n && c.err == nil; row++ {
		// Only its own derivations tell that a row starts a level, and so that the last is complete.
		if height, candidateCount := s.chooseDerivation(row); height != level {
			level = height
			if s.enqueueLevel(row); candidateCount > 1 {
				s.chooseDerivation(row)
			}
		}
	}
	return s.chosen
}

// chooseDerivation records the derivation of a row whose parent is first in the queue.
func (c *derivationSelector) chooseDerivation(row int) (height, candidateCount int) {
	c.parent[row] = -1
	fact := solver.Fact{Relation: c.relation.Name(), Values: c.relation.Row(row)}
	height, err := c.model.Derivations(c.ctx, fact, func(clause *solver.Clause, premises []solver.Fact) {
		parent := findParentRow(c.relation, premises)
		if candidateCount++; candidateCount == 1 || c.getQueueIndex(parent) < c.getQueueIndex(c.parent[row]) {
			c.chosen[row], c.parent[row] = derivation{clause, slices.Clone(premises)}, parent
		}
	})
	c.err = cmp.Or(c.err, err)
	return height, candidateCount
}

// findParentRow returns the row number of the premise that is in relation, or -1.
func findParentRow(relation *facts.Relation, premises []solver.Fact) int {
	for _, premise := range premises {
		if premise.Relation == relation.Name() {
			return relation.Find(premise.Values...)
		}
	}
	return -1
}

func (c *derivationSelector) getQueueIndex(row int) int {
	if row < 0 {
		return -1
	}
	return c.rank[row]
}

// enqueueLevel gives a rank to each row before end that has none.
func (c *derivationSelector) enqueueLevel(end int) {
	type entry struct{ parent, line, input, row int }
	level := make([]entry, end-c.queued)
	for i := range level {
		e := &level[i]
		e.row = c.queued + i
		if e.parent = c.getQueueIndex(c.parent[e.row]); len(level) > 1 {
			e.line, e.input = c.findOrigin(c.chosen[e.row])
		}
	}
	slices.SortFunc(level, func(a, b entry) int { return cmp.Or(a.parent-b.parent, a.line-b.line, a.input-b.input, a.row-b.row) })
	for _, e := range level {
		c.rank[e.row] = c.queued
		c.queued++
	}
}

// findOrigin returns the line of the clause, and the number of the input row, behind the last premise
// of a derivation.
func (c *chainBuilder) findOrigin(d derivation) (line, input int) {
	if len(d.premises) > 0 {
		if inner := c.findFirstDerivation(d.premises[len(d.premises)-1]); inner.clause != nil {
			d = inner
		}
	}
	if len(d.premises) == 0 {
		return 0, 0
	}
	last := d.premises[len(d.premises)-1]
	return d.clause.Pos.Line, c.getRelation(last.Relation).Find(last.Values...)
}

// findFirstDerivation returns a shortest derivation of one fact, by the first clause that has one.
func (c *chainBuilder) findFirstDerivation(fact solver.Fact) (first derivation) {
	_, err := c.model.Derivations(c.ctx, fact, func(clause *solver.Clause, premises []solver.Fact) {
		if first.clause == nil {
			first = derivation{clause, slices.Clone(premises)}
		}
	})
	c.err = cmp.Or(c.err, err)
	return first
}
