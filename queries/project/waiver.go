package project

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js/syntax"
	"github.com/tsad-dl/tsad-dl/queries"
)

var waiverPattern = regexp.MustCompile(`(?://|/\*+)[ \t]*tsad-dl-waive\b([^\r\n]*?)(?:\*/|[\r\n]|\z)`)

// A waiverKey is a rule, and the line whose findings of that rule are waived.
type waiverKey struct {
	rule string
	line int
}

// applyWaivers moves the waived findings of result to Waived. It reads only files that have a finding.
func (s *Snapshot) applyWaivers(result *CheckResult) (err error) {
	reasonsByFile := map[string]map[waiverKey]diagnostic.Related{}
	result.Findings = slices.DeleteFunc(result.Findings, func(f queries.Finding) bool {
		reasons, known := reasonsByFile[f.At.File]
		if file := s.File(f.At.File); !known && file != nil && err == nil {
			reasons, err = readWaivers(file.Module)
			reasonsByFile[f.At.File] = reasons
		}
		reason, isWaived := reasons[waiverKey{f.Rule, f.At.Line}]
		if isWaived {
			f.Related = append(slices.Clip(f.Related), reason)
			result.Waived = append(result.Waived, f)
		}
		return isWaived
	})
	return err
}

// readWaivers returns the reason of each waiver in m. One after code covers its own line, and one on
// a line of its own the next line that is not a line comment.
func readWaivers(m *source.Module) (map[waiverKey]diagnostic.Related, error) {
	if !waiverPattern.MatchString(m.Text) || m.Tree == nil {
		return nil, nil
	}
	masked := []byte(m.Text) // so that no match starts in a literal
	for n := range m.Tree.Nodes() {
		if kind := n.Kind(); kind == syntax.String || kind == syntax.Chunk || kind == syntax.RegExp {
			for offset := n.Start(); offset < n.End(); offset++ {
				masked[offset] = '_'
			}
		}
	}
	reasons := map[waiverKey]diagnostic.Related{}
	for _, match := range waiverPattern.FindAllSubmatchIndex(masked, -1) {
		at := locateSpan(m, match[0], match[3])
		line := at.Line
		rules, reason, _ := strings.Cut(m.Text[match[2]:match[3]], ": ")
		if strings.TrimSpace(rules) == "" || strings.TrimSpace(reason) == "" {
			return nil, fmt.Errorf("%s: a waiver expects a rule and a reason, as in `// tsad-dl-waive RULE: reason`", at)
		}
		if strings.TrimSpace(m.Lines().Line(line)) == strings.TrimSpace(m.Text[match[0]:match[1]]) {
			lastLine, _ := m.Position(len(m.Text))
			for line++; line < lastLine && strings.HasPrefix(strings.TrimSpace(m.Lines().Line(line)), "//"); {
				line++
			}
		}
		for rule := range strings.SplitSeq(rules, ",") {
			reasons[waiverKey{strings.TrimSpace(rule), line}] = diagnostic.Related{At: at, Message: diagnostic.Source(strings.TrimSpace(reason))}
		}
	}
	return reasons, nil
}
