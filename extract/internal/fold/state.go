package fold

import (
	"context"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A state is what all parts of an evaluation share: its inputs, its results, the current scope, the
// failures recorded so far and the step budget.
type state struct {
	Options
	*Build
	scope

	ctx context.Context
	// expressionsOnly says that J1 works without J2: no import is loaded and no envelope is revived.
	expressionsOnly bool

	currentModule *module         // whose fold is in progress
	currentExport *export         // the current module's export that is being evaluated, or nil
	moduleLog     evaluationLog   // the current module's
	dependencies  dependencyFlags // what the value being computed depends on
	budget        budget

	locals        []localVariable
	spareBindings []bindingState
}

// A scope is the specification's Γ, and the circumstances of the expression being evaluated.
type scope struct {
	module      *module        // where the expression is written
	localsStart int            // where its function's locals begin
	log         *evaluationLog // where failures and uses go

	callDepth           int                // function bodies around the expression
	interpretationDepth int                // factory bodies around it
	factory             *factory           // the body being interpreted, if that is the innermost one
	callFrame           *callFrame         // of the innermost body; nil without a trace
	callSite            *outermostCallSite // the outermost call, where a failure in a body is reported

	// The top-level declaration being evaluated starts at loadOffset in loadingModule.
	loadingModule *module
	loadOffset    int

	inArgument  bool // of F-Call's steps 4 and 6
	speculative bool // running might not come here: the evaluation only looks for more blockers
}

// dependencyFlags are properties that a value inherits from all that it is computed from.
type dependencyFlags uint8

const (
	dependsOnUnknown        dependencyFlags = 1 << iota // a failure or an unknown value
	dependsOnRunningModule                              // an export of a module that does not fold
	dependsOnLiveMethod                                 // the result of a live object's method
	dependsOnImportedEntity                             // a live object of another project file
	dependsOnExecutedCode                               // the result of project code that really ran
)

// measureDependencies returns what evaluate gives, and the dependency flags of that value alone.
func (st *state) measureDependencies(evaluate func() js.Value) (js.Value, dependencyFlags) {
	outer := st.dependencies
	st.dependencies = 0
	v := evaluate()
	inner := st.dependencies
	st.dependencies |= outer
	return v, inner
}

func (st *state) allocateBindings(m *module) {
	if m.Tree != nil {
		m.bindings = append(st.spareBindings[:0], make([]bindingState, m.Tree.BindingCount())...)
		st.spareBindings = nil
	}
}

// currentModuleRuns reports whether the current module has recorded a failure, where the specification's J2 would end.
func (st *state) currentModuleRuns() bool {
	return len(st.moduleLog.failures) > 0 || st.moduleLog.usesRunningModule
}

func (st *state) leaveBody(outer scope) {
	st.locals = st.locals[:st.localsStart]
	st.scope = outer
}

// findLocal returns nil if binding has no value yet in the innermost body.
func (st *state) findLocal(binding syntax.Binding) (variable *localVariable, distance int) {
	for i := len(st.locals) - 1; i >= st.localsStart; i-- {
		if st.locals[i].binding == binding {
			return &st.locals[i], len(st.locals) - i
		}
	}
	return nil, 0
}
