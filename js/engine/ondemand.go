package engine

import (
	"fmt"

	"github.com/dop251/goja"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A host's index re-exports its tooling, which no value needs and the sandbox cannot load. So a
// module of a host is on demand: an import of it is linked by name through its re-exports, and the
// module that declares the name is evaluated when the name is first read. F-Host-Admission permits
// this. A module that is imported bare, or that has top-level statements and is imported directly,
// is evaluated before its importer as usual.

func (m *module) isOnDemand() bool { return m.OnDemandTree != nil }

func (r *runtime) getSummary(m *module) *moduleSummary {
	if m.summary == nil {
		m.summary = summarizeModule(m.OnDemandTree)
	}
	return m.summary
}

func (r *runtime) isEvaluatedOnImport(m *module) bool {
	return !m.isOnDemand() || r.getSummary(m).hasStatements
}

// isEager reports whether a dependency that importer imports names from is evaluated before it.
func (r *runtime) isEager(importer, dependency *module) bool {
	if dependency.isOnDemand() {
		return r.isEvaluatedOnImport(dependency)
	}
	return !importer.isOnDemand()
}

// isolateTableRow moves a binding of a generated table to a module that holds just its declaration.
func (r *runtime) isolateTableRow(b binding, declaration syntax.Node) binding {
	table := b.module
	summary := r.getSummary(table)
	if summary.importText == "" || declaration.Kind() != syntax.Declarator {
		return b
	}
	if summary.rows[declaration] == nil {
		summary.rows[declaration] = &module{Target: table.Target, inPackage: true, summary: summary, rowText: summary.importText + "export const " + declaration.Source()}
	}
	b.module, b.name = summary.rows[declaration], declaration.First().Text()
	return b
}

// evaluateOnDemand evaluates m from within running code.
func (r *runtime) evaluateOnDemand(m *module) {
	r.loadModules(m)
	r.abortOn(r.linkAndEvaluate(m))
	r.abortOn(r.copyImportedValues(m))
	if m.state == stateAwaiting && r.running.Load() != m {
		r.abort(&Error{Path: m.Path, Err: fmt.Errorf("a module with a top-level `await` cannot be loaded on demand: %w", ErrInexact)})
	}
}

// abortOn ends the task if err is not nil. Node would have failed before the reader of the name
// started, so no `catch` around the read may see the failure.
func (r *runtime) abortOn(err error) {
	if isUncatchable(err) {
		panic(err)
	}
	if err != nil {
		r.abort(err)
	}
}

// bindOnDemand defines the import i of m so that its first read resolves and evaluates it.
func (r *runtime) bindOnDemand(m *module, i importedName) {
	r.defineImport(m, i, r.newFunction(func(goja.FunctionCall) goja.Value {
		request := m.code.requests[i.request]
		requested, err := r.resolveModule(Request{Importer: m.Path, Specifier: request.specifier, Attributes: request.attributes})
		if err != nil {
			r.abort(m.code.locateError(1, request.offset, err))
		}
		requested.inPackage = true
		b, err := r.findImport(m, i, requested)
		r.abortOn(err)
		getter := r.replacements[exportKey{b.module, b.name}]
		if getter == nil {
			getter = r.evaluateAndGetGetter(b)
		}
		r.defineImport(m, i, getter)
		return r.call(getter)
	}))
}

// evaluateAndGetGetter evaluates the module behind b, and returns the getter of its binding.
func (r *runtime) evaluateAndGetGetter(b binding) goja.Value {
	if b.name == WholeNamespace && b.module.isOnDemand() {
		return r.newFunction(func(goja.FunctionCall) goja.Value { return r.getNamespace(b.module) })
	}
	r.evaluateOnDemand(b.module)
	if b.name != WholeNamespace && b.module.isES() && !b.module.declares(b.name) {
		r.abort(&Error{Path: b.module.Path, Err: newException("SyntaxError", "The module does not provide an export named '%s'", b.name)})
	}
	b.isDeferred = false
	return r.getBindingGetter(b)
}

// An onDemandNamespace is the namespace of a module on demand. It resolves only the names that are read.
type onDemandNamespace struct {
	*runtime
	module *module
}

func (n onDemandNamespace) Get(name string) goja.Value {
	if getter := n.findExportGetter(n.module, name); getter != nil {
		return n.call(getter)
	}
	return nil
}

func (n onDemandNamespace) Has(name string) bool { return n.findExportGetter(n.module, name) != nil }
func (n onDemandNamespace) Keys() []string       { return n.listExports(n.module) }

func (onDemandNamespace) Set(string, goja.Value) bool { return false }
func (n onDemandNamespace) Delete(name string) bool   { return !n.Has(name) }
