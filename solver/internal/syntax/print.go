package syntax

import (
	"slices"
	"strings"
)

// Quote returns text as a symbol is written in a program.
func Quote(text string) string {
	quoted := append(make([]byte, 0, len(text)+2), '"')
	for _, c := range []byte(text) {
		if escape := strings.IndexByte(escapedBytes, c); escape >= 0 && c != '\'' {
			quoted = append(quoted, '\\', escapeLetters[escape])
		} else {
			quoted = append(quoted, c)
		}
	}
	return string(append(quoted, '"'))
}

// Format returns the literal as text, with each variable as formatVariable writes it.
func (l *Literal) Format(formatVariable func(variable *Term) string) string {
	p := printer{formatVariable: formatVariable}
	p.printLiteral(l)
	return p.String()
}

// String returns the term as text.
func (t *Term) String() string {
	p := printer{formatVariable: func(variable *Term) string { return variable.Text }}
	p.printTerm(t)
	return p.String()
}

type printer struct {
	strings.Builder
	formatVariable func(*Term) string
}

func printAll[T any](p *printer, open string, items []T, separator, closing string, item func(T)) {
	p.WriteString(open)
	for i, it := range items {
		if i > 0 {
			p.WriteString(separator)
		}
		item(it)
	}
	p.WriteString(closing)
}

func (p *printer) printLiteral(l *Literal) {
	switch {
	case l.Kind == Or && len(l.Branches) == 0:
		p.WriteString("false")
	case l.Kind == Or:
		printAll(p, "(", l.Branches, "; ", ")", p.printBody)
	case negatedComparisons[l.Name] != "":
		printAll(p, "", l.Args, " "+l.Name+" ", "", p.printTerm)
	case l.Negated:
		printAll(p, "!"+l.Name+"(", l.Args, ", ", ")", p.printTerm)
	default:
		printAll(p, l.Name+"(", l.Args, ", ", ")", p.printTerm)
	}
}

func (p *printer) printBody(body []*Literal) {
	if len(body) == 0 {
		p.WriteString("true")
	}
	printAll(p, "", body, ", ", "", p.printLiteral)
}

func (p *printer) printTerm(t *Term) {
	switch {
	case t.Kind == Variable:
		p.WriteString(p.formatVariable(t))
	case t.Kind == Symbol:
		p.WriteString(Quote(t.Text))
	case t.Kind == Aggregate:
		printAll(p, t.Text+strings.Repeat(" ", len(t.Args)), t.Args, "", " : { ", p.printTerm)
		p.printBody(t.Body)
		p.WriteString(" }")
	case t.Kind != Call:
		p.WriteString(t.Text)
	case !slices.Contains(operators, t.Text):
		printAll(p, t.Text+"(", t.Args, ", ", ")", p.printTerm)
	case len(t.Args) == 1:
		printAll(p, t.Text, t.Args, "", "", p.printOperand)
	default:
		printAll(p, "", t.Args, " "+t.Text+" ", "", p.printOperand)
	}
}

func (p *printer) printOperand(t *Term) {
	if t.Kind == Call && slices.Contains(operators, t.Text) || t.Kind == Number && t.Text[0] == '-' {
		printAll(p, "(", []*Term{t}, "", ")", p.printTerm)
	} else {
		p.printTerm(t)
	}
}
