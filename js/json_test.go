package js_test

import (
	"encoding/json"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/js"
)

func TestJSONLayout(t *testing.T) {
	var out strings.Builder
	w := js.NewJSONWriter(&out, 2).Object().Key("none").Strings(nil).Key("rows").Array()
	w.Array().Int(1).Bool(true).End().Object().End()
	if err := w.End().End().Close(); err != nil {
		t.Fatal(err)
	}
	if expected := "{\n  \"none\": [],\n  \"rows\": [\n    [1, true],\n    {}\n  ]\n}\n"; out.String() != expected {
		t.Errorf("got\n%sexpected\n%s", out.String(), expected)
	}
}

// An instance has the given keys, and reads them with get.
type instance struct {
	js.Live
	keys []string
	get  func(key string) (js.Value, error)
}

func (*instance) Kind() js.Kind                      { return js.KindLive }
func (i *instance) WrittenKeys() ([]string, error)   { return i.keys, nil }
func (i *instance) Get(key string) (js.Value, error) { return i.get(key) }

type function struct{}

func (function) Kind() js.Kind { return js.KindFunction }

func TestValue(t *testing.T) {
	array := func(items ...js.Value) js.Value { return js.NewArray(items) }
	looped := &instance{keys: []string{"self", "broken", "$js"}}
	looped.get = func(key string) (js.Value, error) {
		if key == "broken" {
			return nil, errors.New("no")
		}
		return map[string]js.Value{"self": array(looped), "$js": js.Null}[key], nil
	}
	shared := &instance{}
	for expected, value := range map[string]js.Value{
		`[{"$js": "undefined"}, null, {"$js": "function"}]`:     array(js.Undefined, js.Null, function{}),
		`[{"$js": "NaN"}, {"$js": "-Infinity"}, {"$js": "-0"}]`: array(js.Number(math.NaN()), js.Number(math.Inf(-1)), js.Number(math.Copysign(0, -1))),
		`[1e+21, 1e-7, 0.1, 0]`:                                 array(js.Number(1e21), js.Number(1e-7), js.Number(0.1), js.Number(0)),
		`"\"\\\n\u0000\u007fé😀\ud83d"`:                          js.String("\"\\\n\x00\x7fé😀") + js.FromUnits([]uint16{0xD83D}),
		`{"$$$js": true, "js": true, "$jsx": true}`: js.NewObject([]js.Property{
			{Key: "$$js", Value: js.Bool(true)}, {Key: "js", Value: js.Bool(true)}, {Key: "$jsx", Value: js.Bool(true)},
		}),
		`{"__helper": "upper"}`: js.NewEnvelope(js.Helper, js.String("upper")),
		`{"self": [{"$js": "cycle"}], "broken": {"$js": "throws"}, "$$js": null}`: looped,
		`[{}, {}]`: array(shared, shared),
	} {
		if got := js.Inspect(value); got != expected || !json.Valid([]byte(got)) {
			t.Errorf("got %s, expected %s", got, expected)
		}
	}
}

func TestEndlessGettersAreTruncated(t *testing.T) {
	var endless func(string) (js.Value, error)
	endless = func(string) (js.Value, error) { return &instance{keys: []string{"a", "b"}, get: endless}, nil }
	value, _ := endless("")
	if got := js.Inspect(value); !strings.Contains(got, `{"$js": "truncated"}`) || !json.Valid([]byte(got)) {
		t.Errorf("got %.200s", got)
	}
}

func TestValuesMarshalInOrder(t *testing.T) {
	object := js.NewObject([]js.Property{{Key: "z", Value: js.NewArray([]js.Value{js.Null, js.Bool(true)})}, {Key: "a", Value: js.Undefined}})
	text, err := json.Marshal([]js.Value{object, js.Null, js.Number(1e21), js.String("\xed\xa0\x80")})
	if expected := `[{"z":[null,true],"a":{"$js":"undefined"}},null,1e+21,"\ud800"]`; err != nil || string(text) != expected {
		t.Errorf("json.Marshal = %s, %v; expected %s", text, err, expected)
	}
	if expected := `{"z": [null, true], "a": {"$js": "undefined"}}`; object.String() != expected {
		t.Errorf("String = %s, expected %s", object, expected)
	}
}
