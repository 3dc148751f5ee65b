package project_test

import (
	"context"
	"fmt"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/queries/project"
)

func Example() {
	ctx, files := context.Background(), fstest.MapFS{
		"labels.ts": {Data: []byte(`export const labels = { team: "web" };`)},
		"app.ts":    {Data: []byte(`import { labels } from "./labels"; export const app = { labels, tag: process.env.TAG };`)},
	}
	before := must(project.Open(ctx, files, ".", project.Options{}))
	for _, step := range must(before.Why(ctx, "labels.ts")).Steps {
		fmt.Println(step.At, step.Rule)
	}

	files["app.ts"] = &fstest.MapFile{Data: []byte(`export const app = { tag: "stable" };`)}
	after := must(before.Update(ctx, []string{"app.ts"}))
	fmt.Println(after.File("labels.ts").Verdict, after.File("labels.ts").Exports)
	fmt.Println(must(after.Affected(ctx, before, []string{"app.ts"})))
	// Output:
	// app.ts:1:24 F-Succ
	// app.ts:1:70 F-Eval-Ident
	// fold {"labels": {"team": "web"}}
	// [app.ts labels.ts]
}
