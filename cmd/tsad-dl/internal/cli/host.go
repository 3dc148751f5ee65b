package cli

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

func newHostCommand() *cobra.Command {
	describe := &cobra.Command{
		Use:   "describe [DIR]",
		Short: "Print the host's description, derived from the installed packages",
		Long: `Print the description of the host as JSON. The entry of each package that is installed for DIR is
derived from that package, whose code runs in the sandbox. The output is valid for --host.`,
		Example: `  tsad-dl host describe ./infra > host.json`,
		Args:    checkArgumentCount,
	}
	name := describe.Flags().String("host", "", "the `HOST`: a built-in name or a description's path (default: chant)")
	addFormatFlag(describe, "json")
	describe.RunE = func(cmd *cobra.Command, args []string) (err error) {
		var options extract.Options
		if options.Host, options.HostDir, err = readHost(cmp.Or(*name, "chant")); err != nil {
			return err
		}
		fsys, dir, err := project.OpenDir(getDirArgument(args, 0))
		if err != nil {
			return err
		}
		description, err := extract.DescribeHost(cmd.Context(), fsys, dir, options)
		if err != nil {
			return err
		}
		const expandedLevels = 4 // one line for each registration and each export
		return js.NewJSONWriter(cmd.OutOrStdout(), expandedLevels).Value(description).Close()
	}
	cmd := &cobra.Command{Use: "host", Short: "Work with host descriptions", Example: describe.Example, Args: cobra.NoArgs}
	cmd.AddCommand(describe)
	return cmd
}
