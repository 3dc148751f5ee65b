package syntax

import "slices"

// A resolver walks a tree once, to tie each Ident to its variable and to raise the early errors.
//
// On entering a scope it first declares all that the scope declares, so that a use may come before
// its declaration, and then visits the code. A function's parameters and body share a scope, but
// the body's variables are declared after the default values are visited, which cannot see them.
type resolver struct {
	tree     *Tree
	input    *resolverInput
	bindings []binding

	names      nameTable
	scope      scope
	members    map[member]int32
	containers []openContainer

	functionContext
	labels []Node // the Labeled statements around
	err    *Error
}

func (r *resolver) resolve(tree *Tree, input *resolverInput) *Error {
	*r = resolver{
		tree: tree, input: input, bindings: r.bindings[:0], names: r.names, labels: r.labels[:0],
		functionContext: functionContext{allowed: canAwait | canUseThis | canUseArguments}, err: input.deferred,
	}
	storage := tree.bindings
	r.names.reset(len(tree.nodes))
	outer := r.enter(tree.Root())
	r.hoist(tree.Root().First(), true)
	r.eraseTypeExports()
	r.visit(tree.Root())
	r.leave(outer)
	r.checkExportsDiffer()
	tree.bindings = append(storage, r.bindings...)
	tree.dynamicImports = slices.Clip(tree.dynamicImports)
	return r.err
}

// fail keeps the first error, but prefers one that leaves no tree.
func (r *resolver) fail(cause Cause, n Node, message string) {
	if r.err == nil || r.err.Cause == CannotLoad && (cause != CannotLoad || n.Start() < r.err.Start) {
		r.err = &Error{cause, n.Start(), n.End(), message}
	}
}

// visitAll visits first and the siblings after it.
func (r *resolver) visitAll(first Node) {
	for n := first; n.index != 0; n = n.Next() {
		r.visit(n)
	}
}

// hasNoRule tells the kinds with nothing to resolve or check, other than in their children.
var hasNoRule = [256]bool{
	Absent: true, Name: true, String: true, Chunk: true, Number: true, BigInt: true, True: true, False: true, Null: true,
	Wrapped: true, Template: true, Array: true, Property: true, Spread: true, New: true, Conditional: true,
	Expression: true, Declarator: true, If: true, Export: true,
}

// visit visits root and its descendants. They lie in source order, so only the nodes that have a rule cost a call.
func (r *resolver) visit(root Node) {
	nodes := r.tree.nodes[:root.getLastIndex()+1]
	for n := root; int(n.index) < len(nodes); n.index++ {
		var unvisited Node
		switch kind := nodes[n.index].kind; {
		case hasNoRule[kind]:
			continue
		case kind <= lastLeaf:
			r.visitLeaf(n)
			continue
		case kind < Program:
			unvisited = r.visitExpression(n)
		default:
			unvisited = r.visitStatement(n)
		}
		if unvisited.index == 0 {
			n.index = n.getLastIndex()
		} else {
			n.index = unvisited.index - 1
		}
	}
}

func (r *resolver) visitLeaf(n Node) {
	switch n.Kind() {
	case Ident:
		if !n.Has(bound) {
			r.resolveReference(n)
		}
	case RegExp:
		if errorMessage := checkRegExp(n.Source()); errorMessage != "" {
			r.fail(Invalid, n, "invalid regular expression: "+errorMessage)
		}
	case This:
		r.checkAllowed(canUseThis, n, "`this` is not valid directly in a namespace or an enum")
	case NewTarget:
		r.checkAllowed(canUseNewTarget, n, "`new.target` is valid only in a function or a class")
	case Super:
		r.fail(Invalid, n, "`super` must be followed by arguments or a property")
	case PrivateName:
		r.fail(Invalid, n, "a private name is valid only after a dot, before `in`, or as a class member's name")
	default:
	}
}

// resolveReference resolves an Ident that refers to a variable, and returns the variable, or nil for a global.
func (r *resolver) resolveReference(ident Node) *binding {
	r.checkName(ident, false)
	index, found := r.lookUp(ident.Text())
	if !found {
		return nil
	}
	ident.bind(index)
	variable := &r.bindings[index]
	variable.used = true
	return variable
}

// visitExpression returns the first child that is left to visit, or an Absent node.
func (r *resolver) visitExpression(n Node) (unvisited Node) {
	first := n.First()
	switch n.Kind() {
	case Function:
		r.visitFunction(n, 0)
		return Node{}
	case Class:
		r.visitClass(n)
		return Node{}
	case Member, Index:
		r.visitAccess(n)
		return Node{}
	case Object:
		r.checkObject(n)
	case Method:
		r.visit(first)
		r.visitMethod(n, canUseSuper)
		return Node{}
	case Call:
		first = r.visitCallee(n)
	case ImportCall:
		r.tree.dynamicImports = append(r.tree.dynamicImports, n)
	case Assign, Update:
		r.markAssigned(first)
	case Binary:
		if n.Op() == In && first.Kind() == PrivateName {
			r.resolvePrivateName(first)
			first = first.Next()
		}
	case Unary:
		r.checkUnary(n)
	case JSX:
		if index, found := r.lookUp("React"); found { // an element compiles to React.createElement(…)
			r.bindings[index].used = true
		}
	case Yield:
		r.checkAllowed(canYield, n, "`yield` is valid only in the body of a generator")
	default:
	}
	return first
}

func (r *resolver) visitAccess(access Node) {
	object := access.First()
	if object.Kind() == Super && !access.Has(Optional) {
		r.checkAllowed(canUseSuper, object, "`super` is valid only in a method or a class")
	} else {
		r.visit(object)
	}
	if key := object.Next(); access.Kind() == Index {
		r.visit(key)
	} else if key.Kind() == PrivateName {
		if r.resolvePrivateName(key); object.Kind() == Super {
			r.fail(Invalid, key, "`super` has no private members")
		}
	}
}

// visitCallee visits what a Call calls, and returns the first argument.
func (r *resolver) visitCallee(call Node) Node {
	callee := call.First()
	if callee.Kind() == Super && !call.Has(Optional) {
		r.checkAllowed(canCallSuper, callee, "`super()` is valid only in the constructor of a class that extends another")
	} else {
		r.visit(callee)
	}
	if name := callee.Unwrap(); name.GlobalName() == "require" ||
		name.Kind() == Member && name.First().Unwrap().GlobalName() == "module" && name.First().Next().Text() == "require" {
		r.tree.dynamicImports = append(r.tree.dynamicImports, call)
	}
	return callee.Next()
}

// markAssigned resolves the variables that a target or pattern assigns to.
func (r *resolver) markAssigned(target Node) {
	target = target.Unwrap()
	switch target.Kind() {
	case Ident:
		r.resolveAssignment(target)
	case Default, Rest:
		r.markAssigned(target.First())
	case Property:
		r.markAssigned(target.First().Next())
	case ArrayPattern, ObjectPattern:
		for child := range target.Children() {
			r.markAssigned(child)
		}
	default:
	}
}

func (r *resolver) resolveAssignment(ident Node) {
	r.checkName(ident, true)
	variable := r.resolveReference(ident)
	if variable == nil {
		return
	}
	variable.reassigned = true
	switch variable.kind {
	case ConstBinding, EnumMemberBinding:
		r.fail(CannotLoad, ident, quote(ident.Text())+" is a constant, and cannot be assigned to")
	case ImportBinding:
		r.fail(CannotLoad, ident, quote(ident.Text())+" is an import, and cannot be assigned to")
	default:
	}
}
