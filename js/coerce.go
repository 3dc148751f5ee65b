package js

import (
	"errors"
	"math"
)

// Errors of the conversions.
var (
	// ErrNotConvertible is the TypeError that JavaScript throws.
	ErrNotConvertible = errors.New("an object whose `toString` is not a function cannot be converted to a string or a number")
	// ErrNotData says that only running code could give the answer.
	ErrNotData = errors.New("only running code can turn this value into a string or a number")
)

// Truthy is ECMAScript's ToBoolean. It takes an envelope for an object.
func Truthy(v Value) bool {
	switch v := v.(type) {
	case nullish:
		return false
	case Bool:
		return bool(v)
	case Number:
		return v != 0 && !math.IsNaN(float64(v))
	case String:
		return v != ""
	}
	return true
}

// ToPrimitive is ECMAScript's. Plain data gives the same result for either hint, so it takes none.
// The work is bounded by the size in v's Summary.
func ToPrimitive(v Value) (Value, error) {
	if IsPrimitive(v) {
		return v, nil
	}
	return ToString(v)
}

// ToString is ECMAScript's.
func ToString(v Value) (String, error) {
	switch v := v.(type) {
	case String:
		return v, nil
	case Number:
		return String(v.String()), nil
	case Bool:
		if v {
			return "true", nil
		}
		return "false", nil
	case nullish:
		return String(v.Kind().String()), nil
	case *Array:
		text, err := appendJoined(nil, v)
		return String(text), err
	case *Object:
		return objectToString(v)
	}
	return "", ErrNotData
}

func objectToString(o *Object) (String, error) {
	toString, hidden := o.Get("toString")
	valueOf, _ := o.Get("valueOf")
	switch {
	case toString.Kind() > KindObject || valueOf.Kind() > KindObject:
		return "", ErrNotData
	case hidden || o.hasNullPrototype:
		return "", ErrNotConvertible
	}
	return "[object Object]", nil
}

func appendJoined(text []byte, a *Array) (_ []byte, err error) {
	for i, item := range a.items {
		if i > 0 {
			text = append(text, ',')
		}
		if inner, ok := item.(*Array); ok {
			text, err = appendJoined(text, inner)
		} else if !IsNullish(item) {
			var s String
			s, err = ToString(item)
			text = append(text, s...)
		}
		if err != nil {
			return nil, err
		}
	}
	return text, nil
}

// ToNumber is ECMAScript's.
func ToNumber(v Value) (Number, error) {
	switch v := v.(type) {
	case Number:
		return v, nil
	case Bool:
		if v {
			return 1, nil
		}
		return 0, nil
	}
	if v == Null {
		return 0, nil
	}
	text, err := ToString(v)
	return ParseNumber(string(text)), err
}
