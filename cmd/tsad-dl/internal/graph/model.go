// Package graph draws how taint spreads through a project.
//
// A [Model] has every file and every edge, as the rules and their proofs give them. A [Diagram] is
// a part of it that is small enough to read and to lay out, and is written as DOT, Mermaid or
// JSON. The package decides no verdict, and reads no source.
package graph

import (
	"cmp"
	"context"
	"slices"

	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// A Kind is the part that a file plays in the spread of taint.
type Kind uint8

// The kinds, in order of priority.
const (
	Cause     Kind = iota // its own source makes files run
	Dragged               // it runs because of another file
	TypesOnly             // it runs only because it has nothing to fold
	Folded
	kindCount
)

// String returns the kind's name in JSON.
func (k Kind) String() string { return [kindCount]string{"cause", "dragged", "types", "folded"}[k] }

// A File is a file of the build.
type File struct {
	*project.File
	// Kind may be Cause for a file that folds, if all it does is write what another file reads.
	Kind Kind
	// Cause is the file's entry among the Causes of the model's Plan, or nil.
	Cause *queries.Cause
}

// An Edge points the way that taint flows, or would if From ran. From and To are indexes.
type Edge struct {
	From, To int
	Kind     queries.Edge
	// Proof says that the edge is a step in the explanation of a verdict.
	Proof bool
}

// A Model is a project's files and the edges between them.
type Model struct {
	// Files are sorted by path, and Edges by their ends.
	Files     []File
	Edges     []Edge
	Plan      *project.FixPlan
	Proofs    queries.Forest
	Explainer *project.Explainer

	index map[string]int
}

// New returns the model of a solved project, in time linear in its edges.
func New(ctx context.Context, snapshot *project.Snapshot) (_ *Model, err error) {
	m := &Model{Files: make([]File, snapshot.FileCount), index: make(map[string]int, snapshot.FileCount)}
	if m.Explainer, err = snapshot.Explain(ctx); err != nil {
		return nil, err
	}
	if m.Plan, err = snapshot.PlanFixes(ctx); err != nil {
		return nil, err
	}
	m.Proofs = m.Explainer.Forest()
	for i, file := range snapshot.Files() {
		m.Files[i], m.index[file.Path] = File{File: &file, Kind: Folded}, i
		if file.Runs() {
			m.Files[i].Kind = Dragged
		}
	}
	for _, path := range m.Plan.TypesOnly {
		m.Files[m.index[path]].Kind = TypesOnly
	}
	for i, cause := range m.Plan.Causes {
		file := &m.Files[m.index[cause.File]]
		file.Kind, file.Cause = Cause, &m.Plan.Causes[i]
	}
	return m, m.addEdges(ctx, snapshot)
}

// GetIndex returns the position in Files of a file of the build.
func (m *Model) GetIndex(path string) int { return m.index[path] }

func (m *Model) addEdges(ctx context.Context, snapshot *project.Snapshot) error {
	for _, step := range m.Proofs.Steps {
		if step.Edge != "" {
			m.Edges = append(m.Edges, m.newProofEdge(step))
		}
	}
	for _, r := range []struct {
		name string
		kind queries.Edge
		// from is the column of the file that taint comes from.
		from int
	}{{"imports", queries.Import, 0}, {"captures", queries.Capture, 1}, {"leaks", queries.Leak, 1}, {"needs", queries.Needs, 1}} {
		answer, err := snapshot.Query(ctx, r.name+"(F, G)")
		if err != nil {
			return err
		}
		for _, row := range answer.Rows {
			m.Edges = append(m.Edges, Edge{From: m.index[row[r.from].(string)], To: m.index[row[1-r.from].(string)], Kind: r.kind})
		}
	}
	slices.SortFunc(m.Edges, func(a, b Edge) int { return cmp.Or(compareEdges(a, b), compareTrueFirst(a.Proof, b.Proof)) })
	m.Edges = slices.CompactFunc(m.Edges, func(a, b Edge) bool { return compareEdges(a, b) == 0 })
	return nil
}

func (m *Model) newProofEdge(step queries.Step) Edge {
	return Edge{From: m.index[step.Next], To: m.index[step.File], Kind: step.Edge, Proof: true}
}

func compareEdges(a, b Edge) int {
	if order := cmp.Or(a.From-b.From, a.To-b.To); order != 0 {
		return order
	}
	return cmp.Compare(a.Kind, b.Kind)
}

func compareTrueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
