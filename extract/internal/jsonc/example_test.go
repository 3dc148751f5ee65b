package jsonc_test

import (
	"fmt"

	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
)

func ExampleParse() {
	root, err := jsonc.Parse("tsconfig.json", []byte(`{"compilerOptions": {"target": "ES2022", /* for Node */ }}`))
	fmt.Println(root.Get("compilerOptions").Get("target").Text(), err)
	// Output: ES2022 <nil>
}
