package engine

import (
	"fmt"
	"regexp"
	"sync"
	"weak"

	"github.com/dop251/goja"
)

// errorTracker tells the errors that code constructs from those that goja throws, whose messages are
// mostly not V8's. goja offers no hook for the latter, so they are adopted where code first receives
// them: in a `catch` clause, which rewrite instruments, or in a promise's rejection handler.
type errorTracker struct {
	adopted            map[weak.Pointer[goja.Object]]bool
	getStack, setStack goja.Value
}

// v8Messages holds goja's errors whose text determines V8's message, which is $1 unless it is spelled out.
var v8Messages = sync.OnceValue(func() map[*regexp.Regexp]string {
	messages := map[*regexp.Regexp]string{}
	for pattern, message := range map[string]string{
		`ReferenceError: ([\w$]+ is not defined)`:       "$1",
		`URIError: (URI malformed)`:                     "$1",
		`URIError: Malformed URI`:                       "URI malformed",
		`SyntaxError: (Cannot convert \S+ to a BigInt)`: "$1",
		`RangeError: (Invalid array length|Invalid time value|Division by zero|toString\(\) radix argument must be between 2 and 36)`:                      "$1",
		`RangeError: toFixed\(\) precision( must be between 0 and 100)`:                                                                                    "toFixed() digits argument$1",
		`RangeError: Cannot convert (\S+) to a BigInt`:                                                                                                     "The number $1 cannot be converted to a BigInt because it is not an integer",
		`TypeError: (Assignment to constant variable\.|Cannot mix BigInt and other types, use explicit conversions|Do not know how to serialize a BigInt)`: "$1",
		`TypeError: No initial value`: "Reduce of empty array with no initial value",
	} {
		messages[regexp.MustCompile("^"+pattern+"$")] = message
	}
	return messages
})

func (r *runtime) installErrors() {
	r.adopted = map[weak.Pointer[goja.Object]]bool{}
	var base *goja.Object
	for _, name := range []string{"Error", "TypeError", "RangeError", "SyntaxError", "ReferenceError", "EvalError", "URIError", "AggregateError"} {
		constructor := r.overrideConstructor(name, func(call goja.ConstructorCall, construct constructFunction) *goja.Object {
			return r.trackError(construct(call.Arguments...))
		})
		if base == nil {
			base = constructor
		} else {
			panicOnError(constructor.SetPrototype(base))
		}
	}
	errorToString := exportNativeFunction(r.getPrototype("Error").Get("toString"))
	r.getStack = r.newFunction(func(call goja.FunctionCall) goja.Value {
		if prepare := base.Get("prepareStackTrace"); isCallable(prepare) {
			r.refuseInexact("Error.prepareStackTrace")
		}
		return r.releaseEngineText("the stack of an error", errorToString(call).String()+textMarker+"\n    at <anonymous>"+textMarker)
	})
	r.setStack = r.newHiddenSetter("stack")
	panicOnError(base.Set("stackTraceLimit", 10))
	defineNonEnumerable(base, "captureStackTrace", r.newNamedFunction("captureStackTrace", 2, func(call goja.FunctionCall) goja.Value {
		r.trackError(call.Argument(0).ToObject(r.vm))
		return goja.Undefined()
	}))
	r.overrideMethod(r.getPrototype("String"), "repeat", func(call goja.FunctionCall, original nativeFunction) goja.Value {
		if count := call.Argument(0); goja.IsNumber(count) && (count.ToFloat() <= -1 || goja.IsInfinity(count)) {
			panic(r.trackError(r.newBuiltinError("RangeError", "Invalid count value: "+count.String())))
		}
		return original(call)
	})
	r.overrideMethod(r.getPrototype("Promise"), "then", func(call goja.FunctionCall, original nativeFunction) goja.Value {
		if onRejected := call.Argument(1); isCallable(onRejected) {
			call.Arguments = []goja.Value{call.Argument(0), r.newFunction(func(rejection goja.FunctionCall) goja.Value {
				return r.call(onRejected, r.adoptError(rejection))
			})}
		}
		return original(call)
	})
}

// newHiddenSetter returns a setter that replaces its accessor with a data property.
func (r *runtime) newHiddenSetter(name string) goja.Value {
	return r.newFunction(func(call goja.FunctionCall) goja.Value {
		defineNonEnumerable(call.This.ToObject(r.vm), name, call.Argument(0))
		return goja.Undefined()
	})
}

// trackError replaces the `stack` of an error, and records that its message needs no further check.
func (r *runtime) trackError(object *goja.Object) *goja.Object {
	r.adopted[weak.Make(object)] = true
	panicOnError(object.DefineAccessorProperty("stack", r.getStack, r.setStack, goja.FLAG_TRUE, goja.FLAG_FALSE))
	return object
}

// adoptError returns its argument. If goja has thrown that, its message becomes V8's, or else engine text.
func (r *runtime) adoptError(call goja.FunctionCall) goja.Value {
	r.isReporting = false
	object, ok := call.Argument(0).(*goja.Object)
	if !ok || !getImplementation(object, "errorObject").IsValid() || r.adopted[weak.Make(object)] {
		return call.Argument(0)
	}
	message := r.trackError(object).Get("message").String()
	if message == "" && object.Get("errors") != nil {
		defineNonEnumerable(object, "message", r.vm.ToValue("All promises were rejected"))
		return object
	}
	for pattern, replacement := range v8Messages() {
		if text := object.Get("name").String() + ": " + message; pattern.MatchString(text) {
			defineNonEnumerable(object, "message", r.vm.ToValue(pattern.ReplaceAllString(text, replacement)))
			return object
		}
	}
	getMessage := r.newFunction(func(goja.FunctionCall) goja.Value {
		return r.releaseEngineText(fmt.Sprintf("the message of a built-in error (here %q)", message), message+textMarker)
	})
	panicOnError(object.DefineAccessorProperty("message", getMessage, r.newHiddenSetter("message"), goja.FLAG_TRUE, goja.FLAG_FALSE))
	return object
}

// newBuiltinError returns an error of a global class whose message is not the one that Node has.
func (r *runtime) newBuiltinError(class, message string) *goja.Object {
	return must(r.vm.New(r.originalConstructors[class], r.vm.ToValue(message)))
}
