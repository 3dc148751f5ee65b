// Package query answers Datalog goals about a solved project, and shows the answers: as a table, TSV
// or JSON, with the proof of a row or the reason that there is none.
package query

import (
	"context"
	"fmt"
	"regexp"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts/spelling"
	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/queries/project"
	"github.com/tsad-dl/tsad-dl/solver"
)

// A Session is a snapshot, with any rules that a user has added.
type Session struct {
	Snapshot *project.Snapshot
	// FindPath returns the path in the build of a file that a user names.
	FindPath func(name string) (string, error)
}

// A Question is a goal, or a ready-made query.
type Question struct {
	goal *solver.Goal
	// text is the goal. A ready-made query has rules too, and may be about a file.
	text, file string
	rules      []solver.Source
	// Explain asks for the proof of each row, or the reason that there is none.
	Explain bool
}

// ParseQuestion reads a goal, or the name of a query and the file that it is about, if it needs one.
func ParseQuestion(text, file string) (Question, error) {
	question, text := Question{file: file}, strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(text), "?-"))
	query, named := queries.Lookup(text)
	switch {
	case named:
		text, question.rules = query.Goal, []solver.Source{query.Source}
	case isQueryName(text):
		return question, fmt.Errorf("no query is named %s; did you mean %s? A goal has arguments, as in runs(F)", text, findNearestQuery(text))
	}
	switch {
	case query.AboutFile && file == "":
		return question, fmt.Errorf("the query %s is about one file: name it with --file, or after the query in the repl", query.Name)
	case !query.AboutFile && file != "":
		return question, fmt.Errorf("only a named query about one file takes a file such as %s", file)
	}
	var err error
	question.text = text
	question.goal, err = solver.ParseGoal(text)
	return question, err
}

func isQueryName(text string) bool {
	return text != "" && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz-_") == ""
}

func findNearestQuery(name string) string {
	var names []string
	for _, query := range queries.Named() {
		names = append(names, query.Name)
	}
	nearest, _ := spelling.FindNearest(name, names)
	return nearest
}

// Ask answers a question. If a ground goal does not hold, the result says why.
func (s Session) Ask(ctx context.Context, question Question) (*Result, error) {
	answer, err := s.evaluate(ctx, question)
	if err != nil {
		return nil, err
	}
	r := &Result{Answer: answer, explain: question.Explain}
	if len(r.Rows) > 0 {
		return r, nil
	}
	if r.notes = s.findMisspelledFiles(question.goal); r.explain || len(r.Columns) == 0 {
		r.failures, err = answer.WhyNot(ctx)
	}
	return r, err
}

func (s Session) evaluate(ctx context.Context, question Question) (*project.Answer, error) {
	if question.file != "" {
		path, err := s.FindPath(question.file)
		if err != nil {
			return nil, err
		}
		question.rules = []solver.Source{{Name: "subject", Text: "subject(" + solver.Quote(path) + ")."}, question.rules[0]}
	}
	return s.Snapshot.Query(ctx, question.text, question.rules...)
}

// findMisspelledFiles has a note for each symbol of the goal that looks like a file, but is not one's path.
func (s Session) findMisspelledFiles(goal *solver.Goal) (notes []string) {
	for _, symbol := range goal.Symbols() {
		if !sourcePath.MatchString(symbol) {
			continue
		}
		if path, err := s.FindPath(symbol); err != nil {
			notes = append(notes, err.Error())
		} else if path != symbol {
			notes = append(notes, fmt.Sprintf("the relations have %s as %q", symbol, path))
		}
	}
	return notes
}

var sourcePath = regexp.MustCompile(`^[^*\\]*[^*\\.]\.m?ts$`) // and no pattern for match
