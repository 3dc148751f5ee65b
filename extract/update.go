package extract

import (
	"context"
	"maps"
	"path"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/source"
)

// Update returns the project after a change, if that only edits modules, and else nil. It returns p
// if nothing has changed that matters. The paths are relative to the project. p stays valid.
//
// Only the edited modules and their importers are folded again, wherever that is sure to give the same.
func (p *Project) Update(ctx context.Context, changedPaths []string) (*Project, error) {
	inputs := map[string]bool{}
	for _, name := range slices.Concat(p.Inputs, p.loader.listFilesRead()) {
		inputs[path.Join(p.Graph.Dir, name)] = true
	}
	graph, err := p.Graph.Update(ctx, p.toFSPaths(changedPaths), func(name string) bool { return inputs[name] })
	switch {
	case graph == p.Graph:
		return p, nil
	case graph == nil || err != nil || !importsSamePackages(p.Graph, graph):
		return nil, err
	case slices.ContainsFunc(graph.Modules, func(m *source.Module) bool { return m != p.Graph.Modules[m.Index] && p.loader.Owns(m) }):
		return nil, nil
	}
	next := &Project{Profile: p.Profile, Mode: p.Mode, Host: p.Host, Graph: graph, config: p.config, loader: p.loader}
	if !p.loader.hasRun && len(p.MissingHostPackages()) == 0 {
		p.loader.isShared = true
		if next.build, err = p.build.Update(ctx, graph); err != nil {
			return nil, err
		}
	}
	if next.build == nil {
		return next.Refold(ctx, p.loader.options.LoadHost)
	}
	return next.finish(ctx)
}

func (p *Project) toFSPaths(names []string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = path.Join(p.Graph.Dir, name)
	}
	return paths
}

// NewSourceCache returns a cache for extracting the project again, without what is at the changed paths.
func (p *Project) NewSourceCache(changedPaths []string) *source.Cache {
	cache := p.Graph.CloneCache()
	for _, name := range p.toFSPaths(changedPaths) {
		cache.Forget(name)
	}
	return cache
}

// importsSamePackages reports whether two graphs of the same files import the same names from
// packages. Those decide which host is detected, and which of its packages are active and loaded.
func importsSamePackages(before, after *source.Graph) bool {
	type packageImport struct {
		specifier, name string
		erased          bool
	}
	collect := func(g *source.Graph, onlyChanged bool) map[packageImport]bool {
		imports := map[packageImport]bool{}
		for i, m := range g.Modules {
			if onlyChanged && before.Modules[i] == after.Modules[i] {
				continue
			}
			for _, imp := range m.Imports {
				if imp.Target != nil || imp.Missing {
					continue
				}
				for _, name := range append(listImportedNames(imp), "") {
					imports[packageImport{imp.Specifier, name, imp.Erased}] = true
				}
			}
		}
		return imports
	}
	return maps.Equal(collect(before, true), collect(after, true)) || maps.Equal(collect(before, false), collect(after, false))
}

// prepareEngine returns p with a new engine, for the texts of its own graph.
func (p *Project) prepareEngine(ctx context.Context) (_ *Project, err error) {
	prepared := *p
	prepared.loader, err = newLoader(ctx, p.loader.files.fsys, p.Graph, p.loader.host, p.loader.options)
	return &prepared, err
}
