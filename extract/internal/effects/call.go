package effects

import (
	"maps"
	"slices"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

func getArgument(args []value, index int) value {
	if index < len(args) {
		return args[index]
	}
	return js.Undefined
}

func (in *interpreter) newClosure(code syntax.Node) *object {
	closure := in.newObject(closureObject)
	closure.code, closure.scope = code, in.scope
	return closure
}

func (in *interpreter) call(callee, this value, args []value) value {
	f := in.requireObject(callee, closureObject, compositeObject, builtinObject, hostExport)
	switch f.kind {
	case builtinObject:
		return in.callBuiltin(f.name, args)
	case hostExport:
		return in.callHost(f, args)
	case compositeObject:
		// The host checks the members, which have to be an object.
		in.requireObject(in.callClosure(f, js.Undefined, args), plainObject)
		return &unknown{types: inertType}
	}
	return in.callClosure(f, this, args)
}

func (in *interpreter) callClosure(f *object, this value, args []value) value {
	in.requireModelled(syntax.IsFunction(f.code) && !f.code.Has(syntax.Async|syntax.Generator) && in.frame.depth < maxCallDepth)
	outerScope, outerFrame, outerStart, position := in.scope, in.frame, in.branchStart, in.operation
	in.scope, in.frame = &scope{parent: f.scope, module: f.scope.module, node: f.code, this: f.scope.this}, frame{depth: outerFrame.depth + 1}
	name, parameters, body := f.code.ThreeChildren()
	if !f.code.Has(syntax.Arrow) {
		in.scope.this = this
	}
	if f.code.Kind() == syntax.Function && name.Kind() == syntax.Ident {
		in.declareVariable(name, f)
	}
	in.bindElements(parameters, args, nil)
	var result value
	if body.Kind() != syntax.Block {
		result = in.evaluate(body)
	} else if !in.executeAll(body.First()) {
		result = js.Undefined
	}
	result = joinValues(in.frame.result, result)
	in.scope, in.frame, in.branchStart, in.operation = outerScope, outerFrame, outerStart, position
	return result
}

// callHost relies on F-Host-Admission: a host's code is a pure function of its arguments. It could call a function among them.
func (in *interpreter) callHost(f *object, args []value) value {
	in.recordBuiltinUse(hostKey)
	if factory := in.asObject(getArgument(args, 0), closureObject); factory != nil && in.Host.IsComposite(f.origin.specifier, f.origin.name) {
		return &object{kind: compositeObject, code: factory.code, scope: factory.scope}
	}
	in.requireInert(args, map[*object]bool{})
	return &unknown{types: inertType | primitiveTypes}
}

// requireInert fails unless reading the values deeply runs none of the project's code. Exports of the host are not inspected.
func (in *interpreter) requireInert(values []value, visited map[*object]bool) {
	for _, v := range values {
		if o, isObject := v.(*object); !isObject {
			in.requireModelled(getTypes(v)&opaqueType == 0)
		} else if !visited[o] && o.folded == nil && o.kind != regExpObject && o.kind != hostExport {
			visited[o] = true
			in.chargeSteps(1 + len(in.requireObject(o, plainObject, arrayObject, setObject, mapObject).items))
			in.requireInert(slices.Concat(o.items, slices.Collect(maps.Values(o.properties)), slices.Collect(maps.Values(o.entries))), visited)
		}
	}
}

// evaluateClass defines a class. Its static members cannot be read.
func (in *interpreter) evaluateClass(n syntax.Node) value {
	if superclass := n.First().Next(); superclass.Kind() != syntax.Absent {
		base := in.requireObject(in.evaluate(superclass), closureObject, builtinObject, hostExport)
		in.requireModelled(base.kind == hostExport || syntax.IsClass(base.code) || extensibleBuiltins[base.name])
	}
	for member := range n.First().Next().Next().SelfAndSiblings() {
		in.setPosition(member)
		in.requireModelled(!member.Contains(runsOwnCode) && member.Kind() != syntax.StaticBlock)
		if key := member.First(); key.Kind() == syntax.Computed {
			in.requireModelled(!member.Has(syntax.Static) && hasOnly(primitiveTypes|symbolType, in.evaluate(key.First())))
		} else if member.Kind() == syntax.Field && member.Has(syntax.Static) {
			in.evaluate(key.Next())
		}
	}
	return in.newClosure(n)
}

var extensibleBuiltins = newWordSet("Error TypeError RangeError SyntaxError Map Set Array Object node:events.EventEmitter")

func (in *interpreter) construct(callee value, args []value) value {
	class := in.requireObject(callee, closureObject, builtinObject, hostExport)
	switch class.kind {
	case builtinObject:
		return in.callBuiltin("new "+class.name, args)
	case hostExport:
		in.callHost(class, args)
		return &unknown{types: inertType}
	}
	in.requireModelled(syntax.IsClass(class.code) && class.code.First().Next().Kind() == syntax.Absent && in.frame.depth < maxCallDepth)
	instance := in.newObject(instanceObject)
	defer in.leaveScope(in.scope)
	in.scope = &scope{parent: class.scope, module: class.scope.module, this: instance}
	in.frame.depth++
	for member := range class.code.First().Next().Next().SelfAndSiblings() {
		// A field without an initializer is defined or not, depending on the tsconfig.
		if key, code := member.TwoChildren(); !member.Has(syntax.Static) && code.Kind() != syntax.Absent {
			name, isLiteral := key.Key()
			in.requireModelled(isLiteral && instance.properties[name] == nil && member.Op() != syntax.Get && member.Op() != syntax.Set)
			in.requireWritable(instance).defineProperty(name, in.evaluate(code))
		}
	}
	in.frame.depth--
	if constructor := instance.properties["constructor"]; constructor != nil {
		in.requireModelled(in.call(constructor, instance, args) == js.Undefined)
	}
	return instance
}
