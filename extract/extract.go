package extract

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/internal/effects"
	"github.com/tsad-dl/tsad-dl/extract/internal/fold"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// Extract gives each file of the project in the directory dir of fsys its tentative verdict.
// Imports and configs may lie above dir. For a directory on disk, source.OpenDir gives fsys and dir.
//
// A file that cannot fold, or cannot even be parsed, is a verdict and not an error.
func Extract(ctx context.Context, fsys fs.FS, dir string, options Options) (*Project, error) {
	if err := options.applyDefaults(); err != nil {
		return nil, err
	}
	prefolder := fold.NewPrefolder(ctx, fold.Options{
		DataHost: options.Profile == DataHost, Isolated: options.Mode == Isolated,
		Engine: engine.New(ctx, engine.Options{Timeout: options.Timeout, OnUninterruptibleTimeout: options.OnUninterruptibleTimeout}),
	})
	onReady := prefolder.Fold
	if options.Trace || options.Mode == Executing { // a trace refers to trees, and running a module needs the graph
		onReady = nil
	}
	graph, config, err := loadProject(ctx, fsys, dir, &options, onReady)
	if err != nil {
		return nil, err
	}
	if onReady == nil || options.Host != nil {
		prefolder = nil
	}
	return extractGraph(ctx, fsys, graph, config, options, prefolder)
}

// Refold extracts the same source texts again, in a new engine, with or without the host's code.
func (p *Project) Refold(ctx context.Context, loadHost bool) (*Project, error) {
	options := p.loader.options
	options.LoadHost = loadHost
	return extractGraph(ctx, p.loader.files.fsys, p.Graph, p.config, options, nil)
}

// HasUnknownConfig reports whether a part of the host's config did not fold, which Options.RunConfig may supply.
func (p *Project) HasUnknownConfig() bool {
	return p.config.ProjectConfig != nil && p.config.Cause != ""
}

func extractGraph(ctx context.Context, fsys fs.FS, graph *source.Graph, config config, options Options, prefolder *fold.Prefolder) (_ *Project, err error) {
	p := &Project{Profile: options.Profile, Mode: options.Mode, Host: options.Host, Graph: graph, config: config}
	if p.loader, err = bindHost(ctx, fsys, graph, config, options); err != nil {
		return nil, err
	}
	if prefolder != nil {
		p.build, err = prefolder.Finish(graph, p.loader.getFoldOptions())
	} else {
		p.build, err = fold.FoldModules(ctx, graph, p.loader.getFoldOptions())
	}
	if err != nil {
		return nil, err
	}
	return p.finish(ctx)
}

// finish derives the tentative verdicts from the fold.
func (p *Project) finish(ctx context.Context) (*Project, error) {
	if p.loader.descriptionErr != nil {
		return nil, p.loader.descriptionErr
	}
	bound := p.loader.host
	p.effects = &effects.Analysis{Graph: p.Graph, Build: p.build, Host: bound.Host, Params: bound.params.Values}
	if err := p.computeTentativeVerdicts(ctx); err != nil {
		return nil, err
	}
	p.Counters = p.build.Counters
	p.Assumptions = slices.Concat(describeAssumptions(p.build.Assumed), p.loader.notes, p.config.notes, p.Graph.Notes)
	p.Inputs = slices.Concat(p.Graph.Configs, p.config.inputs, p.loader.listFilesRead())
	slices.Sort(p.Assumptions)
	slices.Sort(p.Inputs)
	p.Inputs = slices.Compact(p.Inputs)
	return p, nil
}

// describeAssumptions gives one sentence for each described package and each role that its exports were trusted to play.
func describeAssumptions(assumed map[fold.Assumption]bool) []string {
	names := map[fold.Assumption][]string{}
	for a := range maps.Keys(assumed) {
		group := fold.Assumption{Package: a.Package, Role: a.Role}
		names[group] = append(names[group], a.Name)
	}
	sentences := []string{}
	for group, exports := range names {
		slices.Sort(exports)
		sentences = append(sentences, fmt.Sprintf("%s was not loaded, and is trusted to export as %s: %s", group.Package, group.Role, strings.Join(exports, ", ")))
	}
	return sentences
}
