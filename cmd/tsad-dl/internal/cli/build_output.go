package cli

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/artifact"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/ospath"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// A buildOutput is all that one build writes.
type buildOutput struct {
	// text is for standard output.
	text  []byte
	files []artifact.File
}

// addFiles adds files whose paths the project chose. None may leave directory, by a symbolic link either.
func (o *buildOutput) addFiles(directory string, files map[string][]byte) error {
	realDirectory := ospath.Real(directory)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		file := artifact.File{Name: filepath.Join(directory, name), Data: files[name]}
		if relative, err := filepath.Rel(realDirectory, ospath.Real(file.Name)); err != nil || !filepath.IsLocal(relative) || !filepath.IsLocal(name) {
			return fmt.Errorf("will not write %s, which leads outside %s", file.Name, directory)
		}
		o.files = append(o.files, file)
	}
	return nil
}

// getTarget returns the file or directory that the command line names as the output.
func (b *buildCommand) getTarget() string { return cmp.Or(b.outputDirectory, b.output) }

func (b *buildCommand) computeOutput(p *openProject) (output buildOutput, err error) {
	defer term.StartProgress(b.cmd.ErrOrStderr(), "Building "+p.path)()
	options := project.BuildOptions{OutputName: b.output}
	if b.cmd.Flags().Changed("format") {
		options.Format = project.Format(*b.format)
	}
	if b.serializer != "" {
		return b.serialize(p, options.Format)
	}
	for _, selection := range b.selections {
		selector, err := p.parseSelector(selection)
		if err != nil {
			return output, fmt.Errorf("--select: %w", err)
		}
		options.Select = append(options.Select, selector)
	}
	if b.outputDirectory != "" {
		files, err := p.BuildFiles(b.cmd.Context(), options)
		if err == nil {
			err = output.addFiles(b.outputDirectory, files)
		}
		return output, err
	}
	text, err := p.Build(b.cmd.Context(), options)
	if b.output == standardOutput {
		return buildOutput{text: text}, err
	}
	return buildOutput{files: []artifact.File{{Name: b.output, Data: text}}}, err
}

func (b *buildCommand) serialize(p *openProject, format project.Format) (output buildOutput, err error) {
	options := extract.SerializeOptions{Serializer: b.serializer, Format: string(format), Environment: b.environment, HostChecks: b.hostChecks}
	directory := b.getTarget()
	if info, err := os.Stat(directory); directory != standardOutput {
		options.ToDirectory = b.outputDirectory != "" || os.IsPathSeparator(directory[len(directory)-1]) || err == nil && info.IsDir()
		if !options.ToDirectory {
			directory, options.OutputName = filepath.Dir(b.output), filepath.Base(b.output)
		}
	}
	const serializerGCPercent = 150 // its tables and modules stay live, and their parsing does not
	defer setGCPercent(serializerGCPercent)()
	serialized, err := p.Serialize(b.cmd.Context(), options)
	if err != nil {
		return output, err
	}
	for _, warning := range serialized.Warnings {
		b.cmd.PrintErrf("tsad-dl: warning: %s\n", term.Escape(warning))
	}
	if serialized.SkippedChecks && !b.cmd.Flags().Changed("host-checks") {
		b.cmd.PrintErrln("tsad-dl: note: the host's own rules were not checked; --host-checks checks them, and --host-checks=false drops this note")
	}
	output.text = serialized.Text
	// The user named this file, so it may be a link to anywhere.
	if data, found := serialized.Files[options.OutputName]; found {
		output.files = []artifact.File{{Name: b.output, Data: data}}
		delete(serialized.Files, options.OutputName)
	}
	return output, cmp.Or(output.addFiles(directory, serialized.Files), output.addFiles(p.path, serialized.ProjectFiles))
}

// writeOutput reports whether any file changed.
func (b *buildCommand) writeOutput(p *openProject, output buildOutput) (changed bool, err error) {
	names, namesByRealPath := []string{b.depfile}, map[string]string{}
	for _, file := range output.files {
		realPath := ospath.Real(file.Name)
		if other, isRepeated := namesByRealPath[realPath]; isRepeated {
			return false, fmt.Errorf("will not write both %s and %s, which are one file", other, file.Name)
		}
		names, namesByRealPath[realPath] = append(names, file.Name), file.Name
	}
	if name, isOutput := namesByRealPath[ospath.Real(b.depfile)]; isOutput && b.depfile != "" {
		return false, fmt.Errorf("--depfile names %s, which is an output", name)
	}
	if err := p.checkOutputIsNotInput(names...); err != nil {
		return false, err
	}
	if b.depfile != "" {
		changed, err = b.writeWithDepfile(p, output.files)
	} else {
		changed, err = artifact.WriteAll(output.files)
	}
	if err == nil && b.outputDirectory != "" { // also if it has no files
		err = os.MkdirAll(b.outputDirectory, 0o777)
	}
	if err == nil && output.text != nil {
		_, err = b.cmd.OutOrStdout().Write(output.text)
	}
	return changed, err
}
