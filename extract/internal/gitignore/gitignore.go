// Package gitignore says which paths of a work tree git ignores: the untracked ones that a pattern
// excludes. It reads the repository through an fs.FS, and does not run git.
package gitignore

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/git-pkgs/gitignore"
	"github.com/go-git/go-git/v5/plumbing/format/config"
	"github.com/go-git/go-git/v5/plumbing/format/index"
)

// A WorkTree holds the patterns that apply below one directory. A nil WorkTree ignores nothing.
type WorkTree struct {
	fsys    fs.FS
	root    string
	matcher gitignore.Matcher
	// tracked holds each path in the index, and the directories above it.
	tracked func() map[string]bool
	// nestedRoots are the roots of the submodules and other repositories that were entered. git lists no path in them.
	nestedRoots []string
}

// Open returns the work tree that holds directory, or nil if there is none or it ignores directory itself.
func Open(fsys fs.FS, directory string) *WorkTree {
	t := &WorkTree{fsys: fsys, root: directory}
	below := []string{directory}
	for !t.exists(path.Join(t.root, ".git")) {
		if t.root == "." {
			return nil
		}
		t.root = path.Dir(t.root)
		below = append(below, t.root)
	}
	// In a linked work tree or a submodule, .git is a file that names the directory.
	gitDirectory := path.Join(t.root, ".git")
	if target, ok := strings.CutPrefix(string(t.readFile(gitDirectory)), "gitdir:"); ok {
		gitDirectory = joinPath(t.root, target)
	}
	commonDirectory := joinPath(gitDirectory, string(t.readFile(path.Join(gitDirectory, "commondir"))))
	t.tracked = sync.OnceValue(func() map[string]bool { return t.readIndex(path.Join(gitDirectory, "index")) })
	t.matcher.AddPatterns(t.readFile(t.findExcludesFile(commonDirectory)), "")
	t.matcher.AddPatterns(t.readFile(path.Join(commonDirectory, "info/exclude")), "")
	for i := len(below) - 1; i > 0; i-- {
		t.Enter(below[i])
	}
	if directory != t.root && t.Ignores(directory, true) {
		return nil
	}
	t.Enter(directory)
	return t
}

// Enter reads the .gitignore of a directory. It must be called before any path in it is asked about.
func (t *WorkTree) Enter(directory string) {
	switch {
	case t == nil:
	case directory != t.root && t.exists(path.Join(directory, ".git")):
		t.nestedRoots = append(t.nestedRoots, directory+"/")
	default:
		t.matcher.AddPatterns(t.readFile(path.Join(directory, ".gitignore")), t.relativePath(directory))
	}
}

// Ignores reports whether git ignores a file, or a directory with all that is in it.
func (t *WorkTree) Ignores(name string, isDirectory bool) bool {
	return t != nil && t.matcher.MatchPath(t.relativePath(name), isDirectory) && !t.tracked()[t.relativePath(name)] &&
		!slices.ContainsFunc(t.nestedRoots, func(root string) bool { return strings.HasPrefix(name, root) })
}

func (t *WorkTree) relativePath(name string) string {
	if name == t.root {
		return ""
	}
	return strings.TrimPrefix(name, t.root+"/")
}

func (t *WorkTree) exists(name string) bool {
	_, err := fs.Stat(t.fsys, name)
	return err == nil
}

// readFile returns nothing for a file that cannot be read, which git skips too.
func (t *WorkTree) readFile(name string) []byte {
	data, _ := fs.ReadFile(t.fsys, name)
	return bytes.TrimPrefix(data, []byte("\uFEFF"))
}

// joinPath returns the path in the file system of target, an operating system's path that is absolute or relative to base.
func joinPath(base, target string) string {
	if target = strings.TrimSpace(target); filepath.IsAbs(target) {
		base, target = ".", target[len(filepath.VolumeName(target)):]
	}
	return path.Join(base, filepath.ToSlash(target))
}

// findExcludesFile returns core.excludesFile, or its default.
func (t *WorkTree) findExcludesFile(commonDirectory string) string {
	osHome, _ := os.UserHomeDir()
	home := joinPath(".", osHome)
	userConfig := joinPath(home, cmp.Or(os.Getenv("XDG_CONFIG_HOME"), ".config")) + "/git"
	for _, name := range []string{path.Join(commonDirectory, "config"), path.Join(home, ".gitconfig"), userConfig + "/config"} {
		settings := config.New()
		_ = config.NewDecoder(bytes.NewReader(t.readFile(name))).Decode(settings) // what precedes an error still counts
		if file := settings.Section("core").Option("excludesFile"); strings.HasPrefix(file, "~/") {
			return path.Join(home, file[2:])
		} else if file != "" {
			return joinPath(t.root, file)
		}
	}
	return userConfig + "/ignore"
}

func (t *WorkTree) readIndex(name string) map[string]bool {
	var decoded index.Index
	_ = index.NewDecoder(bytes.NewReader(t.readFile(name))).Decode(&decoded) // the entries precede any unknown extension
	tracked := map[string]bool{}
	for _, entry := range decoded.Entries {
		for name := entry.Name; name != "." && !tracked[name]; name = path.Dir(name) {
			tracked[name] = true
		}
	}
	return tracked
}
