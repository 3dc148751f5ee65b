package extract

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/source"
)

// A change computes which modules a set of changed paths touches directly. All its paths are those of
// the file system.
type change struct {
	*Project
	// paths holds the changed files and directories, and the directories that changed configs govern.
	paths map[string]bool
	// affectsAllFiles says that a config of the whole build has changed, and affectsAllPackages that any package may have.
	affectsAllFiles, affectsAllPackages bool
	// dynamicLoaders holds the modules that may load a file that none of their imports names.
	dynamicLoaders map[*source.Module]bool
}

func (p *Project) newChange(paths []string) *change {
	c := &change{Project: p, paths: map[string]bool{}, dynamicLoaders: map[*source.Module]bool{}}
	for _, m := range p.Graph.Modules {
		if loadsDynamically(m) {
			c.dynamicLoaders[m] = true
		}
	}
	hostConfigs := p.listHostConfigNames()
	for _, name := range paths {
		c.addPath(c.toFSPath(name), hostConfigs)
	}
	isChangedInput := func(name string) bool { return c.hasChanged(c.toFSPath(name)) }
	c.affectsAllFiles = c.affectsAllFiles || c.hasChanged(p.Graph.Dir) || slices.ContainsFunc(p.Graph.Configs, isChangedInput)
	c.affectsAllPackages = c.affectsAllPackages || slices.ContainsFunc(p.Inputs, isChangedInput) || slices.ContainsFunc(p.loader.hostTrees, c.hasChanged)
	return c
}

func (c *change) toFSPath(name string) string { return c.loader.files.full(name) }

func (c *change) exists(name string) bool {
	_, err := fs.Stat(c.loader.files.fsys, name)
	return err == nil
}

// addPath recognizes configs by their names too, since one that was removed has not been read.
func (c *change) addPath(name string, hostConfigs []string) {
	c.paths[name] = true
	isHostFile := slices.ContainsFunc(c.loader.hostTrees, func(tree string) bool { return source.IsWithin(name, tree) })
	c.affectsAllPackages = c.affectsAllPackages || isHostFile || strings.Contains("/"+source.Relative(c.Graph.Dir, name)+"/", "/node_modules/")
	dir := path.Dir(name)
	governsProject := source.IsWithin(c.Graph.Dir, dir)
	switch base := path.Base(name); base {
	case "tsconfig.json", "package.json":
		c.paths[dir] = true
	case "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb":
		c.affectsAllPackages = c.affectsAllPackages || governsProject || source.IsWithin(dir, c.Graph.Dir)
	default:
		// A tsconfig's base that is not found leaves a note.
		mayBeBase := len(c.Graph.Notes) > 0 && path.Ext(base) == ".json" && !c.exists(name)
		c.affectsAllFiles = c.affectsAllFiles || mayBeBase || governsProject && slices.Contains(hostConfigs, base)
	}
}

// listHostConfigNames has those of the built-in hosts too, where the removal of one may be why there is no host.
func (p *Project) listHostConfigNames() (names []string) {
	if p.Host != nil {
		return p.Host.Config.Files
	}
	for _, name := range host.BuiltinNames() {
		if d, ok := host.Builtin(name); ok {
			names = append(names, d.Config.Files...)
		}
	}
	return names
}

// hasChanged reports whether name has changed, or a directory above it.
func (c *change) hasChanged(name string) bool {
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], '/') {
		if c.paths[name[:end]] {
			return true
		}
	}
	return c.paths["."]
}

func (c *change) touchesModule(m *source.Module) bool {
	if c.affectsAllFiles || c.hasChanged(m.FSPath) || c.hasChanged(c.toFSPath(m.Path)) || c.affectsAllPackages && c.dynamicLoaders[m] {
		return true
	}
	for i := range m.Imports {
		imp := &m.Imports[i]
		if !imp.MayBeEdge {
			continue
		}
		if c.affectsAllPackages && importsPackage(imp) {
			return true
		}
		if slices.ContainsFunc(c.Graph.ListCandidates(m, imp), func(candidate string) bool { return c.hasChanged(c.toFSPath(candidate)) }) {
			return true
		}
	}
	return false
}

// listShadowedModules returns what imp may have named before, if its target is a changed file and so may be new.
func (c *change) listShadowedModules(m *source.Module, imp *source.Import) []*source.Module {
	if c.affectsAllFiles || !c.hasChanged(imp.Target.FSPath) {
		return nil
	}
	return c.Graph.ListShadowed(m, imp)
}
