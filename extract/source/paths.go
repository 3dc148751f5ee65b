package source

import (
	"path"
	"path/filepath"
	"strings"
)

// IsWithin reports whether name is dir or lies below it. Both are clean paths in one file system.
func IsWithin(name, dir string) bool {
	rest, ok := strings.CutPrefix(name, dir)
	return dir == "." || ok && (rest == "" || rest[0] == '/')
}

// FSPath returns an absolute path of the operating system as a path in the file system that
// [OpenDir] gives.
func FSPath(absolute string) string {
	return path.Clean("./" + filepath.ToSlash(absolute[len(filepath.VolumeName(absolute)):]))
}

func isAbsolute(name string) bool { return path.IsAbs(name) || filepath.IsAbs(name) }
