package htmlreport

import (
	"regexp"
	"slices"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js/syntax"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// An excerpt is the code before a position, at it and after it.
type excerpt [3]string

// The most bytes of source that an excerpt has before its position, and from there on.
const (
	maxBefore = 80
	maxAfter  = 120
)

// An excerpter cuts excerpts from the modules of a project.
//
// Unlike a terminal's excerpt, which is a whole line, one for the page is only the code that a step
// is about: an import statement, or an expression with the members and calls that follow it.
// Comments go, and strings are blanked unless they name a module or a property.
type excerpter struct {
	snapshot *project.Snapshot
	// statements has each module's top level, since one may import thousands of files.
	statements map[*source.Module][]syntax.Node
	// Between the leaves of a tree, comments and the strings of types are all that is free text.
	comment, quoted *regexp.Regexp
}

func newExcerpter(snapshot *project.Snapshot) *excerpter {
	return &excerpter{
		snapshot:   snapshot,
		statements: map[*source.Module][]syntax.Node{},
		comment:    regexp.MustCompile(`//.*|/\*(?s:.*?)(\*/|$)`),
		quoted:     regexp.MustCompile(`["'](?s:.*)["']|["'](?s:.*)`),
	}
}

// createExcerpt returns the excerpt for width UTF-16 units at a position or, if width is 0, for the innermost
// node there. A file that does not parse has none, since nothing tells where its strings are.
func (e *excerpter) createExcerpt(position diagnostic.Position, width int) *excerpt {
	file := e.snapshot.File(position.File)
	if file == nil || file.Module.Tree == nil || position.Line == 0 {
		return nil
	}
	m := file.Module
	start := m.Lines().Offset(position.Line, position.Column)
	path := e.findEnclosingNodes(m, start)
	if len(path) == 0 {
		return nil
	}
	end := path[len(path)-1].End()
	if width > 0 {
		end = m.Lines().Offset(position.Line, position.Column+width)
	}
	from, to := widenToContext(path, start, end)
	var opening, closing string
	if start-from > maxBefore {
		from, opening = start, "… "
	}
	if limit := alignToRune(m.Text, start+maxAfter); to > limit {
		end, to, closing = min(end, limit), limit, " …"
	}
	statement := path[0]
	return &excerpt{
		opening + e.formatRedactedCode(m, statement, from, start),
		e.formatRedactedCode(m, statement, start, end),
		e.formatRedactedCode(m, statement, end, to) + closing,
	}
}

// alignToRune moves an offset on to the start of a character, or to the end of the text.
func alignToRune(text string, offset int) int {
	for offset < len(text) && !utf8.RuneStart(text[offset]) {
		offset++
	}
	return min(offset, len(text))
}

// findEnclosingNodes returns the nodes that hold an offset, from its statement inwards.
func (e *excerpter) findEnclosingNodes(m *source.Module, offset int) []syntax.Node {
	if e.statements[m] == nil {
		e.statements[m] = slices.Collect(m.Tree.Root().Children())
	}
	statements := e.statements[m]
	i := sort.Search(len(statements), func(i int) bool { return statements[i].End() > offset })
	if i == len(statements) || statements[i].Start() > offset {
		return nil
	}
	return append([]syntax.Node{statements[i]}, statements[i].FindDescendantsAt(offset)...)
}

// widenToContext widens the code from start to end to what a reader needs in order to know it.
func widenToContext(path []syntax.Node, start, end int) (from, to int) {
	if statement := path[0]; isImport(statement) {
		return statement.Start(), statement.End()
	}
	from, to = start, end
	for i, n := range slices.Backward(path) {
		switch kind := n.Kind(); {
		case n.Start() == from && n.End() <= to:
		case kind == syntax.Member, kind == syntax.ImportCall,
			(kind == syntax.Index || kind == syntax.Call || kind == syntax.New) && i+1 < len(path) && path[i+1] == n.First():
			from, to = n.Start(), max(to, n.End())
		default:
			return from, to
		}
	}
	return from, to
}

func isImport(n syntax.Node) bool {
	kind := n.Kind()
	return kind == syntax.Import || kind == syntax.ExportFrom || kind == syntax.ExportAll
}

// formatRedactedCode returns a part of a statement on one line, without its comments and its strings.
func (e *excerpter) formatRedactedCode(m *source.Module, statement syntax.Node, from, to int) string {
	if from == to {
		return ""
	}
	var code strings.Builder
	// copySource copies the source up to an offset. All of it is between leaves, or a leaf that is not text.
	copySource := func(end int) {
		if end = min(end, to); from < end {
			text := m.Text[from:end]
			if strings.ContainsAny(text, `/"'`) {
				text = e.quoted.ReplaceAllString(e.comment.ReplaceAllString(text, " "), `"…"`)
			}
			code.WriteString(text)
			from = end
		}
	}
	var visit func(parent syntax.Node)
	visit = func(parent syntax.Node) {
		for n := range parent.Children() {
			if n.Kind() == syntax.Absent || n.End() <= from || n.Start() >= to {
				continue
			}
			if placeholder, isText := getPlaceholder(n); !isText {
				visit(n)
			} else {
				copySource(n.Start())
				if n.Kind() == syntax.String && isName(m, parent, n) {
					placeholder = m.Text[from:min(n.End(), to)]
				}
				code.WriteString(placeholder)
				from = n.End()
			}
		}
	}
	visit(statement)
	copySource(to)
	return term.Escape(collapseWhitespace(code.String()))
}

// getPlaceholder returns what stands for a node that is free text.
func getPlaceholder(n syntax.Node) (placeholder string, isText bool) {
	switch n.Kind() {
	case syntax.String:
		return `"…"`, true
	case syntax.Chunk:
		return "…", n.End() > n.Start()
	case syntax.RegExp:
		return "/…/", true
	case syntax.JSX:
		return "<…/>", true
	}
	return "", false
}

// isName reports whether a string names a module or a property.
func isName(m *source.Module, parent, n syntax.Node) bool {
	switch parent.Kind() {
	case syntax.Index, syntax.Specifier:
		return n != parent.First() || parent.Kind() == syntax.Specifier
	case syntax.Property, syntax.Method:
		return n == parent.First()
	}
	return isImport(parent) || m.ImportAt(parent) != nil && m.ImportAt(parent).Literal() == n
}

// collapseWhitespace makes one space of each run of white space.
func collapseWhitespace(code string) string {
	line := strings.Join(strings.Fields("."+code+"."), " ")
	return line[1 : len(line)-1]
}
