package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
)

// A Source is Datalog text and the name that errors call it by.
type Source struct{ Name, Text string }

// A Location is an offset in a source. It is cheap to keep, and becomes a
// [Position] only when it is reported.
type Location struct {
	source *Source
	offset int
}

// A Position is a location in a source. Lines and columns start at 1, and columns
// count UTF-16 units.
type Position struct {
	Source       string
	Line, Column int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.Source, p.Line, p.Column) }

// Position returns the line and column of l.
func (l Location) Position() Position {
	before := l.source.Text[:l.offset]
	breaks := strings.Count(before, "\n") + strings.Count(before, "\r") - strings.Count(before, "\r\n")
	left, _ := l.splitLine()
	return Position{l.source.Name, breaks + 1, len(utf16.Encode([]rune(left))) + 1}
}

// SameSource reports whether both locations come from one call of the parser.
func (l Location) SameSource(other Location) bool { return l.source == other.source }

// splitLine returns the parts of l's line before l and from l on.
func (l Location) splitLine() (left, right string) {
	left, right = l.source.Text[:l.offset], l.source.Text[l.offset:]
	return left[strings.LastIndexAny(left, "\r\n")+1:], right[:findLineEnd(right)]
}

func findLineEnd(text string) int {
	if i := strings.IndexAny(text, "\r\n"); i >= 0 {
		return i
	}
	return len(text)
}

// An Error is an error at a position in a program.
type Error struct {
	Pos     Position
	Message string
	Excerpt string // the line, shortened if long, and safe to print
	Err     error  // the cause, if it is a limit or a context's error
	caret   int    // runes of Excerpt before Pos
}

func (e *Error) Error() string { return e.Pos.String() + ": " + e.Message }

// Unwrap returns the cause, if any.
func (e *Error) Unwrap() error { return e.Err }

// Details returns the lines to show below the message: the excerpt and a caret.
func (e *Error) Details() string {
	return fmt.Sprintf("    %s\n    %*s^\n", e.Excerpt, e.caret, "")
}

// Errorf returns an error at l.
func (l Location) Errorf(format string, args ...any) *Error {
	const contextLength = 80 // runes kept on each side
	before, after := l.splitLine()
	left, right := []rune(strings.Map(replaceUnprintable, before)), []rune(strings.Map(replaceUnprintable, after))
	if len(left) > contextLength {
		left = append([]rune("…"), left[len(left)-contextLength:]...)
	}
	if len(right) > contextLength {
		right = append(right[:contextLength], '…')
	}
	return &Error{Pos: l.Position(), Message: fmt.Sprintf(format, args...), Excerpt: string(left) + string(right), caret: len(left)}
}

// Fail panics with an error at the location. The parser, the checker and the evaluator all end at
// their first error in this way, and each exported function of package solver defers [Catch].
func Fail(at Location, format string, args ...any) { panic(at.Errorf(format, args...)) }

// Catch recovers from a panic with an *[Error], and stores it in err.
func Catch(err *error) {
	switch failure := recover().(type) {
	case nil:
	case *Error:
		*err = failure
	default:
		panic(failure)
	}
}

func replaceUnprintable(r rune) rune {
	if !unicode.IsPrint(r) {
		return ' '
	}
	return r
}
