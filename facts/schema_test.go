package facts_test

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/facts"
)

var updateDocs = flag.Bool("update", false, "rewrite the tables of docs/relations.md")

// The page has one table for each source, below a comment that names it.
func TestRelationsPageHasTheSchema(t *testing.T) {
	const path = "../docs/relations.md"
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	tables := map[facts.RelationSource]string{}
	for _, relation := range facts.Schema() {
		var columns []string
		for _, attribute := range relation.Attributes {
			columns = append(columns, strings.TrimSuffix(attribute.Name+": "+attribute.Type, ": symbol"))
		}
		tables[relation.Source] += fmt.Sprintf("| `%s(%s)` | %s |\n", relation.Name, strings.Join(columns, ", "), relation.Meaning)
	}
	page := strings.ReplaceAll(string(data), "\r\n", "\n")
	expected := page
	for source, rows := range tables {
		marker := fmt.Sprintf("<!-- schema: %s -->\n", source)
		if !strings.Contains(page, marker) {
			t.Errorf("%s lacks %s", path, marker)
		}
		expected = regexp.MustCompile(marker+`(\|.*\n)*`).ReplaceAllLiteralString(expected, marker+"| Relation | A row says |\n|---|---|\n"+rows)
	}
	if *updateDocs {
		if err := os.WriteFile(path, []byte(expected), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if page != expected {
		t.Errorf("%s differs from the schema; run go test ./facts -update", path)
	}
}
