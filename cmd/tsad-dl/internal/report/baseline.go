package report

import (
	"fmt"
	"io"
	"slices"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// A Baseline is how the verdicts differ from a baseline file.
type Baseline struct {
	// Path is the file as the user gave it.
	Path string
	// Added has the running files that it does not list, and Removed those that it lists and that fold or do not exist.
	Added, Removed []string
	// Updated says that the file has been made to match.
	Updated bool
}

// writeBaseline replaces the root causes, most of which the baseline already accepts.
func (s Solve) writeBaseline(w io.Writer, writeNewlyRunning func(io.Writer)) {
	b, path := s.Baseline, term.Escape(s.Baseline.Path)
	singular, plural := getRunVerbs(s.Snapshot.Profile)
	switch {
	case b.Updated:
		fmt.Fprintf(w, "\n%s is up to date: %s added, %s removed.\n", path, term.FormatFileCount(len(b.Added)), term.FormatNumber(len(b.Removed)))
		return
	case len(b.Added) == 0:
		fmt.Fprintf(w, "\nEvery file that %s is in %s.\n", singular, path)
	default:
		fmt.Fprintf(w, "\n%s not in %s:\n", term.FormatCount(len(b.Added), "file "+singular+", and is", "files "+plural+", and are"), path)
		writeNewlyRunning(w)
	}
	if len(b.Removed) > 0 {
		fmt.Fprintf(w, "\n%s that it lists no longer %s: %s\n", term.FormatFileCount(len(b.Removed)), choosePlural(len(b.Removed), singular, plural), formatFileList(b.Removed, s.All))
	}
	if len(b.Added)+len(b.Removed) > 0 {
		fmt.Fprintln(w, "\nTo accept this, run the same command with --update-baseline.")
	}
}

func choosePlural(n int, singular, plural string) string {
	if n == 1 {
		return singular
	}
	return plural
}

// writeNewlyRunning groups the files by root cause, and shows the chain of the one nearest to it.
func (s Solve) writeNewlyRunning(w io.Writer) {
	forest := s.Explainer.Forest()
	for group := range truncateAndReport(w, "", "root causes", groupFiles(s.Baseline.Added, s.Explainer.RootCause), maxCauses, s.All) {
		// A chain leaves the new files at the edge that was most likely added.
		var steps []queries.Step
		for i := forest.First[group[0]]; i >= 0; i = forest.Next[i] {
			steps = append(steps, forest.Steps[i])
		}
		for len(steps) > 1 {
			if _, isNew := slices.BinarySearch(group, steps[1].File); !isNew {
				break
			}
			steps = steps[1:]
		}
		fmt.Fprintf(w, "\n%s\n", formatFileList(group, s.All))
		Why{Snapshot: s.Snapshot, Explanation: &project.Explanation{Steps: steps}, All: s.All}.writeSteps(w)
		if hint := steps[len(steps)-1].Hint(); hint != "" {
			fmt.Fprintf(w, "  %s.\n", term.Escape(term.Capitalize(hint)))
		}
	}
}
