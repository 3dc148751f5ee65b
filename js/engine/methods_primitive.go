package engine

import (
	"fmt"
	"math"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/dop251/goja"
	"golang.org/x/text/unicode/norm"

	"github.com/tsad-dl/tsad-dl/js"
)

// getParameterTypes lists the methods of primitives that fold, and reports whether name is one. The result has
// a letter for each parameter: `s` converts the argument to a string, and `n` to a number.
// Converting beforehand keeps objects, and goja's own reading of numbers, out of it.
func getParameterTypes(receiver js.Kind, name string) (string, bool) {
	switch {
	case receiver == js.KindNumber && (name == "toString" || containsMember(numberMembers, name)):
		return "n", true
	case name == "toString" || name == "valueOf":
		return "", true
	case receiver != js.KindString:
		return "", false
	}
	switch name {
	case "toLowerCase", "toUpperCase", "trim", "trimStart", "trimEnd", "trimLeft", "trimRight",
		"isWellFormed", "toWellFormed":
		return "", true
	case "at", "charAt", "charCodeAt", "codePointAt", "repeat":
		return "n", true
	case "slice", "substring", "substr":
		return "nn", true
	case "padStart", "padEnd":
		return "ns", true
	case "concat", "normalize":
		return "s", true
	case "startsWith", "endsWith", "includes", "indexOf", "lastIndexOf", "split":
		return "sn", true
	case "replace", "replaceAll":
		return "ss", true
	}
	return "", false
}

// primitiveMethods calls goja's methods of strings and numbers. Its runtime runs no other code,
// so nothing can have replaced them.
type primitiveMethods struct {
	mu sync.Mutex
	vm *goja.Runtime
	// recentReceivers holds the last long receivers, so that `text.at(i)` does not convert the text each time.
	recentReceivers [8]struct {
		text      js.String
		converted goja.Value
	}
	oldestIndex int
}

func (p *primitiveMethods) call(c *methodCall, receiver js.Value) (result js.Value) {
	if text, ok := receiver.(js.String); ok && strings.HasPrefix(c.name, "pad") && !js.IsPrimitive(c.getArgument(1)) {
		if c.toInteger(c.getArgument(0)) <= float64(text.Length()) {
			return text // before the filler is converted, which might throw
		}
	}
	c.convertArguments(receiver.Kind())
	switch receiver := receiver.(type) {
	case js.Number:
		if c.name == "toString" && (c.getArgument(0) == js.Undefined || c.toInteger(c.getArgument(0)) == 10) {
			return c.toString(receiver)
		}
		if c.name == "toString" && !hasExactDigits(float64(receiver), c.toInteger(c.getArgument(0))) {
			c.fail(fmt.Errorf("`toString` of %v in radix %v: %w", receiver, c.getArgument(0), ErrInexact))
		}
	case js.String:
		c.checkString(string(receiver))
	}
	if c.err != nil {
		return js.Undefined
	}

	p.mu.Lock()
	defer p.mu.Unlock()
	if p.vm == nil {
		p.vm = goja.New()
	}
	defer func() {
		if panicValue := recover(); panicValue != nil {
			result = c.fail(fmt.Errorf("`%s` failed (%v): %w", c.name, panicValue, ErrInexact))
		}
	}()
	if thrown := p.vm.Try(func() { result = p.invoke(c, receiver) }); thrown != nil {
		return c.fail(&Exception{thrown.Value().String()})
	}
	return result
}

func (p *primitiveMethods) invoke(c *methodCall, receiver js.Value) js.Value {
	this, args := p.convert(receiver), make([]goja.Value, len(c.args))
	for i, arg := range c.args {
		args[i] = toPrimitive(p.vm, arg)
	}
	result := exportNativeFunction(this.ToObject(p.vm).Get(c.name))(goja.FunctionCall{This: this, Arguments: args})
	list, ok := result.(*goja.Object)
	if !ok {
		return fromPrimitive(result)
	}
	items := make([]js.Value, getLength(list))
	for i := range items {
		items[i] = fromPrimitive(list.GetIdx(int64(i)))
	}
	return js.NewArray(items)
}

func (p *primitiveMethods) convert(receiver js.Value) goja.Value {
	const minCachedLength = 256
	text, _ := receiver.(js.String)
	if len(text) < minCachedLength {
		return toPrimitive(p.vm, receiver)
	}
	for _, r := range p.recentReceivers {
		if r.text == text {
			return r.converted
		}
	}
	r := &p.recentReceivers[p.oldestIndex]
	p.oldestIndex = (p.oldestIndex + 1) % len(p.recentReceivers)
	r.text, r.converted = text, toPrimitive(p.vm, text)
	return r.converted
}

func (c *methodCall) convertArguments(receiver js.Kind) {
	parameters, _ := getParameterTypes(receiver, c.name)
	if c.name == "concat" {
		parameters = strings.Repeat(parameters, len(c.args))
	}
	args := make([]js.Value, min(len(parameters), len(c.args)))
	for i := range args {
		switch arg := c.args[i]; {
		case arg == js.Undefined:
			args[i] = arg
		case parameters[i] == 's':
			args[i] = c.toString(arg)
		default:
			args[i] = c.toNumber(arg)
		}
	}
	c.args = args
}

// hasExactDigits reports whether n has one spelling in radix. Engines differ in how many digits
// they give to a fraction, and in the last digits of a large integer.
func hasExactDigits(n, radix float64) bool {
	switch radix {
	case 2, 4, 8, 16, 32:
		return true
	}
	return radix < 2 || radix > 36 || math.IsNaN(n) || math.IsInf(n, 0) || n == math.Trunc(n) && math.Abs(n) < 1<<53
}

// maxComparisons bounds a search, which at worst compares the whole pattern at every position.
const maxComparisons = 1 << 30

// checkString refuses, before any work, a call that is too costly or may be inexact.
func (c *methodCall) checkString(s string) {
	length := float64(len(s))
	switch c.name {
	case "repeat":
		if count := c.toInteger(c.getArgument(0)); !math.IsInf(count, 0) {
			c.checkSize(length * count)
		}
	case "padStart", "padEnd":
		if c.getArgument(1) != js.String("") {
			c.checkSize(c.toInteger(c.getArgument(0)))
		}
	case "concat":
		c.checkSize(length + sumSizes(c.args...))
	case "toLowerCase", "toUpperCase", "normalize":
		if !isStableUnicode(s) {
			c.fail(fmt.Errorf("`%s` of this text depends on the version of Unicode: %w", c.name, ErrInexact))
		}
	case "includes", "indexOf", "lastIndexOf", "split", "replace", "replaceAll":
		c.checkSearch(s, string(c.toString(c.getArgument(0))))
	}
}

func (c *methodCall) checkSearch(s, pattern string) {
	length := float64(len(s))
	if (length-float64(len(pattern)))*float64(len(pattern)) > maxComparisons {
		c.fail(ErrTooLarge)
		return
	}
	matches := 1.0
	if c.name == "split" || c.name == "replaceAll" {
		matches = length + 1 // half of a surrogate pair matches where its bytes do not
		if utf8.ValidString(pattern) {
			matches = float64(strings.Count(s, pattern))
		}
	}
	switch c.name {
	case "split":
		if limit := c.toInteger(c.getArgument(1)); limit > 0 {
			matches = min(matches, limit)
		}
		c.checkSize(matches * sumSizes(js.String("")))
	case "replace", "replaceAll":
		replacement := string(c.toString(c.getArgument(1)))
		matchPatternCount, contextPatternCount := strings.Count(replacement, "$&"), strings.Count(replacement, "$'")+strings.Count(replacement, "$`")
		c.checkSize(matches * (float64(len(replacement)) + float64(matchPatternCount)*float64(len(pattern)) + float64(contextPatternCount)*length))
	}
}

// isStableUnicode reports whether every version of Unicode since Go's gives s the same case
// mappings and normal forms.
func isStableUnicode(s string) bool {
	// Go breaks up a long run of combining marks, as stream-safe text asks.
	if strings.Count(norm.NFKD.String(s), norm.GraphemeJoiner) != strings.Count(s, norm.GraphemeJoiner) {
		return false
	}
	for s != "" {
		r, size := js.DecodeRune(s)
		s = s[size:]
		if !isStableRune(r) {
			return false
		}
	}
	return true
}

func isStableRune(r rune) bool {
	switch {
	case r < utf8.RuneSelf, r >= '\U0001F300' && r <= '\U0001FAFF': // the blocks of emoji
		return true
	case r == 'ƛ', r == 'ɤ', r == 'ꟓ', r == 'ꟕ': // gained a capital in Unicode 16 or 17
		return false
	case r == 'ʕ', r == '\U0001171E': // changed category, which decides on a final sigma
		return false
	}
	return unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.P, unicode.S, unicode.Z, unicode.Cc, unicode.Cf, unicode.Co)
}
