package project

import (
	"context"

	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/queries"
)

// An Explainer has the proof of every verdict of a snapshot, for callers that explain many files.
// It is safe for concurrent use.
type Explainer struct {
	snapshot   *Snapshot
	proofs     *queries.Explainer
	locateEdge func(from, to, kind string) diagnostic.Position
}

// Explain proves every verdict, in time linear in the edges between the files that run.
func (s *Snapshot) Explain(ctx context.Context) (*Explainer, error) {
	defer s.lock(ctx)()
	proofs, err := s.getExplainer(ctx)
	return &Explainer{s, proofs, s.extracted.NewEdgeLocator()}, err
}

func (e *Explainer) lock() (unlock func()) {
	e.snapshot.mu.Lock()
	return e.snapshot.mu.Unlock
}

// FirstStep returns the first step from a file to its root cause, in constant time.
func (e *Explainer) FirstStep(path string) (step queries.Step, runs bool) {
	defer e.lock()()
	switch step, runs = e.proofs.FirstStep(path); step.Edge {
	case queries.Import:
		step.At.Position = e.locateEdge(step.Next, step.File, string(step.Edge))
	case queries.Capture, queries.Leak:
		step.At.Position = e.locateEdge(step.File, step.Next, string(step.Edge))
	}
	return e.snapshot.completeSteps(step)[0], runs
}

// RootCause returns the file at the end of the chain, in constant time, or "" if the file folds.
func (e *Explainer) RootCause(path string) string {
	defer e.lock()()
	return e.proofs.RootCause(path)
}

// Blockers returns the causes in a file's own source. Besides File.Diagnostics, these may be a
// write that makes another file's fold stale, or a row of an added rule.
func (e *Explainer) Blockers(path string) []diagnostic.Diagnostic {
	defer e.lock()()
	return e.snapshot.completeBlockers(e.proofs.Blockers(path))
}

// Forest returns the chains of all files at once, with shared tails.
func (e *Explainer) Forest() queries.Forest {
	defer e.lock()()
	forest := e.proofs.Forest()
	e.snapshot.completeSteps(forest.Steps...)
	return forest
}

// Diagnostics returns why a file runs: File.Diagnostics or, if there are none, the edge that
// reaches the file, with the root cause as a related location.
func (e *Explainer) Diagnostics(path string) []diagnostic.Diagnostic {
	if file := e.snapshot.File(path); file == nil || !file.Runs() {
		return nil
	} else if len(file.Diagnostics) > 0 {
		return file.Diagnostics
	}
	root, _ := e.FirstStep(e.RootCause(path))
	step, _ := e.FirstStep(path)
	step.Related = []diagnostic.Related{{At: root.At, Message: diagnostic.Sprintf("the root cause: %s", root.Message)}}
	return []diagnostic.Diagnostic{step.Diagnostic}
}

// completeBlockers replaces each blocker that was read from facts, which have neither the end of a range,
// nor quotes, nor text edits, with extraction's own. It takes linear time if both are in the same order.
func (s *Snapshot) completeBlockers(blockers []diagnostic.Diagnostic) []diagnostic.Diagnostic {
	start := 0
	for i, d := range blockers {
		if len(d.Message.Quotes) == 0 { // nothing says which of its parts are source
			blockers[i].Message = diagnostic.Source(d.Message.Text)
		}
		file := s.extracted.File(d.At.File)
		for offset := 0; file != nil && offset < len(file.Blockers); offset++ {
			index := (start + offset) % len(file.Blockers)
			if own := &file.Blockers[index]; own.At.Position == d.At.Position && own.Rule == d.Rule && own.Message.Text == d.Message.Text {
				blockers[i], start = *own, index
				break
			}
		}
	}
	return blockers
}

// completeSteps applies completeBlockers to the root causes among steps.
func (s *Snapshot) completeSteps(steps ...queries.Step) []queries.Step {
	for i, step := range steps {
		if step.Edge == "" && step.File != "" {
			steps[i].Diagnostic = s.completeBlockers([]diagnostic.Diagnostic{step.Diagnostic})[0]
		}
	}
	return steps
}
