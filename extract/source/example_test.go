package source_test

import (
	"context"
	"fmt"
	"log"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract/source"
)

func ExampleLoad() {
	fsys := fstest.MapFS{
		"infra/app.ts":   {Data: []byte(`import { port, host } from "../shared/net.js"; export const url = host + port;`)},
		"shared/net.ts":  {Data: []byte(`export const port = 80;`)},
		"shared/idle.ts": {Data: []byte(`export const unused = true;`)},
	}
	graph, err := source.Load(context.Background(), fsys, "infra", source.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range graph.LoadOrder {
		fmt.Println(m.Path)
		for _, loadError := range m.LinkErrors {
			line, column := m.Position(loadError.Start)
			fmt.Printf("  %d:%d: %s\n", line, column, loadError.Message)
		}
	}
	// Output:
	// ../shared/net.ts
	// app.ts
	//   1:16: ../shared/net.ts exports no value named `host`
}

func ExampleLoadFile() {
	m := source.LoadFile("app.ts", `import { Shape } from "./shapes"; export const square: Shape = { sides: 4 };`)
	fmt.Println(m.Imports[0].Specifier, m.Imports[0].Erased, m.Exports[0].Name)
	// Output: ./shapes true square
}
