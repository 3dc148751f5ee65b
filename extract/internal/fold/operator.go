package fold

import (
	"errors"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

type operation func(a, b js.Value) (js.Value, error)

// FindEagerOperation returns the operator of S-Binary that evaluates both sides, or nil.
// Each conversion to Number rounds, which keeps the compiler from fusing two operations.
func FindEagerOperation(op syntax.Op) operation {
	switch op {
	case syntax.Add:
		return js.Add
	case syntax.Subtract:
		return func(a, b js.Value) (js.Value, error) { x, y, err := js.ToNumbers(a, b); return x - y, err }
	case syntax.Multiply:
		return func(a, b js.Value) (js.Value, error) { x, y, err := js.ToNumbers(a, b); return x * y, err }
	case syntax.Divide:
		return func(a, b js.Value) (js.Value, error) { x, y, err := js.ToNumbers(a, b); return x / y, err }
	case syntax.Less:
		return func(a, b js.Value) (js.Value, error) { return wrapBoolean(js.Less(a, b, false)) }
	case syntax.LessEqual:
		return func(a, b js.Value) (js.Value, error) { return wrapBoolean(js.Less(a, b, true)) }
	case syntax.Greater:
		return func(a, b js.Value) (js.Value, error) { return wrapBoolean(js.Less(b, a, false)) }
	case syntax.GreaterEqual:
		return func(a, b js.Value) (js.Value, error) { return wrapBoolean(js.Less(b, a, true)) }
	}
	return nil
}

func wrapBoolean(b bool, err error) (js.Value, error) { return js.Bool(b), err }

func isIdentityTest(op syntax.Op) bool {
	return op == syntax.StrictEqual || op == syntax.StrictNotEqual
}

// evaluateUnary is F-Eval-Unary.
func (e *evaluator) evaluateUnary(n syntax.Node) js.Value {
	switch operand := n.First(); n.Op() {
	case syntax.Not:
		if v, known := e.toTestableValue(operand, e.evaluateExpression(operand)); known {
			return js.Bool(!js.Truthy(v))
		}
		return unknown{}
	case syntax.Negate:
		return e.applyOperation(n, e.evaluateExpression(operand), js.Undefined, func(v, _ js.Value) (js.Value, error) {
			x, err := js.ToNumber(v)
			return -x, err
		})
	}
	return e.refuseOperator(n)
}

// evaluateBinary is F-Eval-Binary.
func (e *evaluator) evaluateBinary(n syntax.Node) js.Value {
	left, right := n.TwoChildren()
	if apply := FindEagerOperation(n.Op()); apply != nil {
		a, b := e.evaluateExpression(left), e.evaluateExpression(right)
		if n.Op() == syntax.Add && unwrapPending(a).Kind() == js.KindString {
			b = e.bridge.convertToString(right, b, true)
		} else if n.Op() == syntax.Add && unwrapPending(b).Kind() == js.KindString {
			a = e.bridge.convertToString(left, a, true)
		}
		return e.applyOperation(n, a, b, apply)
	}
	switch op := n.Op(); {
	case op.IsLogical():
		return e.evaluateLazyOperator(op, left, right)
	case isIdentityTest(op):
		a, leftKnown := e.toTestableValue(left, e.revive(e.evaluateExpression(left)))
		b, rightKnown := e.toTestableValue(right, e.revive(e.evaluateExpression(right)))
		if !leftKnown || !rightKnown {
			return unknown{}
		}
		if !js.IsPrimitive(a) && !js.IsPrimitive(b) && (!e.bridge.hasKnownIdentity(a) || !e.bridge.hasKnownIdentity(b)) {
			return e.fail(n, e.bridge.describeOpaqueValue(n))
		}
		if a.Kind() == js.KindString {
			e.chargeForValue(a)
		}
		return js.Bool(js.StrictEqual(a, b) == (op == syntax.StrictEqual))
	}
	return e.refuseOperator(n)
}

// evaluateLazyOperator evaluates the right side only if running would (F-Exc-Lazy).
func (e *evaluator) evaluateLazyOperator(op syntax.Op, left, right syntax.Node) js.Value {
	v := e.evaluateExpression(left)
	tested, known := e.toTestableValue(left, v)
	switch {
	case !known:
		return e.evaluateSpeculatively(right)
	case op == syntax.And && js.Truthy(tested), op == syntax.Or && !js.Truthy(tested), op == syntax.Nullish && js.IsNullish(tested):
		return e.evaluateExpression(right)
	}
	return v
}

// evaluateConditional is F-Eval-Conditional.
func (e *evaluator) evaluateConditional(n syntax.Node) js.Value {
	test, then, otherwise := n.ThreeChildren()
	switch v, known := e.toTestableValue(test, e.evaluateExpression(test)); {
	case !known:
		return e.evaluateSpeculatively(then)
	case js.Truthy(v):
		return e.evaluateExpression(then)
	}
	return e.evaluateExpression(otherwise)
}

// toTestableValue returns v, the value of n, in a form whose truth is that of a run.
func (e *evaluator) toTestableValue(n syntax.Node, v js.Value) (js.Value, bool) {
	v = unwrapPending(v)
	if envelope, ok := v.(*js.Envelope); ok && !e.bridge.isKnownObject(envelope) {
		if v, ok = e.bridge.attributes[envelope]; !ok {
			v = e.fail(n, e.bridge.describeOpaqueValue(n))
		}
	}
	return v, !isUnknown(v)
}

// applyOperation applies an operation that converts its operands.
func (e *evaluator) applyOperation(n syntax.Node, a, b js.Value, apply operation) js.Value {
	if containsKind(a, js.KindUnknown) || containsKind(b, js.KindUnknown) {
		return unknown{}
	}
	e.chargeForValue(a)
	if e.chargeForValue(b); e.isBudgetExhausted() {
		return unknown{}
	}
	v, err := apply(e.revive(a), e.revive(b))
	switch {
	case err == nil:
		return e.checkValueSize(n, v)
	case errors.Is(err, js.ErrNotData):
		return e.fail(n, e.bridge.describeOpaqueValue(n))
	}
	return e.failIfReached(n, describeEngineError(n, err))
}

func (e *evaluator) refuseOperator(n syntax.Node) js.Value {
	e.fail(n, describeOperator(n))
	if n.Op() == syntax.Typeof { // its operand need not exist
		return unknown{}
	}
	return e.evaluateSpeculatively(n.First())
}
