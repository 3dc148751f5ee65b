// Package host reads host descriptions: the data that says which packages a fold may trust, and in
// which forms their names fold (F-Host-Interface).
//
// A [Description] comes from [Parse] or [Builtin], and goes into extract.Options. Nothing is evaluated or loaded here.
// A host varies this data and nothing else (F-Host-Generality): no Go code is particular to one.
package host

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/extract/internal/packagejson"
	"github.com/tsad-dl/tsad-dl/js"
)

// A Description is a host as its author wrote it down.
type Description struct {
	Name string
	// Packages are in the order written.
	Packages []*Package
	// Plugins is nil if every package is always active.
	Plugins *Plugins
	Config  Config
	// Discovery is nil if the host has no rules of its own for which files are built.
	Discovery *Discovery
	Params    Params
	// Adapter is the path, relative to the description, of the module that describes installed
	// packages. It may be [BuiltinPrefix] and a built-in host's name, or "".
	Adapter    string
	Serializer Serializer
	// MapEnvelope returns what an envelope becomes in an artifact of the profile data-host. It is nil if envelopes stay.
	MapEnvelope func(*js.Envelope) (js.Value, error)
	// RunsDefaultExport says that a file with `export default` runs in the full profile (S-ExportDefault).
	RunsDefaultExport bool
	// EntityMarkers and CompositeMarkers are the keys, for Symbol.for, that mark the host's instances.
	EntityMarkers, CompositeMarkers []string
	// EntityProperties are the members of an entity that are not attributes.
	EntityProperties []string
	// ObjectResults says that every intrinsic and helper that is not eager returns an object.
	ObjectResults bool
	// Policies are the paths, relative to the description, of the host's own rules (F-Rule-Supply).
	Policies []string
	// Source is the description as JSON.
	Source *jsonc.Node
}

// A Package is one member of the trust set (F-Host-Trust). It must not be changed.
type Package struct {
	Name string
	// Version is that of the installed package from which the rest was derived, or "".
	Version string
	// Unlisted says that the package is a plugin that is not active: it has no registrations and no data.
	Unlisted bool
	// Module is the path of the package's code, relative to the description. A package with one is
	// loaded, and one without is described.
	Module     string
	Intrinsics []Intrinsic
	// Helpers are the authoring helpers (F-Host-Admission).
	Helpers []string
	// Composite is the export that registers a composite (F-Host-Composite), or "".
	Composite string
	// Data states exports of a described package (F-Host-DataExports), as docs/hosts.md defines them. It may be nil.
	Data *js.Object
}

// An Intrinsic is one registration (F-Host-Registry). Its Form is Tag, Call, Eager or Inert.
type Intrinsic struct {
	Name string
	Form Form
}

// A Form is the way in which a registered name folds.
type Form uint8

// The forms.
const (
	Unregistered Form = iota
	Inert             // registered, but with no form that folds
	Tag               // isTag
	Call              // foldsAsCall
	Eager             // foldsEagerly
	Helper            // an authoring helper
)

// IsCall reports whether a name of this form folds when it is called inside an expression.
func (f Form) IsCall() bool { return f == Call || f == Eager || f == Helper }

func (f Form) String() string {
	return [...]string{"unregistered", "an intrinsic that does not fold", "a tag", "a call intrinsic", "an eager intrinsic", "a helper"}[f]
}

// Config says how to find a project's configuration file.
type Config struct {
	// Files are the names to try in each directory, from the project's upward.
	Files []string
	// StopAt are the names of files or directories that end the search.
	StopAt []string
	// SkipIfOnly are patterns of keys. A JSON file that has keys, and only such, is skipped.
	SkipIfOnly []string
	// Exports are the exports of a TypeScript config that may hold it, in order of preference.
	Exports []string
	// Namespace says that a module with none of them is itself the config.
	Namespace bool
}

// Params says how build parameters reach a project (F-Import).
type Params struct {
	// Module is the specifier that `params` is imported from, or "".
	Module string
	// ConfigKey is the key of the project's config that declares the parameters, or "".
	ConfigKey string
}

// Claims reports whether a specifier names one of the host's modules, active or not.
func (d *Description) Claims(specifier string) bool {
	name := packagejson.GetPackageName(specifier)
	return slices.ContainsFunc(d.Packages, func(p *Package) bool { return p.Name == name }) || d.Plugins.NameOf(name) != "" || specifier == d.Params.Module
}

// Plugins are the packages that a project turns on one by one. They need not be among the Packages.
type Plugins struct {
	// Pattern is the name of such a package, with a `*` for the plugin's own name.
	Pattern string
	// ConfigKey is the key of the project's config that lists the plugins, or "". Where the config
	// lists none, those that the project imports are active.
	ConfigKey string
	// AllowPaths lets an entry of that list be a [PathPlugin].
	AllowPaths bool
	// AllowUnlisted lets a fold that is not isolated call and construct from a plugin that is not active.
	AllowUnlisted bool
}

// NameOf returns the part of a package's name that `*` stands for, or "" if the package is not a plugin.
func (p *Plugins) NameOf(packageName string) string {
	if p == nil {
		return ""
	}
	prefix, suffix, _ := strings.Cut(p.Pattern, "*")
	rest, hasPrefix := strings.CutPrefix(packageName, prefix)
	if name, hasSuffix := strings.CutSuffix(rest, suffix); hasPrefix && hasSuffix {
		return name
	}
	return ""
}

// Standalone finds the file, in the project's own directory, that declares parameters where no host's config does.
var Standalone = &Description{Config: Config{Files: []string{"tsad-dl.json"}, StopAt: []string{"."}}}

// Discovery holds a host's rules for which files a build starts from.
type Discovery struct {
	// Extensions, if not empty, are the only ones that are discovered.
	Extensions []string
	// SkipDirectories are names that are skipped at any depth. SkipRootDirectories are skipped beside
	// the config, when the build starts there and the config does not set SourceDirectoryKey.
	SkipDirectories, SkipRootDirectories            []string
	SkipGitIgnored, SkipChildProjects, SkipSymlinks bool
	SkipMarkers                                     []Marker
	// WorkspaceFiles are the names of a JSON file whose `members[].dir` are never discovered.
	WorkspaceFiles []string
	// ExcludeKey and IncludeKey are keys of the config that list globs. An included path overrides any rule but the markers.
	ExcludeKey, IncludeKey, SourceDirectoryKey string
}

// A Marker keeps a file out of discovery if Pattern matches in its first WithinBytes bytes.
type Marker struct {
	Pattern     *regexp.Regexp
	WithinBytes int
}

// A Serializer names the code that writes the host's own output.
type Serializer struct {
	// Module is a path as for Description.Adapter. It is empty if the host has no serializer.
	Module string
	// ProjectDirectories are those, relative to the project, in which it may write besides the output's.
	ProjectDirectories []string
}
