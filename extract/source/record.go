package source

import (
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"
)

// An InputKind says how the outcome of a build depends on a path.
type InputKind uint8

// The kinds of input.
const (
	InputMissing   InputKind = iota // the path was probed, and does not exist
	InputFile                       // the file was read or probed
	InputLink                       // the symbolic link was followed or probed
	InputDirectory                  // the directory was probed or traversed
	InputListing                    // the directory's entries were listed
)

// An Input is a path of the file system, with no symbolic link above its last element.
type Input struct {
	Path string
	Kind InputKind
}

// A Recorder is a file system that records every path that is read, listed or probed through it,
// and each symbolic link and directory on the way. A depfile, a file watcher and the analysis of
// affected files all derive from that record. It is safe for concurrent use.
type Recorder struct {
	// OnAccess, if not nil, is called before a path is first examined, and before each listing of a
	// directory. Calls do not overlap.
	OnAccess func(name string, listing bool)

	fsys    fs.FS
	mu      sync.Mutex
	entries map[string]recordedEntry
}

type recordedEntry struct {
	kind       InputKind
	linkTarget string
}

// NewRecorder returns a Recorder of fsys, with an empty record.
func NewRecorder(fsys fs.FS) *Recorder {
	return &Recorder{fsys: fsys, entries: map[string]recordedEntry{}}
}

// Inputs returns the record, sorted by path. A missing path ends at its first missing element.
func (r *Recorder) Inputs() []Input {
	r.mu.Lock()
	defer r.mu.Unlock()
	inputs := make([]Input, 0, len(r.entries))
	for _, name := range slices.Sorted(maps.Keys(r.entries)) {
		inputs = append(inputs, Input{name, r.entries[name].kind})
	}
	return inputs
}

// Lookup returns the kind of a path, if it is in the record.
func (r *Recorder) Lookup(name string) (kind InputKind, recorded bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	entry, recorded := r.entries[name]
	return entry.kind, recorded
}

// Forget removes a path that has changed from the record, with all that is below it.
func (r *Recorder) Forget(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if name == "." || r.entries[name].kind >= InputDirectory {
		maps.DeleteFunc(r.entries, func(other string, _ recordedEntry) bool { return IsWithin(other, name) })
	}
	delete(r.entries, name)
}

// Record adds a path that is accessed in some other way.
func (r *Recorder) Record(name string) { r.record(name, true, false) }

// record resolves name one element at a time, as the operating system is about to.
func (r *Recorder) record(name string, followLastLink, listing bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	current := "."
	for linkCount := 0; name != ""; {
		var element string
		element, name, _ = strings.Cut(name, "/")
		next := path.Join(current, element)
		if next == "." || next == ".." {
			current = "."
			continue
		}
		switch entry := r.getEntry(next); {
		case entry.kind >= InputDirectory:
			current = next
		case entry.kind != InputLink || linkCount == maxLinkCount || name == "" && !followLastLink:
			return
		default:
			linkCount++
			if name = entry.linkTarget + "/" + name; isAbsolute(entry.linkTarget) {
				current, name = ".", FSPath(entry.linkTarget)+name[len(entry.linkTarget):]
			}
		}
	}
	if listing {
		r.notify(current, true)
		r.entries[current] = recordedEntry{kind: InputListing}
	}
}

func (r *Recorder) getEntry(name string) recordedEntry {
	entry, known := r.entries[name]
	if known {
		return entry
	}
	r.notify(name, false)
	switch info, err := fs.Lstat(r.fsys, name); {
	case err != nil:
	case info.IsDir():
		entry.kind = InputDirectory
	case info.Mode()&fs.ModeSymlink != 0:
		entry.kind = InputLink
		entry.linkTarget, _ = fs.ReadLink(r.fsys, name) // the access that follows reports a failure
	default:
		entry.kind = InputFile
	}
	r.entries[name] = entry
	return entry
}

func (r *Recorder) notify(name string, listing bool) {
	if r.OnAccess != nil {
		r.OnAccess(name, listing)
	}
}

// Open implements fs.FS.
func (r *Recorder) Open(name string) (fs.File, error) {
	r.Record(name)
	return r.fsys.Open(name)
}

// ReadDir implements fs.ReadDirFS.
func (r *Recorder) ReadDir(name string) ([]fs.DirEntry, error) {
	r.record(name, true, true)
	return fs.ReadDir(r.fsys, name)
}

// Stat implements fs.StatFS.
func (r *Recorder) Stat(name string) (fs.FileInfo, error) {
	r.Record(name)
	return fs.Stat(r.fsys, name)
}

// Lstat implements fs.ReadLinkFS.
func (r *Recorder) Lstat(name string) (fs.FileInfo, error) {
	r.record(name, false, false)
	return fs.Lstat(r.fsys, name)
}

// ReadLink implements fs.ReadLinkFS.
func (r *Recorder) ReadLink(name string) (string, error) {
	r.record(name, false, false)
	return fs.ReadLink(r.fsys, name)
}
