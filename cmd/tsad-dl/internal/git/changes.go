package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/ospath"
)

// Changes collects changed paths, relative to a project. In doubt it takes every reading of a name,
// since a path too many costs little, and one too few hides a change.
type Changes struct {
	Paths []string

	projectDir string
	// A name is relative to one of localBases, or to the top of the repository.
	localBases, repository []string
}

// NewChanges returns no changes to the project at a real path.
func NewChanges(projectDir string) *Changes {
	c := &Changes{projectDir: projectDir, localBases: []string{projectDir, ospath.Real(".")}}
	if root, found := FindRoot(projectDir); found {
		c.repository = []string{root}
	}
	return c
}

// AddName adds a name from the command line, and reports whether it exists.
func (c *Changes) AddName(name string) (exists bool) {
	return c.add(name, slices.Concat(c.localBases, c.repository))
}

// AddDiff adds the output of `git diff --name-only`.
func (c *Changes) AddDiff(text string) error {
	names, err := ParseNames(text)
	bases := slices.Concat(c.repository, c.localBases)
	for _, name := range names {
		if !c.add(name, bases) && strings.Contains(name, " ") { // as from `echo $FILES`
			for word := range strings.FieldsSeq(name) {
				c.add(word, bases)
			}
		}
	}
	return err
}

// add takes name from the first base at which it exists, and its target if it is a link. A file
// that was removed may have been at any of the bases.
func (c *Changes) add(name string, bases []string) (exists bool) {
	var removed []string
	for _, base := range bases {
		full := filepath.FromSlash(name)
		if !filepath.IsAbs(full) {
			full = filepath.Join(base, full)
		}
		spellings := []string{ospath.Relative(c.projectDir, full)}
		if asWritten, err := filepath.Rel(c.projectDir, full); err == nil {
			spellings = append(spellings, filepath.ToSlash(asWritten))
		}
		if _, err := os.Lstat(full); err == nil {
			c.Paths = append(append(c.Paths, spellings...), ospath.Relative(c.projectDir, ospath.Real(full)))
			return true
		}
		removed = append(removed, spellings...)
	}
	c.Paths = append(c.Paths, removed...)
	return false
}
