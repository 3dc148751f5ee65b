package extract

import (
	"context"
	"fmt"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// maxPathBytes bounds the paths of one relation together.
const maxPathBytes = 512 << 20

// A pathVisitor is called for the value id at a path inside the export r.
type pathVisitor func(r root, path []any, id valueID)

// A pathWalker goes through values as they are written out, and so through a shared part at each of its paths.
type pathWalker struct {
	*Values
	visitor pathVisitor // or nil

	path                 []any
	isOnPath             []bool // by value: visiting it would close a cycle
	partCount, byteCount int
}

// walkPaths measures first, since a refusal after millions of rows would be slow.
func (v *Values) walkPaths(ctx context.Context, relation string, visitor pathVisitor) error {
	for _, visitor := range []pathVisitor{nil, visitor} {
		w := pathWalker{Values: v, visitor: visitor, isOnPath: make([]bool, len(v.nodes))}
		for _, r := range v.roots {
			if err := w.visit(ctx, r, r.value, 0); err != nil {
				return fmt.Errorf("%s: written out as far as the export %s of %s, %w; use field and item instead", relation, r.name, r.module.Path, err)
			}
		}
	}
	return nil
}

func (w valueWriter) writeLeaves(ctx context.Context) error {
	return w.walkPaths(ctx, "leaf", func(r root, path []any, id valueID) {
		if value := w.nodes[id].value; js.IsPrimitive(value) {
			w.rows.Add(w.db.Symbol(r.module.Path), w.db.Symbol(r.name), w.db.Symbol(engine.FormatPath(path)), w.db.Symbol(formatPrimitive(value)))
		}
	})
}

// writeDescendants omits a described entity's props under args, where a loaded one has none.
func (w valueWriter) writeDescendants(ctx context.Context) error {
	var fullPath []any
	var ancestors []valueID
	skippedDepth := -1
	return w.walkPaths(ctx, "descendant", func(r root, path []any, id valueID) {
		depth := len(path)
		if skippedDepth >= 0 && depth > skippedDepth {
			return
		}
		skippedDepth, ancestors = -1, append(ancestors[:depth], id)
		if depth >= 2 && path[depth-2] == "args" {
			if holder := &w.nodes[ancestors[depth-2]]; holder.entity != "" && holder.findPart("props") == id {
				skippedDepth = depth
				return
			}
		}
		fullPath = append(append(fullPath[:0], r.name), path...)
		w.rows.Add(w.db.Symbol(r.module.Path), w.db.Symbol(engine.FormatPath(fullPath)), w.toFactValue(id))
	})
}

// visit goes through the value id, whose path has about pathBytes bytes.
func (w *pathWalker) visit(ctx context.Context, r root, id valueID, pathBytes int) error {
	n := &w.nodes[id]
	w.partCount++
	if w.byteCount += pathBytes; w.byteCount > maxPathBytes {
		return fmt.Errorf("the paths take more than %d MiB", maxPathBytes>>20)
	}
	if w.visitor != nil {
		w.visitor(r, w.path, id)
	}
	if len(n.parts) == 0 || w.isOnPath[id] {
		return nil
	}
	if err := checkValueLimits(ctx, w.partCount, len(w.path)); err != nil {
		return err
	}
	w.isOnPath[id] = true
	for _, p := range n.parts {
		w.path = append(w.path, getPathStep(n, p))
		if err := w.visit(ctx, r, p.id, pathBytes+len(p.key)+1); err != nil {
			return err
		}
		w.path = w.path[:len(w.path)-1]
	}
	w.isOnPath[id] = false
	return nil
}

func getPathStep(container *node, p part) any {
	if index, ok := js.ArrayIndex(p.key); ok && container.kind == "array" {
		return int(index)
	}
	return p.key
}
