package extract

import (
	"context"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract/internal/fold"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
)

// Locate returns where the values with those ids were written, as in the relation at. The position
// is zero for an id that is not that of an exported value. A shared value is located by the first path to it.
func (v *Values) Locate(ctx context.Context, ids []int) ([]diagnostic.Position, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	parents, roots := v.findFirstPaths()
	isOnPath := make([]bool, len(v.nodes))
	for _, id := range ids {
		for ; id >= 0 && id < len(parents) && !isOnPath[id]; id = int(parents[id]) {
			isOnPath[id] = true
		}
	}
	var locator *fold.Locator
	locations := make(map[valueID]fold.Location, len(ids))
	// traced is the node's value, or its equal in build.
	var visit func(id valueID, traced js.Value, site fold.Site)
	visit = func(id valueID, traced js.Value, site fold.Site) {
		locations[id] = site.Location
		var members []js.Property
		if traced != v.nodes[id].value {
			members, _ = listParts(traced) // only a Live can fail
		}
		for i, p := range v.nodes[id].parts {
			if isOnPath[p.id] && parents[p.id] == id && locations[p.id].Module == nil {
				member := v.nodes[p.id].value
				if i < len(members) {
					member = members[i].Value
				}
				visit(p.id, member, locator.LocateMember(site, p.key, member))
			}
		}
	}
	// A trace takes ten times the memory of its values. Each batch may fold the same imports again, so there are few.
	const minBatchSize, maxBatchCount = 500, 8
	roots = slices.DeleteFunc(roots, func(r root) bool { return !isOnPath[r.value] })
	for batch := range slices.Chunk(roots, max(minBatchSize, len(roots)/maxBatchCount+1)) {
		build, err := v.getTracedBuild(ctx, batch)
		if err != nil {
			return nil, err
		}
		locator = build.NewLocator()
		for _, r := range batch {
			traced := v.nodes[r.value].value
			if before, after := v.project.Files[r.module.Index].Exports, build.Results[r.module.Index].Exports; before != nil && after != nil && getMember(before, r.name) == traced {
				traced = getMember(after, r.name)
			}
			visit(r.value, traced, locator.LocateExport(r.module, r.name, traced))
		}
		locator = nil
	}
	positions := make([]diagnostic.Position, len(ids))
	for i, id := range ids {
		if at := locations[valueID(id)]; id < len(v.nodes) && id >= 0 && at.Module != nil {
			positions[i].File = at.Module.Path
			positions[i].Line, positions[i].Column = at.Module.Position(at.Offset)
		}
	}
	return positions, nil
}

// getTracedBuild returns a fold with a trace of the files of roots, unless their values are tied to the engine.
func (v *Values) getTracedBuild(ctx context.Context, roots []root) (*fold.Build, error) {
	if v.project.loader.options.foldsInEngine() {
		return v.project.build, nil
	}
	var paths []string
	for _, r := range roots {
		paths = append(paths, r.module.Path)
	}
	return v.project.getTracedBuild(ctx, paths)
}

// findFirstPaths returns the container in which a depth-first search meets each value, or else
// noValue, and the roots at which it starts. An emitted value is a root of its own, after all others.
func (v *Values) findFirstPaths() (parents []valueID, roots []root) {
	parents = make([]valueID, len(v.nodes))
	isVisited := make([]bool, len(v.nodes))
	var visit func(id, parent valueID)
	visit = func(id, parent valueID) {
		isVisited[id], parents[id] = true, parent
		for _, p := range v.nodes[id].parts {
			if !isVisited[p.id] {
				visit(p.id, id)
			}
		}
	}
	for _, isEmitted := range []bool{false, true} {
		for _, r := range v.roots {
			if isEmitted {
				r.value = r.emitted
			}
			if r.value != noValue && !isVisited[r.value] {
				roots = append(roots, r)
				visit(r.value, noValue)
			}
		}
	}
	for id := range parents {
		if !isVisited[id] { // a part of a serialized document
			parents[id] = noValue
		}
	}
	return parents, roots
}
