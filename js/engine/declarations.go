package engine

import (
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// declarations are the imports and the own exports of an ES module, without those of types.
type declarations struct {
	// requests are the modules that it names, in order.
	requests []request
	imports  []importedName
	// isImported holds the local names of imports.
	isImported map[string]bool
	// exports gives the index in locals of each export that the module itself declares.
	exports map[string]int
	// locals are the exported variables, in the order of their getters.
	locals []string
	// exportsVariable says that one of locals is neither a `const` nor a default expression.
	exportsVariable bool
	// reexports says that there may be more exports than those in exports.
	reexports bool
}

type request struct {
	specifier  string
	attributes map[string]string
	offset     int  // in the compiled text
	isBare     bool // `import "m"`
}

type importedName struct {
	local, name string
	request     int
}

// The names by which compiled code reaches the engine. None is longer than the text that it replaces.
const (
	metaName    = "$$meta"
	importName  = "$$load"
	defaultName = "$$default"
)

// takeDeclarations removes from esbuild's output what goja cannot parse: declarations and `import()`.
// All other code keeps its position. In that output a module exports only by `export { … }`,
// `export *` and `export default expression`.
func (c *compiledModule) takeDeclarations(code string) (string, error) {
	tree, syntaxErr := syntax.ParseUnresolved(code, syntax.JavaScript)
	if syntaxErr != nil && c.isModule() {
		return "", c.locateError(1, syntaxErr.Start, newException("SyntaxError", "%s", syntaxErr.Message))
	}
	if syntaxErr != nil { // a script with octal literals or `with`, which goja accepts
		return code, nil
	}
	body := []byte(code)
	replace := func(start, end int, text string) {
		for i := start + copy(body[start:end], text); i < end; i++ {
			if body[i] != '\n' {
				body[i] = ' '
			}
		}
	}
	for node := range tree.Nodes() {
		if node.Kind() == syntax.ImportCall {
			c.usesLoader = true
			replace(node.Start(), node.Start()+len("import"), importName)
		}
	}
	if !c.isModule() {
		return string(body), nil
	}
	c.addDeclarations(tree, nil)
	for statement := range tree.Root().Children() {
		switch statement.Kind() {
		case syntax.Import, syntax.ExportAll, syntax.ExportNames:
			replace(statement.Start(), statement.End(), "")
		case syntax.ExportDefault:
			replace(statement.Start(), statement.First().Start(), "var "+defaultName+"=")
		}
	}
	if index, ok := c.exports["default"]; ok && c.hasLexicalDefault {
		for statement := range tree.Root().Children() {
			if statement.Kind() == syntax.Variables && statement.Op() == syntax.Var && statement.First().First().Source() == c.locals[index] {
				copy(body[statement.Start():], "let")
			}
		}
	}
	return string(body), nil
}

// addDeclarations records those of tree, apart from what isErased, if it is not nil, accepts.
func (d *declarations) addDeclarations(tree *syntax.Tree, isErased func(statement, specifier syntax.Node) bool) {
	d.isImported, d.exports = map[string]bool{}, map[string]int{}
	var exportSpecifiers []syntax.Node
	for statement := range tree.Root().Children() {
		switch first := statement.First(); statement.Kind() {
		case syntax.Import, syntax.ExportFrom, syntax.ExportAll:
			d.addRequest(statement, isErased)
			d.reexports = d.reexports || statement.Kind() != syntax.Import
		case syntax.ExportNames:
			if !statement.Has(syntax.TypeOnly) {
				exportSpecifiers = slices.AppendSeq(exportSpecifiers, statement.Children())
			}
		case syntax.Export:
			for name := range first.DeclaredIdents() {
				d.addExport(name.Text(), name)
			}
		case syntax.ExportDefault:
			if first.Kind() == syntax.FunctionDecl {
				d.addExport("default", first.First())
			} else {
				d.addExport("default", syntax.Node{})
			}
		}
	}
	for _, specifier := range exportSpecifiers {
		local, exported := specifier.TwoChildren()
		binding, isBound := local.Binding()
		isType := specifier.Has(syntax.TypeOnly) || isErased != nil && (!isBound || binding.Kind() == syntax.ImportBinding)
		if !isType && !d.isImported[local.Text()] {
			d.addExport(exported.Text(), local)
		} else {
			d.reexports = true
		}
	}
}

func (d *declarations) addRequest(statement syntax.Node, isErased func(statement, specifier syntax.Node) bool) {
	if isErased != nil && isErased(statement, syntax.Node{}) {
		return
	}
	for specifier := range statement.First().Next().SelfAndSiblings() {
		if isErased != nil && isErased(statement, specifier) {
			continue
		}
		name, local := specifier.TwoChildren()
		i := importedName{local.Text(), name.Text(), len(d.requests)}
		if specifier.Has(syntax.Star) {
			i.name = WholeNamespace
		}
		if statement.Kind() == syntax.ExportFrom { // linked, so that a missing name fails, but not a variable
			i.local = "export " + i.local
		}
		d.imports, d.isImported[i.local] = append(d.imports, i), true
	}
	isBare := statement.Kind() == syntax.Import && statement.Has(syntax.Bare)
	d.requests = append(d.requests, request{statement.First().Text(), statement.Attributes().Values, statement.Start(), isBare})
}

// addExport records the export of an Ident or, if that is Absent, of a default expression.
func (d *declarations) addExport(name string, ident syntax.Node) {
	local := defaultName
	if ident.Kind() != syntax.Absent {
		binding, isBound := ident.Binding()
		local, d.exportsVariable = ident.Text(), d.exportsVariable || !isBound || binding.Kind() != syntax.ConstBinding
	}
	if constant, isLazy := strings.CutSuffix(name, lazySuffix); isLazy {
		name, d.isImported[constant] = constant, true
	}
	d.exports[name], d.locals = len(d.locals), append(d.locals, local)
}
