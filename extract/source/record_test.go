package source_test

import (
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract/source"
)

func TestRecorderRecordsProbesAndLinks(t *testing.T) {
	link := func(target string) *fstest.MapFile {
		return &fstest.MapFile{Mode: fs.ModeSymlink, Data: []byte(target)}
	}
	recorder := source.NewRecorder(fstest.MapFS{
		"app/modules/kit": link("../../packages/kit"), "packages/kit/index.ts": {}, "packages/kit/unread.ts": {},
		"app/loop": link("loop"), "app/dangling": link("gone.ts"), "app/main.ts": {},
	})
	_, _ = fs.ReadFile(recorder, "app/modules/kit/index.ts")
	_, _ = fs.Stat(recorder, "app/missing/deep/a.ts")
	_, _ = fs.Lstat(recorder, "app/dangling")
	_, _ = fs.ReadDir(recorder, "app")
	recorder.Record("app/loop")
	expected := []source.Input{
		{Path: "app", Kind: source.InputListing},
		{Path: "app/dangling", Kind: source.InputLink},
		{Path: "app/loop", Kind: source.InputLink},
		{Path: "app/missing", Kind: source.InputMissing},
		{Path: "app/modules", Kind: source.InputDirectory},
		{Path: "app/modules/kit", Kind: source.InputLink},
		{Path: "packages", Kind: source.InputDirectory},
		{Path: "packages/kit", Kind: source.InputDirectory},
		{Path: "packages/kit/index.ts", Kind: source.InputFile},
	}
	if inputs := recorder.Inputs(); !slices.Equal(inputs, expected) {
		t.Errorf("Inputs = %v, expected %v", inputs, expected)
	}
	recorder.Forget("app")
	if inputs := recorder.Inputs(); !slices.Equal(inputs, expected[6:]) {
		t.Errorf("after Forget, Inputs = %v, expected %v", inputs, expected[6:])
	}
}
