package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/js/engine"
)

func TestWhatPackagesMayDo(t *testing.T) {
	t.Setenv("TSAD_DL_TEST_SET", "secret")
	// Each case is a package, the body of its function `run`, and the start of the outcome or a part of the error.
	for _, c := range [][3]string{
		{"library", `return /\[native code\]/.test(String(argument)) || /^class/.test(argument.toString())`, `{"x":true}`},
		{"library", `try { null.a } catch (error) { return typeof error.message + typeof error.stack }`, `{"x":"stringstring"}`},
		{"library", `return String(exports.run)`, "holds an error's text or a function's source"},
		{"library", `return { [new Error().stack]: 1 }`, "holds an error's text or a function's source"},
		{"library", `return require("crypto").createHash("md5").update(String(exports.run)).digest("hex")`, "a function's source"},
		{"library", `return process.env.TSAD_DL_TEST_UNSET ?? "unset"`, `{"x":"unset"}`},
		{"library", `return process.env.TSAD_DL_TEST_SET`, "--env TSAD_DL_TEST_SET"},
		{"library", `return process.binding ? process.binding("util") : "fallback"`, `{"x":"fallback"}`},
		{"library", `return require("fs").readFileSync(__dirname + "/data.txt", "utf8")`, `{"x":"data"}`},
		{"library", `return require("fs").readFileSync(__dirname + "/../../main.ts", "utf8")`, "--allow read"},
		{"library", `const now = Date.now; return now() > 0`, "--allow clock"},
		{"lodash", `const now = Date.now; return 16 - now() > 0`, `{"x":false}`},
		{"lodash", `return Date.now()`, "--allow clock"},
	} {
		directory := "node_modules/" + c[0]
		actual := getOutcome(newEngine(t.Context(), engine.Options{FS: newProjectFS(
			"main.ts", fmt.Sprintf(`import { run } from %q; export const x = run(class {})`, c[0]),
			directory+"/index.js", "exports.run = function (argument) { "+c[1]+" }", directory+"/data.txt", "data")}))
		if !strings.Contains(actual, c[2]) {
			t.Errorf("%s in %s\nactual   %s\nexpected %s", c[1], c[0], actual, c[2])
		}
	}
}

// linearPrograms would take minutes, far past the default timeout, if each step took linear time. %d is the size.
var linearPrograms = map[string]string{
	"shift":  `const list = Array(%d).fill(1); let count = 0; while (list.length > 0) count += list.shift()`,
	"exec":   `const text = "é😀 ".repeat(%d), pattern = /é/gu; let count = 0; while (pattern.exec(text)) count++`,
	"sticky": `const text = "é".repeat(%d), digit = /\d/y; let count = 0; for (; count < text.length; count++) digit.lastIndex = count, digit.test(text)`,
	"suffix": `let text = "a".repeat(%d), count = 0; for (; /^a/.test(text); count++) text = text.slice(1)`,
}

func runLinearProgram(tb testing.TB, name string, size int) {
	program := fmt.Sprintf(linearPrograms[name], size) + "; export { count }"
	if actual := getOutcome(newEngine(tb.Context(), engine.Options{FS: newProjectFS("main.ts", program)})); actual != fmt.Sprintf(`{"count":%d}`, size) {
		tb.Errorf("%s: %s", name, actual)
	}
}

func TestLongLoopsFinish(t *testing.T) {
	for name := range linearPrograms {
		runLinearProgram(t, name, 100_000)
	}
}

func BenchmarkLongLoops(b *testing.B) {
	for name := range linearPrograms {
		for _, size := range []int{50_000, 500_000} {
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				for b.Loop() {
					runLinearProgram(b, name, size)
				}
			})
		}
	}
}

func BenchmarkStart(b *testing.B) {
	for b.Loop() {
		must(engine.New(b.Context(), engine.Options{}).NewFunction(nil))
	}
}

func TestLateWriteToCommonJSExport(t *testing.T) {
	fsys := newProjectFS("package.json", "{}", "main.ts", "export let ready = false; setTimeout(() => { ready = true })")
	if actual := getOutcome(newEngine(t.Context(), engine.Options{FS: fsys})); !strings.Contains(actual, "changes an export after loading") {
		t.Error(actual)
	}
}
