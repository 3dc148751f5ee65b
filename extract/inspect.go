package extract

import (
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// GetConstValue returns the tentative value of a top-level const of m, or nil if the fold gave it none.
func (p *Project) GetConstValue(m *source.Module, binding syntax.Binding) js.Value {
	value := p.build.Value(m, binding)
	if value == nil {
		return nil
	}
	if contents := js.Summarize(value).Contents; contents.Has(js.KindUnknown) || contents.Has(js.KindPending) {
		return nil
	}
	return value
}

// ListEdgeTargets returns the files G of uses(m, G), and those of captures(m, G) or leaks(m, G).
func (p *Project) ListEdgeTargets(m *source.Module) (used, held map[*source.Module]bool) {
	collect := func(edges []edge) map[*source.Module]bool {
		targets := map[*source.Module]bool{}
		for _, e := range edges {
			targets[e.to] = true
		}
		return targets
	}
	return collect(p.appendUses(nil, m)), collect(p.appendLeaks(p.appendCaptures(nil, m), m))
}
