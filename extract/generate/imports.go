package generate

import (
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// ErrNoPackage is the cause of the error for a name whose package the Options do not determine.
var ErrNoPackage = errors.New("its package is not known")

// imports finds the package of each name that the module uses.
type imports struct {
	Options
	packages map[string]string // by name
	results  map[usage]error
	modules  map[*host.Package]*source.Module
}

type usage struct {
	name string
	form host.Form
}

func newImports(options Options) *imports {
	return &imports{options, map[string]string{}, map[usage]error{}, map[*host.Package]*source.Module{}}
}

// addName imports name, which the host must register in that form, unless the form is Unregistered.
func (m *imports) addName(name string, form host.Form) error {
	err, known := m.results[usage{name, form}]
	if !known {
		var specifier string
		if specifier, err = m.resolvePackage(name, form); err == nil {
			m.packages[name] = specifier
		}
		m.results[usage{name, form}] = err
	}
	return err
}

func (m *imports) resolvePackage(name string, form host.Form) (string, error) {
	if !canDeclare(name) {
		return "", fmt.Errorf("%s is not a name that a module can import", quoteString(name))
	}
	candidates := m.findCandidates(name, form)
	switch {
	case form != host.Unregistered && m.Host == nil:
		return "", fmt.Errorf("%s folds only under a host that registers it, so %w", name, ErrNoPackage)
	case form != host.Unregistered && len(candidates) == 0:
		return "", fmt.Errorf("the host %s does not register %s as %s", m.Host.Name, name, describeForm(form))
	case m.Imports[name] != "":
		return m.Imports[name], nil
	case len(candidates) == 1 && (form != host.Unregistered || m.Imports[""] == "" && m.Host.Plugins == nil):
		return candidates[0], nil
	case m.Imports[""] != "" && (form == host.Unregistered || slices.Contains(candidates, m.Imports[""])):
		return m.Imports[""], nil
	case len(candidates) > 1:
		return "", fmt.Errorf("%s may come from %s, so %w", name, strings.Join(candidates[:min(len(candidates), 3)], " or "), ErrNoPackage)
	}
	return "", fmt.Errorf("%s must be imported, but %w", name, ErrNoPackage)
}

func describeForm(form host.Form) string {
	switch form {
	case host.Tag:
		return "a tag (isTag)"
	case host.Call:
		return "a call (foldsAsCall)"
	}
	return "a helper"
}

// findCandidates returns the host's packages that register name or, for an Unregistered one, may export it.
func (m *imports) findCandidates(name string, form host.Form) (specifiers []string) {
	if m.Host == nil {
		return nil
	}
	var confirmed []string
	for _, p := range m.Host.Packages {
		registers := slices.Contains(p.Intrinsics, host.Intrinsic{Name: name, Form: form}) || form == host.Helper && slices.Contains(p.Helpers, name)
		switch module := m.readModule(p); {
		case registers, form == host.Unregistered && module != nil && module.FindExport(name) >= 0:
			confirmed = append(confirmed, p.Name)
		case form == host.Unregistered && (module == nil || hasUnlistedExports(module)):
			specifiers = append(specifiers, p.Name)
		}
	}
	if len(confirmed) > 0 {
		return confirmed
	}
	return specifiers
}

// readModule returns nil for a package whose code is not given, or cannot be read.
func (m *imports) readModule(p *host.Package) *source.Module {
	module, known := m.modules[p]
	if !known && m.FS != nil && p.Module != "" {
		module, _ = source.ReadFile(m.FS, path.Join(m.HostDir, p.Module))
		m.modules[p] = module
	}
	return module
}

func hasUnlistedExports(module *source.Module) bool {
	return len(module.Exports) == 0 || slices.ContainsFunc(module.Imports, func(imp source.Import) bool { return imp.Node().Kind() == syntax.ExportAll })
}

// formatStatements returns one import for each package, with both sorted.
func (m *imports) formatStatements() (statements []string) {
	names := map[string][]*code{}
	for _, name := range slices.Sorted(maps.Keys(m.packages)) {
		names[m.packages[name]] = append(names[m.packages[name]], newToken(name))
	}
	for _, specifier := range slices.Sorted(maps.Keys(names)) {
		statements = append(statements, newList(asObject, "import {", names[specifier], "} from "+quoteString(specifier)+";").String())
	}
	return statements
}
