package cli

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/artifact"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/graph"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/htmlreport"
)

func newGraphCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "graph [DIR]",
		Short: "Draw how taint spreads, or write a page to explore it",
		Long: `Draw the root causes, the files that they drag along and those that fold, for Graphviz or Mermaid.
An edge points in the direction of taint. A large project is grouped by directory.

With --format html, write one page that needs no network: the ranked fixes, and each file's why.
It holds no folded values, and of the source only short excerpts with their strings blanked.`,
		Example: `  tsad-dl graph ./config | dot -Tsvg -o taint.svg
  tsad-dl graph ./config --focus services/api.ts --format mermaid
  tsad-dl graph ./config -o taint.html`,
		Args: checkArgumentCount,
	}
	var (
		flags    = addProjectFlags(cmd)
		format   = addFormatFlag(cmd, "dot", "mermaid", "html", "json")
		output   = cmd.Flags().StringP("output", "o", "", "write to `FILE`, whose extension gives the default format")
		focus    = cmd.Flags().String("focus", "", "draw only the proof and the neighbors of `FILE`; the page opens on it")
		maxNodes = cmd.Flags().Int("max-nodes", graph.DefaultMaxNodes, "group files by directory to draw at most `N` nodes; 0 draws everything, as json does by default")
	)

	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if !cmd.Flags().Changed("format") {
			if *format, err = inferGraphFormat(*output); err != nil {
				return newUsageError(cmd, err)
			}
		}
		options := graph.Options{MaxNodes: *maxNodes}
		if *format == "json" && !cmd.Flags().Changed("max-nodes") {
			options.MaxNodes = 0
		}
		if *maxNodes != 0 && *maxNodes < graph.MinNodeLimit {
			return newUsageError(cmd, fmt.Errorf("--max-nodes expects at least %d, or 0 for no limit", graph.MinNodeLimit))
		}
		p, err := flags.open(cmd, getDirArgument(args, 0))
		if err != nil {
			return err
		}
		if cmd.Flags().Changed("focus") {
			if options.Focus, err = p.findPath(*focus); err != nil {
				return err
			}
		}
		model, err := graph.New(cmd.Context(), p.Snapshot)
		if err != nil {
			return err
		}
		write := func(w io.Writer) error { return p.writeGraph(cmd.Context(), w, model, *format, options) }
		if *output == "" || *output == "-" {
			return writeBuffered(cmd, write)
		}
		var text bytes.Buffer
		if err := cmp.Or(p.checkOutputIsNotInput(*output), write(&text)); err != nil {
			return err
		}
		_, err = artifact.Write(*output, text.Bytes())
		return err
	}
	return cmd
}

// inferGraphFormat returns the format that a file's extension asks for.
func inferGraphFormat(name string) (string, error) {
	switch extension := strings.ToLower(strings.TrimPrefix(filepath.Ext(name), ".")); extension {
	case "html", "htm":
		return "html", nil
	case "mmd", "mermaid":
		return "mermaid", nil
	case "json":
		return "json", nil
	case "svg", "png", "pdf":
		return "", fmt.Errorf("graph writes no %s itself: pipe it to Graphviz, as in `tsad-dl graph | dot -T%s -o taint.%[2]s`", strings.ToUpper(extension), extension)
	}
	return "dot", nil
}

func (p *openProject) writeGraph(ctx context.Context, w io.Writer, model *graph.Model, format string, options graph.Options) error {
	switch format {
	case "html":
		// Only the last element of DIR, since the rest may differ between machines.
		title := strings.Trim(filepath.Base(p.path), `./\`)
		return htmlreport.Page{Snapshot: p.Snapshot, Model: model, Title: title, Focus: options.Focus}.Write(ctx, w)
	case "json":
		return model.NewDiagram(options).WriteJSON(w)
	case "mermaid":
		model.NewDiagram(options).WriteMermaid(w)
	default:
		model.NewDiagram(options).WriteDOT(w)
	}
	return nil
}
