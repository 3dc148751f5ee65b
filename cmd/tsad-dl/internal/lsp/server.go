// Package lsp is a language server over queries/project.
//
// Open documents are an overlay on the disk, and each belongs to the project in its nearest
// directory with a config. One goroutine handles all messages in order. It updates the snapshots
// when no message is waiting, or when a request needs them, so a burst of edits costs one update.
// The package decides no verdict, and runs no code of a project.
package lsp

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"github.com/tsad-dl/tsad-dl/queries/project"
)

const serverName = "tsad-dl"

// ErrNoShutdown says that the client sent `exit`, or closed the input, before `shutdown`.
var ErrNoShutdown = errors.New("the client ended the session without a shutdown request")

// Options configure Serve.
type Options struct {
	Version string
	// Project applies to every project.
	Project project.Options
	// ProjectDirectories are projects, whatever configs are in or below them.
	ProjectDirectories []string
	// PolicyFiles and RuleFiles are the paths of Check.Policies and Check.Shared.
	PolicyFiles, RuleFiles []string
	Check                  project.CheckOptions
	// ReadText reads such a file while it is not open.
	ReadText func(path string) (string, error)
}

type server struct {
	Options
	workspace
	stream jsonrpc2.Stream
	// events has what the main goroutine is to do next.
	events chan func()
	// cancelFunctions has a context.CancelFunc for the jsonrpc2.ID of each unanswered request.
	cancelFunctions sync.Map
	stop            context.CancelCauseFunc

	// idleTimeout, unless it is nil, starts a refresh during which isIdle is set.
	idleTimeout <-chan time.Time
	isIdle      bool

	isInitialized, isShutDown bool
	supportsVersionedEdits    bool
}

// Serve answers one client until it exits or ctx ends.
func Serve(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	const eventCapacity = 1024
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	s := &server{Options: options, workspace: newWorkspace(), events: make(chan func(), eventCapacity), stop: stop}
	s.stream = jsonrpc2.NewStream(struct {
		io.ReadCloser
		io.Writer
	}{io.NopCloser(in), out})
	go s.readMessages(ctx)
	for ctx.Err() == nil {
		select {
		case <-ctx.Done():
		case <-s.idleTimeout:
			s.isStale, s.isIdle = true, true
			s.refreshDiagnostics(ctx)
			s.isIdle = false
		case handle := <-s.events:
			if handle(); len(s.events) == 0 {
				s.refreshDiagnostics(ctx)
			}
		}
	}
	if s.isShutDown {
		return nil
	}
	return context.Cause(ctx)
}

func (s *server) enqueue(ctx context.Context, handle func()) {
	select {
	case s.events <- handle:
	case <-ctx.Done():
	}
}

// readMessages applies a cancellation at once, and queues everything else.
func (s *server) readMessages(ctx context.Context) {
	for {
		message, err := readMessage(ctx, s.stream)
		if invalid, isInvalid := errors.AsType[*jsonrpc2.Error](err); isInvalid {
			s.enqueue(ctx, func() { s.writeMessage(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, invalid)) })
			continue
		} else if err != nil {
			if errors.Is(err, io.EOF) {
				err = ErrNoShutdown
			}
			s.enqueue(ctx, func() { s.stop(err) })
			return
		}
		switch message := message.(type) {
		case *jsonrpc2.Call:
			requestCtx, cancel := context.WithCancel(ctx)
			s.cancelFunctions.Store(message.ID(), cancel)
			s.enqueue(ctx, func() {
				s.answerCall(ctx, requestCtx, message)
				s.cancelRequest(message.ID())
			})
		case *jsonrpc2.Notification:
			var params protocol.CancelParams
			if message.Method() != protocol.MethodCancelRequest {
				s.enqueue(ctx, func() { s.logError(ctx, s.handleNotification(ctx, message)) })
			} else if protocol.Unmarshal(message.Params(), &params) == nil {
				switch id := params.ID.(type) {
				case protocol.Integer:
					s.cancelRequest(jsonrpc2.NewNumberID(int64(id)))
				case protocol.String:
					s.cancelRequest(jsonrpc2.NewStringID(string(id)))
				}
			}
		}
	}
}

// readMessage returns a message that stays valid. One from Stream.Read refers to the stream's buffer.
func readMessage(ctx context.Context, stream jsonrpc2.Stream) (jsonrpc2.Message, error) {
	frame, _, err := stream.(interface {
		ReadFrame(context.Context) ([]byte, int64, error)
	}).ReadFrame(ctx)
	if err != nil {
		return nil, err
	}
	return jsonrpc2.DecodeMessage(bytes.Clone(frame))
}

func (s *server) cancelRequest(id jsonrpc2.ID) {
	if cancel, found := s.cancelFunctions.LoadAndDelete(id); found {
		cancel.(context.CancelFunc)()
	}
}

// answerCall refreshes under ctx, since an update that is cancelled makes the next one fold every file.
func (s *server) answerCall(ctx, requestCtx context.Context, call *jsonrpc2.Call) {
	if requestCtx.Err() == nil {
		s.refreshDiagnostics(ctx)
	}
	result, err := s.handleRequest(requestCtx, call)
	var data []byte
	if err == nil {
		data, err = protocol.Marshal(result)
	}
	if _, hasCode := errors.AsType[*jsonrpc2.Error](err); errors.Is(err, context.Canceled) {
		err = protocol.ErrRequestCancelled
	} else if err != nil && !hasCode {
		err = jsonrpc2.NewError(jsonrpc2.InternalError, err.Error())
	}
	s.writeMessage(ctx, jsonrpc2.NewResponse(call.ID(), data, err))
}

func (s *server) handleRequest(ctx context.Context, call *jsonrpc2.Call) (_ any, err error) {
	defer recoverAsError(&err)
	switch method := call.Method(); {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case s.isShutDown:
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "%s was requested after shutdown", method)
	case method == protocol.MethodInitialize && s.isInitialized:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "initialize was requested twice")
	case method == protocol.MethodInitialize:
		return s.initialize(call.Params())
	case !s.isInitialized:
		return nil, jsonrpc2.Errorf(jsonrpc2.ServerNotInitialized, "%s was requested before initialize", method)
	case method == protocol.MethodShutdown:
		s.isShutDown = true
		return nil, nil
	case method == protocol.MethodTextDocumentHover:
		return callHandler(ctx, call, s.getHover)
	case method == protocol.MethodTextDocumentDefinition:
		return callHandler(ctx, call, s.findOrigins)
	case method == protocol.MethodTextDocumentCodeAction:
		return callHandler(ctx, call, s.listCodeActions)
	}
	return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "the method %s is not supported", call.Method())
}

func callHandler[Params any](ctx context.Context, call *jsonrpc2.Call, handle func(context.Context, *Params) (any, error)) (any, error) {
	params := new(Params)
	if err := protocol.Unmarshal(call.Params(), params); err != nil {
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "%s: %v", call.Method(), err)
	}
	return handle(ctx, params)
}

func (s *server) handleNotification(ctx context.Context, n *jsonrpc2.Notification) (err error) {
	defer recoverAsError(&err)
	switch method := n.Method(); {
	case method == protocol.MethodExit:
		s.stop(ErrNoShutdown)
	case !s.isInitialized || s.isShutDown:
	case method == protocol.MethodTextDocumentDidOpen:
		return s.openDocument(n.Params())
	case method == protocol.MethodTextDocumentDidChange:
		return s.changeDocument(n.Params())
	case method == protocol.MethodTextDocumentDidSave:
		return applyNotification(n, func(p *protocol.DidSaveTextDocumentParams) { s.reportDiskChange(p.TextDocument.URI) })
	case method == protocol.MethodTextDocumentDidClose:
		return applyNotification(n, func(p *protocol.DidCloseTextDocumentParams) { s.closeDocument(ctx, p.TextDocument.URI) })
	case method == protocol.MethodWorkspaceDidChangeWatchedFiles:
		return applyNotification(n, func(p *protocol.DidChangeWatchedFilesParams) {
			for _, change := range p.Changes {
				s.reportDiskChange(change.URI)
			}
		})
	case method == protocol.MethodWorkspaceDidChangeWorkspaceFolders:
		return applyNotification(n, s.changeWorkspaceDirectories)
	}
	return nil
}

func applyNotification[Params any](n *jsonrpc2.Notification, apply func(*Params)) error {
	params := new(Params)
	if err := protocol.Unmarshal(n.Params(), params); err != nil {
		return fmt.Errorf("%s: %w", n.Method(), err)
	}
	apply(params)
	return nil
}

// recoverAsError keeps an internal error from ending the session, which would lose the open documents.
func recoverAsError(err *error) {
	if value := recover(); value != nil {
		*err = fmt.Errorf("internal error: %v", value)
	}
}

func (s *server) writeMessage(ctx context.Context, message jsonrpc2.Message) {
	if _, err := s.stream.Write(ctx, message); err != nil {
		s.stop(err)
	}
}

func (s *server) sendNotification(ctx context.Context, method string, params any) {
	data, err := protocol.Marshal(params)
	if err != nil {
		s.stop(err)
		return
	}
	s.writeMessage(ctx, jsonrpc2.NewNotification(method, data))
}

func (s *server) logError(ctx context.Context, err error) {
	if err != nil {
		s.sendNotification(ctx, protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeError, Message: err.Error()})
	}
}
