package syntax

import (
	"slices"
	"testing"
)

func TestFindReflection(t *testing.T) {
	tree, err := Parse("const own = { hostname: 'localhost', container: 1 };\nArray.prototype[own.container] = own.constructor(`a.__proto__`, 'prototype');", TypeScript)
	if err != nil {
		t.Fatal(err)
	}
	var actual []string
	for previous, n := range tree.FindReflection() {
		if actual = append(actual, n.Source()); n.Kind() == Ident && previous.Source() != "Array.prototype" {
			t.Errorf("%s follows %s, expected its parent", n.Source(), previous.Source())
		}
	}
	if expected := []string{"Array.prototype[own.container]", "Array", "prototype", "constructor", "a.__proto__", "'prototype'"}; !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}
