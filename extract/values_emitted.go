package extract

import (
	"context"
	"slices"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// FindEnvelopeMapping returns what envelopes become in an artifact of the profile data-host, or nil if they stay.
func (p *Project) FindEnvelopeMapping() func(*js.Envelope) (js.Value, error) {
	if p.Profile != DataHost || p.Host == nil {
		return nil
	}
	return p.Host.MapEnvelope
}

// An emission numbers emitted values. Whatever it leaves unchanged keeps its number, so that only
// the containers around a dropped key, or the result of a toJSON, are there twice.
type emission struct {
	*Values
	done map[emissionKey]valueID
}

type emissionKey struct {
	original valueID
	emitted  js.Value
}

func (v *Values) addEmitted(ctx context.Context) error {
	emitter := engine.Emitter{MapEnvelope: v.project.FindEnvelopeMapping()}
	e := emission{v, map[emissionKey]valueID{}}
	for i := range v.roots {
		r := &v.roots[i]
		value := v.nodes[r.value].value
		if value.Kind() == js.KindFunction {
			continue
		}
		emitted, err := emitter.Emit(r.name, value)
		if err != nil {
			r.emitErr = err
		} else if emitted != js.Undefined {
			if r.emitted, err = e.numberEmitted(ctx, r.value, emitted); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

// numberEmitted returns the number of emitted, which stands in place of original.
func (e emission) numberEmitted(ctx context.Context, original valueID, emitted js.Value) (valueID, error) {
	before := e.nodes[original]
	if before.value == emitted {
		return original, nil
	}
	if js.IsPrimitive(emitted) || before.kind != emitted.Kind().String() {
		return e.addValue(ctx, emitted, 0)
	}
	if id, known := e.done[emissionKey{original, emitted}]; known {
		return id, nil
	}
	parts, err := e.numberParts(ctx, before.parts, emitted)
	if err != nil {
		return noValue, err
	}
	id := original
	if !slices.Equal(parts, before.parts) {
		id = e.appendNode(node{emitted, &shape{before.kind, before.entity, parts}})
	}
	e.done[emissionKey{original, emitted}] = id
	return id, nil
}

// numberParts pairs the parts by key. Emission drops keys, but keeps their order.
func (e emission) numberParts(ctx context.Context, before []part, emitted js.Value) (parts []part, err error) {
	for key, value := range js.Entries(emitted) {
		for len(before) > 0 && before[0].key != key {
			before = before[1:]
		}
		var id valueID
		if len(before) > 0 {
			id, err = e.numberEmitted(ctx, before[0].id, value)
		} else {
			id, err = e.addValue(ctx, value, 0)
		}
		if err != nil {
			return nil, err
		}
		parts = append(parts, part{key, id})
	}
	return parts, nil
}
