package fold

import (
	"context"
	"slices"
	"sync"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/parallel"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A Prefolder folds modules while their project is being loaded, in parallel, so that their trees can be released.
// Those modules reach no package, so their results hold for any Options that have no host's description.
type Prefolder struct {
	ctx        context.Context
	evaluators sync.Pool
	modules    []*module // by the Index during the load
}

// NewPrefolder returns a Prefolder. Of options it needs the profile, the mode and an engine for built-in methods.
func NewPrefolder(ctx context.Context, options Options) *Prefolder {
	return &Prefolder{ctx: ctx, evaluators: sync.Pool{New: func() any { return &moduleEvaluator{evaluator: newEvaluator(ctx, options, nil)} }}}
}

// Fold is source.Options.OnReady.
func (p *Prefolder) Fold(sources []*source.Module) (dataModules []*source.Module) {
	// A module that may evaluate another's const is charged for it, so such modules are folded in a fixed order.
	var serial, independent []*module
	for _, source := range sources {
		p.modules = growModules(p.modules, source.Index+1)
		m := p.modules[source.Index]
		m.Module = source
		if m.hasLazyConsts = slices.ContainsFunc(m.Imports, p.importsLazyConsts); m.hasLazyConsts {
			serial = append(serial, m)
		} else {
			independent = append(independent, m)
		}
	}
	_ = parallel.For(p.ctx, len(independent), func(i int) { p.foldModule(independent[i]) }) // the loader reports the context's error
	for _, m := range serial {
		p.foldModule(m)
	}
	return slices.DeleteFunc(sources, func(m *source.Module) bool { return !p.modules[m.Index].isData })
}

func (p *Prefolder) importsLazyConsts(imp source.Import) bool {
	return imp.Edge && p.modules[imp.Target.Index].hasLazyConsts
}

func (p *Prefolder) foldModule(m *module) {
	e := p.evaluators.Get().(*moduleEvaluator)
	defer p.evaluators.Put(e)
	e.modules = p.modules
	e.foldModule(m)
	e.linkImports(true)
	// Only a call enters another module.
	m.hasLazyConsts = containsKind(m.result.Exports, js.KindFunction) && (m.hasLazyConsts || !e.fillBindingStates())
}

// fillBindingStates fills in what a call of the current module's functions would fill in on first use.
// It reports false if such a call may still have to evaluate a const.
func (e *evaluator) fillBindingStates() bool {
	for i := range e.module.bindings {
		binding := e.module.Tree.BindingAt(i)
		switch {
		case !binding.TopLevel() || binding.Kind() == syntax.ImportBinding:
			continue
		case findFunctionNode(binding).Kind() != syntax.Absent:
			e.module.getFunction(binding)
		case isConst(binding) && e.module.bindings[i].status != evaluated:
			return false
		}
		e.comesFromCall(binding)
	}
	return true
}

// Finish is FoldModules for the graph that was loaded.
func (p *Prefolder) Finish(graph *source.Graph, options Options) (*Build, error) {
	return foldRemaining(p.ctx, graph, options, p.modules)
}
