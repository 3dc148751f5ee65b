package engine

import (
	"fmt"
	"reflect"
	"slices"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/tsad-dl/tsad-dl/js"
)

// maxDepth bounds the nesting of a value that is converted.
const maxDepth = 20_000

func newDepthError() error {
	return fmt.Errorf("%w: it is nested more than %d deep", ErrTooLarge, maxDepth)
}

// A conversionRecord records what an engine object is outside.
type conversionRecord struct {
	value js.Value
	// epoch is when the object was last compared with value.
	epoch int
	// open says that the object is being converted, and cyclic that it was met again meanwhile.
	open, cyclic bool
	// fixed says that the object stands for value whatever it holds.
	fixed bool
}

// toJS converts v within a task. An array or object becomes the same engine object every time.
func (r *runtime) toJS(v js.Value) goja.Value {
	if js.IsPrimitive(v) {
		return toPrimitive(r.vm, v)
	}
	if l, ok := v.(*live); ok && l.runtime == r {
		return l.value
	}
	if v.Kind() > js.KindEnvelope {
		r.abort(js.ErrNotData)
	}
	if known := r.toEngine[v]; known != nil {
		return known
	}
	if js.Summarize(v).Depth > maxDepth {
		r.abort(newDepthError())
	}
	var object *goja.Object
	switch v := v.(type) {
	case *js.Array:
		object = r.newArray(v.Items())
	case *js.Object:
		object = r.newObject(v)
	case *js.Envelope:
		if v.Opaque() {
			object = r.call(r.support.Get("opaque")).(*goja.Object)
		} else {
			object = r.newObject(v.Form())
			// Its text would be "[object Object]", and not that of what it denotes.
			panicOnError(object.DefineDataPropertySymbol(goja.SymToPrimitive, r.support.Get("notData"), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
		}
	}
	r.toEngine[v], r.conversions[object] = object, &conversionRecord{value: v, fixed: v.Kind() == js.KindEnvelope || object.Prototype() == nil}
	return object
}

func (r *runtime) allToJS(values []js.Value) []goja.Value {
	converted := make([]goja.Value, len(values))
	for i, v := range values {
		converted[i] = r.toJS(v)
	}
	return converted
}

func (r *runtime) newArray(items []js.Value) *goja.Object {
	converted := make([]any, len(items))
	for i, item := range items {
		converted[i] = r.toJS(item)
	}
	return r.vm.NewArray(converted...)
}

func (r *runtime) newObject(from *js.Object) *goja.Object {
	object := r.vm.CreateObject(nil) // without a prototype, to set a property is to define it
	for _, p := range from.Properties() {
		if denied, ok := p.Value.(*Denied); ok {
			r.defineDenied(object, p.Key, denied)
			continue
		}
		if utf8.ValidString(p.Key) {
			panicOnError(object.Set(p.Key, r.toJS(p.Value)))
			continue
		}
		// goja's Go API would lose the key's lone surrogate.
		callNative(r.set, object, r.toJS(js.String(p.Key)), r.toJS(p.Value))
	}
	if !from.HasNullPrototype() {
		panicOnError(object.SetPrototype(r.objectPrototype))
	}
	return object
}

// fromJS converts v within a task. An object that has not changed since it was last converted, in either
// direction, gives the value that it was then.
func (r *runtime) fromJS(v goja.Value, depth int) js.Value {
	if primitive := fromPrimitive(v); primitive != nil {
		if text, ok := primitive.(js.String); ok {
			r.refuseMarkedText(string(text))
		}
		return primitive
	}
	object, _ := v.(*goja.Object)
	c := r.conversions[object]
	switch {
	case c != nil && c.fixed:
		return c.value
	case object == nil || !r.hasPlainPrototype(object):
		return r.getLive(v)
	case c == nil:
		c = &conversionRecord{}
		r.conversions[object] = c
	case c.epoch == r.epoch && c.open:
		c.cyclic = true
		return r.getLive(v)
	case c.epoch == r.epoch:
		return c.value
	}
	if depth > maxDepth {
		r.abort(newDepthError())
	}
	c.epoch, c.open, c.cyclic = r.epoch, true, false
	properties, plain := r.convertProperties(object, depth)
	c.open = false
	switch {
	case !plain || c.cyclic:
		c.value = r.getLive(v)
	case !hasProperties(c.value, properties):
		c.value = newData(properties, object.Prototype() == r.arrayPrototype)
		if r.options.CopiesSmallValues && isSmallData(c.value) {
			delete(r.conversions, object)
		} else {
			r.toEngine[c.value] = object
		}
	}
	return c.value
}

// isSmallData reports whether v is quicker to walk again than to remember. Only a Live can lead back to itself.
func isSmallData(v js.Value) bool {
	summary := js.Summarize(v)
	return summary.Size < 1<<10 && !summary.Contents.Has(js.KindLive)
}

func isProxy(object *goja.Object) bool { return object.ExportType() == reflect.TypeFor[goja.Proxy]() }

func (r *runtime) hasPlainPrototype(object *goja.Object) bool {
	if isProxy(object) {
		return false
	}
	class := object.ClassName()
	return class == "Object" && object.Prototype() == r.objectPrototype ||
		class == "Array" && object.Prototype() == r.arrayPrototype
}

// convertProperties converts an object's properties, or an array's elements without their keys. It
// reports false if one of them is not plain data: hidden, computed, a hole, or keyed by a symbol.
func (r *runtime) convertProperties(object *goja.Object, depth int) ([]js.Property, bool) {
	properties, values, isPlain := r.layout.listProperties(object)
	if !isPlain {
		if properties, values, isPlain = r.reflectProperties(object); !isPlain {
			return nil, false
		}
	}
	for i, v := range values {
		r.refuseMarkedText(properties[i].Key)
		properties[i].Value = r.fromJS(v, depth+1)
	}
	return properties, true
}

// reflectProperties is storageLayout.listProperties for any object.
func (r *runtime) reflectProperties(object *goja.Object) ([]js.Property, []goja.Value, bool) {
	keys := callNative(r.ownKeys, object).(*goja.Object)
	count, isArray := getLength(keys), object.Prototype() == r.arrayPrototype
	if isArray {
		// Indexes come first, so `length` is last only if there is no other key.
		if count--; count != getLength(object) || keys.GetIdx(int64(count)).String() != "length" {
			return nil, nil, false
		}
	}
	properties, values := make([]js.Property, count), make([]goja.Value, count)
	for i := range properties {
		key, ok := keys.GetIdx(int64(i)).(goja.String)
		if !ok {
			return nil, nil, false
		}
		if values[i] = r.getOwnDataProperty(object, key); values[i] == nil {
			return nil, nil, false
		}
		if !isArray {
			properties[i].Key = string(fromString(key))
		}
	}
	return properties, values, true
}

// getOwnDataProperty returns the value of an own enumerable data property, or nil.
func (r *runtime) getOwnDataProperty(object, key goja.Value) goja.Value {
	// A descriptor would say the same, but making one costs more than the rest of a conversion.
	ask := goja.FunctionCall{This: object, Arguments: []goja.Value{key}}
	if !r.isEnumerable(ask).ToBoolean() || !goja.IsUndefined(r.lookupGetter(ask)) || !goja.IsUndefined(r.lookupSetter(ask)) {
		return nil
	}
	return callNative(r.get, object, key)
}

func newData(properties []js.Property, isArray bool) js.Value {
	if !isArray {
		return js.NewObject(properties)
	}
	items := make([]js.Value, len(properties))
	for i, p := range properties {
		items[i] = p.Value
	}
	return js.NewArray(items)
}

// hasProperties reports whether v is data with exactly those properties.
func hasProperties(v js.Value, properties []js.Property) bool {
	switch v := v.(type) {
	case *js.Array:
		return slices.EqualFunc(v.Items(), properties, func(a js.Value, b js.Property) bool { return js.SameValue(a, b.Value) })
	case *js.Object:
		return slices.EqualFunc(v.Properties(), properties, func(a, b js.Property) bool {
			return a.Key == b.Key && js.SameValue(a.Value, b.Value)
		})
	}
	return false
}
