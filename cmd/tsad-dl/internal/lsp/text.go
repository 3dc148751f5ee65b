package lsp

import (
	"strings"
	"unicode/utf8"

	"go.lsp.dev/protocol"

	"github.com/tsad-dl/tsad-dl/facts/diagnostic"
	"github.com/tsad-dl/tsad-dl/js/syntax"
)

const byteOrderMark = "\ufeff"

// A buffer is a text as the client has it.
type buffer struct {
	text  string
	lines *syntax.Lines
}

// In the protocol U+2028 and U+2029 do not end a line, and a byte order mark is a character.
// U+FFFD is as long as each of them, in bytes and in UTF-16 units.
var specialCharacterMask = strings.NewReplacer("\u2028", "\ufffd", "\u2029", "\ufffd", byteOrderMark, "\ufffd")

func newBuffer(text string) buffer {
	return buffer{text, syntax.NewLines(specialCharacterMask.Replace(text))}
}

func (b buffer) getOffset(p protocol.Position) int {
	return b.lines.Offset(int(p.Line)+1, int(p.Character)+1)
}

func (b buffer) getPosition(offset int) protocol.Position {
	line, column := b.lines.Position(offset)
	return protocol.Position{Line: uint32(line - 1), Character: uint32(column - 1)}
}

func (b buffer) getRange(start, end int) protocol.Range {
	return protocol.Range{Start: b.getPosition(start), End: b.getPosition(end)}
}

// A textMapping converts between the text that was analyzed and the client's buffer. They differ by
// a byte order mark and, while the buffer does not parse, in one region.
type textMapping struct {
	buffer
	analyzed      string
	analyzedLines *syntax.Lines
	// After markLength bytes of the buffer, the texts have a common prefix and suffix of these lengths.
	markLength, prefixLength, suffixLength int
}

func newTextMapping(analyzed string, analyzedLines *syntax.Lines, current buffer) *textMapping {
	text := strings.TrimPrefix(current.text, byteOrderMark)
	m := &textMapping{buffer: current, analyzed: analyzed, analyzedLines: analyzedLines, markLength: len(current.text) - len(text)}
	limit := min(len(text), len(analyzed))
	for m.prefixLength < limit && text[m.prefixLength] == analyzed[m.prefixLength] {
		m.prefixLength++
	}
	for m.prefixLength+m.suffixLength < limit && text[len(text)-1-m.suffixLength] == analyzed[len(analyzed)-1-m.suffixLength] {
		m.suffixLength++
	}
	return m
}

func (m *textMapping) isCurrent() bool { return m.text[m.markLength:] == m.analyzed }

// toBufferOffset maps an offset in the changed region to the start of that region.
func (m *textMapping) toBufferOffset(offset int, isEnd bool) int {
	if fromEnd := len(m.analyzed) - offset; fromEnd <= m.suffixLength && (!isEnd || offset > m.prefixLength) {
		return len(m.text) - fromEnd
	}
	return m.markLength + min(offset, m.prefixLength)
}

// toAnalyzedOffset reports false for a position in the changed region.
func (m *textMapping) toAnalyzedOffset(p protocol.Position) (offset int, isMapped bool) {
	offset = m.getOffset(p)
	if fromEnd := len(m.text) - offset; fromEnd <= m.suffixLength {
		return len(m.analyzed) - fromEnd, true
	}
	offset = max(offset-m.markLength, 0)
	return offset, offset < m.prefixLength
}

func (m *textMapping) convertOffsets(start, end int) protocol.Range {
	start = m.toBufferOffset(start, false)
	return m.getRange(start, max(start, m.toBufferOffset(end, true)))
}

// convertRange gives a range without an end the token that it starts at, and one without a line the first token.
func (m *textMapping) convertRange(at diagnostic.Range) protocol.Range {
	start := m.analyzedLines.Offset(at.Line, at.Column)
	end := m.analyzedLines.Offset(at.EndLine, at.EndColumn)
	if end <= start {
		end = start + measureToken(m.analyzed[start:])
	}
	return m.convertOffsets(start, end)
}

// measureToken returns the length of the word or the quoted string that text starts with, or else of one character.
func measureToken(text string) int {
	first, size := utf8.DecodeRuneInString(text)
	if length := strings.IndexAny(text, " \t\r\n\"'`()[]{}<>,.:;=!?"); length != 0 {
		if length < 0 {
			return len(text)
		}
		return length
	}
	switch first {
	case '\r', '\n':
		return 0
	case '"', '\'', '`':
		if end := strings.IndexAny(text[1:], string(first)+"\r\n"); end >= 0 && text[1+end] == text[0] {
			return end + 2
		}
	}
	return size
}
