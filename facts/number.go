package facts

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"
)

// maxDigits bounds the digits of a number on each side of its decimal point.
// Every finite float64, in its shortest form, fits.
const maxDigits = 1000

// errTooManyDigits is the error for a number that exceeds maxDigits.
var errTooManyDigits = fmt.Errorf("a number may have at most %d digits on each side of its point", maxDigits)

// A Number is an exact decimal. An integer that fits 64 bits is always held as
// one, so that arithmetic on it is fast. The zero Number is 0.
type Number struct {
	integer int64
	decimal *apd.Decimal // without trailing zeros; nil for an integer that fits
}

// IntNumber returns n as a Number.
func IntNumber(n int64) Number { return Number{integer: n} }

// newDecimalNumber returns the finite d as a Number.
func newDecimalNumber(d *apd.Decimal) (Number, error) {
	reduced, _ := new(apd.Decimal).Reduce(d)
	whole := reduced.NumDigits() + int64(reduced.Exponent)
	if whole > maxDigits || reduced.Exponent < -maxDigits {
		return Number{}, errTooManyDigits
	}
	if reduced.Exponent >= 0 && whole <= 19 {
		if n, err := reduced.Int64(); err == nil {
			return IntNumber(n), nil
		}
	}
	return Number{decimal: reduced}, nil
}

// ParseNumber reads decimal notation, such as "-12", "0.10" or "1e21".
func ParseNumber(text string) (Number, error) {
	if n, err := strconv.Atoi(text); err == nil {
		return IntNumber(int64(n)), nil
	}
	if len(text) > 4*maxDigits {
		return Number{}, errTooManyDigits
	}
	// apd also reads infinities and NaNs, and a sign after the point.
	if strings.Trim(text, "0123456789+-.eE") == "" && !strings.Contains(text, ".-") && !strings.Contains(text, ".+") {
		if d, _, err := apd.NewFromString(text); err == nil {
			return newDecimalNumber(d)
		}
	}
	return Number{}, fmt.Errorf("%.60q is not a number", text)
}

// Int64 returns n if it is an integer that fits.
func (n Number) Int64() (int64, bool) { return n.integer, n.decimal == nil }

// IsInteger reports whether n has no fraction.
func (n Number) IsInteger() bool { return n.decimal == nil || n.decimal.Exponent >= 0 }

// toDecimal returns n as a decimal, which the caller must not change.
func (n Number) toDecimal() *apd.Decimal {
	if n.decimal == nil {
		return apd.New(n.integer, 0)
	}
	return n.decimal
}

// Compare returns -1, 0 or 1 as n is less than, equal to or greater than m.
func (n Number) Compare(m Number) int {
	if n.decimal == nil && m.decimal == nil {
		return cmp.Compare(n.integer, m.integer)
	}
	return n.toDecimal().Cmp(m.toDecimal())
}

// String returns n in plain decimal notation.
func (n Number) String() string {
	if n.decimal == nil {
		return strconv.FormatInt(n.integer, 10)
	}
	return n.decimal.Text('f')
}

// numberTable interns the numbers that do not fit in a Value.
type numberTable struct {
	integers     *Relation // the high and low halves of each
	decimals     []Number
	byText       map[string]Value
	decimalBytes int64
}

func (t *numberTable) countBytes() int64 { return t.integers.Bytes() + t.decimalBytes }

// Int returns the value for n.
func (db *Database) Int(n int) Value { return db.Intern(IntNumber(int64(n))) }

// Number returns the value for a number in decimal notation; see [ParseNumber].
func (db *Database) Number(text string) (Value, error) {
	if v, known := db.numbers.byText[text]; known {
		return v, nil
	}
	n, err := ParseNumber(text)
	return db.Intern(n), err
}

// Intern returns the value for n.
func (db *Database) Intern(n Number) Value {
	if n.IsInline() {
		return Value(n.integer + inlineZero)
	}
	return db.numbers.intern(n)
}

// IsInline reports whether n fits in a Value, so that interning it changes no database.
func (n Number) IsInline() bool { return n.decimal == nil && uint64(n.integer-minInline) < inlineCount }

// AsNumber returns the number that v represents. It panics if v is a symbol.
func (db *Database) AsNumber(v Value) Number {
	if v >= firstInline {
		return Number{integer: int64(v) - inlineZero}
	}
	return db.numbers.getNumber(v)
}

// AsInt returns v if it is an integer that fits an int.
func (db *Database) AsInt(v Value) (int, bool) {
	if !v.IsNumber() {
		return 0, false
	}
	n, ok := db.AsNumber(v).Int64()
	return int(n), ok && int64(int(n)) == n
}

func (t *numberTable) intern(n Number) Value {
	if n.decimal == nil {
		return allocateValue(firstNumber, t.integers.Insert(Value(n.integer>>32), Value(n.integer)), firstDecimal)
	}
	text := n.String()
	v, known := t.byText[text]
	if !known {
		const overhead = 128 // the decimal, and its share of the slice and the map
		v = allocateValue(firstDecimal, len(t.decimals), firstInline)
		t.byText[text], t.decimals = v, append(t.decimals, n)
		t.decimalBytes += int64(overhead + 2*len(text))
	}
	return v
}

func (t *numberTable) getNumber(v Value) Number {
	if v >= firstDecimal {
		return t.decimals[v-firstDecimal]
	}
	halves := t.integers.Row(int(v - firstNumber))
	return IntNumber(int64(halves[0])<<32 | int64(halves[1]))
}
