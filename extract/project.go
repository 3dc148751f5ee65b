package extract

import (
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/internal/effects"
	"github.com/tsad-dl/tsad-dl/extract/internal/fold"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
)

// SpecVersion is the version of the TypeScript-as-Data specification that is implemented.
const SpecVersion = "2.3"

// A Project is the outcome of J2 for every file of a build.
type Project struct {
	Profile Profile
	Mode    Mode
	// Files are sorted by path.
	Files    []*File
	Counters Counters
	// Assumptions say what was taken on trust about packages that were not loaded. They are sorted.
	Assumptions []string
	// Inputs are the other files that were read, such as configs and host modules. They are sorted.
	Inputs []string
	// Host is the description that was given or detected, or nil.
	Host *host.Description
	// Graph holds the modules. Files[i] is the outcome for Graph.Modules[i].
	Graph *source.Graph

	config  config
	loader  *loader
	build   *fold.Build
	effects *effects.Analysis
}

// File returns the file with the path, or nil.
func (p *Project) File(path string) *File {
	i, found := slices.BinarySearchFunc(p.Files, path, func(f *File, path string) int { return strings.Compare(f.Path, path) })
	if !found {
		return nil
	}
	return p.Files[i]
}

// An Origin says who wrote the value at a path (F-Obs-Provenance).
type Origin = fold.Origin

// Provenance returns the origins of the exports of a file that folds, and of each path within them
// whose origin is not its parent's. It returns nothing unless Options.Trace was set.
func (p *Project) Provenance(f *File) []Origin {
	if f.Reason != nil {
		return nil
	}
	return p.build.Provenance(p.Graph.Find(f.Path))
}

// A File is one file's tentative verdict (F-Total). J3 makes it final.
type File struct {
	// Path is relative to the project, with `/`.
	Path string
	// Text is the file's source.
	Text string
	// Reason is the first cause that keeps the file from folding, in its own source or in a file
	// that it uses (F-Reason). It is nil if the file tentatively folds.
	Reason *diagnostic.Diagnostic
	// Declarator names the export that Reason keeps from folding. It is empty if the reason concerns the whole file.
	Declarator string
	// Blockers are all the causes in the file's own source.
	Blockers []diagnostic.Diagnostic
	// Exports is the namespace, sorted by name as a module's is. It is nil unless Reason is, and
	// as tentative as the verdict: project.Snapshot has only final values.
	Exports *js.Object

	throws   bool
	failures []*fold.Failure // of Blockers
}

// Counters are those of F-Obs-Counters.
type Counters = fold.Counters

// A Profile is the part of the specification that applies (F-Profile).
type Profile string

// The profiles. The default is Full.
const (
	Full     Profile = "full"
	DataHost Profile = "data-host"
)

// A Mode says which code a fold may invoke (F-Call, F-IsolatedRefusal).
type Mode string

// The modes. The default is Open, and DataHost is always Isolated.
const (
	Isolated  Mode = "isolated"
	Open      Mode = "open"
	Executing Mode = "executing"
)
