package effects

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A value is a primitive js.Value, an *object or an *unknown.
type value = js.Value

// A typeSet is a set of the types that a value may have.
type typeSet uint8

const (
	undefinedType typeSet = 1 << iota
	nullType
	booleanType
	numberType
	stringType
	inertType // an object whose properties can be read without running the project's code
	symbolType
	opaqueType // anything else: it can only be stored, tested and compared

	nullishTypes   = undefinedType | nullType
	primitiveTypes = nullishTypes | booleanType | numberType | stringType
	anyType        = primitiveTypes | inertType | symbolType | opaqueType
)

// An unknown is one value of which only the possible types are known.
type unknown struct {
	types typeSet
	// tested is the value that is neither null nor undefined if this boolean equals isNonNullishWhen.
	tested           *unknown
	isNonNullishWhen bool
	// parsed is what JSON.parse gives for this string, if that is known.
	parsed js.Value
}

func (*unknown) Kind() js.Kind { return js.KindUnknown }

type objectKind uint8

const (
	plainObject objectKind = iota
	arrayObject
	setObject       // items
	mapObject       // items, which are its keys, and entries
	instanceObject  // of a class without a superclass; properties has its methods too
	closureObject   // a function or class: code and scope
	compositeObject // the host's wrapper of a factory: code and scope
	builtinObject   // a global or an export of a Node module: name
	namespaceObject // origin
	hostExport      // origin
	regExpObject    // its source as name, and code, if it is a literal
	accessorObject  // stands in a property for its getter or setter
)

// An object is an object that the interpreter knows exactly.
type object struct {
	kind       objectKind
	keys       []string // in order of creation
	properties map[string]value
	items      []value
	entries    map[value]value // of a Map; a Set maps each item to itself

	code   syntax.Node
	scope  *scope
	name   string
	origin symbol

	// folded is the fold's value that this object wraps. Its parts are converted on first use.
	folded js.Value
	// Only the top-level code of owner may write the object.
	owner     *source.Module
	createdAt int
	version   int  // counts the changes of items
	isLocked  bool // frozen, sealed or not extensible
}

func (*object) Kind() js.Kind { return js.KindLive }

func getTypes(v value) typeSet {
	if u, isUnknown := v.(*unknown); isUnknown {
		return u.types
	}
	if js.IsPrimitive(v) {
		return [...]typeSet{js.KindUndefined: undefinedType, js.KindNull: nullType, js.KindBool: booleanType, js.KindNumber: numberType, js.KindString: stringType}[v.Kind()]
	}
	return opaqueType
}

// hasOnly reports whether every value certainly has one of the types.
func hasOnly(types typeSet, values ...value) bool {
	return !slices.ContainsFunc(values, func(v value) bool { return getTypes(v)&^types != 0 })
}

// joinValues returns a value that covers both a and b. Either may be nil.
func joinValues(a, b value) value {
	switch {
	case a == nil:
		return b
	case b == nil || js.SameValue(a, b):
		return a
	}
	return &unknown{types: getTypes(a) | getTypes(b)}
}

func (in *interpreter) newObject(kind objectKind) *object {
	return &object{kind: kind, owner: in.loadingModule, createdAt: in.timestamp}
}

func (in *interpreter) newArray(items []value) *object {
	in.chargeSteps(len(items) / 4)
	array := in.newObject(arrayObject)
	array.items = items
	return array
}

var dataKinds = map[js.Kind]objectKind{js.KindArray: arrayObject, js.KindObject: plainObject}

// wrapFoldedValue converts a value of the fold to a read-only one with the same identity.
func (in *interpreter) wrapFoldedValue(v js.Value) value {
	switch v.Kind() {
	case js.KindArray, js.KindObject:
		if in.wrappers[v] == nil {
			in.wrappers[v] = &object{kind: dataKinds[v.Kind()], folded: v}
		}
		return in.wrappers[v]
	case js.KindLive:
		return &unknown{types: inertType}
	case js.KindEnvelope, js.KindPending:
		return &unknown{types: inertType | stringType}
	case js.KindFunction, js.KindUnknown:
		return &unknown{types: anyType}
	}
	return v
}

// copyData converts plain data to new, writable objects. If copies is not nil, shared parts stay shared.
func (in *interpreter) copyData(v js.Value, copies map[js.Value]value) value {
	if js.IsPrimitive(v) || copies[v] != nil {
		return cmp.Or(copies[v], v)
	}
	in.chargeSteps(1)
	o := in.newObject(dataKinds[v.Kind()])
	if o.setParts(v, func(part js.Value) value { return in.copyData(part, copies) }); copies != nil {
		copies[v] = o
	}
	return o
}

func (o *object) setParts(from js.Value, convert func(js.Value) value) {
	o.properties = map[string]value{}
	for key, part := range js.Entries(from) {
		if o.kind == arrayObject {
			o.items = append(o.items, convert(part))
		} else {
			o.defineProperty(key, convert(part))
		}
	}
}

// asObject returns v, with its parts available, if it is an object of one of the kinds. Otherwise it returns nil.
func (in *interpreter) asObject(v value, kinds ...objectKind) *object {
	o, _ := v.(*object)
	if o == nil || !slices.Contains(kinds, o.kind) {
		return nil
	}
	if o.folded != nil && o.properties == nil {
		o.setParts(o.folded, in.wrapFoldedValue)
	}
	return o
}

// requireObject is asObject for an operation that is modelled only on those kinds.
func (in *interpreter) requireObject(v value, kinds ...objectKind) *object {
	o := in.asObject(v, kinds...)
	in.requireModelled(o != nil)
	return o
}

func (o *object) defineProperty(key string, v value) {
	if o.properties == nil {
		o.properties = map[string]value{}
	}
	if o.properties[key] == nil {
		o.keys = append(o.keys, key)
	}
	o.properties[key] = v
}

// listEntries returns the own enumerable properties of an object or array, in ECMAScript's order.
func (in *interpreter) listEntries(v value) []js.Property {
	o := in.requireObject(v, plainObject, arrayObject)
	in.chargeSteps(len(o.keys) + len(o.items))
	var entries []js.Property
	for i, item := range o.items {
		entries = append(entries, js.Property{Key: strconv.Itoa(i), Value: item})
	}
	for _, key := range o.keys {
		in.requireModelled(in.asObject(o.properties[key], accessorObject) == nil)
		entries = append(entries, js.Property{Key: key, Value: o.properties[key]})
	}
	return js.NewObject(entries).Properties()
}

// toData converts v, which has to be plain data, for the coercions of package js. An unknown
// primitive becomes null, and isExact is then false.
func (in *interpreter) toData(v value) (data js.Value, isExact bool) {
	isExact = true
	var convert func(v value, depth int) js.Value
	convert = func(v value, depth int) js.Value {
		if js.IsPrimitive(v) {
			return v
		}
		if hasOnly(primitiveTypes, v) {
			isExact = false
			return js.Null
		}
		o := in.requireObject(v, plainObject, arrayObject)
		in.requireModelled(depth < maxValueDepth)
		if o.folded != nil && isPlainData(o.folded) {
			in.chargeSteps(int(js.Summarize(o.folded).Size) / 256)
			return o.folded
		}
		entries := slices.Clone(in.listEntries(o))
		items := make([]js.Value, len(entries))
		for i := range entries {
			entries[i].Value = convert(entries[i].Value, depth+1)
			items[i] = entries[i].Value
		}
		if o.kind == arrayObject {
			return js.NewArray(items)
		}
		in.requireModelled(!o.isNamespace())
		return js.NewObject(entries)
	}
	return convert(v, 0), isExact
}

func isPlainData(v js.Value) bool {
	return !slices.ContainsFunc([]js.Kind{js.KindEnvelope, js.KindLive, js.KindFunction, js.KindPending, js.KindUnknown}, js.Summarize(v).Contents.Has)
}

// isNamespace reports whether o wraps a module's namespace, which has no prototype and cannot be frozen.
func (o *object) isNamespace() bool {
	folded, isObject := o.folded.(*js.Object)
	return isObject && folded.HasNullPrototype()
}

// toPrimitive is ECMAScript's, for plain data.
func (in *interpreter) toPrimitive(v value) value {
	if hasOnly(primitiveTypes, v) {
		return v
	}
	data, isExact := in.toData(v)
	primitive, err := js.ToPrimitive(data)
	in.requireModelled(err == nil)
	if !isExact {
		return &unknown{types: stringType}
	}
	return primitive
}

// toKey converts a computed key, which has to be known.
func (in *interpreter) toKey(v value) string {
	v = in.toPrimitive(v)
	in.requireModelled(js.IsPrimitive(v))
	key, _ := js.ToString(v)
	return string(key)
}
