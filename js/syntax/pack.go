package syntax

// A packer copies the parser's pending nodes to the nodes of a Tree, leaving out those that were erased.
type packer struct {
	pending     []pendingNode
	nodes       []node
	wideExtents []extent
	// tooDeep is the first pending node that lies deeper than MaxDepth.
	tooDeep ref
}

func pack(p *parser, root ref) (*Tree, *Error) {
	storage := allocateStorage(len(p.nodes))
	packer := packer{pending: p.nodes, nodes: storage.nodes}
	end := packer.writeNodes(root, rootIndex, 1)
	if at := &packer.pending[packer.tooDeep]; packer.tooDeep != 0 {
		return nil, &Error{TooLarge, int(at.start), int(at.end), formatChainTooLong()}
	}
	return &Tree{Source: p.source, nodes: packer.nodes[:end], bindings: storage.bindings, wideExtents: packer.wideExtents, cooked: append([]string(nil), p.cooked...), attributes: p.attributes}, nil
}

// writeNodes writes first, its later siblings and all their descendants from index on, and returns the index after them.
func (packer *packer) writeNodes(first ref, index int32, depth int) int32 {
	for n := first; n != 0; {
		from, to := &packer.pending[n], &packer.nodes[index]
		index++
		link := from.first
		if from.kind > lastLeaf {
			if depth >= MaxDepth {
				packer.tooDeep = n
				break
			}
			link = packer.writeNodes(from.first, index, depth+1) - index
			index += link
		}
		to.kind, to.op, to.flags = from.kind, from.op, from.flags
		packer.wideExtents = to.setExtent(extent{from.start, from.end, link}, packer.wideExtents)
		if n = from.next; n != 0 {
			to.flags |= hasNextSibling
		}
	}
	return index
}
