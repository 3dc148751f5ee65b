package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/report"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

func newSolveCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "solve [DIR]",
		Short: "Decide which files fold and which must run",
		Long: `Decide which files fold and which must run, and show the root causes first.

The exit status is 1 if a file matches --deny-run and runs, or is refused in data-host.
With --baseline it is 1 if a file runs, or is refused, that the baseline does not list.`,
		Example: `  tsad-dl solve ./config
  tsad-dl solve ./config --values --format json
  tsad-dl solve ./config --deny-run 'prod/**' --all-params
  tsad-dl solve ./config --baseline baseline.json --format github`,
		Args: checkArgumentCount,
	}
	var (
		flags         = addProjectFlags(cmd)
		format        = addAnnotatedFormatFlag(cmd)
		baselineFlags = addBaselineFlags(cmd, "running files")
		result        report.AllParams
		denyRun       []string
	)
	cmd.Flags().BoolVar(&result.Values, "values", false, "show the exports of the files that fold")
	cmd.Flags().BoolVar(&result.Provenance, "provenance", false, "show where each part of those exports was written")
	cmd.Flags().BoolVar(&result.All, "all", false, "list every root cause and every file, however many")
	cmd.Flags().StringArrayVar(&denyRun, "deny-run", nil, "exit 1 if a file that matches `GLOB` runs (repeatable)")
	allParams := cmd.Flags().Bool("all-params", false, "solve for every value of the enum and boolean parameters that --param does not fix")
	cmd.MarkFlagsMutuallyExclusive("all-params", "values")
	cmd.MarkFlagsMutuallyExclusive("all-params", "provenance")

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if _, err := source.NewGlobs(denyRun...); err != nil {
			return fmt.Errorf("--deny-run: %w", err)
		}
		if err := baselineFlags.read(cmd); err != nil {
			return err
		}
		if !*allParams {
			defer raiseInitialHeapGoal()()
		}
		flags.trace = result.Provenance
		p, err := flags.open(cmd, getDirArgument(args, 0))
		if err != nil {
			return err
		}
		result.Snapshot, result.Command = p.Snapshot, p.formatCommand
		if *allParams {
			err = p.solveAllParams(cmd.Context(), &result)
		} else if result.Explainer, err = p.Explain(cmd.Context()); err == nil {
			result.Running = p.Running()
			err = p.findParamDependence(cmd.Context(), &result.Solve)
		}
		if err != nil {
			return err
		}
		result.Denied = p.listDenied(cmd, denyRun, result.Running)
		if result.Baseline, err = baselineFlags.compareRuns(p.Snapshot, result.Running); err != nil {
			return err
		}
		var output annotatedReport = result.Solve
		if *allParams {
			output = result
		}
		if err = p.printAnnotatedReport(cmd, *format, output); err == nil && len(result.FindFailingFiles()) > 0 {
			return errNegativeAnswer
		}
		return err
	}
	return cmd
}

func (p *openProject) solveAllParams(ctx context.Context, r *report.AllParams) (err error) {
	const maxBindings = 1024
	var fixed []string
	for _, param := range p.flags.params {
		name, _, _ := strings.Cut(param, "=")
		fixed = append(fixed, name)
	}
	if r.Verdicts, r.BindingCount, err = p.SolveAllParams(ctx, maxBindings, fixed...); errors.Is(err, project.ErrTooManyBindings) {
		return fmt.Errorf("%w; fix some of them with --param", err)
	}
	for _, verdict := range r.Verdicts {
		r.Running = append(r.Running, verdict.File)
	}
	return err
}

// findParamDependence solves for all parameters where that is quick: in a small project, and without running any code.
func (p *openProject) findParamDependence(ctx context.Context, r *report.Solve) error {
	const maxFileFolds, maxBindings = 2048, 32
	limit := min(maxFileFolds/max(p.FileCount, 1), maxBindings)
	if r.UnexploredParams = p.Parameters; len(p.Parameters) == 0 || limit < 2 || p.flags.loadHost || p.Mode == extract.Executing {
		return nil
	}
	verdicts, _, err := p.SolveAllParams(ctx, limit)
	if err == nil {
		r.UnexploredParams, r.ParamsByFile = nil, map[string][]string{}
	}
	for _, verdict := range verdicts {
		r.ParamsByFile[verdict.File] = verdict.Parameters
	}
	return ctx.Err()
}

// listDenied returns the running files that a glob matches, or that lie in a directory that it matches.
// It warns of a glob that matches no file at all, since that would look like success.
func (p *openProject) listDenied(cmd *cobra.Command, globs, running []string) []string {
	var denied []string
	for _, given := range globs {
		glob, _ := source.NewGlobs(given) // checked before the project was read
		matched := false
		for _, file := range p.Files() {
			if glob.Match(file.Path) {
				matched = true
				if _, runs := slices.BinarySearch(running, file.Path); runs {
					denied = append(denied, file.Path)
				}
			}
		}
		if !matched {
			cmd.PrintErrf("tsad-dl: warning: --deny-run %s matches no file; globs are relative to the project\n", term.Escape(given))
		}
	}
	slices.Sort(denied)
	return slices.Compact(denied)
}
