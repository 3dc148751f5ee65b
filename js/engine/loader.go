package engine

import (
	"errors"
	"path"
	"slices"

	"github.com/dop251/goja"
)

// newLoaderForPath is newLoader for any path, as `createRequire` needs it.
func (r *runtime) newLoaderForPath(file string) *goja.Object {
	return r.newLoader(&module{Target: Target{Path: file}, file: File{RealPath: file}})
}

// newLoader returns the `require`, `import` and `import.meta` of a module.
func (r *runtime) newLoader(importer *module) *goja.Object {
	metaKind, extension := "module", path.Ext(importer.Path)
	if !importer.file.UsesImportMeta || extension == ".cts" {
		metaKind = "none"
	} else if importer.Instance == CommonJS {
		metaKind = "compiled"
	}
	unwraps := importer.Instance != CommonJS || importer.file.IsCompiled || extension == ".cjs"
	require := func(call goja.FunctionCall) goja.Value { return r.require(importer, call.Argument(0).String()) }
	load := func(call goja.FunctionCall) goja.Value {
		q, attributes := Request{Importer: importer.Path, Specifier: call.Argument(0).String(), Attributes: map[string]string{}}, call.Argument(1).(*goja.Object)
		for _, key := range attributes.Keys() {
			q.Attributes[key] = attributes.Get(key).String()
		}
		r.importDynamically(r.resolveModuleOrThrow(q), call.Argument(2))
		return goja.Undefined()
	}
	resolve := func(call goja.FunctionCall) goja.Value {
		return r.resolveToText(Request{Importer: importer.Path, Specifier: call.Argument(0).String(), Requires: call.Argument(1).ToBoolean()})
	}
	return r.callBuiltin("modules", "createLoader", r.vm.ToValue(r.files.absolute(importer.file.RealPath)), r.vm.ToValue(metaKind),
		r.vm.ToValue(unwraps), r.newFunction(require), r.newFunction(load), r.newFunction(resolve)).(*goja.Object)
}

func (r *runtime) require(importer *module, specifier string) goja.Value {
	m := r.resolveModuleOrThrow(Request{Importer: importer.Path, Specifier: specifier, Requires: true})
	m.inPackage = m.inPackage || importer.inPackage
	r.usesExternalState = r.usesExternalState || !slices.Contains(importer.file.StaticRequires, specifier)
	if m.Instance == CommonJS && m.state == stateEvaluated && m.failure != nil {
		m.state, m.failure = stateLinked, nil // Node does not cache a module that throws
	}
	if m.state < stateEvaluating {
		m.parent = importer.commonJS
	}
	if r.startUnlessOnDemand(m); m.state == stateAwaiting {
		panic(r.vm.NewTypeError("require() cannot load %s, which awaits at its top level", m.Path))
	}
	if (m.provide != nil || m.isOnDemand()) && slices.Contains(importer.file.MemberOnlyRequires, specifier) {
		return r.callBuiltin("modules", "hideKeys", r.findRequiredValue(m))
	}
	return r.findRequiredValue(m)
}

func (r *runtime) startUnlessOnDemand(m *module) {
	if r.isEvaluatedOnImport(m) {
		r.loadModules(m)
		r.rethrow(r.linkAndEvaluate(m))
	}
}

// importDynamically calls back with a function that returns the namespace of m, or throws.
func (r *runtime) importDynamically(m *module, callback goja.Value) {
	r.usesExternalState = true
	r.startUnlessOnDemand(m)
	notify := func() error {
		return r.catchError(func() {
			r.call(callback, r.newFunction(func(goja.FunctionCall) goja.Value {
				r.rethrow(m.failure)
				r.rethrow(r.copyImportedValues(m))
				return r.getNamespace(m)
			}))
		})
	}
	if m.state == stateEvaluated || m.isOnDemand() && m.state != stateAwaiting {
		panicOnError(notify())
	} else {
		m.waiters = append(m.waiters, notify)
	}
}

// resolveToText is `require.resolve`, which gives a path, and `import.meta.resolve`, which gives a URL.
func (r *runtime) resolveToText(q Request) goja.Value {
	target, err := r.options.Linker.Resolve(q)
	switch r.rethrow(err); {
	case target.Instance == NodeModule && q.Requires:
		return r.vm.ToValue(q.Specifier)
	case target.Instance == NodeModule:
		return r.vm.ToValue("node:" + target.Path)
	}
	file, _ := r.options.Linker.Load(target) // the file need not be loadable
	name := r.vm.ToValue(r.files.absolute(file.RealPath))
	if q.Requires {
		return name
	}
	return r.callBuiltin("modules", "toURL", name)
}

func (r *runtime) resolveModuleOrThrow(q Request) *module {
	m, err := r.resolveModule(q)
	r.rethrow(err)
	return m
}

// rethrow throws a module's failure, if any, in the code that asked for the module.
func (r *runtime) rethrow(err error) {
	switch err := err.(type) { //nolint:errorlint // goja tells them apart by their exact type
	case nil:
	case rejection:
		panic(err.reason)
	case *goja.Exception, *goja.InterruptedError, *goja.StackOverflowError:
		panic(err)
	default:
		loadError, isCatchable := errors.AsType[*LoadError](err)
		if !isCatchable { // a refusal, or an error whose class and text would not be Node's
			r.abort(err)
		}
		thrown := r.vm.NewGoError(err)
		panicOnError(thrown.Set("code", loadError.Code))
		panic(thrown)
	}
}

func isUncatchable(err error) bool {
	var interrupted *goja.InterruptedError
	var overflow *goja.StackOverflowError
	return errors.As(err, &interrupted) || errors.As(err, &overflow)
}
