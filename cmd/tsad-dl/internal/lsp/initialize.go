package lsp

import (
	"encoding/json"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// initialize decodes only the fields that it uses, since clients written in Lua send `[]` for an empty object.
func (s *server) initialize(data []byte) (any, error) {
	var params struct {
		RootURI          uri.URI
		RootPath         string
		WorkspaceFolders []struct{ URI uri.URI }
		Capabilities     struct {
			Workspace struct {
				WorkspaceEdit struct{ DocumentChanges bool }
			}
		}
	}
	_ = json.Unmarshal(data, &params) // a field of another type stays zero, and all are optional
	for _, directory := range params.WorkspaceFolders {
		s.addWorkspaceDirectory(directory.URI)
	}
	if params.RootURI == "" && params.RootPath != "" {
		params.RootURI = uri.File(params.RootPath)
	}
	if len(s.directories) == 0 {
		s.addWorkspaceDirectory(params.RootURI)
	}
	s.isInitialized, s.supportsVersionedEdits = true, params.Capabilities.Workspace.WorkspaceEdit.DocumentChanges
	return &protocol.InitializeResult{
		ServerInfo: protocol.ServerInfo{Name: serverName, Version: protocol.NewOptional(s.Version)},
		Capabilities: protocol.ServerCapabilities{
			TextDocumentSync: &protocol.TextDocumentSyncOptions{
				OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: protocol.Boolean(true),
			},
			HoverProvider:      protocol.Boolean(true),
			DefinitionProvider: protocol.Boolean(true),
			CodeActionProvider: &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix}},
			Workspace: &protocol.WorkspaceOptions{
				WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: protocol.Boolean(true)},
			},
		},
	}, nil
}
