package extract

import (
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/internal/fold"
	"github.com/tsad-dl/tsad-dl/extract/internal/hosting"
	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
)

// A config is a project's config, and what reading it found.
type config struct {
	*hosting.ProjectConfig
	// standalone declares the parameters of a project that has no config of a host. It may be nil.
	standalone *hosting.ProjectConfig
	// inputs are the paths, from the project, of the files that were read.
	inputs []string
	notes  []string
}

// readConfig returns the config of the project in dir, which is empty without a host or a file.
// TypeScript is folded, so only the keys that read process.env are unknown. It is run only if a
// key that the host reads does not fold, and options allow it.
func readConfig(ctx context.Context, fsys fs.FS, dir string, options Options) (c config, err error) {
	d := options.Host
	if d == nil {
		return c, nil
	}
	file := hosting.FindConfig(d, fsys, dir)
	if file == "" && d != host.Standalone {
		return readStandaloneConfig(ctx, fsys, dir)
	} else if file == "" {
		return c, nil
	}
	c.ProjectConfig = &hosting.ProjectConfig{Path: file, Name: source.Relative(dir, file)}
	if c.inputs = []string{c.Name}; path.Ext(file) == ".json" {
		return c, c.readJSON(fsys)
	}
	if err := c.readModule(ctx, fsys, dir, options); err != nil {
		return c, err
	}
	if js.IsPrimitive(c.Value) || c.Value.Kind() == js.KindArray {
		return c, fmt.Errorf("%s: a config must be an object", c.Name)
	}
	for _, key := range hosting.ListDiscoveryKeys(d) {
		if c.IsKnown(key) {
			continue
		}
		if options.RunConfig { // the artifact would hold files that the host leaves out
			return c, fmt.Errorf("the config's `%s` decides which files are built, and cannot be read: %s", key, c.Cause)
		}
		c.notes = append(c.notes, fmt.Sprintf("the config's `%s` cannot be read, so the host may discover other files: %s", key, c.Cause))
	}
	return c, nil
}

func readStandaloneConfig(ctx context.Context, fsys fs.FS, dir string) (config, error) {
	c, err := readConfig(ctx, fsys, dir, Options{Host: host.Standalone})
	return config{standalone: c.ProjectConfig, inputs: c.inputs}, err
}

func (c *config) readJSON(fsys fs.FS) error {
	m, err := source.ReadFile(fsys, c.Path)
	if err != nil {
		return err
	}
	root, err := jsonc.Parse(c.Name, []byte(m.Text))
	if err != nil {
		return err
	}
	if c.Value = root.Value(); root.Kind() != js.KindObject {
		return fmt.Errorf("%s: a config must be an object", c.Name)
	}
	return nil
}

func (c *config) readModule(ctx context.Context, fsys fs.FS, dir string, options Options) error {
	d := options.Host
	graph, err := source.Load(ctx, fsys, dir, source.Options{Root: c.Path, IsPackage: d.Claims})
	if err != nil {
		return err
	}
	m := graph.Modules[slices.IndexFunc(graph.Modules, func(m *source.Module) bool { return m.Discovered })]
	if m.Tree == nil {
		return newLoadError(c.Name, m)
	}
	bound := &boundHost{}
	if bound.Host, err = hosting.Activate(d, nil, graph, false); err != nil {
		return err
	}
	l, err := newLoader(ctx, fsys, graph, bound, options)
	if err != nil {
		return err
	}
	build, err := fold.FoldModules(ctx, graph, fold.Options{Engine: l.engine, Loader: noPackages{l}})
	if err != nil {
		return err
	}
	c.Value = selectExport(build.Results[m.Index].Exports, d.Config)
	c.MaySetVariable = findEnvironmentWrites(graph, d.Claims).includes
	for _, m := range graph.LoadOrder {
		if failures := build.Results[m.Index].Failures; len(failures) > 0 && c.Cause == "" {
			c.Cause = m.FormatLocation(int(failures[0].Start)) + ": " + toBlocker(m, failures[0]).Message.Text
		}
		c.inputs = append(c.inputs, m.Path)
	}
	if cause := findConfigMutation(graph); cause != "" {
		c.Value, c.Cause = hosting.Unknown{}, cause
	}
	if options.RunConfig && options.Profile != DataHost && slices.ContainsFunc(hosting.ListConfigKeys(d), func(key string) bool { return !c.IsKnown(key) }) {
		if exports, err := l.engine.Exports(m.Path); err != nil {
			c.Cause = err.Error()
		} else {
			c.Value, c.Cause = readAccessors(selectExport(exports, d.Config), hosting.ListConfigKeys(d), 0), c.Name+": it is not plain data"
		}
	}
	c.inputs = slices.Concat(c.inputs, graph.Configs, l.listFilesRead())
	return ctx.Err()
}

// readAccessors copies the objects of a config that has run, with the values of their getters. Of
// those that the config inherits, it reads inheritedKeys. What it cannot copy stays as it is.
func readAccessors(value js.Value, inheritedKeys []string, depth int) js.Value {
	const maxDepth = 4 // the config, a table of parameters, a declaration, and a field
	var properties []js.Property
	switch object := value.(type) {
	case *js.Object:
		properties = slices.Clone(object.Properties())
	case js.Live:
		keys, err := object.Keys()
		if class := object.Class(); err != nil || object.Kind() != js.KindLive || class == "Promise" || depth > 0 && class != "Object" && class != "" {
			return value
		}
		for _, key := range slices.Concat(keys, inheritedKeys) {
			member, err := object.Get(key)
			if err != nil {
				member = hosting.Unknown{}
			}
			properties = append(properties, js.Property{Key: key, Value: member})
		}
	default:
		return value
	}
	for i := 0; i < len(properties) && depth+1 < maxDepth; i++ {
		properties[i].Value = readAccessors(properties[i].Value, nil, depth+1)
	}
	return js.NewObject(properties)
}

// noPackages is the loader of a fold that trusts no package.
type noPackages struct{ *loader }

func (noPackages) Owns(*source.Module) bool { return false }

// selectExport returns the export that holds the config.
func selectExport(exports *js.Object, rules host.Config) js.Value {
	if exports == nil {
		return hosting.Unknown{}
	}
	for _, name := range rules.Exports {
		if value, _ := exports.Get(name); !js.IsNullish(value) {
			return value
		}
	}
	if rules.Namespace {
		return exports
	}
	return js.NewObject(nil)
}

func newLoadError(name string, m *source.Module) error {
	if m.LoadError == nil {
		return fmt.Errorf("%s is not TypeScript", name)
	}
	line, column := m.Position(m.LoadError.Start)
	return fmt.Errorf("%s:%d:%d: %w", name, line, column, m.LoadError)
}
