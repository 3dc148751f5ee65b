package source

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/facts/scc"
)

// computeLoadOrder orders the modules as their bodies run: depth first, each after what it loads. It
// returns the value of Module.Cycle for each, by index.
func (g *Graph) computeLoadOrder() (cycles []int) {
	byPath := g.Modules
	// The search starts only from discovered modules, as long as there are any.
	modules, positions := make([]*Module, 0, len(byPath)), make([]int, len(byPath))
	for _, isDiscovered := range [...]bool{true, false} {
		for _, m := range byPath {
			if m.Discovered == isDiscovered {
				positions[m.Index], modules = len(modules), append(modules, m)
			}
		}
	}
	getLoaded := func(index int) []int {
		targets := make([]int, 0, len(modules[index].Imports))
		for i := range modules[index].Imports {
			if imp := &modules[index].Imports[i]; imp.Target != nil && imp.Loads() {
				targets = append(targets, positions[imp.Target.Index])
			}
		}
		return targets
	}
	components, postorder := scc.Find(len(modules), getLoaded)
	cycles, cycleCount := make([]int, len(modules)), 0
	for _, component := range components {
		if m := modules[component[0]]; len(component) > 1 || slices.ContainsFunc(m.Imports, func(imp Import) bool { return imp.Target == m && imp.Loads() }) {
			cycleCount++
			for _, index := range component {
				cycles[modules[index].Index] = cycleCount
			}
		}
	}
	g.LoadOrder, g.loadPositions = make([]*Module, len(modules)), make([]int, len(modules))
	for i, index := range postorder {
		g.LoadOrder[i], g.loadPositions[modules[index].Index] = modules[index], i
	}
	return cycles
}
