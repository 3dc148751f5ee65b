package source

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// commonJSExports are what an ES module can import by name from CommonJS. Node finds them without
// running the code, by the patterns of cjs-module-lexer, which know nothing of scopes.
type commonJSExports struct {
	names, reexports []string
	// resetOffset is that of the last assignment to module.exports, which discards earlier re-exports.
	resetOffset int
	// requiredAs gives the specifier for each top-level `var name = require("…")`.
	requiredAs map[string]string
	// isCompiled says that Node sees the code as esbuild prints it.
	isCompiled bool
}

func detectCommonJSExports(tree *syntax.Tree, isCompiled bool) *commonJSExports {
	d := &commonJSExports{resetOffset: -1, requiredAs: map[string]string{}, isCompiled: isCompiled}
	for node := range tree.Nodes() {
		switch node.Kind() {
		case syntax.Assign, syntax.Binary:
			d.visitAssignment(node)
		case syntax.ExportAssign:
			d.visitModuleExports(node.First())
		case syntax.Call:
			d.visitDefineProperty(node)
		}
	}
	for statement := range tree.Root().Children() {
		if !isCompiled && statement.Start() > d.resetOffset { // tsx wraps compiled code in a function
			d.visitTopLevel(statement)
		}
	}
	return d
}

// isDottedName reports whether n is written as the names joined by dots.
func isDottedName(n syntax.Node, names ...string) bool {
	last := len(names) - 1
	if last == 0 {
		return n.Kind() == syntax.Ident && n.Text() == names[0]
	}
	return n.Kind() == syntax.Member && n.First().Next().Text() == names[last] && isDottedName(n.First(), names[:last]...)
}

func (d *commonJSExports) unwrap(n syntax.Node) syntax.Node {
	if d.isCompiled {
		return n.Unwrap()
	}
	return n
}

func (d *commonJSExports) isExportsObject(n syntax.Node) bool {
	n = d.unwrap(n)
	return isDottedName(n, "exports") || isDottedName(n, "module", "exports")
}

func (d *commonJSExports) visitAssignment(n syntax.Node) {
	isAssignment := n.Kind() == syntax.Assign && n.Op() == syntax.None
	if !isAssignment && n.Op() != syntax.Equal && n.Op() != syntax.StrictEqual { // the lexer looks only for a `=`
		return
	}
	switch target, value := n.TwoChildren(); {
	case target.Has(syntax.Optional):
	case isDottedName(target, "module", "exports"):
		if d.reexports, d.resetOffset = nil, n.Start(); isAssignment {
			d.visitModuleExports(value)
		}
	case target.Kind() == syntax.Member && d.isExportsObject(target.First()),
		target.Kind() == syntax.Index && d.isExportsObject(target.First()) && target.First().Next().Kind() == syntax.String:
		d.names = append(d.names, target.First().Next().Text())
	}
}

func (d *commonJSExports) visitModuleExports(value syntax.Node) {
	value = d.unwrap(value)
	if specifier, ok := findLeadingRequire(value); ok {
		d.reexports = append(d.reexports, specifier)
	}
	for start := value.Start(); value.Kind() != syntax.Object || value.Start() != start; value = value.First() {
		if value.Kind() == syntax.Absent || value.Start() != start {
			return
		}
	}
	for member := range value.Children() {
		key, value := member.TwoChildren()
		if member.Kind() == syntax.Spread {
			if specifier, ok := findLeadingRequire(key); ok {
				d.reexports = append(d.reexports, specifier)
				if key.Kind() == syntax.Call && key.First().Kind() == syntax.Ident {
					continue
				}
			}
			if key.Kind() != syntax.Ident {
				return
			}
			continue
		}
		if member.Kind() == syntax.Method {
			if word := findLeadingWord(member.Source()); word != "" && member.Op() != syntax.Get {
				d.names = append(d.names, word)
			}
			return
		}
		value = d.unwrap(value)
		word := findLeadingWord(value.Source())
		if d.isCompiled && (value.Kind() == syntax.Function || value.Kind() == syntax.Class) {
			word = "__name" // esbuild's wrapper
		}
		if word == "" || key.Kind() != syntax.Name && key.Kind() != syntax.String {
			return
		}
		d.names = append(d.names, key.Text())
		if specifier, ok := findLeadingRequire(value); ok {
			d.reexports = append(d.reexports, specifier)
		}
		isFollowedByComma := d.isCompiled || member.Has(syntax.Shorthand) || strings.HasPrefix(value.Tree().Source[value.End():], ",")
		if word != value.Source() || !isFollowedByComma || d.isCompiled && word == "undefined" {
			return
		}
	}
}

func findLeadingWord(text string) string {
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return r == '$' || r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) })
	if first, _ := utf8.DecodeRuneInString(text); unicode.IsDigit(first) {
		return ""
	}
	return text[:len(text)-len(rest)]
}

// findLeadingRequire returns the specifier of a `require("…")` with which the text of n starts.
func findLeadingRequire(n syntax.Node) (string, bool) {
	for start := n.Start(); n.Kind() != syntax.Absent && n.Start() == start; n = n.First() {
		if n.Kind() == syntax.Call && isDottedName(n.First(), "require") && n.First().Next().Kind() == syntax.String {
			return n.First().Next().Text(), true
		}
	}
	return "", false
}

func (d *commonJSExports) visitDefineProperty(call syntax.Node) {
	arguments := slices.Collect(call.First().Next().SelfAndSiblings())
	if !isDottedName(call.First(), "Object", "defineProperty") || len(arguments) < 3 || !d.isExportsObject(arguments[0]) || arguments[1].Kind() != syntax.String {
		return
	}
	if d.isSafeDescriptor(arguments[2]) {
		d.names = append(d.names, arguments[1].Text())
	}
}

// isSafeDescriptor accepts `enumerable: true` at most, and then a value or a getter that returns a name or a member.
func (d *commonJSExports) isSafeDescriptor(descriptor syntax.Node) bool {
	if descriptor.Kind() != syntax.Object {
		return false
	}
	hasKey := func(member syntax.Node, key string) bool {
		return member.Kind() != syntax.Absent && member.First().Kind() == syntax.Name && member.First().Text() == key && !member.Has(syntax.Shorthand)
	}
	member := descriptor.First()
	if hasKey(member, "enumerable") && member.First().Next().Kind() == syntax.True {
		member = member.Next()
	}
	if hasKey(member, "value") {
		return member.Kind() == syntax.Property
	}
	if !hasKey(member, "get") || member.Next().Kind() != syntax.Absent || d.isCompiled && member.Kind() == syntax.Property {
		return false
	}
	getter := member.First().Next()
	if getter.Kind() != syntax.Function || getter.Has(syntax.Arrow) {
		return false
	}
	statement := getter.First().Next().Next().First()
	if statement.Kind() != syntax.Return || statement.Next().Kind() != syntax.Absent {
		return false
	}
	result := statement.First()
	if result.Kind() == syntax.Member || result.Kind() == syntax.Index && result.First().Next().Kind() == syntax.String {
		result = result.First()
	}
	return result.Kind() != syntax.Absent && findLeadingWord(result.Source()) == result.Source()
}

// visitTopLevel finds what TypeScript and Babel compile `export *` to.
func (d *commonJSExports) visitTopLevel(statement syntax.Node) {
	if statement.Kind() == syntax.Variables {
		name, value := statement.First().TwoChildren()
		if value.Kind() == syntax.Call && isDottedName(value.First(), "_interopRequireWildcard") {
			value = value.First().Next()
		}
		if specifier, ok := findLeadingRequire(value); ok && name.Kind() == syntax.Ident {
			d.requiredAs[name.Text()] = specifier
		}
	}
	if statement.Kind() != syntax.Expression {
		return
	}
	calls := statement.First()
	if calls.Kind() == syntax.Sequence {
		calls = calls.First()
	}
	for call := range calls.SelfAndSiblings() {
		if call.Kind() != syntax.Call {
			continue
		}
		callee, argument := call.TwoChildren()
		object, name := callee, callee
		if callee.Kind() == syntax.Member {
			object, name = callee.TwoChildren()
		}
		switch name.Source() {
		case "__export", "__exportStar":
			if specifier, ok := findLeadingRequire(argument); ok {
				d.reexports = append(d.reexports, specifier)
			}
		case "forEach":
			if object.Kind() == syntax.Call && isDottedName(object.First(), "Object", "keys") && isBabelExportLoop(argument) {
				if specifier, ok := d.requiredAs[object.First().Next().Source()]; ok {
					d.reexports = append(d.reexports, specifier)
				}
			}
		}
	}
}

// isBabelExportLoop recognizes the callback by its first statement, which skips the key "default".
func isBabelExportLoop(callback syntax.Node) bool {
	if callback.Kind() != syntax.Function || callback.Has(syntax.Arrow) {
		return false
	}
	first := callback.First().Next().Next().First()
	return first.Kind() == syntax.If && strings.Contains(first.First().Source(), "default")
}
