package engine

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/tsad-dl/tsad-dl/js"
)

// This file has what a host's adapter needs in order to drive the host's own build.

// An exportKey identifies one of a module's own exports.
type exportKey struct {
	module *module
	name   string
}

// adapterState is what an adapter has changed in a runtime.
type adapterState struct {
	readGrant func(function, path string, exists bool) bool
	// replacements has the getters that modules on demand import in place of exports.
	replacements map[exportKey]goja.Value
}

// GrantReads lets packages apply a function of node:fs to each further file that grant admits, from now on.
// The path is one of Options.FS, without symbolic links.
func (e *Engine) GrantReads(grant func(function, path string, exists bool) bool) {
	_, _ = runLocked(e, func(r *runtime) (struct{}, error) { // it cannot fail
		r.readGrant = grant
		return struct{}{}, nil
	})
}

// ReplaceExport makes each module on demand that has yet to read the export name of specifier
// get value instead. Other modules, such as importer, still get the export, unless it is a lazy constant.
func (e *Engine) ReplaceExport(specifier, importer, name string, value js.Value) error {
	_, err := runTask(e, func(r *runtime) struct{} {
		m, err := r.resolveModule(Request{Importer: importer, Specifier: specifier})
		r.abortOn(err)
		b, err := r.findBinding(m, name)
		if r.abortOn(err); b.module == nil {
			r.abort(fmt.Errorf("%s has no export %q to replace", specifier, name))
		}
		if r.replacements == nil {
			r.replacements = map[exportKey]goja.Value{}
		}
		replacement := r.toJS(value)
		r.replacements[exportKey{b.module, b.name}] = r.newFunction(func(goja.FunctionCall) goja.Value { return replacement })
		return struct{}{}
	})
	return err
}

// NewFunction returns a function that calls f, which may ask for the first argument. An error of f ends the task.
// f must not use e.
func (e *Engine) NewFunction(f func(getArgument func() js.Value) (js.Value, error)) (js.Live, error) {
	return runTask(e, func(r *runtime) js.Live {
		return r.getLive(r.newFunction(func(call goja.FunctionCall) goja.Value {
			result, err := f(func() js.Value { return r.fromJS(call.Argument(0), 0) })
			r.abortOn(err)
			return r.toJS(result)
		}))
	})
}

// Await calls a function of e and, if that returns a promise, waits for its value.
func (e *Engine) Await(function js.Live, args ...js.Value) (js.Value, error) {
	l, ok := function.(*live)
	if !ok || l.runtime.Engine != e {
		return nil, js.ErrNotData
	}
	return runLocked(e, func(r *runtime) (result js.Value, err error) {
		call, value := &module{state: stateAwaiting}, goja.Undefined()
		fulfill := r.newFunction(func(c goja.FunctionCall) goja.Value {
			call.state, value = stateEvaluated, c.Argument(0)
			return goja.Undefined()
		})
		reject := r.newFunction(func(c goja.FunctionCall) goja.Value {
			call.state, call.failure = stateEvaluated, rejection{c.Argument(0)}
			return goja.Undefined()
		})
		err = r.runWithTimeout(func() error {
			promise, resolve, _ := r.vm.NewPromise()
			object := r.vm.ToValue(promise).(*goja.Object)
			exportNativeFunction(object.Get("then"))(goja.FunctionCall{This: object, Arguments: []goja.Value{fulfill, reject}})
			return resolve(l.call(goja.Undefined(), r.allToJS(args)))
		})
		if err == nil {
			err = r.waitForModule(call)
		}
		r.epoch++
		if r.rejections = nil; err != nil {
			return nil, err
		}
		err = r.runWithTimeout(func() error {
			result = r.fromJS(value, 0)
			return nil
		})
		return result, err
	})
}
