// Package encode turns exports into JSON or YAML text. It implements F-Val-Serializable and F-Val-Undefined.
package encode

import (
	"bytes"
	"fmt"
	"math"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// Shared parts can make a value far larger written out than it is in memory.
const (
	maxSize  = 512 << 20
	maxDepth = 2000
)

// A Refusal names the export that cannot be written.
type Refusal struct {
	File, Export string
	// Err starts with the path of the offending part.
	Err error
}

func (r *Refusal) Error() string { return r.File + ": " + r.Err.Error() }
func (r *Refusal) Unwrap() error { return r.Err }

// An Emitter turns exports into plain data. The zero value is ready.
type Emitter struct{ engine.Emitter }

// EmitFile returns a file's exports as plain data, without its functions.
func (e *Emitter) EmitFile(path string, exports *js.Object) (*js.Object, error) {
	emitted := make([]js.Property, 0, len(exports.Properties()))
	for _, p := range exports.Properties() {
		if p.Value.Kind() == js.KindFunction {
			continue
		}
		v, err := e.EmitExport(path, p.Key, p.Value)
		if err != nil {
			return nil, err
		}
		if v != js.Undefined {
			emitted = append(emitted, js.Property{Key: p.Key, Value: v})
		}
	}
	return js.NewObject(emitted), nil
}

// EmitExport returns one export as plain data, or Undefined. The error is a [*Refusal].
func (e *Emitter) EmitExport(path, name string, v js.Value) (js.Value, error) {
	emitted, err := e.Emit(name, v)
	if failure, ok := err.(*engine.EmitError); ok { //nolint:errorlint // Emit returns it bare
		failure.Path = append([]any{name}, failure.Path...)
	} else if err = checkSize(emitted); err != nil {
		err = &engine.EmitError{Path: []any{name}, Err: err}
	}
	if err != nil {
		return nil, &Refusal{path, name, err}
	}
	return emitted, nil
}

func checkSize(data js.Value) error {
	switch summary := js.Summarize(data); {
	case summary.Size > maxSize:
		return fmt.Errorf("written out, it would take more than %d MiB", maxSize>>20)
	case summary.Depth > maxDepth:
		return fmt.Errorf("it is nested more than %d deep", maxDepth)
	}
	return nil
}

// encodeJSON writes plain data as JSON.stringify does with an indent of 2.
func encodeJSON(data js.Value) ([]byte, error) {
	var text bytes.Buffer
	err := js.NewJSONWriter(&text, math.MaxInt).Data(data).Close()
	return text.Bytes(), err
}
