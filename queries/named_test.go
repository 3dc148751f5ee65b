package queries_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/solver"
)

// answerQuery returns the rows of a named query about the first file, each as one string.
func answerQuery(t *testing.T, w factSet, query queries.Query) []string {
	model := must(queries.Link(w.solve(t).Model(), must(solver.ParseGoal(query.Goal)).Relations(), query.Source, solver.Source{Text: "subject(" + solver.Quote(formatFileName(0)) + ")."}))
	var rows []string
	for _, row := range must(model.Query(t.Context(), must(solver.ParseGoal(query.Goal)))).Rows {
		var cells []string
		for _, value := range row {
			cells = append(cells, model.Database().Text(value))
		}
		rows = append(rows, strings.Join(cells, " "))
	}
	return rows
}

func TestEveryNamedQueryRunsAndIsDocumented(t *testing.T) {
	docs := string(must(os.ReadFile("../docs/queries.md")))
	for _, query := range queries.Named() {
		answerQuery(t, newRandomFactSet(1), query)
		if !strings.Contains(docs, "| `"+query.Name+"` |") || !strings.Contains(docs, query.Summary) {
			t.Errorf("docs/queries.md lacks %s: %s", query.Name, query.Summary)
		}
	}
}

func TestImportCyclesAreTheStronglyConnectedFiles(t *testing.T) {
	query, _ := queries.Lookup("import-cycles")
	for seed := range uint64(200) {
		w := newRandomFactSet(seed)
		reaches := make([][]int, len(w.files))
		for f := range w.files {
			reaches[f] = slices.Clone(w.files[f].imports)
			for i := 0; i < len(reaches[f]); i++ {
				for _, g := range w.files[reaches[f][i]].imports {
					if !slices.Contains(reaches[f], g) {
						reaches[f] = append(reaches[f], g)
					}
				}
			}
		}
		var expected []string
		for f := range w.files {
			for first := range w.files {
				if slices.Contains(reaches[f], first) && slices.Contains(reaches[first], f) {
					expected = append(expected, fmt.Sprint(formatFileName(first), " ", formatFileName(f)))
					break
				}
			}
		}
		if slices.Sort(expected); !slices.Equal(answerQuery(t, w, query), expected) {
			t.Fatalf("seed %d: got %v, expected %v", seed, answerQuery(t, w, query), expected)
		}
	}
}
