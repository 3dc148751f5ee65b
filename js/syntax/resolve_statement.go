package syntax

// visitStatement is visitExpression for a statement.
func (r *resolver) visitStatement(n Node) (unvisited Node) {
	switch n.Kind() {
	case Import, ExportFrom, ExportAll:
	case Block:
		outer := r.enter(n)
		r.hoist(n.First(), false)
		r.visitAll(n.First())
		r.leave(outer)
	case Variables:
		r.checkVariables(n, false)
		return n.First()
	case FunctionDecl:
		r.visitFunction(n, 0)
	case ClassDecl:
		r.visitClass(n)
	case Enum, Namespace:
		r.visitContainer(n)
	case For, ForEach, While, DoWhile:
		r.visitLoop(n)
	case Switch:
		r.visitSwitch(n)
	case Catch:
		r.visitCatch(n)
	case Labeled:
		r.visitLabeled(n)
	case Break, Continue:
		r.checkJump(n)
	case Return:
		r.checkAllowed(canReturn, n, "`return` is valid only in a function")
		return n.First()
	case ExportNames:
		r.visitExportNames(n)
	default:
		return n.First()
	}
	return Node{}
}

func (r *resolver) visitLoop(loop Node) {
	outer, saved := r.enter(loop), r.allowed
	r.allowed |= canBreak | canContinue
	if loop.Has(Async) {
		r.checkAllowed(canAwait, loop, misplacedAwait)
	}
	rest := loop.First()
	if head := rest; head.Kind() == Variables && loop.Kind() != DoWhile {
		if head.Op() != Var {
			r.declareVariables(head)
		}
		r.checkVariables(rest, loop.Kind() == ForEach)
		r.visitAll(head.First())
		rest = head.Next()
	} else if loop.Kind() == ForEach {
		r.markAssigned(rest)
	}
	r.visitAll(rest)
	r.allowed = saved
	r.leave(outer)
}

func (r *resolver) visitSwitch(n Node) {
	r.visit(n.First())
	outer, saved := r.enter(n), r.allowed
	r.allowed |= canBreak
	cases := n.First().Next()
	for clause := range cases.SelfAndSiblings() {
		r.hoist(clause.First(), false)
	}
	r.visitAll(cases)
	r.allowed = saved
	r.leave(outer)
}

func (r *resolver) visitCatch(n Node) {
	outer := r.enter(n)
	r.declareAll(n.First(), CatchBinding, n)
	r.visit(n.First())
	// The block shares the parameter's entries, since it may not declare the same names.
	block := n.First().Next()
	r.scope.owner = block
	r.visitBody(block, false)
	r.leave(outer)
}

// visitBody visits the statements of a Block or StaticBlock in the current scope.
func (r *resolver) visitBody(block Node, takesVars bool) {
	r.hoist(block.First(), takesVars)
	r.visitAll(block.First())
}
