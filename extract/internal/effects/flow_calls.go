package effects

import (
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// The methods of arrays, sets and maps, by what they do with their receiver's items and their arguments.
var (
	mutatingMethods  = newWordSet("push pop shift unshift splice sort reverse fill copyWithin add set delete clear")
	inspectorMethods = newWordSet(`join includes indexOf lastIndexOf has hasOwnProperty propertyIsEnumerable isPrototypeOf toString toLocaleString
		localeCompare split replace replaceAll match matchAll search test exec push unshift delete clear forEach some every findIndex findLastIndex map flatMap`)
	itemMethods      = newWordSet("at find findLast get pop shift reduce reduceRight")
	copyMethods      = newWordSet("slice concat filter splice toSorted toReversed toSpliced with values keys")
	identityMethods  = newWordSet("sort reverse fill copyWithin add set valueOf")
	predicateMethods = newWordSet("forEach filter find findLast findIndex findLastIndex some every") // ignore what their callback returns
	callbackMethods  = newWordSet("map flatMap sort toSorted reduce reduceRight")
	promiseMethods   = newWordSet("then catch finally")
)

// callMethod applies a call of the value's method key.
func (t *tracker) callMethod(f flow, call syntax.Node, key string) {
	switch {
	case f.depth > 0 && f.keys[0] == key:
		t.applyCall(flow{f.Location, f.load(key)}, call)
		return
	case f.depth == 0 && f.builtin != "":
		if strings.HasPrefix(key, "__define") || mutatingMethods[key] && strings.HasSuffix(f.builtin, ".prototype") {
			t.recordWrite(f, call, anyKey)
		}
		return
	case f.depth == 0 && t.callsEscape, f.depth > 0 && !f.isNamespace && f.keys[0] != anyKey && key != "hasOwnProperty": // an object's own method may use `this`
		t.recordEscape(f)
		return
	case mutatingMethods[key]:
		t.recordWrite(f, call, anyKey)
	}
	switch {
	case itemMethods[key]:
		t.addFlow(f.Location, call, f.load(anyKey))
	case copyMethods[key]:
		t.addFlow(f.Location, call, f.copyItems())
	case identityMethods[key]:
		t.addFlow(f.Location, call, f.alias)
	case inspectorMethods[key] || engine.IsPureMethod(js.KindString, key) || engine.IsPureMethod(js.KindNumber, key):
	case f.isNamespace && f.keys[0] != anyKey && key != anyKey && !promiseMethods[key]: // another export
	default:
		t.recordEscape(flow{Location{f.Module, call}, f.alias})
	}
	if callback := call.First().Next(); (callbackMethods[key] || predicateMethods[key] || key == "then") && callback.Kind() != syntax.Absent {
		t.passToCallback(f, call, callback, key)
	}
}

// passToCallback follows the value and its items into the callback of its method key.
func (t *tracker) passToCallback(f flow, call, callback syntax.Node, key string) {
	item, at := f.load(anyKey), Location{f.Module, call}
	args := []alias{item, {}, f.alias}
	if key == "then" {
		args = []alias{f.alias}
	} else if !predicateMethods[key] && key != "map" || key == "forEach" && (f.depth > 0 || f.height == unknownHeight) {
		args = []alias{item, item, f.alias, f.alias} // of sort, reduce, or the forEach of a Set or Map
	}
	if function := t.resolveFunction(f.Module, callback); syntax.IsFunction(function.Node) {
		for index, a := range args {
			t.bindParameter(flow{at, a}, function, index)
		}
	} else if !isReadOnlyBuiltin(getBuiltinName(f.Module, callback)) {
		t.recordEscape(flow{at, f.alias})
	}
}

// resolveFunction returns the function that calling n certainly runs, or a node of another kind.
func (t *tracker) resolveFunction(m *source.Module, n syntax.Node) Location {
	l := resolveDefinition(m, n)
	if factory := t.getCompositeFactory(l.Module, l.Node); factory.Kind() != syntax.Absent {
		l.Node = factory
	}
	return l
}

// bindParameter follows the value into the parameter of function at index.
func (t *tracker) bindParameter(f flow, function Location, index int) {
	if f.firstCallSite.Module == nil {
		f.firstCallSite = f.Location
	}
	if strings.Contains(function.Node.Source(), "arguments") && function.Node.Contains(func(n syntax.Node) bool { return n.GlobalName() == "arguments" }) {
		t.recordEscape(f)
	}
	for parameter := range function.Node.First().Next().Children() {
		if at := (Location{function.Module, parameter}); parameter.Kind() == syntax.Rest && index >= 0 {
			t.bindPattern(at, parameter.First(), f.wrap(anyKey))
		} else if index == 0 {
			t.bindPattern(at, parameter, f.alias)
		}
		index--
	}
}

// passArgument applies a call that has the value as argument or, if that is a Spread, as any item of it.
func (t *tracker) passArgument(f flow, call, argument syntax.Node) {
	callee, index, isSpread := call.First().Unwrap(), 0, argument.Kind() == syntax.Spread
	for earlier := call.First().Next(); earlier != argument; earlier = earlier.Next() {
		index, isSpread = index+1, isSpread || earlier.Kind() == syntax.Spread
	}
	f.Node = call
	isCallback := index == 0 && f.isFunctionResult() && callee.Kind() == syntax.Member && resolveExpression(f.Module, callee.First()).specifier == "" &&
		resolveDefinition(f.Module, callee.First()).Node.Kind() != syntax.Object
	switch function, name := t.resolveFunction(f.Module, callee), getBuiltinName(f.Module, callee); {
	case isReadOnlyBuiltin(name):
	case syntax.IsFunction(function.Node) && !isSpread:
		t.bindParameter(f, function, index)
	case name != "" && !isSpread:
		t.passToBuiltin(f, name, index)
	case isCallback && callee.First().Next().Text() == "map":
		t.addFlow(f.Location, call, f.load(resultKey).wrap(anyKey))
	case isCallback && predicateMethods[callee.First().Next().Text()]:
	default:
		t.passToExternal(f, call)
	}
}

// passToExternal applies a call of code outside the project. The host's code writes nothing, but may return its arguments.
func (t *tracker) passToExternal(f flow, call syntax.Node) {
	isModelled := t.isHost(resolveExpression(f.Module, call.First()).specifier)
	for argument := range call.First().Next().SelfAndSiblings() {
		isModelled = isModelled && (!syntax.IsFunction(argument.Unwrap()) || t.getCompositeFactory(f.Module, call).Kind() != syntax.Absent)
	}
	if !isModelled {
		t.recordEscape(flow{Location{f.Module, call}, f.alias})
		return
	}
	result := f.widen()
	if result.ignoresEscapes = result.ignoresEscapes || t.isHostObject; call.Kind() == syntax.New {
		result = result.wrap(anyKey)
	}
	t.addFlow(f.Location, call, result)
}

// getBuiltinName returns the name of the global function or the export of Node that n is, such as "Object.keys", or "".
func getBuiltinName(m *source.Module, n syntax.Node) string {
	n = n.Unwrap()
	if name := resolveExpression(m, n).getNodeExportName(); name != "" {
		return name
	}
	if n.Kind() == syntax.Member {
		if base := getBuiltinName(m, n.First()); base != "" {
			return base + "." + n.First().Next().Text()
		}
	}
	return n.GlobalName()
}

var (
	readOnlyBuiltins = newWordSet(`String Number Boolean BigInt Symbol Date RegExp URL URLSearchParams parseInt parseFloat isNaN isFinite encodeURIComponent structuredClone
		JSON.parse Object.keys Object.hasOwn Object.is Object.isFrozen Object.getOwnPropertyNames Object.getOwnPropertySymbols Object.getPrototypeOf
		Reflect.has Reflect.ownKeys Reflect.getPrototypeOf Array.isArray Object.prototype.hasOwnProperty.call Object.prototype.toString.call
		Buffer.from process.stdout.write process.stderr.write process.exit node:util.inspect node:util.format node:util.isDeepStrictEqual`)
	readOnlyNamespaces = newWordSet("console Math Number node:assert node:assert/strict node:path node:fs node:fs/promises node:child_process")
	// writingBuiltins change their first argument. The second is the key, where the value is true.
	writingBuiltins = map[string]bool{
		"Object.defineProperty": true, "Reflect.defineProperty": true, "Reflect.set": true, "Reflect.deleteProperty": true,
		"Object.assign": false, "Object.defineProperties": false, "Object.setPrototypeOf": false, "Reflect.setPrototypeOf": false,
	}
)

// isReadOnlyBuiltin reports whether a function neither writes nor returns its arguments.
func isReadOnlyBuiltin(name string) bool {
	namespace, _, _ := strings.Cut(name, ".")
	return readOnlyBuiltins[name] || readOnlyNamespaces[namespace]
}

// passToBuiltin applies the call at f of a global function, which has the value as the argument at index.
func (t *tracker) passToBuiltin(f flow, name string, index int) {
	first, second := f.Node.First().Next(), f.Node.First().Next().Next()
	isAlone := second.Kind() == syntax.Absent
	switch hasKey, isWriting := writingBuiltins[name]; {
	case strings.HasSuffix(name, "Error") && name != "AggregateError" && index == 0:
	case name == "JSON.stringify" && (isAlone || second.Kind() == syntax.Null || second.GlobalName() == "undefined"):
	case isWriting && index == 0:
		key := anyKey
		if hasKey {
			key = getLiteralKey(f.Module, second)
		}
		if t.recordWrite(f, f.Node, key); f.depth > 0 && name != "Object.assign" {
			t.recordEscape(f) // an accessor or prototype would receive it as `this`
		}
		t.addFlow(f.Location, f.Node, f.alias)
	case name == "Object.freeze" || name == "Object.seal" || name == "Object.preventExtensions":
		t.addFlow(f.Location, f.Node, f.alias)
	case name == "Object.values" || name == "Set" || name == "Array.from" && isAlone || name == "Object.assign" && first.Source() == "{}":
		t.addFlow(f.Location, f.Node, f.copyItems())
	case name == "Reflect.get" && index == 0:
		t.addFlow(f.Location, f.Node, f.load(anyKey))
	case name == "Object.entries":
		t.addFlow(f.Location, f.Node, f.copyItems().wrap(anyKey))
	case f.builtin != "" && (name == "Object.create" || strings.HasSuffix(name, ".setPrototypeOf") || strings.Contains(name, ".getOwnPropertyDescriptor")):
	default:
		t.recordEscape(f)
	}
}
