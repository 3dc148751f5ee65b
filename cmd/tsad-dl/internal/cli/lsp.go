package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/lsp"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/ospath"
	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

func newLSPCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "lsp [DIR...]",
		Short: "Serve an editor, over the Language Server Protocol",
		Long: `Serve one editor on standard input and output: diagnostics at blockers and at imports that carry
taint, folded values on hover, their origins as definitions, rewrites as code actions, policy
findings, and errors in .dl files. No code of a project is run.

A file's project is the DIR that holds it, or else its nearest directory with a tsconfig.json,
a package.json, a tsad-dl.json or a host's config, or else the editor's workspace.

The exit status is 1 if the editor exits without a shutdown request.`,
		Example: `  tsad-dl lsp
  tsad-dl lsp ./config --policy policy.dl --environment prod`,
	}
	var (
		flags    = addProjectFlags(cmd)
		policies = addPolicyFlags(cmd)
		options  = lsp.Options{Version: getBuildVersion(), ReadText: readText}
	)
	cmd.Flags().Bool("stdio", true, "use standard input and output, the only transport; some editors pass this flag")

	flags.allowsUnreadParams = true // they are given to every project

	// As in check --folded-only, policies see the values of an installed host, whose code is supervised.
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if extract.Mode(*flags.mode) == extract.Executing {
			return newUsageError(cmd, errors.New("lsp runs no code of a project, so --mode expects open or isolated"))
		}
		if flags.host != "" {
			description, _, err := readHost(flags.host)
			if err != nil {
				return err
			}
			*policies.policyFiles = append(*policies.policyFiles, flags.listHostPolicies(description)...)
		}
		options.PolicyFiles, options.RuleFiles = *policies.policyFiles, *policies.ruleFiles
		flags.runsFiles, flags.trace, flags.foldedOnly = len(options.PolicyFiles) > 0, len(options.PolicyFiles) > 0, true
		return flags.runSupervised(cmd, args)
	}
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if err := policies.apply(cmd, &options.Check); err != nil {
			return err
		}
		if options.Project, err = flags.readOptions(cmd); err != nil {
			return err
		}
		for _, dir := range args {
			if _, _, err := project.OpenDir(dir); err != nil {
				return err
			}
			options.ProjectDirectories = append(options.ProjectDirectories, ospath.Real(dir))
		}
		if err = lsp.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), options); errors.Is(err, lsp.ErrNoShutdown) {
			return errNegativeAnswer
		}
		return err
	}
	return cmd
}
