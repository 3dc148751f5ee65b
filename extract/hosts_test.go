package extract_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// formatOutcome is a file's exports, or its reason.
func formatOutcome(file *extract.File) string {
	if r := file.Reason; r != nil {
		return fmt.Sprintf("%d:%d %s: %s. %s", r.At.Line, r.At.Column, r.Rule, r.Message, r.Hint())
	}
	return formatValue(file.Exports)
}

func expectOutcome(t *testing.T, project *extract.Project, path string, parts ...string) {
	t.Helper()
	actual := formatOutcome(project.File(path))
	if slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(actual, part) }) {
		t.Errorf("%s: got %s, expected %q", path, actual, parts)
	}
}

func newCallingSource(name string) string {
	return fmt.Sprintf("import { %s } from \"@kit/core\";\nexport const x = %[1]s(\"a\");", name)
}

func TestLoopsDoNotAddUp(t *testing.T) {
	files := map[string]string{"a.ts": newCallingSource("spin"), "c.ts": newCallingSource("queue"), "d.ts": newCallingSource("whirl"), "e.ts": newCallingSource("wrap")}
	for i := range 1000 {
		files[fmt.Sprintf("b%d.ts", i)] = newCallingSource("spin")
	}
	project := mustExtract(t, files, "kit", func(o *extract.Options) { o.Timeout = time.Second })
	expectOutcome(t, project, "a.ts", "2:18 X-Limit", "was stopped", "--timeout")
	expectOutcome(t, project, "b999.ts", "2:18 X-Limit", "an earlier timeout", "a.ts:2:18")
	expectOutcome(t, project, "c.ts", `{x:Queue{props:{name:"a"}}}`)
	expectOutcome(t, project, "d.ts", "was stopped")
	expectOutcome(t, project, "e.ts", `{x:{inner:"a"}}`)
}

// Timeouts in unrelated files change no verdict. Past the engine's limit there is an error instead.
func TestTimeoutsAreLocal(t *testing.T) {
	for loopCount, isError := range map[int]bool{3: false, 100: true} {
		files := map[string]string{}
		addDirectory := func(name, body string) {
			files[name+"/lib.ts"] = "export function compute() { let n = 1; " + body + " return n; }"
			files[name+"/app.ts"] = `import { compute } from "./lib"; export const x = compute();`
		}
		for i := range loopCount {
			addDirectory(fmt.Sprint("loop", i), "for (;;) n++;")
		}
		addDirectory("unrelated", "n++;")
		fsys, options := setUp(t, files, "executing")
		options.Timeout = 300 * time.Millisecond
		project, err := extract.Extract(t.Context(), fsys, "project", options)
		if errors.Is(err, engine.ErrTooManyTimeouts) != isError || !isError && err != nil {
			t.Fatalf("%d loops: got the error %v", loopCount, err)
		}
		if !isError {
			expectOutcome(t, project, "loop2/app.ts", "X-Limit", "was stopped")
			expectOutcome(t, project, "unrelated/app.ts", "{x:2}")
		}
	}
}

func TestHostNeedsTheEnvironment(t *testing.T) {
	files := map[string]string{"a.ts": newCallingSource("secret")}
	expectOutcome(t, mustExtract(t, files, "kit"), "a.ts", "2:18 F-Host-Admission", "--env SECRET")
	granted := func(o *extract.Options) { o.Env = map[string]*string{"SECRET": new("s")} }
	expectOutcome(t, mustExtract(t, files, "kit", granted), "a.ts", `{x:"s"}`)
}

func TestLoadHost(t *testing.T) {
	load := func(o *extract.Options) { o.LoadHost = true }
	files := map[string]string{"a.ts": "import { PORTS } from \"@kit/far\";\nexport const x = PORTS.web;"}
	project := mustExtract(t, files, "kit")
	assertEqual(t, "assumptions", fmt.Sprint(project.Assumptions), "[@kit/far was not loaded, and is trusted to export as the data that the host states: PORTS]")
	expectOutcome(t, mustExtract(t, files, "kit", load), "a.ts", "2:18 F-Import", "@kit/far", "Install the package")

	const agreeing = `class Text { constructor(text) { this.toString = () => text; } }
		export const PORTS = { web: 80, all: [80, 443] }, HERE = { get Zone() { return new Text("<zone>"); } }, vars = new Text("{vars}");`
	files["node_modules/@kit/far/package.json"] = `{ "type": "module", "main": "index.js" }`
	files["node_modules/@kit/far/index.js"] = agreeing
	assertEqual(t, "assumptions", fmt.Sprint(mustExtract(t, files, "kit", load).Assumptions), "[]")

	files["node_modules/@kit/far/index.js"] = strings.NewReplacer("web: 80", "web: 8080", "<zone>", "?").Replace(agreeing)
	project = mustExtract(t, files, "kit", load)
	expectOutcome(t, project, "a.ts", "{x:8080}")
	if actual := fmt.Sprint(project.Assumptions); !strings.HasSuffix(actual, "may be wrong about: PORTS.web, HERE.Zone]") {
		t.Errorf("assumptions: %s", actual)
	}
}

// F-Host-Registry
func TestPackageContradictsItsDescription(t *testing.T) {
	for registration, expected := range map[string]string{
		`"module": "./core.js", "helpers": ["absent"]`: `registers "absent", but @kit/core does not export it`,
		`"module": "./core.js", "helpers": ["TIERS"]`:  "something other than a function",
		`"module": "./absent.js"`:                      "which is not a file",
	} {
		fsys, options := setUp(t, map[string]string{"a.ts": newCallingSource("wrap")}, "kit")
		var err error
		if options.Host, err = host.Parse("host.json", []byte(`{"version": 1, "name": "kit", "packages": {"@kit/core": {`+registration+`}}}`)); err != nil {
			t.Fatal(err)
		}
		if _, err := extract.Extract(t.Context(), fsys, "project", options); !strings.Contains(fmt.Sprint(err), expected) {
			t.Errorf("%s: got %v, expected %s", registration, err, expected)
		}
	}
}

// Before ES2022, a field without an initializer makes no property.
func TestHostIsCompiledUnderItsTsconfig(t *testing.T) {
	for target, expected := range map[string]string{"ES2020": `{x:Box{label:"a"}}`, "ES2022": `{x:Box{note:undefined,label:"a"}}`} {
		fsys, options := setUp(t, map[string]string{
			"a.ts":          "import { Box } from \"box\";\nexport const x = new Box(\"a\");",
			".host/box.ts":  "export class Box { note?: string; label: string; constructor(label: string) { this.label = label; } }",
			"tsconfig.json": `{"files": [".host/box.ts"], "compilerOptions": {"target": "` + target + `"}}`,
		}, "")
		description, err := host.Parse("host.json", []byte(`{"version": 1, "name": "box", "packages": {"box": {"module": "./box.ts"}}}`))
		if err != nil {
			t.Fatal(err)
		}
		options.Host, options.HostDir = description, "project/.host"
		project, err := extract.Extract(t.Context(), fsys, "project", options)
		if err != nil {
			t.Fatal(err)
		}
		expectOutcome(t, project, "a.ts", expected)
	}
}
