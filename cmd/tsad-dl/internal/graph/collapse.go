package graph

import (
	"cmp"
	"slices"
	"strings"
)

// collapseFiles puts files, which are sorted, into at most nodeLimit nodes. The best root causes keep a node
// each. The other files start as one directory, and directories are expanded while nodeLimit allows, first
// those with such a cause, and then those with most running files.
func (m *Model) collapseFiles(files []int, nodeLimit int) []node {
	if len(files) <= nodeLimit {
		return newFileNodes(files)
	}
	c := collapser{Model: m}
	for _, cause := range m.Plan.Causes {
		if _, found := slices.BinarySearch(files, m.index[cause.File]); found && len(c.causes) < nodeLimit/6 {
			c.causes = append(c.causes, m.index[cause.File])
		}
	}
	nodes := newFileNodes(c.causes)
	rest := slices.DeleteFunc(slices.Clone(files), func(file int) bool { return slices.Contains(c.causes, file) })
	for collapsed := []weightedNode{c.computeWeights(node{files: rest})}; len(collapsed) > 0; {
		slices.SortStableFunc(collapsed, compareByWeight)
		next := collapsed[0].node
		collapsed = collapsed[1:]
		parts := c.expandDirectory(next, nodeLimit-len(nodes)-len(collapsed), 2*len(next.files) > len(rest))
		if parts == nil {
			nodes = append(nodes, next)
		}
		for _, part := range parts {
			if len(part.files) > 1 && part.scope == wholeDirectory {
				collapsed = append(collapsed, c.computeWeights(part))
			} else {
				nodes = append(nodes, part)
			}
		}
	}
	slices.SortFunc(nodes, func(a, b node) int { return a.files[0] - b.files[0] })
	return nodes
}

// A collapser groups files around the root causes that keep a node of their own.
type collapser struct {
	*Model
	causes []int
}

// expandDirectory splits a directory into at most nodeLimit nodes, or returns nil. If its entries are too many, its
// subdirectories get a node each and its own files one for each kind. If that is still too many and
// isForced is set, the subdirectories of lowest weight count among its own files.
func (c collapser) expandDirectory(dir node, nodeLimit int, isForced bool) []node {
	entries := c.listEntries(dir)
	if len(entries) <= nodeLimit {
		return entries
	}
	var subdirectories []weightedNode
	var own []int
	for _, entry := range entries {
		if len(entry.files) > 1 {
			subdirectories = append(subdirectories, c.computeWeights(entry))
		} else {
			own = append(own, entry.files[0])
		}
	}
	if len(subdirectories)+len(c.groupByKind(dir.dir, own)) > nodeLimit {
		if !isForced || nodeLimit < int(kindCount) {
			return nil
		}
		slices.SortStableFunc(subdirectories, compareByWeight)
		kept := nodeLimit - int(kindCount)
		for _, minor := range subdirectories[kept:] {
			own = append(own, minor.files...)
		}
		subdirectories = subdirectories[:kept]
		slices.Sort(own)
	}
	parts := c.groupByKind(dir.dir, own)
	for _, subdirectory := range subdirectories {
		parts = append(parts, subdirectory.node)
	}
	if len(parts) == 1 {
		return nil
	}
	return parts
}

// listEntries returns a node for each file and each subdirectory of a directory.
func (c collapser) listEntries(dir node) (entries []node) {
	previous := ""
	for _, file := range dir.files {
		path := c.Files[file].Path
		if slash := strings.IndexByte(path[len(dir.dir):], '/'); slash >= 0 {
			path = path[:len(dir.dir)+slash+1]
		}
		if path != previous {
			entries, previous = append(entries, node{dir: path}), path
		}
		entry := &entries[len(entries)-1]
		entry.files = append(entry.files, file)
	}
	return entries
}

// groupByKind returns a node for each kind among some files of a directory.
func (c collapser) groupByKind(dir string, files []int) (nodes []node) {
	var groups [kindCount][]int
	for _, file := range files {
		kind := c.Files[file].Kind
		groups[kind] = append(groups[kind], file)
	}
	for _, group := range groups {
		if len(group) > 0 {
			nodes = append(nodes, node{group, dir, restOfDirectory})
		}
	}
	return nodes
}

func newFileNodes(files []int) []node {
	nodes := make([]node, len(files))
	for i := range files {
		nodes[i].files = files[i : i+1]
	}
	return nodes
}

// A weightedNode is a directory, with what makes it worth expanding.
type weightedNode struct {
	node
	// hasCause says that one of the causes with a node of their own is in it.
	hasCause         bool
	runningFileCount int
}

func (c collapser) computeWeights(n node) weightedNode {
	counts := c.countByKind(n.files)
	hasCause := slices.ContainsFunc(c.causes, func(file int) bool { return strings.HasPrefix(c.Files[file].Path, n.dir) })
	return weightedNode{n, hasCause, counts[Cause] + counts[Dragged]}
}

func compareByWeight(a, b weightedNode) int {
	return cmp.Or(compareTrueFirst(a.hasCause, b.hasCause), b.runningFileCount-a.runningFileCount, len(b.files)-len(a.files))
}
