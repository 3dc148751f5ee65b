package engine_test

import (
	"errors"
	"slices"
	"testing"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

func object(key string, v js.Value) *js.Object {
	return js.NewObject([]js.Property{{Key: key, Value: v}})
}

func array(items ...js.Value) *js.Array { return js.NewArray(items) }

// evaluate returns an engine and the value of an expression in it.
func evaluate(tb testing.TB, expression string) (*engine.Engine, js.Value) {
	e := newEngine(tb.Context(), engine.Options{FS: newProjectFS("main.ts", "export const x = "+expression)})
	return e, must(must(e.Import("main.ts")).Get("x"))
}

func methodCall(f js.Value, args ...js.Value) js.Value {
	return must(f.(js.Live).Call(js.Undefined, args))
}

func TestValuesComeBackAsThemselves(t *testing.T) {
	_, identity := evaluate(t, "(v) => v")
	lone := js.FromUnits([]uint16{0xD800})
	for _, v := range []js.Value{
		js.Null, js.Undefined, js.Bool(false), js.Number(1.5), lone, js.String("\uFFFD😀"), identity,
		object("__proto__", array(js.Number(1))), object(string(lone), lone), array(js.Undefined),
		js.NewEnvelope(js.AttrRef, object("entity", js.String("b"))),
	} {
		if actual := methodCall(identity, v); actual != v {
			t.Errorf("%#v came back as %#v", v, actual)
		}
	}
}

func TestIdentityAndChange(t *testing.T) {
	inner := object("n", js.Number(1))
	if _, same := evaluate(t, "(a, b) => a === b[0]"); methodCall(same, inner, array(inner)) != js.Bool(true) {
		t.Error("one object became two")
	}
	if _, shared := evaluate(t, "((o) => () => o)({ a: [] })"); methodCall(shared) != methodCall(shared) { //nolint:staticcheck // two calls
		t.Error("one engine object gave two values")
	}
	_, change := evaluate(t, "(list) => (list.push(2), list)")
	if actual := methodCall(change, array(inner)).(*js.Array); formatJSON(actual) != `[{"n":1},2]` || actual.Items()[0] != inner {
		t.Errorf("a changed array came back as %s", formatJSON(actual))
	}
}

func TestWhatIsNotPlainData(t *testing.T) {
	for _, expression := range []string{
		"new (class A {})()", "Symbol()", "1n", "({ get a() { return 1 } })", "Object.create(null)", "new Proxy({}, {})",
		"[1, , 2]", "Object.assign([1], { a: 1 })", "Object.assign([, 1], { a: 1 })", "({ [Symbol.for('m')]: 1 })",
		"Object.defineProperty({}, 'a', { value: 1 })", "((o) => (o.o = o))({})",
	} {
		if _, v := evaluate(t, expression); v.Kind() != js.KindLive {
			t.Errorf("%s is a %v", expression, v.Kind())
		}
	}
}

func TestLive(t *testing.T) {
	_, class := evaluate(t, `class Bucket {
		data = [1]; other = new Map(); [Symbol.for("entity")] = true;
		constructor(fail) { if (fail) throw new RangeError("bad") }
		get arn() { return "arn" }
	}`)
	bucket := must(class.(js.Live).Construct(nil)).(js.Live)
	if bucket.Class() != "Bucket" || !slices.Equal(must(bucket.Keys()), []string{"data", "other"}) || must(bucket.Get("arn")) != js.String("arn") {
		t.Error("wrong class, keys or getter")
	}
	if !bucket.Marked("entity") || bucket.Marked("other") || !bucket.HoldsData("data") || bucket.HoldsData("other") || bucket.HoldsData("arn") {
		t.Error("wrong markers or data")
	}
	var thrown *engine.Exception
	if _, err := class.(js.Live).Construct([]js.Value{js.Bool(true)}); !errors.As(err, &thrown) || err.Error() != "main.ts:3:39: RangeError: bad" {
		t.Error(err)
	}
	if _, err := bucket.Call(js.Undefined, nil); !errors.As(err, &thrown) {
		t.Error(err)
	}
}

func TestCallTag(t *testing.T) {
	e, tag := evaluate(t, "(strings, ...values) => [strings, strings.raw, values]")
	actual := must(e.CallTag(tag.(js.Live), []js.Value{js.String("\n"), js.String("")}, []js.Value{js.String(`\n`), js.String("")}, []js.Value{js.Number(1)}))
	if formatJSON(actual) != `[["\n",""],["\\n",""],[1]]` {
		t.Error(formatJSON(actual))
	}
}

func TestNewFunction(t *testing.T) {
	var v js.Value
	get := must(engine.New(t.Context(), engine.Options{}).NewFunction(func(func() js.Value) (js.Value, error) { return v, nil }))
	if v = array(); must(get.Call(nil, nil)) != v {
		t.Error("the function gives another value")
	}
}

func BenchmarkConstruct(b *testing.B) {
	_, class := evaluate(b, "class Bucket { constructor(props) { this.props = props } }")
	for b.Loop() {
		must(class.(js.Live).Construct([]js.Value{object("tags", array(js.String("a")))}))
	}
}
