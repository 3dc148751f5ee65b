package extract

import (
	"cmp"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

//go:embed describe.js
var describeScript string

// The adapter and the script have no files. Their paths are in the project, so that they import its packages.
const (
	adapterPath  = "<adapter>.mjs"
	describePath = "<describe>.mjs"
)

// A describer derives the description of installed packages, in an engine of its own.
type describer struct {
	*loader
	linker engine.Linker
	engine *engine.Engine
}

func (l *loader) newDescriber(ctx context.Context) *describer {
	options, linkerOptions := l.engineOptions, l.linkerOptions
	linkerOptions.IsOnDemand = l.options.Host.Claims
	options.Console, options.Linker = nil, l.graph.NewLinker(linkerOptions)
	return &describer{l, options.Linker, engine.New(ctx, options)}
}

// An installedPackage is a package or a path plugin to describe. location is its directory or module.
type installedPackage struct{ specifier, pluginName, version, location string }

// findInstalled returns the package of that name as the project would import it.
func (l *loader) findInstalled(name string) (_ installedPackage, found bool) {
	directory := l.linker.FindPackage(name)
	if directory == "" {
		return installedPackage{}, false
	}
	data, err := fs.ReadFile(l.files.fsys, path.Join(directory, "package.json"))
	manifest, _ := jsonc.Parse(name, data) // without a version, it differs from any description
	return installedPackage{name, l.options.Host.Plugins.NameOf(name), cmp.Or(manifest.Get("version").Text(), "unknown"), directory}, err == nil
}

// refreshDescription replaces the entry of each active package whose installed version is not the one described.
func (l *loader) refreshDescription(ctx context.Context) error {
	if l.options.Host == nil || l.options.Host.Adapter == "" {
		return nil
	}
	d := l.newDescriber(ctx)
	for _, p := range l.host.Packages() {
		if p.Module != "" || p.Unlisted {
			continue
		}
		if target, found := l.findInstalled(p.Name); found && target.version != p.Version {
			d.registerPackage(target, l.listDataImports(p.Name))
		}
	}
	for _, plugin := range l.host.PathPlugins {
		if l.options.LoadHost {
			d.registerPackage(installedPackage{"./" + source.Relative(l.graph.Dir, plugin.Module), plugin.Name, "", plugin.Module}, nil)
		}
	}
	return ctx.Err()
}

// listDataImports returns the names that the project imports from a package, unless its real data is used.
func (l *loader) listDataImports(specifier string) []string {
	if l.options.LoadHost {
		return nil
	}
	var names []string
	for _, m := range l.graph.Modules {
		for _, imp := range m.Imports {
			if imp.Specifier == specifier {
				names = append(names, listImportedNames(imp)...)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// registerPackage gives a package that cannot be described no registrations, since the old ones may be wrong.
func (d *describer) registerPackage(target installedPackage, dataNames []string) {
	var p *host.Package
	text, err := d.describeCached(target, dataNames)
	if err == nil {
		p, err = host.ParsePackage(target.specifier, text)
	}
	if err != nil {
		p = &host.Package{Name: target.specifier}
		d.notes = append(d.notes, fmt.Sprintf("%s cannot be described, so it registers no name: %v", target.specifier, err))
	}
	d.host.Register(p)
}

// A cachedDescription is valid while each of the files that were read has its hash.
type cachedDescription struct {
	Hashes map[string]string
	Text   json.RawMessage
}

func (d *describer) hashFile(name string) string {
	data, _ := fs.ReadFile(d.files.fsys, name)
	return fmt.Sprintf("%x", sha256.Sum256(data))
}

func (d *describer) describeCached(target installedPackage, dataNames []string) ([]byte, error) {
	if len(d.options.Env) > 0 || d.options.Allow != (engine.Allow{}) { // it may depend on more than files
		return d.describePackage(target, dataNames)
	}
	store := d.engineOptions.Store
	key := append([]string{"description", describeScript, d.linkerOptions.Texts[adapterPath], target.location, target.version}, dataNames...)
	var cached cachedDescription
	data, _ := store.Get(key...)
	isValid := json.Unmarshal(data, &cached) == nil
	for name, hash := range cached.Hashes {
		isValid = isValid && d.hashFile(name) == hash
	}
	if isValid {
		return cached.Text, nil
	}
	text, err := d.describePackage(target, dataNames)
	if err != nil {
		return nil, err
	}
	cached = cachedDescription{map[string]string{}, text}
	for _, name := range d.engine.ListFilesRead() {
		cached.Hashes[d.files.full(name)] = d.hashFile(d.files.full(name))
	}
	if data, err := json.Marshal(cached); err == nil {
		store.Put(data, key...)
	}
	return text, nil
}

// describePackage returns a package's entry as JSON, with those of dataNames whose exports can be stated.
func (d *describer) describePackage(target installedPackage, dataNames []string) ([]byte, error) {
	namespace, err := d.engine.ImportPackage(target.specifier, adapterPath)
	if err != nil {
		return nil, err
	}
	adapter, err := d.engine.Import(adapterPath)
	if err != nil {
		return nil, err
	}
	var data []string
	for _, name := range dataNames {
		// An export that is not data, or whose module cannot load, stays opaque.
		if member, err := d.callScript("describeData", namespace, js.String(name)); err == nil {
			data = append(data, member)
		}
	}
	entry, err := d.callScript("describeEntry", adapter, namespace, js.String(target.pluginName), js.String(target.version), js.String(strings.Join(data, ",")))
	return []byte(entry), err
}

func (d *describer) callScript(name string, args ...js.Value) (string, error) {
	script, err := d.engine.Import(describePath)
	if err != nil {
		return "", err
	}
	function, err := script.Get(name)
	if err != nil {
		return "", err
	}
	result, err := function.(js.Live).Call(nil, args)
	text, _ := result.(js.String)
	return string(text), err
}

// DescribeHost returns, as JSON data, the description options.Host with the entry of each package
// that is installed for the directory dir derived from that package.
func DescribeHost(ctx context.Context, fsys fs.FS, dir string, options Options) (js.Value, error) {
	description := options.Host
	if description.Adapter == "" {
		return description.Source.Value(), nil
	}
	graph, err := source.Load(ctx, fsys, dir, source.Options{Root: path.Join(dir, adapterPath), IsPackage: description.Claims})
	if err != nil {
		return nil, err
	}
	l, err := newLoader(ctx, fsys, graph, &boundHost{}, options)
	if err != nil {
		return nil, err
	}
	d := l.newDescriber(ctx)
	packages := slices.Clone(description.Source.Get("packages").Value().(*js.Object).Properties())
	for _, name := range d.listPackageNames() {
		target, found := l.findInstalled(name)
		if !found {
			continue
		}
		entry, err := d.describeWhole(target)
		if err != nil {
			return nil, fmt.Errorf("cannot describe %s: %w", name, err)
		}
		packages = append(packages, js.Property{Key: name, Value: entry})
	}
	members := slices.Clone(description.Source.Value().(*js.Object).Properties())
	return js.NewObject(append(members, js.Property{Key: "packages", Value: js.NewObject(packages)})), ctx.Err()
}

// listPackageNames returns the described packages, and the plugins in each node_modules above the project.
func (d *describer) listPackageNames() (names []string) {
	description := d.options.Host
	for _, p := range description.Packages {
		if p.Module == "" {
			names = append(names, p.Name)
		}
	}
	for above := d.graph.Dir; description.Plugins != nil; above = path.Dir(above) {
		scope := path.Dir(description.Plugins.Pattern)
		entries, _ := fs.ReadDir(d.files.fsys, path.Join(above, "node_modules", scope))
		for _, entry := range entries {
			if name := path.Join(scope, entry.Name()); description.Plugins.NameOf(name) != "" {
				names = append(names, name)
			}
		}
		if above == "." {
			break
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// selectDataCandidates drops the names that are declared as functions, or in a generated table of
// classes, since to evaluate them all would take minutes.
func (d *describer) selectDataCandidates(specifier string, names []string) []string {
	declarations, callCounts := map[string]syntax.Node{}, map[*syntax.Tree]int{}
	for _, name := range names {
		declaration := findDeclaration(d.linker, specifier, name)
		if declarations[name] = declaration; declaration.Kind() == syntax.Call {
			callCounts[declaration.Tree()]++
		}
	}
	return slices.DeleteFunc(names, func(name string) bool {
		switch declaration := declarations[name]; declaration.Kind() {
		case syntax.Function, syntax.FunctionDecl, syntax.Class, syntax.ClassDecl:
			return true
		case syntax.Call:
			return callCounts[declaration.Tree()] >= engine.MinTableSize
		}
		return name == "default"
	})
}

func (d *describer) describeWhole(target installedPackage) (js.Value, error) {
	namespace, err := d.engine.ImportPackage(target.specifier, adapterPath)
	if err != nil {
		return nil, err
	}
	names, err := namespace.Keys()
	if err != nil {
		return nil, err
	}
	text, err := d.describePackage(target, d.selectDataCandidates(target.specifier, names))
	if err != nil {
		return nil, err
	}
	if _, err := host.ParsePackage(target.specifier, text); err != nil {
		return nil, err
	}
	entry, err := jsonc.Parse(target.specifier, text)
	return entry.Value(), err
}
