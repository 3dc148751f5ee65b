package js

import (
	"io"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// flushSize is how much is gathered before it is written.
const flushSize = 32 << 10

// A JSONWriter writes one JSON value. Its methods chain, as in w.Key("line").Int(3), and it places
// the commas itself. Unlike encoding/json it keeps the order of keys, and escapes a lone surrogate.
// The first error is kept for Close.
type JSONWriter struct {
	out    io.Writer
	err    error
	buffer []byte
	// closers has the closing bracket of each open container.
	closers []byte
	// expanded is the number of outer levels that give each member a line of its own.
	expanded        int
	empty, afterKey bool
}

// NewJSONWriter returns a JSONWriter that gives a line to each member of the outermost expanded levels, and
// writes what lies deeper on that line.
func NewJSONWriter(out io.Writer, expanded int) *JSONWriter {
	return &JSONWriter{out: out, expanded: expanded}
}

// Close ends the last line, and returns the first error.
func (w *JSONWriter) Close() error {
	w.buffer = append(w.buffer, '\n')
	w.flush()
	return w.err
}

func (w *JSONWriter) flush() {
	if w.err == nil {
		_, w.err = w.out.Write(w.buffer)
	}
	w.buffer = w.buffer[:0]
}

// writeSeparator writes what stands before a key or a value.
func (w *JSONWriter) writeSeparator() {
	if w.afterKey || len(w.closers) == 0 {
		w.afterKey = false
		return
	}
	if len(w.buffer) >= flushSize {
		w.flush()
	}
	if !w.empty {
		w.buffer = append(w.buffer, ',')
	}
	if len(w.closers) <= w.expanded {
		w.newLine()
	} else if !w.empty {
		w.buffer = append(w.buffer, ' ')
	}
	w.empty = false
}

func (w *JSONWriter) newLine() {
	w.buffer = append(w.buffer, '\n')
	for range w.closers {
		w.buffer = append(w.buffer, "  "...)
	}
}

// Object opens an object, which End closes.
func (w *JSONWriter) Object() *JSONWriter { return w.beginContainer('{', '}') }

// Array opens an array, which End closes.
func (w *JSONWriter) Array() *JSONWriter { return w.beginContainer('[', ']') }

func (w *JSONWriter) beginContainer(opener, closer byte) *JSONWriter {
	w.writeSeparator()
	w.buffer, w.closers, w.empty = append(w.buffer, opener), append(w.closers, closer), true
	return w
}

// End closes the innermost object or array.
func (w *JSONWriter) End() *JSONWriter {
	last := len(w.closers) - 1
	closer := w.closers[last]
	w.closers = w.closers[:last]
	if !w.empty && last < w.expanded {
		w.newLine()
	}
	w.buffer, w.empty = append(w.buffer, closer), false
	return w
}

// Key starts a member of an object.
func (w *JSONWriter) Key(key string) *JSONWriter {
	w.String(key)
	w.buffer, w.afterKey = append(w.buffer, ": "...), true
	return w
}

// Raw writes text, which must be JSON, as a value.
func (w *JSONWriter) Raw(text string) *JSONWriter {
	w.writeSeparator()
	w.buffer = append(w.buffer, text...)
	return w
}

// Int writes an integer.
func (w *JSONWriter) Int(n int) *JSONWriter {
	w.writeSeparator()
	w.buffer = strconv.AppendInt(w.buffer, int64(n), 10)
	return w
}

// Bool writes true or false.
func (w *JSONWriter) Bool(b bool) *JSONWriter { return w.Raw(strconv.FormatBool(b)) }

// Strings writes an array of strings.
func (w *JSONWriter) Strings(items []string) *JSONWriter {
	w.Array()
	for _, item := range items {
		w.String(item)
	}
	return w.End()
}

// String writes a string, given as UTF-8 or as a String's bytes.
func (w *JSONWriter) String(s string) *JSONWriter {
	w.writeSeparator()
	w.buffer = append(w.buffer, '"')
	for s != "" {
		plain := 0
		for plain < len(s) && s[plain] >= ' ' && s[plain] <= '~' && s[plain] != '"' && s[plain] != '\\' {
			plain++
		}
		w.buffer = append(w.buffer, s[:plain]...)
		if s = s[plain:]; s != "" {
			r, size := DecodeRune(s)
			w.buffer, s = appendEscaped(w.buffer, r), s[size:]
		}
	}
	w.buffer = append(w.buffer, '"')
	return w
}

// lastControl ends the second block of control characters, on which a terminal acts too.
const lastControl = 0x9F

func appendEscaped(text []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	switch {
	case r == '"' || r == '\\':
		return append(text, '\\', byte(r))
	case r == '\n':
		return append(text, `\n`...)
	case r == '\r':
		return append(text, `\r`...)
	case r == '\t':
		return append(text, `\t`...)
	case r <= lastControl || utf16.IsSurrogate(r):
		return append(text, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
	}
	return utf8.AppendRune(text, r)
}
