package effects

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// standardGlobals are the global objects of the language, on which a host's code may depend.
var standardGlobals = newWordSet(`Object Array String Number Boolean Function Symbol BigInt RegExp Date Map Set WeakMap WeakSet Promise Proxy
	Reflect JSON Math Error TypeError RangeError SyntaxError URL URLSearchParams TextEncoder TextDecoder Buffer Uint8Array Intl
	parseInt parseFloat isNaN isFinite encodeURIComponent decodeURIComponent structuredClone`)

// ambientGlobals are the other globals that certainly exist.
var ambientGlobals = newWordSet("globalThis global console process performance fetch setTimeout clearTimeout")

var commonJSGlobals = map[string]typeSet{"__dirname": stringType, "__filename": stringType, "require": opaqueType, "module": opaqueType}

// builtinObjects are the members of built-ins that are certainly objects, but not in builtins.
var builtinObjects = newWordSet("import.meta process.env process.argv process.stdout process.stderr node:path.posix node:fs.promises")

// builtinConstants gives the values of the other members that are modelled.
var builtinConstants = map[string]value{
	"undefined": js.Undefined, "NaN": js.Number(math.NaN()), "Infinity": js.Number(math.Inf(1)), "Math.PI": js.Number(math.Pi),
	"Number.MAX_SAFE_INTEGER": js.Number(1<<53 - 1), "Number.POSITIVE_INFINITY": js.Number(math.Inf(1)),
}

var builtinStrings = newWordSet("import.meta.url import.meta.dirname import.meta.filename process.title process.version process.platform process.arch node:path.sep node:os.EOL")

// A builtin implements a call that is modelled. It fails for arguments on which the real one might throw.
type builtin func(in *interpreter, args []value) value

// builtins is the closed list of the functions that skipped code may call. It is set in init, since they refer to it.
var builtins map[string]builtin

func init() {
	builtins = map[string]builtin{
		"Object.keys":   mapEntries(func(_ *interpreter, entry js.Property) value { return js.String(entry.Key) }),
		"Object.values": mapEntries(func(_ *interpreter, entry js.Property) value { return entry.Value }),
		"Object.entries": mapEntries(func(in *interpreter, entry js.Property) value {
			return in.newArray([]value{js.String(entry.Key), entry.Value})
		}),
		"Object.assign":      assignProperties,
		"Object.fromEntries": createFromEntries,
		"Array.isArray":      testArray,
		"Array.from": func(in *interpreter, args []value) value {
			in.requireModelled(len(args) == 1)
			return in.newArray(slices.Clone(in.listItems(args[0])))
		},
		"new Set":    createCollection(setObject, "add"),
		"new RegExp": createRegExp,
		"new Map":    createCollection(mapObject, "set"),
		"Boolean":    func(_ *interpreter, args []value) value { return negateTruth(negateTruth(getArgument(args, 0))) },
		"String": func(in *interpreter, args []value) value {
			return in.applyBinary(syntax.Add, js.String(""), getArgument(append(slices.Clip(args), js.String("")), 0))
		},
		"Number": func(in *interpreter, args []value) value {
			return in.applyBinary(syntax.Multiply, js.Number(1), getArgument(append(slices.Clip(args), js.Number(0)), 0))
		},
		"Number.isInteger": applyToNumbers(booleanType, func(x []float64) value { return js.Bool(math.Mod(x[0], 1) == 0) }),
		"Number.isFinite":  applyToNumbers(booleanType, func(x []float64) value { return js.Bool(math.Abs(x[0]) <= math.MaxFloat64) }),
		"Math.max":         applyToNumbers(numberType, func(x []float64) value { return js.Number(slices.Max(x)) }),
		"Math.min":         applyToNumbers(numberType, func(x []float64) value { return js.Number(slices.Min(x)) }),
		"Math.abs":         applyToNumbers(numberType, func(x []float64) value { return js.Number(math.Abs(x[0])) }),
		"Math.floor":       applyToNumbers(numberType, func(x []float64) value { return js.Number(math.Floor(x[0])) }),
		"JSON.stringify":   stringifyJSON,
		"JSON.parse": func(in *interpreter, args []value) value {
			text, isUnknown := getArgument(args, 0).(*unknown)
			in.requireModelled(isUnknown && text.parsed != nil && len(args) == 1)
			return in.copyData(text.parsed, nil)
		},
		"structuredClone": func(in *interpreter, args []value) value {
			data, isExact := in.toData(getArgument(args, 0))
			in.requireModelled(isExact && len(args) == 1 && data == in.requireObject(args[0], plainObject, arrayObject).folded && !js.Summarize(data).Contents.HasNullPrototype())
			return in.copyData(data, map[js.Value]value{})
		},
		"node:url.fileURLToPath": func(in *interpreter, args []value) value {
			in.requireModelled(len(args) == 1 && args[0] == in.globals["import.meta.url"])
			return &unknown{types: stringType}
		},
	}
	register := func(names string, f builtin) {
		for name := range strings.SplitSeq(names, ",") {
			builtins[strings.TrimSpace(name)] = f
		}
	}
	total := func(result typeSet) builtin {
		return func(in *interpreter, args []value) value { return in.callTotalFunction(result, args) }
	}
	onStrings := func(result typeSet, minCount, maxCount int) builtin {
		return func(in *interpreter, args []value) value {
			in.requireModelled(hasOnly(stringType, args...) && len(args) >= minCount && len(args) <= maxCount)
			return &unknown{types: result}
		}
	}
	register("Object.freeze, Object.seal, Object.preventExtensions", lockObject)
	register("console.log, console.info, console.debug, console.warn, console.error", printValues)
	register("console.table", func(in *interpreter, args []value) value {
		in.requireModelled(len(args) == 1)
		return printValues(in, args)
	})
	register("Date.now, performance.now, Math.random, Math.round, Math.ceil, Math.trunc, Math.sqrt, Math.pow, Math.log2, parseInt, parseFloat, Number.parseInt, Number.parseFloat", total(numberType))
	register("isNaN, isFinite, Number.isNaN, process.argv.includes", total(booleanType))
	register("console.time, console.timeEnd", total(undefinedType))
	register("Symbol, Symbol.for", total(symbolType))
	register("new Date, new Error, new TypeError, new RangeError", total(inertType))
	register("new WeakMap, new WeakSet, new TextEncoder, new TextDecoder", onStrings(opaqueType, 0, 0))
	register("process.cwd, node:os.homedir, node:os.tmpdir", onStrings(stringType, 0, 0))
	register("node:path.join, node:path.resolve", onStrings(stringType, 0, math.MaxInt))
	register("node:path.dirname, node:path.basename, node:path.extname", onStrings(stringType, 1, 1))
	register("process.stdout.write, process.stderr.write", onStrings(booleanType, 1, 1))
	register("node:assert, node:assert.ok, node:assert/strict, node:assert/strict.ok", func(in *interpreter, args []value) value {
		isTruthy, _ := getTruth(getArgument(args, 0))
		in.throwUnless(isTruthy, "may fail")
		return js.Undefined
	})
}

func (in *interpreter) readGlobal(name string) value {
	if v := builtinConstants[name]; v != nil {
		return v
	}
	if commonJSGlobals[name] != 0 && in.scope.module.LoadsAsCommonJS() {
		return &unknown{types: commonJSGlobals[name]}
	}
	in.throwUnless(standardGlobals[name] || ambientGlobals[name], "may not be defined")
	in.recordBuiltinUse(globalPrefix + name)
	return in.getBuiltin(name)
}

func (in *interpreter) getBuiltin(name string) value {
	variable, isEnvironment := strings.CutPrefix(name, "process.env.")
	switch {
	case in.globals[name] != nil:
	case builtinStrings[name]:
		in.globals[name] = &unknown{types: stringType}
	case isEnvironment && !engine.Inherits(js.KindObject, variable):
		in.globals[name] = &unknown{types: stringType | undefinedType}
	case !strings.Contains(name, ".") || builtinObjects[name] || builtins[name] != nil || extensibleBuiltins[name]:
		in.globals[name] = &object{kind: builtinObject, name: name}
	case name == "Symbol.iterator" || name == "Symbol.asyncIterator":
		in.globals[name] = &unknown{types: symbolType}
	default:
		in.globals[name] = cmp.Or[value](builtinConstants[name], &unknown{types: anyType})
	}
	return in.globals[name]
}

func (in *interpreter) getBuiltinMember(o *object, key string) value {
	// A function has accessors that throw, such as `caller`.
	in.requireModelled(!functionKeys[key] && !strings.Contains(key, "."))
	in.recordBuiltinUse(globalPrefix + o.name + "." + key)
	return in.getBuiltin(o.name + "." + key)
}

func (in *interpreter) callBuiltin(name string, args []value) value {
	in.requireModelled(builtins[name] != nil)
	return builtins[name](in, args)
}

// callTotalFunction models a call that converts its arguments to primitives, and returns some value of the result types.
func (in *interpreter) callTotalFunction(result typeSet, args []value) value {
	for _, argument := range args {
		in.toPrimitive(argument)
	}
	return &unknown{types: result}
}

func printValues(in *interpreter, args []value) value {
	// A format string such as "%s" or "%j" converts the arguments after it.
	if format, isKnown := getArgument(args, 0).(js.String); getTypes(getArgument(args, 0))&stringType != 0 && (!isKnown || strings.Contains(string(format), "%")) {
		in.callTotalFunction(undefinedType, slices.DeleteFunc(slices.Clone(args), func(v value) bool { return hasOnly(primitiveTypes|inertType, v) }))
	}
	in.requireInert(args, map[*object]bool{})
	return js.Undefined
}

func mapEntries(convert func(*interpreter, js.Property) value) builtin {
	return func(in *interpreter, args []value) value {
		var items []value
		for _, entry := range in.listEntries(getArgument(args, 0)) {
			items = append(items, convert(in, entry))
		}
		return in.newArray(items)
	}
}

func assignProperties(in *interpreter, args []value) value {
	target := in.requireWritable(getArgument(args, 0))
	for _, source := range args[1:] {
		if !js.IsNullish(source) {
			for _, entry := range in.listEntries(source) {
				in.setProperty(target, entry.Key, entry.Value)
			}
		}
	}
	return target
}

func createFromEntries(in *interpreter, args []value) value {
	o := in.newObject(plainObject)
	for _, entry := range in.listItems(getArgument(args, 0)) {
		pair := in.requireObject(entry, arrayObject).items
		o.defineProperty(in.toKey(getArgument(pair, 0)), getArgument(pair, 1))
	}
	return o
}

// createCollection returns the constructor of a Set or Map, which calls the method adder for each item of its argument.
func createCollection(kind objectKind, adder string) builtin {
	return func(in *interpreter, args []value) value {
		collection := in.newObject(kind)
		if collection.entries = map[value]value{}; len(args) > 0 {
			for _, item := range in.listItems(args[0]) {
				entry := []value{item}
				if kind == mapObject {
					entry = in.requireObject(item, arrayObject).items
				}
				in.callCollectionMethod(collection, adder, entry)
			}
		}
		return collection
	}
}

// createRegExp is modelled for a known pattern that is valid as a literal.
func createRegExp(in *interpreter, args []value) value {
	pattern, isKnown := getArgument(args, 0).(js.String)
	flags, hasFlags := getArgument(args, 1).(js.String)
	in.chargeSteps(50 + len(pattern))
	tree, err := syntax.Parse("/"+unescapedSlash.ReplaceAllString(string(pattern), `$1\/`)+"/"+string(flags), syntax.TypeScript)
	in.requireModelled(isKnown && (hasFlags || len(args) == 1) && err == nil && len(tree.Root().First().First().Source()) == len(tree.Source) && tree.Root().First().First().Kind() == syntax.RegExp)
	return &object{kind: regExpObject}
}

var unescapedSlash = regexp.MustCompile(`(^|[^\\])/`)

// lockObject changes no value. Later writes to the object are refused, so that it may be modelled in a branch too.
func lockObject(in *interpreter, args []value) value {
	v := getArgument(args, 0)
	if !hasOnly(primitiveTypes, v) {
		o := in.requireObject(v, plainObject, arrayObject, setObject, mapObject, closureObject)
		in.requireModelled(!o.isNamespace())
		o.isLocked = true
	}
	return v
}

func testArray(_ *interpreter, args []value) value {
	v := getArgument(args, 0)
	if o, isObject := v.(*object); isObject && o.kind <= closureObject || hasOnly(primitiveTypes, v) {
		return js.Bool(isObject && o.kind == arrayObject)
	}
	return &unknown{types: booleanType}
}

// applyToNumbers computes a function of one or more known numbers, and otherwise gives some value of the result types.
func applyToNumbers(result typeSet, f func(numbers []float64) value) builtin {
	return func(in *interpreter, args []value) value {
		var numbers []float64
		for _, argument := range args {
			if x, isNumber := argument.(js.Number); isNumber {
				numbers = append(numbers, float64(x))
			}
		}
		if len(args) == 0 || len(numbers) < len(args) {
			return in.callTotalFunction(result, args)
		}
		return f(numbers)
	}
}

func stringifyJSON(in *interpreter, args []value) value {
	v := getArgument(args, 0)
	data, isExact := in.toData(v)
	in.requireModelled(js.IsNullish(getArgument(args, 1)) && hasOnly(primitiveTypes, getArgument(args, 2)))
	text := &unknown{types: stringType | getTypes(v)&undefinedType}
	if isExact && len(args) == 1 && isPreservedByJSON(data) {
		text.parsed = data
	}
	return text
}

func isPreservedByJSON(v js.Value) bool {
	for _, part := range js.Entries(v) {
		if !isPreservedByJSON(part) {
			return false
		}
	}
	x, isNumber := v.(js.Number)
	return v != js.Undefined && (!isNumber || math.Abs(float64(x)) <= math.MaxFloat64 && !js.SameValue(x, negativeZero))
}
