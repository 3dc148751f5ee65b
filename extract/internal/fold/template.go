package fold

import (
	"strings"

	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

// evaluateTemplate is F-Eval-Template.
func (e *evaluator) evaluateTemplate(n syntax.Node) js.Value {
	if first, second := n.TwoChildren(); second.Kind() == syntax.Absent {
		return js.String(first.Text())
	}
	start, known := len(e.text), true
	for part := range n.Children() {
		text, ok := e.evaluateTemplateSpan(part)
		known = known && ok
		if known && len(e.text)+len(text) > MaxValueSize {
			known = false
			e.fail(n, describeOversizedValue())
		}
		if known {
			e.text = appendAfter(e.text, start, text)
		}
	}
	text := js.String(e.text[start:])
	e.text = e.text[:start]
	if !known {
		return unknown{}
	}
	e.chargeSteps(len(text) / bytesPerStep)
	return text
}

// appendAfter appends s to the string that starts at buffer[start], and to nothing before it.
func appendAfter(buffer []byte, start int, s string) []byte {
	if len(buffer) == start {
		return append(buffer, s...)
	}
	return js.AppendString(buffer, s)
}

func (e *evaluator) evaluateTemplateSpan(n syntax.Node) (string, bool) {
	if n.Kind() == syntax.Chunk {
		return n.Text(), true
	}
	v := e.evaluateExpression(n)
	if text, ok := v.(js.String); ok {
		return string(text), true
	}
	if isEnvelope(v) { // F-Div-TemplateEnvelope
		e.fail(n, diagnosticText{"F-Eval-Template", diagnostic.Sprintf("%s is an unresolved host reference and cannot be interpolated in an untagged template literal", quoteSource(n)), hintHostTemplate})
		return "", false
	}
	text, ok := e.applyOperation(n, e.bridge.convertToString(n, v, false), js.Undefined, toString).(js.String)
	return string(text), ok
}

func toString(v, _ js.Value) (js.Value, error) { return js.ToString(v) }

func getCookedText(chunk syntax.Node) js.Value {
	if chunk.Has(syntax.BadEscape) {
		return js.Undefined
	}
	return js.String(chunk.Text())
}

// getRawText is a chunk as it is written, but that every line ends in a line feed.
func getRawText(chunk syntax.Node) js.Value {
	return js.String(strings.ReplaceAll(strings.ReplaceAll(chunk.Source(), "\r\n", "\n"), "\r", "\n"))
}

func collectChunkTexts(template syntax.Node, text func(syntax.Node) js.Value) []js.Value {
	texts := make([]js.Value, 0, 4)
	for part := range template.Children() {
		if part.Kind() == syntax.Chunk {
			texts = append(texts, text(part))
		}
	}
	return texts
}
