package queries

import (
	"embed"
	"io/fs"
	"strings"

	"github.com/tsad-dl/tsad-dl/solver"
)

//go:embed *.dl library/*.dl
var files embed.FS

// A Query is a ready-made question: a .dl file whose first line is its summary, and which has its
// goal in a comment that starts with "?-".
type Query struct {
	Name, Summary, Goal string
	// Source continues the rules, and defines what Goal mentions.
	Source solver.Source
	// AboutFile says that the query needs the fact subject(File), for the file that it is about.
	AboutFile bool
}

// Named returns the ready-made queries, sorted by name.
func Named() []Query {
	entries, _ := fs.ReadDir(files, ".") // embedded files cannot fail
	var named []Query
	for _, entry := range entries {
		if query, ok := Lookup(strings.TrimSuffix(entry.Name(), ".dl")); ok {
			named = append(named, query)
		}
	}
	return named
}

// Lookup returns the ready-made query of that name.
func Lookup(name string) (Query, bool) {
	query := Query{Name: name, Source: readSource(name)}
	for line := range strings.Lines(query.Source.Text) {
		comment := strings.TrimSpace(strings.TrimPrefix(line, "//"))
		if query.Summary == "" {
			query.Summary = comment
		}
		if goal, ok := strings.CutPrefix(comment, "?- "); ok {
			query.Goal = goal
		}
	}
	query.AboutFile = strings.Contains(query.Source.Text, ".decl subject(")
	return query, query.Goal != ""
}

// readSource returns an embedded file, which is empty if there is none of that name.
func readSource(name string) solver.Source {
	text, _ := files.ReadFile(name + ".dl")
	return solver.Source{Name: "queries/" + name + ".dl", Text: string(text)}
}
