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

func solveExample(ctx context.Context) *rules.Verdicts {
	project, err := extract.Extract(ctx, fstest.MapFS{
		"app.ts":     {Data: []byte(`import { settings } from "./config"; export const all = [settings, process.env.STAGE];`)},
		"config.ts":  {Data: []byte(`export const settings = { port: 80 };`)},
		"sibling.ts": {Data: []byte(`export { settings } from "./config";`)},
	}, ".", extract.Options{})
	if err != nil {
		log.Fatal(err)
	}
	verdicts, err := rules.Solve(ctx, project.Facts())
	if err != nil {
		log.Fatal(err)
	}
	return verdicts
}

func ExampleExplain() {
	ctx := context.Background()
	explainer, err := queries.Explain(ctx, solveExample(ctx))
	if err != nil {
		log.Fatal(err)
	}
	for _, step := range explainer.Why("sibling.ts") {
		fmt.Printf("%s: %s %q\n", step.File, step.Rule, step.Edge)
	}
	// Output:
	// sibling.ts: F-Succ "capture"
	// config.ts: F-Succ "import"
	// app.ts: F-Eval-Ident ""
}

func ExampleNewWhatIf() {
	ctx := context.Background()
	whatIf, err := queries.NewWhatIf(ctx, solveExample(ctx))
	if err != nil {
		log.Fatal(err)
	}
	for _, cause := range whatIf.Causes() {
		fmt.Println("fixing", cause.File, "frees", whatIf.Freed(cause.File))
	}
	// Output:
	// fixing app.ts frees [app.ts config.ts sibling.ts]
}

func ExampleLookup() {
	ctx := context.Background()
	query, _ := queries.Lookup("collateral")
	model, err := solveExample(ctx).Model().Extend(query.Source)
	if err != nil {
		log.Fatal(err)
	}
	goal, err := solver.ParseGoal(query.Goal)
	if err != nil {
		log.Fatal(err)
	}
	answer, err := model.Query(ctx, goal)
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range answer.Rows {
		fmt.Println(model.Database().Text(row[0]))
	}
	// Output:
	// config.ts
	// sibling.ts
}
