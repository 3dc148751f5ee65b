package extract

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/internal/diskcache"
	"github.com/tsad-dl/tsad-dl/extract/internal/fold"
	"github.com/tsad-dl/tsad-dl/extract/internal/hosting"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// A loader brings a host's code, and in the mode executing the project's, into the build's engine.
type loader struct {
	options Options
	files   projectFS
	graph   *source.Graph
	host    *boundHost

	linker        *source.Linker
	linkerOptions source.LinkerOptions
	engineOptions engine.Options
	engine        *engine.Engine

	packages map[string]loadedPackage
	// hostTrees are the paths, in the file system, of the files and directories that are the host's.
	hostTrees []string
	// descriptionErr is the first contradiction between a package and its description.
	descriptionErr error
	// notes list what a package has in addition to its description.
	notes []string
	// hasRun says that Project.Run has used the engine.
	hasRun bool
	// isShared says that Project.Update has given the loader to a project with another graph.
	isShared bool
}

type loadedPackage struct {
	namespace js.Live
	err       error
}

func newLoader(ctx context.Context, fsys fs.FS, graph *source.Graph, bound *boundHost, options Options) (*loader, error) {
	options.Trace = options.Trace || options.TraceEngine && options.foldsInEngine()
	l := &loader{
		options: options, files: projectFS{fsys, graph.Dir}, graph: graph, host: bound,
		packages: map[string]loadedPackage{},
	}
	provided := l.newParamsModules()
	l.linkerOptions = source.LinkerOptions{
		Redirect:   l.findHostModule,
		IsOnDemand: func(specifier string) bool { return bound.Package(specifier) != nil },
		IsProvided: func(specifier string) bool { return provided[specifier] != nil },
	}
	if d := options.Host; d != nil {
		l.linkerOptions.Texts = map[string]string{describePath: describeScript}
		for name, module := range map[string]string{adapterPath: d.Adapter, serializerPath: d.Serializer.Module} {
			if module != "" {
				text, err := host.ReadModule(fsys, options.HostDir, module)
				if err != nil {
					return nil, fmt.Errorf("the module %s of the host %s: %w", module, d.Name, err)
				}
				l.linkerOptions.Texts[name] = string(text)
			}
		}
	}
	l.linker = graph.NewLinker(l.linkerOptions)
	l.engineOptions = engine.Options{
		Linker: l.linker, FS: l.files, Dir: path.Join("/", graph.Dir), Modules: provided,
		Env: options.Env, Allow: options.Allow, Timeout: options.Timeout, Cache: options.EngineCache, Console: options.Console,
		OnUninterruptibleTimeout: options.OnUninterruptibleTimeout, IsPackage: l.isHostFile, Store: diskcache.New(),
		EntityMarkers: bound.Description().EntityMarkers,
	}
	l.engine = engine.New(ctx, l.engineOptions)
	for _, p := range bound.Packages() {
		if p.Module == "" {
			continue
		}
		module := l.getModulePath(p)
		if info, err := fs.Stat(fsys, module); options.Profile != DataHost && (err != nil || info.IsDir()) {
			return nil, fmt.Errorf("the host %s gives %s the module %s, which is not a file", options.Host.Name, p.Name, source.Relative(graph.Dir, module))
		}
		if dir := path.Dir(module); dir != "." && !source.IsWithin(graph.Dir, dir) {
			module = dir
		}
		l.hostTrees = append(l.hostTrees, module)
	}
	if bound.Host != nil {
		for _, plugin := range bound.PathPlugins {
			l.hostTrees = append(l.hostTrees, cmp.Or(plugin.Root, plugin.Module))
		}
	}
	return l, nil
}

func (l *loader) getFoldOptions() fold.Options {
	return fold.Options{
		DataHost: l.options.Profile == DataHost, Isolated: l.options.Mode == Isolated, Executing: l.options.Mode == Executing,
		Host: l.host.Host, Params: l.host.params,
		Engine: l.engine, Loader: l, Trace: l.options.Trace, RecordEvents: l.options.recordsEvents,
	}
}

func (l *loader) getModulePath(p *host.Package) string { return path.Join(l.options.HostDir, p.Module) }

// newParamsModules gives running code the build parameters, and refuses it those that have no sure value.
func (l *loader) newParamsModules() map[string]js.Value {
	var properties []js.Property
	if values := l.host.params.Values; values != nil {
		properties = slices.Clone(values.Properties())
	}
	for _, missing := range l.host.params.Missing {
		properties = append(properties, js.Property{Key: missing.Name, Value: &engine.Denied{Err: fmt.Errorf("%s. %s", missing.Message, missing.Hint)}})
	}
	var params js.Value = js.NewObject(properties)
	if l.host.params.Values == nil && len(properties) > 0 { // not even the names are known
		params = properties[0].Value
	}
	module := js.NewObject([]js.Property{{Key: "params", Value: params}})
	modules := map[string]js.Value{hosting.ParamsModule: module}
	if d := l.options.Host; d != nil && d.Params.Module != "" {
		modules[d.Params.Module] = module
	}
	return modules
}

func (l *loader) findHostModule(specifier string) (fsysPath string, ok bool) {
	if p := l.host.Package(specifier); p != nil && p.Module != "" {
		return l.getModulePath(p), true
	}
	return "", false
}

// Source follows an export of a loaded package, through its re-exports, to the TypeScript that
// declares it. Compiled JavaScript and declaration files are not source (F-Call step 4).
func (l *loader) Source(specifier, name string, importer *source.Module) (*source.Module, string) {
	if l.Describes(specifier) {
		return nil, ""
	}
	m, name := l.linker.FindDeclaration(engine.Request{Importer: importer.Path, Specifier: specifier, Requires: importer.LoadsAsCommonJS()}, name)
	if m == nil {
		return nil, ""
	}
	if extension := path.Ext(m.FSPath); extension != ".ts" && extension != ".mts" || strings.HasSuffix(m.FSPath, ".d"+extension) {
		return nil, ""
	}
	return m, name
}

// listFilesRead returns the files outside the build that the engine has read.
func (l *loader) listFilesRead() []string {
	return slices.DeleteFunc(l.engine.ListFilesRead(), func(name string) bool { return l.graph.Find(name) != nil })
}

// Owns is F-Host-Trust's second arm, and F-NotProject's test.
func (l *loader) Owns(m *source.Module) bool { return l.isInHostTree(m.FSPath) }

func (l *loader) isHostFile(name string) bool {
	return name == serializerPath || l.isInHostTree(l.files.full(name))
}

func (l *loader) isPathPluginFile(name string) bool {
	return l.host.Host != nil && slices.ContainsFunc(l.host.PathPlugins, func(plugin hosting.PathPlugin) bool {
		return source.IsWithin(l.files.full(name), cmp.Or(plugin.Root, plugin.Module))
	})
}

func (l *loader) isInHostTree(fsysPath string) bool {
	return slices.ContainsFunc(l.hostTrees, func(tree string) bool { return source.IsWithin(fsysPath, tree) })
}

func (l *loader) Module(m *source.Module) (js.Live, error) { return l.engine.Import(m.Path) }

// Describes reports whether specifier names a package whose code is not loaded.
func (l *loader) Describes(specifier string) bool {
	p := l.host.Package(specifier)
	if p == nil { // a file of the host: a path plugin's, unless the description names modules
		return l.host.Host != nil && len(l.host.PathPlugins) > 0 && !l.options.LoadHost
	}
	return p.Module == "" && !l.options.LoadHost
}

// Package loads a package once. As bundlers do, it assumes that a specifier names one package in the whole build.
func (l *loader) Package(specifier string, importer *source.Module) (js.Live, error) {
	p := l.host.Package(specifier)
	if p == nil { // a file of the host, or one of its own dependencies
		return l.engine.ImportPackage(specifier, importer.Path)
	}
	loaded, known := l.packages[specifier]
	if !known {
		loaded.namespace, loaded.err = l.engine.ImportPackage(specifier, importer.Path)
		l.packages[specifier] = loaded
		if loaded.err == nil && specifier == p.Name {
			l.checkData(p, loaded.namespace)
			if p.Module != "" && l.descriptionErr == nil {
				l.descriptionErr = l.checkRegistry(p, loaded.namespace)
			}
		}
	}
	return loaded.namespace, loaded.err
}
