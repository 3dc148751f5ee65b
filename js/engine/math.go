package engine

import (
	"fmt"
	"math"
	"strings"

	"github.com/dop251/goja"

	"github.com/tsad-dl/tsad-dl/js"
)

// ECMAScript leaves the last digit of most of Math open, and Go's differs from V8's. Powers and
// logarithms turn up in configuration, so they are computed by the methods that V8 uses: js.Power,
// and here those of Sun's fdlibm, with the same roundings in the same order. The rest is refused.

func (r *runtime) installMath() {
	object := r.vm.Get("Math").(*goja.Object)
	override := func(names string, compute func(name string, arguments []float64) float64) {
		for name := range strings.FieldsSeq(names) {
			r.overrideMethod(object, name, func(call goja.FunctionCall, _ nativeFunction) goja.Value {
				arguments := make([]float64, len(call.Arguments))
				for i, argument := range call.Arguments {
					arguments[i] = argument.ToFloat()
				}
				if name != "hypot" {
					arguments = append(arguments, math.NaN(), math.NaN())
				}
				return r.vm.ToValue(compute(name, arguments))
			})
		}
	}
	override("pow", func(_ string, x []float64) float64 { return float64(js.Power(js.Number(x[0]), js.Number(x[1]))) })
	override("exp", func(_ string, x []float64) float64 { return exp(x[0]) })
	override("log log2 log10", func(name string, x []float64) float64 { return logarithm(name, x[0]) })
	override("hypot", func(_ string, x []float64) float64 { return hypot(x) })
	// goja's conversion to a 32-bit integer takes U+0085 for white space, and its ToFloat does not.
	for name, parameterCount := range map[string]int{"clz32": 1, "imul": 2} {
		r.overrideMethod(object, name, func(call goja.FunctionCall, original nativeFunction) goja.Value {
			numbers := make([]goja.Value, parameterCount)
			for i := range numbers {
				numbers[i] = r.vm.ToValue(call.Argument(i).ToFloat())
			}
			return callNative(original, numbers...)
		})
	}
	for name := range strings.FieldsSeq("acos acosh asin asinh atan atan2 atanh cbrt cos cosh expm1 log1p sin sinh tan tanh") {
		r.overrideMethod(object, name, func(call goja.FunctionCall, original nativeFunction) goja.Value {
			// ECMAScript specifies the results for 0 and for what is outside the domain.
			result, x := original(call), call.Argument(0).ToFloat()
			if !goja.IsNaN(result) && (x != 0 || name == "atan2") {
				r.refuseInexact(fmt.Sprintf("the last digit of Math.%s(%v)", name, js.Number(x)))
			}
			return result
		})
	}
}

// hypot is a compensated sum of scaled squares, as in V8.
func hypot(values []float64) float64 {
	largest := 0.0
	for _, x := range values {
		if math.IsInf(x, 0) {
			return math.Inf(1)
		}
		largest = max(largest, math.Abs(x))
	}
	if !(largest > 0) {
		return largest
	}
	var sum, compensation float64
	for _, x := range values {
		term := mul(x/largest, x/largest) - compensation
		sum, compensation = sum+term, sum+term-sum-term
	}
	return math.Sqrt(sum) * largest
}

// mul rounds its product, which keeps Go from fusing it with an addition.
func mul(a, b float64) float64 { return float64(a * b) }

func polynomial(x float64, coefficients ...float64) (sum float64) {
	for i := len(coefficients) - 1; i >= 0; i-- {
		sum = coefficients[i] + mul(x, sum)
	}
	return sum
}

// head returns x with 21 significant bits, so that the product of two heads is exact.
func head(x float64) float64 { return math.Float64frombits(math.Float64bits(x) &^ math.MaxUint32) }

// decompose returns the m in [1, 2) and the k for which x = m·2ᵏ, and the first 20 bits of m − 1.
func decompose(x float64) (m, k float64, bits uint64) {
	half, exponent := math.Frexp(x)
	return 2 * half, float64(exponent - 1), math.Float64bits(half) >> 32 & 0xFFFFF
}

// ln 2, as a short part and the rest.
const ln2High, ln2Low = 6.93147180369123816490e-01, 1.90821492927058770002e-10

func logarithm(name string, x float64) float64 {
	if !(x > 0) || x == 1 || math.IsInf(x, 1) {
		return math.Log(x)
	}
	m, k, bits := decompose(x)
	if name == "log10" {
		if k < 0 {
			m, k = m/2, k+1
		}
		rest := mul(k, 3.69423907715893078616e-13) + mul(4.34294481903251816668e-01, logarithm("log", m))
		return rest + mul(k, 3.01029995663611771306e-01)
	}
	if bits >= 0x6A09C { // √2
		m, k = m/2, k+1
	}
	f := m - 1
	s, halfSquare := f/(2+f), mul(0.5*f, f)
	z := mul(s, s)
	w := mul(z, z)
	series := mul(z, polynomial(w, 6.666666666666735130e-01, 2.857142874366239149e-01, 1.818357216161805012e-01, 1.479819860511658591e-01)) +
		mul(w, polynomial(w, 3.999999999940941908e-01, 2.222219843214978396e-01, 1.531383769920937332e-01))
	switch {
	case name == "log2":
		const inverseHigh, inverseLow = 1.44269504072144627571e+00, 1.67517131648865118353e-10
		high := head(f - halfSquare)
		low := f - high - halfSquare + mul(s, halfSquare+series)
		high, low = mul(high, inverseHigh), mul(low+high, inverseLow)+mul(low, inverseHigh)
		sum := k + high
		return low + (k - sum + high) + sum
	case (bits+2)&0xFFFFF < 3: // m is next to 1
		return mul(k, ln2High) - (mul(mul(f, f), 0.5-mul(1.0/3, f)) - mul(k, ln2Low) - f)
	case bits >= 0x6147A && bits <= 0x6B851:
		return mul(k, ln2High) - (halfSquare - (mul(s, halfSquare+series) + mul(k, ln2Low)) - f)
	}
	return mul(k, ln2High) - (mul(s, f-series) - mul(k, ln2Low) - f)
}

// expTerm returns the c for which eˣ = 1 + x + xc/(2 − c), for a small x.
func expTerm(x float64) float64 {
	t := mul(x, x)
	return x - mul(t, polynomial(t, 1.66666666666666019037e-01, -2.77777777770155933842e-03,
		6.61375632143793436117e-05, -1.65339022054652515390e-06, 4.13813679705723846039e-08))
}

func exp(x float64) float64 {
	var k float64
	switch size := math.Abs(x); {
	case x == 1:
		return math.E
	case !(size < 750):
		return math.Exp(x)
	case size < 0x1p-28:
		return 1 + x
	case head(size) <= head(math.Ln2/2):
		c := expTerm(x)
		return 1 - (mul(x, c)/(c-2) - x)
	case head(size) < head(1.5*math.Ln2):
		k = math.Copysign(1, x)
	default:
		k = math.Trunc(mul(math.Log2E, x) + math.Copysign(0.5, x))
	}
	high, low := x-mul(k, ln2High), mul(k, ln2Low)
	c := expTerm(high - low)
	return math.Ldexp(1-(low-mul(high-low, c)/(2-c)-high), int(k))
}
