package engine

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// From most ES modules esbuild would only remove the types. The syntax tree of such a module has
// none, so it is translated to goja's tree directly, which saves two parses and a print.

// translate returns a function with the statements of tree and records its declarations, or returns nil.
func (c *compiledModule) translate(tree *syntax.Tree, isErased func(statement, specifier syntax.Node) bool) *ast.FunctionLiteral {
	if !canTranslate(tree, isErased != nil && !c.isAcyclic && !c.isOnDemand) {
		return nil
	}
	c.addDeclarations(tree, isErased)
	c.returnsExports = c.isAcyclic && !c.isOnDemand && !c.exportsVariable
	t := translator{compiledModule: c, base: file.Idx(len(c.formatHeader()) + 1)}
	statements := translateAll(tree.Root().First(), t.translateStatement)
	if c.returnsExports {
		values := &ast.ArrayLiteral{LeftBracket: t.base}
		for _, local := range c.locals {
			values.Value = append(values.Value, &ast.Identifier{Name: toUnistring(local), Idx: t.base})
		}
		statements = append(statements, &ast.ReturnStatement{Return: t.base, Argument: values})
	}
	return &ast.FunctionLiteral{Body: &ast.BlockStatement{List: statements}, DeclarationList: t.hoisted}
}

// canTranslate reports whether esbuild's output for tree would behave as tree does.
func canTranslate(tree *syntax.Tree, mayBeInCycle bool) bool {
	hoistedEnd := 0
	for n := range tree.Nodes() {
		switch kind := n.Kind(); kind {
		case syntax.Class, syntax.ClassDecl, syntax.Enum, syntax.Namespace, syntax.JSX, syntax.Tagged, syntax.BigInt, syntax.Super,
			syntax.PrivateName, syntax.NewTarget, syntax.Labeled, syntax.ImportEquals, syntax.ExportAssign, syntax.Decorator:
			return false
		case syntax.Variables, syntax.ForEach:
			if n.Op() == syntax.Using || n.Has(syntax.Async) {
				return false
			}
		case syntax.Function, syntax.FunctionDecl:
			// esbuild names an inner function by calling a helper, which is undefined until the module's body starts.
			if n.Has(syntax.Async) && n.Has(syntax.Generator) || mayBeInCycle && n.Start() < hoistedEnd {
				return false
			} else if kind == syntax.FunctionDecl {
				hoistedEnd = max(hoistedEnd, n.End())
			}
		case syntax.RegExp:
			if _, flags := splitRegExp(n); strings.ContainsAny(flags, "dv") {
				return false
			}
		case syntax.Import, syntax.ExportFrom, syntax.ExportAll:
			if n.Attributes().Values != nil {
				return false
			}
		case syntax.Expression: // esbuild drops the parentheses, which may leave a directive
			if n.First().Kind() == syntax.Wrapped && n.First().Unwrap().Kind() == syntax.String {
				return false
			}
		// In these three cases, esbuild may give an anonymous function another name than ECMAScript does.
		case syntax.ExportDefault:
			if isAnonymousFunction(n.First()) {
				return false
			}
		case syntax.Binary:
			if left, right := n.TwoChildren(); isAnonymousFunction(left) || isAnonymousFunction(right) && left.Kind() != syntax.Member {
				return false
			}
		case syntax.Property:
			if key, _ := n.First().Key(); key == "__proto__" && isAnonymousFunction(n.First().Next()) {
				return false
			}
		}
	}
	return true
}

func isAnonymousFunction(n syntax.Node) bool {
	n = n.Unwrap()
	return syntax.IsFunction(n) && n.First().Kind() == syntax.Absent
}

func splitRegExp(n syntax.Node) (pattern, flags string) {
	literal := n.Source()
	end := strings.LastIndexByte(literal, '/')
	return literal[1:end], literal[end+1:]
}

// A translator converts a tree that canTranslate accepts.
type translator struct {
	*compiledModule
	// base is goja's index of the first byte of the source.
	base file.Idx
	// hoisted holds the `var` declarations of the current function.
	hoisted []*ast.VariableDeclaration
}

func (t *translator) getStart(n syntax.Node) file.Idx { return t.base + file.Idx(n.Start()) }
func (t *translator) getLast(n syntax.Node) file.Idx  { return t.base + file.Idx(n.End()-1) }

var operatorTokens = [...]token.Token{
	syntax.None: token.ASSIGN, syntax.Not: token.NOT, syntax.Negate: token.MINUS, syntax.Plus: token.PLUS, syntax.Complement: token.BITWISE_NOT,
	syntax.Typeof: token.TYPEOF, syntax.Void: token.VOID, syntax.Delete: token.DELETE, syntax.Increment: token.INCREMENT, syntax.Decrement: token.DECREMENT,
	syntax.Add: token.PLUS, syntax.Subtract: token.MINUS, syntax.Multiply: token.MULTIPLY, syntax.Divide: token.SLASH, syntax.Remainder: token.REMAINDER,
	syntax.Power: token.EXPONENT, syntax.ShiftLeft: token.SHIFT_LEFT, syntax.ShiftRight: token.SHIFT_RIGHT, syntax.ShiftRightUnsigned: token.UNSIGNED_SHIFT_RIGHT,
	syntax.BitAnd: token.AND, syntax.BitOr: token.OR, syntax.BitXor: token.EXCLUSIVE_OR,
	syntax.Less: token.LESS, syntax.Greater: token.GREATER, syntax.LessEqual: token.LESS_OR_EQUAL, syntax.GreaterEqual: token.GREATER_OR_EQUAL,
	syntax.Equal: token.EQUAL, syntax.NotEqual: token.NOT_EQUAL, syntax.StrictEqual: token.STRICT_EQUAL, syntax.StrictNotEqual: token.STRICT_NOT_EQUAL,
	syntax.In: token.IN, syntax.Instanceof: token.INSTANCEOF, syntax.And: token.LOGICAL_AND, syntax.Or: token.LOGICAL_OR, syntax.Nullish: token.COALESCE,
	syntax.Const: token.CONST, syntax.Let: token.LET,
}

func toUnistring(text string) unistring.String {
	if utf8.ValidString(text) {
		return unistring.NewFromString(text)
	}
	return unistring.FromUtf16(slices.Insert(js.String(text).Units(), 0, unistring.BOM))
}

func (t *translator) translateName(n syntax.Node) ast.Identifier {
	return ast.Identifier{Name: toUnistring(n.Text()), Idx: t.getStart(n)}
}

// translateAll applies translate to first and the siblings after it.
func translateAll[T any](first syntax.Node, translate func(syntax.Node) T) []T {
	translated := make([]T, 0, first.CountSelfAndSiblings())
	for n := range first.SelfAndSiblings() {
		translated = append(translated, translate(n))
	}
	return translated
}

// translateExpression also translates patterns. It returns nil for an Absent node.
func (t *translator) translateExpression(n syntax.Node) ast.Expression {
	if n = n.Unwrap(); n.Kind() == syntax.Absent {
		return nil
	}
	start, first := t.getStart(n), n.First()
	switch n.Kind() {
	case syntax.Ident:
		return new(t.translateName(n))
	case syntax.ImportMeta:
		return &ast.Identifier{Name: metaName, Idx: start}
	case syntax.String, syntax.Name:
		return &ast.StringLiteral{Idx: start, Value: toUnistring(n.Text())}
	case syntax.Number:
		return &ast.NumberLiteral{Idx: start, Value: n.Number()}
	case syntax.True, syntax.False:
		return &ast.BooleanLiteral{Idx: start, Value: n.Kind() == syntax.True}
	case syntax.Null:
		return &ast.NullLiteral{Idx: start}
	case syntax.This:
		return &ast.ThisExpression{Idx: start}
	case syntax.RegExp:
		pattern, flags := splitRegExp(n)
		return &ast.RegExpLiteral{Idx: start, Pattern: pattern, Flags: flags}
	case syntax.Template:
		template := &ast.TemplateLiteral{OpenQuote: start, CloseQuote: t.getLast(n)}
		for part := range n.Children() {
			if part.Kind() == syntax.Chunk {
				template.Elements = append(template.Elements, &ast.TemplateElement{Parsed: toUnistring(part.Text()), Valid: true})
			} else {
				template.Expressions = append(template.Expressions, t.translateExpression(part))
			}
		}
		return template
	case syntax.Array:
		return &ast.ArrayLiteral{LeftBracket: start, RightBracket: t.getLast(n), Value: translateAll(first, t.translateExpression)}
	case syntax.Object:
		return &ast.ObjectLiteral{LeftBrace: start, RightBrace: t.getLast(n), Value: translateAll(first, t.translateProperty)}
	case syntax.ArrayPattern:
		elements, rest := cutRest(translateAll(first, t.translateExpression))
		return &ast.ArrayPattern{LeftBracket: start, RightBracket: t.getLast(n), Elements: elements, Rest: rest}
	case syntax.ObjectPattern:
		properties, rest := cutRest(translateAll(first, t.translateProperty))
		return &ast.ObjectPattern{LeftBrace: start, RightBrace: t.getLast(n), Properties: properties, Rest: rest}
	case syntax.Spread, syntax.Rest:
		return &ast.SpreadElement{Expression: t.translateExpression(first)}
	case syntax.Computed:
		return t.translateExpression(first)
	case syntax.Member, syntax.Index, syntax.Call:
		if n.Has(syntax.Optional | syntax.InChain) {
			return &ast.OptionalChain{Expression: t.translateLink(n)}
		}
		return t.translateLink(n)
	case syntax.New:
		return &ast.NewExpression{New: start, Callee: t.translateExpression(first), ArgumentList: translateAll(first.Next(), t.translateExpression), RightParenthesis: t.getLast(n)}
	case syntax.ImportCall:
		t.usesLoader = true
		arguments := slices.DeleteFunc(translateAll(first, t.translateExpression), func(e ast.Expression) bool { return e == nil })
		return &ast.CallExpression{Callee: &ast.Identifier{Name: importName, Idx: start}, ArgumentList: arguments, LeftParenthesis: start, RightParenthesis: t.getLast(n)}
	case syntax.Unary, syntax.Update:
		if n.Op() == syntax.Await {
			return &ast.AwaitExpression{Await: start, Argument: t.translateExpression(first)}
		}
		return &ast.UnaryExpression{Operator: operatorTokens[n.Op()], Idx: start, Operand: t.translateExpression(first), Postfix: n.Kind() == syntax.Update && !n.Has(syntax.Prefix)}
	case syntax.Binary:
		return &ast.BinaryExpression{Operator: operatorTokens[n.Op()], Left: t.translateExpression(first), Right: t.translateExpression(first.Next())}
	case syntax.Assign, syntax.Default:
		return &ast.AssignExpression{Operator: operatorTokens[n.Op()], Left: t.translateExpression(first), Right: t.translateExpression(first.Next())}
	case syntax.Conditional:
		operands := translateAll(first, t.translateExpression)
		return &ast.ConditionalExpression{Test: operands[0], Consequent: operands[1], Alternate: operands[2]}
	case syntax.Sequence:
		return &ast.SequenceExpression{Sequence: translateAll(first, t.translateExpression)}
	case syntax.Yield:
		return &ast.YieldExpression{Yield: start, Argument: t.translateExpression(first), Delegate: n.Has(syntax.Generator)}
	case syntax.Function, syntax.FunctionDecl:
		return t.translateFunction(n)
	}
	panic("unexpected " + n.Kind().String())
}

// cutRest separates the rest element of a pattern from the others.
func cutRest[T ast.Expression](elements []T) (others []T, rest ast.Expression) {
	if last := len(elements) - 1; last >= 0 {
		if spread, isRest := any(elements[last]).(*ast.SpreadElement); isRest {
			return elements[:last], spread.Expression
		}
	}
	return elements, nil
}

// translateLink translates a Member, Index or Call without ending its optional chain.
func (t *translator) translateLink(n syntax.Node) ast.Expression {
	operand, next := n.TwoChildren()
	var left ast.Expression
	if operand = operand.Unwrap(); n.Has(syntax.InChain) {
		left = t.translateLink(operand)
	} else {
		left = t.translateExpression(operand)
	}
	if n.Has(syntax.Optional) {
		left = &ast.Optional{Expression: left}
	}
	if n.Kind() == syntax.Member {
		return &ast.DotExpression{Left: left, Identifier: t.translateName(next)}
	}
	// A failure is located at the last name before the bracket.
	at := t.getLast(operand)
	if operand.Kind() == syntax.Member {
		at = t.getStart(operand.First().Next())
	} else if operand.Kind() == syntax.Ident {
		at = t.getStart(operand)
	}
	if n.Kind() == syntax.Index {
		return &ast.BracketExpression{Left: left, Member: t.translateExpression(next), LeftBracket: at, RightBracket: t.getLast(n)}
	}
	return &ast.CallExpression{Callee: left, ArgumentList: translateAll(next, t.translateExpression), LeftParenthesis: at, RightParenthesis: t.getLast(n)}
}

var methodKinds = map[syntax.Op]ast.PropertyKind{syntax.None: ast.PropertyKindMethod, syntax.Get: ast.PropertyKindGet, syntax.Set: ast.PropertyKindSet}

func (t *translator) translateProperty(n syntax.Node) ast.Property {
	key, value := n.TwoChildren()
	kind := ast.PropertyKindValue
	switch {
	case n.Kind() == syntax.Spread || n.Kind() == syntax.Rest:
		return &ast.SpreadElement{Expression: t.translateExpression(key)}
	case n.Kind() == syntax.Method:
		kind = methodKinds[n.Op()]
	case n.Has(syntax.Shorthand) && value.Kind() == syntax.Default:
		return &ast.PropertyShort{Name: t.translateName(key), Initializer: t.translateExpression(value.First().Next())}
	case n.Has(syntax.Shorthand):
		return &ast.PropertyShort{Name: t.translateName(key)}
	}
	return &ast.PropertyKeyed{Key: t.translateExpression(key), Kind: kind, Value: t.translateExpression(value), Computed: key.Kind() == syntax.Computed}
}

// translateBinding translates a Declarator or a parameter.
func (t *translator) translateBinding(n syntax.Node) *ast.Binding {
	var value syntax.Node
	if n.Kind() == syntax.Declarator || n.Kind() == syntax.Default {
		n, value = n.TwoChildren()
	}
	return &ast.Binding{Target: t.translateExpression(n).(ast.BindingTarget), Initializer: t.translateExpression(value)}
}

func (t *translator) translateFunction(n syntax.Node) ast.Expression {
	name, params, body := n.ThreeChildren()
	parameters := &ast.ParameterList{Opening: t.getStart(params), Closing: t.getLast(params)}
	for parameter := range params.Children() {
		if parameter.Kind() == syntax.Rest {
			parameters.Rest = t.translateExpression(parameter.First())
		} else {
			parameters.List = append(parameters.List, t.translateBinding(parameter))
		}
	}
	outer := t.hoisted
	t.hoisted = nil
	defer func() { t.hoisted = outer }()
	block, source := t.translateBlock(body), formatFunctionKey(n)
	if n.Has(syntax.Arrow) {
		arrow := &ast.ArrowFunctionLiteral{Start: t.getStart(n), End: t.getLast(n) + 1, ParameterList: parameters, Body: block, DeclarationList: t.hoisted, Source: source, Async: n.Has(syntax.Async)}
		if block == nil {
			arrow.Body = &ast.ExpressionBody{Expression: t.translateExpression(body)}
		}
		return arrow
	}
	identifier, _ := t.translateExpression(name).(*ast.Identifier)
	return &ast.FunctionLiteral{
		Function: t.getStart(n), Name: identifier, ParameterList: parameters, Body: block, DeclarationList: t.hoisted,
		Source: source, Async: n.Has(syntax.Async), Generator: n.Has(syntax.Generator),
	}
}
