package cli

import (
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/artifact"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/ospath"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/report"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

func newFixCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "fix [DIR]",
		Short: "Rank the root causes by what fixing them frees, and apply safe rewrites",
		Long: `Rank the root causes by the number of files that fold once each alone is fixed, with each site to
edit. Then give a plan, since some fixes free a file only together.

--diff and --write use the rewrites that preserve behaviour and that free a file. No file is changed
without --write.`,
		Example: `  tsad-dl fix ./config
  tsad-dl fix ./config --diff
  tsad-dl fix ./config --write`,
		Args: checkArgumentCount,
	}
	flags := addProjectFlags(cmd)
	format := addFormatFlag(cmd, "text", "json")
	all := cmd.Flags().Bool("all", false, "list every cause, blocker and stage, however many")
	printsDiff := cmd.Flags().Bool("diff", false, "print the rewrites that free a file, as a unified diff")
	writesFiles := cmd.Flags().Bool("write", false, "apply the rewrites that free a file")

	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		flags.mayRunFiles = *printsDiff || *writesFiles
		return flags.runSupervised(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		p, err := flags.open(cmd, getDirArgument(args, 0))
		if err != nil {
			return err
		}
		fix := report.Fix{Snapshot: p.Snapshot, All: *all}
		if *format == "json" || !flags.mayRunFiles {
			if fix.Plan, err = p.PlanFixes(cmd.Context()); err != nil {
				return err
			}
		}
		if flags.mayRunFiles {
			plan, err := p.PlanRewrites(cmd.Context())
			if err == nil && *writesFiles {
				err = replaceSources(p, plan.Files)
			}
			if err != nil {
				return err
			}
			fix.Rewrites = &report.Rewrites{Plan: plan, IsWritten: *writesFiles, All: *all}
		}
		switch {
		case fix.Plan != nil:
			return printReport(cmd, *format, fix)
		case *printsDiff: // standard output is the patch alone
			fix.Rewrites.WriteSummary(cmd.ErrOrStderr())
			_, err = io.WriteString(cmd.OutOrStdout(), fix.Rewrites.FormatDiff())
		default:
			fix.Rewrites.WriteSummary(cmd.OutOrStdout())
		}
		return err
	}
	return cmd
}

func replaceSources(p *openProject, files []project.RewrittenFile) error {
	replacements := make([]artifact.Replacement, len(files))
	for i, file := range files {
		name := ospath.Real(filepath.Join(p.realPath, file.Path))
		replacements[i] = artifact.Replacement{Name: name, Before: []byte(file.Before), After: []byte(file.After)}
	}
	return artifact.ReplaceAll(replacements)
}
