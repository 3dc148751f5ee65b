package git_test

import (
	"slices"
	"testing"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/git"
)

func TestParseNames(t *testing.T) {
	for text, expected := range map[string][]string{
		"":                             nil,
		"a.ts\rb.ts\r":                 {"a.ts", "b.ts"},
		"a.ts\nb c.ts\n":               {"a.ts", "b c.ts"},
		"a.ts\r\n\r\n\"b\\t.ts\"\r\n":  {"a.ts", "b\t.ts"},
		`"gr\303\266\"\\.ts"`:          {`grö"\.ts`},
		`"größe\n.ts"`:                 {"größe\n.ts"},
		"\"a\n.ts\x00b\t.ts\x00":       {"\"a\n.ts", "b\t.ts"},
		" leading.ts\ntrailing.ts \n#": {" leading.ts", "trailing.ts ", "#"},
	} {
		if actual, err := git.ParseNames(text); err != nil || !slices.Equal(actual, expected) {
			t.Errorf("%q: got %q and %v, expected %q", text, actual, err, expected)
		}
	}
	for _, text := range []string{"M\ta.ts", `"a.ts`, `"a\q.ts"`} {
		if actual, err := git.ParseNames(text); err == nil {
			t.Errorf("%q: got %q, expected an error", text, actual)
		}
	}
}
