package extract_test

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
)

// reasonExamples has a line of app.ts for each rule that can be a tentative reason. ▸ marks the
// location of the reason, and the failing export is x.
var reasonExamples = map[string]struct{ line, options string }{
	"F-Import":             {line: `import { n } from "./running"; export const x = ▸n;`},
	"F-Cycle":              {line: `import { x as y } from "./app"; export const x = ▸y;`},
	"F-Reference":          {line: `export const x = ▸missing;`},
	"F-Declarator":         {line: `export const ▸{ x } = 1 as any;`},
	"F-Eval-Ident":         {line: `export const x = ▸process.env.hunter;`},
	"F-Eval-Function":      {line: `export const x = [▸() => "hunter2"];`},
	"F-Eval-Object":        {line: `export const x = { ▸..."hunter2" as any };`},
	"F-Eval-Array":         {line: `export const x = [▸..."hunter2"];`},
	"F-Eval-Member":        {line: `const o: any = null; export const x = ▸o["hunter2!"];`},
	"F-Eval-Index":         {line: `export const x = [1][▸0 + 0];`},
	"F-Eval-Unary":         {line: `export const x = ▸~1;`},
	"F-Eval-Binary":        {line: `export const x = ▸1 % 2;`},
	"F-Eval-Template":      {line: "export const x = `${▸link(\"hunter2\")}`;"},
	"F-Eval-CallLocal":     {line: `function f() { if (1) return 1; } export const x = ▸f();`},
	"F-Eval-CallMethod":    {line: `export const x = ▸("hunter2" as any).missing();`},
	"F-Eval-New":           {line: `const f = () => new Queue({}); export const x = ▸f();`},
	"F-Eval-Tagged":        {line: "export const x = ▸wrap`hunter2`;"},
	"F-Eval-CallHelper":    {line: `const f = () => shout("hunter2"); export const x = ▸f();`},
	"F-Eval-CallIntrinsic": {line: `const f = () => link("hunter2"); export const x = ▸f();`},
	"F-Eval-CallEager":     {line: `import { size } from "other"; export const x = ▸size([]);`},
	"F-Eval-Reject":        {line: `export const x = [▸wrap("hunter2")];`},
	"F-Call":               {line: `import { make } from "other"; export const x = ▸make();`},
	"F-IsolatedRefusal":    {line: `import { make } from "other"; export const x = ▸make();`, options: "isolated"},
	"F-Val-Fate":           {line: `export const x = ▸new Map();`},
	"F-Val-Position":       {line: `const q = new Queue({}); export const x = ▸link(q.url);`},
}

// These reasons concern a whole file or need several. The cases in testdata check them.
var reasonsWithoutExample = map[string]bool{
	"F-Scan": true, "F-NoExports": true, "F-NotProject": true, "F-Host-Admission": true, "F-Depth": true, "F-Taint": true,
}

// F-Reason: a reason has its rule, its location and its declarator, and marks the strings that it quotes.
func TestDocumentedReasons(t *testing.T) {
	page, err := os.ReadFile("../docs/rules.md")
	if err != nil {
		t.Fatal(err)
	}
	firstColumn := strings.Join(regexp.MustCompile("(?m)^\\| `F-[^|]+").FindAllString(string(page), -1), "")
	for _, rule := range regexp.MustCompile(`F-[\w-]+`).FindAllString(firstColumn, -1) {
		if reasonsWithoutExample[rule] {
			continue
		}
		t.Run(rule, func(t *testing.T) {
			example := reasonExamples[rule]
			before, after, found := strings.Cut(example.line, "▸")
			if !found {
				t.Fatal("the rule has no example")
			}
			file := mustExtract(t, map[string]string{
				"app.ts":     "import { Queue, link, shout, wrap } from \"@kit/core\";\n" + before + after,
				"running.ts": "export const n = process.pid;",
			}, "kit "+example.options).File("app.ts")
			if file.Reason == nil {
				t.Fatal("app.ts folds")
			}
			actual := fmt.Sprint(file.Reason.At, " ", file.Reason.Rule, " ", file.Declarator)
			if expected := fmt.Sprintf("app.ts:2:%d %s x", len(before)+1, rule); actual != expected {
				t.Errorf("reason = %s (%s), expected %s", actual, file.Reason.Message, expected)
			}
			if redacted := file.Reason.Message.Redact(func(diagnostic.QuoteKind, string) string { return "…" }); strings.Contains(redacted, "hunter2") {
				t.Errorf("the redacted message has a string from the source: %s", redacted)
			}
		})
	}
}
