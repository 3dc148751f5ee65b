package graph

import (
	"cmp"
	"slices"

	"github.com/tsad-dl/tsad-dl/queries"
)

// Limits on the nodes of a diagram. At the default, its text and its edges are well within what
// Mermaid accepts: 50,000 characters and 500 edges.
const (
	DefaultMaxNodes = 40
	MinNodeLimit    = 10
)

// maxEdgesPerNode bounds the edges of a diagram by its limit on nodes.
const maxEdgesPerNode = 2

// Options choose what a diagram shows. The zero value shows everything.
type Options struct {
	// Focus is a file of the build. If it is set, the diagram has its proof and its neighbors.
	Focus string
	// MaxNodes is 0 for no limit, or else at least MinNodeLimit.
	MaxNodes int
}

// A Diagram is the files of a model, alone or in groups, and the edges between them.
type Diagram struct {
	model *Model
	// focus is the index of a file, or -1.
	focus int
	nodes []node
	edges []diagramEdge
	// omittedEdgeCount is how many edges were omitted to fit the size limit.
	omittedEdgeCount int
}

// A node stands for one file or for several.
type node struct {
	files []int
	// dir is the directory that the files are in, with its final slash. It is empty at the top.
	dir   string
	scope scope
}

// A scope says which files a node of several stands for.
type scope uint8

const (
	wholeDirectory scope = iota
	restOfDirectory
	middleOfProof
)

// A diagramEdge is an edge between nodes, which stands for count edges between files.
type diagramEdge struct {
	Edge
	count int
}

// NewDiagram returns a diagram of the model. Between two nodes it has one edge of each kind.
func (m *Model) NewDiagram(options Options) *Diagram {
	d := &Diagram{model: m, focus: -1}
	nodeLimit := cmp.Or(options.MaxNodes, 4*len(m.Files))
	edges := m.Edges
	if options.Focus == "" {
		all := make([]int, len(m.Files))
		for i := range all {
			all[i] = i
		}
		d.nodes = m.collapseFiles(all, nodeLimit)
	} else {
		d.focus = m.index[options.Focus]
		edges = d.addFocus(nodeLimit)
	}
	d.addEdges(edges)
	if limit := maxEdgesPerNode * options.MaxNodes; limit > 0 {
		d.pruneEdges(limit)
	}
	return d
}

// addFocus adds the nodes of a file's proof and of its neighbors, and returns their edges.
func (d *Diagram) addFocus(nodeLimit int) (edges []Edge) {
	m := d.model
	proof, isIncluded := []int{d.focus}, map[int]bool{d.focus: true}
	inProof := map[Edge]bool{}
	step, runs := m.Proofs.First[m.Files[d.focus].Path]
	for ; runs && m.Proofs.Next[step] >= 0; step = m.Proofs.Next[step] {
		edge := m.newProofEdge(m.Proofs.Steps[step])
		if !inProof[edge] {
			edges, inProof[edge] = append(edges, edge), true
		}
		if !isIncluded[edge.From] {
			proof, isIncluded[edge.From] = append(proof, edge.From), true
		}
	}
	var neighbors []int
	for _, edge := range m.Edges {
		if inProof[edge] || edge.From != d.focus && edge.To != d.focus {
			continue
		}
		edge.Proof = false
		edges = append(edges, edge)
		if other := edge.From + edge.To - d.focus; !isIncluded[other] {
			neighbors, isIncluded[other] = append(neighbors, other), true
		}
	}
	slices.Reverse(proof)
	slices.Sort(neighbors)
	d.nodes = newFileNodes(proof)
	// A proof is drawn in a row, so few of its steps fill a page.
	if end := (nodeLimit + 5) / 10; len(proof) > max(3*end, 4) {
		middle := node{files: proof[end : len(proof)-end], scope: middleOfProof}
		d.nodes = slices.Replace(d.nodes, end, len(proof)-end, middle)
	}
	d.nodes = append(d.nodes, m.collapseFiles(neighbors, nodeLimit-len(d.nodes))...)
	return edges
}

// addEdges merges the edges of one kind between two nodes, and leaves out those within a group.
func (d *Diagram) addEdges(edges []Edge) {
	nodeOf := make([]int, len(d.model.Files))
	for i, n := range d.nodes {
		for _, file := range n.files {
			nodeOf[file] = i
		}
	}
	var merged []diagramEdge
	for _, edge := range edges {
		edge.From, edge.To = nodeOf[edge.From], nodeOf[edge.To]
		if edge.From != edge.To || len(d.nodes[edge.From].files) == 1 {
			merged = append(merged, diagramEdge{edge, 1})
		}
	}
	slices.SortFunc(merged, func(a, b diagramEdge) int {
		return cmp.Or(compareEdges(a.Edge, b.Edge), compareTrueFirst(a.Proof, b.Proof))
	})
	for _, a := range merged {
		if last := len(d.edges) - 1; last >= 0 && compareEdges(a.Edge, d.edges[last].Edge) == 0 {
			d.edges[last].count++
		} else {
			d.edges = append(d.edges, a)
		}
	}
}

// pruneEdges keeps at most limit edges, those that explain most. Beside the edges of proofs it keeps
// one for a pair of nodes, since an import usually comes with a capture or a need the other way.
func (d *Diagram) pruneEdges(limit int) {
	runs := func(a diagramEdge) bool { return d.getKind(d.nodes[a.From]) != Folded }
	slices.SortStableFunc(d.edges, func(a, b diagramEdge) int {
		return cmp.Or(compareTrueFirst(a.Proof, b.Proof), compareTrueFirst(runs(a), runs(b)), b.count-a.count,
			compareTrueFirst(a.Kind == queries.Import, b.Kind == queries.Import))
	})
	isConnected := map[[2]int]bool{}
	d.edges = slices.DeleteFunc(d.edges, func(a diagramEdge) bool {
		pair := [2]int{min(a.From, a.To), max(a.From, a.To)}
		repeated := isConnected[pair] && !a.Proof
		isConnected[pair] = true
		return repeated
	})
	// The best edge into each node goes first, so that none seems to run for no reason. Between
	// groups nearly everything imports everything, so there a thin edge only keeps a node from being disconnected.
	isDense := d.focus < 0 && d.isGrouped()
	var best, others []diagramEdge
	reached, touched := make([]bool, len(d.nodes)), make([]bool, len(d.nodes))
	for _, a := range d.edges {
		switch {
		case isDense && !a.Proof && touched[a.From] && touched[a.To]:
		case reached[a.To]:
			others = append(others, a)
		default:
			best = append(best, a)
		}
		reached[a.To], touched[a.From], touched[a.To] = true, true, true
	}
	kept := append(best, others...)
	kept = kept[:min(len(kept), limit)]
	d.edges, d.omittedEdgeCount = kept, len(d.edges)-len(kept)
	slices.SortFunc(d.edges, func(a, b diagramEdge) int { return compareEdges(a.Edge, b.Edge) })
}

// countByKind returns how many of the files are of each kind.
func (m *Model) countByKind(files []int) (counts [kindCount]int) {
	for _, file := range files {
		counts[m.Files[file].Kind]++
	}
	return counts
}

// getKind returns the highest-priority kind among a node's files. Files of types alone count only among themselves.
func (d *Diagram) getKind(n node) Kind {
	counts := d.model.countByKind(n.files)
	for _, kind := range []Kind{Cause, Dragged, Folded} {
		if counts[kind] > 0 {
			return kind
		}
	}
	return TypesOnly
}

func (d *Diagram) isGrouped() bool {
	return slices.ContainsFunc(d.nodes, func(n node) bool { return len(n.files) > 1 })
}

func (d *Diagram) isFocus(n node) bool { return len(n.files) == 1 && n.files[0] == d.focus }
