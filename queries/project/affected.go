package project

import (
	"context"
	"fmt"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries/internal/closure"
)

// Affected returns, sorted, the files whose values or verdicts may depend on the changed files or
// directories. Their paths are relative to the project, and "." stands for everything. It builds
// the project if the answer depends on what packages or running code load.
//
// before is the project before the change, whose files are among the results too. If it is nil, the
// result lacks a file that only a removed import or write reached.
func (s *Snapshot) Affected(ctx context.Context, before *Snapshot, changedPaths []string) ([]string, error) {
	files, err := s.listAffected(ctx, changedPaths)
	if err != nil || before == nil {
		return files, err
	}
	earlierFiles := before.listPaths()
	if len(files) < s.FileCount { // else before can add only the files that have left the build
		if earlierFiles, err = before.listAffected(ctx, changedPaths); err != nil {
			return nil, fmt.Errorf("%w: %w", ErrBefore, err)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(append(files, earlierFiles...)))), nil
}

// listAffected is Affected for one side of the change.
func (s *Snapshot) listAffected(ctx context.Context, changedPaths []string) ([]string, error) {
	defer s.lock(ctx)()
	db, err := s.extracted.ChangeFacts(ctx, changedPaths, func() (*extract.Project, []source.Input) { return s.traceRun(ctx) })
	if err != nil {
		return nil, err
	}
	return closure.FindAffected(ctx, db)
}

func (s *Snapshot) traceRun(ctx context.Context) (*extract.Project, []source.Input) {
	recorder, options := source.NewRecorder(s.fsys), s.options
	options.LoadHost, options.Console, options.EngineCache = true, nil, nil
	options.RunConfig = true
	traced, err := Open(ctx, recorder, s.Dir, options)
	if err == nil && s.Profile != extract.DataHost {
		defer traced.lock(ctx)()
		_, err = traced.execute()
	}
	if err != nil {
		return nil, recorder.Inputs()
	}
	return traced.extracted, recorder.Inputs()
}

// listAffectedByImports is Affected for modules. It returns nil if running code may share state in other ways.
func (s *Snapshot) listAffectedByImports(ctx context.Context, paths []string) ([]string, error) {
	if s.Profile == extract.DataHost || !s.extracted.SharesStateOnlyByImports(s.fileRuns) {
		return nil, nil
	}
	db, err := s.extracted.ChangeFacts(ctx, paths, nil)
	if err != nil {
		return nil, err
	}
	db.SetPhase(nil) // it would find writes to built-ins and to packages, and there are none
	affected, err := closure.FindAffected(ctx, db)
	return append([]string{}, affected...), err
}

// evaluateFiles returns the exports of at least the files in selected, which is sorted and closed
// under listAffectedByImports. nil selects every file.
func (s *Snapshot) evaluateFiles(selected []string) (map[string]*js.Object, error) {
	if selected == nil || s.execution != nil {
		e, err := s.execute()
		if err != nil {
			return nil, err
		}
		return e.Exports, nil
	}
	return s.extracted.RunIsolated(&s.engineContext, s.extracted.ListEntryFiles(func(path string) bool {
		_, isSelected := slices.BinarySearch(selected, path)
		return isSelected && s.fileRuns(path)
	}))
}
