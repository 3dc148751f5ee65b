package engine

import (
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// rewrite finishes a wrapped file's tree, and reports whether the file awaits at its top level.
func rewrite(body *ast.FunctionLiteral, c *compiledModule, isValidated bool) (awaits bool) {
	body.Async, body.Generator = false, body.Async
	w := rewriter{declarations: &c.declarations, isInPackage: isInPackage(c.path), isValidated: isValidated, hasAsyncGenerator: strings.Contains(body.Source, asyncGeneratorHelper)}
	if c.isTranslated || c.isProjectTypeScript() {
		w.sourcePrefix = sourceSeparator + c.key + sourceSeparator
	}
	w.walk(reflect.ValueOf(body.Body), true)
	return w.yields > 1
}

type rewriter struct {
	*declarations
	yields      int
	isInPackage bool
	// isValidated says that package syntax has found no error in the file, nor in its regular expressions.
	isValidated       bool
	hasAsyncGenerator bool
	// sourcePrefix goes ahead of each function's source, so that `toString` can find its file.
	sourcePrefix string
	// featureTests are the `typeof` tests of an optional global so far, and featureUses its other mentions.
	featureTests []*ast.UnaryExpression
	featureUses  []*ast.Identifier
	// parameterIdentifiers are the identifiers so far in the enclosing parameter lists, of which there are parameterDepth.
	parameterIdentifiers []*ast.Identifier
	parameterDepth       int
}

// walk visits every node below v, innermost first. goja has no walker, so this one reflects.
func (w *rewriter) walk(v reflect.Value, topLevel bool) {
	switch v.Kind() {
	case reflect.Interface:
		if v.IsNil() {
			return
		}
		w.walk(v.Elem(), topLevel)
		if replacement := w.replace(v.Interface(), topLevel); replacement != nil {
			v.Set(reflect.ValueOf(replacement))
		}
	case reflect.Pointer:
		if v.IsNil() {
			return
		}
		switch node := v.Interface().(type) {
		case *ast.Identifier:
			if node.Name < "a" && containsMember(optionalGlobals, node.Name.String()) {
				w.featureUses = append(w.featureUses, node)
			}
			w.recordParameterIdentifier(node)
			return
		case *ast.PropertyShort:
			w.recordParameterIdentifier(&node.Name)
		case *ast.StringLiteral, *ast.NumberLiteral, *ast.TemplateElement:
			return
		case *ast.VariableDeclaration: // a second list of bindings that are also among the statements
			return
		case *ast.FunctionLiteral:
			topLevel, node.Source = false, w.sourcePrefix+node.Source
		case *ast.ArrowFunctionLiteral:
			topLevel, node.Source = false, w.sourcePrefix+node.Source
		case *ast.ClassLiteral:
			node.Source = w.sourcePrefix + node.Source
		case *ast.ParameterList:
			w.parameterDepth++
			defer w.finishParameters(node, len(w.parameterIdentifiers))
		case *ast.CatchStatement:
			defer adoptCaughtError(node)
		}
		w.walk(v.Elem(), topLevel)
	case reflect.Struct:
		for i := range v.NumField() {
			w.walk(v.Field(i), topLevel)
		}
	case reflect.Slice:
		for i := range v.Len() {
			w.walk(v.Index(i), topLevel)
		}
	}
}

// replace returns the replacement of node, or nil.
func (w *rewriter) replace(node any, topLevel bool) ast.Expression {
	switch node := node.(type) {
	case *ast.AwaitExpression:
		if topLevel {
			w.yields++
			return &ast.YieldExpression{Yield: node.Await, Argument: node.Argument}
		}
	case *ast.Identifier:
		if node.Name == "eval" { // as a value, it could be called without checkEval
			return &ast.DotExpression{Left: &ast.Identifier{Name: "globalThis", Idx: node.Idx}, Identifier: *node}
		}
	case *ast.CallExpression:
		if callee, ok := node.Callee.(*ast.DotExpression); ok && callee.Identifier.Name == "eval" && callee.Identifier.Idx == callee.Left.Idx0() {
			node.Callee = &callee.Identifier // a direct call after all
		}
		w.unbind(&node.Callee)
		return w.replaceCall(node)
	case *ast.FunctionLiteral:
		if w.hasAsyncGenerator && strings.Contains(node.Source, asyncGeneratorHelper) {
			return callHelper("adoptAsyncGenerators", node, node)
		}
	case *ast.ObjectLiteral:
		var adopted ast.Expression
		for _, property := range node.Value {
			if method, isKeyed := property.(*ast.PropertyKeyed); isKeyed && method.Kind != ast.PropertyKindValue {
				if call, isWrapped := method.Value.(*ast.CallExpression); isWrapped { // by the case above
					method.Value, adopted = call.ArgumentList[0], callHelper("adoptAsyncGenerators", node, node)
				}
			}
		}
		return adopted
	case *ast.OptionalChain:
		return lowerOptionalChain(node)
	case *ast.ThrowStatement:
		if !isRepeatable(node.Argument) {
			node.Argument = markAsReport(node.Argument)
		}
	case *ast.RegExpLiteral:
		if findRegExpError(node.Pattern, strings.Contains(node.Flags, "u")) != "" {
			return callHelper("createRegExp", node, newString(node, node.Pattern), newString(node, node.Flags)) // throws
		} else if (w.isInPackage || w.isValidated) && strings.Contains(node.Flags, "i") {
			return callHelper("copyRegExp", node, newString(node, node.Pattern), newString(node, node.Flags))
		}
	case *ast.UnaryExpression:
		if name, ok := node.Operand.(*ast.Identifier); ok && node.Operator == token.TYPEOF && containsMember(optionalGlobals, name.Name.String()) {
			w.featureTests, w.featureUses = append(w.featureTests, node), w.featureUses[:len(w.featureUses)-1]
		} else if node.Operator == token.PLUS {
			node.Operand = callHelper("checkNumeric", node, node.Operand)
		} else if node.Operator == token.MINUS || node.Operator == token.BITWISE_NOT {
			w.checkOperand("checkNumeric", &node.Operand)
		} else if node.Operator == token.INCREMENT || node.Operator == token.DECREMENT {
			return w.checkTarget(node.Operand, node)
		}
	case *ast.IfStatement:
		w.hideGuardedFeatures(node.Test, node.Consequent)
		// goja drops a branch that a constant test rules out, but still patches the program for its `break` and
		// `continue`. A sequence is never a constant, and adds no instruction.
		node.Test = &ast.SequenceExpression{Sequence: []ast.Expression{node.Test}}
	case *ast.ConditionalExpression:
		w.hideGuardedFeatures(node.Test, node)
	case *ast.BinaryExpression:
		if slices.Contains(numericOperators, node.Operator) {
			w.checkOperand("checkNumeric", &node.Left)
			w.checkOperand("checkNumeric", &node.Right)
		}
		switch node.Operator {
		case token.LESS, token.LESS_OR_EQUAL, token.GREATER, token.GREATER_OR_EQUAL:
			w.checkOperand("refuseNextLine", &node.Left)
			w.checkOperand("refuseNextLine", &node.Right)
		case token.EXPONENT:
			return callHelper("power", node, node.Left, node.Right)
		case token.LOGICAL_AND:
			w.hideGuardedFeatures(node.Left, node.Right)
		}
	case *ast.AssignExpression:
		if node.Operator == token.EXPONENT {
			return replacePowerAssignment(node)
		} else if slices.Contains(numericOperators, node.Operator) {
			w.checkOperand("checkNumeric", &node.Right)
			return w.checkTarget(node.Left, node)
		}
		if target, ok := node.Left.(*ast.DotExpression); ok && target.Identifier.Name == "length" && node.Operator == token.ASSIGN {
			if _, isSuper := target.Left.(*ast.SuperExpression); !isSuper && isRepeatable(target.Left) {
				node.Right = callHelper("prepareTruncation", node, target.Left, node.Right)
			}
		}
	}
	return nil
}

// numericOperators convert both operands to numbers.
var numericOperators = []token.Token{
	token.MINUS, token.MULTIPLY, token.SLASH, token.REMAINDER, token.EXPONENT,
	token.AND, token.OR, token.EXCLUSIVE_OR, token.SHIFT_LEFT, token.SHIFT_RIGHT, token.UNSIGNED_SHIFT_RIGHT,
}

// checkOperand wraps an operand that may be a string. A package's loops cannot afford that.
func (w *rewriter) checkOperand(helper unistring.String, operand *ast.Expression) {
	binary, isBinary := (*operand).(*ast.BinaryExpression)
	if _, isNumber := (*operand).(*ast.NumberLiteral); !w.isInPackage && !isNumber && (!isBinary || !slices.Contains(numericOperators, binary.Operator)) {
		checked := callHelper(helper, *operand, *operand)
		if name, isName := (*operand).(*ast.Identifier); isName { // a call costs more than a test
			isString := &ast.BinaryExpression{Operator: token.STRICT_EQUAL, Left: &ast.UnaryExpression{Operator: token.TYPEOF, Idx: name.Idx, Operand: name}, Right: newString(name, "string")}
			*operand = &ast.ConditionalExpression{Test: isString, Consequent: checked, Alternate: name}
		} else {
			*operand = checked
		}
	}
}

// checkTarget returns update after a check of the variable that it converts to a number, or nil for another target.
func (w *rewriter) checkTarget(target, update ast.Expression) ast.Expression {
	if _, isName := target.(*ast.Identifier); !isName || w.isInPackage {
		return nil
	}
	w.checkOperand("refuseNextLine", &target)
	return &ast.SequenceExpression{Sequence: []ast.Expression{target, update}}
}

// adoptCaughtError passes what a `catch` clause receives through adoptError, before any pattern reads it.
func adoptCaughtError(clause *ast.CatchStatement) {
	if clause.Parameter == nil {
		clause.Parameter = &ast.Identifier{Name: caughtName, Idx: clause.Catch}
	}
	var first ast.Statement
	if name, ok := clause.Parameter.(*ast.Identifier); ok {
		first = &ast.ExpressionStatement{Expression: callHelper("adoptError", name, name)}
	} else {
		name = &ast.Identifier{Name: caughtName, Idx: clause.Catch}
		binding := &ast.Binding{Target: clause.Parameter, Initializer: callHelper("adoptError", name, name)}
		clause.Parameter, first = name, &ast.LexicalDeclaration{Idx: clause.Catch, Token: token.LET, List: []*ast.Binding{binding}}
	}
	clause.Body.List = slices.Insert(clause.Body.List, 0, first)
}

// argumentChecks names the helper that checks the argument of a built-in function.
var argumentChecks = map[unistring.String]unistring.String{
	"eval": "checkEval", "Number": "checkNumeric",
	"getOwnPropertyNames": "checkListable", "getOwnPropertyDescriptors": "checkListable", "ownKeys": "checkListable",
}

func (w *rewriter) replaceCall(call *ast.CallExpression) ast.Expression {
	var helper unistring.String
	switch callee := call.Callee.(type) {
	case *ast.DotExpression:
		if object, ok := callee.Left.(*ast.Identifier); ok && object.Name == "console" {
			return markAsReport(call)
		} else if ok && !w.isInPackage && (object.Name == "Object" || object.Name == "Reflect") {
			helper = argumentChecks[callee.Identifier.Name]
		}
	case *ast.Identifier:
		if w.hasAsyncGenerator && callee.Name == asyncGeneratorHelper {
			return callHelper("adoptAsyncIterator", call, call)
		} else if w.hasAsyncGenerator && callee.Name == "__name" { // which esbuild calls for each declared function and class
			return callHelper("adoptAsyncGenerators", call, call)
		} else if callee.Name == "eval" || callee.Name == "Number" {
			helper = argumentChecks[callee.Name]
		}
	}
	if helper != "" && len(call.ArgumentList) == 1 && !isSpreadElement(call.ArgumentList[0]) {
		call.ArgumentList[0] = callHelper(helper, call, call.ArgumentList[0])
	}
	return nil
}

// markAsReport lets an expression read engine text, which it is about to log or throw.
func markAsReport(expression ast.Expression) ast.Expression {
	return callHelper("endReport", expression, callHelper("beginReport", expression), expression)
}

// hideGuardedFeatures makes each `typeof` test of an optional global in test find it absent, if guarded
// goes on to use it. A test that guards no use keeps Node's answer, which might reach an output.
func (w *rewriter) hideGuardedFeatures(test ast.Expression, guarded ast.Node) {
	for _, typeOf := range w.featureTests {
		name, unchanged := typeOf.Operand.(*ast.Identifier)
		if unchanged && test.Idx0() <= name.Idx && name.Idx < test.Idx1() && slices.ContainsFunc(w.featureUses, func(use *ast.Identifier) bool {
			return use.Name == name.Name && test.Idx1() <= use.Idx && use.Idx < guarded.Idx1()
		}) {
			typeOf.Operand = callHelper("hideStub", name, name)
		}
	}
}

// replacePowerAssignment rewrites `**=`, evaluating the parts of its target once.
func replacePowerAssignment(node *ast.AssignExpression) ast.Expression {
	if isRepeatable(node.Left) {
		node.Operator, node.Right = token.ASSIGN, callHelper("power", node, node.Left, node.Right)
		return nil
	}
	var object, key ast.Expression
	switch target := node.Left.(type) {
	case *ast.DotExpression:
		object, key = target.Left, newString(node, target.Identifier.Name.String())
	case *ast.BracketExpression:
		object, key = target.Left, target.Member
	}
	if _, isSuper := object.(*ast.SuperExpression); object == nil || isSuper {
		return callHelper("refuseInexact", node, newString(node, "`**=` with this target"))
	}
	call := callHelper("", node, node.Right)
	call.Callee = callHelper("preparePowerAssignment", node, object, key)
	return call
}

// isRepeatable reports whether an assignment's target is no more than names and literals.
func isRepeatable(target ast.Expression) bool {
	switch target := target.(type) {
	case *ast.Identifier, *ast.ThisExpression, *ast.SuperExpression, *ast.NumberLiteral, *ast.StringLiteral:
		return true
	case *ast.DotExpression:
		return isRepeatable(target.Left)
	case *ast.PrivateDotExpression:
		return isRepeatable(target.Left)
	case *ast.BracketExpression:
		return isRepeatable(target.Left) && isRepeatable(target.Member)
	}
	return false
}

// unbind keeps an import that is called by its name from getting the object of the `with` as `this`.
func (w *rewriter) unbind(callee *ast.Expression) {
	switch node := (*callee).(type) {
	case *ast.Optional:
		w.unbind(&node.Expression)
	case *ast.Identifier:
		if w.isImported[node.Name.String()] {
			*callee = &ast.SequenceExpression{Sequence: []ast.Expression{node}}
		}
	}
}

const (
	// helpersName is a global constant, not a property of the global object. It holds what rewritten code calls.
	helpersName = "$$tsadDlHelpers"
	caughtName  = "$$caught"
)

// callHelper returns a call of a function of installHelpers, at the position of node.
func callHelper(name unistring.String, node ast.Node, arguments ...ast.Expression) *ast.CallExpression {
	start := node.Idx0()
	return &ast.CallExpression{
		Callee:       &ast.DotExpression{Left: &ast.Identifier{Name: helpersName, Idx: start}, Identifier: ast.Identifier{Name: name, Idx: start}},
		ArgumentList: arguments, LeftParenthesis: start, RightParenthesis: node.Idx1(),
	}
}

func newString(node ast.Node, text string) ast.Expression {
	return &ast.StringLiteral{Idx: node.Idx0(), Value: unistring.NewFromString(text)}
}
