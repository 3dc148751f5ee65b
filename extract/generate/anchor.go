package generate

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// An anchor is a YAML value that aliases can refer to. If one does, it is written once, as a const.
type anchor struct {
	name string
	// value is nil while the anchored node is being read.
	value           js.Value
	isDecoded       bool
	valueAnnotation *annotation
	hasAlias        bool
	// declaration is the const or the export that holds the value, once there is one.
	declaration *declaration
}

// getSharedValue returns the anchor's decoded value, or nil if it must be written out at each use.
// Envelopes are not shared, since two constructions are two entities.
func (g *generator) getSharedValue(a *anchor) js.Value {
	if !a.hasAlias || g.hostCallDepth > 0 { // F-Eval-Interior gives names another meaning
		return nil
	}
	if !a.isDecoded && !g.isPlain {
		a.value, _ = decodeValue(a.value) // an error is reported where the value is used
	}
	if a.isDecoded = true; a.value == nil || js.Summarize(a.value).Contents.Has(js.KindEnvelope) {
		return nil
	}
	return a.value
}

// declareAnchor returns the variable that holds the anchor's value, which must be shared.
func (g *generator) declareAnchor(a *anchor) string {
	if a.declaration == nil {
		a.declaration = &declaration{name: a.name, variable: g.newVariable(a.name), value: a.value, annotation: a.valueAnnotation}
	}
	g.writeDeclaration(a.declaration)
	return a.declaration.variable
}

// writeAnnotated writes v with its comments, and as a variable if it has an anchor that is shared.
func (g *generator) writeAnnotated(v js.Value, a *annotation, at position) (c *code) {
	switch {
	case a == nil || a.anchor == nil:
		outer := g.annotation
		g.annotation = a
		c = g.writeValue(v, at)
		g.annotation = outer
	case at != inArgument && isSameData(g.getSharedValue(a.anchor), v): // F-Val-Arity tells a literal from a name
		c = newToken(g.declareAnchor(a.anchor))
	default:
		c = g.writeAnnotated(v, a.anchor.valueAnnotation, at)
	}
	return c.withComments(a.takeComments())
}

// writeMergedMembers writes the properties of a mapping that has merge keys. A merged anchor
// becomes a spread where that gives the same values in the same order.
func (g *generator) writeMergedMembers(properties []js.Property) (members []*code) {
	mergedFrom, byFirstKey := g.annotation.mergedFrom, map[string]*anchor{}
	for _, a := range slices.Backward(g.annotation.merges) {
		if base, ok := g.getSharedValue(a).(*js.Object); ok && len(base.Properties()) > 0 {
			byFirstKey[base.Properties()[0].Key] = a
		}
	}
	for len(properties) > 0 {
		a := byFirstKey[properties[0].Key]
		if a == nil || !startsWithKeys(properties, a.value.(*js.Object).Properties()) {
			members, properties = append(members, g.writeMergedMember(properties[0], mergedFrom[properties[0].Key])), properties[1:]
			continue
		}
		members = append(members, newToken("..."+g.declareAnchor(a)).withComments(g.annotation.takeChild(a).takeComments()))
		for _, inherited := range a.value.(*js.Object).Properties() {
			if p := properties[0]; mergedFrom[p.Key] != a || !isSameData(p.Value, inherited.Value) {
				members = append(members, g.writeMergedMember(p, mergedFrom[p.Key]))
			}
			properties = properties[1:]
		}
	}
	return members
}

func startsWithKeys(properties, prefix []js.Property) bool {
	return len(properties) >= len(prefix) && slices.EqualFunc(properties[:len(prefix)], prefix, func(p, q js.Property) bool { return p.Key == q.Key })
}

// writeMergedMember writes `key: base.key` for a property that comes from an anchor, which may be nil.
func (g *generator) writeMergedMember(p js.Property, from *anchor) *code {
	if from != nil && !engine.Inherits(js.KindObject, p.Key) {
		if base, ok := g.getSharedValue(from).(*js.Object); ok && isSameData(getProperty(base, p.Key), p.Value) {
			return newToken(formatKey(p.Key) + ": " + formatMemberAccess(g.declareAnchor(from), p.Key))
		}
	}
	return g.writeMember(p)
}
