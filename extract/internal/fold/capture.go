package fold

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// recordCapture is F-Capture, by F-Identity's reference test. A function is left to F-CallLeak.
func (e *moduleEvaluator) recordCapture(at syntax.Node, x *export) {
	captured := hasIdentity(x.value)
	if x == &x.module.namespace && !x.module.hasUnknownExports {
		captured = slices.ContainsFunc(x.module.exports, func(entry export) bool { return hasIdentity(entry.value) })
	}
	if captured {
		e.trace.recordCaptureEvent(x)
		e.recordHold(Hold{Span: getSpan(at), Target: x.module.Module})
	}
}

func hasIdentity(v js.Value) bool {
	if u, ok := v.(unknown); ok {
		return u.isObject
	}
	_, isFunction := v.(*function)
	return !js.IsPrimitive(v) && !isFunction
}

func (st *state) recordHold(h Hold) {
	st.trace.recordOperandEvent(HoldEvent, h.Target)
	holds := &st.currentModule.result.Holds
	if n := len(*holds); n == 0 || (*holds)[n-1].Target != h.Target || (*holds)[n-1].Leak != h.Leak {
		*holds = append(*holds, h)
	}
}

// captureFunctions is F-Capture for a function that is exported again, and so enters the namespace.
func (e *moduleEvaluator) captureFunctions(at syntax.Node, x *export) {
	if containsKind(x.value, js.KindFunction) {
		e.recordHold(Hold{Span: getSpan(at), Target: x.module.Module})
	}
}

// captureInFactory is F-Capture, by the entity test, for a factory body's read n of a top-level name
// or of its members. Interpreting a composite imports nothing from its module, so no other edge
// connects the caller to an entity that this module has imported.
func (st *state) captureInFactory(n syntax.Node, v js.Value) {
	if st.module.isHostSource || !carriesLive(v) && !containsKind(v, js.KindPending) {
		return
	}
	n = syntax.FindAccessRoot(n)
	binding, bound := n.Binding()
	if !bound || !binding.TopLevel() {
		return
	}
	if slot := &st.module.bindings[binding.Index()]; slot.export != nil {
		st.recordHold(Hold{Span: st.locateInCurrentModule(n), Target: slot.export.module.Module})
	} else if slot.dependencies&dependsOnImportedEntity != 0 {
		st.recordHold(Hold{Span: st.locateInCurrentModule(n), Target: st.module.Module, Leak: true})
	}
}

// recordLeak is F-CallLeak, by F-Identity's entity test.
func (st *state) recordLeak(call syntax.Node, from *module, result js.Value, args []js.Value) {
	if !carriesLive(result) {
		return
	}
	seen := map[js.Value]bool{}
	for _, argument := range args {
		st.collectLiveObjects(argument, seen)
	}
	if st.collectLiveObjects(result, seen) {
		st.dependencies |= dependsOnImportedEntity
		st.recordHold(Hold{Span: st.locateInCurrentModule(call), Target: from.Module, Leak: true})
	}
}

// locateInCurrentModule returns the span in the current module's source that has led to call.
func (st *state) locateInCurrentModule(call syntax.Node) Span {
	switch {
	case st.callSite != nil && st.callSite.module == st.currentModule:
		return getSpan(st.callSite.call)
	case st.module == st.currentModule:
		return getSpan(call)
	}
	return Span{}
}

// carriesLive is F-Val-Live.
func carriesLive(v js.Value) bool {
	contents := js.Summarize(v).Contents
	return contents.Has(js.KindLive) || contents.Has(js.KindFunction)
}

// collectLiveObjects adds the parts of v to seen, and reports whether a live one was not there yet.
func (st *state) collectLiveObjects(v js.Value, seen map[js.Value]bool) (found bool) {
	if !carriesLive(v) || seen[v] {
		return false
	}
	seen[v] = true
	if kind := v.Kind(); kind != js.KindArray && kind != js.KindObject {
		return true
	}
	for part := range iterateMembers(v) {
		st.chargeSteps(1)
		found = st.collectLiveObjects(part, seen) || found
	}
	return found
}
