package cli

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/repl"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

func newReplCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "repl [DIR]",
		Short: "Ask goals and define rules, one after another",
		Long: `Read the project once, then answer goals and take rules as they are typed or piped in.
Type :help for the commands. An entry that fails is reported, and the session goes on.`,
		Example: `  tsad-dl repl ./config
  echo 'needs(F, G)' | tsad-dl repl ./config`,
		Args: checkArgumentCount,
	}
	flags := addProjectFlags(cmd)
	ruleFiles := addRulesFlag(cmd)
	addRunFlag(cmd, flags)
	flags.interactive = true
	flags.trace = true // any goal may ask where a value was written

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, session, err := openSession(cmd, flags, getDirArgument(args, 0), *ruleFiles)
		if err != nil {
			return err
		}
		r := &repl.REPL{Session: session, Why: p.writeWhy, Load: readRules, Report: func(err error) { cmd.PrintErr("error: ", formatError(err)) }}
		// From here on Ctrl-C is the session's, and nothing needs to be finished before an exit.
		signal.Reset(os.Interrupt, syscall.SIGTERM)
		if !term.IsTerminal(cmd.InOrStdin()) || !term.IsTerminal(cmd.OutOrStdout()) {
			return r.Run(cmd.Context(), repl.NewPipeReader(cmd.InOrStdin()), cmd.OutOrStdout())
		}
		for _, file := range p.Files() {
			r.Files = append(r.Files, file.Path)
		}
		cmd.Printf("%s. Type a goal such as runs(F), or :help.\n", term.FormatFileCount(len(r.Files)))
		read, done := r.NewTerminalReader(getHistoryPath())
		return errors.Join(r.Run(cmd.Context(), read, cmd.OutOrStdout()), done())
	}
	return cmd
}

// getHistoryPath is empty if the user has no cache directory.
func getHistoryPath() string {
	cache, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(cache, "tsad-dl", "history")
}

// writeWhy explains a file's verdict in a snapshot, which may have added rules.
func (p *openProject) writeWhy(ctx context.Context, w io.Writer, snapshot *project.Snapshot, name string) error {
	if valueArgumentPattern.MatchString(name) && !p.flags.runsFiles { // only then is running code supervised
		return errors.New(":why of a value may run code: start the repl with --run")
	}
	why, err := p.explainArgument(ctx, snapshot, name, false)
	if err == nil {
		why.WriteText(w)
	}
	return err
}
