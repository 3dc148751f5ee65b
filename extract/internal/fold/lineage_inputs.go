package fold

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A nodeBuilder finds the inputs of one node. A value depends on what it is computed from, and on
// every test that could have put another value at its path.
type nodeBuilder struct {
	lineage *Lineage
	LineageNode
}

func (b *nodeBuilder) addInput(s *step, selected *selector) {
	if index := b.lineage.addNode(s, selected); index != NoNode && (len(b.Inputs) == 0 || b.Inputs[len(b.Inputs)-1] != index) {
		b.Inputs = append(b.Inputs, index)
	}
}

func (b *nodeBuilder) addEach(steps []*step, aspect Aspect) {
	for _, s := range steps {
		b.addInput(s, b.lineage.selectAspect(aspect))
	}
}

func (b *nodeBuilder) addInputs(s *step, selected *selector) {
	switch s.kind {
	case objectStep, arrayStep:
		b.addMembers(s, selected)
	case constructionStep:
		b.addConstructorArguments(s, selected)
	case HostStep:
		b.addHostArguments(s, selected)
	case ParameterStep: // as a whole
		b.Kind = objectStep
		for key := range js.Entries(b.lineage.trace.Params.Values) {
			b.addInput(s, b.lineage.prependKey(key, selected))
		}
	case operatorStep:
		if op := s.node.Op(); op == syntax.Not || isIdentityTest(op) {
			b.addEach(s.inputs, Identity)
		} else {
			b.addEach(s.inputs, Contents)
		}
	case templateStep, methodStep, RunStep:
		b.addTemplateText(s)
		b.addEach(s.inputs, Contents)
	default:
		b.addSource(s, selected)
	}
}

// addTemplateText counts the text of a template as one literal, at the opening backtick.
func (b *nodeBuilder) addTemplateText(s *step) {
	template := s.node
	if template.Kind() == syntax.Tagged {
		template = template.First().Next()
	}
	if s.kind != RunStep && template.Kind() == syntax.Template && slices.ContainsFunc(slices.Collect(template.Children()), hasText) {
		b.addInput(&step{kind: LiteralStep, module: s.module, node: template}, b.lineage.selectAspect(Contents))
	}
}

func hasText(part syntax.Node) bool { return part.Kind() == syntax.Chunk && part.Text() != "" }

// addSource is for a step that passes a value on.
func (b *nodeBuilder) addSource(s *step, selected *selector) {
	l := b.lineage
	switch {
	case s.key != nil && s.value != nil && s.value.Kind() == js.KindEnvelope && isAttributeOf(s, s.source):
		b.Kind = HostStep
	case s.key != nil:
		b.addInput(s.source, l.prependKey(*s.key, selected))
	case s.kind == callStep && s.inputs != nil && selected.rest != nil && readPath(s.source.value, l.prependKey(selected.key, l.selectAspect(Contents))) == js.Undefined:
		b.Kind = HostStep // the host has added this member to a composite's instance
		b.addEach(append([]*step{s.source}, s.inputs...), Contents)
	default:
		b.addInput(s.source, selected)
	}
	switch s.kind {
	case conditionStep:
		if b.mayChoiceMatter(s, selected) {
			b.addEach(s.inputs, Identity)
		}
	case defaultStep:
		b.addEach(s.inputs, Identity)
	case constStep, exportStep:
		b.addEach(l.listModifications(s), Contents)
	}
}

// isAttributeOf reports whether s gives a reference to an attribute, which no prop of the entity changes.
func isAttributeOf(s, entity *step) bool {
	reference := s.value.(*js.Envelope)
	if reference.Denotes() != js.AttrRef || reference.Uncomputed != "" || entity == nil || entity.value == nil {
		return false
	}
	return entity.value.Kind() == js.KindEnvelope || !reference.Opaque() && entity.value.Kind() == js.KindLive
}

// mayChoiceMatter reports whether the other branch of the condition s may differ in what is selected.
func (b *nodeBuilder) mayChoiceMatter(s *step, selected *selector) bool {
	t := b.lineage.trace
	switch {
	case selected.aspect == presence && selected.rest != nil && selected.rest.rest == nil:
		return t.mayDefineKey(s.module, s.node, selected.key)
	case selected.aspect == valueKind:
		return t.inferPrimitiveKind(s.module, s.node, true) == js.KindUnknown
	}
	return selected.aspect >= Keys || s.source != s.inputs[0] // else the source includes the test
}

func (b *nodeBuilder) addMembers(s *step, selected *selector) {
	l, a := b.lineage, s.allocation
	if selected.rest != nil && (selected.key != "length" || s.kind == objectStep) {
		b.addMember(s, selected)
		return
	}
	if selected.rest == nil && selected.aspect == Contents {
		for i := range a.members {
			if member := &a.members[i]; a.findMember(member.key) == member {
				b.addInput(member.getStep(s), selected)
			}
		}
	}
	if selected.rest != nil && selected.aspect < Keys || selected.rest == nil && (selected.aspect == Contents || selected.aspect == Keys) {
		for _, spread := range a.spreads {
			if spread.operand.value == nil {
				b.addInput(spread.operand, l.selectAspect(Contents))
			} else {
				b.addInput(spread.operand, l.selectAspect(Keys))
			}
		}
	}
	if len(b.Inputs) == 0 {
		b.Kind = LiteralStep
	}
}

// addMember adds the member that selected names, and the spreads that could have replaced or moved it.
func (b *nodeBuilder) addMember(s *step, selected *selector) {
	l, a := b.lineage, s.allocation
	index := a.findMemberIndex(selected.key)
	if index >= 0 {
		b.addInput(a.members[index].getStep(s), selected.rest)
	} else {
		b.Kind, b.Name = MissingStep, selected.key
	}
	for _, spread := range a.spreads {
		switch isKnown := spread.operand.value != nil; {
		case s.kind == arrayStep && (index < 0 || spread.memberIndex <= index):
			if isKnown {
				b.addInput(spread.operand, l.selectAspect(Keys))
			} else if index < 0 {
				b.Kind, b.Name = arrayStep, ""
				b.addInput(spread.operand, l.selectAspect(Contents))
			}
		case s.kind == arrayStep || spread.memberIndex <= index:
		case isKnown:
			b.addInput(spread.operand, l.prependKey(selected.key, l.selectAspect(presence)))
		case spread.node.Kind() != syntax.Spread || l.trace.mayDefineKey(s.module, spread.node.First(), selected.key):
			b.Kind, b.Name = objectStep, ""
			b.addInput(spread.operand, selected)
		}
	}
}

// getStep returns the step of the member's value in the literal container.
func (member *memberSite) getStep(container *step) *step {
	switch {
	case member.step != nil || member.operand == nil:
	case member.node.Kind() == syntax.Spread:
		member.step = &step{kind: spreadStep, module: container.module, node: member.node, source: member.operand, key: &member.sourceKey}
		member.step.value = readPath(member.operand.value, &selector{key: member.sourceKey, rest: &selector{}})
	case member.node.Kind() == syntax.Property:
		member.step = &step{kind: propertyStep, module: container.module, node: member.node.First(), source: member.operand, value: member.operand.value}
	default:
		member.step = member.operand
	}
	return member.step
}

// addConstructorArguments follows a member to the argument that has the same value at that path, and
// else to all arguments.
func (b *nodeBuilder) addConstructorArguments(s *step, selected *selector) {
	arguments := s.allocation.arguments
	if selected.rest == nil && selected.aspect != Contents && selected.aspect != Keys {
		return
	}
	if index, inside := findStoredArgument(s.value, arguments, selected); inside != nil {
		b.addInput(arguments[index].origin.step, inside)
		return
	}
	if selected.rest != nil || len(arguments) == 0 {
		b.Kind = HostStep
	}
	if selected.rest != nil && (selected.key == "entityType" || s.value.Kind() == js.KindEnvelope && selected.key != "args") {
		return
	}
	for i := range arguments {
		b.addInput(arguments[i].origin.step, b.lineage.selectAspect(Contents))
	}
}

// findStoredArgument returns the argument that instance holds at the path of selected, and the rest of that path, or nil.
func findStoredArgument(instance js.Value, arguments []argumentSite, selected *selector) (index int, inside *selector) {
	if selected.rest == nil {
		return 0, nil
	}
	if i, isIndex := js.ArrayIndex(selected.rest.key); instance.Kind() == js.KindEnvelope && selected.key == "args" && isIndex && int(i) < len(arguments) {
		return int(i), selected.rest.rest
	}
	actual := readPath(instance, selected)
	for i, argument := range arguments {
		if js.IsPrimitive(argument.value) || selected.key == "attributes" && i == 0 {
			continue
		}
		if inside = selected; selected.key == "props" || selected.key == "attributes" {
			if inside = selected.rest; instance.Kind() == js.KindEnvelope {
				return i, inside
			}
		}
		given := readPath(argument.value, inside)
		isSame := actual != nil && given != nil && (js.SameValue(actual, given) || inside.aspect >= Keys && actual.Kind() == given.Kind())
		if isSame && (inside != selected || actual != js.Undefined) {
			return i, inside
		}
	}
	return 0, nil
}

// addHostArguments adds all that the host's code was given, unless the path leads into the arguments of an envelope.
func (b *nodeBuilder) addHostArguments(s *step, selected *selector) {
	if envelope, ok := s.value.(*js.Envelope); ok && envelope.Denotes() == js.HostCall && selected.rest != nil && selected.key == "args" && selected.rest.rest != nil {
		if i, isIndex := js.ArrayIndex(selected.rest.key); isIndex && int(i) < len(s.inputs) {
			b.addInput(s.inputs[i], selected.rest.rest)
			return
		}
	}
	b.addTemplateText(s)
	b.addEach(s.inputs, Contents)
	if s.node.Kind() == syntax.Call && s.node.First().Kind() == syntax.Ident && b.lineage.trace.Executing {
		b.addInput(b.lineage.trace.getUnevaluatedStep(s.module, s.node.First()), b.lineage.selectAspect(Contents))
	}
}
