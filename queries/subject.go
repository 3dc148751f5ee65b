package queries

import (
	"strconv"
	"strings"

	"github.com/tsad-dl/tsad-dl/facts"
)

// subjectRelations are those that findValueID reads for a row of finding.
var subjectRelations = []string{"export", "field", "item"}

// findValueID returns the id of the value that a finding names or that its subject leads to, or -1.
func (p factReader) findValueID(finding []facts.Value) int {
	value, found := finding[len(finding)-1], true
	if len(finding) <= valueColumn {
		value, found = p.resolveSubject(finding[fileColumn], p.db.Text(finding[subjectColumn]))
	}
	if id, isInt := p.db.AsInt(value); found && isInt {
		return id
	}
	return -1
}

// resolveSubject reads a subject as an export's name and a path, as in `api.ports[0]["a/b"]`. It returns the
// last value on the way that exists, so a finding about a missing key points at the object that lacks it.
func (p factReader) resolveSubject(file facts.Value, subject string) (value facts.Value, found bool) {
	value, rest, found := p.resolveName("export", file, subject)
	for found && rest != "" {
		next, after, ok := p.resolveSegment(value, rest)
		if !ok {
			break
		}
		value, rest = next, after
	}
	return value, found
}

func (p factReader) resolveSegment(from facts.Value, path string) (to facts.Value, rest string, ok bool) {
	path = strings.TrimPrefix(path, ".")
	inside, bracketed := strings.CutPrefix(path, "[")
	if !bracketed {
		return p.resolveName("field", from, path)
	}
	if quoted, err := strconv.QuotedPrefix(inside); err == nil {
		key, _ := strconv.Unquote(quoted)
		to, ok = p.lookUpChild("field", from, key)
		return to, strings.TrimPrefix(inside[len(quoted):], "]"), ok
	}
	digits, rest, _ := strings.Cut(inside, "]")
	if index, err := strconv.Atoi(digits); err == nil {
		if rows := p.selectRows("item", from, p.db.Int(index)); len(rows) > 0 {
			return rows[0][2], rest, true
		}
	}
	return from, path, false
}

// resolveName takes the shortest name that exists. A policy that joins keys with cat does not quote
// them, so a name may have dots, as `app.kubernetes.io/name` does.
func (p factReader) resolveName(relation string, from facts.Value, path string) (to facts.Value, rest string, ok bool) {
	const maxNameLength = 1 << 10
	for end := range min(len(path), maxNameLength) + 1 {
		if end == len(path) || path[end] == '.' || path[end] == '[' {
			if to, ok = p.lookUpChild(relation, from, path[:end]); ok {
				return to, path[end:], true
			}
		}
	}
	return from, path, false
}

// lookUpChild returns the third column of the row that starts with from and name.
func (p factReader) lookUpChild(relation string, from facts.Value, name string) (facts.Value, bool) {
	if symbol, known := p.db.FindSymbol(name); known {
		if rows := p.selectRows(relation, from, symbol); len(rows) > 0 {
			return rows[0][2], true
		}
	}
	return from, false
}
