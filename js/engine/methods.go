package engine

import (
	"fmt"
	"math"

	"github.com/tsad-dl/tsad-dl/js"
)

// IsPureMethod reports whether [Engine.CallMethod] knows name for a receiver of that kind.
func IsPureMethod(receiver js.Kind, name string) bool {
	switch receiver {
	case js.KindBool, js.KindNumber, js.KindString:
		_, ok := getParameterTypes(receiver, name)
		return ok
	case js.KindArray:
		return findArrayMethod(name) != nil
	case js.KindObject:
		return name == "hasOwnProperty" || name == "propertyIsEnumerable" || name == "toString" || name == "valueOf"
	}
	return false
}

// CallMethod returns what Node gives for `receiver.name(...args)`. It changes nothing: a method
// that works in place works on a copy. maxSize bounds the result, as [js.Summary] measures it.
//
// The error is an [*Exception] where JavaScript throws, [js.ErrNotData] where code would have to
// run, [ErrTooLarge], or [ErrInexact], which covers every built-in method that is not pure.
func (e *Engine) CallMethod(receiver js.Value, name string, args []js.Value, maxSize int) (js.Value, error) {
	if err := checkMethod(receiver, name); err != nil {
		return nil, err
	}
	c := &methodCall{name: name, args: args, maxSize: maxSize}
	var result js.Value
	switch receiver := receiver.(type) {
	case *js.Array:
		result = findArrayMethod(name)(c, receiver)
	case *js.Object:
		result = c.callObjectMethod(receiver)
	default:
		result = e.methods.call(c, receiver)
	}
	if c.err != nil || !c.checkSize(sumSizes(result)) {
		return nil, c.err
	}
	return result, nil
}

func checkMethod(receiver js.Value, name string) error {
	if receiver.Kind() > js.KindObject {
		return js.ErrNotData
	}
	own, isShadowed := js.Value(js.Undefined), false
	if object, ok := receiver.(*js.Object); ok {
		own, isShadowed = object.Get(name)
	}
	switch {
	case own.Kind() > js.KindObject:
		return js.ErrNotData
	case isShadowed || name == "length" || !Inherits(receiver.Kind(), name):
		return newException("TypeError", "%s is not a function", name)
	case !IsPureMethod(receiver.Kind(), name):
		return fmt.Errorf("`%s`: %w", name, ErrInexact)
	}
	return nil
}

// A methodCall is one use of a method. It keeps its first failure, after which its results mean nothing.
type methodCall struct {
	name    string
	args    []js.Value
	maxSize int
	err     error
}

func (c *methodCall) fail(err error) js.Value {
	if c.err == nil {
		c.err = err
	}
	return js.Undefined
}

// checkSize reports whether the call may go on to make a value of that size.
func (c *methodCall) checkSize(size float64) bool {
	if size > float64(c.maxSize) {
		c.fail(ErrTooLarge)
	}
	return c.err == nil
}

func sumSizes(values ...js.Value) (size float64) {
	for _, v := range values {
		size += float64(js.Summarize(v).Size)
	}
	return size
}

func (c *methodCall) getArgument(i int) js.Value {
	if i < len(c.args) {
		return c.args[i]
	}
	return js.Undefined
}

// toString is ToString.
func (c *methodCall) toString(v js.Value) js.String {
	if !js.IsPrimitive(v) && !c.checkSize(sumSizes(v)) {
		return ""
	}
	s, err := js.ToString(v)
	if err == js.ErrNotConvertible { //nolint:errorlint // js returns it bare
		err = newException("TypeError", "Cannot convert object to primitive value")
	}
	c.fail(err)
	return s
}

// toNumber is ToNumber.
func (c *methodCall) toNumber(v js.Value) js.Number {
	if !js.IsPrimitive(v) {
		v = c.toString(v)
	}
	n, _ := js.ToNumber(v) // a primitive always converts
	return n
}

// toInteger is ToIntegerOrInfinity.
func (c *methodCall) toInteger(v js.Value) float64 {
	n := float64(c.toNumber(v))
	if math.IsNaN(n) {
		return 0
	}
	return math.Trunc(n)
}

func (c *methodCall) callObjectMethod(o *js.Object) js.Value {
	switch c.name {
	case "valueOf":
		return o
	case "toString":
		return js.String("[object Object]")
	}
	_, has := o.Get(string(c.toString(c.getArgument(0))))
	return js.Bool(has)
}
