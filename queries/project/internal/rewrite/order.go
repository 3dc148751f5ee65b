package rewrite

import "github.com/tsad-dl/tsad-dl/js/syntax"

// isStableName reports whether n is an identifier that always has the same value.
func (f *file) isStableName(n syntax.Node) bool {
	binding, bound := n.Binding()
	if n.Kind() != syntax.Ident || !bound {
		return n.Kind() == syntax.Ident && n.Text() == "undefined"
	}
	_, binding, _ = f.resolveImport(binding)
	return !binding.Reassigned() && binding.Kind() != syntax.VarBinding
}

func isLiteral(n syntax.Node) bool {
	switch n.Kind() {
	case syntax.String, syntax.Number, syntax.True, syntax.False, syntax.Null:
		return true
	case syntax.Template:
		return n.First().Next().Kind() == syntax.Absent
	case syntax.Unary:
		return n.Op() == syntax.Negate && n.First().Kind() == syntax.Number
	}
	return false
}

// isRepeatable reports whether n has no effect, and gives the same value each time.
func (f *file) isRepeatable(n syntax.Node) bool {
	return f.isPure(n) && !n.Contains(func(n syntax.Node) bool { return n.Kind() == syntax.Object || n.Kind() == syntax.Array })
}

// isPure reports whether evaluating n runs no other code and reads nothing that can change. A property
// read is not pure, since it may throw or call a getter.
func (f *file) isPure(n syntax.Node) bool {
	switch kind := n.Kind(); {
	case isLiteral(n) || kind == syntax.Name || f.isStableName(n):
		return true
	case kind == syntax.Wrapped, kind == syntax.Conditional, kind == syntax.Array, kind == syntax.Object, kind == syntax.Property,
		kind == syntax.Unary && n.Op() == syntax.Not, kind == syntax.Binary && (isShortCircuit(n) || isIdentityTest(n)):
		for child := range n.Children() {
			if !f.isPure(child) {
				return false
			}
		}
		return true
	}
	return false
}

func isShortCircuit(n syntax.Node) bool {
	return n.Op().IsLogical()
}

func isIdentityTest(n syntax.Node) bool {
	return n.Op() == syntax.StrictEqual || n.Op() == syntax.StrictNotEqual
}

// A move evaluates value at the position of use, instead of before the expression around use.
type move struct{ use, value syntax.Node }

// An orderCheck follows the evaluation of an expression into which values are moved.
type orderCheck struct {
	*file
	moves   []move
	indexOf map[syntax.Node]int // by use
	// evaluatedCount counts the values that have been evaluated.
	evaluatedCount int
	isViolated     bool
}

// keepsEvaluationOrder reports whether root evaluates the value of each move exactly once, in their
// order, and before any operation of its own that is observable.
func (f *file) keepsEvaluationOrder(root syntax.Node, moves []move) bool {
	check := orderCheck{file: f, moves: moves, indexOf: map[syntax.Node]int{}}
	for i, m := range moves {
		check.indexOf[m.use] = i
	}
	check.visit(root, len(moves))
	return !check.isViolated && check.evaluatedCount == len(moves)
}

// recordObservableOperation records an observable operation, or a branch, in the value with the index owner.
func (c *orderCheck) recordObservableOperation(owner int) {
	c.isViolated = c.isViolated || c.evaluatedCount != owner
}

func (c *orderCheck) visit(n syntax.Node, owner int) {
	if i, isUse := c.indexOf[n]; isUse {
		if value := c.moves[i].value; value.Kind() != syntax.Absent {
			c.visit(value, i)
		}
		c.recordObservableOperation(i)
		c.evaluatedCount++
		return
	}
	switch kind := n.Kind(); {
	case isLiteral(n) || kind == syntax.Name || kind == syntax.Chunk || c.isStableName(n):
	case kind == syntax.Conditional, kind == syntax.Binary && isShortCircuit(n),
		(kind == syntax.Call || kind == syntax.Index) && n.Has(syntax.Optional|syntax.InChain):
		c.visit(n.First(), owner)
		c.recordObservableOperation(owner)
	case kind == syntax.Template:
		for part := range n.Children() {
			if c.visit(part, owner); !c.hasPureStringConversion(part) {
				c.recordObservableOperation(owner) // the conversion to a string
			}
		}
	case kind == syntax.Wrapped, kind == syntax.Array, kind == syntax.Object, kind == syntax.Property,
		kind == syntax.Unary && n.Op() == syntax.Not, kind == syntax.Binary && isIdentityTest(n):
		c.visitChildren(n, owner)
	case kind == syntax.Member, kind == syntax.Index, kind == syntax.Call, kind == syntax.New, kind == syntax.Binary, kind == syntax.Spread:
		c.visitChildren(n, owner)
		c.recordObservableOperation(owner)
	default:
		c.recordObservableOperation(owner)
	}
}

func (c *orderCheck) visitChildren(n syntax.Node, owner int) {
	for child := range n.Children() {
		c.visit(child, owner)
	}
}

// hasPureStringConversion reports whether converting n to a string is known to run no code.
func (c *orderCheck) hasPureStringConversion(n syntax.Node) bool {
	if i, isUse := c.indexOf[n]; isUse {
		n = c.moves[i].value
	}
	return n.Kind() == syntax.Chunk || n.Kind() == syntax.Template || isLiteral(n)
}

// canSubstitute reports whether value means the same at the position of use as a variable that holds it.
func (f *file) canSubstitute(use, value syntax.Node) bool {
	if kind := value.Unwrap().Kind(); kind == syntax.Function || kind == syntax.Class { // which are named after the variable
		return false
	}
	parent := f.index.Parent(use)
	for parent.Kind() == syntax.Wrapped {
		use, parent = parent, f.index.Parent(parent)
	}
	// A member that is called has a receiver.
	return parent.Kind() != syntax.Call && parent.Kind() != syntax.Tagged || parent.First() != use
}
