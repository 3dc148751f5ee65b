package main

import (
	"bytes"
	"encoding/xml"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/cli"
)

// TestDiagramInDocsIsCurrent compares what the picture says, since its layout depends on the
// version of Graphviz and on the fonts.
func TestDiagramInDocsIsCurrent(t *testing.T) {
	const diagramPath = "../../docs/platform.svg"
	if _, err := exec.LookPath("dot"); err != nil {
		t.Skip("Graphviz is not installed")
	}
	var source bytes.Buffer
	cmd := cli.NewRootCommand()
	cmd.SetArgs([]string{"graph", "../../examples/platform"})
	cmd.SetOut(&source)
	if err := cmd.ExecuteContext(t.Context()); err != nil {
		t.Fatal(err)
	}
	dot := exec.CommandContext(t.Context(), "dot", "-Tsvg")
	dot.Stdin = &source
	fresh, err := dot.Output()
	if err != nil {
		t.Fatal(err)
	}
	committed, err := os.ReadFile(diagramPath)
	if err != nil {
		t.Fatal(err)
	}
	if got, expected := listLabels(t, committed), listLabels(t, fresh); !slices.Equal(got, expected) {
		t.Errorf("the picture says\n%q\nand should say\n%q\nRun: tsad-dl graph examples/platform | dot -Tsvg -o docs/platform.svg", got, expected)
	}
}

// listLabels returns the name and the text of each node and edge that Graphviz drew, sorted.
func listLabels(t *testing.T, data []byte) (labels []string) {
	var svg struct {
		Caption []string `xml:"g>text"`
		Parts   []struct {
			Name string   `xml:"title"`
			Text []string `xml:"text"`
		} `xml:"g>g"`
	}
	if err := xml.Unmarshal(data, &svg); err != nil {
		t.Fatal(err)
	}
	for _, part := range svg.Parts {
		labels = append(labels, part.Name+": "+strings.Join(part.Text, " "))
	}
	slices.Sort(labels)
	return append(labels, strings.Fields(strings.Join(svg.Caption, " "))...)
}
