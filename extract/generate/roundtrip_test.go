package generate_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/generate"
	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/js"
)

func loadKitHost(t *testing.T) *host.Description {
	t.Helper()
	d, err := host.Parse("host.json", []byte(`{"version": 1, "name": "kit", "packages": {"kit": {
		"intrinsics": [{"name": "tag", "isTag": true}, {"name": "ref", "isTag": false, "foldsAsCall": true}], "helpers": ["loud"]}}}`))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func foldText(t *testing.T, text string, options extract.Options) *extract.Project {
	t.Helper()
	project, err := extract.Extract(t.Context(), fstest.MapFS{"generated.ts": {Data: []byte(text)}}, ".", options)
	if err != nil {
		t.Fatal(err)
	}
	if reason := project.Files[0].Reason; reason != nil {
		t.Fatalf("it does not fold: %+v\n%s", *reason, text)
	}
	return project
}

// formatExactly distinguishes all values: -0 and 0, an envelope and its form, the order of keys.
func formatExactly(v js.Value) string {
	if js.IsPrimitive(v) {
		return fmt.Sprintf("%s(%#v)", v.Kind(), v)
	}
	var parts []string
	for key, part := range js.Entries(v) {
		parts = append(parts, fmt.Sprintf("%q: %s", key, formatExactly(part)))
	}
	return fmt.Sprintf("%s{%s}", v.Kind(), strings.Join(parts, ", "))
}

type randomSource struct {
	*rand.Rand
	envelopes bool
	// entities are the resources that a value may refer to.
	entities []string
}

func pickOne[T any](d *randomSource, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d *randomSource) generateName() string {
	return pickOne(d, "a", "b", "default", "class", "await", "eval", "let", "undefined", "NaN", "process", "__proto__", "constructor", "toString",
		"then", "exports", "require", "Object", "ownProto", "Box", "tag", "ref", "Region", "my-app", "myApp", "", "1", "07", "größe", "😀", "a b", `"`, "$js",
		"__helper", "type", "async", "*", "x = 1, y")
}

func (d *randomSource) generateText() (text js.String) {
	for range d.IntN(6) {
		text = js.Concat(text, pickOne[js.String](d, "a", " ", "\n", "\n", "\r", "\t", "\\", "`", "$", "{", "}", `"`, "'", "\x00", "1", "\u2028", "\u202e", "\ufeff",
			"\ufffd", "é", "😀", "\U000e0001", js.FromUnits([]uint16{0xD83D}), js.FromUnits([]uint16{0xDE00}), js.String(strings.Repeat("long ", 9))))
	}
	return text
}

func (d *randomSource) generateNumber() js.Number {
	n := pickOne(d, 0, math.Copysign(0, -1), -1, 0.1, 1e21, 1e-7, math.Inf(1), math.Inf(-1), math.NaN(), math.MaxFloat64, 5e-324, math.Float64frombits(d.Uint64()))
	return js.Number(n)
}

func (d *randomSource) generateItems(next func() js.Value) (items []js.Value) {
	for range d.IntN(4) {
		items = append(items, next())
	}
	return items
}

func (d *randomSource) generateObject(depth int) *js.Object {
	var properties []js.Property
	for range d.IntN(4) {
		properties = append(properties, js.Property{Key: pickOne(d, d.generateName(), d.generateName(), string(d.generateText())), Value: d.generateValue(depth - 1)})
	}
	return js.NewObject(properties)
}

func (d *randomSource) generateValue(depth int) js.Value {
	switch n := d.IntN(10); {
	case depth <= 0 || n < 3:
		return pickOne[js.Value](d, js.Undefined, js.Null, js.Bool(true), js.Bool(false), d.generateNumber(), d.generateNumber(), d.generateText(), d.generateText())
	case n < 5:
		return js.NewArray(d.generateItems(func() js.Value { return d.generateValue(depth - 1) }))
	case n < 7 || !d.envelopes:
		return d.generateObject(depth)
	case n == 7:
		return d.generateIntrinsic(depth)
	case n == 8 && len(d.entities) > 0:
		return js.NewEnvelope(js.AttrRef, js.NewObject([]js.Property{
			{Key: "entity", Value: js.String(pickOne(d, d.entities...))},
			{Key: "attribute", Value: pickOne[js.String](d, "arn", "a-b", "0", "step", "props", "class", "")},
		}))
	}
	return d.generateResource(depth)
}

func (d *randomSource) generateIntrinsic(depth int) js.Value {
	args := d.generateItems(func() js.Value {
		return pickOne[js.Value](d, d.generateValue(depth-1), js.NewEnvelope(js.Symbol, pickOne[js.String](d, "Region", "Region.Name", `a["b"][0]!.c`)))
	})
	if d.IntN(2) == 0 {
		return js.NewEnvelope(js.Intrinsic, js.String("ref"), js.Property{Key: "args", Value: js.NewArray(args)})
	}
	chunks := make([]js.Value, len(args)+1)
	for i := range chunks {
		chunks[i] = d.generateText()
	}
	return js.NewEnvelope(js.Intrinsic, js.String("tag"), js.Property{Key: "strings", Value: js.NewArray(chunks)}, js.Property{Key: "values", Value: js.NewArray(args)})
}

// generateResource gives what F-Val-Arity gives for random arguments, of which some objects are literals.
func (d *randomSource) generateResource(depth int) js.Value {
	args := d.generateItems(func() js.Value { return pickOne[js.Value](d, d.generateObject(depth), d.generateValue(depth-1)) })
	var literals []js.Value
	for _, arg := range args {
		if arg.Kind() == js.KindObject && d.IntN(4) > 0 {
			literals = append(literals, arg)
		}
	}
	form := []js.Property{{Key: "props", Value: append(literals, js.NewObject(nil))[0]}}
	if len(literals) != len(args) || len(args) > 2 {
		form = append(form, js.Property{Key: "args", Value: js.NewArray(args)})
	} else if len(args) == 2 {
		form = append(form, js.Property{Key: "attributes", Value: args[1]})
	}
	return js.NewEnvelope(js.Resource, js.String("Box"), form...)
}

func (d *randomSource) generateExports() *js.Object {
	var exports []js.Property
	for i := 0; d.envelopes && i < d.IntN(4); i++ {
		exports = append(exports, js.Property{Key: fmt.Sprint("entity", i), Value: d.generateResource(2)})
		d.entities = append(d.entities, exports[i].Key)
	}
	for range 1 + d.IntN(4) {
		exports = append(exports, js.Property{Key: d.generateName(), Value: d.generateValue(3)})
	}
	d.Shuffle(len(exports), func(i, j int) { exports[i], exports[j] = exports[j], exports[i] })
	return js.NewObject(exports)
}

func checkRoundTrip(t *testing.T, exports *js.Object, options extract.Options) (*extract.Project, string) {
	t.Helper()
	module, err := (&generate.Document{Value: exports}).Module(generate.Options{Plain: true, Host: options.Host, DataHost: options.Profile == extract.DataHost})
	if err != nil {
		t.Fatalf("%v\n%s", err, formatExactly(exports))
	}
	project := foldText(t, module.Text, options)
	expected := formatExactly(js.NewNamespace(append([]js.Property(nil), exports.Properties()...)))
	if got := formatExactly(project.Files[0].Exports); got != expected {
		t.Fatalf("%s\nfolds to\n%s, expected\n%s", module.Text, got, expected)
	}
	return project, module.Text
}

// F-Val-Source.
func TestFoldOfGeneratedIsTheValueInDataHost(t *testing.T) {
	options := extract.Options{Profile: extract.DataHost, Host: loadKitHost(t)}
	for seed := range uint64(500) {
		checkRoundTrip(t, (&randomSource{Rand: rand.New(rand.NewPCG(seed, 1)), envelopes: true}).generateExports(), options)
	}
}

func TestGeneratedDataFoldsAndRunsToTheValue(t *testing.T) {
	for seed := range uint64(60) {
		project, text := checkRoundTrip(t, (&randomSource{Rand: rand.New(rand.NewPCG(seed, 2))}).generateExports(), extract.Options{})
		ran, err := project.RunIsolated(t.Context(), project.ListEntryFiles(func(string) bool { return true }))
		if err != nil {
			t.Fatalf("%v\n%s", err, text)
		}
		if got, expected := formatExactly(ran["generated.ts"]), formatExactly(project.Files[0].Exports); got != expected {
			t.Fatalf("%s\nruns to\n%s, expected\n%s", text, got, expected)
		}
	}
}

func TestTheDeepestValueFolds(t *testing.T) {
	for _, key := range []string{"k", "__proto__"} {
		var v js.Value = js.Null
		for range 499 {
			v = js.NewObject([]js.Property{{Key: key, Value: v}})
		}
		exports := js.NewObject([]js.Property{{Key: "deep", Value: v}})
		checkRoundTrip(t, exports, extract.Options{})
		if _, err := (&generate.Document{Value: js.NewObject([]js.Property{{Key: "deeper", Value: exports}})}).Module(generate.Options{Plain: true}); err == nil {
			t.Error("a value past the limit was not refused")
		}
	}
}
