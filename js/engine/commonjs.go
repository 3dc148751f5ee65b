package engine

import (
	"errors"
	"path"
	"slices"

	"github.com/dop251/goja"

	"github.com/tsad-dl/tsad-dl/js"
)

func (r *runtime) executeCommonJS(m *module) {
	m.commonJS = r.vm.NewObject()
	if m.provide != nil {
		panicOnError(m.commonJS.Set("exports", m.provide()))
		return
	}
	exports, file, require := r.vm.NewObject(), r.files.absolute(m.file.RealPath), r.newLoader(m).Get("require")
	panicOnError(errors.Join(
		m.commonJS.Set("id", file), m.commonJS.Set("path", path.Dir(file)), m.commonJS.Set("exports", exports),
		m.commonJS.Set("filename", file), m.commonJS.Set("loaded", false),
		m.commonJS.DefineDataProperty("require", require, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE),
	))
	if m.parent != nil {
		panicOnError(m.commonJS.DefineDataProperty("parent", m.parent, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
	body, _ := goja.AssertFunction(r.getBodyFunction(m, goja.Undefined()))
	must(body(exports, exports, require, m.commonJS, r.vm.ToValue(file), r.vm.ToValue(path.Dir(file))))
	if m.file.HasModuleExportsName {
		panicOnError(m.commonJS.Set("exports", m.exports().ToObject(r.vm).Get("module.exports")))
	}
	panicOnError(m.commonJS.Set("loaded", true))
}

// exports returns the `module.exports` of a module that is not an ES module.
func (m *module) exports() goja.Value {
	if m.commonJS == nil {
		return goja.Undefined()
	}
	return m.commonJS.Get("exports")
}

// copyImportedValues does what Node does when an ES module first imports a CommonJS file: it copies
// the values of the detected names, so that later assignments do not show.
func (r *runtime) copyImportedValues(m *module) error {
	if m.Instance != CommonJS || m.importedValues != nil {
		return nil
	}
	names, _ := r.options.Linker.ListExports(m.Path) // linking a name reports any error
	return r.catchError(func() {
		values := make([]any, len(names))
		for i, name := range names {
			values[i] = name
		}
		m.importedValues = r.callBuiltin("modules", "copyExports", m.exports(), r.vm.NewArray(values...)).(*goja.Object)
	})
}

func (m *module) readImportedValue(name string) goja.Value {
	if m.importedValues != nil {
		if value := m.importedValues.Get(name); value != nil {
			return value
		}
	}
	return goja.Undefined()
}

func (m *module) listProvidedNames() []string {
	names := append(m.exports().(*goja.Object).Keys(), "default")
	if m.isVirtual() {
		names = names[:len(names)-1]
	}
	slices.SortFunc(names, js.CompareStrings)
	return slices.Compact(names)
}

// findRequiredValue returns what `require` gives for an evaluated module.
func (r *runtime) findRequiredValue(m *module) goja.Value {
	if !m.isES() && !m.isOnDemand() {
		return m.exports()
	}
	if m.requiredValue == nil {
		m.requiredValue = r.callBuiltin("modules", "markAsESModule", r.getNamespace(m))
	}
	return m.requiredValue
}

// findExportsObject returns the exports of an evaluated module as the build reports them. For a
// CommonJS file those are what its source exports, and not what an ES module could import.
func (r *runtime) findExportsObject(m *module) *goja.Object {
	if m.Instance != CommonJS {
		return r.getNamespace(m)
	}
	return r.callBuiltin("modules", "toExports", m.exports(), r.vm.ToValue(m.file.IsCompiled)).(*goja.Object)
}
