package extract

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// listDescribedEntityProperties gives a described entity the props that a loaded one would have.
// Its form has only those of an object literal, and leaves any other argument under args (F-Val-Arity).
func listDescribedEntityProperties(entity *js.Envelope) []js.Property {
	properties := slices.Clone(entity.Form().Properties())
	args, _ := entity.Form().Get("args")
	for _, argument := range js.Entries(args) {
		if !js.IsPrimitive(argument) && argument.Kind() != js.KindArray {
			properties[slices.IndexFunc(properties, func(p js.Property) bool { return p.Key == "props" })].Value = argument
			break
		}
	}
	return properties
}

// findPart returns noValue if n has no such key.
func (n *node) findPart(key string) valueID {
	if i := slices.IndexFunc(n.parts, func(p part) bool { return p.key == key }); i >= 0 {
		return n.parts[i].id
	}
	return noValue
}

func (w valueWriter) writeResources() {
	var classNames map[js.Value]string
	for id := range w.nodes {
		n := &w.nodes[id]
		if n.entity == "" {
			continue
		}
		class := n.entity[strings.LastIndexByte(n.entity, ':')+1:]
		if live, isLive := n.value.(js.Live); isLive {
			if classNames == nil {
				classNames = w.project.nameHostClasses()
			}
			if constructor, err := live.Get("constructor"); err == nil {
				class = cmp.Or(classNames[constructor], class)
			}
		}
		props := n.findPart("props")
		if props == noValue { // the entity holds its props itself
			props = valueID(id)
		}
		w.rows.Add(w.db.Int(id), w.db.Symbol(class), w.toFactValue(props))
	}
}

// nameHostClasses returns the name under which a package exports each class that the project
// constructs. That is all that a description knows of a class, and its entityType may differ from it.
func (p *Project) nameHostClasses() map[js.Value]string {
	names, seen := map[js.Value]string{}, map[[2]string]bool{}
	for _, m := range p.Graph.Modules {
		if m.Tree == nil {
			continue
		}
		for n := range m.Tree.Nodes() {
			if n.Kind() != syntax.New || n.First().Kind() != syntax.Ident {
				continue
			}
			binding, bound := n.First().Binding()
			if !bound {
				continue
			}
			imp, name := m.ImportOf(binding)
			if imp == nil || p.loader.host.Package(imp.Specifier) == nil || p.loader.Describes(imp.Specifier) || seen[[2]string{imp.Specifier, name}] {
				continue
			}
			seen[[2]string{imp.Specifier, name}] = true
			if namespace, err := p.loader.Package(imp.Specifier, m); err == nil {
				if class, err := namespace.Get(name); err == nil && class.Kind() == js.KindFunction {
					names[class] = name
				}
			}
		}
	}
	return names
}
