package encode

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tsad-dl/tsad-dl/js"
	"github.com/tsad-dl/tsad-dl/js/engine"
)

// encodeYAML writes plain data so that readers of YAML 1.1 and of YAML 1.2 both get it back.
func encodeYAML(data js.Value) ([]byte, error) {
	var w yamlWriter
	if err := w.writeDocument(data); err != nil {
		return nil, err
	}
	return w.text, nil
}

// encodeYAMLStream writes each element of an array as a document that starts with `---`, so that
// streams can be concatenated.
func encodeYAMLStream(documents *js.Array) ([]byte, error) {
	var w yamlWriter
	for i, document := range documents.Items() {
		w.write("---\n")
		if err := w.writeDocument(document); err != nil {
			return nil, prependStep(err, i)
		}
	}
	return w.text, nil
}

// A yamlWriter writes block style in one pass. The YAML library's encoder keeps a node and an event
// for each value, which costs many times the time and memory of JSON.
type yamlWriter struct{ text []byte }

const (
	yamlIndent = 2
	// A longer key, or one with a line break, is written after `? `. Escaped, a key of this many
	// bytes is still within the 1024 characters that YAML allows an implicit key.
	maxImplicitKeyLength = 128
)

func (w *yamlWriter) write(text string) {
	if len(text) > cap(w.text)-len(w.text) { // append alone would grow by a quarter
		w.text = slices.Grow(w.text, len(w.text)+len(text))
	}
	w.text = append(w.text, text...)
}

func (w *yamlWriter) startLine(indent int) {
	w.write("\n")
	for range indent / yamlIndent {
		w.write("  ")
	}
}

func (w *yamlWriter) writeDocument(v js.Value) *engine.EmitError {
	err := w.writeValue(v, 0)
	w.write("\n")
	return err
}

// writeValue continues the current line, starts further lines at indent, and leaves the last open.
func (w *yamlWriter) writeValue(v js.Value, indent int) *engine.EmitError {
	switch v := v.(type) {
	case *js.Object:
		if len(v.Properties()) == 0 {
			w.write("{}")
		}
		for i, p := range v.Properties() {
			if i > 0 {
				w.startLine(indent)
			}
			if err := w.writeProperty(p, indent); err != nil {
				return prependStep(err, p.Key)
			}
		}
	case *js.Array:
		if len(v.Items()) == 0 {
			w.write("[]")
		}
		for i, item := range v.Items() {
			if i > 0 {
				w.startLine(indent)
			}
			w.write("- ")
			if err := w.writeValue(item, indent+yamlIndent); err != nil {
				return prependStep(err, i)
			}
		}
	case js.String:
		return w.writeString(string(v), max(indent, yamlIndent))
	case js.Number:
		text := v.String()
		if !strings.Contains(text, ".") { // YAML 1.1 reads an exponent without a decimal point as a string
			text = strings.Replace(text, "e", ".0e", 1)
		}
		w.write(text)
	default:
		text, _ := js.ToString(v) // null and booleans always convert
		w.write(string(text))
	}
	return nil
}

func prependStep(err *engine.EmitError, step any) *engine.EmitError {
	err.Path = slices.Insert(err.Path, 0, step)
	return err
}

func (w *yamlWriter) writeProperty(p js.Property, indent int) *engine.EmitError {
	isExplicit := len(p.Key) > maxImplicitKeyLength || strings.ContainsFunc(p.Key, isYAMLLineBreak)
	if isExplicit {
		w.write("? ")
	}
	if err := w.writeString(p.Key, indent+yamlIndent); err != nil {
		return err
	}
	if isExplicit {
		w.startLine(indent)
	}
	w.write(":")
	if !isExplicit && hasEntries(p.Value) {
		w.startLine(indent + yamlIndent)
	} else {
		w.write(" ")
	}
	return w.writeValue(p.Value, indent+yamlIndent)
}

func hasEntries(v js.Value) bool {
	switch v := v.(type) {
	case *js.Object:
		return len(v.Properties()) > 0
	case *js.Array:
		return len(v.Items()) > 0
	}
	return false
}

func isYAMLLineBreak(r rune) bool {
	return r == '\n' || r == '\r' || r == 0x85 || r == 0x2028 || r == 0x2029
}

func (w *yamlWriter) writeString(text string, indent int) *engine.EmitError {
	switch isASCII := !strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && (r < ' ' || r > '~') }); {
	case !isASCII && !utf8.ValidString(text):
		return &engine.EmitError{Err: errors.New("YAML cannot hold half of a surrogate pair")}
	case !isASCII || text == "":
		w.writeDoubleQuoted(text)
	case strings.Contains(text, "\n"):
		w.writeMultiline(text, indent)
	case mayResolveToOtherType(text):
		w.writeDoubleQuoted(text)
	case strings.Contains(text, ": ") || strings.Contains(text, " #") || text[len(text)-1] == ':' || text[len(text)-1] == ' ':
		w.write("'" + strings.ReplaceAll(text, "'", "''") + "'")
	default:
		w.write(text)
	}
	return nil
}

// mayResolveToOtherType reports whether some reader might not read text as a string if it were
// unquoted. Every such text starts with a digit or punctuation, is one of a few words, or is a bare
// exponent such as e5, which matches YAML 1.1's pattern for floats in npm's yaml.
func mayResolveToOtherType(text string) bool {
	first := text[0] | ' '
	if text[0] != '/' && (first < 'a' || first > 'z') {
		return true
	}
	if first == 'e' && len(text) > 1 && strings.TrimLeft(text[1:], "+-0123456789") == "" {
		return true
	}
	return len(text) <= len("false") && slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}, strings.ToLower(text))
}

// writeMultiline writes a literal block, unless text has white space that a block would hide or lose.
func (w *yamlWriter) writeMultiline(text string, indent int) {
	if text[0] <= ' ' || strings.HasSuffix(text, "\n\n") || strings.HasSuffix(text, " ") || strings.Contains(text, " \n") {
		w.writeDoubleQuoted(text)
		return
	}
	text, endsWithNewline := strings.CutSuffix(text, "\n")
	if w.write("|"); !endsWithNewline {
		w.write("-")
	}
	for line := range strings.SplitSeq(text, "\n") {
		if line == "" {
			w.write("\n")
			continue
		}
		w.startLine(indent)
		w.write(line)
	}
}

var yamlEscapes = map[rune]string{
	0: `\0`, '\a': `\a`, '\b': `\b`, '\t': `\t`, '\n': `\n`, '\v': `\v`, '\f': `\f`, '\r': `\r`, 0x1B: `\e`,
	'"': `\"`, '\\': `\\`, 0x85: `\N`, 0x2028: `\L`, 0x2029: `\P`,
}

func needsYAMLEscape(r rune) bool {
	return r < ' ' || r == '"' || r == '\\' || r > '~' && (r < 0xA0 || r > 0xFFFD || r == 0xFEFF || isYAMLLineBreak(r))
}

func (w *yamlWriter) writeDoubleQuoted(text string) {
	w.write(`"`)
	start := 0
	for i, r := range text {
		if !needsYAMLEscape(r) {
			continue
		}
		w.write(text[start:i])
		start = i + utf8.RuneLen(r)
		switch escape, hasName := yamlEscapes[r]; {
		case hasName:
			w.write(escape)
		case r <= 0xFF:
			w.write(fmt.Sprintf(`\x%02X`, r))
		case r <= 0xFFFF:
			w.write(fmt.Sprintf(`\u%04X`, r))
		default:
			w.write(fmt.Sprintf(`\U%08X`, r))
		}
	}
	w.write(text[start:])
	w.write(`"`)
}
