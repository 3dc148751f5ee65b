package spelling_test

import (
	"testing"

	"github.com/tsad-dl/tsad-dl/facts/spelling"
)

func TestSuggest(t *testing.T) {
	candidates := []string{"runs", "rune", "folds", "X"}
	for name, expected := range map[string]string{"rnus": "runs", "run": "runs", "FOLDS": "folds", "x": "X", "Y": "", "imports": "", "runs": ""} {
		if got := spelling.Suggest(name, candidates); got != expected {
			t.Errorf("Suggest(%q) = %q, expected %q", name, got, expected)
		}
	}
}
