package project_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

const generatedConfig = `export default { buildParams: {
  tier: { type: "string", enum: ["dev", "staging", "prod"], default: "dev" },
  a: { type: "boolean", default: false }, b: { type: "boolean", default: true }, c: { type: "boolean", default: false },
} };`

// listAllBindings returns the product of the parameters of generatedConfig.
func listAllBindings() (bindings []map[string]string) {
	for code := range 24 {
		bindings = append(bindings, map[string]string{
			"tier": []string{"dev", "staging", "prod"}[code/8], "a": fmt.Sprint(code&1 != 0), "b": fmt.Sprint(code&2 != 0), "c": fmt.Sprint(code&4 != 0),
		})
	}
	return bindings
}

// A generator writes well-typed programs over numbers, arrays of numbers and objects with numbers under x, y and z.
type generator struct {
	*rand.Rand
	// names has the variables in scope, by type, and functions those that take a number and an object.
	names     map[string][]string
	functions []string
	// hasFailures allows code that does not fold.
	hasFailures bool
}

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// expand replaces each <type> in one of the templates with an expression of that type.
func (g *generator) expand(depth int, templates ...string) string {
	text := g.pick(templates...)
	for _, kind := range []string{"number", "object", "array", "test", "key"} {
		parts := strings.Split(text, "<"+kind+">")
		for i := range len(parts) - 1 {
			parts[i] += g.generate(kind, depth-1)
		}
		text = strings.Join(parts, "")
	}
	return text
}

func (g *generator) generate(kind string, depth int) string {
	if names := g.names[kind]; len(names) > 0 && g.IntN(3) == 0 {
		return g.pick(names...)
	}
	switch {
	case kind == "key":
		return g.pick("x", "y", "z")
	case kind == "test" && depth <= 0:
		return g.pick("params.a", "params.b", "!params.c", `params.tier === "prod"`, `params.tier !== "dev"`)
	case kind == "test":
		return g.expand(depth, "<test>", "<test>", "(<test> && <test>)", "(<test> || <test>)", "(<number> > <number>)", "(<object>.<key> === undefined)")
	case depth <= 0:
		return map[string]string{"number": fmt.Sprint(10 + g.IntN(80)), "object": fmt.Sprintf("({ %s: %d })", g.generate("key", 0), 10+g.IntN(80)), "array": "[]"}[kind]
	case g.hasFailures && g.IntN(12) == 0:
		return g.expand(depth, "(<test> ? Object(<"+kind+">) : <"+kind+">)", "(<test> ? <"+kind+"> : (<test> ? null : { v: <"+kind+"> }).v)")
	case kind == "object" && len(g.functions) > 0 && g.IntN(4) == 0:
		return g.pick(g.functions...) + g.expand(depth, "(<object>)", "(<object>, <number>)", "(<object>, <object>.<key>)")
	case kind == "object":
		return g.expand(depth, "({ x: <number>, y: <number> })", "({ ...<object>, <key>: <number> })", "({ <key>: <number>, ...<object> })",
			"({ ...<object>, ...(<test> ? <object> : {}) })", "(<test> ? <object> : <object>)", "({ inner: <object> }).inner")
	case kind == "array":
		return g.expand(depth, "[<number>, <number>]", "[...<array>, <number>]", "[<number>, ...<array>, ...<array>]", "(<test> ? <array> : <array>)", "<array>.slice(1)")
	}
	return g.expand(depth, "(<number> + <number>)", "(<test> ? <number> : <number>)", "(<object>.<key> ?? <number>)", "(<array>[1] ?? <number>)",
		"<array>.length", "`${<number>}-${<array>.join()}`.length", "(<number>)")
}

// generateFiles returns a project in src/, in which each file may import from the earlier ones.
func generateFiles(seed uint64, hasFailures bool) map[string]string {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), hasFailures: hasFailures}
	files := map[string]string{"chant.config.ts": generatedConfig}
	for index := range 4 {
		g.names, g.functions = map[string][]string{}, nil
		text := "import { params } from \"@intentius/chant/params\";\n"
		for earlier := range index {
			if kind := g.pick("number", "object", "array", "function", "", ""); kind == "function" {
				g.functions = append(g.functions, fmt.Sprint(kind, earlier))
				text += fmt.Sprintf("import { function%d } from \"./f%[1]d\";\n", earlier)
			} else if kind != "" {
				g.names[kind] = append(g.names[kind], fmt.Sprint(kind, earlier))
				text += fmt.Sprintf("import { %s%d } from \"./f%[2]d\";\n", kind, earlier)
			}
		}
		text += g.expand(3, "const local = <object>;\n")
		g.names["object"] = append(g.names["object"], "local")
		if hasFailures && g.IntN(6) == 0 {
			text += g.expand(2, "if (<test>) throw new Error();\n", "if (<test>) local.x = 1;\n", "const { x: unused } = <test> ? null : <object>;\n")
		}
		for _, kind := range []string{"number", "array", "object"} {
			text += fmt.Sprintf("export const %s%d = %s;\n", kind, index, g.generate(kind, 3))
			g.names[kind] = append(g.names[kind], fmt.Sprint(kind, index))
		}
		text += fmt.Sprintf("export function function%d(o, n = %s) {\n", index, g.generate("number", 1))
		g.names["number"], g.names["object"] = []string{"n", "n", "y"}, append(g.names["object"], "o", "o")
		files[fmt.Sprintf("src/f%d.ts", index)] = text + "  const { y: given } = o, y = given ?? 11;\n  return " + g.generate("object", 2) + ";\n}\n"
	}
	return files
}

func openFiles(t *testing.T, files, params map[string]string) *project.Snapshot {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return must(project.Open(t.Context(), fsys, "src", project.Options{Params: params}))
}

// listLeaves returns the text of each primitive in the exports of the files that fold, by "file:subject".
func listLeaves(s *project.Snapshot) map[string]string {
	leaves := map[string]string{}
	var visit func(subject string, v js.Value)
	visit = func(subject string, v js.Value) {
		if js.IsPrimitive(v) {
			leaves[subject] = js.Inspect(v)
		}
		for key, member := range js.Entries(v) {
			if v.Kind() == js.KindArray {
				visit(subject+"["+key+"]", member)
			} else {
				visit(subject+"."+key, member)
			}
		}
	}
	for _, file := range s.Files() {
		for i := 0; !file.Runs() && i < len(file.Exports.Properties()); i++ {
			export := file.Exports.Properties()[i]
			visit(file.Path+":"+export.Key, export.Value)
		}
	}
	return leaves
}
