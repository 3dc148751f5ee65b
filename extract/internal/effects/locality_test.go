package effects_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

// addRandomProject adds to files a project in directory whose files import only one another.
func addRandomProject(files map[string]string, directory string, random *rand.Rand, statements []statement) {
	pickCode := func() string { return statements[random.IntN(len(statements))].code }
	for name, text := range map[string]string{
		"config.ts":   declareConfig,
		"checked.ts":  declareConfig + declareCoin + pickCode(),
		"importer.ts": `import "./checked"; export const text = [1, 2].join();`,
		"script.ts":   `import { cfg } from "./config"; cfg.a;` + declareCoin + pickCode(),
		"derived.ts":  `import { cfg } from "./config"; export const total = cfg.a + cfg.inner.x;`,
		"survivor.ts": `import { total } from "./derived"; export const doubled = total * 2;`,
		// This takes most of the fold's steps, and the next has no end.
		"costly.ts":  "const f = (n) => n > 0 ? f(n - 1) + f(n - 1) : 1; export const x = f(18);",
		"endless.ts": "const f = (n) => n > 0 ? f(n - 1) + f(n - 1) : 1; export const x = f(60);",
		"loader.ts":  "export const plugin = (await import(process.argv[2])).start();",
	} {
		files[directory+"/"+name] = text
	}
}

var mayWriteBuiltin = regexp.MustCompile(`prototype|Prototype|Date\.now =|globalThis`)

func TestUnrelatedFilesChangeNoVerdict(t *testing.T) {
	var statements []statement
	for _, s := range readStatements(t) {
		if !mayWriteBuiltin.MatchString(s.code) {
			statements = append(statements, s)
		}
	}
	describeVerdicts := func(files map[string]string) map[string]string {
		project, verdicts := solveFiles(t, files)
		described := map[string]string{}
		for _, file := range project.Files {
			if strings.HasPrefix(file.Path, "m/") {
				described[file.Path] = fmt.Sprint(verdicts.Folds(file.Path), file.Blockers)
			}
		}
		if !verdicts.Folds("m/costly.ts") {
			t.Errorf("m/costly.ts does not fold: %s", described["m/costly.ts"])
		}
		return described
	}
	for seed := range uint64(40) {
		random, files := rand.New(rand.NewPCG(seed, 0)), map[string]string{}
		addRandomProject(files, "m", random, statements)
		expected := describeVerdicts(files)
		for _, directory := range []string{"a", "b", "c", "y", "z"} {
			addRandomProject(files, directory, random, statements)
		}
		if actual := describeVerdicts(files); !maps.Equal(actual, expected) {
			t.Fatalf("seed %d:\n  actual %v\nexpected %v", seed, actual, expected)
		}
	}
}
