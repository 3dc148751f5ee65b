package extract

import (
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// SharesStateOnlyByImports reports whether the files that run are sure to affect one another only
// through the objects that they import: none uses a package, a host or a global object's state.
func (p *Project) SharesStateOnlyByImports(runs func(path string) bool) bool {
	return !p.loader.options.foldsInEngine() && !slices.ContainsFunc(p.Graph.Modules, func(m *source.Module) bool {
		return runs(m.Path) && (mayUseGlobalState(m) || slices.ContainsFunc(m.Imports, func(imp source.Import) bool {
			return importsPackage(&imp) && !p.loader.host.IsParams(imp.Specifier)
		}))
	})
}

// mayUseGlobalState is false if m only calls globals and their methods, and reads environment variables.
func mayUseGlobalState(m *source.Module) bool {
	if m.Tree == nil {
		return !m.IsJSON()
	}
	isGlobal := func(n syntax.Node) bool { return n.GlobalName() != "" && n.GlobalName() != "undefined" }
	var harmless syntax.Node
	for n := range m.Tree.Root().Subtree() {
		switch kind := n.Kind(); {
		case kind == syntax.ImportCall, kind == syntax.ArrayPattern && strings.Contains(n.Source(), "process"), kind == syntax.ObjectPattern && strings.Contains(n.Source(), "process"):
			return true
		case kind == syntax.Call, kind == syntax.New, kind == syntax.Member && n.First().Source() == "process.env":
			harmless = syntax.FindAccessRoot(n.First())
		case kind == syntax.Assign, kind == syntax.Update, kind == syntax.ForEach, kind == syntax.Unary && n.Op() == syntax.Delete:
			if isGlobal(syntax.FindAccessRoot(n.First())) {
				return true
			}
		case kind == syntax.Name || kind == syntax.String:
			if slices.Contains([]string{"prototype", "__proto__", "constructor", "getPrototypeOf"}, n.Text()) {
				return true
			}
		case kind == syntax.Ident && isGlobal(n):
			if n != harmless || slices.Contains([]string{"globalThis", "global", "eval", "Function", "require", "setTimeout", "setImmediate", "queueMicrotask"}, n.Text()) {
				return true
			}
		}
	}
	return false
}
