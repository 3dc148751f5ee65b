package fold

import (
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/internal/hosting"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// linkImports binds the module's imports from the project (F-Import). To import an object is to capture
// it, whether or not it is used. An erased import does not order the loading, so it is linked
// when every module is folded.
func (e *moduleEvaluator) linkImports(erased bool) {
	m := e.module
	for i := range m.Imports {
		imp := &m.Imports[i]
		if imp.Erased != erased || !imp.Edge || imp.Target == nil || imp.Node().Kind() != syntax.Import || e.bridge.isTrusted(imp) {
			continue
		}
		for specifier := range imp.Literal().Next().SelfAndSiblings() {
			imported, local := specifier.TwoChildren()
			if target := e.modules[imp.Target.Index]; e.isResolved(imp) && !specifier.Has(syntax.TypeOnly) {
				x := target.lookUpExport(imported.Text(), specifier.Has(syntax.Star))
				e.recordCapture(specifier, x)
				if specifier.Has(syntax.Star) && imp.Requires && !target.hasUnknownExports {
					x = x.toCommonJSNamespace()
				}
				if binding, _ := local.Binding(); !erased {
					m.bindings[binding.Index()].export = x
				}
			}
		}
	}
}

// lookUpExport returns the export name of a module that has been folded, or with whole its namespace (F-Namespace).
func (m *module) lookUpExport(name string, whole bool) *export {
	if whole {
		return &m.namespace
	}
	if i := m.FindExport(name); i >= 0 {
		return &m.exports[i]
	}
	return &export{module: m, name: name, value: unknown{}, isMissing: true}
}

// toCommonJSNamespace returns the object that esbuild makes for each `import * as` in a CommonJS file. It is an ordinary one.
func (x *export) toCommonJSNamespace() *export {
	properties := slices.Clone(x.module.result.Exports.Properties())
	slices.SortFunc(properties, func(a, b js.Property) int { return strings.Compare(a.Key, b.Key) })
	return &export{module: x.module, name: x.name, value: js.NewObject(properties)}
}

// readImport returns the value of name, an import binding.
func (e *evaluator) readImport(name syntax.Node, binding syntax.Binding) js.Value {
	if x := e.module.bindings[binding.Index()].export; x != nil {
		if m := x.module; x.isMissing && !m.runs {
			return e.fail(name, diagnosticText{"F-Reference", diagnostic.Sprintf("%s is not a value that %s exports", quoteSource(name), m.Path), "Correct the import"})
		}
		return e.readExport(name, x)
	}
	imp, importedName := e.module.ImportOf(binding)
	switch {
	case imp == nil || imp.Node().Kind() != syntax.Import:
		return e.fail(name, diagnosticText{"F-Reference", diagnostic.Sprintf("%s is bound by `import … =`, which a fold does not follow", quoteSource(name)), "Use `import { … } from`"})
	case e.expressionsOnly:
		return e.fail(name, diagnosticText{"F-Reference", diagnostic.Sprintf("%s is imported, and `eval` does not load imports", quoteSource(name)), "Use `solve` to follow imports"})
	case imp.Node().Has(syntax.TypeOnly) || binding.Decl().Has(syntax.TypeOnly):
		return e.fail(name, diagnosticText{"F-Reference", diagnostic.Sprintf("%s is imported as a type, so it has no value", quoteSource(name)), "Import it without `type`"})
	case importedName == "params" && e.Host.IsParams(imp.Specifier):
		if e.Params.Values != nil {
			return e.Params.Values
		}
		missing := hosting.MissingParam{Message: "build parameters cannot be read here", Hint: "Use a literal"}
		if len(e.Params.Missing) > 0 {
			missing = e.Params.Missing[0]
		}
		return e.fail(name, describeMissingParameter(missing))
	case e.bridge.isTrusted(imp) || imp.Target == nil && !imp.Missing:
		return e.bridge.readPackageValue(name, imp, importedName)
	}
	return e.rejectUnresolvedImport(name, imp)
}

// readExport returns the value of another module's export. If that module does not fold the value is
// still used, to find more blockers, and the use is what keeps the reader from folding.
func (st *state) readExport(at syntax.Node, x *export) js.Value {
	st.recordUse(getSpan(at), x)
	if carriesLive(x.value) {
		st.dependencies |= dependsOnImportedEntity
	}
	if x.module.runs {
		st.dependencies |= dependsOnRunningModule
	}
	if containsKind(x.value, js.KindUnknown) {
		st.dependencies |= dependsOnUnknown
	}
	return x.value
}

// rejectUnresolvedImport rejects a name from a project file that has not been folded.
func (st *state) rejectUnresolvedImport(name syntax.Node, imp *source.Import) js.Value {
	if imp.Target == nil {
		rule := "F-Reference"
		if imp.Node().Kind() != syntax.Import { // a re-export binds no name
			rule = "F-Import"
		}
		return st.fail(name, diagnosticText{rule, diagnostic.Sprintf("%s comes from %q, which does not resolve to a file", quoteSource(name), imp.Specifier), "Correct the import"})
	}
	return st.fail(name, describeCycle(st.module.Module, imp.Target, name))
}

// evaluateReExport is F-Declarator's re-export, which is a capture.
func (e *moduleEvaluator) evaluateReExport(specifier syntax.Node, imp *source.Import) js.Value {
	name := specifier.First()
	switch {
	case specifier.Has(syntax.Star):
		return unknown{isObject: true} // the gate has refused it
	case imp.Target == nil && !imp.Missing:
		return e.fail(name, diagnosticText{"F-Import", diagnostic.Sprintf("%s is re-exported from the package %q, and only project files fold", quoteSource(name), imp.Specifier), hintImportFromPackage})
	case !e.isResolved(imp):
		return e.rejectUnresolvedImport(name, imp)
	}
	x := e.modules[imp.Target.Index].lookUpExport(name.Text(), false)
	e.recordCapture(specifier, x)
	e.captureFunctions(specifier, x)
	if e.trace != nil {
		e.trace.push(e.trace.findExportOrigin(x))
	}
	return e.readExport(name, x)
}
