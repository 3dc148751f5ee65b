package source

import (
	"testing"
)

func formatErasure(imp Import) byte {
	switch {
	case imp.Erased && imp.Edge:
		return 'e'
	case imp.Erased:
		return '-'
	case imp.Lazy && imp.Edge:
		return 'z'
	case imp.Edge:
		return 'L'
	}
	return '?'
}

// The expected values are those of esbuild.
func TestErasure(t *testing.T) {
	options := []string{``, `"verbatimModuleSyntax": true`, `"preserveValueImports": true`, `"importsNotUsedAsValues": "preserve"`}
	// One letter for each of the options: L loads, z is lazy, e is erased but an edge, - is neither.
	for text, expected := range map[string]string{
		`import "./b"`:                             "LLLL",
		`import {} from "./b"`:                     "-L-L",
		`import type { T } from "./b"`:             "----",
		`import { type T } from "./b"`:             "-L-L",
		`import { type v } from "./b"`:             "-L-L",
		`import { T } from "./b"; let t: T`:        "-LLL",
		`import { v } from "./b"; let t: typeof v`: "eLLL",
		`import { T, v } from "./b"; v`:            "LLLL",
		`import { v } from "./b"; export { v }`:    "LLLL",
		`import { v } from "./b"; (v => v)()`:      "eLLL",
		`import * as b from "./b"`:                 "eLLL",
		`import * as types from "./types"`:         "-LLL",
		`import b = require("./b")`:                "LLLL",
		`import type b = require("./b")`:           "----",
		`export {} from "./b"`:                     "-L-L",
		`export { type T } from "./b"`:             "-L-L",
		`export type { T } from "./b"`:             "----",
		`export type * from "./b"`:                 "----",
		`export * from "./b"`:                      "LLLL",
		`export * as b from "./b"`:                 "LLLL",
		"import(`./b`)":                            "zzzz",
		`import(name); require("./b")`:             "zzzz",
	} {
		var actual []byte
		for _, option := range options {
			files := fileTexts{"a.ts": text, "b.ts": `export type T = 1; export const v = 1`, "types.ts": `export type T = 1`, "tsconfig.json": `{"compilerOptions": {` + option + `}}`}
			actual = append(actual, formatErasure(mustLoad(t, files.fs(), ".", Options{}).Find("a.ts").Imports[0]))
		}
		assertEqual(t, text, string(actual), expected)
	}
}

func TestJavaScriptErasesNothing(t *testing.T) {
	assertEqual(t, "Erased", LoadFile("a.js", `import { unused } from "./b"`).Imports[0].Erased, false)
}

func TestTsconfigAppliesToTheFilesThatItCovers(t *testing.T) {
	for lists, covered := range map[string]bool{
		``:                         true,
		`"include": ["src"]`:       true,
		`"include": ["./**/*.ts"]`: true,
		`"include": ["../p/src"]`:  true,
		`"include": ["src/*"]`:     false,
		`"include": ["src/[id]"]`:  true,
		`"include": ["lib"]`:       false,
		`"exclude": ["**/a.ts"]`:   false,
		`"files": []`:              false,
		`"files": ["src/[id]/a.ts"], "exclude": ["src"]`: true,
	} {
		files := fileTexts{"p/src/[id]/a.ts": `import {} from "x"`, "p/tsconfig.json": `{"compilerOptions": {"verbatimModuleSyntax": true}, ` + lists + `}`}
		assertEqual(t, lists, mustLoad(t, files.fs(), "p", Options{}).Modules[0].Imports[0].Loads(), covered)
	}
}
