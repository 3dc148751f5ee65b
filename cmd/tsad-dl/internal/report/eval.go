package report

import (
	"fmt"
	"io"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// Eval is the report of one file's exports, each judged alone.
type Eval struct {
	Path, Source string
	Profile      extract.Profile
	Exports      []extract.Evaluation
}

// WriteJSON writes one line for each export.
func (e Eval) WriteJSON(out io.Writer) error {
	w := js.NewJSONWriter(out, 2).Object().Key("exports").Object()
	for _, export := range e.Exports {
		shape := "reject"
		if export.Accepted {
			shape = "accept"
		}
		w.Key(export.Name).Object().Key("shape").String(shape)
		w.Key("verdict").String(formatVerdict(e.Profile, export.Reason != nil))
		if export.Reason == nil {
			w.Key("value").Value(export.Value)
		} else {
			writeBlocker(w.Key("reason"), *export.Reason)
		}
		w.End()
	}
	return w.End().End().Close()
}

// WriteText writes each export's value, or the reason that it has none.
func (e Eval) WriteText(w io.Writer) {
	lines := syntax.NewLines(e.Source)
	if len(e.Exports) == 0 {
		fmt.Fprintf(w, "%s exports no initializer to evaluate.\n", term.Escape(e.Path))
	}
	for _, export := range e.Exports {
		switch name := term.Escape(export.Name); {
		case export.Reason == nil:
			fmt.Fprintf(w, "%s = %s\n", name, term.Escape(js.Inspect(export.Value)))
			continue
		case export.Accepted:
			fmt.Fprintf(w, "%s has the shape of the subset, but does not fold:\n", name)
		default:
			fmt.Fprintf(w, "%s is outside the subset:\n", name)
		}
		reason := *export.Reason
		reason.At.File = e.Path
		term.WriteDiagnostic(w, "  ", reason, lines)
	}
}
