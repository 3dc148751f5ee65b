package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// Why is the explanation of one file's verdict.
type Why struct {
	Snapshot *project.Snapshot
	*project.Explanation
	Command Command

	All bool
}

// WriteJSON writes one line for each step.
func (y Why) WriteJSON(out io.Writer) error {
	w := js.NewJSONWriter(out, 2).Object()
	w.Key("file").String(y.File.Path).Key("verdict").String(string(y.File.Verdict))
	w.Key("steps").Array()
	for _, step := range y.Steps {
		w.Object().Key("file").String(step.File).Key("rule").String(step.Rule)
		writeOptionalString(w, "edge", string(step.Edge))
		w.Key("message").String(step.Message.Text)
		writeOptionalString(w, "hint", step.Hint())
		writePosition(w.Key("at"), step.At.Position)
		w.End()
	}
	w.End()
	if len(y.Steps) == 0 {
		s := y.Neighbors
		w.Key("importedBy").Strings(s.ImportedBy).Key("holds").Strings(s.Holds).Key("unread").Strings(s.Unread).Key("copies").Strings(s.Copies)
	} else {
		cause := y.RootCause
		w.Key("frees").Int(cause.Frees).Key("upperBound").Bool(cause.UpperBound).Key("causes").Strings(y.Causes)
	}
	return w.End().Close()
}

func (y Why) getRootStep() queries.Step { return y.Steps[len(y.Steps)-1] }

// WriteText writes the chain with its source, and then the hint.
func (y Why) WriteText(w io.Writer) {
	path := term.Escape(y.File.Path)
	if len(y.Steps) == 0 {
		fmt.Fprintf(w, "%s folds: it has no blocker, and no file that runs reaches it.\n\n", path)
		y.writeNeighbors(w)
		return
	}
	runs, _ := getRunVerbs(y.Snapshot.Profile)
	switch {
	case y.File.Reason == nil:
		fmt.Fprintf(w, "%s %s, although it could fold on its own.\n\n", path, runs)
	case len(y.Steps) > 1:
		fmt.Fprintf(w, "%s %s, because it needs a file that cannot fold.\n\n", path, runs)
	default:
		fmt.Fprintf(w, "%s %s, because of its own source.\n\n", path, runs)
	}
	y.writeSteps(w)
	y.writeHint(w)
}

// stepCountAtEachEnd is how much of a long chain is shown.
const stepCountAtEachEnd = 5

func (y Why) writeSteps(w io.Writer) {
	steps, elided := y.Steps, 0
	if n := len(steps) - 2*stepCountAtEachEnd; n > 1 && !y.All {
		steps, elided = slices.Concat(steps[:stepCountAtEachEnd], steps[stepCountAtEachEnd+n:]), n
	}
	rows := make([][]string, len(steps))
	for i, step := range steps {
		rows[i] = []string{step.At.String(), step.Message.Text, step.Rule}
	}
	for i, line := range term.AlignColumns(rows) {
		if elided > 0 && i == stepCountAtEachEnd {
			fmt.Fprintf(w, "  … %s more steps (--all shows them)\n", term.FormatNumber(elided))
		}
		fmt.Fprintf(w, "  %s\n", line)
		at, lines, carets := steps[i].At, FindSource(y.Snapshot, steps[i].Diagnostic), 0
		if steps[i].Edge == "" {
			carets = max(term.MeasureFirstLine(at, lines), 1)
		}
		term.WriteExcerpt(w, "      ", lines, at.Line, at.Column, carets)
	}
}

func (y Why) writeHint(w io.Writer) {
	root := y.getRootStep()
	if y.NeedsNoFix {
		fmt.Fprintln(w, "  It holds only types and drags no code along, so there is nothing to fix.")
		return
	}
	cause := y.RootCause
	fmt.Fprintf(w, "  %s.\n", term.Escape(term.Capitalize(cmp.Or(root.Hint(), "fix this"))))
	others := term.FormatCount(len(cause.Blockers)-1, "other blocker", "other blockers")
	benefit := term.FormatBoundPrefix(cause.UpperBound) + term.FormatCount(cause.Frees, "file folds", "files fold")
	switch mustRunIndex := slices.IndexFunc(cause.Blockers, diagnostic.Diagnostic.MustRun); {
	case root.MustRun():
	case mustRunIndex >= 0:
		fmt.Fprintf(w, "  That frees no file, since the subset has no equivalent of the code at %s.\n", term.Escape(cause.Blockers[mustRunIndex].At.String()))
	case cause.Frees > 0 && len(cause.Blockers) > 1:
		fmt.Fprintf(w, "  Fix the %s in %s too, and %s.\n", others, term.Escape(root.File), benefit)
	case cause.Frees > 0:
		fmt.Fprintf(w, "  Then %s.\n", benefit)
	case len(cause.Blockers) > 1:
		fmt.Fprintf(w, "  Fix the %s in %s too.\n", others, term.Escape(root.File))
	}
	if y.FreesFile {
		return
	}
	fmt.Fprintf(w, "\nThat alone does not free %s", term.Escape(y.File.Path))
	if others := slices.DeleteFunc(slices.Clone(y.Causes), func(file string) bool { return file == root.File }); len(others) > 0 {
		fmt.Fprintf(w, ", which also waits for %s", formatFileList(others, y.All))
	}
	fmt.Fprintf(w, ".\nFor a plan: %s\n", term.Escape(y.Command("fix")))
}

func (y Why) writeNeighbors(w io.Writer) {
	s := y.Neighbors
	if y.Snapshot.Profile == extract.DataHost {
		fmt.Fprintln(w, "  In data-host nothing runs, so nothing taints.")
		return
	}
	if len(s.ImportedBy) == 0 {
		fmt.Fprintln(w, "  No file imports it.")
	} else {
		fmt.Fprintf(w, "  Every file that imports it folds: %s\n", formatFileList(s.ImportedBy, y.All))
	}
	if len(s.Holds) == 0 {
		fmt.Fprintln(w, "  It holds no other file's object.")
	} else {
		fmt.Fprintf(w, "  Every file whose objects it holds folds: %s\n", formatFileList(s.Holds, y.All))
	}
	if len(s.Unread) > 0 {
		fmt.Fprintf(w, "  It imports objects from files that run, but its fold never reads them: %s\n", formatFileList(s.Unread, y.All))
	}
	if len(s.Copies) > 0 {
		fmt.Fprintf(w, "  From files that run it takes only primitives and plain results, which carry no taint: %s\n", formatFileList(s.Copies, y.All))
	}
}
