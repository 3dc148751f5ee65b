package syntax

// Declaration = Variables ";" | Function | {Decorator} Class | Enum | Namespace | Interface
// | TypeAlias | "declare" Declaration
//
// parseDeclaration reads one if it is here. One that is erased with the types gives no node.
func (p *parser) parseDeclaration(where statementContext) (n ref, found bool) {
	start := p.start
	if op := p.parseVariablesKeyword(); op != None {
		if op == Const && p.typescript && p.peekIsEnum() {
			return p.parseEnum(), true
		}
		n = p.parseVariables(op)
		p.expectSemicolon()
		p.nodes[n].end = int32(p.lastEnd)
		return n, true
	}
	switch {
	case p.atFunction():
		return p.parseFunction(FunctionDecl, false), true
	case p.kind == tAt:
		decorators := p.parseDecorators()
		if p.kind == tExport {
			return p.parseExport(start, decorators, where), true
		}
		return p.parseClass(ClassDecl, start, decorators, false), true
	case p.atClass():
		return p.parseClass(ClassDecl, start, list{}, false), true
	case p.typescript:
		return p.parseTypeScriptDeclaration(where)
	}
	return 0, false
}

func (p *parser) atFunction() bool {
	return p.kind == tFunction || p.kind == tAsync && p.isFollowedBy(tFunction)
}

func (p *parser) atClass() bool {
	return p.kind == tClass || p.kind == tAbstract && p.typescript && p.isFollowedBy(tClass)
}

// peekIsEnum spares most const declarations the look ahead.
func (p *parser) peekIsEnum() bool {
	if first := p.byteAt(p.end + 1); p.byteAt(p.end) == ' ' && inWord[first] && first != 'e' {
		return false
	}
	return p.peek().kind == tEnum
}

// parseVariablesKeyword returns the Op of the Variables that begin here, or None.
func (p *parser) parseVariablesKeyword() Op {
	switch p.kind {
	case tConst:
		return Const
	case tLet:
		return Let
	case tVar:
		return Var
	case tUsing:
		if p.isFollowedByIdent() {
			return Using
		}
	case tAwait:
		if p.isFollowedBy(tUsing) {
			if name := p.lookAhead(2); name.kind.isIdent() && !name.newline {
				return Using
			}
		}
	}
	return None
}

// Variables  = ("const" | "let" | "var" | ["await"] "using") Declarator {"," Declarator}
// Declarator = Pattern ["!"] [":" Type] ["=" Assignment]
func (p *parser) parseVariables(op Op) ref {
	start := p.start
	var flags Flags
	if p.accept(tAwait) {
		flags = Async
	}
	p.nextToken()
	p.hasVar = p.hasVar || op == Var
	var declarators list
	for more := true; more; more = p.accept(tComma) {
		if op == Using && !p.kind.isIdent() {
			p.failExpecting("a name")
		}
		from := p.start
		target := p.parsePattern()
		if p.typescript && !p.newline && p.accept(tBang) && p.kind != tColon {
			p.failExpecting("`:`")
		}
		p.skipAnnotation()
		p.add(&declarators, p.newNode(Declarator, from, target, p.parseInitializer()))
		if op == Using {
			p.setOpAndFlags(declarators.last, Using, 0)
		}
	}
	return p.setOpAndFlags(p.newParent(Variables, start, declarators), op, flags)
}

func (p *parser) parseTypeScriptDeclaration(where statementContext) (n ref, found bool) {
	switch p.kind {
	case tEnum:
		return p.parseEnum(), true
	case tInterface, tType:
		if found = p.isFollowedByIdent(); found {
			p.skipTypeDeclaration(where)
		}
	case tNamespace, tModule:
		if found = p.isFollowedByIdent() || p.ambient && p.isFollowedBy(tString); found {
			if where < inNamespace {
				p.fail("a namespace must be at the top level, or in another namespace")
			}
			n = p.parseNamespace(p.start, where)
		}
	case tGlobal:
		if found = p.ambient && p.peek().kind == tOpenBrace; found {
			p.nextToken()
			p.parseBracedStatements(inNamespace)
		}
	case tDeclare:
		if next := p.peek(); !next.newline && startsDeclaration(next.kind) {
			p.skipAmbient(where)
			found = true
		}
	}
	return n, found
}

func startsDeclaration(kind tokenKind) bool {
	switch kind {
	case tConst, tLet, tVar, tFunction, tAsync, tClass, tAbstract, tEnum, tInterface, tType, tNamespace, tModule, tGlobal:
		return true
	}
	return false
}

// skipAmbient reads `declare` and a declaration, and leaves no node.
func (p *parser) skipAmbient(where statementContext) {
	count, outer := len(p.nodes), p.ambient
	p.ambient = true
	p.nextToken()
	if _, found := p.parseDeclaration(where); !found {
		p.failExpecting("a declaration")
	}
	p.ambient = outer
	p.erase(count)
}

// Interface = "interface" Ident [TypeParameters] ["extends" Type {"," Type}] ObjectType
// TypeAlias = "type" Ident [TypeParameters] "=" Type ";"
func (p *parser) skipTypeDeclaration(where statementContext) {
	isAlias, count := p.kind == tType, len(p.nodes)
	p.nextToken()
	p.recordTypeName(p.parseIdent(), where)
	p.erase(count)
	p.skipTypeParameters(varianceModifiers)
	if isAlias {
		p.expect(tAssign)
		p.skipType()
		p.expectSemicolon()
		return
	}
	if p.accept(tExtends) {
		p.skipTypeList()
	}
	p.skipObjectType()
}

func (p *parser) recordTypeName(name ref, where statementContext) {
	if where == inModule && !p.failed {
		p.typeNames = append(p.typeNames, p.getText(name))
	}
}

// Enum = ["const"] "enum" Ident "{" {(Name | String) ["=" Assignment] ","} "}"
func (p *parser) parseEnum() ref {
	start, op := p.start, None
	if p.accept(tConst) {
		op = Const
	}
	p.nextToken()
	var children list
	p.add(&children, p.parseIdent())
	p.expect(tOpenBrace)
	for p.isBefore(tCloseBrace) {
		from, quoted := p.start, p.kind == tString
		name := p.expectLeaf(quoted || p.kind.isWord(), Name, "a member's name")
		if quoted && !p.nodes[name].has(cooked) {
			p.setText(name, p.source[from+1:p.nodes[name].end-1])
		}
		p.nodes[name].kind = Ident
		p.add(&children, p.newNode(EnumMember, from, name, p.parseInitializer()))
		p.expectSeparator(tCloseBrace)
	}
	p.expect(tCloseBrace)
	return p.setOpAndFlags(p.newParent(Enum, start, children), op, 0)
}

// Namespace = ("namespace" | "module") (Ident {"." Ident} | String) "{" {Statement} "}"
//
// The current token is the keyword or a dot.
func (p *parser) parseNamespace(start int, where statementContext) ref {
	if p.nextToken(); p.ambient && p.accept(tString) {
		if p.kind == tOpenBrace {
			p.parseBracedStatements(inNamespace)
		} else {
			p.expectSemicolon()
		}
		return 0
	}
	count, outer := len(p.nodes), p.declares
	p.declares = false
	name := p.parseIdent()
	var body list
	if p.kind == tDot {
		p.increaseDepth(nestingDepthCost)
		if inner := p.parseNamespace(p.end, inNamespace); inner != 0 {
			p.add(&body, p.newNode(Export, p.getStart(inner), inner))
		}
		p.depth -= nestingDepthCost
	} else {
		body = p.parseBracedStatements(inNamespace)
	}
	hasValues := p.declares || p.hasCode(body)
	if p.declares = outer; !hasValues {
		p.recordTypeName(name, where)
		p.erase(count)
		return 0
	}
	p.nodes[name].next = body.first
	return p.appendNode(Namespace, start, p.lastEnd, name)
}

// hasCode reports whether a namespace's body has more than aliases, which only types can have used.
func (p *parser) hasCode(body list) bool {
	for n := body.first; n != 0; n = p.nodes[n].next {
		if p.nodes[n].kind != ImportEquals {
			return true
		}
	}
	return false
}
