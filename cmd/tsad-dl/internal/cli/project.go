package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/kballard/go-shellquote"
	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/ospath"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// An openProject is a snapshot, and how the command line named it.
type openProject struct {
	*project.Snapshot
	// path is DIR as the user gave it, and realPath is absolute and without symbolic links.
	path, realPath string
	flags          *projectFlags
}

// open reads and solves the project in dir.
func (f *projectFlags) open(cmd *cobra.Command, dir string) (*openProject, error) {
	fsys, fsDir, options, err := f.prepareOpen(cmd, dir)
	if err != nil {
		return nil, err
	}
	defer setGCPercent(openGCPercent)()
	done := term.StartProgress(cmd.ErrOrStderr(), "Reading "+dir)
	snapshot, err := project.Open(cmd.Context(), fsys, fsDir, options)
	done()
	return f.wrapSnapshot(cmd, dir, snapshot, err)
}

// prepareOpen returns the arguments of project.Open.
func (f *projectFlags) prepareOpen(cmd *cobra.Command, dir string) (fsys fs.FS, fsDir string, options project.Options, err error) {
	if f.recordsInputs {
		err = f.recordArguments(dir)
	}
	if err == nil {
		options, err = f.readOptions(cmd)
	}
	if err == nil {
		fsys, fsDir, err = project.OpenDir(dir)
	}
	if f.recorder != nil {
		fsys = f.recorder
	}
	if err == nil && f.wrapFS != nil {
		if fsys, err = f.wrapFS(fsys); err == nil && f.paramsFile != "" {
			if data, readErr := fs.ReadFile(fsys, source.FSPath(ospath.Real(f.paramsFile))); readErr == nil {
				options.ParamsFile, err = extract.ParseParams(f.paramsFile, data)
			}
		}
	}
	return fsys, fsDir, options, err
}

// wrapSnapshot takes the result of opening or updating the project in dir.
func (f *projectFlags) wrapSnapshot(cmd *cobra.Command, dir string, snapshot *project.Snapshot, err error) (*openProject, error) {
	switch {
	case err != nil && dir != ".": // its paths are relative to the project, and do not say which
		return nil, fmt.Errorf("in %s: %w", dir, err)
	case err != nil:
		return nil, err
	}
	if missing := snapshot.MissingHostPackages; len(missing) > 0 && !f.loadHost && !f.omitsEnvelopeNote {
		cmd.PrintErrf("tsad-dl: note: the host's values are given as envelopes, since it is not installed: %s\n", term.FormatList(missing, 3))
	}
	return &openProject{snapshot, dir, ospath.Real(dir), f}, nil
}

// createRecorder creates f.recorder for the volume that holds dir, unless it exists.
func (f *projectFlags) createRecorder(dir string) error {
	if f.recorder != nil {
		return nil
	}
	fsys, _, err := project.OpenDir(dir)
	if err == nil {
		f.recorder = source.NewRecorder(fsys)
	}
	return err
}

// recordArguments records the paths on the command line as they are spelled, symbolic links included.
func (f *projectFlags) recordArguments(dir string) error {
	if err := f.createRecorder(dir); err != nil {
		return err
	}
	for _, name := range []string{dir, f.host, f.paramsFile} {
		info, err := os.Stat(name)
		if _, isBuiltin := host.Builtin(name); name == "" || isBuiltin && name != dir || err == nil && info.Mode()&(fs.ModeNamedPipe|fs.ModeDevice) != 0 {
			continue
		}
		if !filepath.IsAbs(name) {
			name = filepath.Join(ospath.Real("."), name)
		}
		f.recorder.Record(source.FSPath(name))
	}
	return nil
}

// formatCommand returns a command line about the same project, for a report to suggest.
func (p *openProject) formatCommand(words ...string) string {
	if p.path != "." {
		words = append(words, p.path)
	}
	return "tsad-dl " + shellquote.Join(append(words, p.flags.listGivenFlags()...)...)
}
