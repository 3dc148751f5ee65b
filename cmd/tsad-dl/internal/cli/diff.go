package cli

import (
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/report"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

func newDiffCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff [DIR]",
		Short: "Show the values and verdicts that changed, and the lines that cause that",
		Long: `Compare the project with another directory, a Git revision or other build parameters.
The files that must run are run, unless --folded-only is given.`,
		Example: `  tsad-dl diff ./config --before-rev main --format markdown
  tsad-dl diff ./config --param tier=prod --before-param tier=staging`,
		Args: checkArgumentCount,
	}
	var (
		flags    = addProjectFlags(cmd)
		format   = addFormatFlag(cmd, "text", "json", "markdown")
		before   = addBeforeFlags(cmd)
		params   = cmd.Flags().StringArray("before-param", nil, "a build parameter of the earlier side, as `NAME=VALUE` (repeatable)")
		exitCode = cmd.Flags().Bool("exit-code", false, "exit 1 if anything changed, and else 2 if something was not compared")
		all      = cmd.Flags().Bool("all", false, "list every change, however many")
	)
	cmd.Flags().BoolVar(&flags.foldedOnly, "folded-only", false, "run no file, and list the files that were not compared")
	flags.runsFiles = true

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if !before.isSet() && len(*params) == 0 {
			return newUsageError(cmd, errors.New("nothing to compare with: give --before, --before-rev or --before-param"))
		}
		dir := getDirArgument(args, 0)
		later, err := flags.open(cmd, dir)
		if err != nil {
			return err
		}
		earlier, err := before.open(cmd, *flags, dir, *params...)
		if err != nil {
			return err
		}
		r := report.Diff{All: *all}
		if r.Diff, err = later.Diff(cmd.Context(), earlier.Snapshot, flags.foldedOnly); err != nil {
			return err
		}
		if *format == "markdown" {
			err = writeBuffered(cmd, func(w io.Writer) error { r.WriteMarkdown(w); return nil })
		} else {
			err = printReport(cmd, *format, r)
		}
		switch {
		case err != nil:
			return err
		case r.HasChanges() && *exitCode:
			return errNegativeAnswer
		case !r.HasChanges() && (*exitCode || slices.ContainsFunc(r.Failures, isLaterFailure)): // an empty report is not an answer
			return r.NewIncompleteError()
		}
		return nil
	}
	return cmd
}

// isLaterFailure excludes a failure of the earlier side, which the change may be there to fix.
func isLaterFailure(err error) bool { return !errors.Is(err, project.ErrBefore) }
