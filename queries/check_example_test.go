package queries_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/rules"
	"github.com/tsad-dl/tsad-dl/solver"
)

func orExit[T any](v T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return v
}

var services = fstest.MapFS{
	"port.ts":  {Data: []byte(`export const port = 80;`)},
	"web.ts":   {Data: []byte("import { port } from './port';\nexport const web = { port };")},
	"other.ts": {Data: []byte(`export const other = { port: 443 };`)},
}

func ExampleCheck() {
	ctx := context.Background()
	project := orExit(extract.Extract(ctx, services, ".", extract.Options{Trace: true}))
	db := project.Facts()
	verdicts := orExit(rules.Solve(ctx, db))
	values := orExit(project.Values(ctx, orExit(project.Run(ctx, verdicts.Runs)).Exports))

	policy := orExit(queries.ParsePolicy(solver.Source{Name: "tls.dl", Text: `
		finding("TLS", "error", F, cat(Name, ".port"), "serves plain HTTP") :- leaf(F, Name, "port", "80").`}))
	checked := orExit(queries.Check(ctx, verdicts, []*queries.Policy{policy}, queries.CheckOptions{
		Locate: values.Locate,
		Supply: func(ctx context.Context, _ *solver.Model, relations ...string) (bool, error) {
			return true, values.AddTo(ctx, db, relations...)
		},
	}))
	for _, f := range checked.Findings {
		fmt.Printf("%s:%d:%d: %s: %s %s\n", f.At.File, f.At.Line, f.At.Column, f.Rule, f.Subject, f.Message)
	}
	// Output: web.ts:2:22: TLS: web.port serves plain HTTP
}
