package syntax

// Pattern = Ident | "[" {[Element] ","} "]" | "{" {(Ident [Default] | Key ":" Element | Rest) ","} "}"
func (p *parser) parsePattern() ref {
	switch p.kind {
	case tOpenBracket:
		return p.parsePatternList(ArrayPattern, tCloseBracket)
	case tOpenBrace:
		return p.parsePatternList(ObjectPattern, tCloseBrace)
	}
	return p.parseIdent()
}

func (p *parser) parsePatternList(kind Kind, closing tokenKind) ref {
	p.increaseDepth(nestingDepthCost)
	start := p.start
	outer := p.openBracket(p.kind)
	var items list
	for p.isBefore(closing) {
		switch from := p.start; {
		case p.accept(tEllipsis):
			p.add(&items, p.parseRestElement(from, kind == ObjectPattern))
			p.checkRestIsLast(items.last, p.kind == tComma)
		case kind == ObjectPattern:
			p.add(&items, p.parsePatternProperty())
		case p.kind == tComma:
			p.add(&items, 0)
		default:
			p.add(&items, p.parseDefault(p.parsePattern()))
		}
		p.expectSeparator(closing)
	}
	p.closeBracket(closing, outer)
	p.depth -= nestingDepthCost
	return p.newParent(kind, start, items)
}

// Rest = "..." Pattern
func (p *parser) parseRestElement(start int, nameOnly bool) ref {
	if nameOnly {
		return p.newNode(Rest, start, p.parseIdent())
	}
	return p.newNode(Rest, start, p.parsePattern())
}

func (p *parser) checkRestIsLast(rest ref, followed bool) {
	if followed {
		p.failOn(rest, "a rest element must come last, with no comma after it")
	}
}

func (p *parser) parsePatternProperty() ref {
	word := p.token
	key := p.parseKey()
	if p.accept(tColon) {
		return p.newNode(Property, word.start, key, p.parseDefault(p.parsePattern()))
	}
	return p.parseShorthand(key, &word)
}

// Default = "=" Assignment
func (p *parser) parseDefault(target ref) ref {
	if !p.accept(tAssign) {
		return target
	}
	return p.newNode(Default, p.getStart(target), target, p.parseAssignment())
}

// toPattern turns an expression, in place, into the pattern that it proves to be: a parameter
// if declares is set, and else the target of an assignment.
func (p *parser) toPattern(n ref, declares bool) {
	switch at := &p.nodes[n]; at.kind {
	case Ident:
	case Array, ArrayPattern:
		if at.kind == Array || declares {
			at.kind = ArrayPattern
			p.convertToPatternElements(at.first, declares)
		}
	case Object, ObjectPattern:
		if at.kind == Object || declares {
			at.kind = ObjectPattern
			p.toProperties(at.first, declares)
		}
	default:
		if declares {
			p.failOn(n, "this cannot be a parameter")
		}
		p.checkTarget(n)
	}
}

func (p *parser) convertToPatternElements(first ref, declares bool) {
	for n := first; n != 0; n = p.nodes[n].next {
		switch at := &p.nodes[n]; {
		case at.kind == Absent:
		case at.kind == Spread || at.kind == Rest:
			at.kind = Rest
			p.checkRestIsLast(n, at.next != 0 || at.has(needsEarlyCheck))
			p.toPattern(at.first, declares)
		case at.kind == Default || at.kind == Assign && at.op == None:
			at.kind = Default
			p.toPattern(at.first, declares)
		default:
			p.toPattern(n, declares)
		}
	}
}

func (p *parser) toProperties(first ref, declares bool) {
	for n := first; n != 0; n = p.nodes[n].next {
		switch at := &p.nodes[n]; at.kind {
		case Property:
			p.convertToPatternElements(p.nodes[at.first].next, declares)
		case Method:
			p.failOn(n, "a pattern cannot have a method")
		default:
			p.checkTarget(at.first)
			p.convertToPatternElements(n, declares)
			return
		}
	}
}

// checkTarget fails unless n is a variable or a property.
func (p *parser) checkTarget(n ref) {
	at := &p.nodes[n]
	for at.kind == Wrapped && at.op != Instantiate {
		at = &p.nodes[at.first]
	}
	switch {
	case at.kind != Ident && at.kind != Member && at.kind != Index:
		p.failOn(n, "this cannot be assigned to")
	case at.has(Optional | InChain):
		p.failOn(n, "an optional chain cannot be assigned to")
	}
}
