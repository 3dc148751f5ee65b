package fold

import (
	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A callOrigin says whether a const's value comes from F-Call.
type callOrigin uint8

const (
	originUnchecked callOrigin = iota
	originOther
	originCall
)

// evaluatePattern evaluates a top-level pattern into the binding states of all its names.
func (e *evaluator) evaluatePattern(pattern, initializer syntax.Node, shared *evaluationLog) {
	iterateBindings := func(yield func(*bindingState) bool) {
		for name := range pattern.DeclaredIdents() {
			if binding, _ := name.Binding(); !yield(&e.module.bindings[binding.Index()]) {
				return
			}
		}
	}
	for slot := range iterateBindings {
		slot.status = evaluating
	}
	whole := e.revive(e.resolveInitializer(initializer))
	e.matchPattern(pattern, whole, e.trace.getTop(), "F-Declarator", func(binding syntax.Binding, v js.Value, o origin) {
		e.module.bindings[binding.Index()].value = v
		nameEntity(v, binding.Name())
		e.trace.recordBinding(binding, v, o)
	})
	for slot := range iterateBindings {
		slot.status, slot.dependencies, slot.log = evaluated, e.dependencies, shared
	}
}

// resolveInitializer evaluates n where a declarator stands, which is where F-Call applies.
func (e *evaluator) resolveInitializer(n syntax.Node) js.Value {
	if !e.leadsToCall(n) {
		return e.evaluateExpression(n)
	}
	if e.budget.nesting++; e.isBudgetExhausted() {
		return e.rejectOverBudget(n)
	}
	defer func() { e.budget.nesting-- }()
	return e.evaluateTraced(n.Unwrap(), (*evaluator).resolveCall)
}

// resolveCall evaluates n, which leads to a call.
func (e *evaluator) resolveCall(n syntax.Node) js.Value {
	switch n.Kind() {
	case syntax.Ident: // an alias
		binding, _ := n.Binding()
		return e.readConst(n, binding)
	case syntax.Call:
		if form := e.bridge.lookUpForm(n.First()); form.IsCall() && !e.module.isProjectFunction(n.First()) {
			return e.evaluateHostCall(n, form, e.resolveInitializer, e.resolveInterior)
		}
		return e.evaluateFactoryCall(n)
	}
	base := e.revive(e.resolveInitializer(n.First()))
	if js.IsNullish(base) && n.Has(syntax.Optional) {
		return js.Undefined
	}
	if js.IsPrimitive(base) {
		return e.fail(n, diagnosticText{"F-Declarator", diagnostic.Sprintf("%s is %s, and only an object's members can be read from a call", quoteSource(n.First()), describeKind(base)), "Export the whole result"})
	}
	key, _ := getLiteralKey(n)
	return e.readProperty(n, base, key)
}

func (e *evaluator) resolveInterior(n syntax.Node) js.Value {
	if e.leadsToCall(n) {
		return e.resolveInitializer(n)
	}
	return e.evaluateInterior(n)
}

// leadsToCall reports whether n is a call for F-Call, a member read on one, an alias of either,
// or a registered call with such a direct argument.
func (e *evaluator) leadsToCall(n syntax.Node) bool {
	for n = n.Unwrap(); syntax.IsAccess(n); n = n.First().Unwrap() {
		if _, literal := getLiteralKey(n); !literal || isStep(n) && e.bridge.isUnclaimed(n.First().First()) {
			return false
		}
	}
	switch {
	case e.expressionsOnly:
		return false
	case n.Kind() == syntax.Ident:
		binding, bound := n.Binding()
		// A factory that read its module's call result would share an instance that a run constructs again.
		return bound && binding.TopLevel() && e.factory == nil && e.comesFromCall(binding)
	case n.Kind() != syntax.Call || n.First().Kind() != syntax.Ident:
		return false
	case e.module.isProjectFunction(n.First()):
		return e.mustInvoke(n)
	}
	if e.bridge.lookUpForm(n.First()).IsCall() {
		for argument := range n.First().Next().SelfAndSiblings() {
			if e.leadsToCall(argument) {
				return true
			}
		}
	}
	return e.isFactoryCall(n)
}

// isFactoryCall is F-Call steps 1 and 3. A registered name goes to J1.
func (e *evaluator) isFactoryCall(n syntax.Node) bool {
	callee := n.First()
	binding, _ := callee.Binding()
	return e.module.isImport(callee) && e.bridge.lookUpForm(callee) == host.Unregistered && !e.isCyclicImport(binding)
}

// isBoundByPattern is F-Bind's one case of destructured locals: the initializer is the call itself.
func (e *evaluator) isBoundByPattern(pattern, initializer syntax.Node) bool {
	call := initializer.Unwrap()
	return isPlainPattern(pattern) && call.Kind() == syntax.Call && e.leadsToCall(call) && (e.isFactoryCall(call) || e.module.isProjectFunction(call.First()))
}

// comesFromCall reports whether a top-level const leads to a call.
func (e *evaluator) comesFromCall(binding syntax.Binding) bool {
	slot := &e.module.bindings[binding.Index()]
	if slot.origin == originUnchecked && isConst(binding) && e.budget.nesting <= MaxNesting {
		slot.origin = originOther // ends a cycle of aliases
		outer := e.factory
		e.factory = nil // the const stands outside any factory that reads it
		e.budget.nesting++
		if pattern, initializer := binding.Decl().TwoChildren(); pattern.Kind() == syntax.Ident && e.leadsToCall(initializer) || e.isBoundByPattern(pattern, initializer) {
			slot.origin = originCall
		}
		e.budget.nesting--
		e.factory = outer
	}
	return slot.origin == originCall
}

// readCallResult is J1's view of a const that comes from F-Call. It can read one only inside an
// argument of another such call, and only if it is an entity or a composite instance.
func (e *evaluator) readCallResult(n syntax.Node, binding syntax.Binding) js.Value {
	initializer := findInitializer(binding)
	if initializer.Kind() == syntax.Absent {
		return e.fail(n, describeUnboundName(n, binding))
	}
	if e.inArgument && initializer.Kind() == syntax.Call && e.isFactoryCall(initializer) {
		if v := e.readConst(n, binding); isUnknown(v) || e.isInstance(v) {
			return v
		}
	} else if e.callSite == nil && e.isRefusedFactoryCall(initializer) {
		e.readConst(n, binding)
		return unknown{}
	}
	return e.fail(n, diagnosticText{"F-Eval-Reject", diagnostic.Sprintf("%s is the result of a call, which cannot be read inside an expression in the same file", quoteSource(n)), e.selectResultHint(initializer)})
}

// selectResultHint is for a read of the const that has the initializer.
func (e *evaluator) selectResultHint(initializer syntax.Node) string {
	if initializer.Kind() == syntax.Call && e.isRefusedFactoryCall(initializer) {
		if imp, _ := e.module.findImport(initializer.First()); imp.Target == nil {
			return hintPackage
		}
		return hintProjectCode
	}
	return hintSeparateFile
}

// isRefusedFactoryCall reports whether n calls something that F-Call refuses, which is then the cause worth reporting.
func (e *evaluator) isRefusedFactoryCall(n syntax.Node) bool {
	if n.Kind() != syntax.Call || e.Executing || !e.isFactoryCall(n) {
		return false
	}
	imp, _ := e.module.findImport(n.First())
	return !e.bridge.isTrusted(imp) && e.composites.findInterpretable(n.First()) == nil
}

func (e *evaluator) isInstance(v js.Value) bool {
	if v.Kind() == js.KindEnvelope || e.composites.interpreted[v] {
		return true
	}
	live, ok := v.(js.Live)
	return ok && (isMarked(live, e.Host.Description().EntityMarkers) || isMarked(live, e.Host.Description().CompositeMarkers))
}
