package syntax

import "slices"

// Import = "import" String Attributes ";"
// | "import" ["type"] [Ident ","] (Ident | "*" "as" Ident | Specifiers) "from" String Attributes ";"
// | "import" ["type"] Ident "=" ("require" "(" String ")" | Ident {"." Name}) ";"
func (p *parser) parseImportDeclaration(where statementContext) ref {
	start := p.start
	p.nextToken()
	var flags Flags
	if p.atImportType() {
		flags = TypeOnly
		p.nextToken()
	}
	if p.typescript && p.kind.isIdent() && p.peek().kind == tAssign && where >= inNamespace {
		return p.parseImportEquals(start, flags)
	}
	p.checkTopLevel(start, where, "`import`")
	if p.kind == tString {
		return p.setOpAndFlags(p.parseModuleRequest(Import, start, list{}), None, Bare)
	}
	if p.kind == tDefer && p.peek().kind == tStar {
		if keyword := p.newLeaf(Name); !p.ambient {
			p.deferred = &Error{CannotLoad, p.getStart(keyword), int(p.nodes[keyword].end), "Node cannot load a module that has `import defer`"}
		}
	}
	var specifiers list
	more := true
	if p.kind.isIdent() {
		imported := p.appendNode(Name, p.start, p.end, 0)
		p.setText(imported, "default")
		p.add(&specifiers, p.newNode(Specifier, p.getStart(imported), imported, p.parseIdent()))
		more = flags != TypeOnly && p.accept(tComma)
	}
	if more && p.kind == tStar {
		p.add(&specifiers, p.parseStarSpecifier(p.parseIdent))
	} else if more {
		p.parseSpecifiers(&specifiers, Import)
	}
	p.expect(tFrom)
	return p.setOpAndFlags(p.parseModuleRequest(Import, start, specifiers), None, flags)
}

// atImportType tells the modifier `type` from a default import of that name.
func (p *parser) atImportType() bool {
	if p.kind != tType || !p.typescript {
		return false
	}
	next := p.peek().kind
	if next == tFrom {
		return p.lookAhead(2).kind != tString
	}
	return next == tOpenBrace || next == tStar || next.isIdent()
}

func (p *parser) checkTopLevel(start int, where statementContext, what string) {
	if where != inModule && !p.ambient {
		p.failAt(start, p.lastEnd, "this "+what+" must be at the top level of the file")
	}
}

func (p *parser) parseImportEquals(start int, flags Flags) ref {
	name := p.parseIdent()
	p.expect(tAssign)
	value := p.parseIdent()
	if p.kind == tOpenParen && p.getText(value) == "require" {
		p.nextToken()
		value = p.parseStringLiteral()
		p.expect(tCloseParen)
	} else {
		for p.accept(tDot) {
			value = p.newNode(Member, p.getStart(value), value, p.expectLeaf(p.kind.isIdent(), Name, "a name"))
		}
	}
	return p.setOpAndFlags(p.parseTerminated(ImportEquals, start, name, value), None, flags)
}

// parseModuleRequest reads the module's name and the rest of the statement.
//
// Attributes = [("with" | "assert") "{" {(Name | String) ":" String ","} "}"]
func (p *parser) parseModuleRequest(kind Kind, start int, specifiers list) ref {
	module := p.parseStringLiteral()
	if p.kind == tWith || p.kind == tAssert && !p.newline {
		count, attributes := len(p.nodes), Attributes{Values: map[string]string{}, IsAssertion: p.kind == tAssert}
		p.nextToken()
		p.expect(tOpenBrace)
		for p.isBefore(tCloseBrace) {
			key := p.parseExportName()
			p.expect(tColon)
			if value := p.parseStringLiteral(); !p.failed {
				if _, seen := attributes.Values[p.getText(key)]; seen {
					p.failOn(key, "this import attribute is given twice")
				}
				attributes.Values[p.getText(key)] = p.getText(value)
			}
			p.expectSeparator(tCloseBrace)
		}
		p.expect(tCloseBrace)
		p.erase(count)
		if p.attributes == nil {
			p.attributes = map[int]Attributes{}
		}
		p.attributes[start] = attributes
	}
	p.expectSemicolon()
	p.nodes[module].next = specifiers.first
	return p.appendNode(kind, start, p.lastEnd, module)
}

// parseExportName reads the name under which a module exports something.
func (p *parser) parseExportName() ref {
	if p.kind == tString {
		return p.newLeaf(String)
	}
	return p.parseName()
}

func (p *parser) parseStarSpecifier(alias func() ref) ref {
	start := p.start
	star := p.newLeaf(Name)
	p.expect(tAs)
	return p.setOpAndFlags(p.newNode(Specifier, start, star, alias()), None, Star)
}

// Specifiers = "{" {["type"] (Name | String) ["as" (Name | String)] ","} "}"
func (p *parser) parseSpecifiers(specifiers *list, statement Kind) {
	p.expect(tOpenBrace)
	for p.isBefore(tCloseBrace) {
		start := p.start
		var flags Flags
		if p.atSpecifierType() {
			flags = TypeOnly
			p.nextToken()
		}
		word := p.token
		first, second := p.parseExportName(), ref(0)
		switch renamed := p.accept(tAs); {
		case renamed && statement == Import:
			second = p.parseIdent()
		case renamed:
			second = p.parseExportName()
		case statement != Import:
			second = p.newLeafFrom(p.nodes[first].kind, &word)
		case word.kind.isIdent():
			second = p.newLeafFrom(Ident, &word)
		default:
			p.failExpecting("`as`")
		}
		p.add(specifiers, p.setOpAndFlags(p.newNode(Specifier, start, first, second), None, flags))
		p.expectSeparator(tCloseBrace)
	}
	p.expect(tCloseBrace)
}

// atSpecifierType tells the modifier `type` from a name: it is one in `type a`, `type as` and
// `type as as a`, and not in `type as a` or `type as as`.
func (p *parser) atSpecifierType() bool {
	if p.kind != tType || !p.typescript {
		return false
	}
	isName := func(t token) bool { return t.kind.isWord() || t.kind == tString }
	if next := p.peek(); next.kind != tAs {
		return isName(next)
	}
	return !isName(p.lookAhead(2)) || isName(p.lookAhead(3))
}

// Export = "export" (Declaration | ImportEquals | "default" … | ["type"] ExportList
// | "=" Expression ";" | "as" "namespace" Ident ";")
//
// The decorators are those that stood before `export`.
func (p *parser) parseExport(start int, decorators list, where statementContext) ref {
	p.nextToken()
	if where < inNamespace || p.kind == tDefault || p.kind == tOpenBrace || p.kind == tStar || p.kind == tAssign {
		p.checkTopLevel(start, where, "`export`")
	}
	switch {
	case p.accept(tDefault):
		return p.parseExportDefault(start, decorators)
	case decorators.first != 0:
		return p.newNode(Export, start, p.parseClass(ClassDecl, start, decorators, false))
	case p.kind == tOpenBrace || p.kind == tStar:
		return p.parseExportList(start)
	case !p.typescript:
	case p.kind == tType && (p.peek().kind == tOpenBrace || p.peek().kind == tStar):
		p.nextToken()
		if list := p.setOpAndFlags(p.parseExportList(start), None, TypeOnly); where == inModule {
			return list
		}
		return 0
	case p.accept(tAssign):
		return p.parseTerminated(ExportAssign, start, p.parseExpression())
	case p.accept(tAs):
		p.expect(tNamespace)
		p.skipIdent()
		p.expectSemicolon()
		return 0
	}
	return p.parseExportDeclaration(start, where)
}

func (p *parser) parseExportDeclaration(start int, where statementContext) ref {
	first, isAmbientValue := p.kind, false
	if first == tDeclare && where == inModule {
		isAmbientValue = slices.Contains([]tokenKind{tConst, tLet, tVar, tClass, tAbstract}, p.peek().kind)
	}
	n, found := p.parseDeclaration(where)
	if !found && p.kind == tImport {
		n = p.parseImportDeclaration(where)
	}
	switch at := p.nodes[n]; {
	case n == 0 && found:
		p.declares = p.declares || first == tDeclare
		if isAmbientValue {
			return p.setOpAndFlags(p.newNode(Empty, start), None, AmbientExport)
		}
		return 0
	case n == 0:
		p.failExpecting("a declaration after `export`")
	case at.kind == Import || at.kind == Export || at.kind == ExportDefault || at.op == Using:
		p.failOn(n, "this cannot be exported")
	}
	return p.newNode(Export, start, n)
}

// ExportDefault = "export" "default" (Function | {Decorator} Class | Interface | Assignment ";")
func (p *parser) parseExportDefault(start int, decorators list) ref {
	var n ref
	switch from := p.start; {
	case decorators.first != 0:
		n = p.parseClass(ClassDecl, start, decorators, true)
	case p.kind == tAt || p.atClass():
		n = p.parseClass(ClassDecl, from, p.parseDecorators(), true)
	case p.atFunction():
		n = p.parseFunction(FunctionDecl, true)
	case p.kind == tInterface && p.typescript:
		p.skipTypeDeclaration(inModule)
	default:
		return p.parseTerminated(ExportDefault, start, p.parseAssignment())
	}
	if n == 0 {
		return 0
	}
	return p.newNode(ExportDefault, start, n)
}

// ExportList = "*" ["as" (Name | String)] "from" String Attributes ";"
// | Specifiers ["from" String Attributes] ";"
func (p *parser) parseExportList(start int) ref {
	var specifiers list
	switch {
	case p.kind != tStar:
		if p.parseSpecifiers(&specifiers, ExportFrom); p.kind != tFrom {
			return p.parseExportNames(start, specifiers)
		}
	case p.peek().kind == tAs:
		p.add(&specifiers, p.parseStarSpecifier(p.parseExportName))
	default:
		p.nextToken()
		p.expect(tFrom)
		return p.parseModuleRequest(ExportAll, start, specifiers)
	}
	p.expect(tFrom)
	return p.parseModuleRequest(ExportFrom, start, specifiers)
}

// parseExportNames ends an export list that has no `from`, so that its names are variables.
func (p *parser) parseExportNames(start int, specifiers list) ref {
	for n := specifiers.first; n != 0 && !p.failed; n = p.nodes[n].next {
		local := p.nodes[n].first
		if p.nodes[local].kind == String || !getWordKind(p.getText(local)).isIdent() {
			p.failOn(local, "this is not a variable, so it can be exported only `from` another module")
		}
		p.nodes[local].kind = Ident
	}
	p.expectSemicolon()
	return p.newParent(ExportNames, start, specifiers)
}
