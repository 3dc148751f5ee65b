// Package engine runs JavaScript: built-in methods for a fold (F-Eval-CallMethod), host packages
// (F-Host-NoSubstitution), and the files that cannot fold.
//
// Paths and [js.Value]s go in, and js.Values come out. Plain data is copied, and anything else
// stays in the engine behind a [js.Live]. esbuild strips types from one file at a time, this
// package links the results as a [Linker] says, and goja runs them. Code has no network, no processes
// and no writes, and fails when it asks for what was not granted or what goja would answer
// differently from Node. The package knows nothing of verdicts, and cannot bound memory.
package engine

import (
	"context"
	"io"
	"io/fs"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/dop251/goja"

	"github.com/tsad-dl/tsad-dl/js"
)

// DefaultTimeout applies when Options.Timeout is zero.
const DefaultTimeout = 10 * time.Second

// Options say what an Engine may read and do. The zero value suffices for [Engine.CallMethod].
type Options struct {
	// Linker finds the modules. Without it, none can be loaded.
	Linker Linker
	// FS holds the other files that code may read. A path above its root starts with `../`, and is passed on as it is.
	FS fs.FS
	// Dir is the absolute path of the root of FS. It gives import.meta.url. The default is `/`.
	Dir string
	// IsPackage names the files outside node_modules that are a package's, such as a host's module.
	// A package that is loading gets stubs for what the engine lacks, and errors point past it.
	IsPackage func(path string) bool
	// Modules are modules without a file, by specifier. Each is an object of exports.
	Modules map[string]js.Value
	// EntityMarkers are the keys, for Symbol.for, that mark a host's entities. See [js.Live.WrittenKeys].
	EntityMarkers []string
	// Env holds the environment variables that code may read. A nil value means granted but unset.
	Env map[string]*string
	// Allow grants the other sources of values that change from run to run.
	Allow Allow
	// Timeout bounds each call, and the top level of each module.
	Timeout time.Duration
	// OnUninterruptibleTimeout, if not nil, is called when code goes on well past Timeout, inside a built-in function
	// that cannot be interrupted. Only ending the process stops it then.
	OnUninterruptibleTimeout func(error)
	// CopiesSmallValues saves memory: small plain data is converted anew each time, and so loses its identity.
	CopiesSmallValues bool
	// Cache keeps compiled modules for other engines. It may be nil.
	Cache *Cache
	// Store keeps packages' transformed modules for other processes. It may be nil.
	Store Store
	// Console receives what code logs. It may be nil.
	Console io.Writer
}

// A Store holds data by a key of several parts. It may lose any entry, and calls may overlap.
type Store interface {
	Get(key ...string) ([]byte, bool)
	Put(data []byte, key ...string)
}

// Allow grants access to the clock, to randomness, and to the files below the root of Options.FS.
type Allow struct{ Clock, Random, Read bool }

// An Engine is one JavaScript runtime, which starts on first use. Its methods, and those of its
// Live values, may be called from any goroutine; they take turns.
type Engine struct {
	ctx     context.Context
	options Options
	methods primitiveMethods

	mu      sync.Mutex
	runtime *runtime
}

// New returns an engine that stops working once ctx is done.
func New(ctx context.Context, options Options) *Engine {
	if options.Timeout == 0 {
		options.Timeout = DefaultTimeout
	}
	if options.Console == nil {
		options.Console = io.Discard
	}
	return &Engine{ctx: ctx, options: options}
}

// runLocked runs f on the started runtime, and turns its error into one of this package's.
func runLocked[T any](e *Engine, f func(*runtime) (T, error)) (T, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.runtime == nil {
		e.runtime = newRuntime(e)
	}
	result, err := f(e.runtime)
	if err != nil {
		var zero T
		return zero, e.runtime.convertError(err)
	}
	return result, nil
}

// Import runs the file at path, unless it has run, and returns its exports.
func (e *Engine) Import(path string) (js.Live, error) {
	return runLocked(e, func(r *runtime) (js.Live, error) { return r.importModule(r.locateModule(path), false) })
}

// ImportPackage returns the namespace that `import … from specifier` reads in the file importer.
func (e *Engine) ImportPackage(specifier, importer string) (js.Live, error) {
	return runLocked(e, func(r *runtime) (js.Live, error) {
		requires := r.locateModule(importer).Instance == CommonJS
		m, err := r.resolveModule(Request{Importer: importer, Specifier: specifier, Requires: requires})
		if err != nil {
			return nil, err
		}
		return r.importModule(m, !requires)
	})
}

// Run imports each path in turn, as `await import(path)` does, and stops at the first failure.
// Values that are read afterwards show everything that the files did.
func (e *Engine) Run(paths []string) error {
	_, err := runLocked(e, func(r *runtime) (struct{}, error) {
		roots := make([]*module, len(paths))
		for i, path := range paths {
			roots[i] = r.locateModule(path)
		}
		return struct{}{}, r.runModules(roots)
	})
	return err
}

// Exports imports the file at path, unless it has run, and returns what it exports now, sorted by name.
func (e *Engine) Exports(path string) (*js.Object, error) {
	return runLocked(e, func(r *runtime) (*js.Object, error) { return r.convertExports(path) })
}

// ReleaseModules frees the modules and their data, after which no code of the engine may be run.
func (e *Engine) ReleaseModules() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if r := e.runtime; r != nil {
		r.modules, r.toEngine, r.conversions = map[string]*module{}, map[js.Value]*goja.Object{}, map[*goja.Object]*conversionRecord{}
	}
}

// HasRun reports whether the file at path has been imported or required, without a failure.
func (e *Engine) HasRun(path string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.runtime != nil && e.runtime.findEvaluated(path) != nil
}

// IsSelfContained reports whether all code so far has been the project's own, and has run from top
// to bottom with static imports only: no package, no `import()` or `require`, no promise.
func (e *Engine) IsSelfContained() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.runtime == nil || !e.runtime.usesExternalState
}

// ListFilesRead returns the path of every file that the engine has read, sorted.
func (e *Engine) ListFilesRead() []string {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.runtime == nil {
		return nil
	}
	read := slices.Collect(maps.Keys(e.runtime.files.read))
	if e.options.Linker != nil {
		read = append(read, e.options.Linker.ListFilesRead()...)
	}
	slices.Sort(read)
	return slices.Compact(read)
}
