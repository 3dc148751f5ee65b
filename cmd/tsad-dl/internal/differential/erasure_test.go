package differential

import (
	_ "embed"
	"strings"
	"testing"
)

// erasureCases has one module on each line. The engine compiles most of them without esbuild.
//
//go:embed testdata/erasure.txt
var erasureCases string

func TestErasureEqualsTsx(t *testing.T) {
	cases := strings.Split(strings.TrimSpace(erasureCases), "\n")
	compareWithTsx(t, len(cases), func(seed uint64) project {
		return project{files: map[string]string{
			"package.json": `{"type": "module"}`,
			"main.ts":      "export let result: any;\n" + cases[seed%uint64(len(cases))],
			"other.ts":     "export type T = 1; export const value = [1].map((n) => n); export default 2 as number;",
			"cycle.ts":     `import { hoisted } from "./main"; export const early = hoisted();`,
			"reexports.ts": `import { value } from "./other"; import type { T } from "./other"; type U = 1; declare const ambient: 1; const local = 1;
				export { value, T, U, ambient, local, local as "a b" }; export type { T as V }; export declare const declared: 1;
				export { value as renamed, type T as W } from "./other"; export * as space from "./other"; export type * from "./missing";
				export default function named() {}`,
		}}
	})
}
