package project

import (
	"context"
	"maps"
	"slices"

	"github.com/tsad-dl/tsad-dl/queries"
)

// A FixPlan says which root causes to fix, and in what order.
type FixPlan struct {
	// Causes are ranked by the number of files that fixing each alone frees, and Freed has those files, sorted.
	Causes []queries.Cause
	Freed  map[string][]string
	// Stages order all causes, since some fixes free a file only together.
	Stages []queries.Stage
	// Edits has each site once, however many files it blocks.
	Edits []Edit
	// MustRun has the causes that a site without an equivalent in the subset blocks. Their stages come last.
	MustRun map[string]bool
	// TypesOnly has the files that run only because they export no value, and that need no fix.
	TypesOnly []string
}

// PlanFixes ranks the root causes by what fixing them frees.
func (s *Snapshot) PlanFixes(ctx context.Context) (*FixPlan, error) {
	defer s.lock(ctx)()
	whatIf, err := s.getWhatIf(ctx)
	if err != nil {
		return nil, err
	}
	plan := &FixPlan{Causes: whatIf.Causes(), Freed: map[string][]string{}, Edits: s.listEdits(""), MustRun: map[string]bool{}, TypesOnly: whatIf.TypesOnly()}
	for _, cause := range plan.Causes {
		plan.Freed[cause.File] = whatIf.Freed(cause.File)
		for _, blocker := range s.completeBlockers(cause.Blockers) {
			if blocker.At.EndLine == 0 || s.File(cause.File) != nil && s.File(cause.File).TypesOnly { // it is known only from facts, and has no site yet
				plan.Edits = append(plan.Edits, Edit{Diagnostic: blocker, Blocks: []string{cause.File}})
			}
		}
	}
	for _, edit := range plan.Edits {
		for _, path := range edit.Blocks {
			if edit.MustRun() {
				plan.MustRun[path] = true
			}
		}
	}
	plan.Stages = whatIf.Plan(slices.Collect(maps.Keys(plan.MustRun))...)
	return plan, nil
}

func (s *Snapshot) getWhatIf(ctx context.Context) (*queries.WhatIf, error) {
	verdicts, err := s.getVerdicts(ctx)
	if err == nil && s.whatIf == nil {
		s.whatIf, err = queries.NewWhatIf(ctx, verdicts)
	}
	return s.whatIf, err
}
