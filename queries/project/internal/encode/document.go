package encode

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/tsad-dl/tsad-dl/facts/parallel"
	"github.com/tsad-dl/tsad-dl/js"
)

// A Format is a way to write plain data.
type Format string

// The formats.
const (
	JSON       Format = "json"
	YAML       Format = "yaml"
	YAMLStream Format = "yaml-stream"
	Text       Format = "text"
)

// Encode writes plain data.
func (f Format) Encode(data js.Value) ([]byte, error) {
	switch f {
	case JSON:
		return encodeJSON(data)
	case YAML:
		return encodeYAML(data)
	case YAMLStream:
		if documents, ok := data.(*js.Array); ok {
			return encodeYAMLStream(documents)
		}
		return nil, fmt.Errorf("the format yaml-stream expects an array, and the value is of kind %s: select an export that is one", data.Kind())
	case Text:
		text, ok := data.(js.String)
		if !ok {
			return nil, fmt.Errorf("the format text expects a string, and the value is of kind %s: select an export that is one", data.Kind())
		} else if !utf8.ValidString(string(text)) {
			return nil, errors.New("UTF-8 cannot hold half of a surrogate pair")
		}
		return []byte(text), nil
	}
	return nil, fmt.Errorf("unknown format %q: expected json, yaml, yaml-stream or text", string(f))
}

// A FileExports is one top-level entry of an artifact.
type FileExports struct {
	Path    string
	Exports *js.Object
}

// A DocumentEncoder writes {file: {export: value}}. It keeps the text of each entry, so that the
// next document costs little if few exports differ. The zero value is ready.
type DocumentEncoder struct {
	format  Format
	entries []entry
}

type entry struct {
	FileExports
	text []byte
	size uint32
}

// Encode returns the document of files, of which there must be at least one. The error may be a [*Refusal].
func (d *DocumentEncoder) Encode(format Format, files []FileExports, emitter *Emitter) ([]byte, error) {
	entries := d.entries
	if d.entries = nil; format != d.format || len(entries) != len(files) {
		entries = make([]entry, len(files))
	}
	var changed []*entry
	var data []js.Value
	size := 0
	for i, file := range files {
		e := &entries[i]
		// What a live object holds may have changed.
		if e.FileExports != file || js.Summarize(file.Exports).Contents.Has(js.KindLive) {
			emitted, err := emitter.EmitFile(file.Path, file.Exports)
			if err != nil {
				return nil, err
			}
			e.FileExports, e.size = file, js.Summarize(emitted).Size
			changed, data = append(changed, e), append(data, js.NewObject([]js.Property{{Key: e.Path, Value: emitted}}))
		}
		if size += int(e.size); size > maxSize {
			return nil, fmt.Errorf("the artifact would take more than %d MiB", maxSize>>20)
		}
	}
	failures := make([]error, len(changed))
	_ = parallel.For(context.Background(), len(changed), func(i int) { changed[i].text, failures[i] = format.Encode(data[i]) })
	if err := cmp.Or(failures...); err != nil {
		return nil, err
	}
	d.format, d.entries = format, entries
	return d.join(), nil
}

// join merges the entries, each encoded as a document with one key. It concatenates those of any format but JSON.
func (d *DocumentEncoder) join() []byte {
	var opener, separator, closer []byte
	if d.format == JSON {
		opener, separator, closer = []byte("{\n"), []byte(",\n"), []byte("\n}\n")
	}
	parts := append(make([][]byte, 0, 2*len(d.entries)+1), opener)
	for _, e := range d.entries {
		parts = append(parts, e.text[len(opener):len(e.text)-len(closer)], separator)
	}
	parts[len(parts)-1] = closer
	return bytes.Join(parts, nil)
}
