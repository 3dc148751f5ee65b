package extract

import (
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// findConfigMutation locates code that may change the config's objects or names, or returns "". A config
// need not fold whole, so the effect analysis, which checks only files that do, does not apply.
func findConfigMutation(graph *source.Graph) string {
	for _, m := range graph.LoadOrder {
		if m.Tree == nil {
			continue
		}
		n, cause := findMutatingNode(m, m.Tree.Root(), true)
		for _, call := range m.Tree.DynamicImports() {
			if imp := m.ImportAt(call); cause == "" && (imp == nil || imp.Target != nil && imp.Target.Tree != nil) {
				n, cause = call, "this code may change the module that it imports"
			}
		}
		if cause != "" {
			return m.FormatLocation(n.Start()) + ": " + cause
		}
	}
	return ""
}

// findMutatingNode scans n. isData says that no code is between n and the declaration or export that holds it.
func findMutatingNode(m *source.Module, n syntax.Node, isData bool) (found syntax.Node, cause string) {
	switch n.Kind() {
	case syntax.Import:
		return n, ""
	case syntax.ExportAll, syntax.ExportAssign:
		return n, "only running the file lists its exports"
	case syntax.Ident:
		binding, bound := n.Binding()
		if name := n.Text(); !bound && (name == "module" || name == "exports" || name == "eval") {
			return n, "only running the file lists its exports"
		} else if bound && !isData && binding.TopLevel() && n != binding.Ident() && mayHoldLiteral(m, binding) {
			return n, "this code may change `" + name + "`"
		}
	case syntax.Unary:
		isData = isData && n.Op() != syntax.Delete
	case syntax.Program, syntax.Export, syntax.ExportDefault, syntax.ExportNames, syntax.Specifier, syntax.Variables, syntax.Declarator,
		syntax.Wrapped, syntax.Object, syntax.Property, syntax.Computed, syntax.Array, syntax.Spread, syntax.Template, syntax.Binary, syntax.Conditional:
	default:
		isData = false
	}
	for child := n.First(); child.Kind() != syntax.Absent && cause == ""; child = child.Next() {
		found, cause = findMutatingNode(m, child, isData)
	}
	return found, cause
}

// mayHoldLiteral reports whether a top-level variable may lead to an object that the fold built.
// A function can lead to one only through a variable, which its body then names.
func mayHoldLiteral(m *source.Module, b syntax.Binding) bool {
	if imp, name := m.ImportOf(b); imp != nil {
		if imp.Target == nil || name == "*" {
			return imp.Target != nil
		}
		declared := imp.Target.Resolve(name)
		if declared.Kind != source.Declared {
			return true
		}
		n := declared.Module.Exports[declared.Export].Node()
		if binding, bound := n.Binding(); n.Kind() == syntax.Ident && bound {
			return mayHoldLiteral(declared.Module, binding)
		}
		return mayBeObject(n.First())
	}
	return b.Decl().Kind() == syntax.Declarator && mayBeObject(b.Decl().First().Next())
}

func mayBeObject(n syntax.Node) bool {
	if n.Kind() == syntax.Absent {
		return true
	}
	switch n = n.Unwrap(); n.Kind() {
	case syntax.String, syntax.Number, syntax.True, syntax.False, syntax.Null, syntax.Template, syntax.Unary, syntax.Function, syntax.FunctionDecl:
		return false
	case syntax.Binary:
		return mayBeObject(n.First()) || mayBeObject(n.First().Next())
	case syntax.Conditional:
		_, then, otherwise := n.ThreeChildren()
		return mayBeObject(then) || mayBeObject(otherwise)
	case syntax.Ident:
		binding, bound := n.Binding()
		return bound && binding.Kind() != syntax.FunctionBinding
	}
	return !syntax.IsAccess(n) || n.First().Source() != "process.env"
}
