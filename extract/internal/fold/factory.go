package fold

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// evaluateFactoryCall is F-Call, from step 4 on. Each call is resolved once, since its const is (F-Count).
func (e *evaluator) evaluateFactoryCall(n syntax.Node) js.Value {
	name := n.First()
	if hasSpreadArgument(n) {
		e.fail(n, describeSpreadArgument("F-Call"))
		return e.evaluateSpeculatively(name.Next())
	}
	outer, outerDependencies := e.inArgument, e.dependencies
	e.inArgument, e.dependencies = e.factory == nil, 0 // no read qualifies in a factory body
	args, sites := e.evaluateTracedArguments(n, e.resolveInitializer)
	e.reviveAll(args)
	// The specification has no value for an export of a file that runs, so it does not get this far.
	reached := e.dependencies&dependsOnRunningModule == 0
	e.inArgument = outer
	e.dependencies |= outerDependencies

	found := e.composites.findComposite(name)
	if found != nil && !found.violation.exists() { // step 4
		if v, declined := e.interpretComposite(n, found, args, sites); !declined {
			e.trace.recordReturn(n)
			return v
		}
	}
	if found != nil && !found.module.isHostSource && !e.Executing { // step 5
		rejection := e.describeDeclinedComposite(name, found)
		return e.failWithCause(n, rejection, found.violation.toFailure(rejection.rule, found.module))
	}
	function := e.bridge.resolveCallee(n, "F-Call", "a factory")
	if binding, _ := name.Binding(); !e.Executing && e.module.isBlockedImport(binding) {
		e.lookUpName(name) // it may well be a function, once its file is fixed
	}
	if e.bridge.cannotInvoke(n, function, args) || !reached && function.live != nil {
		e.dependencies |= dependsOnUnknown
		return unknown{isObject: true}
	}
	if function.isProjectCode {
		e.ProjectInvocations++
	}
	if function.isProjectCode || function.live != nil && !e.currentModuleRuns() {
		e.Invocations++
	}
	return e.bridge.invokeCallee(n, function, js.HostCall, "F-Call", args) // steps 6 and 7: any result will do
}

func (e *evaluator) describeDeclinedComposite(name syntax.Node, c *composite) diagnosticText {
	rejection := e.bridge.describeRefusedInvocation(name, nil)
	rejection.message = diagnostic.Sprintf("the composite %s cannot be interpreted, at %s: %s", quoteSource(name), c.module.FormatLocation(c.violation.at.Start()), c.violation.message)
	rejection.hint = c.violation.hint
	return rejection
}

// mustInvoke is the end of step 2: in the mode executing, a call of an imported project function
// that J1 cannot fold goes on to be invoked. A factory that holds one is invoked as a whole.
func (e *evaluator) mustInvoke(call syntax.Node) bool {
	if !e.Executing || e.factory != nil || !e.module.isImport(call.First()) {
		return false
	}
	must, known := e.invoked[call]
	if !known {
		outer, outerDependencies := e.scope, e.dependencies
		e.scope = scope{module: e.module, localsStart: len(e.locals), log: &evaluationLog{}, loadingModule: e.module, loadOffset: call.Start()}
		e.dependencies = 0
		e.evaluateExpression(call)
		must = e.dependencies&(dependsOnUnknown|dependsOnRunningModule) != 0
		e.scope, e.dependencies, e.invoked[call] = outer, outerDependencies, must
	}
	return must
}

// interpretComposite is F-Call step 4: the body is evaluated in its own module's scope, and the module is not run.
// A body that fails is declined where step 6 could still invoke it.
func (e *evaluator) interpretComposite(n syntax.Node, c *composite, args []js.Value, sites []argumentSite) (v js.Value, declined bool) {
	if e.interpretationDepth >= MaxInterpretationDepth {
		return e.fail(n, diagnosticText{"F-Depth", diagnostic.Sprintf("composites nest more than %d deep", MaxInterpretationDepth), "Reduce the recursion depth"}), false
	}
	if !c.module.isHostSource && !e.Executing {
		return e.evaluateFactoryBody(n, c, args, sites), false
	}
	dependenciesBefore, countersBefore := e.dependencies, e.Counters
	v, log := e.evaluateWithNewLog(func() js.Value { return e.evaluateFactoryBody(n, c, args, sites) })
	if len(log.failures) > 0 && log.failures[0].Rule != "F-Depth" {
		e.dependencies, e.Counters = dependenciesBefore, countersBefore
		return nil, true
	}
	e.replayLog(log)
	return v, false
}

func (e *evaluator) evaluateFactoryBody(n syntax.Node, c *composite, args []js.Value, sites []argumentSite) js.Value {
	if interprets := &e.currentModule.result.Interprets; !c.module.isHostSource && !slices.Contains(*interprets, c.module.Module) {
		*interprets = append(*interprets, c.module.Module)
	}
	defer e.leaveBody(e.enterBody(n, c.module, sites))
	e.factory, e.callDepth = &factory{c}, 0
	e.interpretationDepth++
	members := e.revive(e.evaluateBody(c.node, args))
	switch {
	case containsKind(members, js.KindUnknown) || anyContainsKind(args, js.KindUnknown) || e.speculative:
		e.dependencies |= dependsOnUnknown
		return unknown{isObject: true}
	case js.IsPrimitive(members):
		return e.fail(c.node, diagnosticText{"F-Call", diagnostic.Sprintf("it returns %s, not an object of members", describeKind(members)), "Return an object"})
	}
	instance := e.composites.instantiateComposite(c, members, args)
	if isUnknown(instance) {
		return unknown{isObject: true}
	}
	if !e.DataHost && !e.currentModuleRuns() {
		e.Interpretations++
	}
	e.composites.interpreted[instance] = true
	e.trace.recordCopy(instance, members)
	return instance
}

// A factory is one interpretation of a composite.
type factory struct {
	*composite
}
