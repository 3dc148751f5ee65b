package engine

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/dop251/goja"

	"github.com/tsad-dl/tsad-dl/js"
)

// An EmitError says which part of a value JSON cannot hold (F-Val-Serializable).
type EmitError struct {
	// Path leads from the value to the part. Each step is a string key or an int index.
	Path []any
	Err  error
}

func (e *EmitError) Error() string {
	const maxSteps = 40
	path := FormatPath(e.Path[:min(len(e.Path), maxSteps)])
	if len(e.Path) > maxSteps {
		path += "…"
	}
	return strings.TrimPrefix(path+": ", ": ") + e.Err.Error()
}

func (e *EmitError) Unwrap() error { return e.Err }

// FormatPath writes keys and indexes as JavaScript reads them: `ports[0].labels["a/b"]`.
func FormatPath(path []any) string {
	var text strings.Builder
	for _, step := range path {
		key, isKey := step.(string)
		switch {
		case !isKey:
			fmt.Fprintf(&text, "[%d]", step)
		case isIdentifier(key):
			text.WriteString("." + key)
		default:
			text.WriteString("[" + strconv.Quote(key) + "]")
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

func isIdentifier(key string) bool {
	for i, r := range key {
		if r != '_' && r != '$' && !unicode.IsLetter(r) && (i == 0 || !unicode.IsDigit(r)) {
			return false
		}
	}
	return key != ""
}

// An Emitter turns values into the plain data that JSON.stringify would write for them, and refuses
// what it would corrupt: NaN, a function, a Map, a cycle. A part that values share is emitted once,
// and a part that needs no change is returned as it is. The zero value is ready.
type Emitter struct {
	// MapEnvelope, if not nil, returns what is emitted in place of an envelope's form.
	MapEnvelope func(*js.Envelope) (js.Value, error)
	// emitted holds nil for a value that is being emitted.
	emitted map[js.Value]js.Value
	depth   int
}

// Emit emits v, which its container has under key. A key that holds undefined is dropped, and an
// undefined element becomes null (F-Val-Undefined). The error is an [*EmitError].
func (e *Emitter) Emit(key string, v js.Value) (js.Value, error) {
	emitted, err := e.emit(key, v)
	if err != nil {
		slices.Reverse(err.Path)
		return nil, err
	}
	return emitted, nil
}

func newUnserializableError(what string) *EmitError {
	return &EmitError{Err: fmt.Errorf("JSON cannot hold %s", what)}
}

// emit returns an error whose path is reversed.
func (e *Emitter) emit(key string, v js.Value) (js.Value, *EmitError) {
	if n, ok := v.(js.Number); ok && (isNaN(n) || math.IsInf(float64(n), 0)) {
		return nil, newUnserializableError(n.String())
	}
	if js.IsPrimitive(v) {
		return v, nil
	}
	v, err := applyToJSON(key, v)
	if err != nil {
		return nil, &EmitError{Err: err}
	}
	if js.IsPrimitive(v) {
		return e.emit(key, v)
	}
	if isSmallData(v) {
		return e.emitParts(v)
	}
	return e.emitOnce(v)
}

func (e *Emitter) emitOnce(v js.Value) (js.Value, *EmitError) {
	switch emitted, seen := e.emitted[v]; {
	case emitted != nil:
		return emitted, nil
	case seen:
		return nil, newUnserializableError("an object that contains itself")
	case e.depth > maxDepth:
		return nil, &EmitError{Err: newDepthError()}
	case e.emitted == nil:
		e.emitted = map[js.Value]js.Value{}
	}
	e.emitted[v] = nil
	e.depth++
	emitted, err := e.emitParts(v)
	e.depth--
	if e.emitted[v] = emitted; err != nil {
		delete(e.emitted, v)
	}
	return emitted, err
}

func (e *Emitter) emitParts(v js.Value) (js.Value, *EmitError) {
	switch v := v.(type) {
	case *js.Array:
		return e.emitArray(v)
	case *js.Object:
		return e.emitObject(v)
	case *js.Envelope:
		if e.MapEnvelope == nil {
			return e.emitObject(v.Form())
		}
		mapped, err := e.MapEnvelope(v)
		if err != nil {
			return nil, &EmitError{Err: err}
		}
		return e.emit("", mapped)
	case *live:
		content, refusal, err := v.getJSONContent()
		switch {
		case err != nil:
			return nil, &EmitError{Err: err}
		case refusal != "":
			return nil, newUnserializableError(refusal)
		case js.IsPrimitive(content):
			return e.emit("", content)
		}
		return e.emitParts(content)
	}
	return nil, newUnserializableError("a " + v.Kind().String())
}

func (e *Emitter) emitArray(a *js.Array) (js.Value, *EmitError) {
	var changed []js.Value
	for i, item := range a.Items() {
		key := ""
		if !js.IsPrimitive(item) {
			key = strconv.Itoa(i)
		}
		emitted, err := e.emit(key, item)
		if err != nil {
			err.Path = append(err.Path, i)
			return nil, err
		}
		if emitted == js.Undefined {
			emitted = js.Null
		}
		if emitted != item && changed == nil {
			changed = slices.Clone(a.Items())
		}
		if changed != nil {
			changed[i] = emitted
		}
	}
	if changed == nil {
		return a, nil
	}
	return js.NewArray(changed), nil
}

func (e *Emitter) emitObject(o *js.Object) (js.Value, *EmitError) {
	var changed []js.Property
	for i, p := range o.Properties() {
		emitted, err := e.emit(p.Key, p.Value)
		if err != nil {
			err.Path = append(err.Path, p.Key)
			return nil, err
		}
		if (emitted != p.Value || emitted == js.Undefined) && changed == nil {
			changed = append(make([]js.Property, 0, len(o.Properties())), o.Properties()[:i]...)
		}
		if changed != nil && emitted != js.Undefined {
			changed = append(changed, js.Property{Key: p.Key, Value: emitted})
		}
	}
	if changed == nil {
		return o, nil
	}
	return js.NewObject(changed), nil
}

// applyToJSON returns the result of v's toJSON method, or v if it has none.
func applyToJSON(key string, v js.Value) (js.Value, error) {
	owner, _ := v.(*live)
	if object, ok := v.(*js.Object); ok {
		method, _ := object.Get("toJSON")
		owner, _ = method.(*live)
	}
	if owner == nil {
		return v, nil
	}
	return runTask(owner.runtime.Engine, func(r *runtime) js.Value {
		before := r.toJS(v)
		after := r.call(r.support.Get("applyToJSON"), before, r.toJS(js.String(key)))
		if after == before {
			return v
		}
		return r.fromJS(after, 0)
	})
}

// getJSONContent returns the array, object or primitive that JSON.stringify sees in l, or what l is if
// that would lose its meaning.
func (l *live) getJSONContent() (content js.Value, refusal string, err error) {
	content, err = runTask(l.runtime.Engine, func(r *runtime) js.Value {
		outcome := r.call(r.support.Get("content"), l.value)
		if list, ok := outcome.(*goja.Object); ok {
			return r.fromJS(list.GetIdx(0), 0)
		}
		refusal = outcome.String()
		return nil
	})
	return content, refusal, err
}

func (l *live) MarshalJSON() ([]byte, error) { return []byte(js.Inspect(l)), nil }
func (l *live) String() string               { return js.Inspect(l) }
