package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/js"
)

// Affected is the report of the files that a change may affect. Both lists are sorted.
type Affected struct {
	Files []string
	// Removed has the files that only the earlier project has.
	Removed []string
}

// WriteText writes one path on each line.
func (a Affected) WriteText(w io.Writer) {
	for _, file := range slices.Sorted(slices.Values(slices.Concat(a.Files, a.Removed))) {
		fmt.Fprintln(w, term.Escape(file))
	}
}

// WriteJSON writes the two lists.
func (a Affected) WriteJSON(out io.Writer) error {
	w := js.NewJSONWriter(out, 2).Object().Key("files").Strings(a.Files)
	writeOptionalStrings(w, "removed", a.Removed)
	return w.End().Close()
}
