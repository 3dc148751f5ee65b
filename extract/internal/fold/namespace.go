package fold

import (
	"math"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A moduleEvaluator is J2: it links a module, applies the statement gate and produces the namespace.
type moduleEvaluator struct {
	*evaluator
	cyclic map[*source.Import]bool
}

// foldModule is J2. A failure in any declarator is one of the file (F-Total).
func (e *moduleEvaluator) foldModule(m *module) {
	before := e.Counters
	e.beginModule(m)
	m.exports = make([]export, len(m.Exports))
	for i, x := range m.Exports {
		m.exports[i] = export{module: m, name: x.Name, value: unknown{}}
	}
	if m.hasUnknownExports = !e.checkProjectSource(); !m.hasUnknownExports {
		e.scanStatements()
		e.linkImports(false)
		e.prebuildConstructions()
		e.produceExports()
	}
	e.refuseUnloadable()
	e.finishModule()
	m.isData, m.hasObjectConst, m.counters = m.holdsOnlyData(), m.holdsObject(), e.add(before, -1)
}

// checkProjectSource reports whether the file is project source that can be looked into.
func (e *moduleEvaluator) checkProjectSource() bool {
	switch m := e.module; {
	case e.Loader != nil && e.Loader.Owns(m.Module):
		hint := "No change is needed: the files that import it can still fold"
		if m.Discovered {
			hint = "Keep the host outside the project, or pass --exclude"
		}
		e.failAt(Span{}, diagnosticText{"F-NotProject", diagnostic.Text("this file is part of the host, not of the project"), hint})
	case m.Tree != nil:
		return true
	case m.LoadError == nil:
		e.failAt(Span{}, diagnosticText{"F-Scan", diagnostic.Text("only TypeScript folds, and this file is loaded as it is"), "Write the data in a .ts file, as `export const data = {…}`, and update its importers"})
	}
	return false
}

// refuseUnloadable reports what makes the file fail before any of its code runs.
func (e *moduleEvaluator) refuseUnloadable() {
	if loadError := e.module.LoadError; loadError != nil {
		if loadError.Cause == syntax.UninitializedExport {
			e.failAt(NewSpan(loadError.Start, loadError.End), diagnosticText{"F-Scan", diagnostic.Text("an exported const has no initializer"), "Give it a value"})
		}
		e.recordFailure(e.module.newLoadFailure(loadError))
	}
	for i := range e.module.LinkErrors {
		unlinked := &e.module.LinkErrors[i]
		e.failAt(NewSpan(unlinked.Start, unlinked.End), diagnosticText{XThrows, diagnostic.Text(unlinked.Message), "Correct the import, or mark it `type` if it names a type"})
	}
	for _, interop := range e.module.Interop {
		e.failAt(NewSpan(interop.Start, interop.End), diagnosticText{XOpaque, diagnostic.Text(interop.Message), "Import names that the file declares, or give both files one module format"})
	}
}

func (m *module) newLoadFailure(loadError *syntax.Error) *Failure {
	f := &Failure{Span: NewSpan(loadError.Start, loadError.End), Message: diagnostic.Source(loadError.Message), module: m}
	switch loadError.Cause {
	case syntax.Invalid, syntax.UninitializedExport:
		f.Rule, f.Hint = XSyntax, "Correct the file"
	case syntax.TooLarge:
		f.Rule, f.Hint = XLimit, "Split or simplify the file"
	case syntax.CannotLoad:
		f.Rule, f.Hint = XThrows, "Correct the file"
	}
	return f
}

func (e *moduleEvaluator) produceExports() {
	m := e.module
	size := 0
	for i, declared := range m.Exports {
		x := &m.exports[i]
		e.loadOffset, e.currentExport = math.MaxInt, x
		x.value, x.dependencies = e.measureDependencies(func() js.Value { return e.revive(e.evaluateDeclarator(declared.Node())) })
		if declared.Node().Kind() == syntax.ExportDefault {
			m.defaultFolded = x.dependencies&(dependsOnUnknown|dependsOnExecutedCode) == 0
		}
		if size += int(js.Summarize(x.value).Size); size > MaxValueSize {
			x.value, size = e.fail(declared.Node(), describeOversizedValue()), math.MinInt
		}
		e.trace.recordExportOrigin(x, declared.Node())
	}
	e.currentExport = nil
}

func (e *moduleEvaluator) finishModule() {
	m, result := e.module, &e.module.result
	result.Failures = e.log.failures
	m.isFolded, m.runs = true, e.currentModuleRuns()
	result.Uses = append([]Use(nil), e.log.uses...)
	for _, x := range m.exports {
		e.properties = append(e.properties, js.Property{Key: x.name, Value: x.value})
	}
	result.Exports, e.properties = js.NewNamespace(e.properties), e.properties[:0]
	if m.namespace = (export{module: m, name: "*", value: result.Exports}); m.hasUnknownExports {
		m.namespace.value = unknown{isObject: true}
	}
	if len(result.Failures) == 0 && m.isFullyEvaluated() {
		m.values, m.bindings, e.spareBindings = m.listValues(), nil, m.bindings
	}
}

// prebuildConstructions is F-Prebuild. A construction that fails is skipped, unless it would also throw in a run.
func (e *moduleEvaluator) prebuildConstructions() {
	for declarator := range iterateTopLevelConsts(e.module.Tree) {
		name, initializer := declarator.TwoChildren()
		if name.Kind() != syntax.Ident || initializer.Unwrap().Kind() != syntax.New {
			continue
		}
		binding, _ := name.Binding()
		slot := &e.module.bindings[binding.Index()]
		if slot.status == unevaluated {
			e.evaluateConst(binding, slot, true)
		}
		for _, f := range slot.log.failures {
			if f.Rule == XThrows {
				e.recordFailure(f)
			}
		}
	}
}

func iterateTopLevelConsts(tree *syntax.Tree) func(yield func(syntax.Node) bool) {
	return func(yield func(syntax.Node) bool) {
		for statement := range tree.Root().Children() {
			if statement.Kind() == syntax.Export {
				statement = statement.First()
			}
			if statement.Kind() != syntax.Variables || statement.Op() != syntax.Const {
				continue
			}
			for declarator := range statement.Children() {
				if !yield(declarator) {
					return
				}
			}
		}
	}
}

// evaluateDeclarator is F-Declarator. n is the Node of a source.Export.
func (e *moduleEvaluator) evaluateDeclarator(n syntax.Node) js.Value {
	switch n.Kind() {
	case syntax.ExportDefault:
		if kind := n.First().Kind(); kind == syntax.FunctionDecl || kind == syntax.ClassDecl {
			return unknown{} // the gate has refused it
		}
		e.loadOffset = n.Start()
		return e.resolveInitializer(n.First())
	case syntax.Specifier:
		if imp := e.module.ImportAt(n); imp != nil {
			return e.evaluateReExport(n, imp)
		}
		return e.evaluateNamedExport(n.First())
	}
	switch binding, _ := n.Binding(); {
	case findFunctionNode(binding).Kind() != syntax.Absent:
		return e.getLocalFunction(n, binding)
	case binding.Kind() == syntax.ConstBinding && isPlainPattern(binding.Decl().First()):
		return e.readConst(n, binding)
	case binding.Kind() == syntax.EnumBinding || binding.Kind() == syntax.NamespaceBinding:
		return unknown{isObject: true}
	}
	return unknown{} // the gate has refused it
}

func (e *moduleEvaluator) evaluateNamedExport(name syntax.Node) js.Value {
	if name.Kind() != syntax.Ident {
		return unknown{} // the gate has refused it
	}
	binding, bound := name.Binding()
	var rejection diagnosticText
	switch {
	case !bound:
		rejection = describeUnresolvedName(name)
	case e.comesFromCall(binding):
		return e.readConst(name, binding)
	case binding.Kind() == syntax.ImportBinding || binding.Kind() == syntax.FunctionBinding || findInitializer(binding).Kind() != syntax.Absent:
		v := e.lookUpName(name)
		if _, isProjects := v.(*function); v.Kind() == js.KindFunction && !isProjects {
			return e.evaluateIdentifier(name)
		}
		if x := e.module.bindings[binding.Index()].export; x != nil {
			e.captureFunctions(name, x)
		}
		return v
	default:
		rejection = describeUnboundName(name, binding)
	}
	return e.fail(name, diagnosticText{"F-Reference", rejection.message, rejection.hint})
}
