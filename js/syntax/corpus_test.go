package syntax_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/evanw/esbuild/pkg/api"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A snippet is one line of a file in testdata.
type snippet struct {
	line    string
	source  string
	dialect syntax.Dialect
	message string // empty for a valid one
	esbuild bool   // whether esbuild agrees
}

func loadCorpus(t testing.TB) []snippet {
	t.Helper()
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no corpus: %v", err)
	}
	dialects := map[string]syntax.Dialect{"ts": syntax.TypeScript, "tsx": syntax.TSX, "js": syntax.JavaScript}
	var snippets []snippet
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(text)) {
			if line = strings.TrimSpace(line); line == "" || strings.HasPrefix(line, "//") {
				continue
			}
			parts := strings.Split(strings.ReplaceAll(line, "⏎", "\n"), " ### ")
			s := snippet{line: parts[0], source: removeMarkers(parts[0]), esbuild: len(parts) < 3}
			s.dialect = dialects[strings.Split(filepath.Base(path), ".")[1]]
			if len(parts) > 1 {
				s.message = strings.TrimPrefix(parts[1], "valid")
			}
			snippets = append(snippets, s)
		}
	}
	return snippets
}

func removeMarkers(line string) string { return strings.NewReplacer("«", "", "»", "").Replace(line) }

func markErrorRange(source string, err *syntax.Error) string {
	return source[:err.Start] + "«" + source[err.Start:err.End] + "»" + source[err.End:]
}

func TestCorpus(t *testing.T) {
	for _, s := range loadCorpus(t) {
		tree, err := syntax.Parse(s.source, s.dialect)
		switch {
		case err == nil && s.message != "":
			t.Errorf("accepted %q", s.line)
		case err == nil:
			checkTree(t, tree)
		case markErrorRange(s.source, err) != s.line || !strings.Contains(err.Message, s.message):
			t.Errorf("got  %q: %v\nexpected %q: %s", markErrorRange(s.source, err), err, s.line, s.message)
		}
	}
}

// bundleWithEsbuild returns esbuild's errors on bundling a module whose imports are all external.
func bundleWithEsbuild(s snippet) []api.Message {
	loaders := []api.Loader{syntax.TypeScript: api.LoaderTS, syntax.TSX: api.LoaderTSX, syntax.JavaScript: api.LoaderJS}
	return api.Build(api.BuildOptions{
		Stdin:       &api.StdinOptions{Contents: s.source + "\n;export {}", Loader: loaders[s.dialect]},
		Bundle:      true,
		External:    []string{"*"},
		Format:      api.FormatESModule,
		TsconfigRaw: `{"compilerOptions": {"experimentalDecorators": true}}`,
	}).Errors
}

func TestCorpusAgreesWithEsbuild(t *testing.T) {
	for _, s := range loadCorpus(t) {
		errors := bundleWithEsbuild(s)
		if agrees := (len(errors) > 0) == (s.message != ""); agrees != s.esbuild {
			t.Errorf("%q: esbuild's errors are %v", s.source, errors)
		}
	}
}
