package rules_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/rules"
	"github.com/tsad-dl/tsad-dl/solver"
)

// The facts of each case are rows parted by commas. A file's name is one letter, and in capitals
// in files if it is tentatively run.
var cases = []struct {
	name, files, facts, runs string
}{
	{"F-Seed", "Ab", "profile full", "a"},
	{"F-Succ forward", "Abcd", "profile full, imports a b, imports b c, imports d a", "abc"},
	{"F-Succ backward", "Abcde", "profile full, imports a b, captures c b, leaks d c, imports e b", "abcd"},
	{"F-Taint ends in a cycle", "Abc", "profile full, imports a b, imports b c, imports c b", "abc"},
	{"F-Profile-DataHost", "Abc", "profile data-host, imports a b, captures c b", "a"},
	{"X-Throws spreads to importers", "Abcd", "profile full, throws a, loads b a, loads c b, imports d a", "abc"},
	{"X-Stale spreads to users", "Abcd", "profile full, writes a o 1 1, reads b o 1 1, uses c b, imports d b", "abc"},
	{"X-Stale spreads through composites", "Abc", "profile full, writes a o 1 1, reads b o 1 1, interprets c b", "abc"},
	{"X-Stale needs a write", "ab", "profile full, reads a o 1 1, uses b a", ""},
	{"X-Stale taints", "Abcd", "profile full, writes a o 1 1, reads b o 1 1, imports b c, captures d c", "abcd"},
	{"X-Stale refuses in data-host", "Abc", "profile data-host, writes a o 1 1, reads b o 1 1, imports b c", "ab"},
}

func newDatabase(files, rows string) *facts.Database {
	db := facts.New()
	for _, relation := range facts.Schema() {
		if relation.Source == facts.Extracted {
			db.Relation(relation.Name, len(relation.Attributes))
		}
	}
	for file := range strings.SplitSeq(files, "") {
		name, verdict := strings.ToLower(file), "fold"
		if name != file {
			verdict = "run"
		}
		rows += ", file " + name + ", tentative " + name + " " + verdict
	}
	for row := range strings.SplitSeq(rows, ",") {
		words := strings.Fields(row)
		var values []facts.Value
		for _, word := range words[1:] {
			value, err := db.Number(word)
			if err != nil {
				value = db.Symbol(word)
			}
			values = append(values, value)
		}
		db.Relation(words[0], len(values)).Add(values...)
	}
	return db
}

func checkVerdicts(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestVerdicts(t *testing.T) {
	for _, test := range cases {
		verdicts, err := rules.Solve(t.Context(), newDatabase(test.files, test.facts))
		checkVerdicts(t, err)
		if got := strings.Join(verdicts.Running(), ""); got != test.runs || len(verdicts.Folding()) != len(test.files)-len(got) {
			t.Errorf("%s: %q run and %v fold, expected %q to run", test.name, got, verdicts.Folding(), test.runs)
		}
		if verdicts.Runs("absent") || verdicts.Folds("absent") {
			t.Errorf("%s: a file outside the build has a verdict", test.name)
		}
	}
}

func TestEveryDerivationNamesItsRule(t *testing.T) {
	for _, test := range cases {
		verdicts, err := rules.Solve(t.Context(), newDatabase(test.files, test.facts))
		checkVerdicts(t, err)
		model := verdicts.Model()
		for _, name := range model.Program().Outputs() {
			relation, err := model.Relation(t.Context(), name)
			checkVerdicts(t, err)
			for row := range relation.Rows() {
				step, err := model.Prove(t.Context(), solver.Fact{Relation: name, Values: row})
				if checkVerdicts(t, err); step.Clause.Label == "" {
					t.Errorf("%s has no rule id", step.Clause.Pos)
				}
			}
		}
	}
}

func TestRulesAgreeWithTheSchema(t *testing.T) {
	program, err := solver.Parse(rules.Sources()...)
	checkVerdicts(t, err)
	undocumented := program.Relations()
	for _, relation := range facts.Schema() {
		derived := relation.Source == facts.Derived
		if program.Defines(relation.Name) != derived || slices.Contains(program.Outputs(), relation.Name) != derived {
			t.Errorf("%s is %s in the schema, but not in the rules", relation.Name, relation.Source)
		}
		if len(program.Columns(relation.Name)) == len(relation.Attributes) {
			undocumented = slices.DeleteFunc(undocumented, func(name string) bool { return name == relation.Name })
		}
	}
	if len(undocumented) > 0 {
		t.Errorf("not declared as the schema has them: %v", undocumented)
	}
}

func TestSouffleGivesTheSameVerdicts(t *testing.T) {
	if _, err := exec.LookPath("souffle"); err != nil {
		t.Skip("no souffle")
	}
	for _, test := range cases {
		dir, db := t.TempDir(), newDatabase(test.files, test.facts)
		for _, relation := range facts.Schema() {
			checkVerdicts(t, db.WriteFile(filepath.Join(dir, relation.Name+".facts"), db.Relation(relation.Name, len(relation.Attributes))))
		}
		souffle := exec.CommandContext(t.Context(), "souffle", "--no-preprocessor", "-F", dir, "-D", dir, filepath.Join(dir, "rules.dl"))
		checkVerdicts(t, os.WriteFile(filepath.Join(dir, "rules.dl"), []byte(rules.Text()), 0o666))
		if output, err := souffle.CombinedOutput(); err != nil || len(output) > 0 {
			t.Fatalf("%s: %v\n%s", test.name, err, output)
		}
		runs, err := os.ReadFile(filepath.Join(dir, "runs.csv"))
		checkVerdicts(t, err)
		if got := strings.Join(slices.Sorted(strings.FieldsSeq(string(runs))), ""); got != test.runs {
			t.Errorf("%s: %q run, expected %q", test.name, got, test.runs)
		}
	}
}
