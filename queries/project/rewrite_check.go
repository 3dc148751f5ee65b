package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/queries/project/internal/drift"
)

// maxRunCount bounds the attempts to run the files, each without those that failed in the last.
const maxRunCount = 16

// compareRuns fails unless changedPaths and their importers have the same values in after as they have when they run in s.
func (s *Snapshot) compareRuns(ctx context.Context, after *Snapshot, changedPaths []string) (unchecked map[string]error, err error) {
	graph, importers := s.extracted.Graph, map[*source.Module][]*source.Module{}
	for _, m := range graph.Modules {
		for _, imp := range m.Imports {
			if imp.Target != nil && !imp.Erased {
				importers[imp.Target] = append(importers[imp.Target], m)
			}
		}
	}
	listImporters := func(m *source.Module) []*source.Module { return importers[m] }
	paths := slices.Sorted(maps.Keys(findReachable(graph, changedPaths, listImporters)))
	unchecked = map[string]error{}
	markUnchecked := func(paths []string, reason error) map[string]error {
		for _, path := range paths {
			unchecked[path] = reason
		}
		return unchecked
	}
	if s.Profile == extract.DataHost {
		return markUnchecked(paths, errors.New("the profile data-host runs no file")), nil
	}
	before, err := s.loadHost(ctx)
	if err != nil {
		return markUnchecked(paths, err), ctx.Err()
	}
	before = before.selectRunnable()
	var expected map[string]*js.Object
	for runCount := 1; len(paths) > 0; runCount++ {
		if expected, err = before.extracted.RunIsolated(ctx, paths); err == nil || ctx.Err() != nil {
			break
		}
		var failing map[string]bool
		if located, ok := errors.AsType[*engine.Error](err); ok && runCount < maxRunCount {
			failing = findReachable(graph, []string{cmp.Or(located.Loading, located.Path)}, listImporters)
		}
		remaining := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return failing[path] })
		if len(remaining) == len(paths) {
			return markUnchecked(paths, err), nil
		}
		markUnchecked(slices.DeleteFunc(paths, func(path string) bool { return !failing[path] }), err)
		paths = remaining
	}
	if len(paths) == 0 || ctx.Err() != nil {
		return unchecked, ctx.Err()
	}
	return unchecked, after.compareExports(ctx, paths, expected)
}

// compareExports fails unless the files with the paths fold or run to the expected exports.
func (s *Snapshot) compareExports(ctx context.Context, paths []string, expected map[string]*js.Object) error {
	s, err := s.loadHost(ctx)
	if err != nil {
		return err
	}
	actual, err := s.selectRunnable().extracted.RunIsolated(ctx, paths)
	if err != nil {
		return fmt.Errorf("the rewritten project fails: %w", err)
	}
	var report drift.Report
	for _, path := range paths {
		if file := s.File(path); file != nil && !file.Runs() {
			actual[path] = file.Exports
		}
		if actual[path] != nil && expected[path] != nil {
			report.Compare(path, actual[path], expected[path])
		}
	}
	if len(report.Drifts) > 0 {
		d := report.Drifts[0]
		return fmt.Errorf("the rewrites would change %s in %s from %s to %s", d.Path, d.File, d.Ran, d.Folded)
	}
	return nil
}
