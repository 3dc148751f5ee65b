package source

import (
	"slices"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// The expected names are those that Node 24 detects.
func TestDetectCommonJSExports(t *testing.T) {
	for text, expected := range map[string]string{
		`exports.a = 1; module.exports["b"] = 1; exports[c] = 1; other.exports.d = 1; exports.e += 1`:                "a b",
		`function f(exports) { if (false) exports.a = 1 }`:                                                           "a",
		`module.exports = { a, b: c, "d": true, e: f.g, h }`:                                                         "a b d e",
		`module.exports = { a: require("x"), b: require("y") }`:                                                      "a <x>",
		`exports.a = void 0; Object.defineProperty(exports, "a", { get: () => b })`:                                  "a",
		`__exportStar(require("x"), exports); module.exports = { a }; __exportStar(require("y"), exports)`:           "a <y>",
		`module.exports = { a, b: 1, c }`:                                                                            "a",
		`module.exports = { a: b , c }`:                                                                              "a",
		`module.exports = { ...a, ...require("x"), b() {}, c }`:                                                      "b <x>",
		`module.exports = require("x"); module.exports = require("y").z`:                                             "<y>",
		`Object.defineProperty(exports, "a", { enumerable: true, get: function () { return b.c; } })`:                "a",
		`Object.defineProperty(exports, "a", { value: f() }); Object.defineProperty(exports, "b", { get: () => c })`: "a",
		`__exportStar(require("x"), exports); tslib.__exportStar(require("y"), exports); { __export(require("z")) }`: "<x> <y>",
		`var _x = require("x"); Object.keys(_x).forEach(function (key) {
			if (key === "default" || key === "__esModule") return;
			exports[key] = _x[key];
		})`: "<x>",
	} {
		tree, err := syntax.ParseUnresolved(text, syntax.JavaScript)
		if err != nil {
			t.Fatal(err)
		}
		detected := detectCommonJSExports(tree, false)
		actual := slices.Sorted(slices.Values(detected.names))
		for _, specifier := range detected.reexports {
			actual = append(actual, "<"+specifier+">")
		}
		assertEqual(t, text, strings.Join(actual, " "), expected)
	}
}
