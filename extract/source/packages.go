package source

import (
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/extract/internal/packagejson"
)

// A packageScope is a package.json and the absolute path of its directory. The zero value stands for none.
type packageScope struct {
	root    string
	content *jsonc.Node
}

// readPackage returns the package.json in the directory at an absolute path, or nil.
func (r *resolver) readPackage(root string) (*jsonc.Node, error) {
	if file := r.stat(joinPath(root, "package.json")); file != nil && file.kind == fileEntry {
		return r.readConfig(file)
	}
	return nil, nil
}

// findScope is Node's LOOKUP_PACKAGE_SCOPE.
func (r *resolver) findScope(directory *entry) (scope packageScope, err error) {
	scope, known := r.scopes[directory]
	if known || directory == nil || directory.name == nodeModulesDirectory {
		return scope, nil
	}
	if file := r.findKind(directory, "package.json", fileEntry); file == nil {
		scope, err = r.findScope(directory.parent)
	} else {
		scope.root = directory.absolutePath()
		scope.content, err = r.readConfig(file)
	}
	if err == nil {
		r.scopes[directory] = scope
	}
	return scope, err
}

// findPackage returns the absolute path of a package in the nearest node_modules that has it, or "".
func (r *resolver) findPackage(from *entry, name string) string {
	for ; from != nil && name != ""; from = from.parent {
		if r.findKind(from, nodeModulesDirectory+"/"+name, directoryEntry) != nil {
			return joinPath(from.absolutePath(), nodeModulesDirectory+"/"+name)
		}
	}
	return ""
}

// FindPackage returns the path in the file system of the package that the project would import by name, or "".
func (l *Linker) FindPackage(name string) string {
	defer l.lock()()
	return strings.TrimPrefix(l.findPackage(l.project, name), "/")
}

// resolveSelf is Node's PACKAGE_SELF_RESOLVE. It reports false if specifier is not in the importer's own package.
func (r *resolver) resolveSelf(from importer, specifier string) (resolution, bool) {
	scope, err := r.findScope(from.directory)
	if err != nil {
		return newReadFailure(err), true
	}
	name, subpath := packagejson.Split(specifier)
	if name == "" || scope.content.Get("name").Text() != name || !packagejson.HasExports(scope.content) {
		return resolution{}, false
	}
	return r.resolveExports(from, scope, subpath), true
}

func (r *resolver) resolveExports(from importer, scope packageScope, subpath string) resolution {
	target, failure := packagejson.ResolveExports(scope.content, subpath, packagejson.NodeConditions(from.requires))
	if failure != nil {
		return newFailure(failure.Code, failure.Message)
	}
	return r.checkTarget(from, scope.root, target)
}

func (r *resolver) resolveImports(from importer, specifier string) resolution {
	scope, err := r.findScope(from.directory)
	if err != nil {
		return newReadFailure(err)
	}
	target, failure := packagejson.ResolveImports(scope.content, specifier, packagejson.NodeConditions(from.requires))
	if failure != nil {
		return newFailure(failure.Code, failure.Message)
	}
	if strings.HasPrefix(target, "./") {
		return r.checkTarget(from, scope.root, target)
	}
	from.directory = r.stat(scope.root)
	found := r.resolvePackage(from, target)
	if from.requires && found.builtin != "" {
		return newFailure("ERR_INVALID_URL_SCHEME", "`imports` cannot give a built-in module to `require`")
	}
	return found
}

// checkTarget resolves a URL that is relative to a package's directory, and must name a file exactly.
func (r *resolver) checkTarget(from importer, root, target string) resolution {
	name, ok := decodePath(target)
	switch {
	case !ok || strings.ContainsAny(target, "?#"):
		return newFailure(packagejson.InvalidSpecifier, "its target "+target+" is not the URL of a file")
	case namesDirectory(name) && from.requires:
		return newFailure(codeRequireNotFound, "")
	case namesDirectory(name):
		return newDirectoryFailure(joinPath(root, name))
	case !from.requires:
		return r.checkImportedPath(joinPath(root, name))
	}
	if file := r.probeFile(joinPath(root, name), ""); file != nil {
		return resolution{file: file}
	}
	return newPathFailure(codeRequireNotFound, joinPath(root, name))
}

func (from importer) getNotFoundCode() string {
	if from.requires {
		return codeRequireNotFound
	}
	return codeImportNotFound
}
