package project

import (
	"context"
	"io/fs"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/queries/project/internal/rewrite"
)

// An Edit is a site: code that has to change before some files can fold.
type Edit struct {
	diagnostic.Diagnostic
	// Blocks has the files with a blocker that leads to the site, sorted.
	Blocks []string
	// Rewrite is nil unless an edit is known that preserves behaviour for every input. Its offsets are into Module.Text.
	Rewrite *diagnostic.SuggestedFix
	// TextOffset is the offset of Module.Text in the file of a Rewrite: the length of a byte order mark.
	TextOffset int
}

// ListEdits returns, by position, the sites that are in the file with the path or that block it. For an
// empty path it returns all. It runs no code, and does not check that a rewrite frees a file.
func (s *Snapshot) ListEdits(ctx context.Context, path string) []Edit {
	defer s.lock(ctx)()
	return s.listEdits(path)
}

func (s *Snapshot) listEdits(path string) (edits []Edit) {
	finder, textOffsets := rewrite.NewFinder(s.extracted.Graph), map[*source.Module]int{}
	for _, site := range s.getSites() {
		if _, isBlocked := slices.BinarySearch(site.Blocks, path); path != "" && site.At.File != path && !isBlocked {
			continue
		}
		edit := Edit{Diagnostic: site.Diagnostic, Blocks: site.Blocks}
		if r := findRewrite(finder, site); r != nil {
			edit.Rewrite = &diagnostic.SuggestedFix{Title: r.Title, TextEdits: r.ListEdits()}
			edit.Fixes = []diagnostic.SuggestedFix{*edit.Rewrite}
			if _, isKnown := textOffsets[site.Module]; !isKnown {
				textOffsets[site.Module] = len(s.readByteOrderMark(site.Module))
			}
			edit.TextOffset = textOffsets[site.Module]
		}
		edits = append(edits, edit)
	}
	return edits
}

func (s *Snapshot) getSites() []*extract.EditSite {
	if s.sites == nil {
		s.sites = s.extracted.ListEditSites()
	}
	return s.sites
}

func findRewrite(finder *rewrite.Finder, site *extract.EditSite) *rewrite.Rewrite {
	switch {
	case site.MustRun() || slices.Contains(strings.Split(site.Module.Path, "/"), "node_modules"):
		return nil
	case site.IsInlinable:
		return finder.FindInlining(site.Module, site.Node)
	}
	return finder.Find(site.Module, site.Node)
}

// readByteOrderMark returns the one that the file of m starts with, or "".
func (s *Snapshot) readByteOrderMark(m *source.Module) string {
	const mark = "\uFEFF"
	if data, _ := fs.ReadFile(s.fsys, m.FSPath); strings.HasPrefix(string(data), mark) {
		return mark
	}
	return ""
}
