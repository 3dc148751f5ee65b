package extract

import (
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/tsad-dl/tsad-dl/extract/internal/fold"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
)

// GetParams returns the value of `params`, or nil if not even the names are known.
func (p *Project) GetParams() *js.Object { return p.loader.host.params.Values }

// A ParamDomain is a build parameter that has finitely many values.
type ParamDomain struct {
	Name   string
	Values []js.Value
}

// ListParamDomains returns the parameters that have finitely many values, if any file imports the parameters.
// An optional one that is unset has the value undefined too.
func (p *Project) ListParamDomains() (domains []ParamDomain) {
	bound := p.loader.host
	if slices.ContainsFunc(p.Graph.Modules, func(m *source.Module) bool {
		return slices.ContainsFunc(m.Imports, func(imp source.Import) bool { return !imp.Erased && bound.IsParams(imp.Specifier) })
	}) {
		for _, domain := range bound.ListParamDomains(bound.params) {
			domains = append(domains, ParamDomain{domain.Key, domain.Value.(*js.Array).Items()})
		}
	}
	return domains
}

// An Event is a step of a fold that bears on verdicts, or on which other such steps happen.
type Event struct {
	// Kind is "failure", "read", "hold", "branch" or "skip".
	Kind string
	// Unit and Target are the path of a file, or a name for one of its top-level consts.
	Unit, Target string
	// Causes are the nodes of the lineage that decide whether the event happens.
	Causes []int
}

// Rebind extracts the same source texts again with params over those of p, and returns the events of that fold too.
func (p *Project) Rebind(ctx context.Context, params map[string]string) (*Project, *Lineage, []Event, error) {
	options := p.loader.options
	options.Trace, options.recordsEvents, options.Console = true, true, nil
	options.Params = maps.Collect(maps.All(options.Params))
	maps.Copy(options.Params, params)
	rebound, err := extractGraph(ctx, p.loader.files.fsys, p.Graph, p.config, options, nil)
	if err != nil {
		return nil, nil, nil, err
	}
	lineage := rebound.build.NewLineage(func(*source.Module) bool { return true })
	recorded, err := lineage.ListEvents()
	events := make([]Event, len(recorded))
	for i, event := range recorded {
		events[i] = Event{string(event.Kind), formatUnit(event.Unit), formatUnit(event.Target), event.Causes}
	}
	return rebound, lineage, events, err
}

func formatUnit(unit fold.Unit) string {
	switch {
	case unit.Module == nil:
		return ""
	case unit.Offset < 0:
		return unit.Module.Path
	}
	return unit.Module.Path + "\x00" + strconv.Itoa(unit.Offset)
}
