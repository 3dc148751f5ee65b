package syntax

// typeModifiers are the words that may stand before a type parameter.
type typeModifiers uint8

const (
	constModifier     typeModifiers = 1 << iota
	varianceModifiers               // `in` and `out`
)

// TypeParameters = "<" {["const"] ["in"] ["out"] Ident ["extends" Type] ["=" Type] ","} ">"
//
// skipTypeParameters skips them if they are there.
func (p *parser) skipTypeParameters(allowed typeModifiers) {
	if p.kind != tLess || !p.typescript {
		return
	}
	p.nextToken()
	for more := true; more; more = p.accept(tComma) && p.kind != tGreater {
		if allowed&constModifier != 0 {
			p.accept(tConst)
		}
		if allowed&varianceModifiers != 0 {
			if p.accept(tIn); p.kind == tOut && p.peek().kind.isIdent() {
				p.nextToken()
			}
		}
		if p.skipIdent(); p.accept(tExtends) {
			p.skipType()
		}
		if p.accept(tAssign) {
			p.skipType()
		}
	}
	p.expect(tGreater)
}

// tryTypeParameters skips type parameters if a `(` follows them.
func (p *parser) tryTypeParameters() bool {
	from := p.beginSpeculation()
	p.skipTypeParameters(constModifier)
	return p.commitOrRewind(from, p.kind == tOpenParen)
}

// atLess reports whether the token is `<`, or a `<<` as in f<<T>() => T>.
func (p *parser) atLess() bool { return p.kind == tLess || p.kind == tOperator && p.op == ShiftLeft }

// TypeArguments = "<" Type {"," Type} ">"
//
// skipTypeArguments skips them if they are there.
func (p *parser) skipTypeArguments() {
	if p.atLess() && p.typescript {
		p.skipToClosingAngle()
		p.expect(tGreater)
	}
}

// skipToClosingAngle skips type arguments up to their `>`. It remembers where that fails, or each
// `<` of a < b < c … would read to the end of the chain.
func (p *parser) skipToClosingAngle() {
	opening := p.start
	p.end = opening + 1
	p.nextToken()
	if p.skipTypeList(); p.kind != tGreater {
		p.failExpecting("`>`")
		if p.speculationDepth > 0 {
			p.recordFailedSpeculation(opening)
		}
	}
}

// tryTypeArguments skips type arguments after an expression, unless the `<` is an operator. As in
// TypeScript, the token after the `>` decides.
func (p *parser) tryTypeArguments() bool {
	if p.failedSpeculations[p.start] {
		return false
	}
	from := p.beginSpeculation()
	if p.skipToClosingAngle(); p.kind == tGreater {
		p.rescanGreater()
	}
	if !p.accept(tGreater) {
		return p.commitOrRewind(from, false)
	}
	switch p.kind {
	case tOpenParen, tBacktick:
		return p.commitOrRewind(from, true)
	case tPlus, tMinus, tLess, tGreater:
		return p.commitOrRewind(from, false)
	}
	return p.commitOrRewind(from, p.newline || p.getBinaryOp() != None || !p.startsExpression())
}
