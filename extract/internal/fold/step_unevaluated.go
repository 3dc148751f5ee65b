package fold

import (
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// The steps of code that did not fold come from its syntax. Names, members and literals are followed
// as in a fold, and any other expression depends on every literal and name in it.

// getUnevaluatedStep returns one step for each node, so that recursive functions give a finite graph.
func (t *trace) getUnevaluatedStep(m *source.Module, n syntax.Node) *step {
	if n = n.Unwrap(); t.unevaluated[n] == nil {
		t.unevaluated[n] = &step{module: m, node: n}
	}
	return t.unevaluated[n]
}

// expandStep gives an unevaluatedStep its kind and its inputs, and returns the step that stands for s.
func (t *trace) expandStep(s *step) *step {
	if s == nil || s.kind != unevaluatedStep {
		return s
	}
	switch n := s.node; {
	case n.Kind() == syntax.Ident:
		return t.findNameStep(s)
	case isLiteral(n):
		s.kind = LiteralStep
	case n.Kind() == syntax.Object || n.Kind() == syntax.Array:
		s.kind, s.allocation = getOperationKind(n), t.newUnevaluatedAllocation(s.module, n)
	default:
		if syntax.IsAccess(n) {
			if key, isLiteral := getLiteralKey(n); isLiteral && !isGlobalMember(n) {
				s.kind, s.source, s.key = memberStep, t.getUnevaluatedStep(s.module, n.First()), &key
				break
			}
		}
		s.kind, s.inputs = RunStep, t.appendMentions(nil, s.module, n, syntax.Binding{})
	}
	return s
}

func isGlobalMember(n syntax.Node) bool {
	root := syntax.FindAccessRoot(n)
	_, bound := root.Binding()
	return root.Kind() == syntax.Ident && !bound
}

// appendMentions appends the steps of the outermost literals and top-level names below n, apart from ignored.
func (t *trace) appendMentions(steps []*step, m *source.Module, n syntax.Node, ignored syntax.Binding) []*step {
	for child := range n.Children() {
		root := syntax.FindAccessRoot(child)
		binding, bound := root.Binding()
		switch {
		case isLiteral(child), child.Kind() == syntax.Chunk && child.Text() != "":
			steps = append(steps, &step{kind: LiteralStep, module: m, node: child})
		case child.Kind() == syntax.Object, child.Kind() == syntax.Array:
			steps = append(steps, t.getUnevaluatedStep(m, child))
		case n.Kind() == syntax.Call && child == n.First() && child.Kind() == syntax.Member: // a method reads its whole receiver
			steps = t.appendMentions(steps, m, child, ignored)
		case root.Kind() == syntax.Ident && bound && binding.TopLevel() && binding != ignored:
			if root != binding.Ident() {
				steps = append(steps, t.getUnevaluatedStep(m, child))
			}
		default:
			steps = t.appendMentions(steps, m, child, ignored)
		}
	}
	return steps
}

// newUnevaluatedAllocation treats a member whose key is not written, and every element after a spread, as a spread of an unknown value.
func (t *trace) newUnevaluatedAllocation(m *source.Module, literal syntax.Node) *allocationSite {
	a := &allocationSite{at: Location{m, literal.Start()}}
	for member := range literal.Children() {
		key, value, hasKey := strconv.Itoa(len(a.members)), member, len(a.spreads) == 0 && member.Kind() != syntax.Spread
		if literal.Kind() == syntax.Object {
			if key, hasKey = member.First().Key(); member.Kind() != syntax.Property {
				hasKey = false
			}
			value = member.First().Next()
		}
		switch {
		case member.Kind() == syntax.Absent:
			a.members = append(a.members, memberSite{key: key, at: a.at, node: literal})
		case hasKey:
			a.members = append(a.members, memberSite{key: key, at: Location{m, member.Start()}, node: member, operand: t.getUnevaluatedStep(m, value)})
		case member.Kind() == syntax.Spread:
			a.spreads = append(a.spreads, spreadSite{member, t.getUnevaluatedStep(m, member.First()), len(a.members)})
		default:
			a.spreads = append(a.spreads, spreadSite{member, t.getUnevaluatedStep(m, member), len(a.members)})
		}
	}
	return a
}

// findNameStep returns the step of what s, an identifier, stands for. It returns nil for a local.
func (t *trace) findNameStep(s *step) *step {
	m := s.module
	binding, bound := s.node.Binding()
	switch {
	case !bound:
		s.kind = RunStep
		return s
	case !binding.TopLevel():
		return nil
	case t.bindings[binding].step != nil:
		return t.bindings[binding].step
	case s.node != binding.Ident():
		return t.expandStep(t.getUnevaluatedStep(m, binding.Ident()))
	}
	switch imp, name := m.ImportOf(binding); {
	case imp != nil && name == "params" && t.Host.IsParams(imp.Specifier):
		s.kind = ParameterStep
	case imp != nil && imp.Target != nil:
		s.kind, s.source = importStep, t.findExportStep(imp.Target, name)
	case imp != nil:
		s.kind = HostStep
	case binding.Decl().Kind() == syntax.Declarator && binding.Decl().First() == s.node:
		if s.kind = constStep; s.node.Next().Kind() != syntax.Absent {
			s.source = t.getUnevaluatedStep(m, s.node.Next())
		}
	default:
		declaration := binding.Decl()
		if s.kind = constStep; declaration.Kind() == syntax.Declarator && declaration.First().Next().Kind() != syntax.Absent {
			s.source = findPatternStep(declaration.First(), s.node, t.getUnevaluatedStep(m, declaration.First().Next()))
		}
		if s.source == nil {
			s.source = t.getUnevaluatedStep(m, declaration)
		}
	}
	return s
}

// findPatternStep returns the step of the part of value that pattern binds to name. It returns nil
// if name is behind a default, a rest element, a computed key or an array pattern.
func findPatternStep(pattern, name syntax.Node, value *step) *step {
	if pattern == name {
		return value
	}
	if pattern.Kind() != syntax.ObjectPattern {
		return nil
	}
	for property := range pattern.Children() {
		if key, hasKey := property.First().Key(); hasKey && property.Kind() == syntax.Property {
			member := &step{kind: memberStep, module: value.module, node: property, source: value, key: &key}
			if found := findPatternStep(property.First().Next(), name, member); found != nil {
				return found
			}
		}
	}
	return nil
}

// findExportStep returns the step of the export name of m, or of its namespace for "*".
func (t *trace) findExportStep(m *source.Module, name string) *step {
	if m.Tree == nil {
		return &step{kind: RunStep, module: m, name: name}
	}
	if name == "*" {
		a := &allocationSite{at: Location{Module: m}}
		for _, x := range m.Exports {
			a.members = append(a.members, memberSite{key: x.Name, at: Location{m, x.Node().Start()}, node: x.Node(), operand: t.findExportStep(m, x.Name)})
		}
		return &step{kind: objectStep, module: m, allocation: a}
	}
	if i := m.FindExport(name); i >= 0 && m.Index < len(t.modules) && t.modules[m.Index].Module == m && t.modules[m.Index].isFolded {
		if s := t.exports[&t.modules[m.Index].exports[i]].step; s != nil {
			return s
		}
	}
	declared := m.Resolve(name)
	if declared.Kind != source.Declared {
		return &step{kind: RunStep, module: m}
	}
	n := declared.Module.Exports[declared.Export].Node()
	s := &step{kind: exportStep, module: declared.Module, node: n, name: declared.Module.Exports[declared.Export].Name}
	if n.Kind() != syntax.Ident {
		n = n.First()
	}
	s.source = t.getUnevaluatedStep(declared.Module, n)
	return s
}

// listModifications returns a step for each top-level statement, other than a declaration, that mentions the name that s declares.
func (l *Lineage) listModifications(s *step) (steps []*step) {
	binding, bound := s.node.Binding()
	if s.node.Kind() != syntax.Ident || !bound || !binding.TopLevel() || !l.runs(s.module) || isConst(binding) && isPrimitiveStep(s) {
		return nil
	}
	if !l.hasIndexedStatements[s.module] {
		l.hasIndexedStatements[s.module] = true
		for statement := range s.module.Tree.Root().Children() {
			if isDeclaration(statement) || strings.HasPrefix(statement.Source(), "console.") {
				continue
			}
			for name := range listIdentifiers(statement) {
				if mentioned, bound := name.Binding(); bound && !slices.Contains(l.statements[mentioned], statement) {
					l.statements[mentioned] = append(l.statements[mentioned], statement)
				}
			}
		}
	}
	if l.modifications[binding] == nil {
		for _, statement := range l.statements[binding] {
			steps = append(steps, &step{kind: RunStep, module: s.module, node: statement, inputs: l.trace.appendMentions(nil, s.module, statement, binding)})
		}
		l.modifications[binding] = steps
	}
	return l.modifications[binding]
}

func isDeclaration(statement syntax.Node) bool {
	switch statement.Kind() {
	case syntax.Import, syntax.Export, syntax.ExportNames, syntax.ExportFrom, syntax.ExportAll, syntax.ExportDefault,
		syntax.Variables, syntax.FunctionDecl, syntax.ClassDecl, syntax.Enum:
		return true
	}
	return false
}

// listIdentifiers yields the identifiers in n, and n if it is one.
func listIdentifiers(n syntax.Node) iter.Seq[syntax.Node] {
	return func(yield func(syntax.Node) bool) {
		for stack := []syntax.Node{n}; len(stack) > 0; {
			top := stack[len(stack)-1]
			if top.Kind() == syntax.Ident && !yield(top) {
				return
			}
			stack = slices.AppendSeq(stack[:len(stack)-1], top.Children())
		}
	}
}

// mayDefineKey reports whether the object that n gives, on any branch, may have key.
func (t *trace) mayDefineKey(m *source.Module, n syntax.Node, key string) bool {
	const maxVisitedNodes = 1000
	remaining := maxVisitedNodes
	var visit func(m *source.Module, n syntax.Node) bool
	visit = func(m *source.Module, n syntax.Node) bool {
		switch n, remaining = n.Unwrap(), remaining-1; {
		case remaining < 0:
		case isLiteral(n):
			return false
		case n.Kind() == syntax.Conditional:
			return visit(m, n.First().Next()) || visit(m, n.First().Next().Next())
		case isCondition(n):
			return n.Op() != syntax.And && visit(m, n.First()) || visit(m, n.First().Next())
		case n.Kind() == syntax.Object:
			for member := range n.Children() {
				if written, hasKey := member.First().Key(); member.Kind() == syntax.Spread && visit(m, member.First()) || member.Kind() != syntax.Spread && (!hasKey || written == key) {
					return true
				}
			}
			return false
		case n.Kind() == syntax.Ident:
			if declaring, initializer := findConstInitializer(m, n); declaring != nil {
				return visit(declaring, initializer)
			}
			return n.Text() != "undefined"
		}
		return true
	}
	return visit(m, n)
}

// findConstInitializer follows a name, through imports too, to the initializer of a const. The module is nil if there is none.
func findConstInitializer(m *source.Module, name syntax.Node) (*source.Module, syntax.Node) {
	binding, bound := name.Binding()
	if !bound {
		return nil, name
	}
	if imp, imported := m.ImportOf(binding); imp != nil && imp.Target != nil && imp.Target.Tree != nil && imported != "*" {
		if declared := imp.Target.Resolve(imported); declared.Kind == source.Declared && declared.Module.Exports[declared.Export].Node().Kind() == syntax.Ident {
			m = declared.Module
			binding, _ = m.Exports[declared.Export].Node().Binding()
		}
	}
	if initializer := findInitializer(binding); initializer.Kind() != syntax.Absent {
		return m, initializer
	}
	return nil, name
}
