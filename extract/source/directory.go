package source

import (
	"errors"
	"io/fs"
	"path"
	"strings"
)

// maxLinkCount is how many symbolic links one path may go through before it counts as a loop.
const maxLinkCount = 40

type entryKind uint8

const (
	absentEntry entryKind = iota // also a FIFO, socket or device, which must never be opened
	fileEntry
	directoryEntry
	symlinkEntry
)

func getEntryKind(mode fs.FileMode) entryKind {
	switch {
	case mode.IsDir():
		return directoryEntry
	case mode&fs.ModeSymlink != 0:
		return symlinkEntry
	case mode.IsRegular():
		return fileEntry
	}
	return absentEntry
}

// An entry is what is known of one name in the file system. Entries form a tree by real paths,
// so that a file has one entry however it is reached.
type entry struct {
	path   string
	name   string
	parent *entry
	kind   entryKind
	// stale says that the name must be looked at again before it is trusted.
	stale bool
	// listed says that children holds all of a directory's names.
	listed     bool
	children   map[string]*entry
	target     string      // of a symlink, once read
	parsedFile *parsedFile // of a module, once read
	config     []byte      // of a configuration file, once read
}

// fileTree answers questions about a file system, and asks it each of them once.
type fileTree struct {
	fsys fs.FS
	root *entry
}

func newFiles(fsys fs.FS) fileTree { return fileTree{fsys, &entry{path: ".", kind: directoryEntry}} }

// getChild returns the known entry if it is still of that kind, and else a new one.
func (dir *entry) getChild(name string, kind entryKind) *entry {
	if known := dir.children[name]; known != nil && known.kind == kind {
		known.stale = false
		return known
	}
	full := dir.join(name)
	return &entry{path: full, name: full[len(full)-len(name):], parent: dir, kind: kind}
}

func (dir *entry) join(name string) string {
	if dir.parent == nil {
		return name
	}
	return dir.path + "/" + name
}

// isWithin reports whether e is dir or lies below it.
func (e *entry) isWithin(dir *entry) bool {
	for ; e != nil; e = e.parent {
		if e == dir {
			return true
		}
	}
	return false
}

// listDirectory learns all the names in dir. Different directories may be listed at once.
func (f fileTree) listDirectory(dir *entry) error {
	if dir.listed {
		return nil
	}
	found, err := fs.ReadDir(f.fsys, dir.path)
	if err != nil {
		return err
	}
	children := make(map[string]*entry, len(found))
	for _, item := range found {
		child := dir.getChild(item.Name(), getEntryKind(item.Type()))
		children[child.name] = child
	}
	dir.children, dir.listed = children, true
	return nil
}

// lookup returns the entry of one name, or nil. A directory that discovery does not list is asked
// name by name: it may be huge, like /tmp, or not listable at all.
func (f fileTree) lookup(dir *entry, name string) *entry {
	found := dir.children[name]
	if !dir.listed && (found == nil || found.stale) {
		kind := absentEntry
		if info, err := fs.Lstat(f.fsys, dir.join(name)); err == nil {
			kind = getEntryKind(info.Mode())
		}
		found = dir.getChild(name, kind)
		if dir.children == nil {
			dir.children = map[string]*entry{}
		}
		dir.children[found.name] = found
	}
	if found == nil || found.kind == absentEntry {
		return nil
	}
	return found
}

// find returns the file or directory at a path that is absolute or relative to dir, following
// symbolic links. It returns nil if there is none.
func (f fileTree) find(dir *entry, name string) *entry {
	at := dir
	for links := 0; name != ""; {
		if at.kind != directoryEntry {
			return nil
		}
		if rest, ok := f.cutRoot(name); ok {
			at, name = f.root, rest
			continue
		}
		var step string
		step, name, _ = strings.Cut(name, "/")
		name = strings.TrimLeft(name, "/")
		next := at
		switch step {
		case ".":
		case "..":
			next = at.parent
		default:
			next = f.lookup(at, step)
		}
		switch {
		case next == nil:
			return nil
		case next.kind != symlinkEntry:
			at = next
		case links == maxLinkCount || !f.readLink(next):
			return nil
		default:
			links++
			name = strings.TrimSuffix(next.target+"/"+name, "/")
			if name == "" {
				at = f.root
			}
		}
	}
	return at
}

func (f fileTree) readLink(link *entry) bool {
	if link.target == "" {
		link.target, _ = fs.ReadLink(f.fsys, link.path)
	}
	return link.target != ""
}

// cutRoot returns an absolute path relative to the root.
func (f fileTree) cutRoot(name string) (string, bool) {
	if v, ok := f.fsys.(volume); ok && v.name != "" {
		name = strings.TrimPrefix(name, v.name)
	}
	return strings.CutPrefix(name, "/")
}

// withoutVolume returns an absolute path relative to the root, also if it is that of a URL such as /C:/a.
func (f fileTree) withoutVolume(name string) string {
	name = strings.TrimPrefix(name, "/")
	name, _ = f.cutRoot(name)
	return name
}

// findKind is find for a file alone or a directory alone.
func (f fileTree) findKind(dir *entry, name string, kind entryKind) *entry {
	if found := f.find(dir, name); found != nil && found.kind == kind {
		return found
	}
	return nil
}

// forget drops what is known of a path. The directories on the way to it are looked at again too,
// since they may have come or gone with it.
func (f fileTree) forget(name string) {
	at := f.root
	for links := 0; at != nil; {
		step, rest, more := strings.Cut(name, "/")
		at.listed = false
		next := at.children[step]
		if next == nil {
			return
		}
		if !more || next.kind != directoryEntry {
			delete(at.children, step)
		}
		switch {
		case next.target != "" && links < maxLinkCount:
			links++
			target, absolute := f.cutRoot(next.target)
			if !absolute {
				target = at.join(target)
			}
			at, name = f.root, path.Join(target, rest)
		case more:
			next.stale = true
			at, name = next, rest
		default:
			return
		}
	}
}

// Relative returns the way from the directory dir to name. Both are clean paths in one file system.
func Relative(dir, name string) string {
	up := ""
	for ; dir != "."; dir = path.Dir(dir) {
		if rest, ok := strings.CutPrefix(name, dir); ok && (rest == "" || rest[0] == '/') {
			name = strings.TrimPrefix(rest, "/")
			break
		}
		up += "../"
	}
	return path.Clean(up + name)
}

// unwrapPathError strips the operation and the file system's own path from an error.
func unwrapPathError(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}
