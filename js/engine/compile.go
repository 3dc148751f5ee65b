package engine

import (
	"errors"
	"fmt"
	"path"
	"runtime/debug"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	gojafile "github.com/dop251/goja/file"
	"github.com/dop251/goja/parser"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A compileInput is everything that decides how a file compiles.
type compileInput struct {
	// key is that of the module.
	key, path, text, tsconfig string
	// format is api.FormatDefault for CommonJS that runs as it is written.
	format                   api.Format
	usesImportMeta, isHybrid bool
	isAcyclic, isOnDemand    bool
	// hasLexicalDefault says that reading the default export too early throws, although esbuild declares it with `var`.
	hasLexicalDefault bool
}

func newCompileInput(target Target, file File) compileInput {
	s := compileInput{
		key: target.key(), path: target.Path, text: file.Text, tsconfig: file.TSConfig,
		format: api.FormatESModule, usesImportMeta: file.UsesImportMeta, isHybrid: file.IsHybrid,
		isAcyclic: file.IsAcyclic, isOnDemand: target.OnDemandTree != nil,
	}
	switch loader := getEsbuildLoader(s.path); {
	case file.IsCompiled || target.Instance == CommonJS && loader == api.LoaderJSON:
		s.format = api.FormatCommonJS
	case target.Instance == CommonJS:
		s.format, s.tsconfig = api.FormatDefault, ""
	case loader == api.LoaderJS:
		// tsx leaves the file to Node, so esbuild must not take it for CommonJS.
		s.text, s.tsconfig = s.text+"\nexport {}", ""
		s.hasLexicalDefault = file.HasDefaultExpression
	}
	return s
}

// A compiledModule is a file in a form that any runtime can execute.
//
// goja has no modules, so an ES module becomes a generator, inside a `with` over its imports:
//
//	(function ($$imports, …) { with ($$imports) return function* () {
//		"use strict"; yield [() => a, () => b]; …the body…
//	} })
//
// The first step hoists the functions and hands out a getter for each export. The linker makes
// these the accessors of other modules' $$imports, which gives live bindings and dead zones. The
// second step runs the body, in which a top-level `await` is a further `yield`.
type compiledModule struct {
	compileInput
	program *goja.Program
	declarations
	// isTranslated says that program is from the syntax tree of the source, and not from esbuild's output.
	isTranslated bool
	// returnsExports says that the exports are constants that nothing reads before the body has ended.
	// The body then returns their values, and there are no getters.
	returnsExports bool
	// awaits says that the module has a top-level `await`.
	awaits bool
	// usesLoader says that it uses `import()` or import.meta.
	usesLoader bool
	// usesCommonJSNames says that it is a hybrid that may use `require`, `__dirname` or `__filename`.
	usesCommonJSNames bool
}

// A Cache keeps the last compiled form of each file. The zero value is ready, for any number of engines.
type Cache struct{ byKey, builtins sync.Map }

// getBuiltinProgram returns the compiled form of a file of builtin/.
func (c *Cache) getBuiltinProgram(name string) *goja.Program {
	if c == nil {
		return compileBuiltin(name)
	}
	program, ok := c.builtins.Load(name)
	if !ok {
		program, _ = c.builtins.LoadOrStore(name, compileBuiltin(name))
	}
	return program.(*goja.Program)
}

func compileBuiltin(name string) *goja.Program {
	text := must(builtin.ReadFile("builtin/" + name + ".js"))
	return must(goja.Compile("builtin", `(function (host) { "use strict"; `+string(text)+"})", false))
}

func (c *Cache) compile(target Target, file File, store Store) (*compiledModule, error) {
	s := newCompileInput(target, file)
	if c == nil {
		return compile(s, file, store)
	}
	if cached, ok := c.byKey.Load(s.key); ok && cached.(*compiledModule).compileInput == s {
		return cached.(*compiledModule), nil
	}
	code, err := compile(s, file, store)
	if err == nil && !code.returnsExports { // which is quick to compile, and is freed once it has run
		c.byKey.Store(s.key, code)
	}
	return code, err
}

func compile(s compileInput, file File, store Store) (_ *compiledModule, err error) {
	c := &compiledModule{compileInput: s, usesLoader: s.usesImportMeta}
	c.usesCommonJSNames = s.isHybrid && (strings.Contains(s.text, "require") || strings.Contains(s.text, "__dirname") || strings.Contains(s.text, "__filename"))
	var body string
	var translated *ast.FunctionLiteral
	if c.isModule() && file.Tree != nil {
		file.Tree.Borrow(func(tree *syntax.Tree) { translated = c.translate(tree, file.IsErased) })
	}
	if c.isTranslated = translated != nil; !c.isTranslated {
		if body, err = c.transformSource(store); err == nil && (c.isModule() || strings.Contains(s.text, "import")) {
			body, err = c.takeDeclarations(body)
		}
		if err != nil {
			return nil, err
		}
	}
	program, err := parser.ParseFile(nil, s.key, c.wrapBody(body), 0, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, c.locateSyntaxError(err)
	}
	function := findWrappedFunction(program)
	if c.isTranslated {
		function.Body.List, function.DeclarationList = append(function.Body.List, translated.Body.List...), translated.DeclarationList
		program.File = gojafile.NewFile(s.key, c.formatHeader()+s.text, 1)
	}
	c.awaits = rewrite(function, c, file.Tree != nil)
	if c.program, err = goja.CompileAST(program, false); err != nil {
		return nil, c.locateSyntaxError(err)
	}
	return c, nil
}

// findWrappedFunction returns the function that the result of wrap returns.
func findWrappedFunction(program *ast.Program) *ast.FunctionLiteral {
	statement := program.Body[0].(*ast.ExpressionStatement).Expression.(*ast.FunctionLiteral).Body.List[0]
	if with, ok := statement.(*ast.WithStatement); ok {
		statement = with.Body
	}
	return statement.(*ast.ReturnStatement).Argument.(*ast.FunctionLiteral)
}

// locateSyntaxError locates what goja rejects and esbuild let pass, such as a bad regular expression.
func (c *compiledModule) locateSyntaxError(err error) error {
	if list, ok := errors.AsType[parser.ErrorList](err); ok {
		return c.locateProgramError(list[0].File.Position(list[0].Offset), newException("SyntaxError", "%s", list[0].Message))
	}
	if syntaxErr, ok := errors.AsType[*goja.CompilerSyntaxError](err); ok && syntaxErr.File != nil {
		return c.locateProgramError(syntaxErr.File.Position(syntaxErr.Offset), newException("SyntaxError", "%s", syntaxErr.Message))
	}
	return &Error{Path: c.path, Err: &Exception{err.Error()}}
}

func (c *compiledModule) isModule() bool { return c.format == api.FormatESModule }

const wrapperParameters = metaName + ", " + importName

// wrapBody makes a function of the body, which starts on the second line and keeps its positions.
func (c *compiledModule) wrapBody(body string) string {
	if strings.HasPrefix(body, "#!") {
		body = "//" + body[2:]
	}
	if c.format == api.FormatCommonJS { // tsx's arrow function lets the code declare the names of the parameters
		return "(function (" + wrapperParameters + ") { return function (exports, require, module, __filename, __dirname) { (() => {\n" + body + "\n})() } })"
	}
	if !c.isModule() {
		return "(function (" + wrapperParameters + ") { return function (exports, require, module, __filename, __dirname) {\n" + body + "\n} })"
	}
	return c.formatHeader() + body + "\n} })"
}

// formatHeader returns the first line of a wrapped ES module.
func (c *compiledModule) formatHeader() string {
	var getters strings.Builder
	for i := 0; i < len(c.locals) && !c.returnsExports; i++ {
		getters.WriteString("() => " + c.locals[i] + ", ")
	}
	// rewrite turns the async function into a generator.
	return "(function (" + wrapperParameters + `, $$imports) { with ($$imports) return async function () { "use strict"; await [` + getters.String() + "];\n"
}

// esbuildVersion is part of the key of a stored module.
var esbuildVersion = sync.OnceValue(func() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, dependency := range info.Deps {
			if dependency.Path == "github.com/evanw/esbuild" {
				return dependency.Version
			}
		}
	}
	return ""
})

func (c *compiledModule) transformSource(store Store) (string, error) {
	options := c.getTransformOptions()
	var key []string
	if store != nil {
		anywhere := options
		anywhere.Sourcefile = path.Base(options.Sourcefile) // esbuild names a default export after it
		key = []string{"esbuild", esbuildVersion(), fmt.Sprintf("%#v", anywhere), c.text}
		if code, ok := store.Get(key...); ok {
			return string(code), nil
		}
	}
	result := api.Transform(c.text, options)
	if len(result.Errors) == 0 {
		if store != nil {
			store.Put(result.Code, key...)
		}
		return string(result.Code), nil
	}
	first := result.Errors[0]
	failure := &Error{Path: c.path, Err: newException("SyntaxError", "%s", first.Text)}
	if at := first.Location; at != nil && at.File == options.Sourcefile {
		failure.Line, failure.Column = at.Line, js.String(at.LineText[:min(at.Column, len(at.LineText))]).Length()+1
	}
	return "", failure
}

// getTransformOptions are those of tsx, and lower what goja lacks.
func (c *compiledModule) getTransformOptions() api.TransformOptions {
	options := api.TransformOptions{
		Sourcefile:    c.getSourceFileName(),
		Loader:        getEsbuildLoader(c.path),
		Format:        c.format,
		TsconfigRaw:   c.tsconfig,
		Platform:      api.PlatformNeutral,
		Charset:       api.CharsetUTF8,
		LegalComments: api.LegalCommentsNone,
		LogLevel:      api.LogLevelSilent,
		KeepNames:     true,
		Supported: map[string]bool{
			"async-generator": false, "for-await": false, "decorators": false, "using": false,
			"import-assertions":    false,
			"regexp-match-indices": false, "regexp-set-notation": false,
			// A tag then is an ordinary callee, which rewrite can keep from getting the object of the `with` as `this`.
			"template-literal": false,
		},
	}
	if c.usesImportMeta { // any definition makes esbuild a third slower
		options.Define = map[string]string{"import.meta": metaName}
	}
	return options
}

// getSourceFileName hides a format in the extension from esbuild, as tsx does, since it would change the interop of default imports.
func (c *compiledModule) getSourceFileName() string {
	switch extension := path.Ext(c.path); extension {
	case ".mts", ".cts", ".mjs":
		return strings.TrimSuffix(c.path, extension) + "." + extension[2:]
	}
	return c.path
}

func getEsbuildLoader(file string) api.Loader {
	switch path.Ext(file) {
	case ".ts", ".mts", ".cts":
		return api.LoaderTS
	case ".tsx":
		return api.LoaderTSX
	case ".jsx":
		return api.LoaderJSX
	case ".json":
		return api.LoaderJSON
	}
	return api.LoaderJS
}
