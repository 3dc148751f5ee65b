package fold

import (
	"strconv"

	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// evaluateObject is F-Eval-Object.
func (e *evaluator) evaluateObject(n syntax.Node) js.Value {
	start, known := len(e.properties), true
	var sites allocationSite
	for member := range n.Children() {
		from := len(e.properties)
		spread, ok := e.evaluateObjectMember(member)
		known = known && ok
		e.trace.addPropertySites(&sites, member, spread, e.properties[from:])
	}
	properties := e.properties[start:]
	e.properties = e.properties[:start]
	if !known {
		return unknown{isObject: true}
	}
	o := js.NewObject(properties)
	if len(o.Properties()) < len(properties) && n.First().Kind() == syntax.Spread {
		if key := findReorderedKey(n); key.Kind() != syntax.Absent {
			return e.fail(key, diagnosticText{XOpaque, diagnostic.Sprintf("%s is written twice after a spread, and engines differ on its position in the key order", quoteSource(key)), "Remove the first one"})
		}
	}
	return e.trace.recordAllocation(n, e.checkValueSize(n, o), &sites)
}

// findReorderedKey finds a key that V8 moves, against the standard: for `{ ...o, a: 1, b: 2, a: 3 }`
// Node puts b before a. That takes a leading spread, and a first `a` before any other spread.
func findReorderedKey(n syntax.Node) (none syntax.Node) {
	early, leading, previous := map[string]bool{}, true, ""
	for member := range n.First().Next().SelfAndSiblings() {
		if member.Kind() == syntax.Spread {
			leading, previous = false, ""
			continue
		}
		key, _ := member.First().Key()
		if _, isIndex := js.ArrayIndex(key); isIndex {
			continue
		}
		if early[key] && (key != previous || key == "") {
			return member.First()
		}
		early[key], previous = early[key] || leading, key
	}
	return none
}

// evaluateObjectMember pushes the properties that member defines, and reports whether their keys are known.
func (e *evaluator) evaluateObjectMember(member syntax.Node) (spread js.Value, known bool) {
	if member.Kind() == syntax.Spread {
		spread = unwrapPending(e.evaluateExpression(member.First()))
		properties, known := e.getSpreadEntries(member, spread)
		e.chargeSteps(len(properties) * stepsPerProperty)
		if known = known && !e.isBudgetExhausted(); known {
			e.properties = append(e.properties, properties...)
		}
		return spread, known
	}
	if member.Kind() != syntax.Property {
		e.fail(member, methodText)
		return nil, false
	}
	keyNode, valueNode := member.TwoChildren()
	key, literal := keyNode.Key()
	if !literal {
		e.fail(keyNode, computedKeyText)
		e.evaluateSpeculatively(valueNode)
		return nil, false
	}
	v := e.evaluateExpression(valueNode)
	if key == "__proto__" && !member.Has(syntax.Shorthand) {
		// The specification would make a property. JavaScript ignores a primitive, and else sets the prototype.
		if v = unwrapPending(v); js.IsPrimitive(v) && v != js.Null {
			return nil, true
		}
		e.fail(keyNode, diagnosticText{XOpaque, diagnostic.Text("`__proto__:` sets a prototype, which data does not have"), hintPrototype})
		return nil, false
	}
	e.properties = append(e.properties, js.Property{Key: key, Value: v})
	return nil, true
}

// getSpreadEntries returns the own enumerable properties of v, which n spreads.
func (e *evaluator) getSpreadEntries(n syntax.Node, v js.Value) ([]js.Property, bool) {
	switch v := v.(type) {
	case *js.Object:
		return v.Properties(), true
	case *js.Array:
		properties := make([]js.Property, len(v.Items()))
		for i, item := range v.Items() {
			properties[i] = js.Property{Key: strconv.Itoa(i), Value: item}
		}
		return properties, true
	case js.Live:
		return e.bridge.readLiveEntries(n, v)
	}
	e.refuseSpread(n, v, "F-Eval-Object", "an object", hintSpreadObject)
	return nil, false
}

// refuseSpread is F-Div-SpreadType.
func (e *evaluator) refuseSpread(n syntax.Node, v js.Value, rule, expected, hint string) {
	switch v.Kind() {
	case js.KindUnknown:
	case js.KindEnvelope:
		e.fail(n, e.bridge.describeOpaqueValue(n.First()))
	default:
		if v.Kind() == js.KindString { // which spreads its characters
			hint = hintNoEquivalent
		}
		e.failIfReached(n, diagnosticText{rule, diagnostic.Sprintf("%s is %s, and only %s can be spread here", quoteSource(n.First()), describeKind(v), expected), hint})
	}
}

// evaluateArray is F-Eval-Array.
func (e *evaluator) evaluateArray(n syntax.Node) js.Value {
	items, known := make([]js.Value, 0, n.First().CountSelfAndSiblings()), true
	var sites allocationSite
	for element := range n.Children() {
		from := len(items)
		var spread js.Value
		switch element.Kind() {
		case syntax.Absent:
			items = append(items, e.fail(n, diagnosticText{"F-Eval-Reject", diagnostic.Text("an array with a hole is outside the subset"), hintHole}))
		case syntax.Spread:
			spread = unwrapPending(e.evaluateExpression(element.First()))
			if array, ok := spread.(*js.Array); !ok {
				known = false
				e.refuseSpread(element, spread, "F-Eval-Array", "an array", "Spread `[]` instead, as in `...(c ? […] : [])`")
			} else if e.chargeSteps(len(array.Items())); !e.isBudgetExhausted() {
				items = append(items, array.Items()...)
			}
		default:
			items = append(items, e.evaluateExpression(element))
		}
		e.trace.addElementSites(&sites, element, spread, items, from)
	}
	if !known {
		return unknown{isObject: true}
	}
	return e.trace.recordAllocation(n, e.checkValueSize(n, js.NewArray(items)), &sites)
}
