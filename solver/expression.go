package solver

import (
	"strings"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver/internal/syntax"
)

// A scalar is a value while an expression computes with it. Only a result that
// is bound to a variable gets interned. It has four words, the most that Go keeps in registers.
type scalar struct {
	text   string
	number facts.Number // textMarker for a symbol
}

// textMarker is == to no other number, since a decimal is held by a pointer.
var textMarker, _ = facts.ParseNumber("0.5")

func newTextScalar(text string) scalar { return scalar{text, textMarker} }

func (s scalar) isText() bool { return s.number == textMarker }

func (m *Model) toScalar(v facts.Value) scalar {
	if v.IsNumber() {
		return scalar{number: m.db.AsNumber(v)}
	}
	return newTextScalar(m.db.Text(v))
}

func (x *execution) intern(s scalar) facts.Value {
	if !s.isText() {
		return x.internNumber(s.number)
	}
	if !x.isWorker {
		return x.db.Symbol(s.text)
	}
	v, isKnown := x.db.FindSymbol(s.text)
	if !isKnown {
		panic(errNeedsSerial)
	}
	return v
}

func (x *execution) internNumber(n facts.Number) facts.Value {
	if x.isWorker && !n.IsInline() {
		panic(errNeedsSerial)
	}
	return x.db.Intern(n)
}

// String returns s as it is written in a program.
func (s scalar) String() string {
	if s.isText() {
		return syntax.Quote(s.text)
	}
	return s.number.String()
}

// compare orders scalars as facts.Database.Compare orders values.
func (s scalar) compare(t scalar) int {
	switch {
	case s.isText() && t.isText():
		return strings.Compare(s.text, t.text)
	case s.isText():
		return 1
	case t.isText():
		return -1
	}
	return s.number.Compare(t.number)
}

// An evaluationError says why an expression has no value. Most are discarded, so the
// message is formatted only when it is reported.
type evaluationError struct {
	at     syntax.Location
	format string
	args   []any
}

func (x *execution) recordError(at syntax.Location, format string, args ...any) {
	if x.pendingError == nil {
		x.pendingError = &evaluationError{at, format, args}
	}
}

// compileTest compiles a comparison, an assignment, contains or match.
func (p *planner) compileTest(l *literal, bound slotSet, next, onError step) step {
	hasMatch := p.compileCondition(l, bound)
	return func() bool {
		result := hasMatch()
		if p.hasError() {
			return onError()
		}
		return !result || next()
	}
}

func (p *planner) compileAssignment(target *facts.Value, value *expression) func() bool {
	compute, isCopy := p.compileExpression(value, 0, ""), value.isLeaf()
	return func() bool {
		if isCopy {
			*target = p.values[value.slot]
		} else if result := compute(); !p.hasError() {
			*target = p.intern(result)
		}
		return true
	}
}

func (p *planner) compileCondition(l *literal, bound slotSet) func() bool {
	if target, value := l.getAssignment(bound); target != nil {
		return p.compileAssignment(&p.values[target.slot], value)
	}
	a, b := l.operands[0], l.operands[1]
	if l.name == "contains" || l.name == "match" {
		left, right := p.compileExpression(a, symbolic, l.name), p.compileExpression(b, symbolic, l.name)
		if l.name == "contains" {
			return func() bool {
				part := left().text
				return strings.Contains(right().text, part) != l.isNegated
			}
		}
		return func() bool {
			matches, err := p.matchPattern(left().text, right().text)
			if err != nil {
				p.recordError(a.source.At, "%v", err)
			}
			return matches != l.isNegated
		}
	}
	isEquality := l.name == "=" || l.name == "!="
	// By the sign of the comparison, plus one.
	accepts := [3]bool{l.name[0] == '<' || l.name == "!=", strings.HasSuffix(l.name, "=") && l.name != "!=", l.name[0] == '>' || l.name == "!="}
	isNumber := func(e *expression) bool { return e.isArithmetic() || e.source.Kind == syntax.Number }
	if (!a.isLeaf() || !b.isLeaf()) && (isNumber(a) && isNumber(b) || !isEquality && (isNumber(a) || isNumber(b))) {
		left, right := p.compileNumber(a, l.name), p.compileNumber(b, l.name)
		return func() bool { return accepts[left().Compare(right())+1] }
	}
	left, right := p.compileExpression(a, 0, ""), p.compileExpression(b, 0, "")
	compare := func() bool {
		x, y := left(), right()
		if x.isText() != y.isText() && !isEquality {
			p.recordError(l.source.At, "%s cannot compare a symbol with a number: %.80s and %.80s", l.name, x, y)
		}
		return accepts[x.compare(y)+1]
	}
	if !a.isLeaf() || !b.isLeaf() {
		return compare
	}
	x, y := &p.values[a.slot], &p.values[b.slot]
	if isEquality {
		return func() bool { return (*x == *y) == accepts[1] }
	}
	return func() bool {
		if x.IsNumber() != y.IsNumber() {
			return compare()
		}
		return accepts[p.db.Compare(*x, *y)+1]
	}
}

// compileExpression compiles e for a consumer that expects a symbol, a number or, given 0, either.
func (p *planner) compileExpression(e *expression, expected typeFlags, consumer string) func() scalar {
	var compute func() scalar
	switch v := &p.values[e.slot]; {
	case e.isLeaf():
		compute = func() scalar {
			result := p.toScalar(*v)
			p.visits += len(result.text) >> 4 // a long text costs more than one visit
			return result
		}
	case e.isArithmetic():
		number := p.compileNumber(e, consumer)
		compute = func() scalar { return scalar{number: number()} }
	default:
		compute = p.compileCall(e)
	}
	if expected == 0 {
		return compute
	}
	return func() scalar {
		result := compute()
		if result.isText() != (expected == symbolic) {
			p.recordError(e.source.At, "%s expects %s, but %s is %.80s", consumer, expected, e.source, result)
		}
		return result
	}
}

func (e *expression) isArithmetic() bool {
	return !e.isLeaf() && facts.FindOperator(e.source.Text) != nil
}

// compileNumber is compileExpression for a number, which is about twice as fast to pass as a scalar.
func (p *planner) compileNumber(e *expression, consumer string) func() facts.Number {
	if !e.isArithmetic() {
		checked, v, isLeaf := p.compileExpression(e, numeric, consumer), &p.values[e.slot], e.isLeaf()
		return func() facts.Number {
			if isLeaf && v.IsNumber() {
				return p.db.AsNumber(*v)
			}
			return checked().number
		}
	}
	name, apply := e.source.Text, facts.FindOperator(e.source.Text)
	left, right := func() facts.Number { return facts.Number{} }, p.compileNumber(e.args[len(e.args)-1], name)
	if len(e.args) == 2 { // -X is 0 - X
		left = p.compileNumber(e.args[0], name)
	}
	keepFraction := (name == "/" || name == "^") && p.keepsFraction(p.rule, e.slot)
	return func() facts.Number {
		a, b := left(), right()
		result, err := apply(a, b, keepFraction)
		if err != nil {
			p.recordError(e.source.At, "%v: %.40s %s %.40s", err, a, name, b)
		}
		if _, fits := result.Int64(); !fits {
			p.visits += 16 // a decimal costs more than one visit
			p.checkOverflow(result, e.slot)
		}
		return result
	}
}

// checkOverflow refuses an integer that Soufflé would have wrapped around.
func (p *planner) checkOverflow(n facts.Number, v slot) {
	if _, fits := n.Int64(); !fits && n.IsInteger() && p.rule.types[p.rule.typeClass[v]]&(fixedWidth|decimal) == fixedWidth {
		p.recordError(p.rule.terms[v].At, "%.40s does not fit the 64 bits of a number; a float, or an undeclared column, holds it exactly", n)
	}
}

func (p *planner) compileCall(e *expression) func() scalar {
	f := findFunction(e.source.Text)
	args, values := make([]func() scalar, len(e.args)), make([]scalar, len(e.args))
	for i, arg := range e.args {
		args[i] = p.compileExpression(arg, f.getParamType(i), f.name)
	}
	return func() scalar {
		for i, arg := range args {
			values[i] = arg()
		}
		result, err := f.call(p.execution, values)
		if err != nil {
			p.recordError(e.source.At, "%v", err)
		}
		return result
	}
}
