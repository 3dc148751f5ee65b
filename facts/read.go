package facts

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Type says what a column of a fact file holds.
type Type uint8

// The types of a column.
const (
	AnyType    Type = iota // a number if the field is formatted as Write formats one, else a symbol
	SymbolType             // any text
	NumberType             // a number in decimal notation
)

// maxLineBytes bounds one line of a fact file.
const maxLineBytes = 256 << 20

var errLineTooLong = fmt.Errorf("a line may have at most %d MiB", maxLineBytes>>20)

const chunkSize = 32 << 10

// Read adds the rows of a fact file to the relation, given a type for each of its columns. After an
// error it has added no row. An error in the text names the line, and the file if it has a method Name.
func (db *Database) Read(file io.Reader, r *Relation, types []Type) error {
	if len(types) != r.arity {
		return fmt.Errorf("%s has %d columns, but %d types are given", r.name, r.arity, len(types))
	}
	linePrefix := "line "
	if named, ok := file.(interface{ Name() string }); ok {
		linePrefix = named.Name() + ":"
	}
	text := bufio.NewReader(transform.NewReader(bufio.NewReaderSize(file, chunkSize), unicode.BOMOverride(transform.Nop)))
	var readErr error
	lineCount, originalLen := 0, r.len
	err := runPipeline(func(c *lineChunk) bool {
		if readErr == nil {
			c.db, c.name, c.types = db, r.name, types
			c.text, readErr = readLines(text, c.text)
			return len(c.text) > 0
		}
		return false
	}, (*lineChunk).parse, func(c *lineChunk) error {
		if lineCount += c.lineCount; c.err != nil {
			return fmt.Errorf("%s%d: %w", linePrefix, lineCount, c.err)
		}
		c.intern()
		r.AddNew(c.rowCount, c.values)
		return nil
	})
	if err == nil && errors.Is(readErr, errLineTooLong) {
		err = fmt.Errorf("%s%d: %w", linePrefix, lineCount+1, readErr)
	}
	if err != nil || !errors.Is(readErr, io.EOF) {
		r.len = originalLen
		return cmp.Or(err, readErr)
	}
	r.removeDuplicates()
	r.ReleaseIndexes()
	return nil
}

// readLines reads about chunkSize bytes of whole lines into buffer.
func readLines(reader *bufio.Reader, buffer []byte) ([]byte, error) {
	text := bytes.NewBuffer(slices.Grow(buffer[:0], chunkSize+2*bytes.MinRead))
	_, err := io.CopyN(text, reader, chunkSize)
	buffer = text.Bytes()
	lineStart := bytes.LastIndexByte(buffer, '\n') + 1
	for isPartial := err == nil; isPartial; isPartial = errors.Is(err, bufio.ErrBufferFull) {
		var rest []byte
		if rest, err = reader.ReadSlice('\n'); len(buffer)+len(rest)-lineStart > maxLineBytes {
			return buffer[:lineStart], errLineTooLong
		}
		buffer = append(reserveCapacity(buffer, len(rest)), rest...)
	}
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	return buffer, err
}

// A lineChunk is whole lines of a fact file. Chunks are parsed on all cores, and interned in order.
type lineChunk struct {
	db    *Database
	name  string
	types []Type
	text  []byte

	lineCount, rowCount int
	err                 error // in the last line counted
	values              []Value

	// What is left to intern, each with its index in values.
	symbols                      []string
	hashes                       []uint64
	numbers                      []Number
	symbolIndexes, numberIndexes []int
}

func (c *lineChunk) parse() {
	c.lineCount, c.rowCount, c.values = 0, 0, c.values[:0]
	text := viewString(c.text) // no copy is needed, since interning makes one
	hasReturn, hasEscape := strings.Contains(text, "\r"), strings.Contains(text, picturePrefix)
	// As in Soufflé, a blank line is a row wherever it can be one.
	isBlankRow := len(c.types) == 0 || len(c.types) == 1 && c.types[0] != NumberType
	for text != "" && c.err == nil {
		var line string
		line, text, _ = cutByte(text, '\n')
		c.lineCount++
		if hasReturn {
			line = strings.TrimRight(line, "\r")
		}
		if hasReturn && strings.Contains(line, "\r") {
			c.err = errors.New("the line contains a carriage return: end lines with LF or CRLF")
		} else if isBlankRow || strings.TrimLeft(line, " ") != "" {
			c.err = c.parseLine(line, hasEscape)
			c.rowCount++
		}
	}
}

func (c *lineChunk) intern() {
	for i, text := range c.symbols {
		if i%batchSize == 0 {
			c.db.symbols.prefetch(c.hashes[i:min(i+batchSize, len(c.hashes))])
		}
		c.values[c.symbolIndexes[i]] = c.db.symbols.intern(text, c.hashes[i])
	}
	for i, n := range c.numbers {
		c.values[c.numberIndexes[i]] = c.db.Intern(n)
	}
	c.symbols, c.hashes, c.symbolIndexes = c.symbols[:0], c.hashes[:0], c.symbolIndexes[:0]
	c.numbers, c.numberIndexes = c.numbers[:0], c.numberIndexes[:0]
}

// cutByte is strings.Cut for one byte, which avoids a call for each field.
func cutByte(s string, separator byte) (before, after string, found bool) {
	if i := strings.IndexByte(s, separator); i >= 0 {
		return s[:i], s[i+1:], true
	}
	return s, "", false
}

func (c *lineChunk) parseLine(line string, hasEscape bool) error {
	if len(c.types) == 0 && line == emptyRow {
		return nil
	}
	rest, hasMore := line, true
	for column, columnType := range c.types {
		if !hasMore {
			return c.newColumnCountError(line)
		}
		var field string
		field, rest, hasMore = cutByte(rest, '\t')
		if columnType == NumberType || columnType == AnyType && isNumeral(field) {
			if err := c.parseNumber(field); err != nil {
				return fmt.Errorf("column %d: %w", column+1, err)
			}
			continue
		}
		if hasEscape {
			field = unescaper.Replace(field)
		}
		c.symbols, c.symbolIndexes = append(c.symbols, field), append(c.symbolIndexes, len(c.values))
		c.hashes, c.values = append(c.hashes, c.db.symbols.hash(field)), append(c.values, 0)
	}
	if rest != "" && strings.Trim(rest, "\t") != "" {
		return c.newColumnCountError(line)
	}
	return nil
}

// parseNumber reads a few plain digits itself, which is three times as fast.
func (c *lineChunk) parseNumber(field string) error {
	n, isPlain := 0, field != "" && len(field) <= 9
	for i := 0; isPlain && i < len(field); i++ {
		n, isPlain = 10*n+int(field[i]-'0'), field[i]-'0' <= 9
	}
	if c.values = append(c.values, Value(int64(n)+inlineZero)); isPlain {
		return nil
	}
	number, err := ParseNumber(strings.TrimSpace(field))
	c.numbers, c.numberIndexes = append(c.numbers, number), append(c.numberIndexes, len(c.values)-1)
	return err
}

func (c *lineChunk) newColumnCountError(line string) error {
	columns := "columns"
	if len(c.types) == 1 {
		columns = "column"
	}
	return fmt.Errorf("%s has %d tab-separated %s, but this line has %d", c.name, len(c.types), columns, strings.Count(line, "\t")+1)
}

// isNumeral reports whether reading text as a number would lose nothing.
func isNumeral(text string) bool {
	if text == "" || strings.TrimLeft(text, "-0123456789.") != "" {
		return false
	}
	n, err := ParseNumber(text)
	return err == nil && n.String() == text
}
