package project_test

import (
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// openWithHost opens files as a project. Its host is the test host of package extract, unless a file mentions chant.
func openWithHost(t *testing.T, files map[string]string) *project.Snapshot {
	t.Helper()
	fsys, options := fstest.MapFS{}, project.Options{HostDir: "kit"}
	for _, name := range []string{"kit/host.json", "kit/core.js", "kit/broken.js", "kit/parts/index.ts", "kit/parts/names.ts", "kit/parts/tuned.ts", "kit/parts/workers.ts"} {
		data, err := fs.ReadFile(os.DirFS("../../extract/testdata"), name)
		if err != nil {
			t.Fatal(err)
		}
		fsys[name] = &fstest.MapFile{Data: data}
	}
	var err error
	if options.Host, err = host.Parse("host.json", fsys["kit/host.json"].Data); err != nil {
		t.Fatal(err)
	}
	for name, text := range files {
		if fsys["project/"+name] = (&fstest.MapFile{Data: []byte(text)}); strings.Contains(name+text, "chant") {
			options.Host, _ = host.Builtin("chant")
		}
	}
	snapshot, err := project.Open(t.Context(), fsys, "project", options)
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

// applyRewrites returns files after the rewrites of PlanRewrites.
func applyRewrites(t *testing.T, files map[string]string) map[string]string {
	t.Helper()
	plan, err := openWithHost(t, files).PlanRewrites(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if len(plan.Unchecked) > 0 {
		t.Errorf("values were not checked: %v", plan.Unchecked)
	}
	rewritten := maps.Clone(files)
	for _, file := range plan.Files {
		if rewritten[file.Path] = file.After; file.Before != files[file.Path] {
			t.Errorf("%s: Before = %q, expected the file's content", file.Path, file.Before)
		}
	}
	return rewritten
}

func convertToWindowsText(files map[string]string) map[string]string {
	converted := map[string]string{}
	for name, text := range files {
		if converted[name] = strings.ReplaceAll(text, "\n", "\r\n"); strings.HasSuffix(name, ".ts") {
			converted[name] = "\uFEFF" + converted[name]
		}
	}
	return converted
}

// Each directory of the archive is a project, and NAME.after is the expected content of the file NAME.
func TestRewrites(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/rewrites.txtar")
	if err != nil {
		t.Fatal(err)
	}
	originals, results := map[string]map[string]string{}, map[string]map[string]string{}
	for _, file := range archive.Files {
		name, path, _ := strings.Cut(file.Name, "/")
		if originals[name] == nil {
			originals[name], results[name] = map[string]string{}, map[string]string{}
		}
		path, isResult := strings.CutSuffix(path, ".after")
		if results[name][path] = string(file.Data); !isResult {
			originals[name][path] = string(file.Data)
		}
	}
	for name, files := range originals {
		t.Run(name, func(t *testing.T) {
			for _, variant := range [][2]map[string]string{
				{files, results[name]},
				{results[name], results[name]},
				{convertToWindowsText(files), convertToWindowsText(results[name])},
			} {
				for path, actual := range applyRewrites(t, variant[0]) {
					if actual != variant[1][path] {
						t.Errorf("%s is\n%s\nexpected\n%s", path, actual, variant[1][path])
					}
				}
				if t.Failed() {
					return
				}
			}
		})
	}
}

// Each example is a.ts, followed by other files as in a txtar archive.
var unsafeRewrites = map[string]string{
	"a throw":                       `function f(n: number) { if (n) return 1; throw new Error("x"); } export const x = f(1);`,
	"a read that a test guards":     `function f(o: any) { if (!o.p) return 0; const q = o.p.q; return q + q; } export const x = f({});`,
	"reordered reads":               `function f(o: any) { if (!o.p) return 0; const a = o.a; const b = o.b; return b + a; } export const x = f({});`,
	"a receiver":                    `function f(o: any) { if (!o.p) return 0; const m = o.m; return m(); } export const x = f({});`,
	"a subject that is read again":  `function f(o: any) { switch (o.k) { case 1: return 1; case 2: return o.k; } } export const x = f({});`,
	"a type in a branch":            `function f(n: number) { if (n) { type T = 1; return 1 as T; } return 2; } export const x = f(1);`,
	"a directive":                   "function f(n: number) { if (n) return 1;\n// @ts-expect-error\nreturn n.x; } export const x = f(1);",
	"a hoisted function":            `function f(n: number) { if (n) return 1; return g(); function g() { return 2; } } export const x = f(1);`,
	"recursion without a type":      `function f(n: number) { if (n) return f(n - 1); return 0; } export const x = f(1);`,
	"a shadowed undefined":          `function f(undefined: number) { if (undefined > 1) return 1; } export const x = f(1);`,
	"a const of another case":       `function f(n: number) { switch (n) { case 1: const a = 1; case 2: return a; } } export const x = f(1);`,
	"a reassigned let":              `let n = 1; export function increment() { n++; } export const x = n;`,
	"a let that eval may assign":    `let n = 1; export function f(code: string) { eval(code); } export const x = n;`,
	"a let without a value":         `let n; export const x = n;`,
	"the key __proto__":             `const K = "__proto__"; export const x = { [K]: {} };`,
	"a key of type string":          `const K: string = "a"; export const x = { [K]: 1 };`,
	"a key that is written twice":   `const K = "a"; export const x = { a: 1, [K]: 2 };`,
	"a key that a parameter hides":  `const K = "a"; const f = (K: string) => ({ [K]: 1 }); export const x = f("b");`,
	"a key with a comment":          `const K = "a"; export const x = { [K /* kept */]: 1 };`,
	"a key of a mutable object":     `const o = { k: "a" }; export const x = { [o.k]: 1 };`,
	"an ambiguous star":             "export * from './b'; export * from './c';\n-- b.ts --\nexport const n = 1;\n-- c.ts --\nexport const n = 2;",
	"a star beside a package's":     "export * from './b'; export * from 'package';\n-- b.ts --\nexport const n = 1;",
	"a star under a type":           "export * from './b'; export type n = 1;\n-- b.ts --\nexport const n = 1;",
	"a star in a CommonJS object":   "export * from './b'; export const z = 1;\n-- b.ts --\nexport const n = 1;\n-- c.ts --\nimport * as a from './a'; export const x = { ...a };\n-- package.json --\n{}",
	"a loose comparison":            `const n: any = "1"; export const x = n == 1;`,
	"a null test of a property":     `const o: any = {}; export const x = o.p == null;`,
	"a helper with a hidden name":   "import { Module, Queue } from '@kit/core'; const size = 1; const f = () => new Queue({ size });\nexport const M = Module(({ size }) => ({ q: f() }));\n-- b.ts --\nimport { M } from './a'; export const x = M({});",
	"a helper that reorders a call": "import { Queue } from '@kit/core'; const o = { a: 1, b: 2 }; const f = (a, b) => new Queue({ b, a });\nexport const x = [o.a, f(o.a, o.b)];",
}

// parseExample reads a.ts and further files from a txtar archive.
func parseExample(text string) map[string]string {
	archive := txtar.Parse([]byte(text))
	files := map[string]string{"a.ts": string(archive.Comment)}
	for _, file := range archive.Files {
		files[file.Name] = string(file.Data)
	}
	return files
}

func TestUnsafeRewritesAreNotOffered(t *testing.T) {
	for name, text := range unsafeRewrites {
		edits := openWithHost(t, parseExample(text)).ListEdits(t.Context(), "")
		if len(edits) == 0 || slices.ContainsFunc(edits, func(edit project.Edit) bool { return edit.Rewrite != nil }) {
			t.Errorf("%s: expected edits without a rewrite, got %+v", name, edits)
		}
	}
}

func TestEditsHaveEachSiteOnce(t *testing.T) {
	edits := openWithHost(t, parseExample(`import { name } from "./lib"; export const x = [name(1), name(2)];
-- b.ts --
import { name } from "./lib"; export const y = name(3);
-- lib.ts --
import { createHash } from "node:crypto";
const hash = (text: string) => createHash("sha1").update(text).digest("hex");
export function name(value: unknown) {
  if (value === 1) return "one";
  if (typeof value !== "string") throw new Error("expected a string");
  return hash(value.replace(/_/g, "-"));
}
`)).ListEdits(t.Context(), "")
	var actual []string
	for _, edit := range edits {
		actual = append(actual, edit.At.String()+" "+strings.Join(edit.Blocks, ","))
	}
	expected := []string{"lib.ts:2:32 a.ts,b.ts", "lib.ts:4:3 a.ts,b.ts", "lib.ts:5:7 a.ts,b.ts", "lib.ts:5:34 a.ts,b.ts", "lib.ts:6:29 a.ts,b.ts"}
	if !slices.Equal(actual, expected) {
		t.Errorf("edits = %q, expected %q", actual, expected)
	}
}
