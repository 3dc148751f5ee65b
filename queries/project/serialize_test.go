package project_test

import (
	"testing"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

func TestSerializerChangesNoOtherResult(t *testing.T) {
	description, err := host.Parse("host.json", []byte(`{"version": 1, "name": "h", "packages": {"kit": {"module": "kit.js"}}, "serializer": {"module": "serializer.js"}}`))
	if err != nil {
		t.Fatal(err)
	}
	fsys := fstest.MapFS{
		"kit.js":        {Data: []byte(`export class Counter { count = 0 }`)},
		"serializer.js": {Data: []byte(`export const serialize = async (_, [{ exports }]) => ({ text: String(++exports.counter.count) });`)},
		"src/a.ts":      {Data: []byte(`import { Counter } from "kit"; export const counter = new Counter();`)},
	}
	snapshot, err := project.Open(t.Context(), fsys, "src", project.Options{Host: description})
	if err != nil {
		t.Fatal(err)
	}
	selected := project.BuildOptions{Format: project.YAML, Select: []project.Selector{{File: "a.ts", Export: "counter"}}}
	for range 2 {
		serialized, err := snapshot.Serialize(t.Context(), extract.SerializeOptions{Serializer: "any"})
		if err != nil || string(serialized.Text) != "1" {
			t.Fatalf("Serialize gives %+v, %v", serialized, err)
		}
		if text, err := snapshot.Build(t.Context(), selected); err != nil || string(text) != "count: 0\n" {
			t.Errorf("Build of a selection gives %q, %v", text, err)
		}
		if text, err := snapshot.Build(t.Context(), project.BuildOptions{Format: project.YAML}); err != nil || string(text) != "a.ts:\n  counter:\n    count: 0\n" {
			t.Errorf("Build gives %q, %v", text, err)
		}
	}
}
