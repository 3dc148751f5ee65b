package extract

import (
	"context"
	"fmt"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/internal/fold"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
)

// MaxValues bounds the values that are numbered, and the parts that the relation leaf goes through.
const MaxValues = 20_000_000

// Values numbers the parts of a project's exports, for the relations that facts.Schema marks as
// ExtractedValues. It sees a value only as it is written out, so a file that ran gives the same rows
// as one that folded (F-Rule-Equivalence).
//
// An array or object has one number however many values share it. Each primitive in it has its own.
type Values struct {
	project *Project
	roots   []root
	nodes   []node
	numbers map[js.Value]valueID
	// serialized has a serializer's output, if isSerialized.
	serialized   []SerializedFile
	isSerialized bool
}

type valueID int32

const noValue valueID = -1

// A root is one export, before and after emission.
type root struct {
	module         *source.Module
	name           string
	value, emitted valueID
	// emitErr says why JSON cannot hold the value (F-Val-Serializable).
	emitErr error
}

type node struct {
	value js.Value
	*shape
}

// A shape is shared by all primitives of one kind.
type shape struct {
	kind string
	// entity is the type of an entity, and empty for any other value.
	entity string
	parts  []part
}

var primitiveShapes = func() (shapes [js.KindString + 1]shape) {
	for kind := range shapes {
		shapes[kind].kind = js.Kind(kind).String()
	}
	return shapes
}()

// A part is a property, or an element under its index.
type part struct {
	key string
	id  valueID
}

// Folded returns the exports, by path, of the files that folds accepts and that have no Reason.
func (p *Project) Folded(folds func(path string) bool) map[string]*js.Object {
	exports := map[string]*js.Object{}
	for _, f := range p.Files {
		if f.Exports != nil && folds(f.Path) {
			exports[f.Path] = f.Exports
		}
	}
	return exports
}

// Values numbers the exports of some or all of the project's files, which are given by path.
func (p *Project) Values(ctx context.Context, exports map[string]*js.Object) (*Values, error) {
	v := &Values{project: p, numbers: map[js.Value]valueID{}}
	for _, m := range p.Graph.Modules {
		if exports[m.Path] == nil {
			continue
		}
		for _, export := range exports[m.Path].Properties() {
			id, err := v.addValue(ctx, export.Value, 0)
			if err != nil {
				return nil, fmt.Errorf("%s: the export %s: %w", m.Path, export.Key, err)
			}
			v.roots = append(v.roots, root{m, export.Key, id, noValue, nil})
		}
	}
	if err := v.addEmitted(ctx); err != nil {
		return nil, err
	}
	v.numbers = map[js.Value]valueID{} // a serializer's documents share nothing with the exports
	return v, nil
}

// addValue numbers value and its parts. Getters can make a live object endless, hence the limits.
func (v *Values) addValue(ctx context.Context, value js.Value, depth int) (valueID, error) {
	if js.IsPrimitive(value) {
		return v.appendNode(node{value, &primitiveShapes[value.Kind()]}), nil
	}
	if id, known := v.numbers[value]; known {
		return id, nil
	}
	if err := checkValueLimits(ctx, len(v.nodes), depth); err != nil {
		return noValue, err
	}
	id := v.appendNode(node{value, &shape{kind: getWrittenKind(value), entity: v.getEntityType(value)}})
	v.numbers[value] = id
	properties, err := listParts(value)
	if err != nil {
		return noValue, err
	}
	parts := make([]part, len(properties))
	for i, p := range properties {
		parts[i].key = p.Key
		if parts[i].id, err = v.addValue(ctx, p.Value, depth+1); err != nil {
			return noValue, err
		}
	}
	v.nodes[id].parts = parts
	return id, nil
}

func (v *Values) appendNode(n node) valueID {
	const maxDoubledCount = 1 << 20
	if len(v.nodes) == cap(v.nodes) && len(v.nodes) < maxDoubledCount { // append would grow a large table by only a quarter
		v.nodes = slices.Grow(v.nodes, len(v.nodes))
	}
	v.nodes = append(v.nodes, n)
	return valueID(len(v.nodes) - 1)
}

func checkValueLimits(ctx context.Context, count, depth int) error {
	switch {
	case count > MaxValues:
		return fmt.Errorf("the values have more than %d parts", MaxValues)
	case depth > fold.MaxValueDepth:
		return fmt.Errorf("the value nests more than %d deep", fold.MaxValueDepth)
	}
	return ctx.Err()
}

// getWrittenKind makes no difference between plain data, an instance and an envelope: the same
// namespace or cyclic array is one or the other by the way that it was made.
func getWrittenKind(value js.Value) string {
	switch value.Kind() {
	case js.KindEnvelope:
		return "object"
	case js.KindLive:
		switch value.(js.Live).Class() {
		case "Array":
			return "array"
		case "BigInt":
			return "bigint"
		case "Symbol":
			return "symbol"
		}
		return "object"
	}
	return value.Kind().String()
}

func (v *Values) getEntityType(value js.Value) string {
	if envelope, ok := value.(*js.Envelope); ok && envelope.Denotes() == js.Resource {
		return envelope.Name()
	}
	live, ok := value.(js.Live)
	if !ok || value.Kind() != js.KindLive || !slices.ContainsFunc(v.project.loader.host.Description().EntityMarkers, live.Marked) {
		return ""
	}
	if declared, err := live.Get("entityType"); err == nil && declared.Kind() == js.KindString {
		return string(declared.(js.String))
	}
	return live.Class()
}

// listParts returns the properties or elements of container. A getter that fails is an error, or a policy would pass what it never saw.
func listParts(container js.Value) (properties []js.Property, err error) {
	switch value := container.(type) {
	case *js.Object:
		return value.Properties(), nil
	case *js.Envelope:
		if value.Denotes() == js.Resource && value.Opaque() {
			return listDescribedEntityProperties(value), nil
		}
	case js.Live:
		if kind := getWrittenKind(value); kind != "object" && kind != "array" {
			return nil, nil
		}
		return listLiveProperties(value)
	}
	for key, value := range js.Entries(container) {
		properties = append(properties, js.Property{Key: key, Value: value})
	}
	return properties, nil
}

func listLiveProperties(live js.Live) ([]js.Property, error) {
	keys, err := live.WrittenKeys()
	if err != nil {
		return nil, err
	}
	properties := make([]js.Property, len(keys))
	for i, key := range keys {
		properties[i].Key = key
		if properties[i].Value, err = live.Get(key); err != nil {
			return nil, fmt.Errorf("reading its property %q: %w", key, err)
		}
	}
	return properties, nil
}
