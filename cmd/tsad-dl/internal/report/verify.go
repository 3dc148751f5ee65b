package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// Verify is the report of how a fold differs from a run.
type Verify struct{ *project.Verification }

// WriteText writes the report as text.
func (r Verify) WriteText(w io.Writer) {
	for _, d := range r.Drifts {
		location := strings.TrimSuffix(d.File+": "+d.Path, ": ")
		fmt.Fprintf(w, "%s\n    folding gives  %s\n    running gives  %s\n", term.Escape(location), term.Escape(d.Folded), term.Escape(d.Ran))
	}
	switch {
	case len(r.Drifts) > 0:
		fmt.Fprintf(w, "\nThe fold drifts from the run in %s.\n", term.FormatCount(len(r.Drifts), "location", "locations"))
	case r.Files == 0:
		fmt.Fprintln(w, "No drift: the project runs, and no file folds.")
	default:
		fmt.Fprintf(w, "No drift in %s of %s.\n", term.FormatCount(r.Exports, "export", "exports"), term.FormatCount(r.Files, "file that folds", "files that fold"))
	}
	if r.Envelopes > 0 {
		fmt.Fprintf(w, "Not compared: %s, such as attribute references.\n", term.FormatCount(r.Envelopes, "envelope", "envelopes"))
	}
}

// WriteJSON writes the report as JSON.
func (r Verify) WriteJSON(out io.Writer) error {
	w := js.NewJSONWriter(out, 2).Object().Key("drift").Array()
	for _, d := range r.Drifts {
		w.Object().Key("file").String(d.File).Key("export").String(d.Export).Key("path").String(d.Path)
		w.Key("folded").String(d.Folded).Key("ran").String(d.Ran).End()
	}
	return w.End().Key("files").Int(r.Files).Key("exports").Int(r.Exports).Key("envelopes").Int(r.Envelopes).End().Close()
}
