package source

import "github.com/tsad-dl/tsad-dl/js/syntax"

// An erasure says what the compiler does with imports that no code uses. By default it removes them.
type erasure struct {
	keepsStatements bool // importsNotUsedAsValues, verbatimModuleSyntax
	keepsNames      bool // preserveValueImports, verbatimModuleSyntax
}

// keeps reports whether a Specifier of an Import or ExportFrom survives.
func (e erasure) keeps(statement, specifier syntax.Node) bool {
	if specifier.Has(syntax.TypeOnly) {
		return false
	}
	if e.keepsNames || statement.Kind() == syntax.ExportFrom {
		return true
	}
	binding, _ := specifier.First().Next().Binding()
	return binding.Used()
}

// erases reports whether the whole of an Import.Node() is removed.
func (e erasure) erases(node syntax.Node) bool {
	switch kind := node.Kind(); {
	case isLazy(node):
		return false
	case node.Has(syntax.TypeOnly):
		return true
	case kind != syntax.Import && kind != syntax.ExportFrom, node.Has(syntax.Bare), e.keepsStatements:
		return false
	}
	for specifier := range node.First().Next().SelfAndSiblings() {
		if e.keeps(node, specifier) {
			return false
		}
	}
	return true
}

// erasesPart is engine.File.IsErased.
func (e erasure) erasesPart(statement, specifier syntax.Node) bool {
	if specifier.Kind() == syntax.Absent {
		return e.erases(statement)
	}
	return !e.keeps(statement, specifier)
}

func isLazy(node syntax.Node) bool {
	return node.Kind() == syntax.ImportCall || node.Kind() == syntax.Call
}

// hasNameWithoutType reports whether an import has a name that is not marked `type`.
func hasNameWithoutType(node syntax.Node) bool {
	if node.Has(syntax.TypeOnly) {
		return false
	}
	for specifier := range node.First().Next().SelfAndSiblings() {
		if !specifier.Has(syntax.TypeOnly) {
			return true
		}
	}
	return false
}

// namesValue reports whether an erased import names something that its target has at run time.
func (imp *Import) namesValue() bool {
	for specifier := range imp.Literal().Next().SelfAndSiblings() {
		switch {
		case specifier.Has(syntax.TypeOnly):
		case specifier.Has(syntax.Star):
			if imp.Target.isOpaque() || len(imp.Target.Exports) > 0 || len(imp.Target.getStarExports().imports) > 0 {
				return true
			}
		case imp.Target.isOpaque() || imp.Target.resolve(specifier.First().Text()).Kind != NotFound:
			return true
		}
	}
	return false
}
