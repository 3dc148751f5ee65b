package extract_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract"
)

func ExampleExtract() {
	files := fstest.MapFS{
		"ports.ts": {Data: []byte(`export const https = 400 + 43;`)},
		"app.ts":   {Data: []byte(`export const stage = process.env.STAGE;`)},
	}
	project, err := extract.Extract(context.Background(), files, ".", extract.Options{})
	if err != nil {
		log.Fatal(err)
	}
	reason := project.File("app.ts").Reason
	fmt.Printf("%d:%d: %s: %s\n", reason.At.Line, reason.At.Column, reason.Rule, reason.Message)
	fmt.Println(project.File("ports.ts").Exports.Get("https"))
	// Output:
	// 1:22: F-Eval-Ident: in the export `stage`: `process` has no value until the file runs
	// 443 true
}
