package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

func TestOnDemand(t *testing.T) {
	var table strings.Builder
	table.WriteString(`import { define } from "./define.js";`)
	for i := range 300 {
		fmt.Fprintf(&table, "export const Row%d = define(%[1]d);\n", i)
	}
	files := []string{
		"package.json", `{"type": "module"}`,
		"node_modules/kit/package.json", `{"type": "module", "exports": "./index.js"}`,
		"node_modules/kit/index.js", `import { tool } from "./tool.js"; export { tool }; export * from "./a.js"; export * from "./b.js";
			export * from "./table.js"; export * from "./lazy.js"; export * as all from "./b.js"; export { count as defined } from "./define.js"; export const own = 1;`,
		"node_modules/kit/tool.js", `import "absent"; console.log(process.env.HOME); export const tool = 1;`,
		"node_modules/kit/a.js", `import { missing } from "absent"; import { names } from "./names.js"; import { unread } from "./register.js"; import "./bare.js";
			import ports from "./ports.json" with { type: "json" }; export const readPort = () => ports.web;
			export const list = () => names, twice = 1, broken = () => { try { return missing + unread; } catch { return 0; } };`,
		"node_modules/kit/lazy.js", `import { make, log } from "dependency"; import { missing as tool } from "absent";
			const inner = make("inner"), outer = make("outer", inner); export const schema = make("schema", outer), getLog = () => [...log];
			export const plugin = { tool, settings: schema, describe() { return /^k[^ ]+$/gi.test("KIT"); } };`,
		"node_modules/dependency/index.js", `exports.log = []; exports.make = (name) => (exports.log.push(name), { name });`,
		"node_modules/kit/ports.json", `{"web": 80}`,
		"node_modules/kit/b.js", `export const twice = 2, b = 3; export default 4;`,
		"node_modules/kit/names.js", `export const names = [];`,
		"node_modules/kit/register.js", `import { names } from "./names.js"; names.push("register"); export const unread = 0;`,
		"node_modules/kit/bare.js", `import { names } from "./names.js"; export const length = names.push("bare");`,
		"node_modules/kit/define.js", `export let count = 0; export const define = (n) => (count++, { n });`,
		"node_modules/kit/table.js", table.String(),
	}
	for _, test := range []struct{ name, text, expected string }{
		{"skips tooling", `import { own, b, tool } from "kit"; export const x = [own, b], f = () => tool;`, `{"x":[1,3]}`},
		{"defers constants and members", `import { plugin, getLog } from "kit"; export const x = [plugin.describe(), plugin.describe(), getLog()];`, `{"x":[true,true,[]]}`},
		{"evaluates a deferred constant once", `import { plugin, schema, getLog } from "kit"; export const x = [plugin.settings === schema, getLog()];`, `{"x":[true,["inner","outer","schema"]]}`},
		{"assigns a deferred member", `import { plugin } from "kit"; plugin.tool = 2; export const x = plugin.tool;`, `{"x":2}`},
		{"keeps registrations", `import { list } from "kit"; export const x = list();`, `{"x":["register","bare"]}`},
		{"evaluates one row once", `import * as kit from "kit"; import { Row7, defined } from "kit"; export const x = [Row7, Row7 === kit.Row7, defined];`, `{"x":[{"n":7},true,1]}`},
		{"lists names", `import * as kit from "kit"; export const x = [Object.keys(kit.all), "twice" in kit, "default" in kit];`, `{"x":[["b","default","twice"],false,false]}`},
		{"has one instance for require", `import { createRequire } from "node:module"; import { Row7 } from "kit"; export const x = createRequire(import.meta.url)("kit").Row7 === Row7;`, `{"x":true}`},
		{"imports JSON", `import { readPort } from "kit"; export const x = readPort();`, `{"x":80}`},
		{"imports dynamically", `export const x = (await import("kit")).b;`, `{"x":3}`},
		{"fails on a missing name", `import { nope } from "kit"; export const f = () => nope;`, `! main.ts:1:1: SyntaxError: The requested module 'kit' does not provide an export named 'nope'`},
		{"fails on an ambiguous name", `import { twice } from "kit"; export const x = twice;`, `! main.ts:1:1: SyntaxError: The requested module 'kit' contains conflicting`},
		{"hides no failure from a catch", `import { broken } from "kit"; export const x = broken();`, `! node_modules/kit/a.js:1:1: cannot find module "absent"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			linker := must(source.NewLinker(newProjectFS(append(files, "main.ts", test.text)...), ".", source.LinkerOptions{
				IsOnDemand: func(specifier string) bool { return specifier == "kit" },
			}))
			e := engine.New(t.Context(), engine.Options{Linker: linker})
			if actual := getOutcome(e); !strings.HasPrefix(actual, test.expected) {
				t.Errorf("actual %s\nexpected %s", actual, test.expected)
			}
		})
	}
}
