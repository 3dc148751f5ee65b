// Package annotate writes located messages for the programs that show them beside source: as
// SARIF 2.1.0, and as the workflow commands of GitHub Actions.
package annotate

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/git"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/ospath"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/queries"
)

// A Report is all annotations of one command.
type Report struct {
	// Version is the program's.
	Version string
	// PolicyRules are the ids that policies supply. Any other rule is a reason that a file does not fold.
	PolicyRules []string
	// ReadFile returns the content of an annotated file, from which fingerprints are computed.
	ReadFile    func(name string) ([]byte, error)
	Annotations []queries.Finding
}

// sortBySeverity returns a copy of annotations with errors first, and otherwise in the same order.
func sortBySeverity(annotations []queries.Finding) []queries.Finding {
	order := []diagnostic.Severity{diagnostic.Error, diagnostic.Warning, diagnostic.Info}
	return slices.SortedStableFunc(slices.Values(annotations), func(a, b queries.Finding) int {
		return slices.Index(order, a.Severity) - slices.Index(order, b.Severity)
	})
}

// FormatLevel returns the word for a severity, given the format's word for the lowest.
func FormatLevel(severity diagnostic.Severity, info string) string {
	if severity == diagnostic.Info {
		return info
	}
	return string(severity)
}

// Rebase turns paths that are relative to projectDir into paths relative to the top of its
// repository, without symbolic links, which GitHub cannot show. It also sets ReadFile.
func (r *Report) Rebase(projectDir string) {
	root := findRoot(projectDir)
	r.ReadFile = func(name string) ([]byte, error) { return os.ReadFile(filepath.Join(root, name)) }
	paths := map[string]string{}
	rebase := func(name *string) {
		if _, known := paths[*name]; !known {
			full := filepath.Join(projectDir, *name)
			relative, err := filepath.Rel(root, ospath.Real(full))
			if err != nil || !filepath.IsLocal(relative) {
				relative, _ = filepath.Rel(root, full) // root is above the project
			}
			paths[*name] = filepath.ToSlash(relative)
		}
		*name = paths[*name]
	}
	for i := range r.Annotations {
		a := &r.Annotations[i]
		rebase(&a.At.File)
		a.Related = slices.Clone(a.Related)
		for j := range a.Related {
			rebase(&a.Related[j].At.File)
		}
	}
}

// findRoot returns the top of the project's repository. Outside one, that is the working directory
// if it holds the project, and else the project itself.
func findRoot(projectDir string) string {
	root, found := git.FindRoot(projectDir)
	if !found {
		root = ospath.Real(".")
	}
	if dir, err := filepath.Rel(root, projectDir); err != nil || !filepath.IsLocal(dir) {
		return projectDir
	}
	return root
}
