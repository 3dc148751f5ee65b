package host

import (
	_ "embed"
	"fmt"
	"reflect"
	"strings"
	"testing"
)

//go:embed testdata/acme.json
var acme string

func mustParse(t *testing.T, text string) *Description {
	t.Helper()
	d, err := Parse("host.json", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func assertEqual(t *testing.T, subject string, got, expected any) {
	t.Helper()
	if !reflect.DeepEqual(got, expected) {
		t.Errorf("%s:\n got %+v\nexpected %+v", subject, got, expected)
	}
}

func TestParse(t *testing.T) {
	expected := &Description{
		Name: "acme",
		Packages: []*Package{
			{Name: "@acme/core", Module: "./core.js", Helpers: []string{"label"}, Composite: "Module"},
			{Name: "@acme/plugin-net", Intrinsics: []Intrinsic{{"cidr", Tag}, {"ref", Call}, {"size", Eager}}},
			{Name: "@acme/plugin-old", Intrinsics: []Intrinsic{{"ref", Inert}}},
		},
		Plugins:       &Plugins{"@acme/plugin-*", "plugins", false, false},
		Config:        Config{[]string{"acme.ts", "acme.json"}, []string{".git"}, []string{"lint", "_*"}, []string{"default"}, false},
		Params:        Params{"@acme/core/params", "params"},
		EntityMarkers: []string{"acme.entity"}, CompositeMarkers: []string{"acme.module"}, Policies: []string{"rules.dl"},
	}
	withoutSource := func(text string) *Description {
		d := mustParse(t, text)
		d.Source = nil
		return d
	}
	assertEqual(t, "clean", withoutSource(acme), expected)
	asSaved := "\ufeff// ours\r\n" + strings.NewReplacer("\n", "\r\n", `"]`, `",]`).Replace(acme)
	assertEqual(t, "with a byte order mark, a comment, CRLF and trailing commas", withoutSource(asSaved), expected)
}

func TestParseErrors(t *testing.T) {
	top := func(rest string) string { return `{"version": 1, "name": "a", "packages": {},` + "\n" + rest + `}` }
	pkg := func(body string) string {
		return `{"version": 1, "name": "a", "packages": {"p": {` + "\n" + body + `}}}`
	}
	for text, expected := range map[string]string{
		``:                                  " the file is empty",
		`{"version": 1 "name"}`:             "1:15: not valid JSON",
		`[]`:                                "1:1: a host description must be an object",
		`{"name": "a"}`:                     "1:1: a host description needs the key `version`",
		`{"version": 2, "future": 1}`:       "1:13: `version` must be the number 1",
		top(`"marker": {}`):                 `2:1: a host description has no key "marker"; did you mean "markers"?`,
		top(`"markers": {"other": 1}`):      `2:13: ` + "`markers`" + ` has no key "other"; the choices are entity, composite`,
		top(`"name": "b"`):                  `2:1: the key "name" is repeated`,
		top(`"policies": "a.dl"`):           "2:13: `policies` must be a list",
		top(`"policies": ["a", "a"]`):       "2:19: `policies` lists \"a\" twice",
		top(`"plugins": {}`):                "2:12: `plugins` needs the key `pattern`",
		top(`"plugins": {"pattern": "p"}`):  "2:24: `pattern` must be a package's name with one `*`",
		top(`"params": {"configKey": "k"}`): "2:12: `configKey` needs a `config`",
		top(`"config": {"files": ["a"], "skipIfOnly": ["[a"]}`): `2:43: "[a" is not a valid pattern`,
		pkg(`}, "./local": {`):                               `2:4: "./local" is not a package's name`,
		pkg(`}, "p/sub": {`):                                 `2:4: "p/sub" is not a package's name`,
		pkg(`"module": ""`):                                  "2:11: `module` must be a string that is not empty",
		pkg(`"helpers": [1]`):                                "2:13: an entry of this list must be a string",
		pkg(`"intrinsics": ["f"]`):                           "2:16: an intrinsic must be an object",
		pkg(`"helpers": ["f "]`):                             `2:13: "f " is not an identifier`,
		pkg(`"data": {"a": [{"$text": 1}]}`):                 "2:26: `$text` must be a string",
		pkg(`"data": {"a": {"$members": "*"}}`):              "2:15: an instance needs the key `$text`",
		pkg(`"data": {"a": {"$text": "", "b": 1}}`):          `2:29: an instance has no key "b"`,
		pkg(`"data": {"a": {"$text": "", "$members": "b"}}`): "2:41: `$members` must have one `*`",
		pkg(`"data": "p"`):                                   `2:9: no package named "p"`,
		pkg(`"data": {}, "module": "m.js"`):                  "2:1: `data` is for a package without a `module`",
		top(`"objectResults": 1`):                            "2:18: `objectResults` must be true or false",
		// F-Host-Registry
		pkg(`"intrinsics": [{"name": "f"}]`):                                         "2:16: an intrinsic needs the key `isTag`",
		pkg(`"intrinsics": [{"name": "f", "istag": true}]`):                          `2:30: an intrinsic has no key "istag"; did you mean "isTag"?`,
		pkg(`"intrinsics": [{"name": "f", "isTag": "true"}]`):                        "2:39: `isTag` must be true or false",
		pkg(`"intrinsics": [{"name": "f", "isTag": true, "foldsEagerly": true}]`):    "2:45: only one of",
		pkg(`"intrinsics": [{"name": "f", "isTag": true}], "helpers": ["f"]`):        "2:59: p registers `f` twice",
		pkg(`"intrinsics": [{"name": "f", "isTag": true}]}, "q": {"helpers": ["f"]`): "2:66: `f` is a helper here, but a tag in p",
	} {
		if _, err := Parse("host.json", []byte(text)); !strings.HasPrefix(fmt.Sprint(err), "host.json:"+expected) {
			t.Errorf("%s:\n got %v\nexpected %s", text, err, expected)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(acme)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse("host.json", []byte(text)); err != nil && !strings.HasPrefix(err.Error(), "host.json:") {
			t.Errorf("the error names no file: %v", err)
		}
	})
}

func TestDataIsSharedInAnyOrder(t *testing.T) {
	d, err := Parse("host.json", []byte(`{"version": 1, "name": "h", "packages": {"a": {"data": "b"}, "b": {"data": {"N": 1}}}}`))
	if err != nil {
		t.Fatal(err)
	}
	assertEqual(t, "a's data", d.Packages[0].Data, d.Packages[1].Data)
	assertEqual(t, "exports", len(d.Packages[0].Data.Properties()), 1)
}
