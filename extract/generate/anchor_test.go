package generate_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/generate"
	"github.com/tsad-dl/tsad-dl/js"
)

// A randomYAML writes block mappings with anchors, aliases, merge keys and numbered comments.
type randomYAML struct {
	randomSource
	text                      strings.Builder
	anchors, mappingAnchors   []string
	anchorCount, commentCount int
}

func (y *randomYAML) endLine() {
	if y.IntN(3) == 0 {
		fmt.Fprintf(&y.text, " # comment %d.", y.commentCount)
		y.commentCount++
	}
	y.text.WriteByte('\n')
}

func (y *randomYAML) writeMapping(indent string) {
	keys := []string{"a", "b", "c", "1", "0", "default", "toString", "__proto__", "x-y", "<<", "<<"}
	for _, i := range y.Perm(len(keys))[:1+y.IntN(5)] {
		if keys[i] != "<<" || len(y.mappingAnchors) == 0 {
			y.text.WriteString(indent + strings.Replace(keys[i], "<<", fmt.Sprint("key", i), 1) + ":")
			y.writeValue(indent + " ")
			continue
		}
		first, second := pickOne(&y.randomSource, y.mappingAnchors...), pickOne(&y.randomSource, y.mappingAnchors...)
		y.text.WriteString(indent + "<<: " + pickOne(&y.randomSource, "*"+first, "[*"+first+", *"+second+"]", "[{a: 0}, *"+first+"]"))
		y.endLine()
	}
}

func (y *randomYAML) writeValue(indent string) {
	if len(y.anchors) > 0 && y.IntN(4) == 0 {
		y.text.WriteString(" *" + pickOne(&y.randomSource, y.anchors...))
		y.endLine()
		return
	}
	y.anchorCount++
	anchor := fmt.Sprint("n", y.anchorCount)
	y.text.WriteString(" &" + anchor)
	if len(indent) > 2 || y.IntN(2) == 0 {
		fmt.Fprintf(&y.text, " %d", y.IntN(3))
		y.endLine()
	} else {
		y.text.WriteByte('\n')
		y.writeMapping(indent)
		y.mappingAnchors = append(y.mappingAnchors, anchor)
	}
	y.anchors = append(y.anchors, anchor)
}

func TestAnchorsFoldToTheDocumentAndCommentsAppearOnce(t *testing.T) {
	for seed := range uint64(400) {
		y := &randomYAML{randomSource: randomSource{Rand: rand.New(rand.NewPCG(seed, 3))}}
		y.writeMapping("")
		document, err := generate.ParseYAML("v.yaml", y.text.String())
		if err != nil {
			t.Fatalf("%v\n%s", err, &y.text)
		}
		module, err := document.Module(generate.Options{})
		if err != nil {
			t.Fatalf("%v\n%s", err, &y.text)
		}
		expected := formatExactly(js.NewNamespace(slices.Clone(document.Value.(*js.Object).Properties())))
		if got := formatExactly(foldText(t, module.Text, extract.Options{}).Files[0].Exports); got != expected {
			t.Fatalf("%s\nbecomes\n%s\nwhich folds to\n%s, expected\n%s", &y.text, module.Text, got, expected)
		}
		for i := range y.commentCount {
			if count := strings.Count(module.Text, fmt.Sprintf("// comment %d.", i)); count != 1 {
				t.Fatalf("comment %d of\n%s\nappears %d times in\n%s", i, &y.text, count, module.Text)
			}
		}
	}
}
