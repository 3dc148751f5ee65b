package generate

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/js"
)

// decodeExports reads the values of exports as reports write them. {"$js": "NaN"} and its like, and the
// string "$undefined", become what they stand for; a key such as "$$js" loses one `$`; and an object
// with just the keys of an envelope becomes one (F-Val-Envelope).
func decodeExports(exports *js.Object) (*js.Object, error) {
	if err := checkLimits(exports); err != nil {
		return nil, err
	}
	properties, err := decodeProperties(exports)
	if err != nil {
		slices.Reverse(err.Path)
		return nil, err
	}
	return js.NewObject(properties), nil
}

// decodeValue returns an error whose path is reversed.
func decodeValue(v js.Value) (js.Value, *Error) {
	switch v := v.(type) {
	case js.String:
		if v == "$undefined" {
			return js.Undefined, nil
		}
	case *js.Array:
		items := make([]js.Value, len(v.Items()))
		for i, item := range v.Items() {
			var err *Error
			if items[i], err = decodeValue(item); err != nil {
				return nil, &Error{append(err.Path, i), err.Err}
			}
		}
		return js.NewArray(items), nil
	case *js.Object:
		if name, ok := getProperty(v, "$js").(js.String); ok && len(v.Properties()) == 1 {
			return decodeMarker(string(name))
		}
		properties, err := decodeProperties(v)
		if err != nil {
			return nil, err
		}
		return asEnvelope(js.NewObject(properties)), nil
	}
	return v, nil
}

func decodeProperties(o *js.Object) ([]js.Property, *Error) {
	properties := slices.Clone(o.Properties())
	// No report has a key $js beside others, so these keys are as their author meant them.
	_, isLiteral := o.Get("$js")
	for i, p := range properties {
		var err *Error
		if properties[i].Value, err = decodeValue(p.Value); err != nil {
			return nil, &Error{append(err.Path, p.Key), err.Err}
		}
		if !isLiteral && strings.HasPrefix(p.Key, "$$") && strings.TrimLeft(p.Key, "$") == "js" {
			properties[i].Key = p.Key[1:]
		}
	}
	return properties, nil
}

func decodeMarker(name string) (js.Value, *Error) {
	switch name {
	case "undefined":
		return js.Undefined, nil
	case "NaN":
		return js.Number(math.NaN()), nil
	case "Infinity", "-Infinity", "-0":
		return js.ParseNumber(name), nil
	}
	return nil, &Error{Err: fmt.Errorf(`{"$js": %s} does not denote a value that has a source; a key of your own is written "$$js"`, quoteString(name))}
}

// An envelopeForm lists the keys that follow the first, in output order.
type envelopeForm struct {
	kind js.EnvelopeKind
	keys []string
}

func listEnvelopeForms() []envelopeForm {
	return []envelopeForm{
		{js.AttrRef, nil},
		{js.Symbol, nil},
		{js.Intrinsic, []string{"strings", "values"}},
		{js.Intrinsic, []string{"args"}},
		{js.Helper, []string{"args"}},
		{js.CompositeStep, []string{"args"}},
		{js.HostCall, []string{"args"}},
		{js.Resource, nil},
		{js.Resource, []string{"props"}},
		{js.Resource, []string{"args"}},
		{js.Resource, []string{"props", "attributes"}},
		{js.Resource, []string{"props", "args"}},
		{js.Resource, []string{"props", "attributes", "args"}},
	}
}

// asEnvelope returns o itself if it has no envelope's form. The order of its keys does not matter.
func asEnvelope(o *js.Object) js.Value {
	if !slices.ContainsFunc(o.Properties(), func(p js.Property) bool { return strings.HasPrefix(p.Key, "__") }) {
		return o
	}
	for _, form := range listEnvelopeForms() {
		subject := getProperty(o, string(form.kind))
		if subject == nil || len(o.Properties()) != 1+len(form.keys) || !isSubject(form.kind, subject) {
			continue
		}
		var rest []js.Property
		for _, key := range form.keys {
			if v := getProperty(o, key); v != nil && (v.Kind() == js.KindArray) == (key != "props" && key != "attributes") {
				rest = append(rest, js.Property{Key: key, Value: v})
			}
		}
		if len(rest) == len(form.keys) {
			return js.NewEnvelope(form.kind, subject, rest...)
		}
	}
	return o
}

func isSubject(kind js.EnvelopeKind, subject js.Value) bool {
	if kind != js.AttrRef {
		return subject.Kind() == js.KindString
	}
	reference, ok := subject.(*js.Object)
	if !ok || len(reference.Properties()) != 2 {
		return false
	}
	_, hasEntity := getProperty(reference, "entity").(js.String)
	_, hasAttribute := getProperty(reference, "attribute").(js.String)
	return hasEntity && hasAttribute
}
