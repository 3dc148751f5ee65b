package hosting

import (
	"io/fs"
	"path"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
)

// A ProjectConfig is the config of one project, as far as it could be read. A nil one has no keys.
type ProjectConfig struct {
	// Path is the file's path in the file system, and Name its path from the project.
	Path, Name string
	// Value is the config. A part that could not be read has the kind js.KindUnknown, and Cause says why.
	Value js.Value
	Cause string
	// MaySetVariable, if not nil, reports whether loading the config may set an environment variable.
	MaySetVariable func(name string) bool
}

// Unknown stands for a value that only running the config would give.
type Unknown struct{}

// Kind returns js.KindUnknown.
func (Unknown) Kind() js.Kind { return js.KindUnknown }

// isUnknown reports whether a value is other than plain data.
func isUnknown(value js.Value) bool { return value.Kind() > js.KindObject }

// Get returns the value under a key, which is undefined if the config is known to lack it.
func (c *ProjectConfig) Get(key string) js.Value {
	if c == nil || key == "" {
		return js.Undefined
	}
	if settings, ok := c.Value.(*js.Object); ok {
		value, _ := settings.Get(key)
		return value
	}
	return Unknown{}
}

// IsKnown reports whether all of the value under a key could be read.
func (c *ProjectConfig) IsKnown(key string) bool {
	value := c.Get(key)
	return !isUnknown(value) && !js.Summarize(value).Contents.Has(js.KindUnknown)
}

func (c *ProjectConfig) getDirectory() string { return path.Dir(c.Path) }

// ListConfigKeys returns the keys of a project's config that the description reads.
func ListConfigKeys(d *host.Description) []string {
	keys := append(ListDiscoveryKeys(d), d.Params.ConfigKey)
	if d.Plugins != nil {
		keys = append(keys, d.Plugins.ConfigKey)
	}
	return keys
}

// FindConfig returns the path in fsys of the config of the project in dir, or "".
func FindConfig(d *host.Description, fsys fs.FS, dir string) string {
	if len(d.Config.Files) == 0 {
		return ""
	}
	for dir = path.Clean(dir); ; dir = path.Dir(dir) {
		if name := findConfigIn(d, fsys, dir); name != "" {
			return name
		}
		// After a skipped file the search continues upward, even from a directory that has a StopAt entry.
		if dir == path.Dir(dir) || containsAny(fsys, dir, d.Config.StopAt) && !containsAny(fsys, dir, d.Config.Files) {
			return ""
		}
	}
}

func containsAny(fsys fs.FS, directory string, names []string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := fs.Stat(fsys, path.Join(directory, name))
		return err == nil
	})
}

// findConfigIn returns the path of the config in dir itself, or "".
func findConfigIn(d *host.Description, fsys fs.FS, dir string) string {
	for _, name := range d.Config.Files {
		name = path.Join(dir, name)
		if info, err := fs.Stat(fsys, name); err == nil && info.Mode().IsRegular() && !isSkippedConfig(d.Config, fsys, name, info) {
			return name
		}
	}
	return ""
}

// isSkippedConfig reports whether a file only shares the config's name. One that cannot be read is not
// skipped, so that whoever reads it next says why.
func isSkippedConfig(c host.Config, fsys fs.FS, name string, info fs.FileInfo) bool {
	if path.Ext(name) != ".json" || info.Size() > source.MaxFileSize {
		return false
	}
	data, err := fs.ReadFile(fsys, name)
	if err != nil {
		return false
	}
	root, _ := jsonc.Parse(name, data)
	for _, member := range root.Members() {
		if !slices.ContainsFunc(c.SkipIfOnly, func(pattern string) bool {
			matches, _ := path.Match(pattern, member.Key.Text())
			return matches
		}) {
			return false
		}
	}
	return len(root.Members()) > 0
}

// IsSettingsFile reports whether a file of that base name holds a config or a workspace of the host.
func IsSettingsFile(d *host.Description, name string) bool {
	return slices.Contains(d.Config.Files, name) || d.Discovery != nil && slices.Contains(d.Discovery.WorkspaceFiles, name)
}
