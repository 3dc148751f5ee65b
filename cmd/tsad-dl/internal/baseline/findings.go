package baseline

import (
	"cmp"
	"slices"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// A Finding is an entry that accepts one finding with the same fields.
type Finding struct {
	Rule    string `json:"rule"`
	File    string `json:"file"`
	Subject string `json:"subject"`
	Message string `json:"message"`
}

// A Comparison is how the findings of a check differ from a baseline.
type Comparison struct {
	AcceptedCount int
	// Resolved has the entries that accept no finding.
	Resolved []Finding
	Updated  bool
}

// CompareFindings removes from result the findings that b accepts. With update, b then accepts exactly all of them.
func (b *Baseline) CompareFindings(result *project.CheckResult, update bool) *Comparison {
	c := &Comparison{Updated: update}
	entryCounts, findingCounts, current := map[Finding]int{}, map[Finding]int{}, []Finding{}
	for _, f := range result.Findings {
		current = append(current, newFinding(f))
		findingCounts[newFinding(f)]++
	}
	for _, entry := range b.Findings {
		if entryCounts[entry]++; entryCounts[entry] > findingCounts[entry] {
			c.Resolved = append(c.Resolved, entry)
		}
	}
	// Of more equal findings than entries any may be the new one, so all are reported.
	result.Findings = slices.DeleteFunc(result.Findings, func(f queries.Finding) bool {
		return update || findingCounts[newFinding(f)] <= entryCounts[newFinding(f)]
	})
	c.AcceptedCount = len(current) - len(result.Findings)
	if update {
		b.Findings = current
		slices.SortFunc(b.Findings, func(x, y Finding) int {
			return cmp.Or(cmp.Compare(x.File, y.File), cmp.Compare(x.Subject, y.Subject), cmp.Compare(x.Rule, y.Rule), cmp.Compare(x.Message, y.Message))
		})
	}
	return c
}

func newFinding(f queries.Finding) Finding { return Finding{f.Rule, f.File, f.Subject, f.Message.Text} }

// WriteFindings writes entries as an array.
func WriteFindings(w *js.JSONWriter, entries []Finding) {
	w.Array()
	for _, entry := range entries {
		w.Object().Key("rule").String(entry.Rule).Key("file").String(entry.File).Key("subject").String(entry.Subject)
		w.Key("message").String(entry.Message).End()
	}
	w.End()
}
