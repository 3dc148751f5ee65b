package fold

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A Site is where a value was written: the literal or call that made an object, or the property,
// element or declaration of a primitive.
type Site struct {
	Location
	// container is the step of that literal or call, or nil.
	container *step
}

// A Locator finds the sites of values, which may come from running the files. Without Options.Trace
// it follows literals, consts and imports, but not calls.
type Locator struct {
	trace      *trace
	containers map[*step]*step
	// visiting holds the containers that are being searched, since unevaluated spreads may form a cycle.
	visiting map[*step]bool
}

// NewLocator returns a Locator for the modules of b.
func (b *Build) NewLocator() *Locator {
	t := b.trace
	if t == nil {
		t = newTrace(b.evaluator.state)
	}
	return &Locator{t, map[*step]*step{}, map[*step]bool{}}
}

// LocateExport returns the site of v, the export name of m.
func (l *Locator) LocateExport(m *source.Module, name string, v js.Value) Site {
	const maxAliases = 64
	exported, at := l.trace.findExportStep(m, name), Location{Module: m}
	for s, count := exported, 0; s != nil && count < maxAliases; s, count = l.trace.expandStep(s.source), count+1 {
		if s.kind == exportStep || s.kind == constStep {
			at = Location{s.module, s.node.Start()}
		} else if s.kind != importStep {
			break
		}
	}
	return l.newSite(at, exported, v)
}

// LocateMember returns the site of v, the member key of the value at whole. If that is not known, it is whole.
func (l *Locator) LocateMember(whole Site, key string, v js.Value) Site {
	at, member := l.findMember(whole.container, key)
	if at.Module == nil {
		at = whole.Location
	}
	return l.newSite(at, member, v)
}

func (l *Locator) newSite(at Location, s *step, v js.Value) Site {
	if js.IsPrimitive(v) {
		return Site{Location: at}
	}
	if allocation := l.trace.findAllocation(v); allocation != nil && allocation.step != nil {
		s = allocation.step
	}
	if s = l.findContainer(s); s != nil && s.node.Kind() != syntax.Absent {
		at = Location{s.module, s.node.Start()}
	}
	return Site{at, s}
}

// findContainer follows s to the literal or call that made its value, or returns nil.
func (l *Locator) findContainer(s *step) *step {
	s = l.trace.expandStep(s)
	switch {
	case s == nil:
		return nil
	case s.source == nil && (s.allocation != nil || s.node.Kind() == syntax.Call || s.node.Kind() == syntax.New):
		return s
	}
	container, known := l.containers[s]
	if !known {
		l.containers[s] = nil // ends a cycle
		if container = l.findContainer(s.source); s.key != nil {
			_, member := l.findMember(container, *s.key)
			container = l.findContainer(member)
		}
		l.containers[s] = container
	}
	return container
}

// findMember returns where container has key, and the step of that member. The location is zero if it is not known.
func (l *Locator) findMember(container *step, key string) (Location, *step) {
	if container == nil || l.visiting[container] {
		return Location{}, nil
	}
	if container.kind != objectStep && container.kind != arrayStep {
		// A constructor or a function most often passes on the object that it is given, under any key.
		props := l.findObjectArgument(container)
		if at, member := l.findMemberInside(container, props, key); at.Module != nil {
			return at, member
		} else if key == "props" && container.node.Kind() == syntax.New && props != nil {
			return Location{}, props
		}
		return Location{}, container
	}
	a := container.allocation
	index := a.findMemberIndex(key)
	for _, spread := range slices.Backward(a.spreads) {
		if container.kind == objectStep && spread.operand.value == nil && spread.memberIndex > index {
			if at, member := l.findMemberInside(container, l.findContainer(spread.operand), key); at.Module != nil {
				return at, member
			}
		}
	}
	if index < 0 {
		return Location{}, nil
	}
	return a.members[index].at, a.members[index].getStep(container)
}

func (l *Locator) findMemberInside(outer, inner *step, key string) (Location, *step) {
	l.visiting[outer] = true
	defer delete(l.visiting, outer)
	return l.findMember(inner, key)
}

// findObjectArgument returns the first argument of call that is an object literal, or nil.
func (l *Locator) findObjectArgument(call *step) *step {
	arguments := call.inputs
	switch call.kind {
	case constructionStep:
		arguments = nil
		for _, argument := range call.allocation.arguments {
			arguments = append(arguments, argument.origin.step)
		}
	case RunStep:
		arguments = nil
		for argument := range call.node.First().Next().SelfAndSiblings() {
			arguments = append(arguments, l.trace.getUnevaluatedStep(call.module, argument))
		}
	}
	for _, argument := range arguments {
		if container := l.findContainer(argument); container != nil && container.kind == objectStep {
			return container
		}
	}
	return nil
}
