package fold

import (
	"errors"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// evaluateMethodCall is F-Eval-CallMethod. The specification admits any method; we admit a closed list
// of pure ones, since others write to shared values or lead to `Function`.
func (e *evaluator) evaluateMethodCall(n syntax.Node) js.Value {
	callee := n.First()
	name := callee.First().Next().Text()
	receiver, receiverDependencies := e.measureDependencies(func() js.Value { return e.evaluateReceiver(callee) })
	switch _, ok := receiver.(shortCircuit); {
	case ok:
		return receiver
	case isUnknown(receiver):
		return e.evaluateSpeculatively(callee.Next())
	case isEnvelope(receiver): // F-Div-Method
		e.fail(n, diagnosticText{"F-Eval-CallMethod", diagnostic.Sprintf("%s is an unresolved host reference, so its methods cannot be called", quoteSource(callee.First())), hintNoEquivalent})
		return e.evaluateSpeculatively(callee.Next())
	case receiver.Kind() == js.KindEnvelope:
		if instance, described := e.bridge.instances[receiver]; described && name == "toString" && callee.Next().Kind() == syntax.Absent {
			return js.String(instance.Text)
		}
		e.fail(n, e.bridge.describeOpaqueValue(callee.First()))
		return e.evaluateSpeculatively(callee.Next())
	}
	if _, isLive := receiver.(js.Live); isLive || findHostMethod(receiver, name) != nil {
		return e.callLiveMethod(n, receiver, name)
	}
	if !hasBuiltinMethod(receiver, name) {
		e.failIfReached(n, describeMissingMethod(callee, receiver))
		return e.evaluateSpeculatively(callee.Next())
	}
	args := e.reviveAll(e.evaluateArguments(n, e.evaluateExpression))
	switch {
	case containsKind(receiver, js.KindUnknown) || anyContainsKind(args, js.KindUnknown):
		return unknown{}
	case receiver.Kind() == js.KindArray && engine.MutatesReceiver(name) && !isUnsharedArray(callee.First(), receiverDependencies):
		return e.fail(n, describeMutation(callee))
	case !engine.IsPureMethod(receiver.Kind(), name):
		return e.fail(n, diagnosticText{XOpaque, diagnostic.Sprintf("%s is not among the methods that fold", quoteKey(name)), hintNoEquivalent})
	}
	return e.callBuiltinMethod(n, e.revive(receiver), name, args)
}

// findHostMethod returns the function that a plain object from a host holds under name, or nil.
func findHostMethod(receiver js.Value, name string) js.Value {
	if o, ok := receiver.(*js.Object); ok && !o.HasNullPrototype() {
		member, _ := o.Get(name)
		if _, isLive := member.(js.Live); isLive && member.Kind() == js.KindFunction {
			return member
		}
	}
	return nil
}

func hasBuiltinMethod(receiver js.Value, name string) bool {
	if o, ok := receiver.(*js.Object); ok {
		if _, own := o.Get(name); own || o.HasNullPrototype() {
			return false
		}
	}
	return !js.IsNullish(receiver) && engine.Inherits(receiver.Kind(), name)
}

func describeMissingMethod(callee syntax.Node, receiver js.Value) diagnosticText {
	rejection := diagnosticText{"F-Eval-CallMethod", diagnostic.Sprintf("%s is not a method of %s", quoteSource(callee.First().Next()), describeKind(receiver)), "Check the name"}
	if o, ok := receiver.(*js.Object); ok && o.HasNullPrototype() {
		rejection.message, rejection.hint = diagnostic.Sprintf("%s is called through a namespace", quoteSource(callee)), hintImportByName
	} else if js.IsNullish(receiver) {
		rejection.hint = "Use `?.` if the value may be missing"
	}
	return rejection
}

func describeMutation(callee syntax.Node) diagnosticText {
	return diagnosticText{XEffect, diagnostic.Sprintf("%s mutates %s, which other code can read", quoteSource(callee), quoteSource(callee.First())), hintCopy}
}

// isUnsharedArray reports whether n is known to produce an array without other references, so that no code can
// distinguish mutating it from mutating a copy.
func isUnsharedArray(n syntax.Node, dependencies dependencyFlags) bool {
	switch n = n.Unwrap(); {
	case n.Kind() == syntax.Array:
		return true
	case n.Kind() != syntax.Call || n.First().Kind() != syntax.Member || dependencies&dependsOnLiveMethod != 0:
		return false
	}
	switch receiver, name := n.First().TwoChildren(); name.Text() {
	case "split", "slice", "concat", "flat", "toSorted", "toReversed", "toSpliced", "with":
		return true
	case "sort", "reverse", "fill":
		return isUnsharedArray(receiver, dependencies)
	}
	return false
}

func (e *evaluator) callBuiltinMethod(n syntax.Node, receiver js.Value, name string, args []js.Value) js.Value {
	e.chargeSteps(stepsPerEngine)
	for _, operand := range append(args[:len(args):len(args)], receiver) {
		if js.Summarize(operand).Contents.HasNullPrototype() {
			return e.fail(n, diagnosticText{XOpaque, diagnostic.Text("a method cannot be applied to a module's namespace"), "Copy it first, as in `{ ...ns }`"})
		}
		e.chargeSteps(int(js.Summarize(operand).Size) / bytesPerStep)
	}
	if e.isBudgetExhausted() {
		return unknown{}
	}
	v, err := e.Engine.CallMethod(receiver, name, args, MaxValueSize)
	switch {
	case err == nil:
		if array, ok := v.(*js.Array); ok {
			e.chargeSteps(len(array.Items()) * stepsPerProperty)
		} else if js.IsPrimitive(v) {
			e.chargeForValue(v)
		}
		return e.checkValueSize(n, v)
	case errors.Is(err, engine.ErrTooLarge):
		return e.fail(n, diagnosticText{XLimit, diagnostic.Sprintf("%s would take too much memory or time", quoteSource(n)), "Make the value smaller"})
	case errors.Is(err, js.ErrNotData):
		return e.fail(n, e.bridge.describeOpaqueValue(n))
	case errors.Is(err, engine.ErrInexact):
		return e.fail(n, diagnosticText{XOpaque, diagnostic.Sprintf("the result of %s can differ between JavaScript engines", quoteSource(n)), hintNoEquivalent})
	}
	return e.failIfReached(n, describeEngineError(n, err))
}

// callLiveMethod calls a method of a host's object. The host's own methods are trusted not to
// write, but those that it inherits from a built-in are known to.
func (e *evaluator) callLiveMethod(n syntax.Node, receiver js.Value, name string) js.Value {
	access := n.First()
	if engine.Inherits(js.KindObject, name) && name != "toString" && name != "valueOf" && name != "hasOwnProperty" {
		return e.fail(n, describeInheritedKey(name))
	}
	member := findHostMethod(receiver, name)
	if live, ok := receiver.(js.Live); ok {
		member = e.bridge.readLiveProperty(access, live, name)
	}
	method, ok := member.(js.Live)
	if !ok || method.Kind() != js.KindFunction {
		if !isUnknown(member) {
			e.failIfReached(n, describeMissingMethod(access, receiver))
		}
		return e.evaluateSpeculatively(access.Next())
	}
	args := e.reviveAll(e.evaluateArguments(n, e.evaluateExpression))
	switch {
	case e.bridge.cannotInvoke(n, hostCallee{live: method}, args):
		return unknown{}
	case isMutatingMethod(name):
		return e.fail(n, describeMutation(access))
	case anyContainsKind(args, js.KindEnvelope):
		return e.fail(n, e.bridge.describeOpaqueValue(n))
	}
	e.dependencies |= dependsOnLiveMethod
	e.trace.push(hostOrigin)
	v := e.bridge.callLive(n, XThrows, method, receiver, args...)
	if v.Kind() == js.KindFunction {
		return e.fail(n, diagnosticText{"F-Eval-CallMethod", diagnostic.Sprintf("%s returns a function, which is not a value", quoteSource(n)), hintCallback})
	}
	return v
}

// isMutatingMethod reports whether a built-in collection, iterator, date or regular expression has a
// method of this name that changes it.
func isMutatingMethod(name string) bool {
	switch name {
	case "add", "append", "clear", "delete", "next", "return", "throw", "exec", "test", "compile":
		return true
	}
	return strings.HasPrefix(name, "set") || engine.MutatesReceiver(name)
}
