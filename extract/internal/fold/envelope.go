package fold

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// rejectInsideFunction refuses, in a function body, the five forms that make an envelope (F-Div-Depth).
func (e *evaluator) rejectInsideFunction(n syntax.Node, rule, what string) bool {
	if e.callDepth > 0 {
		e.fail(n, e.bridge.describeInsideFunction(n, rule, what))
	}
	return e.callDepth > 0
}

const hostCallName = "a call of a host's function"

// evaluateNew is F-Eval-New.
func (e *evaluator) evaluateNew(n syntax.Node) js.Value {
	const rule = "F-Eval-New"
	callee := n.First()
	if callee.Kind() != syntax.Ident { // F-Div-NsNew
		e.fail(n, diagnosticText{rule, diagnostic.Text("only a plain name can follow `new`"), hintImportByName})
		e.evaluateSpeculatively(callee.Next())
		return unknown{isObject: true}
	}
	if e.rejectInsideFunction(n, rule, "`new`") {
		return unknown{isObject: true}
	}
	args, sites := e.evaluateTracedArguments(n, e.evaluateExpression)
	holdsReference := slices.ContainsFunc(args, e.bridge.containsReference)
	class := e.bridge.resolveCallee(n, rule, "a class")
	if e.bridge.cannotInvoke(n, class, e.reviveAll(args)) {
		return unknown{isObject: true}
	}
	var instance js.Value
	if class.live == nil {
		instance = e.checkValueSize(n, e.bridge.newEnvelope(js.Resource, class.name, newResourceForm(n, args)...))
	} else {
		instance = e.bridge.runCode(n, "F-Val-Fate", class.live, func() (js.Value, error) { return class.live.Construct(args) })
	}
	if isUnknown(instance) {
		return unknown{isObject: true}
	}
	for i := range sites {
		sites[i].value = args[i] // revived
	}
	return &pending{e.trace.recordAllocation(n, instance, &allocationSite{arguments: sites}), rule, holdsReference}
}

// newResourceForm is F-Val-Arity.
func newResourceForm(n syntax.Node, args []js.Value) []js.Property {
	var literals []js.Value
	i := 0
	for argument := range n.First().Next().SelfAndSiblings() {
		if argument.Kind() == syntax.Object {
			literals = append(literals, args[i])
		}
		i++
	}
	props := js.Property{Key: "props"}
	if len(literals) > 0 {
		props.Value = literals[0]
	} else {
		props.Value = js.NewObject(nil)
	}
	switch {
	case len(literals) != len(args) || len(args) > 2:
		return []js.Property{props, {Key: "args", Value: js.NewArray(args)}}
	case len(args) == 2:
		return []js.Property{props, {Key: "attributes", Value: args[1]}}
	}
	return []js.Property{props}
}

// evaluateTagged is F-Eval-Tagged.
func (e *evaluator) evaluateTagged(n syntax.Node) js.Value {
	const rule = "F-Eval-Tagged"
	tag, template := n.TwoChildren()
	if e.rejectInsideFunction(n, rule, "a tagged template") {
		return unknown{}
	}
	if tag.Kind() != syntax.Ident || e.bridge.lookUpForm(tag) != host.Tag { // F-Div-Tag
		return e.fail(n, diagnosticText{rule, diagnostic.Sprintf("%s is not a tag that a host registers", quoteSource(tag)), hintNoEquivalent})
	}
	cooked := collectChunkTexts(template, getCookedText)
	values := make([]js.Value, 0, len(cooked)-1)
	for part := range template.Children() {
		if part.Kind() != syntax.Chunk {
			values = append(values, e.evaluateInterior(part))
		}
	}
	function := e.bridge.resolveCallee(n, rule, "a template tag")
	if !e.bridge.checkArgumentPosition(n, values) || e.bridge.cannotInvoke(n, function, e.reviveAll(values)) {
		return unknown{}
	}
	if function.live == nil {
		form := []js.Property{{Key: "strings", Value: js.NewArray(cooked)}, {Key: "values", Value: js.NewArray(values)}}
		return wrapPending(e.checkValueSize(n, e.bridge.newEnvelope(js.Intrinsic, function.name, form...)), rule)
	}
	raw := collectChunkTexts(template, getRawText)
	callTag := func() (js.Value, error) { return e.Engine.CallTag(function.live, cooked, raw, values) }
	return wrapPending(e.bridge.runCode(n, "F-Val-Fate", function.live, callTag), rule)
}

// evaluateInterior is F-Eval-Interior. Only where nothing is revived can a name stay a symbol
// (F-Val-Symbol-Scope): revival could resolve no name that an import has not resolved already.
func (e *evaluator) evaluateInterior(n syntax.Node) js.Value {
	root := n
	for syntax.IsAccess(root) || root.Kind() == syntax.Wrapped && root.Op() == syntax.NonNull {
		root = root.First()
	}
	if root.Kind() != syntax.Ident {
		return e.evaluateExpression(n)
	}
	if (e.DataHost || e.expressionsOnly) && e.bridge.isSymbolic(root) {
		return js.NewEnvelope(js.Symbol, js.String(n.Source()))
	}
	if _, bound := root.Binding(); !bound && root.Text() != "undefined" {
		rejection := describeUnresolvedName(root)
		rejection.rule = "F-Val-Fate"
		return e.fail(root, rejection)
	}
	return e.evaluateExpression(n)
}

// evaluateRegisteredCall is F-Eval-CallHelper and F-Eval-CallIntrinsic.
func (e *evaluator) evaluateRegisteredCall(n syntax.Node, kind js.EnvelopeKind, rule string, argument argumentRule) js.Value {
	if e.rejectInsideFunction(n, rule, hostCallName) {
		return unknown{}
	}
	args := e.evaluateArguments(n, argument)
	function := e.bridge.resolveCallee(n, rule, "a pure function")
	if function.failed || !e.bridge.checkArgumentPosition(n, args) {
		return unknown{}
	}
	return wrapPending(e.bridge.invokeCallee(n, function, kind, "F-Val-Fate", e.reviveAll(args)), rule)
}

// evaluateEagerCall is F-Eval-CallEager.
func (e *evaluator) evaluateEagerCall(n syntax.Node, argument argumentRule) js.Value {
	const rule = "F-Eval-CallEager"
	if e.expressionsOnly {
		return e.fail(n, diagnosticText{rule, diagnostic.Sprintf("%s must be invoked, and `eval` does not load the host", quoteSource(n.First())), "Use `solve`"})
	}
	function := e.bridge.resolveCallee(n, rule, "a pure function")
	args := e.reviveAll(e.evaluateArguments(n, argument))
	switch {
	case function.failed:
		return unknown{}
	case anyContainsKind(args, js.KindEnvelope):
		return e.fail(n, e.bridge.describeOpaqueValue(n))
	}
	return e.bridge.invokeCallee(n, function, js.HostCall, rule, args)
}

// evaluateStep is F-Eval-Member step 2.
func (e *evaluator) evaluateStep(n syntax.Node) js.Value {
	const rule = "F-Eval-Member"
	call := n.First()
	switch {
	case e.rejectInsideFunction(n, rule, "`.step`"):
		return unknown{}
	case e.expressionsOnly:
		args := e.reviveAll(e.evaluateArguments(call, e.evaluateExpression))
		return wrapPending(e.bridge.newEnvelope(js.CompositeStep, call.First().Text(), js.Property{Key: "args", Value: js.NewArray(args)}), rule)
	case !e.module.isImport(call.First()):
		return e.refuseCall(call)
	}
	composite := e.evaluateTraced(call, (*evaluator).evaluateFactoryCall)
	if envelope, ok := composite.(*js.Envelope); ok && envelope.Denotes() == js.HostCall {
		return wrapPending(e.bridge.newEnvelope(js.CompositeStep, envelope.Name(), envelope.Form().Properties()[1]), rule)
	}
	return wrapPending(e.readProperty(n, composite, "step"), rule)
}
