package js

import (
	"cmp"
	"math"
)

// Add is the operator `+`.
func Add(a, b Value) (Value, error) {
	a, b, err := both(ToPrimitive, a, b)
	if err != nil {
		return nil, err
	}
	if a.Kind() == KindString || b.Kind() == KindString {
		x, y, err := both(ToString, a, b)
		return Concat(x, y), err
	}
	x, y, err := ToNumbers(a, b)
	return x + y, err
}

// ToNumbers converts both operands of an arithmetic operator.
func ToNumbers(a, b Value) (x, y Number, err error) { return both(ToNumber, a, b) }

// Less is the operator `<`, or `<=` if orEqual is set. Swap the operands for `>` and `>=`.
func Less(a, b Value, orEqual bool) (bool, error) {
	a, b, err := both(ToPrimitive, a, b)
	if err != nil {
		return false, err
	}
	if a.Kind() == KindString && b.Kind() == KindString {
		order := CompareStrings(string(a.(String)), string(b.(String)))
		return order < 0 || orEqual && order == 0, nil
	}
	x, y, err := ToNumbers(a, b)
	return x < y || orEqual && x == y, err
}

// StrictEqual is the operator `===`. Go compares doubles as it does, NaN and −0 included.
func StrictEqual(a, b Value) bool { return a == b }

func both[T any](convert func(Value) (T, error), a, b Value) (x, y T, err error) {
	x, errA := convert(a)
	y, errB := convert(b)
	return x, y, cmp.Or(errA, errB)
}

// SameValue is Object.is.
func SameValue(a, b Value) bool {
	x, isNumber := a.(Number)
	y, bothAre := b.(Number)
	if isNumber && bothAre {
		return math.Float64bits(float64(x)) == math.Float64bits(float64(y)) || math.IsNaN(float64(x)) && math.IsNaN(float64(y))
	}
	return a == b
}
