package fold

import (
	"context"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// An evaluator is J1, and F-Call. Its parts do not evaluate expressions, so none of them calls back into it.
type evaluator struct {
	*state
	*reviver
	bridge     *hostBridge
	composites *compositeRegistry

	properties []js.Property        // a stack of the object literals being evaluated
	text       []byte               // a stack of the templates being evaluated
	invoked    map[syntax.Node]bool // whether a call of a project function has to be invoked
}

// unknown stands for the value of something that failed.
type unknown struct{ isObject bool }

func (unknown) Kind() js.Kind { return js.KindUnknown }

func isUnknown(v js.Value) bool { return v.Kind() == js.KindUnknown }

func containsKind(v js.Value, kind js.Kind) bool { return js.Summarize(v).Contents.Has(kind) }

func anyContainsKind(values []js.Value, kind js.Kind) bool {
	for _, v := range values {
		if containsKind(v, kind) {
			return true
		}
	}
	return false
}

func newEvaluator(ctx context.Context, options Options, modules []*module) *evaluator {
	build := &Build{Assumed: map[Assumption]bool{}, modules: modules}
	st := &state{Options: options, Build: build, ctx: ctx}
	if options.Trace {
		build.trace = newTrace(st)
	}
	bridge := &hostBridge{timeouts: map[any]string{}, state: st, hostPlaceholders: newHostPlaceholders(), hostExports: map[hostExportKey]js.Value{}}
	return &evaluator{state: st, reviver: newReviver(build.trace), bridge: bridge, composites: newCompositeRegistry(bridge), invoked: map[syntax.Node]bool{}}
}

// indexModules returns a module for each of sources: the one in existing, or else a new one.
func indexModules(sources []*source.Module, existing []*module) []*module {
	modules := make([]*module, len(sources))
	var unused []*module
	for _, m := range growModules(existing, len(sources)) {
		if m.Module != nil {
			modules[m.Index] = m
		} else {
			unused = append(unused, m)
		}
	}
	for i, m := range sources {
		if modules[i] == nil {
			modules[i], unused = unused[0], unused[1:]
			modules[i].Module = m
		}
	}
	return modules
}

// growModules appends empty modules up to at least count. They are contiguous, since every later pass reads them in order.
func growModules(modules []*module, count int) []*module {
	if len(modules) < count {
		block := make([]module, max(count-len(modules), min(len(modules), 256)))
		for i := range block {
			modules = append(modules, &block[i])
		}
	}
	return modules
}

// beginModule makes m the current module, with a fresh budget.
func (e *evaluator) beginModule(m *module) {
	e.allocateBindings(m)
	e.startModule()
	e.currentModule, e.budget, e.dependencies = m, budget{}, 0
	e.moduleLog = evaluationLog{isModuleLog: true, uses: e.moduleLog.uses[:0]}
	e.scope = scope{module: m, log: &e.moduleLog, loadingModule: m}
}

// evaluateSpeculatively looks for further blockers and uses in expressions whose values cannot be used.
// In a body one failure is all that is reported, and recursion would have nothing to end it.
func (e *evaluator) evaluateSpeculatively(first syntax.Node) js.Value {
	if e.callSite == nil {
		outer := e.speculative
		e.speculative = true
		for n := range first.SelfAndSiblings() {
			if n.Kind() == syntax.Spread {
				n = n.First()
			}
			e.evaluateExpression(n)
		}
		e.speculative = outer
	}
	return unknown{}
}

func getSpan(n syntax.Node) Span { return NewSpan(n.Start(), n.End()) }
