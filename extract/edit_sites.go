package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/internal/fold"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// An EditSite is code that has to change before some files can fold.
type EditSite struct {
	diagnostic.Diagnostic
	// Blocks has the files with a blocker that leads to the site, sorted.
	Blocks []string
	// Reached has those of them whose evaluation stopped at a site of the same function or statement.
	// For the others, the site may be on a branch that they do not take.
	Reached []string

	Module *source.Module
	// Node is Absent if the site is not one node.
	Node syntax.Node
	// IsInlinable says that the code would fold in the caller of its function.
	IsInlinable bool
}

// ListEditSites returns each site once, sorted by position.
func (p *Project) ListEditSites() (sites []*EditSite) {
	finder, sitesByKey := p.build.NewEditSiteFinder(), map[*fold.EditSite]*EditSite{}
	for i, file := range p.Files {
		if len(file.failures) == 0 || IsTypesOnly(p.Graph.Modules[i]) {
			continue
		}
		found, reachedCount := finder.FindSites(p.Graph.Modules[i], file.failures)
		isReached := map[syntax.Node]bool{}
		for j, f := range found {
			if sitesByKey[f] == nil {
				sitesByKey[f] = &EditSite{Diagnostic: toBlocker(f.Module, f.Failure), Module: f.Module, Node: f.Node, IsInlinable: f.IsInlinable}
				sites = append(sites, sitesByKey[f])
			}
			site := sitesByKey[f]
			site.Blocks = append(site.Blocks, file.Path)
			if j < reachedCount || isReached[f.Unit] {
				site.Reached, isReached[f.Unit] = append(site.Reached, file.Path), true
			}
		}
	}
	slices.SortStableFunc(sites, func(a, b *EditSite) int {
		return cmp.Or(strings.Compare(a.At.File, b.At.File), cmp.Compare(a.At.Line, b.At.Line), cmp.Compare(a.At.Column, b.At.Column))
	})
	return sites
}
