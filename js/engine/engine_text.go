package engine

import (
	"fmt"
	"strings"

	"github.com/dop251/goja"
)

// Some text is the engine's own, where Node has another: most built-in error messages, every stack,
// and the source of some functions. The project's code is refused when it reads such text, except to
// log or throw it. Libraries read it to classify values, so they get it with a marker, and a string
// with the marker is refused when it leaves the engine or becomes bytes.

// textMarker is a comment, so that marked source still parses. Its digits survive escaping and changes of case.
const (
	markerDigits = "7301946285517093"
	textMarker   = "/*" + markerDigits + "*/"
)

// engineText is the runtime's state for such text.
type engineText struct {
	// isReporting says that the arguments of a console method, or the operand of a `throw`, are being evaluated.
	isReporting   bool
	hasMarkedText bool
}

// releaseEngineText returns marked, which contains textMarker, to code that may read it.
func (r *runtime) releaseEngineText(kind, marked string) goja.Value {
	if !r.isReporting {
		r.refuseInProject(kind)
	}
	r.hasMarkedText = true
	return r.vm.ToValue(marked)
}

func (r *runtime) setReporting(isReporting bool) { r.isReporting = isReporting }

// refuseMarkedText ends the task if text derives from the engine's own.
func (r *runtime) refuseMarkedText(text string) {
	if r.hasMarkedText && strings.Contains(text, markerDigits) {
		r.refuseInexact(fmt.Sprintf("the string %.80q, which holds an error's text or a function's source", removeMarkers(text)))
	}
}

func removeMarkers(text string) string { return strings.ReplaceAll(text, textMarker, "") }

// findCaller returns the path of the innermost module on the call stack, and whether it belongs to a package.
func (r *runtime) findCaller() (file string, inPackage bool) {
	const maxFrameCount = 24
	for _, frame := range r.vm.CaptureCallStack(maxFrameCount, nil) {
		if m := r.modules[frame.SrcName()]; m != nil {
			return m.Path, m.inPackage
		} else if isInPackage(frame.SrcName()) {
			return frame.SrcName(), true
		}
	}
	return "", false
}

func (r *runtime) isCalledByPackage() bool {
	_, inPackage := r.findCaller()
	return inPackage
}
