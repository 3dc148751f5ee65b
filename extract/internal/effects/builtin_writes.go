package effects

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// findBuiltinWrites tracks the built-ins from every expression that may yield one, other than those
// that clearly only read. Writes to process.env change no verdict, and are looked for only if includesEnvironment.
func (p *program) findBuiltinWrites(writers []*source.Module, includesEnvironment bool) []mutation {
	s := &builtinScanner{program: p, includesEnvironment: includesEnvironment}
	for _, m := range writers {
		for previous, n := range m.Tree.FindReflection() {
			switch l := (Location{m, n}); {
			case n.Kind() == syntax.Ident:
				s.scanGlobal(l, previous)
			case n.Kind() != syntax.Index:
				s.scanKey(l, previous)
			case n.First().Unwrap().Source() == "{}" || n.First().Unwrap().Source() == "[]": // it has only inherited members
				s.trackBuiltin(l, newBuiltinAlias("Object.prototype"))
			}
		}
	}
	// Code that was given a constructor in a way that is not modelled has to name its prototype to write it.
	for i := 0; p.hasConstructorEscaped && i < len(s.prototypeKeys); i++ {
		s.trackBuiltin(s.prototypeKeys[i], newBuiltinAlias("Object.prototype").wrap(selectorKey))
	}
	return s.writes
}

// A builtinScanner finds the expressions that may yield a built-in.
type builtinScanner struct {
	*program
	includesEnvironment bool
	prototypeKeys       []Location // the `prototype` of each `x.prototype` whose x is not known
	writes              []mutation
}

// dataConstructors are those whose prototypes a fold's values have.
var dataConstructors = newWordSet("Object Array String Number")

func newBuiltinAlias(name string) alias {
	return alias{accessPath: accessPath{height: unknownHeight, builtin: name, ignoresEscapes: true}}
}

func (s *builtinScanner) trackBuiltin(l Location, a alias) {
	t := s.newTracker()
	t.addFlow(l, l.Node, a)
	s.writes = append(s.writes, t.findMutations()...)
}

// scanGlobal tracks a global, unless the text around it shows a read. Most do, and so need no TreeIndex.
func (s *builtinScanner) scanGlobal(l Location, previous syntax.Node) {
	name, before := l.Node.Text(), l.Module.Text[:l.Node.Start()]
	member, after := "", l.Module.Text[l.Node.End():]
	if previous.Kind() == syntax.Member {
		member, after = l.Node.Next().Text(), l.Module.Text[previous.End():]
	}
	switch {
	case name == "global" || name == "globalThis":
		s.trackBuiltin(l, newBuiltinAlias("globalThis"))
	case member == "env" && !s.includesEnvironment, member == "prototype" && strings.HasPrefix(after, ".hasOwnProperty.call("):
	case member == "prototype" || member == "env" || strings.HasPrefix(member, "__define"):
		s.trackBuiltin(l, newBuiltinAlias(name))
	case !standardGlobals[name] && !ambientGlobals[name], slices.ContainsFunc(readContexts, func(text string) bool { return strings.HasSuffix(before, text) }):
	case !strings.HasPrefix(after, "(") && (member == "" || !strings.HasPrefix(after, ".") && member != strings.ToUpper(member)):
		s.trackBuiltin(l, newBuiltinAlias(name))
	}
}

var readContexts = []string{" instanceof ", " extends ", "new ", ".map(", ".filter("}

// scanKey tracks a name or string that selects a prototype or a constructor where it is used as a key.
func (s *builtinScanner) scanKey(l Location, previous syntax.Node) {
	switch text := l.Node.Text(); {
	case text == "__proto__":
		s.trackBuiltin(l, newBuiltinAlias("Object.prototype").wrap(selectorKey))
	case text == "getPrototypeOf":
		s.trackBuiltin(l, newBuiltinAlias("Object.prototype").wrap(resultKey).wrap(selectorKey))
	case text == "constructor" && previous.Kind() != syntax.Method:
		s.trackBuiltin(l, newBuiltinAlias("constructor").wrap(selectorKey))
	case text == "prototype":
		if base := resolveDefinition(l.Module, previous).Node; previous.GlobalName() == "" && !syntax.IsFunction(base) && !syntax.IsClass(base) {
			s.prototypeKeys = append(s.prototypeKeys, l)
		}
	case prototypeInText.MatchString(text) && s.findTrigger(l).Module != nil:
		s.writes = append(s.writes, mutation{s.findTrigger(l), "Object.prototype", anyKey})
	}
}

// prototypeInText matches a path through a prototype, JSON that a deep merge would follow into one, and code that assigns to one.
var prototypeInText = regexp.MustCompile(`^(\w+\.)*(__proto__|constructor\.prototype)(\.\w*)+$|"__proto__"\s*:|\b(Object|Array|String|Number)\.prototype\.\w+\s*=[^=]`)

func (m mutation) describeBuiltin() string {
	if m.key == anyKey {
		return cmp.Or(m.builtin, "a built-in")
	}
	return m.builtin + "." + m.key
}

// implicitMethods are those that conversions, iteration and other methods look up.
var implicitMethods = newWordSet("toString valueOf join toJSON constructor next return then exec add set")

// findBuiltinUse returns a node at which reads depends on write, or an Absent node.
func findBuiltinUse(reads *readSet, write mutation) syntax.Node {
	isPrototype, isAnyKey := strings.HasSuffix(write.builtin, ".prototype") || write.builtin == "", write.key == anyKey
	keys := []string{write.key}
	switch {
	case write.builtin == "process.env": // no read assumes a value
		keys = nil
	case isPrototype && isAnyKey:
		keys = slices.Sorted(maps.Keys(reads.builtinUses))
	case isPrototype && implicitMethods[write.key]:
		keys = append(keys, implicitKey, hostKey, anyKey)
	case isPrototype && (write.builtin == "Object.prototype" || inheritsKey(write.key) || !strings.HasPrefix(write.builtin, "Array") && !strings.HasPrefix(write.builtin, "String")):
		keys = append(keys, hostKey, anyKey)
	case isPrototype:
		keys = append(keys, anyKey)
	default:
		// A fold knows no globals, so only skipped code and the host see this write.
		keys = []string{globalPrefix + strings.TrimPrefix(write.describeBuiltin(), "globalThis.")}
		if standardGlobals[write.builtin] && write.builtin != "Error" || standardGlobals[write.key] {
			keys = append(keys, hostKey)
		}
	}
	for _, key := range keys {
		if at, isUsed := reads.builtinUses[key]; isUsed {
			return at
		}
	}
	return syntax.Node{}
}
