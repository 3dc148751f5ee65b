package js_test

import (
	"fmt"

	"github.com/tsad-dl/tsad-dl/js"
)

func ExampleAdd() {
	list := js.NewArray([]js.Value{js.Number(1e21), js.Null})
	fmt.Println(js.Add(list, js.Bool(true)))
	// Output: 1e+21,true <nil>
}

func ExampleNewObject() {
	o := js.NewObject([]js.Property{{Key: "name", Value: js.String("web")}, {Key: "443", Value: js.Bool(true)}})
	for key, value := range js.Entries(o) {
		fmt.Println(key, value)
	}
	// Output:
	// 443 true
	// name web
}
