// Package effects finds what the code that a fold does not evaluate may throw or write.
//
// The specification ignores every statement without `export` (S-Module), and so folds
// `export const o = {a: 1}; o.a = 2;` to `{a: 1}`. Two analyses close that gap. Each runs only on
// demand, has a step limit per file or per object, and answers "it may" for all that it does not model.
//
// # Does loading a file do anything else?
//
// [Analysis.CheckLoading] interprets the skipped top-level code of the files that would fold, and of
// those that they load. A value is known exactly or only by its types (value.go), and what the fold
// computed is read-only. An operation is performed only if it is certain to return and to write
// nothing but the file's own scratch data. Any other is a finding of X-Throws or X-Effect. Both
// branches of an unknown condition run, and what they assign is joined with the earlier value.
// The built-ins are a closed list (builtins.go, methods.go). Loading an undescribed package is a finding too.
//
// # May running code write what a surviving fold read?
//
// [Analysis.FindConflicts] takes the candidates that rules/candidates.dl derives from J3. An object
// is a top-level variable with all that it holds, an export of the host, or a built-in. The analysis
// collects the objects that the candidate readers depend on (reads.go), and follows each from its
// references through the running code (flow.go), regardless of control flow. An assignment through
// an alias is a write, and so is an escape: a use that is not modelled. Code in a function counts
// only if load-time code refers to the function (references.go). The results are the input facts
// of X-Stale; rules/soundness.dl derives what follows from them.
package effects
