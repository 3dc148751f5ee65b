package extract_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/internal/fold"
)

func mustExtract(t testing.TB, files map[string]string, words string, adjust ...func(*extract.Options)) *extract.Project {
	t.Helper()
	fsys, options := setUp(t, files, words)
	for _, f := range adjust {
		f(&options)
	}
	options.Trace = false
	project, err := extract.Extract(t.Context(), fsys, "project", options)
	if err != nil {
		t.Fatal(err)
	}
	return project
}

// newConstChain declares c0 as first, and each of n more consts by step, in which `$` is the one before.
func newConstChain(n int, first, step string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "const c0 = %s;\n", first)
	for i := range n {
		fmt.Fprintf(&text, "const c%d = %s;\n", i+1, strings.ReplaceAll(step, "$", fmt.Sprint("c", i)))
	}
	fmt.Fprintf(&text, "export const x = c%d;\n", n)
	return text.String()
}

func TestLimitsGiveLocatedReasons(t *testing.T) {
	for name, text := range map[string]string{
		"strings that double":  newConstChain(64, `"ab"`, "$ + $"),
		"shared arrays":        newConstChain(64, "[1]", "[$, $]"),
		"spreads that double":  newConstChain(64, "[1]", "[...$, ...$]"),
		"shared objects":       newConstChain(64, "{}", "{ a: $, b: $ }"),
		"a deep value":         newConstChain(fold.MaxValueDepth+1, "1", "[$]"),
		"a long chain":         newConstChain(fold.MaxNesting+10, "1", "$"),
		"branching recursion":  "const f = (n: number): number => n > 0 ? f(n - 1) + f(n - 1) + f(n - 1) : 1;\nexport const x = f(30);",
		"a long repeat":        `export const x = "a".repeat(5e8);`,
		"many nested brackets": "export const x = " + strings.Repeat("[", 2_000_000),
	} {
		t.Run(name, func(t *testing.T) {
			reason := mustExtract(t, map[string]string{"a.ts": text}, "").Files[0].Reason
			if reason == nil || reason.Rule != fold.XLimit || reason.At.EndLine == reason.At.Line && reason.At.EndColumn == reason.At.Column {
				t.Errorf("got %+v, expected a located X-Limit", reason)
			}
		})
	}
}

func TestManyFilesPastALimit(t *testing.T) {
	files := map[string]string{"z.ts": "export const x = [1, 2].join();"}
	for i := range 1000 {
		files[fmt.Sprintf("f%d.ts", i)] = "const f = (n) => n > 0 ? f(n - 1) + f(n - 1) : 1; export const x = f(60);"
	}
	for _, file := range mustExtract(t, files, "").Files {
		if limited := file.Reason != nil && file.Reason.Rule == fold.XLimit; limited == (file.Path == "z.ts") {
			t.Fatalf("%s: %+v", file.Path, file.Reason)
		}
	}
}

func TestLongChainOfConstsFolds(t *testing.T) {
	file := mustExtract(t, map[string]string{"a.ts": newConstChain(10_000, "0", "$ + 1")}, "").Files[0]
	if file.Reason != nil {
		t.Fatal(file.Reason)
	}
	assertEqual(t, "exports", formatValue(file.Exports), "{x:10000}")
}

// L8.10: resolution has no bound, since it does not recurse.
func TestLongChainOfImportsFolds(t *testing.T) {
	const length = 3000
	files := map[string]string{fmt.Sprintf("f%d.ts", length): "export const n = 0;"}
	for i := range length {
		files[fmt.Sprintf("f%d.ts", i)] = fmt.Sprintf(`import { n as next } from "./f%d"; export const n = next + 1;`, i+1)
	}
	assertEqual(t, "exports", formatValue(mustExtract(t, files, "").File("f0.ts").Exports), "{n:3000}")
}

// L7.8
func TestInterpretationIsBounded(t *testing.T) {
	files := map[string]string{}
	for i := range fold.MaxInterpretationDepth + 1 {
		files[fmt.Sprintf("m%d.ts", i)] = fmt.Sprintf(`import { Module } from "@kit/core"; import { M as Next } from "./m%d";
			export const M = Module(() => ({ inner: Next({}) }));`, i+1)
	}
	files[fmt.Sprintf("m%d.ts", len(files))] = `import { Module } from "@kit/core"; export const M = Module(() => ({}));`
	files["app.ts"] = `import { M } from "./m0"; export const x = M({});`
	for _, mode := range []string{"open", "executing"} {
		if reason := mustExtract(t, files, "kit "+mode).File("app.ts").Reason; reason == nil || reason.Rule != "F-Depth" {
			t.Errorf("%s: got %+v, expected F-Depth", mode, reason)
		}
	}
}

func TestCancellation(t *testing.T) {
	fsys, options := setUp(t, map[string]string{"a.ts": "export const x = 1;"}, "")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := extract.Extract(ctx, fsys, "project", options); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, expected the context's error", err)
	}
}

// Code that reads the end of a long chain of folded values writes nothing, wherever the chain is cut.
func TestReadingALongChainCostsNoFold(t *testing.T) {
	for length := 60; length < 70; length++ {
		files, single := map[string]string{}, "const v0 = { ports: [0] };\n"
		for i := 1; i <= length; i++ {
			link := fmt.Sprintf("const port%d = 1;\nexport const v%[1]d = { ports: [port%[1]d, v%d.ports.length] };\nexport const copy%[1]d = [...v%[1]d.ports];\n", i, i-1)
			files[fmt.Sprintf("f%d.ts", i)] = fmt.Sprintf("import { v%d } from './f%[1]d';\n", i-1) + link
			single += link
		}
		reader := fmt.Sprintf("console.log(JSON.stringify(v%d));\n", length)
		files["f0.ts"] = "export const v0 = { ports: [0] };"
		files[fmt.Sprintf("f%d.ts", length)] += reader
		files["single.ts"] = single + reader
		for _, file := range mustExtract(t, files, "").Files {
			if file.Reason != nil {
				t.Fatalf("length %d: %s: %s", length, file.Path, formatOutcome(file))
			}
		}
	}
}
