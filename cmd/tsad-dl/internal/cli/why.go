package cli

import (
	"context"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/report"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

func newWhyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "why FILE [DIR]",
		Short: "Explain why a file runs or folds, or where a value came from",
		Long: `Show the shortest chain from FILE to a root cause, and what fixing that cause would free.
For a file that folds, show why nothing reaches it.

FILE:EXPORT, or FILE:EXPORT.PATH, shows how that value was made from literals and build parameters.

FILE is relative to DIR, or else to the working directory.`,
		Example: `  tsad-dl why services/api.ts ./config
  tsad-dl why config/services/api.ts ./config --format json
  tsad-dl why 'services/api.ts:api.ports[0]' ./config`,
	}
	flags := addProjectFlags(cmd)
	format := addFormatFlag(cmd, "text", "json")
	all := cmd.Flags().Bool("all", false, "show every step of a long chain")
	cmd.Args = func(cmd *cobra.Command, args []string) error {
		flags.runsFiles = len(args) > 0 && valueArgumentPattern.MatchString(args[0])
		return checkArgumentCount(cmd, args)
	}

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := flags.open(cmd, getDirArgument(args, 1))
		if err != nil {
			return err
		}
		why, err := p.explainArgument(cmd.Context(), p.Snapshot, args[0], *all)
		if err != nil {
			return err
		}
		return printReport(cmd, *format, why)
	}
	return cmd
}

// valueArgumentPattern splits FILE:EXPORT[PATH] at the first colon after the extension of a source file.
var valueArgumentPattern = regexp.MustCompile(`(?s)^(.*?\.(?:[cm]?[jt]sx?|json)):(.*)$`)

// explainArgument explains the verdict of the file that name gives, or the value that it gives.
func (p *openProject) explainArgument(ctx context.Context, snapshot *project.Snapshot, name string, all bool) (printableReport, error) {
	match := valueArgumentPattern.FindStringSubmatch(name)
	if match != nil && p.File(name) == nil {
		path, err := p.findPath(match[1])
		if err != nil {
			return nil, err
		}
		explanation, err := snapshot.WhyValue(ctx, path, match[2])
		return report.Lineage{ValueExplanation: explanation, All: all}, p.addErrorDetails(err)
	}
	path, err := p.findPath(name)
	if err != nil {
		return nil, err
	}
	explanation, err := snapshot.Why(ctx, path)
	return report.Why{Snapshot: snapshot, Explanation: explanation, Command: p.formatCommand, All: all}, err
}
