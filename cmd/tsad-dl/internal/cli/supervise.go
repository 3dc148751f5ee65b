package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
	"syscall"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/supervise"
	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/host"
)

// minMemory catches a size whose unit was left out.
const minMemory = 32 << 20

// An exitCode is the error of a command that a child process has executed.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprint("exit status ", int(c)) }

// runsCode reports whether the command may run JavaScript.
func (f *projectFlags) runsCode() bool {
	if f.runsFiles || f.mayRunFiles || f.loadHost || extract.Mode(*f.mode) == extract.Executing {
		return true
	}
	if info, err := os.Stat(f.host); err != nil || !info.Mode().IsRegular() {
		return err == nil // a pipe can be read only once
	}
	description, _, err := readHost(f.host)
	return err == nil && slices.ContainsFunc(description.Packages, func(p *host.Package) bool { return p.Module != "" })
}

// runSupervised passes a command that runs code to a child process, and then returns an exitCode or why
// the child died. It returns nil in the process that is to do the work.
func (f *projectFlags) runSupervised(cmd *cobra.Command, _ []string) error {
	limit, err := humanize.ParseBytes(f.code.memory)
	switch {
	case err != nil || limit < minMemory || limit >= 1<<62:
		return newUsageError(cmd, fmt.Errorf("--memory expects a size of %s or more, such as 4GiB", humanize.IBytes(minMemory)))
	case supervise.IsChild():
		cmd.Root().SetErr(supervise.Begin(int64(limit)))
		return nil
	case !f.runsCode():
		return nil
	}
	ctx := cmd.Context()
	if f.interactive { // the terminal sends Ctrl-C to the child too
		signal.Notify(make(chan os.Signal, 1), os.Interrupt)
		var stop func()
		ctx, stop = signal.NotifyContext(context.WithoutCancel(ctx), syscall.SIGTERM)
		defer stop()
	}
	for restart := false; ; restart = true {
		end := supervise.Run(ctx, restart)
		err := end.Err
		if errors.Is(err, supervise.ErrMemory) {
			err = fmt.Errorf("the memory limit of %s was reached; raise it with --memory", humanize.IBytes(limit))
		}
		switch {
		case err == nil:
			return exitCode(end.Code)
		case f.watch && errors.Is(err, context.Canceled):
			return exitCode(exitSuccess)
		case !f.watch || !end.HasStartedWork:
			return err
		}
		cmd.PrintErr("tsad-dl: ", formatError(err))
	}
}
