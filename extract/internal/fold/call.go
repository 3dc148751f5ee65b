package fold

import (
	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// An argumentRule evaluates one argument of a call.
type argumentRule func(syntax.Node) js.Value

// evaluateCall is J1's six forms of call.
func (e *evaluator) evaluateCall(n syntax.Node) js.Value {
	callee := n.First()
	if callee.Kind() == syntax.Member {
		return e.evaluateMethodCall(n)
	}
	if callee.Kind() != syntax.Ident {
		e.fail(n, describeCallee(callee))
		return e.evaluateSpeculatively(callee.Next())
	}
	if e.module.isProjectFunction(callee) { // the project's binding outranks a registered name
		return e.evaluateLocalCall(n)
	}
	switch form := e.bridge.lookUpForm(callee); {
	case form.IsCall():
		return e.evaluateHostCall(n, form, e.evaluateExpression, e.evaluateInterior)
	case e.factory != nil && e.isFactoryCall(n): // S-FactoryBody
		return e.evaluateFactoryCall(n)
	}
	return e.refuseCall(n)
}

// evaluateHostCall evaluates a call of a registered name. interior is the rule for an intrinsic's arguments.
func (e *evaluator) evaluateHostCall(n syntax.Node, form host.Form, argument, interior argumentRule) js.Value {
	switch form {
	case host.Helper:
		return e.evaluateRegisteredCall(n, js.Helper, "F-Eval-CallHelper", argument)
	case host.Call:
		return e.evaluateRegisteredCall(n, js.Intrinsic, "F-Eval-CallIntrinsic", interior)
	}
	return e.evaluateEagerCall(n, argument)
}

// refuseCall is F-Eval-Reject for a call of a name.
func (e *evaluator) refuseCall(n syntax.Node) js.Value {
	callee := n.First()
	rejection := e.bridge.describeRefusedCall(n)
	binding, bound := callee.Binding()
	switch form := e.bridge.lookUpForm(callee); {
	case form == host.Tag || form == host.Inert || !bound || binding.Kind() != syntax.ImportBinding || e.expressionsOnly:
	case e.isCyclicImport(binding), e.module.isBlockedImport(binding) && e.composites.findInterpretable(callee) == nil:
		e.lookUpName(callee) // it may well be a function, once its file is fixed
		return e.evaluateSpeculatively(callee.Next())
	case e.isRefusedFactoryCall(n) && rejection.hint == hintSeparateFile:
		rejection.hint = hintProjectCode
	}
	e.fail(n, rejection)
	return e.evaluateSpeculatively(callee.Next())
}

// isCyclicImport reports whether an import's file was still loading when this one was linked (F-Cycle).
// An import of a type is never linked. A composite is bound from source, so it needs no link.
func (e *evaluator) isCyclicImport(binding syntax.Binding) bool {
	imp, _ := e.module.ImportOf(binding)
	return imp != nil && (imp.Target != nil || !imp.MayBeEdge) && e.module.bindings[binding.Index()].export == nil && !e.bridge.isTrusted(imp) && e.composites.findComposite(binding.Ident()) == nil
}

// evaluateArguments evaluates the arguments of a Call or New in order.
func (e *evaluator) evaluateArguments(call syntax.Node, rule argumentRule) []js.Value {
	values := make([]js.Value, 0, countArguments(call))
	for argument := range call.First().Next().SelfAndSiblings() {
		if argument.Kind() == syntax.Spread {
			values = append(values, e.rejectExpression(argument))
			e.evaluateExpression(argument.First())
		} else {
			values = append(values, rule(argument))
		}
	}
	return values
}

func countArguments(call syntax.Node) int { return call.First().Next().CountSelfAndSiblings() }

func hasSpreadArgument(call syntax.Node) bool {
	for argument := range call.First().Next().SelfAndSiblings() {
		if argument.Kind() == syntax.Spread {
			return true
		}
	}
	return false
}

func describeSpreadArgument(rule string) diagnosticText {
	return diagnosticText{rule, diagnostic.Text("a spread argument is outside the subset"), hintListElements}
}
