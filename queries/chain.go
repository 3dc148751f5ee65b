package queries

import (
	"cmp"
	"context"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver"
)

// A link is one step of a chain, before it becomes a Step.
type link struct {
	file facts.Value
	// relation is what the step proves of file, by clause, and inputFact is its premise among the inputs.
	relation  string
	clause    *solver.Clause
	inputFact solver.Fact
	// next is nil in the last link, which is every link's root.
	next, root *link
	// writtenObject is kept at the root of stale chains, since each of their steps names it.
	writtenObject string
}

// A chainBuilder turns proofs into links, a whole relation at a time. It keeps its first error, after
// which its results are incomplete.
type chainBuilder struct {
	ctx   context.Context
	model *solver.Model
	err   error
	// chains has, for each relation, the first link of each row's chain.
	chains map[string][]*link
}

func (c *chainBuilder) getRelation(name string) *facts.Relation {
	relation, err := c.model.Relation(c.ctx, name)
	if c.err = cmp.Or(c.err, err); err != nil {
		return facts.NewRelation(name, 0)
	}
	return relation
}

func (c *chainBuilder) getLinks(name string) []*link {
	if c.chains[name] == nil {
		relation := c.getRelation(name)
		c.chains[name] = make([]*link, relation.Len())
		for row, derivation := range c.chooseDerivations(relation) {
			c.chains[name][row] = c.newLink(name, relation.Row(row)[0], derivation)
		}
	}
	return c.chains[name]
}

// getChain returns the chain that proves name(file), or nil if there is none yet.
func (c *chainBuilder) getChain(name string, file facts.Value) *link {
	if row := c.getRelation(name).Find(file); row >= 0 {
		return c.getLinks(name)[row]
	}
	return nil
}

// newLink returns the chain that starts with one derivation of relation(file).
func (c *chainBuilder) newLink(relation string, file facts.Value, d derivation) *link {
	l := &link{file: file, relation: relation, clause: d.clause}
	var write solver.Fact // at the read that makes a fold stale
	for _, premise := range d.premises {
		switch {
		case len(premise.Values) == 1 && c.model.Program().Defines(premise.Relation) && l.next == nil:
			if l.next = c.getChain(premise.Relation, premise.Values[0]); premise.Values[0] == file && l.next != nil {
				return l.next
			}
		case premise.Relation == "writes":
			write = premise
		case l.inputFact.Relation == "":
			l.inputFact = premise
		}
	}
	switch {
	case write.Relation != "":
		l.next = &link{file: write.Values[0], inputFact: write}
		l.next.root = l.next
	case l.inputFact.Relation == "tentative":
		// F-Seed only copies J2's verdict, whose reasons are in unfoldable.
		if reasons := c.getChain("unfoldable", file); reasons != nil {
			return reasons
		}
	case l.inputFact.Relation == "succ":
		if edge := c.findFirstDerivation(l.inputFact); len(edge.premises) > 0 {
			l.clause, l.inputFact = edge.clause, edge.premises[len(edge.premises)-1]
		}
	}
	if l.root = l; l.next != nil {
		l.root = l.next.root
	}
	return l
}
