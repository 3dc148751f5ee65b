package syntax

// A pendingNode is a node as the parser builds it, linked so that it can be moved or dropped.
type pendingNode struct {
	kind       Kind
	op         Op
	flags      Flags
	start, end int32
	// first is the first child. A leaf has none, and keeps here its index in cooked.
	first ref
	next  ref // the next sibling
}

func (d *pendingNode) has(flags Flags) bool { return d.flags&flags != 0 }

// A list is a run of siblings that has no parent yet.
type list struct {
	first, last ref
	hasErased   bool // a statement left no node
}

// appendNode appends a node that spans start to end.
func (p *parser) appendNode(kind Kind, start, end int, first ref) ref {
	p.nodes = append(p.nodes, pendingNode{})
	// Filling the node in place is much faster than copying one whose fields were just written.
	at := &p.nodes[len(p.nodes)-1]
	at.kind, at.start, at.end, at.first = kind, int32(start), int32(end), first
	return ref(len(p.nodes) - 1)
}

// add appends a child to a list; for no node, an Absent one.
func (p *parser) add(l *list, child ref) {
	if child == 0 {
		child = p.appendNode(Absent, p.lastEnd, p.lastEnd, 0)
	}
	if l.last == 0 {
		l.first = child
	} else {
		p.nodes[l.last].next = child
	}
	l.last = child
}

// addAll appends one list to another.
func (p *parser) addAll(l *list, more list) {
	if more.first != 0 {
		p.add(l, more.first)
		l.last = more.last
	}
}

// newParent makes a node that ends with the token just read.
func (p *parser) newParent(kind Kind, start int, children list) ref {
	return p.appendNode(kind, start, p.lastEnd, children.first)
}

// newNode is newParent for a fixed number of children.
func (p *parser) newNode(kind Kind, start int, children ...ref) ref {
	var l list
	for _, child := range children {
		p.add(&l, child)
	}
	return p.newParent(kind, start, l)
}

// setOpAndFlags sets a node's operator and adds to its flags.
func (p *parser) setOpAndFlags(n ref, op Op, flags Flags) ref {
	at := &p.nodes[n]
	at.op = op
	at.flags |= flags
	return n
}

func (p *parser) getStart(n ref) int { return int(p.nodes[n].start) }

// newLeaf makes a node of the current token, and moves on.
func (p *parser) newLeaf(kind Kind) ref {
	n := p.newLeafFrom(kind, &p.token)
	p.nextToken()
	return n
}

// newLeafFrom makes a node of a token.
func (p *parser) newLeafFrom(kind Kind, t *token) ref {
	n := p.appendNode(kind, t.start, t.end, 0)
	if kind == Ident && (t.kind >= tArguments || t.escaped) {
		p.nodes[n].flags = needsEarlyCheck
	}
	switch {
	case t.escaped && t.kind == tString:
		p.cookText(n, t.start+1, t.end-1)
	case t.escaped:
		p.cookText(n, t.start, t.end)
	}
	return n
}

// cookText gives a leaf the value of a piece of source that has escapes. A leaf that comes with the
// flag BadEscape may have a bad one, and keeps the flag only if it does.
func (p *parser) cookText(n ref, start, end int) {
	switch text, bad := cook(p.source[start:end]); {
	case bad < 0:
		p.setText(n, text)
	case p.nodes[n].has(BadEscape):
		return
	case isDigit(p.source[start+bad+1]):
		p.failAt(start+bad, start+bad+2, `a module cannot have octal escapes; write \x or \u`)
	default:
		p.failAt(start+bad, start+bad+2, "this escape is malformed; a backslash itself is written \\\\")
	}
	p.nodes[n].flags &^= BadEscape
}

func (p *parser) setText(n ref, text string) {
	p.nodes[n].flags |= cooked
	p.nodes[n].first = int32(len(p.cooked))
	p.cooked = append(p.cooked, text)
}

// getText returns the Text of a leaf.
func (p *parser) getText(n ref) string {
	at := &p.nodes[n]
	return getLeafText(at.kind, at.flags, extent{at.start, at.end, at.first}, p.source, p.cooked)
}

// parseIdent reads a variable's name.
func (p *parser) parseIdent() ref { return p.expectLeaf(p.kind.isIdent(), Ident, "a name") }

// parseName reads any word as a Name.
func (p *parser) parseName() ref { return p.expectLeaf(p.kind.isWord(), Name, "a name") }

func (p *parser) parseStringLiteral() ref { return p.expectLeaf(p.kind == tString, String, "a string") }

func (p *parser) expectLeaf(ok bool, kind Kind, description string) ref {
	if !ok {
		p.failExpecting(description)
	}
	return p.newLeaf(kind)
}

// erase drops the nodes made since there were count of them.
func (p *parser) erase(count int) { p.nodes = p.nodes[:count] }
