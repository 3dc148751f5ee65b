package source

import (
	"context"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func formatGraph(g *Graph, err error) string {
	if err != nil {
		return err.Error()
	}
	var text strings.Builder
	fmt.Fprintln(&text, g.Configs, g.Notes, g.Directories)
	for _, m := range g.Modules {
		fmt.Fprintln(&text, m.Path, m.FSPath, m.Cycle, m.Text, m.LoadError, m.LinkErrors)
		for _, imp := range m.Imports {
			fmt.Fprintf(&text, " %s %c\n", formatTarget(&imp), formatErasure(imp))
		}
	}
	return text.String()
}

func TestCachedLoadEqualsFreshLoad(t *testing.T) {
	code := []string{
		`export const v = 1`, `export type v = 1`, `import { v } from "./b"`, `export * from "../lib/c"`, `export { v } from "@/a"`,
		`import "./x"; import "#c"`, `import "../link/c"`, `syntax error`,
	}
	choices := map[string][]string{
		"p/a.ts": code, "p/b.ts": code, "p/b/index.ts": code, "p/x/y/a.ts": code, "p/x/index.js": code, "lib/c.ts": code, "lib/a.ts": code, "other/c.ts": code,
		"p/linked.ts": {"-> ../lib/a.ts", "-> a.ts", code[0]}, "link": {"-> lib", "-> other"}, "p/vendor": {"-> ../link", "-> ../other"},
		"tsconfig.json":   {`{"compilerOptions": {"paths": {"@/*": ["./lib/*"]}}}`, `{"compilerOptions": {"verbatimModuleSyntax": true}}`},
		"p/tsconfig.json": {`{"extends": "../tsconfig"}`, `{}`, ``, `{`},
		"p/package.json":  {`{"imports": {"#c": "./a.js"}}`, `{}`},
	}
	names := slices.Sorted(maps.Keys(choices))
	random := rand.New(rand.NewPCG(3, 4))
	fsys, cache := fileTexts{}.fs(), NewCache()
	for step := range 3000 {
		name := names[random.IntN(len(names))]
		if random.IntN(2) == 0 {
			delete(fsys, name)
		} else {
			maps.Copy(fsys, fileTexts{name: choices[name][random.IntN(len(choices[name]))]}.fs())
		}
		cache.Forget(name)
		cached := formatGraph(Load(context.Background(), fsys, "p", Options{Cache: cache}))
		if fresh := formatGraph(Load(context.Background(), fsys, "p", Options{})); cached != fresh {
			t.Fatalf("step %d, after %s changed:\n%s\nexpected:\n%s", step, name, cached, fresh)
		}
	}
}

func TestCacheKeepsAllThatIsNotForgotten(t *testing.T) {
	fsys, cache := fileTexts{"p/a.ts": `1`, "p/b.ts": `2`, "p/dir/c.ts": `3`, "p/link": "-> dir"}.fs(), NewCache()
	previous := mustLoad(t, fsys, "p", Options{Cache: cache})
	for _, c := range [][2]string{{"p/a.ts", "a.ts"}, {"p/dir", "dir/c.ts"}, {"p/link/c.ts", "dir/c.ts"}, {"elsewhere", ""}, {".", "a.ts b.ts dir/c.ts"}} {
		cache.Forget(c[0])
		g := mustLoad(t, fsys, "p", Options{Cache: cache})
		parsed := slices.DeleteFunc(slices.Clone(g.Modules), func(m *Module) bool { return m.Tree == previous.Find(m.Path).Tree })
		assertEqual(t, "parsed again after forgetting "+c[0], joinPaths(parsed), c[1])
		previous = g
	}
}
