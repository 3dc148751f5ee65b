// Package report shows verdicts, explanations and fixes: as text, and as the JSON of
// docs/commands.md. It decides nothing. Text is truncated unless All is set,
// and JSON is always whole.
package report

import (
	"fmt"
	"io"
	"iter"
	"slices"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// A Command returns a command line about the same project, from its words after the program's name.
type Command func(words ...string) string

// getRunVerbs returns what one file does, and what several do, if they do not fold.
func getRunVerbs(profile extract.Profile) (singular, plural string) {
	if profile == extract.DataHost {
		return "is refused", "are refused"
	}
	return "runs", "run"
}

// FindSource returns the lines that a diagnostic points into, or nil if there is nothing to show.
func FindSource(snapshot *project.Snapshot, d diagnostic.Diagnostic) *syntax.Lines {
	file := snapshot.File(d.At.File)
	if file == nil || file.Module.Text == "" || d.Rule == "F-NoExports" { // which is about the whole file
		return nil
	}
	return file.Module.Lines()
}

func writeDiagnostic(w io.Writer, indent string, snapshot *project.Snapshot, d diagnostic.Diagnostic) {
	term.WriteDiagnostic(w, indent, d, FindSource(snapshot, d))
}

// WriteRefusals says why data-host gives no artifact.
func WriteRefusals(w io.Writer, snapshot *project.Snapshot) {
	for _, file := range snapshot.Files() {
		for _, d := range file.Diagnostics {
			writeDiagnostic(w, "", snapshot, d)
		}
	}
	refused := snapshot.Running()
	fmt.Fprintf(w, "tsad-dl: nothing is written, since data-host refuses %s: %s\n", term.FormatFileCount(len(refused)), term.FormatList(refused, 5))
}

// writeBlocker writes a reason or a blocker, without its file. One that has no position has no line.
func writeBlocker(w *js.JSONWriter, d diagnostic.Diagnostic) {
	writeBlockerFields(w.Object(), d)
	w.End()
}

func writeBlockerFields(w *js.JSONWriter, d diagnostic.Diagnostic) {
	w.Key("rule").String(d.Rule)
	if d.At.Line > 0 {
		w.Key("line").Int(d.At.Line).Key("column").Int(d.At.Column)
	}
	w.Key("message").String(d.Message.Text)
	writeOptionalString(w, "hint", d.Hint())
}

func writePosition(w *js.JSONWriter, at diagnostic.Position) {
	w.Object().Key("file").String(at.File).Key("line").Int(at.Line).Key("column").Int(at.Column).End()
}

// truncateList returns the first limit items, unless all is set, and the number of the others.
func truncateList[T any](items []T, limit int, all bool) (_ []T, omittedCount int) {
	// A line that counts one omitted item is no shorter than that item.
	if all || len(items) <= limit+1 {
		return items, 0
	}
	return items[:limit], len(items) - limit
}

// truncateAndReport yields the items that truncateList keeps, and then calls writeOmittedCount.
func truncateAndReport[T any](w io.Writer, indent, noun string, items []T, limit int, all bool) iter.Seq[T] {
	return func(yield func(T) bool) {
		items, omittedCount := truncateList(items, limit, all)
		slices.Values(items)(yield)
		writeOmittedCount(w, indent, omittedCount, noun)
	}
}

// writeOmittedCount writes a line with omittedCount, unless it is 0.
func writeOmittedCount(w io.Writer, indent string, omittedCount int, noun string) {
	if omittedCount > 0 {
		fmt.Fprintf(w, "%s… and %s more %s (--all shows them)\n", indent, term.FormatNumber(omittedCount), noun)
	}
}

// formatFileList lists as many files as fit on a line, and counts the rest.
func formatFileList(files []string, all bool) string {
	const lineWidth = 70
	limit := 0
	for width := 0; limit < len(files) && width < lineWidth; limit++ {
		width += len(files[limit]) + len(", ")
	}
	fitting, _ := truncateList(files, limit, all)
	return term.FormatList(files, len(fitting))
}

// formatVerdict names a verdict that no project.File has.
func formatVerdict(profile extract.Profile, runs bool) string {
	switch {
	case !runs:
		return string(project.Fold)
	case profile == extract.DataHost:
		return string(project.Refused)
	}
	return string(project.Run)
}

// groupFiles returns a group for each key, in the order of their first files.
func groupFiles(files []string, getKey func(file string) string) (groups [][]string) {
	indexes := map[string]int{}
	for _, file := range files {
		key := getKey(file)
		if _, isKnown := indexes[key]; !isKnown {
			indexes[key], groups = len(groups), append(groups, nil)
		}
		groups[indexes[key]] = append(groups[indexes[key]], file)
	}
	return groups
}

// writeOptionalString writes nothing for "".
func writeOptionalString(w *js.JSONWriter, key, text string) {
	if text != "" {
		w.Key(key).String(text)
	}
}

// writeOptionalStrings writes nothing for an empty list.
func writeOptionalStrings(w *js.JSONWriter, key string, texts []string) {
	if len(texts) > 0 {
		w.Key(key).Strings(texts)
	}
}
