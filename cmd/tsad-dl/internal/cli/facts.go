package cli

import (
	"bytes"
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/artifact"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/report"
	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/rules"
)

func newFactsCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "facts [DIR]",
		Short: "Write the project's input relations as fact files",
		Long: `Write each input relation to OUT/NAME.facts, tab-separated, for tsad-dl datalog or Soufflé.
The relations of values are written only with --values, since configuration can hold secrets.`,
		Example: `  tsad-dl facts ./config -o facts --with-rules
  tsad-dl datalog facts/rules.dl -F facts -D verdicts`,
		Args: checkArgumentCount,
	}
	var (
		flags     = addProjectFlags(cmd)
		format    = addFormatFlag(cmd, "text", "json")
		out       = cmd.Flags().StringP("output", "o", "", "the directory `OUT` to write to")
		values    = cmd.Flags().Bool("values", false, "write the relations of values too")
		withRules = cmd.Flags().Bool("with-rules", false, "write the rules too, as the one program OUT/rules.dl")
	)
	cobra.CheckErr(cmd.MarkFlagRequired("output"))

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		flags.trace = *values
		p, err := flags.open(cmd, getDirArgument(args, 0))
		if err != nil {
			return err
		}
		if err := cmp.Or(os.MkdirAll(*out, 0o777), removeValueFiles(*out)); err != nil {
			return err
		}
		written := report.Facts{Directory: *out}
		for _, declared := range facts.Schema() {
			if declared.Source == facts.Derived || declared.Source == facts.ExtractedValues && !*values {
				continue
			}
			var rows bytes.Buffer
			rowCount, err := p.WriteFacts(cmd.Context(), &rows, declared.Name)
			if err != nil {
				return err
			}
			if _, err := artifact.Write(filepath.Join(*out, declared.Name+".facts"), rows.Bytes()); err != nil {
				return err
			}
			written.Relations, written.RowCounts = append(written.Relations, declared.Name), append(written.RowCounts, rowCount)
		}
		if *withRules {
			if _, err := artifact.Write(filepath.Join(*out, "rules.dl"), []byte(rules.Text())); err != nil {
				return err
			}
		}
		return printReport(cmd, *format, written)
	}
	return cmd
}

// removeValueFiles removes those of an earlier run, which would not fit the new facts. Unless all are
// there, they are taken to be the user's own.
func removeValueFiles(dir string) (err error) {
	var names []string
	for _, declared := range facts.Schema() {
		if declared.Source == facts.ExtractedValues {
			names = append(names, filepath.Join(dir, declared.Name+".facts"))
		}
	}
	if slices.ContainsFunc(names, func(name string) bool { _, err := os.Stat(name); return err != nil }) {
		return nil
	}
	for _, name := range names {
		err = errors.Join(err, os.Remove(name))
	}
	return err
}
