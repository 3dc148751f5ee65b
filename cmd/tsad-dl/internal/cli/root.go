// Package cli defines the commands: their flags, and the call of package project that answers each.
package cli

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/extract"
)

// version is set by the linker in a release.
var version string

// The exit codes.
const (
	exitSuccess        = 0
	exitNegativeAnswer = 1
	exitFailure        = 2
)

// errNegativeAnswer is what a command returns when it has printed its report, and the answer is no.
var errNegativeAnswer = errors.New("the answer is no")

// A detailedError has lines to show below its message, such as an excerpt. They must be safe
// for a terminal, and each end in a line feed.
type detailedError interface {
	error
	Details() string
}

// NewRootCommand returns the command line with all its commands.
func NewRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "tsad-dl",
		Short: "Find which TypeScript files fold to data, which must run, and why",
		Long: `tsad-dl reads a TypeScript project without running it, and decides for each file whether
it folds (its exports are known, exactly) or must run. Every verdict has a proof.

Exit status: 0 answered, 1 the answer is no, 2 could not answer.`,
		Example: `  tsad-dl solve ./config
  tsad-dl why services/api.ts ./config
  tsad-dl fix ./config`,
		Version:       fmt.Sprintf("%s (TypeScript-as-Data %s)", getBuildVersion(), extract.SpecVersion),
		SilenceErrors: true,
		SilenceUsage:  true,
		Args:          checkCommandIsKnown,
		RunE:          func(cmd *cobra.Command, _ []string) error { return cmd.Help() },

		SuggestionsMinimumDistance: 2,
	}
	root.SetFlagErrorFunc(wrapFlagError)
	root.AddCommand(
		newSolveCommand(), newWhyCommand(), newEvalCommand(), newFixCommand(), newGraphCommand(),
		newQueryCommand(), newReplCommand(), newFactsCommand(), newDatalogCommand(),
		newBuildCommand(), newVerifyCommand(), newCheckCommand(), newAffectedCommand(), newDiffCommand(),
		newGenerateCommand(), newHostCommand(), newLSPCommand(),
	)
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		completion.Example = "  source <(tsad-dl completion bash)"
	}
	return root
}

func getBuildVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		return info.Main.Version
	}
	return version
}

// Execute runs the command line, reports its error, and returns the exit code.
func Execute(ctx context.Context, root *cobra.Command) int {
	err := root.ExecuteContext(ctx)
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	switch {
	case err == nil:
		return exitSuccess
	case errors.Is(err, errNegativeAnswer):
		return exitNegativeAnswer
	}
	root.PrintErr("tsad-dl: ", formatError(err))
	return exitFailure
}

// formatError formats err for a terminal.
func formatError(err error) string {
	if errors.Is(err, context.Canceled) {
		return "interrupted\n"
	}
	first, rest, multiline := strings.Cut(err.Error(), "\n")
	text := term.Escape(first) + "\n"
	if multiline {
		text += prefixLines(rest)
	}
	if detailed, ok := errors.AsType[detailedError](err); ok {
		text += detailed.Details()
	}
	return text
}

// prefixLines marks each line of text that code may have written. CI takes a line that starts with :: for a command.
func prefixLines(text string) string {
	return "| " + strings.ReplaceAll(term.EscapeLines(text), "\n", "\n| ") + "\n"
}

func newUsageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w (see `%s --help`)", err, cmd.CommandPath())
}

// wrapFlagError reports a mistyped command rather than the flags that were meant for it.
func wrapFlagError(cmd *cobra.Command, err error) error {
	if args := cmd.Flags().Args(); !cmd.HasParent() && len(args) > 0 {
		return checkCommandIsKnown(cmd, args)
	}
	return newUsageError(cmd, err)
}

func checkCommandIsKnown(root *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	if similar := root.SuggestionsFor(args[0]); len(similar) > 0 {
		return fmt.Errorf("unknown command %q; did you mean %s?", args[0], strings.Join(similar, " or "))
	}
	return newUsageError(root, fmt.Errorf("unknown command %q", args[0]))
}

// checkArgumentCount accepts the arguments that a command's Use names, as in "why FILE [DIR]".
func checkArgumentCount(cmd *cobra.Command, args []string) error {
	names := strings.Fields(cmd.Use)[1:]
	switch {
	case len(args) > len(names):
		return newUsageError(cmd, fmt.Errorf("unexpected argument %q", args[len(names)]))
	case len(args) < len(names) && !strings.HasPrefix(names[len(args)], "["):
		return newUsageError(cmd, fmt.Errorf("missing %s", names[len(args)]))
	}
	return nil
}
