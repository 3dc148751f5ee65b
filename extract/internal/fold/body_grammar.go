package fold

import (
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A subsetViolation is the node at which a function leaves the subset.
type subsetViolation struct {
	at      syntax.Node
	message diagnostic.Message
	hint    string
}

func (f subsetViolation) exists() bool { return f.message.Text != "" }

func (f subsetViolation) toFailure(rule string, m *module) *Failure {
	return m.newFailure(f.at, diagnosticText{rule, f.message, f.hint})
}

// checkFunctionBody returns the first of listBodyViolations.
func checkFunctionBody(f syntax.Node) subsetViolation {
	if violations := listBodyViolations(f); len(violations) > 0 {
		return violations[0]
	}
	return subsetViolation{}
}

// listBodyViolations checks S-FnParams and the statements of S-FnBody. Expressions are checked as they are evaluated.
// All branches become one conditional, so they are one violation. It comes last, since it needs the others fixed.
func listBodyViolations(f syntax.Node) (violations []subsetViolation) {
	if f.Has(syntax.Async | syntax.Generator) {
		return []subsetViolation{{f, diagnostic.Text("the function is async or a generator"), hintAsync}}
	}
	_, parameters, body := f.ThreeChildren()
	for parameter := range parameters.Children() {
		pattern := parameter
		if parameter.Kind() == syntax.Default && parameter.First().Kind() == syntax.Ident {
			pattern = parameter.First()
		}
		if !isPlainPattern(pattern) {
			violations = append(violations, subsetViolation{parameter, diagnostic.Text("a parameter may only be a name, a name with a default, or a flat object pattern"), selectPatternHint(pattern, hintPlainParameter)})
		}
	}
	if body.Kind() != syntax.Block {
		return violations
	}
	var branch subsetViolation
	for statement := range body.Children() {
		countBefore := len(violations)
		violations = appendStatementViolations(violations, statement)
		switch kind := statement.Kind(); {
		case kind == syntax.If || kind == syntax.Switch:
			if !branch.exists() && (len(violations) == countBefore || containsReturn(statement)) {
				branch = subsetViolation{statement, diagnostic.Text("the function's body branches with a statement"), hintConditional}
			}
		case len(violations) > countBefore, branch.exists(), kind == syntax.Variables, kind == syntax.Return && statement.Next().Kind() == syntax.Absent:
		default:
			violations = append(violations, subsetViolation{statement, statementMessage, "Remove it, or the code that it makes unreachable"})
		}
	}
	if body.Has(syntax.DeclaresType) {
		violations = append(violations, subsetViolation{body, diagnostic.Text("the function's body declares a type"), hintMoveType})
	}
	if branch.exists() {
		violations = append(violations, branch)
	}
	return violations
}

var statementMessage = diagnostic.Text("a function's body may contain only consts and a final return")

func containsReturn(statement syntax.Node) bool {
	for n := range statement.Subtree() {
		if n.Kind() == syntax.Return {
			return true
		}
	}
	return false
}

// appendStatementViolations appends the statements in n that a conditional expression cannot replace.
func appendStatementViolations(violations []subsetViolation, n syntax.Node) []subsetViolation {
	hint := hintStatement
	switch n.Kind() {
	case syntax.Absent, syntax.Empty, syntax.Return, syntax.Break:
		return violations
	case syntax.If, syntax.Switch, syntax.Case, syntax.Block:
		for child := range n.Children() {
			if n.Kind() == syntax.Block || child != n.First() { // which is the test
				violations = appendStatementViolations(violations, child)
			}
		}
		return violations
	case syntax.Variables:
		if n.Op() == syntax.Const {
			for declarator := range n.Children() {
				if pattern := declarator.First(); !isPlainPattern(pattern) {
					violations = append(violations, subsetViolation{pattern, diagnostic.Text("a pattern may only list properties: no array, rest, default or nesting"), selectPatternHint(pattern, hintOwnConst)})
				}
			}
			return violations
		} else if n.Op() != syntax.Using {
			hint = selectVariableHint(n)
		}
	case syntax.Expression:
		if e := n.First(); (e.Kind() == syntax.Assign || e.Kind() == syntax.Update) && e.First().Kind() == syntax.Ident {
			if binding, bound := e.First().Binding(); bound && !binding.TopLevel() && binding.Kind() == syntax.LetBinding {
				return violations // the declaration is the violation
			}
			hint = hintFinalValue
		}
	case syntax.Throw:
		hint = hintThrow
	case syntax.FunctionDecl:
		hint = hintNamedFunction
	}
	return append(violations, subsetViolation{n, statementMessage, hint})
}

// checkFactoryBody checks S-FactoryParams and S-FactoryBody.
func checkFactoryBody(m *module, f syntax.Node, shapes classifier) subsetViolation {
	if found := checkFunctionBody(f); found.exists() {
		return found
	}
	_, parameters, body := f.ThreeChildren()
	if first, second := parameters.TwoChildren(); first.Kind() == syntax.Default || second.Kind() != syntax.Absent {
		return subsetViolation{parameters, diagnostic.Text("a factory takes one parameter, without a default"), "Take one object of props, and update the callers"}
	}
	expressions := []syntax.Node{body}
	if body.Kind() == syntax.Block {
		expressions = nil
		returns := false
		for statement := range body.Children() {
			for child := range statement.Children() {
				if returns = statement.Kind() == syntax.Return && child.Kind() != syntax.Absent; !returns {
					child = child.First().Next()
				}
				expressions = append(expressions, child)
			}
		}
		if !returns {
			return subsetViolation{body, diagnostic.Text("a factory must end by returning its members"), "Return an object"}
		}
	}
	for _, expression := range expressions {
		if at, found := shapes.findViolation(expression); found {
			return subsetViolation{at, diagnostic.Sprintf("%s is outside the subset for factories", quoteSource(at)), selectFactoryHint(at, m.getParent(at), shapes)}
		}
	}
	return subsetViolation{}
}

// selectFactoryHint is for n, a result of classifier.findViolation.
func selectFactoryHint(n, parent syntax.Node, shapes classifier) string {
	switch {
	case parent.Kind() == syntax.Index && parent.First() != n:
		return hintLiteralIndex
	case n.Kind() == syntax.Computed:
		return hintLiteralKey
	case n.Kind() == syntax.Function:
		return hintCallback
	case n.Kind() == syntax.Unary || n.Kind() == syntax.Binary:
		return describeOperator(n).hint
	case n.Kind() == syntax.Call && n.First().Kind() == syntax.Member:
		if _, found := (classifier{module: shapes.module, host: shapes.host}).findViolation(n); !found {
			return hintMethodInFunction
		}
	}
	return describeExpression(n).hint
}
