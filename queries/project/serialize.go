package project

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/generate"
	"github.com/tsad-dl/tsad-dl/js"
)

// Serialize returns the host's own output, such as manifests or a template. It runs the files that
// must run, and then the serializer that the host's description names.
func (s *Snapshot) Serialize(ctx context.Context, options extract.SerializeOptions) (*extract.Serialized, error) {
	defer s.lock(ctx)()
	loaded, err := s.loadHost(ctx)
	if err != nil {
		return nil, err
	}
	serialized, err := loaded.serialize(options)
	s.serialized = loaded.serialized
	return serialized, err
}

func (s *Snapshot) serialize(options extract.SerializeOptions) (_ *extract.Serialized, err error) {
	switch missing := s.MissingHostPackages; {
	case s.Host == nil:
		return nil, errors.New("a serializer belongs to a host, and the project has none; name one with --host")
	case s.Host.Serializer.Module == "":
		return nil, fmt.Errorf("the description of the host %s has no `serializer`", s.Host.Name)
	case s.Profile == extract.DataHost:
		return nil, errors.New("a serializer is code, and the profile data-host runs none")
	case len(missing) > 0:
		return nil, fmt.Errorf("a serializer needs the host's code; install %s", strings.Join(missing, ", "))
	}
	// A serializer changes the entities, so it shares none with another result.
	if s.execution != nil {
		s.serialized, err = s.extracted.Refold(&s.engineContext, true)
	} else {
		s.serialized, err = s.extracted.PrepareRun(&s.engineContext)
	}
	if err != nil {
		return nil, err
	}
	return s.serialized.Serialize(&s.engineContext, s.fileRuns, options)
}

// includeSerialized takes the values from the run that a serializer follows, and adds its output.
func (v *valueRelations) includeSerialized(s *Snapshot, options extract.SerializeOptions) {
	v.evaluate = func(ctx context.Context) (*extract.Values, error) {
		options.OutputName = options.Serializer
		serialized, err := s.serialize(options)
		if err != nil {
			return nil, err
		}
		values, err := s.serialized.Values(ctx, serialized.Exports)
		if err != nil {
			return nil, err
		}
		maps.Copy(serialized.Files, serialized.ProjectFiles)
		var files []extract.SerializedFile
		for _, name := range slices.Sorted(maps.Keys(serialized.Files)) {
			file := extract.SerializedFile{Serializer: options.Serializer, Path: name, Text: string(serialized.Files[name])}
			if name == options.OutputName || inferFormat(name) != "" {
				file.Documents, file.ParseError = parseDocuments(name, file.Text)
			}
			files = append(files, file)
		}
		return values, values.AddSerialized(ctx, files)
	}
}

func parseDocuments(name, text string) ([]js.Value, error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	parse := generate.ParseYAML
	if json.Valid([]byte(text)) {
		parse = generate.ParseJSON
	}
	document, err := parse(name, text)
	if err != nil {
		return nil, err
	}
	return document.ListValues(), nil
}
