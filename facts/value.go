package facts

import (
	"cmp"
	"strings"
)

// A Value is a symbol or an exact number of one [Database]. Two values are the
// same symbol, or equal numbers, exactly when they are ==. The zero Value is
// the empty symbol.
type Value uint32

// Each kind has a range of values. A small integer is stored inline, with a bias, so
// that the order of two such values is the order of the integers.
const (
	firstNumber  Value = 1 << 29 // below: symbols; from here: interned integers
	firstDecimal Value = 3 << 28 // from here: other interned numbers
	firstInline  Value = 1 << 30 // from here: inlineCount integers from minInline on

	minInline   = -1 << 30
	inlineCount = 3 << 30
	inlineZero  = int64(firstInline) - minInline
)

// allocateValue returns the value after count others from first on. It panics at
// the end of their range, which takes hundreds of millions of distinct values.
func allocateValue(first Value, count int, end Value) Value {
	if count >= int(end-first) {
		panic("facts: too many distinct values")
	}
	return first + Value(count)
}

// IsNumber reports whether v is a number rather than a symbol.
func (v Value) IsNumber() bool { return v >= firstNumber }

// Text returns a symbol's text, or a number in plain decimal notation.
func (db *Database) Text(v Value) string {
	if v.IsNumber() {
		return db.AsNumber(v).String()
	}
	return db.symbols.getText(v)
}

// Compare orders values: numbers by size, then symbols by their bytes.
func (db *Database) Compare(a, b Value) int {
	switch {
	case a == b || a >= firstInline && b >= firstInline:
		return cmp.Compare(a, b)
	case a.IsNumber() && b.IsNumber():
		return db.AsNumber(a).Compare(db.AsNumber(b))
	case a.IsNumber():
		return -1
	case b.IsNumber():
		return 1
	}
	return strings.Compare(db.symbols.getText(a), db.symbols.getText(b))
}
