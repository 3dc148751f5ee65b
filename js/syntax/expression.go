package syntax

// Expression = Assignment {"," Assignment}
func (p *parser) parseExpression() ref {
	start := p.start
	first := p.parseAssignment()
	if p.kind != tComma {
		return first
	}
	items := list{first: first, last: first}
	for p.accept(tComma) {
		p.add(&items, p.parseAssignment())
	}
	return p.newParent(Sequence, start, items)
}

// parseEnclosed reads an expression in brackets.
func (p *parser) parseEnclosed(opening, closing tokenKind) ref {
	outer := p.openBracket(opening)
	inner := p.parseExpression()
	p.closeBracket(closing, outer)
	return inner
}

func (p *parser) parseAssignment() ref { return p.parseAssignmentAt(nestingDepthCost) }

// Assignment = Yield | Arrow | Binary ["?" Assignment ":" Assignment] | Target AssignOp Assignment
func (p *parser) parseAssignmentAt(cost int) ref {
	p.increaseDepth(cost)
	left, complete := p.parseArrowOrOperand()
	if !complete && !endsExpression[p.kind] {
		switch left = p.parseBinary(left, 0); p.kind {
		case tQuestion:
			left = p.parseConditional(left)
		case tAssign:
			left = p.parseAssignmentTail(left)
		}
	}
	p.depth -= cost
	return left
}

var endsExpression = [256]bool{tComma: true, tSemicolon: true, tCloseParen: true, tCloseBracket: true, tCloseBrace: true}

func (p *parser) parseAssignmentTail(target ref) ref {
	op := p.op
	if op == None {
		p.toPattern(target, false)
	} else {
		p.checkTarget(target)
	}
	p.nextToken()
	return p.setOpAndFlags(p.newNode(Assign, p.getStart(target), target, p.parseAssignmentAt(chainDepthCost)), op, 0)
}

func (p *parser) parseConditional(test ref) ref {
	question := p.token
	p.nextToken()
	if p.kind == tColon || p.kind == tComma || p.kind == tCloseParen || p.kind == tAssign {
		p.token = question // it marks an optional parameter, as in (a?: T) => a
		return test
	}
	outer := p.context
	p.context = inThen
	then := p.parseAssignment()
	p.closeBracket(tColon, outer)
	return p.newNode(Conditional, p.getStart(test), test, then, p.parseAssignmentAt(chainDepthCost))
}

// Yield = "yield" [["*"] Assignment]
func (p *parser) parseYield() ref {
	start := p.start
	p.nextToken()
	if !p.newline && p.accept(tStar) {
		return p.setOpAndFlags(p.newNode(Yield, start, p.parseAssignment()), None, Generator)
	}
	if p.newline || !p.startsExpression() {
		return p.newNode(Yield, start, 0)
	}
	return p.newNode(Yield, start, p.parseAssignment())
}

func (p *parser) startsExpression() bool {
	switch p.kind {
	case tOpenParen, tOpenBracket, tOpenBrace, tBacktick, tAt, tBang, tTilde, tIncrement, tDecrement, tPlus, tMinus,
		tSlash, tLess, tClass, tDelete, tFalse, tFunction, tImport, tNew, tNull, tSuper, tThis, tTrue, tTypeof, tVoid:
		return true
	case tAssign:
		return p.op == Divide
	}
	return p.kind.isIdent() || p.kind >= tString && p.kind <= tPrivateName
}

const relational = 8

var precedence = [256]uint8{
	Nullish: 1, Or: 2, And: 3, BitOr: 4, BitXor: 5, BitAnd: 6,
	Equal: 7, NotEqual: 7, StrictEqual: 7, StrictNotEqual: 7,
	Less: relational, Greater: relational, LessEqual: relational, GreaterEqual: relational,
	In: relational, Instanceof: relational, As: relational, Satisfies: relational,
	ShiftLeft: 9, ShiftRight: 9, ShiftRightUnsigned: 9,
	Add: 10, Subtract: 10, Multiply: 11, Divide: 11, Remainder: 11, Power: 12,
}

// getBinaryOp returns the operator that the current token is, after an operand.
func (p *parser) getBinaryOp() Op {
	if p.kind == tGreater {
		p.rescanGreater()
	}
	switch {
	case p.kind < tOperator:
		return None
	case p.kind == tIn && p.context&noIn == 0:
		return In
	case p.kind == tInstanceof:
		return Instanceof
	case p.kind == tAs && p.typescript && !p.newline:
		return As
	case p.kind == tSatisfies && p.typescript && !p.newline:
		return Satisfies
	}
	return p.op
}

// Binary = Unary {BinaryOp Unary | ("as" | "satisfies") Type}
//
// It reads the operators after left that bind tighter than floor.
func (p *parser) parseBinary(left ref, floor uint8) ref {
	for {
		op := p.getBinaryOp()
		level := precedence[op]
		if level <= floor {
			return left
		}
		p.nextToken()
		if op == As || op == Satisfies {
			if op != As || !p.accept(tConst) {
				p.skipType()
			}
			left = p.setOpAndFlags(p.newNode(Wrapped, p.getStart(left), left), op, 0)
			continue
		}
		if op == Power {
			level-- // it groups to the right
		}
		p.increaseDepth(chainDepthCost)
		right := p.parseBinary(p.parseUnary(), level)
		p.depth -= chainDepthCost
		p.checkOperands(op, left, right)
		left = p.setOpAndFlags(p.newNode(Binary, p.getStart(left), left, right), op, 0)
	}
}

// checkOperands refuses the mixtures of operators that need parentheses.
func (p *parser) checkOperands(op Op, left, right ref) {
	if op == Power && p.nodes[left].kind == Unary {
		p.failOn(left, "a unary expression before `**` needs parentheses")
	}
	if op != Nullish {
		return
	}
	for _, operand := range [...]ref{left, right} {
		if at := &p.nodes[operand]; at.op == And || at.op == Or {
			p.failOn(operand, "`??` and "+quote(at.op.String())+" cannot be mixed without parentheses")
		}
	}
}

var prefixOps = [256]Op{
	tBang: Not, tMinus: Negate, tPlus: Plus, tTilde: Complement, tTypeof: Typeof, tVoid: Void, tDelete: Delete,
	tAwait: Await, tIncrement: Increment, tDecrement: Decrement, tLess: Cast,
}

// Unary = (UnaryOp | "++" | "--" | "<" Type ">") Unary | Postfix
func (p *parser) parseUnary() ref {
	op := prefixOps[p.kind]
	if op == None || op == Cast && (p.jsx || !p.typescript) {
		return p.parsePostfix(p.parsePrimary())
	}
	start := p.start
	p.nextToken()
	if op == Cast {
		if !p.accept(tConst) {
			p.skipType()
		}
		p.expect(tGreater)
	}
	p.increaseDepth(nestingDepthCost)
	operand := p.parseUnary()
	p.depth -= nestingDepthCost
	switch op {
	case Cast:
		return p.setOpAndFlags(p.newNode(Wrapped, start, operand), op, 0)
	case Increment, Decrement:
		p.checkTarget(operand)
		return p.setOpAndFlags(p.newNode(Update, start, operand), op, Prefix)
	default:
		return p.setOpAndFlags(p.newNode(Unary, start, operand), op, 0)
	}
}

// Postfix = Primary {Suffix} ["++" | "--"]
func (p *parser) parsePostfix(operand ref) ref {
	if endsExpression[p.kind] {
		return operand
	}
	operand = p.parseSuffixes(operand, anySuffix)
	if p.kind != tIncrement && p.kind != tDecrement || p.newline {
		return operand
	}
	op := prefixOps[p.kind]
	p.checkTarget(operand)
	p.nextToken()
	return p.setOpAndFlags(p.newNode(Update, p.getStart(operand), operand), op, 0)
}

// A suffixLimit says which suffixes belong to what surrounds an expression.
type suffixLimit uint8

const (
	anySuffix suffixLimit = iota
	noCall                // after `new`
	noIndex               // in a decorator, where `[` begins a member's key
)

// Suffix = ("." | "?.") Name | ["?."] "[" Expression "]" | ["?."] [TypeArguments] Arguments
// | Template | "!" | TypeArguments
func (p *parser) parseSuffixes(left ref, limit suffixLimit) ref {
	start := p.getStart(left)
	var chain Flags
	for {
		switch p.kind {
		case tDot:
			p.nextToken()
			left = p.setOpAndFlags(p.parseMember(left), None, chain)
		case tQuestionDot:
			if limit == noCall {
				p.fail("`new` cannot be applied to an optional chain")
			}
			left = p.setOpAndFlags(p.parseOptionalLink(left), None, chain|Optional)
			chain = InChain
		case tOpenBracket:
			if limit == noIndex {
				return left
			}
			left = p.setOpAndFlags(p.parseIndex(left), None, chain)
		case tOpenParen:
			if limit == noCall {
				return left
			}
			left = p.setOpAndFlags(p.parseCall(Call, start, left), None, chain)
		case tBacktick:
			if chain != 0 {
				p.fail("an optional chain cannot tag a template")
			}
			left = p.newNode(Tagged, start, left, p.parseTemplate(BadEscape))
		case tBang:
			if p.newline || !p.typescript {
				return left
			}
			p.nextToken()
			left = p.setOpAndFlags(p.newNode(Wrapped, start, left), NonNull, 0)
		default:
			if !p.atLess() || !p.typescript || !p.tryTypeArguments() {
				return left
			}
			if p.kind != tOpenParen && p.kind != tBacktick && limit != noCall {
				left = p.setOpAndFlags(p.newNode(Wrapped, start, left), Instantiate, 0)
			}
		}
	}
}

func (p *parser) parseOptionalLink(left ref) ref {
	p.nextToken()
	switch {
	case p.kind == tOpenBracket:
		return p.parseIndex(left)
	case p.kind == tOpenParen || p.atLess() && p.typescript:
		p.skipTypeArguments()
		return p.parseCall(Call, p.getStart(left), left)
	}
	return p.parseMember(left)
}

func (p *parser) parseMember(object ref) ref {
	if p.kind == tPrivateName {
		return p.newNode(Member, p.getStart(object), object, p.newLeaf(PrivateName))
	}
	return p.newNode(Member, p.getStart(object), object, p.parseName())
}

func (p *parser) parseIndex(object ref) ref {
	return p.newNode(Index, p.getStart(object), object, p.parseEnclosed(tOpenBracket, tCloseBracket))
}

// Arguments = "(" {["..."] Assignment ","} ")"
func (p *parser) parseCall(kind Kind, start int, callee ref) ref {
	children := list{first: callee, last: callee}
	outer := p.openBracket(tOpenParen)
	for p.isBefore(tCloseParen) {
		p.add(&children, p.parseElement())
		p.expectSeparator(tCloseParen)
	}
	p.closeBracket(tCloseParen, outer)
	return p.newParent(kind, start, children)
}

// parseElement reads an expression that may be spread.
func (p *parser) parseElement() ref {
	if p.kind != tEllipsis {
		return p.parseAssignment()
	}
	start := p.start
	p.nextToken()
	spread := p.newNode(Spread, start, p.parseAssignment())
	if p.kind == tComma {
		p.nodes[spread].flags = needsEarlyCheck
	}
	return spread
}
