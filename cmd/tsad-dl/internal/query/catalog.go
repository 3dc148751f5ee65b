package query

import (
	"fmt"
	"io"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries"
)

// Catalog lists what can be asked: the ready-made queries, and the relations.
type Catalog struct{}

// WriteText writes a table of each.
func (Catalog) WriteText(w io.Writer) {
	var namedRows, relations [][]string
	for _, named := range queries.Named() {
		if named.AboutFile {
			named.Name += " (of a file)"
		}
		namedRows = append(namedRows, []string{named.Name, named.Summary})
	}
	for _, relation := range append(facts.Schema(), queries.Library()...) {
		relations = append(relations, []string{relation.String(), relation.Meaning})
	}
	fmt.Fprintln(w, "Named queries:")
	term.WriteTable(w, "  ", namedRows)
	fmt.Fprintln(w, "\nRelations:")
	term.WriteTable(w, "  ", relations)
}

// WriteJSON writes one line for each entry.
func (Catalog) WriteJSON(out io.Writer) error {
	w := js.NewJSONWriter(out, 2).Object().Key("queries").Array()
	for _, named := range queries.Named() {
		w.Object().Key("name").String(named.Name).Key("summary").String(named.Summary)
		w.Key("goal").String(named.Goal).Key("aboutFile").Bool(named.AboutFile).Key("rules").String(named.Source.Text).End()
	}
	w.End().Key("relations").Array()
	for _, relation := range append(facts.Schema(), queries.Library()...) {
		w.Object().Key("name").String(relation.Name).Key("columns").Array()
		for _, attribute := range relation.Attributes {
			w.String(attribute.Name)
		}
		w.End().Key("meaning").String(relation.Meaning).End()
	}
	return w.End().End().Close()
}
