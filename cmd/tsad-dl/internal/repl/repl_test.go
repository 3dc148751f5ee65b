package repl

import (
	"io"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/query"
	"github.com/tsad-dl/tsad-dl/queries/project"
	"github.com/tsad-dl/tsad-dl/solver"
)

func newREPL(t *testing.T) *REPL {
	snapshot, err := project.Open(t.Context(), fstest.MapFS{"a.ts": {}}, ".", project.Options{})
	if err == nil {
		snapshot, err = snapshot.WithRules(t.Context(), solver.Source{Name: "test", Text: "impure(1)."})
	}
	if err != nil {
		t.Fatal(err)
	}
	return &REPL{
		Session: query.Session{Snapshot: snapshot},
		Files:   []string{"lib/a.ts", "lib/\x1b[2J.ts", "é.ts"},
		Report:  func(err error) { t.Error(err) },
	}
}

func TestCompletion(t *testing.T) {
	// The cursor is at the bar.
	for typed, expected := range map[string][]string{
		"impu|":                     {"impure("},
		"import-|":                  {"import-cycles"},
		"impure(1), !capt|(F, _)":   {"impure(1), !captures((F, _)"},
		`imports("é.ts", "l|)`:      {`imports("é.ts", "lib/a.ts")`},
		":l|":                       {":list", ":load"},
		":why é|":                   {":why é.ts"},
		"dependents l|":             {"dependents lib/a.ts"},
		":explain impure(1), zzzz|": nil,
	} {
		before, after, _ := strings.Cut(typed, "|")
		head, completions, tail := newREPL(t).completeWord(before+after, len([]rune(before)))
		var actual []string
		for _, completion := range completions {
			actual = append(actual, head+completion+tail)
		}
		if !slices.Equal(actual, expected) {
			t.Errorf("%s completes to %q, expected %q", typed, actual, expected)
		}
	}
}

func TestCtrlCGivesUpAnUnfinishedEntry(t *testing.T) {
	lines := []string{"lost(X) :-", "^C", "kept(1).", ":rules"}
	read := func(string) (line string, err error) {
		if len(lines) == 0 {
			return "", io.EOF
		}
		if line, lines = lines[0], lines[1:]; line == "^C" {
			return "", ErrAborted
		}
		return line, nil
	}
	var out strings.Builder
	if err := newREPL(t).Run(t.Context(), read, &out); err != nil || out.String() != "kept(1).\n" {
		t.Errorf("got %q, %v", out.String(), err)
	}
}
