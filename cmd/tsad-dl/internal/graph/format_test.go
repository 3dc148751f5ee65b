package graph_test

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"html"
	"io"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/graph"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/graph/graphtest"
	"github.com/tsad-dl/tsad-dl/solver"
)

func writeToString(write func(io.Writer)) string {
	var text strings.Builder
	write(&text)
	return text.String()
}

func diagram(t *testing.T, files graphtest.Files, extra ...solver.Source) *graph.Diagram {
	_, m := files.Solve(t, extra...)
	return m.NewDiagram(graph.Options{MaxNodes: graph.DefaultMaxNodes})
}

// newProjectWithAllEdgeKinds adds a leak and a stale read to the small project.
func newProjectWithAllEdgeKinds(t *testing.T) *graph.Diagram {
	files := graphtest.NewSmallProject()
	files["leaky.ts"], files["reader.ts"], files["quiet.ts"] = "export const a = 1;", "export const a = 1;", "export const a = 1;"
	return diagram(t, files, solver.Source{Name: "edges.dl", Text: `
		leaks("leaky.ts", "lib/config.ts").
		reads("reader.ts", "Math", 1, 1).
		writes("app.ts", "Math", 1, 1).`})
}

func TestKindsDifferWithoutColour(t *testing.T) {
	p := newProjectWithAllEdgeKinds(t)
	for _, test := range []struct {
		what, text, style string
		expected          int
	}{
		{"DOT nodes", writeToString(p.WriteDOT), `(shape=\w+, style="[^"]*")`, 4},
		{"DOT edges", writeToString(p.WriteDOT), `(style=\w+, arrowhead=\w+).*label=`, 5},
		{"Mermaid nodes", writeToString(p.WriteMermaid), `(?m)^ +n\d+([^ "]+)"`, 4},
		{"Mermaid edges", writeToString(p.WriteMermaid), `(?m)^ +n\d+ (\S+)\|"`, 5},
	} {
		styles := map[string]bool{}
		for _, match := range regexp.MustCompile(test.style).FindAllStringSubmatch(test.text, -1) {
			styles[match[1]] = true
		}
		if len(styles) != test.expected {
			t.Errorf("%s have the looks %v, expected %d of them", test.what, styles, test.expected)
		}
	}
}

// render returns the pieces of text that Graphviz draws.
func render(t *testing.T, d *graph.Diagram) []string {
	t.Helper()
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("Graphviz is not installed")
	}
	var stderr bytes.Buffer
	command := exec.CommandContext(t.Context(), "dot", "-Tsvg")
	command.Stdin, command.Stderr = strings.NewReader(writeToString(d.WriteDOT)), &stderr
	out, err := command.Output()
	if err != nil || strings.Contains(stderr.String(), "Error") {
		t.Fatalf("dot: %v\n%s", err, &stderr)
	}
	var svg struct {
		Caption []string `xml:"g>text"`
		Labels  []string `xml:"g>g>text"`
	}
	if err := xml.Unmarshal(out, &svg); err != nil {
		t.Fatal(err)
	}
	return append(svg.Caption, svg.Labels...)
}

func TestGraphvizShowsNamesAsText(t *testing.T) {
	files, expectedNames := graphtest.NewOddNamesProject()
	files["\uffff.ts"], expectedNames["\uffff.ts"] = graphtest.Blocked, `\uffff.ts`
	texts := render(t, diagram(t, files))
	for _, name := range expectedNames {
		if !slices.Contains(texts, name) {
			t.Errorf("%q is not among %q", name, texts)
		}
	}
}

func TestGraphvizDrawsTheLegendAndGroups(t *testing.T) {
	texts := strings.Join(append(render(t, newProjectWithAllEdgeKinds(t)), render(t, diagram(t, graphtest.NewChain(300, 300)))...), "\n")
	for _, expected := range []string{"root cause", "only types", "import:", "capture:", "leak:", "needs:", "stale:", "thin:", "299 dragged along", "Files are grouped"} {
		if !strings.Contains(texts, expected) {
			t.Errorf("the diagrams lack %q", expected)
		}
	}
}

func TestMermaidLabelsHoldNoMarkup(t *testing.T) {
	files, expectedNames := graphtest.NewOddNamesProject()
	var names []string
	code := regexp.MustCompile(`#\d+;`)
	markup := regexp.MustCompile("[\"#&<>`*_$%:\\\\|\\[\\]{}()]|^(- |\\d+\\. )|www\\.|direction ")
	for _, match := range regexp.MustCompile(`(?m)^ +n\d+\{\{"(.*?)<br>`).FindAllStringSubmatch(writeToString(diagram(t, files).WriteMermaid), -1) {
		if bare := code.ReplaceAllString(match[1], "x"); markup.MatchString(bare) {
			t.Errorf("Mermaid would interpret %s", match[1])
		}
		names = append(names, code.ReplaceAllStringFunc(match[1], func(code string) string { return html.UnescapeString("&" + code) }))
	}
	for _, name := range expectedNames {
		if !slices.Contains(names, name) {
			t.Errorf("%q is not among %q", name, names)
		}
	}
}

func TestMermaidStaysWithinItsDefaultSize(t *testing.T) {
	files := graphtest.Files{}
	for i := range graph.DefaultMaxNodes {
		files[fmt.Sprintf("%d%s.ts", i, strings.Repeat("😀", 500))] = graphtest.Blocked
	}
	if size := len(writeToString(diagram(t, files).WriteMermaid)); size > 50_000 {
		t.Errorf("the diagram has %d characters, and Mermaid takes 50,000", size)
	}
}
