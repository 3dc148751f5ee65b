package syntax

import (
	"fmt"
	"slices"
	"strings"
)

// bytesPerNode is about what dense data takes. Preallocating spares a large file many copies.
const bytesPerNode = 4

// A parser reads tokens and appends nodes, children before their parent.
//
// After an error the current token is the end of the file for good, so every loop ends and every
// function returns without checking for errors.
type parser struct {
	token
	source             string
	jsx                bool
	hasNonLFLineBreaks bool

	nodes  []pendingNode
	cooked []string
	// attributes are those of imports and re-exports, by the offset of the statement.
	attributes map[int]Attributes
	resolverInput

	context            context
	ambient            bool // inside `declare`
	declares           bool // the namespace being read has `export declare`
	depth              int
	failed             bool
	err                Error
	speculationDepth   int          // how many speculations are open
	failedSpeculations map[int]bool // the offsets at which a costly speculation has failed
	rescanBudget       int          // how many more bytes failed speculations may scan
}

// resolverInput is what the resolver needs to know beside the tree.
type resolverInput struct {
	typescript bool
	hasVar     bool
	deferred   *Error   // Node refuses an `import defer`
	typeNames  []string // declared at the top level
}

// A context says how the tokens around an expression limit it. Brackets clear it.
type context uint8

const (
	noIn   context = 1 << iota // before the `in` or first `;` of a for statement
	inThen                     // between `?` and `:`
)

// A ref is a node's index. Zero stands for no node.
type ref = int32

func (p *parser) reset(source string, dialect Dialect) {
	clear(p.failedSpeculations)
	*p = parser{
		source:             source,
		jsx:                dialect == TSX || dialect == JavaScriptJSX,
		hasNonLFLineBreaks: hasNonLFLineBreaks(source),
		nodes:              append(slices.Grow(p.nodes[:0], len(source)/bytesPerNode), pendingNode{}),
		cooked:             p.cooked[:0],
		resolverInput:      resolverInput{typescript: dialect == TypeScript || dialect == TSX, typeNames: p.typeNames[:0]},
		failedSpeculations: p.failedSpeculations,
		rescanBudget:       rescanBaseBudget + rescanBudgetPerByte*len(source),
	}
}

// failAt records an error, unless there is one already, and stops the lexer.
func (p *parser) failAt(start, end int, message string) {
	if !p.failed {
		p.failed, p.err = true, Error{Invalid, start, end, message}
	}
	p.stop()
}

func (p *parser) stop() {
	p.token = token{start: len(p.source), end: len(p.source), lastEnd: len(p.source)}
}

func (p *parser) fail(message string) { p.failAt(p.start, p.end, message) }

func (p *parser) failOn(n ref, message string) {
	p.failAt(int(p.nodes[n].start), int(p.nodes[n].end), message)
}

func (p *parser) failTooLarge(message string) {
	if !p.failed {
		p.fail(message)
		p.err.Cause = TooLarge
	}
}

// failExpecting fails because the current token is not what the grammar expects.
func (p *parser) failExpecting(what string) {
	if p.failed || p.speculationDepth > 0 {
		p.fail("") // nobody will read it
		return
	}
	found := quote(p.source[p.start:p.end])
	switch p.kind {
	case tEOF:
		found = "the end of the file"
	case tString:
		found = "a string"
	case tBacktick:
		found = "a template"
	}
	p.fail("expected " + what + " but found " + found)
}

// quote puts a piece of source in backticks, cut short if it is long.
func quote(text string) string {
	const longest = 40
	if len(text) > longest {
		text = strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return "`" + text + "`"
}

// is reports whether the current token is of a kind; `+=` and the like are not `=`.
func (p *parser) is(kind tokenKind) bool {
	return p.kind == kind && (kind != tAssign || p.op == None)
}

func (p *parser) accept(kind tokenKind) bool {
	if !p.is(kind) {
		return false
	}
	p.nextToken()
	return true
}

func (p *parser) expect(kind tokenKind) {
	if !p.accept(kind) {
		p.failExpecting(quote(spellings[kind]))
	}
}

// isBefore reports whether a list goes on: its closing token is not here yet.
func (p *parser) isBefore(closing tokenKind) bool { return p.kind != closing && p.kind != tEOF }

// expectSeparator reads what follows an item of a list: a comma, unless the list closes.
func (p *parser) expectSeparator(closing tokenKind) {
	if p.kind == tComma {
		p.nextToken()
	} else if p.kind != closing {
		p.failExpecting("`,` or " + quote(spellings[closing]))
	}
}

// atStatementEnd reports whether a semicolon is here, or would be inserted.
func (p *parser) atStatementEnd() bool {
	return p.kind == tSemicolon || p.newline || p.kind == tCloseBrace || p.kind == tEOF
}

func (p *parser) expectSemicolon() {
	if !p.accept(tSemicolon) && !p.atStatementEnd() {
		p.failExpecting("`;`")
	}
}

// What a level of recursion counts towards MaxDepth.
const (
	chainDepthCost   = 1
	nestingDepthCost = MaxDepth / MaxNesting
)

// increaseDepth goes a level deeper. The caller takes the cost off p.depth when it is done.
func (p *parser) increaseDepth(cost int) {
	if p.depth += cost; p.depth > MaxDepth {
		p.failTooDeep(cost)
	}
}

func (p *parser) failTooDeep(cost int) {
	if cost == chainDepthCost {
		p.failTooLarge(formatChainTooLong())
	} else {
		p.failTooLarge(fmt.Sprintf("the code is nested more than %d levels deep", MaxNesting))
	}
}

func formatChainTooLong() string {
	return fmt.Sprintf("a chain of operators, calls or branches is more than %d long", MaxDepth)
}

// openBracket reads an opening bracket, inside which the context is clear. It returns the outer context.
func (p *parser) openBracket(kind tokenKind) context {
	outer := p.context
	p.context = 0
	p.expect(kind)
	return outer
}

// closeBracket reads a closing bracket.
func (p *parser) closeBracket(kind tokenKind, outer context) {
	p.context = outer
	p.expect(kind)
}
