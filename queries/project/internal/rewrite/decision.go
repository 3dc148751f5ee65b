package rewrite

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A decision is what remains of a function's body at some point: a result, a branch or a declaration.
// Paths that join share their decision.
type decision struct {
	// value is the result if there is neither a test nor a constant. It is Absent for `undefined`.
	value syntax.Node
	// endsSwitch marks the `undefined` after a switch, which the compiler may know to be exhaustive.
	endsSwitch bool

	test            *condition
	then, otherwise *decision

	constant *constant
	next     *decision
}

// A condition is an expression, its comparison with the subject of a switch, or operands that op joins.
type condition struct {
	expression syntax.Node
	subject    *subject
	op         syntax.Op
	operands   []*condition
}

// A subject is that of a switch. If alias is not empty, that const holds it.
type subject struct {
	expression syntax.Node
	alias      string
}

// A constant is a `const` after the first branch. Its declarator is Absent if it is the alias of a subject.
type constant struct {
	declarator, initializer syntax.Node
	alias                   string
}

// listExpressions returns the expressions that c evaluates, in order.
func (c *condition) listExpressions() (expressions []syntax.Node) {
	for _, operand := range c.operands {
		expressions = append(expressions, operand.listExpressions()...)
	}
	switch {
	case c.operands != nil:
		return expressions
	case c.subject != nil && c.subject.alias == "":
		return []syntax.Node{c.subject.expression, c.expression}
	}
	return []syntax.Node{c.expression}
}

func joinConditions(op syntax.Op, first, second *condition) *condition {
	return &condition{op: op, operands: []*condition{first, second}}
}

// A decisionBuilder turns the statements of one function into decisions.
type decisionBuilder struct {
	*file
	function syntax.Node
	// end is the result at the end of the body.
	end *decision
	// tests has the expressions that may narrow a type.
	tests    []syntax.Node
	isFailed bool
}

// buildStatements returns the decision of first and its later siblings, followed by next. A `break` leads to exit.
func (b *decisionBuilder) buildStatements(first syntax.Node, next, exit *decision) *decision {
	statements := slices.Collect(first.SelfAndSiblings())
	for i, statement := range slices.Backward(statements) {
		if !canComplete(statement) && slices.ContainsFunc(statements[i+1:], func(n syntax.Node) bool { return n.Kind() != syntax.Break && n.Kind() != syntax.Empty }) {
			b.isFailed = true // unreachable code would be lost
		}
		next = b.buildStatement(statement, next, exit)
	}
	return next
}

// canComplete is false for a statement that plainly does not reach the next one.
func canComplete(statement syntax.Node) bool {
	return statement.Kind() != syntax.Return && statement.Kind() != syntax.Break
}

func (b *decisionBuilder) buildStatement(n syntax.Node, next, exit *decision) *decision {
	switch kind := n.Kind(); {
	case kind == syntax.Absent || kind == syntax.Empty:
		return next
	case kind == syntax.Return:
		return &decision{value: n.First()}
	case kind == syntax.Break && n.First().Kind() == syntax.Absent:
		return exit
	case kind == syntax.Block:
		return b.buildStatements(n.First(), next, exit)
	case kind == syntax.If:
		test, then, otherwise := n.ThreeChildren()
		b.tests = append(b.tests, test)
		d := &decision{test: &condition{expression: test}, then: b.buildStatement(then, next, exit), otherwise: b.buildStatement(otherwise, next, exit)}
		if d.then.test != nil && d.then.otherwise == d.otherwise && d.then != next {
			d.test, d.then = joinConditions(syntax.And, d.test, d.then.test), d.then.then
		}
		return d
	case kind == syntax.Switch:
		return b.buildSwitch(n, next)
	case kind == syntax.Variables && n.Op() == syntax.Const && b.isMovable(n):
		return &decision{constant: &constant{declarator: n.First(), initializer: n.First().First().Next()}, next: next}
	}
	b.isFailed = true
	return next
}

// isMovable reports whether statement declares one name, which is read only after it in the same block or case.
func (b *decisionBuilder) isMovable(statement syntax.Node) bool {
	binding, isName := statement.First().First().Binding()
	scope := span{statement.End(), b.index.Parent(statement).End()}
	return isName && statement.First().Next().Kind() == syntax.Absent &&
		!slices.ContainsFunc(b.listReferences(binding), func(n syntax.Node) bool { return !scope.contains(getSpan(n)) })
}

func (b *decisionBuilder) buildSwitch(n syntax.Node, exit *decision) *decision {
	cases := slices.Collect(n.First().Next().SelfAndSiblings())
	bodies, next, result := make([]*decision, len(cases)), exit, exit
	if exit == b.end {
		result = &decision{endsSwitch: true}
	}
	for i, clause := range slices.Backward(cases) {
		next = b.buildStatements(clause.First().Next(), next, exit)
		if bodies[i] = next; clause.First().Kind() == syntax.Absent {
			result = next
		}
	}
	s, fallback, isReorderable := &subject{expression: n.First()}, result, hasDistinctLiterals(cases)
	b.tests = append(b.tests, s.expression)
	testCount, isRepeatable := 0, b.isRepeatable(s.expression)
	for i, clause := range slices.Backward(cases) {
		if clause.First().Kind() == syntax.Absent || isReorderable && bodies[i] == fallback {
			continue
		}
		testCount++
		b.tests = append(b.tests, clause.First())
		test := &condition{expression: clause.First(), subject: s}
		if result != fallback && result.then == bodies[i] {
			result.test = joinConditions(syntax.Or, test, result.test)
		} else {
			result = &decision{test: test, then: bodies[i], otherwise: result}
		}
	}
	switch {
	case testCount == 0:
		b.isFailed = true
	case testCount > 1 && !isRepeatable:
		s.alias = b.reserveAlias(n)
		return &decision{constant: &constant{initializer: s.expression, alias: s.alias}, next: result}
	}
	return result
}

func hasDistinctLiterals(cases []syntax.Node) bool {
	seen := map[string]bool{}
	for _, clause := range cases {
		if test := clause.First(); test.Kind() != syntax.Absent {
			key, isKey := test.Key()
			if !isKey || seen[key] {
				return false
			}
			seen[key] = true
		}
	}
	return true
}

// reserveAlias returns the name of a const for the subject of a switch. The compiler narrows `o` through
// `const kind = o.kind`, but neither `o.kind` itself, nor through `?.` or `typeof`.
func (b *decisionBuilder) reserveAlias(statement syntax.Node) string {
	expression, base := statement.First().Unwrap(), "subject"
	narrowed := expression
	switch kind := expression.Kind(); {
	case kind == syntax.Unary || kind == syntax.Ident:
		b.isFailed = true
	case kind == syntax.Member && expression.Has(syntax.Optional|syntax.InChain), kind == syntax.Index:
		for syntax.IsAccess(narrowed) {
			narrowed = narrowed.First().Unwrap()
		}
	}
	if key := expression.First().Next(); expression.Kind() == syntax.Member && isVariableName(key.Text()) {
		base = key.Text()
	}
	if b.function.Contains(func(n syntax.Node) bool {
		return n.Kind() == narrowed.Kind() && n.Start() >= expression.End() && n.Source() == narrowed.Source()
	}) &&
		narrowed.Kind() != syntax.Call {
		b.isFailed = true
	}
	return b.reserveName(b.function, base)
}

func isVariableName(name string) bool {
	_, err := syntax.Parse("const "+name+" = 0", syntax.TypeScript)
	return err == nil && name != "undefined"
}
