package lsp

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
)

// listCodeActions offers the rewrites for the blockers, and for the code that causes one, on the lines of the range.
func (s *server) listCodeActions(ctx context.Context, params *protocol.CodeActionParams) (any, error) {
	actions := []protocol.CodeAction{}
	d, only := s.documents[params.TextDocument.URI], params.Context.Only
	file := d.findFile()
	if file == nil || len(only) > 0 && !slices.Contains(only, protocol.CodeActionKindQuickFix) {
		return actions, nil
	}
	c := s.newConverter(d.project, d.project.snapshot)
	isSelected := func(at diagnostic.Range) bool {
		location, _ := c.convertLocation(at)
		return at.File == file.Path && location.Range.Start.Line <= params.Range.End.Line && params.Range.Start.Line <= location.Range.End.Line
	}
	// The site of a blocker at a call is one of its related locations.
	blockersBySite := map[diagnostic.Position][]diagnostic.Diagnostic{}
	for _, blocker := range file.Diagnostics {
		if isSelected(blocker.At) {
			blockersBySite[blocker.At.Position] = append(blockersBySite[blocker.At.Position], blocker)
			for _, related := range blocker.Related {
				blockersBySite[related.At.Position] = append(blockersBySite[related.At.Position], blocker)
			}
		}
	}
	isOffered := map[diagnostic.TextEdit]bool{} // several sites of one function may have the same rewrite
	for _, site := range d.project.snapshot.ListEdits(ctx, file.Path) {
		blockers := blockersBySite[site.At.Position]
		if site.Rewrite == nil || blockers == nil && !isSelected(site.At) {
			continue
		}
		edit := c.convertEdits(site.Rewrite.TextEdits)
		if edit == nil || isOffered[site.Rewrite.TextEdits[0]] {
			continue
		}
		isOffered[site.Rewrite.TextEdits[0]] = true
		actions = append(actions, protocol.CodeAction{
			Title: term.Capitalize(site.Rewrite.Title), Kind: new(protocol.CodeActionKindQuickFix), Diagnostics: c.convertDiagnostics(blockers), Edit: edit,
		})
	}
	return actions, ctx.Err()
}
