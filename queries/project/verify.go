package project

import (
	"context"
	"errors"

	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/queries/project/internal/drift"
)

// A Verification is the result of Verify.
type Verification = drift.Report

// Verify runs every file in a new engine, and compares the values of each file that folds with what running gave.
func (s *Snapshot) Verify(ctx context.Context) (*Verification, error) {
	defer s.lock(ctx)()
	s, err := s.loadHost(ctx)
	if err != nil {
		return nil, err
	}
	s = s.selectRunnable()
	report := new(Verification)
	ran, err := s.extracted.RunIsolated(ctx, s.extracted.ListEntryFiles(func(string) bool { return true }))
	// A file that folds and yet throws has drifted. Any other failure leaves the question open.
	if _, thrown := errors.AsType[*engine.Exception](err); thrown {
		if located, ok := errors.AsType[*engine.Error](err); ok && s.File(located.Loading) != nil && !s.fileRuns(located.Loading) {
			report.Drifts = []drift.Drift{{File: located.Loading, Folded: "its exports", Ran: err.Error()}}
			return report, nil
		}
	}
	if err != nil {
		return nil, err
	}
	folded := s.extracted
	if s.Host != nil { // a Build may have named its entities
		if folded, err = folded.PrepareRun(&s.engineContext); err != nil {
			return nil, err
		}
	}
	for _, file := range folded.Files {
		if !s.fileRuns(file.Path) {
			report.Compare(file.Path, file.Exports, ran[file.Path])
		}
	}
	return report, ctx.Err()
}
