package extract_test

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/extract"
)

// describeExtraction lists all that an extraction gives: reasons, values and facts.
func describeExtraction(t *testing.T, p program, options extract.Options) string {
	project, err := extract.Extract(t.Context(), p.fs(), ".", options)
	if err != nil {
		t.Fatalf("seed %d: %v", p.seed, err)
	}
	var text strings.Builder
	fmt.Fprintln(&text, project.Counters, project.Assumptions)
	for _, file := range project.Files {
		fmt.Fprintln(&text, file.Path, file.Reason, file.Blockers)
		if file.Exports != nil {
			fmt.Fprintln(&text, encodeValue(file.Exports))
		}
	}
	db := project.Facts()
	for _, name := range db.Names() {
		if err := db.Write(&text, db.Find(name)); err != nil {
			t.Fatal(err)
		}
	}
	return text.String()
}

// With Options.Trace nothing is folded until the whole project is loaded, and no tree is released.
func TestFoldingWhileLoadingChangesNothing(t *testing.T) {
	for seed := range uint64(300) {
		p := generateProgram(seed)
		for _, profile := range []extract.Profile{extract.Full, extract.DataHost} {
			actual, expected := describeExtraction(t, p, extract.Options{Profile: profile}), describeExtraction(t, p, extract.Options{Profile: profile, Trace: true})
			if actual != expected {
				t.Fatalf("seed %d, profile %s:\n%s\nexpected:\n%s\n%s", seed, profile, actual, expected, p)
			}
		}
	}
}

func TestParallelFoldEqualsSerialFold(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	merged := program{files: map[string]string{
		"eager.ts": `export const base = { port: 80 }; const alias = base; export const same = alias;
			function inner(n) { return [alias.port, n].join() }
			export const outer = (n) => inner(n);
			export function blocked(n) { return [n].map((x) => x) }`,
		"lazy.ts":     `const table = { a: [1, 2] }, broken = process.env.X; export function get() { return table } export function fail() { return broken }`,
		"indirect.ts": `import { get } from "./lazy"; export function forward() { return get() } export { outer } from "./eager"`,
	}}
	uses := []string{
		`import { outer } from "./eager"; export const a = outer(%d)`,
		`import { blocked } from "./eager"; export const a = blocked(%d)`,
		`import * as all from "./eager"; export const a = [all.base, %d]`,
		`import { get } from "./lazy"; export const a = [get(), %d]`,
		`import { fail } from "./lazy"; export const a = [fail(), %d]`,
		`import { forward, outer } from "./indirect"; export const a = [forward(), outer(%d)]`,
	}
	for i := range 200 {
		merged.files[fmt.Sprintf("user%d.ts", i)] = fmt.Sprintf(uses[i%len(uses)], i)
		for name, text := range generateProgram(uint64(i)).files {
			merged.files[fmt.Sprintf("program%d/%s", i, name)] = text
		}
	}
	actual, expected := describeExtraction(t, merged, extract.Options{}), describeExtraction(t, merged, extract.Options{Trace: true})
	if actual != expected {
		t.Errorf("the folds differ:\n%s\nexpected:\n%s", actual, expected)
	}
}
