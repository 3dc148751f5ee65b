package syntax

// Function = ["async"] "function" ["*"] [Ident] Signature Block
//
// A declaration without a body is an overload signature, and gives no node.
func (p *parser) parseFunction(kind Kind, anonymous bool) ref {
	start, count := p.start, len(p.nodes)
	var flags Flags
	if p.accept(tAsync) {
		flags = Async
	}
	if p.expect(tFunction); p.accept(tStar) {
		flags |= Generator
	}
	var name ref
	if p.kind.isIdent() || !anonymous {
		name = p.parseIdent()
	}
	function := p.parseFunctionRest(kind, start, name, flags, kind == FunctionDecl)
	if function == 0 {
		p.erase(count)
	}
	return function
}

// Signature = [TypeParameters] Parameters [":" ReturnType]
//
// parseFunctionRest reads a signature and a body. It gives no node if an optional body is missing.
func (p *parser) parseFunctionRest(kind Kind, start int, name ref, flags Flags, bodyOptional bool) ref {
	p.skipTypeParameters(constModifier)
	params := p.parseParameters()
	p.skipReturnAnnotation()
	if p.kind != tOpenBrace && bodyOptional && p.typescript {
		p.expectSemicolon()
		return 0
	}
	return p.setOpAndFlags(p.newNode(kind, start, name, params, p.parseBlock()), None, flags)
}

// Parameters = "(" ["this" [":" Type] ","] {{Decorator} Parameter ","} ")"
func (p *parser) parseParameters() ref {
	start := p.start
	outer := p.openBracket(tOpenParen)
	var items list
	for p.isBefore(tCloseParen) {
		if p.typescript && p.accept(tThis) {
			p.skipAnnotation()
		} else {
			if p.typescript {
				p.addAll(&items, p.parseDecorators())
			}
			p.add(&items, p.parseParameter())
		}
		p.expectSeparator(tCloseParen)
	}
	p.closeBracket(tCloseParen, outer)
	return p.newParent(Params, start, items)
}

// Parameter = {Modifier} Pattern ["?"] [":" Type] [Default] | Rest [":" Type]
func (p *parser) parseParameter() ref {
	start := p.start
	if p.accept(tEllipsis) {
		rest := p.parseRestElement(start, false)
		p.skipParameterType()
		p.checkRestIsLast(rest, p.kind == tComma && (!p.ambient || p.peek().kind != tCloseParen))
		return rest
	}
	isProperty := false
	for p.typescript && isParameterModifier(p.kind) && p.peek().kind.isIdent() {
		isProperty = true
		p.nextToken()
	}
	target := p.parsePattern()
	if isProperty {
		p.setOpAndFlags(target, None, ParameterProperty)
	}
	p.skipParameterType()
	return p.parseDefault(target)
}

func (p *parser) skipParameterType() {
	if p.typescript {
		p.accept(tQuestion)
		p.skipAnnotation()
	}
}

func isParameterModifier(kind tokenKind) bool {
	return kind == tPublic || kind == tPrivate || kind == tProtected || kind == tReadonly || kind == tOverride
}
