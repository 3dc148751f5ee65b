package queries

import (
	"cmp"
	"slices"

	"github.com/emirpasic/gods/trees/binaryheap"

	"github.com/tsad-dl/tsad-dl/facts"
)

// A Stage is a set of causes to fix together.
type Stage struct {
	// Files are sorted.
	Files []string
	// Frees is how many more files fold once these are fixed, after those of the earlier stages.
	Frees int
	// UpperBound says that fewer files may fold by now: another file uses a blocked export, or has come
	// to capture an object that a later stage frees.
	UpperBound bool
	// MustRun says that the stage, or an earlier one that it needs, has a file that cannot be fixed without changing its behaviour.
	MustRun bool
}

// Plan orders all causes into stages, since one fix often frees nothing while another cause
// remains. Each stage is just the causes that some file still waits for, and stages that free
// many files for each fix come first. The order is greedy. Stages that need one of the causes in
// mustRun, which have no equivalent that folds, come after all others.
func (w *WhatIf) Plan(mustRun ...string) []Stage {
	groups, groupOf := w.listGroups()
	for _, file := range mustRun {
		if node := w.reachable.Find(w.db.Symbol(file), w.db.Symbol("cause")); node >= 0 {
			groupOf[node].mustRun = true
		}
	}
	p := planner{pendingCounts: make([]int, len(groups)), freedBy: make([]int, len(groups))}
	candidates := binaryheap.NewWith(func(a, b any) int { return a.(stageCandidate).compare(b.(stageCandidate)) })
	for _, g := range groups {
		p.pendingCounts[g.id] = len(g.predecessors)
		g.mustRun = g.mustRun || slices.ContainsFunc(g.predecessors, func(part *group) bool { return part.mustRun })
		if g.fileCount > 0 {
			candidates.Push(p.estimateStage(g))
		}
	}
	var plan []Stage
	for top, ok := candidates.Pop(); ok; top, ok = candidates.Pop() {
		best := top.(stageCandidate)
		if p.isFree(best.group) {
			continue
		}
		// Earlier stages may have lowered the estimate.
		if now := p.estimateStage(best.group); now.compare(best) > 0 {
			candidates.Push(now)
			continue
		}
		p.stage, p.fixed, p.freed = len(plan)+1, p.fixed[:0], 0
		p.fixGroup(best.group)
		plan = append(plan, w.newStage(p.fixed, p.freed, best.group.mustRun))
	}
	w.markActivatedCaptures(plan, func(file facts.Value, kind string) int {
		if node := w.reachable.Find(file, w.db.Symbol(kind)); node >= 0 {
			return p.freedBy[groupOf[node].id]
		}
		return 0
	})
	return plan
}

// markActivatedCaptures marks the stages after which an inactive capture is active, and keeps a file running that
// the plan has counted as free. freedBy gives the stage, from 1, that frees a node.
func (w *WhatIf) markActivatedCaptures(plan []Stage, freedBy func(file facts.Value, kind string) int) {
	change := make([]int, len(plan)+1)
	for capture := range w.inactiveCaptures.Rows() {
		from := max(freedBy(capture[0], "unfoldable"), freedBy(capture[1], "runs"))
		if to := freedBy(capture[0], "runs"); from < to {
			change[from]++
			change[to]--
		}
	}
	activeCount := change[0]
	for i := range plan {
		activeCount += change[i+1]
		plan[i].UpperBound = plan[i].UpperBound || activeCount > 0
	}
}

// listGroups is findGroups for the rows of reachable, with the causes in path order.
func (w *WhatIf) listGroups() (groups, groupOf []*group) {
	var causes []int
	runs, isFile := w.db.Symbol("runs"), make([]bool, len(w.predecessors))
	for node := range isFile {
		if isFile[node] = w.reachable.Row(node)[1] == runs; len(w.predecessors[node]) == 0 {
			causes = append(causes, node)
		}
	}
	slices.SortFunc(causes, func(a, b int) int { return w.db.Compare(w.reachable.Row(a)[0], w.reachable.Row(b)[0]) })
	return findGroups(w.predecessors, isFile, causes)
}

func (w *WhatIf) newStage(causes []int, frees int, mustRun bool) Stage {
	stage := Stage{Frees: frees, MustRun: mustRun}
	for _, node := range causes {
		file := w.reachable.Row(node)[0]
		stage.Files = append(stage.Files, w.db.Text(file))
		stage.UpperBound = stage.UpperBound || w.hasUnknownOutcome.Has(file)
	}
	slices.Sort(stage.Files)
	return stage
}

// A stageCandidate is an estimate of the files that fold, and the fixes that it takes, to free a group.
type stageCandidate struct {
	group               *group
	fileCount, fixCount int
}

// compare puts the better candidate first: one that can be fixed, then more files for each fix, then fewer fixes.
func (a stageCandidate) compare(b stageCandidate) int {
	if a.group.mustRun != b.group.mustRun {
		if a.group.mustRun {
			return 1
		}
		return -1
	}
	return cmp.Or(cmp.Compare(b.fileCount*a.fixCount, a.fileCount*b.fixCount), cmp.Compare(a.fixCount, b.fixCount), cmp.Compare(a.group.id, b.group.id))
}

type planner struct {
	// Both are indexed by group: the number of groups before it that are not free, and the stage,
	// from 1, that freed it.
	pendingCounts, freedBy []int
	// The current stage fixes these nodes, and has freed this many files.
	stage int
	fixed []int
	freed int
}

func (p *planner) isFree(g *group) bool { return p.freedBy[g.id] > 0 }

// estimateStage counts g's files, the causes themselves, and what they free on their own. The last counts
// for no more than g does, or one shared helper would tie together fixes that each free files alone.
func (p *planner) estimateStage(g *group) stageCandidate {
	o, soleCauseFileCount := stageCandidate{g, g.fileCount, g.maxCauseCount}, 0
	for _, cause := range g.causes {
		if p.isFree(cause) {
			o.fixCount--
		} else if cause != g && cause.fileCount > 0 {
			o.fileCount++
			soleCauseFileCount += cause.fileCount - 1
		}
	}
	o.fileCount += min(soleCauseFileCount, g.fileCount)
	return o
}

// fixGroup frees g, by fixing each cause before it.
func (p *planner) fixGroup(g *group) {
	if p.isFree(g) {
		return
	}
	if len(g.predecessors) == 0 {
		p.fixed = append(p.fixed, g.cause)
		p.freeGroup(g)
	}
	for _, part := range g.predecessors {
		p.fixGroup(part)
	}
}

func (p *planner) freeGroup(g *group) {
	p.freedBy[g.id] = p.stage
	p.freed += g.fileCount
	for _, next := range g.successors {
		if p.pendingCounts[next.id]--; p.pendingCounts[next.id] == 0 {
			p.freeGroup(next)
		}
	}
}
