// Package project is the Go API of tsad-dl, and what the commands call.
//
// [Open] reads and solves a TypeScript project, and returns a [Snapshot]: the final verdict of each
// file, and the exports of those that fold. A snapshot explains verdicts ([Snapshot.Why],
// [Snapshot.PlanFixes]), answers Datalog ([Snapshot.Query], [Snapshot.Check]) and writes artifacts
// ([Snapshot.Build], [Snapshot.Verify]). [Snapshot.Update] gives the snapshot after an edit.
//
// The package renders nothing and writes no file. It cannot bound the memory of JavaScript that it
// runs, which the command line does with a child process.
package project

import (
	"io/fs"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/source"
)

// Options adjust Open. The zero value gives the defaults of the command line.
type Options = extract.Options

// OpenDir returns the arguments of [Open] for a directory on disk, such that imports and configs
// above the directory are found too.
func OpenDir(osPath string) (fsys fs.FS, dir string, err error) { return source.OpenDir(osPath) }
