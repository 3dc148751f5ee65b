package cli

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/report"
	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

func newEvalCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "eval FILE",
		Short: "Evaluate each export of one file on its own",
		Long: `Evaluate the initializer of each export of FILE on its own, and say whether it has the shape of
the subset and what it folds to. Imports are never loaded and other statements are not judged,
so this is not a verdict on the file: solve gives that.

The exit status is 1 if an export is refused in data-host.`,
		Example: `  tsad-dl eval config/limits.ts
  tsad-dl eval config/limits.ts --profile data-host --format json`,
		Args: checkArgumentCount,
	}
	flags := addProjectFlags(cmd)
	format := addFormatFlag(cmd, "text", "json")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := flags.readOptions(cmd)
		if err != nil {
			return err
		}
		text, err := readText(args[0])
		if err != nil {
			return err
		}
		fsys, dir, err := project.OpenDir(filepath.Dir(args[0]))
		if err != nil {
			return err
		}
		exports, err := extract.Eval(cmd.Context(), fsys, path.Join(dir, filepath.Base(args[0])), options)
		if err != nil {
			return err
		}
		evaluated := report.Eval{Path: filepath.ToSlash(args[0]), Source: text, Profile: options.Profile, Exports: exports}
		err = printReport(cmd, *format, evaluated)
		refused := slices.ContainsFunc(exports, func(e extract.Evaluation) bool { return e.Reason != nil })
		if err == nil && refused && options.Profile == extract.DataHost {
			return errNegativeAnswer
		}
		return err
	}
	return cmd
}
