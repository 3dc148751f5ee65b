package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/annotate"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// AllParams is the report of the verdicts over every value of the parameters. Solve.Running has the
// files that run under some binding.
type AllParams struct {
	Solve
	Verdicts     []project.ParamVerdict
	BindingCount int
}

func (a AllParams) findVerdict(path string) *project.ParamVerdict {
	if i, found := slices.BinarySearch(a.Running, path); found {
		return &a.Verdicts[i]
	}
	return nil
}

// WriteJSON writes one line for each file.
func (a AllParams) WriteJSON(out io.Writer) error {
	w := a.beginJSON(out).Key("bindings").Int(a.BindingCount).Key("files").Object()
	for _, file := range a.Snapshot.Files() {
		verdict := a.findVerdict(file.Path)
		w.Key(file.Path).Object().Key("verdict").String(formatVerdict(a.Snapshot.Profile, verdict != nil))
		if verdict != nil {
			writeRunsWith(w, verdict)
		}
		w.End()
	}
	return a.endJSON(w.End(), func(file string) { writeRunsWith(w, a.findVerdict(file)) })
}

func writeRunsWith(w *js.JSONWriter, verdict *project.ParamVerdict) {
	w.Key("runsWith").Array()
	for _, binding := range verdict.RunsWith {
		w.Value(binding)
	}
	writeBlockerFields(w.End().Key("reason").Object(), verdict.Diagnostics[0])
	w.Key("file").String(verdict.Diagnostics[0].At.File).End()
}

// describeBindings returns words such as "with tier=prod, or with debug=true".
func describeBindings(verdict *project.ParamVerdict) string {
	if len(verdict.Parameters) == 0 {
		return "with any parameters"
	}
	var alternatives []string
	for _, binding := range verdict.RunsWith {
		var terms []string
		for _, p := range binding.Properties() {
			if p.Value == js.Null {
				terms = append(terms, p.Key+" unset")
			} else {
				terms = append(terms, fmt.Sprint(p.Key, "=", p.Value))
			}
		}
		alternatives = append(alternatives, "with "+strings.Join(terms, " and "))
	}
	return strings.Join(alternatives, ", or ")
}

// WriteText writes the counts, then the files whose verdict depends on a parameter, then what fails.
func (a AllParams) WriteText(w io.Writer) {
	singular, plural := getRunVerbs(a.Snapshot.Profile)
	dependent := slices.DeleteFunc(slices.Clone(a.Verdicts), func(v project.ParamVerdict) bool { return len(v.Parameters) == 0 })
	total, runningCount := a.Snapshot.FileCount, len(a.Running)
	fmt.Fprintf(w, "%s, in %s: %s with any parameters, %s with some, and %s with any.\n", term.FormatFileCount(total), term.FormatCount(a.BindingCount, "binding", "bindings"),
		term.FormatCount(total-runningCount, "folds", "fold"), term.FormatCount(len(dependent), singular, plural), term.FormatCount(runningCount-len(dependent), singular, plural))
	for verdict := range truncateAndReport(w, "", "files", dependent, maxFiles, a.All) {
		fmt.Fprintf(w, "\n%s\n", term.Escape(verdict.File+" "+singular+" "+describeBindings(&verdict)))
		writeDiagnostic(w, "  ", a.Snapshot, verdict.Diagnostics[0])
	}
	describe := func(path string) string { return describeBindings(a.findVerdict(path)) }
	a.writeDenied(w, describe)
	if a.Baseline != nil {
		a.writeBaseline(w, func(w io.Writer) { a.writeFileTable(w, a.Baseline.Added, describe) })
	}
}

// ListAnnotations has an error for each file that fails the command and, without a baseline, a warning for each other that may run.
func (a AllParams) ListAnnotations() (r annotate.Report) {
	failing := a.FindFailingFiles()
	runs, _ := getRunVerbs(a.Snapshot.Profile)
	for _, verdict := range a.Verdicts {
		severity := diagnostic.Error
		if !failing[verdict.File] {
			if severity = diagnostic.Warning; a.Baseline != nil || a.Snapshot.File(verdict.File).TypesOnly {
				continue
			}
		}
		r.Annotations = append(r.Annotations, annotateReasons(verdict.Diagnostics, verdict.File+" "+runs+" "+describeBindings(&verdict), severity)...)
	}
	return r
}

// writeParameterNote says that the verdicts of a plain solve hold only for its parameters.
func (s Solve) writeParameterNote(w io.Writer) {
	var files, parameters []string
	for _, path := range slices.Sorted(maps.Keys(s.ParamsByFile)) {
		if deciding := s.ParamsByFile[path]; len(deciding) > 0 {
			files, parameters = append(files, path), append(parameters, deciding...)
		}
	}
	parameters = slices.Compact(slices.Sorted(slices.Values(parameters)))
	switch {
	case len(files) > 0:
		fmt.Fprintf(w, "\n%s on the %s %s: %s\n", term.FormatCount(len(files), "verdict depends", "verdicts depend"), choosePlural(len(parameters), "parameter", "parameters"), formatFileList(parameters, s.All), formatFileList(files, s.All))
	case len(s.UnexploredParams) > 0:
		fmt.Fprintf(w, "\nVerdicts may depend on these parameters: %s\n", formatFileList(s.UnexploredParams, s.All))
	default:
		return
	}
	fmt.Fprintln(w, "  solve --all-params shows the values with which each file runs.")
}
