package generate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// writeEnvelope is the table of F-Val-Source.
func (g *generator) writeEnvelope(e *js.Envelope, at position) *code {
	if e.Denotes() == js.Intrinsic || e.Denotes() == js.Helper {
		g.hostCallDepth++
		defer func() { g.hostCallDepth-- }()
	}
	switch e.Denotes() {
	case js.AttrRef:
		return g.writeAttribute(e)
	case js.Resource:
		return g.writeConstruction(e)
	case js.Symbol:
		return g.writeSymbol(e, at)
	case js.Intrinsic:
		if _, isTag := e.Form().Get("strings"); isTag {
			return g.writeTaggedTemplate(e)
		}
		return g.writeCall(e, host.Call, inIntrinsic)
	}
	g.requireFull(string(e.Denotes()))
	switch {
	case e.Denotes() == js.Helper:
		return g.writeCall(e, host.Helper, inValue)
	case e.Denotes() == js.CompositeStep:
		return g.writeCall(e, host.Unregistered, inValue).wrap("", ".step")
	case at != atDeclarator:
		return g.fail(errors.New("a call of a host's function folds only as a whole export (F-Declarator)"))
	}
	return g.writeCall(e, host.Unregistered, inValue)
}

func getItems(e *js.Envelope, key string) []js.Value {
	if array, ok := getProperty(e.Form(), key).(*js.Array); ok {
		return array.Items()
	}
	return nil
}

// getProperty returns nil for a key that o lacks.
func getProperty(o *js.Object, key string) js.Value {
	if v, ok := o.Get(key); ok {
		return v
	}
	return nil
}

func (g *generator) writeList(e *js.Envelope, key string, at position) []*code {
	outer := g.annotation
	g.path, g.annotation = append(g.path, key), outer.getChild(key)
	codes := g.writeItems(getItems(e, key), at)
	g.path, g.annotation = g.path[:len(g.path)-1], outer
	return codes
}

func (g *generator) addImport(name string, form host.Form) string {
	if err := g.imports.addName(name, form); err != nil {
		g.fail(err)
	}
	return name
}

func (g *generator) writeCall(e *js.Envelope, form host.Form, arguments position) *code {
	return newList(asCall, g.addImport(e.Name(), form)+"(", g.writeList(e, "args", arguments), ")")
}

func (g *generator) writeTaggedTemplate(e *js.Envelope) *code {
	g.annotation = nil // a template has no lines for comments, so they go above it
	chunks, spans := getItems(e, "strings"), g.writeList(e, "values", inIntrinsic)
	if len(chunks) != len(spans)+1 {
		return g.fail(fmt.Errorf("a template with %d values has %d strings, not %d", len(spans), len(spans)+1, len(chunks)))
	}
	var parts []*code
	for i, chunk := range chunks {
		text, isString := chunk.(js.String)
		if !isString {
			return g.fail(errors.New("a template's strings must be strings"))
		}
		if parts = append(parts, newToken(escapeTemplate(string(text), false))); i < len(spans) {
			parts = append(parts, spans[i].wrap("${", "}"))
		}
	}
	return newList(asChain, g.addImport(e.Name(), host.Tag)+"`", parts, "`")
}

// writeSymbol is F-Val-Symbol-Scope. Only a described host's export is a symbol outside an intrinsic.
func (g *generator) writeSymbol(e *js.Envelope, at position) *code {
	root, isChain := findSymbolRoot(e.Name())
	switch {
	case !isChain:
		return g.fail(fmt.Errorf("the symbol %s is not a name or a chain such as a.b", quoteString(e.Name())))
	case at == inIntrinsic:
		if err := g.imports.addName(root, host.Unregistered); err != nil { // a name that is bound to nothing is a symbol too
			g.requireDataHost("a symbol that no package is known to export")
		}
	default:
		g.requireFull("a symbol that is not itself an intrinsic's argument")
		g.addImport(root, host.Unregistered)
	}
	return newToken(e.Name())
}

// maxDeclarationDepth bounds the recursion along references to entities that come later.
const maxDeclarationDepth = 10_000

// writeAttribute writes `entity.attribute` where a const bound to `new` can precede it. Any other
// reference is written as the data that it is serialized to, since revival leaves it as it is (F-Val-Fate).
func (g *generator) writeAttribute(e *js.Envelope) *code {
	reference := getProperty(e.Form(), string(js.AttrRef)).(*js.Object)
	entity, attribute := string(getProperty(reference, "entity").(js.String)), string(getProperty(reference, "attribute").(js.String))
	x, reason := g.exports[entity], ""
	switch {
	case x == nil || !isResource(x.value):
		reason = "no export of that name is a resource"
	case !g.isOwnVariable(entity):
		reason = "no variable can have that name here"
	case engine.Inherits(js.KindObject, attribute):
		reason = "every object has a member " + attribute
	case !x.declared && g.declarationDepth > maxDeclarationDepth:
		return g.fail(fmt.Errorf("more than %d entities each refer to a later one; list them after those that they refer to", maxDeclarationDepth))
	default:
		if g.writeDeclaration(x); !x.declared {
			reason = "it leads back to this export"
		}
	}
	if reason != "" {
		g.addNote(fmt.Sprintf("the reference to %s is written as plain data, since %s", quoteString(entity), reason))
		return g.writeObject(e.Form())
	}
	if g.hostCallDepth > 0 {
		g.requireDataHost("an attribute inside an intrinsic or helper (F-Val-Position)")
	}
	return newToken(formatMemberAccess(entity, attribute))
}

func isResource(v js.Value) bool {
	e, ok := v.(*js.Envelope)
	return ok && e.Denotes() == js.Resource
}

// writeConstruction is F-Val-Arity, backwards.
func (g *generator) writeConstruction(e *js.Envelope) *code {
	class := "new " + g.addImport(e.Name(), host.Unregistered) + "("
	props, attributes := getProperty(e.Form(), "props"), getProperty(e.Form(), "attributes")
	if _, listed := e.Form().Get("args"); listed {
		if attributes != nil {
			return g.fail(errors.New("a resource has attributes or args, not both"))
		}
		return newList(asCall, class, g.writeConstructorArguments(e, props), ")")
	}
	var arguments []*code
	for _, p := range e.Form().Properties()[1:] {
		if p.Value.Kind() != js.KindObject {
			return g.fail(fmt.Errorf("a resource's %s must be a plain object; give any other argument in args", p.Key))
		}
		arguments = append(arguments, g.writeChild(p.Key, p.Value, inArgument))
	}
	return newList(asCall, class, arguments, ")")
}

// writeConstructorArguments writes args so that the fold lists them, and takes props from the right one.
// The fold counts only an object literal as such, which an object in parentheses is not.
func (g *generator) writeConstructorArguments(e *js.Envelope, props js.Value) []*code {
	args, arguments := getItems(e, "args"), g.writeList(e, "args", inArgument)
	isObject := func(v js.Value) bool { return v.Kind() == js.KindObject }
	mustHide := len(args) <= 2 && !slices.ContainsFunc(args, func(v js.Value) bool { return !isObject(v) })
	first := slices.IndexFunc(args, func(v js.Value) bool { return isObject(v) && (props == nil || isSameData(v, props)) })
	if props != nil && (first < 0 || mustHide && len(args) == 1) {
		if first = len(args); len(args) == 0 || !isSameData(props, js.NewObject(nil)) {
			g.fail(errors.New("no `new` gives these props with these args: props is the first of them that is an object literal, or else {} (F-Val-Arity)"))
		}
	}
	for i, arg := range args {
		if isObject(arg) && (i < first || i > first && mustHide) {
			arguments[i].wrap("(", ")")
		}
	}
	return arguments
}

// isSameData reports whether two values are serialized alike. a may be nil.
func isSameData(a, b js.Value) bool {
	if a == nil || a.Kind() != b.Kind() {
		return false
	}
	switch a := a.(type) {
	case js.Number:
		return js.SameValue(a, b)
	case *js.Array:
		return slices.EqualFunc(a.Items(), b.(*js.Array).Items(), isSameData)
	case *js.Object:
		return slices.EqualFunc(a.Properties(), b.(*js.Object).Properties(), func(p, q js.Property) bool { return p.Key == q.Key && isSameData(p.Value, q.Value) })
	case *js.Envelope:
		return isSameData(a.Form(), b.(*js.Envelope).Form())
	}
	return a == b
}
