package lsp

import (
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// A converter turns positions in one snapshot into the client's.
type converter struct {
	server   *server
	project  *openProject
	snapshot *project.Snapshot
	files    map[string]*clientFile
}

// A clientFile is a file of the build as the client knows it. document is nil unless it is open.
type clientFile struct {
	*textMapping
	uri      uri.URI
	document *document
}

func (s *server) newConverter(p *openProject, snapshot *project.Snapshot) *converter {
	return &converter{s, p, snapshot, map[string]*clientFile{}}
}

// getFile returns nil if the build has no file with the path.
func (c *converter) getFile(path string) *clientFile {
	if file := c.snapshot.File(path); c.files[path] == nil && file != nil {
		m := file.Module
		if d := c.server.findDocument(c.project.getRealPath(m)); d != nil {
			c.files[path] = &clientFile{newTextMapping(m.Text, m.Lines(), d.buffer), d.uri, d}
		} else {
			c.files[path] = &clientFile{newTextMapping(m.Text, m.Lines(), newBuffer(m.Text)), uri.File(c.project.getOSPath(m)), nil}
		}
	}
	return c.files[path]
}

func (c *converter) convertLocation(at diagnostic.Range) (location protocol.Location, found bool) {
	file := c.getFile(at.File)
	if file == nil {
		return location, false
	}
	return protocol.Location{URI: file.uri, Range: file.convertRange(at)}, true
}

func (c *converter) convertDiagnostics(diagnostics []diagnostic.Diagnostic) (converted []protocol.Diagnostic) {
	for _, d := range diagnostics {
		converted = append(converted, c.convertDiagnostic(d))
	}
	return converted
}

func (c *converter) convertDiagnostic(d diagnostic.Diagnostic) protocol.Diagnostic {
	message := d.Message.Text
	if d.Hint() != "" {
		message += "\n" + term.Capitalize(d.Hint()) + "."
	}
	if d.Rule == "X-Syntax" {
		d.Severity = diagnostic.Error
	}
	location, _ := c.convertLocation(d.At)
	converted := newDiagnostic(location.Range, d.Severity, d.Rule, message)
	for _, related := range d.Related {
		if location, found := c.convertLocation(related.At); found {
			converted.RelatedInformation = append(converted.RelatedInformation, protocol.DiagnosticRelatedInformation{Location: location, Message: related.Message.Text})
		}
	}
	return converted
}

// convertEdits returns nil if there are no edits, or one is for a text that the client no longer has.
func (c *converter) convertEdits(edits []diagnostic.TextEdit) *protocol.WorkspaceEdit {
	var files []*clientFile
	changes := map[uri.URI][]protocol.TextEdit{}
	for _, edit := range edits {
		file := c.getFile(edit.File)
		if file == nil || !file.isCurrent() {
			return nil
		}
		if changes[file.uri] == nil {
			files = append(files, file)
		}
		changes[file.uri] = append(changes[file.uri], protocol.TextEdit{Range: file.convertOffsets(edit.Start, edit.End), NewText: edit.NewText})
	}
	if len(files) == 0 {
		return nil
	} else if !c.server.supportsVersionedEdits {
		return &protocol.WorkspaceEdit{Changes: changes}
	}
	versioned := &protocol.WorkspaceEdit{}
	for _, file := range files {
		change := &protocol.TextDocumentEdit{}
		if change.TextDocument.URI = file.uri; file.document != nil {
			change.TextDocument.Version = &file.document.version
		}
		for _, edit := range changes[file.uri] {
			change.Edits = append(change.Edits, &edit)
		}
		versioned.DocumentChanges = append(versioned.DocumentChanges, change)
	}
	return versioned
}
