// Package repl is the interactive side of queries: it reads goals, rules and commands, one after
// the other, from a line editor or from a pipe.
package repl

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/query"
	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/queries/project"
	"github.com/tsad-dl/tsad-dl/solver"
)

// A REPL answers what a user types about one project.
type REPL struct {
	Session query.Session
	// Files are the paths of the build, for completion.
	Files []string
	// Why writes the explanation of a file's verdict in a snapshot.
	Why func(ctx context.Context, w io.Writer, snapshot *project.Snapshot, file string) error
	// Load reads files of rules.
	Load func(paths ...string) ([]solver.Source, error)
	// Report tells the user of an error, after which the session continues.
	Report func(error)

	out         *bufio.Writer
	definitions []definition
	// userRelations has the relations for which the user has typed facts.
	userRelations []string
}

// A definition is rules that the user added, and what to go back to without them.
type definition struct {
	source solver.Source
	before *project.Snapshot
}

// A LineReader returns the next line, io.EOF at the end, or ErrAborted if the user gave the line up.
type LineReader func(prompt string) (string, error)

// ErrAborted is a LineReader's error for Ctrl-C.
var ErrAborted = errors.New("aborted")

// Run answers entries until the input ends or says :quit. Ctrl-C stops only the current entry.
func (r *REPL) Run(ctx context.Context, read LineReader, out io.Writer) error {
	r.out = bufio.NewWriter(out)
	for ctx.Err() == nil {
		entry, err := readEntry(read)
		if err == nil {
			err = r.answerEntry(ctx, entry)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil && !errors.Is(err, ErrAborted) {
			return err
		}
	}
	return ctx.Err()
}

// readEntry joins lines for as long as they stop in the middle of a body.
func readEntry(read LineReader) (string, error) {
	entry, err := read("?- ")
	for err == nil && isIncomplete(entry) {
		var line string
		if line, err = read(" | "); errors.Is(err, io.EOF) {
			return entry, nil
		}
		entry += "\n" + line
	}
	return strings.TrimSpace(entry), err
}

func isIncomplete(entry string) bool {
	entry = strings.TrimSpace(entry)
	return !isComment(entry) && slices.ContainsFunc([]string{":-", ",", ";", "(", "{"}, func(end string) bool { return strings.HasSuffix(entry, end) })
}

func isComment(entry string) bool { return strings.HasPrefix(entry, "//") }

// answerEntry reports an entry's error itself, and returns only one that ends the session.
func (r *REPL) answerEntry(ctx context.Context, entry string) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt)
	defer stop()
	err := r.interpretEntry(ctx, entry)
	if err := r.out.Flush(); err != nil {
		return err
	}
	if errors.Is(err, io.EOF) {
		return err
	} else if err != nil {
		r.Report(err)
	}
	return nil
}

func (r *REPL) interpretEntry(ctx context.Context, entry string) error {
	switch {
	case entry == "" || isComment(entry):
		return nil
	case strings.HasPrefix(entry, ":"):
		return r.runCommand(ctx, entry)
	case strings.HasPrefix(entry, "?-"):
		return r.askGoal(ctx, strings.TrimSpace(entry[len("?-"):]), false)
	case entry == "help" || entry == "quit" || entry == "exit":
		return r.runCommand(ctx, ":"+strings.Replace(entry, "exit", "quit", 1))
	}
	goal, err := solver.ParseGoal(entry)
	switch {
	case err == nil && r.isFact(entry, goal):
		r.userRelations = append(r.userRelations, goal.Relations()...)
	case err == nil || !strings.Contains(entry, ":-") && !strings.HasPrefix(entry, "."):
		return r.askGoal(ctx, entry, false)
	}
	return r.defineRules(ctx, solver.Source{Name: fmt.Sprintf("entry %d", len(r.definitions)+1), Text: entry})
}

// isFact tells `mine("a.ts").` from the goal `runs("a.ts").`, by whether the relation is the user's own.
func (r *REPL) isFact(entry string, goal *solver.Goal) bool {
	relations := goal.Relations()
	return strings.HasSuffix(entry, ".") && len(goal.Columns()) == 0 && len(relations) == 1 &&
		(slices.Contains(r.userRelations, relations[0]) || !slices.Contains(r.listRelations(), relations[0]))
}

func (r *REPL) listRelations() []string {
	names, _ := r.Session.Snapshot.Relations(context.Background()) // an opened snapshot is solved already
	return names
}

func (r *REPL) askGoal(ctx context.Context, text string, explain bool) error {
	var file string
	if name, rest, _ := strings.Cut(text, " "); isQuery(name) && !strings.HasPrefix(rest, "(") {
		text, file = name, unquote(rest)
	}
	question, err := query.ParseQuestion(text, file)
	if err != nil {
		return err
	}
	question.Explain = explain
	result, err := r.Session.Ask(ctx, question)
	if err != nil {
		return err
	}
	for _, warning := range result.ListWarnings("start the repl with --run") {
		fmt.Fprintln(r.out, "warning:", warning)
	}
	return result.WriteText(ctx, r.out)
}

func isQuery(name string) bool {
	_, named := queries.Lookup(name)
	return named
}

// unquote lets a file be named with or without the quotes that a goal needs.
func unquote(name string) string { return strings.Trim(strings.TrimSpace(name), `"`) }

func (r *REPL) defineRules(ctx context.Context, source solver.Source) error {
	snapshot, err := r.Session.Snapshot.WithRules(ctx, source)
	if err != nil {
		return err
	}
	r.definitions = append(r.definitions, definition{source, r.Session.Snapshot})
	r.Session.Snapshot = snapshot
	return nil
}
