package extract

import (
	"context"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/internal/effects"
	"github.com/tsad-dl/tsad-dl/extract/internal/fold"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
)

// computeTentativeVerdicts gives each file its tentative verdict (F-Total). It does not change p.build.
func (p *Project) computeTentativeVerdicts(ctx context.Context) error {
	findings, err := p.effects.CheckLoading(ctx, p.listFoldable(), p.loader.engine, false)
	if err != nil {
		return err
	}
	files := make([]File, len(p.Graph.Modules))
	p.Files = make([]*File, len(files))
	for i, m := range p.Graph.Modules {
		files[i] = File{Path: m.Path, Text: m.Text}
		p.Files[i] = &files[i]
	}
	// In load order a file comes after those that it uses. The findings are in that order too.
	for _, m := range p.Graph.LoadOrder {
		failures := slices.Clip(p.build.Results[m.Index].Failures)
		for ; len(findings) > 0 && findings[0].Module == m; findings = findings[1:] {
			failures, files[m.Index].throws = appendFinding(failures, findings[0], len(p.build.Results[m.Index].Failures)), true
		}
		p.computeTentativeVerdict(m, failures)
	}
	return nil
}

// listFoldable returns the modules that J2 alone lets fold.
func (p *Project) listFoldable() (foldable []*source.Module) {
	isBlocked := make([]bool, len(p.Graph.Modules))
	for _, m := range p.Graph.LoadOrder {
		result := p.build.Results[m.Index]
		isBlocked[m.Index] = len(result.Failures) > 0 || slices.ContainsFunc(result.Uses, func(use fold.Use) bool { return isBlocked[use.Target().Index] })
		if !isBlocked[m.Index] {
			foldable = append(foldable, m)
		}
	}
	return foldable
}

// appendFinding appends a finding of the effect analysis, unless one of the first foldCount failures, the fold's, is at the same code.
func appendFinding(failures []*fold.Failure, finding effects.Finding, foldCount int) []*fold.Failure {
	span := fold.NewSpan(finding.Node.Start(), finding.Node.End())
	if slices.ContainsFunc(failures[:foldCount], func(f *fold.Failure) bool { return f.End > f.Start && f.Start >= span.Start && f.End <= span.End }) {
		return failures
	}
	return append(failures, &fold.Failure{Span: span, Rule: finding.Rule, Message: finding.Message, Hint: finding.Hint})
}

func (p *Project) computeTentativeVerdict(m *source.Module, failures []*fold.Failure) {
	file, result := p.Files[m.Index], p.build.Results[m.Index]
	file.throws, file.failures = file.throws || m.LoadError != nil, failures
	first := max(0, slices.IndexFunc(failures, func(f *fold.Failure) bool { return !f.IsExtensionRule() }))
	for i, f := range failures {
		file.throws = file.throws || f.Rule == fold.XThrows
		file.Blockers = append(file.Blockers, toBlocker(m, f))
		if i == first {
			file.Blockers = slices.Insert(file.Blockers[:i], 0, file.Blockers[i])
			file.setReason(m, *f)
		}
	}
	// F-Reason: the first cause in the order of the specification.
	for _, use := range result.Uses {
		if p.Files[use.Target().Index].Reason == nil {
			continue
		}
		if file.Reason == nil || use.After <= first || failures[first].IsExtensionRule() {
			file.setReason(m, *newImportFailure(m, use))
		}
		break
	}
	if file.Reason == nil {
		file.Exports = result.Exports
	}
}

// setReason is F-Reason, which names the declarator.
func (f *File) setReason(m *source.Module, failure fold.Failure) {
	if f.Declarator = failure.Declarator; f.Declarator != "" {
		failure.Message = diagnostic.Sprintf("in the export `%s`: %s", f.Declarator, failure.Message)
	}
	f.Reason = new(toBlocker(m, &failure))
}

// newImportFailure is the failure of a reference to an import that F-Import does not resolve.
func newImportFailure(m *source.Module, use fold.Use) *fold.Failure {
	what := "`" + use.Name() + "`"
	if use.Name() == "*" {
		what = "the namespace"
	}
	f := &fold.Failure{Span: use.Span, Declarator: use.Declarator(), Rule: "F-Import", Message: diagnostic.Sprintf("it uses %s from %s, which does not fold", what, use.Target().Path)}
	if m.Cycle != 0 && m.Cycle == use.Target().Cycle {
		f.Rule, f.Message = "F-Cycle", diagnostic.Sprintf("%s, and is in a cycle of imports with it", f.Message)
	}
	return f
}

func toBlocker(m *source.Module, f *fold.Failure) diagnostic.Diagnostic {
	d := diagnostic.Diagnostic{Rule: f.Rule, Severity: diagnostic.Warning, At: f.Locate(m), Message: f.Message, Fixes: diagnostic.ManualFix(f.Hint)}
	if cause, in := f.FindCause(); cause != nil {
		d.Related = []diagnostic.Related{{At: cause.Locate(in), Message: cause.Message}}
	}
	return d
}
