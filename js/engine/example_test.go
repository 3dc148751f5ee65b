package engine_test

import (
	"context"
	"errors"
	"fmt"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

func ExampleEngine_CallMethod() {
	e := engine.New(context.Background(), engine.Options{})
	fmt.Println(e.CallMethod(js.String("7"), "padStart", []js.Value{js.Number(3), js.String("0")}, 1<<20))
	_, err := e.CallMethod(js.String("a"), "repeat", []js.Value{js.Number(5e8)}, 1<<20)
	fmt.Println(errors.Is(err, engine.ErrTooLarge))
	// Output:
	// 007 <nil>
	// true
}

func ExampleEngine_ImportPackage() {
	linker, _ := source.NewLinker(fstest.MapFS{
		"node_modules/cloud/index.js": {Data: []byte(`export class Bucket { constructor(props) { this.props = props } }`)},
	}, ".", source.LinkerOptions{})
	e := engine.New(context.Background(), engine.Options{Linker: linker})
	cloud, _ := e.ImportPackage("cloud", "app.ts")
	class, _ := cloud.Get("Bucket")
	props := js.NewObject([]js.Property{{Key: "name", Value: js.String("logs")}})
	bucket, _ := class.(js.Live).Construct([]js.Value{props})
	held, _ := bucket.(js.Live).Get("props")
	fmt.Println(bucket.(js.Live).Class(), held == props)
	// Output: Bucket true
}

func ExampleEngine_Run() {
	linker, _ := source.NewLinker(fstest.MapFS{
		"ports.ts": {Data: []byte(`export const ports: number[] = [80];`)},
		"tls.ts":   {Data: []byte(`import { ports } from "./ports"; ports.push(443);`)},
		"stage.ts": {Data: []byte(`export const stage: string = process.env.STAGE;`)},
	}, ".", source.LinkerOptions{})
	e := engine.New(context.Background(), engine.Options{Linker: linker})
	fmt.Println(e.Run([]string{"ports.ts", "tls.ts"}))
	exports, _ := e.Exports("ports.ts")
	ports, _ := exports.Get("ports")
	fmt.Println(ports.(*js.Array).Items())
	fmt.Println(e.Run([]string{"stage.ts"}))
	// Output:
	// <nil>
	// [80 443]
	// stage.ts:1:42: the sandbox refuses to read the environment variable STAGE; grant it with --env STAGE
}
