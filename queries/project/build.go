package project

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/queries/project/internal/encode"
)

// A Format is the syntax of an artifact.
type Format = encode.Format

// The formats.
const (
	JSON       = encode.JSON
	YAML       = encode.YAML
	YAMLStream = encode.YAMLStream // an array, as one document for each element
	Text       = encode.Text       // a string, as it is
)

// BuildOptions adjust Build. The zero value gives the whole project as JSON.
type BuildOptions struct {
	Format Format
	// OutputName is the name of the file that Build is for. Its extension gives the default Format.
	OutputName string
	// Select restricts the artifact. A single selector gives the bare value.
	Select []Selector
}

// A Selector names the export of a file or, if Export is empty, all its exports.
type Selector struct{ File, Export string }

// Build returns the artifact {file: {export: value}}. It runs the files that must run, unless all
// that are selected fold. A failure of running code, or a value that the format cannot hold, is an
// *engine.Error. In the profile data-host the error may be [ErrRefused].
func (s *Snapshot) Build(ctx context.Context, options BuildOptions) ([]byte, error) {
	format := cmp.Or(options.Format, inferFormat(options.OutputName), JSON)
	return buildWithHost(ctx, s, func(s *Snapshot) ([]byte, error) { return s.build(format, options.Select) })
}

// buildWithHost applies build to the snapshot that has the host's real values.
func buildWithHost[T any](ctx context.Context, s *Snapshot, build func(*Snapshot) (T, error)) (result T, err error) {
	defer s.lock(ctx)()
	loaded, err := s.loadHost(ctx)
	if err != nil {
		return result, err
	}
	result, err = build(loaded)
	if refusal, ok := errors.AsType[*encode.Refusal](err); ok {
		if _, isThrown := errors.AsType[*engine.Exception](refusal); isThrown && s.Host != nil && s.Host.Serializer.Module != "" {
			refusal.Err = fmt.Errorf("%w; --serializer NAME lets the host write its own values", refusal.Err)
		}
		err = loaded.locateRefusal(refusal)
	}
	return result, cmp.Or(err, ctx.Err())
}

func (s *Snapshot) build(format Format, selectors []Selector) ([]byte, error) {
	switch len(selectors) {
	case 0:
		e, err := s.executeIncrementally()
		if err != nil {
			return nil, err
		}
		files := make([]encode.FileExports, 0, len(s.runs))
		for _, file := range s.extracted.Files {
			if exports := e.Exports[file.Path]; exports != extract.OmittedExports {
				files = append(files, encode.FileExports{Path: file.Path, Exports: exports})
			}
		}
		if len(files) == 0 {
			return format.Encode(js.NewObject(nil))
		}
		return s.encoder.Encode(format, files, s.newEmitter())
	case 1:
		data, err := s.emitSelection(selectors[0])
		if err != nil {
			return nil, err
		}
		return format.Encode(data)
	}
	files, err := s.selectExports(selectors)
	if err != nil {
		return nil, err
	}
	return new(encode.DocumentEncoder).Encode(format, files, s.newEmitter())
}

// emitSelection returns the selected value as plain data.
func (s *Snapshot) emitSelection(selector Selector) (js.Value, error) {
	files, err := s.selectExports([]Selector{selector})
	if err != nil {
		return nil, err
	}
	if selector.Export == "" {
		return s.newEmitter().EmitFile(selector.File, files[0].Exports)
	}
	data, err := s.newEmitter().EmitExport(selector.File, selector.Export, files[0].Exports.Properties()[0].Value)
	if data == js.Undefined {
		err = fmt.Errorf("%s:%s is undefined, so there is nothing to write", selector.File, selector.Export)
	}
	return data, err
}

// newEmitter returns an emitter that gives each envelope its fate (F-Val-Fate).
func (s *Snapshot) newEmitter() *encode.Emitter {
	emitter := &encode.Emitter{}
	if emitter.MapEnvelope = s.extracted.FindEnvelopeMapping(); s.Profile == extract.DataHost {
		return emitter
	}
	emitter.MapEnvelope = func(envelope *js.Envelope) (js.Value, error) {
		if envelope.Denotes() == js.AttrRef && !envelope.Opaque() {
			return envelope.Form(), nil
		}
		packages := cmp.Or(strings.Join(s.MissingHostPackages, ", "), "its packages")
		return nil, fmt.Errorf("only the host's code can give this value: install %s, or write envelopes with --profile data-host", packages)
	}
	return emitter
}

// selectExports returns the selected exports, sorted by file and by name.
func (s *Snapshot) selectExports(selectors []Selector) (files []encode.FileExports, err error) {
	exports, needsRun := map[string]*js.Object{}, false
	for _, selector := range selectors {
		file := s.File(selector.File)
		if file == nil {
			return nil, newUnknownFileError(selector.File)
		}
		exports[file.Path], needsRun = file.Exports, needsRun || file.Runs()
	}
	if needsRun {
		e, err := s.execute()
		if err != nil {
			return nil, err
		}
		exports = e.Exports
	} else if s.Host != nil {
		extracted := s.extracted
		if s.serialized != nil { // which may have changed the values
			if extracted, err = extracted.PrepareRun(&s.engineContext); err != nil {
				return nil, err
			}
		}
		if exports, err = extracted.NameFolded(&s.engineContext, func(path string) bool { return !s.fileRuns(path) }); err != nil {
			return nil, err
		}
	}
	selected := map[string][]js.Property{}
	for _, selector := range selectors {
		if exports[selector.File] == extract.OmittedExports {
			return nil, fmt.Errorf("%s is not in the artifact: no file loads it, or it is part of the host", selector.File)
		}
		properties := exports[selector.File].Properties()
		if selector.Export != "" {
			value, found := exports[selector.File].Get(selector.Export)
			if !found {
				return nil, fmt.Errorf("%s has no export %q; it has: %s", selector.File, selector.Export, listKeys(properties))
			}
			properties = []js.Property{{Key: selector.Export, Value: value}}
		}
		selected[selector.File] = append(selected[selector.File], properties...)
	}
	for _, path := range slices.Sorted(maps.Keys(selected)) {
		files = append(files, encode.FileExports{Path: path, Exports: js.NewNamespace(selected[path])})
	}
	return files, nil
}

func listKeys(properties []js.Property) string {
	const maxKeyCount = 10
	var keys []string
	for _, p := range properties[:min(len(properties), maxKeyCount)] {
		keys = append(keys, p.Key)
	}
	if len(properties) > maxKeyCount {
		return fmt.Sprintf("%s and %d more", strings.Join(keys, ", "), len(properties)-maxKeyCount)
	}
	return strings.Join(keys, ", ")
}

// locateRefusal returns the error at the export's declaration.
func (s *Snapshot) locateRefusal(refusal *encode.Refusal) error {
	located := &engine.Error{Path: refusal.File, Err: refusal.Err}
	m := s.extracted.Graph.Find(refusal.File)
	if i := m.FindExport(refusal.Export); i >= 0 {
		located.Line, located.Column = m.Position(m.Exports[i].Node().Start())
	}
	return located
}
