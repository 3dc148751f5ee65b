package syntax

// Arrow = ["async"] (Ident | [TypeParameters] Parameters [":" ReturnType]) "=>" (Block | Assignment)
//
// An arrow function looks like an operand until its `=>`. So parseArrowOrOperand reads either, and
// reports whether what it read is a complete Assignment, which no operator may follow.
func (p *parser) parseArrowOrOperand() (n ref, complete bool) {
	start := p.start
	switch {
	case p.kind == tYield:
		return p.parseYield(), true
	case p.kind == tOpenParen:
		n, complete = p.parseArrowOrGroup(start, 0)
	case p.kind == tLess && p.typescript:
		return p.parseGenericArrowOrCast()
	case p.kind == tAsync && !p.isFollowedBy(tFunction):
		n, complete = p.parseAsyncArrowOrOperand()
	case p.kind.isIdent() && p.kind != tAwait && p.kind != tAsync:
		n, complete = p.parseArrowOrIdent(start, p.newLeaf(Ident), 0)
	default:
		return p.parseUnary(), false
	}
	if complete {
		return n, true
	}
	return p.parsePostfix(n), false
}

func (p *parser) parseArrowOrIdent(start int, name ref, flags Flags) (n ref, isArrow bool) {
	if p.kind != tArrow && flags == 0 {
		return name, false
	}
	params := p.newNode(Params, p.getStart(name), name)
	return p.setOpAndFlags(p.newNode(Function, start, 0, params, p.parseArrowBody()), None, Arrow|flags), true
}

func (p *parser) parseAsyncArrowOrOperand() (n ref, isArrow bool) {
	start := p.start
	async := p.newLeaf(Ident)
	switch {
	case p.newline:
	case p.kind.isIdent() && p.peek().kind == tArrow:
		return p.parseArrowOrIdent(start, p.newLeaf(Ident), Async)
	case p.kind == tOpenParen || p.kind == tLess && p.typescript && p.tryTypeParameters():
		return p.parseArrowOrGroup(start, async)
	}
	return p.parseArrowOrIdent(start, async, 0)
}

// parseGenericArrowOrCast reads what begins with `<`. Only `<T>(` may be an arrow function or a cast,
// and in TSX it is an element.
func (p *parser) parseGenericArrowOrCast() (n ref, isArrow bool) {
	start := p.start
	hasOneTypeName := p.lookAhead(2).kind == tGreater
	isElement := p.jsx && (hasOneTypeName || p.peek().kind == tConst && p.lookAhead(3).kind == tGreater)
	if isElement || !p.tryTypeParameters() {
		return p.parseUnary(), false
	}
	if n, isArrow = p.parseArrowOrGroup(start, 0); isArrow {
		return n, true
	}
	if !hasOneTypeName {
		p.failExpecting("`=>`")
	}
	return p.setOpAndFlags(p.newNode(Wrapped, start, p.parsePostfix(n)), Cast, 0), false
}

// A group is a list in parentheses that may be parameters, arguments or a sequence.
type group struct {
	items            list
	start, end       int
	itemsEnd         int
	hasTypeSyntax    bool // it has `?` or an annotation, so it is parameters
	cannotBeSequence bool // it is empty, or has `...` or a trailing comma, so it is not a sequence
}

// parseArrowOrGroup reads from `(`: an arrow function that begins at start, or else an expression in
// parentheses or, if async is the name before them, a call.
func (p *parser) parseArrowOrGroup(start int, async ref) (n ref, isArrow bool) {
	g := p.parseGroup()
	body := p.parseArrowTail(&g, g.hasTypeSyntax || g.cannotBeSequence && async == 0)
	switch {
	case body != 0:
		p.convertToPatternElements(g.items.first, true)
		n = p.newNode(Function, start, 0, p.appendNode(Params, g.start, g.end, g.items.first), body)
		if async != 0 {
			p.setOpAndFlags(n, None, Async)
		}
		return p.setOpAndFlags(n, None, Arrow), true
	case async != 0:
		p.nodes[async].next = g.items.first
		return p.appendNode(Call, start, g.end, async), false
	case g.items.first != g.items.last:
		g.items.first = p.appendNode(Sequence, p.getStart(g.items.first), g.itemsEnd, g.items.first)
	}
	return p.setOpAndFlags(p.appendNode(Wrapped, g.start, g.end, g.items.first), Paren, 0), false
}

// Group = "(" {["..."] Assignment ["?"] [":" Type] ["=" Assignment] ","} ")"
func (p *parser) parseGroup() group {
	g := group{start: p.start, cannotBeSequence: true}
	outer := p.openBracket(tOpenParen)
	spread := false
	for p.isBefore(tCloseParen) {
		item := p.parseElement()
		if p.typescript && (p.kind == tQuestion || p.kind == tColon) {
			g.hasTypeSyntax = true
			item = p.parseAnnotatedItem(item)
		}
		p.add(&g.items, item)
		spread = spread || p.nodes[item].kind == Spread
		g.itemsEnd, g.cannotBeSequence = p.lastEnd, spread || p.kind == tComma
		p.expectSeparator(tCloseParen)
	}
	p.closeBracket(tCloseParen, outer)
	g.end = p.lastEnd
	return g
}

func (p *parser) parseAnnotatedItem(item ref) ref {
	if p.nodes[item].kind == Assign {
		p.fail("a parameter's type goes before its default value")
	}
	p.accept(tQuestion)
	p.skipAnnotation()
	if p.accept(tAssign) {
		return p.newNode(Assign, p.getStart(item), item, p.parseAssignment())
	}
	return item
}

// parseArrowTail reads the return type and body after a group, if they are there.
func (p *parser) parseArrowTail(g *group, isKnownArrow bool) (body ref) {
	if isKnownArrow || p.kind == tArrow {
		p.skipReturnAnnotation()
		return p.parseArrowBody()
	}
	colon := p.start
	if p.kind != tColon || !p.typescript || p.failedSpeculations[colon] || !p.mayBeParameters(g.items.first) {
		return 0
	}
	from := p.beginSpeculation()
	p.skipReturnAnnotation()
	if p.context&inThen == 0 || p.kind != tArrow {
		if p.commitOrRewind(from, p.kind == tArrow) {
			return p.parseArrowBody()
		}
		return 0
	}
	// In `a ? (b) : c => d`, c is a return type only if another colon follows d.
	if body = p.parseArrowBody(); p.commitOrRewind(from, p.kind == tColon) {
		return body
	}
	p.recordFailedSpeculation(colon)
	return 0
}

// mayBeParameters reports whether first and its siblings have the form of patterns that declare.
func (p *parser) mayBeParameters(first ref) bool {
	for n := first; n != 0; n = p.nodes[n].next {
		at := &p.nodes[n]
		if at.kind == Property {
			at = &p.nodes[p.nodes[at.first].next]
		}
		if at.kind == Spread || at.kind == Rest || at.kind == Default || at.kind == Assign && at.op == None {
			at = &p.nodes[at.first]
		}
		isList := at.kind == Array || at.kind == Object || at.kind == ArrayPattern || at.kind == ObjectPattern
		if at.kind != Ident && at.kind != Absent && (!isList || !p.mayBeParameters(at.first)) {
			return false
		}
	}
	return true
}

func (p *parser) parseArrowBody() ref {
	if p.kind == tArrow && p.newline {
		p.fail("`=>` must be on the same line as the parameters")
	}
	if p.expect(tArrow); p.kind == tOpenBrace {
		return p.parseBlock()
	}
	return p.parseAssignment()
}
