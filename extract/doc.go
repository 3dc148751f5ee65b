// Package extract turns a TypeScript project into facts and values.
//
// [Extract] loads the files (package source), binds a host (package host), folds each file (package
// fold, which is J1 and J2) and finds what the remaining code may write or throw (package effects).
// The result is a tentative verdict for each file. [Project.Facts] states it as relations, from
// which package rules derives the final verdicts: nothing here computes taint.
package extract
