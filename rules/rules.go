// Package rules turns a project's facts into final verdicts.
//
// The judgments are Datalog text: taint.dl is J3 of the specification, soundness.dl adds X-Stale
// and the spread of X-Throws, and candidates.dl selects the files whose effects are analysed.
// This package only hands them to the solver, so no Go code turns a tentative verdict into a final one.
// Package queries explains the verdicts, from the solver's proofs.
package rules

import (
	"context"
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/solver"
)

var (
	//go:embed taint.dl
	taint string
	//go:embed soundness.dl
	soundness string
	//go:embed candidates.dl
	candidates string
)

// Sources returns the rule files that derive verdicts, which excludes candidates.dl.
func Sources() []solver.Source {
	return []solver.Source{{Name: "rules/taint.dl", Text: taint}, {Name: "rules/soundness.dl", Text: soundness}}
}

// Text returns the rule files as one program, which Soufflé runs too.
func Text() string { return taint + "\n" + soundness }

// Verdicts are the solved rules of one project. They are not safe for concurrent use.
type Verdicts struct {
	model       *solver.Model
	runs, folds *facts.Relation
}

// Solve derives the verdicts from db, which holds the input relations of [facts.Schema].
// The extra sources may define new relations, or add clauses to those of the rules.
// If db has a phase, as that of a project has, Solve runs it first. With extra sources, the result is [Verdicts.Complete].
func Solve(ctx context.Context, db *facts.Database, extra ...solver.Source) (*Verdicts, error) {
	model, err := newModel(db)
	if err != nil {
		return nil, err
	}
	if err := runPhase(ctx, model, facts.DemandVerdicts); err != nil {
		return nil, err
	}
	if len(extra) == 0 {
		return VerdictsFromModel(ctx, model)
	}
	if model, err = model.Extend(extra...); err != nil {
		return nil, err
	}
	return (&Verdicts{model: model}).Complete(ctx)
}

func newModel(db *facts.Database) (*solver.Model, error) {
	program, err := solver.Parse(append(Sources(), declareInputs())...)
	if err != nil {
		return nil, err
	}
	return solver.NewModel(program, db, solver.Options{})
}

// completionRules adds the rows that a phase gives on facts.DemandAll.
var completionRules = strings.ReplaceAll(`
.decl @reads(f: symbol, object: symbol, line: number, column: number)
.decl @writes(w: symbol, object: symbol, line: number, column: number)
.decl @throws(f: symbol)
reads(F, Object, Line, Column) :- @reads(F, Object, Line, Column).
writes(W, Object, Line, Column) :- @writes(W, Object, Line, Column).
throws(F) :- @throws(F).
`, "@", facts.ExtraPrefix)

// Complete returns the same verdicts, with the rows of `reads`, `writes` and `throws` that Solve
// omits because their files run anyway. They matter to what a fix would change. It leaves v as it is.
func (v *Verdicts) Complete(ctx context.Context) (*Verdicts, error) {
	if err := runPhase(ctx, v.model, facts.DemandAll); err != nil {
		return nil, err
	}
	model, err := v.model, error(nil)
	if slices.ContainsFunc([]string{"reads", "writes", "throws"}, func(name string) bool { return model.Database().Find(facts.ExtraPrefix+name) != nil }) {
		if model, err = model.Extend(solver.Source{Name: "rules/completion", Text: completionRules}); err != nil {
			return nil, err
		}
	}
	return VerdictsFromModel(ctx, model)
}

// CompleteFor is Complete if the relations are computed from `reads` or `writes` other than through
// the verdicts, and otherwise returns v.
func (v *Verdicts) CompleteFor(ctx context.Context, relations ...string) (*Verdicts, error) {
	needed := v.model.Program().Dependencies(relations...)
	if slices.Contains(needed, "alsoTainted") || !slices.Contains(needed, "reads") && !slices.Contains(needed, "writes") {
		return v, nil
	}
	return v.Complete(ctx)
}

// runPhase solves J3, and runs the database's phase on the relations of candidates.dl.
func runPhase(ctx context.Context, model *solver.Model, demand facts.Demand) error {
	if !model.Database().NeedsPhase(demand) {
		return nil
	}
	if demand == facts.DemandAll { // the model may have a user's rules by now
		base, err := newModel(model.Database())
		if err != nil {
			return err
		}
		model = base
	}
	if _, err := model.Relation(ctx, "tainted"); err != nil {
		return err
	}
	return model.Database().RunPhase(ctx, demand, func(names ...string) ([]*facts.Relation, error) {
		// The candidates have a program of their own, so that their names collide with no user's.
		extended, err := model.Extend(solver.Source{Name: "rules/candidates.dl", Text: candidates})
		relations := make([]*facts.Relation, len(names))
		for i := 0; i < len(names) && err == nil; i++ {
			relations[i], err = extended.Relation(ctx, names[i])
		}
		return relations, err
	})
}

// VerdictsFromModel returns the verdicts of a model that has the rules, such as an extension of [Verdicts.Model].
func VerdictsFromModel(ctx context.Context, model *solver.Model) (*Verdicts, error) {
	runs, err := model.Relation(ctx, "runs")
	if err != nil {
		return nil, err
	}
	folds, err := model.Relation(ctx, "folds")
	if err != nil {
		return nil, err
	}
	return &Verdicts{model, runs, folds}, nil
}

// declareInputs declares every input relation, so that a query may mention one that was not extracted yet.
func declareInputs() solver.Source {
	var text strings.Builder
	for _, relation := range facts.Schema() {
		if relation.Source == facts.Derived {
			continue
		}
		columns := make([]string, len(relation.Attributes))
		for i, attribute := range relation.Attributes {
			columns[i] = attribute.Name + ": " + attribute.Type
		}
		fmt.Fprintf(&text, ".decl %s(%s)\n", relation.Name, strings.Join(columns, ", "))
	}
	return solver.Source{Name: "schema", Text: text.String()}
}

// Model returns the solved program, for queries and proofs.
func (v *Verdicts) Model() *solver.Model { return v.model }

// Runs reports whether file must run or, in data-host, is refused.
func (v *Verdicts) Runs(file string) bool { return v.containsFile(v.runs, file) }

// Folds reports whether file folds. A file that is not in the build neither runs nor folds.
func (v *Verdicts) Folds(file string) bool { return v.containsFile(v.folds, file) }

// Running returns the files that must run, sorted.
func (v *Verdicts) Running() []string { return v.listFiles(v.runs) }

// Folding returns the files that fold, sorted.
func (v *Verdicts) Folding() []string { return v.listFiles(v.folds) }

func (v *Verdicts) containsFile(relation *facts.Relation, file string) bool {
	symbol, known := v.model.Database().FindSymbol(file)
	return known && relation.Has(symbol)
}

func (v *Verdicts) listFiles(relation *facts.Relation) []string {
	files := make([]string, 0, relation.Len())
	for row := range relation.Rows() {
		files = append(files, v.model.Database().Text(row[0]))
	}
	slices.Sort(files)
	return files
}
