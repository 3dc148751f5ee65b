package report

import (
	"fmt"
	"io"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/js"
)

// Facts is the report of the fact files that were written to Directory.
type Facts struct {
	Directory string
	// RowCounts has an entry for each of Relations.
	Relations []string
	RowCounts []int
}

// WriteText writes the totals.
func (f Facts) WriteText(w io.Writer) {
	total := 0
	for _, count := range f.RowCounts {
		total += count
	}
	fmt.Fprintf(w, "Wrote %s in %d relations to %s.\n", term.FormatCount(total, "row", "rows"), len(f.Relations), term.Escape(f.Directory))
}

// WriteJSON writes one line for each relation.
func (f Facts) WriteJSON(out io.Writer) error {
	w := js.NewJSONWriter(out, 2).Object().Key("rows").Object()
	for i, relation := range f.Relations {
		w.Key(relation).Int(f.RowCounts[i])
	}
	return w.End().End().Close()
}
