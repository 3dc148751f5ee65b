package syntax

var literalKinds = [256]Kind{
	tString: String, tNumber: Number, tBigInt: BigInt, tTrue: True, tFalse: False, tNull: Null, tThis: This,
	tSuper: Super, tPrivateName: PrivateName, tIdent: Ident,
}

// Primary = Ident | Literal | "this" | "super" | "(" Expression ")" | Array | Object | Template
// | Function | Class | New | ImportExpression | JSX
func (p *parser) parsePrimary() ref {
	if kind := literalKinds[p.kind]; kind != Absent {
		return p.newLeaf(kind)
	}
	start := p.start
	switch p.kind {
	case tOpenBrace:
		return p.parseObject()
	case tOpenBracket:
		return p.parseArray()
	case tOpenParen:
		return p.setOpAndFlags(p.newNode(Wrapped, start, p.parseEnclosed(tOpenParen, tCloseParen)), Paren, 0)
	case tBacktick:
		return p.parseTemplate(0)
	case tFunction:
		return p.parseFunction(Function, true)
	case tAsync:
		if p.isFollowedBy(tFunction) {
			return p.parseFunction(Function, true)
		}
	case tClass, tAt:
		return p.parseClass(Class, start, p.parseDecorators(), true)
	case tNew:
		return p.parseNewExpression()
	case tImport:
		return p.parseImportExpression()
	case tSlash, tAssign:
		if p.op == Divide {
			p.scanRegExp()
			return p.newLeaf(RegExp)
		}
	case tLess:
		if p.jsx {
			element := p.parseJSXElement()
			p.nextToken()
			return element
		}
	}
	return p.expectLeaf(p.kind.isIdent(), Ident, "an expression")
}

// Array = "[" {[["..."] Assignment] ","} "]"
func (p *parser) parseArray() ref {
	start := p.start
	outer := p.openBracket(tOpenBracket)
	var items list
	for p.isBefore(tCloseBracket) {
		if p.kind == tComma {
			p.add(&items, 0)
		} else {
			p.add(&items, p.parseElement())
		}
		p.expectSeparator(tCloseBracket)
	}
	p.closeBracket(tCloseBracket, outer)
	return p.newParent(Array, start, items)
}

// Object = "{" {("..." Assignment | Property) ","} "}"
func (p *parser) parseObject() ref {
	start := p.start
	outer := p.openBracket(tOpenBrace)
	var members list
	for p.isBefore(tCloseBrace) {
		if p.kind == tEllipsis {
			p.add(&members, p.parseElement())
		} else {
			p.add(&members, p.parseProperty())
		}
		p.expectSeparator(tCloseBrace)
	}
	p.closeBracket(tCloseBrace, outer)
	return p.newParent(Object, start, members)
}

// Property = Key ":" Assignment | Ident ["=" Assignment] | MethodPrefix Key Signature Block
//
// The initializer is valid only if the object turns out to be a pattern.
func (p *parser) parseProperty() ref {
	start := p.start
	op, flags := p.parseMethodPrefix()
	word := p.token
	key := p.parseKey()
	switch {
	case op != None || flags != 0 || p.kind == tOpenParen || p.kind == tLess:
		return p.setOpAndFlags(p.newNode(Method, start, key, p.parseFunctionRest(Function, p.start, 0, flags, false)), op, 0)
	case p.kind == tColon:
		p.nextToken()
		return p.newNode(Property, start, key, p.parseAssignment())
	}
	return p.parseShorthand(key, &word)
}

// parseShorthand reads the rest of `{ a }` or `{ a = 1 }`, after the key.
func (p *parser) parseShorthand(key ref, word *token) ref {
	if !word.kind.isIdent() {
		p.failExpecting("`:`")
	}
	value := p.parseDefault(p.newLeafFrom(Ident, word))
	return p.setOpAndFlags(p.newNode(Property, word.start, key, value), None, Shorthand)
}

// MethodPrefix = "get" | "set" | ["async"] ["*"]
func (p *parser) parseMethodPrefix() (op Op, flags Flags) {
	switch p.kind {
	case tGet, tSet:
		if !p.peek().kind.startsKey() {
			return None, 0
		}
		if op = Get; p.kind == tSet {
			op = Set
		}
		p.nextToken()
		return op, 0
	case tAsync:
		if next := p.peek(); !next.newline && (next.kind.startsKey() || next.kind == tStar) {
			p.nextToken()
			flags = Async
		}
	}
	if p.accept(tStar) {
		flags |= Generator
	}
	return None, flags
}

// Key = Name | String | Number | BigInt | PrivateName | "[" Assignment "]"
func (p *parser) parseKey() ref {
	switch {
	case p.kind.isWord():
		return p.newLeaf(Name)
	case p.kind != tOpenBracket:
		return p.expectLeaf(p.kind.startsKey(), literalKinds[p.kind], "a property name")
	}
	start := p.start
	outer := p.openBracket(tOpenBracket)
	inner := p.parseAssignment()
	p.closeBracket(tCloseBracket, outer)
	return p.newNode(Computed, start, inner)
}

// Template = "`" Chunk {"${" Expression "}" Chunk} "`"
//
// tolerated is BadEscape for a template that has a tag.
func (p *parser) parseTemplate(tolerated Flags) ref {
	start, outer := p.start, p.context
	p.context = 0
	var parts list
	for more := true; more; {
		from, to := p.end, 0
		to, more = p.scanChunk()
		chunk := p.appendNode(Chunk, from, to, 0)
		if p.escaped {
			p.cookText(p.setOpAndFlags(chunk, None, tolerated), from, to)
		}
		p.add(&parts, chunk)
		if p.nextToken(); more {
			if p.add(&parts, p.parseExpression()); p.kind != tCloseBrace {
				p.failExpecting("`}`")
			}
		}
	}
	p.context = outer
	return p.newParent(Template, start, parts)
}

// New = "new" "." "target" | "new" Primary {Suffix} [Arguments]
func (p *parser) parseNewExpression() ref {
	start := p.start
	p.nextToken()
	if p.accept(tDot) {
		return p.parseMetaProperty(NewTarget, start, "target")
	}
	if p.kind == tImport && p.peek().kind == tOpenParen {
		p.fail("`new` cannot be applied to `import()`")
	}
	p.increaseDepth(nestingDepthCost)
	callee := p.parseSuffixes(p.parsePrimary(), noCall)
	p.depth -= nestingDepthCost
	if p.kind == tOpenParen {
		return p.parseCall(New, start, callee)
	}
	return p.newNode(New, start, callee)
}

// ImportExpression = "import" "." "meta" | "import" "(" Assignment ["," Assignment] [","] ")"
func (p *parser) parseImportExpression() ref {
	start := p.start
	p.nextToken()
	if p.accept(tDot) {
		return p.parseMetaProperty(ImportMeta, start, "meta")
	}
	outer := p.openBracket(tOpenParen)
	specifier, options := p.parseAssignment(), ref(0)
	if p.accept(tComma) && p.kind != tCloseParen {
		options = p.parseAssignment()
		p.accept(tComma)
	}
	p.closeBracket(tCloseParen, outer)
	return p.newNode(ImportCall, start, specifier, options)
}

func (p *parser) parseMetaProperty(kind Kind, start int, name string) ref {
	if p.source[p.start:p.end] != name {
		p.failExpecting(quote(name))
	}
	p.nextToken()
	return p.newNode(kind, start)
}
