package generate

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/tsad-dl/tsad-dl/js"
)

// An annotation holds what the input says about a value besides the value itself. Annotations form
// a sparse tree parallel to the values: nil means that neither a value nor its parts have any.
type annotation struct {
	comments
	// children are keyed by property name or element index. Each is removed when it is written.
	children map[any]*annotation
	// order is the position among the parent's children.
	order int
	// anchor is set if the value has a YAML anchor or is an alias. The anchor then has the children.
	anchor  *anchor
	isAlias bool
	// merges are the anchors after a mapping's `<<`, and mergedFrom has the keys taken from them.
	merges     []*anchor
	mergedFrom map[string]*anchor
}

// comments are the lines of comment around a value, without comment markers.
type comments struct {
	above, inline, below []string
}

func (c *comments) isEmpty() bool { return len(c.above)+len(c.inline)+len(c.below) == 0 }

// withComments returns a, allocated if need be, with outer's comments around its own.
func (a *annotation) withComments(outer comments) *annotation {
	if outer.isEmpty() {
		return a
	}
	a = cmp.Or(a, &annotation{})
	a.above, a.inline, a.below = slices.Concat(outer.above, a.above), append(a.inline, outer.inline...), append(a.below, outer.below...)
	return a
}

// withChild returns a, allocated if need be, with child at step.
func (a *annotation) withChild(step any, child *annotation) *annotation {
	if child == nil {
		return a
	}
	if a = cmp.Or(a, &annotation{}); a.children == nil {
		a.children = map[any]*annotation{}
	}
	child.order, a.children[step] = len(a.children), child
	return a
}

func (a *annotation) getChild(step any) *annotation {
	if a == nil {
		return nil
	}
	return a.children[step]
}

func (a *annotation) takeChild(step any) *annotation {
	child := a.getChild(step)
	if child != nil {
		delete(a.children, step)
	}
	return child
}

// takeComments removes and returns a's comments. Those of children that were not written, such as
// the keys of an envelope, go above.
func (a *annotation) takeComments() (taken comments) {
	if a == nil {
		return taken
	}
	if a.anchor != nil && !a.anchor.hasAlias { // it has no const to take the comments
		a.withChild(a.anchor, a.anchor.valueAnnotation)
	}
	taken, a.comments = a.comments, comments{}
	for _, child := range slices.SortedFunc(maps.Values(a.children), func(x, y *annotation) int { return x.order - y.order }) {
		c := child.takeComments()
		taken.above = append(taken.above, slices.Concat(c.above, c.inline, c.below)...)
	}
	a.children = nil
	return taken
}

// formatComment returns a line comment. It replaces invisible characters, some of which would end it.
func formatComment(text string) string {
	text = strings.Map(func(r rune) rune {
		if r == '\t' || unicode.IsPrint(r) {
			return r
		}
		return ' '
	}, text)
	// The space keeps text from forming a directive such as `//#` or `///`.
	return strings.TrimRightFunc("// "+strings.TrimPrefix(text, " "), js.IsSpace)
}

func formatComments(lines []string) string {
	formatted := make([]string, len(lines))
	for i, line := range lines {
		formatted[i] = formatComment(line)
	}
	return strings.Join(formatted, "\n")
}
