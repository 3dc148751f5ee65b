package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// A enumValue is a flag that takes one of a few words.
type enumValue struct {
	value   *string
	allowed []string
}

func (c enumValue) String() string { return *c.value }
func (c enumValue) Type() string   { return strings.Join(c.allowed, "|") }

func (c enumValue) Set(word string) error {
	if !slices.Contains(c.allowed, word) {
		return fmt.Errorf("must be one of %s", strings.Join(c.allowed, ", "))
	}
	*c.value = word
	return nil
}

// addEnumFlag adds a flag that takes one of the allowed words, by default the first.
func addEnumFlag(cmd *cobra.Command, name, usage string, allowed ...string) *string {
	value := allowed[0]
	cmd.Flags().Var(enumValue{&value, allowed}, name, usage)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(allowed, cobra.ShellCompDirectiveNoFileComp)))
	return &value
}
