package solver_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/solver"
)

func TestValueIDsDoNotMixWithOtherTypes(t *testing.T) {
	const schema = `.decl field(V: valueId, Key: symbol, W: valueId) .decl item(V: valueId, Index: number, W: valueId)
		.decl number(V: valueId, N: float) .decl text(V: valueId, S: symbol) `
	for rules, expected := range map[string]string{
		`p(V) :- field(V, "port", 80).`:                  "column W of field holds a value id, but 80 is a number; write a new variable W there, and add number(W, 80)",
		`p(V) :- field(V, "name", "a").`:                 `column W of field holds a value id, but "a" is a symbol; write a new variable W there, and add text(W, "a")`,
		`p(V) :- field(V, "n", R), R < 2.`:               "R is a value id, but 2 is a number; add number(R, N) and use N",
		`p(V) :- field(V, "n", R), 2 > R.`:               "2 is a number, but R is a value id; add number(R, N) and use N",
		`p(R + 1) :- field(_, "n", R).`:                  "+ expects a number, but R is a value id; add number(R, N) and use N",
		`p(sum R : field(_, "n", R)).`:                   "sum expects a number, but R is a value id",
		`p(V) :- field(V, "n", R), contains("a", R).`:    "add text(R, S) and use S",
		`p(V) :- field(V, "n", R), item(_, R, _).`:       "column Index of item holds a number, but R is a value id",
		`ok(80). p(V) :- field(V, "port", P), !ok(P).`:   "column 1 of ok holds a number, but P is a value id",
		`q(R) :- field(_, "n", R). p(R) :- q(R), R < 2.`: "R is a value id, but 2 is a number",

		`p(V) :- field(V, "port", W), number(W, N), N < 2.`:                    "<nil>",
		`p(A, B) :- field(A, K, _), field(B, K, _), A < B.`:                    "<nil>",
		`.decl q(v: number) q(V) :- field(V, _, _). p(S) :- q(V), text(V, S).`: "<nil>",
		`q(0). q(V) :- field(V, _, _). p(V) :- q(V), V != 0.`:                  "<nil>",
	} {
		if _, err := solver.Parse(solver.Source{Text: schema + rules}); !strings.Contains(fmt.Sprint(err), expected) {
			t.Errorf("%s\n got %v\nexpected %s", rules, err, expected)
		}
	}
}
