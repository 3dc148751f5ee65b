package syntax

// Where the grammar is ambiguous, the parser speculates and backtracks. Arrow parameters need no
// speculation: they are parsed as expressions and converted. Speculations that can nest memoize their
// failures, and a budget stops any text that is still scanned repeatedly.

const (
	rescanBaseBudget    = 1 << 22
	rescanBudgetPerByte = 4
)

// A checkpoint is a parser state to backtrack to.
type checkpoint struct {
	token
	nodeCount, cookedCount int
	failed                 bool
}

// beginSpeculation starts a speculation, which commitOrRewind or rewind ends.
func (p *parser) beginSpeculation() checkpoint {
	p.speculationDepth++
	return checkpoint{p.token, len(p.nodes), len(p.cooked), p.failed}
}

// commitOrRewind keeps what a speculation has parsed if isMatch is set and there was no error, and else rewinds.
func (p *parser) commitOrRewind(from checkpoint, isMatch bool) bool {
	if isMatch && !p.failed {
		p.speculationDepth--
		return true
	}
	p.rewind(from)
	return false
}

// rewind undoes a speculation. Passing a limit cannot be undone.
func (p *parser) rewind(to checkpoint) {
	p.speculationDepth--
	if to.failed || p.failed && p.err.Cause == TooLarge {
		return
	}
	reached := p.end
	if p.failed {
		reached = p.err.End
	}
	p.token, p.nodes, p.cooked, p.failed = to.token, p.nodes[:to.nodeCount], p.cooked[:to.cookedCount], false
	if p.rescanBudget -= max(reached-to.end, 0); p.rescanBudget < 0 {
		p.failTooLarge("too many ambiguous constructs are nested here; add parentheses")
	}
}

// recordFailedSpeculation memoizes that the speculation at offset fails.
func (p *parser) recordFailedSpeculation(offset int) {
	if p.failedSpeculations == nil {
		p.failedSpeculations = map[int]bool{}
	}
	p.failedSpeculations[offset] = true
}

// peek returns the token after the current one.
func (p *parser) peek() token { return p.lookAhead(1) }

// lookAhead returns the token that is count tokens on.
func (p *parser) lookAhead(count int) token {
	from := p.beginSpeculation()
	for range count {
		p.nextToken()
	}
	ahead := p.token
	p.rewind(from)
	return ahead
}

// isFollowedBy reports whether the next token is of a kind, and on the same line.
func (p *parser) isFollowedBy(kind tokenKind) bool {
	next := p.peek()
	return next.kind == kind && !next.newline
}

// isFollowedByIdent reports whether the next token is a name on the same line.
func (p *parser) isFollowedByIdent() bool {
	next := p.peek()
	return next.kind.isIdent() && !next.newline
}
