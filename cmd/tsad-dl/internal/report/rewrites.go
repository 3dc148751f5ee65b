package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/aymanbagabas/go-udiff"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// Rewrites is the report of `fix --diff` and `fix --write`.
type Rewrites struct {
	Plan           *project.RewritePlan
	IsWritten, All bool
}

// FormatDiff returns a patch that `patch -p1` applies in the project's directory.
func (r *Rewrites) FormatDiff() string {
	var diff strings.Builder
	for _, file := range r.Plan.Files {
		diff.WriteString(udiff.Unified(formatDiffLabel("a/"+file.Path), formatDiffLabel("b/"+file.Path), file.Before, file.After))
	}
	return diff.String()
}

// formatDiffLabel quotes a path that patch would otherwise end early.
func formatDiffLabel(path string) string {
	if strings.ContainsAny(path, ` "\`) || strings.ContainsFunc(path, unicode.IsControl) {
		return strconv.Quote(path)
	}
	return path
}

func (r *Rewrites) listPaths() (paths []string) {
	for _, file := range r.Plan.Files {
		paths = append(paths, file.Path)
	}
	return paths
}

func (r *Rewrites) groupUncheckedByReason() [][]string {
	return groupFiles(slices.Sorted(maps.Keys(r.Plan.Unchecked)), func(path string) string { return r.Plan.Unchecked[path].Error() })
}

// WriteSummary says what the rewrites change, what they free, and what was not checked.
func (r *Rewrites) WriteSummary(w io.Writer) {
	if len(r.Plan.Files) == 0 {
		fmt.Fprintln(w, "No rewrite that preserves behaviour frees a file.")
	} else {
		action, result := "Would apply", "Would free"
		if r.IsWritten {
			action, result = "Applied", "Freed"
		}
		fmt.Fprintf(w, "%s %s to %s: %s\n", action, term.FormatCount(r.Plan.RewriteCount, "rewrite", "rewrites"), term.FormatFileCount(len(r.Plan.Files)), formatFileList(r.listPaths(), r.All))
		fmt.Fprintf(w, "%s %s: %s\n", result, term.FormatFileCount(len(r.Plan.Freed)), formatFileList(r.Plan.Freed, r.All))
		if len(r.Plan.Unchecked) == 0 {
			fmt.Fprintln(w, "Checked: every affected file has the same values as before.")
		}
	}
	for _, paths := range r.groupUncheckedByReason() {
		fmt.Fprintf(w, "Not checked: the values of %s could not be compared, since the original cannot run here: %s\n",
			formatFileList(paths, r.All), term.Escape(r.Plan.Unchecked[paths[0]].Error()))
	}
	if len(r.Plan.Outside) > 0 {
		fmt.Fprintf(w, "Not changed, since outside the project's directory: %s\n", formatFileList(r.Plan.Outside, r.All))
	}
}

func (r *Rewrites) writeJSON(w *js.JSONWriter) {
	w.Object().Key("files").Strings(r.listPaths()).Key("written").Bool(r.IsWritten).Key("frees").Strings(r.Plan.Freed).Key("unchecked").Array()
	for _, paths := range r.groupUncheckedByReason() {
		w.Object().Key("files").Strings(paths).Key("reason").String(r.Plan.Unchecked[paths[0]].Error()).End()
	}
	w.End().Key("outside").Strings(r.Plan.Outside).Key("diff").String(r.FormatDiff()).End()
}
