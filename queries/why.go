package queries

import (
	"context"
	"math"
	"slices"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/rules"
)

// An Explainer has a proof for every file that runs.
//
// A proof is a chain of facts about single files, such as runs(F), tainted(F), tainted(G), seed(G),
// unfoldable(G). Where the file changes, the clause's other premise is the edge between the two,
// and where the chain ends, it is the root cause. The chains are whatever the rules derived, so a
// changed rule changes them too.
type Explainer struct {
	factReader
	verdicts *rules.Verdicts
	// first has the start of the chain for each row of runs. Chains share their tails.
	runs  *facts.Relation
	first []*link
	// fileFacts is nil unless UseFileFacts was called.
	fileFacts func(relation string, file facts.Value) *facts.Relation
}

// Explain proves the verdict of every file that runs, in time linear in the edges between them.
func Explain(ctx context.Context, verdicts *rules.Verdicts) (*Explainer, error) {
	c := chainBuilder{ctx: ctx, model: verdicts.Model(), chains: map[string][]*link{}}
	e := &Explainer{factReader: factReader{c.model.Database()}, verdicts: verdicts, runs: c.getRelation("runs"), first: c.getLinks("runs")}
	return e, c.err
}

func (e *Explainer) findChain(file string) *link {
	if symbol, known := e.db.FindSymbol(file); known && e.runs.Has(symbol) {
		return e.first[e.runs.Find(symbol)]
	}
	return nil
}

// Why returns the steps from file to a root cause, or none if it does not run. It takes the
// fewest taint edges to a seed, and from there the fewest needs to a blocker. X-Stale and X-Throws
// explain only the files that the specification's rules do not reach.
func (e *Explainer) Why(file string) []Step { return e.WhyAbridged(file, math.MaxInt) }

// WhyAbridged returns the first stepLimit of Why's steps and, if there are more, the root cause.
func (e *Explainer) WhyAbridged(file string, stepLimit int) []Step {
	var steps []Step
	for l := e.findChain(file); l != nil; l = l.next {
		if len(steps) == stepLimit {
			l = l.root
		}
		steps = append(steps, e.newStep(l, e.findSite))
	}
	return steps
}

// FirstStep returns the first of Why's steps, in constant time. It omits the line of a taint edge,
// since finding the lines of all edges would cost more than the verdicts do.
func (e *Explainer) FirstStep(file string) (step Step, runs bool) {
	if l := e.findChain(file); l != nil {
		return e.newStep(l, func(f, _ facts.Value, _ string) diagnostic.Position { return diagnostic.Position{File: e.db.Text(f)} }), true
	}
	return Step{}, false
}

// RootCause returns the file of the last of Why's steps, in constant time, or "" if file does not run.
func (e *Explainer) RootCause(file string) string {
	if l := e.findChain(file); l != nil {
		return e.db.Text(l.root.file)
	}
	return ""
}

// TaintNeighbors are the edges by which taint could have reached a file that folds. All are sorted.
type TaintNeighbors struct {
	// ImportedBy has the files that import it.
	ImportedBy []string
	// Holds has the files whose objects it holds, which all fold.
	Holds []string
	// Unread has the files that run, whose objects it imports and its fold never reads (F-Import).
	Unread []string
	// Copies has the files that run, from which it takes only what carries no identity.
	Copies []string
}

// TaintNeighbors says why nothing reaches a file that folds.
func (e *Explainer) TaintNeighbors(file string) TaintNeighbors {
	symbol, known := e.db.FindSymbol(file)
	if !known {
		return TaintNeighbors{}
	}
	var s TaintNeighbors
	for _, held := range e.listColumnTexts(e.selectRows("holds", symbol), 1) {
		if e.verdicts.Folds(held) {
			s.Holds = append(s.Holds, held)
		} else {
			s.Unread = append(s.Unread, held)
		}
	}
	if imports := e.db.Find("imports"); imports != nil {
		s.ImportedBy = e.listColumnTexts(imports.Select([]int{1}, symbol), 0)
	}
	s.Copies = slices.DeleteFunc(e.listColumnTexts(e.selectRows("uses", symbol), 1), e.verdicts.Folds)
	return s
}

// Blockers returns the causes in a file's own source, those of the specification before ours.
func (e *Explainer) Blockers(file string) []diagnostic.Diagnostic {
	return e.listOwnBlockers(e.db.Symbol(file))
}

// TypesOnly reports whether a file holds no code at all.
func (e *Explainer) TypesOnly(file string) bool { return e.hasRow("typesOnly", e.db.Symbol(file)) }
