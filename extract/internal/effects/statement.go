package effects

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A scope holds the variables of one execution of a function, block or loop. That of a module holds none: see interpreter.topLevel.
type scope struct {
	parent *scope
	module *source.Module
	// node is the Owner of the scope's bindings. It is Absent for a module.
	node syntax.Node
	last *variable // the latest to be initialized
	this value     // nil outside a method
}

type variable struct {
	value     value
	owner     *source.Module
	createdAt int
	binding   syntax.Binding
	previous  *variable // in the same scope
}

// A frame is the state of the current call.
type frame struct {
	depth int
	// result joins the values returned so far. Once it is set, the remaining code may not run.
	result value
}

// enterScope starts a scope for the bindings of n. Pass the result to leaveScope.
func (in *interpreter) enterScope(n syntax.Node) (outer *scope) {
	outer = in.scope
	in.scope = &scope{parent: outer, module: outer.module, node: n, this: outer.this}
	return outer
}

func (in *interpreter) leaveScope(outer *scope) { in.scope = outer }

// findVariable returns the variable of binding, which is nil until it is initialized, and its scope unless it is top-level.
func (in *interpreter) findVariable(binding syntax.Binding) (v *variable, s *scope) {
	if binding.TopLevel() {
		return in.topLevel[binding.Ident()], nil
	}
	for s = in.scope; s.node != binding.Owner(); s = s.parent {
		in.requireModelled(s.parent != nil)
	}
	distance := 0
	for v = s.last; v != nil && v.binding != binding; v = v.previous {
		distance++
	}
	in.chargeSteps(distance / 16)
	return v, s
}

func (in *interpreter) declareVariable(name syntax.Node, v value) {
	binding, _ := name.Binding()
	existing, s := in.findVariable(binding)
	// A `var` outlives its block, and may share its name with a parameter or function.
	in.requireModelled(binding.Ident() == name && (binding.Kind() != syntax.VarBinding || in.branchStart == 0 && existing == nil))
	if declared := (&variable{v, in.loadingModule, in.timestamp, binding, nil}); s == nil {
		in.topLevel[name] = declared
	} else {
		s.last, declared.previous = declared, s.last
	}
}

func (in *interpreter) readVariable(name syntax.Node) value {
	in.setPosition(name)
	binding, bound := name.Binding()
	switch {
	case !bound:
		return in.readGlobal(name.Text())
	case binding.TopLevel():
		imp, _ := in.scope.module.ImportOf(binding)
		in.throwUnless(imp == nil || !imp.Erased && !binding.Decl().Has(syntax.TypeOnly), "is imported only as a type")
		return in.readSymbol(resolveBinding(in.scope.module, binding))
	}
	v, _ := in.findVariable(binding)
	in.throwUnless(v != nil, "is used before its declaration")
	return v.value
}

func (in *interpreter) assignVariable(name syntax.Node, v value) {
	binding, bound := name.Binding()
	if bound && binding.TopLevel() && in.scope.module != in.loadingModule {
		in.failWrite("the variable `" + name.Text() + "` of " + in.scope.module.Path)
	}
	in.requireModelled(bound && slices.Contains([]syntax.BindingKind{syntax.LetBinding, syntax.VarBinding, syntax.ParameterBinding}, binding.Kind()))
	target, _ := in.findVariable(binding)
	in.requireModelled(target != nil && target.owner == in.loadingModule)
	in.writeCount++
	if target.createdAt < in.branchStart { // the other branch leaves the old value
		v = joinValues(target.value, v)
	}
	target.value = v
}

// bindPattern matches v against a pattern, and declares its names.
func (in *interpreter) bindPattern(pattern syntax.Node, v value) {
	switch pattern.Kind() {
	case syntax.Absent:
	case syntax.Default:
		target, fallback := pattern.TwoChildren()
		in.bindPattern(target, in.coalesce(v, undefinedType, func() value { return in.evaluate(fallback) }))
	case syntax.ArrayPattern:
		in.setPosition(pattern)
		in.bindElements(pattern, in.listItems(v), v)
	case syntax.ObjectPattern:
		in.setPosition(pattern)
		in.throwUnless(getTypes(v)&nullishTypes == 0, "may destructure undefined or null")
		var keys []string
		for element := range pattern.Children() {
			key, target := element.TwoChildren()
			if element.Kind() == syntax.Property {
				keys = append(keys, in.evaluateKey(key))
				in.bindPattern(target, in.getProperty(v, keys[len(keys)-1]))
				continue
			}
			rest := in.newObject(plainObject)
			for _, entry := range in.listEntries(v) {
				if !slices.Contains(keys, entry.Key) {
					rest.defineProperty(entry.Key, entry.Value)
				}
			}
			in.bindPattern(element.First(), rest)
		}
	default:
		in.requireModelled(pattern.Kind() == syntax.Ident && !pattern.Has(syntax.ParameterProperty))
		in.declareVariable(pattern, v)
	}
}

// bindElements matches items against an ArrayPattern or Params. collection, which may be nil, is what yields them.
func (in *interpreter) bindElements(pattern syntax.Node, items []value, collection value) {
	version, index := getVersion(collection), 0
	for element := range pattern.Children() {
		if element.Kind() == syntax.Rest {
			in.bindPattern(element.First(), in.newArray(slices.Clone(items[min(index, len(items)):])))
		} else {
			in.bindPattern(element, getArgument(items, index))
		}
		in.requireModelled(getVersion(collection) == version)
		index++
	}
}

// getVersion returns a number that changes with the collection v. Iteration is modelled only while it does not.
func getVersion(v value) int {
	if o, isObject := v.(*object); isObject {
		return o.version
	}
	return 0
}

// executeAll executes first and the statements after it, in the current scope.
func (in *interpreter) executeAll(first syntax.Node) (hasReturned bool) {
	for statement := range first.SelfAndSiblings() {
		if statement.Kind() == syntax.FunctionDecl {
			in.declareVariable(statement.First(), in.newClosure(statement))
		}
	}
	for ; first.Kind() != syntax.Absent && !hasReturned; first = first.Next() {
		hasReturned = in.execute(first)
	}
	return hasReturned
}

// execute reports whether the statement certainly returns. After one that may return, the code continues as a branch.
func (in *interpreter) execute(n syntax.Node) (hasReturned bool) {
	in.chargeSteps(1)
	switch first := n.First(); n.Kind() {
	case syntax.Absent, syntax.Empty, syntax.FunctionDecl:
	case syntax.Expression:
		in.evaluate(first)
	case syntax.Block:
		defer in.leaveScope(in.enterScope(n))
		return in.executeAll(first)
	case syntax.Variables:
		return in.executeAll(first)
	case syntax.Declarator:
		in.setPosition(n)
		in.requireModelled(n.Op() != syntax.Using)
		in.bindPattern(first, in.evaluate(first.Next()))
	case syntax.ClassDecl:
		in.declareVariable(first, in.evaluateClass(n))
	case syntax.Enum:
		in.executeEnum(n)
	case syntax.ExportDefault:
		if isNamedDeclaration(first) {
			return in.execute(first)
		}
		in.topLevel[n] = &variable{value: in.evaluate(first)}
	case syntax.If:
		return in.evaluateBranches(in.evaluate(first), func(isTruthy bool) value { return js.Bool(in.execute(selectBranch(n, isTruthy))) }) == js.Bool(true)
	case syntax.ForEach:
		return in.executeForEach(n)
	case syntax.Return:
		in.frame.result = joinValues(in.frame.result, in.evaluate(first))
		return true
	case syntax.Throw:
		in.setPosition(n)
		in.throwUnless(false, "may be reached when the file loads")
	default:
		in.setPosition(n)
		in.failUnmodelled()
	}
	return false
}

func (in *interpreter) executeEnum(n syntax.Node) {
	name, first := n.TwoChildren()
	in.setPosition(n)
	enum := in.newObject(plainObject)
	in.declareVariable(name, enum)
	defer in.leaveScope(in.enterScope(n))
	var v value = js.Number(-1)
	for member := range first.SelfAndSiblings() {
		key, initializer := member.TwoChildren()
		if initializer.Kind() == syntax.Absent {
			v = in.applyBinary(syntax.Add, v, js.Number(1))
		} else {
			v = in.evaluate(initializer)
		}
		in.declareVariable(key, v)
		if enum.defineProperty(key.Text(), v); !hasOnly(stringType, v) {
			enum.defineProperty(in.toKey(v), js.String(key.Text()))
		}
	}
	// The compiler inlines the members, so a write would not change what they read.
	enum.isLocked = true
}

// selectBranch returns the branch of an If or Conditional.
func selectBranch(n syntax.Node, isTruthy bool) syntax.Node {
	if isTruthy {
		return n.First().Next()
	}
	return n.First().Next().Next()
}

func (in *interpreter) executeForEach(n syntax.Node) (hasReturned bool) {
	declaration, subject, body := n.ThreeChildren()
	outer := in.enterScope(n) // the subject sees the loop's variables uninitialized
	defer in.leaveScope(outer)
	collection := in.evaluate(subject)
	in.setPosition(n)
	in.requireModelled(!n.Has(syntax.Async) && declaration.Kind() == syntax.Variables && declaration.Op() != syntax.Using)
	version, iterated := getVersion(collection), collection
	if n.Op() == syntax.In {
		in.recordBuiltinUse(anyKey)
		iterated = builtins["Object.keys"](in, []value{collection})
	}
	for _, item := range in.listItems(iterated) {
		in.scope = &scope{parent: outer, module: outer.module, node: n, this: outer.this}
		if in.bindPattern(declaration.First().First(), item); in.execute(body) {
			return true
		}
		in.setPosition(n)
		in.requireModelled(getVersion(collection) == version)
	}
	return false
}
