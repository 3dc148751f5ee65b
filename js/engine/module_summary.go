package engine

import (
	"strings"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A moduleSummary says how much of a module on demand must be evaluated. It needs no compilation.
type moduleSummary struct {
	// usedByCode holds the specifiers that are imported for more than a re-export.
	usedByCode map[string]bool
	// hasStatements says that the top level has more than declarations, so loading it may register something.
	hasStatements bool
	// importText holds the import declarations of a generated table, and is empty for any other module.
	importText string
	// rows are the modules for the declarations of a generated table that were asked for.
	rows map[syntax.Node]*module
}

// MinTableSize is the number of declarations from which a module counts as a generated table. A
// schema's classes come 20,000 to a module, and a project uses a dozen.
const MinTableSize = 256

func summarizeModule(tree *syntax.Tree) *moduleSummary {
	o := &moduleSummary{usedByCode: map[string]bool{}, rows: map[syntax.Node]*module{}}
	var imports []syntax.Node
	isReexported, isTable, rowCount := map[syntax.Node]bool{}, true, 0
	for statement := range tree.Root().Children() {
		switch statement.Kind() {
		case syntax.Import:
			imports = append(imports, statement)
		case syntax.ExportNames:
			for specifier := range statement.Children() {
				if binding, isBound := specifier.First().Binding(); isBound && binding.Kind() == syntax.ImportBinding {
					isReexported[binding.Decl()] = true
				}
			}
		case syntax.ExportAll, syntax.ExportFrom, syntax.Empty:
		case syntax.Export, syntax.ExportDefault, syntax.Variables, syntax.FunctionDecl, syntax.ClassDecl, syntax.Enum:
			isTable, rowCount = isTable && isTableRow(statement), rowCount+1
		default:
			isTable, o.hasStatements = false, true
		}
	}
	for _, statement := range imports {
		for specifier := range statement.First().Next().SelfAndSiblings() {
			if !isReexported[specifier] {
				o.usedByCode[statement.First().Text()] = true
			}
		}
		if isTable && rowCount >= MinTableSize {
			o.importText += strings.TrimSuffix(statement.Source(), ";") + ";\n"
		}
	}
	return o
}

// isTableRow reports whether a statement is `const A = imported(literals)`, which no other row can observe.
func isTableRow(statement syntax.Node) bool {
	if statement.Kind() == syntax.Export {
		statement = statement.First()
	}
	if statement.Kind() != syntax.Variables || statement.First().Next().Kind() != syntax.Absent {
		return false
	}
	name, call := statement.First().TwoChildren()
	if call = call.Unwrap(); name.Kind() != syntax.Ident || call.Kind() != syntax.Call || call.First().Kind() != syntax.Ident {
		return false
	}
	callee, bound := call.First().Binding()
	return bound && callee.Kind() == syntax.ImportBinding && areLiterals(call.First().Next())
}

// areLiterals reports whether first and the siblings after it are literal data.
func areLiterals(first syntax.Node) bool {
	for n := range first.SelfAndSiblings() {
		switch n.Kind() {
		case syntax.Name, syntax.String, syntax.Number, syntax.True, syntax.False, syntax.Null:
		case syntax.Object, syntax.Property, syntax.Array:
			if !areLiterals(n.First()) {
				return false
			}
		default:
			return false
		}
	}
	return true
}
