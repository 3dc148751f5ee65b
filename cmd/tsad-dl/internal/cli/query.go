package cli

import (
	"errors"
	"io"
	"regexp"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/query"
	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/solver"
)

func newQueryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "query GOAL [DIR]",
		Short: "Answer a Datalog goal, or a named query",
		Long: `Answer a Datalog goal over the project's relations, with one column for each variable.
A goal without variables gets yes or no, and the reason for a no.

GOAL may also be the name of a named query. --list shows those, and the relations.`,
		Example: `  tsad-dl query 'runs(F), !seed(F)' ./config
  tsad-dl query 'runs("services/api.ts")' ./config --explain
  tsad-dl query dependents ./config --file shared/labels.ts
  tsad-dl query 'risky(F)' ./config --rules team.dl --format tsv`,
		ValidArgsFunction: completeNamedQuery,
	}
	var (
		flags     = addProjectFlags(cmd)
		format    = addFormatFlag(cmd, "table", "tsv", "json", "text")
		ruleFiles = addRulesFlag(cmd)
		list      = cmd.Flags().Bool("list", false, "list the named queries and the relations")
		explain   = cmd.Flags().Bool("explain", false, "show the proof of each row, or why there is none")
		file      = cmd.Flags().String("file", "", "the `FILE` that a named query is about")
	)
	addRunFlag(cmd, flags)
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		if *list {
			return nil
		}
		return checkArgumentCount(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *list {
			return printReport(cmd, *format, query.Catalog{})
		}
		if *explain && *format == "tsv" {
			return newUsageError(cmd, errors.New("--explain needs --format table or json"))
		}
		question, err := query.ParseQuestion(args[0], *file)
		if err != nil {
			return err
		}
		question.Explain = *explain
		flags.trace = mentionsPositions(args[0])
		p, session, err := openSession(cmd, flags, getDirArgument(args, 1), *ruleFiles)
		if err != nil {
			return err
		}
		answer, err := session.Ask(cmd.Context(), question)
		if err != nil {
			return p.addErrorDetails(err)
		}
		for _, warning := range answer.ListWarnings("pass --run") {
			cmd.PrintErrln("tsad-dl: warning:", warning)
		}
		return writeBuffered(cmd, func(w io.Writer) error {
			switch *format {
			case "json":
				return answer.WriteJSON(cmd.Context(), w)
			case "tsv":
				return answer.WriteTSV(w)
			}
			return answer.WriteText(cmd.Context(), w)
		})
	}
	return cmd
}

func addRulesFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringArray("rules", nil, "add the Datalog rules in `FILE` (repeatable)")
}

func addRunFlag(cmd *cobra.Command, flags *projectFlags) {
	cmd.Flags().BoolVar(&flags.runsFiles, "run", false, "load the host and run the files that must run, so that their values are known too")
}

// openSession solves the project in dir, and adds the rules in ruleFiles.
func openSession(cmd *cobra.Command, flags *projectFlags, dir string, ruleFiles []string) (*openProject, query.Session, error) {
	sources, err := readRules(ruleFiles...)
	if err != nil {
		return nil, query.Session{}, err
	}
	flags.trace = flags.trace || slices.ContainsFunc(sources, func(s solver.Source) bool { return mentionsPositions(s.Text) })
	p, err := flags.open(cmd, dir)
	if err != nil {
		return nil, query.Session{}, err
	}
	snapshot, err := p.WithRules(cmd.Context(), sources...)
	if err == nil && flags.runsFiles {
		snapshot, err = snapshot.WithAllValues(cmd.Context())
	}
	return p, query.Session{Snapshot: snapshot, FindPath: p.findPath}, err
}

// mentionsPositions reports whether Datalog text may use the relation at, for which the fold must keep a trace.
func mentionsPositions(text string) bool { return regexp.MustCompile(`\bat\b`).MatchString(text) }

func completeNamedQuery(_ *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
	if len(args) > 0 {
		return nil, cobra.ShellCompDirectiveFilterDirs
	}
	var names []cobra.Completion
	for _, named := range queries.Named() {
		names = append(names, cobra.CompletionWithDesc(named.Name, named.Summary))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
