package rewrite

import (
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// rewriteSpread gives an object spread `{}` in place of a value without properties.
func (f *file) rewriteSpread(spread syntax.Node) *Rewrite {
	if f.index.Parent(spread).Kind() != syntax.Object {
		return nil
	}
	c, operand, indent := f.newCopier(), spread.First(), f.getIndent(spread.Start())
	inner := operand
	for inner.Kind() == syntax.Wrapped && inner.Op() == syntax.Paren {
		inner = inner.First()
	}
	var replacement fragment
	switch kind := inner.Kind(); {
	case kind == syntax.Binary && inner.Op() == syntax.And: // no falsy value has an enumerable property
		test, value := inner.TwoChildren()
		replacement = slices.Concat(c.copyNode(test, indent), newText(" ? "), c.copyOperand(value, assignmentLevel, indent), newText(" : {}"))
	case kind == syntax.Ident && inner.Text() != "undefined", kind == syntax.Member, kind == syntax.Index, kind == syntax.Call:
		replacement = c.copyNode(inner, indent).wrap("", " ?? {}")
	default:
		return nil
	}
	if inner == operand {
		replacement = replacement.wrap("(", ")")
	}
	return f.newRewrite("Spread `{}` when there is no object").replaceSpan(getSpan(inner), replacement)
}

// rewriteOperator rewrites `void 0`, `<T>x`, `x == null` and `x != null`.
func (f *file) rewriteOperator(n syntax.Node) *Rewrite {
	if f.startsStatement(n) {
		return nil
	}
	c, operand, indent := f.newCopier(), n.First(), f.getIndent(n.Start())
	var title string
	var replacement fragment
	level := assignmentLevel
	switch op := n.Op(); {
	case op == syntax.Void && isLiteral(operand):
		title, replacement, level = "Write `undefined`", newText("undefined"), nameLevel
	case op == syntax.Cast:
		tokens := selectSpans(f.tokens, span{n.Start(), operand.Start()})
		assertedType := strings.TrimSpace(f.getText(span{tokens[0].end, tokens[len(tokens)-1].start}))
		title, replacement = "Write the type after `as`", c.copyOperand(operand, primaryLevel, indent).wrap("", " as "+assertedType)
	case (op == syntax.Equal || op == syntax.NotEqual) && operand.Kind() == syntax.Ident && f.isStableName(operand) && isNullish(operand.Next()):
		comparison, joiner := " === ", " || "
		if op == syntax.NotEqual {
			comparison, joiner = " !== ", " && "
		}
		title, level = "Compare with `null` and with `undefined`", orLevel
		replacement = c.copyNode(operand, indent).wrap("", comparison+"null"+joiner+operand.Source()+comparison+"undefined")
	default:
		return nil
	}
	if level < f.getRequiredLevel(n) {
		replacement = replacement.wrap("(", ")")
	}
	return f.newRewrite(title).replaceSpan(getSpan(n), f.separateFromKeyword(n, replacement))
}

func isNullish(n syntax.Node) bool {
	return n.Kind() == syntax.Null || n.Kind() == syntax.Ident && n.Text() == "undefined"
}

// separateFromKeyword adds a space if n directly follows a word, as in `return<T>x`.
func (f *file) separateFromKeyword(n syntax.Node, replacement fragment) fragment {
	if identifierPattern.MatchString(f.Text[max(n.Start()-1, 0):n.Start()]) {
		return replacement.wrap(" ", "")
	}
	return replacement
}

// startsStatement reports whether n is the start of an expression statement, where a parenthesis could continue the previous line.
func (f *file) startsStatement(n syntax.Node) bool {
	for parent := f.index.Parent(n); parent.Kind() != syntax.Absent && parent.Start() == n.Start(); parent = f.index.Parent(parent) {
		if parent.Kind() == syntax.Expression {
			return true
		}
	}
	return false
}
