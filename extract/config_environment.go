package extract

import (
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// environmentWrites are the environment variables that loading a config may set or delete.
type environmentWrites struct {
	names       map[string]bool
	includesAll bool
}

func (w *environmentWrites) includes(name string) bool { return w.includesAll || w.names[name] }

func findEnvironmentWrites(graph *source.Graph, isHostPackage func(string) bool) *environmentWrites {
	w := &environmentWrites{names: map[string]bool{}}
	for _, m := range graph.Modules {
		if m.Tree == nil {
			continue
		}
		for _, imp := range m.Imports {
			if imp.Target != nil || imp.Erased || isHostPackage(imp.Specifier) {
				continue
			}
			// Any package may do what dotenv does, and `createRequire` may load one.
			name, isBuiltin := engine.NodeModuleName(imp.Specifier)
			w.includesAll = w.includesAll || !isBuiltin || name == "module" || name == "process" && imp.Node().Kind() != syntax.Import
		}
		for _, call := range m.Tree.DynamicImports() {
			w.includesAll = w.includesAll || m.ImportAt(call) == nil
		}
		w.scanNode(m, m.Tree.Root(), false)
	}
	return w
}

// scanNode scans n. isTarget says that n is within the target of an assignment or of `delete`.
func (w *environmentWrites) scanNode(m *source.Module, n syntax.Node, isTarget bool) {
	switch name := resolveProcessMember(m, n); {
	case n.Kind() == syntax.Import:
		return
	case name == "process" || name == "process.env" || name == "process.loadEnvFile":
		w.includesAll = true
		return
	case name != "":
		if variable, isVariable := strings.CutPrefix(name, "process.env."); isVariable && isTarget {
			w.names[variable] = true
		}
		return
	}
	first := n.First()
	for child := range n.Children() {
		isOnlyRead := n.Kind() == syntax.Spread || n.Kind() == syntax.Index && !isTarget || n.Kind() == syntax.Declarator && first.Kind() == syntax.ObjectPattern
		if isOnlyRead && resolveProcessMember(m, child) == "process.env" {
			continue
		}
		isWrite := n.Kind() == syntax.Assign || n.Kind() == syntax.Unary && n.Op() == syntax.Delete
		w.scanNode(m, child, isTarget || isWrite && child == first)
	}
}

// resolveProcessMember returns the dotted name of n if it is `process`, a member of it or a variable of its `env`, and otherwise "".
func resolveProcessMember(m *source.Module, n syntax.Node) string {
	switch n = n.Unwrap(); n.Kind() {
	case syntax.Ident:
		binding, bound := n.Binding()
		if !bound && n.Text() == "process" {
			return "process"
		} else if !bound {
			return ""
		}
		if imp, name := m.ImportOf(binding); imp != nil && strings.TrimPrefix(imp.Specifier, "node:") == "process" {
			if name == "default" || name == "*" {
				return "process"
			}
			return "process." + name
		}
	case syntax.Member, syntax.Index:
		object, key := n.TwoChildren()
		if key.Kind() != syntax.Name && key.Kind() != syntax.String {
			return ""
		}
		if global := object.Unwrap().Source(); key.Text() == "process" && (global == "globalThis" || global == "global") {
			return "process"
		}
		if name := resolveProcessMember(m, object); name == "process" || name == "process.env" {
			return name + "." + key.Text()
		}
	}
	return ""
}
