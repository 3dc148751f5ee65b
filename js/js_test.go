package js_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/dop251/goja"

	"github.com/tsad-dl/tsad-dl/js"
)

func TestNumberText(t *testing.T) {
	for expected, n := range map[string]float64{
		"0": math.Copysign(0, -1), "NaN": math.NaN(), "-Infinity": math.Inf(-1), "-1.5": -1.5,
		"100000000000000000000": 1e20, "1e+21": 1e21, "0.000001": 1e-6, "1e-7": 1e-7, "1.5e-100": 1.5e-100,
		"5e-324": 5e-324, "9007199254740992": 1 << 53, "123456789012345680000": 123456789012345678901,
	} {
		if got := js.Number(n).String(); got != expected {
			t.Errorf("%v gives %s, expected %s", n, got, expected)
		}
	}
}

func TestNumberTextAgreesWithAnEngine(t *testing.T) {
	random, vm := rand.New(rand.NewPCG(1, 2)), goja.New()
	for i := range 20_000 {
		f := math.Float64frombits(random.Uint64())
		if i%2 == 0 {
			f = float64(random.IntN(1e6)) * math.Pow10(random.IntN(40)-20)
		}
		text := js.Number(f).String()
		if expected := vm.ToValue(f).String(); text != expected {
			t.Fatalf("got %s, expected %s", text, expected)
		}
		if back := float64(js.ParseNumber(text)); back != f && !math.IsNaN(f) {
			t.Fatalf("%s reads back as %v", text, back)
		}
	}
}

func TestParseNumber(t *testing.T) {
	for text, expected := range map[string]string{
		"": "0", " \n12\u00a0\ufeff": "12", "+.5": "0.5", "5.": "5", "010": "10", "1e999": "Infinity", "-Infinity": "-Infinity",
		"0x1F": "31", "0b11": "3", "0o17": "15", "0x20000000000001": "9007199254740992", "0x20000000000003": "9007199254740996",
		"0x": "NaN", "0b2": "NaN", "-0x1": "NaN", "0x-1": "NaN", "0x1p4": "NaN", "1_000": "NaN", "inf": "NaN", "1e": "NaN", ".": "NaN", "\u00851": "NaN",
	} {
		if got := js.ParseNumber(text).String(); got != expected {
			t.Errorf("%q gives %s, expected %s", text, got, expected)
		}
	}
}

func TestStringsBehaveAsTheirUnits(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	alphabet := []uint16{'a', 0xE9, 0xD7FF, 0xD83D, 0xD83E, 0xDC00, 0xDE00, 0xE000, 0xFFFD, 0xFFFF}
	units := func() []uint16 {
		u := make([]uint16, random.IntN(4))
		for i := range u {
			u[i] = alphabet[random.IntN(len(alphabet))]
		}
		return u
	}
	for range 20_000 {
		a, b := units(), units()
		x, y, both := js.FromUnits(a), js.FromUnits(b), slices.Concat(a, b)
		joined := js.Concat(x, y)
		if joined != js.FromUnits(both) || !slices.Equal(joined.Units(), both) || joined.Length() != len(both) {
			t.Fatalf("%x + %x gives %x", a, b, joined.Units())
		}
		if got, expected := js.CompareStrings(string(x), string(y)), slices.Compare(a, b); got != expected {
			t.Fatalf("%x against %x gives %d, expected %d", a, b, got, expected)
		}
		i := random.IntN(len(both) + 1)
		if unit, ok := joined.At(int64(i)); ok != (i < len(both)) || ok && unit != js.FromUnits(both[i:i+1]) {
			t.Fatalf("unit %d of %x is %x", i, both, unit.Units())
		}
	}
}

func TestKeyOrder(t *testing.T) {
	for _, padding := range []int{0, 100} { // small objects are scanned, large ones indexed
		var properties []js.Property
		expected := []string{"2", "10", "4294967294", "b", "01", "4294967295", "-1"}
		for i, key := range []string{"b", "10", "01", "4294967295", "2", "b", "4294967294", "-1"} {
			properties = append(properties, js.Property{Key: key, Value: js.Number(i)})
		}
		for i := range padding {
			expected = append(expected, "k"+strconv.Itoa(i))
			properties = append(properties, js.Property{Key: expected[len(expected)-1], Value: js.Null})
		}
		o := js.NewObject(properties)
		var got []string
		for key := range js.Entries(o) {
			got = append(got, key)
		}
		if b, _ := o.Get("b"); !slices.Equal(got, expected) || b != js.Number(5) {
			t.Errorf("keys %q with b = %v, expected %q with 5", got, b, expected)
		}
	}
}

func TestConversionsThatFail(t *testing.T) {
	envelope := js.NewEnvelope(js.Symbol, js.String("a.b"))
	for _, test := range []struct {
		value    js.Value
		expected error
	}{
		{js.NewObject([]js.Property{{Key: "valueOf", Value: js.Number(1)}}), nil},
		{js.NewObject([]js.Property{{Key: "toString", Value: js.Number(1)}}), js.ErrNotConvertible},
		{js.NewArray([]js.Value{js.NewNamespace(nil)}), js.ErrNotConvertible},
		{js.NewArray([]js.Value{envelope}), js.ErrNotData},
	} {
		if _, err := js.Add(test.value, js.String("")); !errors.Is(err, test.expected) {
			t.Errorf("%v: got %v, expected %v", test.value, err, test.expected)
		}
	}
}

func TestSummaryOfSharedParts(t *testing.T) {
	var v js.Value = js.NewOpaque(js.Symbol, js.String("a"))
	for range 64 {
		v = js.NewArray([]js.Value{v, v})
	}
	s := js.Summarize(v)
	if s.Size != math.MaxUint32 || s.Depth != 65 || !s.Contents.Has(js.KindLive) || s.Contents.Has(js.KindEnvelope) {
		t.Errorf("got %+v", s)
	}
}
