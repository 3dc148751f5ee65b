package extract_test

import (
	"fmt"
	"testing"

	"github.com/tsad-dl/tsad-dl/extract"
)

func TestEval(t *testing.T) {
	const prelude = `import { far } from "./far"; import { pkg } from "pkg"; const o = { k: 1 }, q = new Queue({}); const near = () => 1;` + "\nexport const x =\n"
	for _, test := range []struct{ covers, expression, options, expected string }{
		{"L2.1 S-Unwrap", `(1 as number)!`, "", "accept 1"},
		{"S-Unwrap", `<number>1`, "", "reject F-Eval-Reject:1"},
		{"L2.2 S-Literal S-Undefined", `["a", 1, true, null, undefined]`, "", `accept ["a",1,true,null,undefined]`},
		{"S-Reject", `[/a/, 1n]`, "", "reject F-Eval-Reject:2"},
		{"L2.3 S-Ident", `nope`, "", "accept F-Reference:1"},
		{"L2.4 S-Tagged", "tag`${() => 1}`", "", "accept F-Eval-Tagged:1"},
		{"L2.5 S-Template", "`a${1 % 2}`", "", "reject F-Eval-Binary:5"},
		{"L2.6 S-Object S-Prop S-Shorthand S-SpreadProp", `{ o, "a": 1, ...o }`, "", "accept {o:{k:1},a:1,k:1}"},
		{"L2.6", `{ ["a"]: 1 }`, "", "reject F-Eval-Object:3"},
		{"S-Array", `[...[1], 2]`, "", "accept [1,2]"},
		{"L2.7 S-Index S-Member", `[o["k"], o.k]`, "", "accept [1,1]"},
		{"L2.7", `[1][-1]`, "", "reject F-Eval-Index:5"},
		{"L2.8 S-Unary S-Binary", `-1 + ~1`, "", "reject F-Eval-Unary:6"},
		{"L2.9 S-Conditional F-Direction", `true ? 1 : nope()`, "", "reject 1"},
		{"L2.10 S-New", `new Any(1, {})`, "", `accept {__resource:"Any",props:{},args:[1,{}]}`},
		{"F-Div-SameFileNew", `[q]`, "", "accept F-Eval-Ident:2"},
		{"L3.9", `q.url`, "", `accept {__attrRef:{entity:"q",attribute:"url"}}`},
		{"L2.11 S-CallHelper", `shout("a")`, "kit", `accept {__helper:"shout",args:["a"]}`},
		{"L2.12 S-CallIntrinsic", `link(Some.name)`, "kit", `accept {__intrinsic:"link",args:[{__symbol:"Some.name"}]}`},
		{"L2.12 F-Exc-Registry", `link(1)`, "", "reject F-Eval-Reject:1"},
		{"L2.13 S-CallEager", `size([])`, "kit", "accept F-Eval-CallEager:1"},
		{"L2.14 S-CallMethod", `"a".repeat(2)`, "", `accept "aa"`},
		{"L2.15 S-CompositeStep", `Any(1).step`, "", `accept {__compositeStep:"Any",args:[1]}`},
		{"L2.16 S-Call", `pkg()`, "", "reject F-Eval-Reject:1"},
		{"L2.17 S-CallLocal", `near()`, "", "accept 1"},
		{"L2.17", `far()`, "", "accept F-Eval-Reject:1"},
		{"F-Eval-Function", `() => 1`, "", "reject F-Eval-Function:1"},
	} {
		fsys, options := setUp(t, map[string]string{"a.ts": prelude + test.expression}, test.options)
		evaluations, err := extract.Eval(t.Context(), fsys, "project/a.ts", options)
		if err != nil || len(evaluations) != 1 {
			t.Fatalf("%s: %v, %v", test.expression, evaluations, err)
		}
		x, actual := evaluations[0], "reject "
		if x.Accepted {
			actual = "accept "
		}
		if x.Reason != nil {
			actual += fmt.Sprint(x.Reason.Rule, ":", x.Reason.At.Column)
		} else {
			actual += formatValue(x.Value)
		}
		assertEqual(t, test.covers+": "+test.expression, actual, test.expected)
	}
}
