package fold

import (
	"sync/atomic"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A module is a file and what has been evaluated of it. Each is evaluated once (F-Memo).
type module struct {
	*source.Module
	result Result

	bindings  []bindingState                   // by binding; only the top-level ones are used
	exports   []export                         // as Module.Exports
	index     atomic.Pointer[syntax.TreeIndex] // see getParent
	namespace export

	isHostSource      bool // a trusted package's source, whose imports are loaded and not folded
	isFolded          bool
	runs              bool // by its own source, or by a module that it uses
	hasUnknownExports bool // it may export more than Module.Exports
	isData            bool
	hasObjectConst    bool
	hasLazyConsts     bool // a call of its exports may evaluate a const; only a Prefolder sets it
	defaultFolded     bool
	contribution
	// values replaces bindings once all consts are folded, so that the next module can reuse the bindings.
	// It leaves out the leading ones that have no value, which are the imports.
	values []js.Value
}

// An export is one entry of the specification's X.
type export struct {
	module       *module
	name         string
	value        js.Value
	dependencies dependencyFlags
	isMissing    bool // the module has no export of the name
}

// isFullyEvaluated reports whether every top-level const is folded and no function is left to read one.
func (m *module) isFullyEvaluated() bool {
	for i := range m.bindings {
		if binding := m.Tree.BindingAt(i); binding.Kind() != syntax.ImportBinding && !m.bindings[i].isFolded() {
			return false
		}
	}
	return true
}

// Folded reports whether unit, a top-level Declarator or ExportDefault, was evaluated completely.
func (b *Build) Folded(in *source.Module, unit syntax.Node) bool {
	m := b.modules[in.Index]
	if unit.Kind() == syntax.ExportDefault {
		return m.defaultFolded
	}
	folded := false
	for name := range unit.First().DeclaredIdents() {
		binding, _ := name.Binding()
		if folded = m.values != nil || m.bindings[binding.Index()].isFolded(); !folded {
			break
		}
	}
	return folded
}

// findImport returns the import that binds name, or nil.
func (m *module) findImport(name syntax.Node) (*source.Import, string) {
	binding, bound := name.Binding()
	if !bound || binding.Kind() != syntax.ImportBinding || binding.Decl().Kind() != syntax.Specifier || binding.Decl().Has(syntax.TypeOnly) {
		return nil, ""
	}
	imp, imported := m.ImportOf(binding)
	if imp.Node().Has(syntax.TypeOnly) {
		return nil, ""
	}
	return imp, imported
}

func (m *module) isImport(name syntax.Node) bool {
	imp, _ := m.findImport(name)
	return imp != nil
}

func (m *module) isProjectFunction(callee syntax.Node) bool {
	binding, bound := callee.Binding()
	if !bound || !binding.TopLevel() {
		return false
	}
	if x := m.bindings[binding.Index()].export; x != nil {
		_, ok := x.value.(*function)
		return ok
	}
	return findFunctionNode(binding).Kind() != syntax.Absent
}

func (m *module) isBlockedImport(binding syntax.Binding) bool {
	x := m.bindings[binding.Index()].export
	return x != nil && isUnknown(x.value)
}

func (m *module) isExportedConst(binding syntax.Binding) bool {
	i := m.FindExport(binding.Name())
	return i >= 0 && m.Exports[i].Node() == binding.Ident()
}
