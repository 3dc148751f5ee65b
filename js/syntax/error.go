package syntax

// A Cause is the sort of an Error.
type Cause uint8

// The causes of errors.
const (
	Invalid    Cause = iota // the text is not TypeScript (X-Syntax)
	TooLarge                // the text is past a limit of size or nesting (X-Limit)
	CannotLoad              // the text parses, but loading it fails, as for a redeclaration (X-Throws)
	// UninitializedExport is Invalid for `export const x;`, which the specification names (S-Disqualify).
	UninitializedExport
)

// An Error is an error in a file's text. Start and End are byte offsets.
type Error struct {
	Cause      Cause
	Start, End int
	Message    string
}

func (e *Error) Error() string { return e.Message }
