package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/artifact"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/ospath"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/generate"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

func newGenerateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "generate VALUES",
		Short: "Write TypeScript that folds to the values of a JSON or YAML file",
		Long: `Write a module with one export for each key of VALUES, a JSON or YAML file, or - for standard input.

Values are read as solve --values writes them: {"$js": "NaN"} and its like, "$undefined" and
envelopes stand for what they denote. With --plain, everything is data.`,
		Example: `  tsad-dl generate values.json -o values.ts
  tsad-dl generate resources.yaml --host chant --import @intentius/chant-lexicon-aws
  tsad-dl generate manifests.yaml --plain --export manifests
  kubectl get deployment api -o json | tsad-dl generate - --plain --export deployment`,
		Args: checkArgumentCount,
	}
	var (
		format   = addFormatFlag(cmd, "text", "json")
		from     = addEnumFlag(cmd, "from", "the language of VALUES; auto goes by the extension, or else by a leading brace", "auto", "json", "yaml")
		profile  = addEnumFlag(cmd, "profile", "the profile that the module is to fold in", string(extract.Full), string(extract.DataHost))
		output   = cmd.Flags().StringP("output", "o", standardOutput, "the `FILE` to write")
		hostName = cmd.Flags().String("host", "", "the `HOST` that envelopes name: a built-in name or a description's path")
		imports  = cmd.Flags().StringArray("import", nil, "import a name, or every name that the host does not resolve, from a package: `[NAME=]PACKAGE` (repeatable)")
		plain    = cmd.Flags().Bool("plain", false, "take everything as data, whatever its keys")
		export   = cmd.Flags().String("export", "", "export the whole document, or the array of a YAML stream's documents, as `NAME`")
	)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := loadGenerateOptions(*hostName, *imports)
		if err != nil {
			return err
		}
		options.DataHost, options.Export, options.Plain = *profile == string(extract.DataHost), *export, *plain
		if ospath.IsSameFile(*output, args[0]) {
			return fmt.Errorf("will not write %s, which is the input", *output)
		}
		name, document, err := readDocument(cmd, args[0], *from)
		if err != nil {
			return err
		}
		module, err := generateModule(document, options)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		return writeModule(cmd, module, *output, *format)
	}
	return cmd
}

func loadGenerateOptions(hostName string, imports []string) (options generate.Options, err error) {
	options.Imports = map[string]string{}
	for _, given := range imports {
		name, specifier, named := strings.Cut(given, "=")
		if !named {
			name, specifier = "", given
		}
		options.Imports[name] = specifier
	}
	if hostName == "" {
		return options, nil
	}
	if options.Host, options.HostDir, err = readHost(hostName); err == nil && options.HostDir != "" {
		options.FS, _, err = project.OpenDir(filepath.Dir(hostName))
	}
	return options, err
}

// readDocument returns the name by which messages call the input, and its value.
func readDocument(cmd *cobra.Command, name, language string) (_ string, document *generate.Document, err error) {
	var text string
	if name == "-" {
		name = "standard input"
		text, err = readInput(cmd)
	} else {
		text, err = readText(name)
	}
	if err != nil {
		return name, nil, err
	}
	if language == "auto" {
		language = detectLanguage(name, text)
	}
	if language == "json" {
		document, err = generate.ParseJSON(name, text)
	} else {
		document, err = generate.ParseYAML(name, text)
	}
	return name, document, err
}

func detectLanguage(name, text string) string {
	switch strings.ToLower(filepath.Ext(name)) {
	case ".json", ".jsonc":
		return "json"
	case ".yaml", ".yml":
		return "yaml"
	}
	if strings.IndexAny(strings.TrimSpace(text), "{[/") == 0 {
		return "json"
	}
	return "yaml"
}

// generateModule adds to an error the flag that avoids it.
func generateModule(document *generate.Document, options generate.Options) (*generate.Source, error) {
	module, err := document.Module(options)
	if errors.Is(err, generate.ErrNeedsExportName) {
		return nil, fmt.Errorf("%w; give --export NAME", err)
	}
	if errors.Is(err, generate.ErrNoPackage) {
		return nil, fmt.Errorf("%w; give --host or --import, or --plain if this is only data", err)
	}
	if _, located := errors.AsType[*generate.Error](err); located && !options.Plain {
		return nil, fmt.Errorf("%w (--plain takes everything as data)", err)
	}
	return module, err
}

func writeModule(cmd *cobra.Command, module *generate.Source, output, format string) error {
	const maxNoteCount = 10
	for _, note := range module.Notes[:min(len(module.Notes), maxNoteCount)] {
		cmd.PrintErrf("tsad-dl: note: %s\n", term.Escape(note))
	}
	if rest := len(module.Notes) - maxNoteCount; rest > 0 {
		cmd.PrintErrf("tsad-dl: note: and %s more, which --format json lists\n", term.FormatNumber(rest))
	}
	if output != standardOutput {
		if _, err := artifact.Write(output, []byte(module.Text)); err != nil || format != "json" {
			return err
		}
	}
	return printReport(cmd, format, generateReport{module})
}

// generateReport is the output of the generate command.
type generateReport struct{ *generate.Source }

func (g generateReport) WriteText(w io.Writer) { fmt.Fprint(w, g.Text) }

func (g generateReport) WriteJSON(out io.Writer) error {
	return js.NewJSONWriter(out, 2).Object().Key("source").String(g.Text).Key("notes").Strings(g.Notes).End().Close()
}
