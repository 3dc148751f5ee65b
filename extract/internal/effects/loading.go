package effects

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/internal/fold"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// The limits on one file's skipped code. A step is about one node of the syntax tree.
const (
	baseStepLimit    = 100_000
	stepsPerByte     = 10
	maxCallDepth     = 200
	maxArgumentCount = 50_000 // Node's stack holds about 120,000
	maxValueDepth    = 1_000
	maxStringSize    = 1 << 20
)

// A Finding is top-level code that could not be shown harmless. Its file has to run, and may fail to load.
type Finding struct {
	// Location is in the top-level code of the file: the operation, or the call that leads to it.
	Location
	Rule, Hint string
	Message    diagnostic.Message
	// IsSkipped is false for a declaration that the fold tried and failed to evaluate.
	IsSkipped bool
}

// An interpreter is the state of one call of CheckLoading.
type interpreter struct {
	*Analysis
	engine    *engine.Engine
	topLevel  map[syntax.Node]*variable // by the Node of a symbol
	hasFailed map[syntax.Node]bool      // by unit
	wrappers  map[js.Value]*object      // of the fold's containers
	globals   map[string]value          // built-ins and environment variables, by name

	// loadingModule is the module being checked, and unit its current unit.
	loadingModule *source.Module
	unit          syntax.Node
	// operation is the one being performed, and outermostOperation the one in the unit's own code.
	operation          Location
	outermostOperation syntax.Node
	scope              *scope
	frame              frame
	stepsLeft          int
	writeCount         int
	// timestamp advances at each unknown condition. What was created before branchStart may be observed
	// by the other branch, and so cannot be overwritten.
	timestamp, branchStart int
}

// CheckLoading checks the imports and the skipped code of the modules that would fold, and of all that they load.
// Unless needsAll, it omits code that only modules load whose imports may fail, since those run anyway.
// The findings are in load order.
func (a *Analysis) CheckLoading(ctx context.Context, wouldFold []*source.Module, methods *engine.Engine, needsAll bool) (findings []Finding, err error) {
	defer recoverInternalError(&err)
	a.skippedReads = map[*source.Module]*readSet{}
	in := &interpreter{Analysis: a, engine: methods, hasFailed: map[syntax.Node]bool{}, topLevel: map[syntax.Node]*variable{}, wrappers: map[js.Value]*object{}, globals: map[string]value{}}
	isLoaded, mayFail := a.markLoaded(wouldFold), make([]bool, len(a.Graph.Modules))
	for _, m := range a.Graph.LoadOrder {
		mayFail[m.Index] = !needsAll && isLoaded[m.Index] && (len(a.checkImports(nil, m)) > 0 ||
			slices.ContainsFunc(a.Build.Results[m.Index].Failures, func(f *fold.Failure) bool { return f.Rule == fold.XThrows }) ||
			slices.ContainsFunc(m.Imports, func(imp source.Import) bool { return imp.Target != nil && imp.Loads() && mayFail[imp.Target.Index] }))
	}
	isNeeded := a.markLoaded(slices.DeleteFunc(slices.Clone(wouldFold), func(m *source.Module) bool { return mayFail[m.Index] }))
	for _, m := range a.Graph.LoadOrder {
		if isLoaded[m.Index] {
			findings = a.checkImports(findings, m)
		}
		if !isNeeded[m.Index] || m.LoadError != nil || a.Build.IsData(m) || a.isHostFile(m) || ctx.Err() != nil {
			continue
		}
		in.loadingModule, in.stepsLeft, a.skippedReads[m] = m, baseStepLimit+stepsPerByte*len(m.Text), newReadSet()
		for _, unit := range listUnits(m) {
			if in.stepsLeft >= 0 && unit.Kind() != syntax.FunctionDecl && !a.isEvaluated(m, unit) {
				findings = append(findings, in.checkUnit(unit)...)
			}
		}
	}
	return findings, ctx.Err()
}

// isHostFile reports whether m is a file of the host, which is trusted to load.
func (a *Analysis) isHostFile(m *source.Module) bool {
	failures := a.Build.Results[m.Index].Failures
	return len(failures) > 0 && failures[0].Rule == "F-NotProject"
}

// markLoaded returns, by module index, whether a module is one of the roots or is loaded by one.
func (a *Analysis) markLoaded(roots []*source.Module) []bool {
	isLoaded := make([]bool, len(a.Graph.Modules))
	for stack := slices.Clone(roots); len(stack) > 0; {
		m := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		for i := 0; i < len(m.Imports) && !isLoaded[m.Index]; i++ {
			if imp := &m.Imports[i]; imp.Target != nil && imp.Loads() {
				stack = append(stack, imp.Target)
			}
		}
		isLoaded[m.Index] = true
	}
	return isLoaded
}

// checkImports appends a finding for each package that m loads, since nothing shows that the package is installed and has no side effects.
func (a *Analysis) checkImports(findings []Finding, m *source.Module) []Finding {
	for i := range m.Imports {
		if imp := &m.Imports[i]; imp.Target == nil && !imp.Missing && imp.Loads() && !a.isHost(imp.Specifier) && resolveImport(imp, "*").getNodeExportName() == "" && !a.isHostFile(m) {
			message := diagnostic.Sprintf("loading the package %q may throw or have side effects", imp.Specifier)
			findings = append(findings, Finding{Location{m, imp.Node()}, fold.XEffect, "Move the import to a file that has to run anyway, or describe the package as a host's (--host)", message, true})
		}
	}
	return findings
}

// An abort is the panic that ends the interpretation of a unit. It has one finding, or none if the cause is reported already.
type abort []Finding

func (in *interpreter) checkUnit(unit syntax.Node) (findings []Finding) {
	in.unit, in.outermostOperation, in.operation = unit, unit, Location{in.loadingModule, unit}
	in.scope, in.frame, in.branchStart = &scope{module: in.loadingModule}, frame{}, 0
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case abort:
			findings, in.hasFailed[unit] = cause, true
		default:
			panic(cause)
		}
	}()
	in.recordBuiltinUse(implicitKey)
	in.execute(unit)
	return nil
}

// setPosition makes n the operation at which a failure is reported.
func (in *interpreter) setPosition(n syntax.Node) {
	if in.operation = (Location{in.scope.module, n}); in.frame.depth == 0 {
		in.outermostOperation = n
	}
}

// fail ends the unit with a finding. predicate continues a sentence whose subject is the current operation.
func (in *interpreter) fail(rule, predicate, hint string) {
	if in.operation.Node != in.outermostOperation {
		predicate += " (at " + in.operation.String() + ")"
	}
	panic(abort{{Location{in.loadingModule, in.outermostOperation}, rule, hint, diagnostic.Sprintf("%s %s", diagnostic.Source(fold.FormatQuotedText(in.operation.Node.Source())), predicate), !in.Build.Attempted(in.loadingModule, in.unit)}})
}

// throwUnless fails with X-Throws unless condition holds.
func (in *interpreter) throwUnless(condition bool, predicate string) {
	if !condition {
		in.fail(fold.XThrows, predicate, "Correct it, or move it into a function that loading the file does not call; that changes behaviour, since it then does not run")
	}
}

// requireModelled fails unless the current operation is one whose outcome the interpreter knows.
func (in *interpreter) requireModelled(condition bool) {
	in.throwUnless(condition, "runs when the file loads, and may throw or have side effects")
}

// failUnmodelled is requireModelled(false), for use in a return statement.
func (in *interpreter) failUnmodelled() value {
	in.requireModelled(false)
	return nil
}

func (in *interpreter) failWrite(target string) {
	in.fail(fold.XEffect, "may mutate "+target, "Build the final value in one expression, as in `{ ...base, key: value }`; this changes behaviour if other code reads the write")
}

func (in *interpreter) chargeSteps(steps int) {
	if in.stepsLeft -= steps; in.stepsLeft < 0 {
		in.operation, in.outermostOperation = Location{in.loadingModule, in.unit}, in.unit
		limit := baseStepLimit + stepsPerByte*len(in.loadingModule.Text)
		in.fail(fold.XLimit, fmt.Sprintf("exceeds the limit of %d steps for this file's top-level code", limit), "Do less at the top level of the file")
	}
}

func (in *interpreter) recordBuiltinUse(key string) {
	in.skippedReads[in.loadingModule].addBuiltinUse(key, in.outermostOperation)
}

// readSymbol returns the value of a top-level variable or an import.
func (in *interpreter) readSymbol(s symbol) value {
	known := in.getKnownValue(s)
	if s.Module != in.loadingModule && s.name != "*" && (known == nil || !js.IsPrimitive(known)) {
		in.skippedReads[in.loadingModule].addSymbol(s, in.outermostOperation, false)
	}
	switch {
	case s.isVariable():
		return in.readModuleVariable(s, known)
	case known != nil:
		return in.wrapFoldedValue(known)
	case s.name == "*" && (s.Module == nil || s.Module.Tree != nil && !s.Module.CommonJS):
		return &object{kind: namespaceObject, origin: s}
	case s.getNodeExportName() != "":
		return in.getBuiltin(s.getNodeExportName())
	case in.isHost(s.specifier):
		return &object{kind: hostExport, origin: s}
	case s.Module != nil && s.Module.IsJSON() && s.name == "default" && strings.ContainsAny(s.Module.Text, "{["): // not null
		return &unknown{types: inertType | stringType}
	}
	in.throwUnless(s != symbol{}, "names no export")
	return &unknown{types: anyType}
}

func (in *interpreter) readModuleVariable(s symbol, known js.Value) value {
	if v := in.topLevel[s.Node]; v != nil {
		return v.value
	}
	binding, _ := s.binding()
	switch isPast := in.Graph.LoadsBefore(s.Module, in.loadingModule) || s.Module == in.loadingModule && s.unit().Start() < in.unit.Start(); {
	case s.unit().Kind() == syntax.FunctionDecl && !binding.Reassigned():
		in.topLevel[s.Node] = &variable{value: &object{kind: closureObject, code: s.unit(), scope: &scope{module: s.Module}, owner: s.Module}}
		return in.topLevel[s.Node].value
	case isPast && known != nil:
		return in.wrapFoldedValue(known)
	case isPast && in.hasFailed[s.unit()]:
		panic(abort{})
	}
	in.throwUnless(false, "may not be initialized")
	return nil
}
