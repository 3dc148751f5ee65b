package repl

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/query"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
)

// A command is an entry that starts with a colon. It may be shortened while it stays the first match.
type command struct {
	name, argument, help string
	run                  func(ctx context.Context, argument string) error
}

func (r *REPL) listCommands() []command {
	return []command{
		{":explain", "GOAL", "show the proof of each row, or why there is none", func(ctx context.Context, goal string) error {
			return r.askGoal(ctx, goal, true)
		}},
		{":why", "FILE", "explain why a file runs, or why it folds", func(ctx context.Context, file string) error {
			return r.Why(ctx, r.out, r.Session.Snapshot, unquote(file))
		}},
		{":list", "", "list the named queries and the relations", r.writeCatalog},
		{":load", "FILE", "add the rules in a file", r.loadRules},
		{":rules", "", "show the rules added so far", r.writeRules},
		{":undo", "", "take back the rules added last", r.undoDefinition},
		{":help", "", "show this", r.writeHelp},
		{":quit", "", "leave, as Ctrl-D does", func(context.Context, string) error { return io.EOF }},
	}
}

func (r *REPL) runCommand(ctx context.Context, entry string) error {
	name, argument, _ := strings.Cut(entry, " ")
	argument = strings.TrimSpace(argument)
	for _, c := range r.listCommands() {
		if name == ":" || !strings.HasPrefix(c.name, name) {
			continue
		}
		if (argument == "") != (c.argument == "") {
			return fmt.Errorf("usage: %s", strings.TrimSpace(c.name+" "+c.argument))
		}
		return c.run(ctx, argument)
	}
	return fmt.Errorf("unknown command %s; :help lists them", name)
}

func (r *REPL) writeHelp(context.Context, string) error {
	rows := [][]string{
		{"runs(F), !seed(F)", "answer a goal"},
		{"dependents FILE", "answer a named query"},
		{"lone(F) :- file(F), !imports(F, _).", "add a rule; a line that ends in :- or a comma continues"},
		{`mine("api.ts").`, "add a fact to a relation of your own"},
	}
	for _, c := range r.listCommands() {
		rows = append(rows, []string{c.name + " " + c.argument, c.help})
	}
	term.WriteTable(r.out, "", rows)
	fmt.Fprintln(r.out, "Tab completes names and files. Ctrl-C stops a query or clears the line.")
	return nil
}

func (r *REPL) writeCatalog(context.Context, string) error {
	query.Catalog{}.WriteText(r.out)
	return nil
}

func (r *REPL) loadRules(ctx context.Context, path string) error {
	sources, err := r.Load(unquote(path))
	if err != nil {
		return err
	}
	return r.defineRules(ctx, sources[0])
}

func (r *REPL) writeRules(context.Context, string) error {
	for _, d := range r.definitions {
		fmt.Fprintln(r.out, term.EscapeLines(strings.TrimSpace(d.source.Text)))
	}
	return nil
}

func (r *REPL) undoDefinition(context.Context, string) error {
	if len(r.definitions) == 0 {
		return errors.New("no rule has been added")
	}
	last := len(r.definitions) - 1
	r.Session.Snapshot, r.definitions = r.definitions[last].before, r.definitions[:last]
	return nil
}
