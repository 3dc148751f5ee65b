package engine

import (
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/dlclark/regexp2/v2"
	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/tsad-dl/tsad-dl/js"
)

// This file holds every access to goja's unexported fields, which linear-time `shift`, fast conversion and
// regular-expression matching need. Fields are found by name and checked by type, so a version of
// goja with another layout fails the tests of this package.

// An internalField is the offset of a field of type T in one of goja's structs.
type internalField[T any] uintptr

func findField[T any](owner reflect.Type, name string) internalField[T] {
	field, found := owner.FieldByName(name)
	if !found || field.Type != reflect.TypeFor[T]() || len(field.Index) != 1 {
		panic("goja's " + owner.Name() + " has no field " + name + " of the expected type")
	}
	return internalField[T](field.Offset)
}

func (f internalField[T]) in(owner unsafe.Pointer) *T { return (*T)(unsafe.Add(owner, f)) }

var objectImplementation, _ = reflect.TypeFor[goja.Object]().FieldByName("self")

func getSelf(object *goja.Object) reflect.Value {
	return reflect.ValueOf(object).Elem().Field(objectImplementation.Index[0]).Elem()
}

// getImplementation returns the struct behind an object, or the zero Value for another kind of value.
func getImplementation(v goja.Value, typeName string) reflect.Value {
	if object, ok := v.(*goja.Object); ok {
		if self := getSelf(object); self.Kind() == reflect.Pointer && self.Type().Elem().Name() == typeName {
			return self
		}
	}
	return reflect.Value{}
}

// getInternalType returns the name of the struct behind an object, such as "mapObject", which no code can forge.
func getInternalType(v goja.Value) string {
	if object, ok := v.(*goja.Object); ok {
		return reflect.Indirect(getSelf(object)).Type().Name()
	}
	return ""
}

// storageLayout locates the storage of goja's ordinary objects and dense arrays. An array starts with an object.
type storageLayout struct {
	names         internalField[[]unistring.String]
	valuesByName  internalField[map[unistring.String]goja.Value]
	symbolsOffset internalField[unsafe.Pointer]
	// descriptorType is that of a stored property that is not writable, enumerable and configurable data.
	descriptorType               reflect.Type
	values                       internalField[[]goja.Value]
	length                       internalField[uint32]
	elementCount, nonPlainCount  internalField[int]
	extensible, lengthIsWritable internalField[bool]
}

func newStorageLayout(array *goja.Object) storageLayout {
	owner := getImplementation(array, "arrayObject").Type().Elem()
	findNested := func(outerName, name string) internalField[bool] {
		outer, _ := owner.FieldByName(outerName)
		return internalField[bool](outer.Offset) + findField[bool](outer.Type, name)
	}
	object := owner.Field(0).Type
	symbols, _ := object.FieldByName("symValues")
	length, _ := owner.FieldByName("lengthProp")
	return storageLayout{
		names: findField[[]unistring.String](object, "propNames"), valuesByName: findField[map[unistring.String]goja.Value](object, "values"),
		symbolsOffset: internalField[unsafe.Pointer](symbols.Offset), descriptorType: reflect.PointerTo(length.Type),
		values: findField[[]goja.Value](owner, "values"), length: findField[uint32](owner, "length"),
		elementCount: findField[int](owner, "objCount"), nonPlainCount: findField[int](owner, "propValueCount"),
		extensible: findNested("baseObject", "extensible"), lengthIsWritable: findNested("lengthProp", "writable"),
	}
}

// listProperties returns the keys and the values of an object, or empty keys and the elements of an array.
// It reports false unless all are certainly plain data, in order and with ASCII keys.
func (l *storageLayout) listProperties(object *goja.Object) (properties []js.Property, values []goja.Value, isPlain bool) {
	kind := getInternalType(object)
	if kind != "baseObject" && kind != "arrayObject" {
		return nil, nil, false
	}
	storage := getSelf(object).UnsafePointer()
	names := *l.names.in(storage)
	if kind == "arrayObject" {
		values = slices.Clone(*l.values.in(storage))
		isPlain = len(names) == 1 && len(values) == int(*l.length.in(storage))
		properties, names = make([]js.Property, len(values)), nil
	} else {
		properties, values, isPlain = make([]js.Property, len(names)), make([]goja.Value, len(names)), true
	}
	for i, name := range names {
		properties[i].Key, values[i] = string(name), (*l.valuesByName.in(storage))[name]
		isPlain = isPlain && name >= ":" && name < "\x80" // neither an index, which goja sorts late, nor UTF-16
	}
	return properties, values, isPlain && *l.symbolsOffset.in(storage) == nil && !slices.ContainsFunc(values, func(v goja.Value) bool { return v == nil || reflect.TypeOf(v) == l.descriptorType })
}

// removeElement removes the first or the last element of an ordinary array in constant time. It
// returns nil, and changes nothing, if v is anything else or has no such element.
func (l *storageLayout) removeElement(v goja.Value, first bool) (removed goja.Value) {
	self := getImplementation(v, "arrayObject")
	if !self.IsValid() {
		return nil
	}
	array := self.UnsafePointer()
	values := *l.values.in(array)
	if len(values) == 0 || len(values) != int(*l.length.in(array)) || *l.nonPlainCount.in(array) != 0 || !*l.extensible.in(array) || !*l.lengthIsWritable.in(array) {
		return nil
	}
	index, rest := len(values)-1, values[:len(values)-1]
	if first {
		index, rest = 0, values[1:]
	}
	if removed, values[index] = values[index], nil; removed != nil {
		*l.values.in(array) = rest
		*l.length.in(array)--
		*l.elementCount.in(array)--
	}
	return removed
}

// fillHoles replaces the holes of a new array with undefined, and returns the array.
func (l *storageLayout) fillHoles(v goja.Value) goja.Value {
	if self := getImplementation(v, "arrayObject"); self.IsValid() {
		values := *l.values.in(self.UnsafePointer())
		for i := range values {
			if values[i] == nil {
				values[i] = goja.Undefined()
			}
		}
		*l.elementCount.in(self.UnsafePointer()) = len(values)
	}
	return v
}

// recountElements corrects the count of elements of a new array, and returns the array.
func (l *storageLayout) recountElements(v goja.Value) goja.Value {
	if self := getImplementation(v, "arrayObject"); self.IsValid() {
		count := 0
		for _, element := range *l.values.in(self.UnsafePointer()) {
			if element != nil {
				count++
			}
		}
		*l.elementCount.in(self.UnsafePointer()) = count
	}
	return v
}

// prepareTruncation lowers an array's count of elements before its `length` is set. goja leaves the
// count too high, and can then overlook a hole.
func (l *storageLayout) prepareTruncation(call goja.FunctionCall) goja.Value {
	length := call.Argument(1)
	if self := getImplementation(call.Argument(0), "arrayObject"); self.IsValid() && goja.IsNumber(length) && length.ToInteger() >= 0 {
		count, removedCount := l.elementCount.in(self.UnsafePointer()), int64(len(*l.values.in(self.UnsafePointer())))-length.ToInteger()
		*count = max(*count-int(max(removedCount, 0)), 0)
	}
	return length
}

// regExpState is what goja has compiled for a RegExp object.
type regExpState struct {
	regExpKey
	// source is the pattern as it was written, without escapes for `/`.
	source         goja.String
	compiled       *regexp2.Regexp
	global, sticky bool
}

// A regExpKey identifies a compiled pattern.
type regExpKey struct {
	pattern                                string
	ignoreCase, multiline, dotAll, unicode bool
}

// regExpLayout locates the parts of a regExpState.
type regExpLayout struct {
	patternOffset, wrapperOffset                           internalField[unsafe.Pointer]
	source                                                 internalField[goja.String]
	text                                                   internalField[string]
	compiled                                               internalField[*regexp2.Regexp]
	global, sticky, ignoreCase, multiline, dotAll, unicode internalField[bool]
}

func newRegExpLayout(owner reflect.Type) *regExpLayout {
	patternField, _ := owner.FieldByName("pattern")
	pattern := patternField.Type.Elem()
	wrapperField, _ := pattern.FieldByName("regexp2Wrapper")
	findFlag := func(name string) internalField[bool] { return findField[bool](pattern, name) }
	return &regExpLayout{
		patternOffset: internalField[unsafe.Pointer](patternField.Offset), wrapperOffset: internalField[unsafe.Pointer](wrapperField.Offset),
		source: findField[goja.String](owner, "source"), text: findField[string](pattern, "src"),
		compiled: findField[*regexp2.Regexp](wrapperField.Type.Elem(), "rx"),
		global:   findFlag("global"), sticky: findFlag("sticky"), ignoreCase: findFlag("ignoreCase"),
		multiline: findFlag("multiline"), dotAll: findFlag("dotAll"), unicode: findFlag("unicode"),
	}
}

// getRegExpState reports false if v is not a RegExp object.
func (m *regExpMatcher) getRegExpState(v goja.Value) (regExpState, bool) {
	self := getImplementation(v, "regexpObject")
	if !self.IsValid() {
		return regExpState{}, false
	}
	if m.layout == nil {
		m.layout = newRegExpLayout(self.Type().Elem())
	}
	l, object := m.layout, self.UnsafePointer()
	p := *l.patternOffset.in(object)
	return regExpState{
		regExpKey: regExpKey{*l.text.in(p), *l.ignoreCase.in(p), *l.multiline.in(p), *l.dotAll.in(p), *l.unicode.in(p)},
		source:    *l.source.in(object), compiled: *l.compiled.in(*l.wrapperOffset.in(p)), global: *l.global.in(p), sticky: *l.sticky.in(p),
	}, true
}

// isSameAllocation reports in constant time whether a and b are one string in memory.
func isSameAllocation(a, b goja.String) bool {
	x, y := reflect.ValueOf(a), reflect.ValueOf(b)
	return a != nil && x.Type() == y.Type() && x.UnsafePointer() == y.UnsafePointer() && a.Length() == b.Length()
}

// isSuffix reports whether text ends with suffix, if that can be told by comparing memory.
func isSuffix(suffix, text goja.String) bool {
	x, y := reflect.ValueOf(suffix), reflect.ValueOf(text)
	switch {
	case x.Type() != y.Type():
		return false
	case x.Kind() == reflect.String:
		return strings.HasSuffix(y.String(), x.String())
	case x.Type().ConvertibleTo(reflect.TypeFor[[]uint16]()): // the units follow a byte order mark
		getBytes := func(v reflect.Value) string { return unsafe.String((*byte)(v.UnsafePointer()), 2*v.Len())[2:] }
		return strings.HasSuffix(getBytes(y), getBytes(x))
	}
	return false
}

// getFunctionField returns a field of a function or a method that is written in JavaScript, or else the zero Value.
func getFunctionField(v goja.Value, name string) reflect.Value {
	if kind := getInternalType(v); kind != "funcObject" && kind != "methodFuncObject" {
		return reflect.Value{}
	}
	return getSelf(v.(*goja.Object)).Elem().FieldByName(name)
}
