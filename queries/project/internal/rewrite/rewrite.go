// Package rewrite moves code into the subset that folds, without changing what it does.
//
// [Finder.Find] takes the node of a blocker and returns a [Rewrite], or nil if it cannot show that one
// is equivalent for every input, keeps every comment, and keeps the code well typed. It looks at
// syntax only. Whether a rewrite frees a file is for the caller to find out, by folding the result.
package rewrite

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A Rewrite is a change to one module. Its offsets are those of the module's Text.
type Rewrite struct {
	// Title is a sentence in the imperative, without its full stop.
	Title string

	file  *file
	edits []diagnostic.TextEdit
	// claimedSpans are the ranges that the rewrite changes or copies. Two rewrites apply together if theirs are disjoint.
	claimedSpans []span
	// removedReferences are identifiers that the rewrite deletes, which may leave a declaration unused.
	removedReferences []syntax.Node
}

// A Finder finds rewrites in the modules of one graph. It is not safe for concurrent use.
type Finder struct {
	graph *source.Graph
	files map[*source.Module]*file
	// orderedNamespaces is the result of findOrderedNamespaces, once it is needed.
	orderedNamespaces map[*source.Module]bool
}

// NewFinder returns a Finder for graph.
func NewFinder(graph *source.Graph) *Finder {
	return &Finder{graph: graph, files: map[*source.Module]*file{}}
}

// Find returns the rewrite that removes the blocker at n, a node of m, or nil.
func (finder *Finder) Find(m *source.Module, n syntax.Node) *Rewrite {
	if n.Kind() == syntax.Absent || m.LoadError != nil || !isTypeScript(m) {
		return nil
	}
	f := finder.getFile(m)
	if f.hasDynamicScope {
		return nil
	}
	if n.Kind() == syntax.Export {
		n = n.First()
	}
	var r *Rewrite
	switch parent := f.index.Parent(n); {
	case parent.Kind() == syntax.Index && parent.First() != n:
		r = f.rewriteIndex(n)
	case parent.Kind() == syntax.Specifier:
		r = f.rewriteTypeExport(parent)
	}
	return cmp.Or(r, f.rewriteNode(n))
}

func isTypeScript(m *source.Module) bool { return strings.Contains(path.Ext(m.Path), "ts") }

func (f *file) rewriteNode(n syntax.Node) *Rewrite {
	switch n.Kind() {
	case syntax.If, syntax.Switch:
		return f.rewriteBranches(n)
	case syntax.Variables:
		return f.rewriteLet(n)
	case syntax.Computed:
		return f.rewriteComputedKey(n)
	case syntax.ExportAll:
		return f.rewriteExportAll(n)
	case syntax.ExportFrom:
		return f.rewriteNamespaceExport(n)
	case syntax.Spread:
		return f.rewriteSpread(n)
	case syntax.Unary, syntax.Binary, syntax.Wrapped:
		return f.rewriteOperator(n)
	}
	return nil
}

// FindInlining returns the rewrite that inlines the function around n, a node of m, into the
// composites and top-level declarations of m, or nil.
func (finder *Finder) FindInlining(m *source.Module, n syntax.Node) *Rewrite {
	if f := finder.getFile(m); isTypeScript(m) && !f.hasDynamicScope {
		return f.rewriteHelperCalls(f.findEnclosingFunction(n))
	}
	return nil
}

func (f *file) newEdit(s span, newText string) diagnostic.TextEdit {
	return diagnostic.TextEdit{File: f.Path, Start: s.start, End: s.end, NewText: newText}
}

func (f *file) newRewrite(title string) *Rewrite { return &Rewrite{Title: title, file: f} }

// replaceSpan adds the edits that turn target into replacement. Source text that keeps its order is not
// edited. It returns nil if a comment would be lost.
func (r *Rewrite) replaceSpan(target span, replacement fragment) *Rewrite {
	if r == nil || len(r.file.listCommentsOutside(target, replacement.listSpans())) > 0 {
		return nil
	}
	r.claimedSpans = append(r.claimedSpans, target)
	at := target.start
	var pending strings.Builder
	flush := func(end int) {
		if pending.String() != r.file.Text[at:end] {
			r.edits = append(r.edits, r.file.newEdit(span{at, end}, pending.String()))
		}
		pending.Reset()
	}
	for _, p := range replacement {
		if p.end > p.start && p.start >= at && p.end <= target.end {
			flush(p.start)
			at = p.end
		} else {
			pending.WriteString(p.text)
		}
	}
	flush(target.end)
	return r
}

// ListEdits returns the edits of r, sorted. They do not overlap.
func (r *Rewrite) ListEdits() []diagnostic.TextEdit { return combineEdits([]*Rewrite{r}) }

func combineEdits(rewrites []*Rewrite) (edits []diagnostic.TextEdit) {
	var removedReferences []syntax.Node
	for _, r := range rewrites {
		edits, removedReferences = append(edits, r.edits...), append(removedReferences, r.removedReferences...)
	}
	edits = append(edits, rewrites[0].file.removeUnusedDeclarations(removedReferences)...)
	slices.SortStableFunc(edits, func(a, b diagnostic.TextEdit) int {
		return cmp.Or(cmp.Compare(a.Start, b.Start), cmp.Compare(a.End, b.End))
	})
	return edits
}

// Apply returns the text of a module after rewrites, which are all of that module. One that conflicts
// with an earlier one is left out, and can be found again in the new text.
func Apply(rewrites []*Rewrite) (text string, applied []*Rewrite) {
	original := rewrites[0].file.Text
	isClaimed := make([]bool, len(original))
	for _, r := range rewrites {
		if slices.ContainsFunc(r.claimedSpans, func(s span) bool { return slices.Contains(isClaimed[s.start:s.end], true) }) {
			continue
		}
		for _, claim := range r.claimedSpans {
			for i := claim.start; i < claim.end; i++ {
				isClaimed[i] = true
			}
		}
		applied = append(applied, r)
	}
	var result strings.Builder
	at := 0
	for _, edit := range combineEdits(applied) {
		result.WriteString(original[at:edit.Start] + edit.NewText)
		at = edit.End
	}
	return result.String() + original[at:], applied
}
