package report

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries"
)

// What text lists without All.
const (
	maxCauses = 10
	maxFiles  = 30
)

// A verdictGroups sorts the running files by the reason that they run.
type verdictGroups struct {
	withBlocker, usingUnfoldable, tainted, typesOnly []string
	// roots has the root causes, those that explain most first. dragged has the other files whose explanation ends in each.
	roots   []string
	dragged map[string][]string
}

func (s Solve) groupRunningFiles() verdictGroups {
	c := verdictGroups{dragged: map[string][]string{}}
	for _, file := range s.Snapshot.Files() {
		cause := s.Explainer.RootCause(file.Path)
		switch {
		case cause == "":
			continue
		case cause == file.Path && file.TypesOnly:
			c.typesOnly = append(c.typesOnly, file.Path)
			continue
		case len(file.Diagnostics) > 0:
			c.withBlocker = append(c.withBlocker, file.Path)
		case file.Reason != nil:
			c.usingUnfoldable = append(c.usingUnfoldable, file.Path)
		default:
			c.tainted = append(c.tainted, file.Path)
		}
		if dragged := c.dragged[cause]; cause != file.Path {
			c.dragged[cause] = append(dragged, file.Path)
		} else {
			c.dragged[cause] = dragged // which makes it a key
		}
	}
	c.roots = slices.SortedFunc(maps.Keys(c.dragged), func(a, b string) int { return cmp.Or(len(c.dragged[b])-len(c.dragged[a]), strings.Compare(a, b)) })
	return c
}

// WriteText writes the counts, then the root causes, then the files if they are few.
func (s Solve) WriteText(w io.Writer) {
	c := s.groupRunningFiles()
	s.writeCounts(w, c)
	if s.Baseline != nil { // it has the new causes
		c.roots = nil
	}
	s.writeRoots(w, c)
	if s.All || s.Baseline == nil && s.Snapshot.FileCount <= maxFiles {
		s.writeFiles(w)
	}
	if s.Values || s.Provenance {
		s.writeExports(w)
	}
	if assumptions, omittedCount := truncateList(s.Snapshot.Assumptions, maxCauses, s.All); len(assumptions) > 0 {
		fmt.Fprintln(w, "\nAssumptions:")
		for _, assumption := range assumptions {
			fmt.Fprintf(w, "  %s\n", term.Escape(assumption))
		}
		writeOmittedCount(w, "  ", omittedCount, "assumptions")
	}
	if len(c.roots) > 0 {
		example := slices.Concat(s.Denied, c.tainted, c.usingUnfoldable, c.withBlocker)[0]
		fmt.Fprintln(w, "\nNext:")
		term.WriteTable(w, "  ", [][]string{
			{s.Command("why", example), "# explain one file"},
			{s.Command("fix"), "# see what to fix first"},
		})
	}
	s.writeParameterNote(w)
	s.writeDenied(w, func(file string) string {
		step, _ := s.Explainer.FirstStep(file)
		return summarizeStep(step)
	})
	if s.Baseline != nil {
		s.writeBaseline(w, s.writeNewlyRunning)
	}
}

func (s Solve) writeCounts(w io.Writer, c verdictGroups) {
	total := s.Snapshot.FileCount
	running := len(c.withBlocker) + len(c.usingUnfoldable) + len(c.tainted) + len(c.typesOnly)
	singular, plural := getRunVerbs(s.Snapshot.Profile)
	fmt.Fprintf(w, "%s: %s, %s.\n", term.FormatFileCount(total), term.FormatCount(total-running, "folds", "fold"), term.FormatCount(running, singular, plural))
	for _, kind := range []struct {
		files            []string
		singular, plural string
	}{
		{c.withBlocker, "has a blocker in its own source", "have a blocker in their own source"},
		{c.usingUnfoldable, "uses a value from a file that cannot fold", "use a value from a file that cannot fold"},
		{c.tainted, "could fold alone, but is dragged along", "could fold alone, but are dragged along"},
		{c.typesOnly, "holds only types, so it has nothing to fold", "hold only types, so they have nothing to fold"},
	} {
		if n := len(kind.files); n > 0 {
			indent := 2 + len(term.FormatNumber(running)) - len(term.FormatNumber(n))
			fmt.Fprintf(w, "%s%s\n", term.PadRight("", indent), term.FormatCount(n, kind.singular, kind.plural))
		}
	}
}

func (s Solve) writeRoots(w io.Writer, c verdictGroups) {
	if len(c.roots) == 0 {
		return
	}
	fmt.Fprintln(w, "\nRoot causes, those that drag most files along first:")
	sites, omittedCount := truncateList(s.groupRootsBySite(c), maxCauses, s.All)
	for _, site := range sites {
		fmt.Fprintln(w)
		writeDiagnostic(w, "  ", s.Snapshot, site.Diagnostic)
		if len(site.files) > 1 {
			fmt.Fprintf(w, "      Blocks %s: %s\n", term.FormatFileCount(len(site.files)), formatFileList(site.files, s.All))
		}
		if subject := "The file has"; site.otherBlockerCount > 0 {
			if len(site.files) > 1 {
				subject = "They have"
			}
			fmt.Fprintf(w, "      %s %s.\n", subject, term.FormatCount(site.otherBlockerCount, "more blocker", "more blockers"))
		}
		if len(site.draggedFiles) > 0 {
			fmt.Fprintf(w, "      Drags along %s: %s\n", term.FormatFileCount(len(site.draggedFiles)), formatFileList(site.draggedFiles, s.All))
		}
	}
	if omittedCount > 0 {
		fmt.Fprintln(w)
		writeOmittedCount(w, "  ", omittedCount, "root causes")
	}
}

// A rootSite is the code at which the first blockers of some root causes fail.
type rootSite struct {
	diagnostic.Diagnostic
	files, draggedFiles []string
	otherBlockerCount   int
}

// groupRootsBySite merges the roots whose first blockers are calls that fail at the same code.
func (s Solve) groupRootsBySite(c verdictGroups) (sites []*rootSite) {
	byPosition := map[diagnostic.Position]*rootSite{}
	for _, root := range c.roots {
		blockers := s.Explainer.Blockers(root)
		if len(blockers) == 0 {
			blockers = []diagnostic.Diagnostic{{At: diagnostic.Range{Position: diagnostic.Position{File: root}}, Message: diagnostic.Text("runs by an added rule")}}
		}
		cause := blockers[0]
		if len(cause.Related) > 0 {
			cause.At, cause.Message = cause.Related[0].At, cause.Related[0].Message
		}
		site := byPosition[cause.At.Position]
		if site == nil {
			site = &rootSite{Diagnostic: blockers[0]}
			byPosition[cause.At.Position], sites = site, append(sites, site)
		} else {
			site.Diagnostic = cause
		}
		site.files, site.draggedFiles = append(site.files, root), append(site.draggedFiles, c.dragged[root]...)
		site.otherBlockerCount += len(blockers) - 1
	}
	slices.SortStableFunc(sites, func(a, b *rootSite) int {
		return cmp.Compare(len(b.files)+len(b.draggedFiles), len(a.files)+len(a.draggedFiles))
	})
	return sites
}

func (s Solve) writeFiles(w io.Writer) {
	rows := make([][]string, s.Snapshot.FileCount)
	for i, file := range s.Snapshot.Files() {
		step, _ := s.Explainer.FirstStep(file.Path)
		rows[i] = []string{string(file.Verdict), file.Path, summarizeStep(step)}
	}
	fmt.Fprintln(w, "\nFiles:")
	term.WriteTable(w, "  ", rows)
}

// summarizeStep says in a few words why the file of a step runs.
func summarizeStep(step queries.Step) string {
	switch step.Edge {
	case queries.Import:
		return "imported by " + step.Next
	case queries.Capture, queries.Leak:
		return "holds an object from " + step.Next
	case queries.Needs:
		return "needs " + step.Next
	case queries.Stale:
		return "stale through " + step.Next
	}
	return step.Rule
}

func (s Solve) writeExports(w io.Writer) {
	for _, file := range s.Snapshot.Files() {
		if file.Runs() {
			continue
		}
		fmt.Fprintf(w, "\n%s\n", term.Escape(file.Path))
		if s.Values {
			for _, export := range file.Exports.Properties() {
				fmt.Fprintf(w, "  %s\n", term.Escape(export.Key+" = "+js.Inspect(export.Value)))
			}
		}
		if s.Provenance {
			term.WriteTable(w, "  ", formatOriginRows(s.listOrigins(file)))
		}
	}
}

func formatOriginRows(origins []extract.Origin) [][]string {
	rows := make([][]string, len(origins))
	for i, origin := range origins {
		var locations []string
		for _, parameter := range origin.Parameters {
			locations = append(locations, cmp.Or(origin.Arguments[parameter], origin.Call).String())
		}
		if origin.Literal.Line > 0 {
			locations = append(locations, origin.Literal.String())
		}
		rows[i] = []string{origin.Path, origin.Kind, origin.Composite, strings.Join(origin.Parameters, ", "), strings.Join(locations, ", ")}
	}
	return rows
}

func (s Solve) writeDenied(w io.Writer, describe func(file string) string) {
	if len(s.Denied) == 0 {
		return
	}
	fmt.Fprintf(w, "\n--deny-run forbids %s:\n", term.FormatCount(len(s.Denied), "file that does not fold", "files that do not fold"))
	s.writeFileTable(w, s.Denied, describe)
}

func (s Solve) writeFileTable(w io.Writer, files []string, describe func(file string) string) {
	files, omittedCount := truncateList(files, maxFiles, s.All)
	rows := make([][]string, len(files))
	for i, file := range files {
		rows[i] = []string{file, describe(file)}
	}
	term.WriteTable(w, "  ", rows)
	writeOmittedCount(w, "  ", omittedCount, "files")
}
