package cli

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/git"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/ospath"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// beforeFlags name the earlier side of a change.
type beforeFlags struct{ dir, revision string }

func addBeforeFlags(cmd *cobra.Command) *beforeFlags {
	b := &beforeFlags{}
	cmd.Flags().StringVar(&b.dir, "before", "", "the project before the change is in `DIR`")
	cmd.Flags().StringVar(&b.revision, "before-rev", "", "the project before the change is at the Git revision `REV`")
	cmd.MarkFlagsMutuallyExclusive("before", "before-rev")
	return b
}

func (b *beforeFlags) isSet() bool { return b.dir != "" || b.revision != "" }

// open opens the earlier side of the project in dir, with a copy of the flags of the later side. params are its own.
func (b *beforeFlags) open(cmd *cobra.Command, flags projectFlags, dir string, params ...string) (*openProject, error) {
	flags.params, flags.allowsUnreadParams = slices.Concat(flags.params, params), len(params) == 0
	flags.allowsEmpty, flags.omitsEnvelopeNote = true, b.dir == ""
	if b.revision != "" {
		flags.wrapFS = func(fsys fs.FS) (fs.FS, error) {
			return git.OpenRevision(cmd.Context(), fsys, ospath.Real(dir), b.revision)
		}
	}
	earlier, err := flags.open(cmd, cmp.Or(b.dir, dir))
	if err != nil {
		return nil, fmt.Errorf("%w: %w", project.ErrBefore, err)
	}
	return earlier, nil
}
