package generate

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// lineWidth is the most columns that a list takes before each item gets a line.
const lineWidth = 100

// A code is source text that has yet to be broken into lines: open, the items separated by commas, close.
type code struct {
	open, close string
	items       []*code
	layout      layout
	// width is that of the whole on one line.
	width int
	// comments are written by the list or the module that has this as an item.
	comments *comments
}

type layout uint8

const (
	asArray  layout = iota
	asObject        // on one line, its items have a space on each side
	asCall          // it keeps a lone argument on the line of its parentheses
	asChain         // its items follow one another without commas, and it is never broken
)

func measureWidth(text string) int {
	if strings.Contains(text, "\n") {
		return lineWidth
	}
	return utf8.RuneCountInString(text)
}

func newToken(text string) *code { return &code{open: text, width: measureWidth(text)} }

func newList(layout layout, open string, items []*code, closing string) *code {
	c := &code{open: open, close: closing, items: items, layout: layout, width: measureWidth(open) + measureWidth(closing)}
	for _, item := range items {
		if c.width += item.width + len(", "); item.comments != nil {
			c.width += lineWidth // a line comment needs a line break
		}
	}
	if len(items) > 0 && layout != asObject {
		c.width -= len(", ")
	}
	return c
}

// wrap puts text on each side of c, and returns c.
func (c *code) wrap(before, after string) *code {
	c.open, c.close = before+c.open, c.close+after
	c.width += measureWidth(before) + measureWidth(after)
	return c
}

func (c *code) String() string {
	var out strings.Builder
	c.writeLines(&out, 0, "")
	return out.String()
}

// withComments adds outer's comments around those of c, and returns c.
func (c *code) withComments(outer comments) *code {
	if inner := c.comments; inner != nil {
		c.comments = &comments{slices.Concat(outer.above, inner.above), slices.Concat(inner.inline, outer.inline), slices.Concat(inner.below, outer.below)}
	} else if !outer.isEmpty() {
		c.comments = new(outer)
	}
	return c
}

// writeLines writes c and its terminator with its comments, from the start of an indented line.
func (c *code) writeLines(out *strings.Builder, depth int, terminator string) {
	var around comments
	if c.comments != nil {
		around = *c.comments
	}
	for _, line := range around.above {
		out.WriteString(formatComment(line))
		startLine(out, depth)
	}
	c.write(out, depth, lineWidth-depth*len(indentation)-len(terminator))
	out.WriteString(terminator)
	for _, line := range around.inline {
		out.WriteString(" " + formatComment(line))
	}
	for _, line := range around.below {
		startLine(out, depth)
		out.WriteString(formatComment(line))
	}
}

func startLine(out *strings.Builder, depth int) {
	out.WriteByte('\n')
	for range depth {
		out.WriteString(indentation)
	}
}

const indentation = "  "

// write writes c on one line if that takes no more than maxWidth.
func (c *code) write(out *strings.Builder, depth, maxWidth int) {
	out.WriteString(c.open)
	switch {
	case len(c.items) == 0:
	case c.width <= maxWidth || c.layout == asChain:
		c.writeInline(out)
	case c.layout == asCall && len(c.items) == 1 && len(c.items[0].items) > 0 && c.items[0].comments == nil:
		c.items[0].write(out, depth, 0)
	default:
		for _, item := range c.items {
			startLine(out, depth+1)
			item.writeLines(out, depth+1, ",")
		}
		startLine(out, depth)
	}
	out.WriteString(c.close)
}

func (c *code) writeInline(out *strings.Builder) {
	padding, separator := "", ", "
	switch c.layout {
	case asObject:
		padding = " "
	case asChain:
		separator = ""
	}
	out.WriteString(padding)
	for i, item := range c.items {
		if i > 0 {
			out.WriteString(separator)
		}
		item.write(out, 0, item.width)
	}
	out.WriteString(padding)
}
