package extract

import (
	"context"
	"math"
	"slices"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/js"
)

// AddTo adds to db those of the relations that facts.Schema marks as ExtractedValues, unless db has
// rows of them already. It ignores other names.
func (v *Values) AddTo(ctx context.Context, db *facts.Database, relations ...string) error {
	for _, d := range facts.Schema() {
		if d.Source != facts.ExtractedValues || !slices.Contains(relations, d.Name) {
			continue
		}
		w := valueWriter{v, db, db.Relation(d.Name, len(d.Attributes))}
		if w.rows.Len() > 0 {
			continue
		}
		if err := w.write(ctx); err != nil {
			w.rows.Clear()
			return err
		}
	}
	return ctx.Err()
}

// NewLibraryRelations returns, by name, the rows of an input of queries.Library and of any that are
// extracted with it. It does not add them to db, and ignores other names. runs gives the final verdicts.
func (v *Values) NewLibraryRelations(ctx context.Context, db *facts.Database, name string, runs func(path string) bool) (_ map[string]*facts.Relation, err error) {
	w := valueWriter{v, db, facts.NewRelation(name, 3)}
	switch name {
	case "descendant":
		err = w.writeDescendants(ctx)
	case "document", "serializedFile":
		err = w.writeSerialized()
	case "resource":
		w.writeResources()
	case "lineageRoot", "lineageNode", "lineageEdge":
		return v.newLineageRelations(ctx, db, runs)
	default:
		return nil, nil
	}
	return map[string]*facts.Relation{name: w.rows}, err
}

// A valueWriter fills one relation.
type valueWriter struct {
	*Values
	db   *facts.Database
	rows *facts.Relation
}

func (w valueWriter) toFactValue(id valueID) facts.Value { return w.db.Int(int(id)) }

func (w valueWriter) write(ctx context.Context) error {
	switch w.rows.Name() {
	case "export":
		w.writeRoots(func(r root) valueID { return r.value })
	case "emitted":
		w.writeRoots(func(r root) valueID { return r.emitted })
	case "at":
		return w.writeLocations(ctx)
	case "leaf":
		return w.writeLeaves(ctx)
	default:
		for id := range w.nodes {
			w.writeNode(w.db.Int(id), &w.nodes[id])
		}
	}
	return nil
}

func (w valueWriter) writeRoots(valueOf func(root) valueID) {
	for _, r := range w.roots {
		if id := valueOf(r); id != noValue {
			w.rows.Add(w.db.Symbol(r.module.Path), w.db.Symbol(r.name), w.toFactValue(id))
		}
	}
}

func (w valueWriter) writeNode(id facts.Value, n *node) {
	switch relation := w.rows.Name(); {
	case relation == "kind":
		w.rows.Add(id, w.db.Symbol(n.kind))
	case relation == "entity" && n.entity != "":
		w.rows.Add(id, w.db.Symbol(n.entity))
	case relation == "text" && n.kind == "string", relation == "bool" && n.kind == "boolean":
		w.rows.Add(id, w.db.Symbol(formatPrimitive(n.value)))
	case relation == "number" && n.kind == "number":
		if number, finite := w.toDecimal(n.value.(js.Number)); finite {
			w.rows.Add(id, number)
		}
	case relation == "field" && n.kind == "object":
		for _, p := range n.parts {
			w.rows.Add(id, w.db.Symbol(p.key), w.toFactValue(p.id))
		}
	case relation == "item" && n.kind == "array":
		for _, p := range n.parts {
			if index, ok := js.ArrayIndex(p.key); ok {
				w.rows.Add(id, w.db.Int(int(index)), w.toFactValue(p.id))
			}
		}
	}
}

// toDecimal returns the decimal that JavaScript prints for n, which is what its author wrote: 0.1 is a tenth.
func (w valueWriter) toDecimal(n js.Number) (number facts.Value, finite bool) {
	if f := float64(n); math.Abs(f) < math.MaxInt32 && f == math.Trunc(f) {
		return w.db.Int(int(f)), true
	}
	number, err := w.db.Number(n.String())
	return number, err == nil
}

func formatPrimitive(value js.Value) string {
	text, _ := js.ToString(value) // only an object can fail
	return string(text)
}

func (w valueWriter) writeLocations(ctx context.Context) error {
	ids := make([]int, len(w.nodes))
	for id := range ids {
		ids[id] = id
	}
	positions, err := w.Locate(ctx, ids)
	w.rows.Grow(len(positions))
	for id, at := range positions {
		if at.File != "" {
			w.rows.Add(w.db.Int(id), w.db.Symbol(at.File), w.db.Int(at.Line), w.db.Int(at.Column))
		}
	}
	return err
}
