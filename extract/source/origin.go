package source

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// An OriginKind says what an exported name turns out to be.
type OriginKind uint8

// The kinds of origin.
const (
	NotFound  OriginKind = iota // no module declares the name, or re-exports form a cycle
	Ambiguous                   // two `export *` give different things
	Declared                    // Module declares it, as Exports[Export]
	Namespace                   // it is the whole of what Import names
	Foreign                     // it is Name in what Import names: a package, JSON, CommonJS, or a file that does not load
)

// An Origin is where an exported name comes from, at the end of all re-exports.
type Origin struct {
	Kind OriginKind
	// Module is the last module on the way, and Export the name's index in its Exports. Export is
	// -1 for a Foreign name that only an `export *` may give, and Import is then one that may.
	Module *Module
	Export int
	// Import is one of Module's, for a Namespace and a Foreign name.
	Import *Import
	Name   string

	// isDeferred says that a module on demand lies on the way.
	isDeferred bool
}

// isOpaque reports whether the module's names cannot be read off its text.
func (m *Module) isOpaque() bool { return !m.isFacade && (m.Tree == nil || m.CommonJS) }

// isOpaque includes CommonJS as an ES module sees it, since its names then are those that Node detects.
func (imp *Import) isOpaque() bool {
	return imp.Target == nil || imp.Target.isOpaque() || imp.Target.format == commonJS && !imp.Requires
}

// findLinkTarget returns the module in which the names of one of m's imports are resolved, or nil if the import is opaque.
func (m *Module) findLinkTarget(imp *Import) *Module {
	if m.linker == nil {
		if imp.isOpaque() {
			return nil
		}
		return imp.Target
	}
	target, isLinked := m.linkedTargets[imp]
	if !isLinked {
		if target = m.linker.findTarget(m, imp); target != nil && target.isOpaque() {
			target = nil
		}
		if m.linkedTargets == nil {
			m.linkedTargets = map[*Import]*Module{}
		}
		m.linkedTargets[imp] = target
	}
	return target
}

// Resolve follows an exported name to its origin, as ResolveExport does in ECMAScript.
func (m *Module) Resolve(name string) Origin {
	m.linkLock.Lock()
	defer m.linkLock.Unlock()
	return m.resolve(name)
}

// An exportReference is a name that is asked of a module.
type exportReference struct {
	module *Module
	name   string
}

// resolveOwnExport answers for one of the module's own exports: with its origin, or else with what it re-exports.
func (m *Module) resolveOwnExport(export int) (origin Origin, next exportReference) {
	origin = Origin{Kind: Declared, Module: m, Export: export, isDeferred: m.isOnDemand}
	if !m.parsedFile.hasExportSpecifiers {
		return origin, exportReference{}
	}
	node := m.Exports[export].Node()
	if node.Kind() != syntax.Specifier {
		return origin, exportReference{}
	}
	if binding, ok := m.findExportedBinding(export); ok {
		if binding.Kind() != syntax.ImportBinding {
			return origin, exportReference{}
		}
		node = binding.Decl()
	}
	switch origin.Import = m.ImportAt(node); {
	case origin.Import == nil:
	case namesWholeModule(node):
		origin.Kind = Namespace
	case m.findLinkTarget(origin.Import) == nil:
		origin.Kind, origin.Name = Foreign, node.First().Text()
	default:
		return Origin{}, exportReference{m.findLinkTarget(origin.Import), node.First().Text()}
	}
	return origin, exportReference{}
}

func (m *Module) findExportedBinding(export int) (syntax.Binding, bool) {
	node := m.Exports[export].Node()
	if node.Kind() == syntax.ExportDefault && (node.First().Kind() == syntax.FunctionDecl || node.First().Kind() == syntax.ClassDecl) {
		node = node.First().First()
	} else if node.Kind() == syntax.Specifier {
		node = node.First()
	}
	if node.Kind() != syntax.Ident {
		return syntax.Binding{}, false
	}
	return node.Binding()
}

// resolve follows named re-exports until it meets an origin or an `export *`. Every name on the
// way keeps the answer, which makes a chain linear.
func (m *Module) resolve(name string) (origin Origin) {
	var buffer [4]exportReference
	chain := buffer[:0]
	for at := (exportReference{m, name}); at.module != nil; {
		if known, ok := at.module.origins[at.name]; ok {
			origin = known
			break
		}
		export := at.module.FindExport(at.name)
		if export < 0 {
			origin, chain = searchStars(at), append(chain, at)
			break
		}
		var next exportReference
		if origin, next = at.module.resolveOwnExport(export); next.module != nil {
			at.cacheOrigin(Origin{}) // what a cycle finds when it comes back
			chain = append(chain, at)
		}
		at = next
	}
	for _, at := range slices.Backward(chain) {
		origin.isDeferred = origin.isDeferred || at.module.isOnDemand
		at.cacheOrigin(origin)
	}
	return origin
}

func (at exportReference) cacheOrigin(origin Origin) {
	if at.module.origins == nil {
		at.module.origins = map[string]Origin{}
	}
	at.module.origins[at.name] = origin
}
