package queries

import (
	"fmt"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
)

// UseFileFacts makes e look up positions and names file by file, through the function that
// extract's Project.FileFacts returns. That is faster for explaining a few files of many.
func (e *Explainer) UseFileFacts(rows func(relation string, file facts.Value) *facts.Relation) {
	e.fileFacts = rows
}

// selectEdgeRows returns the rows of site or usesName about the edge from f to g.
func (e *Explainer) selectEdgeRows(relation string, f, g facts.Value) [][]facts.Value {
	if e.fileFacts == nil {
		return e.selectRows(relation, f, g)
	}
	return e.fileFacts(relation, f).Select([]int{1}, g)
}

// findSite returns where in f an edge of that kind to g is or, failing that, where f imports g.
func (e *Explainer) findSite(f, g facts.Value, kind string) diagnostic.Position {
	at := diagnostic.Position{File: e.db.Text(f)}
	for _, row := range e.selectEdgeRows("site", f, g) {
		if found := e.db.Text(row[2]); found == kind || found == "import" && at.Line == 0 {
			at = e.newPosition(f, row[3], row[4])
		}
	}
	return at
}

// formatUsedNames returns the exports of g that f's fold reads, formatted for a message.
func (e *Explainer) formatUsedNames(f, g facts.Value) string {
	const maxNames = 3
	rows := e.selectEdgeRows("usesName", f, g)
	if len(rows) == 0 {
		return "a value"
	}
	var names []string
	for _, row := range rows[:min(len(rows), maxNames)] {
		names = append(names, "`"+e.db.Text(row[2])+"`")
	}
	if len(rows) > maxNames {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(rows)-maxNames)
	}
	return strings.Join(names, ", ")
}
