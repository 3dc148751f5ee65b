package host

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/js"
)

// An envelopeMapping says what each envelope becomes in an artifact of the profile data-host
// (F-Host-Interface). It has a template by kind, and by name or else "*".
type envelopeMapping map[js.EnvelopeKind]map[string]js.Value

// envelopeFields lists what the template of each kind may refer to.
var envelopeFields = map[js.EnvelopeKind][]string{
	js.Resource:  {"name", "props", "attributes", "args"},
	js.Intrinsic: {"name", "args", "strings", "values", "parts"},
	js.Symbol:    {"name"},
	js.AttrRef:   {"entity", "attribute"},
}

// placeholderPattern matches `${field.path}`, and the escape `$${`.
var placeholderPattern = regexp.MustCompile(`\$\$\{|\$\{([^}]*)\}`)

const spreadKey = "..."

func (r *reader) readEnvelopeMapping(node *jsonc.Node) func(*js.Envelope) (js.Value, error) {
	if r.checkKeys(node, "`envelopes`", string(js.Resource), string(js.Intrinsic), string(js.Symbol), string(js.AttrRef)) == nil {
		return nil
	}
	mapping := envelopeMapping{}
	for _, templates := range node.Members() {
		kind := js.EnvelopeKind(templates.Key.Text())
		mapping[kind] = map[string]js.Value{}
		for _, template := range r.readMembers(templates, describeKey(templates)) {
			r.checkTemplate(template, envelopeFields[kind])
			mapping[kind][template.Key.Text()] = template.Value()
		}
	}
	return mapping.apply
}

func (r *reader) checkTemplate(template *jsonc.Node, fields []string) {
	for _, match := range placeholderPattern.FindAllStringSubmatch(template.Text(), -1) {
		if field, _, _ := strings.Cut(match[1], "."); match[0] != "$${" && !slices.Contains(fields, field) {
			r.fail(template, "this envelope has no field %q; %s", field, jsonc.SuggestKey(field, fields))
		}
	}
	for _, member := range template.Members() {
		r.checkTemplate(member.Key, fields)
	}
	for _, child := range slices.Concat(template.Items(), template.Members()) {
		r.checkTemplate(child, fields)
	}
}

// apply returns the output for an envelope, which may hold the envelopes that were inside it.
func (m envelopeMapping) apply(envelope *js.Envelope) (js.Value, error) {
	kind, name, fields := envelope.Denotes(), envelope.Name(), envelope.Form().Properties()
	if kind == js.AttrRef {
		fields = fields[0].Value.(*js.Object).Properties()
		attribute, _ := fields[1].Value.(js.String)
		name = string(attribute)
	} else {
		fields = append(slices.Clone(fields), js.Property{Key: "name", Value: js.String(name)}, js.Property{Key: "parts", Value: interleaveParts(envelope.Form())})
	}
	for _, key := range [...]string{name, "*"} {
		if template, found := m[kind][key]; found {
			return expandTemplate(template, js.NewObject(fields))
		}
	}
	return nil, fmt.Errorf("the host's `envelopes` has no template for the %s %q", kind, name)
}

// interleaveParts returns the strings and values of a tagged template in source order, without empty strings.
func interleaveParts(form *js.Object) js.Value {
	texts, isTag := findField(form, "strings").(*js.Array)
	if !isTag {
		return js.Undefined
	}
	values := findField(form, "values").(*js.Array).Items()
	var parts []js.Value
	for i, text := range texts.Items() {
		if text != js.String("") {
			parts = append(parts, text)
		}
		if i < len(values) {
			parts = append(parts, values[i])
		}
	}
	return js.NewArray(parts)
}

// findField follows a dotted path of keys and indexes. It returns undefined where there is none.
func findField(value js.Value, path string) js.Value {
	for key := range strings.SplitSeq(path, ".") {
		switch container := value.(type) {
		case *js.Object:
			value, _ = container.Get(key)
		case *js.Array:
			index, isIndex := js.ArrayIndex(key)
			if !isIndex || int(index) >= len(container.Items()) {
				return js.Undefined
			}
			value = container.Items()[index]
		default:
			return js.Undefined
		}
	}
	return value
}

func expandTemplate(template js.Value, fields *js.Object) (_ js.Value, err error) {
	switch template := template.(type) {
	case js.String:
		if match := placeholderPattern.FindStringSubmatch(string(template)); match != nil && match[0] == string(template) && match[1] != "" {
			return findField(fields, match[1]), nil
		}
		text, err := expandText(string(template), fields)
		return js.String(text), err
	case *js.Array:
		items := make([]js.Value, len(template.Items()))
		for i, item := range template.Items() {
			if items[i], err = expandTemplate(item, fields); err != nil {
				return nil, err
			}
		}
		return js.NewArray(items), nil
	case *js.Object:
		return expandObject(template, fields)
	}
	return template, nil
}

func expandObject(template, fields *js.Object) (js.Value, error) {
	var properties []js.Property
	for _, member := range template.Properties() {
		key, err := expandText(member.Key, fields)
		if err != nil {
			return nil, err
		}
		value, err := expandTemplate(member.Value, fields)
		switch object, isObject := value.(*js.Object); {
		case err != nil:
			return nil, err
		case member.Key != spreadKey:
			properties = append(properties, js.Property{Key: key, Value: value})
		case isObject:
			properties = append(properties, object.Properties()...)
		case value != js.Undefined:
			return nil, fmt.Errorf("the host's template spreads %s, which is %s", jsonc.Describe(member.Value), jsonc.Describe(value))
		}
	}
	return js.NewObject(properties), nil
}

func expandText(template string, fields *js.Object) (text string, err error) {
	text = placeholderPattern.ReplaceAllStringFunc(template, func(match string) string {
		if match == "$${" {
			return "${"
		}
		value := findField(fields, match[len("${"):len(match)-1])
		if !js.IsPrimitive(value) || js.IsNullish(value) {
			err = fmt.Errorf("the host's template puts %s in a string, and it is %s", match, jsonc.Describe(value))
			return ""
		}
		text, _ := js.ToString(value) // a primitive always converts
		return string(text)
	})
	return text, err
}
