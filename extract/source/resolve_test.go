package source

import (
	"strings"
	"testing"
)

func formatTarget(imp *Import) string {
	switch {
	case imp.Target != nil:
		return imp.Target.Path
	case imp.Missing:
		return "missing"
	}
	return "package"
}

// assertResolves checks what each specifier names in the file importer of the project p.
func assertResolves(t *testing.T, files fileTexts, importer string, options Options, expected map[string]string) *Graph {
	t.Helper()
	files["p/main.ts"] = `import "./` + importer + `";`
	files["p/"+importer] = ""
	for specifier := range expected {
		files["p/"+importer] += `import "` + specifier + `";`
	}
	g := mustLoad(t, files.fs(), "p", options)
	for _, imp := range g.Find(importer).Imports {
		assertEqual(t, imp.Specifier, formatTarget(&imp), expected[imp.Specifier])
	}
	return g
}

func newEmptyFiles(names string) fileTexts {
	files := fileTexts{}
	for name := range strings.FieldsSeq(names) {
		files[name] = ""
	}
	return files
}

func TestRelativeSpecifiers(t *testing.T) {
	files := newEmptyFiles(`p/a.ts p/a.js p/a.prod.ts p/a/index.ts p/only.js p/view.tsx p/m.mts p/c.cts p/index.ts p/dir.ts/index.js
		p/types.d.ts p/main/lib.ts p/exports/e.ts p/node_modules/x/i.js p/é%.ts up.ts`)
	files["p/data.json"], files["p/a b.ts"] = "1", ""
	files["p/main/package.json"] = `{"main": "lib.js"}`
	files["p/exports/package.json"] = `{"exports": {"types": "./e.d.ts", "import": "./e.js"}}`
	assertResolves(t, files, "sub/i.ts", Options{}, map[string]string{
		"../a": "a.ts", "../a.js": "a.ts", "../a.ts": "a.ts", "../a.prod": "a.prod.ts", "../a.prod.js": "a.prod.ts",
		"../a/": "a/index.ts", "../a/.": "a/index.ts", "..": "index.ts", "./nowhere/../../a": "a.ts", "../dir.ts": "dir.ts/index.js",
		"../only": "only.js", "../view": "view.tsx", "../view.jsx": "view.tsx", "../m.mjs": "m.mts", "../c.cjs": "c.cts",
		"../data": "data.json", "../a%20b": "a b.ts", "../é%25": "é%.ts", "../é%": "missing", "../main/": "missing", "../exports": "missing",
		"../../up": "../up.ts", "/up": "../up.ts", "file:///up.ts": "../up.ts",
		"../a#b": "a.ts", "../m": "missing", "../A": "missing", "../types": "missing", "../types.d.ts": "missing", "../../../up": "missing", "../a.ts/": "missing", ".": "missing",
		"../node_modules/x/i.js": "package", "../node_modules/y/i.js": "package", "x": "missing", "y": "package", "node:fs": "package", "node:absent": "missing", "": "missing",
	})
	assertResolves(t, files, "sub/j.js", Options{}, map[string]string{"../a.js": "a.js", "../a": "a/index.ts", "../a.prod.js": "a.prod.ts"})
	files["p/tsconfig.json"] = `{"compilerOptions": {"allowJs": true}}`
	assertResolves(t, files, "sub/j.js", Options{}, map[string]string{"../a.js": "a.ts", "../a": "a.ts"})
}

func TestTsconfigPaths(t *testing.T) {
	files := newEmptyFiles(`p/src/a.ts p/src/dir/index.ts p/gen/b.ts p/deep/c.ts p/exact.ts p/bare.ts p/t.d.ts host/index.ts p/node_modules/x/i.ts`)
	files["p/tsconfig.json"] = "\ufeff" + `{ // as people write it
		"compilerOptions": { "paths": {
			"@/*": ["./src/*", "./gen/*"], "@/deep/*": ["./deep/*"], "@/exact": ["./exact.ts"], "#x/*.js": ["./src/*"], /* … */
			"types": ["./t.d.ts"], "host": ["../host"], "shared": ["../host"], "mine": ["./exact"], "x": ["./node_modules/x/i.ts"],
		}, },
	}`
	g := assertResolves(t, files, "i.ts", Options{IsPackage: func(s string) bool { return s == "host" || s == "mine" }}, map[string]string{
		"@/a": "src/a.ts", "@/a/.": "src/a.ts", "@/a.js": "src/a.ts", "@/dir": "src/dir/index.ts", "@/b": "gen/b.ts", "@/deep/c": "deep/c.ts", "@/exact": "exact.ts",
		"#x/a.js": "src/a.ts", "shared": "../host/index.ts", "mine": "exact.ts",
		"@/none": "missing", "bare": "package", "types": "package", "host": "package", "x": "package",
	})
	assertEqual(t, "Configs", strings.Join(g.Configs, " "), "tsconfig.json")
}

func TestTsconfigExtends(t *testing.T) {
	files := newEmptyFiles(`base/lib/a.ts base/lib/bare.ts p/own/b.ts`)
	files["p/tsconfig.json"] = `{"extends": ["@acme/strict", "absent/tsconfig.json", "../base/first", "../base/second.json"], "compilerOptions": {"target": "es2020"}}`
	files["base/first.json"] = `{"extends": "./empty", "compilerOptions": {"baseUrl": "lib", "paths": {"lost": ["a"]}, "target": "es5"}}`
	files["base/second.json"] = `{"extends": "./empty", "compilerOptions": {"paths": {"~/*": ["*"], "own/*": ["${configDir}/own/*"]}}}`
	files["base/empty.json"] = `// nothing`
	files["node_modules/@acme/strict/tsconfig.json"] = `{"compilerOptions": {"experimentalDecorators": true}}`
	g := assertResolves(t, files, "i.ts", Options{}, map[string]string{"~/a": "../base/lib/a.ts", "own/b": "own/b.ts", "bare": "../base/lib/bare.ts", "lost": "package"})
	assertEqual(t, "Tsconfig", g.resolver.formatCompilerOptions(g.Find("i.ts").file), `{"compilerOptions":{"experimentalDecorators":true,"target":"es2020"}}`)
	assertEqual(t, "Tsconfig of a file that it does not cover", g.resolver.formatCompilerOptions(g.Find("../base/lib/a.ts").file), "")
	assertEqual(t, "Notes", strings.Join(g.Notes, "\n"), `tsconfig.json:1:30: the base config "absent/tsconfig.json" was not found, so its settings are not applied`)
	assertEqual(t, "Configs", len(g.Configs), 5)
}

func TestOnlyTheProjectsTsconfigApplies(t *testing.T) {
	files := newEmptyFiles(`p/both.ts p/app/both.ts p/app/inner.ts`)
	files["p/tsconfig.json"] = `{"compilerOptions": {"paths": {"@/*": ["./*"]}}}`
	files["p/app/tsconfig.json"] = files["p/tsconfig.json"]
	assertResolves(t, files, "app/i.ts", Options{}, map[string]string{"@/both": "both.ts", "@/inner": "missing"})
}

func TestTsconfigThatTsxCannotUse(t *testing.T) {
	files := newEmptyFiles(`p/a.ts`)
	files["p/tsconfig.json"] = `{"extends": "./absent", "compilerOptions": {"paths": {"alias": ["./a.ts"]}}}`
	assertResolves(t, files, "i.ts", Options{}, map[string]string{"alias": "package", "./a": "a.ts"})
	files["p/tsconfig.json"] = `{"compilerOptions": {"paths": {"alias": ["a.ts"]}}}`
	assertResolves(t, files, "i.ts", Options{}, map[string]string{"alias": "missing", "./a": "a.ts", "node:fs": "package"})
}

func TestRequireResolution(t *testing.T) {
	files := newEmptyFiles(`p/a.js p/a.ts p/a/index.js p/dir/lib.ts p/a%20b.ts p/data.json.ts`)
	files["p/package.json"], files["p/dir/package.json"], files["p/data.json"] = `{}`, `{"main": "lib.js"}`, "1"
	assertResolves(t, files, "i.ts", Options{}, map[string]string{
		"./a": "a.ts", "./a.js": "a.ts", "./a/": "a/index.js", "./dir": "dir/lib.ts", "./a%20b": "a%20b.ts", "./data.json": "data.json", "#a": "missing",
	})
	assertResolves(t, files, "j.js", Options{}, map[string]string{"./a": "a.js", "./dir": "missing", "./dir/lib": "dir/lib.ts", "./dir/lib.js": "missing"})
}

func TestPackageJSON(t *testing.T) {
	files := newEmptyFiles(`p/node.ts p/other.ts p/lib/a.ts p/lib/private/b.ts p/both.js p/both.ts p/ws/src/main.ts p/ws/src/x.ts away/index.ts p/node_modules/real/index.js`)
	files["p/package.json"] = `{"name": "@me/app", "type": "module", "exports": {".": "./other.js", "./lib/*": "./lib/*.js"}, "imports": {
		"#env": {"browser": "./other.ts", "require": "./other.ts", "node": {"import": "./node.js"}, "default": "./other.ts"},
		"#lib/*": "./lib/*", "#lib/*.js": "./lib/private/*.js", "#lib/private/*": null, "#both": "./both.js",
		"#list": [{"deno": "./node.ts"}, "./other.ts"], "#dep": "real", "#ws": "ws", "#gone": "./gone.js"}}`
	files["p/ws/package.json"] = `{"main": "./src/main.js"}`
	files["p/node_modules/ws"], files["p/node_modules/away"] = "-> ../ws", "-> ../../away"
	assertResolves(t, files, "i.ts", Options{}, map[string]string{
		"#env": "node.ts", "#lib/a": "lib/a.ts", "#lib/b.js": "lib/private/b.ts", "#list": "other.ts", "#both": "both.js", "#ws": "ws/src/main.ts",
		"#lib/private/b": "missing", "#lib/a/": "missing", "#gone": "missing", "#unknown": "missing", "#dep": "package",
		"@me/app": "other.ts", "@me/app/lib/a": "lib/a.ts", "@me/app/node": "missing",
		"ws": "ws/src/main.ts", "ws/src/x": "ws/src/x.ts", "away": "package", "real": "package",
	})
	files["p/i.ts"] = `require("#env")`
	assertEqual(t, "require", formatTarget(&mustLoad(t, files.fs(), "p", Options{}).Find("i.ts").Imports[0]), "other.ts")
}

func TestCandidates(t *testing.T) {
	g := mustLoad(t, fileTexts{"p/a.ts": `import "./b.js"; import "./gone"`, "p/b.tsx": ``}.fs(), "p", Options{})
	a := g.Find("a.ts")
	assertEqual(t, "resolved", strings.Join(g.ListCandidates(a, &a.Imports[0]), " "), "b.ts b.tsx")
	assertEqual(t, "missing", strings.Join(g.ListCandidates(a, &a.Imports[1]), " "),
		"gone.ts gone.tsx gone.jsx gone.js gone.json gone gone/index.ts gone/index.tsx gone/index.jsx gone/index.js gone/index.json")
}
