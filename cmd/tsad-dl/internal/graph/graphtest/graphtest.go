// Package graphtest makes projects for the tests of diagrams and of the page.
package graphtest

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/graph"
	"github.com/tsad-dl/tsad-dl/queries/project"
	"github.com/tsad-dl/tsad-dl/solver"
)

// Blocked is a line that makes its file a root cause.
const Blocked = "export const stage = process.env.STAGE;\n"

// Files are the sources of a project, by path.
type Files map[string]string

// Solve returns the project and its model. The extra sources continue the rules.
func (f Files) Solve(t testing.TB, extra ...solver.Source) (*project.Snapshot, *graph.Model) {
	t.Helper()
	fsys := fstest.MapFS{}
	for path, text := range f {
		fsys[path] = &fstest.MapFile{Data: []byte(text)}
	}
	snapshot, err := project.Open(t.Context(), fsys, ".", project.Options{})
	if err == nil {
		snapshot, err = snapshot.WithRules(t.Context(), extra...)
	}
	if err != nil {
		t.Fatal(err)
	}
	model, err := graph.New(t.Context(), snapshot)
	if err != nil {
		t.Fatal(err)
	}
	return snapshot, model
}

// NewSmallProject has a file of each kind, and the edges import, capture and needs.
func NewSmallProject() Files {
	return Files{
		"app.ts":        `import { settings } from "./lib/config";` + "\n" + Blocked + "export const all = settings;",
		"lib/config.ts": `export const settings = { password: "hunter2" }; export const port = 80;`,
		"lib/types.ts":  `export type Port = number;`,
		"sibling.ts":    `import { settings } from "./lib/config"; export const mine = { settings };`,
		"user.ts":       `import { stage } from "./app"; export const name = stage;`,
		"port.ts":       `import { port } from "./lib/config"; export const next = port + 1;`,
	}
}

// FormatChainName is the name of a file of NewChain.
func FormatChainName(i int) string { return fmt.Sprintf("f%05d.ts", i) }

// NewChain has n files in one directory, each importing the next. Every step-th is a root cause.
func NewChain(n, step int) Files {
	files := Files{}
	for i := range n {
		text := "export const x = 1;\n"
		if i%step == 0 {
			text += Blocked
		}
		if i+1 < n {
			text += fmt.Sprintf("import %q;\n", "./"+FormatChainName(i+1))
		}
		files[FormatChainName(i)] = text
	}
	return files
}

// NewOddNamesProject returns root causes whose names are markup in some format, and how each name is to be shown.
func NewOddNamesProject() (files Files, expectedNames map[string]string) {
	expectedNames = map[string]string{"new\nline.ts": `new\nline.ts`, "\u202eright.ts": `\u202eright.ts`}
	for _, name := range []string{
		`q"uote'.ts`, "[a]{b}(c)|]]>.ts", `back\slash\N\G.ts`, "<b>&amp;&lt;.ts", "#35;%20+&file=.ts", "`tick`.ts",
		"</script><img src=x>.ts", "<!--.ts", "日本語 é שלום 😀.ts", "__init__ *a* $$x$$.ts", "1. a.ts", "- b.ts",
		"www.example.ts", "direction TB.ts", "fa:fa-car.ts", "%%{init}%%.ts", "{{data}}.ts",
	} {
		expectedNames[name] = name
	}
	files = Files{}
	for name := range expectedNames {
		files[name] = Blocked
	}
	return files, expectedNames
}
