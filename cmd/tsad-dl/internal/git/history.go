package git

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/extract/source"
)

// maxPathspecCount keeps one command line within the limit of Windows.
const maxPathspecCount = 100

// MergeHistory substitutes for a revision that is not known. It returns files in which each source file among
// paths, which are relative to the real directory dir, has the imports and the code of all its versions.
// An error says that versions may be missing.
func MergeHistory(ctx context.Context, dir string, paths []string) (fstest.MapFS, error) {
	root, found := FindRoot(dir)
	var pathspecs []string
	for _, name := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		osPath := filepath.Join(dir, name)
		if info, err := os.Stat(osPath); source.LoadFile(name, "").Tree == nil && (err != nil && path.Ext(name) != "" || err == nil && !info.IsDir()) {
			continue // it is neither code nor a directory
		} else if !found {
			return nil, errors.New("the project is not in a Git repository")
		}
		if relative, err := filepath.Rel(root, osPath); err == nil && filepath.IsLocal(relative) {
			pathspecs = append(pathspecs, ":(literal)"+filepath.ToSlash(relative))
		}
	}
	merged := fstest.MapFS{}
	for chunk := range slices.Chunk(pathspecs, maxPathspecCount) {
		versions, err := readVersions(ctx, root, chunk)
		if err != nil {
			return nil, err
		}
		for osPath, files := range versions {
			addVersions(merged, osPath, files)
		}
	}
	if len(pathspecs) > 0 {
		if output, _ := runGit(ctx, root, "", "rev-parse", "--is-shallow-repository"); bytes.HasPrefix(output, []byte("true")) {
			return merged, errors.New("the clone is shallow")
		}
	}
	return merged, nil
}

// readVersions returns each content that a regular file under pathspecs has had on any branch, newest first.
func readVersions(ctx context.Context, root string, pathspecs []string) (map[string][]*fstest.MapFile, error) {
	log, err := runGit(ctx, root, "", append([]string{
		"log", "--all", "--full-history", "-m", "--root", "--format=", "--no-show-signature", "-z", "--raw", "--no-abbrev", "--no-renames", "--",
	}, pathspecs...)...)
	if err != nil {
		return nil, err
	}
	versions, objectIDs := map[string][]*fstest.MapFile{}, map[*fstest.MapFile]string{}
	for fields := splitAtNUL(log); len(fields) >= 2; fields = fields[2:] {
		header, osPath := strings.Fields(fields[0]), filepath.Join(root, fields[1])
		if mode, objectID := header[1], header[3]; strings.HasPrefix(mode, modeRegularPrefix) {
			file := new(fstest.MapFile)
			versions[osPath], objectIDs[file] = append(versions[osPath], file), objectID
		}
	}
	return versions, readBlobs(ctx, root, objectIDs)
}

// addVersions adds the versions of one file to files, unless the only one is that on disk. The newest is at the
// file's own path. It imports the others, which are beside it under names that discovery skips.
func addVersions(files fstest.MapFS, osPath string, versions []*fstest.MapFile) {
	name := source.FSPath(osPath)
	current, _ := os.ReadFile(osPath) // it may have been removed
	if len(versions) == 1 && bytes.Equal(bytes.ReplaceAll(current, []byte("\r\n"), []byte("\n")), versions[0].Data) {
		return
	}
	for i, newest := range versions {
		m := source.LoadFile(name, string(newest.Data))
		if m.Tree == nil {
			continue
		}
		format := "\n;import './%s';"
		if files[name] = newest; m.CommonJS {
			format = "\n;require('./%s');"
		}
		for _, older := range versions[i+1:] {
			base := fmt.Sprintf("%x.test%s", sha256.Sum256(older.Data), path.Ext(name))
			files[path.Join(path.Dir(name), base)], newest.Data = older, fmt.Appendf(newest.Data, format, base)
		}
		return
	}
}
