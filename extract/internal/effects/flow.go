package effects

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// The limits on following one object. Past the first a variable's alias is widened, and past the second the object escapes.
const (
	maxAliasesPerVariable = 16
	maxFlowSteps          = 200_000
	maxMutations          = 16 // one decides every verdict; more only inform `fix`
)

// A mutation is code that may write the tracked object.
type mutation struct {
	trigger Location // the load-time code that leads to the write or escape
	builtin string
	key     string // the property that is written, or anyKey
}

// A tracker follows one object from each expression that yields it to the code that uses that expression.
type tracker struct {
	referenceWalker
	queue     []flow
	followed  map[aliasedNode]bool
	aliases   map[syntax.Node]int // how many a variable has
	mutations []mutation
	// callsEscape says that the object may hold functions, which write what they have access to.
	callsEscape bool
	// isHostObject says that the object is an export of the host.
	isHostObject bool
	onlyModule   *source.Module // if set, flows in other modules are ignored
}

// A flow says that the expression at Location has the alias.
type flow struct {
	Location
	alias
}

func (p *program) newTracker() *tracker {
	t := &tracker{followed: map[aliasedNode]bool{}, aliases: map[syntax.Node]int{}}
	t.referenceWalker = referenceWalker{p, map[aliasedNode]bool{}, func(reference Location, a alias) {
		// To search for a trigger costs more than to follow a built-in or a computed import, which are seldom written.
		if t.onlyModule == reference.Module || t.onlyModule == nil && (a.builtin != "" || p.findTrigger(reference).Module != nil) {
			t.addFlow(reference, reference.Node, a)
		}
	}}
	return t
}

// findMutations processes all flows, and returns the mutations.
func (t *tracker) findMutations() []mutation {
	for steps := 0; len(t.queue) > 0 && len(t.mutations) < maxMutations; steps, t.queue = steps+1, t.queue[1:] {
		if steps == maxFlowSteps {
			t.recordMutation(t.queue[0], anyKey)
			break
		}
		t.applyUse(t.queue[0])
	}
	return t.mutations
}

// addFlow queues the flow of a into n, a node of the same module as from.
func (t *tracker) addFlow(from Location, n syntax.Node, a alias) {
	if key := (aliasedNode{n, a.accessPath}); a.exists() && !t.followed[key] {
		t.followed[key] = true
		t.queue = append(t.queue, flow{Location{from.Module, n}, a})
	}
}

func (t *tracker) recordMutation(f flow, key string) {
	trigger := t.findTrigger(f.Location)
	if trigger != f.Location && f.firstCallSite.Module != nil {
		trigger = t.findTrigger(f.firstCallSite)
	}
	if trigger.Module != nil {
		t.mutations = append(t.mutations, mutation{trigger, f.builtin, key})
	}
}

// recordWrite records an assignment to the property key of the value, which changes the object if the value is a part of it,
// or may if a container gets a method.
func (t *tracker) recordWrite(f flow, operation syntax.Node, key string) {
	isMethod := operation.Kind() == syntax.Assign && syntax.IsFunction(operation.First().Next()) && containsThis(operation.First().Next())
	if f.exists() && (f.depth == 0 || isMethod) {
		t.recordMutation(flow{Location{f.Module, operation}, f.alias}, key)
	}
}

// recordEscape records a use of the value that is not modelled.
func (t *tracker) recordEscape(f flow) {
	index, unit := t.getTreeIndex(f.Module), f.Node
	for unit.Kind() != syntax.Absent && unit.Kind() != syntax.Declarator && !syntax.IsFunction(unit) {
		unit = index.Parent(unit)
	}
	if unit.Kind() == syntax.Declarator && t.isEvaluated(f.Module, unit) && t.Build.Folded(f.Module, unit) {
		// What the fold evaluates writes nothing, but its result may hold the object.
		t.bindPattern(f.Location, unit.First(), f.widen())
	} else if f.exists() && !f.ignoresEscapes {
		t.recordMutation(f, anyKey)
	}
	t.hasConstructorEscaped = t.hasConstructorEscaped || dataConstructors[f.builtin]
}

// applyUse applies the construct around f's expression.
func (t *tracker) applyUse(f flow) {
	parent, child := t.getParent(f.Location)
	isFirst := child == parent.First()
	if f.Node.GlobalName() == "eval" {
		t.recordMutation(f, anyKey)
		return
	}
	if f.depth > 0 && f.keys[0] == selectorKey && (f.Node.Kind() == syntax.Name || syntax.IsAccess(parent) && !isFirst) {
		t.applySelector(f, parent)
		return
	}
	if t.isTarget(f.Location) && (parent.Kind() != syntax.Assign || !parent.Op().IsLogical()) {
		return
	}
	switch parent.Kind() {
	case syntax.Expression, syntax.Computed, syntax.If, syntax.For, syntax.While, syntax.DoWhile, syntax.Switch, syntax.Case, syntax.ImportCall:
	case syntax.Template:
		if grandparent, _ := t.getParent(Location{f.Module, parent}); grandparent.Kind() == syntax.Tagged && grandparent.First() != parent {
			t.passToExternal(f, grandparent)
		} else if f.Node.Kind() == syntax.Chunk {
			t.addFlow(f.Location, parent, f.alias)
		}
	case syntax.Unary:
		if parent.Op() == syntax.Await {
			t.addFlow(f.Location, parent, f.alias)
		}
	case syntax.Binary, syntax.Conditional, syntax.Sequence:
		if parent.Kind() == syntax.Binary && parent.Op().IsLogical() || parent.Kind() == syntax.Conditional && !isFirst || parent.Kind() == syntax.Sequence && child.Next().Kind() == syntax.Absent {
			t.addFlow(f.Location, parent, f.alias)
		}
	case syntax.Member, syntax.Index:
		if isFirst {
			t.applyAccess(f, parent)
		}
	case syntax.Call, syntax.New, syntax.Tagged:
		if isFirst {
			t.applyCall(f, parent)
		} else {
			t.passArgument(f, parent, child)
		}
	case syntax.Spread:
		container, _ := t.getParent(Location{f.Module, parent})
		if item := (flow{Location{f.Module, parent}, f.load(anyKey)}); container.Kind() == syntax.Object || container.Kind() == syntax.Array {
			t.storeInLiteral(item, container, anyKey)
		} else if item.exists() {
			t.passArgument(item, container, parent)
		}
	case syntax.Array:
		t.storeInLiteral(f, parent, anyKey)
	case syntax.Property:
		container, _ := t.getParent(Location{f.Module, parent})
		t.storeInLiteral(f, container, getLiteralKey(f.Module, parent.First()))
	case syntax.Declarator, syntax.Default:
		t.bindPattern(f.Location, parent.First(), f.alias)
	case syntax.Assign:
		if parent.Op() == syntax.None || parent.Op().IsLogical() {
			if t.addFlow(f.Location, parent, f.alias); !isFirst {
				t.bindPattern(f.Location, parent.First(), f.alias)
			}
		}
	case syntax.ForEach:
		if parent.Op() == syntax.Of {
			t.bindPattern(f.Location, parent.First(), f.load(anyKey))
		}
	case syntax.Return, syntax.Function:
		t.returnValue(f, parent)
	case syntax.ExportDefault:
		t.walkExport(f.Module, "default", f.alias)
	default:
		t.recordEscape(f)
	}
}

// applySelector follows the member that the key at f selects in user, an access or a property.
func (t *tracker) applySelector(f flow, user syntax.Node) {
	member := f.load(selectorKey)
	if member.ignoresEscapes = member.builtin == "constructor"; syntax.IsAccess(user) {
		t.addFlow(f.Location, user, member)
	} else if t.isTarget(f.Location) { // in a pattern
		t.bindPattern(f.Location, f.Node.Next(), member)
	}
}

// isTarget reports whether the expression at l is assigned or deleted.
func (p *program) isTarget(l Location) bool {
	switch parent, child := p.getParent(l); parent.Kind() {
	case syntax.Update, syntax.Rest, syntax.ArrayPattern, syntax.Params, syntax.Catch:
		return true
	case syntax.Assign, syntax.Default, syntax.ForEach, syntax.Declarator, syntax.FunctionDecl:
		return child == parent.First()
	case syntax.Unary:
		return parent.Op() == syntax.Delete
	case syntax.Property:
		return p.getTreeIndex(l.Module).Parent(parent).Kind() == syntax.ObjectPattern
	}
	return false
}

// getLiteralKey returns the text of a key that is a literal or a const that holds one, and otherwise anyKey.
func getLiteralKey(m *source.Module, key syntax.Node) string {
	if key.Kind() == syntax.Computed {
		key = key.First()
	}
	if text, isLiteral := resolveDefinition(m, key).Node.Key(); isLiteral {
		return text
	}
	return anyKey
}

func (t *tracker) applyAccess(f flow, access syntax.Node) {
	at, key := Location{f.Module, access}, getLiteralKey(f.Module, access.First().Next())
	switch parent, child := t.getParent(at); {
	case (parent.Kind() == syntax.Call || parent.Kind() == syntax.Tagged) && child == parent.First():
		t.callMethod(f, parent, key)
		return
	case t.isTarget(at):
		t.recordWrite(f, parent, key)
	}
	t.addFlow(f.Location, access, f.load(key))
}

// applyCall applies a call of the value itself.
func (t *tracker) applyCall(f flow, call syntax.Node) {
	if f.depth == 0 && t.callsEscape {
		t.recordEscape(f)
	} else if f.depth > 0 || f.builtin == "" && !f.ignoresEscapes {
		t.addFlow(f.Location, call, f.load(resultKey))
	}
}

// storeInLiteral follows the value into an object or array literal, unless its methods could reach it.
func (t *tracker) storeInLiteral(f flow, literal syntax.Node, key string) {
	// A function under a symbol is called implicitly, as by iteration.
	if key == "__proto__" || t.usesThis(Location{f.Module, literal}) || key == anyKey && literal.Kind() == syntax.Object && f.isFunctionResult() {
		t.recordEscape(f)
	} else {
		t.addFlow(f.Location, literal, f.wrap(key))
	}
}

// usesThis reports whether literal is an object literal with a function that refers to `this`.
func (p *program) usesThis(literal Location) bool {
	if _, isKnown := p.thisUsers[literal.Node]; !isKnown {
		p.thisUsers[literal.Node] = literal.Node.Kind() == syntax.Object && slices.ContainsFunc(slices.Collect(literal.Node.Children()), func(member syntax.Node) bool {
			code := resolveDefinition(literal.Module, member.First().Next()).Node
			return syntax.IsFunction(code) && (containsThis(code) || member.Op() == syntax.Set)
		})
	}
	return p.thisUsers[literal.Node]
}

// followSymbol follows a into every reference to the variable s.
func (t *tracker) followSymbol(s symbol, a alias) {
	if t.aliases[s.Node] >= maxAliasesPerVariable {
		a = a.widen()
	}
	if key := (aliasedNode{s.Node, a.accessPath}); a.exists() && !t.visited[key] {
		t.visited[key] = true
		t.aliases[s.Node]++
		t.walkSymbol(s, a)
	}
}

// bindPattern follows a into the targets of pattern, a node of the same module as from.
func (t *tracker) bindPattern(from Location, pattern syntax.Node, a alias) {
	switch pattern = pattern.Unwrap(); pattern.Kind() {
	case syntax.Absent:
	case syntax.Default, syntax.Variables, syntax.Declarator:
		t.bindPattern(from, pattern.First(), a)
	case syntax.ObjectPattern, syntax.ArrayPattern:
		for element := range pattern.Children() {
			switch key, target := element.TwoChildren(); {
			case element.Kind() == syntax.Rest:
				t.bindPattern(from, key, a.copyItems())
			case pattern.Kind() == syntax.ArrayPattern:
				t.bindPattern(from, element, a.load(anyKey))
			default:
				t.bindPattern(from, target, a.load(getLiteralKey(from.Module, key)))
			}
		}
	default:
		if binding, bound := pattern.Binding(); bound && pattern.Kind() == syntax.Ident && !pattern.Has(syntax.ParameterProperty) {
			t.followSymbol(symbol{Location: Location{from.Module, binding.Ident()}}, a)
		} else {
			t.recordEscape(flow{from, a})
		}
	}
}

// returnValue follows the value out of the function around n. The function then holds it, as its result.
func (t *tracker) returnValue(f flow, n syntax.Node) {
	index := t.getTreeIndex(f.Module)
	for n.Kind() != syntax.Program && !syntax.IsFunction(n) {
		n = index.Parent(n)
	}
	if !syntax.IsFunction(n) || n.Has(syntax.Generator) || index.Parent(n).Kind() == syntax.Method {
		t.recordEscape(f)
		return
	}
	holder := f.wrap(resultKey)
	t.bindPattern(f.Location, n.First(), holder)
	if n.Kind() == syntax.Function || n.First().Kind() == syntax.Absent {
		t.addFlow(f.Location, n, holder)
	}
}
