package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"testing/fstest"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/ospath"
	"github.com/tsad-dl/tsad-dl/extract/source"
)

// A document is a file that is open in the editor.
type document struct {
	buffer
	// uri and osPath are spelled as the client does. realPath has no symbolic links.
	uri              uri.URI
	osPath, realPath string
	version          int32
	// isEdited says that the overlay has not been offered this text.
	isEdited bool
	// unparsed is the module of the text while that does not parse and the overlay keeps an earlier one.
	unparsed *source.Module
	// project is nil for Datalog, and for a file of a package.
	project *openProject
	// published are the diagnostics that the client has, or nil if they are to be published even if they are the same.
	published []protocol.Diagnostic
}

func (d *document) isDatalog() bool { return filepath.Ext(d.osPath) == ".dl" }

func (s *server) openDocument(data []byte) error {
	// protocol.Unmarshal would normalize the URI, and a client may compare URIs as text.
	var params struct {
		TextDocument struct {
			URI, Text string
			Version   int32
		}
	}
	if err := json.Unmarshal(data, &params); err != nil {
		return fmt.Errorf("%s: %w", protocol.MethodTextDocumentDidOpen, err)
	}
	item := params.TextDocument
	normalized, err := uri.Parse(item.URI)
	if err != nil || !normalized.IsFile() {
		return err
	}
	d := &document{buffer: newBuffer(item.Text), uri: uri.URI(item.URI), osPath: normalized.FsPath(), version: item.Version, isEdited: true}
	d.realPath = ospath.Real(d.osPath)
	s.documents[normalized], s.isStale = d, true
	return nil
}

func (s *server) changeDocument(data []byte) error {
	// protocol.Unmarshal misreads an optional field that is null, and one lost change corrupts all later ones.
	var params struct {
		TextDocument struct {
			URI     uri.URI
			Version int32
		}
		ContentChanges []struct {
			Range *struct {
				Start, End struct{ Line, Character uint32 }
			}
			Text string
		}
	}
	if err := json.Unmarshal(data, &params); err != nil {
		return fmt.Errorf("%s: %w", protocol.MethodTextDocumentDidChange, err)
	}
	d := s.documents[params.TextDocument.URI]
	if d == nil {
		return nil
	}
	for _, change := range params.ContentChanges {
		start, end := 0, len(d.text)
		if change.Range != nil {
			start, end = d.getOffset(protocol.Position(change.Range.Start)), d.getOffset(protocol.Position(change.Range.End))
		}
		d.buffer = newBuffer(d.text[:min(start, end)] + change.Text + d.text[max(start, end):])
	}
	d.version, d.isEdited, d.published, s.isStale = params.TextDocument.Version, true, nil, true
	return nil
}

func (s *server) closeDocument(ctx context.Context, normalized uri.URI) {
	d := s.documents[normalized]
	if d == nil {
		return
	}
	delete(s.documents, normalized)
	delete(s.overlayFiles[filepath.VolumeName(d.realPath)], source.FSPath(d.realPath))
	s.reportChange(d.realPath)
	s.sendNotification(ctx, protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{URI: d.uri, Diagnostics: []protocol.Diagnostic{}})
}

// applyEdit puts the text of d in the overlay, unless it does not parse and the overlay's text does.
func (s *server) applyEdit(d *document) error {
	d.isEdited, d.unparsed = false, nil
	overlay, files, err := s.openOverlay(d.realPath)
	if err != nil {
		return err
	}
	name, text := source.FSPath(d.realPath), d.text
	if m := source.LoadFile(name, text); m.Tree == nil && m.LoadError != nil {
		if previous, err := source.ReadFile(overlay, name); err == nil && previous.Tree != nil {
			d.unparsed, text = m, previous.Text // which saving the buffer must not replace
		}
	}
	files[name] = &fstest.MapFile{Data: []byte(text)}
	s.reportChange(d.realPath)
	return nil
}

func (s *server) findDocument(realPath string) *document {
	for _, d := range s.documents {
		if d.realPath == realPath {
			return d
		}
	}
	return nil
}
