package differential

import (
	"cmp"
	"embed"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	//go:embed testdata/builtins.grammar
	grammarText string
	//go:embed testdata/builtins_prelude.ts
	prelude string
	//go:embed testdata/libraries/*.ts
	libraryPrograms embed.FS

	sectionHeader = regexp.MustCompile(`^\[([A-Za-z]+)\]$`)
	nonterminal   = regexp.MustCompile(`@[A-Za-z]+~?`)
)

const moduleManifest = `{"type":"module"}`

// A grammar holds the productions of each nonterminal.
type grammar map[string][]string

func parseGrammar(text string) grammar {
	productions, name := grammar{}, ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if header := sectionHeader.FindStringSubmatch(line); header != nil {
			name = header[1]
		} else if words, isList := strings.CutPrefix(line, "one of "); isList {
			productions[name] = append(productions[name], strings.Fields(words)...)
		} else if line != "" && line[0] != '#' {
			productions[name] = append(productions[name], line)
		}
	}
	return productions
}

// expand derives text from a nonterminal. With depth it prefers productions with fewer nonterminals.
func (g grammar) expand(random *rand.Rand, name string, depth int) string {
	production := g[name][random.IntN(len(g[name]))]
	for range 2 * (depth - 3) {
		if other := g[name][random.IntN(len(g[name]))]; strings.Count(other, "@") < strings.Count(production, "@") {
			production = other
		}
	}
	return nonterminal.ReplaceAllStringFunc(production, func(reference string) string {
		if inner := strings.Trim(reference, "@~"); g[inner] != nil {
			return g.expand(random, inner, depth+1)
		}
		return reference
	})
}

// A builtinCase is one generated expression. Cases share a project, which saves processes.
type builtinCase struct {
	seed       uint64
	expression string
}

// isConstant selects the cases, one in five, whose expression can fold.
func (c builtinCase) isConstant() bool { return c.seed%5 == 0 }

// writeCases writes a project whose result has one element for each case.
func (h *harness) writeCases(cases []builtinCase) writtenProject {
	program, format := prelude+"export const result = [\n", "  await evaluate(async () => (%s)),\n"
	if cases[0].isConstant() {
		program, format = "export const result = [\n", "  %s,\n"
	}
	for _, c := range cases {
		program += fmt.Sprintf(format, c.expression)
	}
	files := map[string]string{"package.json": moduleManifest, "main.ts": program + "];\n"}
	return writtenProject{h.writeProject(project{files: files}, h.t.TempDir()), cases[0].seed}
}

func (h *harness) splitResult(result outcome) (elements []json.RawMessage) {
	if result.Error != "" {
		h.t.Fatal(result.Error)
	}
	h.check(json.Unmarshal([]byte(result.JSON), &elements))
	return elements
}

// compareCases builds cases, and halves them until each refusal is that of one case.
func (h *harness) compareCases(cases []builtinCase, expected []json.RawMessage) (refusedCount, differentCount int) {
	result := h.runBuild(h.writeCases(cases))
	if half := len(cases) / 2; result.Error != "" && half > 0 {
		refusedCount, differentCount = h.compareCases(cases[:half], expected[:half])
		refusedInRest, differentInRest := h.compareCases(cases[half:], expected[half:])
		return refusedCount + refusedInRest, differentCount + differentInRest
	} else if result.Error != "" {
		h.t.Logf("seed %d is refused: %s", cases[0].seed, result.Error)
		return 1, 0
	}
	for i, actual := range h.splitResult(result) {
		if !isSameJSON(string(actual), string(expected[i])) {
			differentCount++
			h.t.Errorf("seed %d differs: %s\n  tsx: %s\nbuild: %s", cases[i].seed, cases[i].expression, expected[i], strings.Join(strings.Fields(string(actual)), " "))
		}
	}
	return 0, differentCount
}

// TestBuiltinsEqualTsx compares generated expressions over the built-ins. tsx loads them all, since a
// case's result is the name of the error if it throws.
func TestBuiltinsEqualTsx(t *testing.T) {
	const casesPerProject = 50
	h, productions, total := newHarness(t), parseGrammar(grammarText), cmp.Or(*caseCount, 500)
	var constants, expressions []builtinCase
	for i := range total {
		c := builtinCase{seed: *firstSeed + uint64(i)}
		list, start := &expressions, "expression"
		if c.isConstant() {
			list, start = &constants, "constant"
		}
		c.expression = productions.expand(rand.New(rand.NewPCG(c.seed, 0)), start, 0)
		*list = append(*list, c)
	}
	// Constants come in smaller batches, because one that does not fold makes its whole file run.
	batches := slices.AppendSeq(slices.Collect(slices.Chunk(constants, casesPerProject/5)), slices.Chunk(expressions, casesPerProject))
	var projects []writtenProject
	for _, batch := range batches {
		projects = append(projects, h.writeCases(batch))
	}
	var refusedCount, differentCount int
	for i, expected := range h.runTsx(projects, filepath.Join(t.TempDir(), "outcomes")) {
		refused, different := h.compareCases(batches[i], h.splitResult(expected))
		refusedCount, differentCount = refusedCount+refused, differentCount+different
	}
	t.Logf("%d cases: %d equal, %d refused, %d differ", total, total-refusedCount-differentCount, refusedCount, differentCount)
	if refusedCount > 1 && (total-refusedCount)*100 < total*minBuildPercent {
		t.Errorf("too few cases build: expected %d%%", minBuildPercent)
	}
}

func TestLibrariesEqualTsx(t *testing.T) {
	h := newHarness(t)
	for _, library := range []string{"lodash", "zod", "yaml", "js-yaml"} {
		program, err := libraryPrograms.ReadFile("testdata/libraries/" + library + ".ts")
		h.check(err)
		directory := t.TempDir()
		files := map[string]string{"package.json": moduleManifest, "main.ts": string(program)}
		p := writtenProject{project: h.writeProject(project{files: files, usesPackages: true}, directory)}
		expected := h.runTsx([]writtenProject{p}, filepath.Join(directory, "outcomes"))[0]
		if strings.HasPrefix(expected.Error, "ERR_MODULE_NOT_FOUND") {
			t.Skipf("%s is not installed beside tsx", library)
		}
		if actual := h.runBuild(p); expected.Error != "" || !isSameJSON(actual.JSON, expected.JSON) {
			t.Errorf("%s differs\n  tsx: %s%s\nbuild: %s%s", library, expected.JSON, expected.Error, actual.JSON, actual.Error)
		}
	}
}
