package annotate_test

import (
	"encoding/json"
	"net/url"
	"strings"
	"testing"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/annotate"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/queries"
)

const pathWithMarkup = "c:d, 100%#?é\n.ts"

var reportWithMarkup = annotate.Report{ReadFile: func(string) ([]byte, error) { return nil, nil }, Annotations: []queries.Finding{
	newAnnotation("B", diagnostic.Info, "whole file", diagnostic.Position{File: "a.ts"}),
	newAnnotation("A::b,c", diagnostic.Error, "50%0A\r\n::error::forged \x1b[2J", diagnostic.Position{File: pathWithMarkup, Line: 2, Column: 3}),
}}

func TestGitHubKeepsTextFromBecomingCommands(t *testing.T) {
	var out strings.Builder
	reportWithMarkup.WriteGitHub(&out)
	const expected = "::error file=c%3Ad%2C 100%25#?é%0A.ts,line=2,col=3,title=A%3A%3Ab%2Cc::50%250A%0D%0A::error::forged \\u001b[2J\n" +
		"::notice file=a.ts,title=B::whole file\n"
	if out.String() != expected {
		t.Errorf("got\n%sexpected\n%s", &out, expected)
	}
}

func TestSARIFHasRulesAndRelativeURIs(t *testing.T) {
	var out strings.Builder
	if err := reportWithMarkup.WriteSARIF(&out); err != nil {
		t.Fatal(err)
	}
	var log struct {
		Runs []struct {
			Tool struct {
				Driver struct{ Rules []struct{ ID string } }
			}
			Results []struct {
				RuleIndex int
				Message   struct{ Text string }
				Locations []struct {
					PhysicalLocation struct{ ArtifactLocation struct{ URI string } }
				}
			}
		}
	}
	if err := json.Unmarshal([]byte(out.String()), &log); err != nil {
		t.Fatal(err)
	}
	// GitHub's upload action computes this for an empty file.
	if !strings.Contains(out.String(), `"primaryLocationLineHash": "c129715d7a2bc9a3:1"`) {
		t.Errorf("unexpected fingerprints in %s", &out)
	}
	for i, expected := range reportWithMarkup.Annotations {
		result := log.Runs[0].Results[i]
		uri, err := url.Parse(result.Locations[0].PhysicalLocation.ArtifactLocation.URI)
		if err != nil || uri.IsAbs() || strings.TrimPrefix(uri.Path, "./") != expected.At.File {
			t.Errorf("%q has the URI %v, or the error %v", expected.At.File, uri, err)
		}
		if rule := log.Runs[0].Tool.Driver.Rules[result.RuleIndex].ID; rule != expected.Rule || result.Message.Text != expected.Message.Text {
			t.Errorf("got %q of %q, expected %q of %q", result.Message.Text, rule, expected.Message.Text, expected.Rule)
		}
	}
}

func TestSARIFKeepsToGitHubLimits(t *testing.T) {
	report := annotate.Report{ReadFile: func(string) ([]byte, error) { return []byte("a\r\n b"), nil }}
	for range 25_001 {
		report.Annotations = append(report.Annotations, newAnnotation("A", diagnostic.Info, "m", diagnostic.Position{File: "a.ts"}))
	}
	report.Annotations = append(report.Annotations, newAnnotation("B", diagnostic.Error, "{0}", diagnostic.Position{File: "a.ts", Line: 2, Column: 2}))
	var out strings.Builder
	if err := report.WriteSARIF(&out); err != nil || !json.Valid([]byte(out.String())) {
		t.Fatal("invalid JSON, or the error ", err)
	}
	for text, expected := range map[string]int{
		`"ruleId"`: 25_000, `"level": "error", "message": {"text": "{{0}}"}`: 1, "omits the 2 least severe of 25,002": 1,
		`"primaryLocationLineHash"`: 25_000, `"startLine": 1, "startColumn": 1`: 24_999, `"fullDescription"`: 2, `"help"`: 2,
	} {
		if count := strings.Count(out.String(), text); count != expected {
			t.Errorf("%s occurs %d times, expected %d", text, count, expected)
		}
	}
}

func newAnnotation(rule string, severity diagnostic.Severity, message string, at diagnostic.Position) queries.Finding {
	return queries.Finding{Diagnostic: diagnostic.Diagnostic{Rule: rule, Severity: severity, Message: diagnostic.Text(message), At: diagnostic.Range{Position: at}}}
}
