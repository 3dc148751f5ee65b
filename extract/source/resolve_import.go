package source

import (
	"cmp"
	"net/url"
	"path"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/internal/packagejson"
)

// resolveURL resolves a `file:` URL, or the relative or absolute specifier of an import, which is a URL too.
func (r *resolver) resolveURL(from importer, specifier string) resolution {
	address, isFileURL := strings.CutPrefix(specifier, "file:")
	if isFileURL {
		address = strings.TrimPrefix(strings.TrimPrefix(address, "//localhost"), "//")
	}
	name, ok := decodePath(address)
	if !ok || !isPath(name) {
		return newFailure(packagejson.InvalidSpecifier, "it is not a valid URL of a file")
	}
	if !isFileURL && name[0] == '/' {
		from.isTypeScript = false // tsx tries such a path as it is written first
	}
	return r.resolveWithoutAliases(from, name)
}

// decodePath returns the path that the path of a URL stands for.
func decodePath(address string) (string, bool) {
	if !strings.ContainsAny(address, `%\`) {
		return address, true
	}
	name, err := url.PathUnescape(strings.ReplaceAll(address, `\`, "/"))
	upper := strings.ToUpper(address)
	return name, err == nil && !strings.Contains(upper, "%2F") && !strings.Contains(upper, "%5C")
}

// importFileOrIndex is the outer layer of tsx for an import: a directory stands for its index.
func (r *resolver) importFileOrIndex(from importer, specifier string) resolution {
	if specifier = withDirectorySlash(specifier); strings.HasSuffix(specifier, "/") {
		if found, ok := r.resolveWithExtensions(from, from.directory.resolvePath(specifier+"index"), r.importInNode); ok {
			return found
		}
		return newFailure(codeImportNotFound, "")
	}
	found := r.importFile(from, specifier)
	if !found.hasCode(codeDirectoryImport) || strings.HasPrefix(specifier, "#") {
		return found
	}
	directory := found.failure.path
	if name, subpath := packagejson.Split(specifier); !isPath(specifier) && subpath != "." {
		if root, _, isInstalled := strings.Cut(directory, "/"+nodeModulesDirectory+"/"+name+"/"); isInstalled {
			// The errors were met on the way here, or are ignored by tsx.
			if content, _ := r.readPackage(path.Join("/", root, nodeModulesDirectory, name)); packagejson.HasExports(content) {
				return found
			}
			if content, _ := r.readPackage(directory); content.Get("main").Text() != "" {
				main := joinPath(directory, content.Get("main").Text())
				if file := r.probeFile(main, ""); file != nil {
					return resolution{file: file}
				}
				if inMain := r.importFileOrIndex(from, main); inMain.file != nil {
					return inMain
				}
			}
		}
	}
	if index, ok := r.resolveWithExtensions(from, strings.TrimSuffix(directory, "/")+"/index", r.importInNode); ok {
		return index
	}
	return found
}

// importFile is the inner layer of tsx for an import: other extensions are tried before or after Node's answer.
func (r *resolver) importFile(from importer, specifier string) resolution {
	if isPath(specifier) && r.prefersTypeScript(from) {
		if found, ok := r.resolveWithExtensions(from, specifier, r.importInNode); ok {
			return found
		}
	}
	found := r.importInNode(from, specifier)
	if found.hasCode(codeImportNotFound) && found.failure.path != "" {
		if other, ok := r.resolveWithExtensions(from, found.failure.path, r.importInNode); ok {
			return other
		}
	}
	return found
}

// importInNode is Node's ESM_RESOLVE.
func (r *resolver) importInNode(from importer, specifier string) resolution {
	switch {
	case isPath(specifier) && namesDirectory(specifier):
		return newDirectoryFailure(from.directory.resolvePath(specifier))
	case isPath(specifier):
		return r.checkImportedPath(from.directory.resolvePath(specifier))
	case strings.HasPrefix(specifier, "#"):
		return r.resolveImports(from, specifier)
	case packagejson.HasScheme(specifier):
		return resolution{failure: &resolveError{code: "ERR_UNSUPPORTED_ESM_URL_SCHEME", reason: "only the schemes file: and node: are supported", isUninstalled: true}}
	}
	return r.resolvePackage(from, specifier)
}

func (r *resolver) checkImportedPath(name string) resolution {
	switch found := r.probe(name); {
	case found == nil:
		return newPathFailure(codeImportNotFound, name)
	case found.kind == directoryEntry:
		return newDirectoryFailure(name)
	default:
		return resolution{file: found}
	}
}

func newDirectoryFailure(name string) resolution {
	return resolution{failure: &resolveError{code: codeDirectoryImport, reason: "an ES module cannot import this directory", path: name}}
}

// resolvePackage is Node's PACKAGE_RESOLVE. A `require` comes here through `imports`.
func (r *resolver) resolvePackage(from importer, specifier string) resolution {
	if found, ok := resolveBuiltin(specifier); ok {
		return found
	}
	name, subpath := packagejson.Split(specifier)
	if name == "" || name[0] == '.' || strings.ContainsAny(name, `%\`) || name[0] == '@' && !strings.Contains(name, "/") {
		return newFailure(packagejson.InvalidSpecifier, "it is not a valid package name")
	}
	if found, ok := r.resolveSelf(from, specifier); ok {
		return found
	}
	root := r.findPackage(from.directory, name)
	if root == "" {
		return resolution{failure: &resolveError{code: from.getNotFoundCode(), isUninstalled: true}}
	}
	content, err := r.readPackage(root)
	switch {
	case err != nil:
		return newReadFailure(err)
	case packagejson.HasExports(content):
		return r.resolveExports(from, packageScope{root, content}, subpath)
	case subpath != ".":
		return r.checkTarget(from, root, subpath)
	}
	main := joinPath(root, cmp.Or(content.Get("main").Text(), "index.js"))
	file := r.probeFile(main, "", ".js", ".json", ".node", "/index.js", "/index.json", "/index.node")
	if file == nil {
		file = r.probeFile(root+"/index", ".js", ".json", ".node")
	}
	switch {
	case file != nil:
		return resolution{file: file}
	case from.requires:
		return newFailure(codeRequireNotFound, "")
	}
	return newPathFailure(codeImportNotFound, main)
}
