package lsp

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/ospath"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js/syntax"
	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/queries/project"
	"github.com/tsad-dl/tsad-dl/solver"
)

// A policyResult is the last outcome of applying the policies to a project.
type policyResult struct {
	// checkedSnapshot and checkedSources are the inputs.
	checkedSnapshot *project.Snapshot
	checkedSources  []solver.Source
	// findings are of checkedSnapshot. They are kept while that is the same and a policy has an error.
	findings  []queries.Finding
	policyErr error
}

// Policies take about as long as solving the whole project. In one of more than maxFilesWithoutDelay
// files they wait until edits have paused for policyDelay, so that they do not delay the other diagnostics.
const (
	maxFilesWithoutDelay = 500
	policyDelay          = 300 * time.Millisecond
)

// readSources prefers an open document to the disk. Each source is named by its real path.
func (s *server) readSources(paths []string) (sources []solver.Source, err error) {
	for _, name := range paths {
		source := solver.Source{Name: ospath.Real(name)}
		if d := s.findDocument(source.Name); d != nil {
			source.Text = strings.TrimPrefix(d.text, byteOrderMark)
		} else if source.Text, err = s.ReadText(name); err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	return sources, nil
}

// applyPolicies sees only the files that fold. An error that no open document shows is sent as a message, once.
func (s *server) applyPolicies(ctx context.Context, p *openProject) {
	if len(s.PolicyFiles) == 0 || p.snapshot == nil {
		return
	}
	if p.checkedSnapshot != nil && p.snapshot.FileCount > maxFilesWithoutDelay && !s.isIdle {
		s.idleTimeout = time.After(policyDelay)
		return
	}
	sources, err := s.readSources(slices.Concat(s.PolicyFiles, s.RuleFiles))
	if p.checkedSnapshot != p.snapshot {
		p.findings = nil
	} else if err == nil && slices.Equal(sources, p.checkedSources) {
		return
	}
	if err == nil {
		options := s.Check
		options.Policies, options.Shared, options.FoldedOnly = sources[:len(s.PolicyFiles)], sources[len(s.PolicyFiles):], true
		var result *project.CheckResult
		if result, err = p.snapshot.Check(ctx, options); err == nil {
			p.findings = result.Findings
		}
	}
	located, isLocated := errors.AsType[*solver.Error](err)
	isPublished := isLocated && s.findDocument(located.Pos.Source) != nil
	if err != nil && !isPublished && (p.policyErr == nil || p.policyErr.Error() != err.Error()) {
		s.sendNotification(ctx, protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: protocol.MessageTypeError, Message: "tsad-dl cannot apply the policies: " + err.Error()})
	}
	p.checkedSnapshot, p.checkedSources, p.policyErr = p.snapshot, sources, err
}

// listFindings returns the findings about the values that the file writes or exports.
func (p *openProject) listFindings(path string) (diagnostics []diagnostic.Diagnostic) {
	if len(p.findings) == 0 || p.checkedSnapshot.File(path) == nil {
		return nil
	}
	file := p.checkedSnapshot.File(path)
	for _, finding := range p.findings {
		d := finding.Diagnostic
		if finding.Subject != "" {
			d.Message = diagnostic.Sprintf("%s: %s", finding.Subject, d.Message)
		}
		if d.At.File != file.Path {
			if finding.File != file.Path {
				continue
			}
			d.Related = []diagnostic.Related{{At: d.At, Message: diagnostic.Text("the value is written here")}}
			d.At = diagnostic.Range{Position: diagnostic.Position{File: file.Path}}
			name := finding.Subject[:strings.IndexAny(finding.Subject+".", ".[")]
			if i := file.Module.FindExport(name); i >= 0 {
				d.At.Line, d.At.Column = file.Module.Position(file.Module.Exports[i].Node().Start())
			}
		}
		diagnostics = append(diagnostics, d)
	}
	return diagnostics
}

// diagnoseDatalog returns the first error in the text of d or, if it has none, in applying it as a policy.
func (s *server) diagnoseDatalog(ctx context.Context, d *document) []protocol.Diagnostic {
	text := strings.TrimPrefix(d.text, byteOrderMark)
	shared, _ := s.readSources(s.RuleFiles) // applyPolicies reports a file that cannot be read
	shared = slices.DeleteFunc(shared, func(source solver.Source) bool { return source.Name == d.realPath })
	errs := []error{queries.ValidateRules(ctx, solver.Source{Name: d.realPath, Text: text}, shared...)}
	for _, p := range s.projects {
		errs = append(errs, p.policyErr)
	}
	for _, err := range errs {
		if located, isLocated := errors.AsType[*solver.Error](err); isLocated && located.Pos.Source == d.realPath {
			// Datalog and the protocol count lines alike.
			mapping := newTextMapping(text, syntax.NewLines(specialCharacterMask.Replace(text)), d.buffer)
			at := diagnostic.Range{Position: diagnostic.Position{Line: located.Pos.Line, Column: located.Pos.Column}}
			return []protocol.Diagnostic{newDiagnostic(mapping.convertRange(at), diagnostic.Error, "", located.Message)}
		}
	}
	return nil
}
