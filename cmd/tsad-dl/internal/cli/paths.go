package cli

import (
	"fmt"
	"math"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/ospath"
	"github.com/tsad-dl/tsad-dl/facts/spelling"
)

// getDirArgument returns the optional DIR at index i.
func getDirArgument(args []string, i int) string {
	if i < len(args) {
		return args[i]
	}
	return "."
}

// checkOutputIsNotInput returns an error if one of names is a file that has been read.
func (p *openProject) checkOutputIsNotInput(names ...string) error {
	inputsByBase := map[string][]string{}
	for _, input := range p.InputFiles() {
		base := strings.ToLower(path.Base(input))
		inputsByBase[base] = append(inputsByBase[base], filepath.Join(p.realPath, input))
	}
	for _, name := range names {
		inputs := append(inputsByBase[strings.ToLower(filepath.Base(ospath.Real(name)))], p.flags.host, p.flags.paramsFile)
		if slices.ContainsFunc(inputs, func(input string) bool { return ospath.IsSameFile(name, input) }) {
			return fmt.Errorf("will not write %s, which the build reads", name)
		}
	}
	return nil
}

// findPath returns the path of the file of the build that name gives, relative to the project or else to the
// working directory.
func (p *openProject) findPath(name string) (string, error) {
	spellings := []string{path.Clean(filepath.ToSlash(name)), ospath.Relative(p.realPath, name)}
	for _, candidate := range spellings {
		if p.File(candidate) != nil {
			return candidate, nil
		}
	}
	for _, onDisk := range []string{filepath.Join(p.path, name), name} {
		if info, err := os.Stat(onDisk); err == nil && !info.IsDir() {
			return "", fmt.Errorf("%s is not part of the build in %s: it is not discovered, and no file there imports it", name, p.path)
		}
	}
	return "", fmt.Errorf("no file %s in the build; did you mean %s?", name, p.findNearestFile(spellings))
}

// findNearestFile returns the file that is the fewest edits from any of the names. Leaving out a file's
// directories counts as one edit.
func (p *openProject) findNearestFile(names []string) (nearest string) {
	var paths, baseNames []string
	for _, file := range p.Files() {
		paths, baseNames = append(paths, file.Path), append(baseNames, path.Base(file.Path))
	}
	minDistance := math.MaxInt
	for _, name := range slices.Compact(names) {
		for penalty, candidates := range [][]string{paths, baseNames} {
			if match, distance := spelling.FindNearest(name, candidates); distance < minDistance-penalty {
				nearest, minDistance = paths[slices.Index(candidates, match)], distance+penalty
			}
		}
	}
	return nearest
}
