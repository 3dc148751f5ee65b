package solver

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver/internal/syntax"
)

// A large join is split by the rows of its first atom. Workers run a wave of ranges, and only read;
// then the ranges' rows are added in order. So rows have the same numbers at any core count.
var visitsPerTask = 1 << 14 // tests lower it

const (
	tasksPerWorker   = 8       // in one wave
	maxValuesPerTask = 1 << 18 // bounds the memory of a wave
)

// errNeedsSerial stops a worker that would have to intern a value, handle an error or hold too many rows.
var errNeedsSerial = &Error{}

// A task is a range of the first atom's rows, and the head rows that it gives.
type task struct {
	window
	rows   []facts.Value
	visits int
	isDone bool
}

// runRanges runs the join on all rows of its first atom. It measures the work per row as it goes, to
// size the ranges and to leave a small join on one core.
func (f *fixpoint) runRanges(j *join) {
	if j.firstRows == nil {
		j.plan.run(window{})
		return
	}
	rest, rowCount, visits := *j.firstRows, j.rowCount/2, j.visits/2
	for rest.len() > 0 {
		rowsPerTask := max(1, min(4*rowCount+16, (rowCount+1)*visitsPerTask/(visits+1)))
		if j.isSerial || visits < 2*visitsPerTask || rest.len() < 2*rowsPerTask {
			before, w := f.visits, rest.takeFirst(rowsPerTask)
			j.plan.run(w)
			rowCount, visits = rowCount+w.len(), visits+f.visits-before
			continue
		}
		rowCount, visits = rowCount/2, visits/2 // recent rows count for more
		for _, t := range f.runWave(j, &rest, rowsPerTask) {
			if t.isDone {
				f.addRows(j, len(t.rows)/j.head.Arity(), t.rows)
			} else {
				j.isSerial = true
				j.plan.run(t.window)
			}
			rowCount, visits = rowCount+t.len(), visits+t.visits
		}
		f.checkLimits()
	}
	j.rowCount, j.visits = rowCount, visits
}

// runWave takes ranges from rest and runs them on all cores.
func (f *fixpoint) runWave(j *join, rest *window, rowsPerTask int) []task {
	if j.workers == nil {
		j.workers = make([]*joinPlan, runtime.GOMAXPROCS(0))
	}
	for _, c := range j.plan.cursors {
		c.prepareForReads()
	}
	tasks := f.tasks[:0]
	for len(tasks) < tasksPerWorker*len(j.workers) && rest.len() > 0 {
		tasks = slices.Grow(tasks, 1)[:len(tasks)+1] // keeps the buffers of earlier waves
		tasks[len(tasks)-1].window, tasks[len(tasks)-1].isDone = rest.takeFirst(rowsPerTask), false
	}
	var taken atomic.Int64
	var group sync.WaitGroup
	var compiling sync.Mutex
	for n := range j.workers {
		group.Go(func() {
			defer syntax.Catch(new(error)) // the task runs again on one core, which reports any error
			if j.workers[n] == nil {       // allocated here, its state shares no cache line with another's
				compiling.Lock()
				j.workers[n] = f.newWorker(j)
				compiling.Unlock()
			}
			w := j.workers[n]
			for i := int(taken.Add(1)) - 1; i < len(tasks); i = int(taken.Add(1)) - 1 {
				t, before := &tasks[i], w.visits
				w.output = t.rows[:0]
				w.run(t.window)
				t.rows, t.visits, t.isDone = w.output, w.visits-before, true
			}
		})
	}
	group.Wait()
	f.tasks = tasks
	return tasks
}

// newWorker compiles the join's plan again, with state of its own.
func (f *fixpoint) newWorker(j *join) *joinPlan {
	p := f.newJoinPlanner(j, f.newExecution(f.ctx))
	p.isWorker, p.activeRule, p.firstAtom, p.choices, p.adjacencies = true, j.rule, j.plan.firstAtom, j.plan.choices, f.adjacencies
	w := &joinPlan{planner: p}
	w.compile(j, func(_ int, rows []facts.Value) {
		if j.deltaTable != nil { // most rows of a recursive rule are known already
			rows = j.head.RemoveKnown(rows)
		}
		if w.output = append(w.output, rows...); len(w.output) > maxValuesPerTask {
			panic(errNeedsSerial)
		}
	})
	return w
}
