package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// policyFlags name policies, and say how to apply them.
type policyFlags struct {
	policyFiles, ruleFiles, severities *[]string
	environment                        *string
}

func addPolicyFlags(cmd *cobra.Command) policyFlags {
	return policyFlags{
		policyFiles: cmd.Flags().StringArray("policy", nil, "apply the policy in `FILE` (repeatable)"),
		ruleFiles:   addRulesFlag(cmd),
		severities:  cmd.Flags().StringArray("severity", nil, "override a rule's severity, as `RULE=error|warning|info|off` (repeatable)"),
		environment: cmd.Flags().String("environment", "", "the `NAME` that policies see in environment(Name)"),
	}
}

// apply checks the flags, and puts them and the files that they name in options.
func (f policyFlags) apply(cmd *cobra.Command, options *project.CheckOptions) (err error) {
	options.Environment, options.Severities = *f.environment, map[string]diagnostic.Severity{}
	for _, override := range *f.severities {
		i := strings.LastIndexByte(override, '=')
		if i <= 0 {
			return newUsageError(cmd, fmt.Errorf("--severity expects RULE=LEVEL, not %q", override))
		}
		options.Severities[override[:i]] = diagnostic.Severity(override[i+1:])
	}
	if options.Shared, err = readRules(*f.ruleFiles...); err == nil {
		options.Policies, err = readRules(*f.policyFiles...)
	}
	return err
}

// listHostPolicies returns the paths of the policies that the host's description names.
func (f *projectFlags) listHostPolicies(description *host.Description) (paths []string) {
	if description != nil {
		for _, policy := range description.Policies {
			paths = append(paths, filepath.Join(filepath.Dir(f.host), filepath.FromSlash(policy)))
		}
	}
	return paths
}
