package engine

import (
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/tsad-dl/tsad-dl/js"
)

// toPrimitive converts v, which must be a primitive.
func toPrimitive(vm *goja.Runtime, v js.Value) goja.Value {
	switch v := v.(type) {
	case js.String:
		if utf8.ValidString(string(v)) {
			return vm.ToValue(string(v))
		}
		return goja.StringFromUTF16(v.Units())
	case js.Number:
		return vm.ToValue(float64(v))
	case js.Bool:
		return vm.ToValue(bool(v))
	}
	if v == js.Null {
		return goja.Null()
	}
	return goja.Undefined()
}

// fromPrimitive converts v, or returns nil for an object, a symbol or a bigint.
func fromPrimitive(v goja.Value) js.Value {
	switch v := v.(type) {
	case nil:
		return js.Undefined
	case *goja.Object, *goja.Symbol:
		return nil
	case goja.String:
		return fromString(v)
	}
	switch {
	case goja.IsNumber(v):
		return js.Number(v.ToFloat())
	case goja.IsUndefined(v):
		return js.Undefined
	case goja.IsNull(v):
		return js.Null
	case goja.IsBigInt(v):
		return nil
	}
	return js.Bool(v.ToBoolean())
}

func fromString(s goja.String) js.String {
	// goja writes a lone surrogate as the replacement character.
	if text := s.String(); !strings.Contains(text, "\uFFFD") {
		return js.String(text)
	}
	units := make([]uint16, s.Length())
	for i := range units {
		units[i] = s.CharAt(i)
	}
	return js.FromUnits(units)
}

// A nativeFunction is a built-in function, called directly. It throws by panicking.
type nativeFunction = func(goja.FunctionCall) goja.Value

func exportNativeFunction(function goja.Value) nativeFunction {
	return function.Export().(nativeFunction)
}

func callNative(f nativeFunction, args ...goja.Value) goja.Value {
	return f(goja.FunctionCall{This: goja.Undefined(), Arguments: args})
}

func getLength(array *goja.Object) int { return int(array.Get("length").ToInteger()) }

func listElements(array goja.Value) []goja.Value {
	object := array.(*goja.Object)
	elements := make([]goja.Value, getLength(object))
	for i := range elements {
		elements[i] = object.GetIdx(int64(i))
	}
	return elements
}
