// Package watch reports when a build has become stale. The build reads through a source.Recorder,
// and each path is watched before it is accessed, so no change is missed even if the build fails.
package watch

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"syscall"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/ospath"
	"github.com/tsad-dl/tsad-dl/extract/source"
)

// How long changes must pause before a build starts: briefly after one file has been saved, and
// longer while it is empty or missing, as in the middle of a save, or while several change.
const (
	saveDebounce    = time.Millisecond
	defaultDebounce = 20 * time.Millisecond
)

// Options adjust a Watcher.
type Options struct {
	// Volume is the name of the volume that the recorder's paths start from, such as "C:".
	Volume string
	// Outputs are the files that the build writes. They count only if it reads them too.
	Outputs []string
	// WatchesAllFileTypes says that code may list directories, so that a new file of any type is a change.
	WatchesAllFileTypes bool
}

// A Watcher watches the paths in a Recorder's record.
type Watcher struct {
	Options
	recorder *source.Recorder
	notifier *fsnotify.Watcher

	mu      sync.Mutex
	watched map[string]bool
	failure error
}

// New returns a Watcher of all that is accessed through recorder from now on.
func New(recorder *source.Recorder, options Options) (*Watcher, error) {
	events, err := fsnotify.NewBufferedWatcher(1024)
	if err != nil {
		return nil, fmt.Errorf("cannot watch files: %w", err)
	}
	w := &Watcher{Options: options, recorder: recorder, notifier: events, watched: map[string]bool{}}
	recorder.OnAccess = func(name string, listing bool) {
		if !listing {
			name = path.Dir(name)
		}
		w.watchDirectory(name)
	}
	return w, nil
}

// Close stops watching.
func (w *Watcher) Close() error { return w.notifier.Close() }

func (w *Watcher) toOSPath(name string) string { return filepath.Join(w.Volume+"/", name) }

func (w *Watcher) watchDirectory(dir string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.watched[dir] {
		return
	}
	// A directory that is unreadable shows up in its parent once that changes.
	err := w.notifier.Add(w.toOSPath(dir))
	w.watched[dir] = err == nil
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EMFILE) {
		w.failure = fmt.Errorf("cannot watch %s: the system's limit on watched files is too low", w.toOSPath(dir))
	}
}

// Wait returns the paths that changed, once one of them may affect the build and changes have
// paused. The path "." stands for all. incomplete says that the record may lack what the last build
// would have read.
func (w *Watcher) Wait(ctx context.Context, incomplete bool) ([]string, error) {
	w.mu.Lock()
	failure := w.failure
	w.mu.Unlock()
	if failure != nil {
		return nil, failure
	}
	var debounceTimeout <-chan time.Time
	changed, triggers := map[string]bool{}, map[string]bool{}
	for {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-debounceTimeout:
			return w.forgetPaths(slices.Sorted(maps.Keys(changed))), nil
		case <-w.notifier.Errors: //nolint:errcheck // whatever it is, events were lost
			changed["."], debounceTimeout = true, time.After(defaultDebounce)
		case event := <-w.notifier.Events:
			name := source.FSPath(event.Name)
			if w.affectsBuild(name, event, incomplete) {
				changed[name], triggers[name] = true, true
				debounceTimeout = time.After(w.chooseDebounce(name, len(triggers)))
			} else if parent, _ := w.recorder.Lookup(path.Dir(name)); parent == source.InputListing && event.Op&entryOps != 0 {
				changed[name] = true // a cached listing is out of date, although no build needs it yet
			}
		}
	}
}

func (w *Watcher) chooseDebounce(name string, triggerCount int) time.Duration {
	if triggerCount == 1 {
		if info, err := os.Stat(w.toOSPath(name)); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
			return saveDebounce
		}
	}
	return defaultDebounce
}

// forgetPaths drops the changed paths from the record, so that the next build watches whatever replaces them.
func (w *Watcher) forgetPaths(changed []string) []string {
	for _, name := range changed {
		w.unwatchDirectory(name)
		w.recorder.Forget(name)
	}
	return changed
}

func (w *Watcher) unwatchDirectory(name string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, isDirectory := w.watched[name]; !isDirectory {
		return
	}
	for dir := range w.watched {
		if source.IsWithin(dir, name) {
			_ = w.notifier.Remove(w.toOSPath(dir)) // the system may have dropped it already
			delete(w.watched, dir)
		}
	}
}

const entryOps = fsnotify.Create | fsnotify.Remove | fsnotify.Rename

func (w *Watcher) affectsBuild(name string, event fsnotify.Event, incomplete bool) bool {
	if kind, recorded := w.recorder.Lookup(name); recorded {
		return kind < source.InputDirectory || event.Op&entryOps != 0
	}
	parent, _ := w.recorder.Lookup(path.Dir(name))
	if !incomplete && (parent != source.InputListing || event.Op&entryOps == 0) || w.isOutput(event.Name) {
		return false
	}
	switch path.Ext(name) {
	case ".ts", ".mts", ".cts", ".tsx", ".js", ".mjs", ".cjs", ".jsx", ".json", ".gitignore":
		return true
	}
	info, err := os.Lstat(event.Name)
	return err == nil && !info.Mode().IsRegular() || w.WatchesAllFileTypes && !incomplete
}

func (w *Watcher) isOutput(name string) bool {
	return slices.ContainsFunc(w.Outputs, func(output string) bool { return ospath.IsSameFile(name, output) })
}
