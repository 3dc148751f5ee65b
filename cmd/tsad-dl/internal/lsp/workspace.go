package lsp

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing/fstest"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/ospath"
	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// A workspace is the client's directories and documents, and the projects that those belong to.
type workspace struct {
	directories []string
	// documents are by their normalized URI, and projects by their real path.
	documents map[uri.URI]*document
	projects  map[string]*openProject
	// overlayFiles has the texts that replace files on disk, by the name of their volume.
	overlayFiles map[string]fstest.MapFS
	// isStale says that something has changed since the last refresh.
	isStale bool
}

func newWorkspace() workspace {
	return workspace{documents: map[uri.URI]*document{}, projects: map[string]*openProject{}, overlayFiles: map[string]fstest.MapFS{}}
}

func (w *workspace) addWorkspaceDirectory(directory uri.URI) {
	if directory.IsFile() {
		w.directories = append(w.directories, ospath.Real(directory.FsPath()))
	}
}

func (w *workspace) changeWorkspaceDirectories(params *protocol.DidChangeWorkspaceFoldersParams) {
	for _, removed := range params.Event.Removed {
		w.directories = slices.DeleteFunc(w.directories, func(directory string) bool { return directory == ospath.Real(removed.URI.FsPath()) })
	}
	for _, added := range params.Event.Added {
		w.addWorkspaceDirectory(added.URI)
	}
	w.isStale = true
}

// openOverlay returns the file system of the volume that holds realPath, and the files that replace those on disk.
func (w *workspace) openOverlay(realPath string) (fs.FS, fstest.MapFS, error) {
	volume := filepath.VolumeName(realPath)
	if w.overlayFiles[volume] == nil {
		w.overlayFiles[volume] = fstest.MapFS{}
	}
	disk, _, err := project.OpenDir(volume + string(filepath.Separator))
	return project.NewOverlay(disk, w.overlayFiles[volume]), w.overlayFiles[volume], err
}

// reportChange tells each project that depends on the path.
func (w *workspace) reportChange(realPath string) {
	w.isStale = true
	for _, p := range w.projects {
		if name := source.FSPath(realPath); filepath.VolumeName(realPath) == filepath.VolumeName(p.realPath) && p.dependsOn(name) {
			p.changedPaths[name] = true
		}
	}
}

// reportDiskChange also publishes all diagnostics again, so that the client sees that its notification was handled.
func (w *workspace) reportDiskChange(file uri.URI) {
	if !file.IsFile() {
		return
	}
	w.reportChange(filepath.Join(ospath.Real(filepath.Dir(file.FsPath())), filepath.Base(file.FsPath())))
	for _, d := range w.documents {
		d.published = nil
	}
}

// listConfigNames returns the names of the files that make a directory a project.
var listConfigNames = sync.OnceValue(func() []string {
	names := append([]string{"tsconfig.json", "package.json"}, host.Standalone.Config.Files...)
	for _, name := range host.BuiltinNames() {
		if description, found := host.Builtin(name); found {
			names = append(names, description.Config.Files...)
		}
	}
	return names
})

// findProjectDirectory returns the nearest of ProjectDirectories above the file, or else the nearest
// directory that has a config or is one of the workspace, or else the file's own.
func (s *server) findProjectDirectory(osPath string) string {
	var ancestors []string
	for name := osPath; filepath.Dir(name) != name; name = filepath.Dir(name) {
		ancestors = append(ancestors, filepath.Dir(name))
	}
	for _, directory := range ancestors {
		if len(s.ProjectDirectories) > 0 && slices.Contains(s.ProjectDirectories, ospath.Real(directory)) {
			return directory
		}
	}
	names := listConfigNames()
	if s.Project.Host != nil {
		names = slices.Concat(names, s.Project.Host.Config.Files)
	}
	for _, directory := range ancestors {
		hasConfig := slices.ContainsFunc(names, func(name string) bool {
			_, err := os.Stat(filepath.Join(directory, name))
			return err == nil
		})
		if hasConfig || slices.Contains(s.directories, ospath.Real(directory)) {
			return directory
		}
	}
	return filepath.Dir(osPath)
}
