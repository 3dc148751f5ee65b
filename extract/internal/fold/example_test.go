package fold_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tsad-dl/tsad-dl/extract/internal/fold"
	"github.com/tsad-dl/tsad-dl/extract/source"
)

func ExampleEvaluateExports() {
	m := source.LoadFile("a.ts", "const twice = (n: number) => n * 2;\nexport const even = twice(21), odd = 43 % 2;")
	evaluations, err := fold.EvaluateExports(context.Background(), m, fold.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(evaluations[0].Name, evaluations[0].Value)
	fmt.Println(evaluations[1].Name, evaluations[1].Failure.Rule)
	// Output:
	// even 42
	// odd F-Eval-Binary
}
