package project

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries/internal/closure"
	"github.com/tsad-dl/tsad-dl/queries/project/internal/bindings"
)

// ErrTooManyBindings is the cause of the error for a project that needs more bindings than the limit.
var ErrTooManyBindings = errors.New("too many bindings")

// A ParamVerdict says when a file runs.
type ParamVerdict struct {
	File string
	// RunsWith has the minimal bindings under which the file runs, whatever the other parameters are.
	// It has one empty object if the file always runs. null stands for an optional parameter that is unset.
	RunsWith []*js.Object
	// Parameters are those that RunsWith mentions.
	Parameters []string
	// Diagnostics say why the file runs under one of those bindings, as [Explainer.Diagnostics] does.
	Diagnostics []diagnostic.Diagnostic
}

// A paramSearch solves one project under several bindings.
type paramSearch struct {
	base    *Snapshot
	domains []extract.ParamDomain
	indexes map[string]int // of domains, by name
	limit   int

	solved []bindings.Binding
	// runs has the verdicts under each of solved, and diagnostics the first reason for each file to run.
	runs        [][]bool
	diagnostics map[string][]diagnostic.Diagnostic
	observed    *observations
}

// SolveAllParams returns, sorted, the files that run under some values of the Parameters that are not
// fixed, and the number of bindings that it solved. Past maxBindings the error is [ErrTooManyBindings].
//
// It does not solve their product. The lineage of each fold shows which parameters decide a branch
// together, and queries/internal/closure/parameters.dl which may decide a verdict. It solves the combinations within
// each such set, and those of independent sets in the same bindings.
func (s *Snapshot) SolveAllParams(ctx context.Context, maxBindings int, fixed ...string) (running []ParamVerdict, bindingCount int, err error) {
	search := &paramSearch{base: s, indexes: map[string]int{}, limit: maxBindings, diagnostics: map[string][]diagnostic.Diagnostic{}}
	var space bindings.Space
	for _, domain := range s.extracted.ListParamDomains() {
		if !slices.Contains(fixed, domain.Name) {
			current, _ := s.extracted.GetParams().Get(domain.Name)
			search.indexes[domain.Name], search.domains = len(search.domains), append(search.domains, domain)
			space.Sizes, space.Defaults = append(space.Sizes, len(domain.Values)), append(space.Defaults, max(slices.Index(domain.Values, current), 0))
		}
	}
	search.observed = newObservations(search.indexes)
	// A file whose verdicts contradict the rules depends on these parameters too.
	addedParams := make([]bindings.Set, s.FileCount)
	for pending := []bindings.Binding{space.Defaults}; ; {
		for _, binding := range pending {
			if err := search.solveBinding(ctx, binding); err != nil {
				return nil, 0, err
			}
		}
		fileParams, sets, err := search.listSets(ctx, addedParams)
		if err != nil {
			return nil, 0, err
		}
		var largest bindings.Set
		if pending, largest = space.Cover(sets, search.solved, search.limit); largest != nil {
			return nil, 0, search.newLimitError(largest)
		}
		if len(pending) > 0 {
			continue
		}
		if running, isConsistent := search.minimizeBindings(space, fileParams, addedParams); isConsistent {
			return running, len(search.solved), nil
		}
	}
}

func (p *paramSearch) newLimitError(set bindings.Set) error {
	var names []string
	for _, index := range set {
		names = append(names, p.domains[index].Name)
	}
	return fmt.Errorf("%w: the limit is %d, and a verdict may depend on every combination of %s", ErrTooManyBindings, p.limit, strings.Join(names, ", "))
}

func (p *paramSearch) solveBinding(ctx context.Context, binding bindings.Binding) error {
	params := map[string]string{}
	for i, domain := range p.domains {
		if value := domain.Values[binding[i]]; value != js.Undefined {
			text, _ := js.ToString(value) // only an object can fail
			params[domain.Name] = string(text)
		}
	}
	s, err := p.observeBinding(ctx, params)
	if err != nil {
		return err
	}
	p.solved, p.runs = append(p.solved, binding), append(p.runs, s.runs)
	var explainer *Explainer
	for _, path := range s.Running() {
		if p.diagnostics[path] != nil {
			continue
		}
		if explainer == nil {
			if explainer, err = s.Explain(ctx); err != nil {
				return err
			}
		}
		p.diagnostics[path] = explainer.Diagnostics(path)
	}
	return nil
}

func (p *paramSearch) observeBinding(ctx context.Context, params map[string]string) (*Snapshot, error) {
	if len(p.domains) == 0 {
		return p.base, nil
	}
	defer p.base.lock(ctx)()
	extracted, lineage, events, err := p.base.extracted.Rebind(&p.base.engineContext, params)
	if err != nil {
		return nil, err
	}
	s, err := p.base.solve(ctx, extracted)
	if err != nil {
		return nil, err
	}
	return s, p.observed.addBinding(ctx, s, lineage, events)
}

// listSets returns the parameters that may decide the verdict of each file, by its index, and all
// sets whose combinations have to be solved.
func (p *paramSearch) listSets(ctx context.Context, addedParams []bindings.Set) (fileParams, sets []bindings.Set, err error) {
	ofVerdict, ofFold, err := closure.FindDecidingParameters(ctx, p.observed.getFacts())
	extendSet := func(set bindings.Set, names []string) bindings.Set {
		set = slices.Clone(set)
		for _, name := range names {
			set = append(set, p.indexes[name])
		}
		return bindings.NewSet(set)
	}
	for i, file := range p.base.extracted.Files {
		fileParams = append(fileParams, extendSet(addedParams[i], ofVerdict[file.Path]))
		sets = append(sets, extendSet(nil, ofFold[file.Path]))
	}
	for key, set := range p.observed.branchSets {
		sets = append(sets, extendSet(set, ofFold[key.skippingFile]))
	}
	return fileParams, append(sets, fileParams...), err
}

// minimizeBindings reports false if it has to extend addedParams.
func (p *paramSearch) minimizeBindings(space bindings.Space, fileParams, addedParams []bindings.Set) (running []ParamVerdict, isConsistent bool) {
	isConsistent = true
	outcomes, minimalByTable := make([]bool, len(p.solved)), map[string][]bindings.Binding{}
	for i, file := range p.base.extracted.Files {
		for j := range outcomes {
			outcomes[j] = p.runs[j][i]
		}
		if !slices.Contains(outcomes, true) {
			continue
		}
		table := fmt.Sprint(fileParams[i], outcomes)
		if minimalByTable[table] == nil {
			var missing bindings.Set
			if minimalByTable[table], missing = space.Minimize(fileParams[i], p.solved, outcomes); missing != nil {
				addedParams[i], isConsistent = append(addedParams[i], missing...), false
			}
		}
		verdict := ParamVerdict{File: file.Path, Diagnostics: p.diagnostics[file.Path]}
		for _, binding := range minimalByTable[table] {
			var properties []js.Property
			for index, value := range binding {
				if value != bindings.Any {
					property := js.Property{Key: p.domains[index].Name, Value: p.domains[index].Values[value]}
					if property.Value == js.Undefined {
						property.Value = js.Null
					}
					properties = append(properties, property)
					verdict.Parameters = append(verdict.Parameters, p.domains[index].Name)
				}
			}
			verdict.RunsWith = append(verdict.RunsWith, js.NewObject(properties))
		}
		verdict.Parameters = slices.Compact(slices.Sorted(slices.Values(verdict.Parameters)))
		running = append(running, verdict)
	}
	return running, isConsistent
}
