// Package scc finds the strongly connected components of a directed graph.
package scc

// Find runs Tarjan's algorithm on the nodes 0 to nodeCount-1, starting from firstRoots and then from
// the remaining nodes in order. It uses no recursion, so a path may be of any length.
//
// Each component comes after those that it has edges to, and lists its nodes in the order in which
// they were entered. postorder lists all nodes in the order in which the depth-first search left them.
func Find(nodeCount int, getSuccessors func(node int) []int, firstRoots ...int) (components [][]int, postorder []int) {
	type frame struct {
		node, lowLink int
		successors    []int // those not yet followed
	}
	const unvisited, assigned = 0, -1
	var (
		positions = make([]int, nodeCount) // for a node on stack, its index there plus one
		stack     []int
		path      []frame
		members   = make([]int, 0, nodeCount) // backs the components
	)
	components, postorder = make([][]int, 0, nodeCount), make([]int, 0, nodeCount)
	enter := func(node int) {
		stack = append(stack, node)
		positions[node], path = len(stack), append(path, frame{node, len(stack), getSuccessors(node)})
	}
	search := func(root int) {
		if positions[root] == unvisited {
			enter(root)
		}
		for len(path) > 0 {
			top := &path[len(path)-1]
			if len(top.successors) > 0 {
				next := top.successors[0]
				if top.successors = top.successors[1:]; positions[next] == unvisited {
					enter(next)
				} else if positions[next] != assigned {
					top.lowLink = min(top.lowLink, positions[next])
				}
				continue
			}
			path, postorder = path[:len(path)-1], append(postorder, top.node)
			if top.lowLink < positions[top.node] {
				parent := &path[len(path)-1]
				parent.lowLink = min(parent.lowLink, top.lowLink)
				continue
			}
			start := len(members)
			members, stack = append(members, stack[top.lowLink-1:]...), stack[:top.lowLink-1]
			for _, member := range members[start:] {
				positions[member] = assigned
			}
			components = append(components, members[start:len(members):len(members)])
		}
	}
	for _, root := range firstRoots {
		search(root)
	}
	for root := range nodeCount {
		search(root)
	}
	return components, postorder
}
