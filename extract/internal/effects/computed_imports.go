package effects

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// findComputedImportWrites returns, for each module, the writes that may reach its objects through an
// import that the graph does not link.
//
// Where the text gives a relative prefix of the name, the import counts as one of every matching
// module. A name that is wholly unknown links no files (verdicts are local), unless the importing
// file itself assigns through it.
func (p *program) findComputedImportWrites(writers []*source.Module) map[*source.Module][]mutation {
	writes := map[*source.Module][]mutation{}
	for _, m := range writers {
		for _, call := range p.listComputedImports(m) {
			specifier := call.First()
			if call.Kind() == syntax.Call {
				specifier = specifier.Next()
			}
			for _, prefix := range listNamePrefixes(m, specifier, 0) {
				t, start := p.newTracker(), strings.TrimSuffix(path.Join(path.Dir(m.Path), moduleSuffix.ReplaceAllString(prefix, "")), ".")
				targets := p.Graph.Modules
				if t.callsEscape = strings.HasPrefix(prefix, "."); prefix == "" {
					t.onlyModule = m
				} else if targets = slices.DeleteFunc(slices.Clone(targets), func(target *source.Module) bool { return !strings.HasPrefix(target.Path, start) }); len(targets) == 0 || !t.callsEscape {
					continue // a package, or a file outside the build
				}
				t.addFlow(Location{Module: m}, call, alias{accessPath: accessPath{height: unknownHeight, ignoresEscapes: prefix == ""}}.wrap(anyKey))
				if mutations := t.findMutations(); len(mutations) > 0 {
					for index, isLoaded := range p.markLoaded(targets) {
						if target := p.Graph.Modules[index]; isLoaded {
							writes[target] = append(writes[target], mutations[0])
						}
					}
				}
			}
		}
	}
	return writes
}

// listComputedImports returns the calls of `import` and `require` in m that have no Import.
func (p *program) listComputedImports(m *source.Module) (calls []syntax.Node) {
	calls = slices.DeleteFunc(slices.Clone(m.Tree.DynamicImports()), func(call syntax.Node) bool { return m.ImportAt(call) != nil })
	if m.LoadsAsCommonJS() && strings.Contains(m.Text, "require") || importsModuleAPI(m) ||
		slices.ContainsFunc(m.Imports, func(imp source.Import) bool { return imp.Target != nil && importsModuleAPI(imp.Target) }) {
		for n := range m.Tree.Root().Subtree() {
			if n.Kind() != syntax.Call {
				continue
			}
			callee := resolveDefinition(m, n.First())
			isAlias := callee.Node != n.First().Unwrap() && callee.Node.Kind() != syntax.Absent && callee.Node.Unwrap().Source() == "require"
			if isAlias || callee.Node.Kind() == syntax.Call && getBuiltinName(callee.Module, callee.Node.First()) == "node:module.createRequire" {
				calls = append(calls, n)
			}
		}
	}
	return calls
}

func importsModuleAPI(m *source.Module) bool {
	return slices.ContainsFunc(m.Imports, func(imp source.Import) bool { return imp.Specifier == "module" || imp.Specifier == "node:module" })
}

// listNamePrefixes returns strings of which one starts the value of n. An empty one says that nothing is known.
func listNamePrefixes(m *source.Module, n syntax.Node, depth int) []string {
	const maxDepth = 6
	if n = n.Unwrap(); depth > maxDepth || n.Kind() == syntax.Absent {
		return []string{""}
	}
	switch first, second := n.TwoChildren(); {
	case n.Kind() == syntax.String || n.Kind() == syntax.Chunk:
		return []string{n.Text()}
	case n.Kind() == syntax.Conditional:
		return append(listNamePrefixes(m, second, depth+1), listNamePrefixes(m, second.Next(), depth+1)...)
	case n.Kind() == syntax.Binary && n.Op().IsLogical():
		return append(listNamePrefixes(m, first, depth+1), listNamePrefixes(m, second, depth+1)...)
	case n.Kind() == syntax.Binary && isOwnDirectory(first):
		return []string{"./" + listNamePrefixes(m, second, depth+1)[0]}
	case n.Kind() == syntax.Template && first.Text() == "" && isOwnDirectory(second):
		return []string{"./" + second.Next().Text()}
	case n.Kind() == syntax.Template || n.Kind() == syntax.Binary || n.Kind() == syntax.Member && second.Text() == "href":
		return listNamePrefixes(m, first, depth+1)
	case (n.Kind() == syntax.Call || n.Kind() == syntax.New) && isOwnDirectory(second): // as in path.join(__dirname, "plugins", name)
		prefix := "./"
		for part := second.Next(); part.Kind() == syntax.String; part = part.Next() {
			prefix += "/" + part.Text()
		}
		return []string{prefix}
	case (n.Kind() == syntax.Call || n.Kind() == syntax.New) && (pathFunctions[getBuiltinName(m, first)] || first.Source() == "import.meta.resolve"):
		return listNamePrefixes(m, second, depth+1)
	case n.Kind() == syntax.Ident:
		s := resolveExpression(m, n)
		return listNamePrefixes(s.Module, s.initializer(), depth+1)
	}
	return []string{""}
}

func isOwnDirectory(n syntax.Node) bool {
	return n.Kind() != syntax.Absent && (n.Source() == "__dirname" || n.Source() == "import.meta.dirname")
}

// pathFunctions return another name for their first argument.
var pathFunctions = newWordSet("URL require.resolve node:url.pathToFileURL node:url.fileURLToPath")

var moduleSuffix = regexp.MustCompile(`\.[cm]?[jt]sx?$`)
