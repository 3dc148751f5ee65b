package fold

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/internal/hosting"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// getLiteralKey returns the property that a Member or an Index with a literal key (S-Index) reads.
func getLiteralKey(n syntax.Node) (string, bool) {
	key := n.First().Next()
	if key.Kind() == syntax.BigInt {
		return "", false
	}
	return key.Key()
}

// evaluateMember is F-Eval-Member and F-Eval-Index.
func (e *evaluator) evaluateMember(n syntax.Node) js.Value {
	object, keyNode := n.TwoChildren()
	key, literal := getLiteralKey(n)
	switch {
	case !literal:
		e.fail(keyNode, indexText)
		if n.Kind() == syntax.Index {
			return e.evaluateSpeculatively(object)
		}
		return unknown{}
	case isConstructionName(object):
		return e.evaluateAttribute(n, key)
	case isStep(n) && e.bridge.isUnclaimed(object.First()):
		return e.evaluateStep(n)
	}
	base := e.evaluateReceiver(n)
	if _, ok := base.(shortCircuit); ok {
		return base
	}
	v := e.readProperty(n, base, key)
	if v.Kind() == js.KindFunction { // F-Val-Callable
		return e.fail(n, diagnosticText{"F-Eval-Member", diagnostic.Sprintf("%s is a function, which is not a value", quoteSource(n)), hintCallback})
	}
	return v
}

// evaluateReceiver evaluates the object of access n, by steps 3 and 4. It returns shortCircuit if the chain ends here.
func (e *evaluator) evaluateReceiver(n syntax.Node) js.Value {
	var base js.Value
	if object := n.First(); object.Kind() == syntax.Ident {
		base = e.evaluateTraced(object, (*evaluator).lookUpNonFunction) // a part of a namespace or of the parameters may be a value where the whole is not
	} else {
		base = e.evaluateChainLink(object)
	}
	if _, ok := base.(shortCircuit); ok && !n.Has(syntax.InChain) {
		base = js.Undefined
	}
	if n.Has(syntax.Optional) && js.IsNullish(unwrapPending(base)) {
		return shortCircuit{}
	}
	return base
}

// readProperty reads key of base, for n: an access, or an element of a pattern.
func (e *evaluator) readProperty(n syntax.Node, base js.Value, key string) js.Value {
	if p, ok := base.(*pending); ok && p.rule == "F-Eval-New" { // step 5
		return e.bridge.newAttributeReference(n, p.value, key)
	}
	switch base := unwrapPending(base).(type) {
	case unknown:
		return unknown{}
	case *js.Object:
		if v, own := base.Get(key); own || base.HasNullPrototype() {
			return v
		}
		if table, described := e.bridge.tables[base]; described && !engine.Inherits(js.KindObject, key) {
			return e.bridge.newUndescribedMember(n, table+"."+key)
		}
		if base == e.Params.Values {
			if i := slices.IndexFunc(e.Params.Missing, func(p hosting.MissingParam) bool { return p.Name == key }); i >= 0 {
				return e.fail(n, describeMissingParameter(e.Params.Missing[i]))
			}
		}
	case *js.Array:
		if key == "length" {
			return js.Number(len(base.Items()))
		}
		if i, ok := js.ArrayIndex(key); ok && int64(i) < int64(len(base.Items())) {
			return base.Items()[i]
		}
	case js.String:
		if v, own := e.readStringProperty(base, key); own {
			return v
		}
	case js.Live: // step 6
		return e.bridge.readLiveProperty(n, base, key)
	case *js.Envelope:
		return e.bridge.readEnvelopeProperty(n, base, key)
	}
	return e.readAbsentProperty(n, unwrapPending(base).Kind(), key)
}

func (e *evaluator) readStringProperty(s js.String, key string) (js.Value, bool) {
	e.chargeSteps(len(s) / bytesPerStep)
	if key == "length" {
		return js.Number(s.Length()), true
	}
	if i, ok := js.ArrayIndex(key); ok {
		if unit, ok := s.At(int64(i)); ok {
			return unit, true
		}
	}
	return nil, false
}

// readAbsentProperty is the outcome of reading a key that is not an own property.
func (e *evaluator) readAbsentProperty(n syntax.Node, kind js.Kind, key string) js.Value {
	switch {
	case kind <= js.KindNull: // step 4, F-Div-Nullish
		return e.failIfReached(n, diagnosticText{"F-Eval-Member", diagnostic.Sprintf("%s is read from %s, which throws", quoteKey(key), kind), "Use `?.` if the value may be missing"})
	case kind == js.KindFunction || engine.Inherits(kind, key):
		return e.fail(n, describeInheritedKey(key))
	}
	return js.Undefined
}

// describeInheritedKey refuses what the specification would read: `"".constructor.constructor` is `Function`.
func describeInheritedKey(key string) diagnosticText {
	return diagnosticText{XOpaque, diagnostic.Sprintf("%s is inherited from a prototype, which is not data", quoteKey(key)), hintNoEquivalent}
}

func describeMissingParameter(missing hosting.MissingParam) diagnosticText {
	return diagnosticText{"F-Import", diagnostic.Text(missing.Message), missing.Hint}
}

// isConstructionName reports whether n is the name of a top-level const that is initialized with `new`.
func isConstructionName(n syntax.Node) bool {
	if n.Kind() != syntax.Ident {
		return false
	}
	binding, bound := n.Binding()
	return bound && binding.TopLevel() && findInitializer(binding).Kind() == syntax.New
}

// evaluateAttribute is F-Eval-Member step 1. The instance must exist: `new URL(…).host` is not an attribute.
func (e *evaluator) evaluateAttribute(n syntax.Node, key string) js.Value {
	if e.expressionsOnly {
		return newAttrRef(n.First().Text(), key)
	}
	return e.bridge.newAttributeReference(n, e.evaluateExpression(n.First()), key)
}
