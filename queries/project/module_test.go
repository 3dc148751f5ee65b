package project_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestExampleRunsInAnotherModule copies examples/go-api out of this module, where no internal package is in reach.
func TestExampleRunsInAnotherModule(t *testing.T) {
	t.Parallel()
	const module = "github.com/tsad-dl/tsad-dl"
	repository, dir := must(filepath.Abs("../..")), t.TempDir()
	readFile := func(name string) string {
		return strings.ReplaceAll(string(must(os.ReadFile(filepath.Join(repository, name)))), "\r\n", "\n")
	}
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(repository, "examples/go-api"))); err != nil {
		t.Fatal(err)
	}
	for name, text := range map[string]string{"go.mod": readFile("go.mod"), "go.sum": readFile("go.sum")} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	var output []byte
	for _, arguments := range [][]string{
		{"mod", "edit", "-module=example.com/user", "-require=" + module + "@v0.0.0", "-replace=" + module + "=" + repository},
		{"run", ".", "config"},
	} {
		command := exec.Command("go", arguments...)
		command.Dir, command.Env = dir, append(os.Environ(), "GOWORK=off")
		var err error
		if output, err = command.CombinedOutput(); err != nil {
			t.Fatalf("go %s: %v\n%s", arguments[0], err, output)
		}
	}
	if !strings.Contains(readFile("examples/go-api/README.md"), "```\n"+string(output)+"```") {
		t.Errorf("the example's README does not show its output:\n%s", output)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
