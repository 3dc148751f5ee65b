package fold

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// newAttributeReference gives a reference to an attribute of the entity that n's object names (steps 1 and 5).
func (h *hostBridge) newAttributeReference(n syntax.Node, entity js.Value, key string) js.Value {
	if isUnknown(entity) {
		return unknown{}
	}
	if !syntax.IsAccess(n) || n.First().Kind() != syntax.Ident {
		return h.fail(n, diagnosticText{"F-Eval-Member", diagnostic.Sprintf("%s is read from a `new` expression that is not bound to a const", quoteKey(key)), "Assign the `new` expression to a const"})
	}
	reference := newAttrRef(n.First().Text(), key)
	isAttribute := entity.Kind() == js.KindEnvelope && !slices.Contains(h.Host.Description().EntityProperties, key)
	if live, ok := entity.(js.Live); ok && isMarked(live, h.Host.Description().EntityMarkers) {
		read := h.runCode(n, XThrows, getter{live, key}, func() (js.Value, error) { return live.Get(key) })
		if isUnknown(read) {
			return read
		}
		isAttribute, h.attributes[reference] = h.isAttribute(live, key, read), read
	}
	if !isAttribute || engine.Inherits(js.KindObject, key) {
		return h.fail(n, diagnosticText{XOpaque, diagnostic.Sprintf("%s is a plain property of %s, not a resource attribute, so %s cannot be folded", quoteKey(key), quoteSource(n.First()), quoteSource(n)), "Keep the value in a const, and use that in both places"})
	}
	return reference
}

// isAttribute reports whether read, the property key of a loaded entity, is a host's reference and
// not data, a method or another entity. The specification makes an absent one an attribute too.
func (h *hostBridge) isAttribute(entity js.Live, key string, read js.Value) bool {
	if read.Kind() != js.KindLive {
		return read == js.Undefined && !entity.HoldsData(key)
	}
	return read == js.Value(entity) || !slices.ContainsFunc(h.Host.Description().EntityMarkers, read.(js.Live).Marked)
}

// containsReference reports whether v holds an attribute reference, also in a construction that is yet to be revived.
func (h *hostBridge) containsReference(v js.Value) bool {
	if p, ok := v.(*pending); ok {
		return p.containsReference
	}
	if containsKind(v, js.KindEnvelope) {
		return true
	}
	if containsKind(v, js.KindPending) {
		for part := range iterateMembers(v) {
			if h.chargeSteps(1); h.isBudgetExhausted() || h.containsReference(part) {
				return true
			}
		}
	}
	return false
}

// checkArgumentPosition is F-Val-Position: an intrinsic or helper needs the live reference, not its name.
// args are not revived yet.
func (h *hostBridge) checkArgumentPosition(n syntax.Node, args []js.Value) bool {
	if h.DataHost || h.expressionsOnly || !slices.ContainsFunc(args, h.containsReference) {
		return true
	}
	h.fail(n, diagnosticText{"F-Val-Position", diagnostic.Sprintf("%s cannot take an attribute of an entity from the same file", quoteSource(n.First())), hintSeparateEntity})
	return false
}

func newAttrRefForm(entity, attribute string) *js.Object {
	return js.NewObject([]js.Property{{Key: "entity", Value: js.String(entity)}, {Key: "attribute", Value: js.String(attribute)}})
}

func newAttrRef(entity, attribute string) js.Value {
	return js.NewEnvelope(js.AttrRef, newAttrRefForm(entity, attribute))
}
