package host

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
)

// Version is the version of the description format that is read.
const Version = 1

// Parse reads a description. An error starts with name, a line and a column.
func Parse(name string, data []byte) (*Description, error) {
	root, err := jsonc.Parse(name, data)
	if err != nil {
		return nil, err
	}
	r := reader{forms: map[string]registration{}}
	d := r.readDescription(root)
	if r.err != nil {
		return nil, r.err
	}
	return d, nil
}

// A reader checks a description as it builds it, and keeps the first error.
type reader struct {
	err   error
	forms map[string]registration
}

type registration struct {
	form        Form
	packageName string
}

func (r *reader) readDescription(root *jsonc.Node) *Description {
	if version := root.Get("version"); version != nil && version.Scalar != js.Number(Version) {
		r.fail(version, "`version` must be the number %d, the only one that this release reads", Version)
	}
	r.checkKeys(root, "a host description", "$schema", "version", "name", "description", "packages", "plugins", "config", "params", "markers", "entityProperties", "objectResults", "policies",
		"discovery", "adapter", "serializer", "envelopes", "runsDefaultExport")
	r.requireKeys(root, "a host description", "version", "name", "packages")
	d := &Description{Name: r.readString(root.Get("name")), Policies: r.readStrings(root.Get("policies")), Adapter: r.readString(root.Get("adapter")), Source: root}
	for _, pkg := range r.readMembers(root.Get("packages"), "`packages`") {
		name := pkg.Key.Text()
		if !isPackageName(name) || strings.Contains(name, "*") {
			r.fail(pkg.Key, "%q is not a package's name, such as \"@acme/cloud\"; its subpaths are trusted with it", name)
		}
		d.Packages = append(d.Packages, r.readPackage(name, pkg, root.Get("packages")))
	}

	config := r.checkKeys(root.Get("config"), "`config`", "files", "stopAt", "skipIfOnly", "exports", "namespace")
	r.requireKeys(config, "`config`", "files")
	d.Config = Config{r.readStrings(config.Get("files")), r.readStrings(config.Get("stopAt")), r.readStrings(config.Get("skipIfOnly")), r.readStrings(config.Get("exports")), r.readBool(config.Get("namespace"))}
	if len(d.Config.Exports) == 0 {
		d.Config.Exports = []string{"default"}
	}
	for _, pattern := range config.Get("skipIfOnly").Items() {
		if _, err := path.Match(pattern.Text(), ""); err != nil {
			r.fail(pattern, "%q is not a valid pattern", pattern.Text())
		}
	}

	if plugins := r.checkKeys(root.Get("plugins"), "`plugins`", "pattern", "configKey", "allowPaths", "allowUnlisted"); plugins != nil {
		r.requireKeys(plugins, "`plugins`", "pattern")
		d.Plugins = &Plugins{r.readString(plugins.Get("pattern")), r.readConfigKey(plugins.Get("configKey"), config), r.readBool(plugins.Get("allowPaths")), r.readBool(plugins.Get("allowUnlisted"))}
		if pattern := d.Plugins.Pattern; strings.Count(pattern, "*") != 1 || !isPackageName(pattern) {
			r.fail(plugins.Get("pattern"), "`pattern` must be a package's name with one `*`, such as \"@acme/plugin-*\"")
		}
	}

	params := r.checkKeys(root.Get("params"), "`params`", "module", "configKey")
	d.Params = Params{r.readString(params.Get("module")), r.readConfigKey(params.Get("configKey"), config)}

	markers := r.checkKeys(root.Get("markers"), "`markers`", "entity", "composite")
	d.EntityMarkers, d.CompositeMarkers = r.readStrings(markers.Get("entity")), r.readStrings(markers.Get("composite"))
	d.EntityProperties, d.ObjectResults = r.readStrings(root.Get("entityProperties")), r.readBool(root.Get("objectResults"))
	d.Discovery, d.RunsDefaultExport = r.readDiscovery(root.Get("discovery"), config), r.readBool(root.Get("runsDefaultExport"))
	d.Serializer, d.MapEnvelope = r.readSerializer(root.Get("serializer")), r.readEnvelopeMapping(root.Get("envelopes"))
	if name, isBuiltin := strings.CutPrefix(d.Adapter, BuiltinPrefix); isBuiltin && !slices.Contains(BuiltinNames(), name) {
		r.fail(root.Get("adapter"), "no built-in host is named %q", name)
	}
	return d
}

func (r *reader) readConfigKey(key, config *jsonc.Node) string {
	if key != nil && config == nil {
		r.fail(key.Key, "%s needs a `config` that says which file to read", describeKey(key))
	}
	return r.readString(key)
}

// fail records an error. A node is absent only after an earlier one.
func (r *reader) fail(at *jsonc.Node, format string, args ...any) {
	if r.err == nil {
		r.err = at.Errorf(format, args...)
	}
}

// checkKind reports whether a value is there and of the kind. It may be absent, but of no other kind.
func (r *reader) checkKind(node *jsonc.Node, kind js.Kind, subject, expected string) bool {
	if node != nil && node.Kind() != kind {
		r.fail(node, "%s must be %s", subject, expected)
	}
	return node.Kind() == kind
}

// readMembers returns the members of an object with keys of any name.
func (r *reader) readMembers(node *jsonc.Node, subject string) []*jsonc.Node {
	r.checkKind(node, js.KindObject, subject, "an object")
	seen := map[string]bool{}
	for _, member := range node.Members() {
		if seen[member.Key.Text()] {
			r.fail(member.Key, "the key %q is repeated", member.Key.Text())
		}
		seen[member.Key.Text()] = true
	}
	return node.Members()
}

// checkKeys checks that a node has only the keys given, and returns it.
func (r *reader) checkKeys(node *jsonc.Node, subject string, keys ...string) *jsonc.Node {
	for _, member := range r.readMembers(node, subject) {
		if key := member.Key.Text(); r.err == nil && !slices.Contains(keys, key) {
			r.fail(member.Key, "%s has no key %q; %s", subject, key, jsonc.SuggestKey(key, keys))
		}
	}
	return node
}

func (r *reader) requireKeys(node *jsonc.Node, subject string, keys ...string) {
	for _, key := range keys {
		if node != nil && node.Get(key) == nil {
			r.fail(node, "%s needs the key `%s`", subject, key)
		}
	}
}

func (r *reader) readBool(node *jsonc.Node) bool {
	return node != nil && r.checkKind(node, js.KindBool, describeKey(node), "true or false") && node.IsTrue()
}

func (r *reader) readArray(node *jsonc.Node) []*jsonc.Node {
	if node != nil {
		r.checkKind(node, js.KindArray, describeKey(node), "a list")
	}
	return node.Items()
}

func (r *reader) readString(node *jsonc.Node) string {
	if node != nil && node.Text() == "" {
		r.fail(node, "%s must be a string that is not empty", describeKey(node))
	}
	return node.Text()
}

func (r *reader) readStrings(node *jsonc.Node) (texts []string) {
	seen := map[string]bool{}
	for _, item := range r.readArray(node) {
		text := r.readString(item)
		if seen[text] {
			r.fail(item, "%s lists %q twice", describeKey(node), text)
		}
		seen[text], texts = true, append(texts, text)
	}
	return texts
}

func describeKey(node *jsonc.Node) string {
	if node.Key == nil {
		return "an entry of this list"
	}
	return "`" + node.Key.Text() + "`"
}

func (r *reader) readDiscovery(node, config *jsonc.Node) *Discovery {
	if node == nil {
		return nil
	}
	r.checkKeys(node, "`discovery`", "extensions", "skipDirectories", "skipRootDirectories", "skipGitIgnored", "skipChildProjects",
		"skipSymlinks", "skipMarkers", "workspaceFiles", "excludeKey", "includeKey", "sourceDirectoryKey")
	d := &Discovery{
		Extensions: r.readStrings(node.Get("extensions")), WorkspaceFiles: r.readStrings(node.Get("workspaceFiles")),
		SkipDirectories: r.readStrings(node.Get("skipDirectories")), SkipRootDirectories: r.readStrings(node.Get("skipRootDirectories")),
		SkipGitIgnored: r.readBool(node.Get("skipGitIgnored")), SkipChildProjects: r.readBool(node.Get("skipChildProjects")), SkipSymlinks: r.readBool(node.Get("skipSymlinks")),
		ExcludeKey: r.readConfigKey(node.Get("excludeKey"), config), IncludeKey: r.readConfigKey(node.Get("includeKey"), config),
		SourceDirectoryKey: r.readConfigKey(node.Get("sourceDirectoryKey"), config),
	}
	for _, marker := range r.readArray(node.Get("skipMarkers")) {
		r.checkKeys(marker, "a marker", "pattern", "withinBytes")
		if r.requireKeys(marker, "a marker", "pattern", "withinBytes"); r.err != nil {
			break
		}
		pattern, err := regexp.Compile(r.readString(marker.Get("pattern")))
		if err != nil {
			r.fail(marker.Get("pattern"), "`pattern` is not a regular expression: %v", err)
		}
		size, _ := marker.Get("withinBytes").Scalar.(js.Number)
		if size < 1 || size > source.MaxFileSize {
			r.fail(marker.Get("withinBytes"), "`withinBytes` must be a number from 1 to %d", source.MaxFileSize)
		}
		d.SkipMarkers = append(d.SkipMarkers, Marker{pattern, int(size)})
	}
	return d
}

func (r *reader) readSerializer(node *jsonc.Node) Serializer {
	if r.checkKeys(node, "`serializer`", "module", "projectDirectories") == nil {
		return Serializer{}
	}
	r.requireKeys(node, "`serializer`", "module")
	s := Serializer{r.readString(node.Get("module")), r.readStrings(node.Get("projectDirectories"))}
	if strings.HasPrefix(s.Module, BuiltinPrefix) {
		if _, err := ReadModule(nil, "", s.Module); err != nil {
			r.fail(node.Get("module"), "no built-in serializer is named %q", s.Module)
		}
	}
	for _, directory := range node.Get("projectDirectories").Items() {
		if !fs.ValidPath(directory.Text()) || directory.Text() == "." {
			r.fail(directory, "%q is not a directory inside the project", directory.Text())
		}
	}
	return s
}
