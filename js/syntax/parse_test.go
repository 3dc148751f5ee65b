package syntax_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

func mustParse(t testing.TB, source string, dialect syntax.Dialect) *syntax.Tree {
	t.Helper()
	tree, err := syntax.Parse(source, dialect)
	if err != nil {
		t.Fatalf("%.200q: %v at %d", source, err, err.Start)
	}
	return tree
}

// listPreorder lists n and all that is below it.
func listPreorder(n syntax.Node) []syntax.Node {
	nodes := []syntax.Node{n}
	for child := range n.Children() {
		nodes = append(nodes, listPreorder(child)...)
	}
	return nodes
}

func findFirstOfKind(t *testing.T, source string, kind syntax.Kind) syntax.Node {
	t.Helper()
	for _, n := range listPreorder(mustParse(t, source, syntax.TypeScript).Root()) {
		if n.Kind() == kind {
			return n
		}
	}
	t.Fatalf("%q has no %v", source, kind)
	return syntax.Node{}
}

var flagNames = strings.Fields("optional inChain shorthand static prefix arrow async generator property typeOnly bare star")

// formatShape writes a tree as Kind:op:flags(children). An Ident is its name, a Name is .name, and
// Absent is _. An expression statement is its expression.
func formatShape(n syntax.Node) string {
	text := n.Kind().String()
	switch n.Kind() {
	case syntax.Absent:
		return "_"
	case syntax.Expression:
		return formatShape(n.First())
	case syntax.Ident, syntax.PrivateName, syntax.Number:
		text = n.Text()
	case syntax.Name:
		text = "." + n.Text()
	case syntax.String, syntax.Chunk:
		text = "'" + n.Text() + "'"
	default:
	}
	if n.Op() != syntax.None {
		text += ":" + n.Op().String()
	}
	for bit, name := range flagNames {
		if n.Has(1 << bit) {
			text += ":" + name
		}
	}
	if children := formatChildShapes(n); children != "" {
		text += "(" + children + ")"
	}
	return text
}

func formatChildShapes(n syntax.Node) string {
	var shapes []string
	for child := range n.Children() {
		shapes = append(shapes, formatShape(child))
	}
	return strings.Join(shapes, " ")
}

func checkShapes(t *testing.T, dialect syntax.Dialect, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		tree := mustParse(t, c[0], dialect)
		checkTree(t, tree)
		if actual := formatChildShapes(tree.Root()); actual != c[1] {
			t.Errorf("%s\n got %s\nexpected %s", c[0], actual, c[1])
		}
	}
}

func TestExpressionShapes(t *testing.T) {
	checkShapes(t, syntax.TypeScript, [][2]string{
		{"a - b - c * d", "Binary:-(Binary:-(a b) Binary:*(c d))"},
		{"a ** b ** c", "Binary:**(a Binary:**(b c))"},
		{"a || b && c | d ^ e & f == g < h << i", "Binary:||(a Binary:&&(b Binary:|(c Binary:^(d Binary:&(e Binary:==(f Binary:<(g Binary:<<(h i))))))))"},
		{"a >>> b >= c !== d", "Binary:!==(Binary:>=(Binary:>>>(a b) c) d)"},
		{"a = b >>= c ??= d", "Assign(a Assign:>>(b Assign:??(c d)))"},
		{"a ? b : c ? d : e, f", "Sequence(Conditional(a b Conditional(c d e)) f)"},
		{"-a++, !--b, typeof await c", "Sequence(Unary:-(Update:++(a)) Unary:!(Update:--:prefix(b)) Unary:typeof(Unary:await(c)))"},
		{"a + b as T", "Wrapped:as(Binary:+(a b))"},
		{"a as number < b as any << c", "Binary:<<(Wrapped:as(Binary:<(Wrapped:as(a) b)) c)"},
		{"a == b satisfies T", "Binary:==(a Wrapped:satisfies(b))"},
		{"<T>(a).b!", "Wrapped:<>(Wrapped:!(Member(Wrapped:()(a) .b)))"},
		{"(a, b)", "Wrapped:()(Sequence(a b))"},
		{"a?.b.c?.(d)![e]", "Index:inChain(Wrapped:!(Call:optional:inChain(Member:inChain(Member:optional(a .b) .c) d)) e)"},
		{"(a?.b).c", "Member(Wrapped:()(Member:optional(a .b)) .c)"},
		{"new a.b<T>(...c).d, new new e()()", "Sequence(Member(New(Member(a .b) Spread(c)) .d) New(New(e)))"},
		{"f<T>(a), f<T>, f < T > a", "Sequence(Call(f a) Wrapped:<>(f) Binary:>(Binary:<(f T) a))"},
		{"t<T>`a${b}${c}`", "Tagged(t Template('a' b '' c ''))"},
		{"[, a, , ...b,]", "Array(_ a _ Spread(b))"},
		{"({a, b: c, [d]: 1, get e() {}, async *'f'() {}})", "Wrapped:()(Object(Property:shorthand(.a a) Property(.b c) Property(Computed(d) 1) " +
			"Method:get(.e Function(_ Params Block)) Method('f' Function:async:generator(_ Params Block))))"},
		{"[a = 1, {b = 2, c: d.e, ...f}] = g", "Assign(ArrayPattern(Default(a 1) ObjectPattern(Property:shorthand(.b Default(b 2)) Property(.c Member(d .e)) Rest(f))) g)"},
		{"import(a), import.meta, /a/, 1n, null", "Sequence(ImportCall(a _) ImportMeta RegExp BigInt Null)"},
		{"async <T>(a?: T, [b]: U = c, ...d): V => a", "Function:arrow:async(_ Params(a Default(ArrayPattern(b) c) Rest(d)) a)"},
		{"async(a)", "Call(async a)"},
		{"a ? (b) : c => d", "Conditional(a Wrapped:()(b) Function:arrow(_ Params(c) d))"},
		{"a ? (b) : c => d : e", "Conditional(a Function:arrow(_ Params(b) d) e)"},
		{"a\n++b\nc\n(d)\n/e/f", "a Update:++:prefix(b) Binary:/(Binary:/(Call(c d) e) f)"},
	})
}

func TestStatementShapes(t *testing.T) {
	checkShapes(t, syntax.TypeScript, [][2]string{
		{"let a: T, {b} = c; await using d = e", "Variables:let(Declarator(a _) Declarator(ObjectPattern(Property:shorthand(.b b)) c)) Variables:using:async(Declarator:using(d e))"},
		{"if (a) b; else if (c) type T = 1", "If(a b If(c Empty _))"},
		{"for (;;) break; for await (const a of b) continue", "For(_ _ _ Break(_)) ForEach:of:async(Variables:const(Declarator(a _)) b Continue(_))"},
		{"l: for ([a] in b) do break l; while (c)", "Labeled(.l ForEach:in(ArrayPattern(a) b DoWhile(Break(.l) c)))"},
		{"switch (a) { case 1: b; default: }", "Switch(a Case(1 b) Case(_))"},
		{"try {} catch {} try { throw a } finally {}", "Try(Block Catch(_ Block) _) Try(Block(Throw(a)) _ Block)"},
		{"function f(a); function* f(this: T, a) { yield* a; return\na }", "FunctionDecl:generator(f Params(a) Block(Yield:generator(a) Return(_) a))"},
		{"@d class A extends B<T> { constructor(@e private a = 1) {} @f static #b; m(); declare c; static {} }", "ClassDecl(A B Decorator(d) " +
			"Method:constructor(.constructor Function(_ Params(Decorator(e) Default(a:property 1)) Block)) Field:static(#b _ Decorator(f)) StaticBlock)"},
		{"class A { @d declare a }", "ClassDecl(A _ Decorator(d))"},
		{"const enum E { a, 'b c' = a }", "Enum:const(E EnumMember(a _) EnumMember(b c a))"},
		{"namespace a.b { c } namespace d.e { type T = 1 }", "Namespace(a Export(Namespace(b c)))"},
		{"interface A {} type B = 1; declare const c: 1; export declare function d(): void", ""},
	})
}

func TestModuleShapes(t *testing.T) {
	checkShapes(t, syntax.TypeScript, [][2]string{
		{"import 'm'; import {} from 'm'", "Import:bare('m') Import('m')"},
		{"import a, * as b from 'm' with { type: 'json' }", "Import('m' Specifier(.default a) Specifier:star(.* b))"},
		{"import { a, type b, 'c d' as e } from 'm'", "Import('m' Specifier(.a a) Specifier:typeOnly(.b b) Specifier('c d' e))"},
		{"import { type as, type as a, type as as b } from 'm'", "Import('m' Specifier:typeOnly(.as as) Specifier(.type a) Specifier:typeOnly(.as b))"},
		{"import type a from 'm'; export { a }", "Import:typeOnly('m' Specifier(.default a)) ExportNames(Specifier:typeOnly(a .a))"},
		{"import a = require('m'); export import b = a.c", "ImportEquals(a 'm') Export(ImportEquals(b Member(a .c)))"},
		{"export * from 'm'; export * as a from 'm'; export type { b as c } from 'm'", "ExportAll('m') ExportFrom('m' Specifier:star(.* .a)) ExportFrom:typeOnly('m' Specifier(.b .c))"},
		{"export { T, a as 'b' }; export default T; interface T {}", "ExportNames(Specifier:typeOnly(T .T) Specifier(a 'b')) Empty Empty"},
		{"type T = 1; const T = 1; export { T }; export default T", "Variables:const(Declarator(T 1)) ExportNames(Specifier(T .T)) ExportDefault(T)"},
		{"export default class {}", "ExportDefault(ClassDecl(_ _))"},
		{"export = a", "ExportAssign(a)"},
	})
}

func TestDialects(t *testing.T) {
	checkShapes(t, syntax.JavaScript, [][2]string{{"f<T>(a)", "Binary:>(Binary:<(f T) Wrapped:()(a))"}})
	for _, dialect := range []syntax.Dialect{syntax.TSX, syntax.JavaScriptJSX} {
		checkShapes(t, dialect, [][2]string{{"<a.B c={d} e='f' {...g}>h {i} <j /><K /></a.B>", "JSX(Member(a .B) d g i JSX JSX(K))"}})
	}
}

func TestSpans(t *testing.T) {
	for _, c := range []struct {
		source string
		kind   syntax.Kind
	}{
		{"const «a: T = 1» /* c */ ;", syntax.Declarator},
		{"export «const a = 1;» b", syntax.Variables},
		{"x = «(a as T)» // c", syntax.Wrapped},
		{"x = («a, b» )", syntax.Sequence},
		{"x = «async <T>(a) => a»;", syntax.Function},
		{"x = async <T>«(a: T)»: T => a", syntax.Params},
		{"x = «`a${b}`».c", syntax.Template},
		{"x = `«a»${b}`", syntax.Chunk},
		{"x = { «get a() {}», }", syntax.Method},
		{"«@d export class A {}»\n", syntax.Export},
		{"\uFEFF#!/bin/sh\r\n«a»\r\n", syntax.Expression},
		{"// c\r«a»", syntax.Expression},
		{"// c\u2028«a»\u2029b", syntax.Expression},
		{"\u00A0«a» /*\n*/ b", syntax.Expression},
	} {
		source := removeMarkers(c.source)
		n := findFirstOfKind(t, source, c.kind)
		if actual := markErrorRange(source, &syntax.Error{Start: n.Start(), End: n.End()}); actual != c.source {
			t.Errorf("%v: got %q, expected %q", c.kind, actual, c.source)
		}
	}
}

func TestText(t *testing.T) {
	for _, c := range []struct {
		source   string
		kind     syntax.Kind
		expected string
	}{
		{`'\b\f\n\r\t\v\0\'\q\é'`, syntax.String, "\b\f\n\r\t\v\x00'qé"},
		{`"\x41\xe9\u0042\u{1F600}\u{000043}"`, syntax.String, "AéB😀C"},
		{`"\uD83D\u{DE00}"`, syntax.String, "😀"},
		{`"\uD83Da"`, syntax.String, "\xED\xA0\xBDa"},
		{"'a\\\r\nb\\\u2028c\u2028'", syntax.String, "abc\u2028"},
		{"`a\r\nb\rc\\r\\`\\${`", syntax.Chunk, "a\nb\nc\r`${"},
		{"t`\\n`", syntax.Chunk, "\n"},
		{`\u0061\u{62}`, syntax.Ident, "ab"},
		{`let \u0061`, syntax.Ident, "a"},
		{`a.\u0069f`, syntax.Name, "if"},
		{`class A { #\u0061 }`, syntax.PrivateName, "#a"},
	} {
		if n := findFirstOfKind(t, c.source, c.kind); n.Text() != c.expected || n.Has(syntax.BadEscape) {
			t.Errorf("%q: got %q, expected %q", c.source, n.Text(), c.expected)
		}
	}
	if !findFirstOfKind(t, "t`\\u`", syntax.Chunk).Has(syntax.BadEscape) {
		t.Error("a bad escape in a tagged template is not flagged")
	}
}

func TestNumber(t *testing.T) {
	for source, expected := range map[string]float64{
		"1_000": 1000, ".5": 0.5, "5.": 5, "1E-2": 0.01, "0XfF": 255, "0o17": 15, "0b1_01": 5, "1e400": math.Inf(1),
		"9007199254740993": 1 << 53, "0x10000000000000801": 1<<64 + 4096,
	} {
		if actual := findFirstOfKind(t, source, syntax.Number).Number(); actual != expected {
			t.Errorf("%s: got %v, expected %v", source, actual, expected)
		}
	}
}

func TestKey(t *testing.T) {
	var actual []string
	for property := range findFirstOfKind(t, `x = { a: 0, "\x62": 0, 1.0: 0, 1e21: 0, 0x10: 0, [c]: 0, 1n: 0 }`, syntax.Object).Children() {
		if key, ok := property.First().Key(); ok {
			actual = append(actual, key)
		}
	}
	if expected := []string{"a", "b", "1", "1e+21", "16"}; !slices.Equal(actual, expected) {
		t.Errorf("got %q, expected %q", actual, expected)
	}
}

func TestCauses(t *testing.T) {
	for _, c := range []struct {
		source  string
		cause   syntax.Cause
		message string
	}{
		{"let a; let «a»", syntax.CannotLoad, "already declared"},
		{"const a = 1; «a» = 2; let a", syntax.CannotLoad, "constant"},
		{"export let a; export { «a» }", syntax.CannotLoad, "twice"},
		{"import «defer» * as a from 'a'", syntax.CannotLoad, "defer"},
		{"let a; let a; «return»", syntax.Invalid, "return"},
		{"// caf«»\xE9\n", syntax.Invalid, "not UTF-8 (byte 0xE9)"},
		{"«»\xFF\xFEa\x00", syntax.Invalid, "UTF-16"},
		{"ab«\x00»", syntax.Invalid, "U+0000"},
	} {
		source := removeMarkers(c.source)
		tree, err := syntax.Parse(source, syntax.TypeScript)
		if err == nil {
			t.Errorf("accepted %q", source)
		} else if err.Cause != c.cause || markErrorRange(source, err) != c.source || !strings.Contains(err.Message, c.message) || (tree != nil) != (c.cause == syntax.CannotLoad) {
			t.Errorf("%q: got %+v", c.source, *err)
		}
	}
}
