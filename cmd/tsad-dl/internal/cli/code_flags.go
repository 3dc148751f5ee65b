package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/supervise"
	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// codeFlags say what a host's or a project's code may read and spend.
type codeFlags struct {
	env, allow []string
	timeout    time.Duration
	memory     string
}

func (f *codeFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&f.env, "env", nil, "let code that runs read the environment variable `NAME` (repeatable)")
	flags.StringSliceVar(&f.allow, "allow", nil, "let code that runs use `WHAT`: clock, random or read (repeatable)")
	flags.DurationVar(&f.timeout, "timeout", engine.DefaultTimeout, "the `TIME` that one file, or one call of a host, may run for")
	flags.StringVar(&f.memory, "memory", "2GiB", "the `SIZE` of memory that a command which runs code may use")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("allow", cobra.FixedCompletions([]string{"clock", "random", "read"}, cobra.ShellCompDirectiveNoFileComp)))
}

// apply checks the flags, and puts them in options.
func (f *codeFlags) apply(cmd *cobra.Command, options *extract.Options) error {
	options.Env = map[string]*string{}
	for _, name := range f.env {
		if strings.Contains(name, "=") {
			return newUsageError(cmd, errors.New("--env expects a variable's name, without a value"))
		}
		options.Env[name] = nil
		if value, set := os.LookupEnv(name); set {
			options.Env[name] = &value
		}
	}
	grants := map[string]*bool{"clock": &options.Allow.Clock, "random": &options.Allow.Random, "read": &options.Allow.Read}
	for _, name := range f.allow {
		if grants[name] == nil {
			return newUsageError(cmd, fmt.Errorf("--allow expects clock, random or read, not %q", name))
		}
		*grants[name] = true
	}
	if options.Timeout = f.timeout; f.timeout <= 0 {
		return newUsageError(cmd, errors.New("--timeout expects a time above zero, such as 30s"))
	}
	options.Console = consoleWriter{cmd.ErrOrStderr()}
	if supervise.IsChild() {
		options.OnUninterruptibleTimeout = func(err error) { supervise.Fail(fmt.Errorf("%w; %s", err, timeoutHint)) }
	}
	return nil
}

const timeoutHint = "raise the limit with --timeout"

// A consoleWriter shows what code logs, which must neither act on the terminal nor be mistaken for the command's own lines.
type consoleWriter struct{ io.Writer }

func (c consoleWriter) Write(text []byte) (int, error) {
	_, err := io.WriteString(c.Writer, prefixLines(strings.TrimSuffix(string(text), "\n")))
	return len(text), err
}
