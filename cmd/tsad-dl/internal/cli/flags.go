package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js/engine"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// projectFlags are the flags of every command that reads a project.
type projectFlags struct {
	profile, mode            *string
	host, paramsFile         string
	params, include, exclude []string
	loadHost                 bool
	// trace and locatesValues are not flags: a command sets them to record where all values, or some, were written.
	trace, locatesValues bool
	// runsFiles is not a flag either: a command sets it if it runs the files that must run.
	runsFiles bool
	// foldedOnly keeps the host loaded for such a command, but runs no project file.
	foldedOnly bool
	// mayRunFiles is set by a command that runs files only to check its result, or to learn what they read.
	mayRunFiles bool
	// watch is build's --watch, which restarts a child process that dies.
	watch bool
	// interactive is not a flag: a command sets it if Ctrl-C is its own to handle.
	interactive bool
	// recordsInputs makes the command read through recorder, which the first call of open creates.
	recordsInputs bool
	recorder      *source.Recorder
	// omitsEnvelopeNote is for a command that fails without the host, or has already printed the note.
	omitsEnvelopeNote bool
	// allowsUnreadParams and allowsEmpty are for an earlier version of a project, which may not have a parameter or a file yet.
	allowsUnreadParams, allowsEmpty bool
	// wrapFS, unless it is nil, gives the file system to read in place of the disk.
	wrapFS func(disk fs.FS) (fs.FS, error)
	// engineCache is shared by both sides of a change, which load the same packages.
	engineCache *engine.Cache
	code        codeFlags
	// definitions has all of the flags above.
	definitions []*pflag.Flag
}

func addProjectFlags(cmd *cobra.Command) *projectFlags {
	f := &projectFlags{
		engineCache: new(engine.Cache),
		profile: addEnumFlag(cmd, "profile", "the specification's profile; data-host refuses what full would run",
			string(extract.Full), string(extract.DataHost)),
		mode: addEnumFlag(cmd, "mode", "which code a fold may invoke; only executing runs the project's own",
			string(extract.Open), string(extract.Isolated), string(extract.Executing)),
	}
	flags := cmd.Flags()
	flags.StringVar(&f.host, "host", "", "the `HOST`: a built-in name or a description's path (default: detected)")
	flags.BoolVar(&f.loadHost, "load-host", false, "load the host's packages from node_modules instead of describing them")
	flags.StringArrayVar(&f.params, "param", nil, "a build parameter, as `NAME=VALUE` (repeatable)")
	flags.StringVar(&f.paramsFile, "params-file", "", "a JSON `FILE` of build parameters; --param wins over it")
	flags.StringArrayVar(&f.include, "include", nil, "discover only the files that match `GLOB` (repeatable)")
	flags.StringArrayVar(&f.exclude, "exclude", nil, "do not discover the files that match `GLOB` (repeatable)")
	f.code.add(cmd)
	flags.VisitAll(func(flag *pflag.Flag) { f.definitions = append(f.definitions, flag) })
	cmd.PreRunE = f.runSupervised
	return f
}

// listGivenFlags returns the flags that the user set, for another command line to repeat. A parameter's
// value is left out, since reports end up in logs.
func (f *projectFlags) listGivenFlags() (words []string) {
	for _, flag := range f.definitions {
		values := []string{flag.Value.String()}
		if repeated, ok := flag.Value.(pflag.SliceValue); ok {
			values = repeated.GetSlice()
		}
		for _, value := range values {
			if name, _, _ := strings.Cut(value, "="); flag.Name == "param" {
				value = name + "=..."
			}
			if flag.Changed && value == flag.NoOptDefVal && value != "" {
				words = append(words, "--"+flag.Name)
			} else if flag.Changed {
				words = append(words, "--"+flag.Name+"="+value)
			}
		}
	}
	return words
}

// readOptions reads the files that the flags name.
func (f *projectFlags) readOptions(cmd *cobra.Command) (extract.Options, error) {
	options := extract.Options{
		Profile: extract.Profile(*f.profile), Mode: extract.Mode(*f.mode), Trace: f.trace, TraceEngine: f.locatesValues,
		LoadHost: f.loadHost, LoadInstalledHost: f.runsFiles, RunConfig: f.runsFiles && !f.foldedOnly,
		Include: f.include, Exclude: f.exclude, AllowEmpty: f.allowsEmpty,
		Params: map[string]string{}, IgnoreUndeclaredParams: f.allowsUnreadParams, EngineCache: f.engineCache,
	}
	for _, param := range f.params {
		name, value, ok := strings.Cut(param, "=")
		if !ok || name == "" {
			return options, newUsageError(cmd, fmt.Errorf("--param expects NAME=VALUE, not %q", param))
		}
		options.Params[name] = value
	}
	err := f.code.apply(cmd, &options)
	if err == nil && f.paramsFile != "" {
		options.ParamsFile, err = readParams(f.paramsFile)
	}
	if err == nil && f.host != "" {
		options.Host, options.HostDir, err = readHost(f.host)
	}
	return options, err
}

// readHost returns a built-in host, or the description at a path and the directory that it is in.
func readHost(name string) (description *host.Description, dir string, err error) {
	if description, ok := host.Builtin(name); ok {
		return description, "", nil
	}
	data, err := readFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, "", fmt.Errorf("--host %s: neither a built-in host (%s) nor a file", name, strings.Join(host.BuiltinNames(), ", "))
	} else if err != nil {
		return nil, "", err
	}
	if description, err = host.Parse(name, data); err != nil {
		return nil, "", err
	}
	_, dir, err = project.OpenDir(filepath.Dir(name))
	return description, dir, err
}
