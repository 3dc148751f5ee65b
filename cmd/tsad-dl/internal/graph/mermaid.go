package graph

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"
)

// WriteMermaid writes the diagram as a Mermaid flowchart.
func (d *Diagram) WriteMermaid(w io.Writer) {
	m := mermaidWriter{w: w}
	title, note := d.formatCaption()
	fmt.Fprintf(w, "flowchart TB\n  subgraph project[%s]\n    direction LR\n", formatMermaidLabel(title))
	for i, n := range d.nodes {
		name, notes := d.formatLabel(n)
		id, kind := "n"+strconv.Itoa(i), d.getKind(n)
		shape := kind.getStyle().mermaidShape
		if len(n.files) > 1 {
			shape = "[[ ]]"
		}
		m.writeNode(id, kind, shape, append([]string{name}, notes...)...)
		if d.isFocus(n) {
			fmt.Fprintf(w, "    style %s stroke-width:4px,font-weight:bold\n", id)
		}
	}
	for _, a := range d.edges {
		m.writeLink("n"+strconv.Itoa(a.From), a, a.formatLabel(), "n"+strconv.Itoa(a.To))
	}
	fmt.Fprintln(w, "  end")
	m.writeLegend(d, note)
	m.writeStyles()
}

// A mermaidWriter writes a flowchart, and remembers what its nodes and links are to look like.
type mermaidWriter struct {
	w     io.Writer
	nodes [kindCount][]string
	// links has the style of each link, since Mermaid knows a link only by its number.
	links []string
}

func (m *mermaidWriter) writeNode(id string, kind Kind, shape string, lines ...string) {
	opening, closing, _ := strings.Cut(shape, " ")
	fmt.Fprintf(m.w, "    %s%s%s%s\n", id, opening, formatMermaidLabel(lines...), closing)
	m.nodes[kind] = append(m.nodes[kind], id)
}

func (m *mermaidWriter) writeLink(from string, a diagramEdge, label, to string) {
	style, width := a.getStyle(), 1
	if a.Proof {
		width = 2
	}
	if label != "" {
		label = "|" + formatMermaidLabel(label) + "|"
	}
	fmt.Fprintf(m.w, "    %s %s%s %s\n", from, style.mermaidLink, label, to)
	m.links = append(m.links, fmt.Sprintf("stroke:%s,stroke-width:%dpx", style.color, width))
}

// writeLegend writes a row of nodes, and the edges two by two.
func (m *mermaidWriter) writeLegend(p *Diagram, note string) {
	nodes, edgeEntries := p.listLegendEntries()
	fmt.Fprintln(m.w, "  subgraph legend[Legend]\n    direction LR")
	var row []string
	for _, kind := range nodes {
		row = append(row, "key_"+kind.String())
		m.writeNode(row[len(row)-1], kind, kind.getStyle().mermaidShape, kind.getStyle().legend)
	}
	if note != "" {
		row = append(row, "note["+formatMermaidLabel(note)+"]:::plain")
	}
	for i, legendEntry := range edgeEntries {
		m.writeLink(fmt.Sprintf("a%d((A)):::plain", i), legendEntry.diagramEdge, legendEntry.legend, fmt.Sprintf("b%d((B)):::plain", i))
	}
	// Invisible links come last, so that they disturb no link's number.
	fmt.Fprintf(m.w, "    %s\n", strings.Join(row, " ~~~ "))
	for i := 1; i < len(edgeEntries); i += 2 {
		fmt.Fprintf(m.w, "    b%d ~~~ a%d\n", i-1, i)
	}
	fmt.Fprintln(m.w, "  end\n  project ~~~ legend")
}

func (m *mermaidWriter) writeStyles() {
	fmt.Fprintf(m.w, "  classDef frame fill:none,stroke:%s\n  class project,legend frame\n", secondaryColor)
	fmt.Fprintln(m.w, "  classDef plain fill:none,stroke:none")
	for kind, ids := range m.nodes {
		if style := Kind(kind).getStyle(); len(ids) > 0 {
			fmt.Fprintf(m.w, "  classDef %s fill:%s,stroke:%s,color:%s\n", Kind(kind), style.fill, style.line, textColor)
			fmt.Fprintf(m.w, "  class %s %s\n", strings.Join(ids, ","), Kind(kind))
		}
	}
	var styles []string
	numbers := map[string][]string{}
	for i, style := range m.links {
		if numbers[style] == nil {
			styles = append(styles, style)
		}
		numbers[style] = append(numbers[style], strconv.Itoa(i))
	}
	for _, style := range styles {
		fmt.Fprintf(m.w, "  linkStyle %s %s\n", strings.Join(numbers[style], ","), style)
	}
}

// formatMermaidLabel returns lines as a quoted label. Mermaid reads a label as Markdown and as HTML, and
// looks in it for icons, formulas and directives, so all that could be markup is written as a code.
func formatMermaidLabel(lines ...string) string {
	var label strings.Builder
	for n, line := range lines {
		if n > 0 {
			label.WriteString("<br>")
		}
		for i, r := range line {
			if isPlainInMermaid(line[:i], r) {
				label.WriteRune(r)
			} else {
				fmt.Fprintf(&label, "#%d;", r)
			}
			// Mermaid's own marks for a code start with these, and a word joiner breaks them up.
			if r == 'ﬂ' || r == '¶' {
				label.WriteString("#8288;")
			}
		}
	}
	return `"` + label.String() + `"`
}

func isPlainInMermaid(before string, r rune) bool {
	switch r {
	case ' ': // It could indent, follow a list's number, or be part of the statement "direction TB".
		return before != "" && !strings.HasSuffix(before, ".") && !strings.HasSuffix(before, "direction")
	case '-': // It could start a list.
		return before != ""
	case '.': // It could be part of a link.
		return !strings.HasSuffix(strings.ToLower(before), "www")
	case '/', ',', '…', '▲', '×':
		return true
	}
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
}
