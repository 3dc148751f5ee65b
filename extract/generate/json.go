package generate

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/tsad-dl/tsad-dl/extract/internal/jsonc"
	"github.com/tsad-dl/tsad-dl/js"
)

// ParseJSON reads a document, which may have comments and trailing commas. An error starts with name.
func ParseJSON(name, text string) (*Document, error) {
	if valid := strings.ToValidUTF8(text, "\xff"); !utf8.ValidString(text) {
		line := 1 + strings.Count(valid[:strings.IndexByte(valid, 0xff)], "\n")
		return nil, fmt.Errorf("%s:%d: the text is not UTF-8", name, line)
	}
	root, err := jsonc.Parse(name, []byte(text))
	if err != nil {
		return nil, err
	}
	r := jsonReader{text: strings.TrimPrefix(text, "\uFEFF")}
	start, _ := root.Span()
	above := r.readComments(start)
	a, err := r.readAnnotation(root)
	if err != nil {
		return nil, err
	}
	return &Document{Value: root.Value(), root: a.withComments(comments{above: above, below: r.readComments(len(r.text))})}, nil
}

// A jsonReader finds the comments between the values of a parsed document.
type jsonReader struct {
	text string
	// offset is where the text that has not been searched starts.
	offset int
}

// readAnnotation collects the comments inside n, and checks its numbers.
func (r *jsonReader) readAnnotation(n *jsonc.Node) (a *annotation, err error) {
	start, end := n.Span()
	if n.Kind() == js.KindNumber {
		if _, err := parseNumber(r.text[start:end]); err != nil {
			return nil, n.Errorf("%v", err)
		}
	}
	for i, child := range n.Children {
		var step any = i
		var around comments
		if child.Key != nil {
			keyStart, keyEnd := child.Key.Span()
			step, around.above = child.Key.Text(), r.readComments(keyStart)
			r.offset = keyEnd
		}
		childStart, _ := child.Span()
		around.above = append(around.above, r.readComments(childStart)...)
		inner, err := r.readAnnotation(child)
		if err != nil {
			return nil, err
		}
		if i+1 < len(n.Children) {
			around.inline = r.readInlineComments(getMemberStart(n.Children[i+1]))
		} else {
			around.inline = r.readInlineComments(end)
			around.below = r.readComments(end)
		}
		a = a.withChild(step, inner.withComments(around))
	}
	if n.Scalar == nil {
		a = a.withComments(comments{above: r.readComments(end)}) // those in an empty array or object
	}
	r.offset = end
	return a, nil
}

func getMemberStart(n *jsonc.Node) int {
	if n.Key != nil {
		n = n.Key
	}
	start, _ := n.Span()
	return start
}

var (
	jsonComment    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`//(.*)|/\*((?s).*?)\*/`) })
	jsonRestOfLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?://.*|/\*(?s:.*?)\*/|[^/\n])*`) })
)

// readInlineComments is readComments for those that start on the current line.
func (r *jsonReader) readInlineComments(end int) []string {
	if gap := r.text[r.offset:end]; strings.Contains(gap, "/") {
		return r.readComments(r.offset + len(jsonRestOfLine().FindString(gap)))
	}
	return nil
}

// readComments returns the lines of the comments before end. No value may start before end.
func (r *jsonReader) readComments(end int) (lines []string) {
	gap := r.text[r.offset:end]
	if r.offset = end; !strings.Contains(gap, "/") {
		return nil
	}
	for _, match := range jsonComment().FindAllStringSubmatch(gap, -1) {
		if strings.HasPrefix(match[0], "//") {
			lines = append(lines, match[1])
		}
		for line := range strings.Lines(strings.TrimSpace(match[2])) {
			lines = append(lines, strings.TrimPrefix(strings.TrimSpace(line), "*"))
		}
	}
	return lines
}
