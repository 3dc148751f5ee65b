package fold

import (
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// An EventKind is a way in which an evaluation bears on verdicts.
type EventKind string

// The kinds of event.
const (
	// FailureEvent: Unit fails.
	FailureEvent EventKind = "failure"
	// ReadEvent: Unit reads Target, and fails if that does.
	ReadEvent EventKind = "read"
	// HoldEvent: Unit holds an object of Target.
	HoldEvent EventKind = "hold"
	// BranchEvent: with other values of what it depends on, the evaluation may have other events.
	BranchEvent EventKind = "branch"
	// SkipEvent: Unit has code that the fold skips, and that the effect analysis may evaluate.
	SkipEvent EventKind = "skip"
)

// A Unit is a module, or with an Offset of 0 or more the top-level const that is declared there.
type Unit struct {
	Module *source.Module
	Offset int
}

// An Event is something that has happened in a fold, and the lineage of the reasons.
type Event struct {
	Kind         EventKind
	Unit, Target Unit
	// Causes are the nodes of the tests that led to the event, and of its operands.
	Causes []int
}

// A guard is the test of a branch that is being evaluated, inside those of outer.
type guard struct {
	test  *step
	outer *guard
}

// An eventLog is the part of a trace that only Options.RecordEvents fills.
type eventLog struct {
	events []recordedEvent
	guard  *guard
	// frames are the expressions that are being evaluated.
	frames []expressionFrame
}

type expressionFrame struct {
	node         syntax.Node
	operandStart int
}

type recordedEvent struct {
	kind         EventKind
	unit, target Unit
	guard        *guard
	operands     []*step
	aspect       Aspect
}

func (t *trace) recordsEvents() bool { return t != nil && t.RecordEvents }

// addGuard makes test a guard of what is evaluated until restore is called.
func (t *trace) addGuard(test *step) (restore func()) {
	if !t.recordsEvents() {
		return func() {}
	}
	outer := t.guard
	t.guard = &guard{test, outer}
	return func() { t.guard = outer }
}

// enterExpression begins the evaluation of n, and leave ends it. The step of n is on top of the operands then.
func (t *trace) enterExpression(n syntax.Node) (leave func()) {
	restoreGuard := func() {}
	if depth := len(t.frames); depth > 0 {
		if parent := t.frames[depth-1]; skipsOperands(parent.node) && len(t.operands) > parent.operandStart {
			restoreGuard = t.addGuard(t.operands[parent.operandStart].step)
		}
	}
	t.frames = append(t.frames, expressionFrame{n, len(t.operands)})
	return func() {
		t.frames = t.frames[:len(t.frames)-1]
		t.recordEvaluation(n, t.getTop().step)
		restoreGuard()
	}
}

// skipsOperands reports whether the first operand of n decides if the others are evaluated.
func skipsOperands(n syntax.Node) bool {
	return isCondition(n) || n.Kind() == syntax.Call && syntax.IsAccess(n.First()) && n.First().Has(syntax.Optional|syntax.InChain)
}

func (t *trace) recordEvaluation(n syntax.Node, s *step) {
	if s.kind == ParameterStep && s.node == n || t.inferPrimitiveKind(t.module.Module, n, false) != js.KindUnknown {
		return
	}
	if binding, bound := n.Binding(); n.Kind() == syntax.Ident && bound && binding.TopLevel() && isConst(binding) {
		t.recordEvent(ReadEvent, Unit{t.module.Module, binding.Decl().Start()}, Contents)
	}
	_, isEnvelope := s.value.(*js.Envelope)
	switch {
	case s.value == nil: // the file has failed, whatever the value would be
		if s.node == n && s.kind == conditionStep {
			t.recordEvent(BranchEvent, Unit{}, Identity, s.inputs...)
		}
	case s.node != n:
		t.recordEvent(BranchEvent, Unit{}, valueKind, s)
	case s.kind == methodStep && !isTotalMethod(n), (s.kind == HostStep || s.kind == constructionStep) && !isEnvelope:
		t.recordEvent(BranchEvent, Unit{}, Contents, s) // any operand may make the code throw
	default:
		t.recordEvent(BranchEvent, Unit{}, valueKind, s)
	}
}

// recordEvent records an event of the current module, and of the const that is being evaluated.
func (t *trace) recordEvent(kind EventKind, target Unit, aspect Aspect, operands ...*step) {
	if !t.recordsEvents() {
		return
	}
	event := recordedEvent{kind, Unit{t.currentModule.Module, -1}, target, t.guard, operands, aspect}
	t.events = append(t.events, event)
	if kind == FailureEvent || kind == ReadEvent {
		event.unit = Unit{t.loadingModule.Module, t.loadOffset}
		t.events = append(t.events, event)
	}
}

// recordOperandEvent records an event that may depend on the operands of the innermost expression.
func (t *trace) recordOperandEvent(kind EventKind, target *source.Module) {
	if !t.recordsEvents() {
		return
	}
	if len(t.frames) == 0 { // a top-level pattern is matched against the last operand
		t.recordEvent(kind, Unit{target, -1}, valueKind, t.getTop().step)
		return
	}
	frame := t.frames[len(t.frames)-1]
	operands, aspect := listSteps(t.operands[frame.operandStart:]), Contents
	switch kind := frame.node.Kind(); {
	case kind == syntax.Ident:
		operands = nil
	case kind == syntax.Object || kind == syntax.Array || kind == syntax.Template:
		operands = operands[max(len(operands)-1, 0):]
		fallthrough
	case syntax.IsAccess(frame.node):
		aspect = valueKind
	}
	t.recordEvent(kind, Unit{target, -1}, aspect, operands...)
}

// recordSkippedBody records that a failure in the current call hides what the rest of it would have done.
func (t *trace) recordSkippedBody() {
	if t.recordsEvents() {
		t.recordEvent(BranchEvent, Unit{}, Contents, t.getUnevaluatedStep(t.callSite.module.Module, t.callSite.call))
	}
}

// recordCaptureEvent records that the current module holds x, as it does whenever that is an object.
func (t *trace) recordCaptureEvent(x *export) {
	if t.recordsEvents() {
		t.recordEvent(HoldEvent, Unit{x.module.Module, -1}, valueKind, t.findExportOrigin(x).step)
	}
}

// inferPrimitiveKind returns the one kind that n gives without failing, whatever the parameters are, or
// KindUnknown. With ignoresTest it leaves out the test of n, if n is a conditional.
func (t *trace) inferPrimitiveKind(m *source.Module, n syntax.Node, ignoresTest bool) js.Kind {
	const maxSourceLength = 2000 // keeps a long chain of operators linear
	infer := func(operand syntax.Node) js.Kind { return t.inferPrimitiveKind(m, operand, false) }
	n = n.Unwrap()
	kind, isSure := js.KindUnknown, true
	switch first, second := n.TwoChildren(); {
	case n.End()-n.Start() > maxSourceLength:
	case n.Kind() == syntax.String:
		kind = js.KindString
	case n.Kind() == syntax.Number:
		kind = js.KindNumber
	case n.Kind() == syntax.True, n.Kind() == syntax.False:
		kind = js.KindBool
	case n.Kind() == syntax.Template:
		kind = js.KindString
		for part := range n.Children() {
			isSure = isSure && (part.Kind() == syntax.Chunk || infer(part) != js.KindUnknown)
		}
	case n.Kind() == syntax.Unary && n.Op() == syntax.Not:
		kind, isSure = js.KindBool, infer(first) != js.KindUnknown
	case n.Kind() == syntax.Conditional:
		kind = infer(second)
		isSure = kind == infer(second.Next()) && (ignoresTest || infer(first) != js.KindUnknown)
	case isCondition(n):
		kind = infer(first)
		isSure = kind == infer(second)
	case n.Kind() == syntax.Binary && isIdentityTest(n.Op()):
		kind, isSure = js.KindBool, infer(first) != js.KindUnknown && infer(second) != js.KindUnknown
	case n.Kind() == syntax.Member && first.Kind() == syntax.Ident && t.Params.Values != nil:
		if binding, bound := first.Binding(); bound {
			if imp, name := m.ImportOf(binding); imp != nil && name == "params" && t.Host.IsParams(imp.Specifier) {
				value, isBound := t.Params.Values.Get(second.Text())
				kind, isSure = value.Kind(), isBound && js.IsPrimitive(value)
			}
		}
	}
	if !isSure {
		return js.KindUnknown
	}
	return kind
}

// ListEvents returns the events of the fold, with their causes as nodes of l. It needs Options.RecordEvents.
func (l *Lineage) ListEvents() (events []Event, err error) {
	t := l.trace
	guardNodes := map[*guard]int{nil: NoNode}
	var addGuardNode func(g *guard) int
	addGuardNode = func(g *guard) int {
		if _, known := guardNodes[g]; !known {
			inputs := appendNode(appendNode(nil, addGuardNode(g.outer)), l.addNode(g.test, l.selectAspect(Identity)))
			guardNodes[g], l.Nodes = len(l.Nodes), append(l.Nodes, LineageNode{Kind: conditionStep, Inputs: inputs, step: g.test})
		}
		return guardNodes[g]
	}
	for _, recorded := range t.events {
		event := Event{recorded.kind, recorded.unit, recorded.target, appendNode(nil, addGuardNode(recorded.guard))}
		for _, operand := range recorded.operands {
			event.Causes = appendNode(event.Causes, l.addNode(operand, l.selectAspect(recorded.aspect)))
		}
		if len(event.Causes) > 0 || event.Kind != BranchEvent {
			events = append(events, event)
		}
	}
	for _, m := range t.modules {
		if m.Tree != nil && !m.runs && !m.isData {
			for statement := range m.Tree.Root().Children() {
				events = l.appendSkipEvents(events, m.Module, statement)
			}
		}
	}
	return events, l.checkSize()
}

func appendNode(nodes []int, index int) []int {
	if index == NoNode {
		return nodes
	}
	return append(nodes, index)
}

// appendSkipEvents appends an event for each part of n that the fold has not evaluated, and that cannot affect the other parts.
func (l *Lineage) appendSkipEvents(events []Event, m *source.Module, n syntax.Node) []Event {
	switch n.Kind() {
	case syntax.Declarator:
		if !l.trace.Attempted(m, n) && !l.trace.Folded(m, n) {
			events = l.appendSkipEvents(events, m, n.First().Next())
		}
		return events
	case syntax.Export, syntax.Variables, syntax.Object, syntax.Array, syntax.Property, syntax.Wrapped:
		for child := range n.Children() {
			events = l.appendSkipEvents(events, m, child)
		}
		return events
	case syntax.Absent, syntax.Name, syntax.Function:
		return events
	}
	if isDeclaration(n) && n.Kind() != syntax.ClassDecl && n.Kind() != syntax.Enum {
		return events
	}
	aspect := Contents
	if syntax.FindAccessRoot(n).Kind() == syntax.Ident && !strings.Contains(n.Source(), "[") { // only null or undefined can make this throw
		aspect = valueKind
	}
	return append(events, Event{Kind: SkipEvent, Unit: Unit{m, -1}, Causes: appendNode(nil, l.addNode(l.trace.getUnevaluatedStep(m, n), l.selectAspect(aspect)))})
}
