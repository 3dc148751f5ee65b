package fold

import "github.com/tsad-dl/tsad-dl/facts/diagnostic"

// The hints for code that is correct but outside the subset. A test follows each one. A hint for
// an error in the code, or for a limit, stands beside its message.

// Following these keeps what the code does.
const (
	hintConditional       = "Return one conditional expression, `c ? a : b`"
	hintConst             = "Declare it with `const`"
	hintOwnConst          = "Declare each value with its own const, as in `const a = o.a`"
	hintPlainParameter    = "Take the parameter by name, and read its parts in the body"
	hintMoveType          = "Move the type to the top level"
	hintNamedFunction     = "Declare the function at the top level, and call it by name"
	hintInline            = "Inline the function: this folds at the top level and directly in a composite"
	hintMethodInFunction  = "Move the method call into a top-level function"
	hintEntityProp        = "Pass the entity to the composite as a prop"
	hintHostValueArgument = "Pass it as an argument"
	hintImportByName      = "Import it by name"
	hintImportFromPackage = "Import it from the package where it is used"
	hintListNames         = "List the names, as in `export { a, b } from`"
	hintImportNamespace   = "Write `import * as x` and `export { x }`"
	hintTypeExport        = "Mark it as a type, as in `export { type T }`"
	hintMoveClass         = "Move the class to a separate file, which has to run and must not import this one"
	hintNamedConfig       = "Write `export const config`, which the host reads in the same way"
	hintNamedFunctionFile = "Export the function by name, and update its importers"
	hintAs                = "Write the type after `as`"
	hintUndefined         = "Write `undefined`"
	hintNullish           = "Compare with `null` and with `undefined`, using `===` or `!==`"
	hintNaN               = "Write `0 / 0`"
	hintInfinity          = "Write `1 / 0`"
	hintBoolean           = "Write `!!x`"
	hintUnaryPlus         = "Multiply by 1"
	hintSpreadObject      = "Spread `{}` instead, as in `...(c ? {…} : {})`"
)

// Following these can change what the code does, and they say when.
const (
	hintLiteralKey     = "Write the key as a literal; this changes behaviour unless the key is constant"
	hintLiteralIndex   = "Choose with a conditional, as in `k === \"a\" ? o.a : o.b`; this changes behaviour for a key that is not listed"
	hintFinalValue     = "Compute the final value in one const; this changes behaviour if code reads an earlier value or assigns a later one"
	hintListElements   = "List each value instead of using `...`; this changes behaviour if they vary"
	hintStrictEquality = "Use `===` or `!==`; this changes behaviour if the operands differ in type"
	hintString         = "Use a template, `${x}`; this changes behaviour for a symbol"
	hintNumber         = "Write `(x as any) * 1`; this changes behaviour for a bigint"
	hintParameter      = "Pass the value as a build parameter (--param); this changes behaviour, since the caller then supplies it"
	hintEnum           = "Write it as an object, `const X = {…} as const`; this changes behaviour if code maps a number back to its name"
	hintHole           = "Write `undefined` in the hole; this changes behaviour for `in` and for methods that skip holes"
	hintPrototype      = "Use a spread; this changes behaviour, since inherited properties become own ones"
	hintCopy           = "Call it on a copy, as in `[...list].sort()`; this changes behaviour if other code reads the original"
	hintStaticImport   = "Use a static import; this changes behaviour, since the module then always loads, and there is no promise"
	hintNamedExport    = "Export it by name, and update its importers; this changes behaviour if the host reads the default export"
	hintSeparateFile   = "Export the call from a separate file, and import the result; this changes behaviour if the result has entities that are not exported yet"
	hintSeparateEntity = "Export the entity from another file, and import it; this changes behaviour if it is not exported yet"
	hintHostTemplate   = "Use the host's own template tag; this changes behaviour, since the result is a reference and not text"
)

// The subset has no equivalent for these.
const (
	hintNoEquivalent   = diagnostic.MustRunPrefix + "the subset has no equivalent. A literal changes behaviour if the inputs vary"
	hintRegExp         = diagnostic.MustRunPrefix + "the subset has no regular expressions. A string changes behaviour, since it matches only itself"
	hintTypeof         = diagnostic.MustRunPrefix + "the subset cannot test a type. `x !== undefined` changes behaviour for values of other types"
	hintCallback       = diagnostic.MustRunPrefix + "the subset has no function values. Writing out the result changes behaviour if the inputs vary"
	hintMethod         = diagnostic.MustRunPrefix + "data has no methods. Top-level functions fold, but the object then lacks them"
	hintThrow          = diagnostic.MustRunPrefix + "the subset has no `throw`. Removing it changes behaviour for the input that it rejects"
	hintStatement      = diagnostic.MustRunPrefix + "the subset has no loops, and no statements with effects"
	hintAsync          = diagnostic.MustRunPrefix + "the subset has no promises or generators"
	hintClass          = diagnostic.MustRunPrefix + "only a host's classes can be constructed. Plain data changes behaviour, since it has no methods"
	hintPackage        = diagnostic.MustRunPrefix + "a package folds only if a host describes it (--host)"
	hintProjectCode    = diagnostic.MustRunPrefix + "only --mode executing invokes the project's code while folding"
	hintDefinition     = diagnostic.MustRunPrefix + "it defines a composite. Files that call the composite can still fold"
	hintConditionalUse = diagnostic.MustRunPrefix + "the call is conditional, and as a whole initializer it would always be made"
	hintDefaultEntity  = diagnostic.MustRunPrefix + "a named export would change the name that the host gives this value"
)
