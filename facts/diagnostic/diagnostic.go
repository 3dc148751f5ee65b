// Package diagnostic defines the one located message that extraction, explanations and policies
// produce, and that a terminal, SARIF, the HTML report and an editor consume. It renders nothing.
package diagnostic

import (
	"fmt"
	"strings"
)

// A Position is a point in a file of the build. Line and Column start at 1, and are 0 if only the
// file is known. Column counts UTF-16 units.
type Position struct {
	// File is relative to the project, with `/`.
	File         string
	Line, Column int
}

// String returns "file:line:column", or the file alone if Line is 0.
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// A Range is the source from a Position up to, and not including, EndLine and EndColumn. Both are
// 0 if only the start is known.
type Range struct {
	Position
	EndLine, EndColumn int
}

// A Severity says how much a Diagnostic matters (F-Rule-Finding).
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Info    Severity = "info"
)

// A Diagnostic is a message about a range of source.
type Diagnostic struct {
	// Rule is a stable id, such as "F-Eval-Ident". The wording of Message is not stable.
	Rule     string
	Severity Severity
	At       Range
	Message  Message
	// Related are other locations that explain the message.
	Related []Related
	// Fixes are alternatives, the preferred one first.
	Fixes []SuggestedFix
}

// String returns the one line "file:line:column: rule: message".
func (d Diagnostic) String() string {
	if d.Rule == "" {
		return d.At.String() + ": " + d.Message.Text
	}
	return d.At.String() + ": " + d.Rule + ": " + d.Message.Text
}

// Hint returns the title of the preferred fix, or "".
func (d Diagnostic) Hint() string {
	if len(d.Fixes) == 0 {
		return ""
	}
	return d.Fixes[0].Title
}

// MustRunPrefix starts the hint for code that has no equivalent in the subset. It is part of the text, so that the relation hint has it too.
const MustRunPrefix = "The file has to run: "

// MustRun reports whether no edit that keeps the code's behaviour removes the blocker d.
func (d Diagnostic) MustRun() bool { return strings.HasPrefix(d.Hint(), MustRunPrefix) }

// A Related is a location, and what it has to do with a Diagnostic.
type Related struct {
	At      Range
	Message Message
}

// A SuggestedFix is one way to resolve a Diagnostic.
type SuggestedFix struct {
	// Title is a sentence in the imperative, without its full stop.
	Title string
	// TextEdits do not overlap. There are none if the fix must be made by hand.
	TextEdits []TextEdit
}

// ManualFix returns the Fixes of a Diagnostic that has only a hint, or nil if hint is empty.
func ManualFix(hint string) []SuggestedFix {
	if hint == "" {
		return nil
	}
	return []SuggestedFix{{Title: hint}}
}

// A TextEdit replaces the bytes of a file from offset Start up to offset End.
type TextEdit struct {
	File       string
	Start, End int
	NewText    string
}
