package project

import (
	"context"
	"errors"
	"slices"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/solver"
)

// CheckOptions say what Check applies.
type CheckOptions struct {
	// Policies each derive finding(Rule, Severity, File, Subject, Message). The host's own are the
	// files that Snapshot.Host.Policies names. A text that is given twice is applied once.
	Policies []solver.Source
	// Shared are rules that every policy may use.
	Shared []solver.Source
	// Environment, unless it is empty, is the one row of environment(Name) (F-Rule-Input).
	Environment string
	// Severities overrides the severity of the rules with those ids. queries.Off drops a rule's findings.
	Severities map[string]diagnostic.Severity
	// FoldedOnly runs no file of the project.
	FoldedOnly bool
	// Serializer, unless it is empty, names the host's serializer whose output the relation document holds.
	Serializer string
	// AllowOpaque has the Name of each opaque value that may stay unchecked, or "*" for all.
	AllowOpaque []string
}

// A CheckResult has the findings, and says what no policy has seen.
type CheckResult struct {
	*queries.CheckResult
	// Refused has the files that data-host refuses.
	Refused []string
	// Unchecked has the files whose values a policy asked for, and which FoldedOnly did not run.
	Unchecked []string
	// Opaque has the values whose contents no policy has seen. With any, the check is incomplete.
	Opaque []extract.Opaque
	// Waived has the findings that a comment accepts, as in `// tsad-dl-waive RULE: reason`. They are not
	// among Findings. The last related location of each is that comment, with the reason as its message.
	Waived []queries.Finding
	// IsIncomplete says that Refused, Unchecked or Opaque has an entry.
	IsIncomplete bool
}

// Fails reports whether a finding is an error, or a file or value was not checked.
func (r *CheckResult) Fails() bool { return r.Count(diagnostic.Error) > 0 || r.IsIncomplete }

// Check applies policies to the values of every file (F-Rule-Equivalence). Files are run only if a
// policy asks for a value. A project with a host needs Options.TraceEngine for findings to be located through calls.
func (s *Snapshot) Check(ctx context.Context, options CheckOptions) (*CheckResult, error) {
	policies, err := parsePolicies(options.Policies)
	if err != nil {
		return nil, err
	}
	defer s.lock(ctx)()
	if s, err = s.loadHost(ctx); err != nil {
		return nil, err
	}
	// Added rules are shared with the policies, and change no verdict.
	checked := s.newUnsolved(s.extracted)
	checked.addedRules = nil
	verdicts, err := checked.getVerdicts(ctx)
	if err != nil {
		return nil, err
	}
	checked.copyVerdicts()
	values := checked.values
	if !options.FoldedOnly {
		values.includeRunningFiles(s)
	}
	if options.Serializer != "" && options.FoldedOnly {
		return nil, errors.New("a serializer needs every file, so it cannot be combined with --folded-only")
	} else if options.Serializer != "" {
		values.includeSerialized(s, extract.SerializeOptions{Serializer: options.Serializer, Environment: options.Environment})
	}
	result := &CheckResult{}
	result.CheckResult, err = queries.Check(ctx, verdicts, policies, queries.CheckOptions{
		Locate: func(ctx context.Context, ids []int) ([]diagnostic.Position, error) {
			return values.values.Locate(ctx, ids)
		},
		Supply: values.load, Shared: slices.Concat(s.addedRules, options.Shared), Environment: options.Environment, Severities: options.Severities,
	})
	if err != nil {
		return nil, err
	}
	if s.Profile == extract.DataHost {
		result.Refused = s.Running()
	}
	if result.IsIncomplete = len(result.Refused) > 0; values.values == nil {
		return result, nil
	}
	if s.Profile != extract.DataHost {
		result.Unchecked = checked.listFilesWithoutValues()
	}
	if result.Opaque, err = values.values.ListOpaque(ctx, result.ReadsArtifact); err != nil {
		return nil, err
	}
	result.Opaque = slices.DeleteFunc(result.Opaque, func(o extract.Opaque) bool {
		return slices.Contains(options.AllowOpaque, o.Name) || slices.Contains(options.AllowOpaque, "*")
	})
	result.IsIncomplete = len(result.Refused)+len(result.Unchecked)+len(result.Opaque) > 0
	return result, s.applyWaivers(result)
}

func parsePolicies(sources []solver.Source) (policies []*queries.Policy, err error) {
	seen := map[string]bool{}
	for _, source := range sources {
		if seen[source.Text] {
			continue
		}
		seen[source.Text] = true
		policy, err := queries.ParsePolicy(source)
		if err != nil {
			return nil, err
		}
		policies = append(policies, policy)
	}
	return policies, nil
}
