package annotate

import (
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// maxResults is the number of results, and of rules, past which GitHub rejects a run.
const maxResults = 25_000

// FormatTruncationNotice says how many results SARIF omits. It is empty if there are none.
func (r Report) FormatTruncationNotice() string {
	if len(r.Annotations) <= maxResults {
		return ""
	}
	return fmt.Sprintf("SARIF omits the %s least severe of %s results, since GitHub accepts at most %s; --format json has them all",
		term.FormatNumber(len(r.Annotations)-maxResults), term.FormatNumber(len(r.Annotations)), term.FormatNumber(maxResults))
}

// WriteSARIF writes a log of one run, with one line for each result. It has the properties that GitHub's
// code scanning requires.
func (r Report) WriteSARIF(out io.Writer) error {
	results := r.Annotations
	if len(results) > maxResults {
		results = sortBySeverity(results)[:maxResults]
	}
	rules := r.listRules(results)
	w := js.NewJSONWriter(out, 4).Object().Key("$schema").String(sarifSchema).Key("version").String("2.1.0")
	w.Key("runs").Array().Object().Key("tool").Object().Key("driver").Object().Key("name").String("tsad-dl")
	if r.Version != "" {
		w.Key("version").String(r.Version)
	}
	w.Key("rules").Array()
	policyRules := slices.Sorted(slices.Values(r.PolicyRules))
	for _, id := range rules {
		_, isPolicy := slices.BinarySearch(policyRules, id)
		writeRule(w, id, isPolicy)
	}
	w.End().End().End()
	if notice := r.FormatTruncationNotice(); notice != "" {
		w.Key("invocations").Array().Object().Key("executionSuccessful").Bool(true).Key("toolExecutionNotifications").Array()
		writeText(w.Object().Key("level").String("warning"), "message", notice)
		w.End().End().End().End()
	}
	w.Key("columnKind").String("utf16CodeUnits").Key("results").Array()
	fingerprints := map[string][]fingerprint{}
	for _, a := range results {
		if fingerprints[a.At.File] == nil {
			text, _ := r.ReadFile(a.At.File) // one that is gone counts as empty
			fingerprints[a.At.File] = computeLineFingerprints(string(text))
		}
		lines := fingerprints[a.At.File]
		index, _ := slices.BinarySearch(rules, a.Rule)
		writeResult(w, a, index, lines[min(max(a.At.Line, 1), len(lines))-1].String())
	}
	return w.End().End().End().End().Close()
}

// listRules returns, sorted, the ids of the results and, if they fit, those that found nothing.
func (r Report) listRules(results []queries.Finding) []string {
	var reported []string
	for _, a := range results {
		reported = append(reported, a.Rule)
	}
	if all := slices.Compact(slices.Sorted(slices.Values(slices.Concat(reported, r.PolicyRules)))); len(all) <= maxResults {
		return all
	}
	slices.Sort(reported)
	return slices.Compact(reported)
}

func writeRule(w *js.JSONWriter, id string, isPolicy bool) {
	summary, description := "File does not fold", "By this rule of the TypeScript-as-Data specification, the file's exports cannot be known without running it."
	help := "Run `tsad-dl why FILE` for the chain of causes, and `tsad-dl fix` for what to change first."
	switch {
	case isPolicy:
		summary, description = "Policy finding", "A Datalog policy reports a value that the project exports."
		help = "Change the value, or set the rule's severity with `tsad-dl check --severity RULE=LEVEL`."
	case strings.HasPrefix(id, "X-"):
		description = "Folding the file might give other values than running it, so tsad-dl does not fold it."
	}
	w.Object().Key("id").String(id)
	// GitHub allows a description 1,024 characters.
	writeText(w, "shortDescription", fmt.Sprintf("%s (%.200s)", summary, id))
	writeText(w, "fullDescription", description)
	writeText(w, "help", help)
	w.End()
}

func writeResult(w *js.JSONWriter, a queries.Finding, ruleIndex int, fingerprint string) {
	w.Object().Key("ruleId").String(a.Rule).Key("ruleIndex").Int(ruleIndex).Key("level").String(FormatLevel(a.Severity, "note"))
	writeText(w, "message", a.Message.Text)
	w.Key("locations").Array().Object()
	writeLocation(w, a.At)
	if a.Subject != "" {
		w.Key("logicalLocations").Array().Object().Key("fullyQualifiedName").String(a.Subject).End().End()
	}
	w.End().End()
	w.Key("partialFingerprints").Object().Key("primaryLocationLineHash").String(fingerprint).End()
	if len(a.Related) > 0 {
		w.Key("relatedLocations").Array()
		for i, related := range a.Related {
			w.Object().Key("id").Int(i + 1)
			writeLocation(w, related.At)
			writeText(w, "message", related.Message.Text)
			w.End()
		}
		w.End()
	}
	w.End()
}

// braceEscaper keeps text from being read as a placeholder (SARIF 2.1.0, section 3.11.5).
var braceEscaper = strings.NewReplacer("{", "{{", "}", "}}")

func writeText(w *js.JSONWriter, key, text string) {
	w.Key(key).Object().Key("text").String(braceEscaper.Replace(text)).End()
}

func writeLocation(w *js.JSONWriter, at diagnostic.Range) {
	uri := url.URL{Path: at.File}
	w.Key("physicalLocation").Object()
	w.Key("artifactLocation").Object().Key("uri").String(uri.String()).Key("uriBaseId").String("%SRCROOT%").End()
	// GitHub requires a region, so a result about a whole file is located at its start.
	line, column := max(at.Line, 1), max(at.Column, 1)
	if at.EndLine < line || at.EndLine == line && at.EndColumn <= column {
		at.EndLine, at.EndColumn = line, column+1
	}
	w.Key("region").Object().Key("startLine").Int(line).Key("startColumn").Int(column).Key("endColumn").Int(at.EndColumn).Key("endLine").Int(at.EndLine)
	w.End().End()
}
