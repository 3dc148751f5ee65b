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

// callMethod looks up receiver[key], and then evaluates the arguments of call and performs it.
func (in *interpreter) callMethod(receiver value, key string, call syntax.Node) value {
	in.throwUnless(getTypes(receiver)&nullishTypes == 0, "may call a method of undefined or null")
	o := in.asObject(receiver, plainObject, arrayObject, setObject, mapObject, regExpObject)
	if (o == nil || o.properties[key] != nil) && !hasOnly(primitiveTypes, receiver) {
		return in.call(in.getProperty(receiver, key), receiver, in.evaluateList(call.First().Next(), call))
	}
	in.recordBuiltinUse(key)
	switch args := in.evaluateList(call.First().Next(), call); {
	case o == nil || o.kind == plainObject:
		return in.callPureMethod(receiver, key, args)
	case o.kind == arrayObject:
		return in.callArrayMethod(o, key, args)
	case o.kind == regExpObject:
		return in.callRegExpMethod(o, key, args)
	default:
		return in.callCollectionMethod(o, key, args)
	}
}

// totalStringMethods gives the result types of the methods that return for any string and any primitive arguments.
var totalStringMethods = map[string]typeSet{
	"trim": stringType, "trimStart": stringType, "trimEnd": stringType, "toLowerCase": stringType, "toUpperCase": stringType,
	"slice": stringType, "substring": stringType, "charAt": stringType, "toString": stringType, "replace": stringType, "join": stringType,
	"startsWith": booleanType, "endsWith": booleanType, "includes": booleanType, "indexOf": numberType, "split": inertType,
}

// callPureMethod calls a method that returns new data and calls nothing back.
func (in *interpreter) callPureMethod(receiver value, key string, args []value) value {
	if hasOnly(stringType, receiver) && (key == "replace" || key == "split") && in.asObject(getArgument(args, 0), regExpObject) != nil {
		return in.callTotalFunction(totalStringMethods[key], args[1:])
	}
	data, isExact := in.toData(in.newArray(append([]value{receiver}, args...)))
	if !isExact {
		in.requireModelled(hasOnly(stringType, receiver) && totalStringMethods[key] != 0 && key != "join" || key == "join" && in.asObject(receiver, arrayObject) != nil)
		return in.callTotalFunction(totalStringMethods[key], args)
	}
	operands := data.(*js.Array).Items()
	result, err := in.engine.CallMethod(operands[0], key, operands[1:], maxStringSize)
	in.requireModelled(err == nil && (js.IsPrimitive(result) || js.IsPrimitive(receiver)))
	in.chargeSteps(10 + int(js.Summarize(result).Size)/256)
	return in.copyData(result, nil)
}

func (in *interpreter) callArrayMethod(array *object, key string, args []value) value {
	if engine.MutatesReceiver(key) {
		in.requireWritable(array)
	}
	switch key {
	case "map", "flatMap", "forEach", "filter", "find", "findIndex", "some", "every", "reduce":
		return in.callIterationMethod(array, key, args)
	case "flat":
		in.requireModelled(len(args) == 0)
		return in.flattenItems(array.items)
	case "concat":
		return in.flattenItems(append([]value{array}, args...))
	case "push":
		array.items = append(array.items, args...)
		return js.Number(len(array.items))
	case "pop":
		last := getArgument(array.items, max(0, len(array.items)-1))
		array.items = array.items[:max(0, len(array.items)-1)]
		return last
	case "includes":
		in.requireModelled(len(args) == 1)
		return in.searchItems(array, args[0])
	case "sort", "toSorted", "reverse", "toReversed", "slice", "at":
		return in.selectItems(array, key, args)
	}
	in.requireModelled(key == "join" || key == "indexOf" && hasOnly(primitiveTypes, args...))
	return in.callPureMethod(array, key, args)
}

// callIterationMethod calls back for each item. After an unknown result of `some` or `every`, the other calls are a branch.
func (in *interpreter) callIterationMethod(array *object, key string, args []value) value {
	callback, version := in.requireObject(getArgument(args, 0), closureObject, builtinObject), array.version
	in.requireModelled(callback.kind == closureObject || builtins[callback.name] != nil)
	in.requireModelled(len(args) == 1 && (key != "reduce" || len(array.items) > 0) || len(args) == 2 && key == "reduce")
	defer func(start int) { in.branchStart = start }(in.branchStart)
	accumulator, outcome, results := args[1:], finalResults[key], []value(nil)
	for i, item := range in.listItems(array) {
		result := item
		if key != "reduce" || len(accumulator) > 0 {
			result = in.call(callback, js.Undefined, append(slices.Clip(accumulator), item, js.Number(i), array))
			in.requireModelled(array.version == version)
		}
		switch isTruthy, isKnown := getTruth(result); {
		case key == "reduce":
			accumulator = []value{result}
		case key == "map" || key == "flatMap" || key == "forEach":
			results = append(results, result)
		case !isKnown:
			in.requireModelled(key == "some" || key == "every")
			in.beginBranch()
			outcome = &unknown{types: booleanType}
		case isTruthy == (key == "every"): // the search continues
		case key == "filter":
			results = append(results, item)
		default:
			return map[string]value{"find": item, "findIndex": js.Number(i), "some": js.Bool(true), "every": js.Bool(false)}[key]
		}
	}
	switch key {
	case "reduce":
		return accumulator[0]
	case "flatMap":
		return in.flattenItems(results)
	}
	return cmp.Or[value](outcome, in.newArray(results))
}

// finalResults has what the iteration methods that create no array return after the last item.
var finalResults = map[string]value{"forEach": js.Undefined, "find": js.Undefined, "findIndex": js.Number(-1), "some": js.Bool(false), "every": js.Bool(true)}

// flattenItems returns a new array of the parts, in which each array is replaced by its items.
func (in *interpreter) flattenItems(parts []value) value {
	var items []value
	for _, part := range parts {
		isArray, isKnown := getTruth(testArray(in, []value{part}))
		if in.requireModelled(isKnown); isArray {
			items = append(items, in.listItems(part)...)
		} else {
			items = append(items, part)
		}
	}
	return in.newArray(items)
}

// selectItems applies a method that selects or reorders items. Without a comparator the engine does so, and keeps their identity.
func (in *interpreter) selectItems(array *object, key string, args []value) value {
	items, isSort := slices.Clone(in.listItems(array)), key == "sort" || key == "toSorted"
	if isSort && len(args) > 0 {
		in.sortItems(items, in.requireObject(args[0], closureObject))
	} else {
		in.requireModelled(areKnownPrimitives(args) && (!isSort || areKnownPrimitives(items)))
		result, err := in.engine.CallMethod(js.NewArray(items), key, args, math.MaxInt32)
		if in.requireModelled(err == nil); key == "at" {
			return result
		}
		items = slices.Clone(result.(*js.Array).Items())
	}
	if !engine.MutatesReceiver(key) {
		return in.newArray(items)
	}
	array.items = items
	return array
}

func areKnownPrimitives(values []value) bool {
	return !slices.ContainsFunc(values, func(v value) bool { return !js.IsPrimitive(v) })
}

// searchItems returns the boolean that says whether an array, Set or Map has item.
func (in *interpreter) searchItems(collection *object, item value) value {
	in.chargeSteps((len(collection.items) - len(collection.entries)) / 16)
	if !hasIdentity(item) || isNaN(item) || collection.entries == nil && slices.ContainsFunc(collection.items, func(v value) bool { return !hasIdentity(v) }) {
		return &unknown{types: booleanType}
	}
	return js.Bool(collection.entries[item] != nil || collection.entries == nil && slices.Contains(collection.items, item))
}

func isNaN(v value) bool { return js.SameValue(v, js.Number(math.NaN())) }

// sortItems is modelled for a comparator that has no side effects and orders the items consistently,
// since the result then does not depend on the engine's algorithm.
func (in *interpreter) sortItems(items []value, comparator *object) {
	in.requireModelled(!slices.ContainsFunc(items, func(v value) bool { return getTypes(v)&undefinedType != 0 }))
	compare := func(a, b value) (order int) {
		writeCount := in.writeCount
		number, isNumber := in.call(comparator, js.Undefined, []value{a, b}).(js.Number)
		in.requireModelled(isNumber && !isNaN(number) && in.writeCount == writeCount)
		return cmp.Compare(number, 0)
	}
	slices.SortStableFunc(items, compare)
	for i, a := range items {
		for _, b := range items[i+1:] {
			order := compare(a, b)
			in.requireModelled(order <= 0 && compare(b, a) == -order)
		}
	}
}

// callCollectionMethod calls a method of a Set or a Map, whose keys have to be known.
func (in *interpreter) callCollectionMethod(set *object, key string, args []value) value {
	item := getArgument(args, 0)
	isPresent := in.searchItems(set, item)
	if key == "has" {
		return isPresent
	}
	in.requireModelled(js.IsPrimitive(isPresent) && !js.SameValue(item, negativeZero))
	stored := item
	switch {
	case set.kind == setObject:
		in.requireModelled(key == "add")
	case key == "get":
		return cmp.Or(set.entries[item], value(js.Undefined))
	default:
		in.requireModelled(key == "set")
		stored = getArgument(args, 1)
	}
	if in.requireWritable(set); isPresent == js.Bool(false) {
		set.items = append(set.items, item)
	}
	set.entries[item] = stored
	return set
}

var negativeZero = js.Number(math.Copysign(0, -1))

// portableRegExp matches the literals that mean the same to Go's regexp, on printable ASCII text.
var portableRegExp = regexp.MustCompile(`^/((?:[\w ^$.|*+?(){},:@=-]|\\[dw./-]|\[\^?(?:[\w .:@/-]|\\[dw./-])+\])+)/$`)

func (in *interpreter) callRegExpMethod(receiver *object, key string, args []value) value {
	literal := receiver.code
	// With the flag g or y, a test writes lastIndex.
	in.requireModelled(key == "test" && literal.Kind() == syntax.RegExp && !strings.ContainsAny(literal.Source()[len(receiver.name)+1:], "gy"))
	text, isString := getArgument(args, 0).(js.String)
	match := portableRegExp.FindStringSubmatch(literal.Source())
	if isString && match != nil && !strings.Contains(match[1], "(?") && !strings.ContainsFunc(string(text), func(r rune) bool { return r < ' ' || r > '~' }) {
		if pattern, err := regexp.Compile(match[1]); err == nil {
			in.chargeSteps(50 + len(text))
			return js.Bool(pattern.MatchString(string(text)))
		}
	}
	return in.callTotalFunction(booleanType, args)
}
