package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// link fills in LinkErrors and Interop.
func (m *Module) link() {
	if m.format == commonJS && m.Tree != nil {
		if await := m.parsedFile.findTopLevelAwait(); await.Kind() != syntax.Absent {
			m.addLinkError(await, "a CommonJS file cannot have a top-level `await`; set \"type\": \"module\" in package.json")
		}
	}
	if i := m.FindExport("__esModule"); i >= 0 && m.format == commonJS {
		m.addInterop(m.Exports[i].Node(), "this file is CommonJS, so its export `__esModule` is replaced with the compiler's own")
	}
	for i := range m.Imports {
		switch imp := &m.Imports[i]; {
		case !imp.Loads() || !m.checkRequest(imp):
		case imp.Target != nil:
			m.linkNames(imp)
		default:
			m.linkNodeNames(imp)
		}
	}
}

// checkRequest reports whether Node can load what imp names.
func (m *Module) checkRequest(imp *Import) bool {
	errorCount := len(m.LinkErrors)
	_, suffix := request{importer{requires: imp.Requires}, imp.Specifier}.cutSuffix()
	switch attributes := imp.Node().Attributes(); {
	case imp.Missing && imp.failure.reason == "":
		m.addLinkError(imp.Literal(), "%q names no file", imp.Specifier)
	case imp.Missing:
		m.addLinkError(imp.Literal(), "%q cannot be resolved: %s", imp.Specifier, imp.failure.reason)
	case imp.Target != nil && suffix != "":
		m.addLinkError(imp.Literal(), "the suffix of %q asks for a second copy of %s, which is not supported", imp.Specifier, imp.Target.Path)
	case imp.Node().Kind() == syntax.ImportEquals && m.format == esModule:
		m.addLinkError(imp.Node(), "an ES module has no `require`")
	case len(attributes.Values) == 0 && !attributes.IsAssertion:
	case imp.Requires || attributes.IsAssertion && m.parsedFile.typed: // esbuild removes the attributes
	case attributes.IsAssertion:
		m.addLinkError(imp.Node(), "Node does not support `assert`; write `with`")
	default:
		isJSON := imp.Target == nil && !strings.HasPrefix(imp.Specifier, "node:") && attributes.Values["type"] == "json" || imp.Target != nil && imp.Target.IsJSON()
		if err := validateAttributes(attributes.Values, isJSON); err != nil {
			m.addLinkError(imp.Literal(), "%q cannot be loaded: %s", imp.Specifier, err.Reason)
		}
	}
	return len(m.LinkErrors) == errorCount
}

func (m *Module) linkNames(imp *Import) {
	target := imp.Target
	if imp.LoadsCopy() && !target.IsJSON() {
		m.addInterop(imp.Literal(), "this file is CommonJS and %s is an ES module, so tsx loads a second instance of it", target.Path)
		return
	}
	if imp.Requires && target.FindExport("module.exports") >= 0 {
		m.addInterop(imp.Literal(), "%s exports the name \"module.exports\", which replaces its other exports", target.Path)
	}
	if kind := imp.Node().Kind(); kind != syntax.Import && kind != syntax.ExportFrom {
		return
	}
	for specifier := range imp.Literal().Next().SelfAndSiblings() {
		at := specifier.First()
		switch isNamespace := specifier.Has(syntax.Star); {
		case !m.erasure.keeps(imp.Node(), specifier):
		case !imp.Requires && target.format == commonJS && !target.isOpaque() && (isNamespace || at.Text() == "default"):
			m.addInterop(specifier, "this file is an ES module and %s is CommonJS, so its default export is its whole `module.exports`", target.Path)
		case imp.isOpaque():
			if !imp.Requires && !isNamespace {
				m.checkForeignName(at, target, at.Text())
			}
		case !isNamespace:
			m.linkName(imp, at)
		case imp.Requires && (len(target.Exports) == 0 || strings.Contains(m.Text, "__esModule")):
			m.addInterop(specifier, "this file is CommonJS, so the namespace of %s has more keys than its exports", target.Path)
		}
	}
}

func (m *Module) linkName(imp *Import, at syntax.Node) {
	name, target := at.Text(), imp.Target
	switch origin := target.resolve(name); {
	case origin.Kind == Foreign && !origin.Import.Requires && origin.Import.Target != nil:
		m.checkForeignName(at, origin.Import.Target, origin.Name)
	case origin.Kind != Ambiguous && origin.Kind != NotFound:
	case imp.Requires:
		m.addInterop(at, "%s has no single export named `%s`, which is not an error in a CommonJS file", target.Path, name)
	case origin.Kind == Ambiguous:
		m.addLinkError(at, "`%s` is ambiguous: %s gets it from more than one `export *`", name, target.Path)
	case target.FindExport(name) >= 0:
		m.addLinkError(at, "%s re-exports `%s`, but no file declares it", target.Path, name)
	case imp.Node().Kind() == syntax.ExportFrom:
		m.addLinkError(at, "%s exports no value named `%s`; a type needs `export type`", target.Path, name)
	default:
		m.addLinkError(at, "%s exports no value named `%s`", target.Path, name)
	}
}

// checkForeignName leaves the import of a name from CommonJS or JSON to the engine, unless it is certain to link.
func (m *Module) checkForeignName(at syntax.Node, target *Module, name string) {
	if name == "default" || target.LoadError != nil || target.FindExport(name) >= 0 {
		return
	}
	if names, _ := target.listOwnForeignNames(); !slices.Contains(names, name) {
		m.addInterop(at, "Node may not find the name `%s` in %s, which is not an ES module", name, target.Path)
	}
}

func newImportError(at syntax.Node, format string, args []any) syntax.Error {
	return syntax.Error{Cause: syntax.CannotLoad, Start: at.Start(), End: at.End(), Message: fmt.Sprintf(format, args...)}
}

func (m *Module) addLinkError(at syntax.Node, format string, args ...any) {
	m.LinkErrors = append(m.LinkErrors, newImportError(at, format, args))
}

func (m *Module) addInterop(at syntax.Node, format string, args ...any) {
	m.Interop = append(m.Interop, newImportError(at, format, args))
}
