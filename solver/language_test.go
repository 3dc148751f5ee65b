package solver_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver"
)

func solveWith(t testing.TB, db *facts.Database, options solver.Options, text string) (*solver.Model, error) {
	program, err := solver.Parse(solver.Source{Name: "test.dl", Text: text})
	if err != nil {
		return nil, err
	}
	return solver.Solve(t.Context(), program, db, options)
}

func mustSolve(t testing.TB, text string) *solver.Model {
	t.Helper()
	m, err := solveWith(t, facts.New(), solver.Options{}, text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return m
}

// formatRows writes rows as "1,a 2,b".
func formatRows(db *facts.Database, rows [][]facts.Value) string {
	formatted := make([]string, len(rows))
	for i, row := range rows {
		texts := make([]string, len(row))
		for j, v := range row {
			texts[j] = db.Text(v)
		}
		if formatted[i] = strings.Join(texts, ","); len(row) == 0 {
			formatted[i] = "()"
		}
	}
	return strings.Join(formatted, " ")
}

func formatRelation(t testing.TB, m *solver.Model, name string) string {
	t.Helper()
	r, err := m.Relation(t.Context(), name)
	if err != nil {
		t.Fatal(err)
	}
	return formatRows(m.Database(), m.Database().Sorted(r))
}

const (
	numbers = "n(1). n(2). n(3). "
	edges   = `e("a","b"). e("a","c"). e("b","c"). v("a"). v("b"). v("c"). `
	costs   = `cost("a",1). cost("b",5). cost("c",5). `
)

func TestLanguage(t *testing.T) {
	for _, test := range []struct{ name, program, expected string }{
		{"recursion", edges + `e("c","d"). r(X,Y) :- e(X,Y). r(X,Z) :- r(X,Y), r(Y,Z).`, "a,b a,c a,d b,c b,d c,d"},
		{"two facts of one round join", `s(1). a(X) :- s(X). b(X) :- s(X). a(X) :- r(X). b(X) :- r(X). r(X) :- a(X), b(X).`, "1"},
		{"mutual recursion", `r(0). odd(X+1) :- r(X), X < 5. r(X+1) :- odd(X).`, "0 2 4 6"},
		{"negation", edges + `r(X) :- v(X), !e(_,X).`, "a"},
		{"negation of anything", `.decl none(x: number) r() :- !none(_).`, "()"},
		{"negated group", numbers + `r(X) :- n(X), !(X > 1, X < 3).`, "1 3"},
		{"double negation binds", numbers + `r(X) :- !(!n(X); X = 2).`, "1 3"},
		{"true and false", `r(1) :- true. r(2) :- false. r(3) :- !false. r(4) :- false; true.`, "1 3 4"},
		{"repeated variable", `p(1,1). p(2,3). r(X) :- p(X,X).`, "1"},
		{"several heads", numbers + `r(X), r(-X) :- n(X), X > 2.`, "-3 3"},
		{"disjunction", edges + `r(X,Y) :- v(X), X != "a", (e(X,Y); e(Y,X)).`, "b,a b,c c,a c,b"},
		{"many disjunctions", numbers + `r(X) :- n(X)` + strings.Repeat(`, (X < 3; n(X+1))`, 60) + `.`, "1 2"},
		{"many disjunctions that bind", numbers + `r(X) :- X > 1` + strings.Repeat(`, (n(X); X = 7)`, 60) + `.`, "2 3 7"},
		{"recursion in a whole disjunction", numbers + `r(X) :- n(X)` + strings.Repeat(`, (X = 1; r(X-1))`, 20) + `.`, "1 2 3"},
		{"lower-case variables", `p(1). r(x, ?y) :- p(x), ?y = x.`, "1,1"},
		{"keywords as relations", `count(1). max(2). r(X,Y) :- count(X), max(Y).`, "1,2"},

		{"precedence", `r(1+2*3, (1+2)*3, -2^2, 2^3^2, 7-2-1, 0x10, 0b11).`, "7,9,-4,512,4,16,3"},
		{"integer division truncates", `r(7/2, -7/2, 7%3, -7%3, 2^-1).`, "3,-3,1,-1,0"},
		{"decimal division", `r(7.0/2, 1/4.0, 1.0/3, 7.5%2).`, "3.5,0.25,0.3333333333333333333333333333333333,1.5"},
		{"float columns divide exactly", `.decl p(x: float) p(7). q(X) :- p(X). r(X/2) :- q(X).`, "3.5"},
		{"a float head divides exactly", `.decl r(x: float) r(1/2).`, "0.5"},
		{"a column with a decimal divides exactly", `p(7). p(0.5). r(X/2) :- p(X).`, "0.25 3.5"},
		{"a reader does not change how a column divides", `p(7). q(X) :- p(X), X > 0.5. r(X/2) :- p(X).`, "3"},
		{"exact decimals", `r(0.1+0.2) :- 0.1 + 0.2 <= 0.3, 1.10 = 1.1, 2.0 = 2.`, "0.3"},
		{"past 31 bits", `r(1073741823+1, -1073741824-1, 2147483647+1).`, "1073741824,-1073741825,2147483648"},
		{"past 64 bits", `r(9223372036854775807+1, 2^70/2^68, -9223372036854775808/-1).`, "9223372036854775808,4,9223372036854775808"},
		{"computed key", numbers + `r(X) :- n(X), n(X+1), !n(X-1).`, "1"},
		{"equations in any order", `r(Z) :- Z = Y*2, X+1 = Y, X = 1.`, "4"},
		{"a guard anywhere prevents an error", `p(0). p(2). ok(2). r(Y) :- Y = 4/X, p(X), ok(X). r(6/X) :- p(X), X != 0.`, "2 3"},
		{"numbers sort before symbols", `r("1"). r(10). r(9). r(0.5). r(-3000000000).`, "-3000000000 0.5 9 10 1"},

		{"cat", `r(cat("a", "b", to_string(1+1)), strlen("é"), to_number("-12"), to_float("0.50"), to_number(-2.7)).`, "ab2,2,-12,0.5,-2"},
		{"substr", `r(substr("hello",1,3), substr("hello",3,99), substr("hello",9,1), substr("hello",-1,2), substr("hello",2,-1)).`, "ell,lo,,,llo"},
		{"contains", `s("abc"). s("x"). r(S) :- s(S), contains("b", S). r(cat("!",S)) :- s(S), !contains("b", S).`, "!x abc"},
		{"match is whole", `s("ab"). s("abc"). s("b"). r(S) :- s(S), match("a|ab", S).`, "ab"},
		{"match is by byte", `r(1) :- match("..", "é"). r(2) :- match(".", "é"). r(3) :- match("é.*", "été").`, "1 3"},
		{"a dot matches no line end", `r(1) :- match("a.", "a\r"). r(2) :- match("[.{][^a]\\.b{2}", "{\r.bb").`, "2"},
		{"symbols compare by text", `s("b"). s("a"). s("c"). r(S, min(S,"b"), max(1,3,2)) :- s(S), S < "c".`, "a,a,3 b,b,3"},
		{"escapes", `r(strlen("\t\\\"")).`, "3"},

		{"count by group", edges + `r(X,N) :- v(X), N = count : { e(X,_) }.`, "a,2 b,1 c,0"},
		{"count of a join merges _", edges + `r(count : { v(X), e(X,_) }, count : { v(X), e(X,Y) }, count : { v(_), e(_,_) }).`, "2,3,1"},
		{"sum of a lone atom sees each _", costs + `r(S) :- S = sum C : cost(_,C).`, "11"},
		{"sum of a join merges _", costs + `n(5). r(S,T) :- S = sum C : { cost(_,C), n(C) }, T = sum C : { cost(K,C), n(C) }.`, "5,10"},
		{"a repeated atom is one atom", costs + `r(sum C : { cost(_,C), cost(_,C) }).`, "11"},
		{"empty aggregates", `.decl p(x: number) r(count : p(_), sum X : p(X)). r(M,1) :- M = min X : p(X). r(M,2) :- M = mean X : p(X).`, "0,0"},
		{"min, max and mean", costs + `r(min C : cost(_,C), max C*2 : cost(_,C), mean C : { cost(K,C), K < "c" }).`, "1,10,3"},
		{"witnesses", costs + `r(K,M) :- M = max C : { cost(K,C) }.`, "b,5 c,5"},
		{"a witness of the largest count", edges + `r(X,M) :- M = max N : { v(X), N = count : e(X,_) }.`, "a,2"},
		{"a target is the aggregate's own", numbers + `r(X,S) :- n(X), S = sum X : n(X).`, "1,6 2,6 3,6"},
		{"a target may use the result's name", numbers + `r(X) :- X = sum 2*X : n(X).`, "12"},
		{"a target may use the group", numbers + `r(S) :- n(K), S = sum X*K : n(X).`, "6 12 18"},
		{"nested aggregates", edges + `r(M) :- M = max N : { v(X), N = count : e(X,_) }.`, "2"},
		{"an aggregate as a filter", edges + `r(X) :- v(X), count : e(X,_) > 1.`, "a"},
		{"an aggregate equal to what is bound", costs + `r(K) :- cost(K,C), C = max D : cost(_,D).`, "b c"},
		{"a disjunction in an aggregate", numbers + `r(count : { n(X), (X < 3; X < 2) }).`, "2"},
		{"an aggregate in a recursion", edges + `r("a"). r(Y) :- r(X), Y = min Z : e(X,Z).`, "a b c"},

		{"types", `.type Id <: symbol .type Name = Id .decl r(x: Name) btree r(as("a", Name)).`, "a"},
		{"hints", `.pragma "magic-transform" "*" n(1). r(X) :- n(X), n(_). .plan 0:(2,1), 1:(1,2) r(2).`, "1 2"},
		{"BOM, CRLF and comments", "\uFEFF/* a */ r(1). // b\r\nr(2). // c\rr(3).", "1 2 3"},
	} {
		t.Run(test.name, func(t *testing.T) {
			if got := formatRelation(t, mustSolve(t, test.program), "r"); got != test.expected {
				t.Errorf("got %s, expected %s", got, test.expected)
			}
		})
	}
}

// In each program, ‸ marks where the error is.
func TestErrors(t *testing.T) {
	binders := "r(1) :- n(X0)"
	for i := range 40 {
		binders += fmt.Sprintf(", (e(X%d,X%d); e(X%[2]d,X%[1]d))", i, i+1)
	}
	for _, test := range []struct{ program, expected string }{
		{`r(1)‸`, `expected ":-" or "."`},
		{"r(X) :- n(X)\n‸q(1).", `expected "," or "."`},
		{`r("😀", ‸'a').`, "straight double quotes"},
		{`r(‸"a).`, "no closing quote"},
		{`r("a‸\d").`, "unknown escape"},
		{`‸/* r(1).`, "no closing */"},
		{`r(‸1e5).`, "not supported as a number"},
		{`r(X) :- n(X), ‸not m(X).`, "negation is written with !"},
		{`r(‸[1]).`, "records"},
		{`‸.comp C {}`, ".comp is not supported"},
		{`.decl r(a: number, b: number) ‸eqrel`, "eqrel is not supported"},
		{`.input r(‸delimiter=",")`, "not supported"},
		{`r(1 ‸band 2).`, "band is not supported"},
		{`r(‸strlenn("a")).`, "did you mean strlen?"},
		{`r(‸substr("a")).`, "takes 3 arguments, not 1"},
		{"r(" + strings.Repeat("(", 100) + "‸" + strings.Repeat("(", 100_000), "nest at most"},
		{"‸r(1" + strings.Repeat("+1", 100_000) + ").", "at most 20000 tokens"},
		{"n(1). e(1,1). ‸" + binders + ".", "more than 4096 alternatives"},

		{`edge(1,2). r(X) :- ‸egde(X,_).`, "unknown relation egde: no clause, declaration or input gives it; did you mean edge?"},
		{`path(1). .output ‸paht`, "did you mean path?"},
		{`.decl ‸e(a: number) .input e r(X) :- e(X).`, "e is an input"},
		{`.decl e(from: number, to: number) r(X) :- ‸e(X).`, "e(from, to) has 2 columns, not 1"},
		{`e(1,2). ‸e(1).`, "e has 2 columns at test.dl:1:1, but 1 here"},
		{`.decl e(a: number) .decl ‸e(a: number)`, "already declared"},
		{`.decl e(a: ‸symbl)`, "did you mean symbol?"},
		{`.type ‸T = T .decl e(a: T)`, "in terms of itself"},
		{`.decl e(a: number) r(1) :- e(‸"1").`, `column a of e holds a number, but "1" is a symbol`},
		{`.decl e(a: symbol) r(‸X+1) :- e(X).`, "+ expects a number, but X is a symbol"},
		{`.decl e(a: symbol) r(X) :- e(X), X = ‸1.`, "X is a symbol, but 1 is a number"},

		{`n(1). r(‸Fiel) :- n(File).`, "did you mean File?"},
		{`r(‸alice).`, `as in "alice"`},
		{`n(1). r(X) :- n(X), !n(‸Y).`, "write _ for any value"},
		{`n(1). r(Z) :- Z = ‸Y+1.`, "variable Y is not bound"},
		{`n(1). r(‸X) :- n(X); n(Y).`, "in every alternative"},
		{`n(1). r(‸_) :- n(1).`, "_ has no value"},
		{`e(1,2). r(‸X,N) :- N = count : e(X,_).`, "both inside and outside the count"},
		{`n(1). r(X,M) :- M = ‸min X : n(X).`, "X can be a witness"},
		{`e(1,2). r(X,M) :- M = ‸max Y+1 : e(X,Y).`, "X can be a witness"},
		{`e(1,2). r(S) :- e(X,_), S = sum Y*‸X : e(X,Y).`, "its target is ambiguous"},
		{`n(1). r(S) :- S = sum ‸Y : n(X).`, "variable Y is not bound"},
		{`n(1). r(N) :- N = count : { ‸n(X); X = 1 }.`, "inside an aggregate, a disjunction"},
		{`n(1). p(X) :- n(X), !‸q(X). q(X) :- s(X). s(X) :- p(X).`, "p negates q, which depends on s, which depends on p"},
		{`p(N) :- N = count : ‸p(_).`, "p aggregates over itself"},

		{`n(0). r(1‸/X) :- n(X).`, "division by zero"},
		{`n("a"). r(‸X+1) :- n(X).`, `+ expects a number, but X is "a"`},
		{`n("a"). r(X) :- n(X), ‸X < 1.`, "cannot compare a symbol with a number"},
		{`n("a"). r(‸sum X : n(X)).`, "sum expects numbers"},
		{`r(‸to_number("1.5")).`, "to_float"},
		{`r() :- match(‸"a)(b", "ab").`, "cannot use this pattern"},
		{`r() :- match(‸"a{x}", "a").`, "Soufflé reads"},
		{`r() :- match(‸"(?i)a", "a").`, "Soufflé reads"},
		{`.decl r(n: number) r(9223372036854775807‸+1).`, "64 bits"},
		{`r(2). r(X‸*X) :- r(X).`, "at most 1000 digits"},
	} {
		before, after, _ := strings.Cut(test.program, "‸")
		line := before[strings.LastIndex(before, "\n")+1:]
		expected := solver.Position{Source: "test.dl", Line: strings.Count(before, "\n") + 1, Column: len(utf16.Encode([]rune(line))) + 1}
		_, err := solveWith(t, facts.New(), solver.Options{}, before+after)
		if located, ok := errors.AsType[*solver.Error](err); !ok || located.Pos != expected || !strings.Contains(located.Message, test.expected) {
			t.Errorf("%.80s\n got %v\nexpected %v: %s", test.program, err, expected, test.expected)
		}
	}
}
