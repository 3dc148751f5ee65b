package effects

import (
	"cmp"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// privatePrefix starts the keys that are not property names. It is not valid text, so no string has it.
const privatePrefix = "\xff"

// Keys of readSet.builtinUses that are not property names.
const (
	implicitKey  = privatePrefix + "implicit" // a conversion, iteration or other use of an unnamed method
	hostKey      = privatePrefix + "host"     // a call of the host, which may use any standard built-in
	globalPrefix = privatePrefix + "global "  // followed by the name of a global variable
)

// A readSet is what loading one module depends on, besides the module's own variables. Each entry
// has the first node of the module that leads to it.
type readSet struct {
	objects     []objectRead
	isRead      map[sharedObject]bool
	builtinUses map[string]syntax.Node // by property name, or by anyKey for a computed key and for an enumeration
}

// A sharedObject is a symbol with all that it holds.
type sharedObject struct {
	symbol
	// isCalled says that an export of the host is only called, so that only an explicit write to it matters.
	isCalled bool
}

type objectRead struct {
	sharedObject
	at syntax.Node
}

func newReadSet() *readSet {
	return &readSet{isRead: map[sharedObject]bool{}, builtinUses: map[string]syntax.Node{}}
}

// addSymbol reports whether the read is new.
func (r *readSet) addSymbol(s symbol, at syntax.Node, isCalled bool) bool {
	o := sharedObject{s, isCalled && s.Module == nil}
	if r.isRead[o] {
		return false
	}
	r.isRead[o], r.objects = true, append(r.objects, objectRead{o, at})
	return true
}

func (r *readSet) addBuiltinUse(key string, at syntax.Node) {
	if _, known := r.builtinUses[key]; !known {
		r.builtinUses[key] = at
	}
}

// A readCollector finds the reads of one module. Those of evaluated units come from their text.
type readCollector struct {
	*Analysis
	*readSet
	reader *source.Module
	// includesOwn says that the reader's own variables count. They do only if running code can
	// reach them although the reader does not run, since the reader is finished before its importers start.
	includesOwn bool
}

func (a *Analysis) collectReads(reader *source.Module, includesOwn bool) *readSet {
	c := &readCollector{Analysis: a, readSet: newReadSet(), reader: reader, includesOwn: includesOwn}
	for _, unit := range listUnits(reader) {
		if a.isEvaluated(reader, unit) {
			c.scanCode(reader, unit, syntax.Node{}, true)
		}
	}
	if skipped := a.skippedReads[reader]; skipped != nil {
		for key, at := range skipped.builtinUses {
			c.addBuiltinUse(key, at)
		}
		// The interpreter has recorded what the functions that it called read.
		for _, read := range skipped.objects {
			if !syntax.IsFunction(read.initializer()) && !syntax.IsClass(read.initializer()) {
				c.addRead(read.symbol, read.at, read.Module == nil && a.getKnownValue(read.symbol) == nil)
			}
		}
	}
	for i := 0; i < len(c.objects); i++ {
		// What another file's initializer imports is a read of that file, which the reader loads.
		if read := c.objects[i]; read.isVariable() {
			c.scanCode(read.Module, read.unit(), read.at, false)
		}
	}
	return c.readSet
}

func (c *readCollector) addRead(s symbol, at syntax.Node, isCalled bool) {
	known := c.getKnownValue(s)
	switch {
	case known != nil && js.IsPrimitive(known), s.Module == nil && !c.isHost(s.specifier):
	case s.Module == c.reader && known != nil && !c.includesOwn:
	case c.addSymbol(s, at, isCalled) && s.Module != nil && s.name == "*":
		for _, export := range s.Module.Exports {
			c.addRead(resolveExport(s.Module, export.Name), at, false)
		}
	}
}

// scanCode adds the reads of code, a node of m. They are located at `at`, or else where they are.
func (c *readCollector) scanCode(m *source.Module, code, at syntax.Node, includesImports bool) {
	var callee, resolved syntax.Node
	functionEnd := 0 // of the outermost function around the current node
	for n := range code.Subtree() {
		site := cmp.Or(at, n)
		switch n.Kind() {
		case syntax.Function, syntax.FunctionDecl:
			functionEnd = max(functionEnd, n.End())
		case syntax.Call, syntax.New, syntax.Tagged:
			callee = n.First().Unwrap()
			c.addBuiltinUse(implicitKey, site)
		case syntax.Template, syntax.Spread, syntax.Binary, syntax.Unary:
			c.addBuiltinUse(implicitKey, site)
		case syntax.Member, syntax.Index:
			c.addBuiltinUse(getLiteralKey(m, n.First().Next()), site)
		case syntax.ObjectPattern:
			for element := range n.Children() {
				c.addBuiltinUse(getLiteralKey(m, element.First()), site)
			}
		}
		if n.Kind() != syntax.Ident && n.Kind() != syntax.Member || n == resolved {
			continue
		}
		s := resolveExpression(m, n)
		if binding, bound := s.binding(); s == (symbol{}) || bound && !binding.TopLevel() {
			continue
		}
		if n.Kind() == syntax.Member {
			resolved = n.First().Unwrap() // only this member of the namespace is read
		}
		if s.Module == m || includesImports || n.Start() < functionEnd {
			c.addRead(s, site, n == callee)
			if s.Module == nil && n == callee {
				c.addBuiltinUse(hostKey, site)
			}
		}
	}
}
