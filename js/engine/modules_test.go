package engine_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// newProjectFS makes a file system of alternating paths and texts.
func newProjectFS(files ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for file := range slices.Chunk(files, 2) {
		fsys[file[0]] = &fstest.MapFile{Data: []byte(file[1])}
	}
	return fsys
}

// newEngine returns an engine that loads modules from options.FS.
func newEngine(ctx context.Context, options engine.Options) *engine.Engine {
	options.Linker = must(source.NewLinker(options.FS, ".", source.LinkerOptions{}))
	return engine.New(ctx, options)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// formatJSON writes plain data as JSON.
func formatJSON(v js.Value) string {
	var parts []string
	switch v := v.(type) {
	case js.String:
		return strings.ReplaceAll(string(must(json.Marshal(string(v)))), `\u0026`, "&")
	case *js.Array:
		for _, item := range v.Items() {
			parts = append(parts, formatJSON(item))
		}
		return "[" + strings.Join(parts, ",") + "]"
	case *js.Object:
		for _, p := range v.Properties() {
			parts = append(parts, formatJSON(js.String(p.Key))+":"+formatJSON(p.Value))
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return string(must(js.ToString(v)))
}

// getOutcome emits what main.ts exports, without its functions, or gives `! ` and the error.
func getOutcome(e *engine.Engine) string {
	exports, err := e.Exports("main.ts")
	if err != nil {
		return "! " + err.Error()
	}
	data := slices.DeleteFunc(slices.Clone(exports.Properties()), func(p js.Property) bool { return p.Value.Kind() == js.KindFunction })
	emitted, err := new(engine.Emitter).Emit("", js.NewObject(data))
	if err != nil {
		return "! " + err.Error()
	}
	return formatJSON(emitted)
}

func TestModules(t *testing.T) {
	all := fstest.MapFS{}
	for _, file := range must(txtar.ParseFile("testdata/modules.txtar")).Files {
		all[file.Name] = &fstest.MapFile{Data: file.Data}
	}
	for _, expectedFile := range must(fs.Glob(all, "*/expected")) {
		t.Run(path.Dir(expectedFile), func(t *testing.T) {
			e := newEngine(t.Context(), engine.Options{FS: must(fs.Sub(all, path.Dir(expectedFile)))})
			expected := strings.TrimSpace(string(all[expectedFile].Data))
			for range 2 { // a module that failed fails again
				if actual := getOutcome(e); !strings.HasPrefix(actual, expected) {
					t.Errorf("actual  %s\nexpected %s", actual, expected)
				}
			}
		})
	}
}

func TestExpressions(t *testing.T) {
	for line := range strings.Lines(string(must(os.ReadFile("testdata/expressions.txt")))) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		arrow := strings.LastIndex(line, " => ")
		expression, expected := line[:arrow], strings.TrimSpace(line[arrow+len(" => "):])
		actual := getOutcome(newEngine(t.Context(), engine.Options{
			FS:  newProjectFS("main.ts", "export const x = "+expression),
			Env: map[string]*string{"GRANTED": new("yes"), "UNSET": nil},
		}))
		matches := actual == `{"x":`+expected+"}"
		if part, fails := strings.CutPrefix(expected, "! "); fails {
			matches = actual[0] == '!' && strings.Contains(actual, part)
		}
		if !matches {
			t.Errorf("%s\ngot  %.300s\nexpected %s", expression, actual, expected)
		}
	}
}

func TestGrants(t *testing.T) {
	var console strings.Builder
	e := newEngine(t.Context(), engine.Options{
		FS:      newProjectFS("main.ts", `console.log("%s", "a", { b: [1] }); export const x = Date.now() > 0 && Math.random() < 1`),
		Allow:   engine.Allow{Clock: true, Random: true},
		Console: &console,
	})
	if actual := getOutcome(e) + console.String(); actual != `{"x":true}a { b: [ 1 ] }`+"\n" {
		t.Error(actual)
	}
}

func TestLongChainOfImports(t *testing.T) {
	const length = 500
	files := []string{"main.ts", `export { n } from "./0"`, fmt.Sprint(length, ".ts"), "export const n = 0"}
	for i := range length {
		files = append(files, fmt.Sprint(i, ".ts"), fmt.Sprintf(`import { n as m } from "./%d"; export const n = m + 1`, i+1))
	}
	if actual := getOutcome(newEngine(t.Context(), engine.Options{FS: newProjectFS(files...)})); actual != fmt.Sprintf(`{"n":%d}`, length) {
		t.Error(actual)
	}
}

func TestOptionsAndTsconfig(t *testing.T) {
	e := newEngine(t.Context(), engine.Options{
		FS: newProjectFS(
			"main.ts", `import { params } from "params"; import "alias"; class A { field } export const x = [params, new A()]`,
			"tsconfig.json", `{"compilerOptions": {"useDefineForClassFields": false, "paths": {"alias": ["./lib/aliased.ts"]}}}`,
			"lib/aliased.ts", "", "unused.ts", ""),
		Modules: map[string]js.Value{"params": object("params", object("stage", js.String("dev")))},
	})
	if actual := getOutcome(e); actual != `{"x":[{"stage":"dev"},{}]}` {
		t.Error(actual)
	}
	if actual := e.ListFilesRead(); !slices.Equal(actual, []string{"lib/aliased.ts", "main.ts"}) {
		t.Error(actual)
	}
}

func TestLinkedPackageHasOneInstance(t *testing.T) {
	const store = "node_modules/.pnpm/"
	fsys := newProjectFS(
		"main.ts", `import { Core } from "core"; import { made } from "lexicon"; export const x = made instanceof Core`,
		store+"core/node_modules/core/index.js", "export class Core {}",
		store+"lexicon/node_modules/lexicon/index.js", `import { Core } from "core"; export const made = new Core()`)
	for link, target := range map[string]string{
		"node_modules/core":                 ".pnpm/core/node_modules/core",
		"node_modules/lexicon":              ".pnpm/lexicon/node_modules/lexicon",
		store + "lexicon/node_modules/core": "../../core/node_modules/core",
	} {
		fsys[link] = &fstest.MapFile{Data: []byte(target), Mode: fs.ModeSymlink}
	}
	if actual := getOutcome(newEngine(t.Context(), engine.Options{FS: fsys})); actual != `{"x":true}` {
		t.Error(actual)
	}
}

func TestCacheFollowsEdits(t *testing.T) {
	cache := new(engine.Cache)
	for _, n := range []string{"1", "1", "2"} {
		fsys := newProjectFS("main.ts", `export * from "./n"`, "n.ts", "export const n = "+n)
		if actual := getOutcome(newEngine(t.Context(), engine.Options{FS: fsys, Cache: cache})); actual != `{"n":`+n+"}" {
			t.Errorf("n = %s gave %s", n, actual)
		}
	}
}

func TestLoopsAreInterrupted(t *testing.T) {
	for _, loop := range []string{
		"for (;;) try { for (;;); } catch {}",
		"for (;;) await 0; export {}",
		"setInterval(() => {}, 1); await new Promise(() => {}); export {}",
	} {
		e := newEngine(t.Context(), engine.Options{
			FS:      newProjectFS("loop.ts", loop, "main.ts", "export const x = await Promise.resolve(1)"),
			Timeout: 200 * time.Millisecond,
		})
		if err := e.Run([]string{"loop.ts"}); !errors.Is(err, engine.ErrTimeout) {
			t.Errorf("%s: %v", loop, err)
		}
		if actual := getOutcome(e); actual != `{"x":1}` {
			t.Errorf("after %s: %s", loop, actual)
		}
	}
}

func TestCancellation(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	e := newEngine(ctx, engine.Options{FS: newProjectFS("loop.ts", "for (;;);")})
	if err := e.Run([]string{"loop.ts"}); !errors.Is(err, context.DeadlineExceeded) {
		t.Error(err)
	}
}
