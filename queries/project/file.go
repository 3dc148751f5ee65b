package project

import (
	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
)

// A Verdict says whether a file's exports are known without running it (F-Verdict).
type Verdict string

// The verdicts. In the profile data-host a file is Refused where it would otherwise Run.
const (
	Fold    Verdict = "fold"
	Run     Verdict = "run"
	Refused Verdict = "refused"
)

// A File is one file of the build.
type File struct {
	// Path is relative to the project, with `/`.
	Path    string
	Verdict Verdict
	// Exports is the module's namespace, sorted by name. It is nil unless the file folds.
	Exports *js.Object
	// Diagnostics are the causes to run in the file's own source. A file may run without any,
	// because of another file: [Explainer.Diagnostics] covers that too.
	Diagnostics []diagnostic.Diagnostic
	// Reason is the first cause that keeps the file from folding on its own, in its source or in a
	// file that it uses (F-Reason). It is nil if the file tentatively folds.
	Reason *diagnostic.Diagnostic
	// Declarator names the export that Reason is about. It is empty if Reason is about the whole file.
	Declarator string
	// TypesOnly says that the file holds no code, and so runs only because it has nothing to fold.
	TypesOnly bool
	// Module has the text, the syntax tree and the imports.
	Module *source.Module `json:"-"`
}

// Runs reports whether the file must run or, in data-host, is refused.
func (f *File) Runs() bool { return f.Verdict != Fold }

// File returns the file with the path, or nil if the build has none.
func (s *Snapshot) File(path string) *File {
	m := s.extracted.Graph.Find(path)
	if m == nil {
		return nil
	}
	return new(s.newFile(m.Index))
}

// Files returns every file of the build, sorted by path.
func (s *Snapshot) Files() []File {
	files := make([]File, len(s.runs))
	for i := range files {
		files[i] = s.newFile(i)
	}
	return files
}

// Running returns the paths of the files that do not fold, sorted.
func (s *Snapshot) Running() []string {
	paths := []string{}
	for i, file := range s.extracted.Files {
		if s.runs[i] {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

func (s *Snapshot) newFile(index int) File {
	tentative := s.extracted.Files[index]
	file := File{
		Path: tentative.Path, Verdict: Run,
		Diagnostics: tentative.Blockers, Reason: tentative.Reason, Declarator: tentative.Declarator, Module: s.extracted.Graph.Modules[index],
	}
	file.TypesOnly = s.runs[index] && extract.IsTypesOnly(file.Module)
	if !s.runs[index] {
		file.Verdict, file.Exports = Fold, tentative.Exports
	} else if s.Profile == extract.DataHost {
		file.Verdict = Refused
	}
	return file
}
