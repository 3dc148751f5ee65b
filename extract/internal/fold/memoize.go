package fold

import "github.com/tsad-dl/tsad-dl/js"

// memoizeAfterSteps is the work after which a file's calls are memoized. Ordinary files stay below it.
const memoizeAfterSteps = 2_000

// maxMemoizedCalls bounds the memory for one file's calls.
const maxMemoizedCalls = 20_000

// A callKey holds all that the outcome of a call with primitive arguments depends on.
type callKey struct {
	function          *function
	args              [4]js.Value
	log               *evaluationLog
	depth, loadOffset int
}

type memoizedCall struct {
	value        js.Value
	dependencies dependencyFlags
	steps        int
}

// evaluateMemoized evaluates the body of f, or reuses the primitive result of an equal call. It
// charges the same steps either way, so that branching recursion reaches MaxSteps without taking their time.
func (e *evaluator) evaluateMemoized(f *function, args []js.Value) js.Value {
	key := callKey{function: f, log: e.log, depth: e.callDepth, loadOffset: e.loadOffset}
	isMemoizable := e.budget.steps > memoizeAfterSteps && e.trace == nil && !e.speculative && !e.isBudgetExhausted() && copy(key.args[:], args) == len(args)
	for _, argument := range args {
		// As map keys, 0 and -0 are equal.
		isMemoizable = isMemoizable && js.IsPrimitive(argument) && (argument != js.Number(0) || js.SameValue(argument, js.Number(0)))
	}
	if !isMemoizable {
		return e.evaluateBody(f.node, args)
	}
	call, isRepeated := e.budget.calls[key]
	if call != nil && e.budget.steps+call.steps <= MaxSteps {
		e.chargeSteps(call.steps)
		e.dependencies |= call.dependencies
		return call.value
	}
	stepsBefore := e.budget.steps
	value, dependencies := e.measureDependencies(func() js.Value { return e.evaluateBody(f.node, args) })
	if e.budget.calls == nil {
		e.budget.calls = map[callKey]*memoizedCall{}
	}
	// The first call also pays for the consts that it is the first to read, so the second is recorded.
	if isRepeated && js.IsPrimitive(value) && dependencies&dependsOnUnknown == 0 {
		e.budget.calls[key] = &memoizedCall{value, dependencies, e.budget.steps - stepsBefore}
	} else if len(e.budget.calls) < maxMemoizedCalls {
		e.budget.calls[key] = nil
	}
	return value
}
