package extract

import (
	"cmp"
	"context"
	"io/fs"
	"path"

	"github.com/tsad-dl/tsad-dl/extract/internal/fold"
	"github.com/tsad-dl/tsad-dl/extract/internal/hosting"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
)

// An Evaluation is the judgment of one export's initializer.
type Evaluation struct {
	Name string
	// Accepted is the answer of the shape classifier.
	Accepted bool
	// Value is what J1 gives. If it is nil, Reason says why.
	Value  js.Value
	Reason *diagnostic.Diagnostic
}

// Eval judges the initializer of each export of the file at a path of fsys, in source order.
// Imports are bound but never loaded, and there is no statement gate and no revival.
func Eval(ctx context.Context, fsys fs.FS, name string, options Options) ([]Evaluation, error) {
	if err := options.applyDefaults(); err != nil {
		return nil, err
	}
	m, err := source.ReadFile(fsys, name)
	if err != nil {
		return nil, err
	}
	if m.Path = path.Base(name); m.Tree == nil {
		return nil, newLoadError(m.Path, m)
	}
	graph, err := source.NewSingleFileGraph(fsys, path.Dir(name), m)
	if err != nil {
		return nil, err
	}
	if options.Host == nil {
		options.Host = cmp.Or(hosting.DetectByConfig(fsys, graph.Dir), hosting.DetectByImports(graph))
	}
	config, err := readConfig(ctx, fsys, graph.Dir, options)
	if err != nil {
		return nil, err
	}
	l, err := bindHost(ctx, fsys, graph, config, options)
	if err != nil {
		return nil, err
	}
	results, err := fold.EvaluateExports(ctx, m, l.getFoldOptions())
	if err != nil {
		return nil, err
	}
	evaluations := make([]Evaluation, len(results))
	for i, j := range results {
		evaluations[i] = Evaluation{Name: j.Name, Accepted: j.Accepted, Value: j.Value}
		if j.Failure != nil {
			reason := toBlocker(m, j.Failure)
			evaluations[i].Reason = &reason
		}
	}
	return evaluations, nil
}
