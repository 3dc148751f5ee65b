package project

import (
	"context"
	"io/fs"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/rules"
	"github.com/tsad-dl/tsad-dl/solver"
)

// A Snapshot is a solved project at one moment. It is immutable and safe for concurrent use. Callers
// must not modify its fields, or what its methods return.
type Snapshot struct {
	// Dir is the project's real path in the file system.
	Dir       string
	Profile   extract.Profile
	Mode      extract.Mode
	FileCount int
	// Host is the description that was given or detected, or nil.
	Host *host.Description
	// MissingHostPackages are those that Options asked to load, and that are not installed. Unless
	// Options.LoadHost is set, their values are envelopes.
	MissingHostPackages []string
	// Parameters are the enum and boolean build parameters, which [Snapshot.SolveAllParams] varies.
	Parameters []string
	// Assumptions say, in sorted sentences, what is assumed about packages that were not loaded.
	Assumptions []string
	// Counters are those of F-Obs-Counters.
	Counters extract.Counters

	*session
	fsys fs.FS
	// options are as they were given, apart from the caches.
	options    Options
	addedRules []solver.Source
	extracted  *extract.Project
	// runs has the final verdicts, by the index of the file.
	runs []bool
	// withMissingHost is the attempt to load the host, if that found a package missing.
	withMissingHost *Snapshot

	// These are computed on demand, under the session's lock.
	verdicts  *rules.Verdicts
	values    *valueRelations
	explainer *queries.Explainer
	whatIf    *queries.WhatIf
	sites     []*extract.EditSite
	withHost  *Snapshot
	execution *extract.Execution
	// serialized is the extraction that a serializer last used.
	serialized *extract.Project
}

// Open reads the project in the directory dir of fsys, and solves it. Imports and configs may lie
// above dir. A file that cannot fold, or cannot be parsed, is a verdict and not an error.
//
// ctx covers this call only. The snapshot keeps fsys, from which it reads packages when code runs.
func Open(ctx context.Context, fsys fs.FS, dir string, options Options) (*Snapshot, error) {
	if options.EngineCache == nil {
		options.EngineCache = new(engine.Cache)
	}
	s := &Snapshot{session: &session{}, fsys: fsys, options: options}
	s.options.SourceCache = nil // which would keep the first texts alive
	defer s.lock(ctx)()
	return checkParams(s.extractAndSolve(ctx, dir, options.SourceCache))
}

// checkParams returns an error for a build parameter that was supplied, and that nothing declares or can read.
func checkParams(s *Snapshot, err error) (*Snapshot, error) {
	if err == nil && !s.options.IgnoreUndeclaredParams {
		err = s.extracted.CheckParams()
	}
	if err != nil {
		return nil, err
	}
	return s, nil
}

// extractAndSolve returns a snapshot with the settings of s, of what is in its file system now.
func (s *Snapshot) extractAndSolve(ctx context.Context, dir string, cache *source.Cache) (*Snapshot, error) {
	options := s.options
	options.SourceCache = cache
	options.LoadHost = options.LoadHost || options.LoadInstalledHost
	extracted, err := extract.Extract(&s.engineContext, s.fsys, dir, options)
	if err != nil {
		return nil, err
	}
	return s.solveWithHostFallback(ctx, extracted)
}

// solveWithHostFallback solves extracted or, if its host is not installed and need not be, the
// project with that host described.
func (s *Snapshot) solveWithHostFallback(ctx context.Context, extracted *extract.Project) (*Snapshot, error) {
	loaded, err := s.solve(ctx, extracted)
	if err != nil {
		return nil, err
	}
	if loaded.MissingHostPackages = extracted.MissingHostPackages(); s.options.LoadHost || len(loaded.MissingHostPackages) == 0 {
		return loaded, nil
	}
	if extracted, err = extracted.Refold(&s.engineContext, false); err != nil {
		return nil, err
	}
	described, err := s.solve(ctx, extracted)
	if err != nil {
		return nil, err
	}
	described.withMissingHost, described.MissingHostPackages = loaded, loaded.MissingHostPackages
	return described, nil
}

// newUnsolved returns an unsolved snapshot of extracted, with the settings of s.
func (s *Snapshot) newUnsolved(extracted *extract.Project) *Snapshot {
	next := &Snapshot{
		Dir: extracted.Graph.Dir, Profile: extracted.Profile, Mode: extracted.Mode, FileCount: len(extracted.Files), Host: extracted.Host,
		MissingHostPackages: s.MissingHostPackages, Assumptions: extracted.Assumptions, Counters: extracted.Counters,
		session: s.session, fsys: s.fsys, options: s.options, addedRules: s.addedRules, extracted: extracted,
	}
	for _, domain := range extracted.ListParamDomains() {
		next.Parameters = append(next.Parameters, domain.Name)
	}
	return next
}

func (s *Snapshot) solve(ctx context.Context, extracted *extract.Project) (*Snapshot, error) {
	next := s.newUnsolved(extracted)
	if _, err := next.getVerdicts(ctx); err != nil {
		return nil, err
	}
	next.copyVerdicts()
	return next, nil
}

func (s *Snapshot) getVerdicts(ctx context.Context) (*rules.Verdicts, error) {
	if s.verdicts != nil {
		return s.verdicts, nil
	}
	base, err := rules.Solve(ctx, s.extracted.Facts())
	if err != nil {
		return nil, err
	}
	s.values = newFoldedValueRelations(s.extracted, base)
	s.verdicts, err = s.values.extend(ctx, base, s.addedRules)
	return s.verdicts, err
}

// copyVerdicts lets File answer without the lock.
func (s *Snapshot) copyVerdicts() {
	s.runs = make([]bool, len(s.extracted.Files))
	for i, file := range s.extracted.Files {
		s.runs[i] = s.verdicts.Runs(file.Path)
	}
}

// WithRules returns the snapshot with more Datalog rules. They may define relations for
// [Snapshot.Query], or add clauses that change verdicts.
func (s *Snapshot) WithRules(ctx context.Context, sources ...solver.Source) (*Snapshot, error) {
	if len(sources) == 0 {
		return s, nil
	}
	defer s.lock(ctx)()
	verdicts, err := s.getVerdicts(ctx)
	if err != nil {
		return nil, err
	}
	next := s.newUnsolved(s.extracted)
	next.addedRules, next.values, next.withMissingHost = slices.Concat(s.addedRules, sources), s.values, s.withMissingHost
	if next.verdicts, err = s.values.extend(ctx, verdicts, sources); err != nil {
		return nil, err
	}
	next.copyVerdicts()
	return next, nil
}

// InputFiles returns, sorted, the files that have been read so far, relative to the project.
// A source.Recorder also has the paths that were only probed.
func (s *Snapshot) InputFiles() []string {
	defer s.lock(context.Background())()
	files := s.extracted.InputFiles()
	if s.execution != nil {
		files = append(files, s.execution.Project.InputFiles()...)
	}
	if s.serialized != nil {
		files = append(files, s.serialized.InputFiles()...)
	}
	slices.Sort(files)
	return slices.Compact(files)
}
