package htmlreport

import (
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/graph/graphtest"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/solver"
)

func newTestPage(t testing.TB, files graphtest.Files, extra ...solver.Source) Page {
	snapshot, model := files.Solve(t, extra...)
	return Page{Snapshot: snapshot, Model: model, Title: "sample"}
}

func (p Page) render(t testing.TB) string {
	var text strings.Builder
	if err := p.Write(t.Context(), &text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestExcerptsAreOnlyTheOffendingCode(t *testing.T) {
	for source, expected := range map[string]string{
		`export const a = { p: "SECRET", q: process.env.X, r: 1 }; // SECRET`:         `«process».env.X`,
		`export const a = process.env.X ?? "SECRET";`:                                 `«process».env.X`,
		`export const é = "😀SECRET", b = process.env["NAME"].split("SECRET");`:        `«process».env["NAME"].split("…")`,
		"const p = 'SECRET';\r\nexport const a = Date.now(/* SECRET */ // SECRET\n);": `«Date».now( )`,
		"export const a = f('SECRET', `SECRET${1}SECRET`, { 'k': 'SECRET' });":        "«f(\"…\", `…${1}…`, { 'k': \"…\" })»",
		`export const a = /SECRET/;`:                                                  `«/…/»`,
		`export let a = "SECRET" as "SECRET"; export const b = "SECRET";`:             `«export let a = "…" as "…";»`,
		"export let a = [ /* SECRET\n */ 1];":                                         `«export let a = [ »`,
		"export let a = `SECRET\nSECRET`;":                                            "«export let a = `…»",
		`export let a = "` + strings.Repeat("SECRET", 100) + `";`:                     `«export let a = "…"» …`,
		`export const a = "SECRET".normalize("SECRET");`:                              `«"…".normalize("…")»`,
		`const form = "SECRET"; export const a = "x".normalize(form);`:                `«"…".normalize(form)»`,
		"export const a = [...` SECRET `];":                                           "«...`…`»",
		`export const a = "SECRET" "SECRET";`:                                         ``,
		`export type Password = "SECRET"; console.log("SECRET");`:                     ``,
	} {
		p := newTestPage(t, graphtest.Files{"a.ts": source})
		actual := ""
		if code := must(p.collectData(t.Context())).Steps[0].Code; code != nil {
			actual = code[0] + "«" + code[1] + "»" + code[2]
		}
		if actual != expected {
			t.Errorf("%s\n got %s\nexpected %s", source, actual, expected)
		}
		if strings.Contains(p.render(t), "SECRET") {
			t.Errorf("%s: the page holds the secret: %+v", source, must(p.collectData(t.Context())).Causes)
		}
	}
}

func TestAnEdgeShowsItsImportAlone(t *testing.T) {
	for source, expected := range map[string]excerpt{
		"const p = 'SECRET'; import {\n  b, // SECRET\n} from './b'; export const c = b;": {"import { b, } from ", "'./b'", ";"},
		`export * from "./b";`: {"export * from ", `"./b"`, ";"},
		`export function load() { return ["SECRET", import("./b")]; }`:                                      {"import(", `"./b"`, ")"},
		"import { b as " + strings.Repeat("x", 100) + " } from './b'; f(" + strings.Repeat("x", 100) + ");": {"… ", "'./b'", ";"},
	} {
		d := must(newTestPage(t, graphtest.Files{"a.ts": graphtest.Blocked + source, "b.ts": "export const b = 1;"}).collectData(t.Context()))
		if actual := d.Steps[d.Files[1].Step].Code; actual == nil || *actual != expected {
			t.Errorf("%s\n got %q\nexpected %q", source, actual, expected)
		}
	}
}

func TestRedact(t *testing.T) {
	source, value := diagnostic.Source, diagnostic.Value
	for expected, message := range map[string]diagnostic.Message{
		"`a.port` throws: …":          diagnostic.Sprintf("%s throws: %s", source("`a.port`"), value("TypeError: SECRET")),
		"cannot read `…` of `g(…`":    diagnostic.Sprintf("cannot read %s of %s", value("`SECRET`"), source("`g('SECRET')`")),
		"`tag…` and `…`":              diagnostic.Sprintf("%s and %s", source("`tag`SECRET``"), source("`/SECRET/.test(x)`")),
		`"./a" names no file`:         diagnostic.Text(`"./a" names no file`),
		"unexpected `…":               source("unexpected `'SECRET'`"),
		"unexpected …":                source("unexpected ``SECRET`"),
		"unexpected `)` in this list": source("unexpected `)` in this list"),
	} {
		if actual := redactMessage(message); actual != expected {
			t.Errorf("redact(%s) = %s, expected %s", message, actual, expected)
		}
	}
}

func TestThePageHoldsNoFoldedValue(t *testing.T) {
	files := graphtest.NewSmallProject()
	files["folds.ts"] = `export const token = "hunter" + 2;`
	files["throws.ts"] = `const key = "hunter" + 2, nothing = undefined; nothing[key]; export const a = 1;`
	files["writes.ts"] = `const key = "hunter" + 2; (globalThis as any)[key] = 1; (String.prototype as any)[key] = 1; export const a = 1;`
	files["patches.ts"] = `const key = "toUpper" + "Case"; (String.prototype as any)[key] = () => ""; export const a = 1;`
	files["blocked.ts"] = graphtest.Blocked + `new Proxy("hunter2", {}); console.table(` + "`hunter2`);"
	files["broken.ts"] = "export const a = 1 `hunter2` 'hunter2';"
	files["error.ts"] = `const pattern = "(hunter" + 2; export const a = "x".normalize(pattern), b = ({} as any)[pattern].c;`
	files["thrown.ts"] = `const text = "hunter" + 2; if (text) throw new Error(text); export const a = 1;`
	files["reads.ts"] = `export const a = "".toUpperCase();`
	if strings.Contains(newTestPage(t, files).render(t), "prototype.toUpperCase") || strings.Contains(newTestPage(t, files).render(t), "hunter") {
		t.Error("the page holds a value")
	}
}

func TestSizeIsLinear(t *testing.T) {
	empty := len(newTestPage(t, graphtest.NewChain(1, 1)).render(t))
	for name, project := range map[string]func(n int) graphtest.Files{
		"one long proof": func(n int) graphtest.Files { return graphtest.NewChain(n, n) },
		"many causes":    func(n int) graphtest.Files { return graphtest.NewChain(n, 10) },
	} {
		small, large := len(newTestPage(t, project(100)).render(t))-empty, len(newTestPage(t, project(1000)).render(t))-empty
		if large > 11*small {
			t.Errorf("%s: ten times the files take %d bytes instead of %d", name, large, small)
		}
	}
}

func BenchmarkWrite(b *testing.B) {
	p := newTestPage(b, graphtest.NewChain(10_000, 10))
	for b.Loop() {
		p.render(b)
	}
}

func TestRedactionKeepsKeywordsAndTheSentence(t *testing.T) {
	for _, prefix := range []string{"export const a = 1;", graphtest.Blocked} {
		blockers := must(newTestPage(t, graphtest.Files{"a.ts": prefix + `throw new Error("SECRET");`}).collectData(t.Context())).Causes[0].Blockers
		if actual, expected := blockers[len(blockers)-1].Message, "`throw new Error(…` may be reached when the file loads"; actual != expected {
			t.Errorf("after %q the message is %q, expected %q", prefix, actual, expected)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
