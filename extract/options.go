package extract

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// Options adjust an extraction. The zero value gives the defaults.
type Options struct {
	Profile Profile
	Mode    Mode

	// Host is the host's description. If it is nil, a built-in one that the project is written for is used.
	Host *host.Description
	// HostDir is the directory, in the project's file system, that the description's paths start from.
	HostDir string
	// LoadHost loads packages that are only described, from node_modules.
	LoadHost bool
	// RunConfig runs the host's config in the sandbox if a key that matters does not fold. If it then
	// is still not known which files the host discovers, that is an error.
	RunConfig bool
	// LoadInstalledHost makes project.Open load those packages if all are installed. Otherwise a snapshot
	// folds the project a second time, with them, when it is first built, checked or verified.
	LoadInstalledHost bool

	// Params are build parameters as text. They take precedence over those in ParamsFile.
	Params     map[string]string
	ParamsFile *js.Object
	// IgnoreUndeclaredParams drops those that a project with declarations lacks, which are otherwise an error.
	IgnoreUndeclaredParams bool

	// Include and Exclude are globs that narrow discovery.
	Include, Exclude []string
	// AllowEmpty accepts a project in which no file is discovered.
	AllowEmpty bool
	// Trace records where each value is written, which provenance needs.
	Trace bool
	// TraceEngine sets Trace if there is a host or the mode is Executing, which is when findings need it.
	// In any other project, only the files that have a finding are traced, afterwards.
	TraceEngine bool

	// Env holds the environment variables that code and build parameters may read. A nil value is granted but unset.
	Env map[string]*string
	// Allow grants code the clock or randomness.
	Allow engine.Allow
	// Timeout bounds each call of host or project code. The default is engine.DefaultTimeout.
	Timeout time.Duration
	// OnUninterruptibleTimeout is called if such a call cannot be interrupted. See engine.Options.
	OnUninterruptibleTimeout func(error)
	// Console receives what that code logs.
	Console io.Writer

	// SourceCache and EngineCache carry work from one extraction of a project to the next.
	SourceCache *source.Cache
	EngineCache *engine.Cache

	recordsEvents bool // see Project.Rebind
}

// applyDefaults fills in the defaults, and checks the profile and the mode.
func (o *Options) applyDefaults() error {
	switch o.Profile = cmp.Or(o.Profile, Full); o.Profile {
	case Full:
	case DataHost:
		if o.Mode == Executing {
			return errors.New("the profile data-host runs nothing, so it has no mode executing")
		}
		o.Mode = Isolated
	default:
		return fmt.Errorf("unknown profile %q: it is full or data-host", o.Profile)
	}
	if o.Mode = cmp.Or(o.Mode, Open); o.Mode != Isolated && o.Mode != Open && o.Mode != Executing {
		return fmt.Errorf("unknown mode %q: it is isolated, open or executing", o.Mode)
	}
	return nil
}
