package effects_test

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"testing"

	"github.com/evanw/esbuild/pkg/api"
)

// The expectations of statements.txt are what Node does.
func TestStatementsAgreeWithNode(t *testing.T) {
	if _, err := exec.LookPath("node"); err != nil || testing.Short() {
		t.Skip("needs Node, and starts a worker for each statement")
	}
	statements := readStatements(t)
	modules := make([]string, len(statements))
	for i, s := range statements {
		options := api.TransformOptions{Loader: api.LoaderTS, Target: api.ES2022, TsconfigRaw: `{"compilerOptions": {"experimentalDecorators": true, "useDefineForClassFields": true}}`}
		compiled := api.Transform(declareConfig+"globalThis.observe(cfg);\n"+declareCoin+s.code, options)
		if modules[i] = string(compiled.Code); len(compiled.Errors) > 0 {
			modules[i] = "throw new SyntaxError();"
		}
	}
	input, err := json.Marshal(modules)
	if err != nil {
		t.Fatal(err)
	}
	node := exec.CommandContext(t.Context(), "node", "testdata/observe.mjs")
	node.Stdin = bytes.NewReader(input)
	output, err := node.Output()
	var outcomes []string
	if err == nil {
		err = json.Unmarshal(output, &outcomes)
	}
	if err != nil || len(outcomes) != len(statements) {
		t.Fatalf("Node gave %d outcomes for %d statements: %v", len(outcomes), len(statements), err)
	}
	for i, s := range statements {
		if outcomes[i] != s.outcome {
			t.Errorf("expected %s, but in Node it %s: %s", s.outcome, outcomes[i], s.code)
		}
	}
}
