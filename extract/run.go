package extract

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// OmittedExports is the empty namespace of a file that is omitted from an artifact: one that nothing
// loads, or the code of a path plugin.
var OmittedExports = js.NewNamespace(nil)

// An Execution has the exports of a project's files, by path, after those that must run have run.
type Execution struct {
	// Project is the one whose engine holds the values.
	Project *Project
	Exports map[string]*js.Object

	// runsByIndex has the final verdicts by index, or is nil if Rerun cannot start from this execution.
	runsByIndex []bool
	// findSharedState gives the indexes of the modules whose values depend on more than their imports, or nil for all.
	findSharedState func() map[int]bool
}

// Run runs the files for which runs, the final verdict, is true as one module graph, in the engine
// that holds the host's classes for the files that fold. A failure is an [*engine.Error].
//
// A file that runs needs its host's code, so the project should be extracted with Options.LoadHost.
func (p *Project) Run(ctx context.Context, runs func(path string) bool) (_ *Execution, err error) {
	if p, err = p.PrepareRun(ctx); err != nil {
		return nil, err
	}
	isRunning := func(path string) bool { return p.File(path).Reason != nil || runs(path) }
	roots := p.ListEntryFiles(isRunning)
	if len(roots) > 0 && p.Profile == DataHost {
		return nil, errors.New("the profile data-host runs no file")
	}
	p.loader.hasRun = p.loader.hasRun || len(roots) > 0
	e := &Execution{Project: p}
	if !slices.ContainsFunc(p.Files, func(f *File) bool { return isRunning(f.Path) }) {
		e.Exports = p.Folded(func(string) bool { return true }) // even of a file that the host's config has run
	} else if e.Exports, err = p.runEntryFiles(roots); err != nil {
		return nil, err
	}
	p.nameEntities(e.Exports)
	e.allowRerun(runs)
	return e, nil
}

// foldsInEngine reports whether a folded value may be an object of the engine, or known to it.
func (o *Options) foldsInEngine() bool { return o.Host != nil || o.Mode == Executing }

// PrepareRun returns p, or an equal project, whose engine has run no file, has named no entity, and serves no other project.
func (p *Project) PrepareRun(ctx context.Context) (*Project, error) {
	switch {
	case !p.loader.options.foldsInEngine(): // the engine stays free for Update
		return p.prepareEngine(ctx)
	case p.loader.hasRun || p.loader.isShared:
		return p.Refold(ctx, p.loader.options.LoadHost)
	}
	return p, nil
}

// NameFolded returns the exports of the files that folds accepts, with their entities named as Run would. It runs no file.
func (p *Project) NameFolded(ctx context.Context, folds func(path string) bool) (_ map[string]*js.Object, err error) {
	if p.canNameEntities() {
		if p, err = p.PrepareRun(ctx); err != nil {
			return nil, err
		}
	}
	exports := p.Folded(folds)
	p.nameEntities(exports)
	return exports, nil
}

func (p *Project) canNameEntities() bool {
	return p.Host != nil && p.Host.Adapter != "" && p.loader.options.LoadHost
}

// RunIsolated imports each of paths in turn, in an engine of its own, and returns the exports of every
// file as Run does. They may share fewer objects than the files do.
func (p *Project) RunIsolated(ctx context.Context, paths []string) (map[string]*js.Object, error) {
	p, err := p.prepareEngine(ctx)
	if err != nil {
		return nil, err
	}
	p.loader.engineOptions.CopiesSmallValues = true
	p.loader.engine = engine.New(ctx, p.loader.engineOptions)
	return p.runEntryFiles(paths)
}

func (p *Project) runEntryFiles(roots []string) (map[string]*js.Object, error) {
	e := p.loader.engine
	if len(roots) > 0 {
		if err := e.Run(roots); err != nil {
			return nil, err
		}
	}
	// Running code may reach a file that folds, by an `import()` of a computed name, and change it.
	exports, needsEngine := make(map[string]*js.Object, len(p.Files)), p.loader.options.foldsInEngine()
	for _, f := range p.Files {
		exports[f.Path] = cmp.Or(f.Exports, OmittedExports)
		if e.HasRun(f.Path) && !p.loader.isPathPluginFile(f.Path) {
			var err error
			if exports[f.Path], err = e.Exports(f.Path); err != nil {
				return nil, err
			}
			needsEngine = needsEngine || slices.ContainsFunc(exports[f.Path].Properties(), mayRunCode)
		}
	}
	if !needsEngine {
		e.ReleaseModules()
	}
	return exports, nil
}

// mayRunCode reports whether reading an export may run code, such as a getter or toJSON. An exported function is never called.
func mayRunCode(export js.Property) bool {
	contents := js.Summarize(export.Value).Contents
	return export.Value.Kind() != js.KindFunction && (contents.Has(js.KindLive) || contents.Has(js.KindFunction))
}

// nameEntities lets the host's adapter give entities the names by which references to them are
// written. If that fails, as for two entities of one name, writing such a reference fails and says so.
func (p *Project) nameEntities(exports map[string]*js.Object) {
	if !p.canNameEntities() {
		return
	}
	var modules []js.Value
	for _, m := range p.Graph.Modules {
		if exports[m.Path] == nil {
			continue
		}
		holders := slices.DeleteFunc(slices.Clone(exports[m.Path].Properties()), func(export js.Property) bool {
			contents := js.Summarize(export.Value).Contents
			return !contents.Has(js.KindLive) || contents.Has(js.KindFunction)
		})
		if len(holders) > 0 {
			modules = append(modules, js.NewObject([]js.Property{{Key: "file", Value: js.String("/" + m.FSPath)}, {Key: "exports", Value: js.NewObject(holders)}}))
		}
	}
	if len(modules) == 0 {
		return
	}
	p.loader.hasRun = true
	if adapter, err := p.loader.engine.Import(adapterPath); err == nil {
		if function, err := adapter.Get("nameEntities"); err == nil && function.Kind() == js.KindFunction {
			_, _ = function.(js.Live).Call(nil, []js.Value{js.NewArray(modules), js.String("/" + p.Graph.Dir)})
		}
	}
}

// ListEntryFiles returns the files at which a run of the whole project would enter those that runs accepts.
// Importing those in turn gives Graph.LoadOrder, inside import cycles too.
func (p *Project) ListEntryFiles(runs func(path string) bool) (roots []string) {
	type visit struct {
		module *source.Module
		// imported says that a file that runs leads here.
		imported bool
	}
	seen := make([]bool, len(p.Files))
	var stack []visit
	for _, m := range slices.Backward(p.Graph.Modules) {
		if m.Discovered { // any other file is loaded only if an import of it is not erased, and is reached
			stack = append(stack, visit{module: m})
		}
	}
	for len(stack) > 0 {
		v := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; seen[v.module.Index] {
			continue
		}
		seen[v.module.Index] = true
		running := v.imported || runs(v.module.Path)
		if running && !v.imported {
			roots = append(roots, v.module.Path)
		}
		for _, imp := range slices.Backward(v.module.Imports) {
			if imp.Target != nil && imp.Loads() && (!imp.LoadsCopy() || !running) {
				stack = append(stack, visit{imp.Target, running})
			}
		}
	}
	return roots
}

// InputFiles returns every file that the extraction and Run have read so far, sorted.
func (p *Project) InputFiles() []string {
	read := slices.Concat(p.Inputs, p.loader.listFilesRead())
	for _, f := range p.Files {
		read = append(read, f.Path)
	}
	slices.Sort(read)
	return slices.Compact(read)
}

// MissingHostPackages returns the specifiers of the host's packages that Options.LoadHost did not find, sorted.
func (p *Project) MissingHostPackages() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(p.loader.packages)), func(specifier string) bool {
		err := p.loader.packages[specifier].err
		_, insidePackage := errors.AsType[*engine.Error](err)
		return insidePackage || !errors.Is(err, engine.ErrNotFound)
	})
}
