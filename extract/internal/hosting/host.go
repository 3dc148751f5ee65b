// Package hosting applies a host's description to one project: it finds the project's config, filters
// discovery, selects the active packages and binds the build parameters. The caller folds the config.
package hosting

import (
	"maps"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/internal/packagejson"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
)

// ParamsModule is the module of build parameters that F-Import names.
const ParamsModule = "@intentius/chant/params"

// A Host is a description as it applies to one build. A nil Host is the empty host, which trusts
// no package and registers no name.
type Host struct {
	// PathPlugins are the active plugins that are files of the repository.
	PathPlugins []PathPlugin

	description *host.Description
	active      map[string]*host.Package
	forms       map[string]host.Form
	params      *declarations // nil if the project declares none
}

// Activate returns the host of one project. config and graph may be nil. isolated is the mode of that name.
func Activate(d *host.Description, config *ProjectConfig, graph *source.Graph, isolated bool) (_ *Host, err error) {
	h := &Host{description: d, active: map[string]*host.Package{}, forms: map[string]host.Form{}}
	for _, p := range d.Packages {
		if d.Plugins.NameOf(p.Name) == "" {
			h.activatePackage(p.Name)
		}
	}
	if d.Plugins != nil {
		if err := h.activatePlugins(d.Plugins, config, graph, isolated); err != nil {
			return nil, err
		}
	}
	if h.params, err = readDeclarations(d.Params.ConfigKey, config); err != nil {
		return nil, err
	}
	return h, nil
}

func (h *Host) activatePackage(name string) {
	p := &host.Package{Name: name}
	if i := slices.IndexFunc(h.description.Packages, func(p *host.Package) bool { return p.Name == name }); i >= 0 {
		p = h.description.Packages[i]
	}
	h.Register(p)
}

// Register makes p active, in place of any package of its name. It must not be called during a fold.
func (h *Host) Register(p *host.Package) {
	h.active[p.Name] = p
	clear(h.forms)
	for _, p := range h.active {
		// A form that folds outranks Inert.
		for _, intrinsic := range p.Intrinsics {
			h.forms[intrinsic.Name] = max(h.forms[intrinsic.Name], intrinsic.Form)
		}
		for _, helper := range p.Helpers {
			h.forms[helper] = host.Helper
		}
	}
}

// Description returns the description that h applies, which for a nil Host is empty.
func (h *Host) Description() *host.Description {
	if h == nil {
		return emptyDescription
	}
	return h.description
}

var emptyDescription = &host.Description{}

// Package returns the active package that a specifier names, itself or by a subpath, or nil (F-Host-Trust).
func (h *Host) Package(specifier string) *host.Package {
	if h == nil {
		return nil
	}
	return h.active[packagejson.GetPackageName(specifier)]
}

// Packages returns the active packages, sorted by name.
func (h *Host) Packages() []*host.Package {
	if h == nil {
		return nil
	}
	return slices.SortedFunc(maps.Values(h.active), func(a, b *host.Package) int { return strings.Compare(a.Name, b.Name) })
}

// Form says how a name folds if any active package registers it. Whether the file imports the name
// from the host is the caller's to check (F-Div-Provenance).
func (h *Host) Form(name string) host.Form {
	if h == nil {
		return host.Unregistered
	}
	return h.forms[name]
}

// IsComposite reports whether an import is the form that registers a composite (F-Host-Composite).
func (h *Host) IsComposite(specifier, imported string) bool {
	p := h.Package(specifier)
	return p != nil && p.Composite != "" && p.Composite == imported
}

// Data returns what the description states of an export. It says nothing of a package's subpaths.
func (h *Host) Data(specifier, name string) (js.Value, bool) {
	if p := h.Package(specifier); p != nil && p.Data != nil && p.Name == specifier {
		return p.Data.Get(name)
	}
	return nil, false
}

// ReturnsObject reports whether name is an intrinsic or helper that is known to return an object.
func (h *Host) ReturnsObject(name string) bool {
	form := h.Form(name)
	return (form == host.Tag || form == host.Call || form == host.Helper) && h.description.ObjectResults
}

// IsParams reports whether a specifier names the module whose export `params` is the build parameters (F-Import).
func (h *Host) IsParams(specifier string) bool {
	return specifier == ParamsModule || specifier != "" && specifier == h.Description().Params.Module
}
