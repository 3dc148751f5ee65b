package project

import (
	"context"
	"fmt"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/queries"
)

// An Explanation says why one file runs, or why it folds.
type Explanation struct {
	File *File
	// Neighbors and Provenance are set for a file that folds, and all the other fields for one that runs.
	Neighbors queries.TaintNeighbors
	// Provenance says who wrote each export, and each part whose origin is not its parent's (F-Obs-Provenance). It needs Options.Trace.
	Provenance []extract.Origin
	// Steps are the shortest chain from the file to a root cause.
	Steps []queries.Step
	// RootCause is the file at the end of Steps, and FreesFile says that fixing it alone makes File fold.
	RootCause queries.Cause
	FreesFile bool
	// NeedsNoFix says that the root cause holds only types, and makes no code run.
	NeedsNoFix bool
	// Causes has every root cause that makes the file run, sorted.
	Causes []string
}

// Why explains the verdict of the file with the path.
func (s *Snapshot) Why(ctx context.Context, path string) (*Explanation, error) {
	explanation := &Explanation{File: s.File(path)}
	if explanation.File == nil {
		return nil, newUnknownFileError(path)
	}
	defer s.lock(ctx)()
	explainer, err := s.getExplainer(ctx)
	if err != nil {
		return nil, err
	}
	if !explanation.File.Runs() {
		explanation.Neighbors, explanation.Provenance = explainer.TaintNeighbors(path), s.extracted.Provenance(s.extracted.File(path))
		return explanation, nil
	}
	explainer.UseFileFacts(s.extracted.FileFacts(s.values.db))
	explanation.Steps = s.completeSteps(explainer.Why(path)...)
	explainer.UseFileFacts(nil)
	whatIf, err := s.getWhatIf(ctx)
	if err != nil {
		return nil, err
	}
	root := explanation.Steps[len(explanation.Steps)-1].File
	explanation.RootCause = whatIf.Cause(root)
	s.completeBlockers(explanation.RootCause.Blockers)
	explanation.FreesFile, explanation.NeedsNoFix = slices.Contains(whatIf.Freed(root), path), slices.Contains(whatIf.TypesOnly(), root)
	explanation.Causes, err = whatIf.CausesOf(ctx, path)
	return explanation, err
}

func newUnknownFileError(path string) error { return fmt.Errorf("no file %s in the build", path) }

func (s *Snapshot) getExplainer(ctx context.Context) (*queries.Explainer, error) {
	verdicts, err := s.getVerdicts(ctx)
	if err != nil || s.explainer != nil {
		return s.explainer, err
	}
	explainer, err := queries.Explain(ctx, verdicts)
	if err == nil {
		s.explainer = explainer
	}
	return explainer, err
}
