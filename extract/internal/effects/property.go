package effects

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

func (in *interpreter) getProperty(base value, key string) value {
	in.throwUnless(getTypes(base)&nullishTypes == 0, "may read a property of undefined or null")
	if o := in.asObject(base, builtinObject); o != nil && key == "prototype" && dataConstructors[o.name] {
		return &object{kind: builtinObject, name: o.name + ".prototype"}
	}
	if key == "__proto__" || key == "constructor" || key == "prototype" {
		in.requireModelled(in.requireObject(base, plainObject).properties[key] != nil)
	}
	switch base := base.(type) {
	case *object:
		return in.getObjectProperty(in.asObject(base, base.kind), key)
	case *unknown:
		in.requireModelled(base.types&(opaqueType|symbolType) == 0)
		switch in.recordBuiltinUse(key); {
		case base.types == stringType && key == "length":
			return &unknown{types: numberType}
		case base.types&inertType == 0 || inheritsKey(key):
			return &unknown{types: anyType}
		}
		return &unknown{types: primitiveTypes | inertType}
	case js.String:
		if key == "length" {
			return js.Number(base.Length())
		}
		_, isIndex := js.ArrayIndex(key)
		in.requireModelled(!isIndex)
	}
	return in.getInherited(base.Kind(), key)
}

func (in *interpreter) getObjectProperty(o *object, key string) value {
	if v := o.properties[key]; v != nil {
		in.requireModelled(in.asObject(v, accessorObject) == nil)
		return v
	}
	switch index, isIndex := js.ArrayIndex(key); {
	case o.kind == builtinObject:
		return in.getBuiltinMember(o, key)
	case o.kind == namespaceObject:
		return in.readSymbol(o.origin.resolveMember(key))
	case o.kind == hostExport:
		return in.getProperty(&unknown{types: inertType}, key)
	case o.kind == arrayObject && key == "length", o.entries != nil && key == "size":
		return js.Number(len(o.items))
	case o.kind == arrayObject && isIndex && int(index) < len(o.items):
		return o.items[index]
	case o.kind == arrayObject:
		return in.getInherited(js.KindArray, key)
	case o.kind == regExpObject && key == "source" && o.name != "":
		return js.String(o.name)
	}
	in.requireModelled(o.kind == plainObject)
	return in.getInherited(js.KindObject, key)
}

// getInherited reads a key that a value of the kind does not have itself. A method is modelled only where it is called.
func (in *interpreter) getInherited(kind js.Kind, key string) value {
	in.recordBuiltinUse(key)
	if engine.Inherits(kind, key) {
		return &unknown{types: anyType}
	}
	return js.Undefined
}

// inheritsKey reports whether a prototype of plain data has key.
func inheritsKey(key string) bool {
	return engine.Inherits(js.KindArray, key) || engine.Inherits(js.KindString, key) || engine.Inherits(js.KindNumber, key)
}

// requireWritable returns base if the loading module may change it without any fold noticing.
func (in *interpreter) requireWritable(base value) *object {
	in.writeCount++
	o, _ := base.(*object)
	switch {
	case o == nil && getTypes(base)&primitiveTypes == 0, o != nil && (o.kind == hostExport || o.kind == builtinObject):
		in.failWrite("an object that other files share")
	case o == nil || o.isLocked || o.kind > closureObject:
		in.failUnmodelled()
	case o.folded != nil:
		in.failWrite("an object that a fold has read or exports")
	case o.owner != in.loadingModule:
		in.failWrite("an object of " + o.owner.Path)
	}
	in.requireModelled(o.createdAt >= in.branchStart)
	o.version++
	return o
}

func (in *interpreter) setProperty(base value, key string, v value) {
	o := in.requireWritable(base)
	if index, isIndex := js.ArrayIndex(key); o.kind == arrayObject {
		in.requireModelled(isIndex && int(index) <= len(o.items))
		o.items = slices.Replace(o.items, int(index), min(int(index)+1, len(o.items)), v)
		return
	}
	in.recordBuiltinUse(key)
	in.requireModelled(key != "__proto__" && in.asObject(o.properties[key], accessorObject) == nil)
	in.requireModelled(o.kind == plainObject || o.kind == instanceObject || syntax.IsFunction(o.code) && !functionKeys[key])
	o.defineProperty(key, v)
}

// functionKeys are the properties of a function that cannot be assigned like others.
var functionKeys = newWordSet("name length prototype caller arguments")

func (in *interpreter) deleteProperty(base value, key string) {
	o := in.requireWritable(base)
	in.requireModelled(o.kind == plainObject)
	in.chargeSteps(len(o.keys) / 16)
	delete(o.properties, key)
	o.keys = slices.DeleteFunc(o.keys, func(other string) bool { return other == key })
}

// listItems returns what iterating over v yields. The caller must not change the slice.
func (in *interpreter) listItems(v value) (entries []value) {
	o := in.requireObject(v, arrayObject, setObject, mapObject)
	if in.chargeSteps(len(o.items) / 4); o.kind != mapObject {
		return o.items
	}
	for _, key := range o.items {
		entries = append(entries, in.newArray([]value{key, o.entries[key]}))
	}
	return entries
}
