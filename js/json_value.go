package js

import (
	"math"
	"slices"
	"strings"
)

// Getters can make a live object endless, and shared parts can make it far larger written out
// than in memory. What lies past these limits is marked "truncated".
const (
	maxLiveDepth   = 200
	maxLiveMembers = 1 << 20
)

// Value writes v as reports show it. What JSON lacks is {"$js": "undefined"}, "NaN", "Infinity",
// "-Infinity", "-0" or "function", and a key of the user's that could pass for that one gains
// a `$`. An envelope shows its form, and an instance its own enumerable keys; inside one, "cycle"
// stands for an object that holds itself and "throws" for a getter that fails.
func (w *JSONWriter) Value(v Value) *JSONWriter {
	e := valueEncoder{JSONWriter: w}
	e.writeValue(v)
	return w
}

// Inspect returns v as Value writes it, on one line.
func Inspect(v Value) string {
	var text strings.Builder
	NewJSONWriter(&text, 0).Value(v).flush()
	return text.String()
}

type valueEncoder struct {
	*JSONWriter
	// plain turns off the markers, and the escaping of keys that look like one.
	plain bool
	// inside has the live objects that are being written, and members counts what they have held.
	inside  []Live
	members int
}

func (e *valueEncoder) writeValue(v Value) {
	if len(e.inside) > 0 {
		e.members++
	}
	switch v := v.(type) {
	case String:
		e.String(string(v))
	case Bool:
		e.Bool(bool(v))
	case Number:
		e.writeNumber(v)
	case *Array:
		e.Array()
		for _, item := range v.Items() {
			e.writeValue(item)
		}
		e.End()
	case *Object:
		e.Object()
		for _, p := range v.Properties() {
			e.writeUserKey(p.Key)
			e.writeValue(p.Value)
		}
		e.End()
	case *Envelope:
		e.writeValue(v.Form())
	default:
		if live, ok := v.(Live); ok && v.Kind() == KindLive {
			e.writeInstance(live)
		} else if v.Kind() == KindNull {
			e.Raw("null")
		} else {
			e.writeMarker(v.Kind().String())
		}
	}
}

func (e *valueEncoder) writeNumber(n Number) {
	switch f := float64(n); {
	case math.IsNaN(f) || math.IsInf(f, 0):
		e.writeMarker(n.String())
	case f == 0 && math.Signbit(f) && !e.plain:
		e.writeMarker("-0")
	default:
		e.Raw(n.String())
	}
}

func (e *valueEncoder) writeInstance(live Live) {
	if slices.Contains(e.inside, live) {
		e.writeMarker("cycle")
		return
	}
	if len(e.inside) == maxLiveDepth || e.members > maxLiveMembers {
		e.writeMarker("truncated")
		return
	}
	keys, err := live.WrittenKeys()
	if err != nil {
		e.writeMarker("throws")
		return
	}
	e.inside = append(e.inside, live)
	e.Object()
	for _, key := range keys {
		e.writeUserKey(key)
		if member, err := live.Get(key); err != nil {
			e.writeMarker("throws")
		} else {
			e.writeValue(member)
		}
	}
	e.End()
	e.inside = e.inside[:len(e.inside)-1]
}

func (e *valueEncoder) writeUserKey(key string) {
	if !e.plain && strings.HasPrefix(key, "$") && strings.TrimLeft(key, "$") == "js" {
		key = "$" + key
	}
	e.Key(key)
}

func (e *valueEncoder) writeMarker(what string) { e.Raw(`{"$js": "` + what + `"}`) }

// Data writes plain data, which JSON can hold, exactly as JSON.stringify does.
func (w *JSONWriter) Data(v Value) *JSONWriter {
	e := valueEncoder{JSONWriter: w, plain: true}
	e.writeValue(v)
	return w
}
