package fold

import (
	"cmp"
	"path"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// The functions of this file describe syntax that is outside the subset. They evaluate nothing, so
// both the evaluator and the search for sites use them.

var (
	computedKeyText = diagnosticText{"F-Eval-Object", diagnostic.Text("a computed key is outside the subset"), hintLiteralKey}
	indexText       = diagnosticText{"F-Eval-Index", diagnostic.Text("only a string or number literal can be an index"), hintLiteralIndex}
	methodText      = diagnosticText{"F-Eval-Object", diagnostic.Text("a method or accessor is not data"), hintMethod}
)

// getParent indexes the module's tree when a hint first needs the context of a node.
func (m *module) getParent(n syntax.Node) syntax.Node {
	if m.index.Load() == nil {
		m.index.Store(syntax.NewTreeIndex(m.Tree))
	}
	return m.index.Load().Parent(n)
}

// describeExpression describes an expression of a kind that J1 has no rule for.
func describeExpression(n syntax.Node) diagnosticText {
	rule, what, hint := "F-Eval-Reject", "", hintNoEquivalent
	switch n.Kind() {
	case syntax.Wrapped:
		if what = "a type in angle brackets"; n.Op() == syntax.Cast {
			hint = hintAs
		}
	case syntax.RegExp:
		what, hint = "a regular expression", hintRegExp
	case syntax.BigInt:
		what = "a bigint"
	case syntax.Class:
		what, hint = "a class", hintClass
	case syntax.Spread:
		what, hint = "a spread argument", hintListElements
	case syntax.Assign, syntax.Update:
		what, hint = "an assignment", hintFinalValue
		if n.Kind() == syntax.Assign {
			rule = "F-Eval-Binary"
		} else if n.Has(syntax.Prefix) {
			rule = "F-Eval-Unary"
		}
	case syntax.Sequence:
		rule, what = "F-Eval-Binary", "the comma operator"
	case syntax.ImportCall:
		what, hint = "`import()`", hintStaticImport
	}
	if what == "" {
		return diagnosticText{rule, diagnostic.Sprintf("%s is outside the subset", quoteSource(n)), hint}
	}
	return diagnosticText{rule, diagnostic.Sprintf("%s is outside the subset", what), hint}
}

// describeOperator describes a Unary or a Binary whose operator is outside the subset.
func describeOperator(n syntax.Node) diagnosticText {
	rule, hint := "F-Eval-Unary", hintNoEquivalent
	if n.Kind() == syntax.Binary {
		rule = "F-Eval-Binary"
	} else if n.Op() >= syntax.Typeof { // S-Reject
		rule = "F-Eval-Reject"
	}
	switch op, right := n.Op(), n.First().Next(); {
	case op == syntax.Equal || op == syntax.NotEqual:
		if hint = hintStrictEquality; right.Kind() == syntax.Null || right.Kind() == syntax.Ident && right.Text() == "undefined" {
			hint = hintNullish
		}
	case op == syntax.Plus:
		hint = hintUnaryPlus
	case op == syntax.Void && n.First().Kind() == syntax.Number:
		hint = hintUndefined
	case op == syntax.Typeof:
		hint = hintTypeof
	case op == syntax.Await:
		hint = hintAsync
	}
	return diagnosticText{rule, diagnostic.Sprintf("the operator `%s` is outside the subset", n.Op().String()), hint}
}

// describeFunctionExpression is F-Eval-Function.
func (st *state) describeFunctionExpression(n syntax.Node) diagnosticText {
	rejection := diagnosticText{"F-Eval-Function", diagnostic.Text("function expressions cannot be folded"), hintCallback}
	if st.isFactory(n) {
		rejection.hint = hintDefinition
	}
	return rejection
}

// isFactory reports whether function is the first argument of a host's form that registers a composite.
func (st *state) isFactory(function syntax.Node) bool {
	call := st.module.getParent(function)
	return call.Kind() == syntax.Call && call.First().Next() == function && st.isRegistrationForm(st.module, call.First())
}

// describeCallee describes a call of something that is neither a name nor a method.
func describeCallee(callee syntax.Node) diagnosticText {
	rejection := diagnosticText{"F-Eval-Reject", diagnostic.Text("only a name or a method can be called"), hintNoEquivalent}
	if callee.Unwrap().Kind() == syntax.Function {
		rejection.hint = hintNamedFunction
	}
	return rejection
}

// describeRefusedCall is F-Eval-Reject for a call of a name, with a message specific to the kind of binding.
func (h *hostBridge) describeRefusedCall(n syntax.Node) diagnosticText {
	callee := n.First()
	rejection := diagnosticText{"F-Eval-Reject", diagnostic.Sprintf("%s is neither a function of the project nor one that a host registers", quoteSource(callee)), hintNoEquivalent}
	_, bound := callee.Binding()
	imp, _ := h.module.findImport(callee)
	switch form := h.lookUpForm(callee); {
	case form == host.Tag:
		rejection.message, rejection.hint = diagnostic.Sprintf("%s is a template tag, not a function", quoteSource(callee)), "Write it as a tagged template"
	case form == host.Inert:
		rejection.message = diagnostic.Sprintf("%s is registered by the host, but not as a call that folds", quoteSource(callee))
	case !bound && callee.Next().Kind() != syntax.Absent:
		rejection.hint = cmp.Or(map[string]string{"String": hintString, "Number": hintNumber, "Boolean": hintBoolean}[callee.Text()], rejection.hint)
	case imp == nil:
	case h.expressionsOnly:
		rejection.message, rejection.hint = diagnostic.Sprintf("%s is imported, and `eval` does not load imports", quoteSource(callee)), "Use `solve` to follow imports"
	case imp.Target == nil && !imp.Missing && !h.isTrusted(imp):
		return describeUntrustedPackage(rejection.rule, callee, imp)
	default: // F-Host-Closed-vs-Open
		rejection.message = diagnostic.Sprintf("a call of %s folds only as a whole initializer, not inside an expression", quoteSource(callee))
		rejection.hint = h.selectCallHint(n)
	}
	return rejection
}

// selectCallHint says how a call that folds only as a whole initializer can become one.
func (h *hostBridge) selectCallHint(call syntax.Node) string {
	if h.DataHost {
		return hintNoEquivalent
	}
	for n, parent := call, h.module.getParent(call); parent.Kind() != syntax.Absent; n, parent = parent, h.module.getParent(parent) {
		switch kind := parent.Kind(); {
		case syntax.IsFunction(parent):
			return hintInline
		case parent.First() == n:
		case kind == syntax.Conditional, kind == syntax.Binary && parent.Op().IsLogical(), kind == syntax.Call && parent.Has(syntax.Optional|syntax.InChain):
			return hintConditionalUse
		}
	}
	return hintSeparateFile
}

// describeInsideFunction is F-Div-Depth. what names n, one of the forms that make an envelope.
func (h *hostBridge) describeInsideFunction(n syntax.Node, rule, what string) diagnosticText {
	rejection := diagnosticText{rule, diagnostic.Sprintf("%s cannot fold inside a function", what), hintInline}
	if imp, _ := h.module.findImport(n.First()); imp == nil || !h.isTrusted(imp) {
		if n.Kind() == syntax.New {
			rejection.hint = hintClass
		} else if n.Kind() == syntax.Tagged {
			rejection.hint = hintNoEquivalent
		}
	}
	return rejection
}

// describeDefaultExport is for a host that runs every file with `export default`.
func (st *state) describeDefaultExport(statement syntax.Node) diagnosticText {
	rejection := diagnosticText{"F-Scan", diagnostic.Text("this host does not fold `export default`"), hintNamedExport}
	switch config, kind := st.Host.Description().Config, statement.First().Unwrap().Kind(); {
	case slices.Contains(config.Files, path.Base(st.module.Path)) && slices.Contains(config.Exports, "config"):
		rejection.hint = hintNamedConfig
	case kind == syntax.New || kind == syntax.Call || kind == syntax.Ident || kind == syntax.Member:
		rejection.hint = hintDefaultEntity
	}
	return rejection
}

// selectVariableHint is for a Variables statement or a Declarator that is not `const`.
func selectVariableHint(declaration syntax.Node) string {
	for n := range declaration.Subtree() {
		if binding, bound := n.Binding(); bound && binding.Ident() == n && binding.Reassigned() {
			return hintFinalValue
		}
	}
	return hintConst
}

// selectPatternHint returns plainHint, unless pattern has a rest element, which no const can replace.
func selectPatternHint(pattern syntax.Node, plainHint string) string {
	for n := range pattern.Subtree() {
		if n.Kind() == syntax.Rest {
			return hintListElements
		}
	}
	return plainHint
}
