package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/jsonrpc2"
)

// testTimeout only ends a test that would otherwise hang.
const testTimeout = 2 * time.Minute

type object = map[string]any

// A testClient talks to a server through pipes, and decodes its messages without the protocol's types.
type testClient struct {
	*testing.T
	root      string
	input     io.WriteCloser
	stream    jsonrpc2.Stream
	received  chan jsonrpc2.Message
	exitError chan error
	lastID    int64
	version   int
	// diagnostics are by URI. messages are those of window/showMessage.
	diagnostics map[string][]testDiagnostic
	messages    []string
}

type testPosition struct{ Line, Character int }

type testRange struct{ Start, End testPosition }

func (r testRange) String() string {
	return fmt.Sprintf("%d:%d-%d:%d", r.Start.Line, r.Start.Character, r.End.Line, r.End.Character)
}

type testLocation struct {
	URI   string
	Range testRange
}

type testDiagnostic struct {
	Range              testRange
	Severity           int
	Code, Message      string
	RelatedInformation []struct{ Location testLocation }
}

// startServer writes the files, and serves them. The paths in options are relative to their directory.
func startServer(t *testing.T, files map[string]string, options Options) *testClient {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	c := &testClient{T: t, root: root, received: make(chan jsonrpc2.Message, 1000), exitError: make(chan error, 1), diagnostics: map[string][]testDiagnostic{}}
	for name, text := range files {
		c.writeFile(name, text)
	}
	for _, paths := range [][]string{options.PolicyFiles, options.ProjectDirectories} {
		for i, name := range paths {
			paths[i] = filepath.Join(root, name)
		}
	}
	if options.ReadText == nil {
		options.ReadText = func(name string) (string, error) {
			data, err := os.ReadFile(name)
			return string(data), err
		}
	}
	serverInput, input := io.Pipe()
	output, serverOutput := io.Pipe()
	c.input, c.stream = input, jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{output, input})
	go func() {
		c.exitError <- Serve(t.Context(), serverInput, serverOutput, options)
		_ = errors.Join(serverInput.Close(), serverOutput.Close())
	}()
	go func() {
		defer close(c.received)
		for {
			message, err := readMessage(context.Background(), c.stream)
			if err != nil {
				return
			}
			c.received <- message
		}
	}()
	return c
}

func startSession(t *testing.T, files map[string]string, options Options) *testClient {
	c := startServer(t, files, options)
	c.call("initialize", object{"rootUri": c.getURI(""), "capabilities": object{"general": []any{}}}, nil)
	c.notify("initialized", object{})
	return c
}

func (c *testClient) check(err error) {
	c.Helper()
	if err != nil {
		c.Fatal(err)
	}
}

func (c *testClient) writeFile(name, text string) {
	name = filepath.Join(c.root, name)
	c.check(errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(text), 0o666)))
}

func (c *testClient) getURI(name string) string {
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(filepath.Join(c.root, name)), "/")}).String()
}

func (c *testClient) encode(params any) []byte {
	data, err := json.Marshal(params)
	c.check(err)
	return data
}

func (c *testClient) notify(method string, params any) {
	_, err := c.stream.Write(c.Context(), jsonrpc2.NewNotification(method, c.encode(params)))
	c.check(err)
}

func (c *testClient) sendRequest(method string, params any) {
	c.lastID++
	_, err := c.stream.Write(c.Context(), jsonrpc2.NewCall(jsonrpc2.NewNumberID(c.lastID), method, c.encode(params)))
	c.check(err)
}

// receive returns the next message if it is a response, and records a notification.
func (c *testClient) receive() *jsonrpc2.Response {
	c.Helper()
	select {
	case <-time.After(testTimeout):
		c.Fatal("the server sent no message")
	case message := <-c.received:
		switch message := message.(type) {
		case *jsonrpc2.Response:
			return message
		case *jsonrpc2.Notification:
			var params struct {
				URI, Message string
				Diagnostics  []testDiagnostic
			}
			c.check(json.Unmarshal(message.Params(), &params))
			switch {
			case message.Method() == "window/showMessage":
				c.messages = append(c.messages, params.Message)
			case params.Diagnostics != nil:
				c.diagnostics[params.URI] = params.Diagnostics
			default:
				c.Errorf("unexpected %s: %s", message.Method(), message.Params())
			}
		default:
			c.Fatal("the server has closed its output")
		}
	}
	return nil
}

// receiveResponse returns the code of the response's error, or 0.
func (c *testClient) receiveResponse(result any) jsonrpc2.Code {
	c.Helper()
	response := c.receive()
	for response == nil {
		response = c.receive()
	}
	if failure, failed := errors.AsType[*jsonrpc2.Error](response.Err()); failed {
		return failure.Code
	}
	if result != nil {
		c.check(json.Unmarshal(response.Result(), result))
	}
	return 0
}

func (c *testClient) call(method string, params, result any) {
	c.Helper()
	c.sendRequest(method, params)
	if code := c.receiveResponse(result); code != 0 {
		c.Fatalf("%s failed with the code %d", method, code)
	}
}

func (c *testClient) expectError(method string, params any, expected jsonrpc2.Code) {
	c.Helper()
	c.sendRequest(method, params)
	if code := c.receiveResponse(nil); code != expected {
		c.Errorf("%s gives the code %d, expected %d", method, code, expected)
	}
}

func (c *testClient) getIdentifier(name string) object { return object{"uri": c.getURI(name)} }

func (c *testClient) open(names ...string) {
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join(c.root, name))
		c.check(err)
		c.openText(name, string(text))
	}
}

func (c *testClient) openText(name, text string) {
	c.notify("textDocument/didOpen", object{"textDocument": object{"uri": c.getURI(name), "languageId": "typescript", "version": 0, "text": text}})
}

func (c *testClient) change(name string, changes ...object) {
	c.version++
	c.notify("textDocument/didChange", object{"textDocument": object{"uri": c.getURI(name), "version": c.version}, "contentChanges": changes})
}

func (c *testClient) setText(name, text string) { c.change(name, object{"text": text}) }

func (c *testClient) close(name string) {
	c.notify("textDocument/didClose", object{"textDocument": c.getIdentifier(name)})
}

func newPosition(line, character int) object { return object{"line": line, "character": character} }

func newEdit(line, character, endLine, endCharacter int, text string) object {
	return object{"range": object{"start": newPosition(line, character), "end": newPosition(endLine, endCharacter)}, "text": text}
}

func (c *testClient) formatLocation(location testLocation) string {
	return strings.TrimPrefix(location.URI, c.getURI("")+"/") + ":" + location.Range.String()
}

// formatDiagnostics gives each as "range code", with " < location" for each related location.
func (c *testClient) formatDiagnostics(name string) string {
	diagnostics, isPublished := c.diagnostics[c.getURI(name)]
	if !isPublished {
		return "not published"
	}
	var lines []string
	for _, d := range diagnostics {
		line := strings.TrimSpace(d.Range.String() + " " + d.Code)
		for _, related := range d.RelatedInformation {
			line += " < " + c.formatLocation(related.Location)
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

// expectDiagnostics sends a request first, whose response follows the diagnostics of all earlier notifications.
func (c *testClient) expectDiagnostics(name string, expected ...string) {
	c.Helper()
	c.expectError("test/synchronize", nil, jsonrpc2.MethodNotFound)
	if actual := c.formatDiagnostics(name); actual != strings.Join(expected, "\n") {
		c.Errorf("the diagnostics of %s are\n%s\nexpected\n%s\n%+v", name, actual, strings.Join(expected, "\n"), c.diagnostics[c.getURI(name)])
	}
}

func (c *testClient) waitForDiagnostics(name, expected string) {
	c.Helper()
	for c.formatDiagnostics(name) != expected {
		c.receive()
	}
}

// hover returns the code in the hover, with each run of white space as one space.
func (c *testClient) hover(name string, line, character int) string {
	c.Helper()
	var hover struct{ Contents struct{ Value string } }
	c.call("textDocument/hover", object{"textDocument": c.getIdentifier(name), "position": newPosition(line, character)}, &hover)
	return strings.Join(strings.Fields(strings.TrimSuffix(strings.TrimPrefix(hover.Contents.Value, "```typescript"), "```")), " ")
}

func (c *testClient) expectHover(name string, line, character int, expected string) {
	c.Helper()
	if actual := c.hover(name, line, character); actual != expected {
		c.Errorf("the hover at %s:%d:%d is %q, expected %q", name, line, character, actual, expected)
	}
}

func (c *testClient) expectOrigins(name string, line, character int, expected ...string) {
	c.Helper()
	var locations []testLocation
	c.call("textDocument/definition", object{"textDocument": c.getIdentifier(name), "position": newPosition(line, character)}, &locations)
	var actual []string
	for _, location := range locations {
		actual = append(actual, c.formatLocation(location))
	}
	if strings.Join(actual, " ") != strings.Join(expected, " ") {
		c.Errorf("the origins at %s:%d:%d are %q, expected %q", name, line, character, actual, expected)
	}
}
