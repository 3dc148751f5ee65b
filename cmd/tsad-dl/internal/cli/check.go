package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/ospath"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/report"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

func newCheckCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [DIR]",
		Short: "Apply Datalog policies to the project's values",
		Long: `Apply policies, those of --policy and the host's own, to the values of every file. The files that
must run are run, unless --folded-only is given. A policy derives
finding(Rule, Severity, File, Subject, Message).

The exit status is 1 if a finding has the severity error, or if a file was not checked.
It is 2 if a value is opaque, as the result of a factory is when its host is not installed.`,
		Example: `  tsad-dl check ./config --policy policy.dl
  tsad-dl check ./config --policy policy.dl --environment prod --severity BUDGET=warning
  tsad-dl check ./config --policy policy.dl --format sarif > findings.sarif`,
		Args: checkArgumentCount,
	}
	var (
		flags         = addProjectFlags(cmd)
		format        = addAnnotatedFormatFlag(cmd)
		policies      = addPolicyFlags(cmd)
		all           = cmd.Flags().Bool("all", false, "list every finding, however many")
		baselineFlags = addBaselineFlags(cmd, "findings")
		options       project.CheckOptions
	)
	cmd.Flags().StringVar(&options.Serializer, "serializer", "", "give policies the documents that the host's serializer `NAME` writes")
	cmd.Flags().BoolVar(&flags.foldedOnly, "folded-only", false, "run no file, and list the files that were not checked")
	cmd.Flags().StringArrayVar(&options.AllowOpaque, "allow-opaque", nil, "pass although the result of `NAME` is opaque; * allows all (repeatable)")
	flags.runsFiles, flags.locatesValues = true, true

	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := cmp.Or(policies.apply(cmd, &options), baselineFlags.read(cmd)); err != nil {
			return err
		}
		p, err := flags.open(cmd, getDirArgument(args, 0))
		if err != nil {
			return err
		}
		// F-Rule-Supply: rules come from the host too.
		hostPolicies, err := readRules(flags.listHostPolicies(p.Host)...)
		if err != nil {
			return err
		}
		if options.Policies = append(options.Policies, hostPolicies...); len(options.Policies) == 0 {
			return newUsageError(cmd, errors.New("nothing to check: give --policy FILE, or a --host that has policies"))
		}
		options.FoldedOnly = flags.foldedOnly
		checked, err := p.applyPolicies(cmd, options)
		if err == nil {
			err = baselineFlags.compareFindings(&checked)
		}
		if err != nil {
			return err
		}
		checked.All = *all
		if err = p.printAnnotatedReport(cmd, *format, checked); err == nil && checked.Fails() {
			return cmp.Or(checked.NewOpaqueError(), errNegativeAnswer)
		}
		return err
	}
	return cmd
}

func (p *openProject) applyPolicies(cmd *cobra.Command, options project.CheckOptions) (r report.Check, err error) {
	defer term.StartProgress(cmd.ErrOrStderr(), "Checking "+p.path)()
	r = report.Check{Snapshot: p.Snapshot, PolicyPaths: map[string]string{}}
	for _, source := range options.Policies {
		r.PolicyPaths[source.Name] = ospath.Relative(p.realPath, source.Name)
	}
	if r.CheckResult, err = p.Check(cmd.Context(), options); err != nil {
		return r, p.addErrorDetails(err)
	}
	if len(r.Refused)+len(r.Unchecked) > 0 {
		r.Explainer, err = p.Explain(cmd.Context())
	}
	return r, err
}
