package query

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/report"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// A Result is the answer to a goal: one column for each variable, and sorted rows. A ground goal
// has no columns, and one row if it holds.
type Result struct {
	*project.Answer
	failures []project.FailedProof
	explain  bool
	// notes say what may be wrong with a goal that has no row.
	notes []string
}

// ListWarnings says which values the answer lacks. runHint says how to run the files that run.
func (r *Result) ListWarnings(runHint string) (warnings []string) {
	if n := len(r.MissingFiles); n > 0 {
		warnings = append(warnings, fmt.Sprintf("the answer lacks the values of %s: %s; %s", term.FormatCount(n, "file that does not fold", "files that do not fold"), term.FormatList(r.MissingFiles, 5), runHint))
	}
	if len(r.Opaque) > 0 {
		warnings = append(warnings, fmt.Sprintf("%s; a host's value is known if you install its packages and %s", term.Escape(report.DescribeOpaque(r.Opaque)), runHint))
	}
	return warnings
}

// WriteText writes a table, or yes or no, and then any explanation.
func (r *Result) WriteText(ctx context.Context, w io.Writer) error {
	switch {
	case len(r.Columns) > 0:
		r.writeTable(w)
	case len(r.Rows) > 0:
		fmt.Fprintln(w, "yes")
	default:
		fmt.Fprintln(w, "no")
	}
	for _, note := range r.notes {
		fmt.Fprintln(w, "note:", term.Escape(note))
	}
	r.writeFailures(w)
	if r.explain {
		return r.writeProofs(ctx, w)
	}
	return nil
}

func (r *Result) writeTable(w io.Writer) {
	if len(r.Rows) > 0 {
		table := [][]string{r.Columns}
		for _, row := range r.Rows {
			cells := make([]string, len(row))
			for i, value := range row {
				cells[i] = fmt.Sprint(value)
			}
			table = append(table, cells)
		}
		term.WriteTable(w, "", table)
	}
	fmt.Fprintf(w, "(%s)\n", term.FormatCount(len(r.Rows), "row", "rows"))
}

// WriteJSON writes one line for each row.
func (r *Result) WriteJSON(ctx context.Context, out io.Writer) error {
	w := js.NewJSONWriter(out, 2).Object().Key("columns").Strings(r.Columns).Key("rows").Array()
	for _, row := range r.Rows {
		w.Array()
		for _, value := range row {
			if number, ok := value.(json.Number); ok {
				w.Raw(string(number))
			} else {
				w.String(value.(string))
			}
		}
		w.End()
	}
	w.End()
	if len(r.MissingFiles) > 0 {
		w.Key("missingFiles").Strings(r.MissingFiles)
	}
	report.WriteOpaqueJSON(w, r.Opaque)
	if len(r.failures) > 0 {
		r.encodeFailures(w.Key("whyNot"))
	}
	if r.explain {
		if err := r.encodeProofs(ctx, w); err != nil {
			return err
		}
	}
	return w.End().Close()
}
