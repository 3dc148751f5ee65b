package hosting

import (
	"context"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
)

// parseValue reads JSON in which "?" stands for what does not fold.
func parseValue(t *testing.T, text string) js.Value {
	t.Helper()
	root, err := jsonc.Parse("value", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	for nodes := []*jsonc.Node{root}; len(nodes) > 0; nodes = append(nodes[1:], nodes[0].Children...) {
		if nodes[0].Text() == "?" {
			nodes[0].Scalar = Unknown{}
		}
	}
	return root.Value()
}

func activateAcme(t *testing.T, config string, graph *source.Graph) (*Host, error) {
	t.Helper()
	return Activate(readAcme(t), &ProjectConfig{Value: parseValue(t, config)}, graph, false)
}

func loadProject(t *testing.T, files map[string]string) (fstest.MapFS, *source.Graph) {
	t.Helper()
	fsys := fstest.MapFS{"repo/app/src/empty.ts": {}}
	for name, text := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(text)}
	}
	graph, err := source.Load(context.Background(), fsys, "repo/app/src", source.Options{IsPackage: IsBuiltinPackage})
	if err != nil {
		t.Fatal(err)
	}
	return fsys, graph
}

// F-Host-Trust
func TestActivePackages(t *testing.T) {
	_, graph := loadProject(t, map[string]string{"repo/app/src/a.ts": `import "@acme/plugin-old/sub"; import "@acme/plugin-"; import "left-pad"`})
	for config, expected := range map[string]string{
		`{}`:                            "@acme/core @acme/plugin-old",
		`{"plugins": []}`:               "@acme/core @acme/plugin-old",
		`{"plugins": "?"}`:              "@acme/core @acme/plugin-old",
		`{"plugins": ["net", "?"]}`:     "@acme/core @acme/plugin-net @acme/plugin-old",
		`{"plugins": ["third", "net"]}`: "@acme/core @acme/plugin-net @acme/plugin-third",
		`{"plugins": "net"}`:            "`plugins` must be a list of names, not \"net\"",
		`{"plugins": [1]}`:              "`plugins` must list names, but holds 1",
	} {
		var got []string
		h, err := activateAcme(t, config, graph)
		if err != nil {
			got = []string{err.Error()}
		}
		for _, p := range h.Packages() {
			got = append(got, p.Name)
		}
		assertEqual(t, config, strings.Join(got, " "), expected)
	}
}

func TestLookups(t *testing.T) {
	h, _ := activateAcme(t, `{"plugins": ["net", "old"]}`, nil)
	for specifier, expected := range map[string]bool{"@acme/core": true, "@acme/core/a/b": true, "@acme/core-x": false, "@acme/core/../x": false, "@acme/plugin-other": false, "@acme": false, "": false} {
		assertEqual(t, specifier, h.Package(specifier) != nil, expected)
	}
	for name, expected := range map[string]host.Form{"cidr": host.Tag, "ref": host.Call, "size": host.Eager, "label": host.Helper, "Module": host.Unregistered} {
		assertEqual(t, name, h.Form(name), expected)
	}
	assertEqual(t, "IsComposite", []bool{h.IsComposite("@acme/core/x", "Module"), h.IsComposite("@acme/plugin-net", "Module"), h.IsComposite("@acme/plugin-net", "")}, []bool{true, false, false})
	assertEqual(t, "IsParams", []bool{h.IsParams("@acme/core/params"), h.IsParams(ParamsModule), h.IsParams("@acme/core")}, []bool{true, true, false})
	assertEqual(t, "markers", fmt.Sprint(h.Description().EntityMarkers, h.Description().CompositeMarkers), "[acme.entity] [acme.module]")

	h, _ = activateAcme(t, `{"plugins": ["old"]}`, nil)
	assertEqual(t, "forms of inactive packages", []host.Form{h.Form("ref"), h.Form("cidr")}, []host.Form{host.Inert, host.Unregistered})
}

func TestNilHostIsEmpty(t *testing.T) {
	var h *Host
	assertEqual(t, "lookups", fmt.Sprint(h.Package("p"), h.Packages(), h.Form("f"), h.IsComposite("p", "C"), h.IsParams(ParamsModule), h.Description().EntityMarkers, h.Description().CompositeMarkers),
		"<nil> [] unregistered false true [] []")
}

func TestFindConfig(t *testing.T) {
	for _, c := range []struct {
		files    map[string]string
		expected string
	}{
		{nil, ""},
		{map[string]string{"acme.json": `{}`}, "acme.json"},
		{map[string]string{"acme.json": `{}`, "repo/.git/HEAD": ``}, ""},
		{map[string]string{"repo/acme.json": `{}`, "repo/acme.ts": ``, "repo/.git/HEAD": ``}, "repo/acme.ts"},
		{map[string]string{"repo/app/acme.json": `{"lint": 1, "_why": 1}`, "repo/acme.ts": ``}, "repo/acme.ts"},
		{map[string]string{"repo/app/acme.json": `{"lint": 1, "params": {}}`, "repo/acme.ts": ``}, "repo/app/acme.json"},
		{map[string]string{"repo/app/acme.json": `{broken`, "repo/acme.ts": ``}, "repo/app/acme.json"},
		{map[string]string{"repo/acme.ts/file": ``}, ""},
	} {
		fsys, _ := loadProject(t, c.files)
		assertEqual(t, fmt.Sprint(c.files), FindConfig(readAcme(t), fsys, "repo/app/src"), c.expected)
	}
}

func TestDetect(t *testing.T) {
	const lexicon = `import "@intentius/chant-lexicon-k8s"`
	for _, c := range []struct {
		files    map[string]string
		expected bool
	}{
		{map[string]string{"repo/app/src/a.ts": `import "@intentius/chanting"`}, false},
		{map[string]string{"repo/app/chant.config.ts": ``}, true},
		{map[string]string{"repo/app/src/a.ts": lexicon}, true},
		{map[string]string{"repo/app/src/a.ts": lexicon, "repo/k8s.ts": ``, "repo/tsconfig.json": `{"compilerOptions": {"paths": {"@intentius/chant-lexicon-*": ["./*"]}}}`}, true},
	} {
		fsys, graph := loadProject(t, c.files)
		ok := DetectByConfig(fsys, "repo/app/src") != nil || DetectByImports(graph) != nil
		assertEqual(t, fmt.Sprint(c.files), ok, c.expected)
	}
}

func TestBuiltins(t *testing.T) {
	for _, summary := range host.BuiltinSummaries() {
		whole, ok := host.Builtin(summary.Name)
		assertEqual(t, "parses", ok, true)
		assertEqual(t, "summary", []any{summary.Name, summary.Config, summary.Plugins, summary.Params}, []any{whole.Name, whole.Config, whole.Plugins, whole.Params})
		for _, p := range slices.Concat(whole.Packages, summary.Packages) {
			assertEqual(t, "claims "+p.Name, summary.Claims(p.Name) && whole.Claims(p.Name), true)
		}
	}
	_, ok := host.Builtin("../builtin/chant")
	assertEqual(t, "a path is not a name", ok, false)
	chant, _ := host.Builtin("chant")
	h, err := Activate(chant, &ProjectConfig{Value: parseValue(t, `{"lexicons": ["aws", "helm"]}`)}, nil, false)
	assertEqual(t, "error", err, nil)
	assertEqual(t, "forms", []host.Form{h.Form("Sub"), h.Form("If"), h.Form("quote"), h.Form("output"), h.Form("Concat")}, []host.Form{host.Tag, host.Call, host.Call, host.Helper, host.Unregistered})
}

func assertEqual(t *testing.T, what string, got, expected any) {
	t.Helper()
	if !reflect.DeepEqual(got, expected) {
		t.Errorf("%s:\n got %+v\nexpected %+v", what, got, expected)
	}
}

func readAcme(t *testing.T) *host.Description {
	t.Helper()
	data, _ := os.ReadFile("../../host/testdata/acme.json")
	d, err := host.Parse("acme.json", data)
	if err != nil {
		t.Fatal(err)
	}
	return d
}
