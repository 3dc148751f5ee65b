package solver

import (
	"cmp"
	"context"
	"runtime"
	"slices"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver/internal/syntax"
)

// A window is the rows from start up to, but without, end.
type window struct{ start, end int }

func (w window) len() int { return w.end - w.start }

// takeFirst removes and returns the first rows, at most count.
func (w *window) takeFirst(count int) window {
	taken := window{w.start, min(w.start+count, w.end)}
	w.start = taken.end
	return taken
}

// A table is a relation's rows, and the rounds that derived them.
type table struct {
	*facts.Relation
	spans        []roundSpan // rows before the first were supplied
	derivedRows  int
	derivedBytes int64

	// While its stratum is solved:
	old, delta, all window  // before the last round; of the last round; both
	readers         []*join // the joins that read delta
	isChanged       bool    // this round has added rows
}

// A join is one way to run a rule in a round. A recursive rule has one for each
// atom of its own stratum: that atom reads the last round's rows, those written
// before it read older rows, and those after it read both. So each combination
// of rows is tried once.
type join struct {
	rule           *rule
	head           *table
	recursiveAtoms []*literal
	deltaIndex     int    // in recursiveAtoms
	deltaTable     *table // the table of that atom

	plan                      *joinPlan
	firstRows                 *window // the rows of the plan's first atom, if it can run on a part of them
	workers                   []*joinPlan
	isDistinct                bool // each match gives a new row, since the head has all variables of the atoms
	isSerial                  bool
	plannedSize, plannedDelta int // the stratum's rows, and the new ones in deltaTable
	rowCount, visits          int // recent rows of the first atom, and the work that they took
}

// isStale reports whether the sizes that the join was planned for have changed fourfold.
func (j *join) isStale(size int) bool {
	if len(j.rule.body) < 3 { // there is nothing to choose
		return false
	}
	delta := j.deltaTable.delta.len()
	return size > j.plannedSize+j.plan.maxGrowth || max(delta, j.plannedDelta) >= max(minLargeDelta, 4*min(delta, j.plannedDelta))
}

// A fixpoint solves one stratum.
type fixpoint struct {
	*execution
	recursiveTables map[string]*table
	changedTables   []*table // in this round
	rowCount        int      // rows in recursiveTables
	tasks           []task
}

// solve computes the relations together, after all else that they read.
func (m *Model) solve(ctx context.Context, relations []*relation) {
	for _, r := range relations {
		for _, read := range r.reads { // empty for those of a demand, which has completed them itself
			if read.stratum != r.stratum {
				m.getTable(ctx, read.name)
			}
		}
	}
	f := &fixpoint{execution: m.newExecution(ctx), recursiveTables: map[string]*table{}}
	var active []*table
	for _, r := range relations {
		supplied := m.getSuppliedRows(r)
		t := &table{Relation: supplied.Clone(), delta: window{0, supplied.Len()}, all: window{0, supplied.Len()}}
		f.recursiveTables[r.name], f.rowCount, active = t, f.rowCount+t.Len(), append(active, t)
		f.ownedRelations = append(f.ownedRelations, t.Relation)
	}
	for _, r := range relations {
		for _, rule := range r.rules {
			f.addRule(rule, f.recursiveTables[r.name])
		}
	}
	for round := 1; len(active) > 0; round++ {
		for _, t := range active {
			for _, j := range t.readers {
				if t.delta.len() > 0 {
					f.runJoin(j, round)
				}
			}
		}
		active = f.startNextRound(active)
	}
	f.recursiveTables[relations[0].name].derivedBytes = f.getUsedBytes()
	for name, t := range f.recursiveTables {
		t.ReleaseIndexes()
		t.readers, m.tables[name] = nil, t
		m.byteCount += t.derivedBytes
	}
	m.rowCount += f.derivedRowCount
}

// addRule registers a recursive rule's joins with the tables that they read. It runs a rule that needs
// no row of the stratum; a disjunction that stayed whole may hold without any of its atoms.
func (f *fixpoint) addRule(r *rule, head *table) {
	j := join{rule: r, head: head, deltaIndex: -1}
	j.recursiveAtoms = slices.DeleteFunc(listAtoms(r.body), func(l *literal) bool { return f.recursiveTables[l.name] == nil })
	for i, l := range j.recursiveAtoms {
		variant, t := j, f.recursiveTables[l.name]
		variant.deltaIndex, variant.deltaTable, t.readers = i, t, append(t.readers, &variant)
	}
	if !slices.ContainsFunc(j.recursiveAtoms, func(l *literal) bool { return slices.Contains(r.body, l) }) {
		f.runJoin(&j, 1)
	}
}

// startNextRound makes the rows of this round visible, and returns the tables that have any.
func (f *fixpoint) startNextRound(active []*table) []*table {
	for _, t := range active {
		t.old, t.delta = t.all, window{}
	}
	for _, t := range f.changedTables {
		t.delta, t.all, t.isChanged = window{t.all.end, t.Len()}, window{0, t.Len()}, false
	}
	active, f.changedTables = f.changedTables, active[:0]
	return active
}

// runJoin runs a join in the numbered round.
func (f *fixpoint) runJoin(j *join, round int) {
	if f.activeRule = j.rule; j.plan == nil || j.isStale(f.rowCount) {
		f.checkLimits()
		f.planJoin(j)
	}
	t, before := j.head, j.head.Len()
	if f.runRanges(j); t.Len() > before && !t.isChanged {
		t.isChanged, f.changedTables = true, append(f.changedTables, t)
		t.startRound(round, before)
		if round > f.options.MaxRounds {
			f.stopAtLimit(f.options.MaxRounds, "rounds")
		}
	}
}

func (f *fixpoint) newJoinPlanner(j *join, x *execution) *planner {
	p := x.newPlanner(j.rule)
	for i, l := range j.recursiveAtoms {
		t := f.recursiveTables[l.name]
		windows := [...]*window{&t.old, &t.delta, &t.all}
		p.sources[l.id] = atomSource{t, windows[1+cmp.Compare(i, j.deltaIndex)]}
	}
	return p
}

func (f *fixpoint) planJoin(j *join) {
	p, r := f.newJoinPlanner(j, f.execution), j.rule
	if p.maxGrowth = 3*f.rowCount + 64; j.deltaTable != nil {
		j.plannedDelta = j.deltaTable.delta.len()
		p.chooseFirstAtom(j.recursiveAtoms[j.deltaIndex])
	} else {
		p.chooseScannedAtom()
	}
	j.plan, j.plannedSize, j.firstRows, j.workers, j.isSerial = &joinPlan{planner: p}, f.rowCount, nil, nil, runtime.GOMAXPROCS(0) == 1 || len(r.body) == 1
	j.isDistinct = len(j.recursiveAtoms) == 0 && j.head.Len() == 0 && !slices.ContainsFunc(r.body, func(l *literal) bool {
		return l.isPositiveAtom() && slices.ContainsFunc(l.args, func(v slot) bool { return v == wildcard || !r.isConstant(v) && !slices.Contains(r.head, v) })
	})
	// Each range would repeat a search that one match ends.
	if i := slices.Index(r.body, p.firstAtom); i >= 0 && !r.getConstantSlots().hasAll(r.head) &&
		bindsUsedSlot(p.firstAtom.args, r.getConstantSlots(), slices.Concat(r.body[:i], r.body[i+1:]), r.head) {
		j.firstRows = p.sources[p.firstAtom.id].window
	}
	j.plan.compile(j, func(count int, rows []facts.Value) { f.addRows(j, count, rows) })
}

// A joinPlan is a compiled join, with the state of one core.
type joinPlan struct {
	*planner
	run    func(firstRange window)
	output []facts.Value // a worker's rows
}

// compile makes run, which passes head rows to emit in batches, since adding them together is faster.
func (w *joinPlan) compile(j *join, emit func(count int, rows []facts.Value)) {
	const batchSize = 512
	firstRange := &window{}
	if j.firstRows != nil {
		*firstRange, w.sources[w.firstAtom.id].window = *j.firstRows, firstRange
	}
	var batch []facts.Value
	count, values, head := 0, w.values, j.rule.head
	flush := func() {
		emit(count, batch)
		batch, count = batch[:0], 0
	}
	search := w.planBody(j.rule.body, j.rule.getConstantSlots(), continuation{required: head, onMatch: func() bool {
		for _, v := range head {
			batch = append(batch, values[v])
		}
		if count++; count == batchSize {
			flush()
		}
		return true
	}})
	w.run = func(rows window) {
		if *firstRange = rows; !search() {
			syntax.Fail(w.pendingError.at, w.pendingError.format, w.pendingError.args...)
		}
		flush()
	}
}

func (f *fixpoint) addRows(j *join, count int, rows []facts.Value) {
	t, before := j.head, j.head.Len()
	if j.isDistinct {
		t.AddNew(count, rows)
	} else {
		t.AddAll(count, rows)
	}
	added := t.Len() - before
	t.derivedRows, f.rowCount = t.derivedRows+added, f.rowCount+added
	if f.derivedRowCount += added; f.Model.rowCount+f.derivedRowCount > f.options.MaxRows {
		f.stopAtLimit(f.options.MaxRows, "rows")
	}
}
