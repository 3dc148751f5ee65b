package generate

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

func isNameRune(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '$'
}

// isPlainName reports whether a name needs no quotes after a dot or before a colon, whatever the
// version of Unicode.
func isPlainName(name string) bool {
	return name != "" && (name[0] < '0' || name[0] > '9') && !strings.ContainsFunc(name, func(r rune) bool { return !isNameRune(r) })
}

func formatKey(key string) string {
	if isPlainName(key) {
		return key
	}
	return quoteString(key)
}

func formatMemberAccess(object, key string) string {
	if isPlainName(key) {
		return object + "." + key
	}
	return object + "[" + quoteString(key) + "]"
}

// parseExpression parses text as one expression, and nothing more.
func parseExpression(text string) (syntax.Node, bool) {
	tree, err := syntax.Parse("x = "+text, syntax.TypeScript)
	if err != nil {
		return syntax.Node{}, false
	}
	_, expression := tree.Root().First().First().TwoChildren()
	return expression, expression.Kind() != syntax.Absent && expression.Source() == text
}

// canDeclare reports whether a module may have a variable of that name. It must not hide the
// `undefined` that values use, nor a name that a loader gives to CommonJS.
func canDeclare(name string) bool {
	if slices.Contains([]string{"undefined", "require", "exports", "module", "__proto__"}, name) {
		return false
	}
	tree, err := syntax.Parse("const "+name+" = 0", syntax.TypeScript)
	if err != nil {
		return false
	}
	declared := tree.Root().First().First().First()
	return declared.Kind() == syntax.Ident && declared.Text() == name
}

// findSymbolRoot returns the name that a symbol starts with, if its text is a chain of F-Eval-Interior.
func findSymbolRoot(text string) (string, bool) {
	n, ok := parseExpression(text)
	for ; ok && n.Kind() != syntax.Ident; n = n.First() {
		switch n.Kind() {
		case syntax.Member:
		case syntax.Index:
			key := n.First().Next().Kind()
			ok = key == syntax.String || key == syntax.Number
		case syntax.Wrapped:
			ok = n.Op() == syntax.NonNull
		default:
			return "", false
		}
	}
	if !ok || n.Text() == "undefined" {
		return "", false
	}
	return n.Text(), true
}

// reserveNames keeps the names in v's envelopes from the exports. An envelope has the name that its
// file imports, so the export is the one to be renamed.
func (g *generator) reserveNames(v js.Value) {
	if contents := js.Summarize(v).Contents; !contents.Has(js.KindEnvelope) && !contents.HasOpaque() {
		return
	}
	if envelope, ok := v.(*js.Envelope); ok {
		name := envelope.Name()
		if envelope.Denotes() == js.Symbol {
			name, _ = findSymbolRoot(name)
		}
		g.envelopeNames[name], g.usedNames[name] = true, true
	}
	for _, part := range js.Entries(v) {
		g.reserveNames(part)
	}
}

// isOwnVariable reports whether an export can be declared under its own name.
func (g *generator) isOwnVariable(name string) bool {
	return !g.envelopeNames[name] && canDeclare(name)
}

// newVariable returns an unused name that resembles hint: "my-app" gives myApp.
func (g *generator) newVariable(hint string) string {
	words := strings.FieldsFunc(hint, func(r rune) bool { return !isNameRune(r) })
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	stem := strings.Join(words, "")
	if stem == "" || !canDeclare(stem) {
		stem = "_" + stem
	}
	name := stem
	for g.usedNames[name] {
		g.suffixCount++
		name = stem + "_" + strconv.Itoa(g.suffixCount)
	}
	g.usedNames[name] = true
	return name
}
