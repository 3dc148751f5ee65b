package extract_test

import (
	"context"
	"fmt"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/rules"
)

func ExampleProject_Run() {
	ctx := context.Background()
	project, _ := extract.Extract(ctx, fstest.MapFS{
		"name.ts":  {Data: []byte(`export const x = "api";`)},
		"ports.ts": {Data: []byte(`export const x = [0, 1].map((i) => 8080 + i);`)},
	}, ".", extract.Options{LoadHost: true})
	verdicts, _ := rules.Solve(ctx, project.Facts())
	execution, _ := project.Run(context.Background(), verdicts.Runs)
	fmt.Println(verdicts.Running(), listExportedTexts(execution.Exports))
	// Output: [ports.ts] map[name.ts:api ports.ts:8080,8081]
}

// listExportedTexts returns the text of each file's export x.
func listExportedTexts(exports map[string]*js.Object) map[string]js.String {
	texts := map[string]js.String{}
	for path, namespace := range exports {
		x, _ := namespace.Get("x")
		texts[path], _ = js.ToString(x)
	}
	return texts
}

func ExampleProject_Run_unloadedFiles() {
	ctx := context.Background()
	project, _ := extract.Extract(ctx, fstest.MapFS{
		"a.ts":      {Data: []byte(`import { x as unused } from "./a.test"; const load = () => import("./lazy.mjs"); export const x = [1].map((n) => n);`)},
		"a.test.ts": {Data: []byte(`export const x = 2; throw new Error("an erased import loads nothing");`)},
		"lazy.mjs":  {Data: []byte(`export const x = 3; throw new Error("the import is not reached");`)},
	}, ".", extract.Options{})
	execution, err := project.Run(context.Background(), func(string) bool { return true })
	fmt.Println(len(execution.Exports["a.ts"].Properties()), err)
	// Output: 1 <nil>
}

func ExampleExtract_commonJS() {
	project, _ := extract.Extract(context.Background(), fstest.MapFS{
		"package.json": {Data: []byte(`{}`)},
		"a.ts":         {Data: []byte(`export default 1;`)},
		"b.ts":         {Data: []byte(`import * as one from "./a"; import * as two from "./a"; export const x = [one.default, one === two];`)},
		"c.mts":        {Data: []byte(`import a from "./a"; export const x = a;`)},
	}, ".", extract.Options{})
	x, _ := project.File("b.ts").Exports.Get("x")
	fmt.Println(x.(*js.Array).Items(), project.File("c.mts").Reason.Rule)
	// Output: [1 false] X-Opaque
}
