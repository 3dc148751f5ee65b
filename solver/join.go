package solver

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/facts"
)

// A columnSlot pairs a column of an atom with a slot.
type columnSlot struct {
	column int
	slot   slot
}

// A cursor matches the rows of one atom.
type cursor struct {
	*planner
	rows       *facts.Relation
	window     *window
	matchedRow *int
	next       step

	keySlots          []slot
	key               []facts.Value
	index             *facts.Index
	bindings          []columnSlot // columns that give a slot its value
	checks            []columnSlot // columns that must equal a slot, after the bindings
	stopsAtFirstMatch bool
}

// compileAtom compiles an atom. If stopsAtFirstMatch is set, next is called for its first match only.
func (p *planner) compileAtom(l *literal, bound slotSet, next step, stopsAtFirstMatch bool) step {
	source := p.sources[l.id]
	c := &cursor{planner: p, rows: source.table.Relation, window: source.window, matchedRow: &p.matched[l.id], next: next, stopsAtFirstMatch: stopsAtFirstMatch}
	p.cursors = append(p.cursors, c)
	var keyColumns []int
	for column, v := range l.args {
		switch {
		case v == wildcard:
		case bound[v] && l != p.firstAtom:
			keyColumns, c.keySlots = append(keyColumns, column), append(c.keySlots, v)
		case bound[v] || slices.Contains(l.args[:column], v):
			c.checks = append(c.checks, columnSlot{column, v})
		default:
			c.bindings = append(c.bindings, columnSlot{column, v})
		}
	}
	c.key = make([]facts.Value, len(keyColumns))
	search := c.scanRows
	switch len(keyColumns) {
	case 0:
	case len(l.args):
		search = c.probeRow
	default:
		c.index, search = c.rows.Index(keyColumns...), c.searchIndex
	}
	if !l.isNegated {
		return search
	}
	c.next = func() bool { return false }
	return func() bool { return !search() || next() }
}

// scanRows tries every row of the window.
func (c *cursor) scanRows() bool {
	i, end, stride := c.window.start, c.window.end, 1
	if c.isProof {
		i, end, stride = end-1, i-1, -1
	}
	for ; i != end; i += stride {
		c.countVisit()
		if c.matchRow(i) {
			if more := c.next(); !more || c.stopsAtFirstMatch {
				return more
			}
		}
	}
	return true
}

// searchIndex tries the rows that the index has for the bound columns.
func (c *cursor) searchIndex() bool {
	index, w := c.index, *c.window
	index.ExtendTo(w.end)
	for i := index.FindLast(c.gatherValues(c.key, c.keySlots)); i >= w.start; i = index.FindPrevious(i) {
		c.countVisit()
		if i < w.end && c.matchRow(i) {
			if more := c.next(); !more || c.stopsAtFirstMatch {
				return more
			}
		}
	}
	return true
}

// probeRow tests for the one row that the bound columns give.
func (c *cursor) probeRow() bool { return !c.findRow() || c.next() }

// findRow reports whether the window has the row. It gets the row's number only if needed, since a bitmap has none.
func (c *cursor) findRow() bool {
	if key := c.gatherValues(c.key, c.keySlots); !c.isProof && c.window.len() == c.rows.Len() {
		return c.rows.Has(key...)
	}
	*c.matchedRow = c.rows.Find(c.key...)
	return c.window.start <= *c.matchedRow && *c.matchedRow < c.window.end
}

// prepareForReads builds what a search would build on first use.
func (c *cursor) prepareForReads() {
	if c.index != nil {
		c.index.ExtendTo(c.window.end)
	} else if len(c.key) > 0 {
		c.findRow()
	}
}

func (c *cursor) matchRow(i int) bool {
	row, values := c.rows.Row(i), c.values
	for _, b := range c.bindings {
		values[b.slot] = row[b.column]
	}
	for _, b := range c.checks {
		if values[b.slot] != row[b.column] {
			return false
		}
	}
	*c.matchedRow = i
	return true
}

// compileOr compiles a disjunction that binds nothing.
func (p *planner) compileOr(l *literal, bound slotSet, next, onError step) step {
	branches := make([]func() bool, len(l.bodies))
	for i, body := range l.bodies {
		branches[i] = p.compileExists(body, bound)
	}
	return func() bool {
		for i, hasMatch := range branches {
			if hasMatch() {
				p.matched[l.id] = i
				return next()
			}
			if p.hasError() && !onError() {
				return false
			}
		}
		return true
	}
}
