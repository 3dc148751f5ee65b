package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tsad-dl/tsad-dl/facts/parallel"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// Options adjust a Load. The zero value is the default.
type Options struct {
	// Include, if not empty, narrows discovery to the files that match one of its globs, and
	// Exclude leaves out those that match one of its own. Globs are relative to the project, and
	// one that matches a directory covers all that is in it. A file that is left out still joins
	// the build if it is imported.
	Include, Exclude []string
	// Filter, if not nil, holds a host's rules of discovery.
	Filter Filter
	// Root, if not empty, is the path in the file system of the one file to start from. Nothing is discovered then.
	Root string
	// AllowEmpty accepts a project in which no file is discovered.
	AllowEmpty bool
	// Cache, if not nil, avoids the work that earlier Loads did.
	Cache *Cache
	// IsPackage, if not nil, names the specifiers that stay packages when a tsconfig maps them to
	// files outside the project, as a monorepo does with a host's packages (F-Host-Trust).
	IsPackage func(specifier string) bool
	// OnReady, if not nil, is given during the load the modules that reach only discovered modules and no
	// cycle. All that a module imports was in an earlier call. Calls do not overlap, or depend on timing.
	// A module is complete but for its Index and the targets of imports marked `type`. OnReady returns
	// those whose trees are to be released, for which it may reuse the slice.
	OnReady func(modules []*Module) (released []*Module)
}

// Load returns the graph of the project in the directory dir of fsys. Imports and configs may lie
// above dir. A file that cannot be parsed is a module with a LoadError, not an error.
func Load(ctx context.Context, fsys fs.FS, dir string, options Options) (*Graph, error) {
	cache := options.Cache
	if cache == nil {
		cache = NewCache()
	}
	cache.lock.Lock()
	defer cache.lock.Unlock()
	r, err := newResolver(cache, fsys, path.Clean(dir), options.IsPackage)
	if err != nil {
		return nil, err
	}
	d, err := discover(ctx, r, options)
	if err != nil {
		return nil, err
	}
	if len(d.found) == 0 && options.Root == "" && !options.AllowEmpty {
		if len(options.Include)+len(options.Exclude) > 0 {
			return nil, errors.New("no TypeScript file (*.ts, *.mts) is left by the globs to include and exclude")
		}
		return nil, errors.New("the directory holds no TypeScript files (*.ts, *.mts)")
	}
	l := &loader{resolver: r, byFile: make(map[*entry]*Module, len(d.found)), linkLock: new(sync.Mutex), failures: map[*Module]error{}}
	l.modules = make([]*Module, 0, len(d.found))
	for index, at := range d.found {
		m := l.add(at.entry, at.relativePath)
		m.Index, m.Discovered = index, true
	}
	if l.onReady = options.OnReady; l.onReady != nil {
		l.waitListNodes = make([]waitListNode, len(d.found))
	}
	if err := l.loadAll(ctx); err != nil {
		return nil, err
	}
	modules, err := l.selectBuild(len(d.found))
	if err != nil {
		return nil, err
	}
	g := &Graph{Modules: modules, Dir: r.project.path, resolver: r, filter: options.Filter}
	for _, dir := range d.searched {
		g.Directories = append(g.Directories, dir.path)
	}
	slices.Sort(g.Directories)
	g.Configs, g.Notes = slices.Sorted(maps.Keys(r.configsRead)), slices.Sorted(maps.Keys(r.notes))
	g.byFSPath = indexByFSPath(modules)
	cycles := g.computeLoadOrder()
	for _, m := range modules {
		m.Cycle = cycles[m.Index]
	}
	for _, m := range g.LoadOrder {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if m.stage != stageReported {
			m.link()
		}
	}
	return g, nil
}

func indexByFSPath(modules []*Module) func() map[string]*Module {
	return sync.OnceValue(func() map[string]*Module {
		index := make(map[string]*Module, len(modules))
		for _, m := range modules {
			index[m.FSPath] = m
		}
		return index
	})
}

// LoadFile parses one file. Its imports are listed, as if each named a package, and never loaded.
// The extension of path decides the dialect, and an unknown one counts as .ts.
func LoadFile(path, text string) *Module { return newStandaloneModule(path, parseFile(path, text)) }

func newStandaloneModule(name string, parsed *parsedFile) *Module {
	m := &Module{Path: name, FSPath: name, linkLock: new(sync.Mutex)}
	m.setParsedFile(parsed)
	return m
}

// setParsedFile sets all that does not depend on other modules, given the format and the erasure.
func (m *Module) setParsedFile(parsed *parsedFile) {
	m.parsedFile = parsed
	m.Text, m.Tree, m.LoadError, m.Exports, m.CommonJS = parsed.text, parsed.tree, parsed.loadError, parsed.exports, parsed.commonJS
	if m.format = m.format.applyText(parsed); m.format == esModule && !parsed.typed && m.file != nil {
		m.CommonJS = false
	}
	if !parsed.typed {
		m.erasure = erasure{keepsStatements: true, keepsNames: true}
	}
	m.Imports = make([]Import, len(parsed.imports))
	for i, node := range parsed.imports {
		at, kind := findSpecifierLiteral(node.Restore()), node.Kind()
		m.Imports[i] = Import{
			Specifier: at.Text(), Offset: int32(at.Start()), node: node, kind: kind,
			Erased: m.erasure.erases(node), Lazy: isLazy(node),
			Requires: kind == syntax.Call || kind == syntax.ImportEquals || m.format == commonJS && kind != syntax.ImportCall,
		}
		m.Imports[i].MayBeEdge = !m.Imports[i].Erased || hasNameWithoutType(node)
	}
}

// A loader reads the discovered files and all that they may bring into the build.
type loader struct {
	*resolver
	modules  []*Module // the discovered ones come first
	byFile   map[*entry]*Module
	linkLock *sync.Mutex
	// failures are of files that could not be read, which matters only if they join the build.
	failures    map[*Module]error
	typeImports []typeImport

	schedule
	onReady func([]*Module) []*Module
}

// A typeImport names only types of a file that another import may yet bring into the build.
type typeImport struct {
	imp  *Import
	file *entry
}

func (l *loader) add(file *entry, relativePath string) *Module {
	m := &Module{Path: relativePath, FSPath: file.path, file: file, linkLock: l.linkLock}
	l.modules = append(l.modules, m)
	l.byFile[file] = m
	return m
}

// loadAll works in batches: files are parsed in parallel, while the modules that the batch before made ready are reported.
func (l *loader) loadAll(ctx context.Context) (err error) {
	var failures []error
	for batch := l.takeBatch(nil); len(batch)+len(l.ready) > 0; batch = l.takeBatch(batch) {
		for _, m := range batch {
			m.erasure = l.findErasure(m.file)
			if m.format, err = l.findFormat(m.file); err != nil {
				return err
			}
		}
		failures = append(failures[:0], make([]error, len(batch))...)
		if err := parallel.For(ctx, 1+len(batch), func(i int) {
			if i == 0 {
				l.reportReady()
			} else {
				failures[i-1] = l.read(batch[i-1])
			}
		}); err != nil {
			return err
		}
		for i, m := range batch {
			if failures[i] != nil {
				l.failures[m] = fmt.Errorf("cannot read %s: %w", m.Path, unwrapPathError(failures[i]))
			} else if err := l.resolveImports(m); err != nil {
				return err
			} else {
				l.scheduleResolved(m)
			}
		}
	}
	for _, t := range l.typeImports {
		t.imp.Target = l.byFile[t.file]
	}
	return nil
}

func (l *loader) read(m *Module) (err error) {
	if m.ownsTree = m.file.parsedFile == nil; m.ownsTree {
		if m.file.parsedFile, err = readParsedFile(l.fsys, m.file.path); err != nil {
			m.setParsedFile(new(parsedFile))
			return err
		}
	}
	m.setParsedFile(m.file.parsedFile)
	return nil
}

func (l *loader) resolveImports(m *Module) error {
	for i := range m.Imports {
		imp := &m.Imports[i]
		file, failure := l.findProjectFile(m.newRequest(imp))
		if failure != nil && failure.cause != nil && imp.MayBeEdge {
			return failure.cause
		}
		if imp.Missing, imp.failure = failure != nil, failure; file == nil {
			continue
		}
		switch imp.Target = l.byFile[file]; {
		case imp.Target != nil:
		case imp.MayBeEdge:
			imp.Target = l.add(file, l.relativePath(file))
		default:
			l.typeImports = append(l.typeImports, typeImport{imp, file})
		}
	}
	return nil
}

// selectBuild marks the edges, and returns the discovered modules and those that edges lead to, sorted.
func (l *loader) selectBuild(discovered int) ([]*Module, error) {
	const outside = -1
	for _, m := range l.modules[discovered:] {
		m.Index = outside
	}
	build := slices.Clone(l.modules[:discovered])
	for next := 0; next < len(build); next++ {
		m := build[next]
		if err := l.failures[m]; err != nil {
			return nil, err
		}
		if m.stage != stageReported {
			m.markEdges()
		}
		for i := range m.Imports {
			if imp := &m.Imports[i]; imp.Edge && imp.Target.Index == outside {
				imp.Target.Index = 0
				build = append(build, imp.Target)
			}
		}
	}
	slices.SortFunc(build, func(a, b *Module) int { return strings.Compare(a.Path, b.Path) })
	for index, m := range build {
		m.Index = index
		for i := range m.Imports {
			if imp := &m.Imports[i]; imp.Target != nil && imp.Target.Index == outside {
				imp.Target = nil
			}
		}
	}
	return build, nil
}

// markEdges is F-Succ.
func (m *Module) markEdges() {
	for i := range m.Imports {
		imp := &m.Imports[i]
		imp.Edge = imp.Target != nil && imp.MayBeEdge && (!imp.Erased || imp.namesValue())
	}
}
