package project_test

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

const (
	importKit     = "import { Module, Queue, glue, link, wrap } from '@kit/core';\n"
	importLibrary = "import { M } from './lib'; export const x = M({ name: 'a' });\n-- lib.ts --\n" + importKit
	otherFile     = "\n-- b.ts --\nexport const n = 1; export const f = () => 2;"
)

// hintExamples has for each hint a project that gets it, and that project after the hint is followed. A hint
// that says that the file has to run has nothing to follow. Each project is a.ts and further files, as in a txtar archive.
var hintExamples = map[string]struct{ before, after string }{
	"hintConditional":       {`function f(n) { if (n) return 1; return 2; } export const x = f(0);`, `function f(n) { return n ? 1 : 2; } export const x = f(0);`},
	"hintConst":             {`let n = 1; export const x = n;`, `const n = 1; export const x = n;`},
	"hintOwnConst":          {`const o = { a: 1 }; const { a } = o; export const x = a;`, `const o = { a: 1 }; const a = o.a; export const x = a;`},
	"hintPlainParameter":    {`const f = ([a]) => a; export const x = f([1]);`, `const f = (list) => list[0]; export const x = f([1]);`},
	"hintMoveType":          {`function f() { type T = 1; return 1 as T; } export const x = f();`, `type T = 1; function f() { return 1 as T; } export const x = f();`},
	"hintNamedFunction":     {`export const x = (() => 1)();`, `const f = () => 1; export const x = f();`},
	"hintInline":            {importKit + `const f = (n) => link(n); export const x = f(1);`, importKit + `export const x = link(1);`},
	"hintMethodInFunction":  {importLibrary + `export const M = Module((p) => ({ n: p.name.trim() }));`, importLibrary + `const trim = (s) => s.trim(); export const M = Module((p) => ({ n: trim(p.name) }));`},
	"hintEntityProp":        {importLibrary + `const q = new Queue({}); export const M = Module((p) => ({ q }));`, importKit + "import { M } from './lib'; const q = new Queue({}); export const x = M({ q });\n-- lib.ts --\n" + importKit + `export const M = Module((p) => ({ q: p.q }));`},
	"hintHostValueArgument": {importKit + `const l = link(1); const f = () => [l]; export const x = f();`, importKit + `const l = link(1); const f = (v) => [v]; export const x = f(l);`},
	"hintImportByName":      {`import * as b from "./b"; export const x = b.f();` + otherFile, `import { f } from "./b"; export const x = f();` + otherFile},
	"hintImportFromPackage": {`export { TIERS as x } from "@kit/core";`, `import { TIERS } from "@kit/core"; export const x = TIERS;`},
	"hintListNames":         {`export * from "./b";` + otherFile, `export { n, f } from "./b";` + otherFile},
	"hintImportNamespace":   {"export * as x from './b';\n-- b.ts --\nexport const n = 1;", "import * as x from './b'; export { x };\n-- b.ts --\nexport const n = 1;"},
	"hintTypeExport":        {`type T = 1; export { T }; export const x = 1;`, `type T = 1; export { type T }; export const x = 1;`},
	"hintMoveClass":         {`export class C {} export const x = 1;`, "export const x = 1;\n-- c.ts --\nexport class C {}"},
	"hintNamedConfig":       {"export const x = 1;\n-- chant.config.ts --\nexport default { lexicons: [] };\n-- b.ts --\nexport { default } from './chant.config';", "export const x = 1;\n-- chant.config.ts --\nexport const config = { lexicons: [] };\n-- b.ts --\nexport { config } from './chant.config';"},
	"hintNamedFunctionFile": {"import f from './b'; export const x = f();\n-- b.ts --\nexport default function f() { return 1; }", "import { f } from './b'; export const x = f();\n-- b.ts --\nexport function f() { return 1; }"},
	"hintAs":                {`export const x = <number>1;`, `export const x = 1 as number;`},
	"hintUndefined":         {`export const x = [void 0];`, `export const x = [undefined];`},
	"hintNullish":           {`const n = undefined; export const x = n == null;`, `const n = undefined; export const x = n === null || n === undefined;`},
	"hintNaN":               {"export const x = `${NaN}`;", "export const x = `${0 / 0}`;"},
	"hintInfinity":          {"export const x = `${Infinity}`;", "export const x = `${1 / 0}`;"},
	"hintBoolean":           {`export const x = Boolean("a");`, `export const x = !!"a";`},
	"hintUnaryPlus":         {`export const x = +"0x10";`, `export const x = "0x10" * 1;`},
	"hintSpreadObject":      {`const c = false; export const x = { ...(c && { a: 1 }) };`, `const c = false; export const x = { ...(c ? { a: 1 } : {}) };`},

	"hintLiteralKey":     {`const K = "a"; export const x = { [K]: 1 };`, `export const x = { a: 1 };`},
	"hintLiteralIndex":   {`const o = { a: 1, b: 2 }; const f = (k) => o[k]; export const x = f("b");`, `const o = { a: 1, b: 2 }; const f = (k) => k === "a" ? o.a : o.b; export const x = f("b");`},
	"hintFinalValue":     {`function f(c) { let n = 1; if (c) n = 2; return n; } export const x = f(true);`, `function f(c) { const n = c ? 2 : 1; return n; } export const x = f(true);`},
	"hintListElements":   {`const f = (a, b) => a + b; const l = [1, 2]; export const x = f(...l);`, `const f = (a, b) => a + b; const l = [1, 2]; export const x = f(l[0], l[1]);`},
	"hintStrictEquality": {`export const x = 1 == 1;`, `export const x = 1 === 1;`},
	"hintString":         {`export const x = String(1);`, "export const x = `${1}`;"},
	"hintNumber":         {`export const x = Number("8");`, `export const x = ("8" as any) * 1;`},
	"hintParameter":      {`export const x = process.platform && "a";`, "import { params } from '@intentius/chant/params'; export const x = params.p;\n-- chant.config.json --\n" + `{"buildParams": {"p": {"type": "string", "default": "a"}}}`},
	"hintEnum":           {`enum E { A = "a" } export const x = E.A;`, `const E = { A: "a" } as const; export const x = E.A;`},
	"hintHole":           {`export const x = [1, , 2].join();`, `export const x = [1, undefined, 2].join();`},
	"hintPrototype":      {`const o = { a: 1 }; export const x = { __proto__: o }.a;`, `const o = { a: 1 }; export const x = { ...o }.a;`},
	"hintCopy":           {`const l = [2, 1]; export const x = l.sort();`, `const l = [2, 1]; export const x = [...l].sort();`},
	"hintStaticImport":   {`export const x = import("./b") && 1;` + otherFile, `import { n } from "./b"; export const x = n;` + otherFile},
	"hintNamedExport":    {"export const x = 1; export default { chant: 1 };", "export const x = 1; export const y = { chant: 1 };"},
	"hintSeparateFile":   {importKit + `export const x = [wrap(1)];`, "import { w } from './b'; export const x = [w];\n-- b.ts --\n" + importKit + `export const w = wrap(1);`},
	"hintSeparateEntity": {importKit + `const q = new Queue({}); export const x = link(q.url);`, importKit + "import { q } from './b'; export const x = link(q.url);\n-- b.ts --\n" + importKit + `export const q = new Queue({});`},
	"hintHostTemplate":   {importKit + "const q = new Queue({}); export const x = `${link(1)}`;", importKit + "export const x = glue`${link(1)}`;"},

	"hintNoEquivalent":   {before: `export const x = 5 % 2;`},
	"hintRegExp":         {before: `export const x = "my-app-v2".replace(/-/g, "_");`},
	"hintTypeof":         {before: `const f = (v) => typeof v; export const x = f(1);`},
	"hintCallback":       {before: `export const x = [1].map((n) => n + 1);`},
	"hintMethod":         {before: `export const x = { f() { return 1; } };`},
	"hintThrow":          {before: `function f(n) { if (!n) throw new Error("n"); return n; } export const x = f(1);`},
	"hintStatement":      {before: `function f(l) { for (const n of l) return n; } export const x = f([1]);`},
	"hintAsync":          {before: `async function f() { return 1; } export const x = f();`},
	"hintClass":          {before: `const f = () => new URL("https://example.com"); export const x = [f(), new Error("e")];`},
	"hintPackage":        {before: `import { createHash } from "node:crypto"; export const x = createHash("sha1").update("a").digest("hex");`},
	"hintProjectCode":    {before: "import { C } from './b'; export const x = new C();\n-- b.ts --\nexport class C {}"},
	"hintDefinition":     {before: importKit + `export const M = Module(() => ({}));`},
	"hintConditionalUse": {before: importKit + `const c = false; export const x = !c ? wrap(1) : undefined;`},
	"hintDefaultEntity":  {before: `import { Op } from "@intentius/chant"; export default Op({});`},
}

func TestFollowingEachHint(t *testing.T) {
	catalog, err := os.ReadFile("../../extract/internal/fold/hints.go")
	if err != nil {
		t.Fatal(err)
	}
	declarations := regexp.MustCompile(`(?m)^\t(hint\w+) += (diagnostic.MustRunPrefix \+ )?(".*")$`).FindAllStringSubmatch(string(catalog), -1)
	if len(declarations) != len(hintExamples) {
		t.Errorf("%d hints have %d examples", len(declarations), len(hintExamples))
	}
	for _, declaration := range declarations {
		t.Run(declaration[1], func(t *testing.T) {
			example, mustRun := hintExamples[declaration[1]], declaration[2] != ""
			hint, _ := strconv.Unquote(declaration[3])
			if mustRun {
				hint = diagnostic.MustRunPrefix + hint
			}
			before := openWithHost(t, parseExample(example.before))
			edits := before.ListEdits(t.Context(), "")
			for _, file := range before.Files() { // an edit with a rewrite has that as its hint
				for _, blocker := range file.Diagnostics {
					edits = append(edits, project.Edit{Diagnostic: blocker})
				}
			}
			isOtherAdvice := func(edit project.Edit) bool { return edit.Hint() != hint && (mustRun && edit.At.File == "a.ts") }
			if !slices.ContainsFunc(edits, func(edit project.Edit) bool { return edit.Hint() == hint }) || slices.ContainsFunc(edits, isOtherAdvice) {
				t.Fatalf("edits = %+v, expected the hint %q", edits, hint)
			}
			if mustRun {
				return
			}
			after := openWithHost(t, parseExample(example.after))
			if file := after.File("a.ts"); file.Runs() {
				t.Fatalf("a.ts still runs: %v", file.Reason)
			}
			if slices.ContainsFunc(after.ListEdits(t.Context(), ""), func(edit project.Edit) bool { return !edit.MustRun() && edit.At.File != "c.ts" }) {
				t.Errorf("edits remain: %+v", after.ListEdits(t.Context(), ""))
			}
			if strings.Contains(hint, "changes behaviour") {
				return
			}
			diff, err := after.Diff(t.Context(), before, false)
			if err != nil {
				t.Fatal(err)
			}
			if len(diff.Uncompared) > 0 || slices.ContainsFunc(diff.Values, func(change project.Change) bool { return change.File == "a.ts" }) {
				t.Errorf("the values of a.ts differ: %+v", diff)
			}
		})
	}
}
