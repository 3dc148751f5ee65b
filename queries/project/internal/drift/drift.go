// Package drift compares what a fold gave with what running gave, which is the specification's
// objective, and reports where they differ.
package drift

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// A Drift is one difference between a fold and a run.
type Drift struct {
	File string
	// Export is "" if the file as a whole differs, and Path leads from the file's exports to the difference.
	Export, Path string
	// Folded and Ran describe the two values as text.
	Folded, Ran string
}

// A Report gathers the outcome of comparing files.
type Report struct {
	Drifts []Drift
	// Files and Exports count what was compared.
	Files, Exports int
	// Envelopes counts the parts that were not, since a fold holds only a name for them.
	Envelopes int

	file string
	path []any
	// compared holds the pairs met so far, which ends cycles and visits a shared part once.
	compared map[[2]js.Value]bool
}

// maxRepeatedSize is the size up to which plain data is compared again, and not remembered.
const maxRepeatedSize = 1 << 10

// maxLiveDepth ends the comparison of an object whose getters make it endless.
const maxLiveDepth = 200

// Compare adds the differences between a file's folded exports and those that running it gave.
func (r *Report) Compare(file string, folded, ran *js.Object) {
	if r.compared == nil {
		r.compared = map[[2]js.Value]bool{}
	}
	r.file, r.Files, r.Exports = file, r.Files+1, r.Exports+len(folded.Properties())
	r.compareObjects(folded, ran)
}

func (r *Report) addDrift(folded, ran string) {
	d := Drift{File: r.file, Path: engine.FormatPath(r.path), Folded: folded, Ran: ran}
	if len(r.path) > 0 {
		d.Export, _ = r.path[0].(string)
	}
	r.Drifts = append(r.Drifts, d)
}

// compareAtStep runs compare one step further along the path.
func (r *Report) compareAtStep(step any, compare func()) {
	r.path = append(r.path, step)
	compare()
	r.path = r.path[:len(r.path)-1]
}

func (r *Report) compareValues(folded, ran js.Value) {
	if js.IsPrimitive(folded) {
		if !js.SameValue(folded, ran) {
			r.addDrift(describeValue(folded), describeValue(ran))
		}
		return
	}
	if r.compared[[2]js.Value{folded, ran}] {
		return
	}
	if summary := js.Summarize(folded); summary.Size > maxRepeatedSize || summary.Contents.Has(js.KindLive) || summary.Contents.Has(js.KindEnvelope) {
		r.compared[[2]js.Value{folded, ran}] = true
	}
	object, _ := folded.(*js.Object)
	switch {
	case folded.Kind() == js.KindEnvelope:
		r.Envelopes++
	case object != nil && object.HasNullPrototype() && ran.Kind() == js.KindLive: // a namespace
		r.compareViews(folded, ran, readEnumerable)
	case folded.Kind() != ran.Kind():
		r.addDrift(describeValue(folded), describeValue(ran))
	case object != nil:
		r.compareObjects(object, ran.(*js.Object))
	case folded.Kind() == js.KindArray:
		r.compareArrays(folded.(*js.Array).Items(), ran.(*js.Array).Items())
	case folded.Kind() == js.KindLive && len(r.path) < maxLiveDepth:
		r.compareInstances(folded.(js.Live), ran.(js.Live))
	}
}

const absentDescription = "nothing"

func (r *Report) compareObjects(folded, ran *js.Object) {
	sameKeys := len(folded.Properties()) == len(ran.Properties())
	for _, p := range folded.Properties() {
		if v, has := ran.Get(p.Key); has {
			r.compareAtStep(p.Key, func() { r.compareValues(p.Value, v) })
		} else {
			sameKeys = false
			r.compareAtStep(p.Key, func() { r.addDrift(describeValue(p.Value), absentDescription) })
		}
	}
	for _, p := range ran.Properties() {
		if _, has := folded.Get(p.Key); !has {
			r.compareAtStep(p.Key, func() { r.addDrift(absentDescription, describeValue(p.Value)) })
		}
	}
	if sameKeys && !slices.EqualFunc(folded.Properties(), ran.Properties(), func(a, b js.Property) bool { return a.Key == b.Key }) {
		r.addDrift(describeKeys(folded), describeKeys(ran))
	}
}

func (r *Report) compareArrays(folded, ran []js.Value) {
	for i := range min(len(folded), len(ran)) {
		r.compareAtStep(i, func() { r.compareValues(folded[i], ran[i]) })
	}
	if len(folded) != len(ran) {
		r.compareAtStep("length", func() { r.addDrift(fmt.Sprint(len(folded)), fmt.Sprint(len(ran))) })
	}
}

func (r *Report) compareInstances(folded, ran js.Live) {
	if folded.Class() == ran.Class() {
		r.compareViews(folded, ran, engine.GetInternalProperties)
	} else {
		r.addDrift(describeValue(folded), describeValue(ran))
	}
}

// compareViews compares two objects, of which those that are live show their parts through view.
func (r *Report) compareViews(folded, ran js.Value, view func(js.Live) (*js.Object, error)) {
	var objects [2]*js.Object
	outcomes := [2]string{"an object", "an object"}
	for i, v := range []js.Value{folded, ran} {
		var err error
		if objects[i], _ = v.(*js.Object); objects[i] == nil {
			objects[i], err = view(v.(js.Live))
		}
		if err != nil {
			outcomes[i] = "an object that fails when read: " + err.Error()
		}
	}
	if outcomes[0] != outcomes[1] {
		r.addDrift(outcomes[0], outcomes[1])
	} else if objects[0] != nil {
		r.compareObjects(objects[0], objects[1])
	}
}

func readEnumerable(live js.Live) (*js.Object, error) {
	keys, err := live.Keys()
	properties := make([]js.Property, len(keys))
	for i := 0; i < len(keys) && err == nil; i++ {
		properties[i].Key = keys[i]
		properties[i].Value, err = live.Get(keys[i])
	}
	if err != nil {
		return nil, err
	}
	return js.NewObject(properties), nil
}

// maxDescribedSize is the size up to which a value is written in full.
const maxDescribedSize = 200

func describeValue(v js.Value) string {
	switch summary := js.Summarize(v); {
	case v == js.Undefined:
		return "undefined"
	case v.Kind() == js.KindNumber:
		return strings.TrimSuffix(strings.TrimPrefix(js.Inspect(v), `{"$js": "`), `"}`)
	case v.Kind() == js.KindFunction:
		return "a function"
	case v.Kind() == js.KindLive:
		return strings.TrimSuffix("an instance of "+v.(js.Live).Class(), " of ")
	case summary.Size > maxDescribedSize && v.Kind() != js.KindString:
		return "a large " + v.Kind().String()
	}
	return js.Inspect(v)
}

func describeKeys(o *js.Object) string {
	keys := make([]js.Value, len(o.Properties()))
	for i, p := range o.Properties() {
		keys[i] = js.String(p.Key)
	}
	return "keys in the order " + js.Inspect(js.NewArray(keys))
}
