package engine

import (
	"github.com/dop251/goja"

	"github.com/tsad-dl/tsad-dl/js"
)

// A live is the engine's js.Live.
type live struct {
	runtime *runtime
	value   goja.Value
	kind    js.Kind
	// isNamespace says that the value is a module's namespace.
	isNamespace bool
}

// getLive returns the one live for v. A stub is refused here, which keeps it out of every result.
func (r *runtime) getLive(v goja.Value) *live {
	if known := r.lives[v]; known != nil {
		return known
	}
	l := &live{runtime: r, value: v, kind: js.KindLive}
	if object, ok := v.(*goja.Object); ok && isProxy(object) {
		r.call(r.support.Get("refuseStub"), v)
	}
	if _, callable := goja.AssertFunction(v); callable {
		l.kind = js.KindFunction
	}
	r.lives[v] = l
	return l
}

// runTask runs f as one task.
func runTask[T any](e *Engine, f func(*runtime) T) (T, error) {
	return runLocked(e, func(r *runtime) (result T, err error) {
		err = r.runWithTimeout(func() error {
			result = f(r)
			return nil
		})
		if err != nil {
			r.epoch++ // a conversion may have been cut short
		}
		return result, err
	})
}

// queryOrZero answers a question about l, with the zero value if asking fails.
func queryOrZero[T any](l *live, f func(*runtime, *goja.Object) T) T {
	answer, _ := runTask(l.runtime.Engine, func(r *runtime) T { return f(r, l.value.ToObject(r.vm)) })
	return answer
}

func (l *live) Kind() js.Kind { return l.kind }

func (l *live) Class() string {
	return queryOrZero(l, func(r *runtime, o *goja.Object) string { return r.call(r.support.Get("classOf"), o).String() })
}

func (l *live) Marked(key string) bool {
	has := func(r *runtime, o *goja.Object) bool {
		return callNative(r.has, o, callNative(r.symbolFor, r.vm.ToValue(key))).ToBoolean()
	}
	// Only a proxy could run code to answer, so any other object needs no task.
	marked, err := runLocked(l.runtime.Engine, func(r *runtime) (bool, error) {
		object := l.value.ToObject(r.vm)
		for o := object; o != nil; o = o.Prototype() {
			if isProxy(o) {
				return false, js.ErrNotData
			}
		}
		return has(r, object), nil
	})
	if err != nil {
		return queryOrZero(l, has)
	}
	return marked
}

func (l *live) HoldsData(key string) bool {
	return queryOrZero(l, func(r *runtime, o *goja.Object) bool {
		v := r.getOwnDataProperty(o, r.toJS(js.String(key)))
		return v != nil && r.fromJS(v, 0).Kind() <= js.KindObject
	})
}

// mayBeSpread reports whether `concat` or `flat` would open the value.
func (l *live) mayBeSpread() bool {
	return queryOrZero(l, func(r *runtime, o *goja.Object) bool {
		return callNative(r.isArray, o).ToBoolean() || callNative(r.has, o, goja.SymIsConcatSpreadable).ToBoolean()
	})
}

func (l *live) Keys() ([]string, error)        { return l.listKeys("keys") }
func (l *live) WrittenKeys() ([]string, error) { return l.listKeys("listWrittenKeys") }

// listKeys returns the result of a function of builtin/support.js.
func (l *live) listKeys(function string) ([]string, error) {
	return runTask(l.runtime.Engine, func(r *runtime) (keys []string) {
		for _, key := range listElements(r.call(r.support.Get(function), l.value)) {
			keys = append(keys, string(fromString(key.(goja.String))))
		}
		return keys
	})
}

func (l *live) Get(key string) (js.Value, error) {
	return runTask(l.runtime.Engine, func(r *runtime) js.Value {
		v := callNative(r.get, l.value.ToObject(r.vm), r.toJS(js.String(key)), l.value)
		// Host calls are trusted not to write, so a package's large table is converted only once.
		if object, ok := v.(*goja.Object); ok && l.isNamespace {
			if c := r.conversions[object]; c != nil && c.epoch >= r.loadedEpoch && !c.open {
				return c.value
			}
		}
		return r.fromJS(v, 0)
	})
}

func (l *live) Call(this js.Value, args []js.Value) (js.Value, error) {
	if this == nil {
		this = js.Undefined
	}
	return l.run(func(r *runtime) goja.Value { return l.call(r.toJS(this), r.allToJS(args)) })
}

func (l *live) call(this goja.Value, args []goja.Value) goja.Value {
	function, ok := goja.AssertFunction(l.value)
	if !ok {
		panic(l.runtime.vm.NewTypeError("the value is not a function"))
	}
	return must(function(this, args...))
}

func (l *live) Construct(args []js.Value) (js.Value, error) {
	return l.run(func(r *runtime) goja.Value {
		construct, ok := goja.AssertConstructor(l.value)
		if !ok {
			panic(r.vm.NewTypeError("the value is not a constructor"))
		}
		return must(construct(nil, r.allToJS(args)...))
	})
}

// run converts the result of code that may change any object.
func (l *live) run(code func(*runtime) goja.Value) (js.Value, error) {
	return runTask(l.runtime.Engine, func(r *runtime) js.Value {
		result := code(r)
		r.epoch++
		return r.fromJS(result, 0)
	})
}

// ToString converts v as a template's span does or, if added, as `+` does beside a string. Either may run its code.
func (e *Engine) ToString(v js.Live, added bool) (js.String, error) {
	return runTask(e, func(r *runtime) js.String {
		return r.fromJS(r.call(r.support.Get("toText"), r.toJS(v), r.vm.ToValue(added)), 0).(js.String)
	})
}

// GetInternalProperties returns what tells a Live of an engine from another of its class: its own properties, hidden
// ones too, and under keys such as `[[entries]]` what a Map, a Date or a bigint holds.
func GetInternalProperties(v js.Live) (*js.Object, error) {
	l, ok := v.(*live)
	if !ok {
		return nil, js.ErrNotData
	}
	return runTask(l.runtime.Engine, func(r *runtime) *js.Object {
		return r.fromJS(r.call(r.support.Get("parts"), l.value), 0).(*js.Object)
	})
}

// CallTag calls tag as a tagged template does. Each of cooked is a String, or Undefined for an
// invalid escape, and raw is the same text as it was written.
func (e *Engine) CallTag(tag js.Live, cooked, raw, values []js.Value) (js.Value, error) {
	l, ok := tag.(*live)
	if !ok || l.runtime.Engine != e {
		return nil, js.ErrNotData
	}
	return l.run(func(r *runtime) goja.Value {
		list := r.newArray(cooked)
		panicOnError(list.DefineDataProperty("raw", callNative(r.freeze, r.newArray(raw)), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE))
		// A tag that keeps its strings, as most do, has kept a plain array.
		data := js.NewArray(cooked)
		r.toEngine[data], r.conversions[list] = list, &conversionRecord{value: data, fixed: true}
		return l.call(goja.Undefined(), append([]goja.Value{callNative(r.freeze, list)}, r.allToJS(values)...))
	})
}
