package source

import (
	"maps"
	"math"
	"slices"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// starExports are a module's `export *` statements.
type starExports struct {
	imports []*Import
	// starExportIndex replaces the search for each name in a barrel that is asked for many. It is made once the
	// searches have cost as much as it does, so neither can dominate.
	starExportIndex *starExportIndex
	cost, budget    int
}

func (imp *Import) isStar() bool { return imp.kind == syntax.ExportAll && !imp.Erased }

func (m *Module) getStarExports() *starExports {
	if m.starExports == nil {
		m.starExports = &starExports{}
		for i := range m.Imports {
			if imp := &m.Imports[i]; imp.isStar() {
				m.starExports.imports = append(m.starExports.imports, imp)
			}
		}
	}
	return m.starExports
}

// A starExportIndex lists the names of a module and of all that it reaches through `export *`.
type starExportIndex struct {
	// exporters holds the module that exports each name, or nil if several do.
	exporters map[string]*Module
	// unknown stands for any name of an `export *` whose target is opaque.
	unknown Origin
}

// newStarExportIndex returns nil if it would take more steps than budget.
func newStarExportIndex(m *Module, budget int) *starExportIndex {
	s := &starExportIndex{exporters: map[string]*Module{}}
	seen := map[*Module]bool{m: true}
	for pending := []*Module{m}; len(pending) > 0; pending = pending[1:] {
		at := pending[0]
		if budget -= len(at.Exports) + len(at.Imports); budget < 0 {
			return nil
		}
		for _, export := range at.Exports {
			if _, again := s.exporters[export.Name]; again {
				s.exporters[export.Name] = nil
			} else if at == m || export.Name != "default" {
				s.exporters[export.Name] = at
			}
		}
		for _, imp := range at.getStarExports().imports {
			if target := at.findLinkTarget(imp); target == nil {
				s.unknown = mergeOrigins(s.unknown, Origin{Kind: Foreign, Module: at, Export: -1, Import: imp})
			} else if !seen[target] {
				seen[target], pending = true, append(pending, target)
			}
		}
	}
	return s
}

// A starSearch gathers every origin that a name can reach.
type starSearch struct {
	seen    map[exportReference]bool
	pending []exportReference
	result  Origin
}

func searchStars(start exportReference) Origin {
	s, isDeferred := starSearch{seen: map[exportReference]bool{}}, false
	for s.enqueue(start); len(s.pending) > 0 && s.result.Kind != Ambiguous; {
		at := s.pending[len(s.pending)-1]
		s.pending, isDeferred = s.pending[:len(s.pending)-1], isDeferred || at.module.isOnDemand
		if known, ok := at.module.origins[at.name]; ok {
			s.result = mergeOrigins(s.result, known)
		} else if export := at.module.FindExport(at.name); export >= 0 {
			origin, next := at.module.resolveOwnExport(export)
			s.result = mergeOrigins(s.result, origin)
			s.enqueue(next)
		} else if at.name != "default" {
			s.followStars(at)
		}
	}
	if stars := start.module.getStarExports(); stars.starExportIndex == nil {
		if stars.cost += len(s.seen); stars.cost > 2*stars.budget+maxLinearSearchCount {
			stars.budget = stars.cost
			stars.starExportIndex = newStarExportIndex(start.module, stars.budget)
		}
	}
	s.result.isDeferred = s.result.isDeferred || isDeferred
	return s.result
}

func (s *starSearch) enqueue(next exportReference) {
	if next.module != nil && !s.seen[next] {
		s.seen[next], s.pending = true, append(s.pending, next)
	}
}

func (s *starSearch) followStars(at exportReference) {
	stars := at.module.getStarExports()
	if starExportIndex := stars.starExportIndex; starExportIndex != nil {
		if exporter, found := starExportIndex.exporters[at.name]; exporter != nil {
			s.enqueue(exportReference{exporter, at.name})
			return
		} else if !found {
			s.addOpaqueOrigin(starExportIndex.unknown, at.name)
			return
		}
	}
	for _, imp := range stars.imports {
		if target := at.module.findLinkTarget(imp); target == nil {
			s.addOpaqueOrigin(Origin{Kind: Foreign, Module: at.module, Export: -1, Import: imp}, at.name)
		} else {
			s.enqueue(exportReference{target, at.name})
		}
	}
}

func (s *starSearch) addOpaqueOrigin(unknown Origin, name string) {
	if unknown.Kind == Foreign {
		unknown.Name = name
		s.result = mergeOrigins(s.result, unknown)
	}
}

// mergeOrigins returns the origin of a name that has both a and b.
func mergeOrigins(a, b Origin) Origin {
	switch {
	case a.Kind == NotFound || b.Kind == Ambiguous:
		return b
	case b.Kind == NotFound || a.Kind == Ambiguous || b.Export < 0:
		return a
	case a.Export < 0:
		return b
	case a.Kind == Foreign && b.Kind == Foreign: // they may well be one thing
		return a
	case a.Module == b.Module:
		first, isBound := a.Module.findExportedBinding(a.Export)
		if second, _ := b.Module.findExportedBinding(b.Export); a.Export == b.Export || isBound && first == second {
			return a
		}
	}
	return Origin{Kind: Ambiguous}
}

// ExportNames returns the keys of the module's namespace, in its order, with those that `export *`
// gives. They are not complete if the module, or one that it takes all names from, is a package,
// JSON, CommonJS or a file that does not load.
func (m *Module) ExportNames() (names []string, complete bool) {
	m.linkLock.Lock()
	defer m.linkLock.Unlock()
	s := newStarExportIndex(m, math.MaxInt)
	maps.DeleteFunc(s.exporters, func(name string, exporter *Module) bool { return exporter == nil && m.resolve(name).Kind == Ambiguous })
	return slices.SortedFunc(maps.Keys(s.exporters), js.CompareStrings), !m.isOpaque() && s.unknown.Kind == NotFound
}
