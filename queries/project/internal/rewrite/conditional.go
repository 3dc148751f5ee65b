package rewrite

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// maxLineLength is the length up to which a conditional is written on one line.
const maxLineLength = 100

// neverValue stands where the types say that no value is read. It adds nothing to the type of a conditional.
const neverValue = "undefined as never"

// A conditionalPrinter writes a planned conversion.
type conditionalPrinter struct {
	*conversion
	output fragment
	// comments are those between the retained expressions that are not written yet.
	comments   []span
	indentUnit string
	isOneLine  bool
}

// printStatements returns the statements that replace target.
func (c *conversion) printStatements(root *decision, target span) fragment {
	indent := c.getIndent(target.start)
	unit := cmp.Or(strings.TrimPrefix(indent, c.getIndent(c.function.Start())), "  ")
	// An `if` can end in a brace, so the style is that of the `return` statements.
	terminator := ""
	if c.hasToken(target, ";") {
		terminator = ";"
	}
	p := conditionalPrinter{conversion: c, comments: c.listCommentsOutside(target, c.retained), indentUnit: unit}
	for _, k := range c.hoisted {
		p.printLeadingComments(k.initializer.Start(), indent)
		p.printConstant(k, indent)
		p.output = append(p.output, newText(terminator+c.newline+indent)...)
	}
	root = skipConstants(root)
	p.printLeadingComments(getStart(root), indent)
	p.output = append(p.output, newText("return ")...)
	oneLine := conditionalPrinter{conversion: c, isOneLine: true}
	oneLine.printDecision(root, indent, indent)
	if text := oneLine.output.String(); len(p.comments) == 0 && !strings.Contains(text, "\n") && len(indent+"return ;"+text) <= maxLineLength {
		p.output = append(p.output, oneLine.output...)
	} else {
		p.printDecision(root, indent, indent+unit)
	}
	p.output = append(p.output, newText(terminator)...)
	if len(p.comments) > 0 {
		p.printTrailingComments(target.end)
		for _, comment := range p.comments {
			p.output = append(p.output, c.copySpan(comment).wrap(c.newline+indent, "")...)
		}
		if !strings.HasPrefix(c.Text[target.end:], c.newline) {
			p.output = append(p.output, newText(c.newline+indent)...)
		}
	}
	return p.output
}

func skipConstants(d *decision) *decision {
	for d.constant != nil {
		d = d.next
	}
	return d
}

// getStart returns the offset of the expression that is particular to d, or 0.
func getStart(d *decision) int {
	test := d.test
	for test != nil && test.operands != nil {
		test = test.operands[0]
	}
	if test != nil {
		return test.expression.Start()
	} else if d.value.Kind() != syntax.Absent {
		return d.value.Start()
	}
	return 0
}

// printLeadingComments writes the comments before offset, each on a line of its own.
func (p *conditionalPrinter) printLeadingComments(offset int, indent string) {
	for ; len(p.comments) > 0 && p.comments[0].start < offset; p.comments = p.comments[1:] {
		p.output = append(p.output, p.copySpan(p.comments[0]).wrap("", p.newline+indent)...)
	}
}

// printTrailingComments writes the next comment, if it is before offset and follows the last copied source on its line.
func (p *conditionalPrinter) printTrailingComments(offset int) {
	for _, last := range slices.Backward(p.output) {
		if last.end == 0 {
			continue
		}
		if len(p.comments) > 0 && p.comments[0].start < offset && p.getLineNumber(p.comments[0].start) == p.getLineNumber(last.end) {
			p.output, p.comments = append(p.output, p.copySpan(p.comments[0]).wrap(" ", "")...), p.comments[1:]
		}
		return
	}
}

func (p *conditionalPrinter) printConstant(k guardedConstant, indent string) {
	head := newText(k.alias + " = ")
	if k.alias == "" {
		name := k.declarator.First()
		head = append(p.copyNode(name, indent), p.copySpan(span{name.End(), k.initializer.Start()})...)
	}
	value := p.copyOperand(k.initializer, assignmentLevel, indent)
	for _, g := range slices.Backward(k.guards) {
		// The test is a copy, so that the one in the conditional stays where it is.
		test := p.formatCondition(g.test, orLevel, indent).String()
		if g.outcome {
			value = value.wrap(test+" ? ", " : ("+neverValue+")")
		} else {
			value = value.wrap(test+" ? ("+neverValue+") : ", "")
		}
	}
	p.output = slices.Concat(p.output, newText("const "), head, value)
}

// printDecision writes d on a line at lineIndent, and the operators of its branches at operatorIndent.
func (p *conditionalPrinter) printDecision(d *decision, lineIndent, operatorIndent string) {
	for d.test != nil {
		p.output = append(p.output, p.formatCondition(d.test, orLevel, lineIndent)...)
		if lineIndent = operatorIndent; !strings.Contains(p.indentUnit, "\t") {
			lineIndent += "  " // the width of the operator
		}
		then, otherwise := skipConstants(d.then), skipConstants(d.otherwise)
		p.printOperator("? ", then, operatorIndent)
		if then.test != nil && p.isOneLine {
			p.output = append(p.output, newText("(")...)
			p.printDecision(then, lineIndent, operatorIndent)
			p.output = append(p.output, newText(")")...)
		} else {
			p.printDecision(then, lineIndent, operatorIndent+p.indentUnit)
		}
		p.printOperator(": ", otherwise, operatorIndent)
		d = otherwise
	}
	switch {
	case d.endsSwitch:
		p.output = append(p.output, newText("("+neverValue+")")...)
	case d.value.Kind() == syntax.Absent:
		p.output = append(p.output, newText("undefined")...)
	default:
		p.output = append(p.output, p.copyOperand(d.value, assignmentLevel, lineIndent)...)
	}
}

func (p *conditionalPrinter) printOperator(operator string, operand *decision, indent string) {
	if p.isOneLine {
		p.output = append(p.output, newText(" "+operator)...)
		return
	}
	p.printTrailingComments(cmp.Or(getStart(operand), len(p.Text)))
	p.output = append(p.output, newText(p.newline+indent)...)
	p.printLeadingComments(getStart(operand), indent)
	p.output = append(p.output, newText(operator)...)
}

// formatCondition returns c, in parentheses if it is below the level.
func (p *conditionalPrinter) formatCondition(c *condition, level precedenceLevel, indent string) (result fragment) {
	switch {
	case c.operands != nil:
		own := orLevel
		if c.op == syntax.And {
			own = andLevel
		}
		for i, operand := range c.operands {
			if i > 0 {
				result = append(result, newText(" "+c.op.String()+" ")...)
			}
			operandLevel := andLevel // `??` cannot be mixed with either operator
			if operand.op == c.op {
				operandLevel = own
			}
			result = append(result, p.formatCondition(operand, operandLevel, indent)...)
		}
		if own < level {
			return result.wrap("(", ")")
		}
		return result
	case c.subject == nil || c.subject.expression.Kind() == syntax.True && isBoolean(c.expression):
		return p.copyOperand(c.expression, level, indent)
	case c.subject.alias != "":
		result = newText(c.subject.alias)
	default:
		result = p.copyOperand(c.subject.expression, primaryLevel, indent)
	}
	return append(result, p.copyOperand(c.expression, primaryLevel, indent).wrap(" === ", "")...)
}

// isBoolean reports whether n always gives true or false.
func isBoolean(n syntax.Node) bool {
	switch n = n.Unwrap(); n.Kind() {
	case syntax.True, syntax.False:
		return true
	case syntax.Unary:
		return n.Op() == syntax.Not
	case syntax.Binary:
		return n.Op() >= syntax.Less && n.Op() <= syntax.Instanceof || isShortCircuit(n) && isBoolean(n.First()) && isBoolean(n.First().Next())
	}
	return false
}
