package rewrite

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tsad-dl/tsad-dl/extract/source"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// A span is a range of byte offsets in a module's text.
type span struct{ start, end int }

func getSpan(n syntax.Node) span { return span{n.Start(), n.End()} }

func (s span) contains(other span) bool { return s.start <= other.start && other.end <= s.end }

// A file is a module, with what its tree omits.
type file struct {
	*source.Module
	finder *Finder
	index  *syntax.TreeIndex

	// comments and tokens lie between the leaves of the tree. Tokens are keywords, punctuation and the parts of types.
	comments, tokens []span
	// tokenTexts has the text of each token, and so every name that a type mentions.
	tokenTexts map[string]bool
	// verbatim has the strings, template chunks and comments, whose lines must keep their indentation.
	verbatim []span
	newline  string
	// hasDynamicScope says that the module calls `eval`, or declares `undefined`.
	hasDynamicScope bool

	// These are computed on demand.
	usedNames  map[syntax.Node]map[string]bool // by scope
	keyCounts  map[syntax.Node]map[string]int  // by object literal
	starNames  map[syntax.Node][]string        // by ExportAll
	references map[syntax.Binding][]syntax.Node
}

func (finder *Finder) getFile(m *source.Module) *file {
	if f := finder.files[m]; f != nil {
		return f
	}
	f := &file{
		Module: m, finder: finder, index: syntax.NewTreeIndex(m.Tree), tokenTexts: map[string]bool{}, newline: "\n",
		usedNames: map[syntax.Node]map[string]bool{}, keyCounts: map[syntax.Node]map[string]int{}, references: map[syntax.Binding][]syntax.Node{},
	}
	if i := strings.IndexByte(m.Text, '\n'); i > 0 && m.Text[i-1] == '\r' {
		f.newline = "\r\n"
	}
	leaves := slices.DeleteFunc(slices.Collect(m.Tree.Nodes()), func(n syntax.Node) bool { return n.Kind() == syntax.Absent || n.Kind() >= syntax.Empty })
	slices.SortStableFunc(leaves, func(a, b syntax.Node) int { return cmp.Compare(a.Start(), b.Start()) }) // an import has its specifier first
	at := 0
	for _, n := range leaves {
		leaf := getSpan(n)
		if n.Kind() == syntax.Chunk { // with its delimiters, so that a backtick between leaves starts a type
			leaf = span{leaf.start - 1, leaf.end + 1}
		}
		f.scanGap(span{at, max(at, leaf.start)})
		if at = max(at, leaf.end); n.Kind() == syntax.Chunk || n.Kind() == syntax.String {
			f.verbatim = append(f.verbatim, leaf)
		}
		if n.Kind() == syntax.Ident {
			_, bound := n.Binding()
			f.hasDynamicScope = f.hasDynamicScope || n.Text() == "eval" || n.Text() == "undefined" && bound
		}
	}
	f.scanGap(span{at, len(m.Text)})
	finder.files[m] = f
	return f
}

// scanGap records the comments and tokens of a range that has no leaf.
func (f *file) scanGap(gap span) {
	for {
		rest := strings.TrimLeftFunc(f.getText(gap), js.IsSpace)
		if rest == "" {
			return
		}
		text := rest[:measureToken(rest)]
		token := span{gap.end - len(rest), gap.end - len(rest) + len(text)}
		if gap.start = token.end; len(text) > 1 && text[0] == '/' {
			f.comments, f.verbatim = append(f.comments, token), append(f.verbatim, token)
		} else {
			f.tokens, f.tokenTexts[text] = append(f.tokens, token), true
		}
	}
}

// measureToken returns the length of the comment, quoted text, word or other character that text starts with.
func measureToken(text string) int {
	first, size := utf8.DecodeRuneInString(text)
	switch {
	case strings.HasPrefix(text, "//"):
		return cmp.Or(max(strings.IndexAny(text, "\r\n\u2028\u2029"), 0), len(text))
	case strings.HasPrefix(text, "/*") && strings.Contains(text[2:], "*/"):
		return strings.Index(text[2:], "*/") + len("/**/")
	case first == '"' || first == '\'' || first == '`':
		for i := 1; i < len(text); i++ {
			switch text[i] {
			case '\\':
				i++
			case text[0]:
				return i + 1
			}
		}
	}
	rest := strings.TrimLeftFunc(text, func(r rune) bool { return r == '_' || r == '$' || unicode.IsLetter(r) || unicode.IsNumber(r) })
	return max(len(text)-len(rest), size)
}

func (f *file) getText(s span) string { return f.Text[s.start:s.end] }

// selectSpans returns those of the sorted spans that start in bounds.
func selectSpans(sorted []span, bounds span) []span {
	compare := func(s span, offset int) int { return cmp.Compare(s.start, offset) }
	from, _ := slices.BinarySearchFunc(sorted, bounds.start, compare)
	count, _ := slices.BinarySearchFunc(sorted[from:], bounds.end, compare)
	return sorted[from : from+count]
}

// selectSpansOutside returns those of the sorted spans that start in bounds, and in none of excluded.
func selectSpansOutside(sorted []span, bounds span, excluded []span) (selected []span) {
	at := bounds.start
	for _, s := range slices.SortedFunc(slices.Values(excluded), func(a, b span) int { return cmp.Compare(a.start, b.start) }) {
		selected = append(selected, selectSpans(sorted, span{at, min(s.start, bounds.end)})...)
		at = max(at, s.end)
	}
	return append(selected, selectSpans(sorted, span{at, bounds.end})...)
}

func (f *file) listCommentsOutside(bounds span, excluded []span) []span {
	return selectSpansOutside(f.comments, bounds, excluded)
}

// findToken returns the first token in bounds that has the text.
func (f *file) findToken(bounds span, text string) (span, bool) {
	for _, token := range selectSpans(f.tokens, bounds) {
		if f.getText(token) == text {
			return token, true
		}
	}
	return span{}, false
}

func (f *file) hasToken(bounds span, text string) bool {
	_, found := f.findToken(bounds, text)
	return found
}

// isAnnotated reports whether a Declarator with an initializer has a type.
func (f *file) isAnnotated(declarator syntax.Node) bool {
	name, initializer := declarator.TwoChildren()
	return f.hasToken(span{name.End(), initializer.Start()}, ":")
}

func (f *file) getLineNumber(offset int) int {
	line, _ := f.Position(offset)
	return line
}

// getIndent returns the indentation of the line that has offset.
func (f *file) getIndent(offset int) string {
	line := f.Lines().Line(f.getLineNumber(offset))
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// expandToLines returns s with its indentation and its line break if nothing else is on its lines, and else s.
func (f *file) expandToLines(s span) span {
	before, after := strings.TrimRight(f.Text[:s.start], " \t"), strings.TrimLeft(f.Text[s.end:], " \t")
	if rest, endsLine := strings.CutPrefix(after, f.newline); endsLine && (before == "" || strings.HasSuffix(before, "\n")) {
		return span{len(before), len(f.Text) - len(rest)}
	}
	return s
}

func (f *file) listReferences(binding syntax.Binding) []syntax.Node {
	if f.references[binding] == nil {
		f.references[binding] = slices.Collect(f.index.References(binding))
	}
	return f.references[binding]
}

// findEnclosingFunction returns the innermost function around n, or an Absent node.
func (f *file) findEnclosingFunction(n syntax.Node) syntax.Node {
	for n = f.index.Parent(n); n.Kind() != syntax.Absent && !syntax.IsFunction(n); {
		n = f.index.Parent(n)
	}
	return n
}

// getUsedNames returns the names of the identifiers in scope. Of the Program, it has only globals and top-level names.
func (f *file) getUsedNames(scope syntax.Node) map[string]bool {
	if f.usedNames[scope] == nil {
		f.usedNames[scope] = map[string]bool{}
		for n := range scope.Subtree() {
			if binding, bound := n.Binding(); n.Kind() == syntax.Ident && (scope.Kind() != syntax.Program || !bound || binding.TopLevel()) {
				f.usedNames[scope][n.Text()] = true
			}
		}
	}
	return f.usedNames[scope]
}

// reserveName returns base, with a number if need be, as a name that can be declared in scope without hiding another.
func (f *file) reserveName(scope syntax.Node, base string) string {
	local, topLevel := f.getUsedNames(scope), f.getUsedNames(f.Tree.Root())
	name := base
	for i := 2; local[name] || topLevel[name]; i++ {
		name = base + strconv.Itoa(i)
	}
	local[name] = true
	return name
}

// resolveImport returns the variable that binding is, at the end of any imports. found is false for
// a namespace, a default export or a package's export.
func (f *file) resolveImport(binding syntax.Binding) (_ *file, _ syntax.Binding, found bool) {
	if binding.Kind() != syntax.ImportBinding {
		return f, binding, true
	}
	imp, name := f.ImportOf(binding)
	if imp == nil || imp.Target == nil || imp.Node().Kind() != syntax.Import || len(f.Interop) > 0 {
		return nil, binding, false
	}
	origin := imp.Target.Resolve(name)
	if origin.Kind != source.Declared {
		return nil, binding, false
	}
	declared := origin.Module.Exports[origin.Export].Node()
	if declared.Kind() == syntax.Specifier {
		declared = declared.First()
	}
	binding, found = declared.Binding()
	return f.finder.getFile(origin.Module), binding, found
}
