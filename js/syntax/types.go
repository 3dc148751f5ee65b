package syntax

// Types are checked against their grammar, and leave no node.

// skipAnnotation skips `: Type`, if it is there.
func (p *parser) skipAnnotation() {
	if p.kind == tColon && p.typescript {
		p.nextToken()
		p.skipType()
	}
}

func (p *parser) skipReturnAnnotation() {
	if p.kind == tColon && p.typescript {
		p.nextToken()
		p.skipReturnType()
	}
}

// ReturnType = [(Ident | "this") "is"] Type | "asserts" (Ident | "this") ["is" Type]
func (p *parser) skipReturnType() {
	if p.kind.isIdent() || p.kind == tThis {
		switch next := p.peek(); {
		case next.newline:
		case p.kind == tAsserts && (next.kind.isIdent() || next.kind == tThis) && (next.kind != tIs || p.lookAhead(2).kind == tIs):
			p.nextToken()
			if p.nextToken(); p.newline || !p.accept(tIs) {
				return
			}
		case next.kind == tIs:
			p.nextToken()
			p.nextToken()
		}
	}
	p.skipType()
}

func (p *parser) skipType() { p.skipTypeAt(nestingDepthCost, true) }

// skipTypeList counts as a link of a chain, since a < b < c … is first read as type arguments.
func (p *parser) skipTypeList() {
	for more := true; more; more = p.accept(tComma) {
		p.skipTypeAt(chainDepthCost, true)
	}
}

// Type  = Union ["extends" Type "?" Type ":" Type]
// Union = ["|"] ["&"] Operand {("|" ["&"] | "&") Operand}
//
// A conditional type cannot stand directly after the `extends` of another.
func (p *parser) skipTypeAt(cost int, conditional bool) {
	p.increaseDepth(cost)
	p.accept(tBar)
	for more := true; more; more = p.kind == tAmpersand || p.accept(tBar) {
		p.accept(tAmpersand)
		p.skipTypeOperand(conditional)
	}
	if conditional && p.kind == tExtends && !p.newline {
		p.nextToken()
		p.skipTypeAt(nestingDepthCost, false)
		p.expect(tQuestion)
		p.skipType()
		p.expect(tColon)
		p.skipTypeAt(chainDepthCost, true)
	}
	p.depth -= cost
}

// Operand      = {"keyof" | "readonly"} (FunctionType | Infer | PrimaryType {"[" [Type] "]"})
// FunctionType = [["abstract"] "new"] [TypeParameters] Parameters "=>" ReturnType
func (p *parser) skipTypeOperand(conditional bool) {
	for p.kind == tKeyof || p.kind == tReadonly {
		p.nextToken()
	}
	if p.kind == tAbstract && p.isFollowedBy(tNew) {
		p.nextToken()
	}
	switch {
	case p.accept(tNew) || p.kind == tLess || p.kind == tOpenParen && p.atFunctionType():
		p.skipSignature()
		p.expect(tArrow)
		p.skipReturnType()
	case p.kind == tInfer:
		p.skipInfer(conditional)
	default:
		for p.skipPrimaryType(); !p.newline && p.accept(tOpenBracket); p.expect(tCloseBracket) {
			if p.kind != tCloseBracket {
				p.skipType()
			}
		}
	}
}

// atFunctionType tells the `(` of parameters from that of a type in parentheses.
func (p *parser) atFunctionType() bool {
	from := p.beginSpeculation()
	p.nextToken()
	isFunction := p.kind == tCloseParen || p.kind == tEllipsis
	if !isFunction {
		if !p.accept(tThis) {
			p.parsePattern()
		}
		isFunction = p.kind == tColon || p.kind == tComma || p.kind == tQuestion || p.is(tAssign) ||
			p.accept(tCloseParen) && p.kind == tArrow
	}
	p.rewind(from)
	return isFunction
}

// skipSignature skips type parameters and parameters.
func (p *parser) skipSignature() {
	count := len(p.nodes)
	p.skipTypeParameters(constModifier)
	params := p.parseParameters()
	for n := p.nodes[params].first; n != 0; n = p.nodes[n].next {
		if at := &p.nodes[n]; at.kind == Default || at.kind == Decorator || at.has(ParameterProperty) {
			p.failOn(n, "a parameter in a type cannot have a default value, a modifier or a decorator")
		}
	}
	p.erase(count)
}

// Infer = "infer" Ident ["extends" Type]
func (p *parser) skipInfer(conditional bool) {
	p.nextToken()
	p.skipIdent()
	if keyword := p.start; p.kind == tExtends && !p.failedSpeculations[keyword] {
		from := p.beginSpeculation()
		p.nextToken()
		p.skipTypeAt(nestingDepthCost, false)
		if !p.commitOrRewind(from, !conditional || p.kind != tQuestion) {
			p.recordFailedSpeculation(keyword)
		}
	}
}

// PrimaryType = Literal | "unique" "symbol" | "(" Type ")" | ObjectType | Tuple | TemplateType
// | ["typeof"] (Name | "import" Arguments) {"." Name} [TypeArguments]
func (p *parser) skipPrimaryType() {
	switch p.kind {
	case tString, tNumber, tBigInt, tTrue, tFalse, tNull, tVoid, tThis:
		p.nextToken()
	case tUnique:
		if p.nextToken(); p.source[p.start:p.end] == "symbol" {
			p.nextToken()
		}
	case tMinus:
		if p.nextToken(); !p.accept(tNumber) && !p.accept(tBigInt) {
			p.failExpecting("a number")
		}
	case tOpenParen:
		p.nextToken()
		p.skipType()
		p.expect(tCloseParen)
	case tOpenBrace:
		p.skipObjectType()
	case tOpenBracket:
		p.skipTuple()
	case tBacktick:
		p.skipTemplateType()
	default:
		p.skipTypeReference()
	}
}

func (p *parser) skipTypeReference() {
	start := p.start
	query := p.accept(tTypeof)
	switch {
	case p.accept(tImport):
		p.expect(tOpenParen)
		if p.expect(tString); p.accept(tComma) && p.kind != tCloseParen {
			p.skipObjectType()
			p.accept(tComma)
		}
		p.expect(tCloseParen)
	case p.kind.isIdent() || query && p.kind.isWord():
		p.nextToken()
	default:
		p.failExpecting("a type")
	}
	for p.accept(tDot) {
		if !p.kind.isWord() && (!query || p.kind != tPrivateName) {
			p.failExpecting("a name")
		}
		p.nextToken()
	}
	if p.atLess() && !p.newline && !isKeywordType(p.source[start:p.lastEnd]) {
		p.skipTypeArguments()
	}
}

// isKeywordType tells the types that take no arguments, so that `a as number < b` is a comparison.
func isKeywordType(name string) bool {
	switch name {
	case "any", "bigint", "boolean", "never", "number", "object", "string", "symbol", "undefined", "unknown":
		return true
	}
	return false
}

func (p *parser) skipIdent() {
	if !p.kind.isIdent() {
		p.failExpecting("a name")
	}
	p.nextToken()
}

// Tuple = "[" {["..."] [Name ["?"] ":"] Type ["?"] ","} "]"
func (p *parser) skipTuple() {
	for p.nextToken(); p.isBefore(tCloseBracket); p.expectSeparator(tCloseBracket) {
		if p.accept(tEllipsis); p.kind.isWord() {
			from := p.beginSpeculation()
			p.nextToken()
			p.accept(tQuestion)
			p.commitOrRewind(from, p.accept(tColon))
		}
		p.skipType()
		p.accept(tQuestion)
	}
	p.expect(tCloseBracket)
}

// TemplateType = "`" Chunk {"${" Type "}" Chunk} "`"
func (p *parser) skipTemplateType() {
	for {
		_, more := p.scanChunk()
		if p.nextToken(); !more {
			return
		}
		if p.skipType(); p.kind != tCloseBrace {
			p.failExpecting("`}`")
		}
	}
}

// ObjectType = "{" {TypeMember (";" | ",")} "}"
func (p *parser) skipObjectType() {
	for p.expect(tOpenBrace); p.isBefore(tCloseBrace); {
		if p.skipTypeMember(); !p.accept(tComma) {
			p.expectSemicolon()
		}
	}
	p.expect(tCloseBrace)
}

// TypeMember = [Sign] ["readonly" | "get" | "set"] [Key | "[" Ident (":" Type | "in" Type ["as" Type]) "]"]
// [Sign] ["?"] [[TypeParameters] Parameters] [":" ReturnType]
func (p *parser) skipTypeMember() {
	p.skipSign()
	for (p.kind == tReadonly || p.kind == tGet || p.kind == tSet) && p.peek().kind.startsKey() {
		p.nextToken()
	}
	switch count := len(p.nodes); {
	case p.kind.isWord() || p.kind == tString:
		p.nextToken()
	case p.atIndexSignature() || p.kind == tOpenBracket && p.lookAhead(2).kind == tIn:
		p.nextToken()
		p.skipIdent()
		p.nextToken()
		if p.skipType(); p.accept(tAs) {
			p.skipType()
		}
		p.expect(tCloseBracket)
		p.skipSign()
	case p.kind == tPrivateName:
		p.failExpecting("a property name")
	case p.kind != tOpenParen && p.kind != tLess:
		p.parseKey()
		p.erase(count)
	}
	if p.accept(tQuestion); p.kind == tOpenParen || p.kind == tLess {
		p.skipSignature()
		p.skipReturnAnnotation()
	} else {
		p.skipAnnotation()
	}
}

func (p *parser) skipSign() {
	if p.kind == tPlus || p.kind == tMinus {
		p.nextToken()
	}
}

func (p *parser) atIndexSignature() bool {
	return p.kind == tOpenBracket && p.peek().kind.isIdent() && p.lookAhead(2).kind == tColon
}
