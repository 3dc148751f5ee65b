package queries

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/rules"
	"github.com/tsad-dl/tsad-dl/solver"
)

const environmentRelation = "environment"

// A Finding is what a policy says of a value, or of one that is missing (F-Rule-Finding).
type Finding struct {
	// The Line of At is 0 if the finding leads to no value, and its File is empty too if the policy
	// named no file of the build. Otherwise At is where the value was written, perhaps in another file.
	diagnostic.Diagnostic
	// File and Subject are as the policy gave them.
	File, Subject string
}

// A Rule is an id, and the clause of the one policy that supplies it (F-Rule-Supply).
type Rule struct {
	ID string
	At solver.Position
}

// CheckOptions adjust a Check.
type CheckOptions struct {
	// Supply gives model those of the relations that are extracted on demand, and reports whether
	// there were any. It may be nil if no policy asks for a value.
	Supply func(ctx context.Context, model *solver.Model, relations ...string) (readsValues bool, err error)
	// Locate returns where the values with those ids were written. If it is nil, a finding is located at its file.
	Locate func(ctx context.Context, ids []int) ([]diagnostic.Position, error)
	// Shared are rules that every policy may use.
	Shared []solver.Source
	// Environment, unless it is empty, is the one row of environment(Name) (F-Rule-Input).
	Environment string
	// Severities overrides the severity of the rules with those ids (F-Rule-Finding).
	Severities map[string]diagnostic.Severity
}

// CheckResult is the outcome of a Check.
type CheckResult struct {
	// Findings are sorted by file and position, and Rules by id.
	Findings []Finding
	Rules    []Rule
	// ReadsArtifact says that a policy depends on the relation emitted: it is post-synthesis (F-Rule-Phase).
	ReadsArtifact bool
}

// Count returns the number of findings of a severity.
func (c *CheckResult) Count(severity diagnostic.Severity) (n int) {
	for _, f := range c.Findings {
		if f.Severity == severity {
			n++
		}
	}
	return n
}

// Check applies policies to a project whose verdicts are final (F-Rule-Phase).
//
// Each policy is a program of its own, so that one cannot change what another finds. Datalog reaches
// no code, environment or network, which is all that F-Rule-Pure asks.
func Check(ctx context.Context, verdicts *rules.Verdicts, policies []*Policy, options CheckOptions) (*CheckResult, error) {
	c := &checker{CheckOptions: options, factReader: factReader{verdicts.Model().Database()}, suppliers: map[string]supplier{}}
	if c.Supply == nil {
		c.Supply = rejectValueRelations
	}
	// Whatever is wrong with a policy's text is found before any value is asked for, which may run files.
	models := make([]*solver.Model, len(policies))
	for i, policy := range policies {
		var err error
		if models[i], err = c.linkPolicy(verdicts.Model(), policy); err != nil {
			return nil, err
		}
	}
	if err := c.checkSeverities(policies); err != nil {
		return nil, err
	}
	for i, policy := range policies {
		if err := c.applyPolicy(ctx, models[i], policy); err != nil {
			return nil, err
		}
	}
	if err := c.locateFindings(ctx); err != nil {
		return nil, err
	}
	slices.SortFunc(c.Findings, compareFindings)
	c.Findings = slices.CompactFunc(c.Findings, func(a, b Finding) bool { return compareFindings(a, b) == 0 })
	for _, id := range slices.Sorted(maps.Keys(c.suppliers)) {
		c.Rules = append(c.Rules, Rule{id, c.suppliers[id].at})
	}
	return &c.CheckResult, nil
}

func rejectValueRelations(_ context.Context, model *solver.Model, relations ...string) (bool, error) {
	if facts.ExtractedValues.ProvidesAny(relations...) || len(ListLibraryInputs(model, relations)) > 0 {
		return false, errors.New("a policy asks for values, and CheckOptions.Supply is nil")
	}
	return false, nil
}

func compareFindings(a, b Finding) int {
	return cmp.Or(
		strings.Compare(a.File, b.File), strings.Compare(a.At.File, b.At.File), cmp.Compare(a.At.Line, b.At.Line),
		cmp.Compare(a.At.Column, b.At.Column), strings.Compare(a.Rule, b.Rule), strings.Compare(a.Subject, b.Subject),
		strings.Compare(a.Message.Text, b.Message.Text), cmp.Compare(a.Severity, b.Severity),
	)
}

type checker struct {
	CheckOptions
	CheckResult
	factReader
	suppliers map[string]supplier
	// valueIDs has the value of each finding, or -1.
	valueIDs  []int
	hasValues bool
}

type supplier struct {
	policy *Policy
	at     solver.Position
}

func (c *checker) linkPolicy(model *solver.Model, policy *Policy) (*solver.Model, error) {
	for _, id := range slices.Sorted(maps.Keys(policy.rules)) {
		if err := c.registerSupplier(id, supplier{policy, policy.rules[id]}); err != nil {
			return nil, err
		}
	}
	sources := append(slices.Clone(c.Shared), policy.source)
	if !policy.ownsEnvironment || c.Environment != "" {
		text := ".decl " + environmentRelation + "(name: symbol)\n"
		if c.Environment != "" {
			text += environmentRelation + "(" + solver.Quote(c.Environment) + ").\n"
		}
		sources = slices.Insert(sources, 0, solver.Source{Name: environmentRelation, Text: text})
	}
	return Link(model, nil, sources...)
}

// registerSupplier is F-Rule-Supply: an id has one supplier.
func (c *checker) registerSupplier(id string, candidate supplier) error {
	switch first, isRegistered := c.suppliers[id]; {
	case id == "":
		return fmt.Errorf("%s: a rule's id cannot be empty", candidate.at)
	case !isRegistered:
		c.suppliers[id] = candidate
	case first.policy != candidate.policy:
		return fmt.Errorf("%s: the rule %s is supplied by %s already; an id has one supplier (F-Rule-Supply)", candidate.at, id, first.at)
	}
	return nil
}

// checkSeverities refuses an override that can match no rule, since a misspelt one would let a build pass.
func (c *checker) checkSeverities(policies []*Policy) error {
	allKnown := !slices.ContainsFunc(policies, func(p *Policy) bool { return p.computesRules })
	for _, id := range slices.Sorted(maps.Keys(c.Severities)) {
		if severity := c.Severities[id]; severity != Off && validateSeverity(severity) != nil {
			return fmt.Errorf("the severity of %s can be set to error, warning, info or off, not %q", id, string(severity))
		}
		if _, known := c.suppliers[id]; allKnown && !known {
			return fmt.Errorf("the severity of %s is set, but no policy has that rule; they have %s", id, strings.Join(slices.Sorted(maps.Keys(c.suppliers)), ", "))
		}
	}
	return nil
}

func (c *checker) applyPolicy(ctx context.Context, model *solver.Model, policy *Policy) error {
	heads := slices.Sorted(maps.Keys(policy.heads))
	needed := model.Program().Dependencies(heads...)
	c.ReadsArtifact = c.ReadsArtifact || slices.Contains(needed, "emitted")
	readsValues, err := c.Supply(ctx, model, needed...)
	if err != nil {
		return err
	}
	for _, head := range heads {
		rows, err := model.Relation(ctx, head)
		if err != nil {
			return err
		}
		if c.hasValues = c.hasValues || readsValues; rows.Len() > 0 && readsValues && head != findingAtRelation {
			if _, err := c.Supply(ctx, model, subjectRelations...); err != nil {
				return err
			}
		}
		for row := range rows.Rows() {
			if err := c.addFinding(row, supplier{policy, policy.heads[head]}); err != nil {
				return err
			}
		}
	}
	return ctx.Err()
}

func (c *checker) addFinding(row []facts.Value, from supplier) error {
	text := func(column int) string { return c.db.Text(row[column]) }
	f := Finding{
		Diagnostic: diagnostic.Diagnostic{Rule: text(ruleColumn), Severity: diagnostic.Severity(text(severityColumn)), Message: diagnostic.Value(text(messageColumn))},
		File:       text(fileColumn), Subject: text(subjectColumn),
	}
	if err := c.registerSupplier(f.Rule, from); err != nil {
		return err
	}
	if err := validateSeverity(f.Severity); err != nil {
		return fmt.Errorf("%s: the rule %s: %w", c.suppliers[f.Rule].at, f.Rule, err)
	}
	if f.Severity = cmp.Or(c.Severities[f.Rule], f.Severity); f.Severity != Off {
		if c.hasRow("file", row[fileColumn]) {
			f.At.File = f.File
		}
		c.Findings, c.valueIDs = append(c.Findings, f), append(c.valueIDs, c.findValueID(row))
	}
	return nil
}

// locateFindings moves each finding from its file to where its value was written.
func (c *checker) locateFindings(ctx context.Context) error {
	if c.Locate == nil || !c.hasValues {
		return nil
	}
	positions, err := c.Locate(ctx, c.valueIDs)
	for i, at := range positions {
		f := &c.Findings[i]
		if at.File != "" && f.At.File != "" && at.File != f.File {
			f.Related = []diagnostic.Related{{At: f.At, Message: diagnostic.Text("exports the value")}}
		}
		f.At.Position = cmp.Or(at, f.At.Position)
	}
	return err
}
