package git

import (
	"bufio"
	"bytes"
	"context"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"
	"unicode"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// The modes of Git's trees.
const (
	modeRegularPrefix = "100"
	modeAbsent        = "000000"
	modeSymlink       = "120000"
	modeSubmodule     = "160000"
)

// A patch turns a working tree into a revision. Its keys are paths of the file system.
type patch struct {
	files   fstest.MapFS
	removed []string
}

// OpenRevision returns disk with the working tree that holds dir, a real path, as it is at revision.
// Ignored files and node_modules stay as they are. It runs only commands of Git that write nothing.
func OpenRevision(ctx context.Context, disk fs.FS, dir, revision string) (fs.FS, error) {
	root, found := FindRoot(dir)
	if !found {
		return nil, fmt.Errorf("%s is not in a Git repository", dir)
	}
	p := patch{files: fstest.MapFS{}}
	err := p.addRepository(ctx, root, revision)
	return project.NewOverlay(disk, p.files, p.removed...), err
}

func (p *patch) addRepository(ctx context.Context, root, revision string) error {
	tree, err := runGit(ctx, root, "", "rev-parse", "--verify", "--end-of-options", revision+"^{tree}")
	if err != nil {
		return fmt.Errorf("the revision %q of %s: %w", revision, root, err)
	}
	untracked, err := runGit(ctx, root, "", "ls-files", "-z", "--others", "--exclude-standard", "--exclude=node_modules")
	if err != nil {
		return err
	}
	for _, name := range splitAtNUL(untracked) {
		p.removed = append(p.removed, source.FSPath(filepath.Join(root, name)))
	}
	// Unlike `git diff`, this does not refresh the index. It may list a file that has not changed.
	differences, err := runGit(ctx, root, "", "diff-index", "-z", "--raw", "--no-abbrev", "--no-renames", strings.TrimSpace(string(tree)), "--")
	if err != nil {
		return err
	}
	entries, err := listUnmonitoredEntries(ctx, root)
	if err != nil {
		return err
	}
	for fields := splitAtNUL(differences); len(fields) >= 2; fields = fields[2:] {
		header := strings.Fields(strings.TrimPrefix(fields[0], ":"))
		entries[fields[1]] = treeEntry{header[0], header[2]}
	}
	objectIDs := map[*fstest.MapFile]string{}
	for _, name := range slices.Sorted(maps.Keys(entries)) {
		switch osPath, mode, objectID := filepath.Join(root, name), entries[name].mode, entries[name].objectID; mode {
		case modeAbsent:
			p.removed = append(p.removed, source.FSPath(osPath))
		case modeSubmodule:
			if submodule, _ := FindRoot(osPath); submodule != osPath {
				return fmt.Errorf("the submodule %s differs at %q, and is not checked out", name, revision)
			}
			if err := p.addRepository(ctx, osPath, objectID); err != nil {
				return err
			}
		default:
			file := &fstest.MapFile{Mode: 0o644}
			if mode == modeSymlink {
				file.Mode |= fs.ModeSymlink
			}
			p.files[source.FSPath(osPath)], objectIDs[file] = file, objectID
		}
	}
	return readBlobs(ctx, root, objectIDs)
}

// A treeEntry is what a revision holds at a path.
type treeEntry struct{ mode, objectID string }

// listUnmonitoredEntries returns the index's entries, by path, for the existing files that have the bit
// assume-unchanged or skip-worktree. `git diff-index` does not see their edits.
func listUnmonitoredEntries(ctx context.Context, root string) (map[string]treeEntry, error) {
	index, err := runGit(ctx, root, "", "ls-files", "-z", "-v", "--stage")
	entries := map[string]treeEntry{}
	for _, record := range splitAtNUL(index) {
		if tag := rune(record[0]); tag == 'S' || unicode.IsLower(tag) {
			header, name, _ := strings.Cut(record, "\t")
			if info, err := os.Lstat(filepath.Join(root, name)); err == nil && !info.IsDir() {
				fields := strings.Fields(header)
				entries[name] = treeEntry{fields[1], fields[2]}
			}
		}
	}
	return entries, err
}

// readBlobs sets the Data of each file to the content of its object.
func readBlobs(ctx context.Context, root string, objectIDs map[*fstest.MapFile]string) error {
	files := slices.SortedFunc(maps.Keys(objectIDs), func(a, b *fstest.MapFile) int { return strings.Compare(objectIDs[a], objectIDs[b]) })
	var input strings.Builder
	for _, file := range files {
		input.WriteString(objectIDs[file] + "\n")
	}
	output, err := runGit(ctx, root, input.String(), "cat-file", "--batch")
	if err != nil {
		return err
	}
	blobs := bufio.NewReader(bytes.NewReader(output))
	for _, file := range files {
		var objectID, kind string
		var size int
		if _, err := fmt.Fscanln(blobs, &objectID, &kind, &size); err != nil {
			return fmt.Errorf("git cannot read the object %s: %w", objectID, err)
		}
		content := make([]byte, size+len("\n"))
		if _, err := io.ReadFull(blobs, content); err != nil {
			return err
		}
		file.Data = content[:size]
	}
	return nil
}

func splitAtNUL(output []byte) []string {
	return strings.FieldsFunc(string(output), func(r rune) bool { return r == 0 })
}

func runGit(ctx context.Context, dir, input string, arguments ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{"-C", dir, "-c", "core.fsmonitor=false"}, arguments...)...)
	var stderr strings.Builder
	cmd.Stdin, cmd.Stderr, cmd.Env = strings.NewReader(input), &stderr, append(os.Environ(), "GIT_OPTIONAL_LOCKS=0")
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("git %s: %w: %s", arguments[0], err, strings.TrimSpace(stderr.String()))
	}
	return output, nil
}
