package fold

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

const timeoutHint = "Correct the code, or raise the timeout (--timeout)"

// runCode is the only entry point into code of a host or of the project. It returns what run gives for n,
// or fails by rule. code identifies the function, getter or module. Code that has timed out is not tried again,
// so that many files which reach one infinite loop cost one timeout, and files that do not reach it are not affected.
func (h *hostBridge) runCode(n syntax.Node, rule string, code any, run func() (js.Value, error)) js.Value {
	if len(h.timeouts) > 0 && h.timeouts[getTimeoutKey(code)] != "" {
		location := h.timeouts[getTimeoutKey(code)]
		return h.fail(n, diagnosticText{XLimit, diagnostic.Sprintf("%s was not evaluated, because of an earlier timeout at %s", quoteSource(n), location), timeoutHint})
	}
	v, err := run()
	if err == nil {
		return h.checkValueSize(n, v)
	}
	rejection := describeEngineError(n, err)
	switch {
	case errors.Is(err, engine.ErrTooManyTimeouts): // as a verdict, this would depend on unrelated files
		h.err = fmt.Errorf("%w; the code that timed out is called at %s", err, strings.Join(slices.Sorted(maps.Values(h.timeouts)), ", "))
	case errors.Is(err, engine.ErrTimeout):
		h.timeouts[getTimeoutKey(code)] = h.module.FormatLocation(n.Start())
	case errors.Is(err, js.ErrNotData):
		rejection = h.describeOpaqueValue(n)
	case rule == "F-Import" && errors.Is(err, engine.ErrNotFound):
		rejection = diagnosticText{rule, diagnostic.Sprintf("%s cannot be loaded: %s", quoteSource(n), diagnostic.Value(err.Error())), "Install the package"}
	case rule == "F-Import":
		rejection = diagnosticText{rule, diagnostic.Sprintf("%s cannot be loaded: %s", quoteSource(n), diagnostic.Value(err.Error())), "Fix the imported module, or grant the access that it needs"}
	case rejection.rule == XThrows && rule != XThrows: // the specification's rule is the reason, and ours tells the importers
		h.fail(n, diagnosticText{rule, rejection.message, rejection.hint})
	}
	return h.fail(n, rejection)
}

// describeEngineError describes an error from the engine or from a conversion.
func describeEngineError(n syntax.Node, err error) diagnosticText {
	var exception *engine.Exception
	stoppedMessage := diagnostic.Sprintf("%s was stopped: %s", quoteSource(n), diagnostic.Value(err.Error()))
	switch {
	case errors.As(err, &exception) || errors.Is(err, js.ErrNotConvertible):
		return diagnosticText{XThrows, diagnostic.Sprintf("%s throws: %s", quoteSource(n), diagnostic.Value(err.Error())), "Correct the value"}
	case errors.Is(err, engine.ErrDenied): // the code is not a pure function of its arguments
		return diagnosticText{"F-Host-Admission", stoppedMessage, "Pass the value in as a build parameter (--param), or grant it"}
	case errors.Is(err, engine.ErrInexact):
		return diagnosticText{XOpaque, stoppedMessage, hintNoEquivalent}
	case errors.Is(err, engine.ErrTimeout):
		return diagnosticText{XLimit, stoppedMessage, timeoutHint}
	}
	return diagnosticText{XLimit, stoppedMessage, "Reduce the work that the code does"}
}

// cannotInvoke reports whether the call n must be left out: it may be unreachable, or real
// code would get an argument that is not real.
func (h *hostBridge) cannotInvoke(n syntax.Node, function hostCallee, args []js.Value) bool {
	h.chargeSteps(stepsPerEngine)
	if function.failed || h.speculative || anyContainsKind(args, js.KindUnknown) || h.isBudgetExhausted() {
		return true
	}
	if function.live != nil && slices.ContainsFunc(args, func(v js.Value) bool { return js.Summarize(v).Contents.HasOpaque() }) {
		h.fail(n, h.describeOpaqueValue(n))
		return true
	}
	return false
}

// invokeCallee calls a host's function. Where none is loaded, the result is an envelope of the given kind.
func (h *hostBridge) invokeCallee(n syntax.Node, function hostCallee, kind js.EnvelopeKind, rule string, args []js.Value) js.Value {
	if h.cannotInvoke(n, function, args) {
		return unknown{}
	}
	if function.live == nil {
		return h.checkValueSize(n, h.newEnvelope(kind, function.name, js.Property{Key: "args", Value: js.NewArray(args)}))
	}
	return h.callLive(n, rule, function.live, js.Undefined, args...)
}

func (h *hostBridge) callLive(n syntax.Node, rule string, function js.Live, this js.Value, args ...js.Value) js.Value {
	return h.runCode(n, rule, function, func() (js.Value, error) { return function.Call(this, args) })
}

// A getter is the code behind the property key of base.
type getter struct {
	base js.Live
	key  string
}

// getTimeoutKey returns the key of code in hostBridge.timeouts. The instances of a class share its getters.
func getTimeoutKey(code any) any {
	if g, isGetter := code.(getter); isGetter && g.base.Kind() == js.KindLive {
		if class := g.base.Class(); class != "" && class != "Object" && class != "Module" {
			return [2]string{class, g.key}
		}
	}
	return code
}

// readLiveProperty reads a property of a live object, by its real getter (F-Val-Live).
func (h *hostBridge) readLiveProperty(n syntax.Node, base js.Live, key string) js.Value {
	if (key == "__proto__" || key == "constructor" || key == "prototype" || base.Kind() == js.KindFunction) && !base.HoldsData(key) {
		return h.fail(n, describeInheritedKey(key))
	}
	h.chargeSteps(stepsPerEngine)
	return h.runCode(n, XThrows, getter{base, key}, func() (js.Value, error) { return base.Get(key) })
}

func (h *hostBridge) readLiveEntries(n syntax.Node, base js.Live) ([]js.Property, bool) {
	var keys []string
	if isUnknown(h.runCode(n, XThrows, base, func() (_ js.Value, err error) {
		keys, err = base.Keys()
		return base, err
	})) {
		return nil, false
	}
	properties := make([]js.Property, len(keys))
	for i, key := range keys {
		properties[i] = js.Property{Key: key, Value: h.readLiveProperty(n, base, key)}
	}
	return properties, true
}

// convertToString returns the text of v if it is an object of a host's that has one, and else v.
// added asks for the conversion of `+`, which tries valueOf first.
func (h *hostBridge) convertToString(n syntax.Node, v js.Value, added bool) js.Value {
	switch object := unwrapPending(v).(type) {
	case *js.Envelope:
		if instance, described := h.instances[object]; described {
			return js.String(instance.Text)
		}
	case js.Live:
		h.chargeSteps(stepsPerEngine)
		return h.runCode(n, XThrows, getter{object, "toString"}, func() (js.Value, error) { return h.Engine.ToString(object, added) })
	}
	return v
}

// isMarked reports whether v carries one of a host's markers. A host that names none marks everything.
func isMarked(v js.Live, markers []string) bool {
	return len(markers) == 0 || slices.ContainsFunc(markers, v.Marked)
}
