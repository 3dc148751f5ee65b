package fold

import (
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// shortCircuit is the value of a link in an optional chain that has short-circuited.
type shortCircuit struct{}

func (shortCircuit) Kind() js.Kind { return js.KindUndefined }

// evaluateExpression is J1: Γ, H ⊢ n ⇓ v.
func (e *evaluator) evaluateExpression(n syntax.Node) js.Value {
	v := e.evaluateChainLink(n)
	if e.factory != nil {
		e.captureInFactory(n, v)
	}
	if _, ok := v.(shortCircuit); ok {
		return js.Undefined
	}
	return v
}

// evaluateChainLink is evaluateExpression for a node that an optional chain may continue from.
func (e *evaluator) evaluateChainLink(n syntax.Node) js.Value {
	e.chargeSteps(1)
	e.budget.nesting++
	var v js.Value
	switch {
	case e.isBudgetExhausted():
	case e.trace == nil: // saves two calls for each node
		v = e.evaluateNode(n)
	default:
		v = e.evaluateTraced(n, (*evaluator).evaluateNode)
	}
	if e.isBudgetExhausted() { // perhaps just now, in which case v is incomplete
		v = e.rejectOverBudget(n)
	}
	e.budget.nesting--
	if _, ok := v.(unknown); ok {
		e.dependencies |= dependsOnUnknown
	}
	return v
}

func (e *evaluator) evaluateNode(n syntax.Node) js.Value {
	switch n.Kind() {
	case syntax.String: // F-Eval-Literal, here and below
		return js.String(n.Text())
	case syntax.Number:
		return js.Number(n.Number())
	case syntax.True, syntax.False:
		return js.Bool(n.Kind() == syntax.True)
	case syntax.Null:
		return js.Null
	case syntax.Ident:
		return e.evaluateIdentifier(n)
	case syntax.Wrapped:
		if isUnwrap(n) { // F-Eval-Unwrap
			return e.evaluateChainLink(n.First())
		}
	case syntax.Template:
		return e.evaluateTemplate(n)
	case syntax.Object:
		return e.evaluateObject(n)
	case syntax.Array:
		return e.evaluateArray(n)
	case syntax.Member, syntax.Index:
		return e.evaluateMember(n)
	case syntax.Unary:
		return e.evaluateUnary(n)
	case syntax.Binary:
		return e.evaluateBinary(n)
	case syntax.Conditional:
		return e.evaluateConditional(n)
	case syntax.Call:
		return e.evaluateCall(n)
	case syntax.New:
		return e.evaluateNew(n)
	case syntax.Tagged:
		return e.evaluateTagged(n)
	case syntax.Function:
		return e.fail(n, e.describeFunctionExpression(n))
	}
	return e.rejectExpression(n)
}

// rejectExpression is F-Eval-Reject, and the refusal of the operators that have their own kinds of node.
func (e *evaluator) rejectExpression(n syntax.Node) js.Value {
	if e.fail(n, describeExpression(n)); n.Kind() == syntax.Wrapped {
		return e.evaluateExpression(n.First())
	}
	return unknown{}
}
