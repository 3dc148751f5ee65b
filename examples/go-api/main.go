// This program explains, checks, builds and updates the project that its argument names.
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/queries/project"
	"github.com/tsad-dl/tsad-dl/solver"
)

const policy = `finding("SINGLE", "error", F, Name, "needs two replicas") :- leaf(F, Name, "replicas", "1").`

func main() {
	ctx, edits := context.Background(), fstest.MapFS{}
	snapshot := must(project.Open(ctx, project.NewOverlay(os.DirFS(os.Args[1]), edits), ".", project.Options{}))
	for _, step := range must(snapshot.Why(ctx, "defaults.ts")).Steps {
		fmt.Println("why:", step.At, step.Rule)
	}
	policies := []solver.Source{{Name: "policy.dl", Text: policy}}
	for _, finding := range must(snapshot.Check(ctx, project.CheckOptions{Policies: policies})).Findings {
		fmt.Println("check:", finding.Diagnostic)
	}
	fmt.Printf("%s", must(snapshot.Build(ctx, project.BuildOptions{Format: project.YAML})))

	edits["api.ts"] = &fstest.MapFile{Data: []byte(`import { port } from "./defaults"; export const api = { port, replicas: 2 };`)}
	snapshot = must(snapshot.Update(ctx, []string{"api.ts"}))
	fmt.Println("update:", snapshot.File("api.ts").Verdict, snapshot.File("api.ts").Exports)
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
