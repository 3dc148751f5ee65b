package rewrite

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// An inlining replaces one call with the helper's result, after any declarations that it needs.
type inlining struct {
	copier
	helper *helper
	// scope is the Program or a composite's factory. statement is the one in it that has the call, or Absent.
	call, scope, statement syntax.Node
	// arguments has one expression for each parameter.
	arguments []syntax.Node
	// declared has the indexes of the parameters that become consts.
	declared []int
	// comments are written before the call's declarations.
	comments []span
}

// planInlining returns nil unless name is the callee of a call that can be inlined.
func (h *helper) planInlining(name syntax.Node) *inlining {
	call := h.index.Parent(name)
	if call.Kind() != syntax.Call || call.First() != name || call.Has(syntax.Optional) || h.startsStatement(call) {
		return nil
	}
	i := &inlining{copier: h.newCopier(), helper: h, call: call, arguments: slices.Collect(name.Next().SelfAndSiblings())}
	if !i.findScope() || !i.completeArguments() || len(h.listCommentsOutside(getSpan(call), i.listArgumentSpans())) > 0 {
		return nil
	}
	var moves []move
	needsDeclarations := len(h.constants) > 0
	for index, p := range h.parameters {
		binding, isName := p.pattern.Binding()
		value := i.arguments[index]
		var uses []syntax.Node
		if isName {
			uses = h.listReferences(binding)
			i.substitutions[binding] = substitution{value: value, assertedType: i.getAssertedType(p)}
		}
		switch {
		case isName && len(uses) == 0 && !isLiteral(value): // dropping it could leave an import unused
			return nil
		case isName && (isLiteral(value) || h.isStableName(value)):
		case len(uses) == 1 && h.canSubstitute(uses[0], value):
			moves, i.declared = append(moves, move{uses[0], value}), append(i.declared, index)
		case value.Contains(syntax.IsFunction):
			return nil
		default:
			needsDeclarations, i.declared = true, append(i.declared, index)
		}
	}
	if !needsDeclarations && h.keepsEvaluationOrder(h.result, moves) {
		i.declared = nil
		return i
	}
	if !i.isEvaluatedFirst() {
		return nil
	}
	for _, index := range i.declared {
		i.renameVariables(h.parameters[index].pattern)
	}
	for _, statement := range h.constants {
		for declarator := range statement.Children() {
			i.renameVariables(declarator.First())
		}
	}
	return i
}

func (i *inlining) listArgumentSpans() (spans []span) {
	for _, argument := range i.arguments {
		spans = append(spans, getSpan(argument))
	}
	return spans
}

// findScope reports whether the call is in a top-level declaration or directly in a factory, where no variable hides a name of the helper.
func (i *inlining) findScope() bool {
	block := i.Tree.Root()
	if i.scope = i.findEnclosingFunction(i.call); i.scope.Kind() == syntax.Absent {
		i.scope = block
	} else if block = i.scope.First().Next().Next(); i.index.Parent(i.scope).Kind() != syntax.Call || i.findEnclosingFunction(i.scope).Kind() != syntax.Absent ||
		i.scope.Contains(func(n syntax.Node) bool {
			binding, bound := n.Binding()
			return bound && !binding.TopLevel() && i.helper.freeNames[n.Text()]
		}) {
		return false
	}
	for n := i.call; n != i.scope; n = i.index.Parent(n) {
		if i.index.Parent(n) == block && (block.Kind() == syntax.Block || block.Kind() == syntax.Program) {
			i.statement = n
		} else if kind := n.Kind(); n != block && (kind == syntax.Class || kind >= syntax.Params && kind != syntax.Declarator && kind != syntax.Variables) {
			return false // which may have a scope of its own
		}
	}
	isInitialized := i.helper.statement == i.helper.function || i.helper.statement.End() <= i.call.Start()
	return isInitialized && (i.statement.Kind() == syntax.Absent || i.statement.Kind() == syntax.Return || i.getDeclaration().Kind() == syntax.Variables)
}

func (i *inlining) getDeclaration() syntax.Node {
	if i.statement.Kind() == syntax.Export {
		return i.statement.First()
	}
	return i.statement
}

// completeArguments applies the defaults, and reports whether it is known which of them apply.
func (i *inlining) completeArguments() bool {
	for index, p := range i.helper.parameters {
		hasDefault := p.defaultValue.Kind() != syntax.Absent
		if index == len(i.arguments) && hasDefault && isLiteral(p.defaultValue) {
			i.arguments = append(i.arguments, p.defaultValue)
		}
		if index >= len(i.arguments) {
			return false
		}
		if value := i.arguments[index]; value.Kind() == syntax.Spread || hasDefault && !isLiteral(value) && value.Kind() != syntax.Template && value.Kind() != syntax.Object {
			return false
		}
	}
	return len(i.arguments) == len(i.helper.parameters)
}

// getAssertedType returns the type that an argument needs, so that the body sees the parameter's type and not a narrower one.
func (i *inlining) getAssertedType(p parameter) string {
	declaredType := p.declaredType
	if declaredType == "" && p.defaultValue.Kind() != syntax.Absent {
		declaredType = i.listWidenedTypes(p.defaultValue, 0)[0]
	}
	if binding, isName := p.pattern.Binding(); isName && (declaredType == "string" || declaredType == "number") && !i.needsWideType(binding) {
		return ""
	}
	return declaredType
}

// isEvaluatedFirst reports whether the call's statement evaluates it before anything that is observable.
func (i *inlining) isEvaluatedFirst() bool {
	if i.statement.Kind() == syntax.Absent {
		return false
	}
	root := i.statement.First()
	if declaration := i.getDeclaration(); declaration.Kind() == syntax.Variables {
		root = declaration.First().First().Next()
	}
	return root.Kind() != syntax.Absent && i.keepsEvaluationOrder(root, []move{{use: i.call}})
}

func (i *inlining) renameVariables(pattern syntax.Node) {
	for name := range pattern.DeclaredIdents() {
		binding, _ := name.Binding()
		i.substitutions[binding] = substitution{name: i.reserveName(i.scope, binding.Name())}
	}
}

func (i *inlining) addEdits(r *Rewrite) *Rewrite {
	h, anchor := i.helper, i.call
	if i.statement.Kind() != syntax.Absent {
		anchor = i.statement
	}
	indent := i.getIndent(anchor.Start())
	var prefix fragment
	for _, comment := range i.comments {
		prefix = append(prefix, i.copySpan(comment).wrap("", i.newline+indent)...)
	}
	for _, index := range i.declared {
		p := h.parameters[index]
		value := i.copyOperand(i.arguments[index], assignmentLevel, indent)
		if assertedType := i.getAssertedType(p); assertedType != "" {
			value = i.copyOperand(i.arguments[index], primaryLevel, indent).wrap("", " as "+assertedType)
		}
		prefix = slices.Concat(prefix, i.copyNode(p.pattern, indent).wrap("const ", " = "), value.wrap("", ";"+i.newline+indent))
	}
	for _, statement := range h.constants {
		prefix = append(prefix, i.copyNode(statement, indent).wrap("", i.newline+indent)...)
	}
	result := substitution{value: h.result, assertedType: h.resultType}
	if h.result.Kind() == syntax.New && h.result.First().Source() == h.resultType {
		result.assertedType = ""
	}
	replacement := i.copyInPlaceOf(i.call, result, i.getIndent(i.call.Start()))
	start := i.call.Start()
	if len(prefix) > 0 && anchor != i.call {
		start = i.includeLeadingComments(getSpan(anchor)).start
	}
	return r.replaceSpan(span{start, i.call.End()}, slices.Concat(prefix, i.copySpan(span{start, i.call.Start()}), replacement))
}
