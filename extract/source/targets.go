package source

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/js/engine"
)

func (m *Module) newRequest(imp *Import) request {
	return request{newImporter(m.file.parent, m.file.name, imp.Requires), imp.Specifier}
}

// findProjectFile returns the file of the project that q names. Both results are nil for a package,
// which need not be installed.
func (r *resolver) findProjectFile(q request) (*entry, *resolveError) {
	found := r.resolve(q)
	if file := found.file; file != nil {
		switch {
		case r.isInstalled(file):
			return nil, nil
		case isDeclaration(file.name) && isPath(q.specifier):
			return nil, &resolveError{reason: "it names only a declaration file"}
		case isDeclaration(file.name):
			return nil, nil
		case file.isWithin(r.project) || isPath(q.specifier) || strings.HasPrefix(q.specifier, "file:"):
			return file, nil
		case r.isHostPackage(q.specifier):
			return nil, nil
		case r.resolveAlias(q.importer, q.specifier).file == file || r.isInOwnPackage(q, file):
			return file, nil
		}
		return nil, nil // a workspace package outside the project
	}
	switch {
	case found.failure == nil:
		return nil, nil
	case isPath(q.specifier):
		if slices.Contains(strings.Split(q.specifier, "/"), nodeModulesDirectory) {
			return nil, nil
		}
	case r.isHostPackage(q.specifier):
		return nil, nil
	case found.failure.isUninstalled:
		if _, key := r.tsconfig.matchAlias(q.specifier); key == "" || key == "*" || r.isAliasOfPackage(q.specifier) {
			return nil, nil
		}
	}
	return nil, found.failure
}

func (r *resolver) isHostPackage(specifier string) bool {
	return r.isPackage != nil && r.isPackage(specifier)
}

func (r *resolver) isInOwnPackage(q request, file *entry) bool {
	scope, _ := r.findScope(q.directory) // resolve has read it
	return strings.HasPrefix(q.specifier, "#") && scope.root != "" && file.isWithin(r.stat(scope.root))
}

// isAliasOfPackage reports whether `paths` maps a specifier into node_modules, or only to its types.
func (r *resolver) isAliasOfPackage(specifier string) bool {
	targets, _ := r.tsconfig.matchAlias(specifier)
	return slices.ContainsFunc(targets, func(target string) bool {
		return isDeclaration(target) || strings.Contains("/"+Relative(r.project.path, target[1:]), "/"+nodeModulesDirectory+"/")
	})
}

// ListCandidates returns the paths, relative to the project, that were tried for one of m's imports,
// in order. Adding or removing a file at any of them may change what the import names.
func (g *Graph) ListCandidates(m *Module, imp *Import) []string {
	return g.listProbedPaths(m, imp, false)
}

// ListShadowed returns the modules that one of m's imports could name if its target were not there.
func (g *Graph) ListShadowed(m *Module, imp *Import) (shadowed []*Module) {
	for _, name := range g.listProbedPaths(m, imp, true) {
		if other := g.FindFS(path.Join(g.Dir, name)); other != nil && other != imp.Target {
			shadowed = append(shadowed, other)
		}
	}
	return shadowed
}

func (g *Graph) listProbedPaths(m *Module, imp *Import, exhaustive bool) []string {
	r := g.resolver
	r.cache.lock.Lock()
	defer r.cache.lock.Unlock()
	var attempts []string
	r.probedPaths, r.exhaustive = &attempts, exhaustive
	r.search(m.newRequest(imp))
	if !imp.Requires && isPath(imp.Specifier) && (imp.Target == nil || exhaustive) { // a new directory would be searched
		r.search(request{m.newRequest(imp).importer, imp.Specifier + "/"})
	}
	r.probedPaths, r.exhaustive = nil, false
	seen := map[string]bool{}
	return slices.DeleteFunc(attempts, func(name string) bool {
		isRepeated := seen[name]
		seen[name] = true
		return isRepeated
	})
}

// describe returns the error for a specifier that fails in this way.
func (e *resolveError) describe(specifier string) *engine.LoadError {
	return &engine.LoadError{Code: cmp.Or(e.code, "ERR_INVALID_PACKAGE_CONFIG"), Specifier: specifier, Reason: e.reason}
}
