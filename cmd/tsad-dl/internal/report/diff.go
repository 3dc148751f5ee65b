package report

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// Diff is the report of what has changed.
type Diff struct {
	*project.Diff
	All bool
}

// What text and Markdown list without All.
const (
	maxChanges         = 100
	maxCausesPerChange = 3
)

// WriteJSON writes one line for each change.
func (d Diff) WriteJSON(out io.Writer) error {
	w := js.NewJSONWriter(out, 2).Object()
	writeChanges(w.Key("values"), d.Values, true)
	writeChanges(w.Key("verdicts"), d.Verdicts, false)
	writeOptionalStrings(w, "uncompared", d.Uncompared)
	if len(d.Failures) > 0 {
		w.Key("failures").Array()
		for _, err := range d.Failures {
			w.String(err.Error())
		}
		w.End()
	}
	WriteOpaqueJSON(w, d.Opaque)
	return w.End().Close()
}

func writeChanges(w *js.JSONWriter, changes []project.Change, hasSubject bool) {
	w.Array()
	for _, change := range changes {
		if w.Object().Key("file").String(change.File); hasSubject {
			w.Key("export").String(change.Export).Key("path").String(change.Path)
		}
		if change.Before != nil {
			w.Key("before").Value(change.Before)
		}
		if change.After != nil {
			w.Key("after").Value(change.After)
		}
		writeCausesJSON(w, change.Causes)
		w.End()
	}
	w.End()
}

// HasChanges reports whether a value or a verdict is known to differ.
func (d Diff) HasChanges() bool { return len(d.Values)+len(d.Verdicts) > 0 }

func writeCausesJSON(w *js.JSONWriter, causes []project.Cause) {
	w.Key("causes").Array()
	for _, cause := range causes {
		side := "after"
		if cause.IsBefore {
			side = "before"
		}
		writePosition(w.Object().Key("side").String(side).Key("at"), cause.At)
		w.Key("source").String(truncateText(cause.Source, maxValueWidth))
		writeOptionalString(w, "parameter", cause.Parameter)
		writeOptionalString(w, "rule", cause.Rule)
		writeOptionalString(w, "message", cause.Message.Text)
		w.End()
	}
	w.End()
}

// NewIncompleteError returns nil if every value was compared.
func (d Diff) NewIncompleteError() error {
	if omissions := d.listOmissions(); len(omissions) > 0 {
		return errors.New(strings.Join(omissions, " "))
	}
	return nil
}

func (d Diff) listOmissions() (sentences []string) {
	if len(d.Uncompared) > 0 {
		sentences = append(sentences, fmt.Sprintf("The values of %s were not compared: %s.", term.FormatFileCount(len(d.Uncompared)), formatFileList(d.Uncompared, d.All)))
	}
	failures, _ := truncateList(d.Failures, maxCausesPerChange, d.All)
	for _, err := range failures {
		sentences = append(sentences, "Reason: "+term.Escape(err.Error())+".")
	}
	if len(d.Opaque) > 0 {
		sentences = append(sentences, fmt.Sprintf("The change may reach more than is shown: %s.", term.Escape(DescribeOpaque(d.Opaque))))
	}
	return sentences
}

// A changeRow is a changed value or verdict as text. The side that lacks it is empty.
type changeRow struct {
	file, subject, before, after string
	causes                       []project.Cause
}

func (d Diff) listRows() (rows []changeRow, omittedCount int) {
	verdicts, omittedVerdictCount := truncateList(d.Verdicts, maxChanges, d.All)
	for _, change := range verdicts {
		before, _ := change.Before.(js.String)
		after, _ := change.After.(js.String)
		rows = append(rows, changeRow{change.File, "", string(before), string(after), change.Causes})
	}
	format := func(v js.Value) string {
		if v == nil {
			return ""
		}
		return formatValue(v, d.All)
	}
	values, omittedCount := truncateList(d.Values, maxChanges, d.All)
	for _, change := range values {
		subject := change.Export + "." + change.Path
		if change.Path == "" || change.Path[0] == '[' {
			subject = change.Export + change.Path
		}
		rows = append(rows, changeRow{change.File, subject, format(change.Before), format(change.After), change.Causes})
	}
	return rows, omittedCount + omittedVerdictCount
}

func (d Diff) formatSummary() string {
	if !d.HasChanges() && len(d.listOmissions()) == 0 {
		return "No changes."
	}
	return fmt.Sprintf("%s and %s changed.", term.FormatCount(len(d.Values), "value", "values"), term.FormatCount(len(d.Verdicts), "verdict", "verdicts"))
}

// describeCause returns the line of a cause, and a remark on it.
func describeCause(cause project.Cause) (location, remark string) {
	location = cause.At.File
	if cause.At.Line > 0 {
		location = fmt.Sprintf("%s:%d", cause.At.File, cause.At.Line)
	}
	if cause.IsBefore {
		location += " (before)"
	}
	switch {
	case cause.Parameter != "":
		remark = "the parameter " + cause.Parameter
	case cause.Rule != "":
		remark = cause.Rule + ": " + cause.Message.Text
	}
	return location, remark
}

// WriteText writes each change, and below it its causes.
func (d Diff) WriteText(w io.Writer) {
	rows, omittedCount := d.listRows()
	for _, row := range rows {
		fmt.Fprintln(w, term.Escape(fmt.Sprintf("%s: %s: %s → %s", row.file, cmp.Or(row.subject, "verdict"), cmp.Or(row.before, "(absent)"), cmp.Or(row.after, "(absent)"))))
		for cause := range truncateAndReport(w, "    ", "causes", row.causes, maxCausesPerChange, d.All) {
			location, remark := describeCause(cause)
			fmt.Fprintf(w, "    %s\n", term.Escape(location+": "+truncateText(cause.Source, maxValueWidth)))
			if remark != "" {
				fmt.Fprintf(w, "      %s\n", term.Escape(remark))
			}
		}
	}
	writeOmittedCount(w, "", omittedCount, "changes")
	if len(rows) > 0 {
		fmt.Fprintln(w)
	}
	fmt.Fprintln(w, strings.Join(append([]string{d.formatSummary()}, d.listOmissions()...), "\n"))
}

// WriteMarkdown writes a table, for a comment on a pull request. All of the project's text is in code spans.
func (d Diff) WriteMarkdown(w io.Writer) {
	fmt.Fprintf(w, "**%s**\n", d.formatSummary())
	rows, omittedCount := d.listRows()
	if len(rows) > 0 {
		fmt.Fprint(w, "\n| File | Value | Before | After | Cause |\n|---|---|---|---|---|\n")
	}
	for _, row := range rows {
		causes, omittedCauseCount := truncateList(row.causes, maxCausesPerChange, d.All)
		var lines []string
		for _, cause := range causes {
			location, remark := describeCause(cause)
			lines = append(lines, strings.TrimSpace(formatCode(location)+" "+formatCode(truncateText(cause.Source, maxValueWidth))+" "+formatCode(remark)))
		}
		if omittedCauseCount > 0 {
			lines = append(lines, "and "+term.FormatNumber(omittedCauseCount)+" more")
		}
		cells := []string{formatCode(row.file), cmp.Or(formatCode(row.subject), "*verdict*"), cmp.Or(formatCode(row.before), "*absent*"), cmp.Or(formatCode(row.after), "*absent*"), strings.Join(lines, "<br>")}
		fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | "))
	}
	if omittedCount > 0 {
		fmt.Fprintf(w, "\n… and %s more changes.\n", term.FormatNumber(omittedCount))
	}
	for _, omission := range d.listOmissions() {
		fmt.Fprintf(w, "\n```text\n%s\n```\n", omission) // a line that starts with a word or a number cannot close the fence
	}
}

// formatCode returns text as a code span for a cell of a GitHub table, or "" for "".
func formatCode(text string) string {
	if text == "" {
		return ""
	}
	text = term.Escape(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" {
		text = " " + text + " "
	}
	// Renderers differ on whether a backslash escapes that of `\|`, so none may precede it.
	return fence + strings.NewReplacer(`\|`, `\ \|`, "|", `\|`).Replace(text) + fence
}
