package solver

import (
	"context"
	"fmt"
	"regexp"

	"github.com/tsad-dl/tsad-dl/facts"
)

// checkInterval is how many rows are visited between two checks of the context
// and the memory in use.
const checkInterval = 1 << 13

// An execution is the state that the steps of running plans share. A limit or the end of the context
// stops it at once, by a panic with an *Error.
type execution struct {
	*Model
	ctx        context.Context
	activeRule *rule
	isWorker   bool // it runs concurrently, and so must not change the model

	// pendingError is about an expression without a value, such as 1/0. It ends the
	// execution only if the rest of its rule holds; see planner.compileErrorHandler.
	pendingError *evaluationError

	visits, nextCheck int // rows visited so far, and the count at which checkLimits is due
	derivedRowCount   int
	ownedRelations    []*facts.Relation
	valueBytes        int64 // the database's at the start
	adjacencies       map[string]func(key []facts.Value) []facts.Value
	patterns          map[string]*regexp.Regexp
}

func (m *Model) newExecution(ctx context.Context) *execution {
	return &execution{
		Model: m, ctx: ctx, valueBytes: m.db.ValueBytes(),
		adjacencies: map[string]func(key []facts.Value) []facts.Value{}, patterns: map[string]*regexp.Regexp{},
	}
}

func (x *execution) countVisit() {
	if x.visits++; x.visits > x.nextCheck {
		x.checkLimits()
	}
}

// checkLimits checks the context and the limit on memory.
func (x *execution) checkLimits() {
	x.nextCheck = x.visits + checkInterval
	if err := x.ctx.Err(); err != nil {
		x.stop(err, ": "+err.Error())
	}
	if x.byteCount+x.getUsedBytes() > x.options.MaxBytes {
		x.stopAtLimit(int(x.options.MaxBytes>>20), "MiB of memory")
	}
}

// getUsedBytes returns the memory that this execution has allocated.
func (x *execution) getUsedBytes() int64 {
	total := x.db.ValueBytes() - x.valueBytes
	for _, r := range x.ownedRelations {
		total += r.Bytes()
	}
	return total
}

func (x *execution) stopAtLimit(limit int, unit string) {
	x.stop(ErrLimit, fmt.Sprintf(" at the limit of %d %s", limit, unit))
}

func (x *execution) stop(cause error, suffix string) {
	clause := x.activeRule.clause
	where := "this rule for " + clause.Head.Name
	if clause.Head.Name == goalName {
		where = "this goal"
	} else if clause.Label != "" {
		where += " (" + clause.Label + ")"
	}
	err := clause.At.Errorf("stopped in %s%s", where, suffix)
	err.Err = cause
	panic(err)
}

func (x *execution) hasError() bool { return x.pendingError != nil }
