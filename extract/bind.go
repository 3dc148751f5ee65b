package extract

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/internal/hosting"
	"github.com/tsad-dl/tsad-dl/extract/source"
)

// A boundHost is a host as the project's config, the installed packages and the build parameters make it.
type boundHost struct {
	*hosting.Host
	params hosting.BoundParams
}

// loadProject loads the files that the project's host discovers, and sets options.Host if it detects one.
// It calls onReady, which may be nil, only while no host is known.
func loadProject(ctx context.Context, fsys fs.FS, dir string, options *Options, onReady func([]*source.Module) []*source.Module) (*source.Graph, config, error) {
	dir = path.Clean(dir)
	if options.Host == nil {
		options.Host = hosting.DetectByConfig(fsys, dir)
	}
	sourceOptions := source.Options{
		Include: options.Include, Exclude: options.Exclude, AllowEmpty: options.AllowEmpty, Cache: options.SourceCache, IsPackage: hosting.IsBuiltinPackage,
	}
	if options.Host == nil {
		if sourceOptions.Cache == nil {
			sourceOptions.Cache = source.NewCache()
		}
		sourceOptions.OnReady = onReady
		graph, err := source.Load(ctx, fsys, dir, sourceOptions)
		if sourceOptions.OnReady = nil; err != nil {
			return nil, config{}, err
		}
		// Without a config, only the imports show the host, whose rules then discover the files again.
		if options.Host = hosting.DetectByImports(graph); options.Host == nil {
			c, err := readStandaloneConfig(ctx, fsys, graph.Dir)
			return graph, c, err
		}
	} else {
		sourceOptions.IsPackage = options.Host.Claims
	}
	c, err := readConfig(ctx, fsys, dir, *options)
	if err != nil {
		return nil, c, err
	}
	if sourceOptions.Filter, err = hosting.NewFilter(options.Host, fsys, dir, c.ProjectConfig); err != nil {
		return nil, c, err
	}
	graph, err := source.Load(ctx, fsys, dir, sourceOptions)
	return graph, c, err
}

// bindHost returns the loader of a graph, with its host activated and its parameters bound.
func bindHost(ctx context.Context, fsys fs.FS, graph *source.Graph, c config, options Options) (_ *loader, err error) {
	bound := &boundHost{}
	if options.Host != nil || c.standalone != nil {
		d := cmp.Or(options.Host, host.Standalone)
		if bound.Host, err = hosting.Activate(d, c.ProjectConfig, graph, options.Mode == Isolated); err != nil {
			return nil, fmt.Errorf("%s: %w", c.Name, err)
		}
	}
	if c.standalone != nil {
		if err := bound.DeclareParams(c.standalone); err != nil {
			return nil, fmt.Errorf("%s: %w", c.standalone.Name, err)
		}
	}
	if bound.params, err = bound.BindParams(options.Params, options.ParamsFile, options.Env, options.IgnoreUndeclaredParams); err != nil {
		return nil, err
	}
	l, err := newLoader(ctx, fsys, graph, bound, options)
	if err != nil {
		return nil, err
	}
	return l, l.refreshDescription(ctx)
}
