package engine

import (
	"math"
	"slices"

	"github.com/tsad-dl/tsad-dl/js"
)

// findArrayMethod returns the pure array method name, or nil. These are written here rather than left
// to goja, so that a call need not copy its receiver and elements of any kind keep their identity.
func findArrayMethod(name string) func(*methodCall, *js.Array) js.Value {
	switch name {
	case "at":
		return func(c *methodCall, a *js.Array) js.Value { return getItem(a, c.toInteger(c.getArgument(0))) }
	case "pop":
		return func(_ *methodCall, a *js.Array) js.Value { return getItem(a, -1) }
	case "shift":
		return func(_ *methodCall, a *js.Array) js.Value { return getItem(a, 0) }
	case "push", "unshift":
		return func(c *methodCall, a *js.Array) js.Value { return js.Number(len(a.Items()) + len(c.args)) }
	case "valueOf":
		return func(_ *methodCall, a *js.Array) js.Value { return a }
	case "toString":
		return func(c *methodCall, a *js.Array) js.Value { return c.toString(a) }
	case "includes", "indexOf", "lastIndexOf":
		return (*methodCall).search
	case "concat":
		return (*methodCall).concat
	case "flat":
		return (*methodCall).flat
	case "join":
		return (*methodCall).join
	case "slice":
		return (*methodCall).slice
	case "splice", "toSpliced":
		return (*methodCall).splice
	case "reverse", "toReversed":
		return applyToCopy(func(_ *methodCall, items []js.Value) { slices.Reverse(items) })
	case "sort", "toSorted":
		return applyToCopy((*methodCall).sort)
	case "fill":
		return applyToCopy((*methodCall).fill)
	case "copyWithin":
		return applyToCopy((*methodCall).copyWithin)
	case "with":
		return applyToCopy((*methodCall).with)
	}
	return nil
}

func applyToCopy(change func(*methodCall, []js.Value)) func(*methodCall, *js.Array) js.Value {
	return func(c *methodCall, a *js.Array) js.Value {
		items := slices.Clone(a.Items())
		change(c, items)
		return js.NewArray(items)
	}
}

// resolveIndex turns a position, which counts from the end if it is negative, into an index.
func resolveIndex(items []js.Value, position float64) (int, bool) {
	if position < 0 {
		position += float64(len(items))
	}
	return int(position), position >= 0 && position < float64(len(items))
}

func getItem(a *js.Array, position float64) js.Value {
	if i, ok := resolveIndex(a.Items(), position); ok {
		return a.Items()[i]
	}
	return js.Undefined
}

// getBoundIndex reads argument i as an index into items, or returns defaultIndex if it is undefined.
func (c *methodCall) getBoundIndex(i int, items []js.Value, defaultIndex int) int {
	if c.getArgument(i) == js.Undefined {
		return defaultIndex
	}
	position, length := c.toInteger(c.getArgument(i)), float64(len(items))
	if position < 0 {
		position += length
	}
	return int(min(max(position, 0), length))
}

// getRange reads the arguments i and i+1 as the start and the end of a part of items.
func (c *methodCall) getRange(i int, items []js.Value) []js.Value {
	start := c.getBoundIndex(i, items, 0)
	end := max(start, c.getBoundIndex(i+1, items, len(items)))
	return items[start:end:end]
}

func (c *methodCall) slice(a *js.Array) js.Value { return js.NewArray(c.getRange(0, a.Items())) }

func (c *methodCall) fill(items []js.Value) {
	part := c.getRange(1, items)
	for i := range part {
		part[i] = c.getArgument(0)
	}
}

func (c *methodCall) copyWithin(items []js.Value) {
	copy(items[c.getBoundIndex(0, items, 0):], c.getRange(1, items))
}

func (c *methodCall) with(items []js.Value) {
	if i, ok := resolveIndex(items, c.toInteger(c.getArgument(0))); ok {
		items[i] = c.getArgument(1)
	} else {
		c.fail(newException("RangeError", "Invalid index"))
	}
}

func (c *methodCall) splice(a *js.Array) js.Value {
	items := a.Items()
	start, end := c.getBoundIndex(0, items, 0), len(items)
	if len(c.args) != 1 {
		end = start + int(min(max(c.toInteger(c.getArgument(1)), 0), float64(end-start)))
	}
	if c.name == "splice" {
		return js.NewArray(items[start:end:end])
	}
	return js.NewArray(slices.Concat(items[:start], c.args[min(2, len(c.args)):], items[end:]))
}

func (c *methodCall) search(a *js.Array) js.Value {
	items, target := a.Items(), c.getArgument(0)
	start, step := 0, 1
	switch {
	case len(items) == 0:
	case c.name != "lastIndexOf":
		start = c.getBoundIndex(1, items, 0)
	case len(c.args) < 2:
		start, step = len(items)-1, -1
	default:
		start, step = -1, -1
		if i, ok := resolveIndex(items, min(c.toInteger(c.getArgument(1)), float64(len(items)-1))); ok {
			start = i
		}
	}
	found := -1
	for i := start; i >= 0 && i < len(items) && found < 0; i += step {
		switch {
		case items[i] == target, c.name == "includes" && isNaN(target) && isNaN(items[i]):
			found = i
		case isOpaque(target) || isOpaque(items[i]):
			return c.fail(js.ErrNotData)
		}
	}
	if c.name == "includes" {
		return js.Bool(found >= 0)
	}
	return js.Number(found)
}

func isNaN(v js.Value) bool {
	n, ok := v.(js.Number)
	return ok && math.IsNaN(float64(n))
}

// isOpaque reports whether v stands for a value that might be anything, such as a string or an array.
func isOpaque(v js.Value) bool { return v.Kind() == js.KindEnvelope || v.Kind() == js.KindUnknown }

func (c *methodCall) concat(a *js.Array) js.Value {
	if !c.checkSize(sumSizes(a) + sumSizes(c.args...)) {
		return js.Undefined
	}
	return js.NewArray(c.flatten(slices.Clone(a.Items()), c.args, 1))
}

func (c *methodCall) flat(a *js.Array) js.Value {
	depth := 1.0
	if c.getArgument(0) != js.Undefined {
		depth = c.toInteger(c.getArgument(0))
	}
	if !c.checkSize(sumSizes(a)) {
		return js.Undefined
	}
	return js.NewArray(c.flatten(nil, a.Items(), depth))
}

func (c *methodCall) flatten(flat, items []js.Value, depth float64) []js.Value {
	if depth < 1 {
		return append(flat, items...)
	}
	for _, item := range items {
		if inner, ok := item.(*js.Array); ok {
			flat = c.flatten(flat, inner.Items(), depth-1)
			continue
		}
		if live, ok := item.(*live); ok && live.mayBeSpread() {
			c.fail(js.ErrNotData)
		}
		flat = append(flat, item)
	}
	return flat
}

func (c *methodCall) join(a *js.Array) js.Value {
	separator := js.String(",")
	if c.getArgument(0) != js.Undefined {
		separator = c.toString(c.getArgument(0))
	}
	if !c.checkSize(float64(len(separator)) * float64(len(a.Items())-1)) {
		return js.Undefined
	}
	var text []byte
	for i, item := range a.Items() {
		if i > 0 {
			text = js.AppendString(text, string(separator))
		}
		if !js.IsNullish(item) {
			text = js.AppendString(text, string(c.toString(item)))
		}
		if !c.checkSize(float64(len(text))) {
			break
		}
	}
	return js.String(text)
}

func (c *methodCall) sort(items []js.Value) {
	switch {
	case c.getArgument(0).Kind() > js.KindObject:
		c.fail(js.ErrNotData)
	case c.getArgument(0) != js.Undefined:
		c.fail(newException("TypeError", "The comparison function must be either a function or undefined"))
	}
	defined := slices.DeleteFunc(slices.Clone(items), func(v js.Value) bool { return v == js.Undefined })
	keyed := make([]js.Property, len(defined))
	for i, item := range defined {
		keyed[i].Value = item
	}
	// A single element is never compared, and so never converted.
	if len(keyed) > 1 && c.checkSize(sumSizes(items...)) {
		for i, item := range defined {
			keyed[i].Key = string(c.toString(item))
		}
	}
	slices.SortStableFunc(keyed, func(a, b js.Property) int { return js.CompareStrings(a.Key, b.Key) })
	for i := range items {
		items[i] = js.Undefined
		if i < len(keyed) {
			items[i] = keyed[i].Value
		}
	}
}
