package engine

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path"
	"reflect"
	"strings"
	"testing"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

var corpusDirectory = flag.String("corpus", "builtin", "the directory of the JavaScript files whose translation is compared with goja's tree")

// formatTree writes a tree of goja's without the fields that its compiler does not depend on.
func formatTree(out *strings.Builder, v reflect.Value) {
	switch v.Kind() {
	case reflect.Interface, reflect.Pointer:
		if !v.IsNil() {
			formatTree(out, v.Elem())
		}
	case reflect.Slice:
		for i := range v.Len() {
			formatTree(out, v.Index(i))
			out.WriteString(",")
		}
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[ast.DebuggerStatement]() {
			v = reflect.ValueOf(ast.EmptyStatement{})
		}
		out.WriteString(v.Type().Name() + "(")
		for field, value := range v.Fields() {
			if field.Type.Name() != "Idx" && !containsMember(" Literal Comparison ParenthesizedLeft ", field.Name) && (field.Name != "Source" || value.Kind() != reflect.String) {
				formatTree(out, value)
				out.WriteString(" ")
			}
		}
		out.WriteString(")")
	case reflect.Int64:
		fmt.Fprint(out, float64(v.Int()))
	default:
		fmt.Fprint(out, v)
	}
}

// compareTranslations checks each function of a file that can be translated, and returns their count.
func compareTranslations(t *testing.T, name, text string) (count int) {
	fileTree, _ := syntax.ParseUnresolved(text, syntax.JavaScript)
	if fileTree == nil {
		return 0
	}
	end := 0
	for n := range fileTree.Nodes() {
		if n.Kind() != syntax.Function && n.Kind() != syntax.FunctionDecl || n.Start() < end || strings.Contains(n.Source(), "import") {
			continue
		}
		tree, _ := syntax.ParseUnresolved("("+n.Source()+")", syntax.JavaScript)
		program, err := parser.ParseFile(nil, name, "("+n.Source()+")", 0, parser.WithDisableSourceMaps)
		if tree == nil || err != nil || !canTranslate(tree, false) {
			continue
		}
		var actual, expected strings.Builder
		formatTree(&actual, reflect.ValueOf(new(translator).translateStatement(tree.Root().First())))
		formatTree(&expected, reflect.ValueOf(program.Body[0]))
		if end, count = n.End(), count+1; actual.String() != expected.String() {
			t.Errorf("%s: %.200s\n  actual: %.2000s\nexpected: %.2000s", name, n.Source(), &actual, &expected)
		}
	}
	return count
}

func TestTranslationEqualsGojaTree(t *testing.T) {
	count := compareTranslations(t, "sample.js", `async function f(a, [b = 1, , ...c] = [], { d, e = 2, f: g, [h]: i = 3, ...j }, ...k) {
		for (var l = 0, m; l < 1; l++) for (let n in a) for (const [o] of a) for (var p of a) for (a.b in c) for (;;) continue;
		do { [a, b.c = 1, ...d] = ({ e, f = 1 } = g); } while (--a, void 0);
		switch (a) { case 1: var q; default: break; case "\ud800é": }
		try { throw a?.b.c?.[d]?.(e) + (a?.b).c + (a?.b)(); } catch ({ message }) {} finally { debugger; }
		a ??= b **= c >>>= -d, a ||= typeof b in c instanceof await new D;
		return { 1e3: /a\/[/]/gi, __proto__: null, get a() {}, set a(b) {}, *c() { yield* d; yield; }, async [e]() {}, ...this, f: `+"`a\r\n${b}${c}\\u{1F600}`"+` };
	}`)
	if count != 1 {
		t.Error("the sample was not translated")
	}
	fsys := os.DirFS(*corpusDirectory)
	panicOnError(fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && containsMember(" .js .mjs ", path.Ext(name)) {
			count += compareTranslations(t, name, string(must(fs.ReadFile(fsys, name))))
		}
		return err
	}))
	t.Log(count, "functions")
}
