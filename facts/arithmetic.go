package facts

import (
	"errors"
	"math"
	"math/bits"

	"github.com/cockroachdb/apd/v3"
)

// quotientDigits is how many significant digits a quotient that does not
// terminate keeps, as in IEEE 754's decimal128.
const quotientDigits = 34

var errDivisionByZero = errors.New("division by zero")

// FindOperator returns the operator + - * / % or ^, or nil for any other name. Arithmetic is exact: in
// 64 bits where that is enough, and else with apd. Unless keepFraction is set, / and ^ truncate the
// quotient of two integers.
func FindOperator(name string) func(a, b Number, keepFraction bool) (Number, error) {
	return operators[name]
}

var operators = map[string]func(a, b Number, keepFraction bool) (Number, error){
	"+": add, "-": subtract, "*": multiply, "/": divide, "%": remainder, "^": power,
}

func getIntegers(a, b Number) (x, y int64, ok bool) {
	x, xFits := a.Int64()
	y, yFits := b.Int64()
	return x, y, xFits && yFits
}

func add(a, b Number, _ bool) (Number, error) {
	if x, y, ok := getIntegers(a, b); ok && (x+y > x) == (y > 0) {
		return IntNumber(x + y), nil
	}
	return applyDecimal((*apd.Context).Add, 0, a, b)
}

func subtract(a, b Number, _ bool) (Number, error) {
	if x, y, ok := getIntegers(a, b); ok && (x-y < x) == (y > 0) {
		return IntNumber(x - y), nil
	}
	return applyDecimal((*apd.Context).Sub, 0, a, b)
}

func multiply(a, b Number, _ bool) (Number, error) {
	if x, y, ok := getIntegers(a, b); ok && bits.Len64(uint64(max(x, -x)))+bits.Len64(uint64(max(y, -y))) < 64 {
		return IntNumber(x * y), nil
	}
	return applyDecimal((*apd.Context).Mul, 0, a, b)
}

func divide(a, b Number, keepFraction bool) (Number, error) {
	x, y, ok := getIntegers(a, b)
	switch {
	case b == Number{}:
		return b, errDivisionByZero
	case ok && x != math.MinInt64 && (!keepFraction || x%y == 0):
		return IntNumber(x / y), nil
	case !keepFraction && a.IsInteger() && b.IsInteger():
		return applyDecimal((*apd.Context).QuoInteger, 2*maxDigits, a, b)
	}
	// A quotient that terminates has fewer digits than this.
	maxExactDigits := a.toDecimal().NumDigits() + 3*b.toDecimal().NumDigits() + 1
	quotient, err := applyDecimal((*apd.Context).Quo, uint32(maxExactDigits), a, b)
	if err == nil {
		if product, err := multiply(quotient, b, true); err == nil && product.Compare(a) == 0 {
			return quotient, nil
		}
	}
	return applyDecimal((*apd.Context).Quo, quotientDigits, a, b)
}

// remainder returns a % b, which has the sign of a.
func remainder(a, b Number, _ bool) (Number, error) {
	if b == (Number{}) {
		return b, errDivisionByZero
	}
	if x, y, ok := getIntegers(a, b); ok {
		return IntNumber(x % y), nil
	}
	return applyDecimal((*apd.Context).Rem, 2*maxDigits, a, b)
}

// power returns base ^ exponent. A negative exponent divides as divide does.
func power(base, exponent Number, keepFraction bool) (result Number, err error) {
	n, ok := exponent.Int64()
	if !ok || n == math.MinInt64 {
		return result, errors.New("an exponent must be an integer of at most 64 bits")
	}
	result = IntNumber(1)
	for rest := max(n, -n); rest > 0 && err == nil; rest >>= 1 {
		if rest&1 != 0 {
			result, err = multiply(result, base, true)
		}
		if rest > 1 && err == nil {
			base, err = multiply(base, base, true)
		}
	}
	if n < 0 && err == nil {
		return divide(IntNumber(1), result, keepFraction)
	}
	return result, err
}

// Truncate returns n without its fraction.
func (n Number) Truncate() (Number, error) {
	if n.IsInteger() {
		return n, nil
	}
	return applyDecimal((*apd.Context).QuoInteger, maxDigits, n, IntNumber(1))
}

// applyDecimal applies one of apd's operations. With 0 digits it never rounds.
func applyDecimal(op func(c *apd.Context, result, x, y *apd.Decimal) (apd.Condition, error), digits uint32, a, b Number) (Number, error) {
	var result apd.Decimal
	c := apd.BaseContext.WithPrecision(digits)
	c.Rounding = apd.RoundHalfEven
	if _, err := op(c, &result, a.toDecimal(), b.toDecimal()); err != nil {
		return Number{}, err
	}
	return newDecimalNumber(&result)
}
