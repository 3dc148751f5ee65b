package fold

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A compositeRegistry finds composites in source, checks their bodies and instantiates them.
type compositeRegistry struct {
	*state
	bridge      *hostBridge
	composites  map[compositeKey]*composite
	hostModules map[*source.Module]*module
	interpreted map[js.Value]bool // the instances of composites
}

func newCompositeRegistry(bridge *hostBridge) *compositeRegistry {
	return &compositeRegistry{bridge.state, bridge, map[compositeKey]*composite{}, map[*source.Module]*module{}, map[js.Value]bool{}}
}

// A composite is a factory registered as `export const N = Composite(fn, "N")` (F-Host-Composite).
type composite struct {
	module    *module
	call      syntax.Node     // Composite(fn, "N")
	node      syntax.Node     // fn
	violation subsetViolation // why it cannot be interpreted

	// definition is what a loaded host has made of a factory that only returns members.
	definition js.Live
	members    js.Value
}

type compositeKey struct {
	module *module
	name   string
}

// findComposite returns the registration that an imported name stands for, or nil.
func (r *compositeRegistry) findComposite(name syntax.Node) *composite {
	imp, imported := r.module.findImport(name)
	var key compositeKey
	switch {
	case imp == nil:
		return nil
	case r.bridge.isTrusted(imp):
		if r.DataHost || r.bridge.isUnlisted(imp) {
			return nil
		}
		m, declared := r.Loader.Source(imp.Specifier, imported, r.module.Module)
		if m == nil {
			return nil
		}
		key = compositeKey{r.getHostModule(m), declared}
	case imp.Target == nil || !r.modules[imp.Target.Index].isFolded:
		return nil
	default:
		key = compositeKey{r.modules[imp.Target.Index], imported}
	}
	c, known := r.composites[key]
	if !known {
		c = r.parseRegistration(r.findDefinition(key.module, key.name))
		r.composites[key] = c
	}
	return c
}

// findDefinition follows a project file's re-exports to the module that declares its export name.
func (r *compositeRegistry) findDefinition(m *module, name string) (*module, string) {
	if !m.isHostSource && m.Tree != nil {
		if origin := m.Resolve(name); origin.Kind == source.Declared && r.modules[origin.Module.Index].isFolded {
			return r.modules[origin.Module.Index], origin.Module.Exports[origin.Export].Name
		}
	}
	return m, name
}

func (r *compositeRegistry) findInterpretable(name syntax.Node) *composite {
	if c := r.findComposite(name); c != nil && !c.violation.exists() {
		return c
	}
	return nil
}

func (r *compositeRegistry) getHostModule(m *source.Module) *module {
	if r.hostModules[m] == nil {
		r.hostModules[m] = &module{Module: m, isHostSource: true, isFolded: true}
		r.allocateBindings(r.hostModules[m])
	}
	return r.hostModules[m]
}

func (r *compositeRegistry) parseRegistration(m *module, name string) *composite {
	i := m.FindExport(name)
	if i < 0 || m.Exports[i].Node().Kind() != syntax.Ident || m.LoadError != nil {
		return nil
	}
	binding, _ := m.Exports[i].Node().Binding()
	call := findInitializer(binding)
	if call.Kind() != syntax.Call {
		return nil
	}
	form, fn := call.TwoChildren()
	if fn.Kind() != syntax.Function || !r.isRegistrationForm(m, form) {
		return nil
	}
	if label := fn.Next(); label.Kind() != syntax.Absent && (label.Kind() != syntax.String || label.Next().Kind() != syntax.Absent) {
		return nil
	}
	c := &composite{module: m, call: call, node: fn, members: js.Undefined}
	if c.violation = checkFactoryBody(m, fn, classifier{module: m.Module, host: r.Host, inFactory: true}); !c.violation.exists() {
		c.violation = findSharedResource(fn)
	}
	if m.isHostSource && !c.violation.exists() {
		c.violation = findNonDeclaration(m)
	}
	return c
}

// findNonDeclaration finds a top-level statement that does more than declare. The effects of a
// package's code are not analysed, and `defaults.size = 2` would change what a body reads.
func findNonDeclaration(m *module) subsetViolation {
	for statement := range m.Tree.Root().Children() {
		if !isDeclaration(statement) {
			return subsetViolation{at: statement, message: diagnostic.Text("its module has a top-level statement that is not a declaration")}
		}
	}
	return subsetViolation{}
}

func (st *state) isRegistrationForm(m *module, form syntax.Node) bool {
	binding, bound := form.Binding()
	if form.Kind() != syntax.Ident || !bound || binding.Kind() != syntax.ImportBinding {
		return false
	}
	imp, imported := m.ImportOf(binding)
	if imp == nil {
		return false
	}
	return st.Host.IsComposite(imp.Specifier, imported) ||
		m.isHostSource && slices.ContainsFunc(st.Host.Packages(), func(p *host.Package) bool { return p.Composite == imported })
}

// findSharedResource finds a reference to a module-level construction, also through other consts. A run
// shares that one instance, and interpretation would not.
func findSharedResource(n syntax.Node) subsetViolation {
	seen := map[syntax.Binding]bool{}
	type reference struct{ node, through syntax.Node }
	for stack := []reference{{node: n}}; len(stack) > 0; {
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		inConst := at.through.Kind() != syntax.Absent
		if at.node.Kind() == syntax.New && inConst {
			return subsetViolation{at.through, diagnostic.Sprintf("%s refers to a module-level entity", quoteSource(at.through)), hintEntityProp}
		}
		if binding, bound := at.node.Binding(); bound && binding.TopLevel() && !seen[binding] && findFunctionNode(binding).Kind() == syntax.Absent {
			seen[binding] = true
			if !inConst {
				at.through = at.node
			}
			if initializer := findInitializer(binding); initializer.Kind() != syntax.Absent {
				stack = append(stack, reference{initializer, at.through})
			}
		}
		for child := range at.node.Children() {
			if child.Kind() != syntax.Function {
				stack = append(stack, reference{child, at.through})
			}
		}
	}
	return subsetViolation{}
}

// instantiateComposite makes a composite's instance. A loaded host does so itself (F-Host-NoSubstitution),
// so that its checks and hidden properties are those of a run.
func (r *compositeRegistry) instantiateComposite(c *composite, members js.Value, args []js.Value) js.Value {
	if c.definition == nil && !r.DataHost && !r.defineComposite(c) {
		return unknown{}
	}
	if c.definition != nil && !js.Summarize(members).Contents.HasOpaque() {
		c.members = members
		return r.bridge.callLive(c.call, "F-Call", c.definition, js.Undefined, args...)
	}
	if object, isPlain := members.(*js.Object); isPlain {
		return js.NewObject(slices.Clone(object.Properties()))
	}
	return members // another composite's instance
}

// defineComposite registers c with its host, if that is loaded, and reports whether all went well.
func (r *compositeRegistry) defineComposite(c *composite) bool {
	form := r.bridge.resolveCallee(c.call, "F-Call", "the form that registers a composite")
	if form.live == nil {
		return !form.failed
	}
	definition := r.bridge.runCode(c.call, "F-Call", form.live, func() (js.Value, error) {
		factory, err := r.Engine.NewFunction(func(func() js.Value) (js.Value, error) { return c.members, nil })
		if err != nil {
			return nil, err
		}
		args := []js.Value{factory}
		if label := c.node.Next(); label.Kind() == syntax.String {
			args = append(args, js.String(label.Text()))
		}
		return form.live.Call(js.Undefined, args)
	})
	if definition.Kind() == js.KindFunction {
		c.definition = definition.(js.Live)
	} else if !isUnknown(definition) {
		r.fail(c.call, diagnosticText{"F-Call", diagnostic.Sprintf("%s returns %s, which cannot be called", quoteSource(c.call.First()), describeKind(definition)), "Correct the host"})
	}
	return c.definition != nil
}
