package syntax

// Class = ["abstract"] "class" [Ident] [TypeParameters] ["extends" Primary {Suffix}]
// ["implements" Type {"," Type}] "{" {Member} "}"
func (p *parser) parseClass(kind Kind, start int, decorators list, anonymous bool) ref {
	p.increaseDepth(nestingDepthCost)
	if p.kind == tAbstract && kind == ClassDecl && p.atClass() {
		p.nextToken()
	}
	p.expect(tClass)
	var name, superclass ref
	if p.kind.isIdent() && p.kind != tImplements || !anonymous {
		name = p.parseIdent()
	}
	p.skipTypeParameters(constModifier | varianceModifiers)
	if p.accept(tExtends) {
		superclass = p.parseSuffixes(p.parsePrimary(), anySuffix)
		if at := p.nodes[superclass]; at.op == Instantiate {
			superclass = at.first
		}
		p.skipTypeArguments()
	}
	if p.typescript && p.accept(tImplements) {
		p.skipTypeList()
	}
	var children list
	p.add(&children, name)
	p.add(&children, superclass)
	p.addAll(&children, decorators)
	outer := p.openBracket(tOpenBrace)
	for p.isBefore(tCloseBrace) {
		if !p.accept(tSemicolon) {
			p.parseClassMember(&children)
		}
	}
	p.closeBracket(tCloseBrace, outer)
	p.depth -= nestingDepthCost
	return p.newParent(kind, start, children)
}

// Decorator = "@" Primary {Suffix}
func (p *parser) parseDecorators() (decorators list) {
	for start := p.start; p.accept(tAt); start = p.start {
		if !p.kind.isIdent() && p.kind != tOpenParen && (!p.typescript || p.kind != tNew && p.kind != tThis) {
			p.failExpecting("a decorator")
		}
		p.add(&decorators, p.newNode(Decorator, start, p.parseSuffixes(p.parsePrimary(), noIndex)))
	}
	return decorators
}

// modifiers are what the words before a member's key say.
type modifiers struct {
	flags    Flags
	erased   bool // `declare` or `abstract`
	accessor bool
}

func (p *parser) parseMemberModifiers() (m modifiers) {
	for {
		kind := p.kind
		typeOnly := kind == tDeclare || kind == tAbstract
		standard := kind == tStatic && m.flags == 0 || kind == tAccessor
		if m.accessor || !standard && (!p.typescript || !typeOnly && !isParameterModifier(kind)) {
			return m
		}
		if next := p.peek(); !next.kind.startsKey() && next.kind != tStar || next.newline && kind != tStatic {
			return m
		}
		p.nextToken()
		m.erased, m.accessor = m.erased || typeOnly, kind == tAccessor
		if kind == tStatic {
			m.flags = Static
		}
	}
}

// Member = "static" Block | {Decorator} {Modifier} (IndexSignature | Method | Field)
func (p *parser) parseClassMember(members *list) {
	start := p.start
	if p.kind == tStatic && p.peek().kind == tOpenBrace {
		p.nextToken()
		p.add(members, p.newParent(StaticBlock, start, p.parseBracedStatements(inBlock)))
		return
	}
	decorators := p.parseDecorators()
	count := len(p.nodes)
	m := p.parseMemberModifiers()
	if p.typescript && p.atIndexSignature() {
		p.skipTypeMember()
		p.expectSemicolon()
		return
	}
	kind, op, children := p.parseMethodOrField(m)
	if kind == Absent || m.erased {
		if decorators.first != 0 && kind != Field {
			p.failOn(decorators.first, "a signature without a body cannot have decorators")
		}
		p.erase(count)
		p.addAll(members, decorators) // they run, although their field leaves no node
		return
	}
	p.addAll(&children, decorators)
	p.add(members, p.setOpAndFlags(p.newParent(kind, start, children), op, m.flags))
}

// Method = MethodPrefix Key ["?"] Signature (Block | ";")
// Field  = Key ["?" | "!"] [":" Type] ["=" Assignment] ";"
//
// The kind is Absent for a method without a body.
func (p *parser) parseMethodOrField(m modifiers) (kind Kind, op Op, children list) {
	op, flags := p.parseMethodPrefix()
	key := p.parseKey()
	p.add(&children, key)
	if p.typescript && !p.accept(tQuestion) && !p.newline && p.accept(tBang) && (p.kind == tOpenParen || p.kind == tLess) {
		p.failExpecting("`:`")
	}
	if op == None && flags == 0 && p.kind != tOpenParen && p.kind != tLess {
		p.skipAnnotation()
		p.add(&children, p.parseInitializer())
		p.expectSemicolon()
		return Field, None, children
	}
	function := p.parseFunctionRest(Function, p.start, 0, flags, true)
	if function == 0 {
		return Absent, None, children
	}
	if m.erased || m.accessor {
		p.failOn(key, "a method with a body cannot be `abstract`, `declare` or `accessor`")
	}
	p.add(&children, function)
	if kind := p.nodes[key].kind; m.flags&Static == 0 && (kind == Name || kind == String) && p.getText(key) == "constructor" {
		if op != None || flags != 0 {
			p.failOn(key, "a constructor cannot be a getter, a setter, a generator or async")
		}
		op = Constructor
	}
	return Method, op, children
}

// parseInitializer reads `= value`, if it is there.
func (p *parser) parseInitializer() ref {
	if p.accept(tAssign) {
		return p.parseAssignment()
	}
	return 0
}
