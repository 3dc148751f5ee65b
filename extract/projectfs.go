package extract

import (
	"io/fs"
	"path"
)

// A projectFS shows a file system from the project's directory. Unlike fs.Sub it lets a path
// start with `../`, so that the engine names every file as reports do.
type projectFS struct {
	fsys fs.FS
	dir  string
}

func (p projectFS) full(name string) string { return path.Join(p.dir, name) }

func (p projectFS) Open(name string) (fs.File, error)      { return p.fsys.Open(p.full(name)) }
func (p projectFS) ReadFile(name string) ([]byte, error)   { return fs.ReadFile(p.fsys, p.full(name)) }
func (p projectFS) Stat(name string) (fs.FileInfo, error)  { return fs.Stat(p.fsys, p.full(name)) }
func (p projectFS) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(p.fsys, p.full(name)) }
func (p projectFS) ReadLink(name string) (string, error)   { return fs.ReadLink(p.fsys, p.full(name)) }
