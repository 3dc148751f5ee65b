package queries_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries/internal/closure"
)

var seeds = flag.Int("changes", 60, "the number of random changes that Affected is tried on")

func findAffectedBy(t *testing.T, files sources, options extract.Options, changed ...string) []string {
	t.Helper()
	db, err := files.extract(t, options).ChangeFacts(t.Context(), changed, nil)
	if err != nil {
		t.Fatal(err)
	}
	affected, err := closure.FindAffected(t.Context(), db)
	if err != nil {
		t.Fatal(err)
	}
	return affected
}

func TestAffected(t *testing.T) {
	files := sources{
		"port.ts":        `export const port = 80;`,
		"a.ts":           `import { port } from "./port"; export const a = port + 1;`,
		"b.ts":           `import { port } from "./port"; export const b = port + 2;`,
		"top.ts":         `import { a } from "./a"; export const top = a;`,
		"twice.ts":       `const two = 2; export function twice(n: number) { return n * two; }`,
		"c.ts":           `import { twice } from "./twice"; export const c = twice(1);`,
		"d.ts":           `import { twice } from "./twice"; export const d = twice(2);`,
		"limits.ts":      `export const limits = { workers: 2 }, version = 1;`,
		"tuning.ts":      `import { limits } from "./limits"; export const tuned = limits;`,
		"derived.ts":     `import { limits } from "./limits"; export const workers = limits.workers;`,
		"service.ts":     `import { workers } from "./derived"; export const threads = workers * 2;`,
		"versioned.ts":   `import { version } from "./limits"; export const v = version;`,
		"types.ts":       `export interface T {}`,
		"typed.ts":       `import type { T } from "./types"; export const typed: T = 1;`,
		"broken.ts":      `import { gone } from "./gone.js"; export const broken = gone;`,
		"lib.ts":         `export const lib = 1;`,
		"lib/index.ts":   `export const lib = 2;`,
		"uses-lib.ts":    `import { lib } from "./lib"; export const l = lib;`,
		"moved/index.ts": `export const moved = 1;`,
		"uses-moved.ts":  `import { moved } from "./moved"; export const m = moved;`,
		"json.ts":        `import data from "../data.json"; export const j = data;`,
		"../data.json":   `{}`,
		"package.ts":     `import { x } from "left-pad"; export const p = x;`,
		"nested/own.ts":  `export const own = 1;`,
	}
	everything := strings.Join(slices.Sorted(maps.Keys(files)), " ")
	for _, c := range []struct{ name, changed, expected string }{
		{"importers follow", "port.ts", "a.ts b.ts port.ts top.ts"},
		{"a sibling that takes a primitive stays out", "a.ts", "a.ts port.ts top.ts"},
		{"a sibling that calls a function without state stays out", "c.ts", "c.ts twice.ts"},
		{"X-Stale: readers of what it could write", "tuning.ts", "derived.ts limits.ts service.ts tuning.ts versioned.ts"},
		{"an import of types is not an edge", "types.ts", "types.ts"},
		{"a removed file", "gone.ts", "broken.ts"},
		{"a file that shadows another", "lib.ts", "lib.ts lib/index.ts uses-lib.ts"},
		{"a file that is shadowed", "lib/index.ts", "lib/index.ts"},
		{"a removed file that shadowed another", "moved.ts", "moved/index.ts uses-moved.ts"},
		{"JSON above the project", "../data.json", "../data.json json.ts"},
		{"a directory", "nested", "nested/own.ts"},
		{"a nested config", "nested/tsconfig.json", "nested/own.ts"},
		{"a lock file", "../package-lock.json", "package.ts"},
		{"an installed package", "node_modules/left-pad/index.js", "package.ts"},
		{"a removed tsconfig", "tsconfig.json", everything},
		{"a removed config of a built-in host", "chant.config.json", everything},
		{"another project's config", "../other/tsconfig.json", ""},
		{"a file that nothing reads", "README.md", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := strings.Join(findAffectedBy(t, files, extract.Options{}, c.changed), " "); got != c.expected {
				t.Errorf("%s affects\n%s, expected\n%s", c.changed, got, c.expected)
			}
		})
	}
}

func TestAffectedThroughWhatNoImportReaches(t *testing.T) {
	files := sources{
		"global.ts":   `globalThis.stage = "prod"; export const g = 1;`,
		"reader.ts":   `export const stage = globalThis.stage;`,
		"register.ts": `import { registry } from "@acme/kit/sub"; registry.size = 1; export const r = 1;`,
		"counted.ts":  `import { registry } from "@acme/kit/sub"; export const size = registry.size;`,
		"folded.ts":   `export const folded = 1;`,
	}
	for changed, expected := range map[string]string{"global.ts": "counted.ts global.ts reader.ts register.ts", "register.ts": "counted.ts register.ts"} {
		if got := strings.Join(findAffectedBy(t, files, extract.Options{}, changed), " "); got != expected {
			t.Errorf("%s affects %s, expected %s", changed, got, expected)
		}
	}
}

func TestAffectedByConfigsThatWereRead(t *testing.T) {
	description, err := host.Parse("host.json", []byte(`{"version": 1, "name": "kit", "packages": {"kit": {"module": "./kit.js"}}}`))
	if err != nil {
		t.Fatal(err)
	}
	files := sources{
		"tsconfig.json":       `{"extends": "../base/strict.json"}`,
		"../base/strict.json": `{}`,
		"../kit/kit.js":       `export const size = 1;`,
		"sized.ts":            `import { size } from "kit"; export const s = size;`,
		"alone.ts":            `export const alone = 1;`,
	}
	for changed, expected := range map[string]string{"../base/strict.json": "alone.ts sized.ts", "../kit/kit.js": "sized.ts", "../kit/gone.js": "sized.ts"} {
		if got := strings.Join(findAffectedBy(t, files, extract.Options{Host: description, HostDir: "kit"}, changed), " "); got != expected {
			t.Errorf("%s affects %s, expected %s", changed, got, expected)
		}
	}
}

// A randomProject is a random project. Each module exports the primitive n, the object o and the function f.
type randomProject struct {
	*rand.Rand
	files   sources
	imports map[string][]int
}

// There are two islands of that many modules, and no import leads from one to the other.
const islandSize = 7

func newRandomProject(seed uint64) *randomProject {
	s := &randomProject{rand.New(rand.NewPCG(seed, 6)), sources{}, map[string][]int{}}
	for i := range 2 * islandSize {
		s.writeFile(fmt.Sprintf("m%02d/index.ts", i), s.pickImports(i))
	}
	return s
}

func (s *randomProject) pickImports(i int) (imports []int) {
	first := i - i%islandSize
	for _, j := range s.Perm(islandSize)[:s.IntN(3)] {
		if first+j < i || first+j > i && s.IntN(12) == 0 {
			imports = append(imports, first+j)
		}
	}
	return imports
}

func (s *randomProject) pickText(choices ...string) string { return choices[s.IntN(len(choices))] }

func (s *randomProject) writeFile(name string, imports []int) {
	var head, body strings.Builder
	n, held := fmt.Sprint(s.IntN(100)), ""
	for _, j := range imports {
		taken := s.pickText("n", "n", "o", "f", "")
		if taken == "" {
			fmt.Fprintf(&head, "import \"@/m%02d\";\n", j)
			continue
		}
		local := fmt.Sprint(taken, j)
		fmt.Fprintf(&head, "import { %s as %s } from \"@/m%02d\";\n", taken, local, j)
		switch object := map[string]string{"o": local, "f": local + "()"}[taken]; {
		case taken == "n":
			n += " + " + local
		case s.IntN(4) == 0:
			fmt.Fprintf(&body, "%s.v = %d;\n", object, s.IntN(100))
		case s.IntN(2) == 0:
			n += " + " + object + ".v"
		default:
			held += ", " + local + ": " + object
		}
	}
	if s.IntN(6) == 0 {
		n += " + [1].map((x) => x)[0]"
	}
	if s.IntN(4) == 0 && held == "" { // a module without state
		fmt.Fprintf(&body, "export const n = %s, o = 0;\nexport function f() { return { v: n }; }\n", n)
	} else {
		fmt.Fprintf(&body, "export const n = %s, o = { v: %d%s };\nexport function f() { return %s; }\n", n, s.IntN(100), held, s.pickText("o", "{ v: n }"))
	}
	up := strings.Repeat("../", strings.Count(name, "/"))
	s.files[name], s.imports[name] = strings.ReplaceAll(head.String(), "@/", "./"+up)+body.String(), imports
}

// changeFiles changes a file of the first island, and reports whether the result shows all that the file used to import.
func (s *randomProject) changeFiles() (name string, showsImports bool) {
	i := s.IntN(islandSize)
	name = fmt.Sprintf("m%02d/index.ts", i)
	switch s.IntN(6) {
	case 0:
		delete(s.files, name)
		return name, len(s.imports[name]) == 0
	case 1:
		s.writeFile(name, s.pickImports(i))
		return name, false
	case 2:
		name = s.pickText("added.ts", fmt.Sprintf("m%02d.ts", i)) // the second shadows the index
		s.writeFile(name, s.pickImports(i))
	default:
		s.writeFile(name, slices.Compact(slices.Sorted(slices.Values(slices.Concat(s.imports[name], s.pickImports(i))))))
	}
	return name, true
}

// computeOutcomes returns each file's verdict, and its exports unless it runs in a project that fails to.
func computeOutcomes(t *testing.T, files sources) (verdicts map[string]bool, values map[string]string) {
	project, solved := files.solve(t, extract.Options{})
	exports := project.Folded(solved.Folds)
	if execution, err := project.Run(t.Context(), solved.Runs); err == nil {
		exports = execution.Exports
	}
	verdicts, values = map[string]bool{}, map[string]string{}
	for _, f := range project.Files {
		if verdicts[f.Path] = solved.Runs(f.Path); exports[f.Path] != nil {
			values[f.Path] = formatValue(exports[f.Path], 0)
		}
	}
	return verdicts, values
}

func formatValue(v js.Value, depth int) string {
	if js.IsPrimitive(v) {
		return fmt.Sprint(v)
	}
	if v.Kind() == js.KindFunction || depth > islandSize {
		return v.Kind().String()
	}
	var parts []string
	for key, part := range js.Entries(v) {
		parts = append(parts, key+": "+formatValue(part, depth+1))
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func TestNothingOutsideAffectedChanges(t *testing.T) {
	spared, altered := 0, 0
	for seed := range uint64(*seeds) {
		s := newRandomProject(seed)
		before := maps.Clone(s.files)
		changed, showsImports := s.changeFiles()
		affected := findAffectedBy(t, s.files, extract.Options{}, changed)
		if !showsImports {
			affected = append(affected, findAffectedBy(t, before, extract.Options{}, changed)...)
		}
		oldVerdicts, oldValues := computeOutcomes(t, before)
		newVerdicts, newValues := computeOutcomes(t, s.files)
		for file, runs := range newVerdicts {
			ran, existed := oldVerdicts[file]
			differs := !existed || ran != runs || oldValues[file] != "" && newValues[file] != "" && oldValues[file] != newValues[file]
			isListed, onOtherIsland := slices.Contains(affected, file), file >= fmt.Sprintf("m%02d", islandSize)
			if differs && !isListed || isListed && onOtherIsland {
				t.Fatalf("seed %d: %s differs: %v, but %s affects %v\nbefore: %v\nafter: %v", seed, file, differs, changed, affected, before, s.files)
			}
			if differs && file != changed {
				altered++
			} else if !isListed && !onOtherIsland {
				spared++
			}
		}
	}
	if altered < *seeds/4 || spared < *seeds {
		t.Errorf("the cases say little: %d other files changed, and %d of the same island were spared", altered, spared)
	}
}
