package hosting

import (
	"fmt"
	"testing"

	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/js"
)

func formatParams(params BoundParams, err error) (text string) {
	values, unset := params.Values, []string{}
	for _, missing := range params.Missing {
		unset = append(unset, missing.Name)
	}
	switch {
	case err != nil:
		return err.Error()
	case values == nil:
		return "unknown"
	}
	for _, p := range values.Properties() {
		text += p.Key + "=" + jsonc.Describe(p.Value) + " "
	}
	return text + fmt.Sprint(unset)
}

func TestBindParams(t *testing.T) {
	const stage = `{"stage": {"type": "string", "env": "STAGE", "default": "dev", "enum": ["dev", "qa", "prod", "env"]}}`
	const typed = `{"n": {"type": "number"}, "b": {"type": "boolean", "required": false}, "s": {"type": "string", "default": 1}}`
	type given = map[string]string
	for _, c := range []struct {
		declared string
		given    given
		file     string
		env      bool
		expected string
	}{
		{stage, given{"stage": "prod"}, `{"stage": "qa"}`, true, `stage="prod" []`},
		{stage, nil, `{"stage": "qa"}`, true, `stage="qa" []`},
		{stage, nil, `{}`, true, `stage="env" []`},
		{stage, nil, `{}`, false, `stage="dev" []`},
		{stage, given{"stage": "x"}, `{}`, false, `the parameter "stage" must be one of "dev", "qa", "prod", "env", not "x"`},
		{stage, given{"stge": "qa"}, `{}`, false, "`params` declares no parameter \"stge\"; did you mean \"stage\"?"},
		{typed, nil, `{}`, true, `s="1" [n]`},
		{typed, given{"b": "false", "n": "0x10"}, `{"s": true}`, false, `n=16 b=false s="true" []`},
		{typed, given{"n": "many"}, `{}`, false, `the parameter "n" must be a number, not "many"`},
		{typed, given{"n": ""}, `{}`, false, `the parameter "n" must be a number, not ""`},
		{typed, nil, `{"n": true}`, false, `the parameter "n" must be a number, not true`},
		{`{"n": {"type": "number", "default": "x"}}`, nil, `{}`, false, "the parameter \"n\" must be a number, not \"x\" (its `default` in the config)"},
		{typed, given{"b": "yes"}, `{}`, false, `the parameter "b" must be a boolean, not "yes"`},
		{typed, nil, `{"s": null}`, false, `the parameter "s" must be a string, not null`},
		{`null`, given{"b": "1", "a": "2"}, `{"n": 3, "a": 4}`, false, `n=3 a="2" b="1" []`},
		{`"?"`, given{"a": "1"}, `{}`, false, `unknown`},
		{`{"a": "?", "b": {"type": "?"}, "c": {"type": "string", "default": "?"}, "d": {"type": "number", "default": "?"}}`, given{"a": "1", "d": "1"}, `{}`, false, `d=1 [a b c]`},
		{`{"a": {"type": "text"}}`, nil, `{}`, false, "the parameter \"a\" in `params` must have the type \"string\", \"number\" or \"boolean\", not \"text\""},
		{`{"a": 1}`, nil, `{}`, false, "the parameter \"a\" in `params` must be an object, not 1"},
		{`[]`, nil, `{}`, false, "`params` must be an object, not a value of the kind array"},
	} {
		env := map[string]*string{"STAGE": nil}
		if c.env {
			env["STAGE"] = new("env")
		}
		h, err := activateAcme(t, `{"params": `+c.declared+`}`, nil)
		got := fmt.Sprint(err)
		if err == nil {
			got = formatParams(h.BindParams(c.given, parseValue(t, c.file).(*js.Object), env, false))
		}
		assertEqual(t, fmt.Sprint(c), got, c.expected)
	}
	assertEqual(t, "no host", formatParams((*Host)(nil).BindParams(given{"a": "1"}, nil, nil, false)), `a="1" []`)
}
