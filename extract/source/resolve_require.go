package source

import (
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/internal/packagejson"
	"github.com/tsad-dl/tsad-dl/js"
)

// requireExtensions are the keys of `require.extensions` under tsx.
var requireExtensions = []string{".js", ".json", ".node", ".ts", ".tsx", ".jsx"}

// requireFileOrIndex is the outer layer of tsx for a `require`: a directory stands for its index.
func (r *resolver) requireFileOrIndex(from importer, specifier string) resolution {
	if specifier = withDirectorySlash(specifier); strings.HasSuffix(specifier, "/") {
		if index := r.requireFile(from, specifier+"index"); index.failure == nil {
			return index
		}
	}
	found := r.requireFile(from, specifier)
	if found.hasCode(codeRequireNotFound) {
		if index := r.requireFile(from, specifier+"/index"); index.failure == nil {
			return index
		}
	}
	return found
}

// requireFile is the inner layer of tsx for a `require`: other extensions are tried before and after Node's answer.
func (r *resolver) requireFile(from importer, specifier string) resolution {
	if !r.prefersTypeScript(from) {
		return r.requireInNode(from, specifier)
	}
	isDirectory := strings.HasSuffix(specifier, "/")
	if isPath(specifier) && !isDirectory {
		if found, ok := r.resolveWithExtensions(from, specifier, r.requireInNode); ok {
			return found
		}
	}
	found := r.requireInNode(from, specifier)
	if !found.hasCode(codeRequireNotFound) {
		return found
	}
	if found.failure.path != "" {
		if other, ok := r.resolveWithExtensions(from, found.failure.path, r.requireInNode); ok {
			return other
		}
	}
	if from.isTypeScript && !isPath(specifier) && !isDirectory {
		if other, ok := r.resolveWithExtensions(from, specifier, r.requireInNode); ok {
			return other
		}
	}
	return found
}

// requireInNode is Node's Module._resolveFilename.
func (r *resolver) requireInNode(from importer, specifier string) resolution {
	if isPath(specifier) {
		found, _ := r.requirePath(from.directory.absolutePath(), specifier)
		return found
	}
	if found, ok := resolveBuiltin(specifier); ok {
		return found
	}
	if scope, _ := r.findScope(from.directory); strings.HasPrefix(specifier, "#") && scope.content.Get("imports").Kind() > js.KindNull {
		return r.resolveImports(from, specifier)
	}
	if found, ok := r.resolveSelf(from, specifier); ok {
		return found
	}
	name, subpath := packagejson.Split(specifier)
	for directory := from.directory; directory != nil && name != ""; directory = directory.parent {
		modules := joinPath(directory.absolutePath(), nodeModulesDirectory)
		if directory.name == nodeModulesDirectory || r.stat(modules) == nil {
			continue
		}
		root := joinPath(modules, name)
		content, err := r.readPackage(root)
		if err != nil {
			return newReadFailure(err)
		}
		if packagejson.HasExports(content) {
			return r.resolveExports(from, packageScope{root, content}, subpath)
		}
		if found, isFinal := r.requirePath(modules, specifier); isFinal {
			return found
		}
	}
	isUninstalled := !strings.HasPrefix(specifier, "#") && r.findPackage(from.directory, name) == ""
	return resolution{failure: &resolveError{code: codeRequireNotFound, isUninstalled: isUninstalled}}
}

// requirePath is Node's LOAD_AS_FILE and LOAD_AS_DIRECTORY. A package's `main` that names no file is a final failure.
func (r *resolver) requirePath(directory, specifier string) (found resolution, isFinal bool) {
	name := joinPath(directory, specifier)
	if !namesDirectory(specifier) {
		if file := r.requireWithExtension(name); file != nil {
			return resolution{file: file}, true
		}
	}
	if target := r.stat(name); target == nil || target.kind != directoryEntry {
		return newFailure(codeRequireNotFound, ""), false
	}
	content, err := r.readPackage(name)
	if err != nil {
		return newReadFailure(err), true
	}
	var file *entry
	main := content.Get("main").Text()
	if main != "" {
		main = joinPath(name, main)
		if file = r.requireWithExtension(main); file == nil {
			file = r.probeFile(joinPath(main, "index"), requireExtensions...)
		}
	}
	if file == nil {
		file = r.probeFile(joinPath(name, "index"), requireExtensions...)
	}
	if file == nil {
		return newPathFailure(codeRequireNotFound, main), main != ""
	}
	return resolution{file: file}, true
}

func (r *resolver) requireWithExtension(name string) *entry {
	if file := r.probeFile(name, ""); file != nil {
		return file
	}
	return r.probeFile(name, requireExtensions...)
}
