// Package supervise runs the command line again in a child process, so that JavaScript which
// exhausts memory or hangs in a built-in function ends in a clear error. Neither can be survived
// within a process: Go ends one that fails to allocate, and cannot stop a goroutine.
//
// The child gets the parent's three streams. Its own standard error, on which only Go's runtime and
// [Fail] then write, is a pipe from which the parent learns why it died.
package supervise

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"runtime/metrics"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// The child's environment holds the handle of the real standard error, and whether it is a replacement.
const (
	stderrVariable  = "TSAD_DL_SUPERVISED"
	restartVariable = "TSAD_DL_RESTARTED"
)

// What a child tells its parent.
const (
	workStartedMarker = "\x00"
	failurePrefix     = "failed: "
)

// ErrMemory says that the child needed more memory than it may have.
var ErrMemory = errors.New("the memory limit was reached")

// IsChild reports whether this process is supervised.
func IsChild() bool { return os.Getenv(stderrVariable) != "" }

// IsRestarted reports whether this child replaces one that died.
func IsRestarted() bool { return os.Getenv(restartVariable) == "true" }

// StartWork tells the parent that the child has got as far as the work that may end it, so that
// replacing it would not be futile.
func StartWork() { fmt.Fprint(os.Stderr, workStartedMarker) }

// An Exit is how a child ended.
type Exit struct {
	Code int
	// Err is why it died, if it did not exit by itself.
	Err error
	// HasStartedWork says that it had called StartWork.
	HasStartedWork bool
}

// Run runs this program again with the same arguments. If ctx ends, the child is asked to stop.
func Run(ctx context.Context, restart bool) Exit {
	program, err := os.Executable()
	if err != nil {
		return Exit{Err: err}
	}
	child := exec.CommandContext(ctx, program)
	var finalOutput headBuffer
	child.Args, child.Stdin, child.Stdout, child.Stderr = os.Args, os.Stdin, os.Stdout, &finalOutput
	handle, err := passStderr(child)
	if err != nil {
		return Exit{Err: err}
	}
	child.Env = append(os.Environ(), fmt.Sprint(stderrVariable, "=", handle), fmt.Sprint(restartVariable, "=", restart))
	child.Cancel, child.WaitDelay = func() error { return child.Process.Signal(syscall.SIGTERM) }, time.Second
	if err := child.Run(); child.ProcessState == nil {
		return Exit{Err: err}
	}
	message := strings.TrimLeft(string(finalOutput), workStartedMarker)
	code, err := interpretExit(ctx, child.ProcessState, message)
	return Exit{code, err, len(message) < len(finalOutput)}
}

func interpretExit(ctx context.Context, state *os.ProcessState, finalOutput string) (int, error) {
	reason, hasFailed := strings.CutPrefix(finalOutput, failurePrefix)
	status, _ := state.Sys().(syscall.WaitStatus)
	switch {
	case state.Exited() && (finalOutput == "" || state.Success()):
		return state.ExitCode(), nil
	case ctx.Err() != nil:
		return 0, ctx.Err()
	case status.Signal() == syscall.SIGPIPE: // whoever read the output has seen enough
		return 128 + int(syscall.SIGPIPE), nil
	case reason == ErrMemory.Error(), strings.Contains(finalOutput, "out of memory"), strings.Contains(finalOutput, "cannot allocate memory"):
		return 0, ErrMemory
	case hasFailed:
		return 0, errors.New(reason)
	case strings.Contains(finalOutput, "fatal error: stack overflow"):
		return 0, errors.New("code or a value is nested too deeply")
	}
	return 0, errors.New(strings.TrimSpace(fmt.Sprintf("the process that runs code died (%v)\n%s", state, finalOutput)))
}

// A headBuffer keeps the start of what is written to it.
type headBuffer []byte

func (h *headBuffer) Write(data []byte) (int, error) {
	const limit = 16 << 10
	if string(*h) == workStartedMarker {
		*h = append(*h, bytes.TrimLeft(data, workStartedMarker)...) // once is enough
	} else if len(*h) < limit {
		*h = append(*h, data...)
	}
	return len(data), nil
}

// Begin makes the child end when it holds more than limit bytes, or when its parent has gone. It
// returns the real standard error.
func Begin(limit int64) io.Writer {
	// The collector works harder near the limit, so that garbage does not count against it.
	debug.SetMemoryLimit(min(debug.SetMemoryLimit(-1), limit/8*7))
	if os.Getenv("GOGC") == "" { // most of what compiling allocates is garbage, and the limit bounds the heap
		debug.SetGCPercent(400)
	}
	go func(parent int) {
		samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}, {Name: "/memory/classes/heap/free:bytes"}}
		for range time.Tick(50 * time.Millisecond) {
			metrics.Read(samples)
			if samples[0].Value.Uint64()-samples[1].Value.Uint64()-samples[2].Value.Uint64() > uint64(limit) {
				Fail(ErrMemory)
			}
			if os.Getppid() != parent {
				Fail(errors.New("the supervising process has gone"))
			}
		}
	}(os.Getppid())
	handle, _ := strconv.Atoi(os.Getenv(stderrVariable))
	return os.NewFile(uintptr(handle), "/dev/stderr")
}

// Fail ends the child at once, and makes reason the error of its parent's [Run].
func Fail(reason error) {
	fmt.Fprint(os.Stderr, failurePrefix, reason)
	os.Exit(2)
}
