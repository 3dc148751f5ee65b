package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// Fix is the report of what to fix first.
type Fix struct {
	Snapshot *project.Snapshot
	Plan     *project.FixPlan

	// Rewrites is nil unless they were asked for.
	Rewrites *Rewrites

	All bool
}

// How many of a file's blockers, and of a stage's files, text lists without All.
const (
	maxBlockers   = 3
	maxStageFiles = 5
)

// WriteJSON writes one line for each cause and each stage.
func (f Fix) WriteJSON(out io.Writer) error {
	w := js.NewJSONWriter(out, 2).Object().Key("causes").Array()
	for _, cause := range f.Plan.Causes {
		w.Object().Key("file").String(cause.File).Key("frees").Int(cause.Frees).Key("upperBound").Bool(cause.UpperBound)
		w.Key("mustRun").Bool(f.Plan.MustRun[cause.File]).Key("blockers").Array()
		for _, blocker := range cause.Blockers {
			writeBlocker(w, blocker)
		}
		w.End().End()
	}
	w.End().Key("plan").Array()
	for _, stage := range f.Plan.Stages {
		w.Object().Key("files").Strings(stage.Files).Key("frees").Int(stage.Frees).Key("upperBound").Bool(stage.UpperBound).Key("mustRun").Bool(stage.MustRun).End()
	}
	w.End().Key("typesOnly").Strings(f.Plan.TypesOnly).Key("edits").Array()
	for _, edit := range f.Plan.Edits {
		writeEdit(w, edit)
	}
	if w.End(); f.Rewrites != nil {
		f.Rewrites.writeJSON(w.Key("rewrites"))
	}
	return w.End().Close()
}

func writeEdit(w *js.JSONWriter, edit project.Edit) {
	writeBlockerFields(w.Object().Key("file").String(edit.At.File), edit.Diagnostic)
	w.Key("mustRun").Bool(edit.MustRun()).Key("blocks").Strings(edit.Blocks)
	if edit.Rewrite != nil {
		w.Key("rewrite").Object().Key("title").String(edit.Rewrite.Title).Key("textEdits").Array()
		for _, e := range edit.Rewrite.TextEdits {
			w.Object().Key("file").String(e.File).Key("start").Int(edit.TextOffset + e.Start).Key("end").Int(edit.TextOffset + e.End)
			w.Key("newText").String(e.NewText).End()
		}
		w.End().End()
	}
	w.End()
}

// WriteText writes the ranking, and then the plan.
func (f Fix) WriteText(w io.Writer) {
	causes, typesOnly := f.Plan.Causes, f.Plan.TypesOnly
	if len(causes) == 0 {
		fmt.Fprintln(w, "Nothing to fix: every file with code in it folds.")
	} else {
		fmt.Fprintf(w, "%s %s of %s from folding.\n", term.FormatCount(len(causes), "root cause keeps", "root causes keep"),
			term.FormatNumber(len(f.Snapshot.Running())-len(typesOnly)), term.FormatFileCount(f.Snapshot.FileCount))
		f.writeCauses(w, causes)
		f.writePlan(w, f.Plan.Stages)
		if slices.ContainsFunc(f.Plan.Edits, func(edit project.Edit) bool { return edit.Rewrite != nil }) {
			fmt.Fprintln(w, "\n--diff shows the rewrites that free a file, and --write applies them.")
		}
	}
	if len(typesOnly) > 0 {
		fmt.Fprintf(w, "\nNot counted, with only types and no effect on other files: %s\n", formatFileList(typesOnly, f.All))
		if f.Snapshot.Profile == extract.DataHost {
			fmt.Fprintln(w, "data-host refuses them all the same. Leave them out with --exclude, or name them .d.ts.")
		}
	}
}

// writeCauses writes the causes that can be fixed first. A site is written under the first file that it blocks.
func (f Fix) writeCauses(w io.Writer, ranked []queries.Cause) {
	var fixable, unfixable []queries.Cause
	for _, cause := range ranked {
		if f.Plan.MustRun[cause.File] {
			unfixable = append(unfixable, cause)
		} else {
			fixable = append(fixable, cause)
		}
	}
	editsByFile, isWritten := map[string][]*project.Edit{}, map[*project.Edit]bool{}
	for i, edit := range f.Plan.Edits {
		for _, file := range edit.Blocks {
			editsByFile[file] = append(editsByFile[file], &f.Plan.Edits[i])
		}
	}
	causes, omittedCount := truncateList(append(fixable, unfixable...), maxCauses, f.All)
	for i, cause := range causes {
		benefit := "frees nothing alone"
		if cause.Frees > 0 {
			benefit = "frees " + term.FormatBoundPrefix(cause.UpperBound) + term.FormatFileCount(cause.Frees)
		}
		if f.Plan.MustRun[cause.File] {
			benefit = "has to run; changing its behaviour " + benefit
		}
		fmt.Fprintf(w, "\n%d. %s %s\n", i+1, term.Escape(cause.File), benefit)
		unwritten := slices.DeleteFunc(slices.Clone(editsByFile[cause.File]), func(edit *project.Edit) bool { return isWritten[edit] })
		if count := len(editsByFile[cause.File]) - len(unwritten); count > 0 {
			fmt.Fprintf(w, "   It needs %s above.\n", term.FormatCount(count, "edit", "edits"))
		}
		for edit := range truncateAndReport(w, "   ", "blockers", unwritten, maxBlockers, f.All) {
			isWritten[edit] = true
			writeDiagnostic(w, "   ", f.Snapshot, edit.Diagnostic)
			if edit.Rewrite != nil {
				fmt.Fprintln(w, "       This rewrite is automatic, and preserves behaviour.")
			}
			if len(edit.Blocks) > 1 {
				fmt.Fprintf(w, "       Blocks %s: %s\n", term.FormatFileCount(len(edit.Blocks)), formatFileList(edit.Blocks, f.All))
			}
		}
	}
	if omittedCount > 0 {
		fmt.Fprintln(w)
		writeOmittedCount(w, "", omittedCount, "root causes")
	}
}

func (f Fix) writePlan(w io.Writer, plan []queries.Stage) {
	fmt.Fprintln(w, "\nPlan: fix the files of each stage together, in this order.")
	stages, omittedCount := truncateList(plan, maxCauses, f.All)
	var rows [][]string
	for i, stage := range stages {
		files, omittedCount := truncateList(stage.Files, maxStageFiles, f.All)
		benefit := "frees " + term.FormatBoundPrefix(stage.UpperBound) + term.FormatFileCount(stage.Frees)
		if stage.MustRun {
			benefit += ", if behaviour may change"
		}
		rows = append(rows, []string{fmt.Sprintf("%d.", i+1), benefit, files[0]})
		for _, file := range files[1:] {
			rows = append(rows, []string{"", "", file})
		}
		if omittedCount > 0 {
			rows = append(rows, []string{"", "", "… and " + term.FormatNumber(omittedCount) + " more"})
		}
	}
	term.WriteTable(w, "  ", rows)
	writeOmittedCount(w, "  ", omittedCount, "stages")
	if slices.ContainsFunc(plan, func(stage queries.Stage) bool { return stage.UpperBound }) {
		fmt.Fprintln(w, "\n\"Up to\" marks an upper bound: a file that imports a blocked export may not fold with its new value.")
	}
}
