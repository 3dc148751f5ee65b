package report

import (
	"context"
	"io"
	"maps"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// Solve is the report of every verdict (F-Obs-Report).
type Solve struct {
	Snapshot  *project.Snapshot
	Explainer *project.Explainer
	Command   Command
	// Running has the files that do not fold, sorted.
	Running []string
	// ParamsByFile has the parameters that each verdict depends on. If that was not computed, UnexploredParams has all.
	ParamsByFile     map[string][]string
	UnexploredParams []string
	// Denied has the running files that were not allowed to.
	Denied []string
	// Baseline is nil unless the verdicts were compared with one.
	Baseline *Baseline

	Values, Provenance, All bool
}

func (s Solve) beginJSON(out io.Writer) *js.JSONWriter {
	w := js.NewJSONWriter(out, 2).Object()
	w.Key("version").Int(1).Key("spec").String(extract.SpecVersion)
	return w.Key("profile").String(string(s.Snapshot.Profile)).Key("mode").String(string(s.Snapshot.Mode))
}

// endJSON writes what fails the command. writeReason adds the fields of a file that the baseline does not list.
func (s Solve) endJSON(w *js.JSONWriter, writeReason func(file string)) error {
	writeOptionalStrings(w, "denied", s.Denied)
	if b := s.Baseline; b != nil {
		w.Key("baseline").Object().Key("updated").Bool(b.Updated).Key("newlyRunning").Array()
		for _, file := range b.Added {
			w.Object().Key("file").String(file)
			writeReason(file)
			w.End()
		}
		w.End().Key("noLongerRunning").Strings(b.Removed).End()
	}
	return w.End().Close()
}

// WriteJSON writes one line for each file.
func (s Solve) WriteJSON(out io.Writer) error {
	w := s.beginJSON(out).Key("files").Object()
	for _, file := range s.Snapshot.Files() {
		w.Key(file.Path).Object()
		s.writeFile(w, file)
		writeOptionalStrings(w, "dependsOnParameters", s.ParamsByFile[file.Path])
		w.End()
	}
	counters := s.Snapshot.Counters
	w.End().Key("counters").Object()
	w.Key("factoryInvocations").Int(counters.Invocations)
	w.Key("projectFactoryInvocations").Int(counters.ProjectInvocations)
	w.Key("factoryInterpretations").Int(counters.Interpretations)
	w.End().Key("assumptions").Strings(s.Snapshot.Assumptions)
	writeOptionalStrings(w, "unexploredParameters", s.UnexploredParams)
	return s.endJSON(w, func(file string) {
		root, _ := s.Explainer.FirstStep(s.Explainer.RootCause(file))
		writeBlocker(w.Key("rootCause").String(root.File).Key("reason"), root.Diagnostic)
	})
}

func (s Solve) writeFile(w *js.JSONWriter, file project.File) {
	w.Key("verdict").String(string(file.Verdict))
	w.Key("tentative").String(formatVerdict(s.Snapshot.Profile, file.Reason != nil))
	switch {
	case file.Reason != nil:
		writeBlockerFields(w.Key("reason").Object(), *file.Reason)
		writeOptionalString(w, "declarator", file.Declarator)
		w.End()
	case file.Runs():
		step, _ := s.Explainer.FirstStep(file.Path)
		w.Key("taintedBy").String(step.Next)
		writeTaintReason(w.Key("reason"), step)
	default:
		if s.Values {
			w.Key("exports").Value(file.Exports)
		}
		if s.Provenance {
			writeOrigins(w.Key("provenance"), s.listOrigins(file))
		}
	}
}

// writeTaintReason writes the reason of a file that tentatively folds, from the first step of its proof (F-Obs-Report).
func writeTaintReason(w *js.JSONWriter, step queries.Step) {
	if step.Rule == "F-Succ" {
		if step.Rule = "F-Taint"; step.Edge != queries.Import {
			step.Message.Text += ", and " + step.Next + " runs"
		}
	}
	writeBlockerFields(w.Object(), step.Diagnostic)
	if step.At.File != step.File {
		w.Key("file").String(step.At.File)
	}
	w.End()
}

func (s Solve) listOrigins(file project.File) []extract.Origin {
	explanation, _ := s.Snapshot.Why(context.Background(), file.Path) // the file folds, and Explainer has all that Why needs
	return explanation.Provenance
}

func writeOrigins(w *js.JSONWriter, origins []extract.Origin) {
	w.Object()
	for _, origin := range origins {
		w.Key(origin.Path).Object().Key("kind").String(origin.Kind)
		if origin.Composite != "" {
			w.Key("composite").String(origin.Composite)
			writePosition(w.Key("call"), origin.Call)
		}
		writeOptionalStrings(w, "parameters", origin.Parameters)
		if len(origin.Arguments) > 0 {
			w.Key("arguments").Object()
			for _, parameter := range slices.Sorted(maps.Keys(origin.Arguments)) {
				writePosition(w.Key(parameter), origin.Arguments[parameter])
			}
			w.End()
		}
		if origin.Literal.Line > 0 {
			writePosition(w.Key("literal"), origin.Literal)
		}
		w.End()
	}
	w.End()
}
