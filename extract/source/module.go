package source

import (
	"fmt"
	"path"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A Graph is the files of a build and the imports between them.
type Graph struct {
	// Modules are sorted by path.
	Modules []*Module
	// LoadOrder is the order in which their bodies run when each is imported in turn.
	LoadOrder []*Module
	// Configs are the paths of the other files that were read, such as tsconfig.json, sorted.
	Configs []string
	// Notes say what was passed over, such as a tsconfig's base that is not installed. They are sorted.
	Notes []string
	// Dir is the project's real path in the file system.
	Dir string
	// Directories are the real paths of the directories that were searched for files, sorted.
	Directories []string

	resolver *resolver
	filter   Filter
	// loadPositions has the index in LoadOrder of each module, by its Index.
	loadPositions []int
	byFSPath      func() map[string]*Module
}

// LoadsBefore reports whether m comes before other in LoadOrder.
func (g *Graph) LoadsBefore(m, other *Module) bool {
	return g.loadPositions[m.Index] < g.loadPositions[other.Index]
}

// Find returns the module with the Path, or nil.
func (g *Graph) Find(path string) *Module {
	i, found := slices.BinarySearchFunc(g.Modules, path, func(m *Module, path string) int { return strings.Compare(m.Path, path) })
	if !found {
		return nil
	}
	return g.Modules[i]
}

// FindFS returns the module with the FSPath, or nil.
func (g *Graph) FindFS(fsysPath string) *Module { return g.byFSPath()[fsysPath] }

// A Module is one file of the build.
type Module struct {
	// Path is relative to the project, with `/`. It starts with `../` for a file above it.
	Path string
	// FSPath is the file's real path in the file system, with no symbolic link in it.
	FSPath string
	// Index is the module's index in Graph.Modules.
	Index int
	// Text is the content, without a byte order mark.
	Text string
	// Tree is nil if the file does not parse, or is not code, such as imported JSON.
	Tree *syntax.Tree
	// LoadError says why the file cannot be loaded at all.
	LoadError *syntax.Error
	// Imports are in source order.
	Imports []Import
	// Exports are the names that the file itself exports at run time, in source order.
	Exports []Export
	// LinkErrors lists the imports and re-exports that fail when the module is loaded: a missing
	// project file, a name that the target lacks or has twice, a cycle of re-exports.
	LinkErrors []syntax.Error
	// Interop lists the imports whose values are not simply the target's exports, because the
	// importer or the target is CommonJS. Only running the file gives them.
	Interop []syntax.Error
	// Cycle is equal and not zero for modules that load one another, directly or not.
	Cycle int
	// Discovered says that the build starts from the file, and has it not only by an import.
	Discovered bool
	// CommonJS says that the file sets module.exports, so that only running it tells its names.
	CommonJS bool

	file       *entry
	parsedFile *parsedFile
	erasure    erasure
	stage      loadStage
	ownsTree   bool // it was parsed for this graph, and not taken from a Cache
	format     format
	// linker is nil in a Graph. Its modules find the targets of their imports when a name is resolved.
	linker *Linker
	// isFacade says that Exports are the names that Node detects in CommonJS or JSON.
	isFacade, isOnDemand bool
	linkLock             *sync.Mutex // shared by a graph; guards origins and stars
	origins              map[string]Origin
	starExports          *starExports
	// linkedTargets has the imports whose targets linker has looked for.
	linkedTargets map[*Import]*Module
}

// IsJSON reports whether the module is imported JSON.
func (m *Module) IsJSON() bool { return path.Ext(m.FSPath) == ".json" }

// LoadsAsCommonJS reports whether tsx loads the file as CommonJS, so that its imports are calls of `require`.
func (m *Module) LoadsAsCommonJS() bool { return m.format == commonJS }

// Position returns the line and column of an offset in Text. Both start at 1, and columns count UTF-16 units.
func (m *Module) Position(offset int) (line, column int) { return m.Lines().Position(offset) }

// Lines returns the lines of Text, which are counted once.
func (m *Module) Lines() *syntax.Lines { return m.parsedFile.getLines() }

// FormatLocation returns an offset in Text as path:line:column.
func (m *Module) FormatLocation(offset int) string {
	line, column := m.Position(offset)
	return fmt.Sprintf("%s:%d:%d", m.Path, line, column)
}

// FindExport returns the index of a name in Exports, or -1.
func (m *Module) FindExport(name string) int { return m.parsedFile.findExport(name) }

// ImportAt returns the import whose Node is node or holds the Specifier node. Otherwise it returns nil.
func (m *Module) ImportAt(node syntax.Node) *Import {
	start := node.Start()
	i := sort.Search(len(m.Imports), func(i int) bool { return m.Imports[i].Node().Start() > start }) - 1
	if i < 0 {
		return nil
	}
	if imp := &m.Imports[i]; imp.Node() == node || node.Kind() == syntax.Specifier && start < imp.Node().End() {
		return imp
	}
	return nil
}

// ImportOf returns the import that declares b, or nil, and the name that b has in the other module:
// "*" if b is the module as a whole.
func (m *Module) ImportOf(b syntax.Binding) (imp *Import, imported string) {
	if b.Kind() != syntax.ImportBinding {
		return nil, ""
	}
	if imp = m.ImportAt(b.Decl()); imp == nil {
		return nil, "" // import a = b.c
	}
	if namesWholeModule(b.Decl()) {
		return imp, "*"
	}
	return imp, b.Decl().First().Text()
}

// namesWholeModule tells `* as a` and `import a = require(…)` from a specifier of one name.
func namesWholeModule(decl syntax.Node) bool {
	return decl.Kind() == syntax.ImportEquals || decl.Has(syntax.Star)
}

// An Import is one reference to another module.
type Import struct {
	Specifier string
	// Target is nil for a package, for a Missing file, and for an Erased import of a file outside the build.
	Target *Module
	// Offset is that of the specifier in the text.
	Offset int32
	// Missing says that the specifier can only name a project file, and names none.
	Missing bool
	// Erased says that the compiler removes the import, since no code uses it.
	Erased bool
	// Lazy says that the target is loaded only if `import()` or `require` is reached.
	Lazy bool
	// Requires says that the import is a `require`, or is compiled to one.
	Requires bool
	// Edge says that the import counts for F-Succ. Besides those that load a file, an Erased one
	// counts if it names a value, since the specification knows nothing of erasure.
	Edge bool
	// MayBeEdge says that the import is an Edge, or would be if its names were those of values in the build.
	MayBeEdge bool

	kind    syntax.Kind // of node
	node    syntax.Node
	failure *resolveError // why it is Missing
}

// Node returns the Import, ImportEquals, ExportFrom, ExportAll or ImportCall, or the Call of `require`.
func (imp *Import) Node() syntax.Node { return imp.node.Restore() }

// Literal returns the specifier's String.
func (imp *Import) Literal() syntax.Node { return findSpecifierLiteral(imp.Node()) }

// LoadsCopy reports whether the import loads another instance of its Target than the build does:
// tsx compiles an ES module or JSON that is required to a CommonJS module of its own.
func (imp *Import) LoadsCopy() bool {
	return imp.Requires && (imp.Target.format == esModule || imp.Target.format == jsonModule)
}

// Loads reports whether the target is loaded before the importer's body runs.
func (imp *Import) Loads() bool { return !imp.Erased && !imp.Lazy }

// An Export is one exported name.
type Export struct {
	Name string
	node syntax.Node
}

// Node returns the declared Ident, the Specifier of an ExportNames or ExportFrom, or the ExportDefault.
func (x Export) Node() syntax.Node { return x.node.Restore() }
