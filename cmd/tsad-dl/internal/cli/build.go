package cli

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/report"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// A buildCommand is the command build, with its flags.
type buildCommand struct {
	cmd                     *cobra.Command
	flags                   *projectFlags
	format, depfileFormat   *string
	output, depfile         string
	outputDirectory         string
	serializer, environment string
	hostChecks              bool
	selections              []string
}

const standardOutput = "-"

func newBuildCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "build [DIR]",
		Short: "Write the project's values as JSON or YAML, or the host's own output",
		Long: `Write {file: {export: value}} for the whole project. Files that fold give their values, and the
others are run, in a sandbox. The output is replaced in one step, and only if it changes.`,
		Example: `  tsad-dl build ./config -o config.json
  tsad-dl build ./config --select services/api.ts:deployment -o api.yaml
  tsad-dl build ./config --select environments.ts:files --format yaml-stream --output-directory out
  tsad-dl build ./src --serializer k8s -o k8s.yaml
  tsad-dl build ./config -o config.json --depfile config.d --env STAGE
  tsad-dl build ./config -o config.json --watch`,
		Args: checkArgumentCount,
	}
	b := &buildCommand{cmd: cmd, flags: addProjectFlags(cmd), format: addFormatFlag(cmd, "json", "yaml", "yaml-stream", "text")}
	b.flags.runsFiles, b.flags.omitsEnvelopeNote = true, true
	cmd.Flags().StringVarP(&b.output, "output", "o", standardOutput, "the `FILE` to write; one named .yaml or .yml gets YAML")
	cmd.Flags().StringVar(&b.outputDirectory, "output-directory", "", "write the selected value, which maps paths to contents, as files in `DIR`")
	cmd.Flags().StringVar(&b.serializer, "serializer", "", "write the host's own output, by its serializer `NAME`; for chant, a lexicon")
	cmd.Flags().StringVar(&b.environment, "environment", "", "the `NAME` of the environment that the serializer builds")
	cmd.Flags().BoolVar(&b.hostChecks, "host-checks", false, "with --serializer, also apply the host's slower checks, such as a lexicon's rules")
	cmd.Flags().StringArrayVar(&b.selections, "select", nil, "write only one file's exports, or one export: `FILE[:EXPORT]` (repeatable)")
	cmd.Flags().StringVar(&b.depfile, "depfile", "", "also write the output's inputs to `FILE`, for Make or Ninja")
	b.depfileFormat = addEnumFlag(cmd, "depfile-format", "the depfile's syntax; auto is gnu-make in a recipe of Make, and else plain", "auto", "gnu-make", "plain")
	cmd.Flags().BoolVar(&b.flags.watch, "watch", false, "build again whenever an input changes")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := b.checkFlags(); err != nil {
			return newUsageError(cmd, err)
		}
		b.flags.recordsInputs = b.depfile != "" || b.flags.watch
		if b.flags.watch {
			return b.watch(getDirArgument(args, 0))
		}
		p, err := b.flags.open(cmd, getDirArgument(args, 0))
		if err == nil {
			_, err = b.build(p)
		}
		return err
	}
	return cmd
}

func (b *buildCommand) checkFlags() error {
	switch target, format := b.getTarget(), project.Format(*b.format); {
	case target == "":
		return errors.New("--output expects the name of a file")
	case b.outputDirectory != "" && b.cmd.Flags().Changed("output"):
		return errors.New("--output and --output-directory exclude each other")
	case b.outputDirectory != "" && b.serializer == "" && len(b.selections) != 1:
		return errors.New("--output-directory expects one --select FILE:EXPORT, whose value maps paths to contents")
	case b.outputDirectory == standardOutput || b.outputDirectory == "" && b.cmd.Flags().Changed("output-directory"):
		return errors.New("--output-directory expects the name of a directory")
	case b.serializer == "" && b.cmd.Flags().Changed("serializer"):
		return errors.New("--serializer expects a name")
	case b.serializer != "" && len(b.selections) > 0:
		return errors.New("--serializer writes all entities, so it takes no --select")
	case b.serializer != "" && format != project.JSON && format != project.YAML:
		return errors.New("with --serializer, --format expects json or yaml")
	case b.serializer == "" && (b.environment != "" || b.hostChecks):
		return errors.New("--environment and --host-checks are passed to a serializer, so they need --serializer")
	case target == standardOutput && (b.depfile != "" || b.flags.watch):
		return errors.New("--depfile and --watch need a file to write: give -o FILE")
	case b.depfile != "" && filepath.Clean(target) == filepath.Clean(b.depfile):
		return fmt.Errorf("--output and --depfile must be different paths; both are %q", target)
	}
	return nil
}

// build writes the artifact of a solved project, and reports whether that changed it.
func (b *buildCommand) build(p *openProject) (changed bool, err error) {
	output, err := b.computeOutput(p)
	switch {
	case errors.Is(err, project.ErrRefused):
		report.WriteRefusals(b.cmd.ErrOrStderr(), p.Snapshot)
		return false, errNegativeAnswer
	case err != nil:
		return false, p.addErrorDetails(err)
	}
	return b.writeOutput(p, output)
}

// parseSelector reads FILE or FILE:EXPORT. A file's name may have a colon too.
func (p *openProject) parseSelector(text string) (selector project.Selector, err error) {
	selector.File, err = p.findPath(text)
	if i := strings.LastIndexAny(text, ":#"); err != nil && i >= 0 && i < len(text)-1 {
		selector.Export = text[i+1:]
		selector.File, err = p.findPath(text[:i])
	}
	return selector, err
}
