package cli

import (
	"bufio"
	"io"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/annotate"
)

// addFormatFlag adds --format, whose default is the first of formats.
func addFormatFlag(cmd *cobra.Command, formats ...string) *string {
	return addEnumFlag(cmd, "format", "how to write the result", formats...)
}

// writeBuffered passes write a buffer over the command's standard output, and returns its error or
// the first of writing. So write need not check each of its own writes.
func writeBuffered(cmd *cobra.Command, write func(w io.Writer) error) error {
	out := bufio.NewWriter(cmd.OutOrStdout())
	err := write(out)
	if err := out.Flush(); err != nil {
		return err
	}
	return err
}

// A printableReport can be written as text or as JSON.
type printableReport interface {
	WriteText(w io.Writer)
	WriteJSON(w io.Writer) error
}

// printReport prints r in the format "text" or "json".
func printReport(cmd *cobra.Command, format string, r printableReport) error {
	return writeBuffered(cmd, func(w io.Writer) error {
		if format == "json" {
			return r.WriteJSON(w)
		}
		r.WriteText(w)
		return nil
	})
}

// An annotatedReport can also be shown beside the source.
type annotatedReport interface {
	printableReport
	ListAnnotations() annotate.Report
}

func addAnnotatedFormatFlag(cmd *cobra.Command) *string {
	return addFormatFlag(cmd, "text", "json", "sarif", "github")
}

// printAnnotatedReport is printReport for the formats of addAnnotatedFormatFlag.
func (p *openProject) printAnnotatedReport(cmd *cobra.Command, format string, r annotatedReport) error {
	if format != "sarif" && format != "github" {
		return printReport(cmd, format, r)
	}
	report := r.ListAnnotations()
	report.Version = getBuildVersion()
	report.Rebase(p.realPath)
	if notice := report.FormatTruncationNotice(); format == "sarif" && notice != "" {
		cmd.PrintErrln("tsad-dl: warning:", notice)
	}
	return writeBuffered(cmd, func(w io.Writer) error {
		if format == "sarif" {
			return report.WriteSARIF(w)
		}
		report.WriteGitHub(w)
		return nil
	})
}
