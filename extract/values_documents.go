package extract

import (
	"context"
	"errors"
	"fmt"

	"github.com/tsad-dl/tsad-dl/js"
)

// A SerializedFile is one file of a serializer's output, as a policy sees it (F-Rule-Input).
type SerializedFile struct {
	Serializer, Path, Text string
	// Documents are the values that Text holds, unless ParseError says why they are not known.
	Documents  []js.Value
	ParseError error

	ids []valueID
}

// AddSerialized numbers the documents of files. It must precede any call of AddTo.
func (v *Values) AddSerialized(ctx context.Context, files []SerializedFile) error {
	for _, file := range files {
		for _, document := range file.Documents {
			id, err := v.addValue(ctx, document, 0)
			if err != nil {
				return fmt.Errorf("%s: %w", file.Path, err)
			}
			file.ids = append(file.ids, id)
		}
		v.serialized = append(v.serialized, file)
	}
	v.isSerialized = true
	return nil
}

// writeSerialized fills document or serializedFile.
func (w valueWriter) writeSerialized() error {
	if !w.isSerialized {
		return errors.New("the relation " + w.rows.Name() + " holds a serializer's output; run check with --serializer NAME")
	}
	for _, file := range w.serialized {
		if w.rows.Name() == "serializedFile" {
			w.rows.Add(w.db.Symbol(file.Serializer), w.db.Symbol(file.Path), w.db.Symbol(file.Text))
			continue
		}
		if file.ParseError != nil { // not seen is not passed
			return fmt.Errorf("the relation document cannot hold the serializer's output, which serializedFile has as text: %w", file.ParseError)
		}
		for index, id := range file.ids {
			w.rows.Add(w.db.Symbol(file.Path), w.db.Int(index), w.toFactValue(id))
		}
	}
	return nil
}
