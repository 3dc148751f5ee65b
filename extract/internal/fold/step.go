package fold

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A StepKind says what one step of a lineage does with a value.
type StepKind string

// The kinds of step.
const (
	// These give a value. A host step and a run step have inputs if they are calls.
	LiteralStep   StepKind = "literal"
	ParameterStep StepKind = "parameter"
	HostStep      StepKind = "host"
	RunStep       StepKind = "run"
	MissingStep   StepKind = "missing"

	// These pass on the value of their source, or one member of it.
	constStep     StepKind = "const"
	exportStep    StepKind = "export"
	importStep    StepKind = "import"
	argumentStep  StepKind = "argument"
	defaultStep   StepKind = "default"
	callStep      StepKind = "call"
	propertyStep  StepKind = "property"
	spreadStep    StepKind = "spread"
	memberStep    StepKind = "member"
	conditionStep StepKind = "condition"

	// These make a value from their inputs.
	objectStep       StepKind = "object"
	arrayStep        StepKind = "array"
	constructionStep StepKind = "construction"
	operatorStep     StepKind = "operator"
	templateStep     StepKind = "template"
	methodStep       StepKind = "method"

	// unevaluatedStep is code that the fold has no value for. Its kind is derived from its syntax on first use.
	unevaluatedStep StepKind = ""
)

// A step is one evaluation of an expression, linked to those that it was computed from. Members are
// selected only when a [Lineage] is asked for one, so recording takes constant time for each expression.
type step struct {
	kind   StepKind
	module *source.Module
	node   syntax.Node
	// name is that of the export, or of the parameter that receives an argument.
	name  string
	value js.Value // nil if it is not known

	source *step
	key    *string // the member of source that is passed on, or nil
	// inputs are the operands, or the test that chose source.
	inputs     []*step
	allocation *allocationSite
}

func (t *trace) newStep(kind StepKind, n syntax.Node, v js.Value, source *step) *step {
	s := &step{kind: kind, module: t.module.Module, node: n, source: source}
	if v != nil && !isUnknown(v) {
		s.value = unwrapPending(v)
	}
	return s
}

// maxTracedSteps bounds the memory for one file's calls. Past it, a call depends on all that it mentions.
const maxTracedSteps = 200_000

// computeStep returns the step of n, whose value is v. nameStep is what n stands for, if it is a name.
// returnedCall says that n is a call whose body was evaluated.
func (t *trace) computeStep(n syntax.Node, v js.Value, operands []origin, nameStep *step, returnedCall bool) *step {
	last := t.getTop().step
	switch kind := n.Kind(); {
	case t.budget.steps > maxTracedSteps && t.callFrame != nil:
		return t.getUnevaluatedStep(t.module.Module, n)
	case t.budget.steps > maxTracedSteps && returnedCall:
		s := t.newStep(RunStep, n, v, nil)
		s.inputs = t.appendMentions(nil, s.module, n, syntax.Binding{})
		return s
	case kind == syntax.Ident:
		return t.computeNameStep(n, v, nameStep)
	case isLiteral(n):
		return t.newStep(LiteralStep, n, v, nil)
	case kind == syntax.Wrapped && len(operands) > 0:
		return last
	case syntax.IsAccess(n) && len(operands) > 0:
		if key, isLiteral := getLiteralKey(n); isLiteral {
			s := t.newStep(memberStep, n, v, last)
			s.key = &key
			return s
		}
	case isCondition(n) && len(operands) > 0 && (!isUnknown(v) || operands[0].step.value != nil):
		s := t.newStep(conditionStep, n, v, last)
		s.inputs = []*step{operands[0].step}
		return s
	}
	if isUnknown(v) {
		return t.newFailedStep(n)
	}
	if returnedCall {
		s := t.newStep(callStep, n, v, last)
		if _, isLive := s.value.(js.Live); isLive { // the host has made a composite's instance
			s.inputs = listSteps(operands[:countArguments(n)])
		}
		return s
	}
	s := t.newStep(getOperationKind(n), n, v, nil)
	switch s.kind {
	case objectStep, arrayStep, constructionStep:
		if s.allocation = t.allocations[s.value]; s.allocation == nil {
			return t.newFailedStep(n)
		}
		s.allocation.step = s
		return s
	case HostStep:
		if n.Kind() == syntax.Call { // later operands are those of an interpretation that was declined
			operands = operands[:min(len(operands), countArguments(n))]
		}
	case methodStep:
		if last == nil { // see hostOrigin
			s.kind = HostStep
		}
	}
	s.inputs = listSteps(operands)
	return s
}

func isLiteral(n syntax.Node) bool {
	switch n.Kind() {
	case syntax.String, syntax.Number, syntax.BigInt, syntax.RegExp, syntax.True, syntax.False, syntax.Null:
		return true
	case syntax.Template:
		return n.First().Next().Kind() == syntax.Absent
	case syntax.Unary:
		return n.Op() == syntax.Negate && n.First().Kind() == syntax.Number
	}
	return false
}

func isCondition(n syntax.Node) bool {
	return n.Kind() == syntax.Conditional || n.Kind() == syntax.Binary && n.Op().IsLogical()
}

func getOperationKind(n syntax.Node) StepKind {
	switch n.Kind() {
	case syntax.Object:
		return objectStep
	case syntax.Array:
		return arrayStep
	case syntax.New:
		return constructionStep
	case syntax.Template:
		return templateStep
	case syntax.Call, syntax.Tagged:
		if n.First().Kind() == syntax.Member {
			return methodStep
		}
		return HostStep
	}
	return operatorStep
}

func listSteps(operands []origin) []*step {
	steps := make([]*step, 0, len(operands))
	for i := range operands {
		if operands[i].step != nil {
			steps = append(steps, operands[i].step)
		}
	}
	return steps
}

func (t *trace) computeNameStep(n syntax.Node, v js.Value, declared *step) *step {
	binding, bound := n.Binding()
	switch isImport := bound && binding.Kind() == syntax.ImportBinding; {
	case !bound && n.Text() == "undefined":
		return t.newStep(LiteralStep, n, v, nil)
	case declared != nil && isImport:
		return t.newStep(importStep, binding.Ident(), v, declared)
	case declared != nil:
		return declared
	case isImport && t.Params.Values != nil && v == js.Value(t.Params.Values):
		return t.newStep(ParameterStep, n, v, nil)
	case isImport && !isUnknown(v):
		return t.newStep(HostStep, n, v, nil)
	}
	return t.getUnevaluatedStep(t.module.Module, n)
}

// newFailedStep returns the step of an expression without a value. In a body, that includes the locals that it mentions.
func (t *trace) newFailedStep(n syntax.Node) *step {
	unevaluated := t.getUnevaluatedStep(t.module.Module, n)
	if t.callFrame == nil {
		return unevaluated
	}
	s := t.newStep(RunStep, n, nil, nil)
	s.inputs = []*step{unevaluated}
	for name := range listIdentifiers(n) {
		if binding, bound := name.Binding(); bound {
			if variable, _ := t.findLocal(binding); variable != nil && !slices.Contains(s.inputs, variable.origin.step) {
				s.inputs = append(s.inputs, variable.origin.step)
			}
		}
	}
	return s
}

// withDeclaration returns o as the origin of the name that binding declares.
func (t *trace) withDeclaration(o origin, binding syntax.Binding, v js.Value) origin {
	if binding.Kind() == syntax.ConstBinding {
		o.step = t.newStep(constStep, binding.Ident(), v, o.step)
	}
	return o
}

// selectPatternMember returns the origin of v, which element of a pattern takes from a value with the origin o.
func (t *trace) selectPatternMember(o origin, element syntax.Node, key string, v js.Value) origin {
	if t == nil {
		return o
	}
	member := o.selectMember(key, v)
	member.step = t.newStep(memberStep, element, v, o.step)
	member.step.key = &key
	return member
}

// getArgumentStep returns the step of what the current call passes for the parameter at index.
func (t *trace) getArgumentStep(index int, pattern syntax.Node) *step {
	frame := t.callFrame
	if index >= len(frame.arguments) {
		return &step{kind: MissingStep, module: frame.at.Module, node: frame.node, name: pattern.Source()}
	}
	argument := &frame.arguments[index]
	s := t.newStep(argumentStep, argument.node, argument.value, argument.origin.step)
	s.module, s.name = argument.at.Module, pattern.Source()
	return s
}
