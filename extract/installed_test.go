package extract_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

const lexiconDirectory = "node_modules/@intentius/chant-lexicon-aws/dist/"

func installHost(t *testing.T) fstest.MapFS {
	t.Helper()
	t.Setenv("TSAD_DL_CACHE", t.TempDir())
	archive, err := txtar.ParseFile("testdata/installed.txtar")
	if err != nil {
		t.Fatal(err)
	}
	fsys := fstest.MapFS{}
	for _, file := range archive.Files {
		fsys[file.Name] = &fstest.MapFile{Data: slices.Clip(file.Data)}
	}
	classes, index := []byte(`import { defineResource } from "@intentius/chant/runtime";`), fsys[lexiconDirectory+"index.js"]
	for i := range 2000 {
		classes = fmt.Appendf(classes, "\nexport const Resource%d = defineResource(\"Test::%[1]d\");", i)
	}
	fsys[lexiconDirectory+"generated.js"] = &fstest.MapFile{Data: classes}
	for i := range 50 {
		index.Data = fmt.Appendf(index.Data, "export * from \"./tool%d.js\";\n", i)
		fsys[fmt.Sprintf("%stool%d.js", lexiconDirectory, i)] = &fstest.MapFile{Data: fmt.Appendf(nil, "export const tool%d = await fetch(Date.now());", i)}
	}
	return fsys
}

func extractInstalled(t *testing.T, fsys fstest.MapFS, options extract.Options) *extract.Project {
	t.Helper()
	project, err := extract.Extract(t.Context(), fsys, "src", options)
	if err != nil {
		t.Fatal(err)
	}
	return project
}

func TestInstalledVersionWins(t *testing.T) {
	fsys := installHost(t)
	for range 2 { // the second time from the cache
		expectOutcome(t, extractInstalled(t, fsys, extract.Options{}), "data.ts",
			`{actions:["s3:Read"],zone:"in <zone>",steps:[{__helper:"stage",args:["a"]},{__intrinsic:"Lookup",args:["b"]}]}`)
	}
	values := fsys[lexiconDirectory+"values.js"]
	values.Data = []byte(strings.Replace(string(values.Data), "s3:Read", "s3:Edited", 1))
	expectOutcome(t, extractInstalled(t, fsys, extract.Options{}), "data.ts", `["s3:Edited"]`)

	fsys[lexiconDirectory+"plugin.js"].Data = []byte(`export const awsPlugin = null.plugin;`)
	project := extractInstalled(t, fsys, extract.Options{})
	expectOutcome(t, project, "data.ts", "F-Eval-Reject", "Lookup")
	if notes := fmt.Sprint(project.Assumptions); !strings.Contains(notes, "chant-lexicon-aws cannot be described") {
		t.Errorf("assumptions: %s", notes)
	}
}

func TestLoadedEntitiesKeepTheirProps(t *testing.T) {
	project := extractInstalled(t, installHost(t), extract.Options{LoadHost: true})
	expectOutcome(t, project, "data.ts", `steps:[{stage:"a"},{lookup:"b"}]`)
	execution, err := project.Run(t.Context(), func(string) bool { return false })
	if err != nil {
		t.Fatal(err)
	}
	emitted, err := new(engine.Emitter).Emit("", execution.Exports["reader.ts"])
	if err != nil {
		t.Fatal(err)
	}
	assertEqual(t, "reader.ts", formatValue(emitted), `{reader:{entityType:"Test::1999",props:{source:{__attrRef:{entity:"queue",attribute:"id"}}}}}`)
}

func TestDescribeHost(t *testing.T) {
	chant, _ := host.Builtin("chant")
	described, err := extract.DescribeHost(t.Context(), installHost(t), "src", extract.Options{Host: chant})
	if err != nil {
		t.Fatal(err)
	}
	packages, _ := described.(*js.Object).Get("packages")
	lexicon, _ := packages.(*js.Object).Get("@intentius/chant-lexicon-aws")
	assertEqual(t, "entry", formatValue(lexicon),
		`{version:"9.0.0",intrinsics:[{name:"Lookup",isTag:false,foldsAsCall:true}],data:{S3Actions:{GetObject:["s3:Read"]},Zone:{$text:"<zone>"}}}`)
	if _, err := host.Parse("described", []byte(js.Inspect(described))); err != nil {
		t.Error(err)
	}
}

func TestPathPlugin(t *testing.T) {
	fsys := installHost(t)
	for name, text := range map[string]string{
		"chant.config.json": `{"lexicons": ["aws", {"name": "site", "module": "./site/index.ts"}]}`,
		"site/index.ts": `export class Page { constructor(public props: object) {} }
			export const link = (to: string) => { if (to) return { to }; };
			export const sitePlugin = { name: "site", serializer: {}, intrinsics: () => [{ name: "link", isTag: false, foldsAsCall: true }] };`,
		"src/page.ts":   `import { Page } from "../site/index"; export const page = new Page({});`,
		"src/linked.ts": `import { link } from "../site/index"; export const links = [link("/")];`,
	} {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	expectOutcome(t, extractInstalled(t, fsys, extract.Options{}), "page.ts", `{page:{__resource:"Page",props:{}}}`)
	project := extractInstalled(t, fsys, extract.Options{LoadHost: true})
	expectOutcome(t, project, "page.ts", `{page:Page{props:{}}}`)
	expectOutcome(t, project, "linked.ts", `{links:[{to:"/"}]}`)
}

// F-Host-Registry
func TestRegistrationContradictsSignature(t *testing.T) {
	for registration, expected := range map[string]string{
		`"helpers": ["sql"]`:                             "declares it as a template tag",
		`"intrinsics": [{"name": "pad", "isTag": true}]`: "does not declare it as a template tag",
		`"intrinsics": [{"name": "Box", "isTag": true}]`: "exports it as a class",
		`"intrinsics": [{"name": "sql", "isTag": true}]`: "<nil>",
	} {
		fsys := fstest.MapFS{
			"host/box.ts": {Data: []byte("export class Box {}\nexport const pad = (size: number) => size;\nexport function sql(strings: TemplateStringsArray) {}")},
			"src/a.ts":    {Data: []byte(`import { Box } from "box"; export const x = new Box();`)},
		}
		description, err := host.Parse("host.json", []byte(`{"version": 1, "name": "box", "packages": {"box": {"module": "./box.ts", `+registration+`}}}`))
		if err == nil {
			_, err = extract.Extract(t.Context(), fsys, "src", extract.Options{Host: description, HostDir: "host"})
		}
		if !strings.Contains(fmt.Sprint(err), expected) {
			t.Errorf("%s: got %v, expected %s", registration, err, expected)
		}
	}
}
