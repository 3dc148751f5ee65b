package engine

import (
	"fmt"

	"github.com/dop251/goja"
)

// The functions here replace goja's built-ins with Go functions of the same name and length, which
// cost no compilation when an engine starts.

// newNamedFunction wraps f for JavaScript.
func (r *runtime) newNamedFunction(name, length, f any) *goja.Object {
	function := r.vm.ToValue(f).(*goja.Object)
	panicOnError(function.DefineDataProperty("length", r.vm.ToValue(length), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	panicOnError(function.DefineDataProperty("name", r.vm.ToValue(name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return function
}

// defineNonEnumerable defines a property that is writable and not enumerable. key is a string or a *goja.Symbol.
func defineNonEnumerable(object *goja.Object, key any, value goja.Value) {
	if symbol, ok := key.(*goja.Symbol); ok {
		panicOnError(object.DefineDataPropertySymbol(symbol, value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	} else {
		panicOnError(object.DefineDataProperty(key.(string), value, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
}

func (r *runtime) defineGetter(object *goja.Object, name string, get nativeFunction) {
	panicOnError(object.DefineAccessorProperty(name, r.newNamedFunction("get "+name, 0, get), nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// overrideMethod replaces object[key] with method, which is given goja's own.
func (r *runtime) overrideMethod(object *goja.Object, key any, method func(call goja.FunctionCall, original nativeFunction) goja.Value) {
	function := callNative(r.get, object, r.vm.ToValue(key)).(*goja.Object)
	original := exportNativeFunction(function)
	defineNonEnumerable(object, key, r.newNamedFunction(function.Get("name"), function.Get("length"),
		func(call goja.FunctionCall) goja.Value { return method(call, original) }))
}

// A constructFunction calls goja's own constructor, for the class that is being constructed.
type constructFunction = func(args ...goja.Value) *goja.Object

// overrideConstructor replaces a global constructor, and returns the new one. The prototype and the static members stay.
func (r *runtime) overrideConstructor(name string, construct func(call goja.ConstructorCall, original constructFunction) *goja.Object) *goja.Object {
	original := r.vm.Get(name).(*goja.Object)
	constructOriginal, _ := goja.AssertConstructor(original)
	r.originalConstructors[name] = original
	// A constructor in Go cannot tell `new` from a call, so one in JavaScript passes on new.target.
	replacement := r.call(r.support.Get("createConstructor"), r.newFunction(func(call goja.FunctionCall) goja.Value {
		newTarget, _ := call.This.(*goja.Object)
		return construct(goja.ConstructorCall{NewTarget: newTarget, Arguments: call.Arguments}, func(args ...goja.Value) *goja.Object {
			if newTarget == nil {
				return r.call(original, args...).ToObject(r.vm)
			}
			return must(constructOriginal(newTarget, args...))
		})
	})).(*goja.Object)
	for _, key := range listElements(callNative(r.ownKeys, original)) {
		callNative(r.defineProperty, replacement, key, callNative(r.getDescriptor, original, key))
	}
	defineNonEnumerable(original.Get("prototype").(*goja.Object), "constructor", replacement)
	defineNonEnumerable(r.vm.GlobalObject(), name, replacement)
	return replacement
}

// getPrototype returns the `prototype` of a global constructor.
func (r *runtime) getPrototype(constructorName string) *goja.Object {
	return r.vm.Get(constructorName).(*goja.Object).Get("prototype").(*goja.Object)
}

// callBuiltin calls an export of a file of builtin/, which is compiled on first use.
func (r *runtime) callBuiltin(file, name string, args ...goja.Value) goja.Value {
	return r.call(r.loadBuiltin(file).(*goja.Object).Get(name), args...)
}

// newDelegate returns a function that passes its arguments to callBuiltin.
func (r *runtime) newDelegate(file, name string) nativeFunction {
	return func(call goja.FunctionCall) goja.Value { return r.callBuiltin(file, name, call.Arguments...) }
}

// refuseInexact ends the task, because the engine cannot promise Node's answer for operation.
func (r *runtime) refuseInexact(operation string) {
	r.abort(fmt.Errorf("%s: %w", operation, ErrInexact))
}

func isCallable(v goja.Value) bool {
	_, callable := goja.AssertFunction(v)
	return callable
}

// toNativeFunction returns the cheapest way to call a function from within a task.
func (r *runtime) toNativeFunction(function goja.Value) nativeFunction {
	if direct, ok := function.Export().(nativeFunction); ok {
		return direct
	}
	return func(call goja.FunctionCall) goja.Value { return r.call(function, call.Arguments...) }
}

// toString is ToString.
func (r *runtime) toString(v goja.Value) goja.String {
	if text, ok := v.(goja.String); ok {
		return text
	}
	return r.call(r.support.Get("toText"), v).(goja.String)
}

func (r *runtime) newGojaArray(values []goja.Value) *goja.Object {
	items := make([]any, len(values))
	for i, v := range values {
		items[i] = v
	}
	return r.vm.NewArray(items...)
}
