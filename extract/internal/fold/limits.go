package fold

import (
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// The bounds of F-Depth. There is none on the length of an import chain.
const (
	MaxCallDepth           = 200
	MaxInterpretationDepth = 32
)

// The limits of X-Limit.
const (
	// MaxSteps bounds the work for one file. A step evaluates an expression or copies a part of a value.
	MaxSteps = 10_000_000
	// MaxNesting bounds the expressions in progress at once, across consts and calls.
	MaxNesting = 100_000
	// MaxValueSize bounds, in bytes, a value as it is written out, and a file's exports together.
	MaxValueSize = 64 << 20
	// MaxValueDepth bounds the containers around any part of a value.
	MaxValueDepth = 20_000
)

// What other work costs in steps. Time and memory then both stay in proportion to the steps.
const (
	bytesPerStep     = 32
	stepsPerProperty = 3
	stepsPerEngine   = 20
	stepsPerPoll     = 1 << 16
)

// A budget is the work done for one file. No file's work counts against another's.
type budget struct {
	steps, nesting, nextPoll int
	reported                 bool
	calls                    map[callKey]*memoizedCall
}

func (st *state) chargeSteps(steps int) {
	if st.budget.steps += steps; st.budget.steps > st.budget.nextPoll {
		st.pollContext()
	}
}

func (st *state) pollContext() {
	if st.budget.nextPoll = st.budget.steps + stepsPerPoll; st.ctx.Err() != nil {
		st.budget.steps += MaxSteps
	}
}

func (st *state) isBudgetExhausted() bool {
	return st.budget.steps > MaxSteps || st.budget.nesting > MaxNesting
}

// rejectOverBudget ends the evaluation of the current module. Its log records the failure once, and every const that
// is cut short keeps the failure for later readers.
func (st *state) rejectOverBudget(n syntax.Node) js.Value {
	if st.budget.reported && (st.log.isModuleLog || len(st.log.failures) > 0) {
		return unknown{}
	}
	st.budget.reported = st.budget.reported || st.log.isModuleLog
	message := diagnostic.Sprintf("folding this file takes more than %d steps", MaxSteps)
	if st.budget.nesting > MaxNesting {
		message = diagnostic.Sprintf("evaluation nests more than %d deep", MaxNesting)
		st.budget.steps += MaxSteps
	}
	return st.fail(n, diagnosticText{XLimit, message, "Compute less here, or split the file"})
}

// checkValueSize returns v, the value of n, unless it would be too large to write out.
func (st *state) checkValueSize(n syntax.Node, v js.Value) js.Value {
	switch summary := js.Summarize(v); {
	case summary.Size > MaxValueSize:
		return st.fail(n, describeOversizedValue())
	case summary.Depth > MaxValueDepth:
		return st.fail(n, diagnosticText{XLimit, diagnostic.Sprintf("this value nests more than %d deep", MaxValueDepth), "Flatten it"})
	}
	return v
}

func describeOversizedValue() diagnosticText {
	return diagnosticText{XLimit, diagnostic.Sprintf("written out, this would take more than %d MiB", MaxValueSize>>20), "Make the value smaller"}
}

// chargeForValue charges for work that is in proportion to v's size when written out.
func (st *state) chargeForValue(v js.Value) {
	size := int(js.Summarize(v).Size)
	if js.IsPrimitive(v) {
		st.chargeSteps(size / bytesPerStep)
	} else {
		st.chargeSteps(size / 4)
	}
}
