package fold

import (
	"slices"
	"strconv"

	"github.com/tsad-dl/tsad-dl/extract/internal/hosting"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// hostPlaceholders is what is known of the values that replace a host's where its code does not run.
type hostPlaceholders struct {
	// tables names the objects and arrays that a description states, and instances holds what it
	// says of the other objects among them.
	tables    map[js.Value]string
	instances map[js.Value]hosting.Instance
	// attributes holds what a reference to an attribute of a loaded entity would be in a run.
	attributes map[js.Value]js.Value
}

func newHostPlaceholders() hostPlaceholders {
	return hostPlaceholders{map[js.Value]string{}, map[js.Value]hosting.Instance{}, map[js.Value]js.Value{}}
}

// newEnvelope returns the placeholder for a result of host code that does not run. In the full profile
// that is because the package is only described, and the placeholder is a live value.
func (h *hostBridge) newEnvelope(kind js.EnvelopeKind, name string, form ...js.Property) js.Value {
	if h.DataHost || h.expressionsOnly {
		return js.NewEnvelope(kind, js.String(name), form...)
	}
	v := js.NewOpaque(kind, js.String(name), form...)
	if kind != js.Resource && (kind != js.Intrinsic || !h.Host.ReturnsObject(name)) {
		v.Uncomputed = name
	}
	return v
}

func newOpaqueSymbol(chain string) js.Value {
	v := js.NewOpaque(js.Symbol, js.String(chain))
	v.Uncomputed = chain
	return v
}

// newDescribedExport returns the data that the description states for an export, or else a symbol.
func (h *hostBridge) newDescribedExport(imp *source.Import, name string) js.Value {
	if described, ok := h.Host.Data(imp.Specifier, name); ok {
		return h.convertDescribedData(name, described)
	}
	return newOpaqueSymbol(name)
}

// convertDescribedData turns the part of a description's data at the path chain into a value (F-Host-DataExports).
func (h *hostBridge) convertDescribedData(chain string, data js.Value) (v js.Value) {
	if instance, ok := hosting.InstanceOf(data); ok {
		return h.newDescribedInstance(chain, instance)
	}
	switch data := data.(type) {
	case *js.Array:
		items := make([]js.Value, len(data.Items()))
		for i, item := range data.Items() {
			items[i] = h.convertDescribedData(chain+"."+strconv.Itoa(i), item)
		}
		v = js.NewArray(items)
	case *js.Object:
		properties := make([]js.Property, len(data.Properties()))
		for i, p := range data.Properties() {
			properties[i] = js.Property{Key: p.Key, Value: h.convertDescribedData(chain+"."+p.Key, p.Value)}
		}
		v = js.NewObject(properties)
	default:
		return data
	}
	h.tables[v] = chain
	return v
}

// newUndescribedMember is the value of a key that a stated table lacks. The package may be newer than its description.
func (h *hostBridge) newUndescribedMember(n syntax.Node, chain string) js.Value {
	if h.DataHost { // F-Val-Symbol-Scope
		return h.fail(n, h.describeOpaqueValue(n))
	}
	return newOpaqueSymbol(chain)
}

func (h *hostBridge) newDescribedInstance(chain string, instance hosting.Instance) js.Value {
	v := js.NewOpaque(js.Symbol, js.String(chain))
	h.instances[v] = instance
	return v
}

// isKnownObject reports whether an envelope is known to denote an object.
func (h *hostBridge) isKnownObject(v *js.Envelope) bool {
	switch v.Denotes() {
	case js.Resource:
		return true
	case js.Intrinsic, js.Helper:
		return h.Host.ReturnsObject(v.Name())
	}
	_, described := h.instances[v]
	return described
}

// hasKnownIdentity reports whether v is the same as another object just if it is in a run. JSON
// cannot say which of a host's objects are shared, and a function may return one twice.
func (h *hostBridge) hasKnownIdentity(v js.Value) bool {
	if envelope, ok := v.(*js.Envelope); ok {
		return envelope.Denotes() == js.Resource
	}
	return h.tables[v] == ""
}

// readEnvelopeProperty reads a member of a value that only a host's code could give.
func (h *hostBridge) readEnvelopeProperty(n syntax.Node, base *js.Envelope, key string) js.Value {
	isEntity := base.Denotes() == js.Resource
	switch {
	case engine.Inherits(js.KindObject, key):
		return h.fail(n, describeInheritedKey(key))
	case isEntity && slices.Contains(h.Host.Description().EntityProperties, key), !isEntity && !base.Opaque():
		return h.fail(n, h.describeOpaqueValue(n))
	case !base.Opaque() && h.factory != nil:
		return newAttrRef(getEntityName(n, base), key)
	case !base.Opaque(): // F-Eval-Member step 5
		if base.Binding != "" && syntax.IsAccess(n) && n.First().Kind() == syntax.Ident {
			return newAttrRef(base.Binding, key)
		}
		return h.newAttributeReference(n, base, key)
	}
	if base.Denotes() != js.Symbol {
		member := js.NewOpaque(js.AttrRef, newAttrRefForm(getEntityName(n, base), key))
		member.Uncomputed = base.Uncomputed
		return member
	}
	if member, described := h.instances[base].Member(key); described {
		return h.newDescribedInstance(base.Name()+"."+key, member)
	}
	return newOpaqueSymbol(base.Name() + "." + key)
}

// nameEntity gives a placeholder the name of the first const that holds it.
func nameEntity(v js.Value, name string) {
	if envelope, ok := v.(*js.Envelope); ok && envelope.Binding == "" {
		envelope.Binding = name
	}
}

// getEntityName returns the name by which an attribute of base, read at n, refers to it.
func getEntityName(n syntax.Node, base *js.Envelope) string {
	if base.Denotes() == js.AttrRef {
		reference, _ := base.Form().Get(string(js.AttrRef))
		path := reference.(*js.Object).Properties()
		return string(path[0].Value.(js.String) + "." + path[1].Value.(js.String))
	}
	if base.Binding != "" {
		return base.Binding
	}
	if syntax.IsAccess(n) && n.First().Kind() == syntax.Ident {
		return n.First().Text()
	}
	return base.Name()
}

// describeOpaqueValue is X-Opaque. The specification would compute with the envelope: `upper("a") + "!"` gives "[object Object]!".
func (h *hostBridge) describeOpaqueValue(n syntax.Node) diagnosticText {
	hint := "Pass the value on unchanged, which changes behaviour"
	if !h.DataHost && !h.expressionsOnly && len(h.Assumed) > 0 {
		hint += ", or load the host (--load-host)"
	}
	return diagnosticText{XOpaque, diagnostic.Sprintf("%s needs a value that only the host's code can compute", quoteSource(n)), hint}
}
