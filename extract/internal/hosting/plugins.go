package hosting

import (
	"fmt"
	"path"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/extract/internal/packagejson"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
)

// A PathPlugin is a plugin that the config gives as `{ name, module, root }`. Its paths are those of the file system.
type PathPlugin struct {
	Name, Module string
	// Root is the directory that is trusted with Module, or "".
	Root string
}

// activatePlugins activates what the config lists. If it lists none, or not all of the list is
// known, the plugins that the project imports are active.
func (h *Host) activatePlugins(p *host.Plugins, config *ProjectConfig, graph *source.Graph, isolated bool) error {
	listed := config.Get(p.ConfigKey)
	if !js.IsNullish(listed) && !isUnknown(listed) && listed.Kind() != js.KindArray {
		return fmt.Errorf("`%s` must be a list of names, not %s", p.ConfigKey, jsonc.Describe(listed))
	}
	isComplete := false
	for _, item := range js.Entries(listed) {
		isComplete = config.IsKnown(p.ConfigKey)
		switch entry, isObject := item.(*js.Object); {
		case item.Kind() == js.KindString:
			h.activatePackage(strings.Replace(p.Pattern, "*", string(item.(js.String)), 1))
		case isUnknown(item) || js.Summarize(item).Contents.Has(js.KindUnknown):
		case isObject && p.AllowPaths:
			plugin, err := readPathPlugin(entry, config.getDirectory(), graph)
			if err != nil {
				return fmt.Errorf("an entry of `%s` %w", p.ConfigKey, err)
			}
			h.PathPlugins = append(h.PathPlugins, plugin)
		default:
			return fmt.Errorf("`%s` must list names, but holds %s", p.ConfigKey, jsonc.Describe(item))
		}
	}
	for _, specifier := range listImportedPackages(graph) {
		switch name := packagejson.GetPackageName(specifier); {
		case p.NameOf(name) == "" || h.active[name] != nil:
		case !isComplete:
			h.activatePackage(name)
		case p.AllowUnlisted && !isolated:
			h.active[name] = &host.Package{Name: name, Unlisted: true}
		}
	}
	return nil
}

func readPathPlugin(entry *js.Object, configDirectory string, graph *source.Graph) (PathPlugin, error) {
	getText := func(key string) string {
		value, _ := entry.Get(key)
		text, _ := value.(js.String)
		return string(text)
	}
	resolve := func(name string) string {
		if path.IsAbs(name) {
			return path.Join(".", name)
		}
		return path.Join(configDirectory, name)
	}
	plugin := PathPlugin{Name: getText("name"), Module: resolve(getText("module"))}
	if plugin.Name == "" || getText("module") == "" {
		return plugin, fmt.Errorf("must be a name, or an object with the strings `name` and `module`")
	}
	root := path.Dir(plugin.Module)
	if getText("root") != "" {
		root = resolve(getText("root"))
	}
	// F-Host-Trust: a root that holds a discovered file would make the project's own code trusted.
	if root != configDirectory && root != plugin.Module && source.IsWithin(root, configDirectory) && source.IsWithin(plugin.Module, root) {
		plugin.Root = root
	}
	for _, m := range graph.Modules {
		if m.Discovered && source.IsWithin(m.FSPath, root) {
			plugin.Root = ""
		}
	}
	return plugin, nil
}
