package queries_test

import (
	"context"
	"fmt"
	"path"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/rules"
	"github.com/tsad-dl/tsad-dl/solver"
)

// sources are the files of a project, by their paths from its directory.
type sources map[string]string

func (files sources) extract(t *testing.T, options extract.Options) *extract.Project {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[path.Join("project", name)] = &fstest.MapFile{Data: []byte(text)}
	}
	project, err := extract.Extract(t.Context(), fsys, "project", options)
	if err != nil {
		t.Fatal(err)
	}
	return project
}

func (files sources) solve(t *testing.T, options extract.Options) (*extract.Project, *rules.Verdicts) {
	t.Helper()
	project := files.extract(t, options)
	verdicts, err := rules.Solve(t.Context(), project.Facts())
	if err != nil {
		t.Fatal(err)
	}
	return project, verdicts
}

// check returns a line for each finding, or the error.
func (files sources) check(t *testing.T, options queries.CheckOptions, texts ...string) string {
	t.Helper()
	project, verdicts := files.solve(t, extract.Options{Trace: true})
	execution, err := project.Run(t.Context(), verdicts.Runs)
	if err != nil {
		t.Fatal(err)
	}
	values, err := execution.Project.Values(t.Context(), execution.Exports)
	if err != nil {
		t.Fatal(err)
	}
	options.Locate = values.Locate
	options.Supply = func(ctx context.Context, _ *solver.Model, relations ...string) (bool, error) {
		return facts.ExtractedValues.ProvidesAny(relations...), values.AddTo(ctx, verdicts.Model().Database(), relations...)
	}
	policies := make([]*queries.Policy, len(texts))
	for i, text := range texts {
		if policies[i], err = queries.ParsePolicy(solver.Source{Name: fmt.Sprintf("p%d.dl", i), Text: text}); err != nil {
			return err.Error()
		}
	}
	checked, err := queries.Check(t.Context(), verdicts, policies, options)
	if err != nil {
		return err.Error()
	}
	var lines []string
	for _, f := range checked.Findings {
		lines = append(lines, fmt.Sprintf("%s %s %s %s @%s:%d:%d", f.Rule, f.Severity, f.File, f.Subject, f.At.File, f.At.Line, f.At.Column))
	}
	return strings.Join(lines, "\n")
}

var shop = sources{
	"base.ts": `export const base = {
  image: "api:latest",
};`,
	"api.ts": `import { base } from "./base";
export const api = {
  ...base,
  ports: [80, { "a/b": 1 }],
  labels: { "app.io/name": "api" },
  unset: undefined,
};
export const costs = [0.1, 0.2];`,
}

func TestCheck(t *testing.T) {
	about := func(subject string) string {
		return `finding("R", "error", "api.ts", ` + subject + `, "") :- export("api.ts", "api", _).`
	}
	const always = `finding("A", "warning", "artifact", "s", "m").`
	for _, c := range []struct {
		name     string
		policies []string
		options  queries.CheckOptions
		expected string
	}{
		{name: "F-Rule-Finding: an export", policies: []string{about(`"api"`)}, expected: "R error api.ts api @api.ts:2:20"},
		{name: "a key from another file", policies: []string{about(`"api.image"`)}, expected: "R error api.ts api.image @base.ts:2:3"},
		{name: "an index and a quoted key", policies: []string{about(`"api.ports[1][\"a/b\"]"`)}, expected: `R error api.ts api.ports[1]["a/b"] @api.ts:4:17`},
		{name: "a key with a dot", policies: []string{about(`"api.labels.app.io/name"`)}, expected: "R error api.ts api.labels.app.io/name @api.ts:5:13"},
		{name: "a missing key", policies: []string{about(`"api.labels.team"`)}, expected: "R error api.ts api.labels.team @api.ts:5:11"},
		{name: "a subject that is not a path", policies: []string{about(`"missing: Bucket"`)}, expected: "R error api.ts missing: Bucket @api.ts:0:0"},
		{name: "a file that is none", policies: []string{always}, expected: "A warning artifact s @:0:0"},
		{
			name:     "a named value",
			policies: []string{`findingAt("R", "info", F, N, "", W) :- export(F, N, V), field(V, "image", W).`},
			expected: "R info api.ts api @base.ts:2:3\nR info base.ts base @base.ts:2:3",
		},
		{
			name: "F-Rule-Input: decimals are exact",
			policies: []string{`total(T) :- T = sum N : { export(_, "costs", V), item(V, I, W), number(W, N) }.
				finding("OVER", "error", "", to_string(T), "") :- total(T), T > 0.3.
				finding("AT", "info", "", to_string(T), "") :- total(T), T = 0.3.`},
			expected: "AT info  0.3 @:0:0",
		},
		{
			name: "F-Rule-Phase: the artifact lacks what is undefined",
			policies: []string{`finding("PRE", "info", "", K, "") :- export(_, _, V), field(V, K, _), K = "unset".
				finding("POST", "info", "", K, "") :- emitted(_, _, V), field(V, K, _), (K = "unset"; K = "ports").`},
			expected: "POST info  ports @:0:0\nPRE info  unset @:0:0",
		},
		{
			name:     "F-Rule-Input: the environment",
			policies: []string{`finding("E", "info", "", E, "") :- environment(E).`},
			options:  queries.CheckOptions{Environment: `pr"od`},
			expected: `E info  pr"od @:0:0`,
		},
		{name: "no environment", policies: []string{`finding("E", "info", "", "none", "") :- !environment(_).`}, expected: "E info  none @:0:0"},
		{
			name:     "F-Rule-Finding: overrides",
			policies: []string{always, about(`"x"`)},
			options:  queries.CheckOptions{Severities: map[string]diagnostic.Severity{"A": diagnostic.Error, "R": queries.Off}},
			expected: "A error artifact s @:0:0",
		},
		{
			name:     "an override of no rule",
			policies: []string{always},
			options:  queries.CheckOptions{Severities: map[string]diagnostic.Severity{"B": diagnostic.Error}},
			expected: "the severity of B is set, but no policy has that rule; they have A",
		},
		{
			name:     "F-Rule-Pure: a policy cannot change what another finds",
			policies: []string{`bad("x"). finding("A", "info", "", X, "") :- bad(X).`, `bad("y"). finding("B", "info", "", X, "") :- bad(X).`},
			expected: "A info  x @:0:0\nB info  y @:0:0",
		},
		{
			name:     "shared rules",
			policies: []string{`finding("A", "info", "", X, "") :- bad(X).`},
			options:  queries.CheckOptions{Shared: []solver.Source{{Name: "lib.dl", Text: `bad("x").`}}},
			expected: "A info  x @:0:0",
		},
		{
			name:     "F-Rule-Supply: two suppliers, though nothing is found",
			policies: []string{always, "\n" + `finding("A", "info", F, "", "") :- file(F), F = "none".`},
			expected: "p1.dl:2:1: the rule A is supplied by p0.dl:1:1 already; an id has one supplier (F-Rule-Supply)",
		},
		{
			name:     "F-Rule-Supply: an id that is computed",
			policies: []string{`id("A"). finding(R, "info", "", "", "") :- id(R).`, always},
			expected: "p0.dl:1:10: the rule A is supplied by p1.dl:1:1 already; an id has one supplier (F-Rule-Supply)",
		},
		{name: "a severity that is none", policies: []string{`finding("A", "fatal", "", "", "").`}, expected: `p0.dl:1:14: a severity is error, warning or info, not "fatal"`},
		{
			name:     "a computed one",
			policies: []string{`finding("A", cat("o", "ff"), "", "", "").`},
			expected: `p0.dl:1:1: the rule A: a severity is error, warning or info, not "off"`,
		},
		{name: "too few columns", policies: []string{`finding("A", "error").`}, expected: "p0.dl:1:1: finding has the columns Rule, Severity, File, Subject, Message"},
		{name: "no finding", policies: []string{`findings("A").`}, expected: "p0.dl is not a policy: it has no clause for finding(Rule, Severity, File, Subject, Message)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := shop.check(t, c.options, c.policies...); got != c.expected {
				t.Errorf("got\n%s\nexpected\n%s", got, c.expected)
			}
		})
	}
}

// F-Rule-Equivalence, with the positions too.
func TestFindingsAreTheSameWhetherAFileFoldedOrRan(t *testing.T) {
	const policy = `part(F, N, N, V) :- export(F, N, V).
		part(F, N, cat(P, ".", K), W) :- part(F, N, P, V), field(V, K, W).
		part(F, N, cat(P, "[", to_string(I), "]"), W) :- part(F, N, P, V), item(V, I, W).
		findingAt(K, "info", F, P, "", V) :- part(F, _, P, V), kind(V, K), F != "main.ts".
		finding("leaf", "info", F, cat(N, ".", P, "=", T), "") :- leaf(F, N, P, T), F != "main.ts".`
	files := sources{"lib.ts": `const shared = { list: [true, null] };
export function make(name: string) { return { name, shared }; }`, "made.ts": `import { make } from "./lib";
import * as all from "./base";
export const made = [make("a"), make("b")], n = -0, whole = all;
export { base as again } from "./base";`}
	for name, text := range shop {
		files[name] = text
	}
	folded := files.check(t, queries.CheckOptions{}, policy)
	files["main.ts"] = `import "./made"; import "./api"; export const now = [1].map((x) => x);`
	if _, verdicts := files.solve(t, extract.Options{}); len(verdicts.Folding()) > 0 {
		t.Fatalf("%v still fold", verdicts.Folding())
	}
	if ran := files.check(t, queries.CheckOptions{}, policy); ran != folded || !strings.Contains(ran, "null info made.ts made[1].shared.list[1] @lib.ts:1:31") {
		t.Errorf("folded:\n%s\nran:\n%s", folded, ran)
	}
}
