package fold

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// An origin says which code wrote a value (F-Obs-Provenance). It covers the value's members too,
// unless it has an allocation or isParameter is set.
type origin struct {
	// call is the innermost call whose body wrote the value, or nil.
	call *callFrame
	at   Location
	// parameters are those of call that the value is computed from.
	parameters []parameterRead
	allocation *allocationSite
	// step is the value's lineage. selectMember does not maintain it.
	step *step

	isParameter   bool // the value is parameters[0] itself
	isUnknown     bool // a host supplied the value, or an operand of it
	dependsOnHost bool // isUnknown holds for the value, a member, or an argument behind either
}

var hostOrigin = origin{isUnknown: true, dependsOnHost: true}

// A callFrame is one evaluation of the body of a project function or a composite.
type callFrame struct {
	node      syntax.Node
	name      string // under which the callee is exported
	at        Location
	sequence  int // a call that starts later has a higher one
	arguments []argumentSite
}

// A parameterRead is a path into the arguments of a call.
type parameterRead struct {
	path string
	// isWhole says that path is the name of a function's only parameter. The paths of its members omit it.
	isWhole bool
	// at is where the caller wrote the value, and argument its origin there. Both are zero for an omitted argument.
	at       Location
	argument *origin
	// deferredKeys are members that are yet to be selected from an argument that is itself a parameter,
	// each followed by NUL. Selecting them at once would cost the call depth for every read.
	deferredKeys string
}

func (t *trace) getTop() origin {
	if t == nil || len(t.operands) == 0 {
		return origin{}
	}
	return t.operands[len(t.operands)-1]
}

func (t *trace) push(o origin) {
	if t != nil {
		t.operands = append(t.operands, o)
	}
}

// selectMember returns the origin of v, the member key of a value with the origin o.
func (o origin) selectMember(key string, v js.Value) origin {
	if o.isParameter {
		read := o.parameters[0].selectMember(key, v)
		o.parameters, o.dependsOnHost = []parameterRead{read}, read.argument != nil && read.argument.dependsOnHost
		return o
	}
	member, found := o.allocation.findOrigin(key, v)
	if found {
		member.call = cmp.Or(member.call, o.call) // a top-level value belongs to the body that reads it
		return member
	}
	if o.allocation != nil && (len(o.allocation.arguments) == 0 || js.IsPrimitive(v)) {
		o.allocation, o.dependsOnHost = nil, false
	}
	return o
}

func (r parameterRead) selectMember(key string, v js.Value) parameterRead {
	var step any = key
	if i, isIndex := js.ArrayIndex(key); isIndex {
		step = int(i)
	}
	if r.isWhole || r.path == "" {
		r.path, r.isWhole = engine.FormatPath([]any{step}), false
	} else {
		r.path += engine.FormatPath([]any{"_", step})[1:]
	}
	if r.argument != nil && r.argument.isParameter {
		r.deferredKeys += key + "\x00"
	} else if r.argument != nil {
		if member := r.argument.allocation.findMember(key); member != nil {
			r.at = Location{member.at.Module, member.valueOffset}
		}
		argument := r.argument.selectMember(key, v)
		r.argument = &argument
	}
	return r
}

// findOrigin returns the origin of v, the member key of what a has created. A constructor may store
// an argument, a copy of its props, or each of the props.
func (a *allocationSite) findOrigin(key string, v js.Value) (origin, bool) {
	if member := a.findMember(key); member != nil {
		return member.origin, true
	}
	if a == nil {
		return origin{}, false
	}
	for _, argument := range a.arguments {
		if argument.value == v {
			return argument.origin, true
		}
	}
	for _, argument := range a.arguments {
		if props, isObject := argument.value.(*js.Object); isObject {
			if member, own := props.Get(key); own && member == v {
				return argument.origin.selectMember(key, v), true
			}
			if key == "props" && !js.IsPrimitive(v) {
				return argument.origin, true
			}
		}
	}
	return origin{}, false
}

// evaluateTraced returns evaluate(n), and replaces the origins of n's operands with that of the result.
func (e *evaluator) evaluateTraced(n syntax.Node, evaluate func(*evaluator, syntax.Node) js.Value) js.Value {
	t := e.trace
	if t == nil {
		return evaluate(e, n)
	}
	if t.RecordEvents {
		defer t.enterExpression(n)()
	}
	start := len(t.operands)
	v := evaluate(e, n)
	returnedCall := t.returnedCall == n
	o := t.computeOrigin(n, v, t.operands[start:])
	o.step = t.computeStep(n, v, t.operands[start:], o.step, returnedCall)
	t.operands = append(t.operands[:start], o)
	return v
}

func (t *trace) computeOrigin(n syntax.Node, v js.Value, operands []origin) origin {
	last := t.getTop()
	switch n.Kind() {
	case syntax.Wrapped:
		return last
	case syntax.Ident:
		return t.findNameOrigin(n)
	case syntax.Object, syntax.Array, syntax.New:
		dependsOnHost := slices.ContainsFunc(operands, func(o origin) bool { return o.dependsOnHost })
		return origin{call: t.callFrame, at: t.locateNode(n), allocation: t.allocations[unwrapPending(v)], dependsOnHost: dependsOnHost}
	case syntax.Member, syntax.Index:
		key, _ := getLiteralKey(n)
		return last.selectMember(key, unwrapPending(v))
	case syntax.Conditional, syntax.Binary:
		if len(operands) == 0 || n.Kind() == syntax.Binary && !n.Op().IsLogical() {
			break
		}
		// An object keeps its origins, unless it is the default for a parameter.
		isDefault := n.Kind() == syntax.Binary && len(operands) == 2 && len(operands[0].parameters) > 0
		if !js.IsPrimitive(v) && !isDefault {
			return last
		}
		if test := &operands[0]; test.allocation != nil { // its members do not decide the test
			test.allocation, test.dependsOnHost = nil, false
		}
	case syntax.Call, syntax.Tagged:
		isMethod := n.First().Kind() == syntax.Member
		switch {
		case t.returnedCall == n:
			t.returnedCall = syntax.Node{}
			return last
		case isMethod && js.Summarize(v).Depth > 1: // the result holds objects that other code wrote
			return hostOrigin
		case !isMethod && (v.Kind() != js.KindPending || t.callFrame == nil):
			return hostOrigin
		}
	}
	return t.deriveOrigin(n, operands)
}

// deriveOrigin returns the origin of a value that n computes from operands.
func (t *trace) deriveOrigin(n syntax.Node, operands []origin) origin {
	derived := origin{call: t.callFrame, at: t.locateNode(n)}
	var visited map[visitKey]bool
	for i := range operands {
		derived.dependsOnHost = derived.dependsOnHost || operands[i].dependsOnHost
		derived.addOperand(&operands[i], &visited)
	}
	slices.SortStableFunc(derived.parameters, func(a, b parameterRead) int { return cmp.Compare(a.path, b.path) })
	derived.parameters = slices.CompactFunc(derived.parameters, func(a, b parameterRead) bool { return a.path == b.path })
	return derived
}

type visitKey struct {
	origin       *origin
	deferredKeys string
}

// addOperand adds to o the parameters of its call that operand depends on, also through nested calls.
func (o *origin) addOperand(operand *origin, visited *map[visitKey]bool) {
	if o.call == nil || operand.call == nil || operand.call.sequence < o.call.sequence || operand.isUnknown {
		o.isUnknown = o.isUnknown || operand.dependsOnHost
		return
	}
	visit := func(next *origin, deferredKeys string) {
		if *visited == nil {
			*visited = map[visitKey]bool{}
		}
		if next == nil || (*visited)[visitKey{next, deferredKeys}] {
			return
		}
		(*visited)[visitKey{next, deferredKeys}] = true
		for _, key := range strings.Split(deferredKeys, "\x00")[:strings.Count(deferredKeys, "\x00")] {
			next = new(next.selectMember(key, js.Undefined))
		}
		o.addOperand(next, visited)
	}
	for _, read := range operand.parameters {
		if operand.call == o.call {
			o.parameters = append(o.parameters, read)
		} else {
			visit(read.argument, read.deferredKeys)
		}
	}
	if a := operand.allocation; a != nil {
		for i := range a.members {
			visit(&a.members[i].origin, "")
		}
		for i := range a.arguments {
			visit(&a.arguments[i].origin, "")
		}
	}
}

// findNameOrigin returns the origin of what the identifier n stands for.
func (t *trace) findNameOrigin(n syntax.Node) origin {
	o := origin{at: t.locateNode(n)}
	switch binding, bound := n.Binding(); {
	case !bound:
	case !binding.TopLevel():
		if variable, _ := t.findLocal(binding); variable != nil {
			return *variable.origin
		}
	case t.module.bindings[binding.Index()].export != nil:
		o = t.findExportOrigin(t.module.bindings[binding.Index()].export)
	case binding.Kind() != syntax.ImportBinding:
		o = t.bindings[binding]
	default:
		if imp, imported := t.module.ImportOf(binding); imp == nil || imported != "params" || !t.Host.IsParams(imp.Specifier) {
			return hostOrigin
		}
	}
	o.call = cmp.Or(o.call, t.callFrame)
	return o
}

func (t *trace) findExportOrigin(x *export) origin {
	o, found := t.exports[x]
	if m := x.module; !found && x == &m.namespace {
		o = origin{at: Location{Module: m.Module}, allocation: &allocationSite{}}
		for i := range m.exports {
			member := memberSite{key: m.exports[i].name, at: o.at, origin: t.exports[&m.exports[i]]}
			o.allocation.members = append(o.allocation.members, member)
			o.dependsOnHost = o.dependsOnHost || member.origin.dependsOnHost
		}
		t.exports[x] = o
	}
	if x.name == "*" && o.step == nil {
		o.step = t.findExportStep(x.module.Module, x.name)
		t.exports[x] = o
	}
	return o
}

// recordExportOrigin records the origin of x, which has just been evaluated. n is the Node of its source.Export.
func (t *trace) recordExportOrigin(x *export, n syntax.Node) {
	if t == nil {
		return
	}
	o := t.getTop() // of a default export or a re-export
	name := n
	if n.Kind() == syntax.Specifier {
		name = n.First()
	}
	if name.Kind() == syntax.Ident {
		o = t.findNameOrigin(name)
		o.step = t.computeNameStep(name, x.value, o.step)
	} else if o.step == nil {
		o.step = t.getUnevaluatedStep(t.module.Module, n.First())
		if imp := t.module.ImportAt(n); imp != nil && imp.Target != nil && !n.Has(syntax.Star) {
			o.step = t.findExportStep(imp.Target, name.Text())
		}
	}
	if o.step.kind == constStep && o.step.node == n { // same-file readers then pass through the export too
		o.step.kind, o.step.name = exportStep, x.name
	} else {
		o.step = t.newStep(exportStep, n, x.value, o.step)
		o.step.name = x.name
	}
	t.exports[x], t.operands = o, t.operands[:0]
}

func (t *trace) recordBinding(binding syntax.Binding, v js.Value, o origin) {
	if t != nil {
		t.bindings[binding] = t.withDeclaration(o, binding, v)
	}
}

// newCallFrame returns nil if there is no trace.
func (t *trace) newCallFrame(call syntax.Node, arguments []argumentSite) *callFrame {
	if t == nil {
		return nil
	}
	t.callCount++
	return &callFrame{call, t.findExportName(call.First()), t.locateNode(call), t.callCount, arguments}
}

// findExportName returns the name under which callee is imported, else exported, else declared.
func (t *trace) findExportName(callee syntax.Node) string {
	if imp, imported := t.module.findImport(callee); imp != nil {
		return imported
	}
	binding, _ := callee.Binding()
	f := t.module.bindings[binding.Index()].value.(*function)
	if f.exportName == "" {
		f.exportName = binding.Name()
		for _, x := range t.module.Exports {
			if local, _ := x.Node().First().Binding(); x.Node().Kind() == syntax.Specifier && local == binding {
				f.exportName = x.Name
				break
			}
		}
	}
	return f.exportName
}

// newParameterOrigin returns the origin of the parameter at index, which is declared by pattern.
func (c *callFrame) newParameterOrigin(index int, pattern syntax.Node, isOnlyParameter bool) origin {
	if c == nil {
		return origin{}
	}
	var read parameterRead
	if pattern.Kind() == syntax.Ident {
		read.path, read.isWhole = pattern.Text(), isOnlyParameter
	}
	if index < len(c.arguments) && c.arguments[index].value != js.Undefined {
		read.at, read.argument = c.arguments[index].at, &c.arguments[index].origin
	}
	return origin{call: c, parameters: []parameterRead{read}, isParameter: true, dependsOnHost: read.argument != nil && read.argument.dependsOnHost}
}

// recordReturn says that the origin on top of the stack is that of the result of call.
func (t *trace) recordReturn(call syntax.Node) {
	if t != nil {
		t.returnedCall = call
	}
}
