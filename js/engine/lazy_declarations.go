package engine

import (
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A module on demand that a build needs often has tooling in its declarations too. Two forms are
// evaluated when first read, which F-Host-Admission permits as it does for whole modules:
//
//	const schema = z.object({…})               // all calls go to the host's dependencies; or a pattern
//	const plugin = { schema, serialize() {…} } // a member that is imported, beside a method
//
// The first becomes `const schema$$lazy = () => (…)`, and `schema` an accessor beside the imports.
// The second becomes a getter.

const lazySuffix = "$$lazy"

// An insertion is text to put at an offset.
type insertion struct {
	offset int
	text   string
}

// A lazyRewriter finds what a module can defer.
type lazyRewriter struct {
	// isDeferred holds the names that are imported from dependencies, and the lazy constants.
	isDeferred map[syntax.Binding]bool
	// isExportedByName holds the bindings and names of `export { … }`, which must stay declared.
	isExportedByName map[string]bool
	insertions       []insertion
	addedExports     []string
}

// deferDeclarations returns the rewritten text of a module on demand, or "" if it defers nothing. Lines keep their numbers.
func (r *runtime) deferDeclarations(m *module) string {
	w := lazyRewriter{isDeferred: map[syntax.Binding]bool{}, isExportedByName: map[string]bool{}}
	tree := m.OnDemandTree
	for statement := range tree.Root().Children() {
		switch statement.Kind() {
		case syntax.Import:
			if r.isDependency(m, statement.First().Text()) {
				for specifier := range statement.First().Next().SelfAndSiblings() {
					binding, _ := specifier.First().Next().Binding()
					w.isDeferred[binding] = true
				}
			}
		case syntax.ExportNames, syntax.ExportFrom:
			for specifier := range statement.Children() {
				for name := range specifier.Children() {
					w.isExportedByName[name.Text()] = true
				}
			}
		}
	}
	for statement := range tree.Root().Children() {
		isExported := statement.Kind() == syntax.Export
		if isExported {
			statement = statement.First()
		}
		if statement.Kind() == syntax.Variables && statement.Op() == syntax.Const {
			for declarator := range statement.Children() {
				w.deferConstant(declarator, isExported)
			}
		}
	}
	if len(w.insertions) == 0 {
		return ""
	}
	var text strings.Builder
	start := 0
	for _, i := range w.insertions {
		text.WriteString(tree.Source[start:i.offset] + i.text)
		start = i.offset
	}
	return text.String() + tree.Source[start:] + "\nexport { " + strings.Join(w.addedExports, ", ") + " }"
}

// isDependency reports whether specifier names a package that is not the host's.
func (r *runtime) isDependency(importer *module, specifier string) bool {
	if strings.IndexAny(specifier, ".#") == 0 {
		return false
	}
	m, err := r.resolveModule(Request{Importer: importer.Path, Specifier: specifier})
	return err == nil && m.provide == nil && !m.isOnDemand()
}

func (w *lazyRewriter) deferConstant(declarator syntax.Node, isExported bool) {
	name, value := declarator.TwoChildren()
	if name.Kind() != syntax.Ident || value.Kind() == syntax.Absent {
		return
	}
	// An object without methods may be data, which a fold must get whole.
	if object := value.Unwrap(); object.Kind() == syntax.Object && hasMethod(object) {
		w.deferMembers(object)
	} else if reads, isPure := w.classify(value, false); (reads && isPure || value.Kind() == syntax.RegExp) && !w.isExportedByName[name.Text()] {
		binding, _ := name.Binding()
		w.isDeferred[binding] = reads
		w.insertions = append(w.insertions, insertion{name.End(), lazySuffix}, insertion{value.Start(), "() => ("}, insertion{value.End(), ")"})
		if !isExported {
			w.addedExports = append(w.addedExports, name.Text()+lazySuffix)
		}
	}
}

// classify reports whether evaluating n reads a deferred name, and whether it calls only those
// and constructors of data, outside their arguments.
func (w *lazyRewriter) classify(n syntax.Node, isArgument bool) (readsDeferred, isPure bool) {
	first := n.First()
	switch n.Kind() {
	case syntax.Function:
		return false, true
	case syntax.Ident:
		binding, isBound := n.Binding()
		return isBound && w.isDeferred[binding], !isBound || !binding.Reassigned()
	case syntax.Assign, syntax.Update, syntax.Class, syntax.Tagged, syntax.ImportCall:
		return false, false
	case syntax.Unary:
		if n.Op() == syntax.Await || n.Op() == syntax.Delete {
			return false, false
		}
	case syntax.Call, syntax.New:
		// A callee that reads a deferred name is one, or a method of what one returned.
		if readsDeferred, isPure = w.classify(first, isArgument); !isPure || !readsDeferred && !isArgument && !containsMember(" Set Map Object.keys Object.freeze ", first.Source()) {
			return false, false
		}
		first, isArgument = first.Next(), isArgument || readsDeferred
	}
	for child := range first.SelfAndSiblings() {
		reads, isPure := w.classify(child, isArgument)
		if !isPure {
			return false, false
		}
		readsDeferred = readsDeferred || reads
	}
	return readsDeferred, true
}

func hasMethod(object syntax.Node) bool {
	return slices.ContainsFunc(slices.Collect(object.Children()), func(member syntax.Node) bool { return member.Kind() == syntax.Method })
}

func (w *lazyRewriter) deferMembers(object syntax.Node) {
	for member := range object.Children() {
		key, value := member.TwoChildren()
		if member.Kind() != syntax.Property || key.Kind() != syntax.Name || key.Text() == "__proto__" || !w.isImportedValue(value) {
			continue
		}
		// The member's own text goes into a literal in the getter. An assignment replaces the accessor.
		name := key.Text()
		accessors := `set ` + name + `(value) { Object.defineProperty(this, "` + name + `", { value, writable: true, enumerable: true, configurable: true }) }, get ` + name + `() { return `
		w.insertions = append(w.insertions, insertion{key.Start(), accessors + "{ "}, insertion{value.End(), " }." + name + " }"})
	}
}

// isImportedValue reports whether n is an imported or deferred name.
func (w *lazyRewriter) isImportedValue(n syntax.Node) bool {
	if n.Kind() != syntax.Ident {
		return false
	}
	binding, isBound := n.Binding()
	return isBound && (binding.Kind() == syntax.ImportBinding || w.isDeferred[binding])
}

// bindLazyConstants gives each lazy constant of m its accessor, which its importers use too.
func (r *runtime) bindLazyConstants(m *module) {
	for i, local := range m.code.locals {
		name, isLazy := strings.CutSuffix(local, lazySuffix)
		if !isLazy || !m.isOnDemand() {
			continue
		}
		getInitializer := m.getters[i]
		var value goja.Value
		m.getters[i] = r.newFunction(func(goja.FunctionCall) goja.Value {
			if replacement := r.replacements[exportKey{m, name}]; replacement != nil {
				return r.call(replacement)
			}
			if value == nil {
				defer r.running.Store(r.running.Swap(m))
				r.abortOn(r.catchError(func() { value = r.call(r.call(getInitializer)) }))
			}
			return value
		})
		r.defineImport(m, importedName{local: name}, m.getters[i])
	}
}

// newRegExpCopier returns the helper that evaluates a literal by its pattern and flags, and compiles each once.
// A pattern that ignores case can take milliseconds to compile, and most are never reached.
func (r *runtime) newRegExpCopier() func(pattern, flags goja.Value) goja.Value {
	constructor, compiled := r.vm.Get("RegExp"), map[[2]string]goja.Value{}
	return func(pattern, flags goja.Value) goja.Value {
		key := [2]string{pattern.String(), flags.String()}
		if compiled[key] == nil {
			var err error
			compiled[key], err = r.vm.New(constructor, pattern, flags)
			r.abortOn(err) // Node would have failed to load the file, or not at all
		}
		return must(r.vm.New(r.originalConstructors["RegExp"], compiled[key]))
	}
}
