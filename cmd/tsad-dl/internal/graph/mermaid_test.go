package graph_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/graph/graphtest"
)

// Mermaid sanitizes labels while it parses, which needs a DOM.
const parseWithMermaid = `
const { JSDOM } = await import("jsdom");
globalThis.window = new JSDOM("").window;
const { default: mermaid } = await import("mermaid");
for (const text of (await import("node:fs")).readFileSync(0, "utf8").split("\0")) await mermaid.parse(text);`

func TestMermaidParsesDiagrams(t *testing.T) {
	// npm installs the packages beside tsx, which is on PATH as node_modules/.bin/tsx.
	tsx, _ := exec.LookPath("tsx")
	directory := filepath.Join(tsx, "../../..")
	if _, err := os.Stat(filepath.Join(directory, "node_modules/mermaid")); err != nil {
		t.Skip("Mermaid is not installed")
	}
	oddNames, _ := graphtest.NewOddNamesProject()
	texts := []string{writeToString(newProjectWithAllEdgeKinds(t).WriteMermaid), writeToString(diagram(t, oddNames).WriteMermaid), writeToString(diagram(t, graphtest.NewChain(300, 300)).WriteMermaid)}
	node := exec.CommandContext(t.Context(), "node", "--input-type=module", "--eval", parseWithMermaid)
	node.Dir, node.Stdin = directory, strings.NewReader(strings.Join(texts, "\x00"))
	if output, err := node.CombinedOutput(); err != nil {
		t.Errorf("Mermaid rejects a diagram: %v\n%s", err, output)
	}
}
