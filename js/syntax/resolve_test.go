package syntax_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// In these sources a comment after a name numbers its variable, and 0 stands for a global.
func TestBindings(t *testing.T) {
	for _, source := range []string{
		"a¹; b⁰; let a¹; { a²; let a² } a¹",
		"a¹; if (x) { for (var a¹ of y); } function f() { a²; try {} finally { var a² } }",
		"{ f¹; function f¹() {} } f⁰",
		"let b¹; function f(a², c = a² + b¹) { var a², b³; a² + b³ }",
		"x = function f¹(g = f¹) { f²; let f² }; f⁰",
		"x = class C¹ extends C¹ { a = C¹; static { var C²; C² } }; C⁰",
		"let a¹; for (let a² = a²;;) { let a³; a³ } for (const a⁴ of a⁴) a⁴; for (a¹ in a¹);",
		"let a¹; switch (a¹) { case a²: default: let a² }",
		"try { e⁰ } catch ({ e¹, f = e¹ }) { e¹ } e⁰",
		"let a¹, b²; x = { a¹, b: b², [a¹]: 1 }.a; ({ a¹, b: [b² = a¹] } = x); (a³, { b⁴ }) => a³ + b⁴",
		"let a¹; class C { m(@d(a¹) a²) { a² } }",
		"let a¹, c⁴; enum E { a², b = a² + c³ } enum E { 'c'³, d = a² } a¹ + c⁴",
		"namespace N¹ { a²; b⁰; c⁰ } namespace N¹ { export const a² = 1; const b³ = a² + b³ } enum N¹ { c = a⁰ }",
		"namespace A.B¹ { export let a² } namespace A { B¹; a⁰; export namespace B¹ { a²; (a³) => a³ } }",
		"import { A¹ } from 'm'; const A² = 1; A²",
		"const A¹ = 1; import type { A², B³ } from 'm'; A¹; B³",
		"declare const a: T; a⁰; interface b {} b⁰; export { c⁰ }",
		"let \\u0061¹; a¹",
	} {
		marks := regexp.MustCompile("[⁰¹²³⁴]")
		tree := mustParse(t, marks.ReplaceAllString(source, "/*$0*/"), syntax.TypeScript)
		variables, checked := map[string]int{"⁰": -1}, 0
		for _, n := range listPreorder(tree.Root()) {
			rest, isMarked := strings.CutPrefix(tree.Source[n.End():], "/*")
			if n.Kind() != syntax.Ident || !isMarked {
				continue
			}
			checked++
			index := -1
			if b, bound := n.Binding(); bound {
				index = b.Index()
			}
			mark, _, _ := strings.Cut(rest, "*/")
			if _, known := variables[mark]; !known {
				variables[mark] = index
			}
			for other, otherIndex := range variables {
				if (other == mark) != (otherIndex == index) {
					t.Errorf("%s: %s%s is wrongly tied, compared with %s", source, n.Text(), mark, other)
				}
			}
		}
		if expected := len(marks.FindAllString(source, -1)); checked != expected {
			t.Errorf("%s: found %d names of %d", source, checked, expected)
		}
	}
}

func TestBindingProperties(t *testing.T) {
	type properties struct {
		kind             syntax.BindingKind
		decl, owner      syntax.Kind
		used, reassigned bool
	}
	for source, expected := range map[string]properties{
		"const [a] = b; let c: typeof a":      {syntax.ConstBinding, syntax.Declarator, syntax.Program, false, false},
		"let a; export { a }":                 {syntax.LetBinding, syntax.Declarator, syntax.Program, true, false},
		"let a; export type { a }":            {syntax.LetBinding, syntax.Declarator, syntax.Program, false, false},
		"{ let a; [(a as T)] = b }":           {syntax.LetBinding, syntax.Declarator, syntax.Block, true, true},
		"let a; a.b = 1; [b = a] = c":         {syntax.LetBinding, syntax.Declarator, syntax.Program, true, false},
		"for (let a; ; a++);":                 {syntax.LetBinding, syntax.Declarator, syntax.For, true, true},
		"var a; { var a }":                    {syntax.VarBinding, syntax.Declarator, syntax.Program, false, true},
		"() => { function a() {} }":           {syntax.FunctionBinding, syntax.FunctionDecl, syntax.Function, false, false},
		"export default class a {}":           {syntax.ClassBinding, syntax.ClassDecl, syntax.Program, false, false},
		"import * as a from 'm'; let b: a.T":  {syntax.ImportBinding, syntax.Specifier, syntax.Program, false, false},
		"enum a {} enum a {}":                 {syntax.EnumBinding, syntax.Enum, syntax.Program, false, true},
		"enum E { a, b = a }":                 {syntax.EnumMemberBinding, syntax.EnumMember, syntax.Enum, true, false},
		"namespace N.a { b }":                 {syntax.NamespaceBinding, syntax.Namespace, syntax.Namespace, false, false},
		"function f(...a) { for (a of b); }":  {syntax.ParameterBinding, syntax.Params, syntax.FunctionDecl, true, true},
		"try {} catch (a) {}":                 {syntax.CatchBinding, syntax.Catch, syntax.Catch, false, false},
		"(function a() { return () => a() })": {syntax.SelfBinding, syntax.Function, syntax.Function, true, false},
	} {
		tree := mustParse(t, source, syntax.TypeScript)
		var actual properties
		for i := range tree.BindingCount() {
			if b := tree.BindingAt(i); b.Name() == "a" {
				if b.TopLevel() != (expected.owner == syntax.Program) {
					t.Errorf("%s: TopLevel is %t", source, b.TopLevel())
				}
				actual = properties{b.Kind(), b.Decl().Kind(), b.Owner().Kind(), b.Used(), b.Reassigned()}
			}
		}
		if actual != expected {
			t.Errorf("%s: got %+v, expected %+v", source, actual, expected)
		}
	}
}

func TestElementsUseReact(t *testing.T) {
	if !mustParse(t, "import React from './react'; <a />", syntax.TSX).BindingAt(0).Used() {
		t.Error("React is unused, so its import would be taken for one of types")
	}
}

func TestDeclaredIdents(t *testing.T) {
	const source = "import a, { x as b } from 'm'; export const { c, x: [d = x, ...e] } = x, f = x; export default function g(x) {} x = 1"
	var actual []string
	for statement := range mustParse(t, source, syntax.TypeScript).Root().Children() {
		for ident := range statement.DeclaredIdents() {
			actual = append(actual, ident.Text())
		}
	}
	if expected := strings.Fields("a b c d e f g"); !slices.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}

func TestDynamicImports(t *testing.T) {
	const source = "x ? (a) : b => import('a'); (require) => require('b'); require('c'); x.require('d'); let e: import('e')"
	var actual []string
	for _, n := range mustParse(t, source, syntax.TypeScript).DynamicImports() {
		actual = append(actual, n.Source())
	}
	if expected := []string{"import('a')", "require('c')"}; !slices.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}
