package engine

import (
	"github.com/dop251/goja"

	"github.com/tsad-dl/tsad-dl/js"
)

// Denied is the value of a property in Options.Modules that code must not read. The read ends the run with Err.
type Denied struct{ Err error }

// Kind returns js.KindUnknown.
func (*Denied) Kind() js.Kind { return js.KindUnknown }

func (r *runtime) defineDenied(object *goja.Object, key string, denied *Denied) {
	getter := r.newFunction(func(goja.FunctionCall) goja.Value {
		r.abort(denied.Err)
		return nil
	})
	panicOnError(object.DefineAccessorProperty(key, getter, nil, goja.FLAG_FALSE, goja.FLAG_TRUE))
}
