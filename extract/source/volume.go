package source

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// OpenDir returns the operating system's files, from the root of the volume that holds the
// directory osPath, and that directory's real path among them. The pair is what [Load] takes:
// imports and configs above the directory stay within reach.
func OpenDir(osPath string) (fsys fs.FS, dir string, err error) {
	real, err := filepath.Abs(osPath)
	if err == nil {
		real, err = filepath.EvalSymlinks(real)
	}
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(real)
	}
	if err != nil {
		return nil, "", fmt.Errorf("cannot open the directory %s: %w", osPath, unwrapPathError(err))
	}
	if !info.IsDir() {
		return nil, "", fmt.Errorf("%s is not a directory", osPath)
	}
	name := filepath.VolumeName(real)
	dir = path.Clean("./" + filepath.ToSlash(real[len(name):]))
	return volume{filepath.ToSlash(name)}, dir, nil
}

// A volume is os.DirFS of a root directory, except that it accepts names that are not UTF-8.
type volume struct {
	name string // such as "C:"; empty on Unix
}

func (v volume) osPath(name string) string { return filepath.FromSlash(v.name + "/" + name) }

func onVolume[T any](v volume, op, name string, do func(string) (T, error)) (result T, err error) {
	if !fs.ValidPath(strings.ToValidUTF8(name, "_")) {
		return result, &fs.PathError{Op: op, Path: name, Err: fs.ErrInvalid}
	}
	return do(v.osPath(name))
}

func (v volume) Open(name string) (fs.File, error) {
	file, err := onVolume(v, "open", name, os.Open)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (v volume) ReadDir(name string) ([]fs.DirEntry, error) {
	return onVolume(v, "readdir", name, os.ReadDir)
}

func (v volume) Stat(name string) (fs.FileInfo, error) { return onVolume(v, "stat", name, os.Stat) }

func (v volume) Lstat(name string) (fs.FileInfo, error) { return onVolume(v, "lstat", name, os.Lstat) }

func (v volume) ReadLink(name string) (string, error) {
	target, err := onVolume(v, "readlink", name, os.Readlink)
	return filepath.ToSlash(target), err
}
