package engine_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

const maxSize = 1 << 20

func TestCallMethod(t *testing.T) {
	// Each case is [receiver, name, ...arguments], and Node's result or the kind of refusal.
	for _, c := range [][2]string{
		{`["a😀b", "slice", 1, -1]`, `"😀"`},
		{`["😀", "charCodeAt", 1]`, `56832`},
		{`["ΟΔΟΣ", "toLowerCase"]`, `"οδος"`},
		{`["a-b", "replaceAll", "-", "$'$$"]`, `"ab$b"`},
		{`["a,b,c", "split", [","], "2"]`, `["a","b"]`},
		{`["abc", "at", "0x-1"]`, `"a"`},
		{`["abc", "padEnd", 2, { toString: 1 }]`, `"abc"`},
		{`[1.005, "toFixed", 2]`, `"1.00"`},
		{`[255.5, "toString", 16]`, `"ff.8"`},
		{`[true, "toString"]`, `"true"`},
		{`[[10, undefined, 9, "a"], "sort"]`, `[10,9,"a",undefined]`},
		{`[[1, [2, [3]]], "flat"]`, `[1,2,[3]]`},
		{`[[1], "concat", [[2]], 3]`, `[1,[2],3]`},
		{`[[1, null, [2, 3]], "join", "-"]`, `"1--2,3"`},
		{`[[NaN], "includes", NaN]`, `true`},
		{`[[NaN], "indexOf", NaN]`, `-1`},
		{`[[1, 2, 1], "lastIndexOf", 1, undefined]`, `0`},
		{`[[1, 2, 3], "splice", -2]`, `[2,3]`},
		{`[[1, 2, 3], "toSpliced", 1, 1, "a"]`, `[1,"a",3]`},
		{`[[1, 2, 3], "fill", 0, 1, -1]`, `[1,0,3]`},
		{`[[1, 2, 3], "copyWithin", 1, 0]`, `[1,1,2]`},
		{`[[1, 2], "with", -1, 0]`, `[1,0]`},
		{`[[1], "push", 2, 3]`, `3`},
		{`[{ 1: 0 }, "hasOwnProperty", 1]`, `true`},
		{`["a", "repeat", -1]`, "throws"},
		{`[1, "toFixed", 101]`, "throws"},
		{`[[1], "with", 1, 0]`, "throws"},
		{`[[1], "nope"]`, "throws"},
		{`[{ toString: 1 }, "toString"]`, "throws"},
		{`[[{ toString: 1 }], "join"]`, "throws"},
		{`["a", "repeat", 5e8]`, "too large"},
		{`["a", "padStart", 5e8]`, "too large"},
		{`["a".repeat(1e4), "replaceAll", "a", "$'"]`, "too large"},
		{`["a".repeat(1e6), "split", ""]`, "too large"},
		{`["é".repeat(2e5), "indexOf", "é".repeat(1e5) + "b"]`, "too large"},
		{`[Array(1e3).fill(0), "join", "a".repeat(1e4)]`, "too large"},
		{`[Array(60).fill().reduce((a) => [a, a], [1]), "flat", 99]`, "too large"},
		{`["a", "localeCompare", "b"]`, "inexact"},
		{`["a", "match", "."]`, "inexact"},
		{`["", "constructor"]`, "inexact"},
		{`[0.1, "toString", 3]`, "inexact"},
		{`["ɤ", "toUpperCase"]`, "inexact"},
		{`["\u0301".repeat(40), "normalize"]`, "inexact"},
		{`[[new Map()], "join"]`, "not data"},
		{`[[], "concat", [, 1]]`, "not data"},
		{`["a", "replace", "a", () => 1]`, "not data"},
	} {
		e, v := evaluate(t, c[0])
		parts := v.(*js.Array).Items()
		if actual := describe(e.CallMethod(parts[0], string(parts[1].(js.String)), parts[2:], maxSize)); actual != c[1] {
			t.Errorf("%s: actual %.100s, expected %s", c[0], actual, c[1])
		}
	}
}

func describe(v js.Value, err error) string {
	var thrown *engine.Exception
	switch {
	case err == nil:
		return formatJSON(v)
	case errors.As(err, &thrown):
		return "throws"
	case errors.Is(err, engine.ErrTooLarge):
		return "too large"
	case errors.Is(err, engine.ErrInexact):
		return "inexact"
	case errors.Is(err, js.ErrNotData):
		return "not data"
	}
	return err.Error()
}

func TestArrayMethodsKeepElementsAndReceiver(t *testing.T) {
	e := engine.New(t.Context(), engine.Options{})
	items := []js.Value{object("a", js.Null), js.NewEnvelope(js.AttrRef, js.Null)}
	receiver := array(items[0], items[1])
	reversed := must(e.CallMethod(receiver, "reverse", nil, maxSize)).(*js.Array).Items()
	if reversed[0] != items[1] || reversed[1] != items[0] || receiver.Items()[0] != items[0] {
		t.Error("reverse copied an element or changed its receiver")
	}
	if _, err := e.CallMethod(receiver, "includes", []js.Value{js.String("arn")}, maxSize); !errors.Is(err, js.ErrNotData) {
		t.Errorf("an envelope might be any string, but includes gave %v", err)
	}
}

func TestMembers(t *testing.T) {
	actual := fmt.Sprint(
		engine.Inherits(js.KindObject, "__proto__"), engine.Inherits(js.KindArray, "findLast"), engine.Inherits(js.KindString, "map"),
		engine.Inherits(js.KindString, "at big"), engine.Inherits(js.KindObject, ""), engine.Inherits(js.KindNull, "toString"),
		engine.MutatesReceiver("sort"), engine.MutatesReceiver("toSorted"))
	if actual != "true true false false false false true false" {
		t.Error(actual)
	}
}

func BenchmarkCallMethod(b *testing.B) {
	e := engine.New(b.Context(), engine.Options{})
	for _, length := range []int{10, 100_000} {
		text := js.String(strings.Repeat("é", length))
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			for b.Loop() {
				must(e.CallMethod(text, "at", []js.Value{js.Number(5)}, maxSize))
			}
		})
	}
}
