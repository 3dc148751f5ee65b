package syntax

// IsFunction reports whether n is a function expression or declaration.
func IsFunction(n Node) bool { return n.Kind() == Function || n.Kind() == FunctionDecl }

// IsClass reports whether n is a class expression or declaration.
func IsClass(n Node) bool { return n.Kind() == Class || n.Kind() == ClassDecl }

// IsAccess reports whether n is `a.b` or `a[b]`.
func IsAccess(n Node) bool { return n.Kind() == Member || n.Kind() == Index }

// FindAccessRoot returns the `a` of `a.b[c]`, without its parentheses and type assertions.
func FindAccessRoot(n Node) Node {
	for n = n.Unwrap(); IsAccess(n); {
		n = n.First().Unwrap()
	}
	return n
}

// Contains reports whether n or one of its descendants matches.
func (n Node) Contains(matches func(Node) bool) bool {
	for descendant := range n.Subtree() {
		if matches(descendant) {
			return true
		}
	}
	return false
}

// GlobalName returns the name of n if it is a global variable, and otherwise "".
func (n Node) GlobalName() string {
	if n.Kind() != Ident || n.Has(bound) {
		return ""
	}
	return n.Text()
}

// IsLogical reports whether op evaluates its right operand only if its left one requires that.
func (op Op) IsLogical() bool { return op == And || op == Or || op == Nullish }
