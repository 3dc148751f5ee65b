package generate_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/generate"
	"github.com/tsad-dl/tsad-dl/js"
)

// generateText returns the module for a document and its notes, or the error.
func generateText(document *generate.Document, err error, options generate.Options) string {
	var module *generate.Source
	if err == nil {
		module, err = document.Module(options)
	}
	if err != nil {
		return err.Error()
	}
	return strings.TrimSpace(module.Text + strings.Join(module.Notes, "\n"))
}

func TestFromJSON(t *testing.T) {
	const box, imported = `{"__resource": "Box", "props": {}}`, "import { Box } from \"kit\";\n\n"
	for _, c := range []struct{ name, json, expected string }{
		{"markers", `{"x": [{"$js": "NaN"}, {"$js": "-0"}, {"$js": "-Infinity"}, {"$js": "undefined"}, "$undefined", "NaN", -0]}`,
			`export const x = [0 / 0, -0, -1 / 0, undefined, undefined, "NaN", -0];`},
		{"keys that resemble a marker", `{"x": [{"$$js": 1, "$$$js": 2}, {"$js": 1, "$$js": 2}]}`, `export const x = [{ $js: 1, $$js: 2 }, { $js: 1, $$js: 2 }];`},
		{"a function", `{"x": [{"$js": "function"}]}`, `x[0]: {"$js": "function"} does not denote a value that has a source; a key of your own is written "$$js"`},
		{"lone surrogates", `{"x": {"\udc00": "\ud83d\ude00\ud83d\n\/\ufffd"}}`, "export const x = { \"\\udc00\": \"😀\\ud83d\\n/\ufffd\" };"},
		{"as a name", `{"\ud800": 1}`, `["\xed\xa0\x80"]: an export's name cannot have a lone surrogate`},
		{"not UTF-8", "{\n\"x\": \"caf\xe9\"}", "v.json:2: the text is not UTF-8"},
		{"odd names", `{"my-app": 1, "default": 2}`, "const myApp = 1;\nexport { myApp as \"my-app\" };\n\nexport default 2;"},
		{"lines", `{"x": "a\n${b}\n"}`, "export const x = `a\n\\${b}\n`;"},
		{"comments", "// a\n{\"x\": [ /* b\n * c */\n\"//\", // d\u2028e\n{/* f */}\n// g\n]}",
			"// a\n\nexport const x = [\n  // b\n  // c\n  \"//\", // d e\n  // f\n  {},\n  // g\n];"},
		{"an integer that would be rounded", `{"id": 9223372036854775808}`,
			"v.json:1:8: the integer 9223372036854775808 would become 9223372036854776000 as a JavaScript number; quote it to keep it as a string"},
		{"nothing", `{}`, "there is no value, and a module without exports does not fold (F-NoExports)"},
		{"an entity comes before its use", `{"x": {"__attrRef": {"attribute": "arn", "entity": "b"}}, "b": {"props": {}, "__resource": "Box"}}`,
			imported + "export const b = new Box({});\nexport const x = b.arn;"},
		{"an export gives way to an import", `{"Box": ` + box + `}`, imported + "const Box_1 = new Box({});\nexport { Box_1 as Box };"},
		{"an entity that refers to itself", `{"b": {"__resource": "Box", "args": [{"__attrRef": {"entity": "b", "attribute": "id"}}]}}`,
			imported + "export const b = new Box({ __attrRef: { entity: \"b\", attribute: \"id\" } });\n" +
				`b.args[0]: the reference to "b" is written as plain data, since it leads back to this export`},
		{"F-Val-Position", `{"b": ` + box + `, "x": {"__intrinsic": "ref", "args": [{"__attrRef": {"entity": "b", "attribute": "id"}}]}}`,
			"import { Box, ref } from \"kit\";\n\nexport const b = new Box({});\nexport const x = ref(b.id);\n" +
				"x.args[0]: an attribute inside an intrinsic or helper (F-Val-Position) folds only in the profile data-host"},
		{"keys of an envelope, but not its form", `{"x": {"__helper": "loud", "args": 1}}`, `export const x = { __helper: "loud", args: 1 };`},
		{"a helper", `{"x": {"__helper": "loud", "args": ["a"]}}`, "import { loud } from \"kit\";\n\nexport const x = loud(\"a\");\nx: __helper folds only in the profile full"},
		{"an intrinsic in another form", `{"x": {"__intrinsic": "tag", "args": []}}`, "x: the host kit does not register tag as a call (foldsAsCall)"},
		{"a class name is not code", `{"x": {"__resource": "Box(); evil", "props": {}}}`, `x: "Box(); evil" is not a name that a module can import`},
		{"nor is a symbol", `{"x": {"__intrinsic": "ref", "args": [{"__symbol": "a); evil(b"}]}}`, `x.args[0]: the symbol "a); evil(b" is not a name or a chain such as a.b`},
		{"F-Val-Arity", `{"x": {"__resource": "Box", "props": {"a": 1}, "args": ["name"]}}`,
			"x: no `new` gives these props with these args: props is the first of them that is an object literal, or else {} (F-Val-Arity)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			document, err := generate.ParseJSON("v.json", c.json)
			if got := generateText(document, err, generate.Options{Host: loadKitHost(t)}); got != c.expected {
				t.Errorf("got\n%s\nexpected\n%s", got, c.expected)
			}
		})
	}
}

func TestFormsOfTheFullProfileFoldWithADescribedHost(t *testing.T) {
	document, _ := generate.ParseJSON("v.json", `{"a": {"__helper": "loud", "args": [1]}, "b": [{"__compositeStep": "Job", "args": [{}]}],
		"c": {"__call": "make", "args": []}, "d": [{"__symbol": "Region.Name"}]}`)
	module, err := document.Module(generate.Options{Host: loadKitHost(t)})
	if err != nil {
		t.Fatal(err)
	}
	exports := foldText(t, module.Text, extract.Options{Host: loadKitHost(t)}).Files[0].Exports
	// The envelopes of the fold are spelt as the document spells them.
	if got, expected := strings.ReplaceAll(formatExactly(exports), js.KindEnvelope.String(), js.KindObject.String()), formatExactly(document.Value); got != expected {
		t.Errorf("got\n%s\nexpected\n%s", got, expected)
	}
	if _, err := document.Module(generate.Options{Host: loadKitHost(t), DataHost: true}); err == nil {
		t.Error("data-host has no helpers")
	}
}

func TestFromYAML(t *testing.T) {
	laughs := "a0: &a0 [x, x]\n"
	for i := 1; i < 60; i++ {
		laughs += fmt.Sprintf("a%d: &a%d [*a%d, *a%d]\n", i, i, i-1, i-1)
	}
	for _, c := range []struct{ name, yaml, expected string }{
		{"strings stay strings", `x: [no, on, "1e3", '0777', 2024-01-02, 1_000, 1:30, !!str 1, 0b1]`,
			`export const x = ["no", "on", "1e3", "0777", "2024-01-02", "1_000", "1:30", "1", "0b1"];`},
		{"the core schema", `x: [~, True, 1e3, 0x1F, 0o17, +1, .5, -0.0, .nan, -.inf, !!int "2"]`,
			`export const x = [null, true, 1000, 31, 15, 1, 0.5, -0, 0 / 0, -1 / 0, 2];`},
		{"a leading zero is ambiguous", "mode: 0644", "v.yaml:1:7: 0644 is octal in YAML 1.1 and decimal in 1.2: quote it, drop the zero, or write 0o644"},
		{"keys", "x: {b: 1, 200: 2, true: 3, '<<': 4}", `export const x = { "200": 2, b: 1, true: 3, "<<": 4 };`},
		{"merges", "a: &a {p: 1, q: 1}\nb: {q: 2, <<: [*a, {p: 3, r: 3}], r: 4}", "export const a = { p: 1, q: 1 };\nexport const b = { q: 2, p: a.p, r: 4 };"},
		{"markers of a document", "# note\r\n---\r\nx: |\r\n  a\r\n---\r\n", "// note\nexport const x = \"a\\n\";"},
		{"two documents", "x: 1\n---\ny: 2", "a stream of 2 documents can only be exported whole"},
		{"a key twice", "x: 1\nx: 2", `v.yaml:2:1: the key "x" is given twice`},
		{"a value that contradicts its tag", "x: !!int many", `v.yaml:1:4: "many" is not a valid !!int`},
		{"a tag", "x: !reference [a]", "v.yaml:1:4: the tag !reference has no value in JavaScript"},
		{"a cycle", "x: &x [*x]", "v.yaml:1:8: the alias *x is inside the value that it refers to"},
		{"an id with a leading zero", "id: 089", "v.yaml:1:5: 089 would lose its leading zero as a number: quote it, or drop the zero"},
		{"an integer that would be rounded", "id: 0x20000000000001", "v.yaml:1:5: the integer 0x20000000000001 would become 9007199254740992 as a JavaScript number; quote it to keep it as a string"},
		{"large integers that keep their digits", "x: [9007199254740992, -10000000000000000000]", "export const x = [9007199254740992, -10000000000000000000];"},
		{"a hash that looks like a number", "x: 12e3456", "v.yaml:1:4: the number 12e3456 is too large for a JavaScript number; quote it to keep it as a string"},
		{"flow scalars", `x: {push:, url: /a?b=1, s: "\/", n: ! 1}`, `export const x = { push: null, url: "/a?b=1", s: "/", n: "1" };`},
		{"CloudFormation's tags", "x: [!Ref 1, !GetAtt a.b.c]\ny: !If [c, !GetAZs , !Base64 {Ref: a}]",
			`export const x = [{ Ref: "1" }, { "Fn::GetAtt": ["a", "b.c"] }];` + "\n" + `export const y = { "Fn::If": ["c", { "Fn::GetAZs": "" }, { "Fn::Base64": { Ref: "a" } }] };`},
		{"no newline at the end of the file", "x: |\n  a", `export const x = "a\n";`},
		{"a tag on a key", "!Ref a: 1", "v.yaml:1:1: a key cannot have the tag !Ref"},
		{"anchors", "x: [&a.b {k: &n 1}, *a.b, *n, &unused 2, {<<: *a.b, k: 3, m: 4}]",
			"const n = 1;\nconst aB = { k: n };\nexport const x = [aB, aB, n, 2, { ...aB, k: 3, m: 4 }];"},
		{"an anchored export", "x: &base [1]\ny: *base", "export const x = [1];\nexport const y = x;"},
		{"comments", "# a\nx: # b\n  # c\n  k: 1 # d\n  l: [2]\n  # e\n\ny: 1 #/ f", "// a\n// b\nexport const x = {\n  // c\n  k: 1, // d\n  l: [2],\n  // e\n};\n\nexport const y = 1; // / f"},
		{"a version directive", "%YAML 1.2\n---\nx: 1", "v.yaml:1:1: this %YAML directive is not supported; remove it, and the file is read as YAML 1.2"},
		{"a syntax error", "x: [1,\ny: 2", "v.yaml:3:1: not valid YAML: did not find expected ',' or ']' while parsing a flow sequence that starts on line 1"},
		{"empty", "# nothing", "v.yaml: the file is empty"},
		{"aliases that explode", laughs, "the module would have more than 32 MiB, which is the most that is folded; split the values"},
	} {
		t.Run(c.name, func(t *testing.T) {
			document, err := generate.ParseYAML("v.yaml", c.yaml)
			if got := generateText(document, err, generate.Options{}); got != c.expected {
				t.Errorf("got\n%s\nexpected\n%s", got, c.expected)
			}
		})
	}
}

func TestStreamIsAnArrayWithoutEmptyDocuments(t *testing.T) {
	document, err := generate.ParseYAML("v.yaml", "---\n# a\n---\nk: 1\n---\n--- null\n--- [2]\n---\n")
	got := generateText(document, err, generate.Options{Export: "all"})
	if expected := "export const all = [\n  // a\n  { k: 1 },\n  null,\n  [2],\n];"; got != expected {
		t.Errorf("got\n%s\nexpected\n%s", got, expected)
	}
}

func TestEnvelopesKeepTheirMeaningUnderAnchors(t *testing.T) {
	document, err := generate.ParseYAML("v.yaml", `
a: &box
  __resource: Box # class
  props: &props {k: 1}
b: *box
c: {__intrinsic: ref, args: [*props]}`)
	got := generateText(document, err, generate.Options{Host: loadKitHost(t)})
	expected := "import { Box, ref } from \"kit\";\n\n// class\nexport const a = new Box({ k: 1 });\n\nexport const b = new Box({ k: 1 });\nexport const c = ref({ k: 1 });"
	if got != expected {
		t.Errorf("got\n%s\nexpected\n%s", got, expected)
	}
}
