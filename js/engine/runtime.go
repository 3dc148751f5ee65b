package engine

import (
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dop251/goja"

	"github.com/tsad-dl/tsad-dl/js"
)

const (
	// maxCallDepth is a little more than Node's stack holds.
	maxCallDepth = 12_000
	// maxTimeouts ends a build in which a host loops for each of many files.
	maxTimeouts = 10
)

// A runtime is a started Engine. Its methods need the engine's lock.
type runtime struct {
	*Engine
	vm *goja.Runtime
	intrinsics
	sandbox
	adapterState
	files   *fileView
	modules map[string]*module
	// running is the module whose top level is being executed, if any. The watchdog reads it too.
	running atomic.Pointer[module]
	// failedModule is the module whose own code failed last in the current import.
	failedModule *module
	// usesExternalState is the opposite of [Engine.IsSelfContained].
	usesExternalState bool
	// rejections are the rejected promises that nothing handles yet.
	rejections []*goja.Promise

	toEngine    map[js.Value]*goja.Object
	conversions map[*goja.Object]*conversionRecord
	lives       map[goja.Value]*live
	// epoch counts the times that code may have changed objects, and loaded is its value when a
	// module last ran.
	epoch, loadedEpoch int

	task     func() error
	taskErr  error
	watchdog watchdog
	timeouts int
}

// intrinsics are taken from the runtime before any code can replace them.
type intrinsics struct {
	objectPrototype, arrayPrototype *goja.Object
	ownKeys, get, set, has          nativeFunction
	freeze, isArray, symbolFor      nativeFunction
	defineProperty, getDescriptor   nativeFunction
	// These are methods of Object.prototype.
	isEnumerable, lookupGetter, lookupSetter nativeFunction
	// enter calls runTask from JavaScript, so that goja keeps promise jobs until the task is over.
	enter func() error
	// idle runs one instruction.
	idle goja.Callable
	// support holds the exports of builtin/support.js.
	support *goja.Object
}

func newRuntime(e *Engine) *runtime {
	vm := goja.New()
	vm.SetMaxCallStackSize(maxCallDepth)
	r := &runtime{
		Engine:      e,
		vm:          vm,
		files:       newFileView(e.options.FS, e.options.Dir),
		modules:     map[string]*module{},
		toEngine:    map[js.Value]*goja.Object{},
		conversions: map[*goja.Object]*conversionRecord{},
		lives:       map[goja.Value]*live{},
		epoch:       1,
	}
	member := func(global, name string) nativeFunction {
		return exportNativeFunction(vm.Get(global).ToObject(vm).Get(name))
	}
	r.intrinsics = intrinsics{
		objectPrototype: vm.NewObject().Prototype(),
		arrayPrototype:  vm.NewArray().Prototype(),
		ownKeys:         member("Reflect", "ownKeys"),
		set:             member("Reflect", "set"),
		get:             member("Reflect", "get"),
		has:             member("Reflect", "has"),
		defineProperty:  member("Reflect", "defineProperty"),
		getDescriptor:   member("Reflect", "getOwnPropertyDescriptor"),
		freeze:          member("Object", "freeze"),
		isArray:         member("Array", "isArray"),
		symbolFor:       member("Symbol", "for"),
		isEnumerable:    member("Object", "propertyIsEnumerable"),
		lookupGetter:    member("Object", "__lookupGetter__"),
		lookupSetter:    member("Object", "__lookupSetter__"),
	}
	r.installSandbox()
	r.idle, _ = goja.AssertFunction(r.support.Get("idle"))
	enter, _ := goja.AssertFunction(r.support.Get("enter"))
	runTask := vm.ToValue(func(goja.FunctionCall) goja.Value {
		r.taskErr = r.task()
		return goja.Undefined()
	})
	r.enter = func() error {
		_, err := enter(nil, runTask)
		return err
	}
	vm.SetPromiseRejectionTracker(r.trackRejection)
	vm.SetAsyncContextTracker(jobTracker{r})
	return r
}

// A jobTracker notices that code waits for a promise.
type jobTracker struct{ *runtime }

func (t jobTracker) Grab() any {
	t.usesExternalState = true
	return nil
}

func (jobTracker) Resumed(any) {}
func (jobTracker) Exited()     {}

// runWithTimeout runs task and then the promise jobs, under the time limit. A task fails by returning an error,
// or as goja's functions do, by panicking.
func (r *runtime) runWithTimeout(task func() error) (err error) {
	if r.timeouts >= maxTimeouts {
		return ErrTooManyTimeouts
	}
	if r.ctx.Err() != nil {
		return context.Cause(r.ctx)
	}
	r.watchdog.start(r)
	defer func() {
		if r.watchdog.stop(r.vm) {
			r.timeouts++
		}
		if panicValue := recover(); panicValue != nil {
			err = fmt.Errorf("the JavaScript engine failed: %v", panicValue)
		}
	}()
	r.task, r.taskErr, r.isReporting = task, nil, false
	if err := r.enter(); r.taskErr == nil {
		return err
	}
	return r.taskErr
}

func (r *runtime) newTimeoutError() error {
	return fmt.Errorf("%w after %v", ErrTimeout, r.options.Timeout)
}

// abort ends the current task with err, past any `catch`.
func (r *runtime) abort(err error) {
	r.vm.Interrupt(err)
	_, interrupted := r.idle(nil)
	panic(interrupted)
}

// A watchdog interrupts a task that outlasts the time limit or the context. A fold has many tasks
// of microseconds, so it does not time each, but checks the deadline periodically while there are any.
type watchdog struct {
	mu       sync.Mutex
	task     int // counts the tasks that have ended
	deadline time.Time
	running  bool // a task is, and has not been interrupted
	watching bool // a check is scheduled
	timedOut bool
}

const deadlineCheckInterval = 10 * time.Millisecond

// resetTimeout starts the time limit afresh, which lets a graph of modules be of any size.
func (r *runtime) resetTimeout() {
	w := &r.watchdog
	w.mu.Lock()
	defer w.mu.Unlock()
	w.deadline = time.Now().Add(r.options.Timeout)
}

func (w *watchdog) start(r *runtime) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.deadline, w.running = time.Now().Add(r.options.Timeout), true
	if !w.watching {
		w.watching = true
		time.AfterFunc(deadlineCheckInterval, func() { w.checkDeadline(r) })
	}
}

func (w *watchdog) checkDeadline(r *runtime) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.watching = w.running; !w.running {
		return
	}
	reason := context.Cause(r.ctx)
	if w.timedOut = reason == nil && time.Now().After(w.deadline); w.timedOut {
		reason = r.newTimeoutError()
	}
	if reason == nil {
		time.AfterFunc(deadlineCheckInterval, func() { w.checkDeadline(r) })
		return
	}
	r.vm.Interrupt(reason)
	task := w.task
	w.running, w.watching = false, false
	time.AfterFunc(interruptGracePeriod, func() { w.checkUninterruptible(r, task, reason) })
}

// interruptGracePeriod is how long an interrupted task gets to return from a built-in function.
const interruptGracePeriod = 2 * time.Second

func (w *watchdog) checkUninterruptible(r *runtime, task int, reason error) {
	w.mu.Lock()
	isUninterruptible := w.task == task
	w.mu.Unlock()
	if !isUninterruptible || r.options.OnUninterruptibleTimeout == nil {
		return
	}
	reason = fmt.Errorf("%w, inside a built-in function such as a regular expression", reason)
	if m := r.running.Load(); m != nil {
		reason = &Error{Path: m.Path, Err: reason}
	}
	r.options.OnUninterruptibleTimeout(reason)
}

func (w *watchdog) stop(vm *goja.Runtime) (timedOut bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.task, w.running = w.task+1, false
	vm.ClearInterrupt()
	timedOut, w.timedOut = w.timedOut, false
	return timedOut
}

// newFunction wraps f for JavaScript.
func (r *runtime) newFunction(f func(goja.FunctionCall) goja.Value) goja.Value {
	return r.vm.ToValue(f)
}

// call calls a function from within a task.
func (r *runtime) call(function goja.Value, args ...goja.Value) goja.Value {
	f, _ := goja.AssertFunction(function)
	return must(f(nil, args...))
}

// must passes a failure of goja's on to the JavaScript that is running.
func must[T any](v T, err error) T {
	panicOnError(err)
	return v
}

func panicOnError(err error) {
	if err != nil {
		panic(err)
	}
}
