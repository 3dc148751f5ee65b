package source

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/tsad-dl/tsad-dl/js"
)

// A fileMatcher applies `files`, `include` and `exclude` as tsx does. Its paths and globs are absolute.
type fileMatcher struct {
	files, exclude []string
	// include holds the segments of each glob.
	include  [][]string
	allowsJS bool
}

// globEscaper leaves `*` and `?`, the only special characters of TypeScript's globs.
var globEscaper = strings.NewReplacer("[", `\[`, "{", `\{`)

func newFileMatcher(c *tsconfig) fileMatcher {
	resolveList := func(key string) (paths []string) {
		for _, item := range c.lists[key].Items() {
			paths = append(paths, c.resolvePath(c.lists[key].directory, item.Text()))
		}
		return paths
	}
	m := fileMatcher{files: resolveList("files"), exclude: resolveList("exclude"), allowsJS: c.allowsJS()}
	for _, key := range [...]string{"outDir", "declarationDir"} {
		if option := c.options[key]; option.Text() != "" && c.lists["exclude"].Kind() != js.KindArray {
			m.exclude = append(m.exclude, c.resolvePath(option.directory, option.Text()))
		}
	}
	for i, glob := range m.exclude {
		m.exclude[i] = path.Join(globEscaper.Replace(glob), "**")
	}
	slices.Sort(m.files)
	include := resolveList("include")
	if c.lists["files"].Kind() != js.KindArray && c.lists["include"].Kind() != js.KindArray {
		include = []string{path.Join(c.directory, "**/*")}
	}
	for _, glob := range include {
		if base := path.Base(glob); base == "." || !strings.ContainsAny(base, ".*?") {
			glob = path.Join(glob, "**/*")
		}
		m.include = append(m.include, strings.Split(globEscaper.Replace(path.Clean(glob)), "/"))
	}
	return m
}

func (m fileMatcher) matches(name string) bool {
	if _, isListed := slices.BinarySearch(m.files, name); isListed {
		return true
	}
	if !m.allowsJS && !isTyped(name) || slices.ContainsFunc(m.exclude, func(glob string) bool { return doublestar.MatchUnvalidated(glob, name) }) {
		return false
	}
	segments := strings.Split(name, "/")
	return slices.ContainsFunc(m.include, func(glob []string) bool { return matchIncludeGlob(glob, segments) })
}

// matchIncludeGlob is TypeScript's matching, in which a leading wildcard skips hidden names and package directories.
func matchIncludeGlob(glob, segments []string) bool {
	// matched[i] says that the patterns so far match segments[:i].
	matched := make([]bool, len(segments)+1)
	matched[0] = true
	for _, pattern := range glob {
		if pattern == "**" {
			for i, segment := range segments {
				matched[i+1] = matched[i+1] || matched[i] && matchSegment("*", segment)
			}
			continue
		}
		for i, segment := range slices.Backward(segments) {
			matched[i+1] = matched[i] && matchSegment(pattern, segment)
		}
		matched[0] = false
	}
	return matched[len(segments)]
}

func matchSegment(pattern, segment string) bool {
	if strings.HasPrefix(pattern, "*") {
		if strings.HasPrefix(segment, ".") || slices.Contains([]string{nodeModulesDirectory, "bower_components", "jspm_packages"}, segment) {
			return false
		}
		pattern = "?" + pattern
	}
	isMatch, _ := path.Match(pattern, segment) // a malformed pattern matches nothing
	return isMatch
}
