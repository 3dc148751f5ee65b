package artifact

import (
	"bytes"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// alwaysRebuild is a prerequisite that never exists, and so makes its target stale.
const alwaysRebuild = "tsad-dl-always-rebuild"

// A Depfile is the rule by which Make or Ninja rebuilds Target. Its paths are the operating system's.
type Depfile struct {
	Target string
	// Files and Directories make Target stale when they are modified or deleted, and Missing when created.
	Files, Directories, Missing []string
	// GNUMake allows Make's functions, which can test for a missing path. Without them the rule
	// depends on the directory that the path would appear in.
	GNUMake bool
}

// Encode returns the text. Each prerequisite also gets an empty rule, so that deleting it is a
// change and not an error. If any has a name that Make or Ninja would misread, it is returned in
// unreadable, and the rule always rebuilds.
func (d Depfile) Encode() (text []byte, unreadable []string, err error) {
	target, ok := escapeName(d.Target)
	if !ok {
		return nil, nil, fmt.Errorf("a depfile cannot name %s, since Make or Ninja would misread it", d.Target)
	}
	var prerequisites, wildcards []string
	directories := slices.Clone(d.Directories)
	for _, name := range d.Missing {
		if escaped, ok := escapeName(name); d.GNUMake && ok && !strings.ContainsAny(escaped, `\$(),`) {
			wildcards = append(wildcards, escaped)
		} else {
			directories = append(directories, filepath.Dir(name))
		}
	}
	// With "/." a directory is not the target of the same name, whose recipe Make would run.
	for i, dir := range directories {
		directories[i] = strings.TrimSuffix(filepath.ToSlash(dir), "/") + "/."
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(d.Files, directories)))) {
		if escaped, ok := escapeName(name); ok {
			prerequisites = append(prerequisites, escaped)
		} else {
			unreadable = append(unreadable, name)
		}
	}
	if len(unreadable) > 0 {
		prerequisites = append(prerequisites, alwaysRebuild)
	}
	const continuation = " \\\n  "
	var rules bytes.Buffer
	fmt.Fprintf(&rules, "%s:%s%s\n\n", target, continuation, strings.Join(prerequisites, continuation))
	for _, name := range prerequisites {
		rules.WriteString(name + ":\n")
	}
	if len(wildcards) > 0 {
		fmt.Fprintf(&rules, "\n%s: $(if $(wildcard%s%s),%s)\n%[4]s:\n", target, continuation, strings.Join(wildcards, continuation), alwaysRebuild)
	}
	return rules.Bytes(), unreadable, nil
}

func escapeName(name string) (string, bool) {
	name = filepath.ToSlash(name)
	var escaped strings.Builder
	for i := range len(name) {
		switch c := name[i]; {
		case c < ' ', strings.IndexByte("\\;=|*?[<>^\"'&`%\x7f", c) >= 0, c == '~' && i == 0, c == ')' && i == len(name)-1:
			return "", false
		case c == ' ', c == '#', c == ':' && i >= len(filepath.VolumeName(name)):
			escaped.WriteByte('\\')
		case c == '$':
			escaped.WriteByte('$')
		}
		escaped.WriteByte(name[i])
	}
	return escaped.String(), true
}
