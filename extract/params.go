package extract

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// CheckParams returns an error for a build parameter that was supplied, and that nothing declares or can read.
func (p *Project) CheckParams() error {
	bound := p.loader.host
	hasCode := func(p *host.Package) bool { return p.Module != "" }
	if len(bound.params.Supplied.Properties()) == 0 || bound.DeclaresParams() || slices.ContainsFunc(bound.Packages(), hasCode) {
		return nil
	}
	names := map[string]bool{}
	for _, m := range p.Graph.Modules {
		if !collectParamNames(m, bound.IsParams, names) {
			return nil
		}
	}
	for _, supplied := range bound.params.Supplied.Properties() {
		if names[supplied.Key] {
			continue
		}
		hint := "no file reads any"
		if len(names) > 0 {
			hint = "the files read: " + strings.Join(slices.Sorted(maps.Keys(names)), ", ")
		}
		return fmt.Errorf("nothing declares or reads the build parameter %q; %s", supplied.Key, hint)
	}
	return nil
}

// collectParamNames adds the parameters that m reads by name. It reports whether m can read no other.
func collectParamNames(m *source.Module, isParams func(specifier string) bool, names map[string]bool) bool {
	for _, imp := range m.Imports {
		if !isParams(imp.Specifier) {
			continue
		}
		if imp.Node().Kind() != syntax.Import {
			return false
		}
		index := syntax.NewTreeIndex(m.Tree)
		for specifier := range imp.Literal().Next().SelfAndSiblings() {
			imported, local := specifier.TwoChildren()
			binding, _ := local.Binding()
			for reference := range index.References(binding) {
				if specifier.Has(syntax.Star) || imported.Text() != "params" || !collectKeys(index, reference, names) {
					return false
				}
			}
		}
	}
	return m.Tree != nil || m.IsJSON()
}

// collectKeys adds the keys that are read from the expression object. It reports whether object has no other use.
func collectKeys(index *syntax.TreeIndex, object syntax.Node, names map[string]bool) bool {
	addKey := func(key syntax.Node) bool {
		name, isLiteral := key.Key()
		names[name] = true
		return isLiteral && name != "hasOwnProperty"
	}
	switch parent := index.Parent(object); {
	case parent.Kind() == syntax.Wrapped:
		return collectKeys(index, parent, names)
	case parent.Kind() == syntax.Declarator && parent.First().Kind() == syntax.ObjectPattern:
		return !slices.ContainsFunc(slices.Collect(parent.First().Children()), func(property syntax.Node) bool { return !addKey(property.First()) })
	default:
		return syntax.IsAccess(parent) && parent.First() == object && addKey(object.Next())
	}
}

// ParseParams reads the build parameters of Options.ParamsFile: a JSON object, which may have
// comments. Errors start with name and a position.
func ParseParams(name string, data []byte) (*js.Object, error) {
	root, err := jsonc.Parse(name, data)
	if err != nil {
		return nil, err
	}
	params, ok := root.Value().(*js.Object)
	if !ok {
		return nil, root.Errorf("build parameters must be one object, with a key for each")
	}
	return params, nil
}
