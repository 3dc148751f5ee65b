package source

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/extract/internal/packagejson"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// A resolver finds the file that a specifier names, as tsx does on Node 24. tsx wraps Node's two
// algorithms and retries on particular errors, so resolve_import.go and resolve_require.go keep that
// structure. Their paths are absolute: they start with `/` at the root of the file system.
type resolver struct {
	fileTree
	cache     *Cache // whose lock guards files
	project   *entry
	isPackage func(string) bool
	// tsconfig is the one that tsx finds when it is started in the project's directory, or nil.
	tsconfig *tsconfig

	// recent holds the resolutions for lastImporter. Files come sorted, so those of a directory come together.
	recent       map[string]resolution
	lastImporter importer

	directories map[string]*entry // by absolute path
	scopes      map[*entry]packageScope
	documents   map[*entry]*jsonc.Node
	configsRead map[string]bool
	notes       map[string]bool
	// probedPaths, if not nil, collects the paths that are tried.
	probedPaths *[]string
	// exhaustive says that no attempt finds a file, so that all are made.
	exhaustive bool
}

// A request is all that decides a resolution.
type request struct {
	importer
	specifier string
}

type importer struct {
	directory *entry
	// isTypeScript includes .jsx, as in tsx.
	isTypeScript bool
	requires     bool
}

func newImporter(directory *entry, name string, requires bool) importer {
	return importer{directory, slices.Contains([]string{".ts", ".mts", ".cts", ".tsx", ".jsx"}, path.Ext(name)), requires}
}

// A resolution is a file, the name of a module of Node's, or a failure.
type resolution struct {
	file    *entry
	builtin string
	failure *resolveError
}

// A resolveError is an error that Node throws, and that code may catch.
type resolveError struct {
	code, reason string
	// path is the file that does not exist or the directory that was named, if there is one.
	path string
	// isUninstalled says that no directory has the name of the package.
	isUninstalled bool
	// cause, if not nil, is an unreadable or malformed package.json.
	cause error
}

const (
	codeImportNotFound  = "ERR_MODULE_NOT_FOUND"
	codeRequireNotFound = "MODULE_NOT_FOUND"
	codeDirectoryImport = "ERR_UNSUPPORTED_DIR_IMPORT"
)

func newFailure(code, reason string) resolution {
	return resolution{failure: &resolveError{code: code, reason: reason}}
}

func newPathFailure(code, name string) resolution {
	return resolution{failure: &resolveError{code: code, path: name}}
}

func newReadFailure(err error) resolution {
	return resolution{failure: &resolveError{code: "ERR_INVALID_PACKAGE_CONFIG", reason: err.Error(), cause: err}}
}

func (found resolution) hasCode(codes ...string) bool {
	return found.failure != nil && slices.Contains(codes, found.failure.code)
}

func newResolver(cache *Cache, fsys fs.FS, dir string, isPackage func(string) bool) (r *resolver, err error) {
	r = &resolver{
		fileTree: cache.open(fsys), cache: cache, isPackage: isPackage,
		recent: map[string]resolution{}, directories: map[string]*entry{}, scopes: map[*entry]packageScope{},
		documents: map[*entry]*jsonc.Node{}, configsRead: map[string]bool{}, notes: map[string]bool{},
	}
	switch r.project = r.find(r.root, dir); {
	case r.project == nil:
		return nil, fmt.Errorf("cannot open the directory %s: %w", dir, fs.ErrNotExist)
	case r.project.kind != directoryEntry:
		return nil, fmt.Errorf("%s is not a directory", dir)
	}
	r.tsconfig, err = r.readTsconfig()
	return r, err
}

// relativePath returns a path relative to the project.
func (r *resolver) relativePath(e *entry) string { return Relative(r.project.path, e.path) }

// isInstalled reports whether e is part of a package. The project itself may lie in node_modules.
func (r *resolver) isInstalled(e *entry) bool {
	for ; e != nil; e = e.parent {
		if e.name == nodeModulesDirectory {
			return !r.project.isWithin(e)
		}
	}
	return false
}

func (r *resolver) resolve(q request) resolution {
	if q.importer != r.lastImporter {
		r.lastImporter = q.importer
		clear(r.recent)
	}
	found, known := r.recent[q.specifier]
	if !known {
		found = r.search(q)
		r.recent[q.specifier] = found
	}
	return found
}

func (r *resolver) search(q request) resolution {
	if strings.HasPrefix(q.specifier, "node:") {
		if found, ok := resolveBuiltin(q.specifier); ok {
			return found
		}
		return newFailure("ERR_UNKNOWN_BUILTIN_MODULE", "Node has no such built-in module")
	}
	specifier, _ := q.cutSuffix()
	if strings.HasPrefix(specifier, "file:") || !q.requires && isPath(specifier) {
		return r.resolveURL(q.importer, specifier)
	}
	if found := r.resolveAlias(q.importer, specifier); found.file != nil || found.failure != nil {
		return found
	}
	return r.resolveWithoutAliases(q.importer, specifier)
}

func (r *resolver) resolveWithoutAliases(from importer, specifier string) resolution {
	if from.requires {
		return r.requireFileOrIndex(from, specifier)
	}
	return r.importFileOrIndex(from, specifier)
}

// resolveAlias tries `paths` and `baseUrl`. It returns the zero resolution if they lead to no file.
func (r *resolver) resolveAlias(from importer, specifier string) resolution {
	if r.tsconfig == nil || isPath(specifier) || r.isInstalled(from.directory) {
		return resolution{}
	}
	if r.tsconfig.aliasError != nil {
		return newFailure("", r.tsconfig.aliasError.Error())
	}
	targets, key := r.tsconfig.matchAlias(specifier)
	for _, target := range targets {
		if (key == "" || !from.requires) && !strings.HasSuffix(target, "/") { // tsx normalizes these, so "a/." may name a file
			target = joinPath("/", target)
		}
		if found := r.resolveWithoutAliases(from, target); found.file != nil {
			return found
		}
	}
	return resolution{}
}

func resolveBuiltin(specifier string) (resolution, bool) {
	name, ok := engine.NodeModuleName(specifier)
	return resolution{builtin: name}, ok
}

// cutSuffix splits off a `?query` or, from a URL, a `#fragment`.
func (q request) cutSuffix() (specifier, suffix string) {
	specifier, _, _ = strings.Cut(q.specifier, "?")
	if i := strings.IndexByte(specifier, '#'); i >= 0 && !q.requires && (isPath(q.specifier) || strings.HasPrefix(q.specifier, "file:")) {
		specifier = specifier[:i]
	}
	return specifier, q.specifier[len(specifier):]
}

func isRelative(name string) bool {
	first, _, _ := strings.Cut(name, "/")
	return first == "." || first == ".."
}

func isPath(specifier string) bool { return isRelative(specifier) || strings.HasPrefix(specifier, "/") }

// namesDirectory reports whether a path ends in a way that no file's does.
func namesDirectory(name string) bool {
	_, last := path.Split(name)
	return last == "" || last == "." || last == ".."
}

// withDirectorySlash ends "." and ".." with the slash that marks a directory.
func withDirectorySlash(specifier string) string {
	if specifier == "." || specifier == ".." || strings.HasSuffix(specifier, "/..") {
		return specifier + "/"
	}
	return specifier
}

func (e *entry) absolutePath() string {
	if e.parent == nil {
		return "/"
	}
	return "/" + e.path
}

// resolvePath is joinPath for the directory e. It takes one allocation for the usual name, which is clean after its leading dots.
func (e *entry) resolvePath(name string) string {
	rest, base := strings.TrimPrefix(name, "./"), e
	for strings.HasPrefix(rest, "../") && base.parent != nil {
		rest, base = rest[len("../"):], base.parent
	}
	if base.parent != nil && rest != "." && fs.ValidPath(rest) {
		return "/" + base.path + "/" + rest
	}
	return joinPath(e.absolutePath(), name)
}

// joinPath resolves name against an absolute directory. A path above the root keeps its `..`, and names no file.
func joinPath(directory, name string) string {
	if strings.HasPrefix(name, "/") {
		directory = "/"
	}
	return "/" + path.Join(directory[1:], strings.TrimLeft(name, "/"))
}

// stat returns the file or directory at an absolute path, or nil.
func (r *resolver) stat(name string) *entry {
	parent, base := path.Split(name)
	directory, known := r.directories[parent]
	if !known {
		directory = r.findKind(r.root, r.withoutVolume(parent), directoryEntry)
		r.directories[parent] = directory
	}
	if directory == nil {
		return nil
	}
	return r.find(directory, base)
}

// probe is stat for a path at which a module is sought.
func (r *resolver) probe(name string) *entry {
	found := r.stat(name)
	if r.probedPaths != nil {
		*r.probedPaths = append(*r.probedPaths, Relative(r.project.path, name[1:]))
		if directory := r.stat(path.Dir(name)); directory != nil && directory.absolutePath() != path.Dir(name) { // behind a symbolic link
			*r.probedPaths = append(*r.probedPaths, Relative(r.project.path, directory.join(path.Base(name))))
		}
	}
	if r.exhaustive && found != nil && found.kind == fileEntry {
		return nil
	}
	return found
}

// probeFile returns the first file that is name with one of the suffixes, or nil.
func (r *resolver) probeFile(name string, suffixes ...string) *entry {
	for _, suffix := range suffixes {
		if found := r.probe(name + suffix); found != nil && found.kind == fileEntry {
			return found
		}
	}
	return nil
}

// prefersTypeScript reports whether "./a.js" means a.ts even where a.js exists.
func (r *resolver) prefersTypeScript(from importer) bool {
	return from.isTypeScript || r.tsconfig.allowsJS() && !r.isInstalled(from.directory)
}

// listExtensions returns the spellings that tsx tries for a specifier: stem with each of the extensions.
func listExtensions(specifier string) (stem string, extensions []string) {
	extension := path.Ext(specifier)
	switch stem = strings.TrimSuffix(specifier, extension); extension {
	case ".ts", ".tsx", ".mts", ".cts", ".json", ".node":
		return stem, nil
	case ".js":
		return stem, []string{".ts", ".tsx", ".js", ".jsx"}
	case ".jsx":
		return stem, []string{".tsx", ".ts", ".jsx", ".js"}
	case ".mjs":
		return stem, []string{".mts"}
	case ".cjs":
		return stem, []string{".cts"}
	}
	if !isPath(specifier) || strings.Contains(specifier, "/"+nodeModulesDirectory+"/") {
		return specifier, []string{".js", ".json", ".ts", ".tsx", ".jsx"}
	}
	return specifier, projectExtensions
}

var projectExtensions = []string{".ts", ".tsx", ".jsx", ".js", ".json"}

// resolveWithExtensions applies one of Node's algorithms to each spelling of specifier. It reports false if none exists.
func (r *resolver) resolveWithExtensions(from importer, specifier string, resolve func(importer, string) resolution) (resolution, bool) {
	stem, extensions := listExtensions(specifier)
	isStemPath := isPath(specifier)
	for _, extension := range extensions {
		candidate := stem + extension
		if isStemPath {
			candidate = from.directory.resolvePath(candidate)
			if found := r.probe(candidate); found == nil {
				continue
			} else if found.kind == fileEntry {
				return resolution{file: found}, true
			}
		}
		if found := resolve(from, candidate); !found.hasCode(codeImportNotFound, codeRequireNotFound, packagejson.NotExported) {
			return found, true
		}
	}
	return resolution{}, false
}

// readConfig returns the content of a tsconfig.json or package.json: nil if it is empty.
func (r *resolver) readConfig(file *entry) (*jsonc.Node, error) {
	if root, ok := r.documents[file]; ok {
		return root, nil
	}
	name := r.relativePath(file)
	if file.config == nil {
		text, err := readText(r.fsys, file.path)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s: %w", name, unwrapPathError(err))
		}
		file.config = []byte(text)
	}
	root, err := jsonc.Parse(name, file.config)
	if err != nil && !errors.Is(err, jsonc.ErrEmpty) {
		return nil, err
	}
	r.documents[file] = root
	if file.name != "package.json" || !r.isInstalled(file) {
		r.configsRead[name] = true
	}
	return root, nil
}
