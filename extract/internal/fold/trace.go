package fold

import (
	"slices"
	"strconv"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A trace records which expression wrote each part of each value. A nil trace records nothing.
type trace struct {
	*state
	allocations map[js.Value]*allocationSite
	copies      map[js.Value]js.Value // from a revived value or a composite instance to its source

	exports  map[*export]origin
	bindings map[syntax.Binding]origin // of top-level consts

	// operands is a stack. Evaluating an expression leaves the origin of its value on top.
	operands []origin
	// returnedCall is the call whose body has just been evaluated. The result's origin is on top.
	returnedCall syntax.Node
	callCount    int

	unevaluated map[syntax.Node]*step
	eventLog
}

func newTrace(st *state) *trace {
	return &trace{
		state:       st,
		allocations: map[js.Value]*allocationSite{}, copies: map[js.Value]js.Value{},
		exports: map[*export]origin{}, bindings: map[syntax.Binding]origin{}, unevaluated: map[syntax.Node]*step{},
	}
}

// A Location is an offset in a module's text.
type Location struct {
	Module *source.Module
	Offset int
}

// An allocationSite is one evaluation of an object literal, an array literal or a construction.
type allocationSite struct {
	at      Location
	members []memberSite   // an element's key is its index, and of two with one key the last counts
	index   map[string]int // of members, once a scan would be slow
	spreads []spreadSite
	step    *step // nil for one that no fold has evaluated
	// arguments are a construction's. The host decides under which keys the instance holds them.
	arguments []argumentSite
}

// A memberSite is the property, element or spread that defined one key.
type memberSite struct {
	key         string
	at          Location
	valueOffset int
	factory     *factory
	origin      origin

	// node is the member of the literal, and operand the step of its expression. A spread copies sourceKey of that.
	node      syntax.Node
	operand   *step
	sourceKey string
	step      *step // see getStep
}

// A spreadSite is a spread, whose first member has or would have the index memberIndex.
type spreadSite struct {
	node        syntax.Node
	operand     *step
	memberIndex int
}

type argumentSite struct {
	value  js.Value
	at     Location
	origin origin
	node   syntax.Node
}

func (a *allocationSite) findMember(key string) *memberSite {
	if i := a.findMemberIndex(key); i >= 0 {
		return &a.members[i]
	}
	return nil
}

// findMemberIndex returns -1 if there is no such member.
func (a *allocationSite) findMemberIndex(key string) int {
	const maxScanned = 24
	if a == nil {
		return -1
	}
	if len(a.members) <= maxScanned {
		for i := range slices.Backward(a.members) {
			if a.members[i].key == key {
				return i
			}
		}
		return -1
	}
	if a.index == nil {
		a.index = make(map[string]int, len(a.members))
		for i := range a.members {
			a.index[a.members[i].key] = i
		}
	}
	if i, found := a.index[key]; found {
		return i
	}
	return -1
}

func (t *trace) findAllocation(v js.Value) *allocationSite {
	for t.copies[v] != nil {
		v = t.copies[v]
	}
	return t.allocations[v]
}

func (t *trace) recordCopy(copied, from js.Value) {
	if t != nil && copied != from {
		t.copies[copied] = from
	}
}

// recordAllocation records that n has created v, and returns v.
func (t *trace) recordAllocation(n syntax.Node, v js.Value, sites *allocationSite) js.Value {
	if t != nil && !isUnknown(v) {
		sites.at = t.locateNode(n)
		t.allocations[v] = new(*sites)
	}
	return v
}

func (t *trace) locateNode(n syntax.Node) Location { return Location{t.module.Module, n.Start()} }

// newMemberSite describes the key that n, a property, has just defined.
func (t *trace) newMemberSite(n syntax.Node, key string) memberSite {
	value := n
	if n.Kind() == syntax.Property {
		value = n.First().Next()
	}
	top := t.getTop()
	return memberSite{key: key, at: t.locateNode(n), valueOffset: value.Start(), factory: t.factory, origin: top, node: n, operand: top.step}
}

// newSpreadSite describes the key that the spread n has just copied from sourceKey of source. It
// stays located where it was written, unless that is outside the factory that spreads it.
func (t *trace) newSpreadSite(n syntax.Node, key string, source js.Value, sourceKey string, v js.Value) memberSite {
	site := t.newMemberSite(n, key)
	site.origin, site.sourceKey = site.origin.selectMember(sourceKey, v), sourceKey
	if written := t.findAllocation(source).findMember(sourceKey); written != nil && (t.factory == nil || t.factory == written.factory) {
		site.at, site.valueOffset, site.factory = written.at, written.valueOffset, written.factory
	}
	return site
}

// addPropertySites describes the properties that member has just defined. spread is its operand's value, or nil.
func (t *trace) addPropertySites(a *allocationSite, member syntax.Node, spread js.Value, defined []js.Property) {
	if t == nil {
		return
	}
	t.beginMember(a, member, len(defined))
	for _, p := range defined {
		if spread == nil {
			a.members = append(a.members, t.newMemberSite(member, p.Key))
		} else {
			a.members = append(a.members, t.newSpreadSite(member, p.Key, spread, p.Key, p.Value))
		}
	}
}

// addElementSites is addPropertySites for the items from index start on.
func (t *trace) addElementSites(a *allocationSite, element syntax.Node, spread js.Value, items []js.Value, start int) {
	if t == nil || element.Kind() == syntax.Absent {
		return
	}
	t.beginMember(a, element, len(items)-start)
	for i := start; i < len(items); i++ {
		if spread == nil {
			a.members = append(a.members, t.newMemberSite(element, strconv.Itoa(i)))
		} else {
			a.members = append(a.members, t.newSpreadSite(element, strconv.Itoa(i), spread, strconv.Itoa(i-start), items[i]))
		}
	}
}

// beginMember records member if it is a spread, and makes room for its count sites and one for each later member.
func (t *trace) beginMember(a *allocationSite, member syntax.Node, count int) {
	if cap(a.members)-len(a.members) < count {
		a.members = slices.Grow(a.members, count+member.Next().CountSelfAndSiblings())
	}
	if operand := t.getTop().step; member.Kind() == syntax.Spread && operand != nil {
		a.spreads = append(a.spreads, spreadSite{member, operand, len(a.members)})
	}
}

// evaluateTracedArguments is evaluateArguments that also describes each of them, if there is a trace.
func (e *evaluator) evaluateTracedArguments(call syntax.Node, rule argumentRule) (args []js.Value, sites []argumentSite) {
	if e.trace == nil {
		return e.evaluateArguments(call, rule), nil
	}
	args = e.evaluateArguments(call, func(n syntax.Node) js.Value {
		v := rule(n)
		sites = append(sites, argumentSite{v, e.trace.locateNode(n), e.trace.getTop(), n})
		return v
	})
	return args, sites
}
