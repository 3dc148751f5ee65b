package cli

import (
	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/report"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
)

func newVerifyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "verify [DIR]",
		Short: "Run every file, and compare the result with the fold",
		Long: `Run every file of the project, and compare each value of each file that folds with what running
gave. The exit status is 1 if any differs.`,
		Example: `  tsad-dl verify ./config
  tsad-dl verify ./config --env STAGE --format json`,
		Args: checkArgumentCount,
	}
	flags, format := addProjectFlags(cmd), addFormatFlag(cmd, "text", "json")
	flags.runsFiles, flags.omitsEnvelopeNote = true, true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := flags.open(cmd, getDirArgument(args, 0))
		if err != nil {
			return err
		}
		done := term.StartProgress(cmd.ErrOrStderr(), "Running "+p.path)
		verification, err := p.Verify(cmd.Context())
		if done(); err != nil {
			return p.addErrorDetails(err)
		}
		if err = printReport(cmd, *format, report.Verify{Verification: verification}); err == nil && len(verification.Drifts) > 0 {
			return errNegativeAnswer
		}
		return err
	}
	return cmd
}
