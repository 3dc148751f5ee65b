package packagejson

import (
	"testing"

	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
)

func TestResolve(t *testing.T) {
	for _, test := range []struct{ content, specifier, expected string }{
		{`{"exports": "./a.js"}`, ".", "./a.js"},
		{`{"exports": "./a.js"}`, "./a.js", NotExported},
		{`{"exports": {"require": "./a.cjs", "node": {"browser": "./b.js"}, "default": "./c.js"}}`, ".", "./c.js"},
		{`{"exports": {"import": null, "default": "./c.js"}}`, ".", NotExported},
		{`{"exports": {".": "./a.js", "import": "./b.js"}}`, ".", invalidConfig},
		{`{"exports": {"0": "./a.js"}}`, ".", invalidConfig},
		{`{"exports": "other"}`, ".", invalidTarget},
		{`{"exports": {"./*": "./all/*", "./*.js": "./*/*.js", "./x*": null}}`, "./a.js", "./a/a.js"},
		{`{"exports": {"./*": "./*"}}`, "./a/%2e%2e/b", InvalidSpecifier},
		{`{"imports": {"#a": ["../a.js", "./node_modules/a.js", "node:fs", null, "other"]}}`, "#a", "other"},
		{`{"imports": {"#a": [null, "/a.js"]}}`, "#a", invalidTarget},
		{`{"imports": {"#a*": "./a*.js", "#*": "./b.js"}}`, "#a", "./b.js"},
		{`{"imports": {"#a": []}}`, "#a", ImportNotDefined},
	} {
		content, err := jsonc.Parse("package.json", []byte(test.content))
		if err != nil {
			t.Fatal(err)
		}
		resolve := ResolveExports
		if test.specifier[0] == '#' {
			resolve = ResolveImports
		}
		actual, failure := resolve(content, test.specifier, NodeConditions(false))
		if failure != nil {
			actual = failure.Code
		}
		if actual != test.expected {
			t.Errorf("%s in %s: got %s, expected %s", test.specifier, test.content, actual, test.expected)
		}
	}
}
