package engine

import (
	"errors"
	"fmt"
)

// The engine's refusals. JavaScript cannot catch any of them.
var (
	// ErrTooLarge says that a value, or the work to compute it, is past a limit.
	ErrTooLarge = errors.New("the value is too large")
	// ErrInexact says that the engine cannot promise the answer that Node gives.
	ErrInexact = errors.New("the result might differ from Node's")
	// ErrDenied says that code asked for something outside the sandbox.
	ErrDenied = errors.New("the sandbox refuses")
	// ErrTimeout says that code ran for longer than Options.Timeout.
	ErrTimeout = errors.New("the time limit was reached")
	// ErrTooManyTimeouts is the ErrTimeout of an engine that runs no more code.
	ErrTooManyTimeouts = fmt.Errorf("%w %d times, so no more code is run", ErrTimeout, maxTimeouts)
)

// ErrNotFound says that an import names no module.
var ErrNotFound = errors.New("cannot find module")

// An Exception is what JavaScript threw.
type Exception struct {
	// Message is the thrown value as text, such as "RangeError: Invalid count value".
	Message string
}

func (e *Exception) Error() string { return e.Message }

func newException(class, format string, args ...any) *Exception {
	return &Exception{class + ": " + fmt.Sprintf(format, args...)}
}

// An Error is a failure with its position in the source. Line and Column start at 1, and are 0 if
// only the file is known. Columns count UTF-16 units.
type Error struct {
	Path         string
	Line, Column int
	Err          error
	// Loading is the file whose top level failed, if one did. Path may be that of a function that it called.
	Loading string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return fmt.Sprintf("%s: %v", e.Path, e.Err)
	}
	return fmt.Sprintf("%s:%d:%d: %v", e.Path, e.Line, e.Column, e.Err)
}

func (e *Error) Unwrap() error { return e.Err }
