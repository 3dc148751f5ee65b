package extract

import (
	"context"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/internal/packagejson"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// ChangeFacts returns Facts, and the relations from which affected.dl derives what a change
// may affect. The paths are those of files or directories that were edited, added or removed. They
// are relative to the project, with `/`, and "." stands for everything.
//
// traceRun, unless it is nil, is called if the answer depends on what packages or running code load.
func (p *Project) ChangeFacts(ctx context.Context, paths []string, traceRun runTracer) (*facts.Database, error) {
	db, c := p.Facts(), p.newChange(paths)
	var loadedFiles []string
	isIncomplete := false
	if traceRun != nil && c.needsTrace() {
		traced, inputs := traceRun()
		if isIncomplete = traced == nil; !isIncomplete {
			loadedFiles = traced.loader.engine.ListFilesRead()
		}
		c.addTrace(inputs, isIncomplete)
	}
	dynamic, loaded, usesPackageState := db.Relation("loadsDynamically", 1), db.Relation("loadedAtRunTime", 1), db.Relation("usesPackageState", 1)
	touched, stateful, cyclic := db.Relation("touched", 1), db.Relation("stateful", 1), db.Relation("cyclic", 1)
	mentions, shares, shadowed := db.Relation("mentions", 2), db.Relation("shares", 2), db.Relation("shadowed", 2)
	packages := db.Relation("package", 2)
	references := valueReferences{}
	for _, m := range p.Graph.Modules {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		file := db.Symbol(m.Path)
		if c.touchesModule(m) {
			touched.Add(file)
		}
		if p.isStateful(m) {
			stateful.Add(file)
		}
		if c.dynamicLoaders[m] {
			dynamic.Add(file)
		}
		if _, ran := slices.BinarySearch(loadedFiles, m.Path); ran || isIncomplete {
			loaded.Add(file)
		}
		if m.Cycle != 0 {
			cyclic.Add(file)
		}
		for i := range m.Imports {
			imp := &m.Imports[i]
			if importsPackage(imp) {
				name, _ := packagejson.Split(imp.Specifier)
				packages.Add(file, db.Symbol(name))
				// A host's code is pure (F-Host-Trust), and Node's own modules keep no state here.
				if !strings.HasPrefix(name, "node:") && p.loader.host.Package(imp.Specifier) == nil && !p.loader.host.IsParams(imp.Specifier) {
					usesPackageState.Add(file)
				}
			}
			if imp.Target == nil || !imp.MayBeEdge {
				continue
			}
			mentions.Add(file, db.Symbol(imp.Target.Path))
			if imp.Edge && p.Files[m.Index].Reason != nil && p.sharesObjects(m, imp, references) {
				shares.Add(file, db.Symbol(imp.Target.Path))
			}
			for _, shadowedModule := range c.listShadowedModules(m, imp) {
				shadowed.Add(file, db.Symbol(shadowedModule.Path))
			}
		}
	}
	return db, nil
}

// valueReferences has, by module, the variables that it reads other than to call them.
type valueReferences map[*source.Module]map[syntax.Binding]bool

func (u valueReferences) isReadAsValue(m *source.Module, name syntax.Node) bool {
	if u[m] == nil {
		u[m] = map[syntax.Binding]bool{}
		var callee syntax.Node
		for n := range m.Tree.Nodes() {
			if n.Kind() == syntax.Call {
				callee = n.First()
			} else if binding, bound := n.Binding(); bound && n != callee && n != binding.Ident() && (binding.Kind() == syntax.SelfBinding || binding.TopLevel()) {
				u[m][binding] = true
			}
		}
	}
	binding, bound := name.Binding()
	return !bound || u[m][binding]
}

// isOnlyCalled reports whether no code of m, or of the function that imp names, can read a property of that function.
func (u valueReferences) isOnlyCalled(m *source.Module, imp *source.Import, name string, declared source.Origin) bool {
	exported := declared.Module.Exports[declared.Export].Node()
	if imp.Node().Kind() != syntax.Import || exported.Kind() != syntax.Ident || u.isReadAsValue(declared.Module, exported) {
		return false
	}
	for binding := range u[declared.Module] {
		if binding.Kind() == syntax.SelfBinding {
			return false
		}
	}
	for specifier := range imp.Literal().Next().SelfAndSiblings() {
		if imported, local := specifier.TwoChildren(); imported.Text() == name && u.isReadAsValue(m, local) {
			return false
		}
	}
	return true
}

func (p *Project) sharesObjects(m *source.Module, imp *source.Import, references valueReferences) bool {
	return slices.ContainsFunc(listImportedNames(*imp), func(name string) bool {
		if name == "*" {
			return true
		}
		origin := imp.Target.Resolve(name)
		if origin.Kind != source.Declared {
			return origin.Kind != source.NotFound
		}
		value, _ := p.build.Results[origin.Module.Index].Exports.Get(origin.Module.Exports[origin.Export].Name)
		return !js.IsPrimitive(value) && (value.Kind() != js.KindFunction || !references.isOnlyCalled(m, imp, name, origin))
	})
}

// isStateful reports whether m has anything of its own that code could change, other than a function.
func (p *Project) isStateful(m *source.Module) bool {
	if m.Tree == nil || m.CommonJS {
		return true
	}
	exports, primitives := p.build.Results[m.Index].Exports, map[syntax.Node]bool{}
	for _, export := range m.Exports {
		value, _ := exports.Get(export.Name)
		if !js.IsPrimitive(value) && value.Kind() != js.KindFunction {
			return true
		}
		primitives[export.Node()] = js.IsPrimitive(value)
	}
	for i := range m.Tree.BindingCount() {
		if b := m.Tree.BindingAt(i); b.TopLevel() && !primitives[b.Ident()] && !isInert(b) {
			return true
		}
	}
	return false
}

func importsPackage(imp *source.Import) bool { return imp.Target == nil && !imp.Missing && !imp.Erased }

// isInert reports whether the syntax alone shows a variable to be an import, or to hold one primitive or function permanently.
func isInert(b syntax.Binding) bool {
	if b.Kind() != syntax.ConstBinding {
		return b.Kind() == syntax.ImportBinding || b.Kind() == syntax.FunctionBinding && !b.Reassigned()
	}
	name, initializer := b.Decl().TwoChildren()
	switch initializer = initializer.Unwrap(); initializer.Kind() {
	case syntax.String, syntax.Template, syntax.Number, syntax.True, syntax.False, syntax.Null, syntax.Unary, syntax.Binary, syntax.Function:
		return name == b.Ident() && !slices.Contains([]syntax.Op{syntax.Await, syntax.And, syntax.Or, syntax.Nullish}, initializer.Op())
	}
	return false
}
