package effects_test

import (
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/rules"
)

const (
	declareConfig = `export const cfg = { a: 1, name: "web", list: [3, 1, 2], inner: { x: 1 }, rows: [{ id: 1 }, { id: 2 }] };` + "\n"
	declareCoin   = "const coin = Date.now() > 0;\n"
)

// A statement is a line of testdata/statements.txt, with the first word and the rest of its section's title.
type statement struct{ outcome, topic, code string }

func readStatements(t testing.TB) (statements []statement) {
	t.Helper()
	table, err := os.ReadFile("testdata/statements.txt")
	if err != nil {
		t.Fatal(err)
	}
	for _, section := range strings.Split(string(table), "\n== ")[1:] {
		title, lines, _ := strings.Cut(strings.TrimSpace(section), "\n")
		outcome, topic, _ := strings.Cut(title, ": ")
		for code := range strings.SplitSeq(lines, "\n") {
			statements = append(statements, statement{outcome, topic, code})
		}
	}
	return statements
}

func solveFiles(t testing.TB, files map[string]string) (*extract.Project, *rules.Verdicts) {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	project, err := extract.Extract(t.Context(), fsys, ".", extract.Options{})
	if err != nil {
		t.Fatal(err)
	}
	verdicts, err := rules.Solve(t.Context(), project.Facts())
	if err != nil {
		t.Fatal(err)
	}
	return project, verdicts
}

func TestOnlyHarmlessSkippedCodeFolds(t *testing.T) {
	for _, s := range readStatements(t) {
		project, _ := solveFiles(t, map[string]string{"a.ts": declareConfig + declareCoin + s.code})
		blockers := project.Files[0].Blockers
		isRefused := slices.ContainsFunc(blockers, func(b diagnostic.Diagnostic) bool {
			return b.Rule == "X-Effect" || b.Rule == "X-Throws" || b.Rule == "X-Limit"
		})
		if s.outcome == "harmless" && len(blockers) > 0 || s.outcome != "harmless" && !isRefused {
			t.Errorf("%s: %s\n\tblockers: %v", s.outcome, s.code, blockers)
		}
	}
}

// foldsBesideRunningCode reports whether a fold of cfg's values survives code in a file that runs.
func foldsBesideRunningCode(t *testing.T, code string) bool {
	t.Helper()
	_, verdicts := solveFiles(t, map[string]string{
		"config.ts":   declareConfig,
		"script.ts":   `import { cfg } from "./config"; cfg.a;` + declareCoin + code,
		"derived.ts":  `import { cfg } from "./config"; export const total = cfg.a + cfg.inner.x;`,
		"survivor.ts": `import { total } from "./derived"; export const doubled = total * 2;`,
	})
	return verdicts.Folds("survivor.ts")
}

func TestWritesOfRunningCodeMakeFoldsStale(t *testing.T) {
	for _, s := range readStatements(t) {
		switch {
		case s.outcome == "writes" && foldsBesideRunningCode(t, s.code):
			t.Errorf("the write is missed: %s", s.code)
		case s.outcome == "harmless" && (s.topic == "reading" || s.topic == "copies") && !foldsBesideRunningCode(t, s.code):
			t.Errorf("a write is reported: %s", s.code)
		}
	}
}

// The reads of a file that may fail to load are not analysed, so its guards cannot be relied on.
func TestFileThatMayFailToLoadCountsAsRunningCode(t *testing.T) {
	_, verdicts := solveFiles(t, map[string]string{
		"throws.ts":    `if (Date.now() < 0) throw new Error();`,
		"limit.ts":     `export const limit = { count: 1 };`,
		"a_writer.ts":  `import { limit } from "./limit"; limit.count = 5;`,
		"count.ts":     `import { limit } from "./limit"; export const count = limit.count;`,
		"target.ts":    `export const target = { x: 1 };`,
		"guarded.ts":   `import { count } from "./count"; import { target } from "./target"; import "./throws"; if (count > 1) target.x = 2;`,
		"reader.ts":    `import { target } from "./target"; export const x = target.x;`,
		"unrelated.ts": `export const y = [1].join();`,
	})
	if folding, expected := verdicts.Folding(), []string{"unrelated.ts"}; !slices.Equal(folding, expected) {
		t.Errorf("the files that fold are %v, expected %v", folding, expected)
	}
}

// Any two files get verdicts. A bug in the analysis panics.
func FuzzProject(f *testing.F) {
	for i, s := range readStatements(f) {
		if i%10 == 0 {
			f.Add(s.code, `import * as a from "./a"; export const n = a.cfg.list.join();`)
		}
	}
	f.Fuzz(func(t *testing.T, first, second string) {
		solveFiles(t, map[string]string{
			"a.ts": declareConfig + declareCoin + first, "b.ts": second, "c.ts": `import "./a"; import "./b"; export const one = [1].join();`,
			"d.ts": `import { cfg } from "./a";` + second,
		})
	})
}
