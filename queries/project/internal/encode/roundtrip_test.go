package encode

import (
	"encoding/json"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"github.com/tsad-dl/tsad-dl/js"
)

func randomText(r *rand.Rand) string {
	pieces := strings.Split("no|Y|null|~|1e3|0777|0x1F|1_0|12:30|2001-01-01|.inf|<<|=|a|b c|/|é|😀| |\n|\n|\t|\r|\x00|\u0085|\u2028|\uFEFF|: |:| #|- |---|...|'|\"|\\|&|*|!|%|[|{|>", "|")
	var text strings.Builder
	for range r.IntN(5) {
		text.WriteString(pieces[r.IntN(len(pieces))])
	}
	if r.IntN(30) == 0 {
		return strings.Repeat(text.String(), 100)
	}
	return text.String()
}

func randomValue(r *rand.Rand, depth int) js.Value {
	switch r.IntN(4 + depth) {
	case 0:
		return []js.Value{js.Null, js.Bool(true), js.Bool(false)}[r.IntN(3)]
	case 1:
		return js.Number(float64(r.IntN(200)-100) * math.Pow10(r.IntN(60)-30))
	case 2, 3:
		return js.String(randomText(r))
	case 4:
		items := make([]js.Value, r.IntN(4))
		for i := range items {
			items[i] = randomValue(r, depth-1)
		}
		return js.NewArray(items)
	}
	return randomObject(r, depth-1)
}

func randomObject(r *rand.Rand, depth int) *js.Object {
	properties := make([]js.Property, r.IntN(4))
	for i := range properties {
		properties[i] = js.Property{Key: randomText(r), Value: randomValue(r, depth)}
	}
	return js.NewObject(properties)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestYAMLReadsBackAsTheJSON(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 1500 {
		files, texts := []FileExports{{"a.ts", randomObject(r, 3)}, {"b: c.ts", randomObject(r, 3)}}, map[Format][]byte{}
		for _, format := range []Format{JSON, YAML} {
			texts[format] = must(new(DocumentEncoder).Encode(format, files, &Emitter{}))
		}
		var read, got, expected any
		if err := yaml.Unmarshal(texts[YAML], &read); err != nil {
			t.Fatalf("%v in\n%s", err, texts[YAML])
		}
		// Going through JSON makes every number a float64.
		if json.Unmarshal(must(json.Marshal(read)), &got) != nil || json.Unmarshal(texts[JSON], &expected) != nil || !reflect.DeepEqual(got, expected) {
			t.Fatalf("%s\ndiffers from\n%s", texts[YAML], texts[JSON])
		}
	}
}
