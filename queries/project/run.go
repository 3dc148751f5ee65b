package project

import (
	"context"
	"errors"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract"
)

// ErrRefused says that the values of a refused file were needed, in the profile data-host.
var ErrRefused = errors.New("the profile data-host refuses a file, and runs none")

// loadHost returns the snapshot whose values are the host's real ones, if the host is installed.
func (s *Snapshot) loadHost(ctx context.Context) (*Snapshot, error) {
	if s.Host == nil || s.options.LoadInstalledHost || s.options.LoadHost && !s.extracted.HasUnknownConfig() {
		return s, nil
	}
	if s.withHost != nil {
		return s.withHost, nil
	}
	settings := s.newUnsolved(s.extracted)
	settings.options.LoadInstalledHost, settings.options.RunConfig = true, true
	var err error
	if s.extracted.HasUnknownConfig() { // which may discover other files
		s.withHost, err = settings.extractAndSolve(ctx, s.Dir, s.extracted.NewSourceCache(nil))
		return s.withHost, err
	}
	extracted, err := s.extracted.Refold(&s.engineContext, true)
	if err == nil {
		s.withHost, err = settings.solveWithHostFallback(ctx, extracted)
	}
	return s.withHost, err
}

// selectRunnable returns the snapshot to run. Code cannot run with envelopes in place of its
// host's values, so then it is the one that fails on the missing package.
func (s *Snapshot) selectRunnable() *Snapshot {
	if s.withMissingHost != nil && len(s.listFilesWithCodeToRun()) > 0 {
		return s.withMissingHost
	}
	return s
}

func (s *Snapshot) listFilesWithCodeToRun() []string {
	return slices.DeleteFunc(s.Running(), func(path string) bool { return s.File(path).TypesOnly })
}

func (s *Snapshot) fileRuns(path string) bool { return s.runs[s.extracted.Graph.Find(path).Index] }

// execute runs the files that must run, once.
func (s *Snapshot) execute() (_ *extract.Execution, err error) {
	if s.execution == nil && s.Profile == extract.DataHost && slices.Contains(s.runs, true) {
		return nil, ErrRefused
	} else if s.execution == nil {
		runnable := s.selectRunnable()
		s.execution, err = runnable.extracted.Run(&s.engineContext, runnable.fileRuns)
	}
	return s.execution, err
}
