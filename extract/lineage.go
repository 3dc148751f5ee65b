package extract

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/tsad-dl/tsad-dl/extract/internal/fold"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

type (
	// A Lineage is a graph from values to what they were computed from. It grows with each call of AddValue.
	Lineage = fold.Lineage
	// A LineageNode is one step of a Lineage.
	LineageNode = fold.LineageNode
	// An Aspect is how much of a value a lineage covers.
	Aspect = fold.Aspect
)

// Contents is a value with all its members, and Identity only a primitive, or which object it is.
const (
	Contents = fold.Contents
	Identity = fold.Identity
)

// NewLineage returns an empty lineage for the exports of the files at paths. Without Options.Trace it
// folds those files and their imports again, in a new engine under ctx. runs gives the final verdicts.
func (p *Project) NewLineage(ctx context.Context, paths []string, runs func(path string) bool) (*Lineage, error) {
	build, err := p.getTracedBuild(ctx, paths)
	if err != nil {
		return nil, err
	}
	return build.NewLineage(func(m *source.Module) bool { return p.Graph.Find(m.Path) == m && runs(m.Path) }), nil
}

// getTracedBuild returns a fold that has a trace of at least the files at paths.
func (p *Project) getTracedBuild(ctx context.Context, paths []string) (*fold.Build, error) {
	options := p.loader.options
	if options.Trace {
		return p.build, nil
	}
	options.Trace, options.Console = true, nil
	l, err := newLoader(ctx, p.loader.files.fsys, p.Graph, p.loader.host, options)
	if err != nil {
		return nil, err
	}
	return fold.FoldModules(ctx, selectImported(p.Graph, paths), l.getFoldOptions())
}

// selectImported returns graph with only the files at paths, and all that they import, in its LoadOrder.
func selectImported(graph *source.Graph, paths []string) *source.Graph {
	isSelected := make([]bool, len(graph.Modules))
	var stack []*source.Module
	for _, path := range paths {
		stack = append(stack, graph.Find(path))
	}
	for len(stack) > 0 {
		m := stack[len(stack)-1]
		if stack = stack[:len(stack)-1]; m != nil && !isSelected[m.Index] {
			isSelected[m.Index] = true
			for _, imp := range m.Imports {
				stack = append(stack, imp.Target)
			}
		}
	}
	selected := *graph
	selected.LoadOrder = slices.DeleteFunc(slices.Clone(graph.LoadOrder), func(m *source.Module) bool { return !isSelected[m.Index] })
	return &selected
}

// newLineageRelations returns the rows of lineageRoot, lineageNode and lineageEdge, by name.
func (v *Values) newLineageRelations(ctx context.Context, db *facts.Database, runs func(path string) bool) (map[string]*facts.Relation, error) {
	var paths []string
	for _, r := range v.roots {
		paths = append(paths, r.module.Path)
	}
	lineage, err := v.project.NewLineage(ctx, paths, runs)
	if err != nil {
		return nil, err
	}
	roots, nodes, edges := facts.NewRelation("lineageRoot", 4), facts.NewRelation("lineageNode", 6), facts.NewRelation("lineageEdge", 2)
	var keys []string
	var addErr error
	err = v.walkPaths(ctx, roots.Name(), func(r root, path []any, id valueID) {
		aspect := fold.Contents
		if len(v.nodes[id].parts) > 0 && !isUncomputed(v.nodes[id].value) { // its parts have rows of their own
			aspect = fold.Keys
		}
		keys = appendKeys(keys[:0], path)
		var node int
		if node, addErr = lineage.AddValue(r.module, r.name, keys, aspect); node != fold.NoNode {
			roots.Add(db.Symbol(r.module.Path), db.Symbol(r.name), db.Symbol(engine.FormatPath(path)), db.Int(node))
		}
	})
	if err != nil || addErr != nil {
		return nil, cmp.Or(err, addErr)
	}
	nodes.Grow(len(lineage.Nodes))
	edges.Grow(len(lineage.Nodes))
	for i := range lineage.Nodes {
		node := &lineage.Nodes[i]
		at := diagnostic.Position{}
		if node.Kind != fold.ParameterStep {
			at = node.Locate().Position
		}
		nodes.Add(db.Int(i), db.Symbol(string(node.Kind)), db.Symbol(at.File), db.Int(at.Line), db.Int(at.Column), db.Symbol(node.Name))
		for _, input := range node.Inputs {
			edges.Add(db.Int(i), db.Int(input))
		}
	}
	return map[string]*facts.Relation{roots.Name(): roots, nodes.Name(): nodes, edges.Name(): edges}, ctx.Err()
}

func isUncomputed(value js.Value) bool {
	envelope, isEnvelope := value.(*js.Envelope)
	return isEnvelope && envelope.Uncomputed != ""
}

func appendKeys(keys []string, path []any) []string {
	for _, step := range path {
		key, isKey := step.(string)
		if !isKey {
			key = strconv.Itoa(step.(int))
		}
		keys = append(keys, key)
	}
	return keys
}
