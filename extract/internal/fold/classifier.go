package fold

import (
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/internal/hosting"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A classifier decides from syntax alone whether an expression is in the subset. Whatever folds,
// it accepts (F-Direction), but for an untaken branch (F-Exc-Lazy) and, without a host, a
// registered call (F-Exc-Registry).
type classifier struct {
	module    *source.Module
	host      *hosting.Host
	inFactory bool // S-FactoryBody: any name may be called, and no method
}

// findViolation returns the first part of n that is outside the subset.
func (c classifier) findViolation(n syntax.Node) (syntax.Node, bool) {
	parts, admitted := n.First(), true
	switch n.Kind() {
	case syntax.String, syntax.Number, syntax.True, syntax.False, syntax.Null, syntax.Chunk: // S-Literal
	case syntax.Ident: // S-Ident, S-Undefined, S-Shorthand
	case syntax.Template, syntax.Conditional: // S-Template, S-Conditional
	case syntax.Wrapped:
		admitted = isUnwrap(n)
	case syntax.Tagged: // S-Tagged: the interior is inspected only in a factory
		if !c.inFactory || parts.Kind() != syntax.Ident {
			return n, parts.Kind() != syntax.Ident
		}
		parts = parts.Next()
	case syntax.Object, syntax.Array:
		return c.findMemberViolation(n)
	case syntax.Member, syntax.Index: // S-Member, S-Index
		if isStep(n) {
			return n, false
		}
		if _, literal := getLiteralKey(n); !literal {
			return parts.Next(), true
		}
		return c.findViolation(parts)
	case syntax.Unary, syntax.Binary:
		admitted = isAdmittedOperator(n.Op())
	case syntax.New: // S-New: the callee is not checked
		parts = parts.Next()
	case syntax.Call: // S-Call
		if parts.Kind() != syntax.Member || c.inFactory { // else S-CallMethod
			admitted, parts = c.admitsCallee(parts), parts.Next()
		}
	default: // S-Reject
		admitted = false
	}
	if !admitted {
		return n, true
	}
	for part := range parts.SelfAndSiblings() {
		if at, found := c.findViolation(part); found {
			return at, true
		}
	}
	return n, false
}

// findMemberViolation is S-Object (S-Prop, S-SpreadProp) and S-Array.
func (c classifier) findMemberViolation(n syntax.Node) (syntax.Node, bool) {
	for member := range n.Children() {
		switch member.Kind() {
		case syntax.Absent:
			return n, true
		case syntax.Spread:
			member = member.First()
		case syntax.Property:
			if _, literal := member.First().Key(); !literal {
				return member.First(), true
			}
			member = member.First().Next()
		}
		if at, found := c.findViolation(member); found {
			return at, true
		}
	}
	return n, false
}

func (c classifier) admitsCallee(callee syntax.Node) bool {
	if callee.Kind() != syntax.Ident {
		return false
	}
	if c.host.Form(callee.Text()).IsCall() { // S-CallHelper, S-CallIntrinsic, S-CallEager
		return true
	}
	return c.inFactory || isLocalCallee(c.module, callee)
}

// isLocalCallee is S-CallLocal's test.
func isLocalCallee(m *source.Module, callee syntax.Node) bool {
	binding, bound := callee.Binding()
	if !bound || !binding.TopLevel() {
		return false
	}
	if binding.Kind() != syntax.ImportBinding {
		return findFunctionNode(binding).Kind() != syntax.Absent
	}
	imp, _ := m.ImportOf(binding)
	return imp != nil && (strings.HasPrefix(imp.Specifier, "./") || strings.HasPrefix(imp.Specifier, "../"))
}

// isAdmittedOperator is S-Unary and S-Binary.
func isAdmittedOperator(op syntax.Op) bool {
	return op == syntax.Not || op == syntax.Negate || FindEagerOperation(op) != nil || op.IsLogical() || isIdentityTest(op)
}

// isUnwrap is S-Unwrap.
func isUnwrap(n syntax.Node) bool { return n.Op() != syntax.Cast && n.Op() != syntax.Instantiate }

// isStep is S-CompositeStep.
func isStep(n syntax.Node) bool {
	object, key := n.TwoChildren()
	return n.Kind() == syntax.Member && object.Kind() == syntax.Call && key.Text() == "step"
}
