package extract_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver"
)

const valuesKit = `const mark = (o) => Object.defineProperty(o, Symbol.for("entity"), { value: true });
export class Open { constructor(props) { mark(this).props = props; } }
export class Renamed extends Open { entityType = "Kit::Other"; }
export class Hidden {
  constructor(props) { Object.defineProperties(mark(this), { props: { value: props }, entityType: { value: "Kit::Hidden" } }); }
}`

// extractValues numbers the exports of main.ts, which is run if it must be.
func extractValues(t *testing.T, text string, options extract.Options) (*extract.Values, error) {
	t.Helper()
	var err error
	options.Host, err = host.Parse("host.json", []byte(`{"version": 1, "name": "kit", "packages": {"kit": {"module": "./kit/kit.js"}}, "markers": {"entity": ["entity"]}}`))
	if err != nil {
		t.Fatal(err)
	}
	fsys := fstest.MapFS{"p/main.ts": {Data: []byte(text)}, "kit/kit.js": {Data: []byte(valuesKit)}}
	project, err := extract.Extract(t.Context(), fsys, "p", options)
	if err != nil {
		t.Fatal(err)
	}
	execution, err := project.Run(t.Context(), func(string) bool { return false })
	if err != nil {
		t.Fatal(err)
	}
	return execution.Project.Values(t.Context(), execution.Exports)
}

// queryRows returns the rows of a goal, without the columns that start with V or W.
func queryRows(t *testing.T, values *extract.Values, text string) string {
	t.Helper()
	db := facts.New()
	goal, err := solver.ParseGoal(text)
	if err == nil {
		err = values.AddTo(t.Context(), db, goal.Relations()...)
	}
	if err != nil {
		t.Fatal(err)
	}
	if actual := db.Names(); !slices.Equal(actual, goal.Relations()) {
		t.Errorf("%v were extracted for %s", actual, text)
	}
	program, _ := solver.Parse()
	model, err := solver.NewModel(program, db, solver.Options{})
	if err != nil {
		t.Fatal(err)
	}
	found, err := model.Query(t.Context(), goal)
	if err != nil {
		t.Fatal(err)
	}
	var rows []string
	for _, row := range found.Rows {
		var cells []string
		for i, column := range found.Columns {
			if column[0] != 'V' && column[0] != 'W' {
				cells = append(cells, db.Text(row[i]))
			}
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	slices.Sort(rows)
	return strings.Join(rows, "; ")
}

func TestValueRelations(t *testing.T) {
	const entities = `import { Open, Hidden } from "kit";
export const a = new Open({ size: 1 }), b = new Hidden({ size: 2 });`
	for _, c := range []struct {
		name, source, goal, expected string
		profile                      extract.Profile
	}{
		{name: "kinds", source: `export const x = [undefined, null, true, 1, "", [], {}, () => 1, 1n, Symbol(), new Map()];`,
			goal:     `export(_, _, V), item(V, I, W), kind(W, K)`,
			expected: "0 undefined; 1 null; 10 object; 2 boolean; 3 number; 4 string; 5 array; 6 object; 7 function; 8 bigint; 9 symbol"},
		{name: "numbers are as they print", source: `export const x = [0.1, 0.1 + 0.2, -0, 1e21, 1e-7, 0 / 0, 1 / 0, 4294967296];`, goal: `number(V, N)`,
			expected: "0; 0.0000001; 0.1; 0.30000000000000004; 1000000000000000000000; 4294967296"},
		{name: "each primitive is its own value", source: `const t = true; export const x = [t, t, false];`, goal: `bool(V, B)`, expected: "false; true; true"},
		{name: "a shared object is one value", source: `const o = { k: "s" }; export const x = [o, o], y = o;`, goal: `text(V, S)`, expected: "s"},
		{name: "leaves", source: `const o = { "a-b": null }; export const x = [o, { o }, []], n = 0 / 0;`, goal: `leaf(_, N, P, T)`,
			expected: `n  NaN; x [0]["a-b"] null; x [1].o["a-b"] null`},
		{name: "a cycle", source: `export const x: any = { k: 1 }; x.self = [x].map((y) => y); export const y = () => 1, z = [y];`, goal: `leaf(_, N, P, T)`, expected: "x k 1"},
		{name: "F-Val-Undefined", source: `export const x = { a: undefined, b: [undefined] }, u = undefined; export function f() {}`,
			goal: `emitted(_, N, V), field(V, K, W), item(W, _, W2), kind(W2, Kind)`, expected: "x b null"},
		{name: "emission keeps what it does not change", source: `export const x = { a: undefined, b: { c: "s" } };`,
			goal: `export(_, _, V), field(V, K, W), emitted(_, _, V2), field(V2, K, W), V2 != V`, expected: "b"},
		{name: "toJSON", source: `export const d = new Date(0);`, goal: `emitted(_, N, V), text(V, S)`, expected: "d 1970-01-01T00:00:00.000Z"},
		{name: "entities", source: entities, goal: `export(_, N, V), entity(V, T)`, expected: "a Open; b Kit::Hidden"},
		{name: "an entity's hidden props", source: entities, goal: `leaf(_, N, P, T)`, expected: "a props.size 1; b entityType Kit::Hidden; b props.size 2"},
		{name: "an emitted entity is the same one", source: entities, goal: `export(_, N, V), emitted(_, N, V)`, expected: "a; b"},
		{name: "envelopes", source: entities, profile: extract.DataHost, goal: `entity(V, T), field(V, K, W)`,
			expected: "Hidden __resource; Hidden props; Open __resource; Open props"},
	} {
		t.Run(c.name, func(t *testing.T) {
			values, err := extractValues(t, c.source, extract.Options{Profile: c.profile})
			if err != nil {
				t.Fatal(err)
			}
			if actual := queryRows(t, values, c.goal); actual != c.expected {
				t.Errorf("got  %s\nexpected %s", actual, c.expected)
			}
		})
	}
}

// Each source marks with «» the position at which the string "it" was written.
func TestValuesAreLocatedWhereTheyWereWritten(t *testing.T) {
	const runs = "\nexport const running = [1].map((x) => x);"
	for name, source := range map[string]string{
		"an export":             `export const «x = "it";`,
		"an export by name":     `const «y = "it"; export { y as x };`,
		"a default export":      `«export default "it";`,
		"a spread":              `const base = { «k: "it" }; export const x = { a: 1, ...base };`,
		"a function's result":   `function f(k: string) { return { «k }; } export const x = f("it");`,
		"an entity's props":     `import { Open } from "kit"; function f() { return { «k: "it" }; } export const x = new Open(f());`,
		"an emitted copy":       `export const x = { u: undefined, list: [1, «"it"] };`,
		"a file that runs":      `function f() { return { «k: "it" }; } export const x = f();` + runs,
		"a value that runs":     `export const x = { a: { «k: ["i", "t"].map((s) => s).join("") } };`,
		"a spread that runs":    `const base = { «k: String("it") }; export const x = { ...base, ...Object({}) };`,
		"a member that runs":    `const all = { one: { «k: String("it") }, ...Object({}) }; export const x = all.one;`,
		"an entity that runs":   `import { Open } from "kit"; export const x = new Open({ list: [«String("it")] });`,
		"a frozen literal":      `export const x = Object.freeze({ «k: "it" });`,
		"a call that wraps it":  `const wrap = (o) => [o].map(({ k }) => ({ props: { spec: { k } } }))[0], given = { «k: "it" }; export const x = wrap(given);`,
		"only the call is left": `export const x = «JSON.parse('{"k": ["it"]}');`,
	} {
		t.Run(name, func(t *testing.T) {
			values, err := extractValues(t, strings.Replace(source, "«", "", 1), extract.Options{Trace: true})
			if err != nil {
				t.Fatal(err)
			}
			if actual, expected := queryRows(t, values, `text(V, "it"), at(V, F, L, C)`), fmt.Sprint("main.ts 1 ", strings.Index(source, "«")+1); actual != expected {
				t.Errorf("got %s, expected %s", actual, expected)
			}
		})
	}
}

func TestAResourceHasTheClassThatItsPackageExports(t *testing.T) {
	const text = `import { Renamed as Local } from "kit"; export const a = new Local({ size: 1 });`
	values, err := extractValues(t, text, extract.Options{})
	if err != nil {
		t.Fatal(err)
	}
	db := facts.New()
	relations, err := values.NewLibraryRelations(t.Context(), db, "resource", nil)
	if rows := relations["resource"]; err != nil || rows.Len() != 1 || db.Text(rows.Row(0)[1]) != "Renamed" {
		t.Errorf("got %v and %v, expected one row with the class Renamed", rows, err)
	}
}

func TestValuesStayInProportionToMemory(t *testing.T) {
	values, err := extractValues(t, `let v: unknown = [undefined]; for (let i = 0; i < 100; i++) v = [v, v]; export const x = v;`, extract.Options{})
	if err != nil {
		t.Fatal(err)
	}
	db := facts.New()
	if err := values.AddTo(t.Context(), db, "item", "at"); err != nil || db.Find("item").Len() > 2000 {
		t.Errorf("a value of 101 arrays has %d items, and the error %v", db.Find("item").Len(), err)
	}
	if err := values.AddTo(t.Context(), db, "leaf"); err == nil || db.Find("leaf").Len() > 0 {
		t.Error("2¹⁰⁰ leaves were not refused")
	}
}

func TestValuesThatCannotBeRead(t *testing.T) {
	for source, expected := range map[string]string{
		`export const x = { get k() { throw new Error("no"); } };`:                               `main.ts: the export x: reading its property "k"`,
		`const more = (): unknown => ({ get k() { return more(); } }); export const x = more();`: "nests more than",
	} {
		if _, err := extractValues(t, source, extract.Options{}); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %s", source, err, expected)
		}
	}
	values, err := extractValues(t, `export const bad = { n: 0 / 0 }, good = 1;`, extract.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if opaque, err := values.ListOpaque(t.Context(), true); err != nil || len(opaque) != 1 || queryRows(t, values, `emitted(_, N, V)`) != "good" {
		t.Errorf("got %+v and %v, expected only bad left out of emitted", values, err)
	}
}
