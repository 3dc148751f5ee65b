package syntax

import "strings"

// A statementContext is where a statement occurs, which decides what it may be.
type statementContext uint8

const (
	inClause statementContext = iota // the body of an if, a loop or a label: no declarations
	inBlock
	inNamespace
	inModule
)

// Program = [Shebang] {Statement}
func (p *parser) parseProgram() ref {
	if strings.HasPrefix(p.source, byteOrderMark) {
		p.end = len(byteOrderMark)
	}
	if rest := p.source[p.end:]; strings.HasPrefix(rest, "#!") {
		p.end += getLineLength(rest, p.hasNonLFLineBreaks)
	}
	p.nextToken()
	var body list
	p.parseStatements(&body, inModule)
	if p.kind != tEOF {
		p.failExpecting("a statement")
	}
	return p.appendNode(Program, 0, len(p.source), body.first)
}

func (p *parser) parseStatements(body *list, where statementContext) {
	for p.isBefore(tCloseBrace) && p.kind != tCase && p.kind != tDefault {
		if statement := p.parseStatement(where); statement != 0 {
			p.add(body, statement)
		} else {
			body.hasErased = true
		}
	}
}

func (p *parser) parseBracedStatements(where statementContext) (body list) {
	outer := p.openBracket(tOpenBrace)
	p.parseStatements(&body, where)
	p.closeBracket(tCloseBrace, outer)
	return body
}

// Block = "{" {Statement} "}"
func (p *parser) parseBlock() ref {
	start := p.start
	body := p.parseBracedStatements(inBlock)
	if body.hasErased {
		return p.setOpAndFlags(p.newParent(Block, start, body), None, DeclaresType)
	}
	return p.newParent(Block, start, body)
}

// parseClause reads the body of an if, a loop or a label.
func (p *parser) parseClause() ref {
	start := p.start
	if statement := p.parseStatement(inClause); statement != 0 {
		return statement
	}
	return p.newNode(Empty, start)
}

// parseStatement gives no node for one that is erased with the types.
func (p *parser) parseStatement(where statementContext) ref {
	p.increaseDepth(nestingDepthCost)
	n, isDeclaration := p.parseDeclaration(where)
	if !isDeclaration {
		n = p.parsePlainStatement(where)
	} else if where == inClause && n != 0 && p.nodes[n].op != Var {
		p.failOn(n, "a declaration here needs braces around it")
	}
	p.depth -= nestingDepthCost
	return n
}

func (p *parser) parsePlainStatement(where statementContext) ref {
	start := p.start
	switch p.kind {
	case tExport:
		return p.parseExport(start, list{}, where)
	case tImport:
		if next := p.peek().kind; next != tOpenParen && next != tDot {
			return p.parseImportDeclaration(where)
		}
	case tOpenBrace:
		return p.parseBlock()
	case tSemicolon:
		return p.newLeaf(Empty)
	case tDebugger:
		p.nextToken()
		return p.parseTerminated(Empty, start)
	case tIf:
		return p.parseIfStatement()
	case tFor:
		return p.parseForStatement()
	case tWhile:
		p.nextToken()
		return p.newNode(While, start, p.parseCondition(), p.parseClause())
	case tDo:
		return p.parseDoStatement()
	case tSwitch:
		return p.parseSwitchStatement()
	case tTry:
		return p.parseTryStatement()
	case tReturn, tThrow, tBreak, tContinue:
		return p.parseJump()
	case tWith:
		p.fail("a module cannot use `with`")
	}
	return p.parseExpressionOrLabeled()
}

// parseTerminated reads a statement's semicolon, and makes its node.
func (p *parser) parseTerminated(kind Kind, start int, children ...ref) ref {
	p.expectSemicolon()
	return p.newNode(kind, start, children...)
}

// ExpressionStatement = Expression ";"
// Labeled             = Ident ":" Statement
func (p *parser) parseExpressionOrLabeled() ref {
	start := p.start
	expression := p.parseExpression()
	if p.nodes[expression].kind == Ident && p.accept(tColon) {
		p.nodes[expression].kind = Name
		return p.newNode(Labeled, start, expression, p.parseClause())
	}
	return p.parseTerminated(Expression, start, expression)
}

func (p *parser) parseCondition() ref { return p.parseEnclosed(tOpenParen, tCloseParen) }

// If = "if" "(" Expression ")" Statement ["else" Statement]
func (p *parser) parseIfStatement() ref {
	start := p.start
	p.nextToken()
	test, then, otherwise := p.parseCondition(), p.parseClause(), ref(0)
	switch {
	case !p.accept(tElse):
	case p.kind == tIf:
		p.increaseDepth(chainDepthCost)
		otherwise = p.parseIfStatement()
		p.depth -= chainDepthCost
	default:
		otherwise = p.parseClause()
	}
	return p.newNode(If, start, test, then, otherwise)
}

// Do = "do" Statement "while" "(" Expression ")" [";"]
func (p *parser) parseDoStatement() ref {
	start := p.start
	p.nextToken()
	body := p.parseClause()
	p.expect(tWhile)
	test := p.parseCondition()
	p.accept(tSemicolon)
	return p.newNode(DoWhile, start, body, test)
}

// For     = "for" "(" [Variables | Expression] ";" [Expression] ";" [Expression] ")" Statement
// ForEach = "for" ["await"] "(" (Variables | Target) ("in" Expression | "of" Assignment) ")" Statement
func (p *parser) parseForStatement() ref {
	start := p.start
	p.nextToken()
	var flags Flags
	if p.accept(tAwait) {
		flags = Async
	}
	p.expect(tOpenParen)
	first := p.kind
	head := p.parseForHead()
	if p.kind == tOf && first == tAsync && flags == 0 && p.nodes[head].kind == Ident {
		p.failOn(head, "a loop variable named `async` needs parentheses")
	}
	if flags == Async && p.kind != tOf {
		p.failExpecting("`of`")
	}
	if p.kind == tOf || p.kind == tIn {
		return p.parseForEach(start, head, flags)
	}
	p.expect(tSemicolon)
	test := p.parseExpressionUpTo(tSemicolon)
	return p.newNode(For, start, head, test, p.parseExpressionUpTo(tCloseParen), p.parseClause())
}

func (p *parser) parseForHead() (head ref) {
	p.context = noIn
	if op := p.parseVariablesKeyword(); op != None && (p.kind != tUsing || !p.atUsingOf()) {
		head = p.parseVariables(op)
	} else if p.kind != tSemicolon {
		head = p.parseExpression()
	}
	p.context = 0
	return head
}

// atUsingOf tells `for (using of x)`, where using is the variable, from a declaration of `of`.
func (p *parser) atUsingOf() bool {
	return p.peek().kind == tOf && p.lookAhead(2).kind != tAssign && p.lookAhead(2).kind != tColon
}

// parseExpressionUpTo reads an optional expression and the token after it.
func (p *parser) parseExpressionUpTo(closing tokenKind) (n ref) {
	if p.kind != closing {
		n = p.parseExpression()
	}
	p.expect(closing)
	return n
}

func (p *parser) parseForEach(start int, head ref, flags Flags) ref {
	if at := p.nodes[head]; at.kind != Variables {
		p.toPattern(head, false)
	} else if only := p.nodes[at.first]; only.next != 0 || p.nodes[p.nodes[only.first].next].kind != Absent {
		p.failOn(head, "this loop must declare one variable, with no initial value")
	} else if at.op == Using && p.kind == tIn {
		p.failOn(head, "a for-in loop cannot declare `using`")
	}
	op, subject := Of, ref(0)
	if p.accept(tOf) {
		subject = p.parseAssignment()
	} else {
		p.nextToken()
		op, subject = In, p.parseExpression()
	}
	p.expect(tCloseParen)
	return p.setOpAndFlags(p.newNode(ForEach, start, head, subject, p.parseClause()), op, flags)
}

// Switch = "switch" "(" Expression ")" "{" {("case" Expression | "default") ":" {Statement}} "}"
func (p *parser) parseSwitchStatement() ref {
	start := p.start
	p.nextToken()
	var children list
	p.add(&children, p.parseCondition())
	p.expect(tOpenBrace)
	for hasDefault := false; p.isBefore(tCloseBrace); {
		from := p.start
		var parts list
		switch {
		case p.accept(tCase):
			p.add(&parts, p.parseExpression())
		case p.kind != tDefault:
			p.failExpecting("`case` or `default`")
		case hasDefault:
			p.fail("a switch can have only one `default`")
		default:
			hasDefault = true
			p.nextToken()
			p.add(&parts, 0)
		}
		p.expect(tColon)
		p.parseStatements(&parts, inBlock)
		p.add(&children, p.newParent(Case, from, parts))
	}
	p.expect(tCloseBrace)
	return p.newParent(Switch, start, children)
}

// Try = "try" Block ["catch" ["(" Pattern [":" Type] ")"] Block] ["finally" Block]
func (p *parser) parseTryStatement() ref {
	start := p.start
	p.nextToken()
	body, handler, finalizer := p.parseBlock(), ref(0), ref(0)
	if from := p.start; p.accept(tCatch) {
		var param ref
		if p.accept(tOpenParen) {
			param = p.parsePattern()
			p.skipAnnotation()
			p.expect(tCloseParen)
		}
		handler = p.newNode(Catch, from, param, p.parseBlock())
	}
	if p.accept(tFinally) {
		finalizer = p.parseBlock()
	} else if handler == 0 {
		p.failExpecting("`catch` or `finally`")
	}
	return p.newNode(Try, start, body, handler, finalizer)
}

var jumpKinds = [tokenKinds]Kind{tReturn: Return, tThrow: Throw, tBreak: Break, tContinue: Continue}

// Jump = ("return" [Expression] | "throw" Expression | ("break" | "continue") [Ident]) ";"
func (p *parser) parseJump() ref {
	start, kind := p.start, jumpKinds[p.kind]
	p.nextToken()
	var operand ref
	switch {
	case kind == Throw && p.newline:
		p.failAt(start, p.lastEnd, "what is thrown must begin on the same line as `throw`")
	case kind != Throw && p.atStatementEnd():
	case kind == Break || kind == Continue:
		operand = p.parseName()
	default:
		operand = p.parseExpression()
	}
	return p.parseTerminated(kind, start, operand)
}
