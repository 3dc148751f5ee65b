package query

import (
	"fmt"
	"io"
	"strings"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/js"
)

// writeFailures says where the goal stopped, and then where each clause for each missing fact did.
func (r *Result) writeFailures(w io.Writer) {
	missing := ""
	for _, failure := range r.failures {
		indent := ""
		if failure.Clause == nil {
			fmt.Fprintln(w)
		} else {
			if fact := failure.Fact; fact != missing {
				missing = fact
				fmt.Fprintf(w, "\nNo clause derives %s:\n", term.Escape(fact))
			}
			fmt.Fprintf(w, "  %s  (%s)\n", term.Escape(joinLines(failure.Clause.Text)), term.Escape(formatCitation(failure.Clause)))
			indent = "    "
		}
		var rows [][]string
		for _, satisfied := range failure.Satisfied {
			rows = append(rows, []string{"holds", satisfied.Text})
		}
		term.WriteTable(w, indent, append(rows, []string{"fails", failure.Failed}))
	}
}

func joinLines(clause string) string {
	lines := strings.Split(clause, "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(line)
	}
	return strings.Join(lines, " ")
}

func (r *Result) encodeFailures(w *js.JSONWriter) {
	w.Array()
	for _, failure := range r.failures {
		w.Object()
		if failure.Clause != nil {
			encodeClause(w.Key("fact").String(failure.Fact), failure.Clause)
		}
		w.Key("held").Strings(listTexts(failure.Satisfied)).Key("failed").String(failure.Failed).End()
	}
	w.End()
}
