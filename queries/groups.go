package queries

import (
	"encoding/binary"
	"slices"

	"github.com/tsad-dl/tsad-dl/facts/scc"
)

// A group is the nodes of the what-if graph that the same causes taint. Its files fold together,
// once the groups before it are free.
type group struct {
	predecessors, successors []*group
	// id is the group's index in an order that has every group after those before it.
	id        int
	fileCount int
	// cause is the node of the cause, in a group that has none before it.
	cause int
	// causes are the groups of the causes that taint it. It is nil if there are over maxListedCauses,
	// where listing them for each group would be quadratic, and then maxCauseCount is at least their number.
	causes        []*group
	maxCauseCount int
	// mustRun says that one of the causes has no equivalent that folds.
	mustRun bool
}

const maxListedCauses = 64

// A grouper finds the groups of a graph whose sources are the causes.
type grouper struct {
	// predecessors lists the nodes that spread to each node, and isFile marks the nodes that count.
	predecessors [][]int
	isFile       []bool

	groups  []*group
	groupOf []*group
	known   map[string]*group
}

// findGroups returns the groups in order of their ids, and the group of each node. The groups of
// the causes come first, in the order given.
func findGroups(predecessors [][]int, isFile []bool, causes []int) (groups, groupOf []*group) {
	g := grouper{predecessors: predecessors, isFile: isFile, groupOf: make([]*group, len(predecessors)), known: map[string]*group{}}
	// The search goes against the edges, so a component comes after all that spreads to it.
	components, _ := scc.Find(len(predecessors), func(node int) []int { return predecessors[node] }, causes...)
	for _, component := range components {
		g.assignGroup(component)
	}
	return g.groups, g.groupOf
}

// assignGroup puts nodes that taint each other into their group.
func (g *grouper) assignGroup(nodes []int) {
	var before []*group
	for _, node := range nodes {
		for _, from := range g.predecessors[node] {
			if g.groupOf[from] != nil {
				before = append(before, g.groupOf[from])
			}
		}
	}
	var own *group
	switch before = sortUnique(before); len(before) {
	case 0:
		own = g.addGroup(&group{cause: nodes[0], maxCauseCount: 1})
		own.causes = []*group{own}
	case 1:
		own = before[0]
	default:
		own = g.joinGroups(before)
	}
	for _, node := range nodes {
		if g.groupOf[node] = own; g.isFile[node] {
			own.fileCount++
		}
	}
}

// joinGroups returns the group of all the causes of several groups.
func (g *grouper) joinGroups(groups []*group) *group {
	joined := &group{predecessors: groups, causes: mergeCauses(groups)}
	for _, part := range groups {
		joined.maxCauseCount = min(joined.maxCauseCount+part.maxCauseCount, len(g.predecessors))
	}
	if joined.causes != nil {
		joined.predecessors, joined.maxCauseCount = joined.causes, len(joined.causes)
	}
	var key []byte
	for _, part := range joined.predecessors {
		key = binary.AppendUvarint(key, uint64(part.id))
	}
	if g.known[string(key)] == nil {
		g.known[string(key)] = g.addGroup(joined)
	}
	return g.known[string(key)]
}

// mergeCauses returns the causes of all the groups, or nil if they are too many to list.
func mergeCauses(groups []*group) (causes []*group) {
	for _, part := range groups {
		if causes = sortUnique(append(causes, part.causes...)); part.causes == nil || len(causes) > maxListedCauses {
			return nil
		}
	}
	return causes
}

func (g *grouper) addGroup(created *group) *group {
	created.id = len(g.groups)
	g.groups = append(g.groups, created)
	for _, part := range created.predecessors {
		part.successors = append(part.successors, created)
	}
	return created
}

func sortUnique(groups []*group) []*group {
	slices.SortFunc(groups, func(a, b *group) int { return a.id - b.id })
	return slices.Compact(groups)
}
