package graph

import (
	"slices"
	"strings"

	"github.com/tsad-dl/tsad-dl/cmd/tsad-dl/internal/term"
	"github.com/tsad-dl/tsad-dl/queries"
	"github.com/tsad-dl/tsad-dl/queries/project"
)

// Colours that belong to no kind. Text is dark on a light fill, whatever is behind the diagram.
const (
	textColor      = "#1f2328"
	noteColor      = "#57606a"
	secondaryColor = "#9aa4af"
)

// causePrefix is written before a root cause, as it does on the page.
const causePrefix = "▲ "

// A nodeStyle is how a kind of file is drawn. Outlines tell the kinds apart without their colours.
type nodeStyle struct {
	legend, fill, line string
	// dotSwatch has the attributes of a table that looks like the node, for the legend.
	dotShape, dotStyle, dotSwatch string
	// mermaidShape has the brackets around a label, separated by a space.
	mermaidShape string
}

func (k Kind) getStyle() nodeStyle {
	return [kindCount]nodeStyle{
		Cause:     {causePrefix + "root cause", "#ffe0dc", "#c4291c", "box", "filled,bold", `border="2"`, "{{ }}"},
		Dragged:   {"dragged along", "#fff1cc", "#a86500", "box", "filled", `border="1"`, "[ ]"},
		TypesOnly: {"only types", "#f3f5f7", "#6e7781", "note", "filled,dashed", `border="1" style="dashed"`, "[/ /]"},
		Folded:    {"folds", "#dff5ec", "#16795b", "box", "filled,rounded", `border="1" style="rounded"`, "([ ])"},
	}[k]
}

// An edgeStyle is how a kind of edge is drawn. Lines and heads tell the kinds apart.
type edgeStyle struct {
	kind           queries.Edge
	meaning, color string
	// dotSwatch is the line and its head in characters, for the legend.
	dotStyle, dotHead, dotSwatch string
	mermaidLink                  string
}

func listEdgeStyles() []edgeStyle {
	return []edgeStyle{
		{queries.Import, "A imports B", "#3d4650", "solid", "normal", "━━▶", "-->"},
		{queries.Capture, "B holds an object of A", "#0a62c9", "dashed", "diamond", "╍╍◆", "-.->"},
		{queries.Leak, "B holds a live result of A", "#7d3fd1", "dashed", "odot", "╍╍○", "-.-o"},
		{queries.Needs, "B needs A, which cannot fold", "#c4291c", "solid", "onormalonormal", "━▷▷", "--o"},
		{queries.Stale, "B reads what A may change", "#b3257f", "dotted", "box", "┉┉■", "-.-x"},
	}
}

// getStyle returns how an edge is drawn: in its kind's colour only if it is part of a proof.
func (a diagramEdge) getStyle() edgeStyle {
	styles := listEdgeStyles()
	style := styles[max(0, slices.IndexFunc(styles, func(l edgeStyle) bool { return l.kind == a.Kind }))]
	if !a.Proof {
		style.color, style.dotSwatch = secondaryColor, "──▸"
	}
	return style
}

// formatLabel returns the text on an edge. One outside the proofs has none, so that it stays in the background.
func (a diagramEdge) formatLabel() string {
	switch {
	case !a.Proof:
		return ""
	case a.count > 1:
		return string(a.Kind) + " ×" + term.FormatNumber(a.count)
	}
	return string(a.Kind)
}

// A legendEntry is an edge of the legend.
type legendEntry struct {
	diagramEdge
	legend string
}

// listLegendEntries returns the kinds of node and of edge that the diagram has.
func (d *Diagram) listLegendEntries() (nodes []Kind, edgeEntries []legendEntry) {
	for _, n := range d.nodes {
		nodes = append(nodes, d.getKind(n))
	}
	slices.Sort(nodes)
	for _, style := range listEdgeStyles() {
		if slices.ContainsFunc(d.edges, func(a diagramEdge) bool { return a.Kind == style.kind }) {
			edgeEntries = append(edgeEntries, legendEntry{diagramEdge{Edge: Edge{Kind: style.kind, Proof: true}}, string(style.kind) + ": " + style.meaning})
		}
	}
	if slices.ContainsFunc(d.edges, func(a diagramEdge) bool { return !a.Proof }) {
		edgeEntries = append(edgeEntries, legendEntry{diagramEdge{Edge: Edge{Kind: queries.Import}}, "thin: not part of the proof"})
	}
	return slices.Compact(nodes), edgeEntries
}

// formatLabel returns a node's name, and the lines of smaller text below it.
func (d *Diagram) formatLabel(n node) (name string, notes []string) {
	if len(n.files) > 1 {
		switch {
		case n.scope == middleOfProof:
			return term.FormatCount(len(n.files), "more file", "more files") + " of the proof", nil
		case n.dir == "":
			name = "other files"
		case n.scope == restOfDirectory:
			name = truncateLabel(n.dir) + "…"
		default:
			name = truncateLabel(n.dir)
		}
		return name, formatKindCounts(d.model.countByKind(n.files))
	}
	file := d.model.Files[n.files[0]]
	if cause := file.Cause; cause != nil && len(cause.Blockers) > 0 {
		notes = []string{causePrefix + cause.Blockers[0].Rule}
		if cause.Frees > 0 {
			notes = append(notes, "a fix frees "+term.FormatBoundPrefix(cause.UpperBound)+term.FormatFileCount(cause.Frees))
		}
	}
	return truncateLabel(file.Path), notes
}

// formatKindCounts formats the nonzero counts.
func formatKindCounts(counts [kindCount]int) (parts []string) {
	words := [kindCount][2]string{
		Cause:     {"root cause", "root causes"},
		Dragged:   {"dragged along", "dragged along"},
		TypesOnly: {"with only types", "with only types"},
		Folded:    {"folds", "fold"},
	}
	for kind, count := range counts {
		if count > 0 {
			parts = append(parts, term.FormatCount(count, words[kind][0], words[kind][1]))
		}
	}
	return parts
}

// formatCaption returns the diagram's title, and a line about what it leaves out, which may be empty.
func (d *Diagram) formatCaption() (title, note string) {
	m := d.model
	var notes []string
	if d.isGrouped() {
		notes = append(notes, "Files are grouped")
	}
	if d.omittedEdgeCount > 0 {
		notes = append(notes, term.FormatCount(d.omittedEdgeCount, "edge is", "edges are")+" omitted")
	}
	if len(notes) > 0 {
		note = strings.Join(notes, ", and ") + ". A higher --max-nodes shows more."
	}
	if d.focus < 0 {
		var counts [kindCount]int
		for _, file := range m.Files {
			counts[file.Kind]++
		}
		return term.FormatFileCount(len(m.Files)) + ": " + strings.Join(formatKindCounts(counts), ", "), note
	}
	verb := " runs"
	switch m.Files[d.focus].Verdict {
	case project.Fold:
		verb = " folds"
	case project.Refused:
		verb = " is refused"
	}
	return "Why " + truncateLabel(m.Files[d.focus].Path) + verb, note
}

// maxLabelLength is the most characters of a path that a diagram shows.
const maxLabelLength = 64

// truncateLabel returns a path as one line that can be shown, without its middle if it is long.
func truncateLabel(path string) string {
	// XML, and so SVG, has no way to write these two.
	name := []rune(strings.NewReplacer("\ufffe", `\ufffe`, "\uffff", `\uffff`).Replace(term.Escape(path)))
	if len(name) > maxLabelLength {
		name = slices.Replace(name, maxLabelLength/4, len(name)-maxLabelLength*3/4+1, '…')
	}
	return string(name)
}
