package project

import (
	"context"
	"errors"
	"maps"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/rules"
	"github.com/tsad-dl/tsad-dl/solver"
)

// WithAllValues returns the snapshot whose relations of values cover the files that run too. It loads
// the host if that is installed, and runs those files when a query first reads a value.
func (s *Snapshot) WithAllValues(ctx context.Context) (*Snapshot, error) {
	defer s.lock(ctx)()
	loaded, err := s.loadHost(ctx)
	if err != nil {
		return nil, err
	}
	next, err := loaded.solve(ctx, loaded.extracted)
	if err != nil {
		return nil, err
	}
	if next.values.values != nil {
		return nil, errors.New("the added rules derive verdicts from values, so they cannot read those of the files that run")
	}
	next.withMissingHost = loaded.withMissingHost
	next.values.includeRunningFiles(loaded)
	return next, nil
}

// listFilesWithoutValues returns the files with code that the relations of values do not cover.
func (s *Snapshot) listFilesWithoutValues() []string {
	if s.values.hasRunningFiles {
		return nil
	}
	return s.listFilesWithCodeToRun()
}

// valueRelations adds the relations of values to a database, each when it is first needed.
type valueRelations struct {
	db              *facts.Database
	values          *extract.Values
	evaluate        func(ctx context.Context) (*extract.Values, error)
	runs            func(path string) bool
	hasRunningFiles bool
	// libraryInputs stay out of db, where their names could collide with those of a policy.
	libraryInputs map[string]*facts.Relation
}

func newFoldedValueRelations(extracted *extract.Project, verdicts *rules.Verdicts) *valueRelations {
	return &valueRelations{
		db: verdicts.Model().Database(), runs: verdicts.Runs, libraryInputs: map[string]*facts.Relation{},
		evaluate: func(ctx context.Context) (*extract.Values, error) {
			return extracted.Values(ctx, extracted.Folded(verdicts.Folds))
		},
	}
}

// includeRunningFiles takes the values from the execution of s, unless its profile runs nothing.
func (v *valueRelations) includeRunningFiles(s *Snapshot) {
	if s.Profile == extract.DataHost {
		return
	}
	v.hasRunningFiles = true
	v.evaluate = func(ctx context.Context) (*extract.Values, error) {
		e, err := s.execute()
		if err != nil {
			return nil, err
		}
		return e.Project.Values(ctx, e.Exports)
	}
}

// load gives model those of the relations that hold values, and reports whether there were any.
func (v *valueRelations) load(ctx context.Context, model *solver.Model, relations ...string) (readsValues bool, err error) {
	inputs := queries.ListLibraryInputs(model, relations)
	if len(inputs) == 0 && !facts.ExtractedValues.ProvidesAny(relations...) {
		return false, nil
	}
	if v.values == nil {
		if v.values, err = v.evaluate(ctx); err != nil {
			return true, err
		}
	}
	for _, name := range inputs {
		if v.libraryInputs[name] == nil {
			extracted, err := v.values.NewLibraryRelations(ctx, v.db, name, v.runs)
			if err != nil {
				return true, err
			}
			maps.Copy(v.libraryInputs, extracted)
		}
		if rows := v.libraryInputs[name]; rows != nil {
			_ = model.Supply(rows) // fails only if model has the rows already, or declares a relation of its own
		}
	}
	return true, v.values.AddTo(ctx, v.db, relations...)
}

// extend returns the verdicts under more rules, which may depend on values.
func (v *valueRelations) extend(ctx context.Context, verdicts *rules.Verdicts, sources []solver.Source, goalRelations ...string) (*rules.Verdicts, error) {
	if len(sources)+len(goalRelations) == 0 {
		return verdicts, nil
	}
	model, err := queries.Link(verdicts.Model(), goalRelations, sources...)
	if err != nil || model == verdicts.Model() {
		return verdicts, err
	}
	if _, err := v.load(ctx, model, model.Program().Dependencies("runs", "folds")...); err != nil {
		return nil, err
	}
	return rules.VerdictsFromModel(ctx, model)
}
