package engine

import (
	"cmp"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/parser"
	"github.com/evanw/esbuild/pkg/api"

	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// sourceSeparator stands before and after the path that rewrite puts ahead of a project function's source.
const sourceSeparator = "\x00"

// installFunctions gives functions the source text that tsx gives them, and rewrites the code of `new Function`.
func (r *runtime) installFunctions() {
	sources := tsxSources{outputs: map[*compiledModule]string{}, texts: map[string]string{}, functions: map[*compiledModule]map[string]string{}}
	r.overrideMethod(r.getPrototype("Function"), "toString", func(call goja.FunctionCall, original nativeFunction) goja.Value {
		text := original(call).String()
		if strings.HasSuffix(text, "{ [native code] }") || strings.HasSuffix(text, constructorSuffix) {
			name := ""
			if function := call.This.(*goja.Object); !isProxy(function) && !getImplementation(function, "boundFuncObject").IsValid() {
				name = function.Get("name").String()
			}
			return r.vm.ToValue("function " + name + "() { [native code] }")
		}
		if located, isProjectCode := strings.CutPrefix(text, sourceSeparator); isProjectCode {
			var key string
			key, text, _ = strings.Cut(located, sourceSeparator)
			m := r.modules[key]
			if m != nil && m.code != nil && m.code.isTranslated {
				text = sources.findTransformedText(m.code, text)
			}
			if exact := sources.findText(m, located, text); exact != "" {
				return r.vm.ToValue(exact)
			}
		} else if strings.HasPrefix(text, "function anonymous(") {
			return r.vm.ToValue(text)
		}
		return r.releaseEngineText("the source text of this function", strings.Replace(text, ") {", ") {"+textMarker, 1)+textMarker)
	})
	r.overrideConstructor("Function", func(call goja.ConstructorCall, construct constructFunction) *goja.Object {
		function := construct(call.Arguments...) // checks the syntax
		var parts []string
		for _, argument := range call.Arguments {
			parts = append(parts, argument.String())
		}
		last := len(parts) - 1
		if last < 0 || !needsRewrite(strings.Join(parts, " ")) {
			return function
		}
		text := "(function anonymous(" + strings.Join(parts[:last], ",") + "\n) {\n" + parts[last] + "\n})"
		tree := must(parser.ParseFile(nil, "<eval>", text, 0, parser.WithDisableSourceMaps))
		(&rewriter{declarations: new(declarations)}).walk(reflect.ValueOf(tree.Body), false)
		return must(r.vm.RunProgram(must(goja.CompileAST(tree, false)))).(*goja.Object)
	})
	r.guardCodeGenerators()
	r.guardGlobalKeys()
}

// listCodeGenerators keeps goja's own `eval` under that name, since only a call of it is direct. It
// returns the prototypes whose `constructor` compiles code.
var listCodeGenerators = sync.OnceValue(func() *goja.Program {
	return goja.MustCompile("builtin", "const eval = this.eval; [async function () {}, function* () {}].map(Object.getPrototypeOf)", false)
})

// guardCodeGenerators makes indirect `eval`, AsyncFunction and GeneratorFunction refuse code that rewrite would correct.
func (r *runtime) guardCodeGenerators() {
	checkCode := func(call goja.FunctionCall) {
		for _, argument := range call.Arguments {
			if goja.IsString(argument) && needsRewrite(argument.String()) {
				r.refuseInexact("generated code with `**` or `catch`")
			}
		}
	}
	prototypes := listElements(must(r.vm.RunProgram(listCodeGenerators())))
	r.overrideMethod(r.vm.GlobalObject(), "eval", func(call goja.FunctionCall, original nativeFunction) goja.Value {
		checkCode(call)
		return original(call)
	})
	for _, element := range prototypes {
		prototype := element.(*goja.Object)
		original := prototype.Get("constructor").(*goja.Object)
		guard := r.call(r.support.Get("createConstructor"), r.newFunction(func(call goja.FunctionCall) goja.Value {
			checkCode(call)
			return r.call(original, call.Arguments...)
		})).(*goja.Object)
		for _, key := range []string{"name", "length"} {
			panicOnError(guard.DefineDataProperty(key, original.Get(key), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		}
		panicOnError(guard.Set("prototype", prototype))
		panicOnError(prototype.DefineDataProperty("constructor", guard, goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
	}
}

// guardGlobalKeys refuses to list the global object, whose keys are not Node's.
func (r *runtime) guardGlobalKeys() {
	for owner, names := range map[string]string{"Object": "keys values entries getOwnPropertyNames getOwnPropertyDescriptors", "Reflect": "ownKeys"} {
		for name := range strings.FieldsSeq(names) {
			r.overrideMethod(r.vm.Get(owner).(*goja.Object), name, func(call goja.FunctionCall, original nativeFunction) goja.Value {
				if call.Argument(0) == r.vm.GlobalObject() {
					r.refuseInexact("the keys of `globalThis`")
				}
				return original(call)
			})
		}
	}
	for owner, name := range map[string]string{"Object": "getOwnPropertyNames", "Reflect": "ownKeys"} {
		r.overrideMethod(r.vm.Get(owner).(*goja.Object), name, func(call goja.FunctionCall, original nativeFunction) goja.Value {
			if getInternalType(call.Argument(0)) != "funcObject" {
				return original(call)
			}
			// goja makes a function's `prototype` on first use, and V8 right after `length` and `name`.
			keys := listElements(original(call))
			if i := slices.IndexFunc(keys, r.vm.ToValue("prototype").StrictEquals); i >= 0 {
				prototype := keys[i]
				keys = slices.Delete(keys, i, i+1)
				keys = slices.Insert(keys, slices.IndexFunc(keys, r.vm.ToValue("name").StrictEquals)+1, prototype)
			}
			return r.newGojaArray(keys)
		})
	}
}

// checkListable refuses to let the project list the hidden keys of a built-in or a sloppy function, which are not V8's.
func (r *runtime) checkListable(call goja.FunctionCall) goja.Value {
	object, isObject := call.Argument(0).(*goja.Object)
	if !isObject || isProxy(object) {
		return call.Argument(0)
	}
	isStrict := getFunctionField(object, "strict")
	if descriptor, hasConstructor := callNative(r.getDescriptor, object, r.vm.ToValue("constructor")).(*goja.Object); isBuiltin(object) ||
		hasConstructor && isBuiltin(descriptor.Get("value")) && !descriptor.Get("enumerable").ToBoolean() ||
		getInternalType(object) == "funcObject" && !isStrict.Bool() {
		r.refuseInProject("the keys of a built-in object, or of a function that is not in strict mode")
	}
	return object
}

func (r *runtime) refuseInProject(what string) {
	if !r.isCalledByPackage() {
		r.refuseInexact(what)
	}
}

func isBuiltin(v goja.Value) bool {
	kind, source := getInternalType(v), getFunctionField(v, "src")
	return strings.HasPrefix(kind, "templated") || kind == "nativeFuncObject" || source.IsValid() && strings.HasSuffix(source.String(), constructorSuffix)
}

// constructorSuffix ends the source of a function from overrideConstructor.
const constructorSuffix = "/* [native code] */ }"

// asyncGeneratorHelper is esbuild's, whose result a compiled async generator returns.
const asyncGeneratorHelper = "__asyncGenerator"

// isLoweredAsyncGenerator reports whether v is a function whose first statement returns a call of asyncGeneratorHelper.
func isLoweredAsyncGenerator(v goja.Value) bool {
	source := getFunctionField(v, "src")
	if !source.IsValid() {
		return false
	}
	_, body, _ := strings.Cut(source.String(), ") {\n")
	return strings.HasPrefix(strings.TrimSpace(body), "return "+asyncGeneratorHelper+"(")
}

// needsRewrite reports whether generated code may contain what rewrite corrects.
func needsRewrite(code string) bool {
	return strings.Contains(code, "**") || strings.Contains(code, "catch")
}

// tsxSources caches what tsx makes of TypeScript files and of their functions.
type tsxSources struct {
	outputs map[*compiledModule]string
	texts   map[string]string
	// functions holds esbuild's output for each function of a translated module, by formatFunctionKey.
	functions map[*compiledModule]map[string]string
}

func (c *compiledModule) isProjectTypeScript() bool {
	return strings.Contains(path.Ext(c.path), "ts") && !isInPackage(c.path)
}

// findFunctionAnchor returns an offset in a function that esbuild's source map is sure to have.
func findFunctionAnchor(function syntax.Node) int {
	if _, _, body := function.ThreeChildren(); !function.Has(syntax.Arrow) {
		return body.Start()
	}
	return function.Start()
}

// formatFunctionKey returns what stands for the source of a translated function.
func formatFunctionKey(function syntax.Node) string {
	return strconv.Itoa(findFunctionAnchor(function))
}

// findTransformedText returns the source that a translated function would have in esbuild's output.
func (s tsxSources) findTransformedText(c *compiledModule, key string) string {
	if s.functions[c] == nil {
		s.functions[c] = map[string]string{}
		code, findOrigin := c.transformWithSourceMap()
		lines := syntax.NewLines(c.text)
		var method syntax.Node
		if tree, _ := syntax.ParseUnresolved(code, syntax.JavaScript); tree != nil {
			for n := range tree.Nodes() {
				if n.Kind() == syntax.Method {
					method = n
				} else if syntax.IsFunction(n) {
					text := n.Source()
					if method.Kind() == syntax.Method && method.First().Next() == n {
						text = method.Source()
					}
					if line, column := findOrigin(findFunctionAnchor(n)); line > 0 {
						s.functions[c][strconv.Itoa(lines.Offset(line, column))] = text
					}
				}
			}
		}
	}
	return cmp.Or(s.functions[c][key], "function () { "+textMarker+" }")
}

// findText returns the source that tsx gives a function whose source here is text, or "" if unknown.
// tsx strips white space. The result counts only if it occurs in tsx's output, which it does not if
// the function uses syntax that is lowered for goja.
func (s tsxSources) findText(m *module, key, text string) string {
	if known, ok := s.texts[key]; ok || m == nil || m.code == nil || !m.code.isProjectTypeScript() || strings.Contains(text, textMarker) {
		return known
	}
	transform := func(code string, format api.Format, loader api.Loader) string {
		return string(api.Transform(code, api.TransformOptions{
			Sourcefile: m.Path, Loader: loader, Format: format, TsconfigRaw: m.code.tsconfig, MinifyWhitespace: true, KeepNames: loader != api.LoaderJS,
			Engines: []api.Engine{{Name: api.EngineNode, Version: "24"}}, LogLevel: api.LogLevelSilent,
		}).Code)
	}
	output, known := s.outputs[m.code]
	if !known {
		format := api.FormatESModule
		if m.Instance == CommonJS {
			format = api.FormatCommonJS
		}
		output = transform(m.code.text, format, getEsbuildLoader(m.Path))
		s.outputs[m.code] = output
	}
	s.texts[key] = ""
	for _, context := range [][2]string{{"$$.x=", ";\n"}, {"$$.x={", "};\n"}} { // a function or a class, then a method
		minified := transform(context[0]+text+context[1], api.FormatDefault, api.LoaderJS)
		minified = strings.TrimSuffix(strings.TrimPrefix(minified, context[0]), context[1])
		if minified != "" && strings.Contains(output, minified) {
			s.texts[key] = minified
			break
		}
	}
	return s.texts[key]
}
