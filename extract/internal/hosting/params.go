package hosting

import (
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/js"
)

// DeclareParams takes the declarations from a config that [host.Standalone] found.
func (h *Host) DeclareParams(config *ProjectConfig) (err error) {
	for _, member := range config.Value.(*js.Object).Properties() {
		if member.Key != "params" && member.Key != "$schema" {
			return fmt.Errorf("unknown key %q; expected `params`", member.Key)
		}
	}
	h.params, err = readDeclarations("params", config)
	return err
}

// DeclaresParams reports whether the project's config declares build parameters, and so rejects any other.
func (h *Host) DeclaresParams() bool { return h != nil && h.params != nil }

// declarations are the build parameters that a project's config declares.
type declarations struct {
	key             string
	config          *ProjectConfig
	hasUnknownNames bool
	params          []parameter
}

type parameter struct {
	name string
	// kind is KindString, KindNumber, KindBool, or KindUnknown if the declaration does not fold.
	kind         js.Kind
	defaultValue js.Value // undefined if there is no default
	choices      *js.Array
	env          string
	isOptional   bool
}

func readDeclarations(key string, config *ProjectConfig) (*declarations, error) {
	value := config.Get(key)
	if js.IsNullish(value) {
		return nil, nil
	}
	d := &declarations{key: key, config: config, hasUnknownNames: isUnknown(value)}
	if d.hasUnknownNames {
		return d, nil
	}
	table, ok := value.(*js.Object)
	if !ok {
		return nil, fmt.Errorf("`%s` must be an object, not %s", key, jsonc.Describe(value))
	}
	for _, property := range table.Properties() {
		p, err := readParameter(property.Key, property.Value)
		if err != nil {
			return nil, fmt.Errorf("the parameter %q in `%s` %w", property.Key, key, err)
		}
		d.params = append(d.params, p)
	}
	return d, nil
}

func readParameter(name string, value js.Value) (parameter, error) {
	p := parameter{name: name, kind: js.KindUnknown}
	fields, ok := value.(*js.Object)
	if !ok {
		if isUnknown(value) {
			return p, nil
		}
		return p, fmt.Errorf("must be an object, not %s", jsonc.Describe(value))
	}
	field := func(key string) js.Value {
		value, _ := fields.Get(key)
		return value
	}
	for _, key := range [...]string{"type", "env", "required"} {
		if isUnknown(field(key)) {
			return p, nil
		}
	}
	for _, kind := range [...]js.Kind{js.KindString, js.KindNumber, js.KindBool} {
		if field("type") == js.String(kind.String()) {
			p.kind = kind
		}
	}
	if p.kind == js.KindUnknown {
		return p, fmt.Errorf(`must have the type "string", "number" or "boolean", not %s`, jsonc.Describe(field("type")))
	}
	env, _ := field("env").(js.String)
	p.defaultValue, p.env, p.isOptional = field("default"), string(env), field("required") == js.Bool(false)
	if choices, ok := field("enum").(*js.Array); ok && !slices.ContainsFunc(choices.Items(), isUnknown) {
		p.choices = choices
	}
	return p, nil
}

// BoundParams are the build parameters of one build.
type BoundParams struct {
	// Values is the value of `params`. It is nil if not even the names are known.
	Values *js.Object
	// Supplied has those that the user gave, as they were given.
	Supplied *js.Object
	// Missing are the parameters that have no known value. No fold and no run may read one. If Values
	// is nil, it has one entry, without a name.
	Missing []MissingParam
}

// A MissingParam says why a parameter has no value, and how to give it one.
type MissingParam struct{ Name, Message, Hint string }

// BindParams returns the value of `params`. Each declared parameter comes from the first of given,
// fromFile, its environment variable and its default that has it. fromFile may be nil, and env holds
// the granted variables. If the project declares no parameters, all that are supplied are taken as they are.
func (h *Host) BindParams(given map[string]string, fromFile *js.Object, env map[string]*string, ignoresUndeclared bool) (BoundParams, error) {
	var properties []js.Property
	if fromFile != nil {
		properties = slices.Clone(fromFile.Properties())
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		properties = append(properties, js.Property{Key: name, Value: js.String(given[name])})
	}
	if ignoresUndeclared && h.DeclaresParams() {
		properties = slices.DeleteFunc(properties, func(p js.Property) bool { return !h.DeclaresParam(p.Key) })
	}
	supplied := js.NewObject(properties)
	switch {
	case h == nil || h.params == nil:
		return BoundParams{Values: supplied, Supplied: supplied}, nil
	case h.params.hasUnknownNames:
		return BoundParams{Supplied: supplied, Missing: []MissingParam{h.params.newUnreadableParam("", "the config's `"+h.params.key+"`")}}, nil
	}
	return h.params.bindValues(supplied, env)
}

func (d *declarations) newUnreadableParam(name, subject string) MissingParam {
	return MissingParam{name, subject + " cannot be read: " + d.config.Cause, "Write the declarations as literals, in a config that no code changes"}
}

func (d *declarations) bindValues(supplied *js.Object, env map[string]*string) (params BoundParams, err error) {
	names := make([]string, len(d.params))
	for i, p := range d.params {
		names[i] = p.name
	}
	for _, property := range supplied.Properties() {
		if !slices.Contains(names, property.Key) {
			return params, fmt.Errorf("`%s` declares no parameter %q; %s", d.key, property.Key, jsonc.SuggestKey(property.Key, names))
		}
	}
	var bound []js.Property
	for _, p := range d.params {
		raw, origin, missing := d.chooseValue(p, supplied, env)
		if missing.Message != "" {
			params.Missing = append(params.Missing, missing)
		} else if raw != js.Undefined {
			value, err := p.convertValue(raw)
			if err != nil {
				return params, fmt.Errorf("the parameter %q must be %w, not %s%s", p.name, err, jsonc.Describe(raw), origin)
			}
			bound = append(bound, js.Property{Key: p.name, Value: value})
		}
	}
	params.Values, params.Supplied = js.NewObject(bound), supplied
	return params, nil
}

// chooseValue returns the value of p and, for a message, where it is from if the user has not just given it.
func (d *declarations) chooseValue(p parameter, supplied *js.Object, env map[string]*string) (value js.Value, origin string, missing MissingParam) {
	subject, hint := "the build parameter `"+p.name+"`", "Pass it with --param "+p.name+"=…"
	value, isSupplied := supplied.Get(p.name)
	text, isGranted := env[p.env]
	_, isSet := os.LookupEnv(p.env)
	switch {
	case p.kind == js.KindUnknown:
		missing = d.newUnreadableParam(p.name, "the declaration of "+subject)
	case isSupplied:
	case p.env != "" && d.config.MaySetVariable != nil && d.config.MaySetVariable(p.env):
		missing = MissingParam{p.name, fmt.Sprintf("%s comes from the variable %s, which %s may set", subject, p.env, d.config.Name), hint}
	case text != nil:
		value, origin = js.String(*text), " (from the variable "+p.env+")"
	case isSet && !isGranted: // a config must not be able to copy any secret into an output
		missing = MissingParam{p.name, fmt.Sprintf("%s comes from the variable %s, which is set but not granted", subject, p.env), hint + ", or grant it with --env " + p.env}
	case isUnknown(p.defaultValue):
		missing = d.newUnreadableParam(p.name, "the default of "+subject)
	case p.defaultValue == js.Undefined && !p.isOptional:
		missing = MissingParam{p.name, subject + " is required and has no value", hint}
	default:
		value, origin = p.defaultValue, " (its `default` in the config)"
	}
	return value, origin, missing
}

// convertValue gives a value the declared type. Its error says what the value has to be.
func (p parameter) convertValue(raw js.Value) (value js.Value, err error) {
	switch isScalar := js.IsPrimitive(raw) && !js.IsNullish(raw); {
	case isScalar && p.kind == js.KindString:
		value, _ = js.ToString(raw)
	case isScalar && p.kind == js.KindNumber:
		// JavaScript makes 0 of a blank, which is what a shell gives for a variable that is not set.
		text, _ := js.ToString(raw)
		if number := js.ParseNumber(string(text)); !math.IsNaN(float64(number)) && strings.TrimSpace(string(text)) != "" {
			value = number
		}
	case raw == js.Bool(true) || raw == js.String("true"):
		value = js.Bool(true)
	case raw == js.Bool(false) || raw == js.String("false"):
		value = js.Bool(false)
	}
	if value == nil {
		return nil, fmt.Errorf("a %s", p.kind)
	}
	if p.choices != nil && !slices.Contains(p.choices.Items(), value) {
		var choices []string
		for _, choice := range p.choices.Items() {
			choices = append(choices, jsonc.Describe(choice))
		}
		return nil, fmt.Errorf("one of %s", strings.Join(choices, ", "))
	}
	return value, nil
}

// DeclaresParam reports whether the project's config declares the parameter name.
func (h *Host) DeclaresParam(name string) bool {
	return h != nil && h.params != nil && slices.ContainsFunc(h.params.params, func(p parameter) bool { return p.name == name })
}

// ListParamDomains returns the declared parameters that are booleans or have an `enum`, in the config's order, each with an
// array of its values. An optional one that is unset in bound has the value undefined too.
func (h *Host) ListParamDomains(bound BoundParams) (domains []js.Property) {
	if h == nil || h.params == nil {
		return nil
	}
	for _, p := range h.params.params {
		candidates := []js.Value{js.Bool(false), js.Bool(true)}
		if p.choices != nil {
			candidates = p.choices.Items()
		} else if p.kind != js.KindBool {
			continue
		}
		var values []js.Value
		for _, value := range candidates {
			if value.Kind() == p.kind && !slices.Contains(values, value) {
				values = append(values, value)
			}
		}
		if len(values) == 0 {
			continue
		}
		isMissing := slices.ContainsFunc(bound.Missing, func(missing MissingParam) bool { return missing.Name == p.name })
		if _, isBound := bound.Values.Get(p.name); !isBound && !isMissing {
			values = append(values, js.Undefined)
		}
		domains = append(domains, js.Property{Key: p.name, Value: js.NewArray(values)})
	}
	return domains
}
