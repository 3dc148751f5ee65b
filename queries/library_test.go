package queries_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/queries"
)

var updateDocs = flag.Bool("update", false, "rewrite the library's table in docs/relations.md")

func TestEveryLibraryRelationLinksAndIsDocumented(t *testing.T) {
	const path, marker = "../docs/relations.md", "<!-- library -->\n"
	table := marker + "| Relation | A row says |\n|---|---|\n"
	model := newRandomFactSet(1).solve(t).Model()
	for _, relation := range queries.Library() {
		linked, err := queries.Link(model, []string{relation.Name})
		if err != nil || len(linked.Program().Columns(relation.Name)) != len(relation.Attributes) {
			t.Errorf("%s does not link: %v", relation.Name, err)
		}
		var columns []string
		for _, attribute := range relation.Attributes {
			columns = append(columns, strings.TrimSuffix(attribute.Name+": "+attribute.Type, ": symbol"))
		}
		table += fmt.Sprintf("| `%s(%s)` | %s |\n", relation.Name, strings.Join(columns, ", "), relation.Meaning)
	}
	page := strings.ReplaceAll(string(must(os.ReadFile(path))), "\r\n", "\n")
	expected := regexp.MustCompile(marker+`(\|.*\n)*`).ReplaceAllLiteralString(page, table)
	if *updateDocs {
		if err := os.WriteFile(path, []byte(expected), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if !strings.Contains(page, table) {
		t.Errorf("%s differs from the library; run go test ./queries -update", path)
	}
}
