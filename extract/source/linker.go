package source

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/internal/packagejson"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// LinkerOptions say how a host's packages are loaded. Any function may be nil.
type LinkerOptions struct {
	// Redirect gives the file, as a path of the file system, that stands for a package. It may not call the Graph.
	Redirect func(specifier string) (fsysPath string, ok bool)
	// IsOnDemand names the packages whose modules are evaluated only when needed, and have one instance.
	IsOnDemand func(specifier string) bool
	// IsProvided names the modules that the engine provides without a file.
	IsProvided func(specifier string) bool
	// Texts are further modules in the project's directory, by name. They have no file, and no import can name them.
	Texts map[string]string
}

// A Linker is the [engine.Linker] for a project. Unlike a Graph it enters packages, and reads a
// file only when it is asked about it. Its paths are relative to the project. It is safe for concurrent use.
type Linker struct {
	*resolver
	options LinkerOptions
	graph   *Graph // may be nil
	// textEntries stand for the files of options.Texts.
	textEntries map[string]*entry
	modules     map[*entry]*linkedFile
	// searchedFiles need compiling, but Node has searched their text for the exports of a module that re-exports them.
	searchedFiles map[*entry]bool
}

// A linkedFile is what a Linker knows of a file before it is read.
type linkedFile struct {
	*entry
	name   string
	format format
	// module is the file as an ES module imports it, once that is needed.
	module     *Module
	isOnDemand bool
}

// NewLinker returns a Linker for the directory dir of fsys.
func NewLinker(fsys fs.FS, dir string, options LinkerOptions) (*Linker, error) {
	r, err := newResolver(NewCache(), fsys, path.Clean(dir), nil)
	if err != nil {
		return nil, err
	}
	return newLinker(r, nil, options), nil
}

// NewLinker returns a Linker that shares the texts and the trees of g.
func (g *Graph) NewLinker(options LinkerOptions) *Linker { return newLinker(g.resolver, g, options) }

func newLinker(r *resolver, g *Graph, options LinkerOptions) *Linker {
	l := &Linker{
		resolver: r, options: options, graph: g,
		textEntries: map[string]*entry{}, modules: map[*entry]*linkedFile{}, searchedFiles: map[*entry]bool{},
	}
	for name, text := range options.Texts {
		l.textEntries[name] = &entry{path: r.project.join(name), name: name, parent: r.project, kind: fileEntry, parsedFile: parseFile(name, text)}
	}
	return l
}

// ListFilesRead implements [engine.Linker].
func (l *Linker) ListFilesRead() (names []string) {
	defer l.lock()()
	for _, f := range l.modules {
		if f.module != nil || f.isOnDemand {
			names = append(names, f.name)
		}
	}
	for file := range l.documents {
		if file.name == "package.json" {
			names = append(names, l.relativePath(file))
		}
	}
	return names
}

func (l *Linker) lock() (unlock func()) {
	l.cache.lock.Lock()
	return l.cache.lock.Unlock
}

// register returns the record of a file. The first import that names it decides whether it is on demand.
func (l *Linker) register(file *entry, isOnDemand bool) (f *linkedFile, err error) {
	if f = l.modules[file]; f != nil {
		return f, nil
	}
	f = &linkedFile{entry: file, name: l.relativePath(file)}
	if l.graph != nil && l.graph.FindFS(file.path) != nil {
		f.name = l.graph.FindFS(file.path).Path
	}
	if f.format, err = l.findFormat(file); err != nil {
		return nil, err
	}
	if isOnDemand && f.format != jsonModule && path.Ext(file.name) != ".cts" && path.Ext(file.name) != ".cjs" {
		parsed, err := l.readParsedFile(file)
		if f.isOnDemand = err == nil && parsed.tree != nil && parsed.hasDeclarations && !parsed.commonJS; f.isOnDemand {
			f.format = unscoped
		}
	}
	l.modules[file] = f
	return f, nil
}

func (l *Linker) findFile(name string) (*linkedFile, error) {
	file := l.textEntries[name]
	if file == nil {
		file = l.findKind(l.project, name, fileEntry)
	}
	if file == nil {
		return nil, &engine.LoadError{Code: codeImportNotFound, Specifier: name}
	}
	return l.register(file, false)
}

// Locate implements [engine.Linker].
func (l *Linker) Locate(name string) (engine.Target, error) {
	defer l.lock()()
	f, err := l.findFile(name)
	if err != nil {
		return engine.Target{}, err
	}
	return l.newTarget(f, false)
}

// Resolve implements [engine.Linker].
func (l *Linker) Resolve(q engine.Request) (engine.Target, error) {
	defer l.lock()()
	f, builtin, err := l.resolveFile(q)
	if err != nil {
		return engine.Target{}, err
	}
	if !q.Requires {
		if err := validateAttributes(q.Attributes, f != nil && f.format == jsonModule); err != nil {
			err.Specifier = q.Specifier
			return engine.Target{}, err
		}
	}
	if f == nil {
		return engine.Target{Path: builtin, Instance: engine.NodeModule}, nil
	}
	if engine.IsStubbedPackage(q.Specifier) { // megabytes that need not be parsed
		return engine.Target{Path: f.name}, nil
	}
	target, err := l.newTarget(f, q.Requires)
	if !q.Requires && len(q.Attributes) > 0 {
		target.Instance = engine.TypedJSON
	}
	// Node then requires the file by its path, for which tsx may run another file and leave this one's exports empty.
	if !q.Requires && target.Instance == engine.CommonJS {
		if other := l.resolve(request{newImporter(f.parent, ".js", true), "./" + f.entry.name}).file; other != nil && other != f.entry {
			return target, fmt.Errorf("tsx would run %s in place of %s: %w", l.relativePath(other), f.name, engine.ErrInexact)
		}
	}
	return target, err
}

func (l *Linker) resolveFile(q engine.Request) (f *linkedFile, builtin string, err error) {
	// The importer need not exist: `createRequire` takes any path.
	var directory *entry
	from := l.find(l.project, q.Importer)
	if from != nil && from.kind == fileEntry {
		directory = from.parent
	} else if directory = l.findKind(l.project, path.Dir(q.Importer), directoryEntry); directory == nil {
		return nil, "", &engine.LoadError{Code: codeRequireNotFound, Specifier: q.Specifier}
	}
	request := request{newImporter(directory, q.Importer, q.Requires), q.Specifier}
	found := l.redirect(q.Specifier)
	if found.file == nil {
		found = l.resolve(request)
	}
	_, suffix := request.cutSuffix()
	switch {
	case found.failure != nil:
		return nil, "", found.failure.describe(q.Specifier)
	case found.file == nil:
		return nil, found.builtin, nil
	case suffix != "":
		return nil, "", fmt.Errorf("the suffix of %q asks for a second instance of a module: %w", q.Specifier, engine.ErrInexact)
	}
	isInternal := l.modules[from] != nil && l.modules[from].isOnDemand && strings.IndexAny(q.Specifier, ".#") == 0
	f, err = l.register(found.file, isInternal || l.options.IsOnDemand != nil && l.options.IsOnDemand(q.Specifier))
	return f, "", err
}

// redirect resolves a package that a host gives a module. Its subpath is a file beside that module, or else the module.
func (l *Linker) redirect(specifier string) resolution {
	if l.options.Redirect == nil {
		return resolution{}
	}
	name, ok := l.options.Redirect(specifier)
	if !ok {
		return resolution{}
	}
	file := l.findKind(l.root, name, fileEntry)
	if _, subpath := packagejson.Split(specifier); file != nil && subpath != "." {
		if found := l.resolve(request{newImporter(file.parent, file.name, false), subpath}); found.file != nil {
			return found
		}
	}
	return resolution{file: file}
}

func (l *Linker) newTarget(f *linkedFile, requires bool) (engine.Target, error) {
	target, format := engine.Target{Path: f.name}, f.format
	if format == unscoped || format == detected && !requires {
		parsed, err := l.readParsedFile(f.entry)
		if err != nil {
			return target, err
		}
		if format = format.applyText(parsed); f.isOnDemand {
			target.OnDemandTree = parsed.tree
		}
	}
	if format == commonJS || requires && format != unscoped {
		target.Instance = engine.CommonJS
	}
	return target, nil
}

func (r *resolver) readParsedFile(file *entry) (parsed *parsedFile, err error) {
	if file.parsedFile == nil {
		if file.parsedFile, err = readParsedFile(r.fsys, file.path); err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", r.relativePath(file), unwrapPathError(err))
		}
	}
	return file.parsedFile, nil
}

// Load implements [engine.Linker].
func (l *Linker) Load(target engine.Target) (engine.File, error) {
	unlock := l.lock()
	f, err := l.findFile(target.Path)
	if err != nil {
		unlock()
		return engine.File{}, err
	}
	parsed, file := l.graph.findParsedFile(f.entry), engine.File{RealPath: l.relativePath(f.entry), TSConfig: l.formatCompilerOptions(f.entry)}
	erasure := l.findErasure(f.entry)
	scope, _ := l.findScope(f.parent) // only the extensions that need it have had its error reported
	if unlock(); parsed == nil {
		// Parsing needs no lock, so the engine's workers do it in parallel.
		if parsed, err = readParsedFile(l.fsys, f.path); err != nil {
			return file, fmt.Errorf("cannot read %s: %w", f.name, unwrapPathError(err))
		}
		unlock = l.lock()
		f.parsedFile = cmp.Or(f.parsedFile, parsed)
		unlock()
	}
	if err := f.checkLoadable(parsed, target.Instance); err != nil {
		return file, err
	}
	file.Text, file.UsesImportMeta = parsed.text, parsed.usesImportMeta()
	if target.Instance != engine.CommonJS {
		file.IsHybrid = f.format == unscoped && parsed.typed && path.Ext(f.entry.name) != ".mts" && scope.root == ""
		if i := parsed.findExport("default"); i >= 0 && parsed.exports[i].Node().Kind() == syntax.ExportDefault {
			file.HasDefaultExpression = parsed.exports[i].Node().First().Kind() != syntax.FunctionDecl
		}
		if parsed.loadError == nil && len(parsed.exports) > 0 && !parsed.commonJS {
			file.Tree, file.Dialect = parsed.tree, parsed.dialect
		}
		if parsed.typed {
			file.IsErased = erasure.erasesPart
		}
		if l.graph != nil {
			m := l.graph.FindFS(f.path)
			file.IsAcyclic = m != nil && m.Cycle == 0 && !slices.ContainsFunc(m.Imports, func(imp Import) bool { return imp.Target == m || imp.Lazy })
		}
		return file, nil
	}
	if file.IsCompiled = parsed.isCompiledToCommonJS(f.entry.name); file.IsCompiled {
		extension := path.Ext(f.entry.name)
		file.HasModuleExportsName = parsed.findExport("module.exports") >= 0 &&
			(extension == ".mjs" || extension == ".mts" || (extension == ".js" || extension == ".ts") && scope.content.Get("type").Text() != "commonjs")
		m := &Module{erasure: erasure}
		m.setParsedFile(parsed)
		file.StaticRequires, file.MemberOnlyRequires = m.listStaticRequires()
	}
	return file, nil
}

// listStaticRequires returns the specifiers that m loads, and those of which it reads members by name only.
func (m *Module) listStaticRequires() (all, memberOnly []string) {
	if len(m.Imports) == 0 {
		return nil, nil
	}
	isUsedWhole := map[string]bool{}
	var previous syntax.Node
	for node := range m.Tree.Nodes() { // the object of a member expression follows it directly
		if node.Kind() == syntax.Ident && previous.Kind() != syntax.Member && previous.Kind() != syntax.Index {
			if binding, isBound := node.Binding(); isBound && binding.Ident() != node {
				if imp, name := m.ImportOf(binding); name == "*" {
					isUsedWhole[imp.Specifier] = true
				}
			}
		}
		previous = node
	}
	for _, imp := range m.Imports {
		if imp.Loads() {
			all = append(all, imp.Specifier)
		}
		kind := imp.Node().Kind()
		if kind != syntax.Import && (kind != syntax.ExportFrom || imp.Literal().Next().Has(syntax.Star)) {
			isUsedWhole[imp.Specifier] = true
		}
	}
	return all, slices.DeleteFunc(slices.Clone(all), func(specifier string) bool { return isUsedWhole[specifier] })
}

// checkLoadable reports the errors that esbuild and goja would not.
func (f *linkedFile) checkLoadable(parsed *parsedFile, instance engine.Instance) error {
	loadError := parsed.loadError
	if parsed.isCode && parsed.text != "" {
		loadError = nil
		if instance != engine.CommonJS && !parsed.typed {
			for _, node := range parsed.imports {
				if node.Restore().Attributes().IsAssertion {
					loadError = &syntax.Error{Start: node.Start(), Message: "SyntaxError: Node does not support `assert`; write `with`"}
				}
			}
		}
	}
	if loadError == nil {
		return nil
	}
	line, column := parsed.getLines().Position(loadError.Start)
	return &engine.Error{Path: f.name, Line: line, Column: column, Err: errors.New(loadError.Message)}
}
