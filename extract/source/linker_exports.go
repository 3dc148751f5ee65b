package source

import (
	"fmt"
	"path"
	"slices"
	"sync"

	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// findModule returns a file as an ES module imports it. For CommonJS and JSON that is a facade,
// which has the names that Node detects and nothing else.
func (l *Linker) findModule(f *linkedFile) (*Module, error) {
	if f.module != nil {
		return f.module, nil
	}
	parsed, err := l.readParsedFile(f.entry)
	if err != nil {
		return nil, err
	}
	m := &Module{Path: f.name, FSPath: f.path, file: f.entry, linker: l, linkLock: new(sync.Mutex), erasure: l.findErasure(f.entry), isOnDemand: f.isOnDemand}
	m.format = f.format
	if m.setParsedFile(parsed); m.format == commonJS || m.format == jsonModule || m.CommonJS {
		names, isKnown := l.listForeignNames(m, map[*entry]bool{})
		facade := &parsedFile{}
		for _, name := range names {
			facade.addExport(name, syntax.Node{})
		}
		m.parsedFile, m.Exports, m.Imports, m.isFacade = facade, facade.exports, nil, isKnown
		m.Tree = nil
	}
	f.module = m
	return m, nil
}

// listOwnForeignNames returns the names that Node detects in m, which is not an ES module, and the
// specifiers whose names it adds.
func (m *Module) listOwnForeignNames() (names, reexports []string) {
	parsed := m.parsedFile
	switch names = []string{"default"}; {
	case m.format == jsonModule:
		root, _ := jsonc.Parse(m.Path, []byte(m.Text)) // loading reports an error
		for _, member := range root.Members() {
			names = append(names, member.Key.Text())
		}
	case m.format == commonJS && parsed.findScriptTree() != nil:
		isCompiled := parsed.isCompiledToCommonJS(m.FSPath)
		detected := detectCommonJSExports(parsed.scriptTree, isCompiled)
		names, reexports = append(append(names, "module.exports"), detected.names...), detected.reexports
		if isCompiled && parsed.hasDeclarations && !parsed.commonJS { // esbuild appends a `module.exports = {…}` for Node to find
			reexports = nil
			for _, export := range parsed.exports {
				names = append(names, export.Name)
			}
			for i := range m.Imports {
				if m.Imports[i].isStar() {
					reexports = append(reexports, m.Imports[i].Specifier)
				}
			}
		}
	}
	return names, reexports
}

// listForeignNames adds the names of re-exported files. Node reads those as they are on disk, so it
// finds no names in module syntax, and it skips the extensions that tsx registers.
func (l *Linker) listForeignNames(m *Module, seen map[*entry]bool) (names []string, isKnown bool) {
	seen[m.file] = true
	names, reexports := m.listOwnForeignNames()
	isKnown = m.format != commonJS || m.parsedFile.findScriptTree() != nil
	for _, specifier := range reexports {
		file := l.resolve(request{newImporter(m.file.parent, m.file.name, true), specifier}).file
		if file == nil || seen[file] || slices.Contains(requireExtensions[1:], path.Ext(file.name)) {
			continue
		}
		parsed, err := l.readParsedFile(file)
		if err != nil {
			continue // the `require` reports it
		}
		if parsed.isCompiledToCommonJS(file.name) {
			l.searchedFiles[file] = true
			if parsed.hasModuleSyntax() && !parsed.commonJS {
				continue
			}
		}
		other := &Module{Path: l.relativePath(file), FSPath: file.path, file: file, format: commonJS}
		other.setParsedFile(parsed)
		otherNames, isOtherKnown := l.listForeignNames(other, seen)
		names, isKnown = append(names, otherNames...), isKnown && isOtherKnown
	}
	return names, isKnown
}

// findTarget returns the module that one of m's static imports names, or nil if that is not a file.
func (l *Linker) findTarget(m *Module, imp *Import) *Module {
	isTypedJSON := len(imp.Node().Attributes().Values) > 0 && !imp.isStar() // an instance of its own, which the engine holds
	if isTypedJSON || engine.IsStubbedPackage(imp.Specifier) || l.options.IsProvided != nil && l.options.IsProvided(imp.Specifier) {
		return nil
	}
	f, _, _ := l.resolveFile(engine.Request{Importer: m.Path, Specifier: imp.Specifier}) // the engine reports any error when it follows the import
	if f == nil {
		return nil
	}
	target, _ := l.findModule(f)
	return target
}

func (l *Linker) findModuleAt(name string) (*Module, error) {
	f, err := l.findFile(name)
	if err != nil {
		return nil, err
	}
	return l.findModule(f)
}

// checkNames refuses a module whose detected names are not known, or depend on the order of loading:
// Node keeps the names that it found in the text on disk, when another module re-exported the file.
func (l *Linker) checkNames(m *Module) error {
	if m.format == commonJS && (!m.isFacade || l.searchedFiles[m.file]) {
		return fmt.Errorf("cannot tell which names Node detects in the CommonJS file %s; use its default export: %w", m.Path, engine.ErrInexact)
	}
	return nil
}

// ResolveExport implements [engine.Linker].
func (l *Linker) ResolveExport(name, exportName string) (engine.Binding, error) {
	defer l.lock()()
	m, err := l.findModuleAt(name)
	if err != nil {
		return engine.Binding{}, err
	}
	origin := Origin{Kind: Declared, Module: m, Export: -1}
	if !m.isOpaque() {
		origin = m.resolve(exportName)
	}
	b := engine.Binding{Name: exportName, IsAmbiguous: origin.Kind == Ambiguous, IsDeferred: origin.isDeferred}
	if origin.Module == nil {
		return b, nil
	}
	if b.Module, err = l.newTarget(l.modules[origin.Module.file], false); err != nil {
		return b, err
	}
	switch {
	case origin.Kind == Namespace:
		b.Specifier, b.Name = origin.Import.Specifier, engine.WholeNamespace
	case origin.Kind == Foreign:
		b.Specifier, b.Name = origin.Import.Specifier, origin.Name
	case origin.Export >= 0:
		b.Name = origin.Module.Exports[origin.Export].Name
		if binding, isBound := origin.Module.findExportedBinding(origin.Export); isBound {
			b.Declaration = binding.Decl()
		}
	}
	if origin.Kind == Declared && b.Name != "default" {
		err = l.checkNames(origin.Module)
	}
	return b, err
}

// ListExports implements [engine.Linker].
func (l *Linker) ListExports(name string) ([]string, error) {
	defer l.lock()()
	m, err := l.findModuleAt(name)
	if err == nil {
		err = l.checkNames(m)
	}
	if err != nil {
		return nil, err
	}
	names, isComplete := m.ExportNames()
	if !isComplete {
		return nil, fmt.Errorf("cannot list the exports of %s, which has an `export *` of a module without source: %w", m.Path, engine.ErrInexact)
	}
	return names, nil
}

// FindDeclaration follows an export of a package, through its re-exports, to the module that
// declares it, and returns its name there. The imports of that module have no targets.
func (l *Linker) FindDeclaration(q engine.Request, exportName string) (*Module, string) {
	defer l.lock()()
	f, _, _ := l.resolveFile(q) // a failure is reported when the engine loads the package
	if f == nil {
		return nil, ""
	}
	if m, err := l.findModule(f); err == nil && !m.isOpaque() {
		if origin := m.resolve(exportName); origin.Kind == Declared && origin.Module.Tree != nil {
			return origin.Module, origin.Module.Exports[origin.Export].Name
		}
	}
	return nil, ""
}
