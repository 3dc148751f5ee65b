// Package baseline reads and writes the files that are known to run and the findings that are
// accepted, so that a build can fail only for new ones.
//
// A baseline has no positions, which would change with every edit.
package baseline

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/jsonc"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// Version is the version of the format that is read and written.
const Version = 1

// ErrUnfinished is the cause of the error for a file that is best written anew.
var ErrUnfinished = errors.New("the baseline is empty, or has a merge conflict")

// A Baseline has a section for solve, one for check, or both. An absent section is nil.
type Baseline struct {
	// Runs has the files that do not fold in Profile and Mode, sorted.
	Profile extract.Profile `json:"profile"`
	Mode    extract.Mode    `json:"mode"`
	Runs    []string        `json:"runs"`

	Findings []Finding `json:"findings"`
}

// Parse reads a baseline, which may have comments and trailing commas. An error starts with name.
func Parse(name, text string) (*Baseline, error) {
	var file struct {
		Version int `json:"version"`
		Baseline
	}
	err := json.Unmarshal(jsonc.ToJSON([]byte(text)), &file)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		line := 1 + strings.Count(text[:min(max(int(syntax.Offset)-1, 0), len(text))], "\n")
		if strings.TrimSpace(text) == "" || strings.Contains(text, "<<<<<<<") && (strings.Contains(text, `"runs"`) || strings.Contains(text, `"findings"`)) {
			return nil, fmt.Errorf("%s:%d: %w", name, line, ErrUnfinished)
		}
		return nil, fmt.Errorf("%s:%d: not valid JSON: %w", name, line, err)
	}
	switch {
	case file.Version > Version:
		return nil, fmt.Errorf("%s has version %d, and this program reads version %d", name, file.Version, Version)
	case err != nil || file.Version != Version || file.Runs == nil && file.Findings == nil || file.Runs != nil && (file.Profile == "" || file.Mode == ""):
		return nil, fmt.Errorf(`%s is not a baseline: expected "version": %d, and "findings" or else "profile", "mode" and "runs"`, name, Version)
	}
	slices.Sort(file.Runs)
	file.Runs = slices.Compact(file.Runs)
	return &file.Baseline, nil
}

// Bytes returns the file's content, with one line for each path and each finding.
func (b *Baseline) Bytes() []byte {
	var out bytes.Buffer
	w := js.NewJSONWriter(&out, 2).Object().Key("version").Int(Version)
	if b.Runs != nil {
		w.Key("profile").String(string(b.Profile)).Key("mode").String(string(b.Mode)).Key("runs").Strings(b.Runs)
	}
	if b.Findings != nil {
		WriteFindings(w.Key("findings"), b.Findings)
	}
	_ = w.End().Close() // a buffer cannot fail
	return out.Bytes()
}

// ReplaceRuns sets Runs to running, which is sorted, and returns the files that this adds and removes.
// A file of types alone is omitted: it has nothing to fold, and any code that it taints counts for itself.
func (b *Baseline) ReplaceRuns(s *project.Snapshot, running []string) (added, removed []string) {
	runs := slices.DeleteFunc(append([]string{}, running...), func(path string) bool { return s.File(path).TypesOnly })
	added, removed = subtractSorted(runs, b.Runs), subtractSorted(b.Runs, runs)
	b.Profile, b.Mode, b.Runs = s.Profile, s.Mode, runs
	return added, removed
}

func subtractSorted(files, sorted []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool {
		_, listed := slices.BinarySearch(sorted, file)
		return listed
	})
}
