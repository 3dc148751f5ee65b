package syntax

// This file has the early errors: text that fits the grammar, but is invalid where it stands.

// permissions say what the code being visited may contain.
type permissions uint16

const (
	canAwait permissions = 1 << iota
	canYield
	canReturn
	canBreak
	canContinue
	canUseThis
	canUseArguments
	canUseNewTarget
	canUseSuper
	canCallSuper
	canDecorate          // its parameters
	canDeclareProperties // with its parameters
)

const misplacedAwait = "`await` is valid only at the top level and in the body of an async function"

// functionContext is the state that a function, an initializer or a namespace starts afresh.
type functionContext struct {
	allowed    permissions
	firstLabel int // labels before this one are out of reach
}

// enterFunctionContext starts such code, and returns the state to restore after it.
func (r *resolver) enterFunctionContext(allowed permissions) functionContext {
	saved := r.functionContext
	r.functionContext = functionContext{allowed, len(r.labels)}
	return saved
}

func getBodyPermissions(function Node) permissions {
	allowed := canReturn
	if function.Has(Async) {
		allowed |= canAwait
	}
	if function.Has(Generator) {
		allowed |= canYield
	}
	return allowed
}

func (r *resolver) checkAllowed(permission permissions, n Node, message string) {
	if r.allowed&permission == 0 {
		r.fail(Invalid, n, message)
	}
}

// checkName refuses a reserved word as a variable, and writing to `eval` or `arguments`.
func (r *resolver) checkName(ident Node, written bool) {
	if ident.Has(needsEarlyCheck) {
		r.checkReservedName(ident, written)
	}
}

func (r *resolver) checkReservedName(ident Node, written bool) {
	name := ident.Text()
	switch kind := getWordKind(name); {
	case kind > tEval:
		r.fail(Invalid, ident, quote(name)+" is a reserved word in a module")
	case kind >= tArguments && written:
		r.fail(Invalid, ident, "a module cannot declare or assign to "+quote(name))
	case kind == tArguments:
		r.checkAllowed(canUseArguments, ident, "`arguments` is not valid in a field's value or a static block")
	}
}

func (r *resolver) checkObject(object Node) {
	hasPrototype := false
	for property := range object.Children() {
		if property.Kind() != Property {
			continue
		}
		switch key := property.First(); {
		case property.Has(Shorthand):
			if key.Next().Kind() == Default {
				r.fail(Invalid, property, "a property's value follows `:`; `=` is valid only in a pattern")
			}
		case key.End()-key.Start() >= len("__proto__") && (key.Kind() == Name || key.Kind() == String) && key.Text() == "__proto__":
			if hasPrototype {
				r.fail(Invalid, key, "an object can set `__proto__` only once")
			}
			hasPrototype = true
		}
	}
}

func (r *resolver) checkUnary(n Node) {
	if n.Op() == Await {
		r.checkAllowed(canAwait, n, misplacedAwait)
	}
	if n.Op() != Delete {
		return
	}
	operand := n.First().Unwrap()
	if operand.Kind() == Ident {
		r.fail(Invalid, n, "a module cannot `delete` a variable")
	} else if operand.Kind() == Member && operand.First().Next().Kind() == PrivateName {
		r.fail(Invalid, n, "a private member cannot be deleted")
	}
}

// checkVariables checks a declaration, to which a for-in or for-of loop may give its value.
func (r *resolver) checkVariables(variables Node, givenValue bool) {
	if variables.Has(Async) {
		r.checkAllowed(canAwait, variables, misplacedAwait)
	}
	if variables.Op() == Using && r.scope.owner.Kind() == Switch {
		r.fail(Invalid, variables, "`using` in a case needs braces around it")
	}
	for declarator := range variables.Children() {
		switch target, value := declarator.TwoChildren(); {
		case value.Kind() != Absent || givenValue:
		case target.Kind() != Ident:
			r.fail(Invalid, target, "this pattern needs a value to take apart")
		case variables.Op() == Const || variables.Op() == Using:
			cause := Invalid
			if parent := (Node{r.tree, variables.index - 1}); parent.Kind() == Export && r.scope.owner == r.tree.Root() {
				cause = UninitializedExport
			}
			r.fail(cause, target, "the constant "+quote(target.Text())+" needs a value")
		}
	}
	if variables.Op() == Var {
		for ident := range variables.DeclaredIdents() {
			r.checkVar(ident)
		}
	}
}

func (r *resolver) visitLabeled(n Node) {
	r.checkName(n.First(), false)
	if r.findLabel(n.First()).Kind() != Absent {
		r.fail(Invalid, n.First(), "the label "+quote(n.First().Text())+" is already in use")
	}
	r.labels = append(r.labels, n)
	r.visitAll(n.First())
	r.labels = r.labels[:len(r.labels)-1]
}

// findLabel returns the Labeled statement that a Name refers to, or an Absent node.
func (r *resolver) findLabel(name Node) Node {
	text := name.Text()
	for _, labeled := range r.labels[r.firstLabel:] {
		if labeled.First().Text() == text {
			return labeled
		}
	}
	return Node{}
}

func (r *resolver) checkJump(n Node) {
	if n.First().Kind() == Absent {
		if n.Kind() == Break {
			r.checkAllowed(canBreak, n, "`break` is valid only in a loop or a switch")
		} else {
			r.checkAllowed(canContinue, n, "`continue` is valid only in a loop")
		}
		return
	}
	target := r.findLabel(n.First())
	for target.Kind() == Labeled {
		target = target.First().Next()
	}
	switch kind := target.Kind(); {
	case kind == Absent:
		r.fail(Invalid, n.First(), "no statement around this one has the label "+quote(n.First().Text()))
	case n.Kind() == Continue && kind != For && kind != ForEach && kind != While && kind != DoWhile:
		r.fail(Invalid, n.First(), "`continue` needs the label of a loop")
	}
}
