package engine

import (
	"fmt"
	"math"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/tsad-dl/tsad-dl/js"
)

const (
	// lazyGlobals are made by builtin/globals.js when they are first read.
	lazyGlobals = "process console Buffer TextEncoder TextDecoder atob btoa URL URLSearchParams structuredClone queueMicrotask" +
		" setTimeout setInterval setImmediate clearTimeout clearInterval clearImmediate performance crypto navigator Intl" +
		" WeakRef FinalizationRegistry DOMException SuppressedError" + optionalGlobals +
		// These are stubs.
		"fetch Request Response Headers FormData Blob File WebSocket URLPattern DisposableStack AsyncDisposableStack" +
		" Event CustomEvent MessageEvent CloseEvent EventTarget AbortSignal MessagePort Crypto CryptoKey SubtleCrypto Navigator" +
		" Performance PerformanceEntry PerformanceMark PerformanceMeasure PerformanceObserver PerformanceObserverEntryList PerformanceResourceTiming" +
		" ReadableStream ReadableStreamDefaultReader ReadableStreamBYOBReader ReadableStreamBYOBRequest ReadableByteStreamController" +
		" ReadableStreamDefaultController WritableStream WritableStreamDefaultController WritableStreamDefaultWriter TransformStream" +
		" TransformStreamDefaultController ByteLengthQueuingStrategy CountQueuingStrategy TextEncoderStream TextDecoderStream" +
		" CompressionStream DecompressionStream"
	// optionalGlobals are stubs for what only makes code faster or lets it be cancelled, so that a
	// fallback computes the same values. See hideGuardedFeatures.
	optionalGlobals = " WebAssembly SharedArrayBuffer Atomics MessageChannel BroadcastChannel AbortController "
)

// installGlobals makes goja's global objects those of Node 24.
func (r *runtime) installGlobals() {
	global := r.vm.GlobalObject()
	defineNonEnumerable(global, "global", global)
	defineNonEnumerable(global, goja.SymToStringTag, r.vm.ToValue("global"))
	for name := range strings.FieldsSeq(lazyGlobals) {
		get := r.newFunction(func(goja.FunctionCall) goja.Value {
			value := r.callBuiltin("globals", "createGlobal", r.vm.ToValue(name))
			defineNonEnumerable(global, name, value)
			return value
		})
		panicOnError(global.DefineAccessorProperty(name, get, r.newHiddenSetter(name), goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
	getGlobal := func(name string) *goja.Object { return global.Get(name).(*goja.Object) }
	// goja has these, and Node 24 does not.
	for object, names := range map[*goja.Object]string{
		global: "GoError", getGlobal("Math"): "sumPrecise", getGlobal("Iterator"): "concat zip zipKeyed",
		r.getPrototype("Map"): "getOrInsert getOrInsertComputed", r.getPrototype("WeakMap"): "getOrInsert getOrInsertComputed",
		getGlobal("Uint8Array"): "fromBase64 fromHex", r.getPrototype("Uint8Array"): "setFromBase64 setFromHex toBase64 toHex",
	} {
		for name := range strings.FieldsSeq(names) {
			panicOnError(object.Delete(name))
		}
	}
	for _, name := range []string{"asyncIterator", "dispose", "asyncDispose"} {
		if symbols := getGlobal("Symbol"); symbols.Get(name) == nil {
			panicOnError(symbols.DefineDataProperty(name, goja.NewSymbol("Symbol."+name), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
		}
	}
	defineNonEnumerable(getGlobal("Array"), "fromAsync", r.newNamedFunction("fromAsync", 1, r.newDelegate("globals", "fromAsync")))
	r.overrideConstructor("ArrayBuffer", func(call goja.ConstructorCall, construct constructFunction) *goja.Object {
		if !goja.IsUndefined(call.Argument(1)) {
			r.refuseInexact("a resizable ArrayBuffer")
		}
		return construct(call.Arguments...)
	})
	r.installErrors()
	r.installFunctions()
	r.installArrays()
	r.installTypedArraySort()
	r.installRegExp()
	r.installDate()
	r.installMath()
	r.installPrimitives()
	r.installJSON()
	r.installHelpers()
}

// delegateMethods replaces methods of object with the exports of a file of builtin/, which get the receiver first.
func (r *runtime) delegateMethods(object *goja.Object, names, file string) {
	for name := range strings.FieldsSeq(names) {
		r.overrideMethod(object, name, func(call goja.FunctionCall, _ nativeFunction) goja.Value {
			return r.callBuiltin(file, name, append([]goja.Value{call.This}, call.Arguments...)...)
		})
	}
}

// guardMethods runs guard, which may refuse, before each of the named methods of object.
func (r *runtime) guardMethods(object *goja.Object, names string, guard func(name string, call goja.FunctionCall)) {
	for name := range strings.FieldsSeq(names) {
		r.overrideMethod(object, name, func(call goja.FunctionCall, original nativeFunction) goja.Value {
			guard(name, call)
			return original(call)
		})
	}
}

func (r *runtime) refuseMethod(name string, _ goja.FunctionCall) { r.refuseInexact("`" + name + "`") }

func isASCII(text string) bool { return utf8.RuneCountInString(text) == len(text) }

func (r *runtime) installPrimitives() {
	stringPrototype, numberPrototype := r.getPrototype("String"), r.getPrototype("Number")
	r.delegateMethods(stringPrototype, "localeCompare toLocaleLowerCase toLocaleUpperCase", "locale")
	r.delegateMethods(numberPrototype, "toLocaleString", "locale")
	r.guardMethods(r.getPrototype("BigInt"), "toLocaleString", r.refuseMethod)
	r.guardMethods(stringPrototype, "toLowerCase toUpperCase normalize", func(name string, call goja.FunctionCall) {
		if text := call.This.String(); !isASCII(text) && !isStableUnicode(text) {
			r.refuseInexact("`" + name + "` of this text depends on the version of Unicode")
		}
	})
	r.guardMethods(numberPrototype, "toString", func(_ string, call goja.FunctionCall) {
		if goja.IsUndefined(call.Argument(0)) {
			return
		}
		if number, radix := call.This.ToFloat(), math.Trunc(call.Argument(0).ToFloat()); radix != 10 && !hasExactDigits(number, radix) {
			r.refuseInexact(fmt.Sprintf("`toString` of %v in radix %v", js.Number(number), radix))
		}
	})
	global := r.vm.GlobalObject()
	r.overrideMethod(global, "parseInt", func(call goja.FunctionCall, original nativeFunction) goja.Value {
		number := original(call)
		// V8 rounds more than once in a radix that is not 10 or a power of two.
		if radix := call.Argument(1).ToInteger(); math.Abs(number.ToFloat()) > 1<<53 && radix != 10 && radix&(radix-1) != 0 {
			r.refuseInexact(fmt.Sprintf("parseInt of so long a number in radix %d", radix))
		}
		return number
	})
	defineNonEnumerable(global.Get("Number").(*goja.Object), "parseInt", global.Get("parseInt"))
}

// installJSON leaves to builtin/json.js the cases in which goja differs from V8.
func (r *runtime) installJSON() {
	object := r.vm.Get("JSON").(*goja.Object)
	r.overrideMethod(object, "parse", func(call goja.FunctionCall, original nativeFunction) (result goja.Value) {
		text := r.toString(call.Argument(0))
		// Go's decoder replaces a lone surrogate.
		utf8Text := text.String()
		hasSurrogates := strings.Contains(utf8Text, `\ud`) || strings.Contains(utf8Text, `\uD`) || strings.Contains(utf8Text, "\uFFFD")
		if !hasSurrogates && !isCallable(call.Argument(1)) {
			if result = r.parseJSON(utf8Text); result != nil || r.vm.Try(func() { result = callNative(original, text) }) == nil {
				return result
			}
		}
		return r.callBuiltin("json", "parse", text, call.Argument(1))
	})
	r.overrideMethod(object, "stringify", func(call goja.FunctionCall, original nativeFunction) goja.Value {
		if indent := call.Argument(2); !isPlainIndent(indent) {
			return r.callBuiltin("json", "reindent", callNative(original, call.Argument(0), call.Argument(1), r.vm.ToValue("\t")), indent)
		}
		return original(call)
	})
}

// isPlainIndent reports whether goja's JSON.stringify handles indent as V8's does.
func isPlainIndent(indent goja.Value) bool {
	if goja.IsNumber(indent) {
		width := indent.ToFloat()
		return !(width > 10 || width > 0 && width < 1)
	}
	return !goja.IsString(indent) && getInternalType(indent) != "stringObject" || isASCII(indent.String())
}

// power is the operator `**`.
func (r *runtime) power(call goja.FunctionCall) goja.Value {
	if base, exponent := call.Argument(0), call.Argument(1); goja.IsNumber(base) && goja.IsNumber(exponent) {
		return r.vm.ToValue(float64(js.Power(js.Number(base.ToFloat()), js.Number(exponent.ToFloat()))))
	}
	return r.callBuiltin("globals", "power", call.Arguments...)
}

var declareHelpers = sync.OnceValue(func() *goja.Program {
	return goja.MustCompile("builtin", "const "+helpersName+" = { __proto__: null }; "+helpersName, true)
})

// installHelpers defines the functions whose calls rewrite inserts.
func (r *runtime) installHelpers() {
	helpers := must(r.vm.RunProgram(declareHelpers())).(*goja.Object)
	for name, helper := range map[string]any{
		"power":             r.power,
		"prepareTruncation": r.layout.prepareTruncation,
		"adoptError":        r.adoptError,
		"bindMethod":        r.bindMethod,
		"refuseInexact":     r.refuseInexact,
		"createRegExp":      r.vm.Get("RegExp"),
		"copyRegExp":        r.newRegExpCopier(),
		"checkEval": func(call goja.FunctionCall) goja.Value {
			if goja.IsString(call.Argument(0)) && needsRewrite(call.Argument(0).String()) {
				r.refuseInexact("`eval` of code with `**` or `catch`")
			}
			return call.Argument(0)
		},
		// goja takes U+0085 for white space.
		"checkNumeric": func(call goja.FunctionCall) goja.Value {
			if goja.IsString(call.Argument(0)) && strings.Contains(call.Argument(0).String(), "\u0085") {
				return goja.NaN()
			}
			return call.Argument(0)
		},
		"refuseNextLine": func(call goja.FunctionCall) goja.Value {
			if text := call.Argument(0); goja.IsString(text) && strings.Contains(text.String(), "\u0085") && !goja.IsNaN(text.ToNumber()) {
				r.refuseInexact("comparing or updating a numeric string with U+0085")
			}
			return call.Argument(0)
		},
		"checkListable":        r.checkListable,
		"adoptAsyncGenerators": r.newDelegate("async_generator", "adoptAsyncGenerators"),
		"adoptAsyncIterator":   r.newDelegate("async_generator", "adoptAsyncIterator"),
		"beginReport": func(goja.FunctionCall) goja.Value {
			defer r.setReporting(true)
			return r.vm.ToValue(r.isReporting)
		},
		"endReport": func(call goja.FunctionCall) goja.Value {
			r.setReporting(call.Argument(0).ToBoolean())
			return call.Argument(1)
		},
		"hideStub": func(call goja.FunctionCall) goja.Value {
			if r.call(r.support.Get("isStub"), call.Argument(0)).ToBoolean() {
				return goja.Undefined()
			}
			return call.Argument(0)
		},
		"preparePowerAssignment": r.newDelegate("globals", "preparePowerAssignment"),
	} {
		panicOnError(helpers.Set(name, helper))
	}
}
