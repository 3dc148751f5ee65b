package cli

import (
	"context"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"time"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/ospath"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/supervise"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/watch"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// watch builds until it is interrupted.
func (b *buildCommand) watch(dir string) error {
	if _, err := b.flags.readOptions(b.cmd); err != nil {
		return err
	}
	if err := b.flags.createRecorder(dir); err != nil {
		return err
	}
	watcher, err := watch.New(b.flags.recorder, watch.Options{
		Volume: filepath.VolumeName(ospath.Real(dir)), Outputs: []string{b.getTarget(), b.depfile}, WatchesAllFileTypes: b.serializer != "" || slices.Contains(b.flags.code.allow, "read"),
	})
	if err != nil {
		return err
	}
	defer watcher.Close() //nolint:errcheck // the process is about to end
	w := &watchedBuild{buildCommand: b, dir: dir}
	for skip := supervise.IsRestarted(); err == nil; skip = false {
		built := false
		if skip {
			w.readSources()
		} else {
			supervise.StartWork()
			built = w.rebuild()
		}
		var changed []string
		changed, err = watcher.Wait(b.cmd.Context(), !built)
		w.changed = append(w.changed, changed...)
	}
	if errors.Is(err, context.Canceled) {
		return nil
	}
	return err
}

// A watchedBuild is the state that a watch keeps between builds.
type watchedBuild struct {
	*buildCommand
	dir string
	// snapshot is the last one that opened, with options. changed has the paths that changed since.
	snapshot *project.Snapshot
	options  project.Options
	changed  []string
}

// readSources only records the sources, since they would end this process as they did the last.
func (w *watchedBuild) readSources() {
	if fsys, dir, options, err := w.flags.prepareOpen(w.cmd, w.dir); err == nil {
		_, _ = source.Load(w.cmd.Context(), fsys, dir, source.Options{Include: options.Include, Exclude: options.Exclude})
	}
	w.cmd.PrintErrln("Waiting for a change.")
}

// rebuild brings the artifact up to date, and prints the outcome.
func (w *watchedBuild) rebuild() (built bool) {
	start, written := time.Now(), false
	p, err := w.update()
	if err == nil {
		written, err = w.build(p)
	}
	switch elapsed := time.Since(start).Round(time.Millisecond); {
	case err == nil && written:
		w.cmd.PrintErrf("Wrote %s in %v.\n", term.Escape(w.getTarget()), elapsed)
	case err == nil:
		w.cmd.PrintErrf("%s is unchanged, after %v.\n", term.Escape(w.getTarget()), elapsed)
	case !errors.Is(err, errNegativeAnswer) && !errors.Is(err, context.Canceled):
		w.cmd.PrintErr("tsad-dl: ", formatError(err))
	}
	return err == nil
}

// update opens the project again if what the command line names has changed.
func (w *watchedBuild) update() (*openProject, error) {
	fsys, dir, options, err := w.flags.prepareOpen(w.cmd, w.dir)
	if err != nil {
		return nil, err
	}
	var snapshot *project.Snapshot
	if w.snapshot == nil || w.snapshot.Dir != dir || options.HostDir != w.options.HostDir ||
		!reflect.DeepEqual(options.Host, w.options.Host) || !reflect.DeepEqual(options.ParamsFile, w.options.ParamsFile) {
		w.snapshot, w.options, w.changed = nil, options, nil
		snapshot, err = project.Open(w.cmd.Context(), fsys, dir, options)
	} else {
		paths := make([]string, len(w.changed))
		for i, name := range w.changed {
			paths[i] = source.Relative(dir, name)
		}
		snapshot, err = w.snapshot.Update(w.cmd.Context(), paths)
	}
	if err == nil {
		w.snapshot, w.changed = snapshot, nil
	}
	return w.flags.wrapSnapshot(w.cmd, w.dir, snapshot, err)
}
