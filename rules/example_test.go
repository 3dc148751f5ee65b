package rules_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/rules"
)

func Example() {
	ctx, fsys := context.Background(), fstest.MapFS{
		"app.ts":    {Data: []byte(`import { port } from "./config"; export const address = process.env.HOST + port;`)},
		"config.ts": {Data: []byte(`export const port = 80;`)},
		"alone.ts":  {Data: []byte(`export const replicas = 3;`)},
	}

	project, err := extract.Extract(ctx, fsys, ".", extract.Options{})
	if err != nil {
		log.Fatal(err)
	}
	verdicts, err := rules.Solve(ctx, project.Facts())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("run:", verdicts.Running())
	fmt.Println("fold:", verdicts.Folding())
	// Output:
	// run: [app.ts config.ts]
	// fold: [alone.ts]
}
