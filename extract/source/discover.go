package source

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts/parallel"
)

const nodeModulesDirectory = "node_modules"

// A discoveredEntry is a file or directory, and the project path by which discovery came to it.
type discoveredEntry struct {
	*entry
	relativePath string
}

func (dir discoveredEntry) enter(child *entry) discoveredEntry {
	if dir.relativePath == "" {
		return discoveredEntry{child, child.name}
	}
	if dir.parent != nil && strings.HasSuffix(dir.path, dir.relativePath) { // avoids a copy
		return discoveredEntry{child, child.path[len(dir.path)-len(dir.relativePath):]}
	}
	return discoveredEntry{child, dir.relativePath + "/" + child.name}
}

func compareRelativePaths(a, b discoveredEntry) int {
	return strings.Compare(a.relativePath, b.relativePath)
}

// A Filter replaces the default rules of discovery. Its paths are those of the file system, and a
// directory is asked about before anything in it. node_modules is never searched.
type Filter interface {
	AcceptsDirectory(path string) bool
	AcceptsFile(path string) bool
	// AcceptsText decides on a file that AcceptsFile has accepted. Calls may overlap.
	AcceptsText(text string) bool
	FollowsSymlinks() bool
}

// A discovery finds the files that a build starts from. It follows symbolic links last, so that
// a file with several paths is known by the one without a link.
type discovery struct {
	*resolver
	include, exclude Globs
	filter           Filter
	seen             map[*entry]bool // nil until a link is followed
	found, searched  []discoveredEntry
	links            []discoveredEntry
}

func discover(ctx context.Context, r *resolver, options Options) (d *discovery, err error) {
	d = &discovery{resolver: r, filter: options.Filter}
	if options.Root != "" {
		if file := r.find(r.root, options.Root); file != nil {
			d.found = []discoveredEntry{{file, Relative(r.project.path, options.Root)}}
		}
		return d, nil
	}
	if d.include, err = NewGlobs(options.Include...); err != nil {
		return nil, err
	}
	if d.exclude, err = NewGlobs(options.Exclude...); err != nil {
		return nil, err
	}
	for directories := []discoveredEntry{{r.project, ""}}; len(directories) > 0; {
		if directories, err = d.search(ctx, directories); err != nil {
			return nil, err
		}
		if len(directories) == 0 && (d.filter == nil || d.filter.FollowsSymlinks()) {
			directories = d.followLinks()
		}
	}
	slices.SortFunc(d.found, compareRelativePaths)
	if d.filter != nil {
		return d, d.filterByText(ctx)
	}
	return d, nil
}

// filterByText keeps what it parses for the loader, which also reports a file that cannot be read.
func (d *discovery) filterByText(ctx context.Context) error {
	err := parallel.For(ctx, len(d.found), func(i int) {
		file := d.found[i].entry
		if file.parsedFile == nil {
			file.parsedFile, _ = readParsedFile(d.fsys, file.path)
		}
		if file.parsedFile != nil && !d.filter.AcceptsText(file.parsedFile.text) {
			d.found[i].entry = nil
		}
	})
	d.found = slices.DeleteFunc(d.found, func(at discoveredEntry) bool { return at.entry == nil })
	return err
}

// search lists directories and returns those in them.
func (d *discovery) search(ctx context.Context, directories []discoveredEntry) (deeper []discoveredEntry, err error) {
	slices.SortFunc(directories, compareRelativePaths)
	failures := make([]error, len(directories))
	if err := parallel.For(ctx, len(directories), func(i int) { failures[i] = d.listDirectory(directories[i].entry) }); err != nil {
		return nil, err
	}
	childCount := 0
	for _, dir := range directories {
		childCount += len(dir.children)
	}
	d.found = slices.Grow(d.found, childCount)
	for i, dir := range directories {
		if failures[i] != nil {
			return nil, fmt.Errorf("cannot read the directory %s: %w", path.Clean(dir.relativePath), unwrapPathError(failures[i]))
		}
		d.searched = append(d.searched, dir)
		for name, child := range dir.children {
			if at := dir.enter(child); child.kind == symlinkEntry {
				d.links = append(d.links, at)
			} else {
				deeper = d.visit(at, name, deeper)
			}
		}
	}
	return deeper, nil
}

func (d *discovery) followLinks() (directories []discoveredEntry) {
	if d.seen == nil && len(d.links) > 0 {
		d.seen = map[*entry]bool{}
		for _, at := range slices.Concat(d.found, d.searched) {
			d.seen[at.entry] = true
		}
	}
	slices.SortFunc(d.links, compareRelativePaths)
	for _, link := range d.links {
		target := d.find(link.parent, link.name)
		// A link to a directory that holds the project is a loop.
		if target != nil && !d.project.isWithin(target) && !d.isInstalled(target) {
			directories = d.visit(discoveredEntry{target, link.relativePath}, link.name, directories)
		}
	}
	d.links = nil
	return directories
}

// visit takes a file into the build, or appends a directory to those that are to be searched.
func (d *discovery) visit(at discoveredEntry, name string, directories []discoveredEntry) []discoveredEntry {
	if d.seen[at.entry] || d.exclude.Match(at.relativePath) {
		return directories
	}
	switch {
	case at.kind == directoryEntry && name != nodeModulesDirectory && d.acceptsDirectory(at, name):
		directories = append(directories, at)
	case at.kind == fileEntry && d.acceptsFile(at, name) && (len(d.include) == 0 || d.include.Match(at.relativePath)):
		d.found = append(d.found, at)
	default:
		return directories
	}
	if d.seen != nil {
		d.seen[at.entry] = true
	}
	return directories
}

func (d *discovery) acceptsDirectory(at discoveredEntry, name string) bool {
	if d.filter == nil {
		return name[0] != '.'
	}
	return d.filter.AcceptsDirectory(path.Join(d.project.path, at.relativePath))
}

func (d *discovery) acceptsFile(at discoveredEntry, name string) bool {
	if d.filter == nil {
		return IsDiscovered(name)
	}
	return d.filter.AcceptsFile(path.Join(d.project.path, at.relativePath))
}

// IsDiscovered reports whether a file's name is that of TypeScript source, and not of a test or a declaration file.
func IsDiscovered(name string) bool {
	extension := path.Ext(name)
	if extension != ".ts" && extension != ".mts" {
		return false
	}
	role := path.Ext(strings.TrimSuffix(name, extension))
	return role != ".d" && role != ".test" && role != ".spec"
}

func isDeclaration(name string) bool {
	return strings.HasSuffix(name, ".d.ts") || strings.HasSuffix(name, ".d.mts") || strings.HasSuffix(name, ".d.cts")
}
