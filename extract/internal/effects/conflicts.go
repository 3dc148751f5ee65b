package effects

import (
	"cmp"
	"context"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/internal/packagejson"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// Candidates holds relations of rules/candidates.dl. Each list is in the order of Graph.Modules.
type Candidates struct {
	// Running are the modules whose code runs, and Writers those of them that have code other than data.
	Running, Writers []*source.Module
	// LoadedByFolds are the modules that a surviving fold loads, and Readers those of them that can read an object which running code can reach.
	LoadedByFolds, Readers []*source.Module
	// IncludesPackages asks for the writes to what packages export and to process.env too, although no fold has read it.
	IncludesPackages bool
}

// An Access is a read or a write of an object, at load-time code.
type Access struct {
	Location
	// Object is where the object's variable is initialized, as in "defaults.ts:1:21", or the name of a built-in or of an export of the host.
	Object string
}

// Conflicts are the input facts of X-Stale. Reads has only objects that Writes has.
type Conflicts struct{ Reads, Writes []Access }

// FindConflicts finds the writes of running code to what the modules in LoadedByFolds have read.
func (a *Analysis) FindConflicts(ctx context.Context, candidates Candidates) (_ *Conflicts, err error) {
	defer recoverInternalError(&err)
	found := &Conflicts{}
	if len(candidates.Writers) == 0 || len(candidates.LoadedByFolds) == 0 {
		return found, nil
	}
	p := a.newProgram(candidates.Running)
	builtinWrites, importWrites := p.findBuiltinWrites(candidates.Writers, candidates.IncludesPackages), p.findComputedImportWrites(candidates.Writers)
	readers := candidates.Readers
	if len(builtinWrites)+len(importWrites) > 0 {
		readers = candidates.LoadedByFolds
	}
	mutations := map[sharedObject][]mutation{}
	for _, reader := range readers {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		reads := a.collectReads(reader, importWrites[reader] != nil || a.InvokesCode(reader))
		for _, read := range reads.objects {
			if _, isTracked := mutations[read.sharedObject]; !isTracked && a.mayChange(read.symbol) {
				mutations[read.sharedObject] = append(p.findMutations(read.sharedObject), importWrites[read.Module]...)
				found.addWrites(read.describe(), mutations[read.sharedObject])
			}
			if len(mutations[read.sharedObject]) > 0 {
				found.Reads = append(found.Reads, Access{Location{reader, read.at}, read.describe()})
			}
		}
		for _, write := range builtinWrites {
			if at := findBuiltinUse(reads, write); at.Kind() != syntax.Absent {
				found.Reads = append(found.Reads, Access{Location{reader, at}, write.describeBuiltin()})
			}
		}
	}
	for _, write := range builtinWrites {
		found.addWrites(write.describeBuiltin(), []mutation{write})
	}
	if candidates.IncludesPackages {
		p.addPackageWrites(found)
	}
	for _, accesses := range [][]Access{found.Reads, found.Writes} {
		slices.SortStableFunc(accesses, func(x, y Access) int { return cmp.Or(x.Module.Index-y.Module.Index, x.Node.Start()-y.Node.Start()) })
	}
	return found, nil
}

func (p *program) addPackageWrites(found *Conflicts) {
	for _, m := range p.running {
		for i := 0; m.Tree != nil && i < m.Tree.BindingCount(); i++ {
			if binding := m.Tree.BindingAt(i); binding.Kind() == syntax.ImportBinding && resolveBinding(m, binding).specifier != "" {
				t := p.newTracker()
				t.walkBinding(m, binding, alias{accessPath: accessPath{height: unknownHeight, ignoresEscapes: true}})
				found.addWrites(sharedObject{resolveBinding(m, binding), true}.describe(), t.findMutations())
			}
		}
	}
}

// addWrites adds the first mutation of each file.
func (c *Conflicts) addWrites(object string, mutations []mutation) {
	isAdded := map[*source.Module]bool{}
	for _, m := range mutations {
		if !isAdded[m.trigger.Module] {
			isAdded[m.trigger.Module], c.Writes = true, append(c.Writes, Access{m.trigger, object})
		}
	}
}

func (o sharedObject) describe() string {
	switch {
	case o.Module == nil:
		name, _ := packagejson.Split(o.specifier)
		return name + "#" + o.name + map[bool]string{true: "()"}[o.isCalled]
	case !o.isVariable():
		return o.Module.Path
	case o.initializer().Kind() != syntax.Absent:
		o.Node = o.initializer()
	}
	return o.String()
}

// mayChange reports whether running code could change what reading s gives.
func (a *Analysis) mayChange(s symbol) bool {
	if !s.isVariable() {
		return s.Module == nil || s.name != "*"
	}
	if known := a.getKnownValue(s); known != nil {
		return !js.IsPrimitive(known)
	}
	switch initializer := s.initializer(); initializer.Kind() {
	case syntax.String, syntax.Number, syntax.Template, syntax.True, syntax.False, syntax.Null, syntax.RegExp, syntax.Function, syntax.FunctionDecl:
		return false
	default:
		return a.getCompositeFactory(s.Module, initializer).Kind() == syntax.Absent
	}
}

// findMutations tracks o through the running code.
func (p *program) findMutations(o sharedObject) []mutation {
	if o.Module != nil && !p.isRunning[o.Module.Index] {
		return nil
	}
	t := p.newTracker()
	t.isHostObject = o.Module == nil
	if binding, bound := o.binding(); bound && binding.Reassigned() {
		for reference := range p.getTreeIndex(o.Module).References(binding) {
			if at := (Location{o.Module, reference}); p.isTarget(at) {
				t.recordMutation(flow{Location: at}, anyKey)
			}
		}
	}
	t.followSymbol(o.symbol, alias{accessPath: accessPath{ignoresEscapes: o.isCalled}}.withShape(p.getKnownValue(o.symbol)))
	return t.findMutations()
}

// DeclaresObject reports whether m has a top-level variable that running code could change or write through.
func (a *Analysis) DeclaresObject(m *source.Module) bool {
	if a.Build.IsData(m) { // its tree may have been released
		return a.Build.HasObjectConst(m)
	}
	for s := range listVariables(m) {
		if a.mayChange(s) {
			return true
		}
	}
	return false
}

// ImportsHost reports whether m imports a value of the host, or the build parameters.
func (a *Analysis) ImportsHost(m *source.Module) bool {
	return slices.ContainsFunc(m.Imports, func(imp source.Import) bool { return imp.Target == nil && !imp.Erased && a.isHost(imp.Specifier) })
}

// InvokesCode reports whether the fold of m has run code of the project, which may write.
func (a *Analysis) InvokesCode(m *source.Module) bool {
	isInvoked := func(unit syntax.Node) bool { return a.isEvaluated(m, unit) && !a.Build.Folded(m, unit) }
	return a.Build.ProjectInvocations > 0 && slices.ContainsFunc(listUnits(m), isInvoked)
}

// FindSharedState returns those of the running modules whose variables another of them may write, and
// those writers, whether or not a fold has read them. It returns nil if one may write a built-in.
func (a *Analysis) FindSharedState(running []*source.Module) map[int]bool {
	p := a.newProgram(running)
	writers := slices.DeleteFunc(slices.Clone(running), func(m *source.Module) bool { return m.Tree == nil })
	if len(p.findBuiltinWrites(writers, true))+len(p.findComputedImportWrites(writers)) > 0 {
		return nil
	}
	indexes := map[int]bool{}
	for _, owner := range running {
		for s := range listVariables(owner) {
			// No fold reads the properties of a function or a regular expression, but running code does.
			if code := s.initializer(); !p.mayChange(s) && !syntax.IsFunction(code) && code.Kind() != syntax.RegExp {
				continue
			}
			for _, m := range p.findMutations(sharedObject{symbol: s}) {
				if m.trigger.Module != owner {
					indexes[owner.Index], indexes[m.trigger.Module.Index] = true, true
				}
			}
		}
	}
	return indexes
}
