package report

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/annotate"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// FindFailingFiles returns the files whose verdict makes the answer no.
func (s Solve) FindFailingFiles() map[string]bool {
	files, failing := s.Denied, map[string]bool{}
	if s.Baseline != nil && !s.Baseline.Updated {
		files = slices.Concat(files, s.Baseline.Added)
	} else if s.Baseline == nil && s.Snapshot.Profile == extract.DataHost {
		files = slices.Concat(files, s.Running)
	}
	for _, file := range files {
		failing[file] = true
	}
	return failing
}

// ListAnnotations has an error for each reason of a file that fails the command. Without a baseline it
// also has a warning for each blocker of the other files, and a note for each file that is dragged
// along. Its paths are from the project.
func (s Solve) ListAnnotations() (r annotate.Report) {
	failing := s.FindFailingFiles()
	for _, file := range s.Snapshot.Files() {
		severity := diagnostic.Info
		switch {
		case failing[file.Path]:
			severity = diagnostic.Error
		case s.Baseline != nil || !file.Runs() || file.TypesOnly:
			continue
		case len(file.Diagnostics) > 0:
			severity = diagnostic.Warning
		}
		r.Annotations = append(r.Annotations, annotateRun(s.Snapshot, s.Explainer, file.Path, severity)...)
	}
	return r
}

// annotateRun returns the diagnostics of a running file, each with its hint in the message.
func annotateRun(snapshot *project.Snapshot, explainer *project.Explainer, file string, severity diagnostic.Severity) []queries.Finding {
	runs, _ := getRunVerbs(snapshot.Profile)
	return annotateReasons(explainer.Diagnostics(file), file+" "+runs, severity)
}

func annotateReasons(reasons []diagnostic.Diagnostic, prefix string, severity diagnostic.Severity) (all []queries.Finding) {
	for _, d := range reasons {
		d.Severity, d.Message = severity, diagnostic.Sprintf("%s: %s", prefix, d.Message)
		if hint := d.Hint(); hint != "" {
			d.Message.Text += ". " + term.Capitalize(hint) + "."
		}
		all = append(all, queries.Finding{Diagnostic: d})
	}
	return all
}
