package project

import (
	"context"
	"fmt"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js/syntax"
	"github.com/tsad-dl/tsad-dl/queries"
)

// maxRelatedSteps bounds the related locations of one diagnostic, apart from the root cause.
const maxRelatedSteps = 24

// Diagnose returns what an editor shows in the file with the path: each blocker, and each import that
// carries taint, with the chain to its root cause as related locations. A file that folds has none.
func (s *Snapshot) Diagnose(ctx context.Context, path string) ([]diagnostic.Diagnostic, error) {
	file := s.File(path)
	if file == nil {
		return nil, newUnknownFileError(path)
	} else if !file.Runs() {
		return nil, nil
	}
	defer s.lock(ctx)()
	d := diagnoser{Snapshot: s, file: file, ctx: ctx}
	defer func() {
		if d.explainer != nil {
			d.explainer.UseFileFacts(nil)
		}
	}()
	if d.steps = d.listSteps(path); d.err != nil {
		return nil, d.err
	}
	if len(file.Diagnostics) == 0 {
		d.diagnostics = s.completeBlockers(d.explainer.Blockers(path))
	} else if !file.TypesOnly {
		d.diagnostics = slices.Clone(file.Diagnostics)
	}
	if !d.addImports() && d.steps[0].Edge != "" {
		d.addFirstStep()
	}
	return d.diagnostics, d.err
}

// A diagnoser collects the diagnostics of one file that runs. steps are its chain to a root cause.
type diagnoser struct {
	*Snapshot
	ctx         context.Context
	file        *File
	steps       []queries.Step
	diagnostics []diagnostic.Diagnostic
	// explainer is nil until a chain needs it, since it proves every verdict of the project.
	explainer *queries.Explainer
	err       error
}

// listSteps returns the chain of a file that runs. That of a file with a blocker is its first blocker.
func (d *diagnoser) listSteps(path string) []queries.Step {
	if blockers := d.extracted.File(path).Blockers; len(blockers) > 0 {
		return []queries.Step{{File: path, Diagnostic: blockers[0]}}
	}
	if d.explainer == nil {
		if d.explainer, d.err = d.getExplainer(d.ctx); d.err != nil {
			d.explainer = nil
			return nil
		}
		d.explainer.UseFileFacts(d.extracted.FileFacts(d.values.db))
	}
	return d.completeSteps(d.explainer.WhyAbridged(path, maxRelatedSteps)...)
}

// addImports reports whether one of the imports is the edge of the file's first step.
func (d *diagnoser) addImports() (hasFirstStep bool) {
	m, first := d.file.Module, d.steps[0]
	used, held := d.extracted.ListEdgeTargets(m)
	for _, imp := range m.Imports {
		if !imp.Edge || imp.Target == m || !d.runs[imp.Target.Index] {
			continue
		}
		target, at := imp.Target.Path, locateNode(m, imp.Node())
		targetFoldsAlone := d.extracted.Files[imp.Target.Index].Reason == nil
		if first.Next == target && first.Edge != queries.Import {
			hasFirstStep = true
			d.addDiagnostic(first.Rule, diagnostic.Warning, at, d.describeFirstStep(), d.steps)
			continue
		}
		var targetSteps []queries.Step
		if held[imp.Target] || used[imp.Target] && !targetFoldsAlone {
			targetSteps = d.listSteps(target)
		}
		// A chain that leads back here does not explain this file.
		isIndependent := !slices.ContainsFunc(targetSteps, func(step queries.Step) bool { return step.File == m.Path })
		switch {
		case used[imp.Target] && !targetFoldsAlone:
			d.addDiagnostic("F-Import", diagnostic.Warning, at, fmt.Sprintf("this file uses a value from %s, which cannot fold", target), targetSteps)
		case d.Profile == extract.DataHost:
		case held[imp.Target] && isIndependent:
			d.addDiagnostic("F-Succ", diagnostic.Warning, at, fmt.Sprintf("this file holds an object from %s, which runs", target), targetSteps)
		case targetFoldsAlone:
			d.addDiagnostic("F-Succ", diagnostic.Info, at, fmt.Sprintf("%s could fold on its own, but this file runs and imports it", target), d.steps)
		}
	}
	return hasFirstStep
}

// addFirstStep covers an edge that no import of the file shows, such as its being imported.
func (d *diagnoser) addFirstStep() {
	m, first := d.file.Module, d.steps[0]
	at := first.At
	if at.File != m.Path || at.Line == 0 {
		at = diagnostic.Range{Position: diagnostic.Position{File: m.Path}}
		if len(m.Exports) > 0 {
			at = locateNode(m, m.Exports[0].Node())
		}
	}
	d.addDiagnostic(first.Rule, diagnostic.Warning, at, d.describeFirstStep(), d.steps)
}

func (d *diagnoser) describeFirstStep() string {
	switch first := d.steps[0]; first.Edge {
	case queries.Import:
		return fmt.Sprintf("this file could fold on its own, but %s runs and imports it", first.Next)
	case queries.Capture, queries.Leak:
		return fmt.Sprintf("this file %s, and that file runs", first.Message.Text)
	case queries.Needs:
		return "this file " + first.Message.Text
	default:
		return first.Message.Text
	}
}

func (d *diagnoser) addDiagnostic(rule string, severity diagnostic.Severity, at diagnostic.Range, message string, chain []queries.Step) {
	related := make([]diagnostic.Related, len(chain))
	for i, step := range chain {
		related[i] = diagnostic.Related{At: step.At, Message: step.Message}
		if step.Edge == "" {
			related[i].Message = diagnostic.Sprintf("the root cause: %s", step.Message)
		}
	}
	d.diagnostics = append(d.diagnostics, diagnostic.Diagnostic{Rule: rule, Severity: severity, At: at, Message: diagnostic.Text(message), Related: related})
}

func locateNode(m *source.Module, n syntax.Node) diagnostic.Range {
	return locateSpan(m, n.Start(), n.End())
}

func locateSpan(m *source.Module, start, end int) (at diagnostic.Range) {
	at.File = m.Path
	at.Line, at.Column = m.Position(start)
	at.EndLine, at.EndColumn = m.Position(end)
	return at
}
