//go:build unix

package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"
)

// runLSPSuite times `tsad-dl lsp` from an edit of one open file until its diagnostics arrive.
func (b *bench) runLSPSuite() {
	printHeader("Project", "Edit", "solve, CPU ms / wall ms", "edit, mean CPU ms / median wall ms", "CPU ratio", fmt.Sprint("resident MiB after 1 and ", editCount, " edits"))
	for _, dir := range b.listProjects() {
		solve := b.measureMedian(b.binary, "solve", dir)
		for _, e := range b.listEdits(dir) {
			file := filepath.Join(dir, e.file)
			original := string(must(os.ReadFile(file)))
			startCost := b.startServer(dir, file, original).stop()
			session := b.startServer(dir, file, original)
			var latencies []time.Duration
			var residentSizes []string
			for version := 1; version <= editCount; version++ {
				start := time.Now()
				session.sendEdit(version, e.apply(original, version))
				if latencies = append(latencies, time.Since(start)); version == 1 || version == editCount {
					residentSizes = append(residentSizes, fmt.Sprint(session.measureResidentSize()))
				}
			}
			cpu := (session.stop() - startCost) / editCount
			printRow(filepath.Base(dir), e.name, formatMilliseconds(solve.CPU)+" / "+formatMilliseconds(solve.Wall),
				formatMilliseconds(cpu)+" / "+formatMilliseconds(findMedian(latencies)), formatRatio(cpu, solve.CPU), strings.Join(residentSizes, ", "))
		}
	}
}

// An editorSession is a server with one open file.
type editorSession struct {
	server *exec.Cmd
	stream jsonrpc2.Stream
	file   uri.URI
}

type object = map[string]any

// startServer returns once the file's first diagnostics have arrived.
func (b *bench) startServer(dir, file, text string) *editorSession {
	s := &editorSession{server: exec.Command(b.binary, "lsp"), file: uri.File(file)}
	s.stream = jsonrpc2.NewStream(struct {
		io.Reader
		io.WriteCloser
	}{must(s.server.StdoutPipe()), must(s.server.StdinPipe())})
	exitOnError(s.server.Start())
	s.call(protocol.MethodInitialize, object{"rootUri": uri.File(dir)})
	s.changeDocument(protocol.MethodTextDocumentDidOpen, object{"textDocument": object{"uri": s.file, "version": 0, "text": text}})
	return s
}

func (s *editorSession) exchange(message jsonrpc2.Message) jsonrpc2.Message {
	must(s.stream.Write(context.Background(), message))
	answer, _, err := s.stream.Read(context.Background())
	exitOnError(err)
	return answer
}

func (s *editorSession) call(method string, params any) {
	s.exchange(jsonrpc2.NewCall(jsonrpc2.NewStringID(method), method, must(json.Marshal(params))))
}

// changeDocument waits for the diagnostics.
func (s *editorSession) changeDocument(method string, params any) {
	answer := s.exchange(jsonrpc2.NewNotification(method, must(json.Marshal(params)))).(*jsonrpc2.Notification)
	if answer.Method() != protocol.MethodTextDocumentPublishDiagnostics {
		log.Fatalf("%s: %s", answer.Method(), answer.Params())
	}
}

func (s *editorSession) sendEdit(version int, text string) {
	s.changeDocument(protocol.MethodTextDocumentDidChange, object{"textDocument": object{"uri": s.file, "version": version}, "contentChanges": []object{{"text": text}}})
}

// measureResidentSize returns MiB.
func (s *editorSession) measureResidentSize() (size int) {
	must(fmt.Sscan(string(runCommand("ps", "-o", "rss=", "-p", fmt.Sprint(s.server.Process.Pid))), &size))
	return size >> 10
}

// stop returns the CPU time of the whole session.
func (s *editorSession) stop() time.Duration {
	s.call(protocol.MethodShutdown, nil)
	exitOnError(s.stream.Close())
	exitOnError(s.server.Wait())
	return s.server.ProcessState.UserTime() + s.server.ProcessState.SystemTime()
}
