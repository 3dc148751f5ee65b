package rewrite

import (
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

const (
	// maxGuardCount bounds the tests that are repeated in front of one initializer.
	maxGuardCount = 4
	// maxRepeatedLength bounds the bytes of results that are written again because paths join.
	maxRepeatedLength = 200
)

// A guard is a test on the path to a decision, and the outcome that leads there.
type guard struct {
	test    *condition
	outcome bool
}

// A guardedConstant is declared before the conditional, and initialized only if its guards hold.
type guardedConstant struct {
	*constant
	guards []guard
}

// A conversion turns the statements at the end of a function into consts and one `return`.
type conversion struct {
	copier
	function syntax.Node
	// narrowed has the variables whose types may depend on a test.
	narrowed map[syntax.Binding]bool
	// isInlining says that consts move to their one use. Otherwise they are guarded.
	isInlining bool

	hoisted []guardedConstant
	// retained has the expressions and declarators that the result copies.
	retained       []span
	visited        map[*decision]bool
	repeatedLength int
}

// rewriteBranches turns the `if` or `switch` statement first, and all after it, into a conditional expression.
func (f *file) rewriteBranches(first syntax.Node) *Rewrite {
	body := f.index.Parent(first)
	function := f.index.Parent(body)
	if body.Kind() != syntax.Block || !syntax.IsFunction(function) || function.Has(syntax.Async|syntax.Generator) || f.needsReturnStatements(function) {
		return nil
	}
	target := getSpan(first)
	for statement := range first.SelfAndSiblings() {
		target.end = statement.End()
	}
	builder := decisionBuilder{file: f, function: function, end: &decision{}}
	root := builder.buildStatements(first, builder.end, builder.end)
	if builder.isFailed {
		return nil
	}
	narrowed := f.findNarrowedVariables(builder.tests)
	for _, isInlining := range []bool{true, false} {
		c := conversion{copier: f.newCopier(), function: function, narrowed: narrowed, isInlining: isInlining, visited: map[*decision]bool{}}
		if c.planConstants(root, nil) && c.dropsOnlyControlFlow(target) {
			return f.newRewrite("Return one conditional expression").replaceSpan(target, c.printStatements(root, target))
		}
	}
	return nil
}

// needsReturnStatements reports whether function reads `arguments`, or calls itself without a declared
// return type: the compiler infers that from the other `return` statements, but not from a conditional.
func (f *file) needsReturnStatements(function syntax.Node) bool {
	name, parameters, body := function.ThreeChildren()
	hasType := f.hasToken(span{parameters.End(), body.Start()}, ":")
	if parent := f.index.Parent(function); name.Kind() == syntax.Absent && parent.Kind() == syntax.Declarator {
		name, hasType = parent.First(), hasType || f.isAnnotated(parent)
	}
	return body.Contains(func(n syntax.Node) bool {
		return n.Kind() == syntax.Ident && (n.Text() == "arguments" || !hasType && name.Kind() == syntax.Ident && n.Text() == name.Text())
	})

}

// findNarrowedVariables returns the variables of tests, and those that the compiler narrows through them:
// the variables in a const's initializer, and the others of one pattern.
func (f *file) findNarrowedVariables(tests []syntax.Node) map[syntax.Binding]bool {
	narrowed := map[syntax.Binding]bool{}
	for pending := slices.Clone(tests); len(pending) > 0; pending = pending[1:] {
		for n := range pending[0].Subtree() {
			if binding, bound := n.Binding(); bound && !narrowed[binding] {
				narrowed[binding] = true
				if parent := f.index.Parent(binding.Ident()); binding.Decl().Kind() == syntax.Declarator && !binding.TopLevel() {
					pending = append(pending, binding.Decl())
				} else if parent.Kind() == syntax.Property {
					pending = append(pending, f.index.Parent(parent))
				}
			}
		}
	}
	return narrowed
}

// planConstants decides where the consts of d go, and reports whether d can be written as an expression.
func (c *conversion) planConstants(d *decision, guards []guard) bool {
	if c.visited[d] {
		return c.canRepeat(d)
	}
	c.visited[d] = true
	var moves []move
	for ; d.constant != nil; d = d.next {
		if c.visited[d.next] && !c.canRepeat(d.next) {
			return false
		}
		c.visited[d.next] = true
		switch {
		case len(guards) == 0 || c.isIndependent(d.constant):
			c.hoistConstant(d.constant, nil)
		case c.isInlining && c.canInline(d.constant):
			binding, _ := d.constant.declarator.First().Binding()
			c.substitutions[binding] = substitution{value: d.constant.initializer}
			c.retained = append(c.retained, getSpan(d.constant.initializer))
			moves = append(moves, move{c.listReferences(binding)[0], d.constant.initializer})
		case !c.isInlining && c.canGuard(d.constant, guards):
			c.hoistConstant(d.constant, slices.Clone(guards))
		default:
			return false
		}
	}
	expressions := []syntax.Node{d.value}
	if d.test != nil {
		expressions = d.test.listExpressions()
	}
	if len(moves) > 0 && (expressions[0].Kind() == syntax.Absent || !c.keepsEvaluationOrder(expressions[0], moves)) {
		return false
	}
	for _, n := range expressions {
		if n.Kind() != syntax.Absent {
			c.retained = append(c.retained, getSpan(n))
		}
	}
	return d.test == nil || c.planConstants(d.then, append(guards, guard{d.test, true})) && c.planConstants(d.otherwise, append(guards, guard{d.test, false}))
}

// canRepeat reports whether d, where paths join, can be written once for each path. Each copy sees
// narrower types than the join did, which can make a comparison or a property read an error.
func (c *conversion) canRepeat(d *decision) bool {
	if d.test != nil || d.constant != nil || d.value.Kind() == syntax.Absent {
		return d.test == nil && d.constant == nil
	}
	c.repeatedLength += len(d.value.Source())
	return c.repeatedLength <= maxRepeatedLength && !d.value.Contains(func(n syntax.Node) bool {
		binding, bound := n.Binding()
		if !bound || !c.narrowed[binding] || n == d.value {
			return n.Kind() == syntax.Tagged
		}
		parent := c.index.Parent(n).Kind()
		return parent != syntax.Template && parent != syntax.Property && parent != syntax.Array
	})

}

// isIndependent reports whether k can be initialized on every path, with the same value and type.
func (c *conversion) isIndependent(k *constant) bool {
	return c.isPure(k.initializer) && !k.initializer.Contains(func(n syntax.Node) bool {
		binding, bound := n.Binding()

		return bound && (c.narrowed[binding] || binding.Kind() != syntax.ParameterBinding || binding.Owner() != c.function)
	})

}

func (c *conversion) canInline(k *constant) bool {
	if k.alias != "" || c.isAnnotated(k.declarator) || c.hasToken(getSpan(c.function), "typeof") {
		return false
	}
	binding, _ := k.declarator.First().Binding()
	uses, kind := c.listReferences(binding), k.initializer.Unwrap().Kind()
	// An object literal is checked for excess properties where it is used, and a variable is not.
	return len(uses) == 1 && c.canSubstitute(uses[0], k.initializer) && (kind != syntax.Object && kind != syntax.Array || c.index.Parent(uses[0]).Kind() == syntax.Spread)
}

func (c *conversion) canGuard(k *constant, guards []guard) bool {
	kind := k.initializer.Unwrap().Kind()
	if len(guards) > maxGuardCount || kind == syntax.Function || kind == syntax.Class || c.hasToken(getSpan(c.function), "typeof") {
		return false
	}
	for _, g := range guards {
		if slices.ContainsFunc(g.test.listExpressions(), func(n syntax.Node) bool { return !c.isRepeatable(n) }) {
			return false
		}
	}
	return !c.isNarrowingAlias(k)
}

// isNarrowingAlias reports whether a test of k may narrow a variable that is read later, which it no longer does under a guard.
func (c *conversion) isNarrowingAlias(k *constant) bool {
	if k.alias == "" {
		if binding, _ := k.declarator.First().Binding(); !c.narrowed[binding] {
			return false
		}
	}
	n := k.initializer.Unwrap()
	if n.Kind() == syntax.Call && n.First().Next().Kind() == syntax.Absent {
		return false
	}
	return n.Contains(func(name syntax.Node) bool {
		binding, bound := name.Binding()
		return bound && slices.ContainsFunc(c.listReferences(binding), func(use syntax.Node) bool { return span{n.End(), c.function.End()}.contains(getSpan(use)) })
	})

}

// hoistConstant declares k before the conditional, under a new name if its own is ambiguous there.
func (c *conversion) hoistConstant(k *constant, guards []guard) {
	c.hoisted = append(c.hoisted, guardedConstant{k, guards})
	if k.alias != "" {
		c.retained = append(c.retained, getSpan(k.initializer))
		return
	}
	c.retained = append(c.retained, getSpan(k.declarator))
	own, _ := k.declarator.First().Binding()
	if c.function.Contains(func(n syntax.Node) bool {
		binding, bound := n.Binding()
		_, isReplaced := c.substitutions[binding]
		return n.Kind() == syntax.Ident && n.Text() == own.Name() && (!bound || binding != own && !isReplaced)
	}) {
		c.substitutions[own] = substitution{name: c.reserveName(c.function, own.Name())}
	}
}

// dropsOnlyControlFlow reports whether what the result does not copy has no type, no `debugger`, no
// compiler directive (which is tied to its line) and no unreachable result.
func (c *conversion) dropsOnlyControlFlow(target span) bool {
	var results []span
	for n := range c.function.Subtree() {
		if n.Kind() == syntax.Return && n.First().Kind() != syntax.Absent {
			results = append(results, getSpan(n.First()))
		}
	}
	isOtherToken := func(token span) bool {
		return !strings.Contains(" if else switch case default break return const = : ; ( ) { } ", " "+c.getText(token)+" ")
	}
	return len(selectSpansOutside(results, target, c.retained)) == 0 &&
		!slices.ContainsFunc(selectSpansOutside(c.tokens, target, c.retained), isOtherToken) && !c.hasDirective(getSpan(c.function))
}

// hasDirective reports whether a comment in bounds changes how the compiler checks the next line.
func (f *file) hasDirective(bounds span) bool {
	return slices.ContainsFunc(selectSpans(f.comments, bounds), func(comment span) bool { return strings.Contains(f.getText(comment), "@ts-") })
}
