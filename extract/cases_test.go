package extract_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/tsad-dl/tsad-dl/extract"
	"github.com/tsad-dl/tsad-dl/extract/host"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
	"github.com/tsad-dl/tsad-dl/rules"
)

// Each directory in an archive of testdata/cases is a project, which says in comments what is expected:
//
//	/*F-Rule*/code       a blocker with that rule (or each of several) starts at code; a file has no other blockers
//	// runs F-Rule       the file's reason; F-Taint if it tentatively folds. The default is its first blocker
//	// folds {…}         the file finally folds, to these exports
//	// origins …         its provenance
//	// counters 1 0 2    the build's counters
//	// with kit, …       options: the test host, a profile, a mode, or NAME=VALUE for a parameter
//
// Comments name the rows of the specification's inventory and the rules that a case covers.
func TestCases(t *testing.T) {
	archives, err := filepath.Glob("testdata/cases/*.txtar")
	if err != nil || len(archives) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, name := range archives {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		projects := map[string]map[string]string{}
		for _, file := range archive.Files {
			project, rest, _ := strings.Cut(file.Name, "/")
			if projects[project] == nil {
				projects[project] = map[string]string{}
			}
			projects[project][rest] = string(file.Data)
		}
		for project, files := range projects {
			t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar")+"/"+project, func(t *testing.T) { checkCase(t, files) })
		}
	}
}

var marker = regexp.MustCompile(`/\*([FX]-[\w -]+)\*/`)

func findDirective(text, name string) (string, bool) {
	_, rest, found := strings.Cut("\n"+text, "\n// "+name+" ")
	value, _, _ := strings.Cut(rest, "\n")
	return value, found
}

func checkCase(t *testing.T, files map[string]string) {
	all := strings.Join(slices.Collect(maps.Values(files)), "\n")
	words, _ := findDirective(all, "with")
	fsys, options := setUp(t, files, words)
	project, err := extract.Extract(t.Context(), fsys, "project", options)
	if err != nil {
		t.Fatal(err)
	}
	verdicts, err := rules.Solve(t.Context(), project.Facts())
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range project.Files {
		checkFile(t, project, file, verdicts.Folds(file.Path))
	}
	if expected, ok := findDirective(all, "counters"); ok {
		c := project.Counters
		assertEqual(t, "counters", fmt.Sprint(c.Invocations, c.ProjectInvocations, c.Interpretations), expected)
	}
}

func checkFile(t *testing.T, project *extract.Project, file *extract.File, folds bool) {
	t.Helper()
	var actual, expected []string
	lines := syntax.NewLines(file.Text)
	for _, match := range marker.FindAllStringSubmatchIndex(file.Text, -1) {
		line, column := lines.Position(match[1])
		for rule := range strings.FieldsSeq(file.Text[match[2]:match[3]]) {
			expected = append(expected, fmt.Sprintf("%d:%d %s", line, column, rule))
		}
	}
	expectedRule, runs := findDirective(file.Text, "runs")
	for _, b := range file.Blockers {
		if b.At.EndLine > b.At.Line || b.At.EndColumn > b.At.Column || b.Rule != expectedRule { // one of the whole file has no code to mark
			actual = append(actual, fmt.Sprintf("%d:%d %s", b.At.Line, b.At.Column, b.Rule))
		}
	}
	slices.Sort(actual)
	slices.Sort(expected)
	if !slices.Equal(actual, expected) {
		t.Errorf("%s: blockers %q, expected %q\n%+v", file.Path, actual, expected, file.Blockers)
	}
	outcome := "runs F-Taint"
	if folds {
		outcome = "folds " + formatValue(file.Exports)
	} else if file.Reason != nil {
		outcome = "runs " + file.Reason.Rule
	}
	if exports, ok := findDirective(file.Text, "folds"); ok {
		assertEqual(t, file.Path, outcome, "folds "+exports)
	} else if runs {
		assertEqual(t, file.Path, outcome, "runs "+expectedRule)
	} else if first := marker.FindStringSubmatch(file.Text); first != nil {
		assertEqual(t, file.Path, outcome, "runs "+strings.Fields(first[1])[0])
	} else if !folds {
		t.Errorf("%s %s: %+v", file.Path, outcome, file.Reason)
	}
	if expected, ok := findDirective(file.Text, "origins"); ok {
		var origins []string
		for _, o := range project.Provenance(file) {
			origins = append(origins, strings.TrimSpace(fmt.Sprintln(o.Path, o.Kind, o.Composite, strings.Join(o.Parameters, "+"))))
		}
		assertEqual(t, file.Path+" origins", strings.Join(origins, "; "), expected)
	}
}

func assertEqual(t *testing.T, what, actual, expected string) {
	t.Helper()
	if actual != expected {
		t.Errorf("%s:\n got %s\nexpected %s", what, actual, expected)
	}
}

// setUp puts files in the directory "project", and the test host beside it.
func setUp(t testing.TB, files map[string]string, words string) (fstest.MapFS, extract.Options) {
	fsys := fstest.MapFS{}
	for name, text := range files {
		fsys[path.Join("project", name)] = &fstest.MapFile{Data: []byte(text)}
	}
	options := extract.Options{Trace: true, Params: map[string]string{}}
	for word := range strings.FieldsSeq(strings.ReplaceAll(words, ",", " ")) {
		switch name, value, isParam := strings.Cut(word, "="); {
		case isParam:
			options.Params[name] = value
		case word == "kit":
			options.Host, options.HostDir = addKit(t, fsys), "kit"
		case word == string(extract.DataHost):
			options.Profile = extract.DataHost
		default:
			options.Mode = extract.Mode(word)
		}
	}
	return fsys, options
}

func addKit(t testing.TB, fsys fstest.MapFS) *host.Description {
	testdata := os.DirFS("testdata")
	err := fs.WalkDir(testdata, "kit", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			fsys[name] = &fstest.MapFile{}
			fsys[name].Data, err = fs.ReadFile(testdata, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	description, err := host.Parse("host.json", fsys["kit/host.json"].Data)
	if err != nil {
		t.Fatal(err)
	}
	return description
}

// formatValue writes a value as compact JavaScript, and an instance after its class.
func formatValue(v js.Value) string {
	switch v := v.(type) {
	case js.String:
		return strconv.Quote(string(v))
	case js.Number:
		if v == 0 && 1/v < 0 {
			return "-0"
		}
	}
	if text, err := js.ToString(v); err == nil && js.IsPrimitive(v) {
		return string(text)
	}
	if v.Kind() == js.KindFunction {
		return "function"
	}
	var parts []string
	for key, part := range js.Entries(v) {
		if v.Kind() == js.KindArray {
			parts = append(parts, formatValue(part))
		} else {
			parts = append(parts, key+":"+formatValue(part))
		}
	}
	if v.Kind() == js.KindArray {
		return "[" + strings.Join(parts, ",") + "]"
	}
	if live, ok := v.(js.Live); ok && live.Class() != "Object" {
		return live.Class() + "{" + strings.Join(parts, ",") + "}"
	}
	return "{" + strings.Join(parts, ",") + "}"
}
