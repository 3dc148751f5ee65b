package fold

import (
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// isFollowed reports whether J2 folds the target of imp before the importer (F-Import). It does so
// for an import that the compiler erases too, so a cycle can exist there and not in the load order.
func isFollowed(imp *source.Import) bool { return imp.Target != nil && imp.Edge && !imp.Lazy }

// findCyclicImports returns the imports whose target is on the resolution stack when J2 visits the
// modules in path order (F-Cycle).
func findCyclicImports(modules []*source.Module) map[*source.Import]bool {
	type visit struct {
		nextImport       int
		visited, onStack bool
	}
	cyclic, visits := map[*source.Import]bool{}, make([]visit, len(modules))
	var stack []*source.Module
	push := func(m *source.Module) {
		if !visits[m.Index].visited {
			visits[m.Index], stack = visit{visited: true, onStack: true}, append(stack, m)
		}
	}
	for _, start := range modules {
		for push(start); len(stack) > 0; {
			m := stack[len(stack)-1]
			v := &visits[m.Index]
			if v.nextImport == len(m.Imports) {
				v.onStack, stack = false, stack[:len(stack)-1]
				continue
			}
			imp := &m.Imports[v.nextImport]
			if v.nextImport++; isFollowed(imp) {
				if visits[imp.Target.Index].onStack {
					cyclic[imp] = true
				}
				push(imp.Target)
			}
		}
	}
	return cyclic
}

// isResolved reports whether imp leads to a project file whose exports can be read.
func (e *moduleEvaluator) isResolved(imp *source.Import) bool {
	return imp.Target != nil && e.modules[imp.Target.Index].isFolded && (imp.Erased || !e.cyclic[imp])
}

func describeCycle(importer, target *source.Module, name syntax.Node) diagnosticText {
	return diagnosticText{
		"F-Cycle",
		diagnostic.Sprintf("%s comes from %s, which is in an import cycle: %s", quoteSource(name), target.Path, formatCycle(target, importer)),
		"Move what both files need into a third, or remove an unused import",
	}
}

const (
	maxCycleMessageLength = 6
	maxCycleSearchSize    = 2000
)

// formatCycle returns the shortest cycle of imports that leads from first through last.
// The search is bounded, since every file of a large cycle may ask.
func formatCycle(first, last *source.Module) string {
	reachedFrom := map[*source.Module]*source.Module{first: nil}
	for queue := []*source.Module{first}; len(queue) > 0 && reachedFrom[last] == nil && len(reachedFrom) < maxCycleSearchSize; queue = queue[1:] {
		for i := range queue[0].Imports {
			imp := &queue[0].Imports[i]
			if _, seen := reachedFrom[imp.Target]; !seen && isFollowed(imp) && (last.Cycle != first.Cycle || first.Cycle == 0 || imp.Target.Cycle == first.Cycle) {
				reachedFrom[imp.Target] = queue[0]
				queue = append(queue, imp.Target)
			}
		}
	}
	path := []string{first.Path}
	for m := last; m != first; m = reachedFrom[m] {
		if m == nil || len(path) > maxCycleMessageLength {
			path = append(path, "…")
			break
		}
		path = append(path, m.Path)
	}
	path = append(path, first.Path)
	slices.Reverse(path)
	return strings.Join(path, " → ")
}
