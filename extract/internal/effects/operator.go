package effects

import (
	"cmp"
	"math"

	"github.com/tsad-dl/tsad-dl/extract/internal/fold"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

func getTruth(v value) (isTruthy, isKnown bool) {
	if _, isUnknown := v.(*unknown); isUnknown {
		return false, false
	}
	return !js.IsPrimitive(v) || js.Truthy(v), true
}

// evaluateBranches calls run for each truthiness that test may have, and joins the results.
func (in *interpreter) evaluateBranches(test value, run func(isTruthy bool) value) (result value) {
	if isTruthy, isKnown := getTruth(test); isKnown {
		return run(isTruthy)
	}
	outerStart := in.branchStart
	for _, isTruthy := range []bool{true, false} {
		in.beginBranch()
		result = joinValues(result, runNarrowed(test.(*unknown), isTruthy, run))
	}
	if in.branchStart = outerStart; in.frame.result != nil {
		in.beginBranch()
	}
	return result
}

// beginBranch marks the start of code that may not run.
func (in *interpreter) beginBranch() {
	in.timestamp++
	in.branchStart = in.timestamp
}

// runNarrowed calls run with what is known if the truthiness of test is isTruthy.
func runNarrowed(test *unknown, isTruthy bool, run func(bool) value) value {
	narrowed := test
	if test.tested != nil {
		narrowed = test.tested
	}
	if isTruthy == (test.tested == nil || test.isNonNullishWhen) {
		defer func(types typeSet) { narrowed.types = types }(narrowed.types)
		narrowed.types &^= nullishTypes
	}
	result := run(isTruthy)
	if result != nil && result.Kind() == js.KindUnknown {
		return &unknown{types: getTypes(result)} // the types hold only in this branch
	}
	return result
}

// testTypes returns the boolean that says whether v has one of the types, which are nullish ones.
func testTypes(v value, types typeSet) value {
	switch actual := getTypes(v); {
	case actual&types == 0:
		return js.Bool(false)
	case actual&^types == 0:
		return js.Bool(true)
	case actual&nullishTypes&^types != 0:
		return &unknown{types: booleanType}
	}
	return &unknown{types: booleanType, tested: v.(*unknown)}
}

func negateTruth(v value) value {
	if isTruthy, isKnown := getTruth(v); isKnown {
		return js.Bool(!isTruthy)
	}
	u := v.(*unknown)
	return &unknown{types: booleanType, tested: cmp.Or(u.tested, u), isNonNullishWhen: u.tested != nil && !u.isNonNullishWhen}
}

// coalesce returns v, or the fallback where v has one of the types.
func (in *interpreter) coalesce(v value, types typeSet, fallback func() value) value {
	return in.evaluateBranches(testTypes(v, types), func(isMissing bool) value {
		if isMissing {
			return fallback()
		}
		return v
	})
}

// applyOperator applies the operator of a Binary or Assign node.
func (in *interpreter) applyOperator(n syntax.Node, left value, evaluateRight func() value) value {
	switch n.Op() {
	case syntax.Nullish:
		return in.coalesce(left, nullishTypes, evaluateRight)
	case syntax.And, syntax.Or:
		return in.evaluateBranches(left, func(isTruthy bool) value {
			if isTruthy == (n.Op() == syntax.And) {
				return evaluateRight()
			}
			return left
		})
	}
	right := evaluateRight()
	in.setPosition(n)
	return in.applyBinary(n.Op(), left, right)
}

func (in *interpreter) evaluateUnary(n syntax.Node) value {
	operand := n.First().Unwrap()
	switch name := operand.GlobalName(); {
	case n.Op() == syntax.Typeof && (name == "window" || name == "document"):
		in.recordBuiltinUse(globalPrefix + name)
		return js.String("undefined")
	case n.Op() == syntax.Typeof && name != "":
		return &unknown{types: stringType}
	case n.Op() == syntax.Delete && syntax.IsAccess(operand):
		base, key := in.evaluate(operand.First()), in.evaluateKey(operand.First().Next())
		in.setPosition(n)
		in.deleteProperty(base, key)
		return js.Bool(true)
	}
	v := in.evaluate(operand)
	switch in.setPosition(n); n.Op() {
	case syntax.Not:
		return negateTruth(v)
	case syntax.Void:
		return js.Undefined
	case syntax.Typeof:
		return getTypeName(v)
	case syntax.Plus:
		return in.applyBinary(syntax.Multiply, v, js.Number(1))
	case syntax.Negate:
		return in.applyBinary(syntax.Multiply, v, js.Number(-1))
	}
	return in.failUnmodelled()
}

func getTypeName(v value) value {
	switch o, isObject := v.(*object); {
	case isObject && o.kind < closureObject, v == js.Null:
		return js.String("object")
	case js.IsPrimitive(v):
		return js.String(v.Kind().String())
	}
	return &unknown{types: stringType}
}

func (in *interpreter) applyBinary(op syntax.Op, left, right value) value {
	switch op {
	case syntax.StrictEqual:
		return compareStrictly(left, right)
	case syntax.StrictNotEqual:
		return negateTruth(compareStrictly(left, right))
	case syntax.Equal:
		return in.compareLoosely(left, right)
	case syntax.NotEqual:
		return negateTruth(in.compareLoosely(left, right))
	case syntax.In:
		o, key := in.requireObject(right, plainObject), in.toKey(left)
		in.recordBuiltinUse(key)
		in.requireModelled(o.properties[key] != nil || !engine.Inherits(js.KindObject, key))
		return js.Bool(o.properties[key] != nil)
	case syntax.Instanceof:
		return in.failUnmodelled()
	}
	left, right = in.toPrimitive(left), in.toPrimitive(right)
	switch {
	case js.IsPrimitive(left) && js.IsPrimitive(right):
		return in.computeBinary(op, left, right)
	case op >= syntax.Less:
		return &unknown{types: booleanType}
	case op != syntax.Add || hasOnly(primitiveTypes&^stringType, left, right):
		return &unknown{types: numberType}
	case hasOnly(stringType, left) || hasOnly(stringType, right):
		return &unknown{types: stringType}
	}
	return &unknown{types: stringType | numberType}
}

// computeBinary applies an arithmetic or relational operator to known primitives, whose conversions cannot fail.
func (in *interpreter) computeBinary(op syntax.Op, left, right js.Value) value {
	if apply := fold.FindEagerOperation(op); apply != nil {
		result, _ := apply(left, right)
		if text, isString := result.(js.String); isString {
			in.chargeSteps(len(text) / 256)
		}
		return result
	}
	switch x, y, _ := js.ToNumbers(left, right); op {
	case syntax.Power:
		return js.Power(x, y)
	case syntax.Remainder:
		return js.Number(math.Mod(float64(x), float64(y)))
	}
	return &unknown{types: numberType}
}

func compareStrictly(left, right value) value {
	switch {
	case js.IsNullish(right):
		return testTypes(left, getTypes(right))
	case hasIdentity(left) && hasIdentity(right):
		return js.Bool(js.StrictEqual(left, right))
	}
	return &unknown{types: booleanType}
}

// hasIdentity reports whether v is equal to another such value exactly if the Go values are.
func hasIdentity(v value) bool {
	o, isObject := v.(*object)
	// The fold copies a container when it replaces an envelope in it.
	return js.IsPrimitive(v) || isObject && o.kind <= closureObject && (o.folded == nil || isPlainData(o.folded) && !o.isNamespace())
}

func (in *interpreter) compareLoosely(left, right value) value {
	if js.IsNullish(right) {
		return testTypes(left, nullishTypes)
	}
	in.requireModelled(js.IsPrimitive(left) && left.Kind() == right.Kind())
	return compareStrictly(left, right)
}
