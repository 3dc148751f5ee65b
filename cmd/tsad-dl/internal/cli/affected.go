package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/git"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/ospath"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/report"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

func newAffectedCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "affected [DIR]",
		Short: "List the files whose values or verdicts a change may alter",
		Long: `List the files whose values or verdicts may differ because files were edited, added or removed.
Name those with --changed, or give them on standard input, from the top of the repository.

A change may remove an import. Without --before or --before-rev, every import counts that a
changed file has had in the history of its Git repository.`,
		Example: `  tsad-dl affected ./config --changed shared/labels.ts
  git diff --name-only --no-renames main | tsad-dl affected ./config
  git diff --name-only --no-renames main | tsad-dl affected ./config --before-rev main`,
		Args: checkArgumentCount,
	}
	var (
		flags   = addProjectFlags(cmd)
		format  = addFormatFlag(cmd, "text", "json")
		changed = cmd.Flags().StringArray("changed", nil, "a `FILE` or directory that was edited, added or removed (repeatable; - reads standard input)")
		before  = addBeforeFlags(cmd)
	)
	flags.mayRunFiles = true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir := getDirArgument(args, 0)
		paths, err := readChangedPaths(cmd, ospath.Real(dir), *changed)
		if err != nil {
			return err
		}
		for _, setting := range []string{flags.host, flags.paramsFile} {
			if setting != "" && slices.Contains(paths, ospath.Relative(ospath.Real(dir), setting)) {
				paths = []string{"."}
			}
		}
		p, err := flags.open(cmd, dir)
		if err != nil {
			return err
		}
		earlier, err := before.openForAffected(cmd, *flags, dir, paths)
		if err != nil {
			return err
		}
		files, err := p.Affected(cmd.Context(), earlier, paths)
		if err != nil {
			return err
		}
		var result report.Affected
		for _, file := range files {
			if p.File(file) != nil {
				result.Files = append(result.Files, file)
			} else if before.isSet() { // history has files that were removed before the change
				result.Removed = append(result.Removed, file)
			}
		}
		return printReport(cmd, *format, result)
	}
	return cmd
}

// openForAffected opens the earlier side or, if none is named, the project with all versions of the changed
// files that Git has. It returns nil if there are no others.
func (b *beforeFlags) openForAffected(cmd *cobra.Command, flags projectFlags, dir string, changedPaths []string) (*project.Snapshot, error) {
	if !b.isSet() && !slices.Contains(changedPaths, ".") {
		files, err := git.MergeHistory(cmd.Context(), ospath.Real(dir), changedPaths)
		if err != nil {
			cmd.PrintErrf("tsad-dl: warning: the list may lack a file that only a removed import reached; give --before or --before-rev (%s)\n", term.Escape(err.Error()))
		}
		if len(files) > 0 {
			flags.wrapFS = func(disk fs.FS) (fs.FS, error) { return project.NewOverlay(disk, files), nil }
		}
	}
	if !b.isSet() && flags.wrapFS == nil {
		return nil, nil
	}
	earlier, err := b.open(cmd, flags, dir)
	if err != nil {
		return nil, err
	}
	return earlier.Snapshot, nil
}

// readChangedPaths returns the names of --changed and of standard input, relative to the project.
func readChangedPaths(cmd *cobra.Command, projectDir string, names []string) ([]string, error) {
	switch {
	case slices.Contains(names, ""):
		return nil, newUsageError(cmd, errors.New("--changed expects a path"))
	case len(names) == 0 && term.IsTerminal(cmd.InOrStdin()):
		return nil, newUsageError(cmd, errors.New("name what has changed, with --changed or on standard input"))
	case len(names) == 0:
		names = []string{"-"}
	}
	changes := git.NewChanges(projectDir)
	for _, name := range names {
		if name == "-" {
			text, err := readInput(cmd)
			if err != nil {
				return nil, err
			}
			if err := changes.AddDiff(text); err != nil {
				return nil, fmt.Errorf("standard input: %w", err)
			}
		} else if !changes.AddName(name) {
			cmd.PrintErrf("tsad-dl: note: %s does not exist, and is taken to have been removed\n", term.Escape(name))
		}
	}
	return changes.Paths, nil
}
