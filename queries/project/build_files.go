package project

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/js"
)

// BuildFiles returns the files of an output directory, by their relative paths. The one selected
// value maps paths to contents. A string is taken as it is, and any other value in the format of
// the path's extension, or else options.Format. With YAMLStream, an array in a YAML file is a stream.
func (s *Snapshot) BuildFiles(ctx context.Context, options BuildOptions) (map[string][]byte, error) {
	if len(options.Select) != 1 {
		return nil, fmt.Errorf("an output directory needs one selector, and there are %d", len(options.Select))
	}
	return buildWithHost(ctx, s, func(s *Snapshot) (map[string][]byte, error) {
		data, err := s.emitSelection(options.Select[0])
		if err != nil {
			return nil, err
		}
		contents, isObject := data.(*js.Object)
		if !isObject {
			return nil, fmt.Errorf("an output directory expects an object from paths to contents, and the value is of kind %s", data.Kind())
		}
		return encodeFiles(contents, options.Format)
	})
}

func encodeFiles(contents *js.Object, format Format) (files map[string][]byte, err error) {
	files = map[string][]byte{}
	for _, p := range contents.Properties() {
		name := path.Clean(p.Key)
		if _, isRepeated := files[name]; isRepeated {
			return nil, fmt.Errorf("two keys name the file %q", name)
		}
		if !fs.ValidPath(name) || name == "." || strings.HasSuffix(p.Key, "/") || strings.ContainsAny(name, "\\\x00") {
			return nil, fmt.Errorf("the key %q is not the relative path, with `/`, of a file inside the output directory", p.Key)
		}
		fileFormat := chooseFormat(name, p.Value, format)
		if fileFormat == "" {
			return nil, fmt.Errorf("%q is not a string, and its extension is not .json, .yaml or .yml; choose a format with --format", p.Key)
		}
		if files[name], err = fileFormat.Encode(p.Value); err != nil {
			return nil, fmt.Errorf("%q: %w", p.Key, err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for directory := path.Dir(name); directory != "."; directory = path.Dir(directory) {
			if _, isFile := files[directory]; isFile {
				return nil, fmt.Errorf("%q is both a file and a directory of %q", directory, name)
			}
		}
	}
	return files, nil
}

func chooseFormat(name string, content js.Value, given Format) Format {
	switch format := cmp.Or(inferFormat(name), given); {
	case content.Kind() == js.KindString:
		return Text
	case format != YAML && format != YAMLStream:
		return format
	case given == YAMLStream && content.Kind() == js.KindArray:
		return YAMLStream
	}
	return YAML
}

// inferFormat returns the format that the extension of a file's name stands for, or "".
func inferFormat(name string) Format {
	switch strings.ToLower(path.Ext(name)) {
	case ".json":
		return JSON
	case ".yaml", ".yml":
		return YAML
	}
	return ""
}
