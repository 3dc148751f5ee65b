// Package ospath compares and converts paths of the operating system.
package ospath

import (
	"os"
	"path/filepath"
)

// Real returns name as an absolute path, without symbolic links as far as it exists.
func Real(name string) string {
	if absolute, err := filepath.Abs(name); err == nil {
		name = absolute
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	if dir := filepath.Dir(name); dir != name {
		return filepath.Join(Real(dir), filepath.Base(name))
	}
	return name
}

// Relative returns the path with `/` from the real directory dir to name. name need not exist, and
// is not followed if it is a symbolic link.
func Relative(dir, name string) string {
	absolute, _ := filepath.Abs(name) // without a working directory, dir would not be known
	relative, err := filepath.Rel(dir, filepath.Join(Real(filepath.Dir(absolute)), filepath.Base(absolute)))
	if err != nil { // on another volume
		relative = absolute
	}
	return filepath.ToSlash(relative)
}

// IsSameFile reports whether both names exist, and are one file.
func IsSameFile(name, other string) bool {
	info, err := os.Stat(name)
	if err != nil {
		return false
	}
	otherInfo, err := os.Stat(other)
	return err == nil && os.SameFile(info, otherInfo)
}
