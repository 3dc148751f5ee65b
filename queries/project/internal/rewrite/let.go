package rewrite

import (
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// rewriteLet turns a `let` whose variables are never reassigned into a `const`.
func (f *file) rewriteLet(statement syntax.Node) *Rewrite {
	if statement.Op() != syntax.Let {
		return nil
	}
	at := statement.Start() + len("let")
	replacement := newText("const")
	for declarator := range statement.Children() {
		pattern, initializer := declarator.TwoChildren()
		if initializer.Kind() == syntax.Absent {
			return nil
		}
		for name := range pattern.DeclaredIdents() {
			if binding, _ := name.Binding(); binding.Reassigned() {
				return nil
			}
		}
		binding, isName := pattern.Binding()
		if !isName || f.isAnnotated(declarator) || !f.needsWideType(binding) {
			continue
		}
		// A `let` has the type string where a `const` has "a", which could not be compared with "b".
		if types := f.listWidenedTypes(initializer, maxAliasDepth); len(types) > 0 && !slices.Contains(types, "") {
			slices.Sort(types)
			replacement = append(replacement, f.copySpan(span{at, pattern.End()}).wrap("", ": "+strings.Join(slices.Compact(types), " | "))...)
			at = pattern.End()
		}
	}
	return f.newRewrite("Declare it with `const`").replaceSpan(span{statement.Start(), at}, replacement)
}

// needsWideType reports whether code could tell a literal type of binding from the widened one.
func (f *file) needsWideType(binding syntax.Binding) bool {
	isExported := f.index.Parent(f.index.Parent(binding.Decl())).Kind() == syntax.Export
	return isExported || f.tokenTexts["typeof"] && f.tokenTexts[binding.Name()] || slices.ContainsFunc(f.listReferences(binding), func(use syntax.Node) bool {
		switch parent := f.index.Parent(use); parent.Kind() {
		case syntax.Template, syntax.Member, syntax.Property, syntax.Array:
			return false
		case syntax.Binary:
			return parent.Op() > syntax.GreaterEqual
		}
		return true
	})
}

// listWidenedTypes returns the types that a `let` makes of the literals that n may give, and "" for any other value.
func (f *file) listWidenedTypes(n syntax.Node, depth int) []string {
	switch kind := n.Kind(); {
	case kind == syntax.String || kind == syntax.Template:
		return []string{"string"}
	case kind == syntax.Number || kind == syntax.Unary && isLiteral(n):
		return []string{"number"}
	case kind == syntax.Wrapped && n.Op() != syntax.As && n.Op() != syntax.Cast:
		return f.listWidenedTypes(n.First(), depth)
	case kind == syntax.Conditional && depth > 0:
		_, then, otherwise := n.ThreeChildren()
		return append(f.listWidenedTypes(then, depth-1), f.listWidenedTypes(otherwise, depth-1)...)
	case kind == syntax.Ident && depth > 0:
		if owner, initializer := f.findConstantInitializer(n); owner != nil {
			return owner.listWidenedTypes(initializer, depth/2)
		}
	}
	return []string{""}
}
