// Package fold reduces modules to their exported values without running them: the shape
// classifier, expression evaluation (J1) and the per-file verdict (J2).
//
// [FoldModules] takes a source graph and gives each module a [Result]: its exports, the failures in
// its own source, and the modules that it uses and holds. Whether a module finally folds is left
// to the rules, and what the code that is not evaluated here may do is left to package effects.
//
// Modules are folded in load order, or earlier by a [Prefolder], so what a module imports is ready when it is needed and an
// import chain costs no recursion. A const is evaluated once, when it is first read, in its own
// scope. A failure does not stop evaluation: it is recorded, and an unknown value is substituted, so
// that one pass finds all of a file's blockers.
//
// Where the specification forms an envelope and revives it later, the host is called at once and
// the result is wrapped as pending. Rules that refuse an envelope refuse the wrapper, while
// operators see the value inside, as running code would.
//
// # Structure
//
// A moduleEvaluator (namespace.go) applies J2 to one module, and calls the evaluator for J1 and F-Call.
// The evaluator has one file for each family of rules, and uses these parts, none of which calls it:
//
//   - state: the scope, the recorded failures and the step budget, which all parts share
//   - hostBridge (host_*.go): a host's names, its code, and placeholders where it is not loaded
//   - compositeRegistry: the composites that can be interpreted
//   - hints.go and describe.go: the wording for syntax outside the subset, which EditSiteFinder shares
//   - reviver: replaces pending envelopes
//   - trace (trace.go, origin.go, step.go): where each value was written, and from what. Lineage and Locator read it
package fold
