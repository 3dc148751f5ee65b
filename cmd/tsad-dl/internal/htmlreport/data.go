package htmlreport

import (
	"context"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/report"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/queries"
)

// pageData is all that the page's script gets. Files and steps refer to one another by index, and -1 is none.
type pageData struct {
	Title   string       `json:"title"`
	Profile string       `json:"profile"`
	Mode    string       `json:"mode"`
	Focus   string       `json:"focus"`
	Files   []fileEntry  `json:"files"`
	Steps   []stepEntry  `json:"steps,omitempty"`
	Causes  []causeEntry `json:"causes,omitempty"`
	Plan    []stageEntry `json:"plan,omitempty"`
}

type fileEntry struct {
	Path string `json:"path"`
	// Name is Path as it is shown, if that differs.
	Name string `json:"name,omitempty"`
	Kind string `json:"kind"`
	// Step starts the file's proof, and Root is the file at its end.
	Step       int   `json:"step"`
	Root       int   `json:"root"`
	FoldsAlone bool  `json:"foldsAlone,omitempty"`
	Imports    []int `json:"imports,omitempty"`
	// Holds, Unread and Copies are those of queries.TaintNeighbors, for a file that folds.
	Holds  []int `json:"holds,omitempty"`
	Unread []int `json:"unread,omitempty"`
	Copies []int `json:"copies,omitempty"`
}

type stepEntry struct {
	File int    `json:"file"`
	Edge string `json:"edge,omitempty"`
	Next int    `json:"next"`
	reason
}

// A reason is a message about a position.
type reason struct {
	At      string   `json:"at"`
	Rule    string   `json:"rule"`
	Message string   `json:"message"`
	Hint    string   `json:"hint,omitempty"`
	MustRun bool     `json:"mustRun,omitempty"`
	Code    *excerpt `json:"code,omitempty"`
}

type fixBenefit struct {
	Frees      int  `json:"frees"`
	UpperBound bool `json:"upperBound,omitempty"`
	// MustRun says that Frees needs a change of behaviour, since the subset has no equivalent of some code.
	MustRun bool `json:"mustRun,omitempty"`
}

type causeEntry struct {
	File int `json:"file"`
	fixBenefit
	Freed []int `json:"freed,omitempty"`
	// Blockers are the first of BlockerCount.
	Blockers     []reason `json:"blockers,omitempty"`
	BlockerCount int      `json:"blockerCount"`
}

type stageEntry struct {
	Files []int `json:"files"`
	fixBenefit
}

// maxBlockers keeps a file that is all code from being copied into the page piece by piece.
const maxBlockers = 10

func (p Page) collectData(ctx context.Context) (pageData, error) {
	m := p.Model
	files, err := p.listFiles(ctx)
	if err != nil {
		return pageData{}, err
	}
	d := pageData{Title: term.Escape(p.Title), Profile: string(p.Snapshot.Profile), Mode: string(p.Snapshot.Mode), Focus: p.Focus, Files: files}
	code := newExcerpter(p.Snapshot)
	for i, s := range m.Proofs.Steps {
		d.Steps = append(d.Steps, stepEntry{m.GetIndex(s.File), string(s.Edge), m.Proofs.Next[i], p.newReason(code, s.Diagnostic, s.Edge == "")})
	}
	for _, c := range m.Plan.Causes {
		entry := causeEntry{File: m.GetIndex(c.File), fixBenefit: fixBenefit{c.Frees, c.UpperBound, m.Plan.MustRun[c.File]}, Freed: p.getIndexes(m.Plan.Freed[c.File]), BlockerCount: len(c.Blockers)}
		for _, blocker := range c.Blockers[:min(len(c.Blockers), maxBlockers)] {
			entry.Blockers = append(entry.Blockers, p.newReason(code, blocker, true))
		}
		d.Causes = append(d.Causes, entry)
	}
	for _, s := range m.Plan.Stages {
		d.Plan = append(d.Plan, stageEntry{p.getIndexes(s.Files), fixBenefit{s.Frees, s.UpperBound, s.MustRun}})
	}
	return d, nil
}

func (p Page) listFiles(ctx context.Context) ([]fileEntry, error) {
	m := p.Model
	files := make([]fileEntry, len(m.Files))
	for i, f := range m.Files {
		entry := fileEntry{Path: f.Path, Kind: f.Kind.String(), Step: -1, Root: -1}
		if name := term.Escape(f.Path); name != f.Path {
			entry.Name = name
		}
		if !f.Runs() {
			explanation, err := p.Snapshot.Why(ctx, f.Path)
			if err != nil {
				return nil, err
			}
			neighbors := explanation.Neighbors
			entry.Holds, entry.Unread, entry.Copies = p.getIndexes(neighbors.Holds), p.getIndexes(neighbors.Unread), p.getIndexes(neighbors.Copies)
		} else {
			entry.Step, entry.Root = m.Proofs.First[f.Path], m.GetIndex(m.Explainer.RootCause(f.Path))
			entry.FoldsAlone = f.Reason == nil
		}
		files[i] = entry
	}
	for _, edge := range m.Edges {
		if edge.Kind == queries.Import {
			files[edge.From].Imports = append(files[edge.From].Imports, edge.To)
		}
	}
	return files, nil
}

// newReason describes a blocker, or else the position of an edge.
func (p Page) newReason(code *excerpter, b diagnostic.Diagnostic, isBlocker bool) reason {
	r := reason{At: term.Escape(b.At.String()), Rule: b.Rule, Hint: term.Escape(term.Capitalize(b.Hint())), MustRun: b.MustRun()}
	if !isBlocker {
		r.Code = code.createExcerpt(b.At.Position, 0)
	} else if lines := report.FindSource(p.Snapshot, b); lines != nil {
		r.Code = code.createExcerpt(b.At.Position, term.MeasureFirstLine(b.At, lines))
	}
	r.Message = term.Escape(redactMessage(b.Message))
	return r
}

func (p Page) getIndexes(paths []string) []int {
	indexes := make([]int, len(paths))
	for i, path := range paths {
		indexes[i] = p.Model.GetIndex(path)
	}
	return indexes
}
