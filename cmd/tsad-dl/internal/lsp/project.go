package lsp

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/ospath"
	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/watch"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// An openProject is a project with at least one open document.
type openProject struct {
	// osPath is spelled as the client does. realPath has no symbolic links.
	osPath, realPath string
	recorder         *source.Recorder
	stopWatching     context.CancelFunc

	// snapshot is the last one that opened, or nil. changedPaths are those of the file system that it lacks.
	snapshot     *project.Snapshot
	changedPaths map[string]bool
	err          error

	policyResult
}

// getProject returns the project that the document belongs to now.
func (s *server) getProject(ctx context.Context, d *document) (*openProject, error) {
	directory := s.findProjectDirectory(d.osPath)
	realPath := ospath.Real(directory)
	if p := s.projects[realPath]; p != nil {
		return p, nil
	}
	overlay, _, err := s.openOverlay(realPath)
	if err != nil {
		return nil, err
	}
	p := &openProject{osPath: directory, realPath: realPath, recorder: source.NewRecorder(overlay), changedPaths: map[string]bool{}}
	s.projects[realPath] = p
	var watchCtx context.Context
	watchCtx, p.stopWatching = context.WithCancel(ctx)
	s.logError(ctx, s.startWatching(watchCtx, p))
	for _, name := range slices.Concat(s.PolicyFiles, s.RuleFiles) {
		p.recorder.Record(source.FSPath(ospath.Real(name)))
	}
	return p, nil
}

// startWatching reports changes on disk until ctx ends. Not every editor watches files for its servers.
func (s *server) startWatching(ctx context.Context, p *openProject) error {
	watcher, err := watch.New(p.recorder, watch.Options{Volume: filepath.VolumeName(p.realPath)})
	if err != nil {
		return err
	}
	go func() {
		defer watcher.Close() //nolint:errcheck // the watcher is not used again
		for {
			changed, err := watcher.Wait(ctx, false)
			if errors.Is(err, context.Canceled) {
				return
			} else if err != nil {
				s.enqueue(ctx, func() { s.logError(ctx, err) })
				return
			}
			s.enqueue(ctx, func() {
				for _, name := range changed {
					p.changedPaths[name], s.isStale = true, true
				}
			})
		}
	}()
	return nil
}

// dependsOn reports whether the project has accessed name, or would find it when it is read again.
func (p *openProject) dependsOn(name string) bool {
	for child := name; child != "."; child = path.Dir(child) {
		if kind, isRecorded := p.recorder.Lookup(child); isRecorded {
			return child == name || kind == source.InputMissing || kind == source.InputListing
		}
		if base := path.Base(child); child != name && (base == "node_modules" || base[0] == '.') {
			break
		}
	}
	return false
}

// updateSnapshot keeps the last snapshot if there is an error.
func (p *openProject) updateSnapshot(ctx context.Context, options project.Options) (err error) {
	defer recoverAsError(&err)
	if p.snapshot != nil && len(p.changedPaths) == 0 {
		return nil
	}
	directory, changed := source.FSPath(p.realPath), slices.Sorted(maps.Keys(p.changedPaths))
	for i, name := range changed {
		p.recorder.Forget(name)
		changed[i] = source.Relative(directory, name)
	}
	var next *project.Snapshot
	if p.snapshot == nil {
		next, err = project.Open(ctx, p.recorder, directory, options)
	} else {
		next, err = p.snapshot.Update(ctx, changed)
	}
	if err != nil {
		return fmt.Errorf("cannot read the project %s: %w", p.osPath, err)
	}
	p.snapshot = next
	clear(p.changedPaths)
	return nil
}

// findFile returns the file of the build that d shows, or nil.
func (d *document) findFile() *project.File {
	if d == nil || d.project == nil || d.project.snapshot == nil {
		return nil
	}
	snapshot, name := d.project.snapshot, source.FSPath(d.realPath)
	if file := snapshot.File(source.Relative(snapshot.Dir, name)); file != nil {
		return file
	}
	for _, file := range snapshot.Files() { // it may be known by a symbolic link
		if file.Module.FSPath == name {
			return &file
		}
	}
	return nil
}

// getRealPath returns the operating system's path of a module.
func (p *openProject) getRealPath(m *source.Module) string {
	return filepath.Join(filepath.VolumeName(p.realPath)+string(filepath.Separator), m.FSPath)
}

// getOSPath spells the path of a module as the client spells the project's.
func (p *openProject) getOSPath(m *source.Module) string {
	if strings.HasPrefix(m.Path, "../") {
		return p.getRealPath(m)
	}
	return filepath.Join(p.osPath, m.Path)
}
