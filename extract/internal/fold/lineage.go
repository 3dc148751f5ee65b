package fold

import (
	"fmt"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// MaxLineageNodes bounds the nodes of one Lineage.
const MaxLineageNodes = 20_000_000

// NoNode is the index of a node that would have no inputs and no meaning of its own.
const NoNode = -1

// A Lineage is a graph from values to what they were computed from. It grows with each value that is
// asked for: a node is a step of the trace, restricted to the part of its value that matters.
type Lineage struct {
	Nodes []LineageNode

	trace *trace
	runs  func(*source.Module) bool

	nodeIndexes map[demand]int
	selectors   map[selector]*selector
	parameters  map[string]int
	// selecting holds the unevaluated steps that are being followed. They may form a cycle.
	selecting map[*step]bool

	hasIndexedStatements map[*source.Module]bool
	statements           map[syntax.Binding][]syntax.Node
	modifications        map[syntax.Binding][]*step

	jsonRoots map[*source.Module]*jsonValue
}

// A LineageNode is one step in the making of a value.
type LineageNode struct {
	Kind StepKind
	// Inputs are indexes of nodes. The first is the source of a value that is only passed on.
	Inputs []int
	// Name is that of a parameter or an export, or the key that is missing.
	Name string
	step *step
	// jsonSpan is that of a literal in a JSON file, which has no syntax tree.
	jsonSpan Span
}

// An Aspect is how much of a value matters.
type Aspect uint8

// The aspects. For those from Keys on, literals do not matter, but only what may select other literals.
const (
	Contents  Aspect = iota // the value with all its members
	Identity                // a primitive, or which object it is
	Keys                    // its keys, or its length
	valueKind               // which kind of value it is
	presence                // whether it exists
)

// A selector is a path of keys, and then an aspect. Equal selectors are one pointer.
type selector struct {
	key    string
	rest   *selector // nil at the end of the path
	aspect Aspect
}

type demand struct {
	step     *step
	selector *selector
}

// NewLineage returns an empty graph. It needs Options.Trace. runs gives the final verdicts.
func (b *Build) NewLineage(runs func(*source.Module) bool) *Lineage {
	return &Lineage{
		trace: b.trace, runs: runs, jsonRoots: map[*source.Module]*jsonValue{},
		nodeIndexes: map[demand]int{}, selectors: map[selector]*selector{}, parameters: map[string]int{}, selecting: map[*step]bool{},
		hasIndexedStatements: map[*source.Module]bool{}, statements: map[syntax.Binding][]syntax.Node{}, modifications: map[syntax.Binding][]*step{},
	}
}

// AddValue adds the lineage of the value under keys in an export of m, and returns its node.
func (l *Lineage) AddValue(m *source.Module, export string, keys []string, aspect Aspect) (int, error) {
	return l.addMember(l.trace.findExportStep(m, export), keys, aspect)
}

// AddConstValue is AddValue for a top-level const, which need not be exported.
func (l *Lineage) AddConstValue(binding syntax.Binding, keys []string, aspect Aspect) (int, error) {
	return l.addMember(l.trace.bindings[binding].step, keys, aspect)
}

func (l *Lineage) addMember(s *step, keys []string, aspect Aspect) (int, error) {
	selected := l.selectAspect(aspect)
	for _, key := range slices.Backward(keys) {
		selected = l.prependKey(key, selected)
	}
	index := l.addNode(s, selected)
	return index, l.checkSize()
}

func (l *Lineage) checkSize() error {
	if len(l.Nodes) > MaxLineageNodes {
		return fmt.Errorf("the lineage has more than %d steps", MaxLineageNodes)
	}
	return nil
}

func (l *Lineage) internSelector(s selector) *selector {
	if l.selectors[s] == nil {
		l.selectors[s] = new(s)
	}
	return l.selectors[s]
}

func (l *Lineage) selectAspect(aspect Aspect) *selector {
	return l.internSelector(selector{aspect: aspect})
}

func (l *Lineage) prependKey(key string, rest *selector) *selector {
	return l.internSelector(selector{key, rest, rest.aspect})
}

func isPrimitiveStep(s *step) bool { return s.value != nil && js.IsPrimitive(s.value) }

// addNode returns the node of s under selected, or NoNode.
func (l *Lineage) addNode(s *step, selected *selector) int {
	if s = l.trace.expandStep(s); s == nil || len(l.Nodes) > MaxLineageNodes {
		return NoNode
	}
	switch {
	case s.kind == RunStep && s.module.IsJSON() && s.module.LoadError == nil:
		return l.addJSONLiteral(s, selected)
	case s.kind == ParameterStep && selected.rest != nil:
		return l.addParameter(s, selected)
	case selected.aspect >= Keys && s.source == nil && s.allocation == nil && l.hasFixedKind(s, selected):
		return NoNode
	case l.selecting[s], s.source == nil && s.allocation == nil && s.kind != HostStep, isPrimitiveStep(s) && selected.aspect < Keys:
		selected = l.selectAspect(Contents)
	}
	if index, known := l.nodeIndexes[demand{s, selected}]; known {
		return index
	}
	index := len(l.Nodes)
	l.nodeIndexes[demand{s, selected}], l.Nodes = index, append(l.Nodes, LineageNode{})
	b := nodeBuilder{l, LineageNode{Kind: s.kind, Name: s.name, step: s}}
	if s.value == nil && s.key != nil && !l.selecting[s] {
		l.selecting[s] = true
		defer delete(l.selecting, s)
	}
	b.addInputs(s, selected)
	if selected.aspect >= Keys && len(b.Inputs) == 0 && b.Kind != RunStep {
		l.nodeIndexes[demand{s, selected}], l.Nodes = NoNode, l.Nodes[:index]
		return NoNode
	}
	l.Nodes[index] = b.LineageNode
	return index
}

func (l *Lineage) addParameter(s *step, selected *selector) int {
	if selected.aspect == presence && selected.rest.rest == nil && !l.trace.Host.DeclaresParam(selected.key) {
		return NoNode
	}
	index, known := l.parameters[selected.key]
	if !known {
		index = len(l.Nodes)
		read := &step{module: s.module, node: s.node, value: readPath(s.value, l.prependKey(selected.key, l.selectAspect(Contents)))}
		l.parameters[selected.key], l.Nodes = index, append(l.Nodes, LineageNode{Kind: ParameterStep, Name: selected.key, step: read})
	}
	return index
}

// hasFixedKind reports whether no input can change the kind or the keys of what s gives under selected.
func (l *Lineage) hasFixedKind(s *step, selected *selector) bool {
	switch s.kind {
	case methodStep:
		return selected.rest == nil && isPrimitiveStep(s) && isTotalMethod(s.node)
	case HostStep:
		return len(s.inputs) == 0 || selected.rest == nil && selected.aspect == valueKind && s.value != nil && !js.IsPrimitive(s.value)
	}
	return s.kind != RunStep
}

// isTotalMethod reports whether a built-in method throws, and which kind it returns, by the kinds of its operands alone.
func isTotalMethod(call syntax.Node) bool {
	switch call.First().First().Next().Text() {
	case "join", "concat", "includes", "indexOf", "startsWith", "endsWith", "slice", "substring", "split", "trim", "toUpperCase", "toLowerCase", "replace", "replaceAll":
		return true
	}
	return false
}

// readPath returns the value at the path of selected inside v, or nil if that is not known.
func readPath(v js.Value, selected *selector) js.Value {
	for ; v != nil && selected.rest != nil; selected = selected.rest {
		var member js.Value = js.Undefined
		switch container := v.(type) {
		case *js.Array:
			if i, isIndex := js.ArrayIndex(selected.key); isIndex && int64(i) < int64(len(container.Items())) {
				member = container.Items()[i]
			}
		case *js.Object:
			member, _ = container.Get(selected.key)
		case *js.Envelope:
			member, _ = container.Form().Get(selected.key)
		case js.Live:
			member, _ = container.Get(selected.key)
		}
		v = unwrapPending(member)
	}
	return v
}
