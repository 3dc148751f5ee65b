package fold

import (
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// Rules that the specification does not have.
const (
	XEffect = "X-Effect"
	XLimit  = "X-Limit"
	XOpaque = "X-Opaque"
	XSyntax = "X-Syntax"
	XThrows = "X-Throws"
)

// A Failure is a located rejection (F-Reason).
type Failure struct {
	Span
	Rule    string
	Message diagnostic.Message
	// Hint is a suggested fix, as a sentence without its full stop.
	Hint string
	// Declarator names the export whose evaluation failed, if there is one.
	Declarator string

	module *module
	node   syntax.Node // Absent if only the span is known
	cause  *Failure    // the failure in a function, a composite or a const that this one reports
}

// FindCause returns the innermost failure that f reports, and its module. Both are nil if f is at the code that fails.
func (f *Failure) FindCause() (*Failure, *source.Module) {
	if f.cause == nil {
		return nil, nil
	}
	for f.cause != nil {
		f = f.cause
	}
	return f, f.module.Module
}

// IsExtensionRule reports whether the rule is not the specification's. Such a failure is a file's reason
// only if the specification gives none.
func (f *Failure) IsExtensionRule() bool { return strings.HasPrefix(f.Rule, "X-") }

// A diagnosticText is a failure that has no location yet. Its rule is stable, and its wording is not (F-Obs-Messages).
type diagnosticText struct {
	rule    string
	message diagnostic.Message
	hint    string
}

// An evaluationLog collects the failures and uses of an evaluation.
type evaluationLog struct {
	// isModuleLog says that this is the current module's log. Any other belongs to one const, and is replayed
	// for each reader: a const that only a function reads fails the callers, not its own module.
	isModuleLog       bool
	failures          []*Failure
	uses              []Use
	usesRunningModule bool // one of the uses is of a module that does not fold
	seen              map[any]bool
}

// An outermostCallSite is the call to whose position failures move (F-Eval-CallLocal step 7).
type outermostCallSite struct {
	call   syntax.Node
	module *module
	failed bool
}

func (log *evaluationLog) markSeen(key any) bool {
	if log.seen[key] {
		return false
	}
	if log.seen == nil {
		log.seen = map[any]bool{}
	}
	log.seen[key] = true
	return true
}

// fail records a rejection of n, and returns the value to go on with.
func (st *state) fail(n syntax.Node, rejection diagnosticText) js.Value {
	return st.failWithCause(n, rejection, nil)
}

// failWithCause is fail for a rejection whose cause is in other code.
func (st *state) failWithCause(n syntax.Node, rejection diagnosticText, cause *Failure) js.Value {
	f := st.module.newFailure(n, rejection)
	f.cause = cause
	return st.failWith(f)
}

func (st *state) failAt(at Span, rejection diagnosticText) js.Value {
	return st.failWith(&Failure{Span: at, Rule: rejection.rule, Message: rejection.message, Hint: rejection.hint, module: st.module})
}

func (st *state) failWith(f *Failure) js.Value {
	st.trace.recordOperandEvent(FailureEvent, nil)
	st.recordFailure(f)
	return unknown{}
}

func (m *module) newFailure(n syntax.Node, rejection diagnosticText) *Failure {
	return &Failure{Span: getSpan(n), Rule: rejection.rule, Message: rejection.message, Hint: rejection.hint, module: m, node: n}
}

// failIfReached is fail for a failure that depends on a value, and so may not arise on a path that is not taken.
func (st *state) failIfReached(n syntax.Node, rejection diagnosticText) js.Value {
	if st.speculative {
		return unknown{}
	}
	return st.fail(n, rejection)
}

func (st *state) recordFailure(f *Failure) {
	st.dependencies |= dependsOnUnknown
	if a := st.callSite; a != nil {
		if a.failed {
			return
		}
		a.failed = true
		if f.module != a.module || f.Span != getSpan(a.call) {
			message := diagnostic.Sprintf("in the call of %s, at %s: %s", quoteSource(a.call.First()), f.formatLocation(), f.Message)
			f = &Failure{Span: getSpan(a.call), Rule: f.Rule, Message: message, Hint: f.Hint, module: a.module, node: a.call, cause: f}
		}
	}
	type key struct {
		module *module
		start  int32
		rule   string
	}
	if st.log.markSeen(key{f.module, f.Start, f.Rule}) {
		if st.log.isModuleLog && st.currentExport != nil {
			f = new(*f) // a const's failure is shared by its readers
			f.Declarator = st.currentExport.name
		}
		st.log.failures = append(st.log.failures, f)
	}
}

func (f *Failure) formatLocation() string { return f.module.FormatLocation(int(f.Start)) }

// recordUse records that the evaluation reads an export of another module.
func (st *state) recordUse(at Span, x *export) {
	st.trace.recordEvent(ReadEvent, Unit{x.module.Module, -1}, Contents)
	const maxScanned = 32 // most logs have fewer uses, and then need no map
	uses := st.log.uses
	if x.module == st.currentModule || slices.ContainsFunc(uses[:min(maxScanned, len(uses))], func(u Use) bool { return u.export == x }) ||
		len(uses) >= maxScanned && !st.log.markSeen(x) {
		return
	}
	if st.callSite != nil {
		at = getSpan(st.callSite.call)
	}
	st.log.usesRunningModule = st.log.usesRunningModule || x.module.runs
	st.log.uses = append(st.log.uses, Use{at, len(st.log.failures), x, st.currentExport})
}

// evaluateWithNewLog runs evaluate with a separate evaluationLog.
func (st *state) evaluateWithNewLog(evaluate func() js.Value) (js.Value, *evaluationLog) {
	outer := st.scope
	log := &evaluationLog{}
	st.log, st.callSite = log, nil
	v := evaluate()
	st.scope = outer
	return v, log
}

func (st *state) replayLog(log *evaluationLog) {
	st.chargeSteps(len(log.uses))
	for _, u := range log.uses {
		st.recordUse(u.Span, u.export)
	}
	for _, f := range log.failures {
		st.recordFailure(f)
	}
}

const maxQuotedLength = 60

// quoteSource returns n's source for a message: in backticks, on one line and not too long.
func quoteSource(n syntax.Node) diagnostic.Message {
	return diagnostic.Source(FormatQuotedText(n.Source()))
}

// quoteKey is quoteSource for a property key. One that is not an identifier was written as a string.
func quoteKey(key string) diagnostic.Message {
	if strings.HasPrefix(engine.FormatPath([]any{key}), "[") {
		return diagnostic.Value(FormatQuotedText(key))
	}
	return diagnostic.Source(FormatQuotedText(key))
}

// FormatQuotedText puts the start of text in backticks.
func FormatQuotedText(text string) string {
	for i, r := range text {
		if i > maxQuotedLength || r == '\n' || r == '\r' {
			return "`" + strings.TrimSpace(text[:i]) + "…`"
		}
	}
	return "`" + text + "`"
}

// describeKind names the kind of a value, with its article.
func describeKind(v js.Value) string {
	switch kind := v.Kind(); kind {
	case js.KindUndefined, js.KindNull:
		return kind.String()
	case js.KindArray, js.KindObject, js.KindEnvelope, js.KindLive, js.KindPending:
		return "an " + kind.String()
	default:
		return "a " + kind.String()
	}
}
