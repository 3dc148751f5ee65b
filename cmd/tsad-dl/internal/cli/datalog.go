package cli

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver"
)

func newDatalogCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "datalog PROGRAM",
		Short: "Run a Datalog program on fact files",
		Long: `Run a program in a subset of Soufflé's Datalog, with no project. Each .input relation is read
from IN/NAME.facts, and each .output relation is written to OUT/NAME.csv: tab-separated, sorted.`,
		Example: `  tsad-dl datalog reach.dl -F facts -D out
  tsad-dl datalog reach.dl -D -`,
		Args: checkArgumentCount,
	}
	var (
		flags     = cmd.Flags()
		in        = flags.StringP("fact-dir", "F", ".", "the directory `IN` to read from")
		out       = flags.StringP("output-dir", "D", ".", "the directory `OUT` to write to, or - to print")
		maxRows   = flags.Uint32("max-rows", solver.DefaultMaxRows, "stop after deriving `N` rows")
		maxRounds = flags.Uint32("max-rounds", solver.DefaultMaxRounds, "stop after `N` rounds of one recursion")
		maxMemory = flags.Uint32("max-memory", solver.DefaultMaxBytes>>20, "stop when what is derived takes this many `MiB`")
	)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options := solver.Options{MaxRows: int(*maxRows), MaxRounds: int(*maxRounds), MaxBytes: int64(*maxMemory) << 20}
		defer startGCPacer()()
		err := runDatalog(cmd, args[0], *in, *out, options)
		if errors.Is(err, solver.ErrLimit) {
			return newUsageError(cmd, err)
		}
		return err
	}
	return cmd
}

func runDatalog(cmd *cobra.Command, path, in, out string, options solver.Options) error {
	sources, err := readRules(path)
	if err != nil {
		return err
	}
	program, err := solver.Parse(sources...)
	if err != nil {
		return err
	}
	ctx, db := cmd.Context(), facts.New()
	if err := program.ReadInputs(ctx, db, in); err != nil {
		return err
	}
	model, err := solver.NewModel(program, db, options)
	if err != nil {
		return err
	}
	for _, warning := range program.Warnings() {
		cmd.PrintErrln("tsad-dl: warning:", term.Escape(warning.Error()))
	}
	if len(program.Outputs())+len(program.PrintSizes()) == 0 {
		cmd.PrintErrln("tsad-dl: warning: nothing is computed, since the program has no .output")
	}
	return writeBuffered(cmd, func(w io.Writer) error {
		for _, name := range program.PrintSizes() {
			rows, err := model.Relation(ctx, name)
			if err != nil {
				return err
			}
			fmt.Fprintf(w, "%s\t%d\n", name, rows.Len())
		}
		for _, name := range program.Outputs() {
			if _, err := model.Relation(ctx, name); err != nil {
				return err
			}
		}
		debug.FreeOSMemory() // so that sorting does not add to the peak of solving
		if out == "-" {
			return model.PrintOutputs(ctx, w)
		}
		return model.WriteOutputs(ctx, out)
	})
}
