package engine

import (
	"slices"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// translateBlock returns nil unless n is a Block.
func (t *translator) translateBlock(n syntax.Node) *ast.BlockStatement {
	if n.Kind() != syntax.Block {
		return nil
	}
	return &ast.BlockStatement{LeftBrace: t.getStart(n), RightBrace: t.getLast(n), List: translateAll(n.First(), t.translateStatement)}
}

// translateStatement returns nil for an Absent node.
func (t *translator) translateStatement(n syntax.Node) ast.Statement {
	if n.Kind() == syntax.Absent {
		return nil
	}
	start := t.getStart(n)
	first, second, third := n.ThreeChildren()
	switch n.Kind() {
	case syntax.Empty, syntax.Import, syntax.ExportNames, syntax.ExportFrom, syntax.ExportAll:
		return &ast.EmptyStatement{Semicolon: start}
	case syntax.Export, syntax.ExportDefault:
		if n.Kind() == syntax.Export || first.Kind() == syntax.FunctionDecl {
			return t.translateStatement(first)
		}
		keyword := syntax.Var // as in esbuild's output
		if t.hasLexicalDefault {
			keyword = syntax.Let
		}
		return t.declareVariables(n, keyword, []*ast.Binding{{Target: &ast.Identifier{Name: defaultName, Idx: start}, Initializer: t.translateExpression(first)}})
	case syntax.Variables:
		return t.declareVariables(n, n.Op(), translateAll(first, t.translateBinding))
	case syntax.FunctionDecl:
		return &ast.FunctionDeclaration{Function: t.translateFunction(n).(*ast.FunctionLiteral)}
	case syntax.Block:
		return t.translateBlock(n)
	case syntax.Expression:
		return &ast.ExpressionStatement{Expression: t.translateExpression(first)}
	case syntax.Return:
		return &ast.ReturnStatement{Return: start, Argument: t.translateExpression(first)}
	case syntax.Throw:
		return &ast.ThrowStatement{Throw: start, Argument: t.translateExpression(first)}
	case syntax.Break:
		return &ast.BranchStatement{Idx: start, Token: token.BREAK}
	case syntax.Continue:
		return &ast.BranchStatement{Idx: start, Token: token.CONTINUE}
	case syntax.If:
		return &ast.IfStatement{If: start, Test: t.translateExpression(first), Consequent: t.translateStatement(second), Alternate: t.translateStatement(third)}
	case syntax.While:
		return &ast.WhileStatement{While: start, Test: t.translateExpression(first), Body: t.translateStatement(second)}
	case syntax.DoWhile:
		return &ast.DoWhileStatement{Do: start, Body: t.translateStatement(first), Test: t.translateExpression(second), RightParenthesis: t.getLast(n)}
	case syntax.For:
		return &ast.ForStatement{For: start, Initializer: t.translateLoopInitializer(first), Test: t.translateExpression(second), Update: t.translateExpression(third), Body: t.translateStatement(third.Next())}
	case syntax.ForEach:
		if n.Op() == syntax.In {
			return &ast.ForInStatement{For: start, Into: t.translateLoopTarget(first), Source: t.translateExpression(second), Body: t.translateStatement(third)}
		}
		return &ast.ForOfStatement{For: start, Into: t.translateLoopTarget(first), Source: t.translateExpression(second), Body: t.translateStatement(third)}
	case syntax.Switch:
		cases := translateAll(second, func(clause syntax.Node) *ast.CaseStatement {
			return &ast.CaseStatement{Case: t.getStart(clause), Test: t.translateExpression(clause.First()), Consequent: translateAll(clause.First().Next(), t.translateStatement)}
		})
		defaultIndex := slices.IndexFunc(cases, func(clause *ast.CaseStatement) bool { return clause.Test == nil })
		return &ast.SwitchStatement{Switch: start, Discriminant: t.translateExpression(first), Body: cases, Default: defaultIndex, RightBrace: t.getLast(n)}
	case syntax.Try:
		try := &ast.TryStatement{Try: start, Body: t.translateBlock(first), Finally: t.translateBlock(third)}
		if second.Kind() == syntax.Catch {
			parameter, _ := t.translateExpression(second.First()).(ast.BindingTarget)
			try.Catch = &ast.CatchStatement{Catch: t.getStart(second), Parameter: parameter, Body: t.translateBlock(second.First().Next())}
		}
		return try
	}
	panic("unexpected " + n.Kind().String())
}

func (t *translator) declareVariables(n syntax.Node, keyword syntax.Op, bindings []*ast.Binding) ast.Statement {
	if keyword != syntax.Var {
		return &ast.LexicalDeclaration{Idx: t.getStart(n), Token: operatorTokens[keyword], List: bindings}
	}
	t.hoisted = append(t.hoisted, &ast.VariableDeclaration{Var: t.getStart(n), List: bindings})
	return &ast.VariableStatement{Var: t.getStart(n), List: bindings}
}

func (t *translator) translateLoopInitializer(n syntax.Node) ast.ForLoopInitializer {
	switch {
	case n.Kind() == syntax.Absent:
		return nil
	case n.Kind() != syntax.Variables:
		return &ast.ForLoopInitializerExpression{Expression: t.translateExpression(n)}
	case n.Op() == syntax.Var:
		return &ast.ForLoopInitializerVarDeclList{List: t.translateStatement(n).(*ast.VariableStatement).List}
	}
	return &ast.ForLoopInitializerLexicalDecl{LexicalDeclaration: *t.translateStatement(n).(*ast.LexicalDeclaration)}
}

func (t *translator) translateLoopTarget(n syntax.Node) ast.ForInto {
	switch {
	case n.Kind() != syntax.Variables:
		return &ast.ForIntoExpression{Expression: t.translateExpression(n)}
	case n.Op() == syntax.Var:
		return &ast.ForIntoVar{Binding: t.translateStatement(n).(*ast.VariableStatement).List[0]}
	}
	return &ast.ForDeclaration{Idx: t.getStart(n), IsConst: n.Op() == syntax.Const, Target: t.translateBinding(n.First()).Target}
}
