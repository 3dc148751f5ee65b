package fold

import (
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A bindingState is the state of a top-level binding (F-Bind).
type bindingState struct {
	value        js.Value
	export       *export        // what an import is bound to
	log          *evaluationLog // nil if the failures and uses went straight to the module's own
	status       evaluationStatus
	dependencies dependencyFlags
	origin       callOrigin
}

func (slot *bindingState) isFolded() bool {
	return slot.status == evaluated && slot.dependencies&(dependsOnUnknown|dependsOnExecutedCode) == 0
}

type evaluationStatus uint8

const (
	unevaluated evaluationStatus = iota
	evaluating
	evaluated
)

// A localVariable is a parameter or a const of a body. It shadows by being another binding.
type localVariable struct {
	binding syntax.Binding
	value   js.Value
	origin  *origin // nil without a trace
}

// evaluateIdentifier is F-Eval-Ident.
func (e *evaluator) evaluateIdentifier(n syntax.Node) js.Value {
	v := e.lookUpNonFunction(n)
	switch o, isObject := v.(*js.Object); {
	case isObject && o.HasNullPrototype() && containsKind(o, js.KindFunction):
		return e.fail(n, diagnosticText{"F-Eval-Ident", diagnostic.Sprintf("%s contains functions, which are not values", quoteSource(n)), hintImportByName})
	case isObject && o == e.Params.Values && len(e.Params.Missing) > 0:
		return e.fail(n, describeMissingParameter(e.Params.Missing[0]))
	}
	return v
}

// lookUpNonFunction is step 3's refusal (F-Val-Callable, F-Div-Eager).
func (e *evaluator) lookUpNonFunction(n syntax.Node) js.Value {
	v := e.lookUpName(n)
	if v.Kind() == js.KindFunction {
		return e.fail(n, describeFunctionAsValue(n))
	}
	return v
}

func describeFunctionAsValue(n syntax.Node) diagnosticText {
	return diagnosticText{"F-Eval-Ident", diagnostic.Sprintf("%s is a function, which can be called or exported but is not a value", quoteSource(n)), hintCallback}
}

// lookUpName returns what a name stands for, which may be a function.
func (e *evaluator) lookUpName(n syntax.Node) js.Value {
	binding, bound := n.Binding()
	switch {
	case !bound && n.Text() == "undefined": // F-Eval-Undefined
		return js.Undefined
	case !bound:
		return e.fail(n, describeUnresolvedName(n))
	case !binding.TopLevel():
		return e.readLocal(n, binding)
	case binding.Kind() == syntax.ImportBinding:
		return e.readImport(n, binding)
	}
	switch initializer := findInitializer(binding).Kind(); {
	case binding.Kind() == syntax.FunctionBinding || initializer == syntax.Function:
		return e.getLocalFunction(n, binding)
	case e.comesFromCall(binding):
		return e.readCallResult(n, binding)
	case initializer == syntax.Absent:
		return e.fail(n, describeUnboundName(n, binding))
	case initializer == syntax.New:
		return e.readPrebuiltInstance(n, binding)
	}
	v := e.readConst(n, binding) // step 2
	if e.callDepth > 0 && containsKind(v, js.KindPending) {
		// F-Div-Depth: the specification evaluates the const again, now inside the body.
		return e.fail(n, diagnosticText{findFirstPending(v).rule, diagnostic.Sprintf("%s contains a host value, which a function body cannot read", quoteSource(n)), hintHostValueArgument})
	}
	return v
}

// isConst distinguishes `const` from `using`, which runs code when the module ends.
func isConst(binding syntax.Binding) bool {
	return binding.Kind() == syntax.ConstBinding && binding.Decl().Op() != syntax.Using
}

// findInitializer returns the expression of `const name = …` (S-TopConst), or an Absent node.
func findInitializer(binding syntax.Binding) syntax.Node {
	if !isConst(binding) {
		return syntax.Node{}
	}
	pattern, initializer := binding.Decl().TwoChildren()
	if pattern.Kind() != syntax.Ident {
		return syntax.Node{}
	}
	return initializer.Unwrap()
}

func (e *evaluator) readLocal(n syntax.Node, binding syntax.Binding) js.Value {
	if variable, distance := e.findLocal(binding); variable != nil {
		e.chargeSteps(distance / 16)
		return variable.value
	}
	if binding.Kind() == syntax.SelfBinding {
		return e.fail(n, describeUnboundName(n, binding))
	}
	return e.fail(n, describeUseBeforeDeclaration(n))
}

// readConst returns the value of a top-level const. Evaluating it once, in its own scope, gives
// `o === o` and keeps a parameter from hiding a name in it.
func (e *evaluator) readConst(n syntax.Node, binding syntax.Binding) js.Value {
	slot := &e.module.bindings[binding.Index()]
	if slot.status == evaluating {
		return e.fail(n, describeUseBeforeDeclaration(n))
	}
	e.checkDeclared(n, binding)
	if slot.status == unevaluated {
		e.currentModule.evaluatesSharedConst = e.currentModule.evaluatesSharedConst || e.module != e.currentModule
		e.evaluateConst(binding, slot, !e.log.isModuleLog || e.module != e.currentModule)
	}
	if slot.log != nil {
		e.replayLog(slot.log)
	} else if slot.dependencies&(dependsOnUnknown|dependsOnRunningModule) != 0 && e.module != e.currentModule && e.interpretationDepth > 0 {
		// Interpreting does not count as a use of the defining file, so nothing else would keep the current module from folding.
		return e.fail(n, diagnosticText{"F-Import", diagnostic.Sprintf("%s does not fold", quoteSource(n)), "Fix it in " + e.module.Path})
	}
	e.dependencies |= slot.dependencies
	e.keepsRecent = e.keepsRecent || containsKind(slot.value, js.KindPending)
	return slot.value
}

// checkDeclared is the temporal dead zone, which the specification's lookup lacks.
func (st *state) checkDeclared(n syntax.Node, binding syntax.Binding) {
	if !st.expressionsOnly && st.module == st.loadingModule && binding.Decl().Start() >= st.loadOffset {
		st.failIfReached(n, describeUseBeforeDeclaration(n))
	}
}

func (e *evaluator) evaluateConst(binding syntax.Binding, slot *bindingState, withNewLog bool) {
	declarator := binding.Decl()
	outer, outerDependencies := e.scope, e.dependencies
	e.scope = scope{module: e.module, localsStart: len(e.locals), log: e.log, loadingModule: e.module, loadOffset: declarator.Start()}
	if withNewLog {
		slot.log = &evaluationLog{}
		e.log = slot.log
	}
	pattern, initializer := declarator.TwoChildren()
	e.dependencies = 0
	if pattern.Kind() == syntax.Ident {
		slot.status = evaluating
		slot.value = e.resolveInitializer(initializer)
		if initializer.Unwrap().Kind() == syntax.New {
			slot.value = e.revive(slot.value)
		}
		nameEntity(slot.value, binding.Name())
		e.trace.recordBinding(binding, slot.value, e.trace.getTop())
		slot.status, slot.dependencies = evaluated, e.dependencies
	} else {
		e.evaluatePattern(pattern, initializer, slot.log)
	}
	e.scope, e.dependencies = outer, outerDependencies
}

// readPrebuiltInstance is F-Eval-Ident step 1: only F-Prebuild may answer for a const that is initialized with `new`.
func (e *evaluator) readPrebuiltInstance(n syntax.Node, binding syntax.Binding) js.Value {
	if e.expressionsOnly && !e.DataHost { // F-Div-SameFileNew
		return e.fail(n, diagnosticText{"F-Eval-Ident", diagnostic.Sprintf("%s is initialized with `new`, which `eval` does not construct", quoteSource(n)), "Use `solve`, which constructs it once"})
	}
	slot := &e.module.bindings[binding.Index()]
	if slot.status == unevaluated {
		e.evaluateConst(binding, slot, true)
	}
	if slot.status == evaluated && len(slot.log.failures) > 0 && !e.module.isExportedConst(binding) {
		cause := slot.log.failures[0]
		return e.failWithCause(n, diagnosticText{"F-Eval-Ident", diagnostic.Sprintf("%s cannot be constructed, at %s: %s", quoteSource(n), cause.formatLocation(), cause.Message), cause.Hint}, cause)
	}
	return e.readConst(n, binding)
}

func describeUseBeforeDeclaration(n syntax.Node) diagnosticText {
	return diagnosticText{XThrows, diagnostic.Sprintf("%s is used before its declaration", quoteSource(n)), "Move the declaration up"}
}

// describeUnresolvedName is F-Reference, for a name that the file does not declare (F-Div-Ident).
func describeUnresolvedName(n syntax.Node) diagnosticText {
	hint := hintNoEquivalent
	switch n.Text() {
	case "process": // F-Eval-Ident step 4
		return diagnosticText{"F-Eval-Ident", diagnostic.Text("`process` has no value until the file runs"), hintParameter}
	case "NaN":
		hint = hintNaN
	case "Infinity":
		hint = hintInfinity
	case "Date", "crypto", "performance":
		hint = hintParameter
	}
	return diagnosticText{"F-Reference", diagnostic.Sprintf("%s is not declared in this file, and globals cannot be folded", quoteSource(n)), hint}
}

// describeUnboundName is F-Reference, for a name that is declared in a way that F-Bind does not see.
func describeUnboundName(n syntax.Node, binding syntax.Binding) diagnosticText {
	what, hint := "is not declared by a top-level const", hintConst
	switch binding.Kind() {
	case syntax.ConstBinding:
		if isConst(binding) {
			what, hint = "comes from a destructuring, which a fold does not bind here", selectPatternHint(binding.Decl().First(), hintOwnConst)
		}
	case syntax.LetBinding, syntax.VarBinding:
		if what = "is a mutable variable"; binding.Reassigned() {
			hint = hintFinalValue
		}
	case syntax.ClassBinding:
		what, hint = "is a class, which exists only when the file runs", hintClass
	case syntax.EnumBinding, syntax.NamespaceBinding:
		what, hint = "is an enum or namespace, built by code that runs", hintEnum
	}
	return diagnosticText{"F-Reference", diagnostic.Sprintf("%s %s", quoteSource(n), what), hint}
}
