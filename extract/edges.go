package extract

import (
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
)

// An edge leads from an offset in one file to another file. Its kind is that of the relation site.
type edge struct {
	to     *source.Module
	kind   string
	offset int
}

// An edgeSource appends the edges of one relation that leave m, in source order.
type edgeSource func(edges []edge, m *source.Module) []edge

func (p *Project) folds(m *source.Module) bool { return p.Files[m.Index].Reason == nil }

func (p *Project) appendImports(edges []edge, m *source.Module) []edge {
	for i := range m.Imports {
		if imp := &m.Imports[i]; imp.Target != nil && imp.Edge {
			edges = append(edges, edge{imp.Target, "import", int(imp.Offset)})
		}
	}
	return edges
}

func (p *Project) appendLoads(edges []edge, m *source.Module) []edge {
	for i := range m.Imports {
		if imp := &m.Imports[i]; imp.Target != nil && imp.Loads() {
			edges = append(edges, edge{to: imp.Target})
		}
	}
	return edges
}

func (p *Project) appendUses(edges []edge, m *source.Module) []edge {
	for _, use := range p.build.Results[m.Index].Uses {
		edges = append(edges, edge{use.Target(), "use", int(use.Start)})
	}
	return edges
}

func (p *Project) appendBlockedUses(edges []edge, m *source.Module) []edge {
	for _, use := range p.build.Results[m.Index].Uses {
		if use.Blocked() {
			edges = append(edges, edge{to: use.Target()})
		}
	}
	return edges
}

func (p *Project) appendInterpretations(edges []edge, m *source.Module) []edge {
	for _, defining := range p.build.Results[m.Index].Interprets {
		edges = append(edges, edge{to: defining})
	}
	return edges
}

func (p *Project) appendHolds(edges []edge, m *source.Module) []edge {
	for _, hold := range p.build.Results[m.Index].Holds {
		kind := "capture"
		if hold.Leak {
			kind = "leak"
		}
		edges = append(edges, edge{hold.Target, kind, int(hold.Start)})
	}
	return edges
}

// appendCaptures is F-Capture. An import from a file that cannot fold is not resolved, and captures nothing.
func (p *Project) appendCaptures(edges []edge, m *source.Module) []edge {
	for _, hold := range p.build.Results[m.Index].Holds {
		if !hold.Leak && p.folds(m) && p.folds(hold.Target) {
			edges = append(edges, edge{to: hold.Target})
		}
	}
	return edges
}

// appendLeaks is F-CallLeak.
func (p *Project) appendLeaks(edges []edge, m *source.Module) []edge {
	for _, hold := range p.build.Results[m.Index].Holds {
		if hold.Leak && p.folds(m) {
			edges = append(edges, edge{to: hold.Target})
		}
	}
	return edges
}

// NewEdgeLocator returns a function that gives the position in the file from of its first edge to
// the file to. kind is "import", "capture" or "leak". It is for a caller that needs one edge of each
// of many files, which costs less than the relation site. The function is not safe for concurrent use.
func (p *Project) NewEdgeLocator() func(from, to, kind string) diagnostic.Position {
	const maxScanned = 32
	type edgeKey struct{ from, to, kind string }
	offsets, indexed := map[edgeKey]int{}, map[string]bool{}
	var edges []edge
	return func(from, to, kind string) diagnostic.Position {
		m := p.Graph.Find(from)
		if !indexed[from] {
			edges = p.appendHolds(p.appendImports(edges[:0], m), m)
			indexed[from] = len(edges) > maxScanned
			for _, e := range slices.Backward(edges) {
				if indexed[from] || e.to.Path == to && e.kind == kind {
					offsets[edgeKey{from, e.to.Path, e.kind}] = e.offset
				}
			}
		}
		line, column := m.Position(offsets[edgeKey{from, to, kind}])
		return diagnostic.Position{File: from, Line: line, Column: column}
	}
}
