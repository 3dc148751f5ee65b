package extract

import (
	"context"

	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// An Opaque is an exported value whose contents are not known.
type Opaque struct {
	diagnostic.Diagnostic
	// Name is the host's function or export that was not evaluated, or the export that cannot be serialized.
	Name string
	// File exports the value at Subject, which is the name Export and a path.
	File, Export, Subject string
}

// ListOpaque returns the outermost values that only the code of a host that is not loaded could give, and
// the collections in plain data whose contents are not properties. A shared value is listed once.
// With includeUnserializable, it adds the exports that have no row in the relation emitted.
func (v *Values) ListOpaque(ctx context.Context, includeUnserializable bool) (found []Opaque, _ error) {
	var ids []int
	add := func(r root, id valueID, path []any, name string, message diagnostic.Message) {
		opaque := Opaque{diagnostic.Diagnostic{Rule: "X-Opaque", Severity: diagnostic.Error, Message: message}, name, r.module.Path, r.name, engine.FormatPath(path)}
		found, ids = append(found, opaque), append(ids, int(id))
	}
	visited := make([]bool, len(v.nodes))
	var visit func(r root, id valueID, path []any)
	visit = func(r root, id valueID, path []any) {
		n := &v.nodes[id]
		if visited[id] || !js.Summarize(n.value).Contents.Has(js.KindLive) && !js.Summarize(n.value).Contents.HasOpaque() {
			return
		}
		visited[id] = true
		if live, isLive := n.value.(js.Live); isLive {
			if class := live.Class(); class == "Map" || class == "Set" || class == "Promise" {
				add(r, id, path, class, diagnostic.Sprintf("the value is a %s, whose contents are not properties", class))
			}
			return
		}
		if envelope, ok := n.value.(*js.Envelope); ok && envelope.Uncomputed != "" {
			message := diagnostic.Sprintf("the value comes from %s, and the host's code is not loaded", diagnostic.Source("`"+envelope.Uncomputed+"`"))
			add(r, id, path, envelope.Uncomputed, message)
			return
		}
		for _, p := range n.parts {
			visit(r, p.id, append(path, getPathStep(n, p)))
		}
	}
	for _, r := range v.roots {
		visit(r, r.value, []any{r.name})
	}
	for _, r := range v.roots {
		if includeUnserializable && r.emitErr != nil {
			add(r, r.value, []any{r.name}, r.name, diagnostic.Sprintf("the export cannot be serialized: %s", diagnostic.Value(r.emitErr.Error())))
		}
	}
	positions, err := v.Locate(ctx, ids)
	for i, at := range positions {
		found[i].At.Position = at
	}
	return found, err
}
