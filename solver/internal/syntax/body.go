package syntax

import (
	"maps"
	"slices"
)

var (
	comparisons = slices.Collect(maps.Keys(negatedComparisons))
	operators   = []string{"+", "-", "*", "/", "%", "^"}
	// Soufflé's operators that are written as words.
	bitOperators = []string{"band", "bor", "bxor", "bnot", "bshl", "bshr", "bshru", "land", "lor", "lxor", "lnot"}
)

func isTest(name string) bool { return name == "contains" || name == "match" }

// enterNesting counts one more level until its result is called.
func (p *parser) enterNesting() (leave func()) {
	if p.depth++; p.depth > maxNesting {
		p.failAt(p.peek().start, "a clause may nest at most %d deep", maxNesting)
	}
	return func() { p.depth-- }
}

// body = literal {"," literal} {";" literal {"," literal}}
func (p *parser) parseBody() []*Literal {
	at := p.getLocation()
	return newDisjunction(at, parseSeparated(p, ";", func() []*Literal { return slices.Concat(parseSeparated(p, ",", p.parseLiteral)...) }))
}

// literal = "!" literal | "(" body ")" | "true" | "false" | test | atom | sum comparison sum
func (p *parser) parseLiteral() []*Literal {
	defer p.enterNesting()()
	at, t := p.getLocation(), p.peek()
	switch {
	case p.accept("!"):
		return negateBody(at, p.parseLiteral())
	case p.opensLiteral(p.next):
		p.takeToken()
		body := p.parseBody()
		p.expect(")")
		return body
	case t.kind == nameToken && isTest(t.text):
		p.takeToken()
		args := parseParenthesized(p, p.parseSum)
		if len(args) != 2 {
			p.failAt(t.start, "%s takes 2 arguments, not %d", t.text, len(args))
		}
		return []*Literal{{At: at, Kind: Test, Name: t.text, Args: args}}
	case t.kind == nameToken && p.opensLiteral(p.next+1):
		return []*Literal{p.parseAtom()}
	case t.kind == nameToken && t.text == "true":
		p.takeToken()
		return nil
	case t.kind == nameToken && t.text == "false":
		p.takeToken()
		return newDisjunction(at, nil)
	case t.kind == nameToken && t.text == "not" && p.tokens[p.next+1].kind == nameToken:
		p.failAt(t.start, "negation is written with !, as in !%s(…)", p.tokens[p.next+1].text)
	}
	left := p.parseSum()
	if !p.isPunctuation(p.next, comparisons...) {
		if left.Kind == Variable {
			p.failExpecting("( after " + left.Text + ", or a comparison")
		}
		p.failExpecting("a comparison")
	}
	op := p.takeToken().text
	return []*Literal{{At: at, Kind: Test, Name: op, Args: []*Term{left, p.parseSum()}}}
}

// opensLiteral reports whether token i is a "(" whose ")" ends a literal, as
// opposed to an operand. Looking ahead like this avoids backtracking.
func (p *parser) opensLiteral(i int) bool {
	if !p.isPunctuation(i, "(") {
		return false
	}
	after := int(p.tokens[i].closingIndex) + 1
	return after == 1 || !p.isPunctuation(after, comparisons...) && !p.isPunctuation(after, operators...) && !p.isPunctuation(after, ":")
}

// atom = name "(" [sum {"," sum}] ")"
func (p *parser) parseAtom() *Literal {
	return &Literal{At: p.getLocation(), Kind: Atom, Name: p.parseRelationName().text, Args: parseParenthesized(p, p.parseSum)}
}

// sum = product {("+" | "-") product}
func (p *parser) parseSum() *Term {
	t := p.parseLeftAssociative(p.parseProduct, "+", "-")
	p.refuseBitOperator()
	return t
}

// product = unary {("*" | "/" | "%") unary}
func (p *parser) parseProduct() *Term { return p.parseLeftAssociative(p.parseUnary, "*", "/", "%") }

func (p *parser) parseLeftAssociative(operand func() *Term, marks ...string) *Term {
	left := operand()
	for p.isPunctuation(p.next, marks...) {
		left = &Term{At: p.getLocation(), Kind: Call, Text: p.takeToken().text, Args: []*Term{left, operand()}}
	}
	return left
}

// unary = "-" unary | primary ["^" unary]
func (p *parser) parseUnary() *Term {
	defer p.enterNesting()()
	at := p.getLocation()
	if p.accept("-") {
		operand := p.parseUnary()
		if operand.Kind == Number && operand.Text[0] != '-' {
			return &Term{At: at, Kind: Number, Text: "-" + operand.Text}
		}
		return &Term{At: at, Kind: Call, Text: "-", Args: []*Term{operand}}
	}
	base := p.parsePrimary()
	if at = p.getLocation(); p.accept("^") {
		return &Term{At: at, Kind: Call, Text: "^", Args: []*Term{base, p.parseUnary()}}
	}
	return base
}

// primary = number | string | "(" sum ")" | "_" | aggregate | "as" "(" sum "," name ")"
// | name "(" [sum {"," sum}] ")" | name
func (p *parser) parsePrimary() *Term {
	at := p.getLocation()
	switch {
	case p.peek().kind == numberToken:
		return &Term{At: at, Kind: Number, Text: p.takeToken().text}
	case p.peek().kind == stringToken:
		return &Term{At: at, Kind: Symbol, Text: p.takeToken().text}
	case p.accept("("):
		inner := p.parseSum()
		p.expect(")")
		return inner
	}
	p.refuseBitOperator()
	name := p.parseName("a variable or a value")
	t := &Term{At: at, Kind: Variable, Text: name.text}
	switch {
	case t.Text == "_":
		t.Kind = Wildcard
	case t.Text == "nil":
		p.failAt(name.start, "nil: records are not supported")
	case t.Text == "true" || t.Text == "false":
		p.failAt(name.start, "%s is not a value: did you mean the symbol %q?", t.Text, t.Text)
	case p.startsAggregate(t.Text):
		p.parseAggregate(t)
	case t.Text == "as" && p.accept("("):
		t = p.parseSum()
		p.expect(",")
		p.parseName("a type")
		p.expect(")")
	case p.isPunctuation(p.next, "("):
		t.Kind, t.Args = Call, parseParenthesized(p, p.parseSum)
	}
	return t
}

func (p *parser) refuseBitOperator() {
	if t := p.peek(); t.kind == nameToken && slices.Contains(bitOperators, t.text) {
		p.failAt(t.start, "the operator %s is not supported", t.text)
	}
}

// startsAggregate reports whether the name just taken opens an aggregate, and
// is neither a variable nor the function min or max.
func (p *parser) startsAggregate(name string) bool {
	switch t := p.peek(); name {
	case "count":
		return p.isPunctuation(p.next, ":", "{", "(")
	case "sum", "min", "max", "mean":
		return t.kind != punctuationToken && t.kind != endToken || p.isPunctuation(p.next, "(", "-") && !t.hasComma
	}
	return false
}

// aggregate = ("count" | ("sum" | "min" | "max" | "mean") sum) ":" ("{" body "}" | atom)
func (p *parser) parseAggregate(t *Term) {
	t.Kind = Aggregate
	form := "count : { … }"
	if t.Text != "count" {
		t.Args, form = []*Term{p.parseSum()}, t.Text+" X : { … }"
	}
	if !p.accept(":") {
		p.failExpecting(`":" as in ` + form)
	}
	if !p.accept("{") {
		t.Body = []*Literal{p.parseAtom()}
		return
	}
	t.Body = p.parseBody()
	p.expect("}")
}
