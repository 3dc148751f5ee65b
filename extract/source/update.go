package source

import (
	"cmp"
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
)

// Update returns the graph after changes to paths of the file system, if they only edit modules. The
// edited modules and all that import them are new, and the others are shared with g, which stays
// valid. It returns g if no change matters, and nil if the project has to be loaded again.
//
// isRead reports whether a path was read other than through the graph.
func (g *Graph) Update(ctx context.Context, changedPaths []string, isRead func(fsysPath string) bool) (*Graph, error) {
	r := g.resolver
	r.cache.lock.Lock()
	defer r.cache.lock.Unlock()
	l := &loader{resolver: r, byFile: make(map[*entry]*Module, len(g.Modules)), linkLock: g.Modules[0].linkLock, failures: map[*Module]error{}}
	for _, m := range g.Modules {
		l.byFile[m.file] = m
	}
	edits, ok := g.readEdits(l, changedPaths, isRead)
	if !ok {
		return nil, nil
	} else if len(edits) == 0 {
		return g, nil
	}
	next := *g
	next.Modules = slices.Clone(g.Modules)
	next.byFSPath = indexByFSPath(next.Modules)
	var changed []*Module
	for _, old := range g.listImporters(slices.Collect(maps.Keys(edits))) {
		m := &Module{Path: old.Path, FSPath: old.FSPath, Index: old.Index, Discovered: old.Discovered, file: old.file, linkLock: old.linkLock, erasure: l.findErasure(old.file)}
		m.format, _ = l.findFormat(m.file) // as before, since no config has changed
		m.setParsedFile(cmp.Or(edits[old], old.parsedFile))
		next.Modules[m.Index], l.byFile[m.file], changed = m, m, append(changed, m)
	}
	if !next.resolveChanged(ctx, l, g, changed) || !next.reorder(g, changed) {
		return nil, ctx.Err()
	}
	l.linkLock.Lock() // linking fills in the origins of shared modules
	defer l.linkLock.Unlock()
	for _, m := range next.LoadOrder {
		if m != g.Modules[m.Index] {
			m.link()
		}
	}
	return &next, ctx.Err()
}

// readEdits parses the modules whose text has changed. It reports false for any other change that may matter.
func (g *Graph) readEdits(l *loader, changedPaths []string, isRead func(string) bool) (map[*Module]*parsedFile, bool) {
	edits := map[*Module]*parsedFile{}
	for _, name := range changedPaths {
		dir, kind := l.findKind(l.root, path.Dir(name), directoryEntry), absentEntry
		if info, err := fs.Lstat(l.fsys, name); err == nil {
			kind = getEntryKind(info.Mode())
		}
		if dir == nil || name == "." || kind != absentEntry && kind != fileEntry || isRead(dir.join(path.Base(name))) {
			return nil, false
		}
		file := dir.children[path.Base(name)]
		switch m := l.byFile[file]; {
		case file == nil && kind == absentEntry && dir.listed: // a temporary file has come and gone
		case file == nil || file.kind != kind || file.config != nil:
			return nil, false
		case m == nil:
			if file.parsedFile != nil || !dir.listed || strings.HasPrefix(file.name, ".") {
				return nil, false
			}
		default:
			parsed, err := readParsedFile(l.fsys, file.path)
			if err != nil || g.filter != nil && g.filter.AcceptsText(parsed.text) != g.filter.AcceptsText(m.Text) {
				return nil, false
			}
			if parsed.text != m.Text || parsed.loadError != nil || m.LoadError != nil {
				edits[m] = parsed
			}
		}
	}
	return edits, true
}

// listImporters returns the modules, and all that import one of them at any distance.
func (g *Graph) listImporters(modules []*Module) []*Module {
	// Each module's importers form a linked list in edges, whose first element is unused.
	type edge struct{ importer, next int32 }
	firstEdge, edges := make([]int32, len(g.Modules)), make([]edge, 1, 4*len(g.Modules))
	for _, m := range g.Modules {
		for i := range m.Imports {
			if target := m.Imports[i].Target; target != nil {
				edges = append(edges, edge{int32(m.Index), firstEdge[target.Index]})
				firstEdge[target.Index] = int32(len(edges) - 1)
			}
		}
	}
	isListed := make([]bool, len(g.Modules))
	for _, m := range modules {
		isListed[m.Index] = true
	}
	for i := 0; i < len(modules); i++ {
		for e := firstEdge[modules[i].Index]; e != 0; e = edges[e].next {
			if importer := edges[e].importer; !isListed[importer] {
				isListed[importer], modules = true, append(modules, g.Modules[importer])
			}
		}
	}
	slices.SortFunc(modules, func(a, b *Module) int { return a.Index - b.Index })
	return modules
}

// resolveChanged resolves the imports of the changed modules, and reports whether the build still has the files of old.
func (g *Graph) resolveChanged(ctx context.Context, l *loader, old *Graph, changed []*Module) bool {
	noteCount, configCount := len(l.notes), len(l.configsRead)
	for _, m := range changed {
		if l.resolveImports(m) != nil {
			return false
		}
	}
	// What an erased import names outside the build has to be parsed, to tell a type from a value.
	if l.loadAll(ctx) != nil || len(l.failures) > 0 || len(l.notes) != noteCount || len(l.configsRead) != configCount {
		return false
	}
	for _, m := range changed {
		m.markEdges()
	}
	for _, m := range changed {
		stillImported := map[int]bool{}
		for i := range m.Imports {
			imp := &m.Imports[i]
			if imp.Target == nil {
				continue
			}
			switch isInBuild := g.Modules[imp.Target.Index] == imp.Target; {
			case !isInBuild && imp.Edge:
				return false
			case !isInBuild:
				imp.Target = nil
			case imp.Edge && !imp.Target.Discovered:
				stillImported[imp.Target.Index] = true
			}
		}
		if slices.ContainsFunc(old.Modules[m.Index].Imports, func(imp Import) bool { return imp.Edge && !imp.Target.Discovered && !stillImported[imp.Target.Index] }) {
			return false
		}
	}
	return true
}

// HasSameLoads reports whether two versions of a module load the modules of the same indexes.
func (m *Module) HasSameLoads(other *Module) bool {
	return slices.EqualFunc(m.Imports, other.Imports, func(a, b Import) bool {
		return a.Loads() == b.Loads() && (a.Target == nil) == (b.Target == nil) && (a.Target == nil || a.Target.Index == b.Target.Index)
	})
}

// reorder sets LoadOrder and the cycles of the changed modules. It reports false if a shared
// module's cycle has another number, or is entered elsewhere.
func (g *Graph) reorder(old *Graph, changed []*Module) bool {
	if !slices.ContainsFunc(changed, func(m *Module) bool { return !m.HasSameLoads(old.Modules[m.Index]) }) {
		g.LoadOrder = make([]*Module, len(old.LoadOrder))
		for i, m := range old.LoadOrder {
			g.LoadOrder[i] = g.Modules[m.Index]
		}
		for _, m := range changed {
			m.Cycle = old.Modules[m.Index].Cycle
		}
		return true
	}
	cycles := g.computeLoadOrder()
	for _, m := range changed {
		m.Cycle = cycles[m.Index]
	}
	listSharedInCycles := func(loadOrder []*Module) []*Module {
		return slices.DeleteFunc(slices.Clone(loadOrder), func(m *Module) bool { return m.Cycle == 0 || g.Modules[m.Index] != old.Modules[m.Index] })
	}
	return !slices.ContainsFunc(g.Modules, func(m *Module) bool { return m.Cycle != cycles[m.Index] }) &&
		slices.Equal(listSharedInCycles(g.LoadOrder), listSharedInCycles(old.LoadOrder))
}

// CloneCache returns a cache that knows what g was loaded from. Unlike g's own, it can be told of changes while g is in use.
func (g *Graph) CloneCache() *Cache {
	r := g.resolver
	r.cache.lock.Lock()
	defer r.cache.lock.Unlock()
	var clone func(e, parent *entry) *entry
	clone = func(e, parent *entry) *entry {
		copied := *e
		if copied.parent, copied.parsedFile = parent, g.findParsedFile(e); e.children != nil {
			copied.children = make(map[string]*entry, len(e.children))
			for name, child := range e.children {
				copied.children[name] = clone(child, &copied)
			}
		}
		return &copied
	}
	return &Cache{files: fileTree{r.fsys, clone(r.root, nil)}}
}

// findParsedFile returns the parsedFile of a file, if it has been read. An Update leaves that of the entry as it was.
func (g *Graph) findParsedFile(file *entry) *parsedFile {
	if g != nil {
		if m := g.FindFS(file.path); m != nil {
			return m.parsedFile
		}
	}
	return file.parsedFile
}

// readParsedFile is that of the resolver, for the texts of l's graph.
func (l *Linker) readParsedFile(file *entry) (*parsedFile, error) {
	if parsed := l.graph.findParsedFile(file); parsed != nil {
		return parsed, nil
	}
	return l.resolver.readParsedFile(file)
}
