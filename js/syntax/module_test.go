package syntax

import (
	"fmt"
	"testing"
)

func TestAttributesAreRecorded(t *testing.T) {
	tree, err := Parse(`import "a" with { type: "json", "x": "\u0079" }; export * from "b" assert { type: "css" }; import "c"`, TypeScript)
	if err != nil {
		t.Fatal(err)
	}
	var attributes []Attributes
	for statement := range tree.Root().Children() {
		attributes = append(attributes, statement.Attributes())
	}
	if actual, expected := fmt.Sprint(attributes), "[{map[type:json x:y] false} {map[type:css] true} {map[] false}]"; actual != expected {
		t.Errorf("got %s, expected %s", actual, expected)
	}
}

func TestParseUnresolvedAcceptsSloppyCode(t *testing.T) {
	tree, err := ParseUnresolved(`var package = 1; delete package; return import("a")`, JavaScript)
	if err != nil {
		t.Fatal(err)
	}
	var last Node
	for node := range tree.Nodes() {
		if node.Kind() != Absent {
			last = node
		}
	}
	if last.Source() != `"a"` {
		t.Errorf("the last node is %s", last.Source())
	}
}
