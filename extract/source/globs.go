package source

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/bmatcuk/doublestar/v4"
)

// Globs select files by their paths in a project. One that matches a directory covers all below it.
type Globs []string

// NewGlobs returns the Globs of patterns as a user writes them.
func NewGlobs(patterns ...string) (Globs, error) {
	var globs Globs
	for _, pattern := range patterns {
		clean := path.Clean(filepath.ToSlash(pattern))
		if !doublestar.ValidatePattern(clean) {
			return nil, fmt.Errorf("%q is not a valid glob", pattern)
		}
		globs = append(globs, clean, path.Join(clean, "**"))
	}
	return globs, nil
}

// Match reports whether any of the globs covers a path.
func (g Globs) Match(name string) bool {
	return slices.ContainsFunc(g, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) })
}
