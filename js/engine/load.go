package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	goruntime "runtime"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A module is one instance of a file, a Node module or one of Options.Modules.
type module struct {
	// Target has the specifier as its Path if there is no file.
	Target
	state moduleState
	// inPackage says that the module belongs to a package, or is imported by one that does.
	inPackage bool
	// failure is why the module could not be loaded, linked or evaluated.
	failure error
	file    File
	// code is nil if there is no file, and provide gives the exports then.
	code    *compiledModule
	provide func() goja.Value
	// requested match code.requests, and dependencies are those of them that are evaluated first.
	requested, dependencies []*module

	// summary is that of a module on demand, once it is needed. rowText replaces the text for one row of a generated table.
	summary *moduleSummary
	rowText string
	// lazyText, if not empty, is the text with some declarations deferred.
	lazyText string

	// For an ES module: its imports, the generator of its body, and a getter for each of code.locals.
	scope, body *goja.Object
	getters     []goja.Value
	// bindings match code.imports until scope has them. values replace getters once a module that returnsExports has run.
	bindings []binding
	values   []goja.Value
	// For any other: its `module` object, that of the module that first required it, and the values that ES modules import.
	commonJS, parent, importedValues *goja.Object
	// namespace and requiredValue are made on first use.
	namespace     *goja.Object
	requiredValue goja.Value

	// pending counts the dependencies that still await, and waiters run once this module is done.
	pending int
	waiters []func() error
}

type moduleState uint8

const (
	stateCreated moduleState = iota
	stateLoaded
	stateLinked
	stateEvaluating // its dependencies or its body are being evaluated
	stateAwaiting   // for a top-level `await`, its own or a dependency's
	stateEvaluated
)

const virtualPrefix = "virtual:"

func (m *module) isES() bool { return m.code != nil && m.code.isModule() }

func (m *module) isVirtual() bool {
	return m.provide != nil && strings.HasPrefix(m.Path, virtualPrefix)
}

// key names a module in runtime.modules and in goja's stack frames.
func (t Target) key() string {
	return t.Path + [...]string{CommonJS: "?commonjs", TypedJSON: "?json", NodeModule: "?provided"}[t.Instance]
}

func (r *runtime) getModule(target Target) *module {
	m := r.modules[target.key()]
	if m == nil {
		m = &module{Target: target}
		m.inPackage = m.isOnDemand() || isInPackage(m.Path) || r.options.IsPackage != nil && r.options.IsPackage(m.Path)
		r.modules[target.key()], r.usesExternalState = m, r.usesExternalState || m.isOnDemand()
	}
	return m
}

var errNoLinker = errors.New("the engine has no Options.Linker")

// locateModule returns the module that an import of a file gives. One that cannot be located holds the failure.
func (r *runtime) locateModule(file string) *module {
	target, err := Target{}, errNoLinker
	if r.options.Linker != nil {
		target, err = r.options.Linker.Locate(file)
	}
	if err != nil {
		return &module{Target: Target{Path: file}, state: stateLoaded, failure: err}
	}
	return r.getModule(target)
}

// resolveModule returns the module that a request names.
func (r *runtime) resolveModule(q Request) (*module, error) {
	if exports, ok := r.options.Modules[q.Specifier]; ok {
		return r.getProvidedModule(virtualPrefix+q.Specifier, func() goja.Value { return r.toJS(exports) }), nil
	}
	if r.options.Linker == nil {
		return nil, errNoLinker
	}
	switch target, err := r.options.Linker.Resolve(q); {
	case err != nil:
		return nil, err
	case target.Instance == NodeModule:
		return r.getProvidedModule("node:"+target.Path, func() goja.Value { return r.getNodeModule(target.Path) }), nil
	case IsStubbedPackage(q.Specifier):
		return r.getProvidedModule("compiler:"+q.Specifier, func() goja.Value { return r.newCompilerStub(q.Specifier) }), nil
	default:
		return r.getModule(target), nil
	}
}

// IsStubbedPackage reports whether the engine loads a stub in place of the package that specifier names.
func IsStubbedPackage(specifier string) bool {
	name, _, _ := strings.Cut(specifier, "/")
	return containsMember(stubbedPackages, name)
}

func (r *runtime) getProvidedModule(name string, provide func() goja.Value) *module {
	target := Target{Path: name, Instance: NodeModule}
	if r.modules[target.key()] == nil {
		r.modules[target.key()] = &module{Target: target, state: stateLoaded, provide: provide}
	}
	return r.modules[target.key()]
}

// loadModules compiles the roots and all that they import, on every core. A module that cannot be loaded
// keeps its failure, which surfaces when it is linked.
func (r *runtime) loadModules(roots ...*module) {
	if !slices.ContainsFunc(roots, func(m *module) bool { return m.state == stateCreated }) {
		return
	}
	type job struct {
		module *module
		store  Store
	}
	const backlog = 64 // keeps the workers busy while this goroutine resolves imports
	jobs, done := make(chan job, backlog), make(chan *module, backlog)
	defer close(jobs)
	startWorkers := sync.OnceFunc(func() {
		for range goruntime.GOMAXPROCS(0) {
			go func() {
				for j := range jobs {
					j.module.failure = r.compileModule(j.module, j.store)
					done <- j.module
				}
			}()
		}
	})
	for queue, busy := slices.Clone(roots), 0; len(queue) > 0 || busy > 0; {
		if len(queue) == 0 || busy == backlog {
			queue, busy = append(queue, r.resolveRequests(<-done)...), busy-1
			continue
		}
		m := queue[0]
		if queue = queue[1:]; m.state == stateCreated {
			m.state, busy, r.files.read[m.Path] = stateLoaded, busy+1, true
			j := job{module: m}
			if m.isOnDemand() && m.rowText == "" {
				m.lazyText = r.deferDeclarations(m)
			}
			if m.inPackage { // a project's source is not copied out of it
				j.store = r.options.Store
			}
			if busy == 1 && len(queue) == 0 { // as most modules on demand are, alone; a new goroutine would have to grow its stack
				m.failure = r.compileModule(m, j.store)
				done <- m
				continue
			}
			startWorkers()
			jobs <- j
		}
	}
}

func (r *runtime) compileModule(m *module, store Store) (err error) {
	defer func() {
		if panicValue := recover(); panicValue != nil {
			err = &Error{Path: m.Path, Err: fmt.Errorf("the JavaScript engine cannot compile the file: %v", panicValue)}
		}
	}()
	if r.ctx.Err() != nil {
		return context.Cause(r.ctx)
	}
	if m.file, err = r.options.Linker.Load(m.Target); err != nil {
		return err
	}
	if text := cmp.Or(m.rowText, m.lazyText); text != "" {
		m.file.Text = text
		if tree, syntaxErr := syntax.Parse(text, m.file.Dialect); syntaxErr == nil && m.file.Tree != nil {
			m.file.Tree = tree
		} else {
			m.file.Tree = nil
		}
	}
	m.code, err = r.options.Cache.compile(m.Target, m.file, store)
	return err
}

// resolveRequests returns the modules to load next.
func (r *runtime) resolveRequests(m *module) []*module {
	if m.code == nil {
		return nil
	}
	if !m.isES() {
		return r.resolveStaticRequires(m)
	}
	m.requested = make([]*module, len(m.code.requests))
	for i, request := range m.code.requests {
		isDeferred := m.isOnDemand() && !request.isBare
		if isDeferred && !r.getSummary(m).usedByCode[request.specifier] {
			continue
		}
		dependency, err := r.resolveModule(Request{Importer: m.Path, Specifier: request.specifier, Attributes: request.attributes})
		if err != nil && isDeferred {
			continue // reading one of its names reports it
		}
		if err != nil {
			m.failure = m.code.locateError(1, request.offset, err)
			return nil
		}
		dependency.inPackage = dependency.inPackage || m.inPackage
		if m.requested[i] = dependency; request.isBare || r.isEager(m, dependency) {
			m.dependencies = append(m.dependencies, dependency)
		}
	}
	return m.dependencies
}

// resolveStaticRequires only lets those modules be compiled in parallel. The `require` reports any failure.
func (r *runtime) resolveStaticRequires(m *module) (required []*module) {
	for _, specifier := range m.file.StaticRequires {
		if dependency, err := r.resolveModule(Request{Importer: m.Path, Specifier: specifier, Requires: true}); err == nil && !dependency.isOnDemand() {
			dependency.inPackage, required = dependency.inPackage || m.inPackage, append(required, dependency)
		}
	}
	return required
}

// importModule returns the exports of m as its source declares them or, with isImported, as an ES module imports them.
func (r *runtime) importModule(m *module, isImported bool) (js.Live, error) {
	if r.isEvaluatedOnImport(m) {
		if err := r.runModules([]*module{m}); err != nil {
			return nil, err
		}
	}
	var namespace *live
	err := r.runWithTimeout(func() error {
		if isImported {
			r.rethrow(r.copyImportedValues(m))
			namespace = r.getLive(r.getNamespace(m))
		} else {
			namespace = r.getLive(r.findExportsObject(m))
		}
		namespace.isNamespace = true
		return nil
	})
	return namespace, err
}

// findEvaluated returns an instance of the file at path that has run, or nil.
func (r *runtime) findEvaluated(path string) *module {
	for _, instance := range [...]Instance{ESModule, CommonJS, TypedJSON} {
		if m := r.modules[Target{Path: path, Instance: instance}.key()]; m != nil && m.state == stateEvaluated && m.failure == nil {
			return m
		}
	}
	return nil
}

// readExports yields the properties of findExportsObject, sorted by name. It makes no namespace, which is costly.
func (r *runtime) readExports(m *module) iter.Seq2[string, goja.Value] {
	return func(yield func(string, goja.Value) bool) {
		if !m.isES() {
			object := r.findExportsObject(m)
			for _, name := range slices.SortedFunc(slices.Values(object.Keys()), js.CompareStrings) {
				if !yield(name, object.Get(name)) {
					return
				}
			}
			return
		}
		for _, name := range r.listExports(m) {
			b, err := r.findBinding(m, name)
			if r.abortOn(err); b.module == nil {
				continue
			}
			value := b.getConstant()
			if value == nil {
				value = r.call(r.getBindingGetter(b))
			}
			if !yield(name, value) {
				return
			}
		}
	}
}

func (r *runtime) convertExports(path string) (exports *js.Object, err error) {
	m := r.findEvaluated(path)
	if m == nil {
		m = r.locateModule(path)
		if err := r.runModules([]*module{m}); err != nil {
			return nil, err
		}
	}
	err = r.runWithTimeout(func() error {
		var properties []js.Property
		for name, value := range r.readExports(m) {
			properties = append(properties, js.Property{Key: name, Value: r.fromJS(value, 0)})
		}
		exports = js.NewObject(properties)
		return nil
	})
	if err != nil {
		r.epoch++ // the conversion was cut short
		return nil, r.convertModuleError(m, err)
	}
	return exports, nil
}
