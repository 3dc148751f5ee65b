package artifact

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestWriteLeavesAnUnchangedFileAlone(t *testing.T) {
	name, past := filepath.Join(t.TempDir(), "new", "out.json"), time.Unix(1e9, 0)
	for i, text := range []string{"1", "1", "2"} {
		changed := must(Write(name, []byte(text)))
		touched := !must(os.Stat(name)).ModTime().Equal(past)
		if changed != (i != 1) || touched != changed || string(must(os.ReadFile(name))) != text {
			t.Errorf("write %d: changed = %v, touched = %v", i, changed, touched)
		}
		if err := os.Chtimes(name, past, past); err != nil {
			t.Fatal(err)
		}
	}
}

func TestWriteKeepsALinkAndTheMode(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "secret.json"), filepath.Join(dir, "link.json")
	if os.WriteFile(target, nil, 0o600) != nil || os.Symlink(target, link) != nil {
		t.Skip("no symbolic links")
	}
	mode := must(os.Stat(target)).Mode()
	must(Write(link, []byte("1")))
	if string(must(os.ReadFile(target))) != "1" || must(os.Stat(target)).Mode() != mode {
		t.Error("the link's target lacks the text, or has lost its mode")
	}
}
