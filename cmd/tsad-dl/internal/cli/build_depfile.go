package cli

import (
	"os"
	"path/filepath"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/artifact"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/ospath"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
)

// writeWithDepfile writes the depfile and then the artifact, so that a failure between them leaves
// the artifact stale for Make and Ninja.
func (b *buildCommand) writeWithDepfile(p *openProject, files []artifact.File) (changed bool, err error) {
	rules, unreadable, err := b.newDepfile(p).Encode()
	if err != nil {
		return false, err
	}
	if len(unreadable) > 0 {
		b.cmd.PrintErrf("tsad-dl: warning: %s will always be rebuilt, since Make or Ninja would misread the name of %s\n",
			term.Escape(b.getTarget()), term.Escape(term.FormatList(unreadable, 3)))
	}
	_, err = artifact.Write(b.depfile, rules)
	if err != nil {
		return false, err
	}
	changed, err = artifact.WriteAll(files)
	// Writing makes a directory, which may be an input, newer than the artifact. And Make, unlike
	// Ninja, repeats a command for as long as its target is older than an input.
	if err == nil && (changed || isRunByMake()) {
		err = artifact.Touch(b.getTarget())
	}
	return changed, err
}

// newDepfile returns the rule for the recorded inputs. Its paths are relative to the working
// directory, unless DIR is absolute.
func (b *buildCommand) newDepfile(p *openProject) artifact.Depfile {
	depfile := artifact.Depfile{Target: b.getTarget(), GNUMake: *b.depfileFormat == "gnu-make"}
	if *b.depfileFormat == "auto" {
		ninjaFiles, _ := filepath.Glob("*.ninja*") // the pattern is valid
		depfile.GNUMake = isRunByMake() && len(ninjaFiles) == 0
	}
	base := ospath.Real(".")
	if filepath.IsAbs(p.path) {
		base = ""
	}
	depfile.AddInputs(b.flags.recorder, filepath.VolumeName(p.realPath), base)
	return depfile
}

func isRunByMake() bool { return os.Getenv("MAKELEVEL") != "" }
