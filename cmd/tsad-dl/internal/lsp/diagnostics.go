package lsp

import (
	"cmp"
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// refreshDiagnostics updates the projects, and publishes the diagnostics that have changed.
func (s *server) refreshDiagnostics(ctx context.Context) {
	if !s.isStale || s.isShutDown {
		return
	}
	var documents []*document
	isInUse := map[*openProject]bool{}
	for _, key := range slices.Sorted(maps.Keys(s.documents)) {
		d := s.documents[key]
		if documents = append(documents, d); d.isDatalog() {
			continue
		}
		if d.isEdited {
			s.logError(ctx, s.applyEdit(d))
		}
		if slices.Contains(strings.Split(source.FSPath(d.realPath), "/"), "node_modules") {
			continue
		}
		var err error
		d.project, err = s.getProject(ctx, d)
		s.logError(ctx, err)
		isInUse[d.project] = true
	}
	for realPath, p := range s.projects {
		if !isInUse[p] {
			p.stopWatching()
			delete(s.projects, realPath)
			continue
		}
		p.err = p.updateSnapshot(ctx, s.Project)
		s.applyPolicies(ctx, p)
	}
	s.isStale = false
	for _, d := range documents {
		diagnostics, err := s.diagnoseDocument(ctx, d)
		s.logError(ctx, err)
		if diagnostics == nil {
			diagnostics = []protocol.Diagnostic{}
		}
		if !reflect.DeepEqual(diagnostics, d.published) {
			d.published = diagnostics
			s.sendNotification(ctx, protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{
				URI: d.uri, Version: protocol.NewOptional(d.version), Diagnostics: diagnostics,
			})
		}
	}
}

func (s *server) diagnoseDocument(ctx context.Context, d *document) (diagnostics []protocol.Diagnostic, err error) {
	defer recoverAsError(&err)
	if d.isDatalog() {
		return s.diagnoseDatalog(ctx, d), nil
	}
	p := d.project
	file := d.findFile()
	if p != nil && p.err != nil && (file != nil || source.IsDiscovered(d.osPath)) {
		diagnostics = append(diagnostics, newDiagnostic(protocol.Range{}, diagnostic.Error, "", p.err.Error()))
	}
	if file == nil {
		return diagnostics, nil
	}
	if m := d.unparsed; m != nil {
		rule := "X-Syntax"
		if m.LoadError.Cause == syntax.TooLarge {
			rule = "X-Limit"
		}
		at := newTextMapping(m.Text, m.Lines(), d.buffer).convertOffsets(m.LoadError.Start, m.LoadError.End)
		diagnostics = append(diagnostics, newDiagnostic(at, diagnostic.Error, rule, m.LoadError.Message))
	}
	found, err := p.snapshot.Diagnose(ctx, file.Path)
	return slices.Concat(diagnostics,
		s.newConverter(p, p.snapshot).convertDiagnostics(found),
		s.newConverter(p, p.checkedSnapshot).convertDiagnostics(p.listFindings(file.Path)),
	), err
}

var protocolSeverities = map[diagnostic.Severity]protocol.DiagnosticSeverity{
	diagnostic.Error: protocol.DiagnosticSeverityError, diagnostic.Info: protocol.DiagnosticSeverityInformation,
}

func newDiagnostic(at protocol.Range, severity diagnostic.Severity, rule, message string) protocol.Diagnostic {
	d := protocol.Diagnostic{Range: at, Source: protocol.NewOptional(serverName), Message: protocol.String(message)}
	d.Severity = cmp.Or(protocolSeverities[severity], protocol.DiagnosticSeverityWarning)
	if rule != "" {
		d.Code = protocol.String(rule)
	}
	return d
}
