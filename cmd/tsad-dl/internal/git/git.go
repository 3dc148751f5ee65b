// Package git has what continuous integration needs of Git: where a working tree
// starts, how Git prints a list of its paths, and what revisions hold. Only the last runs Git.
package git

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
)

// FindRoot returns the top of the working tree that holds dir, an absolute path.
func FindRoot(dir string) (root string, found bool) {
	for {
		// In a linked worktree or a submodule, .git is a file.
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir, true
		}
		if dir == filepath.Dir(dir) {
			return "", false
		}
		dir = filepath.Dir(dir)
	}
}

// ParseNames reads the output of `git diff --name-only`: a path on each line, in C's quotes if it
// has odd characters, or with -z each path as it is and then a NUL.
func ParseNames(text string) (names []string, err error) {
	if strings.Contains(text, "\x00") {
		return strings.FieldsFunc(strings.TrimRight(text, "\r\n"), func(r rune) bool { return r == 0 }), nil
	}
	for i, name := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(text), "\n") {
		switch {
		case strings.TrimSpace(name) == "":
			continue
		case strings.Contains(name, "\t"): // Git quotes a name with a tab
			return nil, fmt.Errorf("line %d has a tab: give only paths, as `git diff --name-only` does", i+1)
		case name[0] == '"':
			if name, err = strconv.Unquote(name); err != nil {
				return nil, fmt.Errorf("line %d starts with a quote, but is not a quoted path", i+1)
			}
		}
		names = append(names, name)
	}
	return names, nil
}
