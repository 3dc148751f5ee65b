package engine

import (
	"slices"

	"github.com/dop251/goja"
)

// runModules imports each root in turn, and waits for it.
func (r *runtime) runModules(roots []*module) error {
	const batchSize = 256 // keeps all cores busy, and few compiled modules in memory
	var last *module
	for i, root := range roots {
		if i%batchSize == 0 {
			r.loadModules(roots[i:min(i+batchSize, len(roots))]...)
		}
		if root.state == stateEvaluated && root.failure == nil {
			continue
		}
		r.failedModule = nil
		err := r.runWithTimeout(func() error { return r.linkAndEvaluate(root) })
		if err == nil {
			err = r.waitForModule(root)
		}
		r.epoch++
		r.loadedEpoch, r.rejections = r.epoch, nil
		if err != nil {
			return r.convertModuleError(root, err)
		}
		last = root
	}
	return r.drainTimers(last)
}

// A rejection is the reason of a rejected promise.
type rejection struct{ reason goja.Value }

func (rejection) Error() string { return "a promise was rejected" }

func (r *runtime) trackRejection(promise *goja.Promise, operation goja.PromiseRejectionOperation) {
	if operation == goja.PromiseRejectionReject {
		r.rejections = append(r.rejections, promise)
	} else if i := slices.Index(r.rejections, promise); i >= 0 {
		r.rejections = slices.Delete(r.rejections, i, i+1)
	}
}

// linkAndEvaluate links a loaded module, and evaluates it as far as that needs no waiting.
func (r *runtime) linkAndEvaluate(m *module) error {
	if err := r.linkModule(m); err != nil {
		return err
	}
	return r.evaluateModule(m)
}

// evaluateModule runs m after its dependencies. It recurses in Go, whose stack grows, and not in
// JavaScript, so a chain of imports may be of any length.
func (r *runtime) evaluateModule(m *module) error {
	if m.state != stateLinked {
		return m.failure
	}
	m.state = stateEvaluating
	for _, dependency := range m.dependencies {
		if m.failure = r.evaluateModule(dependency); m.failure == nil {
			m.failure = r.copyImportedValues(dependency)
		}
		if m.failure != nil {
			return m.failure
		}
		if dependency.state == stateAwaiting {
			m.pending++
			dependency.waiters = append(dependency.waiters, func() error { return r.resumeModule(m, dependency) })
		}
	}
	if m.pending > 0 {
		m.state = stateAwaiting
		return nil
	}
	return r.executeModule(m)
}

// resumeModule tells m that a dependency for which it waited is done.
func (r *runtime) resumeModule(m, dependency *module) error {
	switch m.pending--; {
	case m.failure != nil:
	case dependency.failure != nil:
		return r.finishModule(m, dependency.failure)
	case m.pending == 0:
		return r.executeModule(m)
	}
	return m.failure
}

func (r *runtime) executeModule(m *module) error {
	r.resetTimeout()
	r.usesExternalState = r.usesExternalState || m.inPackage
	defer r.running.Store(r.running.Swap(m))
	switch r.defineImports(m); {
	case !m.isES():
		return r.finishModule(m, r.catchError(func() { r.executeCommonJS(m) }))
	case !m.code.awaits:
		return r.finishModule(m, r.catchError(func() { m.setResult(r.call(r.support.Get("step"), m.body)) }))
	}
	m.state = stateAwaiting
	done := func(failure func(goja.Value) error) goja.Value {
		return r.newFunction(func(call goja.FunctionCall) goja.Value {
			if err := r.finishModule(m, failure(call.Argument(0))); isUncatchable(err) {
				panic(err)
			}
			return goja.Undefined()
		})
	}
	fulfilled, rejected := done(func(v goja.Value) error { m.setResult(v); return nil }), done(func(v goja.Value) error { return rejection{v} })
	if err := r.catchError(func() { r.call(r.support.Get("drive"), m.body, fulfilled, rejected) }); err != nil {
		return r.finishModule(m, err)
	}
	return m.failure
}

// setResult takes the result of the body of an ES module, and frees what only the body needed.
func (m *module) setResult(result goja.Value) {
	if m.code.returnsExports {
		m.values, m.body, m.scope = listElements(result), nil, nil
		m.code.program, m.code.imports, m.code.isImported, m.code.locals = nil, nil, nil, nil
	}
}

// finishModule records the end of m, and tells those that wait. It returns an error that must end the task, if any.
func (r *runtime) finishModule(m *module, failure error) error {
	m.state, m.failure = stateEvaluated, failure
	if failure != nil && (r.failedModule == nil || r.failedModule.failure != failure) { //nolint:errorlint // the same failure, passed on
		r.failedModule = m
	}
	waiters := m.waiters
	m.waiters = nil
	for _, waiter := range waiters {
		if err := waiter(); isUncatchable(err) {
			return err
		}
	}
	return failure
}

// catchError returns the error with which f panics.
func (r *runtime) catchError(f func()) error {
	call, _ := goja.AssertFunction(r.newFunction(func(goja.FunctionCall) goja.Value {
		f()
		return goja.Undefined()
	}))
	_, err := call(nil)
	return err
}
