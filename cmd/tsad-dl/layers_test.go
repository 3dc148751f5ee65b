package main

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

// TestImportsRunOneWay holds the packages to the table in docs/architecture.md.
func TestImportsRunOneWay(t *testing.T) {
	const module = "github.com/tsad-dl/tsad-dl/"
	const front = "js js/syntax js/engine extract/internal/jsonc extract/internal/packagejson extract/source facts/diagnostic "
	leaves := []string{"facts/scc", "facts/spelling", "facts/parallel"} // any package may import these
	mayImport := map[string]string{
		"js":                       "",
		"js/syntax":                "js",
		"js/engine":                "js js/syntax",
		"facts":                    "",
		"extract/source":           front,
		"extract/host":             front,
		"extract/internal/hosting": front + "extract/host extract/internal/gitignore",
		"extract/internal/fold":    front + "extract/host extract/internal/hosting",
		"extract/internal/effects": front + "extract/host extract/internal/hosting extract/internal/fold",
		"extract/generate":         front + "extract/host",
		"extract":                  front + "extract/host extract/internal/hosting extract/internal/fold extract/internal/effects extract/internal/diskcache facts",

		"extract/internal/jsonc":       "js js/syntax",
		"extract/internal/packagejson": "js extract/internal/jsonc",

		"solver/internal/syntax": "facts",
		"solver":                 "facts solver/internal/syntax",
		"rules":                  "facts solver",
		"queries":                "facts facts/diagnostic solver rules",

		"queries/internal/closure": "facts solver rules",
	}
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		name := strings.TrimPrefix(paths[0], module)
		if strings.HasPrefix(name, "cmd/") || name == "bench" || strings.HasPrefix(name, "examples/") || strings.HasPrefix(name, "queries/project") {
			continue
		}
		for _, path := range paths[1:] {
			if imported, ours := strings.CutPrefix(path, module); ours && !slices.Contains(leaves, imported) && !slices.Contains(strings.Fields(mayImport[name]), imported) {
				t.Errorf("%s imports %s", name, imported)
			}
		}
	}
}
