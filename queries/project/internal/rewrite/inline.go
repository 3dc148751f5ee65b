package rewrite

import (
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A helper is a top-level function whose body is consts and a result.
type helper struct {
	*file
	binding             syntax.Binding
	function, statement syntax.Node
	parameters          []parameter
	constants           []syntax.Node
	result              syntax.Node
	resultType          string
	// freeNames are the globals and top-level names that the function mentions.
	freeNames map[string]bool
}

type parameter struct {
	pattern, defaultValue syntax.Node
	declaredType          string
}

// rewriteHelperCalls inlines function into the top-level declarations and the composites of its own file,
// where its constructors and host calls fold. It removes the function if nothing else refers to it.
func (f *file) rewriteHelperCalls(function syntax.Node) *Rewrite {
	h := f.parseHelper(function)
	if h == nil {
		return nil
	}
	references := f.listReferences(h.binding)
	var inlinings []*inlining
	for _, name := range references {
		if len(inlinings) > 0 && name.Start() < inlinings[len(inlinings)-1].call.End() {
			continue // it is an argument of the last call
		}
		if i := h.planInlining(name); i != nil {
			inlinings = append(inlinings, i)
		}
	}
	if len(inlinings) == 0 {
		return nil
	}
	r := f.newRewrite("Inline `" + h.binding.Name() + "`")
	r.claimedSpans = append(r.claimedSpans, f.includeLeadingComments(getSpan(h.statement)))
	if len(inlinings) == len(references) && f.index.Parent(h.statement).Kind() == syntax.Program && !f.separatesStatements(h.statement) {
		r.edits, inlinings[0].comments = h.removeDeclaration()
	}
	for _, i := range inlinings {
		r = i.addEdits(r)
	}
	return r
}

// parseHelper returns nil unless the body of function means the same in another scope.
func (f *file) parseHelper(function syntax.Node) *helper {
	if function.Kind() == syntax.Absent || function.Has(syntax.Async|syntax.Generator) {
		return nil
	}
	name, parameters, body := function.ThreeChildren()
	h := &helper{file: f, function: function, statement: function, result: body, freeNames: map[string]bool{}}
	if declarator := f.index.Parent(function); declarator.Kind() == syntax.Declarator && name.Kind() == syntax.Absent && !f.isAnnotated(declarator) {
		if name, h.statement = declarator.First(), f.index.Parent(declarator); h.statement.First().Next().Kind() != syntax.Absent {
			return nil
		}
	}
	var isNamed bool
	if h.binding, isNamed = name.Binding(); !isNamed || !h.binding.TopLevel() || h.binding.Reassigned() {
		return nil
	}
	// Type parameters, overloads and `typeof` in a type have no meaning at the call.
	if f.hasToken(span{function.Start(), parameters.Start()}, "<") || f.tokenTexts[name.Text()] || f.hasToken(getSpan(function), "typeof") ||
		f.hasDirective(getSpan(function)) || len(selectSpans(f.comments, span{parameters.Start(), body.Start()})) > 0 {
		return nil
	}
	if h.dependsOnOwnScope() || !h.parseBody(body) {
		return nil
	}
	h.resultType = strings.TrimSpace(strings.TrimSuffix(f.readAnnotation(span{parameters.End(), body.Start()}), "=>"))
	for n := range parameters.Children() {
		p, end := parameter{pattern: n}, parameters.End()-1
		if n.Kind() == syntax.Default {
			p.pattern, p.defaultValue = n.TwoChildren()
			end = p.defaultValue.Start()
		} else if n.Next().Kind() != syntax.Absent {
			end = n.Next().Start()
		}
		annotation := span{p.pattern.End(), end}
		if p.declaredType = strings.TrimRight(f.readAnnotation(annotation), ",= \t\r\n"); strings.HasPrefix(f.getText(span{annotation.start, body.Start()}), "?") {
			p.declaredType = "(" + p.declaredType + ") | undefined"
		}
		if p.pattern.Kind() != syntax.Ident && p.pattern.Kind() != syntax.ObjectPattern || p.pattern.Contains(func(n syntax.Node) bool { return n.Kind() == syntax.Default || n.Kind() == syntax.Computed }) {
			return nil
		}
		h.parameters = append(h.parameters, p)
	}
	return h
}

// readAnnotation returns the text after the first colon in bounds.
func (f *file) readAnnotation(bounds span) string {
	if colon, found := f.findToken(bounds, ":"); found {
		return strings.TrimSpace(f.getText(span{colon.end, bounds.end}))
	}
	return ""
}

// dependsOnOwnScope collects freeNames, and reports whether the function needs a call frame of its own.
func (h *helper) dependsOnOwnScope() bool {
	return h.function.Contains(func(n syntax.Node) bool {
		switch binding, bound := n.Binding(); n.Kind() {
		case syntax.This, syntax.NewTarget, syntax.Class, syntax.Function:
			return n != h.function
		case syntax.Ident:
			if !bound || binding.TopLevel() {
				h.freeNames[n.Text()] = true
			}
			return n.Text() == "arguments" || bound && (binding == h.binding && n != binding.Ident() || !binding.TopLevel() && binding.Reassigned())
		}
		return false
	})

}

func (h *helper) parseBody(body syntax.Node) bool {
	if body.Kind() != syntax.Block {
		return true
	}
	for statement := range body.Children() {
		switch {
		case statement.Kind() == syntax.Variables && statement.Op() == syntax.Const:
			h.constants = append(h.constants, statement)
		case statement.Kind() == syntax.Return && statement.Next().Kind() == syntax.Absent:
			h.result = statement.First()
			return h.result.Kind() != syntax.Absent && !body.Has(syntax.DeclaresType)
		default:
			return false
		}
	}
	return false
}

// includeLeadingComments returns s with the comments on the lines directly above it.
func (f *file) includeLeadingComments(s span) span {
	for _, comment := range slices.Backward(selectSpans(f.comments, span{0, s.start})) {
		if gap := f.getText(span{comment.end, s.start}); strings.TrimSpace(gap) != "" || strings.Count(gap, "\n") > 1 || f.expandToLines(comment) == comment {
			break
		}
		s.start = comment.start
	}
	return s
}

// removeDeclaration returns the edit that removes the function, and the comments that no copy of its body has:
// those directly above it, and those between its statements.
func (h *helper) removeDeclaration() ([]diagnostic.TextEdit, []span) {
	removed := h.includeLeadingComments(getSpan(h.statement))
	copied := []span{getSpan(h.result)}
	for _, statement := range h.constants {
		copied = append(copied, getSpan(statement))
	}
	edit := h.removeSpan(removed)
	if edit.End > removed.end && strings.HasPrefix(h.Text[edit.End:], h.newline) {
		edit.End += len(h.newline)
	}
	return []diagnostic.TextEdit{edit}, h.listCommentsOutside(removed, copied)
}
