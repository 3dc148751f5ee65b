package queries

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/rules"
	"github.com/tsad-dl/tsad-dl/solver"
)

// A WhatIf knows, for every root cause, which files would fold if it alone were fixed.
type WhatIf struct {
	factReader
	model *solver.Model
	// These are the relations of whatif.dl.
	reachable, inactiveCaptures, frees, costs, taintsNoCode, hasUnknownOutcome *facts.Relation
	// predecessors has, for each row of reachable, the rows that spread to it.
	predecessors [][]int
}

// A Cause is a file whose own source makes files run.
type Cause struct {
	File string
	// Frees is how many more files fold, File included, once it alone has no blocker. It is
	// below 0 if the fix only lets a file capture an object that another cause still makes run.
	Frees int
	// UpperBound says that fewer may fold, because another file uses an export that is itself blocked.
	UpperBound bool
	Blockers   []diagnostic.Diagnostic
}

// NewWhatIf solves whatif.dl, in time linear in the edges between the files that run, however many
// causes there are.
func NewWhatIf(ctx context.Context, verdicts *rules.Verdicts) (*WhatIf, error) {
	verdicts, err := verdicts.Complete(ctx)
	if err != nil {
		return nil, err
	}
	model, err := verdicts.Model().Extend(readSource("whatif"))
	if err != nil {
		return nil, err
	}
	w := &WhatIf{factReader: factReader{model.Database()}, model: model}
	if err := w.readGraph(ctx); err != nil {
		return nil, err
	}
	if err := w.attributeCauses(); err != nil {
		return nil, err
	}
	outputs := []**facts.Relation{&w.inactiveCaptures, &w.frees, &w.costs, &w.taintsNoCode, &w.hasUnknownOutcome}
	for i, name := range []string{"inactiveCapture", "frees", "costs", "taintsNoCode", "hasUnknownOutcome"} {
		if *outputs[i], err = model.Relation(ctx, name); err != nil {
			return nil, err
		}
	}
	return w, nil
}

// readGraph turns propagationEdge into edges between the rows of reachable.
func (w *WhatIf) readGraph(ctx context.Context) (err error) {
	if w.reachable, err = w.model.Relation(ctx, "reachable"); err != nil {
		return err
	}
	edges, err := w.model.Relation(ctx, "propagationEdge")
	if err != nil {
		return err
	}
	w.predecessors = make([][]int, w.reachable.Len())
	for edge := range edges.Rows() {
		if from := w.reachable.Find(edge[:2]...); from >= 0 {
			to := w.reachable.Find(edge[2:]...)
			w.predecessors[to] = append(w.predecessors[to], from)
		}
	}
	return nil
}

// attributeCauses supplies one cause for each reachable node: that of its earliest predecessor, which was
// derived before it. Stratified Datalog cannot choose one without deriving all, which would be quadratic.
func (w *WhatIf) attributeCauses() error {
	attributed := facts.NewRelation("attributedCause", 3)
	attributed.Grow(len(w.predecessors))
	for i, predecessors := range w.predecessors {
		node := w.reachable.Row(i)
		cause := node[0]
		if len(predecessors) > 0 {
			cause = attributed.Row(slices.Min(predecessors))[2] // the two relations have the same row numbers
		}
		attributed.Add(node[0], node[1], cause)
	}
	return w.model.Supply(attributed)
}

// Causes returns the root causes, those that free most first. It omits TypesOnly.
func (w *WhatIf) Causes() []Cause {
	var causes []Cause
	for _, row := range w.reachable.Select([]int{1}, w.db.Symbol("cause")) {
		causes = append(causes, w.Cause(w.db.Text(row[0])))
	}
	slices.SortFunc(causes, func(a, b Cause) int {
		return cmp.Or(cmp.Compare(b.Frees, a.Frees), strings.Compare(a.File, b.File))
	})
	return causes
}

// Cause returns the entry of Causes for one file. A file that is not a cause frees nothing.
func (w *WhatIf) Cause(file string) Cause {
	symbol := w.db.Symbol(file)
	frees := len(w.frees.Select([]int{0}, symbol)) - len(w.costs.Select([]int{0}, symbol))
	return Cause{file, frees, frees > 0 && w.hasUnknownOutcome.Has(symbol), w.listAllBlockers(symbol)}
}

// Freed returns the files that run now, and fold once cause alone is fixed, sorted.
func (w *WhatIf) Freed(cause string) []string {
	return w.listColumnTexts(w.frees.Select([]int{0}, w.db.Symbol(cause)), 1)
}

// CausesOf returns every root cause that makes file run, sorted.
func (w *WhatIf) CausesOf(ctx context.Context, file string) ([]string, error) {
	model, err := w.model.Extend(solver.Source{Name: "queriedFile", Text: "queriedFile(" + solver.Quote(file) + ")."})
	if err != nil {
		return nil, err
	}
	causes, err := model.Relation(ctx, "leadsToQueried")
	if err != nil {
		return nil, err
	}
	return w.listColumnTexts(causes.Select([]int{1}, w.db.Symbol("cause")), 0), nil
}

// TypesOnly returns the files that run only because they export no value (F-NoExports), and that
// taint no code. They need no fix.
func (w *WhatIf) TypesOnly() []string {
	return w.listColumnTexts(slices.Collect(w.taintsNoCode.Rows()), 0)
}
