package hosting

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/internal/gitignore"
	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
)

// A filter applies a host's Discovery to one project.
type filter struct {
	*host.Description
	fsys             fs.FS
	config           *ProjectConfig
	workTree         *gitignore.WorkTree
	include, exclude []string
	workspaceMembers []string
	// skipsChildProjects says that SkipChildProjects applies.
	skipsChildProjects bool
	// partlyIncludedDirectories holds the skipped directories that are entered on the way to an included path.
	partlyIncludedDirectories map[string]bool
}

// NewFilter returns the filter for the project in directory, or nil if the host has no rules of
// discovery. config may be nil. A key of it that is not known counts as absent; see [ListDiscoveryKeys].
func NewFilter(d *host.Description, fsys fs.FS, directory string, config *ProjectConfig) (_ source.Filter, err error) {
	if d == nil || d.Discovery == nil {
		return nil, nil
	}
	rules := d.Discovery
	f := &filter{Description: d, fsys: fsys, config: config, partlyIncludedDirectories: map[string]bool{}}
	if f.include, err = config.readGlobs(rules.IncludeKey); err != nil {
		return nil, err
	}
	if f.exclude, err = config.readGlobs(rules.ExcludeKey); err != nil {
		return nil, err
	}
	if config != nil && config.getDirectory() == directory && config.Get(rules.SourceDirectoryKey).Kind() != js.KindString {
		f.exclude = append(f.exclude, rules.SkipRootDirectories...)
	}
	f.skipsChildProjects = rules.SkipChildProjects && (config != nil || containsAny(fsys, directory, d.Config.Files))
	if rules.SkipGitIgnored {
		f.workTree = gitignore.Open(fsys, directory)
	}
	f.workspaceMembers = findWorkspaceMembers(fsys, directory, rules.WorkspaceFiles)
	return f, nil
}

// ListDiscoveryKeys returns the keys of a config on which discovery depends.
func ListDiscoveryKeys(d *host.Description) []string {
	if d.Discovery == nil {
		return nil
	}
	return []string{d.Discovery.ExcludeKey, d.Discovery.IncludeKey, d.Discovery.SourceDirectoryKey}
}

func (c *ProjectConfig) readGlobs(key string) (globs []string, err error) {
	list := c.Get(key)
	if js.IsNullish(list) || !c.IsKnown(key) {
		return nil, nil
	}
	if list.Kind() != js.KindArray {
		return nil, fmt.Errorf("%s: `%s` must be a list of globs, not %s", c.Name, key, jsonc.Describe(list))
	}
	for _, item := range js.Entries(list) {
		text, _ := item.(js.String)
		glob := translateGlob(string(text))
		// Negation and repetition are refused, since doublestar would match them as plain text.
		if glob == "" || glob[0] == '!' || strings.Contains(strings.ReplaceAll(glob, `\(`, ""), "(") || !doublestar.ValidatePattern(glob) {
			return nil, fmt.Errorf("%s: `%s` holds %s, which is not a glob of `*`, `**`, `?`, `[…]`, `{…}`, `@(…)` and `?(…)`", c.Name, key, jsonc.Describe(item))
		}
		globs = append(globs, glob)
	}
	return globs, nil
}

var globGroup = regexp.MustCompile(`([@?!*+\\]?)\(([^(),]*)\)`)

// translateGlob rewrites what picomatch, which Node's tools use, has beyond doublestar's syntax.
func translateGlob(glob string) string {
	if glob = strings.TrimPrefix(glob, "./"); strings.HasPrefix(glob, "**.") {
		glob = "**/" + glob[1:]
	}
	return globGroup.ReplaceAllStringFunc(glob, func(group string) string {
		operator, body, _ := strings.Cut(strings.TrimSuffix(group, ")"), "(")
		switch alternatives := strings.ReplaceAll(body, "|", ","); operator {
		case "", "@":
			return "{" + alternatives + "}"
		case "?":
			return "{," + alternatives + "}"
		}
		return group
	})
}

// findWorkspaceMembers reads the nearest workspace file, up to the root of the git repository.
func findWorkspaceMembers(fsys fs.FS, start string, files []string) (members []string) {
	for directory := start; len(files) > 0; directory = path.Dir(directory) {
		for _, name := range files {
			if data, err := fs.ReadFile(fsys, path.Join(directory, name)); err == nil {
				root, _ := jsonc.Parse(name, data) // a broken one excludes nothing
				for _, member := range root.Get("members").Items() {
					members = append(members, path.Join(directory, member.Get("dir").Text()))
				}
				return members
			}
		}
		if _, err := fs.Stat(fsys, path.Join(directory, ".git")); err == nil || directory == "." {
			break
		}
	}
	return nil
}

// matchesAny reports whether a glob matches name, or a directory above it, as seen from the config.
func (f *filter) matchesAny(globs []string, name string) bool {
	return slices.ContainsFunc(globs, func(glob string) bool {
		for name := source.Relative(f.config.getDirectory(), name); name != "."; name = path.Dir(name) {
			if doublestar.MatchUnvalidated(glob, name) {
				return true
			}
		}
		return false
	})
}

func (f *filter) FollowsSymlinks() bool { return !f.Discovery.SkipSymlinks }

func (f *filter) AcceptsDirectory(name string) bool {
	base := path.Base(name)
	if base == ".git" || slices.Contains(f.workspaceMembers, name) {
		return false
	}
	isSkipped := f.partlyIncludedDirectories[path.Dir(name)] || base[0] == '.' || slices.Contains(f.Discovery.SkipDirectories, base) ||
		f.workTree.Ignores(name, true) || f.skipsChildProjects && findConfigIn(f.Description, f.fsys, name) != ""
	switch {
	case !isSkipped:
		f.workTree.Enter(name)
		return true
	case f.matchesAny(f.include, name):
		return true
	}
	f.partlyIncludedDirectories[name] = slices.ContainsFunc(f.include, func(glob string) bool {
		literal, _ := doublestar.SplitPattern(glob + "/*")
		return strings.HasPrefix(literal, source.Relative(f.config.getDirectory(), name)+"/")
	})
	return f.partlyIncludedDirectories[name]
}

func (f *filter) AcceptsFile(name string) bool {
	if extensions := f.Discovery.Extensions; !source.IsDiscovered(name) || len(extensions) > 0 && !slices.Contains(extensions, path.Ext(name)) {
		return false
	}
	return f.matchesAny(f.include, name) || !f.partlyIncludedDirectories[path.Dir(name)] && !f.matchesAny(f.exclude, name) && !f.workTree.Ignores(name, false)
}

func (f *filter) AcceptsText(text string) bool {
	return !slices.ContainsFunc(f.Discovery.SkipMarkers, func(m host.Marker) bool {
		return m.Pattern.MatchString(text[:min(len(text), m.WithinBytes)])
	})
}
