package generate

import (
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/tsad-dl/tsad-dl/js"
)

// A position is where a value is written. Some envelopes have a form in only one.
type position uint8

const (
	inValue position = iota
	atDeclarator
	inArgument  // directly, of a constructor
	inIntrinsic // directly, as F-Eval-Interior has it
)

func (g *generator) writeValue(v js.Value, at position) *code {
	switch v := v.(type) {
	case js.String:
		return newToken(formatString(string(v)))
	case js.Number:
		return newToken(formatNumber(v))
	case *js.Array:
		return newList(asArray, "[", g.writeItems(v.Items(), inValue), "]")
	case *js.Object:
		return g.writeObject(v)
	case *js.Envelope:
		return g.writeEnvelope(v, at)
	}
	if !js.IsPrimitive(v) {
		return g.fail(fmt.Errorf("a value of the kind %s has no source; give its envelope", v.Kind()))
	}
	keyword, _ := js.ToString(v) // only an object can fail
	return newToken(string(keyword))
}

func (g *generator) writeChild(step any, v js.Value, at position) *code {
	g.path = append(g.path, step)
	c := g.writeAnnotated(v, g.annotation.takeChild(step), at)
	g.path = g.path[:len(g.path)-1]
	return c
}

func (g *generator) writeItems(items []js.Value, at position) []*code {
	codes := make([]*code, len(items))
	for i, item := range items {
		codes[i] = g.writeChild(i, item, at)
	}
	return codes
}

func (g *generator) writeObject(o *js.Object) *code {
	if g.annotation != nil && len(g.annotation.merges) > 0 {
		return newList(asObject, "{", g.writeMergedMembers(o.Properties()), "}")
	}
	members := make([]*code, len(o.Properties()))
	for i, p := range o.Properties() {
		members[i] = g.writeMember(p)
	}
	return newList(asObject, "{", members, "}")
}

func (g *generator) writeMember(p js.Property) *code {
	value := g.writeChild(p.Key, p.Value, inValue)
	if p.Key != "__proto__" {
		return value.wrap(formatKey(p.Key)+": ", "")
	}
	if g.protoHelperName == "" {
		g.protoHelperName = g.newVariable("ownProto")
	}
	return newList(asCall, "..."+g.protoHelperName+"(", []*code{value}, ")")
}

// formatNumber divides, since `NaN` and `Infinity` are names that do not resolve.
func formatNumber(n js.Number) string {
	switch f := float64(n); {
	case math.IsNaN(f):
		return "0 / 0"
	case math.IsInf(f, 1):
		return "1 / 0"
	case math.IsInf(f, -1):
		return "-1 / 0"
	case f == 0 && math.Signbit(f):
		return "-0"
	}
	return n.String()
}

// formatString writes a text of several lines as a template, unless an editor or Git might change it there.
func formatString(text string) string {
	if strings.Count(text, "\n") > 1 && !strings.Contains(text, " \n") && !strings.Contains(text, "\r") {
		return "`" + escapeTemplate(text, true) + "`"
	}
	return quoteString(text)
}

func quoteString(text string) string { return `"` + escapeText(text, '"', false) + `"` }

func escapeTemplate(text string, keepLines bool) string {
	return strings.ReplaceAll(escapeText(text, '`', keepLines), "${", `\${`)
}

// escapeText keeps only printable characters, so a lone surrogate or a bidirectional override is escaped.
func escapeText(text string, quote rune, keepLines bool) string {
	var out strings.Builder
	for text != "" {
		r, size := js.DecodeRune(text)
		switch control := strings.IndexRune("\n\r\t", r); {
		case r == quote || r == '\\':
			out.WriteString(`\` + string(r))
		case unicode.IsPrint(r) || r == '\n' && keepLines:
			out.WriteRune(r)
		case control >= 0:
			out.WriteString(`\` + "nrt"[control:control+1])
		case r > 0xFFFF:
			fmt.Fprintf(&out, `\u{%x}`, r)
		default:
			fmt.Fprintf(&out, `\u%04x`, r)
		}
		text = text[size:]
	}
	return out.String()
}
