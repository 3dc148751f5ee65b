package project

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/queries/project/internal/rewrite"
)

// A RewritePlan is the result of the rewrites that free a file, alone or together.
type RewritePlan struct {
	// Files are sorted by path.
	Files        []RewrittenFile
	RewriteCount int
	// Freed has the files that run now and fold afterwards, sorted.
	Freed []string
	// Unchecked has the files whose values before the rewrites are not known, each with the reason.
	Unchecked map[string]error
	// Outside has the files outside the project's directory that have a rewrite. They are left as they are.
	Outside []string
}

// A RewrittenFile is the whole content of a file, before and after its rewrites.
type RewrittenFile struct{ Path, Before, After string }

const (
	// maxExactPassCount is the number of passes that rewrite only the functions in which evaluation stops.
	// Later ones, up to maxPassCount, rewrite all that a blocked call may reach.
	maxExactPassCount = 12
	maxPassCount      = 32
	// A file may grow to maxGrowthFactor times its size, plus maxGrowthBytes. Inlining can double it in each pass.
	maxGrowthFactor, maxGrowthBytes = 8, 1 << 16
)

// PlanRewrites applies in memory the rewrites that free a file, and folds the result. It then runs the files that
// they can affect, before and after, and fails if a value differs. It writes no file.
func (s *Snapshot) PlanRewrites(ctx context.Context) (*RewritePlan, error) {
	defer s.lock(ctx)()
	candidates := map[string]bool{}
	for _, path := range s.Running() {
		candidates[path] = true
	}
	plan, outside := &RewritePlan{}, map[string]bool{}
	// Each round drops the files whose rewrites gain nothing, until it uses none of those.
	for {
		result, err := s.applyRewrites(ctx, candidates, outside)
		if err != nil {
			return nil, err
		}
		plan.Outside = slices.Sorted(maps.Keys(outside))
		if candidates = s.selectUsefulFiles(result); len(candidates) == 0 {
			return plan, nil
		}
		if slices.ContainsFunc(result.blockedFiles, func(blocked []string) bool { return !containsAny(candidates, blocked) }) {
			maps.DeleteFunc(candidates, func(path string, _ bool) bool { return !result.candidates[path] })
			if len(candidates) < len(result.candidates) {
				continue
			}
		}
		plan.RewriteCount, plan.Freed = len(result.blockedFiles), s.listChangedVerdicts(result.Snapshot, Fold)
		changedPaths := slices.Clone(plan.Freed)
		for _, m := range s.extracted.Graph.Modules {
			if file := result.files[m.FSPath]; file != nil {
				mark := s.readByteOrderMark(m)
				plan.Files, changedPaths = append(plan.Files, RewrittenFile{m.Path, mark + m.Text, mark + string(file.Data)}), append(changedPaths, m.Path)
			}
		}
		plan.Unchecked, err = s.compareRuns(ctx, result.Snapshot, changedPaths)
		return plan, err
	}
}

func containsAny(set map[string]bool, paths []string) bool {
	return slices.ContainsFunc(paths, func(path string) bool { return set[path] })
}

// A rewriteResult is a snapshot after rewrites.
type rewriteResult struct {
	*Snapshot
	candidates map[string]bool
	// files has the rewritten modules, and served has for each rewrite the files that its site blocked.
	files        fstest.MapFS
	blockedFiles [][]string
}

// applyRewrites rewrites the sites that block candidates, until none is left. It adds to outside the files that it may not change.
func (s *Snapshot) applyRewrites(ctx context.Context, candidates, outside map[string]bool) (*rewriteResult, error) {
	result := &rewriteResult{Snapshot: s, candidates: candidates, files: fstest.MapFS{}}
	for pass := range maxPassCount {
		finder, blockedBy := rewrite.NewFinder(result.extracted.Graph), map[*rewrite.Rewrite][]string{}
		rewrites := map[string][]*rewrite.Rewrite{}
		for _, site := range result.getSites() {
			blocked := site.Reached
			if pass >= maxExactPassCount {
				blocked = site.Blocks
			}
			if !containsAny(candidates, blocked) {
				continue
			}
			if r := findRewrite(finder, site); r != nil && !source.IsWithin(site.Module.FSPath, s.Dir) {
				outside[site.Module.Path] = true
			} else if r != nil {
				rewrites[site.Module.Path], blockedBy[r] = append(rewrites[site.Module.Path], r), blocked
			}
		}
		var changedPaths []string
		for path, candidates := range rewrites {
			text, applied := rewrite.Apply(candidates)
			if original := s.extracted.Graph.Find(path); original != nil && len(text) <= maxGrowthFactor*len(original.Text)+maxGrowthBytes {
				result.files[original.FSPath], changedPaths = &fstest.MapFile{Data: []byte(text)}, append(changedPaths, path)
				for _, r := range applied {
					result.blockedFiles = append(result.blockedFiles, blockedBy[r])
				}
			}
		}
		if len(changedPaths) == 0 {
			break
		}
		if err := result.refold(ctx, s, changedPaths); err != nil {
			return nil, err
		}
	}
	return result, nil
}

// refold replaces the snapshot with one of r.files, over the files of original.
func (r *rewriteResult) refold(ctx context.Context, original *Snapshot, changedPaths []string) (err error) {
	settings := r.newUnsolved(r.extracted)
	settings.fsys = NewOverlay(original.fsys, r.files)
	if r.Snapshot, err = settings.extractAndSolve(ctx, original.Dir, r.extracted.NewSourceCache(changedPaths)); err != nil {
		return err
	}
	for _, path := range slices.Sorted(slices.Values(changedPaths)) {
		if m := r.extracted.Graph.Find(path); m != nil && m.LoadError != nil {
			return fmt.Errorf("the rewritten %s does not parse: %s", path, m.LoadError.Message)
		}
	}
	return nil
}

// listChangedVerdicts returns the files of s that have another verdict in after: Fold, or else one that runs.
func (s *Snapshot) listChangedVerdicts(after *Snapshot, verdict Verdict) (paths []string) {
	for i, file := range s.extracted.Files {
		if now := after.File(file.Path); now != nil && now.Runs() != s.runs[i] && now.Runs() == (verdict != Fold) {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// selectUsefulFiles returns the files whose rewrites contribute to a fold: the freed ones, and those that they
// import and that no longer have a reason. It leaves out any that a file imports which has come to run.
func (s *Snapshot) selectUsefulFiles(result *rewriteResult) map[string]bool {
	graph := result.extracted.Graph
	listImports := func(m *source.Module) (targets []*source.Module) {
		for _, imp := range m.Imports {
			if imp.Target != nil && imp.Edge && result.extracted.Files[imp.Target.Index].Reason == nil {
				targets = append(targets, imp.Target)
			}
		}
		return targets
	}
	useful := findReachable(graph, s.listChangedVerdicts(result.Snapshot, Fold), listImports)
	for path := range findReachable(graph, s.listChangedVerdicts(result.Snapshot, Run), listImports) {
		delete(useful, path)
	}
	return useful
}

// findReachable returns the paths of roots, and of the modules that listSuccessors leads to from them.
func findReachable(graph *source.Graph, roots []string, listSuccessors func(*source.Module) []*source.Module) map[string]bool {
	reached := map[string]bool{}
	for pending := slices.Clone(roots); len(pending) > 0; pending = pending[1:] {
		if m := graph.Find(pending[0]); m != nil && !reached[m.Path] {
			reached[m.Path] = true
			for _, next := range listSuccessors(m) {
				pending = append(pending, next.Path)
			}
		}
	}
	return reached
}
