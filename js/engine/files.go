package engine

import (
	"io/fs"
	"path"
	"path/filepath"
	"strings"
)

// fileView is the engine's view of Options.FS. Paths are clean, and relative to its root.
type fileView struct {
	fsys fs.FS
	// root is the absolute path of the root, with `/`.
	root string
	read map[string]bool
}

func newFileView(fsys fs.FS, dir string) *fileView {
	return &fileView{fsys: fsys, root: path.Join("/", filepath.ToSlash(dir)), read: map[string]bool{}}
}

func (f *fileView) absolute(file string) string { return path.Join(f.root, file) }

// relative is the inverse of absolute.
func (f *fileView) relative(absolute string) string {
	file, _ := filepath.Rel(filepath.FromSlash(f.root), filepath.FromSlash(path.Join("/", absolute))) // both start at `/`
	return filepath.ToSlash(file)
}

func isInPackage(file string) bool { return strings.Contains("/"+file, "/node_modules/") }
