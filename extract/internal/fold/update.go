package fold

import (
	"context"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/source"
)

// A contribution is what folding one module has added to the state of the whole Build.
type contribution struct {
	counters    Counters
	assumptions []Assumption
	// evaluatesSharedConst says that the module was the first to read a const of another module.
	// Later readers got that value without evaluating it.
	evaluatesSharedConst bool
}

func (c Counters) add(other Counters, sign int) Counters {
	return Counters{c.Invocations + sign*other.Invocations, c.ProjectInvocations + sign*other.ProjectInvocations, c.Interpretations + sign*other.Interpretations}
}

func (s *state) recordAssumption(a Assumption) {
	if s.Assumed[a] = true; !slices.Contains(s.currentModule.assumptions, a) {
		s.currentModule.assumptions = append(s.currentModule.assumptions, a)
	}
}

// minRefoldLimit keeps a small project from being folded anew every few edits.
const minRefoldLimit = 1000

// Update returns the Build of graph, which comes from source.Graph.Update on the graph of b. It
// folds only the modules that the two do not share, and leaves b valid. It returns nil if every
// module has to be folded.
func (b *Build) Update(ctx context.Context, graph *source.Graph) (*Build, error) {
	e := b.evaluator
	// The evaluator's tables keep replaced values alive, which bounds how long it may serve.
	if e.Build != b || e.Executing || len(e.bridge.timeouts) > 0 || b.refoldCount > max(len(b.modules), minRefoldLimit) {
		return nil, nil
	}
	next := &Build{Assumed: map[Assumption]bool{}, modules: slices.Clone(b.modules), trace: b.trace, refoldCount: b.refoldCount}
	cyclic := findCyclicImports(graph.Modules)
	var changed []*module
	for i, m := range b.modules {
		switch {
		case m.Module != graph.Modules[i] && m.evaluatesSharedConst:
			return nil, nil
		case m.Module != graph.Modules[i]:
			next.modules[i] = &module{Module: graph.Modules[i]}
			changed = append(changed, next.modules[i])
			continue
		}
		next.Counters = next.add(m.counters, 1)
		for _, assumption := range m.assumptions {
			next.Assumed[assumption] = true
		}
		for j := 0; len(cyclic)+len(e.cyclic) > 0 && j < len(m.Imports); j++ {
			if imp := &m.Imports[j]; cyclic[imp] != e.cyclic[imp] { // the cycle is entered elsewhere
				return nil, nil
			}
		}
	}
	next.refoldCount += len(changed)
	e.ctx, e.Build, e.cyclic = ctx, next, cyclic
	clear(e.invoked)
	if _, err := e.foldChangedModules(graph); err != nil {
		return nil, err
	}
	if len(e.bridge.timeouts) > 0 || slices.ContainsFunc(changed, func(m *module) bool { return m.evaluatesSharedConst }) {
		return nil, nil
	}
	return next, nil
}
