package fold

import (
	"cmp"
	"context"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// An Evaluation is the result for one export by the classifier and J1.
type Evaluation struct {
	Name     string
	Accepted bool
	// Value is nil if there is a Failure.
	Value   js.Value
	Failure *Failure
}

// EvaluateExports evaluates the initializer of each export of m, which must have a tree. Imports are bound but
// never loaded, and there is no statement gate and no revival.
func EvaluateExports(ctx context.Context, m *source.Module, options Options) ([]Evaluation, error) {
	e := newExpressionEvaluator(ctx, m, options)
	shapes := classifier{module: m, host: options.Host}
	var evaluations []Evaluation
	for _, x := range m.Exports {
		evaluation := Evaluation{Name: x.Name}
		if expression := findExportedExpression(x.Node()); expression.Kind() != syntax.Absent {
			_, violates := shapes.findViolation(expression)
			evaluation.Accepted = !violates
		}
		evaluation.Value, evaluation.Failure = e.evaluateToFirstFailure(func() js.Value { return e.evaluateExportInitializer(x.Node()) })
		evaluations = append(evaluations, evaluation)
	}
	return evaluations, cmp.Or(ctx.Err(), e.bridge.err)
}

func newExpressionEvaluator(ctx context.Context, m *source.Module, options Options) *evaluator {
	e := newEvaluator(ctx, options, []*module{{Module: m}})
	e.expressionsOnly = true
	e.beginModule(e.modules[0])
	return e
}

// evaluateToFirstFailure returns what evaluate gives, or its first failure.
func (e *evaluator) evaluateToFirstFailure(evaluate func() js.Value) (js.Value, *Failure) {
	v, found := e.evaluateWithNewLog(func() js.Value { return e.revive(evaluate()) })
	for _, f := range found.failures {
		if !f.IsExtensionRule() {
			return nil, f
		}
	}
	if len(found.failures) > 0 {
		return nil, found.failures[0]
	}
	return v, nil
}

// findExportedExpression returns what an export is computed from, or an Absent node.
func findExportedExpression(n syntax.Node) syntax.Node {
	switch n.Kind() {
	case syntax.ExportDefault:
		return n.First()
	case syntax.Specifier:
		if n.First().Kind() == syntax.Ident {
			return n.First()
		}
	case syntax.Ident:
		if binding, _ := n.Binding(); binding.Kind() == syntax.ConstBinding && isPlainPattern(binding.Decl().First()) {
			return binding.Decl().First().Next()
		}
	}
	return syntax.Node{}
}

func (e *evaluator) evaluateExportInitializer(n syntax.Node) js.Value {
	expression := findExportedExpression(n)
	switch binding, bound := n.Binding(); {
	case expression.Kind() == syntax.Absent && bound && binding.Kind() == syntax.FunctionBinding, expression.Kind() == syntax.FunctionDecl:
		return e.fail(n, diagnosticText{"F-Eval-Function", diagnostic.Text("a function is not a value"), "Use `solve`, which exports it"})
	case expression.Kind() == syntax.Absent:
		return e.fail(n, diagnosticText{"F-Eval-Reject", diagnostic.Sprintf("%s has no const initializer in this file", quoteSource(n)), "Use `solve` to evaluate the whole file"})
	case bound && expression.Unwrap().Kind() != syntax.Function:
		return e.readConst(n, binding)
	}
	return e.evaluateExpression(expression)
}
