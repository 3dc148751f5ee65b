package gitignore

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/extract/source"
)

func TestAgreesWithGit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	home, root := t.TempDir(), t.TempDir()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	runGit := func(directory string, args ...string) string {
		output, err := exec.Command("git", append([]string{"-C", directory}, args...)...).Output()
		if err != nil {
			t.Fatalf("git %s: %v", args, err)
		}
		return string(output)
	}
	runGit(root, "init", "-q")
	files := map[string]string{
		filepath.Join(home, ".config/git/ignore"): "personal.ts",
		filepath.Join(root, ".git/info/exclude"):  "local.ts",
		filepath.Join(root, ".gitignore"):         "\uFEFFout/\r\n*.gen.ts\r\n!keep.gen.ts\r\n/app/top.ts\r\ncache/**\r\n!cache/kept.ts\r\n# note.ts\r\n",
		filepath.Join(root, "app/sub/.gitignore"): "[!a-m]*.ts\n!x.gen.ts",
	}
	for name := range strings.FieldsSeq(`personal local a.gen keep.gen top note out/a out/tracked cache/a cache/kept sub/top sub/a sub/z sub/x.gen`) {
		files[filepath.Join(root, "app", name+".ts")] = ""
	}
	for name, text := range files {
		if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil || os.WriteFile(name, []byte(text), 0o666) != nil {
			t.Fatalf("cannot write %s", name)
		}
	}
	runGit(root, "add", "-f", "app/out/tracked.ts")

	fsys, directory, err := source.OpenDir(filepath.Join(root, "app"))
	if err != nil {
		t.Fatal(err)
	}
	tree := Open(fsys, directory)
	var actual []string
	err = fs.WalkDir(fsys, directory, func(name string, entry fs.DirEntry, err error) error {
		switch {
		case name == directory:
		case entry.IsDir() && tree.Ignores(name, true):
			return fs.SkipDir
		case entry.IsDir():
			tree.Enter(name)
		case !tree.Ignores(name, false):
			actual = append(actual, strings.TrimPrefix(name, directory+"/"))
		}
		return err
	})
	expected := strings.Fields(runGit(filepath.Join(root, "app"), "ls-files", "--cached", "--others", "--exclude-standard"))
	if slices.Sort(expected); err != nil || !slices.Equal(actual, expected) {
		t.Errorf("got %v, %v\nexpected %v", actual, err, expected)
	}
	if runGit(root, "rm", "-q", "--cached", "app/out/tracked.ts"); Open(fsys, directory+"/out") != nil {
		t.Error("a directory that is itself ignored has a WorkTree")
	}
}
