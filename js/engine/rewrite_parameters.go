package engine

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

func (w *rewriter) recordParameterIdentifier(identifier *ast.Identifier) {
	if w.parameterDepth > 0 {
		w.parameterIdentifiers = append(w.parameterIdentifiers, identifier)
	}
}

// finishParameters rewrites a list that has been walked, whose identifiers start at firstIndex in w.parameterIdentifiers.
func (w *rewriter) finishParameters(parameters *ast.ParameterList, firstIndex int) {
	if hasForwardReference(parameters, w.parameterIdentifiers[firstIndex:]) {
		moveDefaultsToRest(parameters)
	}
	nameDefaultValues(parameters)
	if w.parameterDepth--; w.parameterDepth == 0 {
		w.parameterIdentifiers = w.parameterIdentifiers[:0]
	}
}

// hasForwardReference reports whether one of identifiers may refer to a parameter that is initialized after it.
func hasForwardReference(parameters *ast.ParameterList, identifiers []*ast.Identifier) bool {
	end := parameters.Closing
	for _, parameter := range slices.Backward(parameters.List) {
		name, isNamed := parameter.Target.(*ast.Identifier)
		if isNamed && slices.ContainsFunc(identifiers, func(use *ast.Identifier) bool { return use != name && use.Name == name.Name && use.Idx < end }) {
			return true
		}
		end = parameter.Target.Idx0()
	}
	return false
}

// moveDefaultsToRest turns `(a, b = () => c, c = 1)` into `(a, ...[b = () => c, c = 1])`, which has the same length.
// After a forward reference, goja leaves a parameter with a default uninitialized if its argument is given.
func moveDefaultsToRest(parameters *ast.ParameterList) {
	first := slices.IndexFunc(parameters.List, func(parameter *ast.Binding) bool { return parameter.Initializer != nil })
	if first < 0 {
		return
	}
	pattern := &ast.ArrayPattern{LeftBracket: parameters.List[first].Idx0(), RightBracket: parameters.Closing, Rest: parameters.Rest}
	for _, parameter := range parameters.List[first:] {
		var element ast.Expression = parameter.Target
		if parameter.Initializer != nil {
			element = &ast.AssignExpression{Operator: token.ASSIGN, Left: element, Right: parameter.Initializer}
		}
		pattern.Elements = append(pattern.Elements, element)
	}
	parameters.List, parameters.Rest = parameters.List[:first], pattern
}

// nameDefaultValues gives a function or class that is a parameter's default the name that goja omits, as in `{ name: value }.name`.
func nameDefaultValues(parameters *ast.ParameterList) {
	for _, parameter := range parameters.List {
		switch value := parameter.Initializer; value.(type) {
		case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ClassLiteral:
			if name, isNamed := parameter.Target.(*ast.Identifier); isNamed {
				property := &ast.PropertyKeyed{Key: &ast.StringLiteral{Idx: name.Idx, Value: name.Name}, Kind: ast.PropertyKindValue, Value: value, Computed: true}
				parameter.Initializer = &ast.DotExpression{Left: &ast.ObjectLiteral{LeftBrace: name.Idx, Value: []ast.Property{property}}, Identifier: *name}
			}
		}
	}
}
