package rewrite

import (
	"regexp"
	"strings"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// maxAliasDepth bounds how many consts are followed to a literal, and maxKeyLength the bytes of a key.
const (
	maxAliasDepth = 8
	maxKeyLength  = 1000
)

var identifierPattern = regexp.MustCompile(`^[A-Za-z_$][\w$]*$`)

// rewriteComputedKey turns `[KEY]: v` into `key: v`.
func (f *file) rewriteComputedKey(computed syntax.Node) *Rewrite {
	object := f.index.Parent(f.index.Parent(computed))
	key, literal := f.evaluateKey(computed.First(), maxAliasDepth)
	// A literal `__proto__` sets the prototype, and the compiler refuses a literal key that is written twice.
	if literal == "" || key == "__proto__" || object.Kind() != syntax.Object || f.countKeys(object)[key] > 1 {
		return nil
	}
	if identifierPattern.MatchString(key) {
		literal = key
	}
	return f.replaceWithLiteral(computed, literal, "Write the key as a literal")
}

// rewriteIndex turns `o[KEY]` into `o["key"]`.
func (f *file) rewriteIndex(index syntax.Node) *Rewrite {
	if _, literal := f.evaluateKey(index, maxAliasDepth); literal != "" {
		return f.replaceWithLiteral(index, literal, "Write the index as a literal")
	}
	return nil
}

func (f *file) replaceWithLiteral(n syntax.Node, literal, title string) *Rewrite {
	r := f.newRewrite(title)
	for name := range n.Subtree() {
		if name.Kind() == syntax.Ident {
			r.removedReferences = append(r.removedReferences, name)
		}
	}
	return r.replaceSpan(getSpan(n), newText(literal))
}

func (f *file) countKeys(object syntax.Node) map[string]int {
	if f.keyCounts[object] == nil {
		f.keyCounts[object] = map[string]int{}
		for member := range object.Children() {
			keyNode := member.First()
			key, isKnown := keyNode.Key()
			if keyNode.Kind() == syntax.Computed {
				var literal string
				key, literal = f.evaluateKey(keyNode.First(), maxAliasDepth)
				isKnown = literal != ""
			}
			if isKnown && member.Kind() != syntax.Spread {
				f.keyCounts[object][key]++
			}
		}
	}
	return f.keyCounts[object]
}

// evaluateKey returns the property key that n always gives, and a literal for it. The literal is
// empty unless n has a literal type too: a key of type string gives its object an index signature.
func (f *file) evaluateKey(n syntax.Node, depth int) (key, literal string) {
	switch kind := n.Kind(); {
	case kind == syntax.String || kind == syntax.Number:
		key, _ = n.Key()
		return key, n.Source()
	case kind == syntax.Wrapped && n.Op() != syntax.Cast && (n.Op() != syntax.As || f.hasToken(span{n.First().End(), n.End()}, "const")):
		return f.evaluateKey(n.First(), depth)
	case kind == syntax.Ident && depth > 0:
		if owner, initializer := f.findConstantInitializer(n); owner != nil {
			return owner.evaluateKey(initializer, depth-1)
		}
	case kind == syntax.Template:
		var text js.String
		for part := range n.Children() {
			if part.Kind() == syntax.Chunk {
				key = part.Text()
			} else if key, literal = f.evaluateKey(part, depth/2); literal == "" {
				return "", ""
			}
			if text = js.Concat(text, js.String(key)); len(text) > maxKeyLength {
				return "", ""
			}
		}
		var quoted strings.Builder
		if err := js.NewJSONWriter(&quoted, 0).String(string(text)).Close(); err == nil {
			return string(text), strings.TrimSpace(quoted.String())
		}
	}
	return "", ""
}

// findConstantInitializer returns the initializer of the const that name reads, and its file. The file is
// nil unless that const has no declared type and is initialized before name.
func (f *file) findConstantInitializer(name syntax.Node) (*file, syntax.Node) {
	binding, bound := name.Binding()
	if !bound {
		return nil, name
	}
	owner, binding, found := f.resolveImport(binding)
	if !found || binding.Kind() != syntax.ConstBinding {
		return nil, name
	}
	pattern, initializer := binding.Decl().TwoChildren()
	isInitialized := owner == f && binding.Decl().End() <= name.Start() || owner != f && (f.Cycle == 0 || f.Cycle != owner.Cycle)
	if !isInitialized || pattern.Kind() != syntax.Ident || initializer.Kind() == syntax.Absent || owner.isAnnotated(binding.Decl()) {
		return nil, name
	}
	return owner, initializer
}
