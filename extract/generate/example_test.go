package generate_test

import (
	"fmt"
	"log"

	"github.com/tsad-dl/tsad-dl/extract/generate"
)

func ExampleDocument_Module() {
	document, err := generate.ParseYAML("values.yaml", `
url: {__attrRef: {entity: logs, attribute: url}}
logs:
  __resource: Bucket
  props: {name: logs, retentionDays: .inf}
`)
	if err != nil {
		log.Fatal(err)
	}
	module, err := document.Module(generate.Options{Imports: map[string]string{"Bucket": "@acme/storage"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(module.Text)
	// Output:
	// import { Bucket } from "@acme/storage";
	//
	// export const logs = new Bucket({ name: "logs", retentionDays: 1 / 0 });
	// export const url = logs.url;
}
