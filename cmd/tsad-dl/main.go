// Tsad-dl decides which files of a TypeScript project fold to data and which must run, and
// explains each verdict. `tsad-dl --help` lists its commands.
//
// Each command is a thin file in internal/cli: it reads flags, calls the libraries, and hands the result to
// a package under internal/ to be shown.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/cli"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks the command to stop, and a second one ends the process.
	context.AfterFunc(ctx, stop)
	root := cli.NewRootCommand()
	os.Exit(cli.Execute(ctx, root))
}
