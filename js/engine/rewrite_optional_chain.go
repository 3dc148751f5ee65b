package engine

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
)

// lowerOptionalChain returns the replacement of chain, or nil.
//
// For a call that has a spread argument, or whose callee is a call, goja pushes a value before it
// evaluates the callee, and a short circuit leaves that value on the stack. So each `?.` up to the last
// such call becomes a test: `a?.b(...c)` becomes `(operand = a) == null ? void 0 : operand.b(...c)`.
// One variable serves all chains, since no other code runs between its assignment and its use.
func lowerOptionalChain(chain *ast.OptionalChain) ast.Expression {
	var links []*ast.Expression // from the end of the chain to its start
	for link := &chain.Expression; link != nil; link = findChainOperand(*link) {
		if optional, isOptional := (*link).(*ast.Optional); isOptional {
			if inner, isChain := optional.Expression.(*ast.OptionalChain); isChain { // `(a?.b)?.()` is `a?.b?.()`
				optional.Expression = inner.Expression
			}
		}
		links = append(links, link)
	}
	callIndex := slices.IndexFunc(links, func(link *ast.Expression) bool { return pushesBeforeCallee(*link) })
	if callIndex < 0 {
		return nil
	}
	start := chain.Idx0()
	var isNullish ast.Expression
	for i := len(links) - 1; i > callIndex; i-- {
		optional, isOptional := (*links[i]).(*ast.Optional)
		if !isOptional {
			continue
		}
		value := optional.Expression
		*links[i] = newOperandVariable(start)
		if _, isCallee := (*links[i-1]).(*ast.CallExpression); isCallee {
			value, *links[i] = bindReceiver(value), &ast.SequenceExpression{Sequence: []ast.Expression{*links[i]}}
		}
		var test ast.Expression = &ast.BinaryExpression{Operator: token.EQUAL, Left: assignOperand(start, value), Right: &ast.NullLiteral{Idx: start}}
		if isNullish != nil {
			test = &ast.BinaryExpression{Operator: token.LOGICAL_OR, Left: isNullish, Right: test}
		}
		isNullish = test
	}
	if isNullish == nil {
		return nil
	}
	zero := &ast.NumberLiteral{Idx: start, Value: int64(0)}
	lowered := &ast.ConditionalExpression{Test: isNullish, Consequent: &ast.UnaryExpression{Operator: token.VOID, Idx: start, Operand: zero}, Alternate: *links[callIndex]}
	if callIndex == 0 {
		return lowered
	}
	// The remaining links are skipped after a short circuit, but not if the call returns undefined: `(test ? void 0 : [call])?.[0]`.
	last := lowered.Idx1() - 1
	lowered.Alternate = &ast.ArrayLiteral{LeftBracket: start, RightBracket: last, Value: []ast.Expression{lowered.Alternate}}
	*links[callIndex] = &ast.BracketExpression{Left: &ast.Optional{Expression: lowered}, Member: zero, LeftBracket: start, RightBracket: last}
	return nil
}

// findChainOperand returns the field that holds the object or callee of link, or nil if link cannot be part of a chain.
func findChainOperand(link ast.Expression) *ast.Expression {
	switch link := link.(type) {
	case *ast.Optional:
		return &link.Expression
	case *ast.DotExpression:
		return &link.Left
	case *ast.PrivateDotExpression:
		return &link.Left
	case *ast.BracketExpression:
		return &link.Left
	case *ast.CallExpression:
		return &link.Callee
	}
	return nil
}

func pushesBeforeCallee(link ast.Expression) bool {
	call, isCall := link.(*ast.CallExpression)
	if !isCall {
		return false
	}
	callee := call.Callee
	if optional, isOptional := callee.(*ast.Optional); isOptional {
		callee = optional.Expression
	}
	_, callsResult := callee.(*ast.CallExpression)
	return callsResult || slices.ContainsFunc(call.ArgumentList, isSpreadElement)
}

func isSpreadElement(argument ast.Expression) bool {
	_, isSpread := argument.(*ast.SpreadElement)
	return isSpread
}

// bindReceiver makes callee, if it is a property access, evaluate to a function that is bound to the object.
func bindReceiver(callee ast.Expression) ast.Expression {
	switch callee.(type) {
	case *ast.DotExpression, *ast.PrivateDotExpression, *ast.BracketExpression:
		object, start := findChainOperand(callee), callee.Idx0()
		var receiver ast.Expression = &ast.ThisExpression{Idx: start}
		if _, isSuper := (*object).(*ast.SuperExpression); !isSuper {
			receiver, *object = assignOperand(start, *object), newOperandVariable(start)
		}
		return callHelper("bindMethod", callee, receiver, callee)
	}
	return callee
}

// bindMethod returns its second argument, which it binds to the first if it is a function.
func (r *runtime) bindMethod(call goja.FunctionCall) goja.Value {
	receiver := call.Argument(0)
	method, isFunction := goja.AssertFunction(call.Argument(1))
	if !isFunction {
		return call.Argument(1)
	}
	return r.newFunction(func(call goja.FunctionCall) goja.Value { return must(method(receiver, call.Arguments...)) })
}

func newOperandVariable(start file.Idx) ast.Expression {
	return &ast.DotExpression{Left: &ast.Identifier{Name: helpersName, Idx: start}, Identifier: ast.Identifier{Name: "operand", Idx: start}}
}

func assignOperand(start file.Idx, value ast.Expression) ast.Expression {
	return &ast.AssignExpression{Operator: token.ASSIGN, Left: newOperandVariable(start), Right: value}
}
