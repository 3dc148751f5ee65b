package queries

import (
	"context"
	"errors"
	"slices"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/rules"
	"github.com/tsad-dl/tsad-dl/solver"
)

// ValidateRules returns the first error in Datalog text, without evaluating it. The text may be a
// program of its own, or continue the built-in rules and shared, as a policy does.
func ValidateRules(ctx context.Context, source solver.Source, shared ...solver.Source) error {
	outline, err := solver.ParseOutline(source)
	if err != nil {
		return err
	}
	program, standaloneErr := solver.Parse(source)
	if standaloneErr == nil {
		_, standaloneErr = solver.NewModel(program, facts.New(), solver.Options{})
	}
	if slices.Contains(outline.Directives, ".input") {
		return standaloneErr
	}
	db := facts.New()
	for _, relation := range facts.Schema() {
		if relation.Source == facts.Extracted {
			db.Relation(relation.Name, len(relation.Attributes))
		}
	}
	verdicts, err := rules.Solve(ctx, db)
	if err != nil {
		return err
	}
	policy, err := ParsePolicy(source)
	if err == nil {
		c := &checker{CheckOptions: CheckOptions{Shared: shared}, suppliers: map[string]supplier{}}
		_, err = c.linkPolicy(verdicts.Model(), policy)
		return err
	} else if _, isLocated := errors.AsType[*solver.Error](err); isLocated {
		return err
	}
	if _, err = Link(verdicts.Model(), nil, append(slices.Clip(shared), source)...); standaloneErr == nil && len(outline.Directives) > 0 {
		return nil
	}
	return err
}
