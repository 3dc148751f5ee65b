package fold

import (
	"strconv"

	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
)

// A jsonValue is a value in an imported JSON file. Its members are indexed when one is first selected.
type jsonValue struct {
	*jsonc.Node
	members map[string]*jsonValue
	// nodeIndex is that of its LineageNode, or NoNode.
	nodeIndex int
}

func (v *jsonValue) findMember(key string) *jsonValue {
	if v.members == nil {
		v.members = map[string]*jsonValue{}
		for i, item := range v.Items() {
			v.members[strconv.Itoa(i)] = &jsonValue{Node: item, nodeIndex: NoNode}
		}
		for _, member := range v.Members() {
			v.members[member.Key.Text()] = &jsonValue{Node: member, nodeIndex: NoNode}
		}
	}
	return v.members[key]
}

// addJSONLiteral returns the node of the innermost value that selected leads to, in the export s of a JSON module.
func (l *Lineage) addJSONLiteral(s *step, selected *selector) int {
	if l.jsonRoots[s.module] == nil {
		root, _ := jsonc.Parse(s.module.Path, []byte(s.module.Text)) // the module has no LoadError
		l.jsonRoots[s.module] = &jsonValue{Node: root, nodeIndex: NoNode}
	}
	v := l.jsonRoots[s.module]
	switch {
	case v.Node == nil || selected.aspect >= Keys:
		return NoNode
	case s.name == "*" && selected.key == "default" && v.findMember("default") == nil:
		selected = selected.rest
	case s.name != "*" && s.name != "default":
		selected = l.prependKey(s.name, selected)
	}
	for ; selected.rest != nil && v.findMember(selected.key) != nil; selected = selected.rest {
		v = v.findMember(selected.key)
	}
	if v.nodeIndex == NoNode {
		v.nodeIndex = len(l.Nodes)
		l.Nodes = append(l.Nodes, LineageNode{Kind: LiteralStep, step: &step{kind: LiteralStep, module: s.module, value: v.Scalar}, jsonSpan: NewSpan(v.Span())})
	}
	return v.nodeIndex
}
