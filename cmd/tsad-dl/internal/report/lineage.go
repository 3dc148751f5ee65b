package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// Lineage is the explanation of one value.
type Lineage struct {
	*project.ValueExplanation
	All bool
}

// listOrigins returns each origin once, although a literal in a function may be evaluated many times.
func (y Lineage) listOrigins() (origins []project.LineageStep) {
	type key struct {
		at   diagnostic.Position
		name string
	}
	seen := map[key]bool{}
	for _, step := range y.Steps {
		if step.IsOrigin && !seen[key{step.At.Position, step.Name}] {
			seen[key{step.At.Position, step.Name}], origins = true, append(origins, step)
		}
	}
	return origins
}

// WriteJSON writes one line for each origin and each step.
func (y Lineage) WriteJSON(out io.Writer) error {
	w := js.NewJSONWriter(out, 2).Object().Key("file").String(y.File.Path).Key("subject").String(y.Subject)
	w.Key("verdict").String(string(y.File.Verdict)).Key("value").Value(y.Value).Key("origins").Array()
	for _, origin := range y.listOrigins() {
		w.Object().Key("kind").String(origin.Kind)
		if origin.Kind == "parameter" {
			w.Key("name").String(origin.Name)
		} else {
			writePosition(w.Key("at"), origin.At.Position)
		}
		w.End()
	}
	w.End().Key("steps").Array()
	indexes, count := make([]int, len(y.Steps)), 0
	for i, step := range y.Steps {
		if step.IsOrigin {
			continue
		}
		indexes[i], count = count, count+1
		w.Object().Key("kind").String(step.Kind).Key("message").String(step.Message.Text)
		writePosition(w.Key("at"), step.At.Position)
		if step.Parent >= 0 {
			w.Key("parent").Int(indexes[step.Parent])
		}
		w.End()
	}
	return w.End().End().Close()
}

// What the text shows without All.
const (
	maxLineageSteps = 60
	maxIndentDepth  = 12
	maxValueWidth   = 100
)

// WriteText writes the value, the steps as a tree that is indented where it branches, and the origins.
func (y Lineage) WriteText(w io.Writer) {
	fmt.Fprintf(w, "%s = %s\n\n", term.Escape(y.File.Path+":"+y.Subject), formatValue(y.Value, y.All))
	var visible []int
	childCounts := make([]int, len(y.Steps))
	for i, step := range y.Steps {
		if y.All || !step.IsIncidental {
			if visible = append(visible, i); step.Parent >= 0 {
				childCounts[step.Parent]++
			}
		}
	}
	visible, omittedCount := truncateList(visible, maxLineageSteps, y.All)
	depths := make([]int, len(y.Steps))
	var previous diagnostic.Position
	for _, i := range visible {
		step, marker := y.Steps[i], "  "
		if step.Parent >= 0 {
			if depths[i] = depths[step.Parent]; childCounts[step.Parent] > 1 {
				depths[i], marker = depths[i]+1, "- "
			}
		}
		indent := strings.Repeat("  ", min(depths[i], maxIndentDepth))
		fmt.Fprintf(w, "%s%s%s\n", indent, marker, term.Escape(strings.TrimSpace(step.At.String()+"  "+step.Message.Text)))
		if step.At.Line > 0 && (step.At.File != previous.File || step.At.Line != previous.Line) {
			term.WriteExcerpt(w, indent+"      ", step.Source, step.At.Line, step.At.Column, 0)
			previous = step.At.Position
		}
	}
	writeOmittedCount(w, "  ", omittedCount, "steps")
	y.writeOrigins(w)
}

func (y Lineage) writeOrigins(w io.Writer) {
	var rows [][]string
	incidentalCount := 0
	for _, origin := range y.listOrigins() {
		if origin.IsIncidental && !y.All {
			incidentalCount++
		} else {
			rows = append(rows, []string{origin.At.String(), origin.Message.Text})
		}
	}
	if len(rows) > 0 {
		fmt.Fprintln(w, "\nOrigins:")
	}
	rows, omittedCount := truncateList(rows, maxFiles, y.All)
	term.WriteTable(w, "  ", rows)
	writeOmittedCount(w, "  ", omittedCount, "origins")
	writeOmittedCount(w, "  ", incidentalCount, "that the same code was given")
}

// formatValue returns v on one line that is safe for a terminal.
func formatValue(v js.Value, isUnlimited bool) string {
	text := term.Escape(js.Inspect(v))
	if isUnlimited {
		return text
	}
	return truncateText(text, maxValueWidth)
}

func truncateText(text string, maxBytes int) string {
	if len(text) <= maxBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxBytes], "") + "…"
}
