package graph

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// WriteDOT writes the diagram for Graphviz.
func (d *Diagram) WriteDOT(w io.Writer) {
	fmt.Fprintln(w, "digraph taint {")
	fmt.Fprintf(w, "  graph [rankdir=LR, nodesep=0.22, ranksep=0.35, pad=0.25, fontname=Helvetica, fontsize=10, fontcolor=%q];\n", textColor)
	fmt.Fprintf(w, "  node [fontname=Helvetica, fontsize=12, fontcolor=%q, height=0.38, margin=\"0.14,0.07\"];\n", textColor)
	fmt.Fprintln(w, "  edge [fontname=Helvetica, fontsize=10, arrowsize=0.8];")
	for i, n := range d.nodes {
		name, notes := d.formatLabel(n)
		style, text, extra := d.getKind(n).getStyle(), escapeDOT(name), ""
		switch {
		case d.isFocus(n):
			text, extra = "<b>"+text+"</b>", ", peripheries=2"
		case len(n.files) > 1:
			style.dotShape, style.dotStyle = "folder", strings.TrimSuffix(style.dotStyle, ",rounded")
		}
		fmt.Fprintf(w, "  n%d [label=<%s%s>, %s%s];\n", i, text, formatDOTNotes(notes), style.formatDOTAttributes(), extra)
	}
	for _, a := range d.edges {
		fmt.Fprintf(w, "  n%d -> n%d [%s", a.From, a.To, a.formatDOTAttributes())
		if label := a.formatLabel(); label != "" {
			fmt.Fprintf(w, ", label=< %s >, fontcolor=%q, weight=4", escapeDOT(label), a.getStyle().color)
		}
		fmt.Fprintln(w, "];")
	}
	d.writeDOTCaption(w)
	fmt.Fprintln(w, "}")
}

// writeDOTCaption writes the title and the legend as the graph's label. A legend of real nodes and edges
// would take part in the layout, and stretch it.
func (d *Diagram) writeDOTCaption(w io.Writer) {
	const edgesPerRow = 2
	title, note := d.formatCaption()
	nodes, edgeEntries := d.listLegendEntries()
	row := func(cells string) {
		fmt.Fprintf(w, "    <tr><td><table border=\"0\" cellspacing=\"3\"><tr>%s</tr></table></td></tr>\n", cells)
	}
	fmt.Fprintln(w, `  label=<<table border="0" cellspacing="0" cellpadding="0"><tr><td height="16"></td></tr>`)
	if note != "" {
		note = formatDOTNotes([]string{note})
	}
	row(fmt.Sprintf(`<td><font point-size="13"><b>%s</b></font>%s</td>`, escapeDOT(title), note))
	swatches := ""
	for _, kind := range nodes {
		style := kind.getStyle()
		swatches += fmt.Sprintf(`<td><table %s cellborder="0" bgcolor=%q color=%q><tr><td> %s </td></tr></table></td>`, style.dotSwatch, style.fill, style.line, style.legend)
	}
	row(swatches)
	var lines []string
	for samples := range slices.Chunk(edgeEntries, edgesPerRow) {
		swatches = ""
		for _, s := range samples {
			swatches += fmt.Sprintf(`<td align="left">A <font color=%q>%s</font> B</td><td align="left">%s  </td>`, s.getStyle().color, s.getStyle().dotSwatch, s.legend)
		}
		lines = append(lines, swatches)
	}
	if len(lines) > 0 {
		row(strings.Join(lines, "</tr><tr>"))
	}
	fmt.Fprintln(w, "  </table>>;")
}

func (l nodeStyle) formatDOTAttributes() string {
	return fmt.Sprintf("shape=%s, style=%q, fillcolor=%q, color=%q", l.dotShape, l.dotStyle, l.fill, l.line)
}

func (a diagramEdge) formatDOTAttributes() string {
	style, width := a.getStyle(), 0.7
	if a.Proof {
		width = 1.7
	}
	return fmt.Sprintf("style=%s, arrowhead=%s, color=%q, penwidth=%g", style.dotStyle, style.dotHead, style.color, width)
}

func formatDOTNotes(notes []string) string {
	var lines strings.Builder
	for _, note := range notes {
		fmt.Fprintf(&lines, `<br/><font point-size="10" color=%q>%s</font>`, noteColor, escapeDOT(note))
	}
	return lines.String()
}

// escapeDOT escapes text for an HTML-like label, where Graphviz also expands escapes such as \N.
func escapeDOT(text string) string {
	return strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", `\`, `\\`, "]", "&#93;").Replace(text)
}
