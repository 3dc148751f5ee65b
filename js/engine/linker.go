package engine

import (
	"fmt"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A Linker finds modules and their exports. The engine resolves nothing itself. Paths are relative
// to the root of Options.FS, and a file has one path. Calls of Load may overlap with any other.
type Linker interface {
	// Locate returns the module that an import of the file at path gives.
	Locate(path string) (Target, error)
	// Resolve returns the module that a request names.
	Resolve(Request) (Target, error)
	// Load returns the file of a Target that is not a NodeModule.
	Load(Target) (File, error)
	// ResolveExport is ECMAScript's, for the file at path as an ES module imports it.
	ResolveExport(path, name string) (Binding, error)
	// ListExports returns the keys of that file's namespace, in order.
	ListExports(path string) ([]string, error)
	// ListFilesRead returns the files that were read for answers other than those of Load.
	ListFilesRead() []string
}

// A Request is an import or a `require`.
type Request struct {
	Importer, Specifier string
	Requires            bool
	Attributes          map[string]string
}

// An Instance tells apart the modules that one file can be at the same time.
type Instance uint8

// The kinds of instance.
const (
	ESModule   Instance = iota
	CommonJS            // also an ES module or JSON that tsx has compiled for a `require`
	TypedJSON           // JSON that is imported with `type: "json"`
	NodeModule          // one of Node's, whose Path is its name
)

// A Target identifies a module.
type Target struct {
	Path     string
	Instance Instance
	// OnDemandTree is the tree of a module that is evaluated only when one of its names is read, and else nil.
	OnDemandTree *syntax.Tree
}

// A File is a module's text, and how tsx treats it.
type File struct {
	Text string
	// Tree is that of Text in Dialect if the file is an ES module with exports and no errors, and else nil.
	Tree    *syntax.Tree
	Dialect syntax.Dialect
	// IsErased reports whether the compiler removes a specifier of an import or, if that is Absent, the
	// statement. It is nil for JavaScript.
	IsErased func(statement, specifier syntax.Node) bool
	// IsAcyclic says that the file is the project's, is not in a cycle of the project's static imports, and has no other import.
	IsAcyclic bool
	// RealPath is the path without symbolic links, which code sees.
	RealPath string
	// TSConfig is the JSON of the compiler options, or "".
	TSConfig       string
	UsesImportMeta bool
	// IsHybrid says that the file is an ES module that may use `require`, `__dirname` and `__filename`.
	IsHybrid bool
	// HasDefaultExpression says that the file has `export default expression`.
	HasDefaultExpression bool

	// IsCompiled says that a CommonJS instance is the output of esbuild, and not the text as it is.
	IsCompiled bool
	// HasModuleExportsName says that its export "module.exports" replaces the others.
	HasModuleExportsName bool
	// StaticRequires are the specifiers of the imports that are compiled to calls of `require`.
	StaticRequires []string
	// MemberOnlyRequires are those of them whose exports are read only by name, and never listed.
	MemberOnlyRequires []string
}

// WholeNamespace is the imported name of `* as local`. No export can have it: it is not UTF-8.
const WholeNamespace = "\xff"

// A Binding is where an export comes from. Its Module has no Path if there is no single origin.
type Binding struct {
	Module Target
	// Name is one of Module's own exports or, if there is a Specifier, a name in what Module imports under it.
	Name, Specifier string
	// Declaration declares an own export. It may be Absent.
	Declaration syntax.Node
	IsAmbiguous bool
	// IsDeferred says that a module on demand re-exports it, so that nothing may have evaluated Module.
	IsDeferred bool
}

// A LoadError is a failure to resolve or load a module, which code can catch.
type LoadError struct {
	// Code is Node's, such as "ERR_MODULE_NOT_FOUND".
	Code, Specifier string
	// Reason is empty if there is simply no such file.
	Reason string
}

func (e *LoadError) Error() string {
	if e.Reason == "" {
		return fmt.Sprintf("%v %q", ErrNotFound, e.Specifier)
	}
	return fmt.Sprintf("cannot load module %q: %s", e.Specifier, e.Reason)
}

// Is makes the error an ErrNotFound.
func (*LoadError) Is(target error) bool { return target == ErrNotFound }
