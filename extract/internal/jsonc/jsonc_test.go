package jsonc

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/js"
)

func TestValuesAndPositions(t *testing.T) {
	root, err := Parse("f", []byte("\ufeff{ /* é */ \"b\": 1e400,\r\n \"😀\": [\"//\", true, null,], // end\n \"1\": 0, \"b\": -0.5 }"))
	if err != nil {
		t.Fatal(err)
	}
	object := root.Value().(*js.Object)
	list, _ := object.Get("😀")
	got := fmt.Sprint(object.Properties()[:2], len(list.(*js.Array).Items()), root.Get("😀").Items()[0].Text(), root.Get("😀").Items()[1].Errorf("here"))
	if expected := "[{1 0} {b -0.5}] 3//f:2:15: here"; got != expected {
		t.Errorf("got %s, expected %s", got, expected)
	}
}

func TestUTF16(t *testing.T) {
	if root, err := Parse("f", []byte("\xff\xfe\"\x00\xe9\x00\"\x00")); err != nil || root.Text() != "é" {
		t.Errorf("got %q, %v", root.Text(), err)
	}
}

func TestErrors(t *testing.T) {
	for text, expected := range map[string]string{
		" // nothing\n":               "f: the file is empty",
		"{\n 'a': 1}":                 "f:2:2: not valid JSON",
		"{} {}":                       "f:1:4: not valid JSON",
		"{} /* open":                  "f:1:4: not valid JSON",
		strings.Repeat("[", 1000_000): "f:1:10001: not valid JSON",
	} {
		if _, err := Parse("f", []byte(text)); !strings.HasPrefix(fmt.Sprint(err), expected) {
			t.Errorf("%.20q: got %v, expected %s", text, err, expected)
		}
	}
}

func TestLoneSurrogateIsKept(t *testing.T) {
	root, err := Parse("f", []byte(`"\ud800\/\n\ud83d\ude00\ufffd"`))
	if expected := js.FromUnits([]uint16{0xd800, '/', '\n', 0xd83d, 0xde00, 0xfffd}); err != nil || root.Scalar != expected {
		t.Errorf("got %q, %v, expected %q", root.Text(), err, expected)
	}
}
