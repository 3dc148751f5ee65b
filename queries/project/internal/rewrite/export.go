package rewrite

import (
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// rewriteExportAll lists the names of `export * from`. `export type *` goes on exporting the types.
func (f *file) rewriteExportAll(statement syntax.Node) *Rewrite {
	names, isKnown := f.getStarNames()[statement]
	if !isKnown {
		return nil
	}
	star, _ := f.findToken(getSpan(statement), "*")
	before, after := f.copySpan(span{statement.Start(), star.start}), f.copySpan(span{star.end, statement.End()})
	specifier, indent := statement.First().Source(), f.getIndent(statement.Start())
	terminator := f.getTerminator(statement)
	list := "{ " + strings.Join(names, ", ") + " }"
	if len(statement.Source())+len(list) > maxLineLength {
		list = "{" + f.newline + indent + "  " + strings.Join(names, ","+f.newline+indent+"  ") + "," + f.newline + indent + "}"
	}
	replacement := slices.Concat(before, newText(list), after)
	typeExport := "export type * from " + specifier + terminator + f.newline + indent
	switch target := f.ImportAt(statement).Target; {
	case len(names) == 0: // a list without names would be erased
		replacement = slices.Concat(newText("import "+specifier+terminator+f.newline+indent), before, newText(" type *"[strings.Count(f.Text[star.start-1:star.start], " "):]), after)
	case f.finder.mayExportTypes(target):
		replacement = replacement.wrap(typeExport, "")
	}
	return f.newRewrite("List the exported names").replaceSpan(getSpan(statement), replacement)
}

// getTerminator returns ";" if statement ends in one.
func (f *file) getTerminator(statement syntax.Node) string {
	if strings.HasSuffix(statement.Source(), ";") {
		return ";"
	}
	return ""
}

// getStarNames returns the names that each `export *` adds to the earlier ones. It is empty if listing them could change the module.
func (f *file) getStarNames() map[syntax.Node][]string {
	if f.starNames != nil {
		return f.starNames
	}
	f.starNames = map[syntax.Node][]string{}
	if _, isComplete := f.ExportNames(); !isComplete || f.Cycle != 0 || f.finder.findOrderedNamespaces()[f.Module] {
		return f.starNames
	}
	starNames, isListed := map[syntax.Node][]string{}, map[string]bool{"default": true}
	typeExports := f.findTypeExports()
	for _, imp := range f.Imports {
		if imp.Node().Kind() != syntax.ExportAll || imp.Erased {
			continue
		}
		names, _ := imp.Target.ExportNames()
		starNames[imp.Node()] = nil
		for _, name := range names {
			if isListed[name] || f.FindExport(name) >= 0 {
				continue
			}
			// An ambiguous name is not exported, and a package's may be a type.
			if kind := f.Resolve(name).Kind; kind != source.Declared && kind != source.Namespace || !identifierPattern.MatchString(name) || typeExports[name] {
				return f.starNames
			}
			starNames[imp.Node()], isListed[name] = append(starNames[imp.Node()], name), true
		}
	}
	f.starNames = starNames
	return starNames
}

// findTypeExports returns a superset of the names under which the module itself exports a type.
func (f *file) findTypeExports() map[string]bool {
	names := map[string]bool{}
	for i, token := range f.tokens {
		if i > 0 && strings.Contains(" type interface namespace module enum class function const let var ", " "+f.getText(f.tokens[i-1])+" ") {
			names[f.getText(token)] = true
		}
	}
	for n := range f.Tree.Nodes() {
		if n.Kind() == syntax.Specifier && f.index.Parent(n).Kind() != syntax.Import {
			names[n.First().Next().Text()] = true
		}
	}
	return names
}

// mayExportTypes is false only if every export of m is a value that m declares.
func (finder *Finder) mayExportTypes(m *source.Module) bool {
	f := finder.getFile(m)
	return slices.ContainsFunc([]string{"type", "interface", "declare", "namespace", "module"}, func(keyword string) bool { return f.tokenTexts[keyword] }) ||
		slices.ContainsFunc(slices.Collect(m.Tree.Root().Children()), func(n syntax.Node) bool { return n.Kind() >= syntax.ExportNames })
}

// findOrderedNamespaces returns the modules whose exports code may enumerate as those of CommonJS.
// There the names of `export *` come after the others, so listing them changes the order of keys.
func (finder *Finder) findOrderedNamespaces() map[*source.Module]bool {
	if finder.orderedNamespaces != nil {
		return finder.orderedNamespaces
	}
	finder.orderedNamespaces = map[*source.Module]bool{}
	var pending []*source.Module
	for _, m := range finder.graph.Modules {
		for _, imp := range m.Imports {
			if imp.Target != nil && !imp.Erased && (imp.Requires || imp.Target.LoadsAsCommonJS()) && finder.exposesNamespace(m, imp) {
				pending = append(pending, imp.Target)
			}
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		if m := pending[0]; !finder.orderedNamespaces[m] {
			finder.orderedNamespaces[m] = true
			for _, imp := range m.Imports {
				if imp.Target != nil && imp.Node().Kind() == syntax.ExportAll {
					pending = append(pending, imp.Target)
				}
			}
		}
	}
	return finder.orderedNamespaces
}

// exposesNamespace reports whether m does more with the module that it imports than read exports by name.
func (finder *Finder) exposesNamespace(m *source.Module, imp source.Import) bool {
	if kind := imp.Node().Kind(); kind != syntax.Import && kind != syntax.ExportFrom {
		return kind != syntax.ExportAll
	}
	for specifier := range imp.Literal().Next().SelfAndSiblings() {
		if !specifier.Has(syntax.Star) && (imp.Requires || specifier.First().Text() != "default") {
			continue
		}
		f := finder.getFile(m)
		binding, bound := specifier.First().Next().Binding()
		if !bound || slices.ContainsFunc(f.listReferences(binding), func(use syntax.Node) bool { return f.index.Parent(use).Kind() != syntax.Member }) {
			return true
		}
	}
	return false
}

// rewriteNamespaceExport turns `export * as x from` into an import and an export.
func (f *file) rewriteNamespaceExport(statement syntax.Node) *Rewrite {
	specifier := statement.First().Next()
	if specifier.Kind() != syntax.Specifier || !specifier.Has(syntax.Star) {
		return nil
	}
	name := specifier.First().Next()
	if name.Kind() != syntax.Name || !isVariableName(name.Text()) || f.tokenTexts[name.Text()] || f.getUsedNames(f.Tree.Root())[name.Text()] {
		return nil
	}
	rest := f.copySpan(span{statement.Start() + len("export"), statement.End()})
	export := f.newline + f.getIndent(statement.Start()) + "export { " + name.Source() + " }" + f.getTerminator(statement)
	return f.newRewrite("Import the namespace, and export it by name").replaceSpan(getSpan(statement), rest.wrap("import", export))
}

// rewriteTypeExport turns `export { T }` into `export { type T }`.
func (f *file) rewriteTypeExport(specifier syntax.Node) *Rewrite {
	if !specifier.Has(syntax.TypeOnly) || specifier.Start() != specifier.First().Start() {
		return nil
	}
	return f.newRewrite("Mark the export as a type").replaceSpan(getSpan(specifier), f.copySpan(getSpan(specifier)).wrap("type ", ""))
}
