package source

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestLinkErrors(t *testing.T) {
	files := fileTexts{
		"values.ts": `export type T = 1; export const a = 1, both = 1; export { a as alias }; export default 1`,
		"rival.ts":  `export const both = 2; export { alias as a } from "./values"`,
		"barrel.ts": `export * from "./values"; export * from "./rival"; export * from "./barrel"`,
		"open.ts":   `export * from "package"`, "circle.ts": `export { round } from "./circle"`,
		"old.js": `exports.a = 1`, "assigned.ts": `export = 1`, "data.json": `{}`,
	}
	for text, expected := range map[string]string{
		`import { a, alias } from "./barrel"; a, alias`:                    "",
		`import { T, nope } from "./values"; import { b } from "./gone"`:   "",
		`import("./gone"); import { b } from "package"; b`:                 "",
		`export { b } from "./open"; export { c } from "./old"`:            "",
		`export { b } from "./assigned"; export { default } from "./data"`: "",
		`import { a, T } from "./values"; export { T }`:                    "1:13: values.ts exports no value named `T`",
		`export { T } from "./values"`:                                     "1:10: values.ts exports no value named `T`; a type needs `export type`",
		`import d from "./barrel"; d`:                                      "1:8: barrel.ts exports no value named `default`",
		`import d from "./open"; d`:                                        "1:8: open.ts exports no value named `default`",
		`import { both } from "./barrel"; both`:                            "1:10: `both` is ambiguous: barrel.ts gets it from more than one `export *`",
		`import { round } from "./circle"; round`:                          "1:10: circle.ts re-exports `round`, but no file declares it",
		`export * from "./gone"`:                                           `1:15: "./gone" names no file`,
		`import "./values?v=2"`:                                            `1:8: the suffix of "./values?v=2" asks for a second copy of values.ts, which is not supported`,
	} {
		files["main.ts"] = text
		m := mustLoad(t, files.fs(), ".", Options{}).Find("main.ts")
		actual := ""
		for _, loadError := range m.LinkErrors {
			line, column := m.Position(loadError.Start)
			actual += fmt.Sprintf("%d:%d: %s", line, column, loadError.Message)
		}
		assertEqual(t, text, actual, expected)
	}
}

func TestExports(t *testing.T) {
	m := LoadFile("a.ts", `import type { I } from "x"; import { v } from "y"; declare const ambient: 1; type T = 1;
		export const { a, b: [c, ...d] } = v; export function f(): void; export function f() {} export class K {}
		export enum E {} export enum E {} export namespace N { export const n = 1 } export namespace Types { export type U = 1 }
		export { v as "w x", T, I, ambient, undeclared, type K as L }; export * as ns from "z"; export import r = require("r"); export default 1`)
	var names []string
	for i, export := range m.Exports {
		names = append(names, export.Name)
		assertEqual(t, "FindExport", m.FindExport(export.Name), i)
	}
	assertEqual(t, "exports", strings.Join(names, ","), "a,c,d,f,K,E,N,w x,ns,r,default")
	assertEqual(t, "FindExport of a type", m.FindExport("T"), -1)
	assertEqual(t, "a default export of a type", len(LoadFile("a.ts", `interface I {} export default I`).Exports), 0)
}

func TestImportOf(t *testing.T) {
	m := LoadFile("a.ts", `import d, { a as b } from "x"; const own = require("lazy"); import * as ns from "y"; import r = require("z"); import alias = ns.a`)
	actual := map[string]string{}
	for i := range m.Tree.BindingCount() {
		if imp, imported := m.ImportOf(m.Tree.BindingAt(i)); imp != nil {
			actual[m.Tree.BindingAt(i).Name()] = imp.Specifier + "." + imported
		}
	}
	assertEqual(t, "bindings", fmt.Sprint(actual), "map[b:x.a d:x.default ns:y.* r:z.*]")
	for i := range m.Imports {
		assertEqual(t, "ImportAt", m.ImportAt(m.Imports[i].Node()), &m.Imports[i])
	}
	assertEqual(t, "ImportAt of another node", m.ImportAt(m.Tree.Root()), nil)
}

func TestResolve(t *testing.T) {
	g := mustLoad(t, fileTexts{
		"a.ts": `export * from "./b"; export * from "./c"; export * from "pkg"; export * as all from "./b"; export { p as q } from "other";
			import { x } from "./b"; export { x as y }`,
		"b.ts": `export const x = 1, twice = 1; export default 1`, "c.ts": `export const twice = 2, Z = 1`,
	}.fs(), ".", Options{})
	a, b := g.Find("a.ts"), g.Find("b.ts")
	for name, expected := range map[string]Origin{
		"x": {Kind: Declared, Module: b}, "y": {Kind: Declared, Module: b}, "twice": {Kind: Ambiguous}, "default": {},
		"all":  {Kind: Namespace, Module: a, Import: &a.Imports[3]},
		"q":    {Kind: Foreign, Module: a, Export: 1, Import: &a.Imports[4], Name: "p"},
		"else": {Kind: Foreign, Module: a, Export: -1, Import: &a.Imports[2], Name: "else"},
	} {
		assertEqual(t, name, a.Resolve(name), expected)
	}
	assertEqual(t, "names of a", fmt.Sprint(a.ExportNames()), "[Z all q x y] false")
	assertEqual(t, "names of b", fmt.Sprint(b.ExportNames()), "[default twice x] true")
}

// resolveExport is the recursive algorithm as ECMAScript gives it.
func resolveExport(m *Module, name string, seen map[exportReference]bool) (result Origin) {
	if seen[exportReference{m, name}] {
		return Origin{}
	}
	seen[exportReference{m, name}] = true
	if export := m.FindExport(name); export >= 0 {
		origin, next := m.resolveOwnExport(export)
		if next.module != nil {
			return resolveExport(next.module, next.name, seen)
		}
		return origin
	}
	for _, imp := range m.Imports {
		if !imp.isStar() || name == "default" {
			continue
		}
		switch origin := resolveExport(imp.Target, name, seen); {
		case origin.Kind == NotFound:
		case origin.Kind == Ambiguous || result.Kind != NotFound && result != origin:
			return Origin{Kind: Ambiguous}
		default:
			result = origin
		}
	}
	return result
}

func TestResolveAgreesWithECMAScript(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	names := []string{"a", "b", "c", "default"}
	for range 400 {
		files, count := fileTexts{}, 2+random.IntN(7)
		for i := range count {
			text := ""
			for _, name := range names {
				switch random.IntN(7) {
				case 0:
					text += fmt.Sprintf("const _%s = 1; export { _%[1]s as %[1]s };", name)
				case 1:
					text += fmt.Sprintf(`export { %s as %s } from "./%d";`, names[random.IntN(4)], name, random.IntN(count))
				}
			}
			for range []int{0, 0, 1, 1, 2, 3}[random.IntN(6)] {
				text += fmt.Sprintf(`export * from "./%d";`, random.IntN(count))
			}
			files[fmt.Sprintf("%d.ts", i)] = text
		}
		for _, m := range mustLoad(t, files.fs(), ".", Options{}).Modules {
			if random.IntN(2) == 0 {
				m.origins, m.getStarExports().starExportIndex = nil, newStarExportIndex(m, math.MaxInt)
			}
			for _, name := range names {
				if actual, expected := m.Resolve(name), resolveExport(m, name, map[exportReference]bool{}); actual != expected {
					t.Fatalf("%s of %s: got %v, expected %v in %v", name, m.Path, actual, expected, files)
				}
			}
		}
	}
}

func TestBarrelThatIsAskedForManyNames(t *testing.T) {
	files := fileTexts{"index.ts": `export * from "pkg";`}
	for i := range 50 {
		files["index.ts"] += fmt.Sprintf(`export * from "./%d";`, i)
		files[fmt.Sprintf("%d.ts", i)] = fmt.Sprintf(`export const v%d = 1, all = 1`, i)
	}
	index := mustLoad(t, files.fs(), ".", Options{}).Find("index.ts")
	for i := range 50 {
		assertEqual(t, "module", index.Resolve(fmt.Sprint("v", i)).Module.Path, fmt.Sprint(i, ".ts"))
	}
	assertEqual(t, "surveyed", index.starExports.starExportIndex != nil, true)
	assertEqual(t, "all", index.Resolve("all").Kind, Ambiguous)
	assertEqual(t, "other", index.Resolve("other"), Origin{Kind: Foreign, Module: index, Export: -1, Import: &index.Imports[0], Name: "other"})
}

// newChainProjects are projects of n files, each of which imports the next.
func newChainProjects(n int) map[string]fileTexts {
	all := map[string]fileTexts{}
	for shape, format := range map[string]string{
		"imports":    `import { v as w } from "./%d"; export const v = w`,
		"re-exports": `export { v } from "./%d"`,
		"stars":      `export * from "./%d"; import { v } from "./%[1]d"; v`,
	} {
		all[shape] = fileTexts{fmt.Sprintf("%d.ts", n): `export const v = 1`}
		for i := range n {
			all[shape][fmt.Sprintf("%d.ts", i)] = fmt.Sprintf(format, i+1)
		}
	}
	return all
}

func TestLongChains(t *testing.T) {
	const n = 10_000
	for shape, files := range newChainProjects(n) {
		g := mustLoad(t, files.fs(), ".", Options{})
		assertEqual(t, shape, g.LoadOrder[0].Path, fmt.Sprint(n, ".ts"))
		assertEqual(t, shape, g.Modules[0].Resolve("v").Kind, Declared)
		assertEqual(t, shape, slices.ContainsFunc(g.Modules, func(m *Module) bool { return m.LinkErrors != nil }), false)
	}
}

func BenchmarkLongChains(b *testing.B) {
	for _, n := range []int{10_000, 100_000} {
		projects := newChainProjects(n)
		barrel, user := new(strings.Builder), new(strings.Builder)
		projects["barrel"], projects["ring"], projects["deep barrel"] = fileTexts{}, fileTexts{}, fileTexts{}
		for i := range n {
			name := fmt.Sprintf("%d.ts", i)
			projects["barrel"][name] = fmt.Sprintf("export const v%d = 1", i)
			projects["ring"][name] = fmt.Sprintf(`export * from "./%d"; export { v } from "./%[1]d"; import { w } from "./%[1]d"; w`, (i+1)%n)
			projects["deep barrel"][name] = fmt.Sprintf(`export const v%d = 1; export * from "./%d"`, i, i+1)
			fmt.Fprintf(barrel, "export * from './%d';", i)
			fmt.Fprintf(user, "export { v%d } from './barrel';", i)
		}
		projects["barrel"]["barrel.ts"], projects["barrel"]["user.ts"] = barrel.String(), user.String()
		projects["deep barrel"]["barrel.ts"], projects["deep barrel"]["user.ts"] = `export * from "./0"`, user.String()
		for shape, files := range projects {
			fsys := files.fs()
			b.Run(fmt.Sprint(shape, "/", n), func(b *testing.B) {
				for b.Loop() {
					mustLoad(b, fsys, ".", Options{})
				}
			})
		}
	}
}

func TestLinkBetweenFormats(t *testing.T) {
	const none, interop, unlinked = "", "interop", "unlinked"
	for _, test := range []struct{ importer, text, expected string }{
		{"i.mts", `export { a } from "./cjs"`, none},
		{"i.mts", `export { default } from "./cjs"`, interop},
		{"i.mts", `import * as all from "./cjs"; all`, interop},
		{"i.mts", `export { a } from "./barrel"`, interop},
		{"i.mts", `export { a } from "./raw"`, none},
		{"i.mts", `export { b } from "./raw"`, interop},
		{"i.mts", `import "./cjs" with { type: "json" }`, unlinked},
		{"i.mts", `import cjs = require("./cjs")`, unlinked},
		{"i.ts", `import "./cjs" with { type: "json" }`, none},
		{"i.ts", `export { a, default } from "./cjs"; import * as all from "./cjs"; all`, none},
		{"i.ts", `export { absent } from "./cjs"`, interop},
		{"i.ts", `export { a } from "./esm.mts"`, interop},
		{"i.ts", `export const __esModule = false`, interop},
		{"i.mts", `export const __esModule = false`, none},
		{"i.ts", `const f = async () => await 1`, none},
		{"i.ts", `const f = () => 1; await f()`, unlinked},
	} {
		files := fileTexts{
			"package.json": `{}`, "cjs.ts": `export const a = 1; export default 2`, "barrel.ts": `export * from "./cjs"`,
			"raw.js": `exports.a = 1`, "esm.mts": `export const a = 1`, test.importer: test.text,
		}
		m := mustLoad(t, files.fs(), ".", Options{}).Find(test.importer)
		assertEqual(t, test.importer+": "+test.text, strings.Repeat(interop, len(m.Interop))+strings.Repeat(unlinked, len(m.LinkErrors)), test.expected)
	}
}
