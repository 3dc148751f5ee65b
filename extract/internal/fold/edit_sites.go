package fold

import (
	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// An EditSite is code that has to change before a failure goes away. It may be in another module than the failure.
type EditSite struct {
	*Failure
	Module *source.Module
	// Node is Absent if the site is not one node.
	Node syntax.Node
	// IsInlinable says that the code would fold in the caller of its function.
	IsInlinable bool
	// Unit is the function or the top-level declaration that has the site, or Absent.
	Unit syntax.Node
}

// An EditSiteFinder finds the sites of failures. A fold reports one failure for each call, so the others are found
// by reading the functions that the call can reach, with every branch. It is not safe for concurrent use.
type EditSiteFinder struct {
	bridge *hostBridge
	sites  map[siteKey]*EditSite
	units  map[syntax.Node]*scannedUnit
	// unit is the one being scanned.
	unit *scannedUnit
}

type siteKey struct {
	module *module
	Span
}

// A scannedUnit is a function or the initializer of a top-level const.
type scannedUnit struct {
	module               *module
	node                 syntax.Node
	isFactory, isScanned bool
	sites                []*EditSite
	callees              []*scannedUnit
}

// NewEditSiteFinder returns an EditSiteFinder for the failures of b.
func (b *Build) NewEditSiteFinder() *EditSiteFinder {
	return &EditSiteFinder{bridge: &hostBridge{state: &state{Options: b.evaluator.Options, Build: b}}, sites: map[siteKey]*EditSite{}, units: map[syntax.Node]*scannedUnit{}}
}

// FindSites returns the sites of the failures of m, each once. The first reachedCount are those at which evaluation stopped.
func (s *EditSiteFinder) FindSites(m *source.Module, failures []*Failure) (sites []*EditSite, reachedCount int) {
	seen := map[any]bool{}
	addSite := func(site *EditSite) {
		if !seen[site] {
			seen[site], sites = true, append(sites, site)
		}
	}
	var pending []*scannedUnit
	for _, f := range failures {
		for ; f.cause != nil; f = f.cause {
			if f.node.Kind() == syntax.Call {
				pending = append(pending, s.findCallee(f.module, f.node.First()))
			}
		}
		in := f.module
		if in == nil { // a finding of the effect analysis
			in = s.bridge.modules[m.Index]
		}
		site := s.getSite(in, f)
		if addSite(site); syntax.IsFunction(site.Unit) {
			pending = append(pending, s.getUnit(in, site.Unit))
		}
	}
	for reachedCount = len(sites); len(pending) > 0; pending = pending[1:] {
		if unit := pending[0]; unit != nil && !seen[unit] {
			seen[unit] = true
			s.scanUnit(unit)
			for _, site := range unit.sites {
				addSite(site)
			}
			pending = append(pending, unit.callees...)
		}
	}
	return sites, reachedCount
}

// getSite returns the one EditSite for all failures that the same edit removes.
func (s *EditSiteFinder) getSite(m *module, f *Failure) *EditSite {
	site := &EditSite{Failure: f, Module: m.Module, Node: f.node, IsInlinable: f.Hint == hintInline}
	key := siteKey{m, f.Span}
	if f.node.Kind() != syntax.Absent {
		binding, bound := f.node.Binding()
		switch kind := binding.Kind; {
		case bound && f.Rule == "F-Reference" && (kind() == syntax.LetBinding || kind() == syntax.VarBinding):
			site.Node = m.getParent(binding.Decl())
		case bound && f.Rule == "F-Reference" && (kind() == syntax.ClassBinding || kind() == syntax.EnumBinding):
			site.Node = binding.Decl()
		}
		if m.getParent(site.Node).Kind() == syntax.Export {
			site.Node = m.getParent(site.Node)
		}
		site.Failure, site.Unit = new(*f), m.findUnit(site.Node)
		site.Span = getSpan(site.Node)
		if key.Span = site.Span; site.IsInlinable {
			key.Span = Span{Start: int32(site.Unit.Start())}
		}
	}
	if s.sites[key] == nil {
		s.sites[key] = site
	}
	return s.sites[key]
}

// findUnit returns the innermost function around n, or else the top-level statement that has it.
func (m *module) findUnit(n syntax.Node) syntax.Node {
	for {
		parent := m.getParent(n)
		switch parent.Kind() {
		case syntax.Function, syntax.FunctionDecl:
			return parent
		case syntax.Program, syntax.Absent:
			return n
		}
		n = parent
	}
}

func (s *EditSiteFinder) getUnit(m *module, node syntax.Node) *scannedUnit {
	if s.units[node] == nil {
		s.units[node] = &scannedUnit{module: m, node: node}
	}
	return s.units[node]
}

// findCallee returns the project function that name refers to in m, or nil.
func (s *EditSiteFinder) findCallee(m *module, name syntax.Node) *scannedUnit {
	binding, bound := name.Binding()
	if !bound || !binding.TopLevel() {
		return nil
	}
	if imp, imported := m.findImport(name); imp != nil && imp.Target != nil && !s.bridge.isTrustedFrom(m, imp) {
		origin := imp.Target.Resolve(imported)
		if origin.Kind != source.Declared {
			return nil
		}
		if name = origin.Module.Exports[origin.Export].Node(); name.Kind() == syntax.Specifier {
			name = name.First()
		}
		if binding, bound = name.Binding(); !bound {
			return nil
		}
		m = s.bridge.modules[origin.Module.Index]
	}
	if function := findFunctionNode(binding); function.Kind() != syntax.Absent {
		return s.getUnit(m, function)
	}
	return nil
}

func (h *hostBridge) isTrustedFrom(m *module, imp *source.Import) bool {
	h.module = m
	return h.isTrusted(imp)
}

func (s *EditSiteFinder) scanUnit(unit *scannedUnit) {
	if unit.isScanned || unit.module.isHostSource {
		return
	}
	unit.isScanned, s.unit, s.bridge.module = true, unit, unit.module
	if !syntax.IsFunction(unit.node) {
		s.scanNode(unit.node)
		return
	}
	rule := "F-Eval-CallLocal"
	if unit.isFactory = s.bridge.isFactory(unit.node); unit.isFactory {
		rule = "F-Call"
	}
	for _, violation := range listBodyViolations(unit.node) {
		s.addSite(violation.at, diagnosticText{rule, violation.message, violation.hint})
	}
	s.scanChildren(unit.node.First().Next())
}

func (s *EditSiteFinder) addSite(n syntax.Node, rejection diagnosticText) {
	s.unit.sites = append(s.unit.sites, s.getSite(s.unit.module, s.unit.module.newFailure(n, rejection)))
}

func (s *EditSiteFinder) scanChildren(first syntax.Node) {
	for n := range first.SelfAndSiblings() {
		s.scanNode(n)
	}
}

// scanNode adds the sites in n whose failure does not depend on a value.
func (s *EditSiteFinder) scanNode(n syntax.Node) {
	rest := n.First()
	switch n.Kind() {
	case syntax.Ident:
		s.scanName(n)
	case syntax.Throw, syntax.Expression, syntax.For, syntax.ForEach, syntax.While, syntax.DoWhile, syntax.FunctionDecl, syntax.ClassDecl:
		return // the statement is a site as a whole
	case syntax.Function:
		s.addSite(n, s.bridge.describeFunctionExpression(n))
		return
	case syntax.Method:
		s.addSite(n, methodText)
		return
	case syntax.Computed:
		s.addSite(n, computedKeyText)
		return
	case syntax.RegExp, syntax.BigInt, syntax.Class, syntax.Assign, syntax.Update, syntax.Sequence, syntax.ImportCall, syntax.This, syntax.ImportMeta:
		s.addSite(n, describeExpression(n))
		return
	case syntax.Wrapped:
		if !isUnwrap(n) {
			s.addSite(n, describeExpression(n))
		}
	case syntax.Unary, syntax.Binary:
		if !isAdmittedOperator(n.Op()) {
			s.addSite(n, describeOperator(n))
		}
	case syntax.Index:
		if _, isLiteral := getLiteralKey(n); !isLiteral {
			s.addSite(rest.Next(), indexText)
		}
	case syntax.Member:
		if s.findCallee(s.unit.module, rest) != nil {
			return
		}
	case syntax.New, syntax.Tagged, syntax.Call:
		if rest.Kind() != syntax.Member {
			s.scanCallee(n)
			rest = rest.Next()
		}
	}
	s.scanChildren(rest)
}

func (s *EditSiteFinder) scanName(n syntax.Node) {
	m := s.unit.module
	switch binding, bound := n.Binding(); {
	case !bound:
		if n.Text() != "undefined" {
			s.addSite(n, describeUnresolvedName(n))
		}
	case !binding.TopLevel():
	case s.findCallee(m, n) != nil:
		s.addSite(n, describeFunctionAsValue(n))
	case binding.Kind() == syntax.ImportBinding:
		if imp, _ := m.findImport(n); imp != nil && imp.Target == nil && !imp.Missing && !s.bridge.isTrusted(imp) && !s.bridge.Host.IsParams(imp.Specifier) {
			s.addSite(n, describeUntrustedPackage("F-Reference", n, imp))
		}
	case !isConst(binding):
		s.addSite(n, describeUnboundName(n, binding))
	default:
		// What a call or a construction gives at the top level depends on the host.
		if initializer := findInitializer(binding); initializer.Kind() != syntax.Absent && initializer.Kind() != syntax.Call && initializer.Kind() != syntax.New {
			s.unit.callees = append(s.unit.callees, s.getUnit(m, initializer))
		}
	}
}

func (s *EditSiteFinder) scanCallee(n syntax.Node) {
	name, isInFunction := n.First(), !s.unit.isFactory && syntax.IsFunction(s.unit.node)
	switch callee := s.findCallee(s.unit.module, name); {
	case n.Kind() == syntax.Call && callee != nil:
		s.unit.callees = append(s.unit.callees, callee)
	case n.Kind() == syntax.Call && name.Kind() != syntax.Ident:
		s.addSite(n, describeCallee(name))
	case !isInFunction && s.unit.module.isImport(name):
	case n.Kind() == syntax.New && !isInFunction:
		s.addSite(n, s.bridge.describeMissingImport(name, "F-Eval-New"))
	case n.Kind() == syntax.New:
		s.addSite(n, s.bridge.describeInsideFunction(n, "F-Eval-New", "`new`"))
	case n.Kind() == syntax.Tagged:
		s.addSite(n, s.bridge.describeInsideFunction(n, "F-Eval-Tagged", "a tagged template"))
	case s.bridge.lookUpForm(name) == host.Helper:
		s.addSite(n, s.bridge.describeInsideFunction(n, "F-Eval-CallHelper", hostCallName))
	case s.bridge.lookUpForm(name) == host.Call:
		s.addSite(n, s.bridge.describeInsideFunction(n, "F-Eval-CallIntrinsic", hostCallName))
	case s.bridge.lookUpForm(name) != host.Eager:
		s.addSite(n, s.bridge.describeRefusedCall(n))
	}
}
