package effects

import (
	"fmt"
	"iter"
	"runtime/debug"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/internal/fold"
	"github.com/tsad-dl/tsad-dl/extract/internal/hosting"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// An Analysis is the effect analysis of one build. After CheckLoading has returned, its other
// methods are safe for concurrent use.
type Analysis struct {
	Graph *source.Graph
	Build *fold.Build
	// Host may be nil.
	Host *hosting.Host
	// Params holds the build parameters.
	Params *js.Object

	skippedReads map[*source.Module]*readSet
}

// recoverInternalError turns a panic into an error, since a bug in the analysis is not a reason to run a file.
func recoverInternalError(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("internal error in the effect analysis: %v\n%s", cause, debug.Stack())
	}
}

// A Location is a node of a module.
type Location struct {
	Module *source.Module
	Node   syntax.Node
}

func (l Location) String() string { return l.Module.FormatLocation(l.Node.Start()) }

// A symbol is what a name refers to at the end of all imports and re-exports. It is one of:
//   - a variable: Module, and as Node its declared Ident or its ExportDefault;
//   - a module without a syntax tree, such as JSON: Module and name;
//   - a module's namespace: Module, and the name "*";
//   - an export of a package: specifier and name.
type symbol struct {
	Location
	specifier, name string
}

func (s symbol) isVariable() bool { return s.Node.Kind() != syntax.Absent }

// binding returns the variable's binding. An anonymous default export has none.
func (s symbol) binding() (syntax.Binding, bool) {
	if s.Node.Kind() != syntax.Ident {
		return syntax.Binding{}, false
	}
	return s.Node.Binding()
}

// unit returns the node that declares the variable.
func (s symbol) unit() syntax.Node {
	if binding, bound := s.binding(); bound {
		return binding.Decl()
	}
	return s.Node
}

// initializer returns the one expression or declaration that gives the variable its value, or an Absent node.
func (s symbol) initializer() syntax.Node {
	binding, bound := s.binding()
	switch unit := s.unit(); {
	case !s.isVariable() || bound && binding.Reassigned():
	case !bound:
		return unit.First().Unwrap()
	case unit.Kind() == syntax.Declarator && unit.First() == s.Node:
		return unit.First().Next().Unwrap()
	case syntax.IsFunction(unit) || syntax.IsClass(unit):
		return unit
	}
	return syntax.Node{}
}

func resolveBinding(m *source.Module, binding syntax.Binding) symbol {
	if imp, name := m.ImportOf(binding); imp != nil {
		return resolveImport(imp, name)
	}
	return symbol{Location: Location{m, binding.Ident()}}
}

func resolveImport(imp *source.Import, name string) symbol {
	if imp.Target == nil {
		return symbol{specifier: imp.Specifier, name: name}
	}
	return resolveExport(imp.Target, name)
}

// resolveExport returns the zero symbol if m has no such export.
func resolveExport(m *source.Module, name string) symbol {
	if name == "*" || m.Tree == nil || m.CommonJS {
		return symbol{Location: Location{Module: m}, name: name}
	}
	switch origin := m.Resolve(name); origin.Kind {
	case source.Namespace:
		return resolveImport(origin.Import, "*")
	case source.Foreign:
		return resolveImport(origin.Import, origin.Name)
	case source.Declared:
		return symbol{Location: Location{origin.Module, getExportedNode(origin.Module.Exports[origin.Export])}}
	}
	return symbol{}
}

// getExportedNode returns the Node of the variable that an export names.
func getExportedNode(export source.Export) syntax.Node {
	n := export.Node()
	switch first := n.First(); {
	case n.Kind() == syntax.Specifier:
		n = first
	case isNamedDeclaration(first):
		n = first.First()
	}
	if binding, bound := n.Binding(); bound {
		return binding.Ident()
	}
	return n
}

// resolveMember returns the export key of a namespace.
func (s symbol) resolveMember(key string) symbol {
	if s.Module == nil {
		return symbol{specifier: s.specifier, name: key}
	}
	return resolveExport(s.Module, key)
}

// resolveExpression resolves a variable or a member of a namespace. It returns the zero symbol for anything else.
func resolveExpression(m *source.Module, n syntax.Node) symbol {
	switch n = n.Unwrap(); n.Kind() {
	case syntax.Ident:
		if binding, bound := n.Binding(); bound {
			return resolveBinding(m, binding)
		}
	case syntax.Member:
		if base := n.First().Unwrap(); base.Kind() == syntax.Ident {
			if namespace := resolveExpression(m, base); namespace.name == "*" {
				return namespace.resolveMember(n.First().Next().Text())
			}
		}
	}
	return symbol{}
}

// resolveDefinition returns the initializer of the variable that n names, which may be Absent, or else n itself.
func resolveDefinition(m *source.Module, n syntax.Node) Location {
	if s := resolveExpression(m, n); s.isVariable() {
		return Location{s.Module, s.initializer()}
	}
	return Location{m, n.Unwrap()}
}

func (a *Analysis) isHost(specifier string) bool {
	return specifier != "" && (a.Host.IsParams(specifier) || a.Host.Package(specifier) != nil)
}

// getKnownValue returns the value that the fold or the host's description gives s, or nil.
func (a *Analysis) getKnownValue(s symbol) js.Value {
	switch binding, bound := s.binding(); {
	case bound && binding.TopLevel():
		return a.Build.Value(s.Module, binding)
	case s.Node.Kind() == syntax.ExportDefault && a.isEvaluated(s.Module, s.Node):
		value, _ := a.Build.Results[s.Module.Index].Exports.Get("default")
		return value
	case s.name == "params" && a.Params != nil && a.Host.IsParams(s.specifier):
		return a.Params
	case a.isHost(s.specifier):
		if value, described := a.Host.Data(s.specifier, s.name); described {
			return value
		}
	}
	return nil
}

// isEvaluated reports whether the fold computed the value of a top-level unit, by folding it or by invoking code.
func (a *Analysis) isEvaluated(m *source.Module, unit syntax.Node) bool {
	switch unit.Kind() {
	case syntax.ExportDefault:
		result := a.Build.Results[m.Index]
		if value, _ := result.Exports.Get("default"); value == nil || js.Summarize(value).Contents.Has(js.KindUnknown) || syntax.IsFunction(unit.First().Unwrap()) {
			return false
		}
		return a.Build.Folded(m, unit) || len(result.Failures) == 0
	case syntax.Declarator:
		for name := range unit.First().DeclaredIdents() {
			binding, _ := name.Binding()
			return binding.TopLevel() && a.Build.Value(m, binding) != nil
		}
	}
	return false
}

// getCompositeFactory returns fn if n is the host's `Composite(fn, …)`, which does not call fn. Otherwise it returns an Absent node.
func (a *Analysis) getCompositeFactory(m *source.Module, n syntax.Node) syntax.Node {
	if n.Kind() == syntax.Call {
		callee, factory := n.TwoChildren()
		if form := resolveExpression(m, callee); syntax.IsFunction(factory.Unwrap()) && a.Host.IsComposite(form.specifier, form.name) {
			return factory.Unwrap()
		}
	}
	return syntax.Node{}
}

// listVariables yields the top-level variables of m or, if it is not code, its content.
func listVariables(m *source.Module) iter.Seq[symbol] {
	return func(yield func(symbol) bool) {
		for i := 0; m.Tree != nil && i < m.Tree.BindingCount(); i++ {
			if b := m.Tree.BindingAt(i); b.TopLevel() && b.Kind() != syntax.ImportBinding && !yield(resolveBinding(m, b)) {
				return
			}
		}
		if i := m.FindExport("default"); m.Tree == nil || i >= 0 && getExportedNode(m.Exports[i]).Kind() == syntax.ExportDefault {
			yield(resolveExport(m, "default"))
		}
	}
}

// listUnits returns the units of a module: its top-level declarators and other statements, without `export`.
func listUnits(m *source.Module) (units []syntax.Node) {
	if m.Tree == nil {
		return nil
	}
	for statement := range m.Tree.Root().Children() {
		if statement.Kind() == syntax.Export {
			statement = statement.First()
		}
		switch statement.Kind() {
		case syntax.Import, syntax.ExportNames, syntax.ExportFrom, syntax.ExportAll, syntax.Empty:
		case syntax.Variables:
			units = slices.AppendSeq(units, statement.Children())
		default:
			units = append(units, statement)
		}
	}
	return units
}

func isNamedDeclaration(n syntax.Node) bool {
	return (n.Kind() == syntax.FunctionDecl || n.Kind() == syntax.ClassDecl) && n.First().Kind() == syntax.Ident
}

func newWordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// getNodeExportName returns the built-in name of an export of a Node module, such as "node:path.join", or "" if s is not one.
func (s symbol) getNodeExportName() string {
	switch name, isNodeModule := engine.NodeModuleName(s.specifier); {
	case !isNodeModule:
		return ""
	case s.name == "*" || s.name == "default":
		return "node:" + name
	default:
		return "node:" + name + "." + s.name
	}
}
