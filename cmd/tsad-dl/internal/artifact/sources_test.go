package artifact

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReplaceAllWritesNothingIfAFileHasChanged(t *testing.T) {
	directory := t.TempDir()
	first, second := filepath.Join(directory, "a.ts"), filepath.Join(directory, "b.ts")
	must(WriteAll([]File{{first, []byte("a")}, {second, []byte("edited")}}))
	err := ReplaceAll([]Replacement{{first, []byte("a"), []byte("A")}, {second, []byte("b"), []byte("B")}})
	if err == nil || !strings.Contains(err.Error(), "b.ts has changed") {
		t.Errorf("error = %v, expected one that names b.ts", err)
	}
	if actual := string(must(os.ReadFile(first))) + string(must(os.ReadFile(second))); actual != "aedited" || len(must(os.ReadDir(directory))) != 2 {
		t.Errorf("the files hold %q, expected them unchanged and no temporary file", actual)
	}
}
