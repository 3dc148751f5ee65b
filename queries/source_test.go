package queries_test

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/rules"
)

// A module is TypeScript text, and the same with its blockers taken out.
type module struct{ broken, fixed string }

// generateModules makes files that import earlier ones in each way that makes a different edge, and
// are blocked in each way that spreads differently.
func generateModules(seed uint64) []module {
	random := rand.New(rand.NewPCG(seed, 1))
	modules := make([]module, 3+random.IntN(10))
	for i := range modules {
		var imports, body strings.Builder
		var objects []string
		for _, g := range random.Perm(i)[:random.IntN(min(i, 3)+1)] {
			from := fmt.Sprintf(` from "./%s";`+"\n", strings.TrimSuffix(formatFileName(g), ".ts"))
			switch random.IntN(6) {
			case 0:
				fmt.Fprintf(&imports, `import "./%s";`+"\n", formatFileName(g))
			case 1:
				fmt.Fprintf(&imports, "import { n as n%d }%s", g, from)
				fmt.Fprintf(&body, "export const sum%[1]d = n%[1]d + 1;\n", g)
			case 2:
				fmt.Fprintf(&imports, "import { f as f%d }%s", g, from)
				fmt.Fprintf(&body, "export const result%[1]d = f%[1]d(1);\n", g)
			default:
				fmt.Fprintf(&imports, "import { o as o%d }%s", g, from)
				fmt.Fprintf(&body, []string{
					"export const held%[1]d = [o%[1]d];\n",
					"export const read%[1]d = o%[1]d.k;\n",
					"export function later%[1]d() { return o%[1]d.k; }\n",
				}[random.IntN(3)], g)
				objects = append(objects, fmt.Sprint("o", g))
			}
		}
		fixed := imports.String() + "export const n = 1, o = { k: 2 };\nexport const f = (x: number) => x + 1;\n" + body.String()
		blockers := []string{"export const pid = process.pid;", "export let count = 0;", `throw new Error("no");`}
		for _, object := range objects {
			blockers = append(blockers, object+".k = 3;")
		}
		if modules[i] = (module{fixed, fixed}); random.IntN(3) == 0 {
			modules[i].broken += blockers[random.IntN(len(blockers))]
		}
	}
	return modules
}

// extractModules extracts the modules, all broken but the one that is named.
func extractModules(t *testing.T, modules []module, fixed string) *extract.Project {
	fsys := fstest.MapFS{}
	for i, m := range modules {
		if fsys[formatFileName(i)] = (&fstest.MapFile{Data: []byte(m.broken)}); formatFileName(i) == fixed {
			fsys[formatFileName(i)].Data = []byte(m.fixed)
		}
	}
	return must(extract.Extract(t.Context(), fsys, ".", extract.Options{}))
}

func TestFileFactsChangeNoExplanation(t *testing.T) {
	for seed := range uint64(50) {
		project := extractModules(t, generateModules(seed), "")
		verdicts := must(rules.Solve(t.Context(), project.Facts()))
		whole, byFile := must(queries.Explain(t.Context(), verdicts)), must(queries.Explain(t.Context(), verdicts))
		byFile.UseFileFacts(project.FileFacts(verdicts.Model().Database()))
		for _, file := range verdicts.Running() {
			if got, expected := byFile.Why(file), whole.Why(file); !reflect.DeepEqual(got, expected) {
				t.Fatalf("seed %d: got %+v, expected %+v", seed, got, expected)
			}
		}
	}
}

func TestRemovingBlockersFromSourceFreesWhatWasSaid(t *testing.T) {
	solve := func(modules []module, fixed string) *rules.Verdicts {
		return must(rules.Solve(t.Context(), extractModules(t, modules, fixed).Facts()))
	}
	for seed := range uint64(100) {
		modules := generateModules(seed)
		verdicts := solve(modules, "")
		for _, cause := range must(queries.NewWhatIf(t.Context(), verdicts)).Causes() {
			if freed := len(verdicts.Running()) - len(solve(modules, cause.File).Running()); freed != cause.Frees || cause.UpperBound {
				t.Fatalf("seed %d: %+v frees %d", seed, cause, freed)
			}
		}
	}
}
