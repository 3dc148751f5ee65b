package syntax

// FindDescendantsAt returns the descendants of n that hold the byte at offset, the outermost first.
func (n Node) FindDescendantsAt(offset int) (nodes []Node) {
	for n = n.First(); n.index != 0; {
		if n.Kind() != Absent && n.Start() <= offset && offset < n.End() {
			nodes, n = append(nodes, n), n.First()
		} else {
			n = n.Next()
		}
	}
	return nodes
}
