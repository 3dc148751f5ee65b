package cli

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/artifact"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/baseline"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/report"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// baselineFlags compare the verdicts of solve, or the findings of check, with a file.
type baselineFlags struct {
	path     string
	update   bool
	contents *baseline.Baseline
}

func addBaselineFlags(cmd *cobra.Command, entries string) *baselineFlags {
	f := &baselineFlags{}
	cmd.Flags().StringVar(&f.path, "baseline", "", "exit 1 only for "+entries+" that the baseline `FILE` does not list")
	cmd.Flags().BoolVar(&f.update, "update-baseline", false, "write the "+entries+" to the --baseline")
	return f
}

// read reads the baseline, if there is one. An update replaces no file but a baseline, even a broken one.
func (f *baselineFlags) read(cmd *cobra.Command) error {
	if f.path == "" {
		if f.update || cmd.Flags().Changed("baseline") {
			return newUsageError(cmd, errors.New("name the baseline with --baseline FILE"))
		}
		return nil
	}
	text, err := readText(f.path)
	if err == nil {
		f.contents, err = baseline.Parse(f.path, text)
	}
	switch missing := errors.Is(err, fs.ErrNotExist); {
	case f.update && (missing || errors.Is(err, baseline.ErrUnfinished)):
		f.contents, err = &baseline.Baseline{}, nil
	case missing || errors.Is(err, baseline.ErrUnfinished):
		err = fmt.Errorf("%w; --update-baseline writes it", err)
	}
	return err
}

func (f *baselineFlags) write() (err error) {
	if f.update {
		_, err = artifact.Write(f.path, f.contents.Bytes())
	}
	return err
}

// compareRuns returns nil if there is no baseline.
func (f *baselineFlags) compareRuns(s *project.Snapshot, running []string) (*report.Baseline, error) {
	if f.contents == nil {
		return nil, nil
	}
	if b := f.contents; !f.update && b.Runs != nil && (b.Profile != s.Profile || b.Mode != s.Mode) {
		return nil, fmt.Errorf("%s was written with --profile %s --mode %s, and this is %s and %s", f.path, b.Profile, b.Mode, s.Profile, s.Mode)
	}
	r := &report.Baseline{Path: f.path, Updated: f.update}
	r.Added, r.Removed = f.contents.ReplaceRuns(s, running)
	return r, f.write()
}

// compareFindings removes the accepted findings from checked. An incomplete check updates nothing.
func (f *baselineFlags) compareFindings(checked *report.Check) error {
	if f.contents == nil {
		return nil
	}
	f.update = f.update && !checked.IsIncomplete
	checked.Baseline = f.contents.CompareFindings(checked.CheckResult, f.update)
	if checked.IsIncomplete { // an entry may be about a value that was not seen
		checked.Baseline.Resolved = nil
	}
	checked.BaselinePath = f.path
	return f.write()
}
