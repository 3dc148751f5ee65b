package host_test

import (
	"fmt"
	"log"

	"github.com/tsad-dl/tsad-dl/extract/host"
)

func ExampleParse() {
	description, err := host.Parse("host.json", []byte(`{
		"version": 1,
		"name": "acme",
		"packages": { "@acme/cloud": { "intrinsics": [{ "name": "sub", "isTag": true }] } }
	}`))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(description.Packages[0].Name, "registers", description.Packages[0].Intrinsics[0].Form)
	// Output: @acme/cloud registers a tag
}

func ExampleBuiltin() {
	chant, _ := host.Builtin("chant")
	fmt.Println(chant.Config.Files)
	// Output: [chant.config.ts chant.config.json]
}
