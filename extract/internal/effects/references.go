package effects

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A program is the running modules, with indexes that are built on demand.
type program struct {
	*Analysis
	running   []*source.Module
	isRunning []bool // by module index

	trees map[*source.Module]*syntax.TreeIndex
	// importers lists the imports of each module, and under nil those of the host.
	importers map[*source.Module][]importer
	// importSites indexes them by the imported name, or "*". anyKey has every specifier.
	importSites map[*source.Module]map[string][]Location
	triggers    map[symbol]Location  // the zero Location if a variable's functions never run
	thisUsers   map[syntax.Node]bool // the results of usesThis
	// hasConstructorEscaped says that one of the dataConstructors has reached code that is not modelled.
	hasConstructorEscaped bool
}

type importer struct {
	module *source.Module
	*source.Import
}

func (a *Analysis) newProgram(running []*source.Module) *program {
	p := &program{
		Analysis: a, running: running, isRunning: make([]bool, len(a.Graph.Modules)), trees: map[*source.Module]*syntax.TreeIndex{},
		importSites: map[*source.Module]map[string][]Location{}, triggers: map[symbol]Location{}, thisUsers: map[syntax.Node]bool{},
	}
	for _, m := range running {
		p.isRunning[m.Index] = true
	}
	return p
}

func (p *program) getTreeIndex(m *source.Module) *syntax.TreeIndex {
	if p.trees[m] == nil {
		p.trees[m] = syntax.NewTreeIndex(m.Tree)
	}
	return p.trees[m]
}

// getParent returns the parent of l other than a Wrapped, and its child that is or wraps l.
func (p *program) getParent(l Location) (parent, child syntax.Node) {
	index := p.getTreeIndex(l.Module)
	for parent, child = index.Parent(l.Node), l.Node; parent.Kind() == syntax.Wrapped; {
		parent, child = index.Parent(parent), parent
	}
	return parent, child
}

// listImportSites returns the specifiers in running code that import name from target, or from the host if target is nil.
func (p *program) listImportSites(target *source.Module, name string) []Location {
	if p.importers == nil {
		p.importers = map[*source.Module][]importer{}
		for _, m := range p.running {
			for i := range m.Imports {
				if imp := &m.Imports[i]; !imp.Erased && (imp.Target != nil || p.isHost(imp.Specifier)) {
					p.importers[imp.Target] = append(p.importers[imp.Target], importer{m, imp})
				}
			}
		}
	}
	if p.importSites[target] == nil {
		sites := map[string][]Location{}
		for _, imp := range p.importers[target] {
			if kind := imp.Node().Kind(); kind != syntax.Import && kind != syntax.ExportFrom {
				sites["*"] = append(sites["*"], Location{imp.module, imp.Node()})
				continue
			}
			for specifier := range imp.Literal().Next().SelfAndSiblings() {
				if imported, site := specifier.First().Text(), (Location{imp.module, specifier}); !specifier.Has(syntax.TypeOnly) {
					sites[imported], sites[anyKey] = append(sites[imported], site), append(sites[anyKey], site)
				}
			}
		}
		p.importSites[target] = sites
	}
	if name == "*" { // the symbol may be any of the exports
		name = anyKey
	}
	return slices.Concat(p.importSites[target][name], p.importSites[target]["*"])
}

// A referenceWalker finds the expressions in running code that refer to a symbol, through all imports and re-exports.
type referenceWalker struct {
	*program
	visited map[aliasedNode]bool
	// visit receives each expression, and where in its value the symbol is.
	visit func(Location, alias)
}

type aliasedNode struct {
	node syntax.Node
	accessPath
}

func (w *referenceWalker) walkSymbol(s symbol, a alias) {
	switch binding, bound := s.binding(); {
	case bound:
		w.walkBinding(s.Module, binding, a)
	case s.isVariable():
		w.walkExport(s.Module, "default", a)
	case s.Module != nil && s.name != "*":
		w.walkExport(s.Module, "*", a.widen()) // JSON exports its members by name too
	default:
		w.walkExport(s.Module, s.name, a)
	}
}

func (w *referenceWalker) walkBinding(m *source.Module, binding syntax.Binding, a alias) {
	index := w.getTreeIndex(m)
	for _, eval := range index.DirectEvals() {
		w.visit(Location{m, eval}, a)
	}
	for reference := range index.References(binding) {
		if parent := index.Parent(reference); parent.Kind() == syntax.Specifier {
			w.walkExport(m, reference.Next().Text(), a)
		} else {
			w.visit(Location{m, reference}, a)
		}
	}
	for _, name := range [...]string{binding.Name(), "default"} {
		if i := m.FindExport(name); binding.TopLevel() && i >= 0 && getExportedNode(m.Exports[i]) == binding.Ident() {
			w.walkExport(m, name, a)
		}
	}
	if binding.Owner().Kind() == syntax.Namespace { // it may be exported as a property
		w.visit(Location{m, binding.Decl()}, a)
	}
}

func (w *referenceWalker) walkExport(m *source.Module, name string, exported alias) {
	for _, site := range w.listImportSites(m, name) {
		a, n := exported, site.Node
		if n.Kind() != syntax.ExportAll && (n.Kind() != syntax.Specifier || n.Has(syntax.Star)) && name != "*" {
			a = a.wrap(name)
			a.isNamespace = true
		}
		key := aliasedNode{n, a.accessPath}
		if n.Kind() == syntax.ExportAll {
			key.accessPath = a.wrap(name).accessPath
		}
		if w.visited[key] {
			continue
		}
		w.visited[key] = true
		local := n.First()
		if n.Kind() == syntax.Specifier {
			local = local.Next()
		}
		switch binding, bound := local.Binding(); {
		case n.Kind() == syntax.ExportAll:
			w.walkExport(site.Module, name, a)
		case n.Kind() == syntax.ImportCall || n.Kind() == syntax.Call:
			w.visit(site, a)
			if n.Kind() == syntax.Call && name == "default" { // `require` gives a default export itself in some formats
				w.visit(site, exported)
			}
		case bound:
			w.walkBinding(site.Module, binding, a)
		case local.Kind() != syntax.Ident:
			w.walkExport(site.Module, local.Text(), a)
		}
	}
}

// findHolder returns the top-level variable through which alone the code at l can be called. It
// returns the zero symbol if loading the module may run that code.
func (p *program) findHolder(l Location) symbol {
	index, isDeferred := p.getTreeIndex(l.Module), false
	var holder syntax.Node
	for child, n := l.Node, l.Node; n.Kind() != syntax.Program; child, n = n, index.Parent(n) {
		switch n.Kind() {
		case syntax.Function:
			isDeferred = true
		case syntax.FunctionDecl:
			isDeferred, holder = true, n.First()
		case syntax.Field:
			isDeferred = isDeferred || !n.Has(syntax.Static) && child != n.First()
		case syntax.Class, syntax.ClassDecl:
			isDeferred, holder = isDeferred && !n.Contains(runsOwnCode), n.First()
		case syntax.Declarator:
			isDeferred, holder = isDeferred && n.Op() != syntax.Using, n.First()
		case syntax.ExportDefault:
			if !isNamedDeclaration(n.First()) {
				holder = n
			}
		case syntax.Call:
			isDeferred = isDeferred && p.getCompositeFactory(l.Module, n).Kind() != syntax.Absent
		case syntax.Wrapped, syntax.Method, syntax.Property, syntax.Object, syntax.Array, syntax.Variables, syntax.Export:
		default:
			isDeferred = false
		}
	}
	if !isDeferred || holder.Kind() != syntax.Ident && holder.Kind() != syntax.ExportDefault {
		return symbol{}
	}
	if binding, bound := holder.Binding(); bound {
		holder = binding.Ident()
	}
	return symbol{Location: Location{l.Module, holder}}
}

// runsOwnCode reports whether n, a part of a class, may call its methods without naming it when the class is defined.
func runsOwnCode(n syntax.Node) bool {
	return n.Kind() == syntax.Decorator || (n.Kind() == syntax.StaticBlock || n.Kind() == syntax.Field && n.Has(syntax.Static)) && containsThis(n)
}

func containsThis(code syntax.Node) bool {
	return code.Contains(func(n syntax.Node) bool { return n.Kind() == syntax.This || n.Kind() == syntax.Super })
}

// findTrigger returns load-time code of a running module that may lead to l, which may be l itself.
// It returns the zero Location if there is none.
func (p *program) findTrigger(l Location) Location {
	start := p.findHolder(l)
	if start == (symbol{}) {
		if !p.isRunning[l.Module.Index] {
			return Location{}
		}
		return l
	}
	// Search the callers breadth first, until one is load-time code.
	queue, callees := []symbol{start}, map[symbol]symbol{start: {}}
	var trigger Location
	var current symbol
	walker := referenceWalker{p, map[aliasedNode]bool{}, func(reference Location, a alias) {
		// Of a namespace, only the member that holds the function counts.
		if parent, _ := p.getParent(reference); trigger.Module != nil || a.depth > 0 && parent.Kind() == syntax.Member && !a.load(parent.First().Next().Text()).exists() {
			return
		}
		caller := p.findHolder(reference)
		if _, isQueued := callees[caller]; caller != (symbol{}) && !isQueued {
			queue, callees[caller] = append(queue, caller), current
		} else if caller == (symbol{}) && p.isRunning[reference.Module.Index] {
			trigger = reference
		}
	}}
	for ; len(queue) > 0 && trigger.Module == nil; queue = queue[1:] {
		current = queue[0]
		if known, isSearched := p.triggers[current]; isSearched {
			trigger = known
		} else {
			walker.walkSymbol(current, alias{}.withShape(nil))
		}
	}
	if trigger.Module == nil {
		for visited := range callees {
			p.triggers[visited] = trigger
		}
	}
	for ; current != (symbol{}); current = callees[current] {
		p.triggers[current] = trigger
	}
	return trigger
}
