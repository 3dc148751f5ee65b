package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"
	"syscall"
)

// maxLinkCount is the number of symbolic links that Linux follows in one path.
const maxLinkCount = 40

// getWorkingDirectory returns process.cwd(), which is the project's directory, or nil without the grant to read.
func (r *runtime) getWorkingDirectory() any {
	if !r.options.Allow.Read {
		return nil
	}
	return r.files.absolute(".")
}

// resolveReadable follows the links in name, as the system does, and returns the path in Options.FS.
// It refuses a path that the caller may not read, whether or not that exists. The project's files need
// Allow.Read. A package may also read the files of installed packages, and any package.json.
func (r *runtime) resolveReadable(function, name string) (string, error) {
	byPackage := r.isCalledByPackage()
	refuse := func() {
		if r.options.Allow.Read {
			r.denyAccess(fmt.Sprintf("node:fs.%s of %q, which leads outside the project", function, name))
		}
		r.denyAccess(fmt.Sprintf("node:fs.%s of %q; grant it with --allow read", function, name))
	}
	if !r.options.Allow.Read && (!byPackage || !path.IsAbs(name)) {
		refuse()
	}
	var failure error
	current, remaining := r.files.absolute("."), filepath.ToSlash(name)
	for linkCount := 0; remaining != ""; {
		if path.IsAbs(remaining) {
			current, remaining = "/", strings.TrimLeft(remaining, "/")
		}
		segment, rest, isDirectory := strings.Cut(remaining, "/")
		parent := current
		current, remaining = path.Join(parent, segment), strings.TrimLeft(rest, "/")
		file := r.files.relative(current)
		if file == "." || path.Base(file) == ".." { // the root, or a directory above it
			continue
		} else if !byPackage && !filepath.IsLocal(file) {
			refuse()
		} else if failure != nil {
			continue
		}
		var info fs.FileInfo
		switch info, failure = fs.Lstat(r.options.FS, file); {
		case failure != nil:
			r.recordRead(file)
		case info.Mode()&fs.ModeSymlink != 0:
			var target string
			r.recordRead(file)
			if target, failure = fs.ReadLink(r.options.FS, file); linkCount == maxLinkCount {
				failure = syscall.ELOOP
			}
			if target = filepath.ToSlash(target); filepath.VolumeName(target) != "" {
				target = "/" + target
			}
			if isDirectory {
				target += "/"
			}
			current, remaining, linkCount = parent, target+remaining, linkCount+1
		case isDirectory && !info.IsDir():
			failure = syscall.ENOTDIR
		}
	}
	file := r.files.relative(current)
	isGranted := r.options.Allow.Read && filepath.IsLocal(file) || byPackage && (isInPackage(current) || path.Base(current) == "package.json" ||
		r.readGrant != nil && r.readGrant(function, file, failure == nil))
	if !isGranted {
		refuse()
	}
	return file, failure
}

// recordRead makes file an input of the build.
func (r *runtime) recordRead(file string) {
	r.usesExternalState, r.files.read[file] = true, true
}

// accessFile serves a function of node:fs. The result has `code` if the system call would fail, or else
// `isDirectory` and `size`, and the `content` or the `entries` that the function reads.
func (r *runtime) accessFile(function, name string) map[string]any {
	file, err := r.resolveReadable(function, name)
	var info fs.FileInfo
	if name == "" {
		err = fs.ErrNotExist
	} else if err == nil {
		r.recordRead(file)
		info, err = fs.Stat(r.options.FS, file)
	}
	result := map[string]any{}
	if err == nil {
		result["isDirectory"], result["size"] = info.IsDir(), info.Size()
		switch {
		case !info.IsDir() && !info.Mode().IsRegular():
			r.denyAccess(fmt.Sprintf("node:fs.%s of %q, which is not a regular file", function, name))
		case strings.HasPrefix(function, "readFile") && !info.IsDir():
			var content []byte
			content, err = fs.ReadFile(r.options.FS, file)
			result["content"] = r.vm.NewArrayBuffer(content)
		case strings.HasPrefix(function, "readdir") && info.IsDir():
			var entries []fs.DirEntry
			entries, err = fs.ReadDir(r.options.FS, file)
			names := make([]any, len(entries))
			for i, entry := range entries {
				names[i] = r.vm.NewArray(entry.Name(), entry.IsDir(), entry.Type().IsRegular(), entry.Type()&fs.ModeSymlink != 0)
			}
			result["entries"] = r.vm.NewArray(names...)
		}
	}
	switch {
	case errors.Is(err, syscall.ENOTDIR):
		result["code"] = "ENOTDIR"
	case errors.Is(err, fs.ErrNotExist):
		result["code"] = "ENOENT"
	case err != nil:
		r.abort(fmt.Errorf("node:fs.%s of %q: %w", function, name, err))
	}
	return result
}
