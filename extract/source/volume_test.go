package source

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func writeFiles(t testing.TB, root string, files fileTexts) {
	t.Helper()
	for name, text := range files {
		name = filepath.Join(root, name)
		err := os.MkdirAll(filepath.Dir(name), 0o755)
		if target, ok := strings.CutPrefix(text, "-> "); ok && err == nil {
			err = os.Symlink(target, name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(text), 0o644)
		}
		if err != nil {
			t.Skip("this file system cannot hold the test's files: ", err)
		}
	}
}

func openDirectory(t testing.TB, osPath string) (fs.FS, string) {
	t.Helper()
	fsys, dir, err := OpenDir(osPath)
	if err != nil {
		t.Fatal(err)
	}
	return fsys, dir
}

func TestOpenDir(t *testing.T) {
	root := t.TempDir()
	long := "//" + strings.Repeat("x", 300_000)
	writeFiles(t, root, fileTexts{
		"real/a.ts": `import "../shared/b"; import "./lib/b"`, "real/long.ts": long, "shared/b.ts": ``,
		"real/lib": "-> " + filepath.Join(root, "shared"), "real/loop": "-> loop", "link": "-> real",
	})
	fsys, dir := openDirectory(t, filepath.Join(root, "link"))
	g := mustLoad(t, fsys, dir, Options{})
	assertEqual(t, "modules", joinPaths(g.Modules), "a.ts lib/b.ts long.ts")
	assertEqual(t, "a long text is whole", g.Find("long.ts").Text == long, true)
	m, err := ReadFile(fsys, dir+"/a.ts")
	if err != nil || len(m.Imports) != 2 {
		t.Errorf("ReadFile: %v, %v", m, err)
	}
	for name, expected := range map[string]string{"absent": "cannot open the directory ", "real/a.ts": "a.ts is not a directory"} {
		if _, _, err := OpenDir(filepath.Join(root, name)); !strings.Contains(fmt.Sprint(err), expected) {
			t.Errorf("%s: got %v, expected %s", name, err, expected)
		}
	}
}

func TestVolumeIsAFileSystem(t *testing.T) {
	root := t.TempDir()
	writeFiles(t, root, fileTexts{"a.ts": "1", "dir/b.ts": "2"})
	fsys, err := fs.Sub(openDirectory(t, root))
	if err == nil {
		err = fstest.TestFS(fsys, "a.ts", "dir/b.ts")
	}
	if err != nil {
		t.Error(err)
	}
}

func TestOddNames(t *testing.T) {
	root := t.TempDir()
	writeFiles(t, root, fileTexts{"caf\xe9/a\xff.ts": `import "../b\\c\n"`, "b\\c\n.ts": ``})
	fsys, dir := openDirectory(t, root)
	assertEqual(t, "load order", joinPaths(mustLoad(t, fsys, dir, Options{}).LoadOrder), "b\\c\n.ts caf\xe9/a\xff.ts")
}

func BenchmarkLoad(b *testing.B) {
	root, files := b.TempDir(), fileTexts{}
	for i := range 2000 {
		files[fmt.Sprintf("team%d/%d.ts", i/20, i)] = fmt.Sprintf(`import { v as w } from "../team%d/%d"; export const v = [%s];`, i/40, i/2, strings.Repeat(`{ name: "a", port: w + 1 }, `, 40))
	}
	writeFiles(b, root, files)
	fsys, dir := openDirectory(b, root)
	for _, c := range []struct {
		name, dir string
		fsys      fs.FS
		cache     *Cache
	}{{"OpenDir", dir, fsys, nil}, {"DirFS", ".", os.DirFS(root), nil}, {"cached", dir, fsys, NewCache()}} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				mustLoad(b, c.fsys, c.dir, Options{Cache: c.cache})
			}
		})
	}
}
