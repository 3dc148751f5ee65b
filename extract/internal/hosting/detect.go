package hosting

import (
	"io/fs"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/source"
)

// DetectByConfig returns the built-in description whose config the project in dir has, or nil.
func DetectByConfig(fsys fs.FS, dir string) *host.Description {
	return findBuiltin(func(d *host.Description) bool { return FindConfig(d, fsys, dir) != "" })
}

// DetectByImports returns the built-in description whose packages the project imports, or nil.
func DetectByImports(graph *source.Graph) *host.Description {
	return findBuiltin(func(d *host.Description) bool { return slices.ContainsFunc(listImportedPackages(graph), d.Claims) })
}

func findBuiltin(matches func(summary *host.Description) bool) (d *host.Description) {
	if i := slices.IndexFunc(host.BuiltinSummaries(), matches); i >= 0 {
		d, _ = host.Builtin(host.BuiltinSummaries()[i].Name)
	}
	return d
}

// IsBuiltinPackage reports whether a specifier names a package of any built-in host.
func IsBuiltinPackage(specifier string) bool {
	return slices.ContainsFunc(host.BuiltinSummaries(), func(d *host.Description) bool { return d.Claims(specifier) })
}

// listImportedPackages returns the specifier of each import that names no project file. graph may be nil.
func listImportedPackages(graph *source.Graph) (specifiers []string) {
	for i := 0; graph != nil && i < len(graph.Modules); i++ {
		for j := range graph.Modules[i].Imports {
			if imp := &graph.Modules[i].Imports[j]; imp.Target == nil && !imp.Missing {
				specifiers = append(specifiers, imp.Specifier)
			}
		}
	}
	return specifiers
}
