package engine

import (
	"errors"
	"fmt"
	"time"

	"github.com/dop251/goja"
)

// builtin/timers.js holds the queues of Node's event loop. Each callback is one task here, after
// which goja runs the promise jobs. Time passes only between tasks, and at once.

// maxLateCallbacks bounds the callbacks that run after loading has ended.
const maxLateCallbacks = 10_000

var (
	errUnsettled     = errors.New("a top-level `await` never settles")
	errEndlessTimers = fmt.Errorf("timers are still pending after %d callbacks, so Node would not exit; clear or unref them", maxLateCallbacks)
	errLateWrite     = fmt.Errorf("a timer or process.nextTick changes an export after loading has ended; await it at the top level: %w", ErrInexact)
)

// hasCallbacks reports whether a process.nextTick callback is pending or, if includeTimers is set, a timer.
func (r *runtime) hasCallbacks(includeTimers bool) bool {
	queues, loaded := r.loadedBuiltins["timers"].(*goja.Object)
	if !loaded {
		return false
	}
	return getLength(queues.Get("ticks").(*goja.Object)) > 0 || includeTimers && queues.Get("referencedCount").ToInteger() > 0
}

// runCallbacks runs callbacks while isNeeded holds. It fails at an unhandled rejection, as Node does.
func (r *runtime) runCallbacks(isNeeded func() bool) (err error) {
	defer func() {
		if err != nil {
			r.discardCallbacks()
		}
	}()
	for deadline := time.Now().Add(r.options.Timeout); ; {
		if len(r.rejections) > 0 && !r.hasCallbacks(false) {
			return rejection{r.rejections[0].Result()}
		}
		if !isNeeded() {
			return nil
		}
		if time.Now().After(deadline) {
			return r.newTimeoutError()
		}
		if err := r.runWithTimeout(func() error { r.callBuiltin("timers", "runNextCallback"); return nil }); err != nil {
			return err
		}
	}
}

// discardCallbacks keeps the callbacks of a program that has failed from failing a later one.
func (r *runtime) discardCallbacks() {
	if r.hasCallbacks(true) {
		_ = r.runWithTimeout(func() error { r.callBuiltin("timers", "discardCallbacks"); return nil }) // if this fails, so does all later code
	}
}

// waitForModule runs callbacks until m is done, and then those of process.nextTick, which precede the next import.
func (r *runtime) waitForModule(m *module) error {
	err := r.runCallbacks(func() bool { return m.state == stateAwaiting && r.hasCallbacks(true) })
	switch {
	case m.failure != nil:
	case err == nil && m.state == stateAwaiting:
		return errUnsettled
	case err == nil:
		m.failure = r.runLateCallbacks(false)
	default:
		m.failure = err
	}
	return m.failure
}

// drainTimers runs the timers that are pending when last, the final file of the project, has loaded.
func (r *runtime) drainTimers(last *module) error {
	if last == nil || last.inPackage || !r.hasCallbacks(true) {
		return nil
	}
	last.failure = r.runLateCallbacks(true)
	r.epoch++
	if r.rejections = nil; last.failure != nil {
		return r.convertModuleError(last, last.failure)
	}
	return nil
}

// runLateCallbacks runs callbacks that no module awaits. They may throw, but may not change an
// export: its value under Node would depend on when the importer reads it.
func (r *runtime) runLateCallbacks(includeTimers bool) error {
	if !r.hasCallbacks(includeTimers) {
		return nil
	}
	var isUnchanged goja.Value
	err := r.runWithTimeout(func() error {
		var exports []goja.Value
		for _, m := range r.modules {
			if m.state == stateEvaluated && m.failure == nil && m.code != nil && !m.inPackage {
				exports = append(exports, r.findExportsObject(m))
			}
		}
		isUnchanged = r.callBuiltin("timers", "takeSnapshot", r.newGojaArray(exports))
		return nil
	})
	if err != nil {
		return err
	}
	count := 0
	if err := r.runCallbacks(func() bool { count++; return count <= maxLateCallbacks && r.hasCallbacks(includeTimers) }); err != nil {
		return err
	}
	return r.runWithTimeout(func() error {
		if r.hasCallbacks(includeTimers) {
			r.callBuiltin("timers", "discardCallbacks")
			return errEndlessTimers
		} else if !r.call(isUnchanged).ToBoolean() {
			return errLateWrite
		}
		return nil
	})
}
