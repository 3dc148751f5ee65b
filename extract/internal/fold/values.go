package fold

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// listValues returns module.values.
func (m *module) listValues() []js.Value {
	bindings := m.bindings
	for len(bindings) > 0 && bindings[0].value == nil {
		bindings = bindings[1:]
	}
	values := make([]js.Value, len(bindings))
	for i := range bindings {
		values[i] = bindings[i].value
	}
	return values
}

// Value returns the value that the fold gave a top-level const of m, or nil if it gave none.
func (b *Build) Value(m *source.Module, binding syntax.Binding) js.Value {
	switch folded := b.modules[m.Index]; {
	case binding.Kind() != syntax.ConstBinding:
	case folded.values != nil:
		return folded.values[binding.Index()-(m.Tree.BindingCount()-len(folded.values))]
	case folded.bindings != nil:
		if slot := &folded.bindings[binding.Index()]; slot.status == evaluated && slot.dependencies&dependsOnUnknown == 0 {
			return slot.value
		}
	}
	return nil
}

// Attempted reports whether the fold started to evaluate a top-level declaration of m.
func (b *Build) Attempted(m *source.Module, unit syntax.Node) bool {
	if bindings := b.modules[m.Index].bindings; unit.Kind() == syntax.Declarator && bindings != nil {
		for name := range unit.First().DeclaredIdents() {
			binding, _ := name.Binding()
			return bindings[binding.Index()].status != unevaluated
		}
	}
	return unit.Kind() == syntax.ExportDefault
}

// IsData reports whether m has nothing but imports, exports and consts that are folded.
func (b *Build) IsData(m *source.Module) bool { return b.modules[m.Index].isData }

// HasObjectConst reports whether a top-level const or the default export of m, for which IsData holds, is not a primitive.
func (b *Build) HasObjectConst(m *source.Module) bool { return b.modules[m.Index].hasObjectConst }

func (m *module) holdsObject() bool {
	exported, _ := m.result.Exports.Get("default")
	return !js.IsPrimitive(exported) || slices.ContainsFunc(m.values, func(v js.Value) bool { return v != nil && !js.IsPrimitive(v) })
}

func (m *module) holdsOnlyData() bool {
	if m.values == nil || m.Tree == nil {
		return false
	}
	for statement := range m.Tree.Root().Children() {
		switch statement.Kind() {
		case syntax.Import, syntax.Export, syntax.ExportNames, syntax.ExportFrom, syntax.Empty:
		case syntax.Variables:
			for declarator := range statement.Children() {
				if declarator.First().Kind() != syntax.Ident {
					return false
				}
			}
		case syntax.ExportDefault:
			if !m.defaultFolded || statement.First().Unwrap().Kind() == syntax.Function {
				return false
			}
		default:
			return false
		}
	}
	return true
}
