package fold

import (
	"cmp"
	"iter"
	"maps"

	"github.com/tsad-dl/tsad-dl/js"
)

// A pending is a value that the specification has as an envelope until revival (F-Val-Fate).
type pending struct {
	// value is what revival gives: the host's result, or a js.Envelope where no host code runs.
	value js.Value
	// rule is the one that formed the envelope.
	rule string
	// containsReference says that a construction was given an attribute reference (F-Val-Position).
	containsReference bool
}

func (*pending) Kind() js.Kind { return js.KindPending }

func wrapPending(v js.Value, rule string) js.Value {
	if isUnknown(v) {
		return v
	}
	return &pending{value: v, rule: rule}
}

// isEnvelope reports whether the specification sees v as an envelope (F-Val-Envelope).
func isEnvelope(v js.Value) bool {
	if envelope, ok := v.(*js.Envelope); ok {
		return !envelope.Opaque()
	}
	return v.Kind() == js.KindPending
}

// unwrapPending returns what v denotes, without looking inside it.
func unwrapPending(v js.Value) js.Value {
	if p, ok := v.(*pending); ok {
		return p.value
	}
	return v
}

// A reviver maps containers to their copies without pending envelopes. A module's copies are dropped
// after it, unless it has read a const that contains such an envelope, which another may read too.
type reviver struct {
	recent, kept map[js.Value]js.Value
	keepsRecent  bool
	stack        []js.Property
	copyTrace    *trace
}

func newReviver(t *trace) *reviver {
	return &reviver{recent: map[js.Value]js.Value{}, kept: map[js.Value]js.Value{}, copyTrace: t}
}

func (r *reviver) startModule() {
	if r.keepsRecent {
		maps.Copy(r.kept, r.recent)
	}
	if r.keepsRecent = false; len(r.recent) > 64 { // clearing takes as long as the map has ever been large
		r.recent = map[js.Value]js.Value{}
	}
	clear(r.recent)
}

// revive returns v with every pending envelope replaced by what it denotes. One container always
// gives one result, so what is shared stays shared.
func (r *reviver) revive(v js.Value) js.Value {
	if !containsKind(v, js.KindPending) {
		return v
	}
	if p, ok := v.(*pending); ok {
		return p.value
	}
	if known := cmp.Or(r.recent[v], r.kept[v]); known != nil {
		return known
	}
	var revived js.Value
	switch v := v.(type) {
	case *js.Array:
		revived = js.NewArray(r.reviveAll(append([]js.Value(nil), v.Items()...)))
	case *js.Object:
		start := len(r.stack)
		for _, p := range v.Properties() {
			p.Value = r.revive(p.Value)
			r.stack = append(r.stack, p)
		}
		revived, r.stack = js.NewObject(r.stack[start:]), r.stack[:start]
	}
	r.recent[v] = revived
	r.copyTrace.recordCopy(revived, v)
	return revived
}

// reviveAll revives values in place.
func (r *reviver) reviveAll(values []js.Value) []js.Value {
	for i, v := range values {
		values[i] = r.revive(v)
	}
	return values
}

// findFirstPending returns the first pending envelope in v, which must contain one.
func findFirstPending(v js.Value) *pending {
	for part := range iterateMembers(v) {
		if containsKind(part, js.KindPending) {
			return findFirstPending(part)
		}
	}
	return v.(*pending)
}

// iterateMembers yields the elements of an array or the values of an object.
func iterateMembers(v js.Value) iter.Seq[js.Value] {
	return func(yield func(js.Value) bool) {
		switch v := v.(type) {
		case *js.Array:
			for _, item := range v.Items() {
				if !yield(item) {
					return
				}
			}
		case *js.Object:
			for _, p := range v.Properties() {
				if !yield(p.Value) {
					return
				}
			}
		}
	}
}
