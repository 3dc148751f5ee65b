package effects

import (
	"strings"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// evaluate returns the value of an expression. An Absent one is undefined.
func (in *interpreter) evaluate(n syntax.Node) value {
	if n.Kind() == syntax.Absent {
		return js.Undefined
	}
	in.chargeSteps(1)
	switch first := n.First(); n.Kind() {
	case syntax.Ident:
		return in.readVariable(n)
	case syntax.String, syntax.Chunk:
		return js.String(n.Text())
	case syntax.Number:
		return js.Number(n.Number())
	case syntax.True, syntax.False:
		return js.Bool(n.Kind() == syntax.True)
	case syntax.Null:
		return js.Null
	case syntax.BigInt:
		return &unknown{types: opaqueType}
	case syntax.RegExp:
		end := strings.LastIndex(n.Source(), "/")
		return &object{kind: regExpObject, name: n.Source()[1:end], code: n}
	case syntax.ImportMeta:
		return in.getBuiltin("import.meta")
	case syntax.This:
		if in.scope.this != nil {
			return in.scope.this
		}
	case syntax.Wrapped:
		return in.evaluate(first)
	case syntax.Template:
		return in.evaluateTemplate(n)
	case syntax.Array:
		return in.newArray(in.evaluateList(first, n))
	case syntax.Object:
		return in.evaluateObject(n)
	case syntax.Function, syntax.FunctionDecl:
		return in.newClosure(n)
	case syntax.Class, syntax.ClassDecl:
		return in.evaluateClass(n)
	case syntax.Member, syntax.Index, syntax.Call:
		return in.evaluateChain(n, func(v value) value { return v })
	case syntax.New:
		return in.construct(in.evaluate(first), in.evaluateList(first.Next(), n))
	case syntax.Tagged:
		tag, args := in.evaluate(first), in.evaluateList(first.Next().First(), n)
		return in.callHost(in.requireObject(tag, hostExport), args)
	case syntax.Conditional:
		return in.evaluateBranches(in.evaluate(first), func(isTruthy bool) value { return in.evaluate(selectBranch(n, isTruthy)) })
	case syntax.Unary:
		return in.evaluateUnary(n)
	case syntax.Binary:
		return in.applyOperator(n, in.evaluate(first), func() value { return in.evaluate(first.Next()) })
	case syntax.Assign, syntax.Update:
		return in.evaluateAssignment(n)
	}
	in.setPosition(n)
	return in.failUnmodelled()
}

// evaluateList evaluates first and its siblings, which are the elements or arguments of parent.
func (in *interpreter) evaluateList(first, parent syntax.Node) (values []value) {
	for n := range first.SelfAndSiblings() {
		if in.requireModelled(n.Kind() != syntax.Absent); n.Kind() == syntax.Spread {
			values = append(values, in.listItems(in.evaluate(n.First()))...)
		} else {
			values = append(values, in.evaluate(n))
		}
	}
	in.setPosition(parent)
	in.requireModelled(parent.Kind() == syntax.Array || len(values) <= maxArgumentCount)
	return values
}

// evaluateKey returns the key of a property, member or access.
func (in *interpreter) evaluateKey(n syntax.Node) string {
	if key, isLiteral := n.Key(); isLiteral {
		return key
	}
	if n.Kind() == syntax.Computed {
		n = n.First()
	}
	v := in.evaluate(n)
	in.setPosition(n)
	return in.toKey(v)
}

func (in *interpreter) evaluateObject(n syntax.Node) value {
	o := in.newObject(plainObject)
	for member := range n.Children() {
		first, second := member.TwoChildren()
		if member.Kind() == syntax.Spread {
			v := in.evaluate(first)
			if in.setPosition(member); !hasOnly(primitiveTypes&^stringType, v) {
				for _, entry := range in.listEntries(v) {
					o.defineProperty(entry.Key, entry.Value)
				}
			}
			continue
		}
		key := in.evaluateKey(first)
		in.setPosition(member)
		in.requireModelled(key != "__proto__" || member.Has(syntax.Shorthand))
		if member.Op() == syntax.Get || member.Op() == syntax.Set {
			o.defineProperty(key, &object{kind: accessorObject})
		} else {
			o.defineProperty(key, in.evaluate(second))
		}
	}
	return o
}

// evaluateChain evaluates an access or a call, and passes its value to rest, the links that follow.
// rest is skipped where a `?.` short-circuits.
func (in *interpreter) evaluateChain(n syntax.Node, rest func(value) value) value {
	operand, second := n.TwoChildren()
	if n.Kind() != syntax.Call {
		return in.evaluateBase(n, func(base value) value {
			key := in.evaluateKey(second)
			in.setPosition(n)
			return rest(in.getProperty(base, key))
		})
	}
	if access := operand.Unwrap(); syntax.IsAccess(access) {
		in.setPosition(n)
		in.requireModelled(!n.Has(syntax.Optional) && (access == operand || !access.Has(syntax.Optional|syntax.InChain)))
		return in.evaluateBase(access, func(receiver value) value {
			key := in.evaluateKey(access.First().Next())
			in.setPosition(n)
			return rest(in.callMethod(receiver, key, n))
		})
	}
	return in.evaluateBase(n, func(callee value) value { return rest(in.call(callee, js.Undefined, in.evaluateList(second, n))) })
}

// evaluateBase evaluates the first operand of a link in a chain, and passes it to rest.
func (in *interpreter) evaluateBase(link syntax.Node, rest func(value) value) value {
	next := rest
	if link.Has(syntax.Optional) {
		next = func(base value) value {
			return in.evaluateBranches(testTypes(base, nullishTypes), func(isNullish bool) value {
				if isNullish {
					return js.Undefined
				}
				return rest(base)
			})
		}
	}
	operand := link.First()
	for operand.Kind() == syntax.Wrapped && operand.Op() == syntax.NonNull {
		operand = operand.First()
	}
	if link.Has(syntax.InChain) && (syntax.IsAccess(operand) || operand.Kind() == syntax.Call) {
		return in.evaluateChain(operand, next)
	}
	return next(in.evaluate(operand))
}

func (in *interpreter) evaluateTemplate(n syntax.Node) value {
	var text value = js.String("")
	for part := range n.Children() {
		v := in.evaluate(part)
		in.setPosition(n)
		text = in.applyBinary(syntax.Add, text, v)
	}
	return text
}

// evaluateAssignment evaluates an Assign or Update whose target is a variable or an access.
func (in *interpreter) evaluateAssignment(n syntax.Node) value {
	target, operand := n.First().Unwrap(), n.First().Next()
	load, assign := func() value { return in.readVariable(target) }, func(v value) { in.assignVariable(target, v) }
	if syntax.IsAccess(target) {
		base, key := in.evaluate(target.First()), in.evaluateKey(target.First().Next())
		load, assign = func() value { return in.getProperty(base, key) }, func(v value) { in.setProperty(base, key, v) }
	}
	store := func(v value) value {
		in.setPosition(n)
		assign(v)
		return v
	}
	switch in.setPosition(n); {
	case n.Op() == syntax.None:
		return store(in.evaluate(operand))
	case n.Op().IsLogical():
		return in.applyOperator(n, load(), func() value { return store(in.evaluate(operand)) })
	case n.Kind() == syntax.Assign:
		return store(in.applyOperator(n, load(), func() value { return in.evaluate(operand) }))
	}
	old := in.applyBinary(syntax.Multiply, load(), js.Number(1))
	updated := store(in.applyBinary(map[syntax.Op]syntax.Op{syntax.Increment: syntax.Add, syntax.Decrement: syntax.Subtract}[n.Op()], old, js.Number(1)))
	if n.Has(syntax.Prefix) {
		return updated
	}
	return old
}
