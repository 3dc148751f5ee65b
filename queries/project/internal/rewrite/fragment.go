package rewrite

import (
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A fragment is replacement code.
type fragment []piece

// A piece is new text, or a copy of the source in its span.
type piece struct {
	text string
	span
}

func newText(text string) fragment { return fragment{{text: text}} }

func (f *file) copySpan(s span) fragment { return fragment{{f.getText(s), s}} }

func (fr fragment) wrap(before, after string) fragment {
	return slices.Concat(newText(before), fr, newText(after))
}

func (fr fragment) String() string {
	var text strings.Builder
	for _, p := range fr {
		text.WriteString(p.text)
	}
	return text.String()
}

func (fr fragment) listSpans() (spans []span) {
	for _, p := range fr {
		if p.end > p.start {
			spans = append(spans, p.span)
		}
	}
	return spans
}

// A substitution replaces a variable with an expression, or else with another name.
type substitution struct {
	value syntax.Node
	name  string
	// assertedType follows the value after `as`, unless it is empty.
	assertedType string
}

// A copier copies expressions to another position.
type copier struct {
	*file
	substitutions map[syntax.Binding]substitution
}

func (f *file) newCopier() copier { return copier{f, map[syntax.Binding]substitution{}} }

// copyNode returns n with the substitutions made, and with its later lines indented for a first line at indent.
func (c copier) copyNode(n syntax.Node, indent string) (result fragment) {
	at, oldIndent := n.Start(), c.getIndent(n.Start())
	for name := range n.Subtree() {
		binding, bound := name.Binding()
		s, isReplaced := c.substitutions[binding]
		if !bound || !isReplaced {
			continue
		}
		result = append(result, c.reindent(span{at, name.Start()}, oldIndent, indent)...)
		replacement := newText(s.name)
		if s.name == "" {
			replacement = c.copyInPlaceOf(name, s, indent+strings.TrimPrefix(c.getIndent(name.Start()), oldIndent))
		}
		if parent := c.index.Parent(name); parent.Kind() == syntax.Property && parent.Has(syntax.Shorthand) && replacement.String() != name.Source() {
			key := name.Source()
			if name.Text() == "__proto__" { // which would set the prototype
				key = `["__proto__"]`
			}
			replacement = replacement.wrap(key+": ", "")
		}
		result, at = append(result, replacement...), name.End()
	}
	return append(result, c.reindent(span{at, n.End()}, oldIndent, indent)...)
}

// copyInPlaceOf returns the value of s, in parentheses if the position of target needs them.
func (c copier) copyInPlaceOf(target syntax.Node, s substitution, indent string) fragment {
	result, level := c.copyNode(s.value, indent), c.getLevel(s.value)
	if s.assertedType != "" {
		result, level = c.copyOperand(s.value, primaryLevel, indent).wrap("", " as "+s.assertedType), assignmentLevel
	}
	if level < c.getRequiredLevel(target) {
		return result.wrap("(", ")")
	}
	return result
}

// copyOperand returns n, in parentheses if it is below the level.
func (c copier) copyOperand(n syntax.Node, level precedenceLevel, indent string) fragment {
	if c.getLevel(n) < level {
		return c.copyNode(n, indent).wrap("(", ")")
	}
	return c.copyNode(n, indent)
}

func (f *file) reindent(s span, oldIndent, newIndent string) (result fragment) {
	for at := s.start; oldIndent != newIndent; {
		i := strings.IndexByte(f.Text[at:s.end], '\n')
		if i < 0 {
			break
		}
		at += i + 1
		earlier := selectSpans(f.verbatim, span{0, at})
		isVerbatim := len(earlier) > 0 && earlier[len(earlier)-1].end > at
		if !isVerbatim && strings.HasPrefix(f.Text[at:s.end], oldIndent) && !strings.HasPrefix(f.Text[at:], f.newline) {
			result = append(result, f.copySpan(span{s.start, at}).wrap("", newIndent)...)
			s.start = at + len(oldIndent)
		}
	}
	return append(result, f.copySpan(s)...)
}

// A precedenceLevel is a coarse operator precedence. Where it errs, it adds parentheses.
type precedenceLevel int

const (
	sequenceLevel   precedenceLevel = iota // also functions, since `a ? (b) : c => d` is ambiguous
	assignmentLevel                        // also conditionals and type assertions
	orLevel                                // `||` and `??`
	andLevel
	operatorLevel // all other binary operators
	primaryLevel  // valid as the operand of a binary operator other than `**`
	receiverLevel // valid before `.`
	nameLevel     // valid after `new`, and as the body of an arrow function
)

func (c copier) getLevel(n syntax.Node) precedenceLevel {
	switch n.Kind() {
	case syntax.Ident:
		if binding, bound := n.Binding(); bound && c.substitutions[binding].value.Kind() != syntax.Absent && c.getRequiredLevel(n) <= assignmentLevel {
			return assignmentLevel // copyInPlaceOf has added no parentheses
		}
		return nameLevel
	case syntax.Sequence, syntax.Function, syntax.Yield:
		return sequenceLevel
	case syntax.Assign, syntax.Conditional:
		return assignmentLevel
	case syntax.Binary:
		switch n.Op() {
		case syntax.Or, syntax.Nullish:
			return orLevel
		case syntax.And:
			return andLevel
		}
		return operatorLevel
	case syntax.Wrapped:
		if n.Op() == syntax.Paren {
			return nameLevel
		} else if n.Op() == syntax.NonNull {
			return primaryLevel
		}
		return assignmentLevel
	case syntax.String, syntax.Template, syntax.Array:
		return receiverLevel
	case syntax.Member, syntax.Index, syntax.Call:
		if !n.Has(syntax.Optional|syntax.InChain) && n.Source()[0] != '{' {
			return receiverLevel
		}
	}
	return primaryLevel
}

// getRequiredLevel returns the lowest level of an expression that can replace n.
func (f *file) getRequiredLevel(n syntax.Node) precedenceLevel {
	parent := f.index.Parent(n)
	isFirst := parent.First() == n
	switch parent.Kind() {
	case syntax.Property, syntax.Array, syntax.Template, syntax.Declarator, syntax.Return, syntax.Spread, syntax.ExportDefault, syntax.If:
		return assignmentLevel
	case syntax.Wrapped:
		if parent.Op() == syntax.Paren {
			return assignmentLevel
		}
	case syntax.Conditional:
		if !isFirst {
			return assignmentLevel
		}
		return orLevel
	case syntax.Binary:
		if parent.Op() != syntax.Power {
			return primaryLevel
		}
	case syntax.New, syntax.Call, syntax.Index, syntax.Member:
		if !isFirst {
			return assignmentLevel
		}
		if parent.Kind() != syntax.New && f.index.Parent(parent).Kind() != syntax.New {
			return receiverLevel
		}
		return nameLevel
	case syntax.Function:
		return nameLevel
	}
	return receiverLevel
}
