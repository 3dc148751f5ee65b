package queries

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
)

// A factReader looks up the details of a verdict in the input relations.
type factReader struct{ db *facts.Database }

// selectRows returns the rows that start with key, oldest first. A relation that was not extracted has none.
func (p factReader) selectRows(relation string, key ...facts.Value) [][]facts.Value {
	if r := p.db.Find(relation); r != nil {
		return r.Select([]int{0, 1, 2, 3}[:len(key)], key...)
	}
	return nil
}

func (p factReader) hasRow(relation string, row ...facts.Value) bool {
	r := p.db.Find(relation)
	return r != nil && r.Has(row...)
}

func (p factReader) newPosition(file, line, column facts.Value) diagnostic.Position {
	at := diagnostic.Position{File: p.db.Text(file)}
	at.Line, _ = p.db.AsInt(line)
	at.Column, _ = p.db.AsInt(column)
	return at
}

// listOwnBlockers returns a file's own causes, those of the specification before ours. Code that writes
// what a fold read is a cause even where extraction made no blocker of it.
func (p factReader) listOwnBlockers(file facts.Value) []diagnostic.Diagnostic {
	return p.listBlockers(file, "")
}

// listAllBlockers includes the causes that matter only once the file's others are fixed.
func (w *WhatIf) listAllBlockers(file facts.Value) []diagnostic.Diagnostic {
	return w.listBlockers(file, "", facts.ExtraPrefix)
}

// listBlockers reads the relations whose names have one of the prefixes.
func (p factReader) listBlockers(file facts.Value, prefixes ...string) (blockers []diagnostic.Diagnostic) {
	var writes [][]facts.Value
	for _, prefix := range prefixes {
		for _, row := range p.selectRows(prefix+"blocker", file) {
			b := newDiagnostic(p.newPosition(file, row[2], row[3]), p.db.Text(row[1]), p.db.Text(row[4]))
			if hints := p.selectRows(prefix+"hint", row[:4]...); len(hints) > 0 {
				b.Fixes = diagnostic.ManualFix(p.db.Text(hints[0][4]))
			}
			for _, quote := range p.selectRows(prefix+"quote", file, row[2], row[3], row[4]) {
				kind, _ := p.db.AsInt(quote[4])
				start, _ := p.db.AsInt(quote[5])
				end, _ := p.db.AsInt(quote[6])
				b.Message.Quotes = append(b.Message.Quotes, diagnostic.Quote{Kind: diagnostic.QuoteKind(kind), Start: start, End: end})
			}
			blockers = append(blockers, b)
		}
		writes = append(writes, p.selectRows(prefix+"writes", file)...)
	}
	isReported := map[int]bool{}
	for _, b := range blockers {
		isReported[b.At.Line] = true
	}
	for _, row := range writes {
		if write := p.describeWrite(row); !isReported[write.At.Line] && p.isRead(row[1], prefixes) && (len(isReported) == 0 || len(prefixes) > 1) {
			blockers = append(blockers, write)
		}
	}
	slices.SortStableFunc(blockers, func(a, b diagnostic.Diagnostic) int { return cmp.Compare(rankRule(a.Rule), rankRule(b.Rule)) })
	return blockers
}

func (p factReader) isRead(object facts.Value, prefixes []string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool {
		reads := p.db.Find(prefix + "reads")
		return reads != nil && len(reads.Select([]int{1}, object)) > 0
	})
}

func rankRule(rule string) int {
	if strings.HasPrefix(rule, "X-") {
		return 1
	}
	return 0
}

// describeWrite describes a row of the relation writes.
func (p factReader) describeWrite(row []facts.Value) diagnostic.Diagnostic {
	d := newDiagnostic(p.newPosition(row[0], row[2], row[3]), "X-Effect", "")
	d.Message = diagnostic.Sprintf("this may write to an object that a fold reads (%s)", diagnostic.Value(p.db.Text(row[1])))
	d.Fixes = diagnostic.ManualFix("Make a changed copy instead; this changes behaviour if other code reads the write")
	return d
}

func newDiagnostic(at diagnostic.Position, rule, message string) diagnostic.Diagnostic {
	return diagnostic.Diagnostic{Rule: rule, Severity: diagnostic.Warning, At: diagnostic.Range{Position: at}, Message: diagnostic.Text(message)}
}

// listColumnTexts returns the texts in one column of rows, sorted.
func (p factReader) listColumnTexts(rows [][]facts.Value, column int) []string {
	texts := make([]string, len(rows))
	for i, row := range rows {
		texts[i] = p.db.Text(row[column])
	}
	slices.Sort(texts)
	return texts
}
