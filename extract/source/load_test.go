package source

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A fileTexts maps paths to texts. A text that starts with "-> " is a symbolic link.
type fileTexts map[string]string

func (t fileTexts) fs() fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, text := range t {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
		if target, ok := strings.CutPrefix(text, "-> "); ok {
			fsys[name] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
		}
	}
	return fsys
}

func mustLoad(t testing.TB, fsys fs.FS, dir string, options Options) *Graph {
	t.Helper()
	g, err := Load(context.Background(), fsys, dir, options)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func joinPaths(modules []*Module) string {
	var names []string
	for _, m := range modules {
		names = append(names, m.Path)
	}
	return strings.Join(names, " ")
}

func assertEqual[T comparable](t testing.TB, what string, actual, expected T) {
	t.Helper()
	if actual != expected {
		t.Errorf("%s:\n got %v\nexpected %v", what, actual, expected)
	}
}

func TestDiscovery(t *testing.T) {
	files := fileTexts{}
	for name := range strings.FieldsSeq(`a.ts b.mts .hidden.ts c.tsx d.js e.cts types.d.ts types.d.mts a.test.ts a.spec.ts
		test.ts x.ts/inner.ts gen/g.ts gen/deep/h.ts node_modules/p/i.ts gen/node_modules/j.ts .git/k.ts [id]/é.ts`) {
		files["p/"+name] = ""
	}
	for _, c := range []struct {
		options  Options
		expected string
	}{
		{Options{}, ".hidden.ts [id]/é.ts a.ts b.mts gen/deep/h.ts gen/g.ts test.ts x.ts/inner.ts"},
		{Options{Include: []string{"./gen/"}}, "gen/deep/h.ts gen/g.ts"},
		{Options{Include: []string{"a*", "**/*.mts"}}, "a.ts b.mts"},
		{Options{Include: []string{"gen/**"}, Exclude: []string{"**/deep"}}, "gen/g.ts"},
		{Options{Exclude: []string{"*/*"}}, ".hidden.ts a.ts b.mts test.ts"},
	} {
		assertEqual(t, fmt.Sprint(c.options), joinPaths(mustLoad(t, files.fs(), "p", c.options).Modules), c.expected)
	}
}

func TestImportedFilesJoinByEdges(t *testing.T) {
	g := mustLoad(t, fileTexts{
		"p/a.ts": `import "./b.test"; import { v } from "../up"; import { T } from "../types"; import type { U } from "../unread";
			import data from "./data.json"; export const x = [data, () => import("./lazy.js"), () => require("./old.cjs")];`,
		"p/b.test.ts": `import "./view"`, "p/view.tsx": `export default <p/>`, "p/data.json": `{}`, "p/lazy.js": ``, "p/old.cjs": ``,
		"up.ts": `export const v = 1`, "types.ts": `import "./behind"; export type T = 1; export const w = 1`, "behind.ts": ``, "unread.ts": ``,
	}.fs(), "p", Options{})
	assertEqual(t, "modules", joinPaths(g.Modules), "../up.ts a.ts b.test.ts data.json lazy.js old.cjs view.tsx")
	assertEqual(t, "load order", joinPaths(g.LoadOrder), "view.tsx b.test.ts data.json a.ts ../up.ts lazy.js old.cjs")
	assertEqual(t, "target outside the build", g.Find("a.ts").Imports[2].Target, nil)
	assertEqual(t, "FindFS", g.FindFS("up.ts"), g.Find("../up.ts"))
	assertEqual(t, "Find of a stranger", g.Find("nope.ts"), nil)
	assertEqual(t, "IsJSON", g.Find("data.json").IsJSON(), true)
	for i, m := range g.Modules {
		assertEqual(t, "Index", m.Index, i)
	}
}

func TestSymbolicLinks(t *testing.T) {
	g := mustLoad(t, fileTexts{
		"link":          "-> real",
		"real/z.ts":     `import "./alias"; import "./vendor/v"; import "../outside/v"; import "./loop"`,
		"real/alias.ts": "-> z.ts", "real/self": "-> .", "real/up": "-> ..", "real/root": "-> /", "real/dangling.ts": "-> gone.ts",
		"real/loop.ts": "-> loop.ts", "real/vendor": "-> /outside/", "real/pkg": "-> ../node_modules/p",
		"outside/v.ts": `import "../beside"`, "outside/back": "-> ../real", "beside.ts": ``, "node_modules/p/i.ts": ``,
	}.fs(), "link", Options{})
	assertEqual(t, "modules", joinPaths(g.Modules), "../beside.ts vendor/v.ts z.ts")
	assertEqual(t, "Dir", g.Dir, "real")
	assertEqual(t, "Directories", strings.Join(g.Directories, " "), "outside real")
	imports := g.Find("z.ts").Imports
	assertEqual(t, "a link to the importer", imports[0].Target, g.Find("z.ts"))
	assertEqual(t, "two paths to one file", imports[1].Target, imports[2].Target)
	assertEqual(t, "a loop is missing", imports[3].Missing, true)
}

func TestProjectInsideNodeModules(t *testing.T) {
	g := mustLoad(t, fileTexts{"node_modules/p/a.ts": `import "./b.js"`, "node_modules/p/b.js": ``}.fs(), "node_modules/p", Options{})
	assertEqual(t, "modules", joinPaths(g.Modules), "a.ts b.js")
}

// failingFS fails to open the paths that hold "secret", and must not be asked for a "pipe".
type failingFS struct{ fs.FS }

func (r failingFS) Open(name string) (fs.File, error) {
	if strings.Contains(name, "pipe") {
		panic("opened " + name)
	}
	if strings.Contains(name, "secret") {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return r.FS.Open(name)
}

func TestSpecialFilesAreNeverOpened(t *testing.T) {
	fsys := fileTexts{"a.ts": `import "./pipe"`}.fs()
	fsys["pipe.ts"] = &fstest.MapFile{Mode: fs.ModeNamedPipe}
	g := mustLoad(t, failingFS{fsys}, ".", Options{})
	assertEqual(t, "modules", joinPaths(g.Modules), "a.ts")
	assertEqual(t, "Missing", g.Modules[0].Imports[0].Missing, true)
}

func TestErrors(t *testing.T) {
	for _, c := range []struct {
		files    fileTexts
		options  Options
		expected string
	}{
		{fileTexts{"q/a.ts": ""}, Options{}, "cannot open the directory p: file does not exist"},
		{fileTexts{"p": ""}, Options{}, "p is not a directory"},
		{fileTexts{"p/a.js": ""}, Options{}, "the directory holds no TypeScript files (*.ts, *.mts)"},
		{fileTexts{"p/a.ts": ""}, Options{Exclude: []string{"*"}}, "no TypeScript file (*.ts, *.mts) is left by the globs to include and exclude"},
		{fileTexts{"p/a.ts": ""}, Options{Include: []string{"[a"}}, `"[a" is not a valid glob`},
		{fileTexts{"p/x/secret.ts": ""}, Options{}, "cannot read x/secret.ts: permission denied"},
		{fileTexts{"p/secret/a.ts": ""}, Options{}, "cannot read the directory secret: permission denied"},
		{fileTexts{"p/a.ts": "", "tsconfig.json": "{\n  \"é\": ,\n}"}, Options{}, "../tsconfig.json:3:1: not valid JSON: invalid character '}' looking for beginning of value"},
		{fileTexts{"p/a.ts": "", "p/tsconfig.json": `{"compilerOptions": {"paths": {"é": "b"}}}`}, Options{}, "tsconfig.json:1:37: an entry of `paths` must be a list of strings"},
		{fileTexts{"p/a.ts": "", "p/tsconfig.json": `[]`}, Options{}, "tsconfig.json:1:1: a tsconfig must be an object"},
		{fileTexts{"p/a.ts": "", "p/tsconfig.json": `{"extends": "./b"}`, "p/b.json": `{"extends": "./tsconfig"}`}, Options{}, "b.json:1:13: `extends` has a cycle through tsconfig.json"},
		{fileTexts{"p/a.ts": `import "#a"`, "p/package.json": `{"imports" 1}`}, Options{}, "package.json:1:12: not valid JSON: invalid character '1' after object key"},
	} {
		_, err := Load(context.Background(), failingFS{c.files.fs()}, "p", c.options)
		assertEqual(t, "error", fmt.Sprint(err), c.expected)
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithCancel(context.Background())
	cancel()
	if _, err := Load(ctx, fileTexts{"a.ts": ""}.fs(), ".", Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestLoadErrors(t *testing.T) {
	for _, c := range []struct {
		name, text string
		cause      syntax.Cause
		expected   string
	}{
		{"latin1.ts", "// \uFFFD\n// caf\xe9", syntax.Invalid, "2:7: the file is not UTF-8 (byte 0xE9)"},
		{"marked.ts", "\xff\xfea\x00", syntax.Invalid, "1:1: the file is UTF-16"},
		{"unmarked.ts", "\x00a\x00;", syntax.Invalid, "1:1: the file is UTF-16"},
		{"huge.ts", strings.Repeat(" ", MaxFileSize+1), syntax.TooLarge, "1:1: the file is larger than the limit of 32 MiB"},
		{"data.json", "\ufeff[1,\n]", syntax.Invalid, "2:1: not valid JSON"},
		{"empty.json", "", syntax.Invalid, "1:1: not valid JSON"},
		{"style.css", "p {}", syntax.CannotLoad, "1:1: a .css file cannot be loaded"},
		{"broken.ts", "\ufeffconst = 1", syntax.Invalid, "1:7: "},
	} {
		g := mustLoad(t, fileTexts{"main.ts": `import { a } from "./` + c.name + `"; a`, c.name: c.text}.fs(), ".", Options{})
		m := g.Find(c.name)
		line, column := m.Position(m.LoadError.Start)
		if actual := fmt.Sprintf("%d:%d: %s", line, column, m.LoadError); !strings.HasPrefix(actual, c.expected) || m.LoadError.Cause != c.cause || m.Tree != nil || m.LoadError.End > len(m.Text) {
			t.Errorf("%s: got %s (cause %d), expected %s", c.name, actual, m.LoadError.Cause, c.expected)
		}
		assertEqual(t, "the importer's own faults", len(g.Find("main.ts").LinkErrors), 0)
	}
}

func TestCycles(t *testing.T) {
	g := mustLoad(t, fileTexts{
		"a.ts": `import "./b"`, "b.ts": `import "./c"; import "./d"`, "c.ts": `import "./b"`, "d.ts": `import "./c"; import "./self"`,
		"self.ts": `import "./self"`, "x.ts": `import "./y"`, "y.ts": `import { T } from "./x"; import("./x")`,
	}.fs(), ".", Options{})
	assertEqual(t, "load order", joinPaths(g.LoadOrder), "c.ts self.ts d.ts b.ts a.ts y.ts x.ts")
	var cycles []int
	for _, m := range g.Modules {
		cycles = append(cycles, m.Cycle)
	}
	if !slices.Equal(cycles, []int{0, 2, 2, 2, 1, 0, 0}) {
		t.Errorf("cycles of %s: %v", joinPaths(g.Modules), cycles)
	}
}
