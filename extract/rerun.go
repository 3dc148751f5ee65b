package extract

import (
	"context"
	"maps"
	"slices"
	"sync"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// allowRerun lets Rerun start from e, unless the run may have depended on anything but the project's static imports.
func (e *Execution) allowRerun(runs func(path string) bool) {
	p := e.Project
	if options := &p.loader.options; options.foldsInEngine() || options.Allow != (engine.Allow{}) || !p.loader.engine.IsSelfContained() {
		return
	}
	for _, f := range p.Files {
		e.runsByIndex = append(e.runsByIndex, runs(f.Path))
	}
	analysis, verdicts := p.effects, e.runsByIndex
	e.findSharedState = sync.OnceValue(func() map[int]bool {
		return findSharedState(analysis, slices.DeleteFunc(slices.Clone(analysis.Graph.Modules), func(m *source.Module) bool { return !verdicts[m.Index] }))
	})
}

// Rerun returns the execution of p, which Update has derived from the project of e, given its final
// verdicts by index. It runs only the edited files, their importers and what those import, so the exports
// may share fewer objects than those of Run. It returns nil if all files have to run, and so for any failure.
func (e *Execution) Rerun(ctx context.Context, p *Project, runs []bool) *Execution {
	if e == nil || e.runsByIndex == nil || p.Host != nil || !slices.Equal(runs, e.runsByIndex) {
		return nil
	}
	var changed, changedRunning []*source.Module
	for i, m := range p.Graph.Modules {
		if old := e.Project.Graph.Modules[i]; m != old {
			if m.Path != old.Path || !m.HasSameLoads(old) {
				return nil
			}
			if changed = append(changed, m); runs[i] {
				changedRunning = append(changedRunning, m)
			}
		}
	}
	if len(changed) == len(p.Graph.Modules) {
		return nil
	}
	var ran map[string]*js.Object
	if len(changedRunning) > 0 {
		if ran = p.runIndependently(ctx, changedRunning, e.findSharedState()); ran == nil {
			return nil
		}
	}
	next := &Execution{p, maps.Clone(e.Exports), runs, e.findSharedState}
	for _, m := range changed {
		if next.Exports[m.Path] = p.Files[m.Index].Exports; runs[m.Index] {
			next.Exports[m.Path] = ran[m.Path]
		}
	}
	return next
}

// runIndependently runs the modules and what they import in a new engine. It returns nil if one of
// those shares state with another module, or did so in the earlier run.
func (p *Project) runIndependently(ctx context.Context, modules []*source.Module, sharedEarlier map[int]bool) map[string]*js.Object {
	isIncluded := map[string]bool{}
	for _, m := range modules {
		isIncluded[m.Path] = true
	}
	for i := 0; i < len(modules); i++ {
		// The order within a cycle depends on where it is entered.
		if sharedEarlier == nil || sharedEarlier[modules[i].Index] || modules[i].Cycle != 0 {
			return nil
		}
		for _, imp := range modules[i].Imports {
			if imp.Target != nil && !imp.Erased && !isIncluded[imp.Target.Path] {
				isIncluded[imp.Target.Path], modules = true, append(modules, imp.Target)
			}
		}
	}
	slices.SortFunc(modules, func(a, b *source.Module) int { return a.Index - b.Index })
	shared := findSharedState(p.effects, modules)
	prepared, err := p.prepareEngine(ctx)
	if err != nil || shared == nil || slices.Contains(slices.Collect(maps.Values(shared)), true) {
		return nil
	}
	exports, err := prepared.runEntryFiles(p.ListEntryFiles(func(path string) bool { return isIncluded[path] }))
	if err != nil || !prepared.loader.engine.IsSelfContained() {
		return nil
	}
	return exports
}
