package rewrite

import (
	"strings"

	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// removeUnusedDeclarations returns the edits that remove the imports which have no reference left.
// A const is the user's own code, so it is removed only where the compiler would report it.
func (f *file) removeUnusedDeclarations(removedReferences []syntax.Node) (edits []diagnostic.TextEdit) {
	removedCounts := map[syntax.Binding]int{}
	var statements []syntax.Node
	unusedSpecifiers := map[syntax.Node][]syntax.Node{}
	for ; len(removedReferences) > 0; removedReferences = removedReferences[1:] {
		binding, _ := removedReferences[0].Binding()
		if removedCounts[binding]++; removedCounts[binding] != len(f.listReferences(binding)) {
			continue
		}
		declaration := binding.Decl()
		statement := f.index.Parent(declaration)
		switch {
		case binding.Kind() == syntax.ImportBinding:
			if unusedSpecifiers[statement] == nil {
				statements = append(statements, statement)
			}
			unusedSpecifiers[statement] = append(unusedSpecifiers[statement], declaration)
		case f.finder.graph.HasCompilerOption("noUnusedLocals") && !f.tokenTexts[binding.Name()] && f.canRemoveStatement(statement):
			edits = append(edits, f.removeSpan(getSpan(statement)))
			for n := range declaration.First().Next().Subtree() {
				if n.Kind() == syntax.Ident {
					removedReferences = append(removedReferences, n)
				}
			}
		}
	}
	for _, statement := range statements {
		edits = append(edits, f.removeSpecifiers(statement, unusedSpecifiers[statement])...)
	}
	return edits
}

func (f *file) removeSpan(s span) diagnostic.TextEdit {
	return f.newEdit(f.expandToLines(s), "")
}

// canRemoveStatement reports whether statement is a top-level declaration of one name, without a comment.
func (f *file) canRemoveStatement(statement syntax.Node) bool {
	return f.index.Parent(statement).Kind() == syntax.Program && statement.First().Next().Kind() == syntax.Absent &&
		len(selectSpans(f.comments, getSpan(statement))) == 0 && !f.separatesStatements(statement)
}

// separatesStatements reports whether the next statement could continue the previous one, were statement removed.
func (f *file) separatesStatements(statement syntax.Node) bool {
	next := statement.Next()
	return next.Kind() != syntax.Absent && strings.ContainsAny(next.Source()[:1], "([`+-/<")
}

// removeSpecifiers removes the unused specifiers of an import, unless a type mentions them. The compiler
// erases an import whose names are all unused, so a bare import then keeps the module loading.
func (f *file) removeSpecifiers(statement syntax.Node, unused []syntax.Node) (edits []diagnostic.TextEdit) {
	isUnused := map[syntax.Node]bool{}
	for _, specifier := range unused {
		isUnused[specifier] = true
	}
	isLoaded, hasOthers := false, false
	for specifier := range statement.First().Next().SelfAndSiblings() {
		binding, _ := specifier.First().Next().Binding()
		isLoaded = isLoaded || binding.Used() && !isUnused[specifier]
		removed, next := getSpan(specifier), selectSpans(f.tokens, span{specifier.End(), statement.End()})
		if len(next) > 0 && f.getText(next[0]) == "," {
			removed.end = next[0].end
		}
		isInBraces := f.hasToken(span{statement.Start(), specifier.Start()}, "{")
		if !isUnused[specifier] || !isInBraces || f.tokenTexts[binding.Name()] || len(selectSpans(f.comments, removed)) > 0 {
			hasOthers = true
			continue
		}
		removed.end = len(f.Text) - len(strings.TrimLeft(f.Text[removed.end:], " "))
		edits = append(edits, f.removeSpan(removed))
	}
	head := span{statement.Start(), statement.First().Start()}
	switch {
	case isLoaded:
		return edits
	case !hasOthers && len(selectSpans(f.comments, head)) == 0:
		return []diagnostic.TextEdit{f.newEdit(head, "import ")}
	}
	return append(edits, f.newEdit(span{head.start, head.start}, "import "+statement.First().Source()+";"+f.newline))
}
