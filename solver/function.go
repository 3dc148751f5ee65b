package solver

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/facts/spelling"
	"github.com/tsad-dl/tsad-dl/solver/internal/syntax"
)

// A function is an operator or a built-in function. Texts are measured and cut
// in bytes, as in Soufflé.
type function struct {
	name             string
	minArgs, maxArgs int         // how many arguments
	params           []typeFlags // the last one repeats; 0 takes anything
	result           typeFlags
	isUniform        bool // the arguments and the result share a type
	call             func(x *execution, args []scalar) (scalar, error)
}

// arithmetic describes every operator.
var arithmetic = function{minArgs: 1, maxArgs: 2, params: []typeFlags{quantity}, result: quantity, isUniform: true}

var functions = []function{
	{name: "min", minArgs: 2, maxArgs: math.MaxInt, params: []typeFlags{0}, isUniform: true, call: callMin},
	{name: "max", minArgs: 2, maxArgs: math.MaxInt, params: []typeFlags{0}, isUniform: true, call: callMax},
	{name: "cat", minArgs: 1, maxArgs: math.MaxInt, params: []typeFlags{0}, result: symbolic, call: callCat},
	{name: "strlen", minArgs: 1, maxArgs: 1, params: []typeFlags{symbolic}, result: quantity, call: callStrlen},
	{name: "substr", minArgs: 3, maxArgs: 3, params: []typeFlags{symbolic, quantity}, result: symbolic, call: callSubstr},
	{name: "to_string", minArgs: 1, maxArgs: 1, params: []typeFlags{0}, result: symbolic, call: callCat},
	{name: "to_number", minArgs: 1, maxArgs: 1, params: []typeFlags{0}, result: quantity, call: callToNumber},
	{name: "to_float", minArgs: 1, maxArgs: 1, params: []typeFlags{0}, result: quantity | decimal, call: callToFloat},
}

func findFunction(name string) *function {
	if facts.FindOperator(name) != nil {
		return &arithmetic
	}
	if i := slices.IndexFunc(functions, func(f function) bool { return f.name == name }); i >= 0 {
		return &functions[i]
	}
	return nil
}

func (f *function) getParamType(i int) typeFlags { return f.params[min(i, len(f.params)-1)] }

func checkCall(call *syntax.Term) {
	switch f, n := findFunction(call.Text), len(call.Args); {
	case f == nil:
		var names []string
		for _, known := range functions {
			names = append(names, known.name)
		}
		syntax.Fail(call.At, "the function %s is not supported: there are %s%s", call.Text, strings.Join(names, ", "), spelling.FormatHint(call.Text, names))
	case n < f.minArgs && f.maxArgs > f.minArgs:
		syntax.Fail(call.At, "%s takes at least %s", f.name, formatCount(f.minArgs, "argument"))
	case n < f.minArgs || n > f.maxArgs:
		syntax.Fail(call.At, "%s takes %s, not %d", f.name, formatCount(f.maxArgs, "argument"), n)
	}
}

func callMin(_ *execution, args []scalar) (scalar, error) {
	return slices.MinFunc(args, scalar.compare), nil
}

func callMax(_ *execution, args []scalar) (scalar, error) {
	return slices.MaxFunc(args, scalar.compare), nil
}

func callCat(x *execution, args []scalar) (scalar, error) {
	length := 0
	for i, arg := range args {
		if !arg.isText() {
			args[i] = newTextScalar(arg.number.String())
		}
		length += len(args[i].text)
	}
	if length > x.options.MaxSymbolBytes {
		x.stopAtLimit(x.options.MaxSymbolBytes, "bytes in a symbol")
	}
	var text strings.Builder
	text.Grow(length)
	for _, arg := range args {
		text.WriteString(arg.text)
	}
	return newTextScalar(text.String()), nil
}

func callStrlen(_ *execution, args []scalar) (scalar, error) {
	return scalar{number: facts.IntNumber(int64(len(args[0].text)))}, nil
}

// callSubstr gives "" for a start outside the text, and all the rest for a
// length that is negative or too large, as Soufflé does.
func callSubstr(_ *execution, args []scalar) (scalar, error) {
	text := args[0].text
	start, isStartValid := args[1].number.Int64()
	length, isLengthValid := args[2].number.Int64()
	if !isStartValid || !isLengthValid {
		return scalar{}, errors.New("substr expects integers as its start and length")
	}
	text = text[min(uint64(start), uint64(len(text))):]
	return newTextScalar(text[:min(uint64(length), uint64(len(text)))]), nil
}

func callToFloat(_ *execution, args []scalar) (result scalar, err error) {
	if result.number = args[0].number; args[0].isText() {
		result.number, err = facts.ParseNumber(args[0].text)
	}
	return result, err
}

func callToNumber(x *execution, args []scalar) (scalar, error) {
	result, err := callToFloat(x, args)
	switch {
	case err != nil:
	case args[0].isText() && strings.ContainsAny(args[0].text, ".eE"):
		err = fmt.Errorf("%s is not an integer; to_float reads decimals", args[0])
	default:
		result.number, err = result.number.Truncate()
	}
	return result, err
}
