package fold

import (
	"sync"

	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A function is the specification's FoldableFunction: it can be called or exported, and is not a value.
type function struct {
	module *module
	node   syntax.Node

	exportName string // computed for the trace
	checkOnce  sync.Once
	violation  subsetViolation // against S-FnBody
}

func (*function) Kind() js.Kind { return js.KindFunction }

// findFunctionNode returns the function that a top-level binding declares (S-LocalFunction), or an Absent node.
func findFunctionNode(binding syntax.Binding) syntax.Node {
	if binding.Kind() == syntax.FunctionBinding {
		return binding.Decl()
	}
	if initializer := findInitializer(binding); initializer.Kind() == syntax.Function {
		return initializer
	}
	return syntax.Node{}
}

func (e *evaluator) getLocalFunction(n syntax.Node, binding syntax.Binding) js.Value {
	if binding.Reassigned() {
		return e.fail(n, diagnosticText{XEffect, diagnostic.Sprintf("%s is reassigned, so it may refer to another function", quoteSource(n)), "Declare it once"})
	}
	if binding.Kind() == syntax.ConstBinding {
		e.checkDeclared(n, binding)
	}
	return e.module.getFunction(binding)
}

func (m *module) getFunction(binding syntax.Binding) js.Value {
	slot := &m.bindings[binding.Index()]
	if slot.value == nil {
		slot.value = &function{module: m, node: findFunctionNode(binding)}
	}
	return slot.value
}

// evaluateLocalCall is F-Eval-CallLocal.
func (e *evaluator) evaluateLocalCall(n syntax.Node) js.Value {
	f, ok := e.lookUpName(n.First()).(*function)
	if !ok {
		return e.evaluateSpeculatively(n.First().Next())
	}
	f.checkOnce.Do(func() { f.violation = checkFunctionBody(f.node) })
	if f.violation.exists() { // step 1
		message := diagnostic.Sprintf("%s cannot fold, at %s: %s", quoteSource(n.First()), f.module.FormatLocation(f.violation.at.Start()), f.violation.message)
		e.failWithCause(n, diagnosticText{"F-Eval-CallLocal", message, f.violation.hint}, f.violation.toFailure("F-Eval-CallLocal", f.module))
		return e.evaluateSpeculatively(n.First().Next())
	}
	if e.callDepth >= MaxCallDepth { // step 2, F-Depth
		return e.fail(n, diagnosticText{"F-Eval-CallLocal", diagnostic.Sprintf("calls nest more than %d deep", MaxCallDepth), "Reduce the recursion depth"})
	}
	if hasSpreadArgument(n) { // step 3
		e.fail(n, describeSpreadArgument("F-Eval-CallLocal"))
		return e.evaluateSpeculatively(n.First().Next())
	}
	args, sites := e.evaluateTracedArguments(n, e.evaluateExpression)
	outer := e.enterBody(n, f.module, sites)
	e.callDepth++
	result := e.evaluateMemoized(f, args)
	e.leaveBody(outer)
	e.trace.recordReturn(n)
	if f.module != e.currentModule && !f.module.isHostSource { // step 6
		e.recordLeak(n, f.module, result, args)
	}
	return result
}

// enterBody begins a body that is written in m (step 4), and returns the scope to leave to.
func (e *evaluator) enterBody(call syntax.Node, m *module, arguments []argumentSite) scope {
	outer := e.scope
	e.callFrame = e.trace.newCallFrame(call, arguments)
	if e.callSite == nil {
		e.callSite = &outermostCallSite{call: call, module: e.module}
	}
	e.module, e.localsStart, e.factory, e.inArgument = m, len(e.locals), nil, false
	return outer
}

// evaluateBody binds the parameters and evaluates the body (steps 4 and 5).
func (e *evaluator) evaluateBody(f syntax.Node, args []js.Value) js.Value {
	if e.callSite.failed { // nothing more will be reported, and recursion may branch at every level
		e.trace.recordSkippedBody()
		return unknown{}
	}
	_, parameters, body := f.ThreeChildren()
	index := 0
	for parameter := range parameters.Children() {
		var argument js.Value = js.Undefined
		if index < len(args) {
			argument = args[index]
		}
		e.bindParameter(index, parameter, argument, parameters.First().Next().Kind() == syntax.Absent)
		index++
	}
	if body.Kind() != syntax.Block {
		return e.evaluateExpression(body)
	}
	for statement := range body.Children() {
		if statement.Kind() == syntax.Return && statement.First().Kind() != syntax.Absent {
			return e.evaluateExpression(statement.First())
		}
		if statement.Kind() == syntax.Variables {
			for declarator := range statement.Children() {
				pattern, initializer := declarator.TwoChildren()
				v := e.evaluateExpression(initializer)
				e.bindLocals(pattern, v, e.trace.getTop())
			}
		}
	}
	if t := e.trace; t != nil {
		t.push(origin{call: e.callFrame, at: t.locateNode(body), step: t.newStep(LiteralStep, body, js.Undefined, nil)})
	}
	return js.Undefined
}

// bindParameter evaluates the default of the parameter at index if argument needs it, and binds its names.
func (e *evaluator) bindParameter(index int, parameter syntax.Node, argument js.Value, isOnlyParameter bool) {
	t, pattern := e.trace, parameter
	if parameter.Kind() == syntax.Default {
		pattern = parameter.First()
	}
	o := e.callFrame.newParameterOrigin(index, pattern, isOnlyParameter)
	if t != nil {
		o.step = t.getArgumentStep(index, pattern)
	}
	if pattern != parameter {
		restoreGuard := t.addGuard(o.step)
		usesDefault := t != nil && argument == js.Undefined
		if argument = e.applyDefault(parameter, argument); usesDefault {
			test := o.step
			o.step = t.newStep(defaultStep, parameter, argument, t.getTop().step)
			o.step.name, o.step.inputs = test.name, []*step{test}
		}
		restoreGuard()
	}
	e.bindLocals(pattern, argument, o)
}

// applyDefault applies a default to an argument that is undefined, not only to one that is missing.
func (e *evaluator) applyDefault(parameter syntax.Node, argument js.Value) js.Value {
	name, fallback := parameter.TwoChildren()
	switch v, known := e.toTestableValue(name, argument); {
	case !known:
		return unknown{}
	case v == js.Undefined:
		return e.evaluateExpression(fallback)
	}
	return argument
}

func (e *evaluator) bindLocals(pattern syntax.Node, v js.Value, o origin) {
	rule := "F-Eval-CallLocal"
	if e.factory != nil { // a factory works on what its constructors really return
		v, rule = e.revive(v), "F-Call"
	}
	e.matchPattern(pattern, v, o, rule, func(binding syntax.Binding, v js.Value, o origin) {
		variable := localVariable{binding: binding, value: v}
		if e.trace != nil {
			variable.origin = new(e.trace.withDeclaration(o, binding, v))
		}
		e.locals = append(e.locals, variable)
	})
}

// matchPattern matches v against a plain pattern. Only an object can be destructured.
func (e *evaluator) matchPattern(pattern syntax.Node, v js.Value, o origin, rule string, bind func(syntax.Binding, js.Value, origin)) {
	if pattern.Kind() == syntax.Ident {
		binding, _ := pattern.Binding()
		bind(binding, v, o)
		return
	}
	if unwrapped := unwrapPending(v); js.IsPrimitive(unwrapped) {
		v = e.failIfReached(pattern, diagnosticText{rule, diagnostic.Sprintf("only an object can be destructured, and this is %s", describeKind(unwrapped)), "Pass an object"})
	}
	for element := range pattern.Children() {
		keyNode, name := element.TwoChildren()
		key, _ := keyNode.Key()
		binding, _ := name.Binding()
		part := e.readProperty(element, v, key)
		if _, isFunction := part.(*function); isFunction {
			part = e.fail(element, diagnosticText{rule, diagnostic.Sprintf("%s is a function, which is not a value", quoteKey(key)), hintImportByName})
		}
		bind(binding, part, e.trace.selectPatternMember(o, element, key, part))
	}
}

func (f *function) MarshalJSON() ([]byte, error) { return []byte(js.Inspect(f)), nil }
func (f *function) String() string               { return js.Inspect(f) }
