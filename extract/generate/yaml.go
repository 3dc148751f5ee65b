package generate

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/js"
)

// ParseYAML reads a stream of documents by YAML 1.2's core schema, so `no` and a date are strings.
// It applies merge keys, expands CloudFormation's short tags and skips empty documents. An error
// starts with name.
func ParseYAML(name, text string) (*Document, error) {
	text = strings.TrimSuffix(text, "\n") + "\n" // a final block scalar must not depend on how the editor ends the file
	r := yamlReader{name: name, anchors: map[*yaml.Node]*anchor{}}
	var (
		values  []js.Value
		stream  *annotation
		pending []string // the comments of empty documents
	)
	for decoder := yaml.NewDecoder(strings.NewReader(text)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, r.locateSyntaxError(err)
		}
		root := document.Content[0]
		v, a, err := r.readNode(root)
		if err != nil {
			return nil, err
		}
		a = a.withComments(getComments(&document)).withComments(comments{above: pending})
		if pending = nil; v == js.Null && root.Value == "" && root.Style == 0 {
			c := a.takeComments()
			pending = slices.Concat(c.above, c.inline, c.below)
			continue
		}
		stream, values = stream.withChild(len(values), a), append(values, v)
	}
	switch len(values) {
	case 0:
		return nil, fmt.Errorf("%s: %w", name, jsonc.ErrEmpty)
	case 1:
		return &Document{Value: values[0], root: stream.getChild(0).withComments(comments{below: pending})}, nil
	}
	return &Document{Value: js.NewArray(values), root: stream.withComments(comments{below: pending}), isStream: true}, nil
}

type yamlReader struct {
	name string
	// Aliases share the values of these anchors, so none is expanded here.
	anchors     map[*yaml.Node]*anchor
	mergedCount int
}

func (r *yamlReader) errorAt(n *yaml.Node, format string, args ...any) error {
	return fmt.Errorf("%s:%d:%d: %s", r.name, n.Line, n.Column, fmt.Sprintf(format, args...))
}

func (r *yamlReader) locateSyntaxError(err error) error {
	failure, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return fmt.Errorf("%s: not valid YAML: %w", r.name, err)
	}
	at := &yaml.Node{Line: failure.Mark.Line, Column: failure.Mark.Column}
	switch {
	case failure.Message == "found incompatible YAML document":
		return r.errorAt(at, "this %%YAML directive is not supported; remove it, and the file is read as YAML 1.2")
	case at.Line == 0:
		return fmt.Errorf("%s: not valid YAML: %s at byte %d", r.name, failure.Message, failure.Mark.Index)
	case failure.ContextMsg != "":
		return r.errorAt(at, "not valid YAML: %s %s that starts on line %d", failure.Message, failure.ContextMsg, failure.ContextMark.Line)
	}
	return r.errorAt(at, "not valid YAML: %s", failure.Message)
}

func getComments(n *yaml.Node) comments {
	return comments{splitComment(n.HeadComment), splitComment(n.LineComment), splitComment(n.FootComment)}
}

func splitComment(comment string) (lines []string) {
	for line := range strings.Lines(comment) {
		if text, isComment := strings.CutPrefix(strings.TrimSpace(line), "#"); isComment {
			lines = append(lines, text)
		}
	}
	return lines
}

func (r *yamlReader) readNode(n *yaml.Node) (v js.Value, a *annotation, err error) {
	switch {
	case n.Kind == yaml.AliasNode:
		if r.anchors[n.Alias] == nil { // its anchor is on a key
			if _, _, err := r.readNode(n.Alias); err != nil {
				return nil, nil, err
			}
		}
		target := r.anchors[n.Alias]
		if target.value == nil {
			return nil, nil, r.errorAt(n, "the alias *%s is inside the value that it refers to", n.Value)
		}
		v, a, target.hasAlias = target.value, &annotation{anchor: target, isAlias: true}, true
	case n.Anchor != "":
		target := &anchor{name: n.Anchor}
		r.anchors[n] = target
		target.value, target.valueAnnotation, err = r.readTagged(n)
		v, a = target.value, &annotation{anchor: target}
	default:
		v, a, err = r.readTagged(n)
	}
	return v, a.withComments(getComments(n)), err
}

func (r *yamlReader) readTagged(n *yaml.Node) (js.Value, *annotation, error) {
	tag := n.Tag
	key, isIntrinsic := getCloudFormationKey(tag)
	var (
		v   js.Value
		a   *annotation
		err error
	)
	switch isAnyKind := isIntrinsic || tag == "!"; {
	case n.Kind == yaml.MappingNode && (isAnyKind || tag == "!!map"):
		v, a, err = r.readMapping(n)
	case n.Kind == yaml.SequenceNode && (isAnyKind || tag == "!!seq"):
		v, a, err = r.readSequence(n)
	case n.Kind == yaml.ScalarNode && isIntrinsic:
		v = parseCloudFormationArgument(key, n.Value)
	case n.Kind == yaml.ScalarNode:
		if v, err = resolveScalar(n.Value, tag, n.Style == 0); err != nil {
			err = r.errorAt(n, "%v", err)
		}
	default:
		err = r.errorAt(n, "%v", newUnknownTagError(tag))
	}
	if err != nil || !isIntrinsic {
		return v, a, err
	}
	return js.NewObject([]js.Property{{Key: key, Value: v}}), (*annotation)(nil).withChild(key, a), nil
}

func (r *yamlReader) readSequence(n *yaml.Node) (_ js.Value, a *annotation, _ error) {
	items := make([]js.Value, len(n.Content))
	for i, item := range n.Content {
		v, inner, err := r.readNode(item)
		if err != nil {
			return nil, nil, err
		}
		items[i], a = v, a.withChild(i, inner)
	}
	return js.NewArray(items), a, nil
}

// maxMergedCount bounds the properties that merge keys copy.
const maxMergedCount = 4_000_000

// A mappingBuilder collects a mapping's properties. A key of the mapping's own wins over a merged
// one, and an earlier merged one over a later.
type mappingBuilder struct {
	properties []js.Property
	isOwn      map[string]bool
	annotation *annotation
}

// readMapping takes a key as it is written, so `1.0` and `null` are those strings.
func (r *yamlReader) readMapping(n *yaml.Node) (js.Value, *annotation, error) {
	m := mappingBuilder{isOwn: make(map[string]bool, len(n.Content)/2)}
	for pair := range slices.Chunk(n.Content, 2) {
		v, inner, err := r.readNode(pair[1])
		if err != nil {
			return nil, nil, err
		}
		key, around := cmp.Or(pair[0].Alias, pair[0]), getComments(pair[0])
		if !js.IsPrimitive(v) { // the key's line is the first of the value, not its last
			around.above, around.inline = append(around.above, around.inline...), nil
		}
		switch inner = inner.withComments(around); {
		case key.Kind != yaml.ScalarNode:
			err = r.errorAt(key, "a key must be a scalar")
		case key.Tag == "!!merge":
			err = r.applyMergeKey(&m, key, v, inner)
		case key.Tag != "!" && !strings.HasPrefix(key.Tag, "!!"):
			err = r.errorAt(key, "a key cannot have the tag %s", key.Tag)
		case m.isOwn[key.Value]:
			err = r.errorAt(pair[0], "the key %s is given twice", quoteString(key.Value))
		default:
			m.isOwn[key.Value], m.properties = true, append(m.properties, js.Property{Key: key.Value, Value: v})
			if m.annotation = m.annotation.withChild(key.Value, inner); m.annotation != nil {
				delete(m.annotation.mergedFrom, key.Value)
			}
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return js.NewObject(m.properties), m.annotation, nil
}

// applyMergeKey adds the properties of v, which is the value of a merge key and has the annotation a.
func (r *yamlReader) applyMergeKey(m *mappingBuilder, key *yaml.Node, v js.Value, a *annotation) error {
	array, isArray := v.(*js.Array)
	if !isArray {
		return r.mergeObject(m, key, v, a)
	}
	for i, item := range array.Items() {
		inner := a.takeChild(i)
		if i == len(array.Items())-1 {
			inner = inner.withComments(a.takeComments())
		}
		if err := r.mergeObject(m, key, item, inner); err != nil {
			return err
		}
	}
	return nil
}

func (r *yamlReader) mergeObject(m *mappingBuilder, key *yaml.Node, v js.Value, a *annotation) error {
	object, isObject := v.(*js.Object)
	if !isObject {
		return r.errorAt(key, "only mappings can be merged")
	}
	if r.mergedCount += 1 + len(object.Properties()); r.mergedCount > maxMergedCount {
		return r.errorAt(key, "merge keys copy more than %d values", maxMergedCount)
	}
	var from *anchor
	if a != nil && a.anchor != nil {
		from = a.anchor // also the step under which writeMergedMembers finds the comments
		m.annotation = m.annotation.withChild(from, a.withComments(m.annotation.getChild(from).takeComments()))
		if m.annotation.merges = append(m.annotation.merges, from); m.annotation.mergedFrom == nil {
			m.annotation.mergedFrom = map[string]*anchor{}
		}
	} else {
		m.annotation = m.annotation.withComments(a.takeComments())
	}
	for _, p := range object.Properties() {
		if _, isPresent := m.isOwn[p.Key]; !isPresent {
			if m.isOwn[p.Key], m.properties = false, append(m.properties, p); from != nil {
				m.annotation.mergedFrom[p.Key] = from
			}
		}
	}
	return nil
}
