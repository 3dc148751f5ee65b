package fold

import (
	"maps"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// An Origin says who wrote the value at a path (F-Obs-Provenance). A project function counts as a composite.
type Origin struct {
	// Path is an export's name, followed by `.key`, `["key"]` and `[n]` steps.
	Path string
	// Kind is "direct", "composite-parameter", "composite-literal" or "unknown".
	Kind string
	// Composite is the name under which the callee is exported, and Call is where it was called.
	Composite string
	Call      diagnostic.Position
	// Parameters are the paths within the call's arguments that the value is computed from.
	Parameters []string
	// Arguments says where the caller wrote each of the Parameters. It lacks those of an omitted argument.
	Arguments map[string]diagnostic.Position
	// Literal is where a composite-literal is written.
	Literal diagnostic.Position
}

func (o Origin) equals(other Origin) bool {
	return o.Kind == other.Kind && o.Composite == other.Composite && o.Call == other.Call && o.Literal == other.Literal &&
		slices.Equal(o.Parameters, other.Parameters) && maps.Equal(o.Arguments, other.Arguments)
}

// Provenance returns the origins of the exports of in, and of every path whose origin is not that of
// its parent. It needs Options.Trace.
func (b *Build) Provenance(in *source.Module) []Origin {
	if b.trace == nil {
		return nil
	}
	walker := originWalker{visiting: map[js.Value]bool{}}
	m := b.modules[in.Index]
	for i := range m.exports {
		if x := &m.exports[i]; x.value.Kind() != js.KindFunction {
			walker.path = append(walker.path[:0], x.name)
			walker.visit(x.value, b.trace.exports[x], Origin{})
		}
	}
	return walker.origins
}

type originWalker struct {
	path     []any
	origins  []Origin
	visiting map[js.Value]bool // live objects can be cyclic
}

func (w *originWalker) visit(v js.Value, o origin, parent Origin) {
	reported := o.toPublic()
	if !reported.equals(parent) {
		reported.Path = engine.FormatPath(w.path)
		w.origins = append(w.origins, reported)
	}
	if js.IsPrimitive(v) || w.visiting[v] || o.allocation == nil && !o.isParameter {
		return
	}
	w.visiting[v] = true
	start := len(w.path)
	for key, member := range js.Entries(v) {
		var step any = key
		if i, isIndex := js.ArrayIndex(key); isIndex && v.Kind() == js.KindArray {
			step = int(i)
		}
		w.path = append(w.path[:start], step)
		w.visit(member, o.selectMember(key, member), reported)
	}
	delete(w.visiting, v)
}

func (o origin) toPublic() Origin {
	switch {
	case o.isUnknown:
		return Origin{Kind: "unknown"}
	case o.call == nil:
		return Origin{Kind: "direct"}
	case len(o.parameters) == 0:
		return Origin{Kind: "composite-literal", Composite: o.call.name, Call: o.call.at.toPosition(), Literal: o.at.toPosition()}
	}
	public := Origin{Kind: "composite-parameter", Composite: o.call.name, Call: o.call.at.toPosition(), Arguments: map[string]diagnostic.Position{}}
	for _, read := range o.parameters {
		public.Parameters = append(public.Parameters, read.path)
		if read.argument != nil {
			public.Arguments[read.path] = read.at.toPosition()
		}
	}
	return public
}

func (p Location) toPosition() diagnostic.Position {
	line, column := p.Module.Position(p.Offset)
	return diagnostic.Position{File: p.Module.Path, Line: line, Column: column}
}
