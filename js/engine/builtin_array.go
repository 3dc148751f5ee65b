package engine

import (
	"slices"
	"strconv"

	"github.com/dop251/goja"
)

// installArrays makes `shift` take constant time, and gives `sort` the order of V8.
func (r *runtime) installArrays() {
	r.layout = newStorageLayout(r.vm.NewArray())
	// goja's `pop` leaves its count of elements too high, and can then overlook a hole.
	for name, first := range map[string]bool{"shift": true, "pop": false} {
		r.overrideMethod(r.arrayPrototype, name, func(call goja.FunctionCall, original nativeFunction) goja.Value {
			if removed := r.layout.removeElement(call.This, first); removed != nil {
				return removed
			}
			return original(call)
		})
	}
	r.overrideMethod(r.arrayPrototype, "map", func(call goja.FunctionCall, original nativeFunction) goja.Value {
		return r.layout.recountElements(original(call)) // goja counts the holes too
	})
	r.overrideMethod(r.arrayPrototype, "sort", func(call goja.FunctionCall, original nativeFunction) goja.Value {
		if !isCallable(call.Argument(0)) {
			return original(call)
		}
		array := call.This.ToObject(r.vm)
		sorted, length := r.sortElements(array, call.Argument(0), true)
		for i := range length {
			if i < len(sorted) {
				panicOnError(array.Set(strconv.Itoa(i), sorted[i]))
			} else {
				panicOnError(array.Delete(strconv.Itoa(i)))
			}
		}
		return array
	})
	for _, name := range []string{"toSorted", "toReversed", "toSpliced", "with"} {
		r.overrideMethod(r.arrayPrototype, name, func(call goja.FunctionCall, original nativeFunction) goja.Value {
			if name == "toSorted" && isCallable(call.Argument(0)) {
				sorted, _ := r.sortElements(call.This.ToObject(r.vm), call.Argument(0), false)
				return r.newGojaArray(sorted)
			}
			return r.layout.fillHoles(original(call)) // goja copies them
		})
	}
}

// installTypedArraySort gives the `sort` and `toSorted` of typed arrays the order of V8.
func (r *runtime) installTypedArraySort() {
	for _, name := range []string{"sort", "toSorted"} {
		r.overrideMethod(r.getPrototype("Uint8Array").Prototype(), name, func(call goja.FunctionCall, original nativeFunction) goja.Value {
			array := call.This
			if !isCallable(call.Argument(0)) {
				return original(call)
			} else if name == "toSorted" {
				array = must(r.vm.New(array.ToObject(r.vm).Get("constructor"), array))
			}
			return r.callBuiltin("globals", "sortTypedArray", array, call.Argument(0))
		})
	}
}

// sortElements returns the elements of array in sorted order, and its length.
func (r *runtime) sortElements(array *goja.Object, comparator goja.Value, skipHoles bool) (sorted []goja.Value, length int) {
	length = int(callNative(r.get, array, r.vm.ToValue("length")).ToInteger())
	undefinedCount := 0
	for i := range length {
		switch element := array.GetIdx(int64(i)); {
		case element != nil && !goja.IsUndefined(element):
			sorted = append(sorted, element)
		case !skipHoles || callNative(r.has, array, r.vm.ToValue(i)).ToBoolean():
			undefinedCount++
		}
	}
	compare := r.toNativeFunction(comparator)
	timSort(sorted, func(a, b goja.Value) bool { return callNative(compare, a, b).ToFloat() < 0 })
	return append(sorted, slices.Repeat([]goja.Value{goja.Undefined()}, undefinedCount)...), length
}
