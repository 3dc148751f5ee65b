package fold

import (
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// scanStatements is F-Scan, the statement gate, and F-NoExports. It looks only at exports (S-Module).
func (e *moduleEvaluator) scanStatements() {
	admitted := true
	for statement := range e.module.Tree.Root().Children() {
		at, rejection := checkExportStatement(statement)
		if rejection.rule == "" && statement.Kind() == syntax.ExportDefault && !e.DataHost && e.Host.Description().RunsDefaultExport {
			rejection = e.describeDefaultExport(statement)
		}
		if rejection.rule != "" {
			if imp := e.module.ImportAt(statement); rejection.hint == hintListNames && imp.Target == nil && !imp.Missing {
				rejection.hint = hintImportFromPackage
			}
			admitted = false
			e.fail(at, rejection)
			kind := statement.Kind()
			e.module.hasUnknownExports = e.module.hasUnknownExports || kind == syntax.ExportAll || kind == syntax.ExportAssign
		}
	}
	if admitted && len(e.module.Exports) == 0 {
		e.failAt(Span{}, diagnosticText{"F-NoExports", diagnostic.Text("the file exports no value, so there is nothing to fold"), "Export a value, or pass --exclude; the latter changes behaviour if the file has effects"})
	} else {
		e.refuseUnmarkedTypeExports()
	}
}

// refuseUnmarkedTypeExports is F-Reference for `export { T }`, where T is a type. The compiler erases
// the element, but the gate admits it as a named export unless it is marked `type`.
func (e *moduleEvaluator) refuseUnmarkedTypeExports() {
	for statement := range e.module.Tree.Root().Children() {
		if statement.Kind() != syntax.ExportNames || statement.Has(syntax.TypeOnly) {
			continue
		}
		for specifier := range statement.Children() {
			name := specifier.First()
			_, bound := name.Binding()
			if isMarked := specifier.Start() != name.Start(); !isMarked && name.Kind() == syntax.Ident && (specifier.Has(syntax.TypeOnly) || !bound) {
				e.fail(name, diagnosticText{"F-Reference", diagnostic.Sprintf("%s is exported as a value, but has none at run time", quoteSource(name)), hintTypeExport})
			}
		}
	}
}

// checkExportStatement is S-Disqualify. What it lets pass is S-ExportResource, S-ExportSingle,
// S-ExportDestructure, S-ExportNamed, S-ReExport, S-ExportFunction, S-ExportDefault or S-ExportTypeOnly.
func checkExportStatement(statement syntax.Node) (syntax.Node, diagnosticText) {
	switch statement.Kind() {
	case syntax.Export:
		return checkExportedDeclaration(statement)
	case syntax.ExportDefault:
		if hint := map[syntax.Kind]string{syntax.FunctionDecl: hintNamedFunctionFile, syntax.ClassDecl: hintMoveClass}[statement.First().Kind()]; hint != "" {
			return statement, diagnosticText{"F-Scan", diagnostic.Text("a default export that declares a function or class cannot fold"), hint}
		}
	case syntax.Empty:
		if statement.Has(syntax.AmbientExport) {
			return statement, diagnosticText{"F-Scan", diagnostic.Text("`export declare` of a variable or a class has no value to fold"), "Move it to a .d.ts file"}
		}
	case syntax.ExportAssign:
		return statement, diagnosticText{"F-Scan", diagnostic.Text("`export =` cannot fold"), "Export by name; this changes behaviour for code that requires the file"}
	case syntax.ExportAll:
		if !statement.Has(syntax.TypeOnly) {
			return statement, diagnosticText{"F-Scan", diagnostic.Text("`export *` cannot fold"), hintListNames}
		}
	case syntax.ExportNames, syntax.ExportFrom:
		return checkExportSpecifiers(statement)
	}
	return statement, diagnosticText{}
}

func checkExportedDeclaration(statement syntax.Node) (syntax.Node, diagnosticText) {
	declaration := statement.First()
	switch declaration.Kind() {
	case syntax.FunctionDecl:
	case syntax.ClassDecl:
		return statement, diagnosticText{"F-Scan", diagnostic.Text("an exported class cannot fold"), hintMoveClass}
	case syntax.Enum, syntax.Namespace:
		// The specification omits these two. Skipping them, as types are skipped, would lose their values.
		return statement, diagnosticText{"F-Scan", diagnostic.Text("an exported enum or namespace is built by code that runs"), hintEnum}
	case syntax.Variables:
		if declaration.Op() != syntax.Const {
			return statement, diagnosticText{"F-Scan", diagnostic.Sprintf("an exported `%s` is mutable", declaration.Op().String()), selectVariableHint(declaration)}
		}
		for declarator := range declaration.Children() {
			if pattern := declarator.First(); !isPlainPattern(pattern) {
				return pattern, diagnosticText{"F-Scan", diagnostic.Text("an exported pattern may only list properties: no array, rest, default or nesting"), selectPatternHint(pattern, hintOwnConst)}
			} else if pattern.Kind() == syntax.ObjectPattern && pattern.First().Kind() == syntax.Absent {
				return pattern, diagnosticText{"F-Scan", diagnostic.Text("an exported pattern must list at least one property"), "Remove it"}
			}
		}
	default:
		return statement, diagnosticText{"F-Scan", diagnostic.Text("`export import` cannot fold"), "Use `export { a } from`"}
	}
	return statement, diagnosticText{}
}

func checkExportSpecifiers(statement syntax.Node) (syntax.Node, diagnosticText) {
	for specifier := range statement.Children() {
		switch {
		case specifier.Kind() != syntax.Specifier || specifier.Has(syntax.TypeOnly) || statement.Has(syntax.TypeOnly):
		case specifier.Has(syntax.Star):
			return statement, diagnosticText{"F-Scan", diagnostic.Text("`export * as` cannot fold"), hintImportNamespace}
		case specifier.First().Kind() == syntax.String:
			return specifier, diagnosticText{"F-Scan", diagnostic.Text("an export that is named by a string cannot fold"), "Name it with an identifier"}
		}
	}
	return statement, diagnosticText{}
}

// isPlainPattern reports whether pattern is a name, or an object pattern of plain elements.
func isPlainPattern(pattern syntax.Node) bool {
	if pattern.Kind() != syntax.ObjectPattern {
		return pattern.Kind() == syntax.Ident
	}
	for element := range pattern.Children() {
		if element.Kind() != syntax.Property {
			return false
		}
		key, target := element.TwoChildren()
		if _, literal := key.Key(); !literal || target.Kind() != syntax.Ident {
			return false
		}
	}
	return true
}
