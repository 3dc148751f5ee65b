package engine

import (
	"errors"
	"maps"
	"path"
	"slices"

	"github.com/dop251/goja"

	"github.com/tsad-dl/tsad-dl/js"
)

// linkModule instantiates root and what it imports, and binds their imports. As in Node, a missing
// module or export anywhere among them fails before any of them runs.
func (r *runtime) linkModule(root *module) error {
	var unlinked []*module
	seen := map[*module]bool{root: true}
	for stack := []*module{root}; len(stack) > 0; {
		m := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; m.state != stateLoaded {
			continue
		}
		if m.failure != nil {
			return m.failure
		}
		unlinked = append(unlinked, m)
		for _, dependency := range slices.Backward(m.dependencies) {
			if !seen[dependency] {
				seen[dependency], stack = true, append(stack, dependency)
			}
		}
	}
	for _, m := range unlinked {
		if m.isES() && m.body == nil {
			r.instantiate(m)
		}
	}
	for _, m := range unlinked {
		if m.failure = r.bindImports(m); m.failure != nil {
			return m.failure
		}
	}
	for _, m := range unlinked {
		m.state = stateLinked
	}
	return nil
}

// getBodyFunction returns the function that holds the code of m.
func (r *runtime) getBodyFunction(m *module, scope goja.Value) goja.Value {
	meta, dynamicImport := goja.Undefined(), goja.Undefined()
	if m.code.usesLoader {
		loader := r.newLoader(m)
		meta, dynamicImport = loader.Get("meta"), loader.Get("import")
	}
	return r.call(must(r.vm.RunProgram(m.code.program)), meta, dynamicImport, scope)
}

func (r *runtime) instantiate(m *module) {
	r.resetTimeout()
	m.scope = r.vm.CreateObject(nil)
	if file := r.files.absolute(m.file.RealPath); m.code.usesCommonJSNames {
		panicOnError(errors.Join(m.scope.Set("require", r.newLoader(m).Get("require")),
			m.scope.Set("__filename", file), m.scope.Set("__dirname", path.Dir(file))))
	}
	body := r.call(r.getBodyFunction(m, m.scope)).(*goja.Object)
	m.getters, m.body = listElements(r.call(r.support.Get("step"), body)), body
	r.bindLazyConstants(m)
}

func (r *runtime) bindImports(m *module) error {
	if !m.isES() {
		return nil
	}
	m.bindings = nil
	for _, i := range m.code.imports {
		if m.isOnDemand() {
			r.bindOnDemand(m, i)
			continue
		}
		b, err := r.findImport(m, i, m.requested[i.request])
		if err != nil {
			return err
		}
		m.bindings = append(m.bindings, b)
	}
	if !m.code.returnsExports { // else none of its functions is called before it runs, when more imports are constants
		r.defineImports(m)
	}
	return nil
}

func (r *runtime) defineImports(m *module) {
	for i, b := range m.bindings {
		if value := b.getConstant(); value != nil {
			panicOnError(m.scope.DefineDataProperty(m.code.imports[i].local, value, goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		} else {
			r.defineImport(m, m.code.imports[i], r.getBindingGetter(b))
		}
	}
	m.bindings = nil
}

// getConstant returns the value of b if that is final, and else nil.
func (b binding) getConstant() goja.Value {
	if b.module.values == nil || b.name == WholeNamespace {
		return nil
	}
	return b.module.values[b.module.code.exports[b.name]]
}

func (r *runtime) defineImport(m *module, i importedName, getter goja.Value) {
	panicOnError(m.scope.DefineAccessorProperty(i.local, getter, nil, goja.FLAG_TRUE, goja.FLAG_FALSE))
}

// findImport returns the binding of the import i of m, which names the module requested.
func (r *runtime) findImport(m *module, i importedName, requested *module) (binding, error) {
	b, err := r.findBinding(requested, i.name)
	request, message := m.code.requests[i.request], "does not provide an export named"
	if b.isAmbiguous {
		message = "contains conflicting star exports for name"
	}
	if err == nil && b.module == nil {
		err = newException("SyntaxError", "The requested module '%s' %s '%s'", request.specifier, message, i.name)
	}
	if _, isLocated := errors.AsType[*Error](err); err != nil && !isLocated {
		err = m.code.locateError(1, request.offset, err)
	}
	return b, err
}

// A binding is a module's own export, or its WholeNamespace. Its module is nil if there is no single origin.
type binding struct {
	module *module
	name   string
	// isDeferred says that module is evaluated when the binding is first read.
	isAmbiguous, isDeferred bool
}

// findBinding asks the linker for the origin of an export of m, and returns the instance that holds it.
func (r *runtime) findBinding(m *module, name string) (binding, error) {
	if name == WholeNamespace || m.provide != nil || m.declares(name) && !m.isOnDemand() {
		return binding{module: m, name: name}, nil
	}
	if m.Instance == TypedJSON { // on demand, it may not have been loaded yet
		if name == "default" {
			return binding{module: m, name: name}, nil
		}
		return binding{}, nil
	}
	origin, err := r.options.Linker.ResolveExport(m.Path, name)
	if err != nil || origin.Module.Path == "" {
		return binding{isAmbiguous: origin.IsAmbiguous}, err
	}
	b := binding{module: r.getModule(origin.Module), name: origin.Name, isDeferred: origin.IsDeferred}
	b.module.inPackage = b.module.inPackage || b.isDeferred
	switch {
	case origin.Specifier != "":
		if b.module, err = r.findRequested(b.module, origin.Specifier); err != nil {
			return binding{}, err
		}
		if b.module.provide == nil && b.name != WholeNamespace && !b.module.isOnDemand() {
			r.loadModules(b.module)
			if b.module.failure != nil {
				return binding{}, b.module.failure
			}
			isDeferred := b.isDeferred
			b, err = r.findBinding(b.module, b.name)
			b.isDeferred = b.isDeferred || isDeferred
		}
	case b.module.isOnDemand():
		b = r.isolateTableRow(b, origin.Declaration)
	case b.module.isES() && !b.module.declares(b.name):
		return binding{}, nil
	}
	return b, err
}

// findRequested returns the module that importer imports under specifier.
func (r *runtime) findRequested(importer *module, specifier string) (*module, error) {
	for i, m := range importer.requested {
		if m != nil && importer.code.requests[i].specifier == specifier {
			return m, nil
		}
	}
	m, err := r.resolveModule(Request{Importer: importer.Path, Specifier: specifier})
	if err != nil {
		return nil, &Error{Path: importer.Path, Err: err}
	}
	m.inPackage = m.inPackage || importer.inPackage
	return m, nil
}

func (m *module) declares(name string) bool {
	if !m.isES() {
		return false
	}
	_, isDeclared := m.code.exports[name]
	return isDeclared
}

func (r *runtime) getBindingGetter(b binding) goja.Value {
	switch m := b.module; {
	case b.isDeferred || m.isES() && m.body == nil && m.state != stateEvaluated || m.state == stateCreated:
		return r.newFunction(func(goja.FunctionCall) goja.Value { return r.call(r.evaluateAndGetGetter(b)) })
	case b.name != WholeNamespace && m.isES() && !m.code.returnsExports:
		return m.getters[m.code.exports[b.name]]
	}
	return r.newFunction(func(goja.FunctionCall) goja.Value { return r.readExport(b.module, b.name) })
}

// readExport returns the namespace of any module, or an export of one that has no getters.
func (r *runtime) readExport(m *module, name string) goja.Value {
	switch {
	case name == WholeNamespace:
		return r.getNamespace(m)
	case m.isES():
		if m.values == nil {
			r.refuseInexact("an import of " + m.Path + " in a cycle through a package or a `require`")
		}
		return binding{module: m, name: name}.getConstant()
	case m.provide == nil:
		return m.readImportedValue(name)
	case name == "default" && !m.isVirtual():
		return m.exports()
	}
	object, key := m.exports().ToObject(r.vm), r.vm.ToValue(name)
	if !callNative(r.has, object, key).ToBoolean() {
		// Node fails on this while linking, where no `catch` of the importer's can hide it.
		r.abort(newException("SyntaxError", "The module '%s' does not provide an export named '%s'", m.Path, name))
	}
	return callNative(r.get, object, key)
}

// listExports returns the keys of the namespace of m.
func (r *runtime) listExports(m *module) []string {
	if m.provide != nil {
		return m.listProvidedNames()
	} else if m.isES() && !m.isOnDemand() && !m.code.reexports { // the linker would need its tree again
		return slices.SortedFunc(maps.Keys(m.code.exports), js.CompareStrings)
	}
	names, err := r.options.Linker.ListExports(m.Path)
	r.abortOn(err)
	return names
}

// findExportGetter returns nil if m has no such export.
func (r *runtime) findExportGetter(m *module, name string) goja.Value {
	b, err := r.findBinding(m, name)
	if r.abortOn(err); b.module == nil {
		return nil
	}
	return r.getBindingGetter(b)
}

// getNamespace returns what `import * as` gives in an ES module.
func (r *runtime) getNamespace(m *module) *goja.Object {
	switch {
	case m.namespace != nil:
		return m.namespace
	case m.provide != nil && !m.isVirtual():
		m.namespace = r.callBuiltin("modules", "createNodeNamespace", r.vm.ToValue(m.Path), m.exports()).(*goja.Object)
		return m.namespace
	case m.isOnDemand():
		m.namespace = r.vm.NewDynamicObject(onDemandNamespace{r, m})
		panicOnError(m.namespace.SetPrototype(nil))
		return m.namespace
	}
	bindings := r.vm.CreateObject(nil)
	for _, name := range r.listExports(m) {
		if getter := r.findExportGetter(m, name); getter != nil {
			panicOnError(bindings.DefineAccessorProperty(name, getter, nil, goja.FLAG_FALSE, goja.FLAG_TRUE))
		}
	}
	m.namespace = r.callBuiltin("modules", "createNamespace", bindings).(*goja.Object)
	return m.namespace
}
