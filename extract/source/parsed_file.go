package source

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// maxLinearSearchCount is the number of exports up to which a scan beats a map.
const maxLinearSearchCount = 16

// A parsedFile is all that a file's own name and text decide. Graphs share it through a Cache.
type parsedFile struct {
	text      string
	tree      *syntax.Tree
	loadError *syntax.Error
	typed     bool // TypeScript, whose compiler erases imports
	commonJS  bool // it sets module.exports, or is a script
	isCode    bool
	dialect   syntax.Dialect
	// hasDeclarations says that the file has an `import` or an `export` statement.
	hasDeclarations bool
	// hasExportSpecifiers says that an export may be a re-export.
	hasExportSpecifiers bool
	imports             []syntax.Node
	exports             []Export
	exportIndex         map[string]int

	countLines  sync.Once
	lines       *syntax.Lines
	parseScript sync.Once
	scriptTree  *syntax.Tree
}

func getDialect(name string) (dialect syntax.Dialect, ok bool) {
	switch path.Ext(name) {
	case ".ts", ".mts", ".cts":
		return syntax.TypeScript, true
	case ".tsx":
		return syntax.TSX, true
	case ".js", ".mjs", ".cjs", "":
		return syntax.JavaScript, true
	case ".jsx":
		return syntax.JavaScriptJSX, true
	}
	return syntax.TypeScript, false
}

func isTyped(name string) bool {
	dialect, _ := getDialect(name)
	return dialect == syntax.TypeScript || dialect == syntax.TSX
}

func checkExtension(name string) *syntax.Error {
	if _, isCode := getDialect(name); isCode || path.Ext(name) == ".json" {
		return nil
	}
	return &syntax.Error{Cause: syntax.CannotLoad, Message: fmt.Sprintf("a %s file cannot be loaded as a module", path.Ext(name))}
}

func newSizeError() *syntax.Error {
	return &syntax.Error{Cause: syntax.TooLarge, Message: errTooLarge.Error()}
}

func parseFile(name, text string) *parsedFile {
	if len(text) > MaxFileSize {
		return &parsedFile{loadError: newSizeError()}
	}
	parsed := &parsedFile{text: strings.TrimPrefix(text, "\ufeff")}
	if extension := path.Ext(name); extension == ".json" {
		parsed.loadError = validateJSON(parsed.text)
	} else {
		parsed.dialect, _ = getDialect(name)
		parsed.isCode, parsed.typed = true, isTyped(name)
		if parsed.tree, parsed.loadError = syntax.Parse(parsed.text, parsed.dialect); parsed.tree != nil {
			parsed.hasDeclarations = parsed.listImportsAndExports()
			parsed.commonJS = parsed.commonJS || parsed.typed && len(parsed.exports) == 0 && parsed.usesCommonJSExports()
		}
		parsed.commonJS = parsed.commonJS || (extension == ".cts" || !parsed.typed && extension != ".mjs") && !parsed.hasModuleSyntax()
	}
	if parsed.loadError != nil { // which is at the first bad byte or before, so it keeps its offset
		parsed.text = strings.ToValidUTF8(parsed.text, "\ufffd")
	}
	return parsed
}

func validateJSON(text string) *syntax.Error {
	if loadError := syntax.CheckText(text); loadError != nil {
		return loadError
	}
	if offset, message, bad := jsonc.Validate([]byte(text)); bad {
		return &syntax.Error{Start: offset, End: min(offset+1, len(text)), Message: message}
	}
	return nil
}

// listImportsAndExports lists the imports and exports, and reports whether the file is written as an ES module.
func (parsed *parsedFile) listImportsAndExports() (isModule bool) {
	var buffer [16]syntax.Node
	imports := buffer[:0]
	for statement := range parsed.tree.Root().Children() {
		switch statement.Kind() {
		case syntax.Import, syntax.ExportAll:
			imports = append(imports, statement)
		case syntax.ExportFrom:
			imports = append(imports, statement)
			parsed.addSpecifierExports(statement, statement.First().Next())
		case syntax.ExportNames:
			parsed.addSpecifierExports(statement, statement.First())
		case syntax.ExportDefault:
			parsed.addExport("default", statement)
		case syntax.Export:
			imports = appendRequire(imports, statement.First())
			parsed.addDeclarationExports(statement.First())
		case syntax.ExportAssign:
			parsed.commonJS = true
		default:
			imports = appendRequire(imports, statement)
			continue
		}
		isModule = true
	}
	static := len(imports)
	for _, call := range parsed.tree.DynamicImports() {
		if findSpecifierLiteral(call).Kind() != syntax.Absent {
			imports = append(imports, call)
		}
	}
	if len(imports) > static {
		slices.SortFunc(imports, func(a, b syntax.Node) int { return a.Start() - b.Start() })
	}
	parsed.imports = slices.Clone(imports)
	return isModule
}

func appendRequire(imports []syntax.Node, statement syntax.Node) []syntax.Node {
	if statement.Kind() == syntax.ImportEquals && statement.First().Next().Kind() == syntax.String {
		return append(imports, statement)
	}
	return imports
}

// findSpecifierLiteral returns the literal in an import, or an Absent node if the specifier is computed.
func findSpecifierLiteral(node syntax.Node) syntax.Node {
	at := node.First()
	if node.Kind() == syntax.ImportEquals || node.Kind() == syntax.Call {
		at = at.Next()
	}
	switch at = at.Unwrap(); {
	case at.Kind() == syntax.String:
		return at
	case at.Kind() == syntax.Template && at.First().Next().Kind() == syntax.Absent:
		return at.First()
	}
	return syntax.Node{}
}

func (parsed *parsedFile) addDeclarationExports(declaration syntax.Node) {
	if declaration.Has(syntax.TypeOnly) {
		return
	}
	for ident := range declaration.DeclaredIdents() {
		parsed.addExport(ident.Text(), ident)
	}
}

func (parsed *parsedFile) addSpecifierExports(statement, first syntax.Node) {
	if statement.Has(syntax.TypeOnly) {
		return
	}
	for specifier := range first.SelfAndSiblings() {
		local, exported := specifier.TwoChildren()
		if statement.Kind() == syntax.ExportNames {
			// The compiler takes a name that no code declares for a type.
			if _, declared := local.Binding(); !declared {
				continue
			}
		}
		if !specifier.Has(syntax.TypeOnly) {
			parsed.hasExportSpecifiers = true
			parsed.addExport(exported.Text(), specifier)
		}
	}
}

// addExport adds a name once: declarations that merge, such as two halves of an enum, repeat it.
func (parsed *parsedFile) addExport(name string, node syntax.Node) {
	if parsed.findExport(name) >= 0 {
		return
	}
	if parsed.exports == nil {
		parsed.exports = make([]Export, 0, 4)
	}
	parsed.exports = append(parsed.exports, Export{name, node})
	if len(parsed.exports) > maxLinearSearchCount {
		if parsed.exportIndex == nil {
			parsed.exportIndex = map[string]int{}
		}
		for i := len(parsed.exportIndex); i < len(parsed.exports); i++ {
			parsed.exportIndex[parsed.exports[i].Name] = i
		}
	}
}

func (parsed *parsedFile) findExport(name string) int {
	if parsed.exportIndex == nil {
		return slices.IndexFunc(parsed.exports, func(e Export) bool { return e.Name == name })
	}
	if i, ok := parsed.exportIndex[name]; ok {
		return i
	}
	return -1
}

func (parsed *parsedFile) getLines() *syntax.Lines {
	parsed.countLines.Do(func() { parsed.lines = syntax.NewLines(parsed.text) })
	return parsed.lines
}
