package solver

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts/spelling"
	"github.com/tsad-dl/tsad-dl/solver/internal/syntax"
)

// typeFlags is what is known about the values of a column or a variable. An
// undeclared column may hold both symbols and numbers, so types serve only to
// catch mistakes, to read undeclared inputs and to choose how to divide.
type typeFlags uint8

const (
	symbolic typeFlags = 1 << iota
	numeric
	decimal    // division keeps the fraction
	fixedWidth // declared a number, which Soufflé holds in at most 64 bits
	identifier // declared a valueId: a number that only names something
	magnitude  // a number whose size has a meaning, and so not an identifier

	quantity      = numeric | magnitude
	idOrMagnitude = identifier | magnitude
)

var builtinTypes = map[string]typeFlags{"symbol": symbolic, "number": numeric | fixedWidth, "float": quantity | decimal, "valueId": numeric | identifier}

func (t typeFlags) isCompatible(other typeFlags) bool {
	return (t|other)&(symbolic|numeric) != symbolic|numeric && (t|other)&idOrMagnitude != idOrMagnitude
}

func (t typeFlags) String() string {
	if t&symbolic != 0 {
		return "a symbol"
	}
	if t&identifier != 0 {
		return "a value id"
	}
	return "a number"
}

// resolveType returns the type flags of a type, remembering them in resolved.
func (p *Program) resolveType(name string, at syntax.Location, resolved map[string]typeFlags) (union typeFlags) {
	decl := p.types[name]
	switch t, seen := resolved[name]; {
	case builtinTypes[name] != 0:
		return builtinTypes[name]
	case name == "unsigned":
		syntax.Fail(at, "the type unsigned is not supported; use number")
	case decl == nil:
		known := append([]string{"symbol", "number", "float"}, slices.Sorted(maps.Keys(p.types))...)
		syntax.Fail(at, "unknown type %s: the built-in types are symbol, number and float%s", name, spelling.FormatHint(name, known))
	case seen && t == 0:
		syntax.Fail(decl.At, "type %s is defined in terms of itself", name)
	case seen:
		return t
	}
	resolved[name] = 0
	for _, base := range decl.Bases {
		t := p.resolveType(base, decl.At, resolved)
		if union != 0 && union != t {
			syntax.Fail(decl.At, "type %s unites different built-in types", name)
		}
		union = t
	}
	resolved[name] = union
	return union
}

// A typeChecker sorts a rule's slots into classes that share a type.
type typeChecker struct {
	*rule
	program *Program
}

// checkTypes sets the rule's classes and their type flags.
func (p *Program) checkTypes(r *rule) {
	r.typeClass, r.types = make([]slot, len(r.terms)), make([]typeFlags, len(r.terms))
	for v, t := range r.terms {
		switch r.typeClass[v] = v; {
		case t.Kind == syntax.Symbol:
			r.types[v] = symbolic
		case t.Kind == syntax.Number && strings.Contains(t.Text, "."):
			r.types[v] = quantity | decimal
		case t.Kind == syntax.Number:
			r.types[v] = quantity
		}
	}
	c := &typeChecker{rule: r, program: p}
	for _, l := range listAtoms(r.body) {
		c.checkAtom(p.relations[l.name], l.args, l.source, p.idColumns[l.name])
	}
	for _, l := range flattenLiterals(r.body) {
		switch l.kind {
		case testLiteral:
			c.checkTest(l)
		case aggregateLiteral:
			c.checkAggregate(l)
		}
	}
	c.checkAtom(p.relations[r.clause.Head.Name], r.head, r.clause.Head, nil)
	for v := range r.typeClass {
		r.typeClass[v] = c.findClass(v)
	}
}

func (c *typeChecker) findClass(v slot) slot {
	for c.typeClass[v] != v {
		c.typeClass[v] = c.typeClass[c.typeClass[v]]
		v = c.typeClass[v]
	}
	return v
}

// requireType gives v the type that consumer expects.
func (c *typeChecker) requireType(v slot, expected typeFlags, at syntax.Location, consumer func() string, related ...slot) {
	actual := &c.types[c.findClass(v)]
	if !actual.isCompatible(expected) {
		syntax.Fail(at, "%s %s, but %s is %s%s", consumer(), expected, c.terms[v], *actual, c.suggestAccessor(*actual|expected, append([]slot{v}, related...)))
	}
	*actual |= expected
}

func (c *typeChecker) unify(a, b slot, at syntax.Location) {
	c.requireType(b, c.types[c.findClass(a)], at, func() string { return c.terms[a].String() + " is" }, a)
	c.typeClass[c.findClass(a)] = c.findClass(b)
}

func (c *typeChecker) checkAtom(r *relation, args []slot, source *syntax.Literal, inferred []typeFlags) {
	for i, v := range args {
		if v == wildcard || r == nil || r.decl == nil && inferred == nil {
			continue
		}
		at, column, expected := source.At, strconv.Itoa(i+1), typeFlags(0)
		if source.Name == r.name {
			at = source.Args[i].At
		}
		if r.decl != nil {
			column, expected = r.decl.Attributes[i].Name, r.columns[i]
		}
		if inferred != nil && inferred[i] != idOrMagnitude { // a column may hold both
			expected |= inferred[i]
		}
		// A goal may ask about an id that an earlier answer showed, as in kind(12, K).
		if i == 0 && c.clause.Head.Name == goalName && c.isConstant(v) {
			expected &^= identifier
		}
		c.requireType(v, expected, at, func() string { return "column " + column + " of " + r.name + " holds" })
	}
}

// suggestAccessor says how to get from an id to its value, given the types that conflict in the slots.
func (c *typeChecker) suggestAccessor(conflict typeFlags, slots []slot) string {
	accessor, value := "number", "N"
	if conflict&symbolic != 0 {
		accessor, value = "text", "S"
	}
	if conflict&identifier == 0 || c.program.relations[accessor] == nil {
		return ""
	}
	for _, id := range slots {
		if c.types[c.findClass(id)]&identifier != 0 {
			return fmt.Sprintf("; add %s(%s, %s) and use %[3]s", accessor, c.terms[id], value)
		}
	}
	return fmt.Sprintf("; write a new variable W there, and add %s(W, %s)", accessor, c.terms[slots[0]])
}

// checkIDs infers which columns hold value ids and which hold quantities, and checks the rules again
// with that. So a `number` or undeclared column may carry ids from one rule to the next.
func (p *Program) checkIDs() {
	p.idColumns = columnTypes{}
	for _, r := range p.relationList {
		for _, t := range r.columns {
			if t&fixedWidth != 0 && !r.isDefined {
				t |= magnitude
			}
			p.idColumns[r.name] = append(p.idColumns[r.name], t&idOrMagnitude)
		}
	}
	p.idColumns.inferTypes(p, idOrMagnitude, false)
	for _, r := range p.rules {
		p.checkTypes(r)
	}
}

func (c *typeChecker) checkTest(l *literal) {
	for _, operand := range l.operands {
		c.checkExpression(operand)
		if l.name == "contains" || l.name == "match" {
			c.requireType(operand.slot, symbolic, operand.source.At, func() string { return l.name + " expects" })
		}
	}
	c.unify(l.operands[0].slot, l.operands[1].slot, l.operands[1].source.At)
}

func (c *typeChecker) checkAggregate(l *literal) {
	result, target := l.args[0], l.args[1]
	at, consumer := c.terms[result].At, func() string { return l.name + " expects" }
	if l.name == "sum" || l.name == "mean" {
		c.requireType(target, quantity, at, consumer)
	}
	switch l.name {
	case "count":
		c.requireType(result, quantity, at, consumer)
	case "mean":
		c.requireType(result, quantity|decimal, at, consumer)
	default:
		c.unify(target, result, at)
	}
}

func (c *typeChecker) checkExpression(e *expression) {
	if e.isLeaf() {
		return
	}
	f := findFunction(e.source.Text)
	c.types[c.findClass(e.slot)] |= f.result
	for i, arg := range e.args {
		c.checkExpression(arg)
		c.requireType(arg.slot, f.getParamType(i), arg.source.At, func() string { return e.source.Text + " expects" })
		if f.isUniform {
			c.unify(e.slot, arg.slot, arg.source.At)
		}
	}
}

// columnTypes holds what has been inferred about undeclared columns.
type columnTypes map[string][]typeFlags

// getClassTypes returns the type flags of the rule's classes, given those of the
// columns that it reads.
func (known columnTypes) getClassTypes(r *rule) []typeFlags {
	classes := slices.Clone(r.types)
	for _, l := range listAtoms(r.body) {
		for i, t := range known[l.name] {
			if v := l.args[i]; v != wildcard {
				classes[r.typeClass[v]] |= t
			}
		}
	}
	return classes
}

// inferTypes spreads the type flags in the mask through the rules, into the columns of
// heads and, if isBidirectional is set, into those of bodies too.
func (known columnTypes) inferTypes(p *Program, mask typeFlags, isBidirectional bool) {
	users := map[string][]*rule{}
	for _, r := range p.rules {
		users[r.clause.Head.Name] = append(users[r.clause.Head.Name], r)
		for _, l := range listAtoms(r.body) {
			users[l.name] = append(users[l.name], r)
		}
	}
	for pending := slices.Clone(p.rules); len(pending) > 0; pending = pending[1:] {
		r := pending[0]
		classes := known.getClassTypes(r)
		propagateTypes := func(name string, args []slot) {
			if p.relations[name].decl != nil && mask != idOrMagnitude {
				return
			}
			if known[name] == nil {
				known[name] = make([]typeFlags, len(args))
			}
			for i, v := range args {
				if v != wildcard && classes[r.typeClass[v]]&mask&^known[name][i] != 0 {
					known[name][i] |= classes[r.typeClass[v]] & mask
					pending = append(pending, users[name]...)
				}
			}
		}
		if isBidirectional {
			for i, t := range known[r.clause.Head.Name] {
				classes[r.typeClass[r.head[i]]] |= t
			}
			for _, l := range listAtoms(r.body) {
				propagateTypes(l.name, l.args)
			}
		}
		propagateTypes(r.clause.Head.Name, r.head)
	}
}
