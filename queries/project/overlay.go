package project

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"
	"syscall"
	"testing/fstest"
)

// NewOverlay returns a file system in which files replace or add to those of base, as an editor's
// unsaved buffers do, and which lacks the removed files and directories. Paths have no symbolic links.
//
// The caller may change files while no call of a snapshot is in progress, and then passes the change
// to [Snapshot.Update].
func NewOverlay(base fs.FS, files fstest.MapFS, removed ...string) fs.FS {
	o := overlay{base, files, map[string]bool{}}
	for _, name := range removed {
		o.isRemoved[name] = true
	}
	return o
}

type overlay struct {
	base      fs.FS
	files     fstest.MapFS
	isRemoved map[string]bool
}

// readThrough reads name from the overlay if that has the file, or a directory that the base lacks.
func readThrough[T any](o overlay, name string, read func(fs.FS, string) (T, error)) (T, error) {
	if o.files[name] != nil || o.isRemoved[name] {
		return read(o.files, name)
	}
	result, err := read(o.base, name)
	if (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)) && len(o.files) > 0 {
		return read(o.files, name)
	}
	return result, err
}

func (o overlay) Open(name string) (fs.File, error)      { return readThrough(o, name, fs.FS.Open) }
func (o overlay) Stat(name string) (fs.FileInfo, error)  { return readThrough(o, name, fs.Stat) }
func (o overlay) Lstat(name string) (fs.FileInfo, error) { return readThrough(o, name, fs.Lstat) }
func (o overlay) ReadLink(name string) (string, error)   { return readThrough(o, name, fs.ReadLink) }

func (o overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := readThrough(o, name, fs.ReadDir)
	if err != nil {
		return nil, err
	}
	added, _ := o.files.ReadDir(path.Clean(name)) // most directories are not in the overlay
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool {
		return len(o.isRemoved) > 0 && o.isRemoved[path.Join(name, entry.Name())]
	})
	entries = slices.Concat(added, entries)
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), nil
}
