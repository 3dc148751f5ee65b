package extract

import (
	"path"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A runTracer builds the project with its host loaded, and returns that build, or nil if it failed, and all that it accessed.
type runTracer = func() (*Project, []source.Input)

// needsTrace reports whether the change may reach a file in a way that no import shows.
func (c *change) needsTrace() bool {
	if c.affectsAllFiles || len(c.dynamicLoaders) > 0 {
		return !c.affectsAllFiles
	}
	usesPackages := slices.ContainsFunc(c.Graph.Modules, func(m *source.Module) bool {
		return slices.ContainsFunc(m.Imports, func(imp source.Import) bool { return importsPackage(&imp) })
	})
	return usesPackages && !c.affectsAllPackages && (c.codeReadsFiles() || c.hasPath(func(name string) bool { return c.Graph.FindFS(name) == nil }))
}

// codeReadsFiles reports whether running code may read or list any path, a module's too, through a package.
func (c *change) codeReadsFiles() bool { return c.loader.options.Allow.Read }

func (c *change) hasPath(matches func(name string) bool) bool {
	for name := range c.paths {
		if matches(name) {
			return true
		}
	}
	return false
}

// addTrace counts a change to anything else that the build accessed as a change to its packages.
func (c *change) addTrace(inputs []source.Input, isIncomplete bool) {
	c.affectsAllPackages = c.affectsAllPackages || c.codeReadsFiles() || isIncomplete && c.hasPath(c.mayBeLoadable)
	for _, input := range inputs {
		switch {
		case c.affectsAllPackages:
			return
		case input.Kind == source.InputMissing:
			c.affectsAllPackages = c.hasChanged(input.Path) || c.hasPath(func(name string) bool { return source.IsWithin(name, input.Path) })
		case input.Kind < source.InputDirectory && c.Graph.FindFS(input.Path) == nil:
			c.affectsAllPackages = c.hasChanged(input.Path)
		}
	}
}

// mayBeLoadable reports whether name, which is not a file of the build, may be a module or hold one.
func (c *change) mayBeLoadable(name string) bool {
	extensions := []string{"", ".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs", ".jsx", ".json"}
	return c.Graph.FindFS(name) == nil && slices.Contains(extensions, path.Ext(name))
}

// loadsDynamically reports whether m has createRequire, or an `import()` or `require` of a computed name.
func loadsDynamically(m *source.Module) bool {
	if slices.ContainsFunc(m.Imports, func(imp source.Import) bool {
		return !imp.Erased && strings.TrimPrefix(imp.Specifier, "node:") == "module"
	}) {
		return true
	}
	if m.Tree == nil || len(m.Tree.DynamicImports()) == 0 && !strings.Contains(m.Text, "require") && !strings.Contains(m.Text, `\u`) {
		return false
	}
	for stack := []syntax.Node{m.Tree.Root()}; len(stack) > 0; {
		node := stack[len(stack)-1]
		switch stack = stack[:len(stack)-1]; node.Kind() {
		case syntax.Call, syntax.ImportCall:
			if m.ImportAt(node) != nil {
				continue
			}
			if node.Kind() == syntax.ImportCall {
				return true
			}
		case syntax.Ident:
			if _, bound := node.Binding(); !bound && node.Text() == "require" {
				return true
			}
		}
		stack = slices.AppendSeq(stack, node.Children())
	}
	return false
}
